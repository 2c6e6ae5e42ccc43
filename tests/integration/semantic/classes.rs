//! Members, method resolution orders and call binding.

use doclint::semantic::{BindError, c3_merge};
use doclint::source::Span;
use doclint::syntax::parse_expression;

use super::{assert_resolutions, run_query};

#[test]
fn c3_merges_a_diamond_and_rejects_a_conflict() {
    assert_eq!(c3_merge(&[&["R", "S", "L"], &["W", "S"], &["R", "W"]]), Some(vec!["R", "W", "S", "L"]));
    assert_eq!(c3_merge(&[&["A", "B"], &["B", "A"]]), None);
}

#[test]
fn members_include_inherited_and_instance_attributes() {
    let code = "class A(Exception):\n    __slots__ = ('slot',)\n    class Mode: ...\n    def f(self):\n        self.size, self.depth = g()\n\
                class B(A): ...\nclass Other:\n    def f(self):\n        self.foreign = 1\n";
    let expected = [
        ("B.Mode", "a:A.Mode"),
        ("B.depth", "variable"),
        ("B.args", "external builtins.Exception.args"),
        ("B.foreign", "undefined"),
        ("B.f.x", "unknown: RuntimeValue"),
    ];
    assert_resolutions(&[("a.py", code)], &expected);
    assert!(run_query(&[("a.py", code)], |model, scope| model.resolve_name(scope, "B.slot").is_bound()));
}

#[test]
fn an_open_class_proves_nothing_undefined() {
    for (code, reason) in [
        ("import lib\nclass A(lib.Base): ...", "UnresolvedBase"),
        ("class A(make_base()): ...", "UnresolvedBase"),
        ("class A:\n    def __getattr__(self, name): ...", "DynamicNamespace"),
        ("class A:\n    def f(self, k):\n        setattr(self, k, 1)", "ComputedInstanceAttributes"),
        ("class A:\n    def f(self, k):\n        setattr(type(self), k, 1)", "DynamicNamespace"),
        ("class A:\n    def f(self, k):\n        self.__dict__.update(k)", "ComputedInstanceAttributes"),
        ("class A: ...\nA.x = 1", "DynamicNamespace"),
        ("class A: ...\nadd_methods(A)", "DynamicNamespace"),
        ("import lib\nclass A(metaclass=lib.Meta): ...", "Metaclass"),
        ("import lib\n@lib.decorate\nclass A: ...", "Decorator"),
        ("def decorate(cls):\n    patch(cls)\n    return cls\n@decorate\nclass A: ...", "Decorator"),
    ] {
        assert_resolutions(&[("a.py", code)], &[("A.x", &format!("unknown: {reason}"))]);
    }
}

#[test]
fn a_cycle_of_bases_is_unknown() {
    let files =
        [("a.py", "from b import B\nclass A(B): ...\n"), ("b.py", "from a import A\nclass B(A): ...\n")];
    assert_resolutions(&files, &[("A.x", "unknown: UnresolvedBase")]);
}

#[test]
fn calls_bind_as_in_python() {
    for (call, expected) in [
        ("f(1, 2, c=3)", ""),
        ("f(*values, **options)", ""),
        ("f(1, d=2)", "unknown d"),
        ("f(a=1, c=2)", "positional-only a"),
        ("f(1, 2, b=2, c=3)", "repeated b"),
        ("f(1, 2, 3)", "at most 2"),
        ("f()", "missing a c"),
    ] {
        let expression = parse_expression(call, Span::new(0, call.len()));
        let errors = run_query(&[("a.py", "def f(a, /, b=1, *, c): ...")], |model, scope| {
            let signature =
                model.get_signature(model.resolve_name(scope, "f").as_function().unwrap()).unwrap();
            signature.bind_arguments(expression.as_call().unwrap().1)
        });
        let describe = |error| match error {
            BindError::UnknownKeyword { name, .. } => format!("unknown {name}"),
            BindError::PositionalOnlyAsKeyword { name, .. } => format!("positional-only {name}"),
            BindError::MultipleValues { name, .. } => format!("repeated {name}"),
            BindError::TooManyPositional { expected, .. } => format!("at most {expected}"),
            BindError::MissingArguments(names) => format!("missing {}", names.join(" ")),
        };
        assert_eq!(errors.into_iter().map(describe).collect::<String>(), expected, "{call}");
    }
}

//! Bindings, scopes and aliases in one file.

use doclint::syntax::DefinitionId;
use doclint::syntax::binding::BindingKind;

use super::{assert_resolutions, format_resolution, run_query};

#[test]
fn every_binding_form_is_indexed() {
    for (code, expected) in [
        ("a, *x = f()", BindingKind::Unpacking),
        ("[b, (c, x)] = f()", BindingKind::Unpacking),
        ("x += 1", BindingKind::AugmentedAssignment),
        ("x <<= 1", BindingKind::AugmentedAssignment),
        ("print(x := 1)", BindingKind::NamedExpression),
        ("while (x := f()): pass", BindingKind::NamedExpression),
        ("for a, x in b: pass", BindingKind::LoopVariable),
        ("with a as b, c as (d, x): pass", BindingKind::WithItem),
        ("try: pass\nexcept E as x: pass", BindingKind::Exception),
        ("match a:\n    case {'k': P(y=x)} if b: pass", BindingKind::Pattern),
        ("def f():\n    global x", BindingKind::Global),
        ("del a, x", BindingKind::Deletion),
    ] {
        let bindings = run_query(&[("a.py", code)], |_, scope| scope.find_bindings("x"));
        assert_eq!(
            bindings.into_iter().map(|binding| binding.kind).collect::<Vec<_>>(),
            [expected],
            "{code}"
        );
    }
}

#[test]
fn a_use_of_a_name_is_no_binding() {
    for code in [
        "a.x = 1",
        "x.a = 1",
        "a[x] = 1",
        "f(x=1)",
        "a = x",
        "a: x",
        "x == 1",
        "for a in x: pass",
        "from x import a",
        "import a.x",
        "from a import x as y",
        "a = lambda x=1: x",
        "a = [x for x in b]",
        "match a:\n    case x.y | x(): pass",
    ] {
        assert_eq!(
            run_query(&[("a.py", code)], |_, scope| scope.module.find_bindings(DefinitionId::MODULE, "x")),
            [],
            "{code}"
        );
    }
}

#[test]
fn the_last_unconditional_binding_holds() {
    let code = "A = 1\nA = B = 2\nC = 1\nif f(): C = 2\nif f(): D = 3\nelse: D = 3\nE, F = 4, -5\nG = F\ntype H = int\n";
    let expected = [
        ("A", "Int(2)"),
        ("B", "Int(2)"),
        ("C", "unknown: ConflictingBindings"),
        ("D", "Int(3)"),
        ("G", "Int(-5)"),
        ("H", "external builtins.int"),
        ("len", "external builtins.len"),
        ("Z", "undefined"),
    ];
    assert_resolutions(&[("a.py", code)], &expected);
}

#[test]
fn a_function_sees_its_own_and_the_global_scope_but_not_its_class() {
    let code = "A = 1\nB = 1\nclass C[T]:\n    B = 2\n    def f(self, A): pass\n";
    let actual = run_query(&[("a.py", code)], |model, scope| {
        let method = model.resolve_name(scope, "C.f").as_function().unwrap().clone();
        ["A", "B"].map(|name| format_resolution(model, &model.resolve_name(&method, name)))
    });
    assert_eq!(actual, ["variable", "Int(1)"]);
}

#[test]
fn library_names_are_canonical() {
    let code = "import typing as t\ntry:\n    from typing import Literal\nexcept ImportError:\n    from typing_extensions import Literal\n\
                try:\n    import numpy.linalg as la\nexcept ImportError:\n    la = None\nL = t.Literal\n";
    let expected = [
        ("Literal", "external typing.Literal"),
        ("L", "external typing.Literal"),
        ("la.norm", "external numpy.linalg.norm"),
    ];
    assert_resolutions(&[("a.py", code)], &expected);
}

#[test]
fn a_conditional_redefinition_is_no_overload() {
    let code = "from typing import overload\nif a:\n    def f(x): ...\nelse:\n    def f(y): ...\n\
                @overload\ndef g(x): ...\ndef g(*x): ...\n";
    assert_resolutions(&[("a.py", code)], &[("f", "unknown: ConflictingBindings"), ("g", "a:g")]);
    let count_overloads = |model: &doclint::semantic::SemanticModel<'_>,
                           scope: &doclint::semantic::DefinitionRef| {
        scope.iter_functions().map(|function| model.list_overloads(&function).len()).collect::<Vec<_>>()
    };
    assert_eq!(run_query(&[("a.py", code)], count_overloads), [0, 0, 1, 1]);
}

#[test]
fn long_chains_and_doubling_values_end() {
    let aliases: String = (0..5000).map(|index| format!("A{} = A{index}\n", index + 1)).collect();
    let doubles: String = (0..80).map(|index| format!("B{} = B{index} + B{index}\n", index + 1)).collect();
    let code = format!("A0 = 1\nB0 = 'x'\n{aliases}{doubles}");
    assert_resolutions(&[("a.py", &code)], &[("A5", "Int(1)"), ("A5000", "variable"), ("B80", "variable")]);
}

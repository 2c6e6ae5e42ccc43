//! Signatures that `**kwargs` and decorators extend, and the entries that name their variadic parameters.

use super::{NONE, collect_messages, create_definition, create_linter};

const ENTRIES: &str = ":param depth: D.\n:param tint: T.";

#[test]
fn kwargs_is_closed_where_every_use_is_known() {
    let prelude = "from typing import TypedDict, Unpack\ndef g(depth=1): ...\ndef h(**rest):\n    g(**rest)\n\
                   class Options(TypedDict):\n    depth: int\nclass Box:\n    def __init__(self, depth): ...\n";
    for (parameters, body, is_closed) in [
        ("**options", "g(**options)", true),
        ("**options", "return h(**options)", true),
        ("**options", "return Box(**options)", true),
        ("*rest, **options", "g(*rest, **options)", true),
        ("**options: Unpack[Options]", "print(options)", true),
        ("**options", "print(options.pop('depth'))\nif options:\n    raise TypeError(f'{options}')", true),
        ("**options", "options.setdefault('depth', 2)\nreturn g(**options)", true),
        ("**options", "g(**options)\nother.send(**options)", false),
        ("**options", "g(**options)\nprint(options)", false),
        ("**options", "g(**options)\nsend(locals())", false),
        ("**options", "print(options['depth'], options[key])", false),
        ("**options", "f(**options)", false),
        ("**options", "pass", false),
    ] {
        let text = prelude.to_owned() + &create_definition(&format!("def f({parameters})"), ENTRIES, body);
        let expected = if is_closed { &["`tint` is not a parameter of `f`"][..] } else { &[] };
        assert_eq!(collect_messages(&text), expected, "{body}");
    }
}

#[test]
fn super_follows_the_order_of_the_documented_class() {
    let bases = "class Root:\n    def __init__(self, depth=1): ...\n\
                 class Left(Root):\n    def __init__(self, **rest):\n        super().__init__(**rest)\n\
                 class Right(Root):\n    def __init__(self, tint=1, **rest):\n        super().__init__(**rest)\n";
    let init = "def __init__(self, **rest):\n    super().__init__(**rest)";
    let count = |header: &str| {
        collect_messages(&(bases.to_owned() + &create_definition(header, ENTRIES, init))).len()
    };
    assert_eq!([count("class A(Left)"), count("class A(Left, Right)"), count("class A(Unknown)")], [1, 0, 0]);
}

#[test]
fn constructor_of_pydantic_base_takes_the_fields_of_the_subclass() {
    let header = "import pydantic\nclass B(pydantic.BaseModel):\n    depth: int\nclass A(B)";
    let body = "tint: str\ndef __init__(self, **data):\n    super().__init__(**data)";
    assert_eq!(collect_messages(&create_definition(header, ENTRIES, body)), NONE);
}

#[test]
fn keyword_that_the_call_supplies_is_not_forwarded() {
    let function = create_definition("def f(shade=1, **rest)", ENTRIES, "g(tint=shade, **rest)");
    let messages = collect_messages(&format!("def g(depth, tint): ...\n{function}"));
    assert_eq!(messages, ["`tint` is not a parameter of `f`; did you mean `shade`?"]);
}

#[test]
fn forwarded_keyword_has_the_default_of_its_callee() {
    let count = |body| {
        let function = create_definition("def f(**rest)", ":param depth: Defaults to 3.", body);
        collect_messages(&format!("def g(depth=4): ...\n{function}")).len()
    };
    assert_eq!(count("g(**rest)"), 1);
    assert_eq!(count("rest.setdefault('depth', 3)\ng(**rest)"), 0);
    assert_eq!(count("rest.update(depth=3)\ng(**rest)"), 0);
    assert_eq!(count("print(rest.get('depth', 0) or 3)"), 0);
}

#[test]
fn project_decorator_keeps_the_signature_unless_it_modifies_the_arguments() {
    let wrap = |body: &str| {
        format!(
            "def wrap(g):\n    @functools.wraps(g)\n    def inner(*args, **kwargs):\n        {body}\n    return inner\n"
        )
    };
    for (decorator, is_closed) in [
        (wrap("log(args[0], kwargs.get('depth'))\n        return g(*args, **kwargs)"), true),
        (wrap("return g(*args, **kwargs)").replace("return inner", "return typing.cast(T, inner)"), true),
        ("class Mark:\n    def __call__(self, g):\n        return g\nwrap = Mark\n".into(), true),
        (wrap("clean(kwargs)\n        return g(*args, **kwargs)"), false),
        (wrap("del kwargs[key]\n        return g(*args, **kwargs)"), false),
        (wrap("return other(*args, **kwargs)"), false),
    ] {
        let function = create_definition("@wrap\ndef f(depth)", ENTRIES, "pass");
        let messages = collect_messages(&format!("import functools, typing\n{decorator}{function}"));
        assert_eq!(messages.len(), usize::from(is_closed), "{decorator}");
    }
}

#[test]
fn configured_decorator_keeps_the_signature() {
    let text = create_definition("import vendor\n@vendor.trace\ndef f(depth)", ENTRIES, "pass");
    let mut linter = create_linter();
    assert_eq!(linter.collect_messages(&text), NONE);
    linter.options.signature_preserving_decorators = vec!["vendor.trace".into()];
    assert_eq!(linter.collect_messages(&text), ["`tint` is not a parameter of `f`"]);
}

#[test]
fn open_signature_reports_an_entry_at_the_position_of_a_parameter() {
    for (header, entries, expected_count) in [
        ("def f(a, size=1, b=2, **rest)", ":param a: A.\n:param tint: T.\n:param b: B.", 1),
        ("def f(points, *args, **rest)", ":param x: X.\n:param loc: L.\n:param scale: S.", 1),
        ("@other.wrap\ndef f(points)", ":param x: X.", 1),
        (
            "@other.alias(T='tint')\ndef f(a, size=1, b=2, **rest)",
            ":param a: A.\n:param tint: T.\n:param b: B.",
            0,
        ),
        ("def f(request, **rest)", ":param page: P.", 0),
        ("@other.rename('x', 'points')\ndef f(points)", ":param x: X.", 0),
        ("def f(size=1, **rest)", "Options\n-------\nsise : int\n    S.", 1),
        ("def f(size=1)", "Options\n-------\ntint : int\n    T.", 0),
        ("def f(size=1)", "Options\n-------\nsize : int\n    S.\ntint : int\n    T.", 1),
    ] {
        assert_eq!(
            collect_messages(&create_definition(header, entries, "send(rest)")).len(),
            expected_count,
            "{entries}"
        );
    }
}

#[test]
fn variadic_entry_and_type_field_are_renamed() {
    for (header, template, old, new) in [
        ("def f(**options)", "Args:\n    **#: Passed on.", "kwargs", "options"),
        ("def f(*paths)", "Args:\n    *#: The files.", "args", "paths"),
        ("def f(size)", ":param size: S.\n:type #: int", "count", "size"),
        ("def f(a, b)", ":param a: A.\n:type a: int\n:param b: B.\n:type #: str", "a", "b"),
    ] {
        let [before, after] =
            [old, new].map(|name| create_definition(header, &template.replace('#', name), "pass"));
        assert_eq!(create_linter().fix(&before), before);
        assert_eq!(create_linter().fix_unsafe(&before), after);
    }
    let stale = create_definition("def f(a)", ":param a: A.\n:type a: int\n:type b: str", "pass");
    assert_eq!(collect_messages(&stale), ["the type field names `b`, which is not a parameter of `f`"]);
}

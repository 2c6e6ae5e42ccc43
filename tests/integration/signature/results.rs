//! Returns and Yields sections against the values that the function gives.

use super::{NONE, collect_messages, create_definition};

const CLASSES: &str = "from typing import Iterator, Protocol\nclass Shape: ...\nclass RedBox(Shape): ...\nclass Jar: ...\n\
                       class Sized(Protocol): ...\n";
const PAIR: &str = "Returns\n-------\nlow : int\n    L.\nhigh : int\n    H.";

#[test]
fn contradicted_section_is_reported() {
    for (header, section, body, expected) in [
        ("def f()", PAIR, "return low, high, total", "returns 3 values, but the docstring lists 2"),
        (
            "def f()",
            PAIR,
            "return high, low",
            "returns `high, low`, but the docstring has the order `low, high`",
        ),
        ("def f()", "Yields:\n    a (int): A.\n    b (int): B.", "yield b, a", "yields `b, a`"),
        ("def f()", "Returns:\n    tuple[int, int]: Both.", "return 1, 2, 3", "returns 3 values"),
        ("def f() -> str", "Returns:\n    str: It.", "if a:\n    print(a)\nelse:\n    raise E", "never does"),
        ("def f()", ":return: The sum.", "return None", "never does"),
        ("def f()", ":rtype: dict", "yield 1", "returns `dict`, but it is a generator"),
        ("def f()", "Returns:\n    The rows.", "yield 1", "but it is a generator"),
        ("def f()", "Yields:\n    int: Each.", "return [n for n in rows]", "is not a generator"),
        ("def f()", ":rtype: Jar", "return RedBox()", "returns `Jar`, but it returns `RedBox`"),
        (
            "def f() -> Jar",
            ":rtype: :class:`RedBox`",
            "return g()",
            "documented as `RedBox` but annotated as `Jar`",
        ),
        ("def f() -> int", ":rtype: Jar", "return g()", "documented as `Jar` but annotated as `int`"),
        (
            "def f() -> Iterator[int]",
            "Yields:\n    str: Each.",
            "yield g()",
            "each item is documented as `str`",
        ),
        (
            "def f() -> 'Iterator[Jar]'",
            "Yields:\n    Shape: Each.",
            "yield g()",
            "each item is documented as `Shape`",
        ),
    ] {
        let messages = collect_messages(&(CLASSES.to_owned() + &create_definition(header, section, body)));
        assert!(matches!(&messages[..], [only] if only.contains(expected)), "{section}: {messages:?}");
    }
}

#[test]
fn section_that_may_be_true_is_not_reported() {
    let optional = PAIR.to_owned() + "\ntotal : int, optional\n    T.";
    for (header, section, body) in [
        ("def f()", PAIR, "return low, high"),
        ("def f()", PAIR, "return low, *rest"),
        ("def f()", PAIR, "if full:\n    return low, high, total\nreturn low, high"),
        ("def f()", &optional, "return low, high"),
        ("def f()", "Returns:\n    tuple[int, ...]: All.", "return 1, 2, 3"),
        ("def f() -> str", "Returns:\n    str: It.", "if a:\n    raise E\nelse:\n    sys.exit(1)"),
        ("def f() -> str", "Returns:\n    str: It.", "while True:\n    serve()"),
        ("def f() -> str | None", "Returns:\n    str: It.", "print(1)"),
        ("def __init__(self)", ":rtype: Jar", "print(1)"),
        ("def f()", "Returns:\n    list: A generator of rows.", "yield 1"),
        ("def f()", ":rtype: int", "row = yield 1"),
        ("def f()", "Yields:\n    int: Each.", "return []"),
        ("def f() -> RedBox", ":rtype: Shape", "return g()"),
        ("def f() -> Shape", ":rtype: RedBox", "return g()"),
        ("def f() -> Sized", ":rtype: Jar", "return g()"),
        ("def f() -> Jar", ":rtype: OtherLibraryJar", "return g()"),
        ("def f() -> Iterator[int]", "Yields:\n    Iterator[int]: Each.", "yield 1"),
    ] {
        let text = CLASSES.to_owned() + &create_definition(header, section, body);
        assert_eq!(collect_messages(&text), NONE, "{text}");
    }
}

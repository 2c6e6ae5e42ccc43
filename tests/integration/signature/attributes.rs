//! Attributes entries against the class.

use super::{NONE, collect_messages, create_definition, create_linter};

const INIT: &str = "def __init__(self):\n    self.depth = 1";

#[test]
fn unknown_attribute_is_reported_in_every_style() {
    for section in
        ["Attributes:\n    size (int): S.", "Attributes\n----------\nsize : int\n    S.", ":ivar size: S."]
    {
        assert_eq!(
            collect_messages(&create_definition("class A", section, INIT)),
            ["`size` is not an attribute of `A`"]
        );
    }
}

#[test]
fn attribute_that_may_exist_is_not_reported() {
    for (header, body) in [
        ("class A", "size = 1"),
        ("class A", "__slots__ = ('size',)"),
        ("class A", "@property\ndef size(self): ..."),
        ("class A", "def grow(self):\n    self.depth, self.size = 1, 2"),
        ("class A", "def grow(self):\n    return self.size"),
        ("class A", "def __getattr__(self, name): ..."),
        ("class A", "def __init__(self, **values):\n    self.__dict__.update(values)"),
        ("class B:\n    size = 1\nclass A(B)", "pass"),
        ("class A(Unknown)", "pass"),
        ("class A(dict)", "pass"),
        ("@other.wrap\nclass A", "pass"),
        ("import abc\nclass A(abc.ABC)", "pass"),
    ] {
        assert_eq!(
            collect_messages(&create_definition(header, ":ivar size: S.", body)),
            NONE,
            "{header}: {body}"
        );
    }
    let base = create_definition("class A", ":ivar size: S.", "pass");
    assert_eq!(collect_messages(&format!("{base}class B(A):\n    size = 1\n")), NONE);
    assert_eq!(collect_messages(&create_definition("class A", ":ivar size: It was removed.", INIT)), NONE);
    assert_eq!(
        collect_messages(&create_definition("class A", "Attributes:\n    size - unclear", INIT)),
        NONE
    );
}

#[test]
fn attribute_that_a_sibling_file_assigns_is_not_reported() {
    let linter = create_linter().with_file("other.py", "def grow(box):\n    box.size = 1\n");
    assert_eq!(linter.collect_messages(&create_definition("class A", ":ivar size: S.", INIT)), NONE);
}

#[test]
fn attribute_has_the_type_and_default_of_its_declaration() {
    let entry = "Attributes:\n    size (str): The caption. Defaults to 3.";
    for (body, expected_count) in [
        ("size: int = 4", 2),
        ("def __init__(self, size: int = 4):\n    self.size = size", 2),
        ("def __init__(self):\n    self.size = 4", 1),
        ("def __init__(self):\n    self.size: int = count()", 1),
        ("@property\ndef size(self) -> int: ...", 1),
        ("def __init__(self, size: int = 4):\n    self.size = str(size)", 0),
        ("size = 4\ndef __init__(self):\n    self.size = load()", 0),
    ] {
        assert_eq!(
            collect_messages(&create_definition("class A", entry, body)).len(),
            expected_count,
            "{body}"
        );
    }
}

#[test]
fn attribute_under_parameters_is_moved() {
    let init = "def __init__(self, a):\n    self.size = len(a)\n    self.depth = 1";
    for (before, after) in [
        (
            ":param a: A.\n:param size: S.\n:type size: int",
            ":param a: A.\n:ivar size: S.\n:vartype size: int",
        ),
        ("Args:\n    size: S.\n    a: A.", "Args:\n    a: A.\n\nAttributes:\n    size: S."),
        (
            "Args:\n    a: A.\n    size: S.\n\nAttributes:\n    depth: D.",
            "Args:\n    a: A.\n\nAttributes:\n    size: S.\n    depth: D.",
        ),
        (
            "Parameters\n----------\na : str\n    A.\nsize : int\n    S.\ndepth : int\n    D.",
            "Parameters\n----------\na : str\n    A.\n\nAttributes\n----------\nsize : int\n    S.\ndepth : int\n    D.",
        ),
    ] {
        let [before, after] = [before, after].map(|section| create_definition("class A", section, init));
        assert_eq!(create_linter().fix_unsafe(&before), after);
    }
}

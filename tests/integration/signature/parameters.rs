//! Entries against parameters: unknown, repeated, out of order and missing.

use super::{NONE, collect_messages};
use crate::support::{TestLinter, format_function};
use doclint::registry::{Rule, Severity};

/// The same entries in Sphinx, Google and NumPy style.
fn format_in_every_style(parameters: &str, names: &[&str]) -> [String; 3] {
    let styles = [
        ("", ":param NAME: About #.\n    More.\n:type NAME: Thing\n", ":return: It."),
        ("Args:\n", "    NAME (Thing): About #.\n        More.\n", "\nNote:\n    End."),
        ("Parameters\n----------\n", "NAME : Thing\n    About #.\n", "\nNotes\n-----\nEnd."),
    ];
    styles.map(|(title, entry, end)| {
        let entries: String =
            names.iter().map(|name| entry.replace("NAME", name).replace('#', &name[..1])).collect();
        format_function(parameters, &format!("Do.\n\n{title}{entries}{end}"))
    })
}

fn assert_fixes(parameters: &str, before: &[&str], after: &[&str], is_safe: bool) {
    let linter = TestLinter::with_defaults();
    for (before, after) in
        format_in_every_style(parameters, before).iter().zip(format_in_every_style(parameters, after))
    {
        let layouts: [fn(&str) -> String; 3] =
            [str::to_owned, |text| text.replace('\n', "\r\n"), |text| text.replace("    ", "\t")];
        for layout in layouts {
            let (before, after) = (layout(before), layout(&after));
            assert_eq!(linter.fix_unsafe(&before), after);
            assert_eq!(linter.fix(&before), if is_safe { after } else { before });
        }
    }
}

#[test]
fn renames_and_removals_are_unsafe() {
    assert_fixes("depth, width", &["depht", "width"], &["depth", "width"], false);
    assert_fixes("width", &["depth", "width"], &["width"], false);
    assert_fixes("depth", &["depth", "width"], &["depth"], false);
}

#[test]
fn reorder_is_unsafe_and_removing_identical_repeat_is_safe() {
    assert_fixes("c, a, b", &["b", "c", "a"], &["c", "a", "b"], false);
    assert_fixes("a, b", &["a", "b", "a"], &["a", "b"], true);
}

#[test]
fn removing_last_entry_removes_section() {
    let text = format_function("", "Do.\n\nArgs:\n    a: A.\n\nNote:\n    End.");
    assert_eq!(TestLinter::with_defaults().fix_unsafe(&text), format_function("", "Do.\n\nNote:\n    End."));
}

#[test]
fn suggestion_comes_from_spelling_description_or_words() {
    for (parameters, entries, expected) in [
        ("a, colour, b", ":param color: C.", &["colour"][..]),
        (
            "a, points, values, b",
            ":param a: A.\n:param x: The points.\n:param y: A value for each.\n:param b: B.",
            &["points", "values"],
        ),
        ("a, session_agent_name, b", ":param agent_name: N.", &["session_agent_name"]),
    ] {
        let found = collect_messages(&format_function(parameters, entries));
        let suggested: Vec<_> = found.iter().filter_map(|message| message.rsplit('`').nth(1)).collect();
        assert_eq!(suggested, expected, "{entries}");
    }
}

#[test]
fn position_alone_gives_no_rename() {
    let diagnostics =
        TestLinter::with_defaults().check(&format_function("a, tint", ":param a: A.\n:param size: S."));
    assert!(matches!(&diagnostics[..], [only] if only.fix.is_none() && !only.message.contains("tint")));
}

#[test]
fn name_swapped_with_type_is_a_warning() {
    let diagnostics = TestLinter::with_defaults().check(&format_function("size", ":param size int: S."));
    assert_eq!(diagnostics[0].message, "`size` and its type `int` are swapped");
    assert_eq!(diagnostics[0].severity, Severity::Warning);
    let swapped = format_function("size", "Args:\n    int (size): S.");
    assert_eq!(
        TestLinter::with_defaults().fix_unsafe(&swapped),
        format_function("size", "Args:\n    size (int): S.")
    );
}

#[test]
fn a_list_that_shares_nothing_with_the_signature_gives_warnings() {
    let severities = |parameters| -> Vec<Severity> {
        let text = format_function(parameters, ":param page: P.\n:param sort: S.\n:param query: Q.");
        TestLinter::with_defaults().check(&text).iter().map(|diagnostic| diagnostic.severity).collect()
    };
    assert_eq!(severities("request"), [Severity::Warning; 3]);
    assert_eq!(severities("page"), [Severity::Error; 2]);
}

#[test]
fn an_entry_that_hardly_misleads_is_a_warning() {
    let documented = |rest: &str| {
        create_class(
            "class A",
            ":param a: A.\n:param size: S.",
            &format!("def __init__(self, a):\n        {rest}"),
        )
    };
    for (text, severity) in [
        (documented("self.depth = a"), Severity::Error),
        (documented("self.size = len(a)"), Severity::Warning),
        (documented("pass\n    @property\n    def size(self): ..."), Severity::Warning),
        (documented("pass\n    @abc.abstractmethod\n    def grow(self): ..."), Severity::Warning),
        (format_function("from_", ":param from: F."), Severity::Warning),
    ] {
        let diagnostics = TestLinter::with_defaults().check(&text);
        assert!(matches!(&diagnostics[..], [only] if only.severity == severity), "{text}");
    }
}

#[test]
fn a_class_may_describe_an_option_of_its_methods() {
    let body = "def __init__(self, a): ...\n    def add(self, copy): ...\n    def put(self, copy): ...";
    assert_eq!(collect_messages(&create_class("class A", ":param a: A.\n:param copy: C.", body)), NONE);
}

#[test]
fn an_open_signature_still_shows_typos_and_renamed_required_parameters() {
    let count = |parameters, entries| collect_messages(&format_function(parameters, entries)).len();
    assert_eq!(count("a, timeout=1, **kwargs", ":param timout: T."), 1);
    assert_eq!(count("url, **kwargs", ":param address: A."), 1);
    assert_eq!(count("url=None, **kwargs", ":param address: A."), 0);
    assert_eq!(count("a, max_size=1, **kwargs", ":param min_size: S."), 0);
    assert_eq!(count("*sizes", ":param width: W.\n:param height: H."), 0);
    let popped = format_function("colour=1, **kwargs", ":param color: C.") + "    kwargs.pop('color')\n";
    assert_eq!(collect_messages(&popped), NONE);
}

#[test]
fn a_decorator_opens_the_signature_unless_its_code_shows_otherwise() {
    let passing = "def wrap(g):\n    def inner(*args, **kwargs):\n        return g(*args, **kwargs)\n    return inner\n";
    let documented = format!("@wrap\n{}", format_function("a", ":param a: A.\n:param retries: R."));
    for (decorator, count) in [
        ("from elsewhere import wrap\n", 0),
        (passing, 1),
        ("def wrap(g):\n    g.marked = True\n    return g\n", 1),
        (&passing.replace("        return g", "        kwargs.pop('retries')\n        return g"), 0),
    ] {
        assert_eq!(collect_messages(&format!("{decorator}{documented}")).len(), count, "{decorator}");
    }
    assert_eq!(
        collect_messages(&format!("@pytest.fixture\n{}", format_function("request", ":param path: P."))),
        NONE
    );
}

#[test]
fn decorator_of_the_same_class_body_keeps_the_signature() {
    let method = "    @mark\n    def f(self, a):\n        \"\"\"\n        :param a: A.\n        :param b: B.\n        \"\"\"\n";
    for (result, count) in [("function", 1), ("other(function)", 0)] {
        let text = format!("class A:\n    def mark(function):\n        return {result}\n{method}");
        assert_eq!(collect_messages(&text).len(), count, "{result}");
    }
}

#[test]
fn entries_about_something_else_are_no_unknown_parameters() {
    for text in [
        format_function(
            "options",
            ":param options: A dict with these keys:\n:param size: S.\n:param tint: T.",
        ),
        format_function("options", ":param options: O.\n:param size: S.") + "    print(options['size'])\n",
        format_function("options", ":param options: Such as {'size': 3}.\n:param size: S."),
        format_function("*rows", ":param row1: A.\n:param rowN: B."),
        format_function("kwargs", ":param size: S.\n:param tint: T."),
        format_function("a, b_max, c_max", "Args:\n    a: A.\n    *_max: The limits."),
        format_function("a, b, c", "Args:\n    a: A.\n    **kwargs: The others."),
        format_function("a", "Args:\n    a: A.\n    Caution: Hot."),
        format_function("a", "Args:\n    a: A.\n    see: The manual."),
        format_function("a", ":param a: A.\n:param b: It was removed in version 2."),
        format!(
            "from typing import overload\n@overload\n{}def f(a, **kwargs): ...\n",
            format_function("a", ":param a: A.\n:param b: B.")
        ),
        format_function("a", "Parameters\n----------\na : int\n\n%(attributes)s\n\nsize_ : int\n    S."),
        format_function("axis", "Args:\n    axis: What to plot.\n    - mass: M.\n    - volume: V."),
        format_function("from_", ":param from\\\\_: F."),
        format_function("", ":param b: B.") + "    def inner(b): ...\n    return inner\n",
        format!(
            "from typing import overload\n@overload\ndef f(b): ...\n{}",
            format_function("a", ":param b: B.")
        ),
    ] {
        assert_eq!(collect_messages(&text), NONE, "{text}");
    }
}

const IMPORTS: &str = "import abc\nfrom dataclasses import dataclass, field\nfrom pydantic import BaseModel, Field\n\
                       from typing import ClassVar, NamedTuple, TypedDict\n";

fn create_class(header: &str, entries: &str, body: &str) -> String {
    format!(
        "{IMPORTS}{header}:\n    \"\"\"A thing.\n\n    {}\n    \"\"\"\n    {body}\n",
        entries.replace('\n', "\n    ")
    )
}

#[test]
fn a_class_is_compared_with_the_constructor_that_a_call_runs() {
    let base = "class Base:\n    def __init__(self, depth): ...\n";
    let linter = TestLinter::with_defaults().with_file("base.py", base);
    for (header, body) in [
        ("class A", "def __init__(self, depth): ..."),
        ("class A", "def __new__(cls, depth): ..."),
        ("from base import Base\nclass A(Base)", "pass"),
        ("@dataclass\nclass A", "depth: int\n    width: ClassVar[int] = 1"),
        ("@dataclass\nclass A", "depth: int\n    width: int = field(init=False)"),
        ("import attrs\n@attrs.define\nclass A", "_depth: int"),
        ("class A(BaseModel)", "size: int = Field(alias='depth')"),
        ("class A(NamedTuple)", "depth: int"),
        ("class A(TypedDict)", "depth: int"),
    ] {
        let text = create_class(header, ":param depth: D.\n:param tint: T.", body);
        assert_eq!(linter.collect_messages(&text), ["`tint` is not a parameter of `A`"], "{text}");
    }
}

#[test]
fn class_with_unknown_or_undescribed_constructor_is_not_reported() {
    let init = "def __init__(self, depth): ...";
    for (header, body) in [
        ("class A(Unknown)", "pass".into()),
        ("class A(A)", "pass".into()),
        ("class A", "def __init__(self): ...\n    def __call__(self, state): ...".into()),
        ("@dataclass\nclass A(Unknown)", "depth: int = 0".into()),
        ("class A(metaclass=Unknown)", "def __init__(self, depth=0): ...".into()),
        ("class A", "def __init__(self, depth=0): ...\n    def __new__(cls, *args, **kwargs): ...".into()),
        ("class A", format!("{init}\n    def forward(self, tint): ...")),
        ("class B:\n    def __call__(self, tint): ...\nclass A(B)", init.to_owned()),
    ] {
        let text = create_class(header, ":param tint: T.", &body);
        assert_eq!(collect_messages(&text), NONE, "{text}");
    }
}

#[test]
fn key_of_a_class_dict_does_not_excuse_a_renamed_parameter() {
    let body = "limits = {'size': 3}\n    def __init__(self, width, tint): self.size = width";
    for (entries, count) in
        [(":param size: S.\n:param tint: T.", 1), (":param width: W.\n:param tint: T.\n:param size: S.", 0)]
    {
        assert_eq!(collect_messages(&create_class("class A", entries, body)).len(), count, "{entries}");
    }
}

#[test]
fn a_copied_entry_gives_one_diagnostic() {
    let entries = "Args:\n    size (bool): Whether to grow. Defaults to 0.\n    size (int): How big.";
    let message = "`size` is documented twice; did you mean `grow` for one of them?";
    assert_eq!(collect_messages(&format_function("grow: bool = False, size: int = 4", entries)), [message]);
}

#[test]
fn intended_repeat_is_not_reported() {
    for entries in [
        "With a path:\n\n:param a: The path.\n\nWith a stream:\n\n:param a: The stream.",
        "Parameters\n----------\na, b : int\n    Both.\na : int\n    The first.",
    ] {
        assert_eq!(collect_messages(&format_function("a, b", entries)), NONE, "{entries}");
    }
}

#[test]
fn intended_order_is_not_reported() {
    for (parameters, entries) in [
        ("b, c, a=1", ":param a: A.\n:param b: B.\n:param c: C."),
        ("b, a", "Required:\n\n:param a: A.\n\nRarely needed:\n\n:param b: B."),
        ("b, a", "Args:\n    a: A.\n\nKeyword Args:\n    b: B."),
    ] {
        assert_eq!(collect_messages(&format_function(parameters, entries)), NONE, "{entries}");
    }
}

#[test]
fn reorder_fix_is_unsafe_with_positional_wording() {
    for entries in [":param b: B.\n:param a: As above.", ":param b: B.\n:param a: A.\nThat is all."] {
        let text = format_function("a, b", entries);
        assert_eq!(collect_messages(&text).len(), 1);
        assert_eq!(TestLinter::with_defaults().fix(&text), text);
    }
}

#[test]
fn a_suggested_parameter_is_not_also_missing() {
    let linter = TestLinter::with_rules(&[Rule::UnknownParam, Rule::MissingParam]);
    assert_eq!(
        linter.collect_messages(&format_function("depth, tint, _cache, *rest", "Do.\n\n:param depht: D.")),
        [
            "the parameter `tint` is not documented",
            "`depht` is not a parameter of `f`; did you mean `depth`?"
        ]
    );
}

#[test]
fn a_class_and_its_constructor_may_share_the_entries() {
    let init = "def __init__(self, depth, tint):\n        \":param tint: T.\"";
    let text = create_class("class A", ":param depth: D.", init);
    assert_eq!(TestLinter::with_rules(&[Rule::MissingParam]).collect_messages(&text), NONE);
}

//! Documented defaults against actual ones.

use crate::support::{TestLinter, format_function};
use doclint::diagnostic::Applicability::{self, Safe, Unsafe};
use proptest::prelude::*;

fn create_entry_function(default: &str, description: &str) -> String {
    let docs = format!("Do.\n\nArgs:\n    size: {}", description.replace('\n', "\n        "));
    format_function(&format!("size={default}"), &docs)
}

fn assert_fix(before: &str, after: &str, applicability: Applicability) {
    let linter = TestLinter::with_defaults();
    assert_eq!(linter.fix_unsafe(before), after);
    assert_eq!(linter.fix(before), if applicability == Safe { after } else { before });
}

#[test]
fn only_the_value_changes() {
    for (default, description, old, new, applicability) in [
        ("4", "How big. Defaults to #.", "3", "4", Safe),
        ("4", "How big (default: #).", "3", "4", Safe),
        ("-4", "How big, default #", "3", "-4", Safe),
        ("4", "How big. Default, #.", "3", "4", Safe),
        ("True", "Whether to grow. By default, ``#``.", "False", "True", Safe),
        ("4", "The default size is ``#``.", "3", "4", Safe),
        ("4", "Defaults to ``size=#``.", "None", "4", Safe),
        ("1e-5", "See\n:class:`Box`. Default is #.", "1e-12", "1e-5", Safe),
        ("True", "Whether to grow. Set to # by default.", "false", "true", Safe),
        ("'tall'", "Default: #.", "\"wide\"", "\"tall\"", Safe),
        ("1.", "Defaults to #.", "0.5", "1.0", Safe),
        ("(1, 2)", "Defaults to `#`.", "(1, 3)", "(1, 2)", Safe),
        ("4", "Defaults to #, which turns it off.", "0", "4", Unsafe),
        ("4", "Defaults to #. This turns it off.", "0", "4", Unsafe),
        ("4", "The default of # turns it off.", "0", "4", Unsafe),
        ("True", "If left at its default of #, nothing grows.", "False", "True", Unsafe),
        ("'%.2g'", "Defaults to #.", "'%%i'", "'%.2g'", Unsafe),
        ("''", "Defaults to #.", "'wide'", "''", Unsafe),
        ("60", "Defaults to # seconds.", "30", "60", Unsafe),
        ("'tall'", "Defaults to ``#``.", "wide", "tall", Unsafe),
        ("'tall'", "One of wide, tall or flat. Default is #.", "wide", "tall", Unsafe),
        ("False", "Whether to grow (default: :obj:`#`).", "True", "False", Safe),
        ("4", "How big (``default=#``).", "3", "4", Safe),
        ("4", "See :class:`a\nb <c>`: it defaults to 4. Defaults to #.", "3", "4", Unsafe),
        ("('a', 'b')", "Defaults to `#`.", "('b', 'a')", "('a', 'b')", Safe),
        ("'tall'", "Defaults to #.", "wide", "tall", Unsafe),
        ("Shape.TALL", "Defaults to `#`.", "Shape.WIDE", "Shape.TALL", Unsafe),
    ] {
        let [before, after] =
            [old, new].map(|value| create_entry_function(default, &description.replace('#', value)));
        assert_fix(&before, &after, applicability);
    }
}

#[test]
fn the_type_and_the_prose_change_together() {
    let text = |value| {
        let docs =
            format!("Do.\n\nParameters\n----------\nsize : int, default={value}\n    Defaults to {value}.");
        format_function("size=4", &docs)
    };
    assert_fix(&text(3), &text(4), Safe);
}

#[test]
fn a_constant_or_a_field_supplies_the_default() {
    let named =
        |value| format!("SIZE = 4\n{}", create_entry_function("SIZE", &format!("Defaults to {value}.")));
    assert_fix(&named("3"), &named("4"), Unsafe);
    assert_eq!(
        TestLinter::with_defaults().collect_messages(&named("'SIZE'").replace("= 4", "= 'tall'")),
        [""; 0]
    );
    let field = |value| {
        format!(
            "from dataclasses import *\n@dataclass\nclass A:\n    ':ivar size: Defaults to {value}.'\n    size: int = field(default=4)\n"
        )
    };
    assert_fix(&field(3), &field(4), Safe);
}

#[test]
fn fix_is_unsafe_for_default_of_neighbor() {
    let text =
        |value| format_function("root='data', row='row'", &format!(":param root: Default is '{value}'."));
    assert_fix(&text("row"), &text("data"), Unsafe);
}

#[test]
fn default_of_required_parameter_is_reported_without_exemption() {
    for (header, body, expected_count) in [
        ("def f(size)", "pass", 1),
        ("def f(size)", "if size is None:\n    size = 3", 0),
        ("def f(size: int | None)", "pass", 0),
        ("def _f(size)", "pass", 0),
        ("@other.inject\ndef f(size)", "pass", 0),
    ] {
        let text = super::create_definition(header, ":param size: Defaults to 3.", body);
        assert_eq!(super::collect_messages(&text).len(), expected_count, "{header}");
    }
}

#[test]
fn conflicting_statements_are_reported_where_the_default_is_none() {
    let collect = |description: &str| {
        let entry = format!("Args:\n    size (int, default 3): {description}");
        super::collect_messages(&super::create_definition("def f(size=None)", &entry, "pass"))
    };
    assert_eq!(collect("Defaults to 4."), ["`size` is documented with two defaults, `3` and `4`"]);
    assert_eq!(collect("Defaults to None."), super::NONE);
}

#[test]
fn a_marked_case_is_reported_with_no_fix() {
    for (default, description) in [
        ("False", "If True (default), it grows."),
        ("False", "When ``True``, the default, it grows."),
        ("False", "If `size` is `True` (the default), it grows."),
        ("'tall'", "Supports 'wide' (default) or 'tall'."),
    ] {
        let diagnostics = TestLinter::with_defaults().check(&create_entry_function(default, description));
        assert!(matches!(&diagnostics[..], [only] if only.fix.is_none()), "{description}");
    }
}

#[test]
fn statement_that_may_be_true_is_not_reported() {
    for (default, description) in [
        ("None", "Defaults to 3."),
        ("'warn'", "Defaults to 'wide'."),
        ("-1", "Defaults to 8."),
        ("compute()", "Defaults to 3."),
        ("3.0", "Defaults to 3."),
        ("3.14159", "Defaults to 3.14."),
        ("0o644", "Defaults to 0644."),
        ("'utf8'", "Defaults to 'UTF-8'."),
        ("'1.0'", "Defaults to 'white'."),
        ("''", "Defaults to False."),
        ("'band'", "Defaults to 'bandpass'."),
        ("'\\n'", "Defaults to '\\\\n'."),
        ("','", "Defaults to `comma`."),
        ("'wide'", "Defaults to `DEFAULT_SHAPE`."),
        ("'wide'", "Defaults to whatever fits."),
        ("(3, 3)", "Defaults to 3."),
        ("300", "Defaults to 5 minutes."),
        ("5000", "Defaults to 5 seconds."),
        ("300", "The default of 5 minutes is enough."),
        ("1000", "Defaults to 1,000."),
        ("6", "Defaults to 2 * 3."),
        ("6", "Defaults to 10 - 4."),
        ("4", "Defaults to 3 on Linux."),
        ("4", "Defaults to 3, unless it rains."),
        ("4", "If it rains, defaults to 3."),
        ("4", "The server's default is 3."),
        ("4", "The default depth is 3."),
        ("4", "By default, 3 is added to it."),
        ("4", "By default, 3, 4 and 5 are tried."),
        ("'Default'", "One of 'Wide', Default, 'Tall'."),
        ("4", "Defaults to 4. depth (int): Defaults to 3."),
        ("4", "Passed to ``get(key, default=3)``."),
        ("4", "As in get(key, default=3)."),
        ("'wide'", "Defaults to empty."),
        ("','", "Defaults to 'pixel'."),
        ("False", "Used only if `grow` is True (default)."),
        ("4", "Has these keys:\n- depth: Defaults to 3."),
        ("4", "How big.\n\n.. versionchanged:: 2\n   Default is 3."),
    ] {
        assert_eq!(
            TestLinter::with_defaults().collect_messages(&create_entry_function(default, description)),
            [""; 0],
            "{description}"
        );
    }
}

#[test]
fn default_that_body_replaces_is_not_reported() {
    let text = create_entry_function("0", "Defaults to 8.") + "    size = size or 8\n";
    assert_eq!(TestLinter::with_defaults().collect_messages(&text), [""; 0]);
}

#[test]
fn empty_string_is_a_sentinel_for_a_number_or_a_flag() {
    for (documented, count) in [("8", 0), ("True", 0), ("'a'", 1), ("None", 1)] {
        let text = create_entry_function("''", &format!("Defaults to {documented}."));
        assert_eq!(TestLinter::with_defaults().collect_messages(&text).len(), count, "{documented}");
    }
}

#[test]
fn a_getter_that_states_another_default_is_reported_once() {
    let messages = |default: &str, getter: &str| {
        TestLinter::with_defaults().collect_messages(&format!(
            "class A:\n    def __init__(self, size={default}):\n        ':param size: How big. Defaults to 3.'\n    \
             @property\n    def size(self):\n        'The size, {getter} by default. Default: {getter}.'\n"
        ))
    };
    let message = "the getter of `size` states the default `4`, but its parameter entry states `3`";
    assert_eq!(messages("None", "4"), [message]);
    assert_eq!(messages("4", "4"), ["the default of `size` is `4`, not `3`"]);
    assert_eq!(messages("None", "3.0"), [""; 0]);
}

proptest! {
    #[test]
    fn fixes_of_any_description_converge(tokens in prop::collection::vec(prop::sample::select(&[
        "default", "Defaults to ", " (default)", " by default", "the ", " of ", " is ", "If ", "size", "=", "3", "'a'",
        "'", "`", "(1, 2)", " seconds", " or ", ". ", ", ", " ", "\n", "- ", "é", "*", "(", "A.b",
    ][..]), 0..12)) {
        for default in ["4", "'tall'", "(4, 5)", "A.c"] {
            let text = create_entry_function(default, &tokens.concat()).replace("(size=", "(size: Literal['a', 'tall'] = ");
            TestLinter::with_defaults().fix_unsafe(&text);
        }
    }
}

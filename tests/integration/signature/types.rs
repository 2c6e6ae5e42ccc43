//! Documented types and values against annotations, and Returns, Yields and Raises against the body.

use super::{NONE, create_definition};
use crate::support::{TestLinter, format_function};
use doclint::diagnostic::Applicability::{Safe, Unsafe};
use doclint::registry::Rule;

fn create_typed_function(annotation: &str, documented: &str, description: &str) -> String {
    let docs = format!(
        "Do.\n\nParameters\n----------\nx : {documented}\n    {}",
        description.replace('\n', "\n    ")
    );
    format!(
        "from typing import Literal, Optional, Sequence\n{}",
        format_function(&format!("x: {annotation}"), &docs)
    )
}

#[test]
fn a_type_fix_is_safe_only_where_other_evidence_agrees() {
    for (annotation, documented, description, fixed, applicability) in [
        ("str", "int", "The label.", "str", Unsafe),
        ("str = 'a'", ":class:`int`, optional", "The label.", ":class:`str`, optional", Safe),
        ("bool | None = None", "str", "Whether to go.", "bool", Safe),
        ("bool | None = None", "str", "The side.", "bool", Unsafe),
        ("Optional[bool]", "str", "The side.", "bool", Unsafe),
        ("int", "str", "A string of digits.", "int", Unsafe),
        ("list[int]", "list of str", "The labels.", "list[int]", Unsafe),
        ("int", "dict", "The size.", "int", Unsafe),
    ] {
        let (linter, before) =
            (TestLinter::with_defaults(), create_typed_function(annotation, documented, description));
        assert_eq!(
            linter.check(&before)[0].fix.as_ref().unwrap().get_applicability(),
            applicability,
            "{before}"
        );
        assert_eq!(linter.fix_unsafe(&before), create_typed_function(annotation, fixed, description));
    }
}

#[test]
fn types_with_a_value_in_common_agree() {
    for (annotation, documented) in [
        ("Optional[int]", "integer"),
        ("float", "int"),
        ("int", "float"),
        ("'str | bytes'", "`bytes`"),
        ("Sequence[int]", "tuple of int"),
        ("Literal['a', 'b']", "str"),
        ("Path", "str"),
        ("int", "array-like"),
        ("int = 'all'", "str"),
    ] {
        assert_eq!(
            TestLinter::with_defaults()
                .collect_messages(&create_typed_function(annotation, documented, "It.")),
            NONE,
            "{annotation}"
        );
    }
    let shadowed = format!("from shapes import Dict\n{}", create_typed_function("Dict", "str", "It."));
    assert_eq!(TestLinter::with_defaults().collect_messages(&shadowed), NONE);
}

#[test]
fn a_value_that_a_literal_lacks_gives_one_diagnostic() {
    for (documented, description) in [
        ("{'wide', 'flat'}", "It."),
        ("Literal['wide', 'flat']", "It."),
        ("None | 'wide' | 'flat'", "It."),
        ("str", "The shape ('wide' or 'flat')."),
        ("str", "If 'wide', it lies. If ``'flat'``, it does not."),
        ("str", "The shape.\n\n- 'wide': lying\n- 'flat': not"),
    ] {
        let (linter, text) = (
            TestLinter::with_defaults(),
            create_typed_function("Literal['wide', 'tall']", documented, description),
        );
        let rules: Vec<Rule> = linter.check(&text).iter().map(|diagnostic| diagnostic.rule).collect();
        assert_eq!(rules, [Rule::StaleEnum], "{text}");
        assert_eq!(linter.fix(&text), text);
        assert_eq!(linter.fix_unsafe(&text), text.replace("flat", "tall"));
    }
}

#[test]
fn quoted_word_that_is_no_value_is_not_reported() {
    for (annotation, description) in [
        ("Literal['wide', 'tall']", "Only 'wide' suits the 'png' and 'gif' formats."),
        ("Literal['wide'] | str", "Either ('wide' or 'flat')."),
        ("Literal['auto'] | int", "\"Wrap\" the grid. If 'auto', guess."),
    ] {
        assert_eq!(
            TestLinter::with_defaults().collect_messages(&create_typed_function(
                annotation,
                "str",
                description
            )),
            NONE,
            "{description}"
        );
    }
}

#[test]
fn returned_literal_confirms_result_type() {
    let text =
        |documented, value| create_definition("def f() -> str", &format!(":rtype: {documented}"), value);
    let linter = TestLinter::with_defaults();
    assert_eq!(linter.fix(&text("bytes", "return 'a'")), text("str", "return 'a'"));
    assert_eq!(linter.fix(&text("bytes", "return g()")), text("bytes", "return g()"));
    assert_eq!(linter.collect_messages(&text("bytes", "return b'a'")), NONE);
}

#[test]
fn the_body_contradicts_a_section() {
    for (header, section, body, claim) in [
        ("def f()", ":rtype: int", "print(1)", "returns a value, but it never does"),
        ("def f()", "Yields:\n    int: Each.", "print(1)", "yields a value, but it never does"),
        ("def f()", "Returns:\n    list: All.", "yield 1", "returns a list, but it is a generator"),
        ("def f() -> int", "Returns:\n    None", "return 1", "returns `None`, but it returns a value"),
    ] {
        let message = format!("the docstring says that `f` {claim}");
        assert_eq!(
            TestLinter::with_defaults().collect_messages(&create_definition(header, section, body)),
            [message]
        );
    }
}

#[test]
fn section_that_may_be_true_is_not_reported() {
    for (header, section, body) in [
        ("def f()", ":rtype: int", "pass"),
        ("def f()", ":rtype: int", "log()\nraise Refused"),
        ("def f()", ":return: The list is sorted afterwards.", "items.sort()"),
        ("def f() -> None", "Returns:\n    Nothing.", "print(1)"),
        ("def f() -> None", ":return: What a listener gives.", "..."),
        ("async def f() -> None", ":return: A coroutine that ends with the job.", "await g()"),
        ("@threaded\ndef f()", ":rtype: Thread", "print(1)"),
        ("def f() -> Optional[int]", "Returns:\n    None", "return g()"),
        ("def f() -> Iterator[int]", "Yields:\n    int: Each.", "return g()"),
    ] {
        let text = create_definition(header, section, body);
        assert_eq!(TestLinter::with_defaults().collect_messages(&text), NONE, "{text}");
    }
}

#[test]
fn omissions_count_only_what_the_function_itself_does() {
    let linter = TestLinter::with_rules(&[Rule::MissingReturns, Rule::MissingRaises]);
    for (body, expected) in [
        ("yield 1", &["the docstring does not say what `f` yields"][..]),
        ("yield", &[]),
        ("return None", &[]),
        ("def g():\n    raise KeyError\n    return 1", &[]),
        (
            "try:\n    raise KeyError\nexcept KeyError:\n    raise errors.Lost()",
            &["`f` raises `Lost`, which the docstring does not name"],
        ),
        ("raise error", &[]),
    ] {
        assert_eq!(linter.collect_messages(&create_definition("def f()", "More.", body)), expected, "{body}");
    }
}

use super::Change::{Add, Keep};
use super::*;
use crate::source::Span;
use crate::syntax::StringLiteral;

/// The values joined by spaces, with `...` after a list that is not complete.
fn parse_values(prose: &str) -> Option<String> {
    let list = ValueList::parse_prose(prose, 0..prose.len())?;
    Some(list.iter_values(prose).chain((!list.is_complete).then_some("...")).collect::<Vec<_>>().join(" "))
}

#[test]
fn closed_lists_are_parsed_in_each_format() {
    for prose in [
        "Metal. Possible values are: `A`, `B`, `C`.",
        "Valid Values: A | B | C",
        "Allowed values for this property are: 'A', 'B', 'C'.",
        "Used for pipes\nPossible values are `A`, `B`, `C`.",
        "Known\n  values are: \"A\", \"B\",\n  and \"C\". Default is \"A\".",
        "Possible values: [\"A\", \"B\", \"C\"]",
        "Must be one of ``'A'`` (the default), ``'B'`` or ``'C'`` .",
        "Either 'A' or 'B' or 'C'.",
        "**Allowed values:** A, B and C.",
        "Valid values:\n\n- `A` - Soft.\n  Has `D` in it.\nSee below.\n- `B`\n- `C`: Hard.\n\nKeys:\n- `E`",
        "One of the following:\n* A: soft\n* B - firm\n* C",
    ] {
        assert_eq!(parse_values(prose).as_deref(), Some("A B C"), "{prose}");
    }
}

#[test]
fn samples_and_conditions_are_incomplete() {
    for prose in [
        "Some valid choices include: `A`, `B`.",
        "Valid values are `A`, `B`, etc.",
        "For pipes, valid values are `A` and `B`.",
        "Valid values for pipes are `A` and `B`.",
        "Can be 'A', 'B' or a function.",
        "After the cut, the state will be one of `A`, `B`.",
        "Once the pipe is cut, the state will be\none of `A`, `B`.",
        "On Windows, valid values are `A` and `B`.",
        "For pipes:\nValid values are `A` and `B`.",
    ] {
        assert_eq!(parse_values(prose).as_deref(), Some("A B ..."), "{prose}");
    }
}

#[test]
fn prose_is_not_parsed_as_list() {
    for prose in [
        "For example `A` or `B`.",
        "Valid values are between 1 and 5.",
        "The allowed values for the field depend on the pipe.",
        "Disallowed values: `A`, `B`.",
        "It must not be one of `A`, `B`.",
        "Must be short and unique.",
        "One of `A` or `B` must be set.",
        "Set exactly one of `A` and `B`.",
        "Valid values:\n+  \n  - `A`",
        "Valid values: 0-65535.",
        "For taps, valid values are `A`, `B`. For pipes, valid values are `C`, `D`.",
    ] {
        assert_eq!(parse_values(prose), None, "{prose}");
    }
}

fn rewrite_list(prose: &str, items: &[Change<'_>]) -> String {
    let mut literal = format!("'''Valid values:{prose}'''");
    let value = StringLiteral::new(&literal, &[Span::new(0, literal.len())]).unwrap();
    let edit = ValueList::parse_prose(value.get_text(), 0..value.get_text().len())
        .unwrap()
        .rewrite(&value, items)
        .unwrap();
    literal.replace_range(edit.span.range(), &edit.text);
    literal["'''Valid values:".len()..literal.len() - 3].into()
}

#[test]
fn a_rewrite_keeps_quoting_and_conjunction() {
    let append = [Keep(0), Keep(1), Add("C")];
    assert_eq!(rewrite_list(" `A` and `B`.", &append), " `A`, `B` and `C`.");
    assert_eq!(rewrite_list(" A | B", &append), " A | B | C");
    assert_eq!(rewrite_list(r#" \"A\", \"B\"."#, &append), r#" \"A\", \"B\", \"C\"."#);
    assert_eq!(
        rewrite_list("\n  - `A`: soft\n  - `B`: hard\n    metal\nMore.", &append),
        "\n  - `A`: soft\n  - `B`: hard\n    metal\n  - `C`\nMore."
    );
    assert_eq!(
        rewrite_list(" 'A', 'B', or\n 'C'.", &[Keep(0), Keep(1), Keep(2), Add("D")]),
        " 'A', 'B',\n 'C', or 'D'."
    );
    assert_eq!(rewrite_list(" 'A', 'B', or 'C'.", &[Keep(0), Keep(1)]), " 'A' or 'B'.");
    assert_eq!(rewrite_list(" 'A', 'B' (old) or 'C'.", &[Add("Z"), Keep(2)]), " 'Z' or 'C'.");
}

use proptest::prelude::*;

use super::parse_docstring;
use crate::docstring::{Docstring, Entry, SectionKind};
use crate::source::Span;
use crate::syntax::StringLiteral;

/// Each entry as `name|type|description`, with `?` after an ambiguous name.
fn format_entries(text: &str) -> Vec<String> {
    let describe = |entry: &Entry| {
        let documented_type = entry.documented_type.clone().map_or("", |range| &text[range]);
        let marker = if entry.is_ambiguous { "?" } else { "" };
        format!(
            "{}{marker}|{documented_type}|{}",
            &text[entry.name.clone()],
            &text[entry.description.clone()]
        )
    };
    parse_docstring(text).entries.iter().map(describe).collect()
}

#[test]
fn a_field_runs_to_the_next_field() {
    let text = "\n    Intro.\n    :param Input[Union['A', 'B']] size: One.\n       * a\n\nstray\nExample:\n    \
                :param str b: Two.\n\n    Closing words.\n    ";
    assert_eq!(
        format_entries(text),
        ["size|Input[Union['A', 'B']]|One.\n       * a\n\nstray\nExample:", "b|str|Two."]
    );
    assert_eq!(&text[parse_docstring(text).prose], "Intro.");
}

#[test]
fn type_fields_find_their_entries() {
    let text = ":type a: int\n:param a: A.\n:param :class:`P` b: B.\n:keyword \\*\\*c: C.\n:ivar d: D.\n\
                :type c: dict\n:type e: str";
    assert_eq!(format_entries(text), ["a|int|A.", "b|:class:`P`|B.", "c|dict|C.", "d||D."]);
    assert_eq!(parse_docstring(text).unmatched_type_fields.len(), 1);
    assert_eq!(format_entries("@param a: A.\n@type a: L{int}"), ["a|L{int}|A."]);
}

#[test]
fn a_field_without_its_colon_is_ambiguous() {
    assert_eq!(format_entries(":param a the size, for example: 3\n:param b"), ["example?|a the size, for|3"]);
}

#[test]
fn google_entries_keep_nested_lists_and_labels() {
    let text = "Do.\n\nArgs:\n    a (Tuple[int,\n      str]): A.\n        key: nested\n    Default: 3\n    \
                *b, c: B.\nReturns:\n    int: Sum.";
    assert_eq!(
        format_entries(text),
        ["a|Tuple[int,\n      str]|A.\n        key: nested\n    Default: 3", "b||B.", "c||B."]
    );
    assert_eq!(&text[parse_docstring(text).returns.unwrap().documented_type.unwrap()], "int");
}

#[test]
fn numpy_entries_share_lines_and_wrap_their_types() {
    let text = "Do.\n\nParameters\n----------\nx, y : int\n    Place.\n%(shared)s\nmode : {'a',\n    'b'}\n    \
                How.\nbare\n\nReturns\n-------\nout : str\n    Text.";
    assert_eq!(
        format_entries(text),
        ["x|int|Place.", "y|int|Place.", "mode|{'a',\n    'b'}|How.", "bare?||"]
    );
    let parts = parse_docstring(text);
    assert!(parts.unparsed_lines.len() == 1);
    assert_eq!(&text[parts.returns.unwrap().documented_type.unwrap()], "str");
}

#[test]
fn docstrings_inside_examples_are_skipped() {
    for text in [
        "Do.\n\n```python\nArgs:\n    a: A.\n```",
        "Do.\n\n'''\nArgs:\n    a: A.\n'''",
        ">>> print(f.__doc__)\nDo.\n<BLANKLINE>\nParameters\n----------\na : int",
        "Like so::\n\n    :param a: A.\n",
        "Do.\n\n.. function:: f(a)\n\n   :param a: A.",
        "Do.\n\nExample:\n    Args:\n        a: A.",
    ] {
        assert_eq!(format_entries(text), [""; 0], "{text}");
        assert_eq!(&text[parse_docstring(text).prose], text.trim());
    }
}

fn with_docstring<T>(text: &str, inspect: impl FnOnce(&Docstring<'_>) -> T) -> T {
    let source = format!("r\"\"\"{text} \"\"\"");
    inspect(&Docstring::parse(StringLiteral::new(&source, &[Span::new(0, source.len())]).unwrap()))
}

#[test]
fn sections_have_a_kind_and_a_body() {
    use SectionKind::{Examples, Other, Parameters, Raises, Returns, SeeAlso};
    for (text, expected) in [
        (
            "Do.\n\nSee Also\n~~~~~~~~\nf, g\n\nExamples\n--\nNote:\n    x\n>>> f()\n\nHistory\n-------\nOld.\n",
            &[(SeeAlso, "f, g"), (Examples, "Note:\n    x\n>>> f()"), (Other, "Old.")][..],
        ),
        (
            "Do.\n\nExample:\n>>> f()\n\n>>> g()\n\nArgs:\n    a: A.\nreturns:\n    int: B.\n\nEnd.",
            &[(Examples, ">>> f()\n\n>>> g()"), (Parameters, "a: A."), (Returns, "int: B.")],
        ),
        (
            ":param a: A.\n:type a: int\n:raises E: B.\n:raises F: C.",
            &[(Parameters, "A.\n:type a: int"), (Raises, "B."), (Raises, "C.")],
        ),
    ] {
        let sections = parse_docstring(text).sections;
        let actual: Vec<_> =
            sections.iter().map(|section| (section.kind, &text[section.body.clone()])).collect();
        assert_eq!(actual, expected);
    }
}

#[test]
fn lowercase_title_is_not_a_yaml_key_or_a_wrapped_sentence() {
    assert_eq!(format_entries("Do.\n\nargs:\n    a: A."), ["a||A."]);
    for text in
        ["Do.\n---\n\nparameters:\n  a: 1", "Do.\n\nparameters:\n  - name: a", "It has\nargs:\n    a: A."]
    {
        assert_eq!(format_entries(text), [""; 0], "{text}");
    }
}

#[test]
fn consolidated_fields_hold_bullets_or_definitions() {
    assert_eq!(
        format_entries("Do.\n\n:Parameters:\n  - `a`: A.\n  - `b` (optional): B."),
        ["a||A.", "b|optional|B."]
    );
    assert_eq!(format_entries("Do.\n\n:IVariables:\n  a : int\n    A."), ["a|int|A."]);
}

#[test]
fn vartype_belongs_to_the_attribute() {
    let text = ":param a: A.\n:ivar a: B.\n:ivar b: C.\n:vartype a: str\n:param c: D.\n:vartype c: int";
    assert_eq!(format_entries(text), ["a||A.", "a|str|B.", "b||C.", "c||D."]);
}

#[test]
fn unicode_spaces_and_full_width_punctuation_map_back_to_the_file() {
    with_docstring("Do.\n\nArgs：\n\u{a0}\u{a0}a（int）：说明：b", |docstring| {
        let entry = &docstring.entries[0];
        assert_eq!(docstring.slice_text(entry.documented_type.as_ref().unwrap()), "int");
        assert_eq!(docstring.slice_text(&entry.description), "说明：b");
        assert_eq!(
            docstring.value.map_to_span(entry.name.clone()).start(),
            "r\"\"\"Do.\n\nArgs：\n\u{a0}\u{a0}".len()
        );
    });
}

#[test]
fn raises_entries_are_parsed_in_every_style() {
    for text in [
        "Do.\n\nRaises:\n    KeyError, :exc:`~a.Lost`: If absent.\n    Anything else: Never.",
        "Do.\n\nRaises\n------\n`KeyError` or a.Lost\n    If absent.",
        ":raises KeyError: If absent.\n:raises: a.Lost: If absent.",
    ] {
        with_docstring(text, |docstring| {
            let entries = docstring.parse_raises();
            let actual: Vec<_> = entries
                .iter()
                .map(|entry| [&entry.exception, &entry.description].map(|range| docstring.slice_text(range)))
                .collect();
            assert_eq!(actual, [["KeyError", "If absent."], ["a.Lost", "If absent."]], "{text}");
        });
    }
}

#[test]
fn return_values_have_names_unless_prose_separates_them() {
    for (text, expected) in [
        ("Returns\n-------\nx, y : int\n    A.\nstr\n    B.", Some(vec![2, 0])),
        ("Do.\n\nReturns:\n    x (int): A.\n    y (str): B.", Some(vec![1, 1])),
        ("Returns\n-------\nx : int\nOnly if asked for:\ny : int", None),
    ] {
        let values = with_docstring(text, |docstring| {
            docstring.parse_return_values(docstring.returns.as_ref().unwrap())
        });
        assert_eq!(
            values.map(|values| values.iter().map(|value| value.names.len()).collect()),
            expected,
            "{text}"
        );
    }
}

proptest! {
    #[test]
    fn any_text_gives_ranges_inside_it(tokens in prop::collection::vec(prop::sample::select(&[
        "\n", "\n", "\n    ", " ", ":", " : ", ":param ", ":type ", ":rtype:", ":return:", "Args:", "Returns:",
        "Raises:", ":raises ", "Notes\n---", "Note:", "args:", ":Parameters:", "A", "Returns: ", "Parameters\n---", "Returns\n---", "a", "é", "(", ")", ",", "`", "```", "*", "\\", ":class:`",
    ][..]), 0..30)) {
        let text = tokens.concat();
        let parts = parse_docstring(&text);
        prop_assert!(parts.sections.is_sorted_by(|a, b| a.body.end <= b.title.start));
        for section in &parts.sections {
            prop_assert!(text.get(section.body.clone()).is_some() && section.title.end <= section.body.start);
        }
        with_docstring(&text, |docstring| {
            docstring.parse_raises();
            docstring.returns.as_ref().map(|returns| docstring.parse_return_values(returns));
        });
        for entry in parts.entries {
            prop_assert!(entry.range.start <= entry.name.start && entry.name.end <= entry.range.end);
            for range in [entry.name, entry.description, entry.range].into_iter().chain(entry.documented_type) {
                prop_assert!(text.get(range).is_some());
            }
        }
    }
}

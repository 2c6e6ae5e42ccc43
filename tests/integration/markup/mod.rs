//! The markup rules. `fixtures/cases/markup` has a case for each kind of defect.

use doclint::registry::Rule;
use proptest::prelude::*;

use crate::support::{TestLinter, format_function};

const MARKUP_RULES: [Rule; 3] = [Rule::MalformedMarkup, Rule::MalformedSection, Rule::UnintendedEscape];

/// Separated by `|`.
const FRAGMENTS: &str = "`|``|```|`a`|``a``|:|::|:class:|class|:func:`f`|:math:|py:|~|_|*|**|s| | |  |    |\t|\
    \n|\n|\n|\n\n|\n    |é|—|\u{a0}|'|.|..|.. |note|code-block|versionadded|- |1. |2. |>>> |[|]|(|)|<|>|[1]|\
    http://a|L{|}|:param|:type|:rtype|:return:|size|name| : |(int)|Args|Args:|Returns|Returns:|Parameters|\
    References|---|----------|$|\\\\|\\frac|\\n|\\b|word|%(a)s|\nArgs:\n    size: |\nParameters\n---\nsize\n";

fn collect_rules(linter: &TestLinter, text: &str) -> Vec<Rule> {
    linter.check(text).iter().map(|diagnostic| diagnostic.rule).collect()
}

#[test]
fn malformed_section_replaces_the_diagnostics_that_it_causes() {
    let text = format_function(
        "size, name, mode",
        "Open.\n\n:param size: A.\n:param name One of these: a, b.\n:param mode: C.",
    );
    let linter = TestLinter::with_rules(&[Rule::MalformedSection, Rule::UnknownParam, Rule::MissingParam]);
    let swallowed = format_function("size, name", "Open.\n\nArgs:\n    size (int): A. name (str): B.");
    assert_eq!(collect_rules(&linter, &swallowed), [Rule::MalformedSection]);
    assert_eq!(
        collect_rules(&TestLinter::with_rules(&[Rule::MissingParam]), &swallowed),
        [Rule::MissingParam]
    );
    assert_eq!(collect_rules(&linter, &text), [Rule::MalformedSection]);
}

#[test]
fn diagnostic_outside_the_malformed_section_is_kept() {
    let text = format_function("size, name", "Open.\n\n:param sise: A.\n:param: name: B.");
    let linter = TestLinter::with_rules(&[Rule::MalformedSection, Rule::UnknownParam]);
    assert_eq!(collect_rules(&linter, &text), [Rule::UnknownParam, Rule::MalformedSection]);
}

#[test]
fn fix_keeps_crlf_line_endings_and_tabs() {
    let text = "def f():\r\n\t\"\"\"Use :func:`g`:\r\n\t- a\r\n\t- b\r\n\t\"\"\"\r\n";
    assert_eq!(TestLinter::with_rules(&MARKUP_RULES).fix(text), text.replace("`:\r\n", "`:\r\n\r\n"));
}

#[test]
fn raw_prefix_is_not_added_if_it_changes_another_escape() {
    let linter = TestLinter::with_rules(&MARKUP_RULES);
    for other in ["\\\n", "\\\"", "\\u00e9", "\\N{DASH}", "\\\\"] {
        let text = format!("\"\"\"Use \\beta and {other}.\"\"\"\n");
        assert_eq!(linter.fix(&text), text.replace("\\beta", "\\\\beta"));
    }
}

#[test]
fn package_decides_the_language_of_a_file_with_no_markup() {
    let text = format_function("", "Steps:\n- read\n- write");
    for (construct, expected) in [(" :class:`A`", &[Rule::MalformedMarkup][..]), (" [`A`]", &[])] {
        let linter = TestLinter::with_rules(&MARKUP_RULES)
            .with_file("package/__init__.py", &format!("'{}'", construct.repeat(10)))
            .with_path("package/steps.py");
        assert_eq!(collect_rules(&linter, &text), expected);
    }
}

#[test]
fn more_swallowed_entries_than_fix_passes_are_fixed() {
    let names: Vec<String> = (0..50).map(|index| format!("size_{index}")).collect();
    let create_text = |indent: &str| {
        let entries: String = names.iter().map(|name| format!("\n{indent}{name} (int): A.")).collect();
        format_function(
            &format!("first, {}", names.join(", ")),
            &format!("Args:\n    first (int): A.{entries}"),
        )
    };
    assert_eq!(TestLinter::with_rules(&MARKUP_RULES).fix(&create_text("        ")), create_text("    "));
}

#[test]
fn fence_after_a_no_break_space_is_scanned() {
    let text = format_function("", "Split at '\\t'.\n\n\u{a0} ```python\nf()\n```");
    assert_eq!(collect_rules(&TestLinter::with_rules(&MARKUP_RULES), &text), [Rule::UnintendedEscape]);
}

#[test]
fn title_is_aligned_with_spaces_if_a_docstring_has_a_stray_tab() {
    let text = "\"\"\"A.\n\nB.\n\n\tC.\n\n   Notes\n    -----\n    D.\n\"\"\"\n";
    assert_eq!(TestLinter::with_rules(&MARKUP_RULES).fix(text), text.replace("Notes", " Notes"));
}

#[test]
fn link_with_a_repeated_label_becomes_anonymous() {
    let text = format_function("", "See `docs <https://a.org>` and `docs <https://b.org>`_.");
    assert_eq!(TestLinter::with_rules(&MARKUP_RULES).fix(&text), text.replace("a.org>`", "a.org>`__"));
}

fn extract_letters(text: &str) -> String {
    text.replace("r\"\"\"", "").replace(|character: char| !character.is_alphanumeric(), "")
}

fn generate_docstring() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..24).prop_map(|fragments| fragments.concat())
}

fn create_config() -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(create_config())]

    /// `TestLinter` also asserts that the prefilters change nothing, and that the fixes converge.
    #[test]
    fn safe_fixes_change_no_word(docstring in generate_docstring()) {
        let text = format_function("size, name", &docstring);
        let linter = TestLinter::with_rules(&MARKUP_RULES);
        linter.check(&text);
        prop_assert_eq!(extract_letters(&linter.fix(&text)), extract_letters(&text));
        linter.fix_unsafe(&text);
    }
}

//! Getters against their entries, and lists of values against the code in the same file.

use crate::support::TestLinter;
use doclint::registry::{Rule, Severity};

fn build_class(decorator: &str, header: &str, pairs: &[(&str, &str)]) -> String {
    let names: Vec<String> = (0..pairs.len()).map(|index| format!("f{index}")).collect();
    let mut text = format!("{decorator}\nclass {header}:\n    def __init__(self, {}):\n", names.join(", "));
    text += "        \"\"\"\n";
    for (name, (entry, _)) in names.iter().zip(pairs) {
        text += &format!("        :param str {name}: {}\n", entry.replace('\n', "\n               "));
    }
    text += "        \"\"\"\n";
    for (name, (_, getter)) in names.iter().zip(pairs) {
        let getter = getter.replace('\n', "\n        ");
        text += &format!(
            "    @property\n    def {name}(self):\n        \"\"\"\n        {getter}\n        \"\"\"\n"
        );
    }
    text
}

fn build_generated_class(entry: &str, getter: &str) -> String {
    build_class("@pulumi.input_type", "TankArgs", &[(entry, getter)])
}

#[test]
fn a_mismatch_names_the_words_and_its_fix_is_unsafe() {
    let entry = "The volume in litres.\nIt cannot change later.";
    for (getter, words) in [
        ("The volume in gallons.\nIt cannot change later.", r#""gallons." against "litres.""#),
        ("The volume in litres.", r#"it lacks "It cannot change later.""#),
        ("Old: The volume in litres.\nIt cannot change later.", r#"it adds "Old:""#),
    ] {
        let (linter, text) = (TestLinter::with_defaults(), build_generated_class(entry, getter));
        let message = format!("the getter of `f0` differs from its parameter entry: {words}");
        assert_eq!(linter.collect_messages(&text), [message]);
        assert_eq!(linter.fix(&text), text);
        assert_eq!(linter.fix_unsafe(&text), build_generated_class(entry, entry));
    }
}

#[test]
fn wrapping_is_ignored() {
    let text = build_generated_class("The volume\nin litres.", "The  volume in\nlitres.");
    assert_eq!(TestLinter::with_defaults().collect_messages(&text), [""; 0]);
}

#[test]
fn a_third_copy_identifies_the_outlier() {
    let (right, wrong) = ("The volume in litres.", "The volume in gallons.");
    let output = build_class("@pulumi.output_type", "Tank", &[(right, right)]);
    let fixed = TestLinter::with_defaults().fix_unsafe(&(build_generated_class(wrong, right) + &output));
    assert_eq!(fixed, build_generated_class(right, right) + &output);
}

#[test]
fn a_plain_class_has_copies_only_if_its_other_pairs_agree() {
    let same = ("The height of the tank.", "The height of the tank.");
    let typo = ("The volume in litres.", "The volume in gallons.");
    let reworded = ("How much it should hold.", "The volume in litres.");
    let count =
        |header, pairs: &[_]| TestLinter::with_defaults().check(&build_class("", header, pairs)).len();
    assert_eq!(count("Tank", &[same, same, typo]), 1);
    assert_eq!(count("Tank", &[typo]), 0);
    assert_eq!(count("Tank", &[same, same, reworded]), 0);
    assert_eq!(count("Tank(pulumi.CustomResource)", &[same, same, typo]), 0);
}

#[test]
fn copies_that_differ_only_in_their_lists_give_one_stale_enum() {
    let (long, short) = ("Metal. Valid values: `A`, `B`, `C`.", "Metal. Valid values: `A`, `B`.");
    let linter = TestLinter::with_defaults();
    for text in [build_generated_class(long, short), build_generated_class(short, long)] {
        let rules: Vec<Rule> = linter.check(&text).iter().map(|diagnostic| diagnostic.rule).collect();
        assert_eq!(rules, [Rule::StaleEnum]);
        assert_eq!(linter.fix(&text), text);
        assert_eq!(linter.fix_unsafe(&text), build_generated_class(long, long));
    }
}

#[test]
fn an_untyped_entry_adds_no_value_that_the_getters_type_rejects() {
    let text = build_generated_class("Valid values: `A`, `B`, `C`.", "Valid values: `A`, `B`.");
    let text = format!(
        "from typing import Literal\n{}",
        text.replace("f0(self):", "f0(self) -> Literal['A', 'B']:")
    );
    assert_eq!(TestLinter::with_defaults().collect_messages(&text), [""; 0]);
}

#[test]
fn oscillating_unsafe_fixes_are_dropped_and_other_fixes_apply() {
    // The entry's sentence is negated, so only the getter has a list to compare with the type.
    let text = build_generated_class("All except Valid values: `A`, `B`.", "All except\nValid values: `A`.");
    let text =
        format!("from typing import Literal\n{}", text.replace("f0(self):", "f0(self) -> Literal['A']:"));
    let fixed = TestLinter::with_defaults().fix_unsafe(&format!("# 5%!o(MISSING)f it\n{text}"));
    assert_eq!(fixed, format!("# 5% of it\n{text}"));
}

const METAL: &str = "from enum import Enum; from typing import Dict, Optional, Union
class Metal(str, Enum):
    METAL_UNSPECIFIED = 'none_given'
    BRASS = 'brass'
    COPPER = 'copper'
    STEEL = 'steel'
";

fn build_function(annotation: &str, prose: &str) -> String {
    format!("{METAL}def cut(metal: {annotation}):\n    \"\"\"\n    :param metal: {prose}\n    \"\"\"\n")
}

fn collect_severities(text: &str) -> Vec<Severity> {
    TestLinter::with_rules(&[Rule::StaleEnum])
        .check(text)
        .iter()
        .map(|diagnostic| diagnostic.severity)
        .collect()
}

#[test]
fn an_omission_from_the_fields_own_enum_is_fixed_in_the_lists_spelling() {
    for (stale, fresh) in [
        ("Valid values: `brass`, `steel`.", "Valid values: `brass`, `copper`, `steel`."),
        ("Valid values are STEEL and BRASS.", "Valid values are STEEL, BRASS and COPPER."),
        ("One of 'copper' or 'steel'.", "One of 'brass', 'copper' or 'steel'."),
    ] {
        assert_eq!(collect_severities(&build_function("Metal", stale)), [Severity::Error]);
        assert_eq!(
            TestLinter::with_defaults().fix(&build_function("Metal", stale)),
            build_function("Metal", fresh)
        );
    }
}

#[test]
fn an_omission_from_a_shared_or_open_type_is_only_a_warning() {
    let prose = "Valid values: `brass`, `steel`.";
    for text in [
        build_function("Alloy", prose)
            + "from typing import Literal\nAlloy = Literal['brass', 'copper', 'steel']\ndef melt(ore: Alloy): ...\n",
        build_function("Union[str, Metal]", prose),
    ] {
        assert_eq!(collect_severities(&text), [Severity::Warning]);
        assert_eq!(TestLinter::with_defaults().fix(&text), text);
    }
}

#[test]
fn a_value_that_the_code_rejects_is_an_error_that_only_an_unsafe_fix_removes() {
    let text = build_function("Optional[Metal]", "Valid values: `brass`, `copper`, `lead`, `steel`.");
    let linter = TestLinter::with_defaults();
    assert_eq!(linter.collect_messages(&text), ["the list has `lead`, which `Metal` does not accept"]);
    assert_eq!(linter.fix(&text), text);
    assert_eq!(linter.fix_unsafe(&text), text.replace("`lead`, ", ""));
}

#[test]
fn lists_that_are_not_false_are_not_reported() {
    for (annotation, prose) in [
        ("Metal", "Valid values: `Brass`, `Copper`, `Steel`."),
        ("Metal", "Valid values include `brass` and `steel`."),
        ("Metal", "Valid values: `brass`, `steel`. Old pipes may be `copper`."),
        ("Metal", "Either `bore` or `gauge` must be set too."),
        ("Optional[Metal]", "Valid values: `brass`, `copper`, `steel`, `None`."),
        ("Union[Metal, str]", "Valid values: `brass`, `copper`, `steel`, `lead`."),
        ("Dict[str, Metal]", "Valid values: `lead`, `tin`."),
        ("Unknown", "Valid values: `lead`, `tin`."),
    ] {
        assert_eq!(collect_severities(&build_function(annotation, prose)), [], "{prose}");
    }
}

#[test]
fn an_enums_own_docstring_is_checked() {
    let with =
        |list: &str| METAL.replacen(":\n", &format!(":\n    \"\"\"Possible values: {list}.\"\"\"\n"), 1);
    assert_eq!(TestLinter::with_defaults().fix(&with("brass, copper")), with("brass, copper, steel"));
}

#[test]
fn lists_are_read_in_every_docstring_style() {
    for docs in [
        "Args:\n        metal (Metal): Valid values: `brass`, `lead`.",
        "Parameters\n    ----------\n    metal : Metal\n        Valid values: `brass`, `lead`.",
        "Parameters\n    ----------\n    metal : {'brass', 'lead'}",
    ] {
        let text = format!("{METAL}def cut(metal: Metal):\n    \"\"\"Cut.\n\n    {docs}\n    \"\"\"\n");
        assert_eq!(collect_severities(&text), [Severity::Error], "{docs}");
    }
}

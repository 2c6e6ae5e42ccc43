//! The types in `RETURN`: against options, twins and samples.

use super::support::{create_collection, create_module};
use crate::support::TestLinter;
use doclint::registry::Severity;

/// A module whose option `site` has the type `dict` in `spec`, and is returned with `fields`.
fn create_main(spec: &str, fields: &str) -> String {
    let module = create_module("  site: {description: The site., type: dict}", spec);
    format!(
        "{module}RETURN = '''\nsite: {{description: The site., {fields}}}\nzone: {{description: The zone., type: str}}\n'''\n"
    )
}

fn create_twin(site_type: &str, zone_type: &str) -> String {
    format!(
        "{}RETURN = '''\nitems:\n  type: complex\n  contains:\n    site: {{description: The site., type: {site_type}}}\n    \
         zone: {{description: The zone., type: {zone_type}}}\n'''\n",
        create_module("", "")
    )
}

#[test]
fn a_twin_follows_the_option_that_the_main_module_mirrors() {
    for (twin_name, main_type) in [("kiln_info", "type: dict"), ("kiln_facts", "type: str")] {
        let main = create_main("site=dict(type='dict')", main_type);
        let linter = create_collection(twin_name, &[("plugins/modules/kiln.py", &main)]);
        assert_eq!(linter.fix(&create_twin("str", "str")), create_twin("dict", "str"));
    }
}

#[test]
fn without_a_spec_a_difference_is_a_warning_with_an_unsafe_fix() {
    let main = create_main("site=dict(type='dict')", "type: dict");
    let twin_linter = create_collection("kiln_info", &[("plugins/modules/kiln.py", &main)]);
    let cases = [
        (twin_linter, create_twin("dict", "int")),
        (TestLinter::with_defaults(), create_main("**more()", "type: str")),
    ];
    for (linter, text) in cases {
        let [diagnostic] = &linter.check(&text)[..] else { panic!("expected one diagnostic in:\n{text}") };
        assert_eq!(diagnostic.severity, Severity::Warning);
        assert!(diagnostic.fix.as_ref().unwrap().get_unsafe_reason().unwrap().contains("no argument_spec"));
    }
}

#[test]
fn a_type_that_its_sample_confirms_is_not_changed() {
    let text = create_main("site=dict(type='dict')", "type: str, sample: north");
    assert_eq!(TestLinter::with_defaults().collect_messages(&text), [""; 0]);
    let twin_linter = create_collection("kiln_info", &[("plugins/modules/kiln.py", &text)]);
    assert_eq!(twin_linter.collect_messages(&create_twin("str", "str")), [""; 0]);
}

#[test]
fn one_wrong_type_gives_one_diagnostic() {
    let text = create_main("site=dict(type='dict')", "type: str, sample: {a: b}");
    assert_eq!(TestLinter::with_defaults().collect_messages(&text).len(), 1);
}

#[test]
fn a_sample_contradicts_a_type_unless_it_is_only_written_loosely() {
    let get_messages = |fields: &str| {
        TestLinter::with_defaults()
            .collect_messages(&format!("{}RETURN = '''a: {{{fields}}}'''", create_module("", "")))
    };
    let contradictions = [
        ("type: list, sample: {b: c}", "`list`, but its sample is a `dict`"),
        ("type: dict, sample: [b]", "`dict`, but its sample is a `list`"),
        ("type: int, sample: north", "`int`, but its sample is a `str`"),
        ("type: str, contains: {b: {type: str}}", "`str`, but it has `contains`"),
    ];
    for (fields, expected) in contradictions {
        assert_eq!(get_messages(fields), [format!("Return value `a` has type {expected}")]);
    }
    let exempt = [
        "type: dict, sample: '{b: c}'",
        "type: str, sample: 5",
        "type: int, sample: '5'",
        "type: list, elements: dict, sample: {b: c}",
        "type: raw, sample: [b]",
        "type: int, sample: null",
        "type: int, sample: None",
        "type: bool, sample: true|false",
        "type: list, sample: {a: [b]}",
    ];
    for fields in exempt {
        assert_eq!(get_messages(fields), [""; 0], "{fields}");
    }
}

#[test]
fn one_scalar_after_a_dash_is_the_sample_itself() {
    let text = format!("{}RETURN = '''\na:\n  type: int\n  sample:\n    - 42\n'''", create_module("", ""));
    assert_eq!(TestLinter::with_defaults().collect_messages(&text), [""; 0]);
}

#[test]
fn a_twin_needs_no_wrapper_around_its_entries() {
    let main = create_main("site=dict(type='dict')", "type: dict");
    let linter = create_collection("kiln_info", &[("plugins/modules/kiln.py", &main)]);
    let create = |name: &str| {
        format!("{}RETURN = 'site: {{description: The site., type: {name}}}'", create_module("", ""))
    };
    assert_eq!(linter.fix(&create("str")), create("dict"));
}

//! What the Ansible rules report in one file, and how their fixes treat its YAML.

use super::support::{create_module, describe_diagnostics};
use crate::support::TestLinter;
use doclint::registry::{Rule, RuleSet};
use doclint::settings::Pattern;

#[track_caller]
fn assert_fixes(before: &str, spec: &str, after: &str) {
    assert_eq!(TestLinter::with_defaults().fix(&create_module(before, spec)), create_module(after, spec));
}

#[test]
fn a_new_key_goes_before_the_keys_that_close_an_option() {
    assert_fixes(
        "  a:\n    description: A.  # why\n    suboptions:\n      b:\n        description: B.\n        version_added: 2.1",
        "a=dict(type='list', elements='dict', options=dict(b=dict(type='int')))",
        "  a:\n    description: A.  # why\n    type: list\n    elements: dict\n    suboptions:\n      b:\n        \
         description: B.\n        type: int\n        version_added: 2.1",
    );
}

#[test]
fn fixes_follow_the_file_s_style() {
    let spec = "a=dict(choices=['x', 'y'], required=True), b=dict(choices=['z'], required=True)";
    assert_fixes(
        "    a:\n        type: \"str\"\n        required: yes\n        choices:\n        - x\n        - y\n    b:\n        description: >\n            B.",
        spec,
        "    a:\n        type: \"str\"\n        required: yes\n        choices:\n        - x\n        - y\n    b:\n        description: >\n            B.\n        \
         type: \"str\"\n        choices:\n        - z\n        required: yes",
    );
    assert_fixes(
        "  a: {type: str, choices: [ 'x', 'w' ], required: True}\n  b: {type: str}",
        spec,
        "  a: {type: str, choices: [ 'x', 'y' ], required: True}\n  b: {type: str, choices: [ 'z' ], required: True}",
    );
}

#[test]
fn a_list_keeps_its_order_and_its_comments() {
    assert_fixes(
        "  a:\n    type: str\n    choices:\n      - off  # the default\n      - old\n      - b  # new",
        "a=dict(choices=['c', 'b', 'off'])",
        "  a:\n    type: str\n    choices:\n      - 'off'  # the default\n      - b  # new\n      - c",
    );
}

#[test]
fn values_that_yaml_would_misread_are_quoted() {
    for value in ["no", "0644", "1.10", "1:30", "null", "", "a: b", "*", "2020-01-01"] {
        assert_fixes(
            "  a:\n    type: str",
            &format!("a=dict(default='{value}')"),
            &format!("  a:\n    type: str\n    default: '{value}'"),
        );
    }
}

#[test]
fn values_are_compared_after_conversion() {
    let agrees = |kind: &str, documented: &str, actual: &str| {
        let text = create_module(
            &format!("  a:\n    type: {kind}\n    default: {documented}"),
            &format!("a=dict(type='{kind}', default={actual})"),
        );
        describe_diagnostics(&text).is_empty()
    };
    assert!(agrees("bool", "'no'", "False") && agrees("int", "'5'", "5") && agrees("float", "2", "2.0"));
    assert!(
        agrees("list", "a,b", "['a', 'b']") && agrees("str", "5", "'5'") && agrees("bytes", "1K", "1024")
    );
    assert!(agrees("dict", "'{}'", "{}") && agrees("str", "null", "None"));
    assert!(!agrees("bool", "false", "None") && !agrees("list", "[a, b]", "['b', 'a']"));
    assert!(!agrees("str", "''", "None") && !agrees("str", "yes", "'yes'"));
}

#[test]
fn edits_pass_through_escapes_and_line_ends() {
    let text = |kind: &str| {
        let options = format!("  a:\n    description: \"caf\\u00e9 é \\\\t\"\n    type: {kind}");
        create_module(&options, "a=dict(type='int')").replace("r'''", "'''").replace('\n', "\r\n")
    };
    assert_eq!(TestLinter::with_defaults().fix(&text("str")), text("int"));
}

#[test]
fn a_value_that_would_close_the_python_string_is_not_written() {
    let text = create_module("  a:\n    type: str", "a=dict(default=\"'''\")");
    assert_eq!(TestLinter::with_defaults().fix(&text), text);
}

#[test]
fn a_type_that_only_the_docs_state_is_not_overwritten_by_default() {
    let text = create_module("  a:\n    type: bool\n    default: no", "a=dict(default='no')");
    let linter = TestLinter::with_defaults();
    assert!(
        linter.check(&text).iter().all(|found| found
            .fix
            .as_ref()
            .unwrap()
            .get_unsafe_reason()
            .unwrap()
            .contains("no type here"))
    );
    assert_eq!(linter.fix(&text), text);
    assert_eq!(
        linter.fix_unsafe(&text),
        create_module("  a:\n    type: str\n    default: 'no'", "a=dict(default='no')")
    );
}

#[test]
fn an_option_is_deleted_only_by_an_unsafe_fix() {
    let text = create_module("  a:\n    type: str\n  gone:\n    type: str", "");
    assert_eq!(TestLinter::with_defaults().fix(&text), text);
    assert_eq!(
        TestLinter::with_defaults().fix_unsafe(&text),
        create_module("", "").replace("options:\n", "options: {}")
    );
}

#[test]
fn an_anchor_is_never_edited() {
    let text = create_module(
        "  a: &same\n    type: str\n  b: *same\n  c:\n    <<: *same",
        "a=dict(), b=dict(type='int'), c=dict(type='int')",
    );
    assert_eq!(describe_diagnostics(&text), ["ansible-type b @ type: str", "ansible-type c @ type: str"]);
    assert_eq!(TestLinter::with_defaults().fix_unsafe(&text), text);
}

#[test]
fn a_partial_spec_is_compared_but_proves_no_absence() {
    let text = create_module(
        "  a:\n    type: str\n  other:\n    type: str",
        "a=dict(type='int'), b=dict(), **more()",
    );
    assert_eq!(
        describe_diagnostics(&text),
        ["ansible-undocumented-option b @ options", "ansible-type a @ type: str"]
    );
}

#[test]
fn a_name_that_two_options_claim_does_not_make_fixes_oscillate() {
    assert_fixes(
        "  b:\n    type: str",
        "a=dict(type='int', aliases=['b']), b=dict(type='bool')",
        "  b:\n    type: bool",
    );
}

#[test]
fn suboptions_are_reported_with_their_path() {
    let spec = "a=dict(type='dict', options=dict(b=dict(type='dict', options=dict(c={}))))";
    let text = create_module(
        "  a:\n    type: dict\n    suboptions:\n      b:\n        type: dict\n      x:\n        type: str",
        spec,
    );
    assert_eq!(
        describe_diagnostics(&text),
        ["ansible-undocumented-option a.b @ b", "ansible-unknown-option a.x @ x"]
    );
}

#[test]
fn invalid_yaml_is_reported_at_its_line() {
    let at = |options: &str| describe_diagnostics(&create_module(options, ""));
    assert_eq!(
        at("  a:\n    description: \"open\n    type: str"),
        ["ansible-invalid-yaml DOCUMENTATION @ \"open"]
    );
    assert_eq!(at("  é: b: c"), ["ansible-invalid-yaml DOCUMENTATION @ : c"]);
    assert_eq!(at("  a: C:\u{8}in"), ["ansible-invalid-yaml DOCUMENTATION @ \u{8}in"]);
}

#[test]
fn what_only_yaml_1_2_refuses_is_accepted() {
    let options = "  a:\n    description: \"one\n  two\"\n    type: str\n    choices: [x,\n  y]#why";
    assert_eq!(describe_diagnostics(&create_module(options, "a=dict(choices=['x', 'y'])")), [""; 0]);
}

#[test]
fn yaml_past_a_limit_is_refused() {
    let bomb: String =
        (1..30).map(|level| format!("  k{level}: &k{level} [*k{0}, *k{0}]\n", level - 1)).collect();
    let messages = |options: &str| TestLinter::with_defaults().collect_messages(&create_module(options, ""));
    assert_eq!(
        messages(&format!("  k0: &k0 x\n{bomb}")),
        ["DOCUMENTATION is not read: aliases expand past the limit of 250000 nodes"]
    );
    assert_eq!(
        messages(&"- ".repeat(5000)),
        ["DOCUMENTATION is not read: it is nested past the limit of 100 levels"]
    );
}

#[test]
fn another_program_s_documentation_variable_is_left_alone() {
    assert_eq!(describe_diagnostics("DOCUMENTATION = 'Usage: run: [it'\nEXAMPLES = '{'\n"), [""; 0]);
}

#[test]
fn examples_are_checked_in_plays_blocks_and_suboptions() {
    let examples = "EXAMPLES = '''
- hosts: all
  tasks:
    - block:
        - acme.tools.sample: {a: [{b: 1, c: 2}], '{{ key }}': 3}
    - other: {d: 4}
'''\n";
    let options = "  a:\n    type: list\n    suboptions:\n      b:\n        type: str";
    let text = create_module(options, "a=dict(type='list', options=dict(b={}))") + examples;
    assert_eq!(describe_diagnostics(&text), ["ansible-example-option a.c @ c"]);
}

#[test]
fn a_mirrored_return_type_follows_the_spec_at_any_depth() {
    let options = "  disks:\n    description: The disks.\n    type: list\n    suboptions:\n      source_image:\n        \
                   description: [The image., Give it as a link.]\n        type: dict";
    let text = |kind: &str| {
        create_module(options, "disks=dict(type='list', options=dict(source_image=dict(type='dict')))")
            + "RETURN = '''\ndisks:\n  description: The disks.\n  type: complex\n  contains:\n    sourceImage:\n      \
               description: [The image.]\n      type: KIND\n'''\n".replace("KIND", kind).as_str()
    };
    assert_eq!(describe_diagnostics(&text("str")), ["ansible-return-type disks.sourceImage @ type: str"]);
    assert_eq!(TestLinter::with_defaults().fix(&text("str")), text("dict"));
}

#[test]
fn damaged_text_in_a_description_is_repaired_safely() {
    assert_fixes(
        "  a:\n    description: Use 50%!o(MISSING)f the cafÃ© disk.\n    type: str",
        "a={}",
        "  a:\n    description: Use 50% of the café disk.\n    type: str",
    );
}

#[test]
fn a_text_repair_that_would_change_the_yaml_is_withheld() {
    let text = create_module(
        "  a:\n    description: See FOO.\n    type: str\n    default: FOO",
        "a=dict(default='FOO')",
    );
    let fixed_with = |replacement: &str| {
        let mut linter = TestLinter::with_defaults();
        linter.settings.rules = RuleSet::only(Rule::ProjectPattern);
        let pattern = Pattern {
            regex: "FOO".parse().unwrap(),
            message: "old".into(),
            replacement: Some(replacement.into()),
        };
        linter.settings.patterns = [pattern].into();
        linter.fix(&text)
    };
    assert_eq!(fixed_with("bar"), text.replace("See FOO", "See bar"));
    assert_eq!(fixed_with("note: bar"), text);
    assert_eq!(fixed_with("#bar"), text);
}

#[test]
fn yaml_that_ansible_cannot_load_is_invalid() {
    let get_messages = |value: &str| {
        TestLinter::with_defaults().collect_messages(&create_module(
            &format!("  a:\n    type: raw\n    description: {value}"),
            "a=dict(type='raw')",
        ))
    };
    let cases = [
        ("!secret x", "the tag `!secret` is unknown to Ansible"),
        ("!!python/tuple [x]", "the tag `!!python/tuple` is unknown to Ansible"),
        ("[a, =]", "a bare `=` must be quoted"),
        ("<<", "a bare `<<` must be quoted"),
        ("2023-02-29", "this is read as a date that does not exist; quote it"),
    ];
    for (value, reason) in cases {
        assert_eq!(get_messages(value), [format!("DOCUMENTATION is not valid YAML: {reason}")]);
    }
    for value in ["!unsafe x", "!vault x", "!!str =", "'='", "{=: x}", "2024-02-29"] {
        assert_eq!(get_messages(value), [""; 0], "{value}");
    }
}

#[test]
fn every_yaml_attribute_of_a_fragment_is_parsed() {
    let fragment =
        "class ModuleDocFragment:\n    RETURN = 'a: ='\n    AUTH = 'options: ['\n    TEXT = 'a: b: c'\n";
    assert_eq!(
        describe_diagnostics(fragment),
        ["ansible-invalid-yaml RETURN @ =", "ansible-invalid-yaml AUTH @ "]
    );
}

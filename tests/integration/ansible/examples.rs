//! The tasks of `EXAMPLES`.

use super::support::{create_collection, create_module};
use crate::support::TestLinter;
use doclint::linter::FileKind;

const OPTIONS: &str = "  name: {type: str, required: true, aliases: [id]}
  state: {type: str, choices: [present, absent, 'on']}
  size: {type: int}
  modes: {type: list, elements: str, choices: [r, w]}
  disks: {type: list, elements: dict, suboptions: {path: {type: str, required: true}, boot: {type: bool}}}";
const SPEC: &str = "name=dict(required=True, aliases=['id']), state=dict(choices=['present', 'absent', 'on']), \
    size=dict(type='int'), modes=dict(type='list', elements='str', choices=['r', 'w']), \
    disks=dict(type='list', elements='dict', options=dict(path=dict(required=True), boot=dict(type='bool')))";

fn add_examples(module: &str, examples: &str) -> String {
    format!("{module}EXAMPLES = r'''\n{examples}\n'''\n")
}

fn create_sample(examples: &str) -> String {
    add_examples(&create_module(OPTIONS, SPEC), examples)
}

fn get_messages(examples: &str) -> Vec<String> {
    TestLinter::with_defaults().collect_messages(&create_sample(examples))
}

#[test]
fn every_form_of_a_task_is_read() {
    let tasks = [
        "- sample: name=a colour='dark red'",
        "- sample: name={{ a | default('b c') }}\n  args: {colour: red}",
        "- action: sample name=a colour=red",
        "- local_action: sample name=a\n    colour=red",
        "- local_action: {module: sample, name: a, colour: red}",
        "- action:\n    module: acme.tools.sample name=a\n    colour: red",
    ];
    for task in tasks {
        let text = create_sample(task);
        let diagnostics = TestLinter::with_defaults().check(&text);
        let found: Vec<_> =
            diagnostics.iter().map(|found| (found.rule.get_name(), found.span.slice_text(&text))).collect();
        assert_eq!(found, [("ansible-example-option", "colour")], "{task}");
    }
}

#[test]
fn values_are_judged_as_ansible_converts_them() {
    let cases = [
        ("state: gone", "`gone` to `state`, which is not among its choices `[present, absent, 'on']`"),
        ("state: Present", "`Present` to `state`, which is not among its choices; did you mean `present`?"),
        ("modes: 'r,x'", "`x` to `modes`, which is not among its choices `[r, w]`"),
        ("size: 5G", "`5G` to `size`, which has type `int`"),
        ("size: [1]", "a list to `size`, which has type `int`"),
        ("disks: {path: a}", "a dict to `disks`, which has type `list`"),
        ("disks: [a]", "`a` to `disks`, whose elements have type `dict`"),
        ("disks: [{path: a, boot: maybe}]", "`maybe` to `disks.boot`, which has type `bool`"),
    ];
    for (argument, expected) in cases {
        assert_eq!(
            get_messages(&format!("- sample: {{name: a, {argument}}}")),
            [format!("An example passes {expected}")]
        );
    }
    let valid = ["state: on", "state: ~", "size: '5'", "size: 5.0", "modes: r", "disks: ['path=a']"];
    let unknown = ["state: '{{ a }}'", "modes: ['{{ a }}']", "size: !vault x", "size: <your size>"];
    for argument in valid.into_iter().chain(unknown) {
        assert_eq!(get_messages(&format!("- sample: {{name: a, {argument}}}")), [""; 0], "{argument}");
    }
}

#[test]
fn a_required_option_is_reported_only_if_nothing_can_supply_it() {
    assert_eq!(get_messages("- sample: {size: 1}"), ["An example omits `name`, which this module requires"]);
    assert_eq!(
        get_messages("- sample: {id: a, disks: [{boot: yes}]}"),
        ["An example omits `disks.path`, which this module requires"]
    );
    let exempt = [
        "- sample: '{{ arguments }}'",
        "- sample: {size: 1}\n  args: '{{ arguments }}'",
        "- sample: {size: 1}\n  ignore_errors: true",
        "- hosts: all\n  module_defaults: {sample: {name: a}}\n  tasks: [{sample: {size: 1}}]",
        "- sample: {<<: {name: a}}",
    ];
    for task in exempt {
        assert_eq!(get_messages(task), [""; 0], "{task}");
    }
    assert_eq!(get_messages("- sample: {nmae: a}").len(), 1);
    let with_fallback =
        create_module("  a: {type: str, required: true}", "a=dict(required=True, fallback=(f, []))");
    assert_eq!(
        TestLinter::with_defaults().collect_messages(&add_examples(&with_fallback, "- sample:")),
        [""; 0]
    );
}

#[test]
fn a_shared_connection_option_may_be_omitted() {
    let options = "{hostname: {type: str, required: true}, tenant: {type: str, required: true}}";
    let fragment = format!("class ModuleDocFragment:\n    DOCUMENTATION = 'options: {options}'\n");
    let linter = create_collection("sample", &[("plugins/doc_fragments/api.py", &fragment)]);
    let module = create_module(
        "extends_documentation_fragment: acme.tools.api",
        "hostname=dict(required=True), tenant=dict(required=True)",
    );
    assert_eq!(linter.collect_messages(&add_examples(&module, "- sample:")), [""; 0]);
    assert_eq!(
        linter.collect_messages(&add_examples(&module, "- sample: {hostname: a}")),
        ["An example omits `tenant`, which this module requires"]
    );
}

#[test]
fn other_modules_of_the_collection_are_checked() {
    let linter =
        create_collection("vm_disk", &[("plugins/modules/vm_host.py", &create_module(OPTIONS, SPEC))]);
    let examples = "- acme.tools.vm_host: {name: a, size: big}\n- vm_host: {}\n- acme.tools.vm_hosts: {}\n- other.tools.vm_host: {a: b}";
    assert_eq!(
        linter.collect_messages(&add_examples(&create_module("", ""), examples)),
        [
            "An example passes `big` to `size`, which has type `int`",
            "An example omits `name`, which `vm_host` requires",
            "The module `acme.tools.vm_hosts` does not exist; did you mean `acme.tools.vm_host`?",
        ]
    );
}

#[test]
fn a_task_keyword_among_the_options_is_moved_to_the_task() {
    let before = "- sample:\n    register: result  # why\n    name: a\n    loop:\n      - b\n  tags: [c]";
    let after = "- sample:\n    name: a\n  register: result  # why\n  loop:\n    - b\n  tags: [c]";
    assert_eq!(TestLinter::with_defaults().fix(&create_sample(before)), create_sample(after));

    let ambiguous = create_sample("- sample:\n    name: a\n    timeout: 5");
    assert_eq!(TestLinter::with_defaults().fix(&ambiguous), ambiguous);
    assert_eq!(
        TestLinter::with_defaults().fix_unsafe(&ambiguous),
        ambiguous.replace("    timeout", "  timeout")
    );

    let repeated = create_sample("- sample:\n    name: a\n    register: b\n  register: c");
    assert_eq!(TestLinter::with_defaults().fix_unsafe(&repeated), repeated);
}

#[test]
fn the_examples_of_a_sidecar_are_fixed() {
    let code = "from ansible.module_utils.basic import AnsibleModule\nAnsibleModule(dict(a={}))\n";
    let mut linter = TestLinter::with_defaults()
        .with_file("plugins/modules/sample.py", code)
        .with_path("plugins/modules/sample.yml");
    linter.kind = FileKind::AnsibleSidecar;
    let create_sidecar = |task: &str| {
        format!(
            "DOCUMENTATION:\n  module: sample\n  options: {{a: {{type: str}}}}\nEXAMPLES: |\n  - sample:\n{task}\n"
        )
    };
    assert_eq!(
        linter.fix(&create_sidecar("      register: b\n      a: c")),
        create_sidecar("      a: c\n    register: b")
    );
}

#[test]
fn a_misspelling_has_an_unsafe_fix_in_each_form() {
    let cases = [
        ("- sample: name=a stat=absnet", "- sample: name=a state=absent"),
        (
            "- sample: {name: a, state: \"Absent\", modes: [R]}",
            "- sample: {name: a, state: \"absent\", modes: [r]}",
        ),
    ];
    for (before, after) in cases {
        assert_eq!(TestLinter::with_defaults().fix(&create_sample(before)), create_sample(before));
        assert_eq!(TestLinter::with_defaults().fix_unsafe(&create_sample(before)), create_sample(after));
    }
}

//! `ansible-broken-reference`

use super::support::{create_collection, create_module};
use crate::support::TestLinter;

const ROUTING: &str =
    "plugin_routing: {modules: {old: {redirect: acme.tools.volume}, gone: {tombstone: {}}}}";

fn create_linter() -> TestLinter {
    let volume = create_module("  size: {type: int}", "size=dict(type='int')");
    create_collection(
        "sample",
        &[
            ("plugins/modules/volume.py", &volume),
            ("plugins/modules/win/service.ps1", ""),
            ("plugins/lookup/secret.py", ""),
            ("plugins/action/reboot.py", ""),
            ("plugins/filter/text.py", "FILTERS = {'shorten': len}"),
            (
                "plugins/doc_fragments/cloud/auth.py",
                "class ModuleDocFragment:\n    DOCUMENTATION = 'options: {}'\n",
            ),
            (
                "plugins/doc_fragments/client.py",
                "class ModuleDocFragment:\n    DOCUMENTATION = 'options: {}'\n",
            ),
            ("roles/setup/meta/main.yml", ""),
            ("meta/runtime.yml", ROUTING),
        ],
    )
}

/// A module with `docs` at the top level of its `DOCUMENTATION`.
fn create_sample(docs: &str) -> String {
    let options = "  state: {type: str, choices: [present, absent]}\n  labels: {type: dict}\n  \
                   disk: {type: dict, suboptions: {path: {type: str}}}";
    let spec = "state=dict(choices=['present', 'absent']), labels=dict(type='dict'), disk=dict(type='dict', options=dict(path={}))";
    create_module(&format!("{options}\n{docs}"), spec)
        + "RETURN = 'result: {type: dict, contains: {status: {type: str}}}'\n"
}

#[test]
fn a_missing_target_is_reported_with_a_suggestion() {
    let cases = [
        ("notes: M(acme.tools.volumes)", "notes: M(acme.tools.volume)"),
        ("notes: P(acme.tools.secrets#lookup)", "notes: P(acme.tools.secret#lookup)"),
        ("notes: P(acme.tools.set_up#role)", "notes: P(acme.tools.setup#role)"),
        ("notes: O(stat=present)", "notes: O(state=present)"),
        ("notes: O(state=presnet)", "notes: O(state=present)"),
        ("notes: O(path)", "notes: O(disk.path)"),
        ("notes: O(disk.paths)", "notes: O(disk.path)"),
        ("notes: O(acme.tools.volume#module:sizes)", "notes: O(acme.tools.volume#module:size)"),
        ("notes: RV(result.staus)", "notes: RV(result.status)"),
        ("seealso: [{module: acme.tools.volumes}]", "seealso: [{module: acme.tools.volume}]"),
        (
            "seealso: [{plugin: acme.tools.secrets, plugin_type: lookup}]",
            "seealso: [{plugin: acme.tools.secret, plugin_type: lookup}]",
        ),
        (
            "extends_documentation_fragment: acme.tools.clinet",
            "extends_documentation_fragment: acme.tools.client",
        ),
    ];
    let linter = create_linter();
    for (before, after) in cases {
        let text = create_sample(before);
        assert_eq!(linter.collect_messages(&text).len(), 1, "{before}");
        assert_eq!(linter.fix(&text), text, "{before}");
        assert_eq!(linter.fix_unsafe(&text), create_sample(after));
    }
}

#[test]
fn a_tombstone_and_a_missing_attribute_are_named() {
    let linter = create_linter();
    assert_eq!(
        linter.collect_messages(&create_sample("notes: M(acme.tools.gone)")),
        ["The module `acme.tools.gone` was removed"]
    );
    assert_eq!(
        linter.collect_messages(&create_sample("extends_documentation_fragment: acme.tools.client.extra")),
        ["The doc fragment `acme.tools.client.extra` does not exist: its class has no such attribute"]
    );
}

#[test]
fn existing_and_unknown_targets_are_not_reported() {
    let cases = [
        "notes: M(acme.tools.old) M(acme.tools.reboot) M(acme.tools.win.service) P(acme.tools.shorten#filter)",
        "notes: M(other.tools.volume) M(volumes) P(acme.tools.site#playbook)",
        "notes: O(disk[0].path) O(labels.any) O(ignore:other) O(state=\"x\") RV(result.status=ok)",
        "notes: C(O(n)) FOO(bar)  # M(acme.tools.none)",
        "author: O(Brien)",
        "extends_documentation_fragment: acme.tools.cloud.auth",
    ];
    let linter = create_linter();
    for docs in cases {
        assert_eq!(linter.collect_messages(&create_sample(docs)), [""; 0], "{docs}");
    }
}

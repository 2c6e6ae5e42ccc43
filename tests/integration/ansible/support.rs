//! Builds modules and collections for the Ansible tests.

use crate::support::TestLinter;

pub const COLLECTION: &str = "ansible_collections/acme/tools";

/// A module named `sample`. `options` is YAML that is indented under `options:`.
pub fn create_module(options: &str, spec: &str) -> String {
    format!(
        "DOCUMENTATION = r'''\nmodule: sample\noptions:\n{options}\n'''
from ansible.module_utils.basic import AnsibleModule\nAnsibleModule(argument_spec=dict({spec}))\n"
    )
}

/// Checks `plugins/modules/<module_name>.py` of `acme.tools`, which also has `files`.
pub fn create_collection(module_name: &str, files: &[(&str, &str)]) -> TestLinter {
    let add_file = |linter: TestLinter, (path, text): &(&str, &str)| {
        linter.with_file(&format!("{COLLECTION}/{path}"), text)
    };
    files
        .iter()
        .fold(TestLinter::with_defaults(), add_file)
        .with_path(&format!("{COLLECTION}/plugins/modules/{module_name}.py"))
}

/// The rule, the subject and the source text of each diagnostic.
pub fn describe_diagnostics(text: &str) -> Vec<String> {
    let diagnostics = TestLinter::with_defaults().check(text);
    diagnostics
        .iter()
        .map(|found| format!("{} {} @ {}", found.rule, found.subject, found.span.slice_text(text)))
        .collect()
}

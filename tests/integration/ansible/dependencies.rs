//! Where collections and ansible-core are found, and which modules depend on a named file.

use std::path::Path;
use std::process::Command;

use super::support::{COLLECTION, create_collection, create_module};
use crate::support::TestLinter;
use doclint::ansible::find_dependents;

const SHARED_SPEC: &str = "SPEC = dict(a=dict(type='int'))\n";
const MISMATCH: &str = "error[ansible-type]";

fn create_importing_module(import: &str) -> String {
    format!("{import}\n{}", create_module("  a: {type: str}", "SPEC"))
}

/// A checkout whose module needs the collection `other.base`, which is installed under `directory`.
fn create_checkout(directory: &str) -> TestLinter {
    let import = "from ansible_collections.other.base.plugins.module_utils.shared import SPEC";
    TestLinter::with_defaults()
        .with_file("checkout/galaxy.yml", "namespace: acme\nname: tools\n")
        .with_file("checkout/plugins/modules/sample.py", &create_importing_module(import))
        .with_file(
            &format!("{directory}/ansible_collections/other/base/plugins/module_utils/shared.py"),
            SHARED_SPEC,
        )
}

/// The output of a run in `checkout`, with `home` as the home directory and no other environment.
fn run_in_checkout(root: &Path, variables: &[(&str, &str)], arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doclint"));
    command.current_dir(root.join("checkout")).env_clear().env("HOME", root.join("home"));
    command.envs(variables.iter().map(|(name, path)| (name, root.join(path))));
    let output = command
        .args(["--isolated", "--output-format", "concise", "plugins"])
        .args(arguments)
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_collection_is_found_where_ansible_looks() {
    let cases: [(&str, &[(&str, &str)]); 7] = [
        ("home/.ansible/collections", &[]),
        ("state/collections", &[("ANSIBLE_HOME", "state")]),
        ("shared", &[("ANSIBLE_COLLECTIONS_PATH", "shared")]),
        ("shared", &[("PYTHONPATH", "shared")]),
        ("checkout/collections", &[]),
        ("checkout/.venv/lib/python3.12/site-packages", &[]),
        ("active/lib/python3.12/site-packages", &[("VIRTUAL_ENV", "active")]),
    ];
    for (directory, variables) in cases {
        let output = run_in_checkout(create_checkout(directory).get_root(), variables, &[]);
        assert!(output.contains(MISMATCH), "{directory}: {output}");
    }
}

#[test]
fn ansible_cfg_replaces_the_default_paths() {
    let config = "[galaxy]\ncollections_path = wrong\n[defaults]\n# collections_path = old\ncollections_path = none:~/vendor ; why\n";
    for (directory, is_found) in [("home/vendor", true), ("home/.ansible/collections", false)] {
        let linter = create_checkout(directory).with_file("checkout/ansible.cfg", config);
        assert_eq!(run_in_checkout(linter.get_root(), &[], &[]).contains(MISMATCH), is_found, "{directory}");
    }
}

#[test]
fn ansible_path_takes_the_root_of_a_virtual_environment() {
    let linter = create_checkout("tools/lib/python3.12/site-packages");
    assert!(run_in_checkout(linter.get_root(), &[], &["--ansible-path", "../tools"]).contains(MISMATCH));
}

#[test]
fn a_missing_collection_is_named_with_the_setting() {
    let linter = create_checkout("elsewhere");
    let output = run_in_checkout(linter.get_root(), &[], &["--select", "ansible-unresolved"]);
    assert!(output.contains("it may have more options; `other.base` was not found"), "{output}");
}

#[test]
fn redirects_of_module_utils_are_followed() {
    let routing = "plugin_routing: {module_utils: {old: {redirect: acme.tools.new.shared}, package: {redirect: acme.tools.new}, \
                   cycle: {redirect: acme.tools.cycle}}}";
    let linter = create_collection(
        "sample",
        &[("meta/runtime.yml", routing), ("plugins/module_utils/new/shared.py", SHARED_SPEC)],
    );
    let imports = [
        "from ansible_collections.acme.tools.plugins.module_utils.old import SPEC",
        "from ..module_utils.package.shared import SPEC",
        "from ..module_utils import old\nSPEC = old.SPEC",
    ];
    for import in imports {
        assert_eq!(linter.collect_messages(&create_importing_module(import)).len(), 1, "{import}");
    }
    assert_eq!(
        linter.collect_messages(&create_importing_module("from ..module_utils.cycle import SPEC")),
        [""; 0]
    );
}

#[test]
fn a_shared_file_leads_to_the_modules_that_depend_on_it() {
    let linter = create_collection(
        "unused",
        &[
            ("plugins/module_utils/base.py", SHARED_SPEC),
            ("plugins/module_utils/wrapper.py", "from .base import SPEC\n"),
            (
                "plugins/doc_fragments/auth.py",
                "class ModuleDocFragment:\n    DOCUMENTATION = 'options: {}'\n",
            ),
            (
                "plugins/modules/direct.py",
                "from ansible_collections.acme.tools.plugins.module_utils import base\n",
            ),
            (
                "plugins/modules/direct.yml",
                "DOCUMENTATION:\n  extends_documentation_fragment: acme.tools.auth\n",
            ),
            ("plugins/modules/indirect.py", "def main():\n    from ..module_utils.wrapper import SPEC\n"),
            ("plugins/modules/unrelated.py", "base = 'auth'\n"),
        ],
    );
    let find_names = |path: &str| -> Vec<_> {
        let dependents = find_dependents(&[linter.get_root().join(COLLECTION).join(path)]);
        dependents.iter().map(|path| path.file_name().unwrap().to_string_lossy().into_owned()).collect()
    };
    assert_eq!(find_names("plugins/module_utils/base.py"), ["direct.py", "direct.yml", "indirect.py"]);
    assert_eq!(find_names("plugins/module_utils/wrapper.py"), ["indirect.py"]);
    assert_eq!(find_names("plugins/doc_fragments/auth.py"), ["direct.py", "direct.yml"]);
    assert_eq!(find_names("plugins/modules/direct.yml"), ["direct.py"]);
    assert_eq!(find_names("plugins/modules/unrelated.py"), [""; 0]);
}

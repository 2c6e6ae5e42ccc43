//! Ansible docs that span files: doc fragments, their redirects, sidecars and action plugins.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::TestLinter;
use doclint::registry::{Rule, RuleSet, Severity};

const TOOLS: &str = "ansible_collections/acme/tools";
const CODE: &str = "from ansible.module_utils.basic import AnsibleModule\n";

fn create_module(docs: &str, spec: &str) -> String {
    format!("DOCUMENTATION = '''\nmodule: sample\n{docs}\n'''\n{CODE}AnsibleModule(dict({spec}))\n")
}

fn create_fragment(variable: &str, options: &str) -> String {
    format!("class ModuleDocFragment:\n    {variable} = '''\noptions: {{{options}}}\n'''\n")
}

/// A module of a collection at `root`, whose fragment `auth` documents `token` as a required `str`.
fn create_collection_linter(root: &str) -> TestLinter {
    let mut linter = TestLinter::with_defaults()
        .with_file(
            &format!("{root}/plugins/doc_fragments/auth.py"),
            &create_fragment("DOCUMENTATION", "token: {type: str, required: true}"),
        )
        .with_path(&format!("{root}/plugins/modules/sample.py"));
    linter.settings.rules = Rule::select_defaults().union(RuleSet::only(Rule::AnsibleUnresolved));
    linter
}

fn create_extending_module(name: &str) -> String {
    create_module(&format!("extends_documentation_fragment: {name}"), "token=dict(required=True)")
}

/// Standard output and standard error of a run in `directory`.
fn run_doclint(directory: &Path, arguments: &[&str]) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_doclint"));
    command.current_dir(directory).env_remove("ANSIBLE_COLLECTIONS_PATH");
    let output = command.args(["--isolated", "--output-format", "concise"]).args(arguments).output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_mismatch_in_a_fragment_is_shown_there_and_not_fixed() {
    let text = create_module(
        "extends_documentation_fragment: [acme.tools.auth]",
        "token=dict(type='int', required=True)",
    );
    let [diagnostic] = &create_collection_linter(TOOLS).check(&text)[..] else { panic!("one diagnostic") };
    assert_eq!(diagnostic.span.slice_text(&text), "acme.tools.auth");
    assert!(diagnostic.fix.is_none());
    let related = diagnostic.related.iter().map(|related| {
        (related.source.get_path().file_name().unwrap(), related.span.slice_text(related.source.get_text()))
    });
    assert_eq!(related.collect::<Vec<_>>(), [("auth.py".as_ref(), "type"), ("sample.py".as_ref(), "type")]);
}

#[test]
fn the_module_s_keys_win_and_a_fix_may_add_one() {
    let text = |own: &str| {
        create_module(
            &format!(
                "extends_documentation_fragment: acme.tools.auth\noptions:\n  token:\n    type: int{own}"
            ),
            "token=dict(type='int')",
        )
    };
    assert_eq!(create_collection_linter(TOOLS).fix(&text("")), text("\n    required: false"));
}

#[test]
fn sections_and_redirects_are_followed() {
    let routing = "plugin_routing: {doc_fragments: {old: {redirect: acme.tools.more}, loop: {redirect: acme.tools.loop}}}";
    let linter = create_collection_linter(TOOLS)
        .with_file(
            &format!("{TOOLS}/plugins/doc_fragments/more.py"),
            &create_fragment("EXTRA", "token: {type: str, required: true}"),
        )
        .with_file(&format!("{TOOLS}/meta/runtime.yml"), routing)
        .with_file("ansible/module_utils/__init__.py", "")
        .with_file("ansible/config/ansible_builtin_runtime.yml", routing);
    for name in ["acme.tools.more.extra", "acme.tools.old.extra", "old.extra"] {
        assert_eq!(linter.collect_messages(&create_extending_module(name)), [""; 0], "{name}");
    }
    assert_eq!(
        linter.collect_messages(&create_extending_module("acme.tools.loop")),
        ["Failed to load the doc fragment `acme.tools.loop`"]
    );
}

#[test]
fn a_checkout_is_named_by_its_galaxy_file_and_other_collections_by_the_search_path() {
    let checkout = create_collection_linter("checkout")
        .with_file("checkout/galaxy.yml", "namespace: acme\nname: tools\n");
    assert_eq!(checkout.collect_messages(&create_extending_module("acme.tools.auth")), [""; 0]);
    let mut separate = create_collection_linter(&format!("elsewhere/{TOOLS}")).with_path("library/sample.py");
    assert_eq!(separate.collect_messages(&create_extending_module("acme.tools.auth")).len(), 1);
    separate.options.ansible_paths = vec![separate.get_root().join("elsewhere")];
    assert_eq!(separate.collect_messages(&create_extending_module("acme.tools.auth")), [""; 0]);
}

#[test]
fn a_missing_fragment_hides_only_what_it_might_supply() {
    let text = create_module(
        "extends_documentation_fragment: gone.away.auth\noptions: {a: {type: int}}",
        "a=dict(type='bool', required=True), b={}",
    );
    let rules: Vec<Rule> =
        create_collection_linter(TOOLS).check(&text).iter().map(|diagnostic| diagnostic.rule).collect();
    assert_eq!(rules, [Rule::AnsibleUnresolved, Rule::AnsibleType]);
}

#[test]
fn the_fragments_of_ansible_core_are_known_by_their_options() {
    let text = create_module(
        "extends_documentation_fragment: ansible.builtin.backup",
        "backup=dict(type='bool'), other={}",
    );
    assert_eq!(
        create_collection_linter(TOOLS).collect_messages(&text),
        ["Option `other` is in the argument_spec, but not documented"]
    );
}

#[test]
fn an_option_of_the_action_plugin_is_only_a_warning() {
    let linter = create_collection_linter(TOOLS)
        .with_file(&format!("{TOOLS}/plugins/action/sample.py"), "task.args.pop('local')\nlog('other')\n");
    let diagnostics = linter.check(&create_module("options: {local: {type: str}, other: {type: str}}", ""));
    let seen: Vec<_> =
        diagnostics.iter().map(|diagnostic| (diagnostic.severity, diagnostic.fix.is_some())).collect();
    assert_eq!(seen, [(Severity::Warning, false), (Severity::Error, true)]);
}

#[test]
fn other_plugins_and_docs_without_code_have_no_spec() {
    let docs = "DOCUMENTATION = '''\nshort_description: S.\noptions: {a: {type: str}}\n'''\n";
    assert_eq!(create_collection_linter(TOOLS).collect_messages(docs), [""; 0]);
    let lookup = create_collection_linter(TOOLS).with_path(&format!("{TOOLS}/plugins/lookup/sample.py"));
    assert_eq!(
        lookup.collect_messages(&format!("{docs}EXAMPLES = '[ini]\\na=1'\nclass LookupModule: pass\n")),
        [""; 0]
    );
}

#[test]
fn a_sidecar_is_checked_and_fixed_with_its_module() {
    let sidecar = |kind: &str, word: &str| {
        format!(
            "DOCUMENTATION:\n  module: sample\n  options:\n    a:\n      description: A {word}.\n      type: {kind}\nEXAMPLES: |\n  ---\n  - sample:\n      b: 1\n"
        )
    };
    let linter = TestLinter::with_defaults()
        .with_file("plugins/modules/sample.py", &format!("{CODE}AnsibleModule(dict(a=dict(type='int')))\n"))
        .with_file("plugins/modules/sample.yml", &sidecar("str", "cafÃ©"))
        .with_file("plugins/modules/unrelated.yml", "a: [");
    let (whole, _) = run_doclint(linter.get_root(), &[]);
    let locations: Vec<&str> = whole.lines().map(|line| line.split_once(']').unwrap().0).collect();
    assert_eq!(
        locations,
        [
            "plugins/modules/sample.yml:5:25: warning[mojibake",
            "plugins/modules/sample.yml:6:7: error[ansible-type",
            "plugins/modules/sample.yml:10:7: warning[ansible-example-option"
        ]
    );
    assert_eq!(run_doclint(linter.get_root(), &["plugins/modules/sample.py"]).0, whole);
    assert_eq!(
        run_doclint(linter.get_root(), &["plugins/modules/sample.py", "plugins/modules/sample.yml"]).0,
        whole
    );
    run_doclint(linter.get_root(), &["--fix"]);
    assert_eq!(
        fs::read_to_string(linter.get_root().join("plugins/modules/sample.yml")).unwrap(),
        sidecar("int", "café")
    );
}

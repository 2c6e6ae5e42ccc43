//! Exit codes, the summary, selection, and the flags that check nothing.

use crate::sandbox::{DAMAGED, LOSSY, REPAIRED, RESIDUE, Run, Sandbox};

#[test]
fn errors_fail_the_run_and_warnings_only_under_strict() {
    let sandbox =
        Sandbox::with_files(&[("clean.py", REPAIRED), ("error.py", DAMAGED), ("warning.py", RESIDUE)]);
    assert_eq!(sandbox.run("clean.py").assert_exit_code(0).stdout, "");
    sandbox.run("error.py").assert_exit_code(1);
    sandbox.run("warning.py").assert_exit_code(0).assert_stdout_contains("warning[template-residue]");
    sandbox.run("--strict warning.py").assert_exit_code(1);
}

#[test]
fn last_line_says_what_to_run_next() {
    let sandbox = Sandbox::with_files(&[("safe.py", DAMAGED), ("unsafe.py", LOSSY), ("none.py", RESIDUE)]);
    for (arguments, summary) in [
        ("safe.py", "Checked 1 file: 1 error.\nRun with `--fix` to repair 1.\n"),
        (
            "unsafe.py",
            "Checked 1 file: 1 error.\n1 unsafe fix is available; review it with `--interactive` or `--diff --unsafe-fixes`.\n",
        ),
        (
            "none.py",
            "Checked 1 file: 1 warning.\nRun `doclint --explain template-residue` to read about a rule.\n",
        ),
        ("--quiet", ""),
        ("--fix safe.py", "Applied 1 fix to 1 file.\nChecked 1 file: no problems left.\n"),
    ] {
        assert_eq!(sandbox.run(arguments).stderr, summary, "{arguments}");
    }
}

#[test]
fn bad_input_is_named_and_the_other_files_are_still_checked() {
    let sandbox = Sandbox::with_files(&[("good.py", DAMAGED), ("empty/notes.txt", "")]);
    sandbox.write("bytes.py", b"x = 1\n# caf\xe9\n");
    sandbox.write("deep.py", format!("x = {}{}\n", "[".repeat(100_000), "]".repeat(100_000)));
    sandbox
        .run("missing.py bytes.py deep.py empty good.py")
        .assert_exit_code(2)
        .assert_stderr_contains("error: missing.py: ")
        .assert_stderr_contains("error: bytes.py: line 2 is not valid UTF-8")
        .assert_stderr_contains("error: deep.py: line 1 is nested past the limit")
        .assert_stderr_contains("error: empty: no Python file")
        .assert_stderr_contains(
            "Checked 1 file: 1 error; 4 paths failed.\nFix the errors above and run doclint again.\n",
        )
        .assert_stdout_contains("good.py:1:11");
}

#[test]
fn file_with_an_unclosed_string_is_reported_and_not_fixed() {
    let text = format!("{DAMAGED}name = 'open\n");
    let sandbox = Sandbox::with_files(&[("a.py", &text)]);
    assert_eq!(sandbox.collect_field("rule", "--fix"), ["go-fmt-artifact", "syntax-error"]);
    assert_eq!(sandbox.read("a.py"), text);
}

#[test]
fn more_specific_selector_takes_precedence() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", RESIDUE)]);
    assert_eq!(sandbox.collect_field("rule", "--select template-residue"), ["template-residue"]);
    assert_eq!(sandbox.collect_field("rule", "--ignore template-residue"), ["go-fmt-artifact"]);
    assert_eq!(
        sandbox.collect_field("rule", "--ignore all --extend-select go-fmt-artifact"),
        ["go-fmt-artifact"]
    );
    assert_eq!(
        sandbox.collect_field("rule", "--select all --ignore go-fmt-artifact,template-residue"),
        [""; 0]
    );
    sandbox
        .run("--select stale-enums")
        .assert_exit_code(2)
        .assert_stderr_contains("did you mean \"stale-enum\"?");
}

#[test]
fn color_follows_the_flag_and_then_the_environment() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let has_color = |arguments, variables: &[&str]| {
        let mut command = sandbox.create_command(arguments);
        Run::from_command(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    assert!(!has_color("", &[]));
    assert!(has_color("", &["CLICOLOR_FORCE"]));
    assert!(!has_color("", &["CLICOLOR_FORCE", "NO_COLOR"]));
    assert!(has_color("--color always", &["NO_COLOR"]));
    assert!(!has_color("--color never", &["CLICOLOR_FORCE"]));
    assert!(!has_color("--color always --output-format json", &[]));
}

#[test]
fn other_jobs_check_nothing() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("doclint.toml", "not toml")]);
    sandbox
        .run("--list-rules")
        .assert_exit_code(0)
        .assert_stdout_contains("go-fmt-artifact")
        .assert_stdout_contains(" off ");
    sandbox
        .run("--explain syntax-error")
        .assert_exit_code(0)
        .assert_stdout_contains("# syntax-error\n")
        .assert_stdout_contains("## Bad");
    sandbox.run("--completions bash").assert_exit_code(0).assert_stdout_contains("--unsafe-fixes");
    sandbox
        .run("--help")
        .assert_exit_code(0)
        .assert_stdout_contains("Fixing:")
        .assert_stdout_contains("Examples:");
}

#[test]
fn exit_zero_hides_diagnostics_from_the_status_but_not_failures() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    sandbox.run("--exit-zero").assert_exit_code(0).assert_stdout_contains("go-fmt-artifact");
    sandbox.run("--exit-zero a.py missing.py").assert_exit_code(2);
}

const UNRESOLVED_MODULE: &str = "DOCUMENTATION = '''\nmodule: kiln\noptions: {}\n'''\n\
    from ansible.module_utils.basic import AnsibleModule\nfrom absent import build_spec\n\
    def main():\n    AnsibleModule(argument_spec=build_spec())\nif __name__ == '__main__':\n    main()\n";

#[test]
fn unevaluated_module_is_in_the_summary_and_fails_under_strict() {
    let sandbox = Sandbox::with_files(&[("plugins/modules/kiln.py", UNRESOLVED_MODULE)]);
    let run = sandbox
        .run("")
        .assert_exit_code(0)
        .assert_stderr_contains("1 Ansible module could not be fully evaluated");
    assert!(!run.stderr.contains("no problems"));
    sandbox.run("--strict").assert_exit_code(1);
    sandbox.run("--strict --ignore ansible-unresolved").assert_exit_code(0);
}

#[test]
fn family_selects_its_default_rules_unless_it_has_none() {
    let function = "def f(a, b):\n    ''':param a: The first.'''\n    print(a, b)\n";
    let sandbox = Sandbox::with_files(&[("plugins/modules/kiln.py", UNRESOLVED_MODULE), ("a.py", function)]);
    assert_eq!(sandbox.collect_field("rule", "--select ansible,missing"), ["missing-param"]);
    assert_eq!(sandbox.collect_field("rule", "--select ansible,ansible-unresolved"), ["ansible-unresolved"]);
    assert_eq!(sandbox.collect_field("rule", "--select all --ignore ansible"), ["missing-param"]);
}

#[test]
fn man_page_lists_the_flags() {
    Sandbox::new()
        .run("--man-page")
        .assert_exit_code(0)
        .assert_stdout_contains(".TH doclint 1")
        .assert_stdout_contains(r"\-\-interactive");
}

#[test]
fn summary_names_a_missing_collection() {
    let module =
        UNRESOLVED_MODULE.replace("absent", "ansible_collections.acme.core.plugins.module_utils.spec");
    let sandbox = Sandbox::with_files(&[("plugins/modules/kiln.py", &module)]);
    sandbox.run("").assert_stderr_contains("Not found: acme.core").assert_stderr_contains("--ansible-path");
}

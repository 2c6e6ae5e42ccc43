//! `--fix`, `--diff` and standard input.

use crate::sandbox::{DAMAGED, LOSSY, REPAIRED, Sandbox};

#[test]
fn unsafe_fixes_need_their_flag() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", LOSSY)]);
    sandbox.run("--unsafe-fixes").assert_exit_code(1);
    assert_eq!(sandbox.read("a.py"), DAMAGED);
    assert_eq!(sandbox.collect_field("path", "--fix"), ["b.py"]);
    assert_eq!([sandbox.read("a.py"), sandbox.read("b.py")], [REPAIRED, LOSSY]);
    sandbox.run("--fix --unsafe-fixes").assert_exit_code(0);
    assert!(sandbox.read("b.py").contains("brass%2Csteel"));
}

#[test]
fn diff_writes_nothing_and_exits_as_the_check_would() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", LOSSY), ("c.py", REPAIRED)]);
    let diff = sandbox.run("--diff --fix").assert_exit_code(1).stdout;
    assert_eq!(diff, format!("--- a/a.py\n+++ b/a.py\n@@ -1,1 +1,1 @@\n-{DAMAGED}+{REPAIRED}"));
    assert_eq!(sandbox.read("a.py"), DAMAGED);
    assert_eq!(sandbox.run("--diff b.py").assert_exit_code(1).stdout, "");
    sandbox.run("--diff c.py").assert_exit_code(0);
}

#[cfg(unix)]
#[test]
fn git_apply_and_patch_turn_a_diff_into_the_fix() {
    let project = || {
        let sandbox = Sandbox::with_files(&[
            ("no end.py", DAMAGED.trim_end()),
            ("naïve \"name\".py", DAMAGED),
            ("crlf.py", &format!("\u{feff}{DAMAGED}x = 1\n").replace('\n', "\r\n")),
            ("cr.py", &format!("{DAMAGED}x = 1\n").replace('\n', "\r")),
        ]);
        sandbox.copy("fixtures/cases/sdk");
        sandbox
    };
    let fixed = project();
    fixed.run("--fix --unsafe-fixes").assert_stderr_contains("Applied");
    for tool in ["git apply", "patch -p1"] {
        let patched = project();
        patched.run_shell(&format!("doclint --diff --unsafe-fixes | {tool}")).assert_exit_code(0);
        assert!(patched.read_contents() == fixed.read_contents(), "{tool}");
    }
}

#[test]
fn diff_of_files_outside_the_working_directory_says_where_it_applies() {
    let sandbox = Sandbox::with_files(&[("sdk/a.py", DAMAGED), ("tools/b.py", "")]);
    sandbox
        .run_in("tools", "--diff ../sdk")
        .assert_stdout_contains("--- a/sdk/a.py\n")
        .assert_stderr_contains("Apply this diff in ");
}

#[test]
fn standard_input_is_checked_under_its_given_name() {
    let config = "per-file-ignores = { 'gen/*' = ['go-fmt-artifact'] }";
    let sandbox = Sandbox::with_files(&[("doclint.toml", config)]);
    sandbox
        .pipe(DAMAGED, "- --output-format concise")
        .assert_exit_code(1)
        .assert_stdout_contains("-:1:11: error");
    sandbox
        .pipe(DAMAGED, "--stdin-filename src/a.py --diff")
        .assert_exit_code(1)
        .assert_stdout_contains("+++ b/src/a.py");
    sandbox.pipe(DAMAGED, "--stdin-filename gen/a.py -").assert_exit_code(0);
    sandbox.run("- a.py").assert_exit_code(2).assert_stderr_contains("standard input");
}

#[test]
fn fixing_standard_input_always_gives_the_whole_text_back() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let fix = |input, more| sandbox.pipe(input, &format!("--fix --stdin-filename a.py {more}"));
    assert_eq!(fix(DAMAGED, "").assert_exit_code(0).stdout, REPAIRED);
    assert_eq!(fix(LOSSY, "").assert_exit_code(1).assert_stderr_contains("go-fmt-artifact").stdout, LOSSY);
    assert_eq!(fix(DAMAGED, "--force-exclude --exclude a.py").assert_exit_code(0).stdout, DAMAGED);
    assert_eq!(fix("# coding: nonesuch\n", "").assert_exit_code(2).stdout, "# coding: nonesuch\n");
    assert_eq!(sandbox.read("a.py"), DAMAGED);
}

//! `--new-from-rev`.

#![cfg(unix)]

use crate::sandbox::{DAMAGED, REPAIRED, Sandbox};

const BACKLOG: &str =
    "def resize(size):\n    '''Resize.\n\n    :param count: The count.\n    '''\n    return size\n";

fn commit_files(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_files(files);
    sandbox.run_shell("git init -q && git add -A && git commit -qm backlog").assert_exit_code(0);
    sandbox
}

#[test]
fn only_new_diagnostics_are_reported_and_fixed() {
    let sandbox = commit_files(&[("a.py", DAMAGED), ("b.py", BACKLOG)]);
    sandbox.run("--new-from-rev HEAD").assert_exit_code(0).assert_stderr_contains("(2 more in the revision)");
    sandbox.write("a.py", format!("# Keeps 9%!o(MISSING)f the disk.\n\n{DAMAGED}"));
    sandbox.write("c.py", DAMAGED);
    assert_eq!(sandbox.collect_field("path", "--new-from-rev HEAD"), ["a.py", "c.py"]);
    sandbox.run("--new-from-rev HEAD --fix").assert_exit_code(0);
    assert_eq!(sandbox.read("a.py"), format!("# Keeps 9% of the disk.\n\n{DAMAGED}"));
    assert_eq!(sandbox.read("c.py"), REPAIRED);
}

#[test]
fn renamed_file_keeps_its_diagnostics_and_a_copy_does_not() {
    for rename in
        ["mv a.py b.py", "git mv a.py b.py", "mkdir sub && mv a.py sub/b.py && echo 'x = 1' >> sub/b.py"]
    {
        let sandbox = commit_files(&[("a.py", BACKLOG)]);
        sandbox.run_shell(rename).assert_exit_code(0);
        sandbox.run("--new-from-rev HEAD").assert_exit_code(0);
        sandbox.run_shell("git add -A && git commit -qm rename").assert_exit_code(0);
        sandbox.run("--new-from-rev HEAD~1").assert_exit_code(0);
        sandbox.write("copy.py", BACKLOG);
        assert_eq!(sandbox.collect_diagnostics("--new-from-rev HEAD~1").len(), 1, "{rename}");
    }
}

#[test]
fn change_that_breaks_a_reference_in_an_unchanged_file_is_new() {
    let user = "def run():\n    '''Calls :func:`pkg.tools.util.helper` and :func:`pkg.absent`.'''\n";
    for change in ["echo 'def other(): pass' > pkg/tools/util.py", "rm pkg/tools/util.py", "rm -r pkg/tools"]
    {
        let sandbox = commit_files(&[
            ("pkg/__init__.py", ""),
            ("pkg/user.py", user),
            ("pkg/tools/__init__.py", ""),
            ("pkg/tools/util.py", "def helper(): pass\n"),
        ]);
        sandbox
            .run("--new-from-rev HEAD")
            .assert_exit_code(0)
            .assert_stderr_contains("1 more in the revision");
        sandbox.run_shell(change).assert_exit_code(0);
        let messages = sandbox.collect_field("message", "--new-from-rev HEAD");
        assert!(matches!(&messages[..], [message] if message.contains("tools")), "{change}: {messages:?}");
    }
}

#[test]
fn work_tree_and_index_are_not_altered() {
    let sandbox = commit_files(&[("sdk/a.py", DAMAGED), ("sdk/b.py", BACKLOG)]);
    sandbox.run_shell("touch -t 200001010000 sdk/a.py && mv sdk/b.py sdk/c.py").assert_exit_code(0);
    let contents = sandbox.read_contents();
    sandbox.run_in("sdk", "--new-from-rev HEAD").assert_exit_code(0);
    assert!(sandbox.read_contents() == contents);
}

#[test]
fn submodule_is_compared_with_the_commit_that_the_revision_pins() {
    let sandbox = Sandbox::with_files(&[("sub/a.py", DAMAGED), ("b.py", "")]);
    let commit = "git init -q && git add -A && git commit -qm backlog";
    sandbox.run_shell(&format!("(cd sub && {commit}) && {commit}")).assert_exit_code(0);
    sandbox.run("--new-from-rev HEAD").assert_exit_code(0);
    sandbox.write("sub/c.py", DAMAGED);
    assert_eq!(sandbox.collect_field("path", "--new-from-rev HEAD"), ["sub/c.py"]);
}

#[test]
fn unavailable_revision_is_an_error() {
    let sandbox = Sandbox::with_files(&[("origin/a.py", DAMAGED)]);
    sandbox.run("--new-from-rev HEAD").assert_exit_code(2).assert_stderr_contains("not in a git repository");
    let history = "git init -q && git add -A && git commit -qm one && git commit -qm two --allow-empty";
    sandbox
        .run_shell(&format!(
            "(cd origin && {history}) && git clone -q --depth 1 \"file://$PWD/origin\" clone"
        ))
        .assert_exit_code(0);
    sandbox
        .run("--new-from-rev absent origin")
        .assert_exit_code(2)
        .assert_stderr_contains("unknown revision \"absent\"");
    sandbox
        .run_in("clone", "--new-from-rev HEAD~1")
        .assert_exit_code(2)
        .assert_stderr_contains("shallow clone");
    sandbox.run_in("clone", "--new-from-rev HEAD").assert_exit_code(0);
}

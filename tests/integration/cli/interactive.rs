//! `--interactive`, in a pseudo-terminal.

#![cfg(unix)]

use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::{BINARY, DAMAGED, LOSSY, REPAIRED, RESIDUE, Sandbox};

/// It only bounds a test that would otherwise hang.
const TIMEOUT_MILLISECONDS: u64 = 120_000;

fn start_review(sandbox: &Sandbox) -> PtySession {
    let mut command = std::process::Command::new(BINARY);
    command.args(["--interactive", "--color", "never"]).current_dir(sandbox.get_path(""));
    spawn_command(command, Some(TIMEOUT_MILLISECONDS)).unwrap()
}

/// Returns the output before the prompt.
fn send_answer(session: &mut PtySession, answer: &str) -> String {
    let output = session.exp_string("q,?]: ").unwrap();
    session.send_line(answer).unwrap();
    // The prompt is printed again with the answer.
    session.exp_string(&format!("q,?]: {answer}\r\n")).unwrap();
    output
}

fn format_copies(docstring: &str) -> String {
    format!("def f():\n    {docstring}def g():\n    {docstring}")
}

#[test]
fn one_answer_covers_every_copy_and_may_pick_a_candidate() {
    let sandbox = Sandbox::with_files(&[("a.py", &format_copies(LOSSY)), ("b.py", LOSSY)]);
    let mut session = start_review(&sandbox);
    let output = send_answer(&mut session, "2");
    assert!(output.contains("unsafe because ") && output.contains("applies to 3 locations"), "{output}");
    assert!(session.exp_eof().unwrap().contains("Applied 3 fixes to 2 files"));
    let fixed = sandbox.read("b.py");
    assert!(
        output
            .split("[2] ")
            .nth(1)
            .unwrap()
            .contains(fixed.trim_end().trim_matches('"').split('?').nth(1).unwrap())
    );
    assert_ne!(fixed, LOSSY.replace("%!C(MISSING)", "%2C"));
    assert_eq!(sandbox.read("a.py"), format_copies(&fixed));
}

#[test]
fn skipped_diagnostic_stays_skipped_when_the_rest_of_its_rule_is_accepted() {
    let text = "# Uses 5%!o(MISSING)f it, and 6%!a(MISSING)t most.\n";
    let sandbox = Sandbox::with_files(&[("a.py", text), ("b.py", DAMAGED), ("c.py", RESIDUE)]);
    let mut session = start_review(&sandbox);
    for answer in ["n", "a", "s"] {
        send_answer(&mut session, answer);
    }
    assert!(session.exp_eof().unwrap().contains("1 error left"));
    assert_eq!(
        [sandbox.read("a.py"), sandbox.read("b.py")],
        [&text.replace("%!a(MISSING)", "% a"), REPAIRED]
    );
    assert!(sandbox.read("c.py").ends_with("\"\"\"  # doclint: ignore[template-residue]\n"));
}

#[test]
fn typed_replacement_cannot_end_its_string() {
    let sandbox = Sandbox::with_files(&[("a.py", RESIDUE)]);
    let mut session = start_review(&sandbox);
    send_answer(&mut session, "e");
    session.exp_string("Replacement: ").unwrap();
    session.send_line("\"\"\" + x + \"\"\"").unwrap();
    let (_, outcome) = session.exp_regex("cannot be made|Applied 1 fix").unwrap();
    let text = sandbox.read("a.py");
    assert!(
        text == RESIDUE && outcome == "cannot be made" || text.contains("\\\"") && outcome == "Applied 1 fix",
        "{text}"
    );
}

#[test]
fn typed_replacement_is_written_to_every_copy() {
    let sandbox = Sandbox::with_files(&[("a.py", &format_copies(RESIDUE))]);
    let mut session = start_review(&sandbox);
    send_answer(&mut session, "e");
    session.exp_string("Replacement: ").unwrap();
    session.send_line("the disk").unwrap();
    session.exp_eof().unwrap();
    assert_eq!(sandbox.read("a.py"), format_copies(&RESIDUE.replace("<no value>", "the disk")));
}

#[test]
fn quitting_or_interrupting_keeps_the_accepted_fixes() {
    for keys in ["q\n", "\x03"] {
        let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", LOSSY)]);
        let mut session = start_review(&sandbox);
        send_answer(&mut session, "y");
        session.exp_string("q,?]: ").unwrap();
        session.send(keys).unwrap();
        session.flush().unwrap();
        session.exp_eof().unwrap();
        assert_eq!(
            sandbox.read_contents(),
            [("a.py".into(), REPAIRED.into()), ("b.py".into(), LOSSY.into())]
        );
    }
}

#[test]
fn file_that_is_edited_during_the_review_keeps_the_edit() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    let mut session = start_review(&sandbox);
    session.exp_string("q,?]: ").unwrap();
    sandbox.write("a.py", "edited = True\n");
    session.send_line("y").unwrap();
    assert!(session.exp_eof().unwrap().contains("error: a.py: not fixed: it changed during the run"));
    assert_eq!(sandbox.read("a.py"), "edited = True\n");
}

#[test]
fn review_without_a_terminal_is_an_error() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED)]);
    sandbox.run("--interactive --fix").assert_exit_code(2).assert_stderr_contains("needs a terminal");
    assert_eq!(sandbox.read("a.py"), DAMAGED);
}

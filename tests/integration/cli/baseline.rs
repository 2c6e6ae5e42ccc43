//! `--write-baseline` and `--baseline`.

use crate::sandbox::{DAMAGED, Sandbox};

const OLD: &str = "# At most 50%!o(MISSING)f the pool.\n";

fn create_recorded_sandbox() -> Sandbox {
    let sandbox = Sandbox::with_files(&[("sdk/a.py", OLD), ("sdk/b.py", DAMAGED)]);
    sandbox.run("--write-baseline base.json").assert_exit_code(0).assert_stderr_contains("Wrote base.json");
    sandbox
}

#[test]
fn baseline_survives_moved_lines_and_another_working_directory() {
    let sandbox = create_recorded_sandbox();
    let written = sandbox.read("base.json");
    sandbox.write("sdk/a.py", format!("import os\n\n\n{OLD}").replace('\n', "\r\n"));
    sandbox
        .run("--baseline base.json")
        .assert_exit_code(0)
        .assert_stderr_contains("no problems (2 more in the baseline)");
    sandbox.run_in("sdk", "--baseline ../base.json").assert_exit_code(0);
    sandbox.run_in("sdk", "--write-baseline ../base.json b.py a.py").assert_exit_code(0);
    assert_eq!(sandbox.read("base.json"), written);
}

#[test]
fn new_copy_of_an_old_diagnostic_is_new() {
    let sandbox = create_recorded_sandbox();
    sandbox.write("sdk/a.py", OLD.repeat(2));
    sandbox.write("sdk/c.py", OLD);
    assert_eq!(sandbox.collect_field("path", "--baseline base.json"), ["sdk/a.py", "sdk/c.py"]);
}

#[test]
fn only_the_new_one_of_two_equal_diagnostics_is_reported_and_fixed() {
    let sandbox = create_recorded_sandbox();
    sandbox.write("sdk/a.py", format!("# Keeps 9%!o(MISSING)f the disk.\n{OLD}"));
    sandbox.write("doclint.toml", "baseline = 'base.json'");
    assert_eq!(sandbox.collect_diagnostics("")[0]["line"], 1);
    sandbox.run("--fix").assert_exit_code(0);
    assert_eq!(sandbox.read("sdk/a.py"), format!("# Keeps 9% of the disk.\n{OLD}"));
}

#[test]
fn baseline_saved_on_windows_reads_the_same() {
    let sandbox = create_recorded_sandbox();
    sandbox.write("base.json", format!("\u{feff}{}", sandbox.read("base.json").replace('\n', "\r\n")));
    sandbox.run("--baseline base.json").assert_exit_code(0);
}

#[test]
fn unreadable_baseline_stops_the_run() {
    let sandbox = create_recorded_sandbox();
    let written = sandbox.read("base.json");
    sandbox
        .run("--baseline missing.json")
        .assert_exit_code(2)
        .assert_stderr_contains("missing.json")
        .assert_stderr_contains("--write-baseline");
    sandbox.write("base.json", written.replace("\"version\": 2", "\"version\": 99"));
    sandbox.run("--baseline base.json").assert_exit_code(2).assert_stderr_contains("format version 99");
    sandbox.write("base.json", &written[..written.len() / 2]);
    sandbox
        .run("--baseline base.json")
        .assert_exit_code(2)
        .assert_stderr_contains("base.json: not a readable baseline");
}

#[test]
fn writing_never_replaces_another_file_or_records_an_incomplete_run() {
    let sandbox = create_recorded_sandbox();
    let before = sandbox.read_contents();
    sandbox
        .run("--write-baseline sdk/a.py sdk/b.py")
        .assert_exit_code(2)
        .assert_stderr_contains("is not a baseline");
    sandbox
        .run("--write-baseline base.json sdk/a.py missing.py")
        .assert_exit_code(2)
        .assert_stderr_contains("not written");
    assert_eq!(sandbox.read_contents(), before);
}

/// doclint 0.1.0 wrote `baseline.json` in that directory.
#[test]
fn version_1_baseline_hides_every_recorded_diagnostic() {
    let sandbox = Sandbox::new();
    sandbox.copy("fixtures/baseline_v1");
    let path = "fixtures/baseline_v1/baseline.json";
    let original = sandbox.read(path);
    let json: serde_json::Value = serde_json::from_str(&original).unwrap();
    assert_eq!(json["version"], 1);
    let groups = json["findings"].as_array().unwrap();
    let count: usize = groups.iter().map(|group| group["passages"].as_array().unwrap().len()).sum();
    let reworded = original.replace("\"message\":\"", "\"message\":\"reworded: ");
    let less_specific = original.replace("\"resize.size\"", "\"resize\"").replace("\"resize.label\"", "\"\"");
    for text in [original, reworded, less_specific] {
        sandbox.write(path, text);
        let summary = sandbox.run(&format!("--strict --baseline {path}")).assert_exit_code(0).stderr;
        assert_eq!(summary, format!("Checked 2 files: no problems ({count} more in the baseline).\n"));
    }
    // The entries of the other file survive an upgrade to version 2.
    sandbox.run(&format!("--write-baseline {path} fixtures/baseline_v1/kiln.py")).assert_exit_code(0);
    assert!(sandbox.read(path).contains("\"version\": 2"));
    sandbox.run(&format!("--strict --baseline {path}")).assert_exit_code(0);
}

#[test]
fn entry_hides_a_diagnostic_whose_message_changed() {
    let function = |default| format!("def f(size=1):\n    ''':param size: Defaults to {default}.'''\n");
    let sandbox = Sandbox::with_files(&[("a.py", &function(2))]);
    sandbox.run("--write-baseline base.json").assert_exit_code(0);
    assert!(!sandbox.read("base.json").contains("message"));
    sandbox.write("a.py", function(3));
    sandbox.run("--baseline base.json").assert_exit_code(0);
    sandbox.write("a.py", function(2).replace("def f", "def g"));
    sandbox.run("--baseline base.json").assert_exit_code(1);
}

#[test]
fn no_baseline_overrides_the_configured_one() {
    let sandbox = create_recorded_sandbox();
    sandbox.write("doclint.toml", "baseline = 'base.json'");
    assert_eq!(sandbox.collect_field("path", ""), [""; 0]);
    assert_eq!(sandbox.collect_field("path", "--no-baseline"), ["sdk/a.py", "sdk/b.py"]);
}

#[test]
fn writing_some_paths_keeps_the_entries_of_the_others() {
    let sandbox = create_recorded_sandbox();
    sandbox.write("sdk/a.py", OLD.repeat(2));
    sandbox.run("--write-baseline base.json sdk/a.py").assert_exit_code(0);
    sandbox.run("--baseline base.json").assert_exit_code(0).assert_stderr_contains("3 more in the baseline");
    std::fs::remove_file(sandbox.get_path("sdk/b.py")).unwrap();
    sandbox.run("--write-baseline base.json sdk").assert_exit_code(0);
    assert!(!sandbox.read("base.json").contains("b.py"));
}

#[test]
fn pruning_removes_only_entries_that_the_run_shows_to_be_stale() {
    let sandbox = Sandbox::with_files(&[
        ("fixed.py", OLD),
        ("partly.py", &OLD.repeat(2)),
        ("deleted.py", OLD),
        ("broken.py", "def f():\n    ''':param size: The size.'''\n"),
    ]);
    sandbox.run("--write-baseline base.json").assert_exit_code(0);
    sandbox.run("--prune-baseline").assert_exit_code(2).assert_stderr_contains("needs a baseline");
    sandbox.write("doclint.toml", "baseline = 'base.json'");
    sandbox.write("fixed.py", "");
    sandbox.write("partly.py", OLD);
    sandbox.write("new.py", OLD);
    sandbox.write("broken.py", "x = (\n");
    std::fs::remove_file(sandbox.get_path("deleted.py")).unwrap();
    sandbox.run("").assert_stderr_contains("The baseline has 3 stale entries");
    sandbox
        .run("--prune-baseline --select mojibake fixed.py")
        .assert_stderr_contains("Removed 0 stale entries");
    sandbox
        .run("--prune-baseline fixed.py")
        .assert_exit_code(0)
        .assert_stderr_contains("Removed 1 stale entry");
    sandbox.run("--prune-baseline").assert_exit_code(1).assert_stderr_contains("Removed 2 stale entries");
    let baseline = sandbox.read("base.json");
    let is_kept =
        ["fixed.py", "deleted.py", "new.py", "partly.py", "broken.py"].map(|name| baseline.contains(name));
    assert_eq!(is_kept, [false, false, false, true, true]);
    assert!(!sandbox.run("").stderr.contains("stale"));
}

#[test]
fn baseline_with_a_merge_conflict_can_be_written_again() {
    let sandbox = create_recorded_sandbox();
    let expected = sandbox.read("base.json");
    sandbox.write("base.json", expected.replacen('\n', "\n<<<<<<< HEAD\n", 1));
    sandbox.run("--write-baseline base.json").assert_exit_code(0).assert_stderr_contains("cannot be kept");
    assert_eq!(sandbox.read("base.json"), expected);
}

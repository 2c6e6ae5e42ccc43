//! The output formats.

use serde_json::json;

use crate::sandbox::{DAMAGED, LOSSY, REPAIRED, RESIDUE, Run, Sandbox};

#[test]
fn full_renders_a_passage_once_and_lists_its_copies() {
    let copies = format!("def f():\n    {DAMAGED}def g():\n    {DAMAGED}");
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", &copies)]);
    let expected = r#"  × error[go-fmt-artifact] Go fmt artifact `%!o(MISSING)`
   ╭─[a.py:1:11]
 1 │ """Uses 50%!o(MISSING)f the pool."""
   ·           ────────────
   ╰────
  fix: Restore `% o`
    - """Uses 50%!o(MISSING)f the pool."""
    + """Uses 50% of the pool."""
  the same in 2 more locations
    b.py:2, 4

"#;
    assert_eq!(sandbox.run("").stdout, expected);
    assert_eq!(sandbox.collect_diagnostics("").len(), 3);
}

#[test]
fn full_clips_a_long_line_between_words() {
    let filler = "filler ".repeat(10_000);
    let sandbox = Sandbox::with_files(&[("a.py", &format!("# {filler}50%!o(MISSING)f {filler}\n"))]);
    let run = sandbox.run("").assert_stdout_contains(
        "+ …filler filler filler filler filler 50% of filler filler filler filler filler…\n",
    );
    assert!(run.stdout.len() < 1000);
}

#[test]
fn concise_and_statistics_give_a_line_each() {
    let sandbox = Sandbox::with_files(&[("a.py", DAMAGED), ("b.py", LOSSY), ("c.py", RESIDUE)]);
    let concise = sandbox.run("--output-format concise a.py").stdout;
    assert_eq!(concise, "a.py:1:11: error[go-fmt-artifact] Go fmt artifact `%!o(MISSING)` [fix]\n");
    let counts =
        "2  go-fmt-artifact   fixes: 1 safe, 1 unsafe\n1  template-residue  fixes: 0 safe, 0 unsafe\n";
    assert_eq!(sandbox.run("--statistics").assert_exit_code(1).stdout, counts);
    assert_eq!(sandbox.collect_diagnostics("--statistics")[0]["count"], 2);
}

#[test]
fn json_counts_columns_in_characters() {
    let sandbox = Sandbox::with_files(&[("a.py", "class C:\n    '''é😀 5%!o(MISSING)f it.'''\n")]);
    let expected = json!([{
        "rule": "go-fmt-artifact", "severity": "error", "message": "Go fmt artifact `%!o(MISSING)`",
        "path": "a.py", "line": 2, "column": 12, "end_line": 2, "end_column": 24, "subject": "C", "help": null,
        "fix": {
            "applicability": "safe",
            "reason": null,
            "message": "Restore `% o`",
            "edits": [{ "content": "% o", "line": 2, "column": 12, "end_line": 2, "end_column": 24 }],
        },
    }]);
    assert_eq!(sandbox.run("--output-format json").parse_json(), expected);
}

#[test]
fn github_escapes_messages_and_names_files_from_the_checkout() {
    let sandbox = Sandbox::with_files(&[("sdk/a,b.py", DAMAGED)]);
    let mut command = sandbox.create_command("--output-format github");
    command
        .current_dir(sandbox.get_path("sdk"))
        .env("GITHUB_WORKSPACE", dunce::canonicalize(sandbox.get_path("")).unwrap());
    let expected = "::error title=doclint (go-fmt-artifact),file=sdk/a%2Cb.py,line=1,endLine=1,col=11,endColumn=23\
                    ::a,b.py:1:11: Go fmt artifact `%25!o(MISSING)`\n";
    assert_eq!(Run::from_command(&mut command).stdout, expected);
}

#[test]
fn gitlab_fingerprints_are_unique_and_survive_moved_lines() {
    let text = "# 5%!o(MISSING)f it\n".repeat(2);
    let sandbox = Sandbox::with_files(&[("a.py", &text), ("b.py", &text)]);
    let fingerprints = || {
        let report = sandbox.run("--output-format gitlab ./").parse_json();
        assert_eq!(report[0]["location"]["path"], "a.py");
        assert_eq!([&report[0]["check_name"], &report[0]["severity"]], ["go-fmt-artifact", "major"]);
        let all = report.as_array().unwrap().iter().map(|issue| issue["fingerprint"].to_string());
        all.collect::<std::collections::BTreeSet<_>>()
    };
    let before = fingerprints();
    assert_eq!(before.len(), 4);
    sandbox.write("a.py", format!("\n\n{text}"));
    assert_eq!(fingerprints(), before);
}

#[test]
fn sarif_has_rule_help_fixes_and_failures() {
    let log = Sandbox::with_files(&[("a b.py", DAMAGED)])
        .run("--output-format sarif . missing.py")
        .assert_exit_code(2)
        .parse_json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!([&rule["id"], &result["ruleId"]], ["go-fmt-artifact"; 2]);
    assert!(rule["help"]["markdown"].as_str().unwrap().starts_with("# go-fmt-artifact"));
    let change = &result["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "a%20b.py");
    let region = json!({ "startLine": 1, "startColumn": 11, "endLine": 1, "endColumn": 23 });
    assert_eq!(
        change["replacements"],
        json!([{ "deletedRegion": region, "insertedContent": { "text": "% o" } }])
    );
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn sarif_messages_escape_placeholders_and_links() {
    let log = Sandbox::with_files(&[("a.py", "# %!(EXTRA string={0}) %!(EXTRA string=[a](1))\n")])
        .run("--output-format sarif")
        .parse_json();
    let message = |index: usize| log["runs"][0]["results"][index]["message"]["text"].as_str().unwrap();
    assert!(message(0).contains("string={{0}}"), "{}", message(0));
    assert!(message(1).contains(r"string=\[a\](1"), "{}", message(1));
}

#[test]
fn junit_has_a_failure_per_diagnostic_and_a_test_when_clean() {
    let sandbox = Sandbox::with_files(&[("a.py", RESIDUE), ("b.py", REPAIRED)]);
    sandbox
        .run("--output-format junit")
        .assert_stdout_contains("tests=\"1\"")
        .assert_stdout_contains("failures=\"1\"")
        .assert_stdout_contains("&lt;no value&gt;");
    sandbox
        .run("--output-format junit b.py")
        .assert_stdout_contains("tests=\"1\"")
        .assert_stdout_contains("failures=\"0\"");
}

#[cfg(unix)]
#[test]
fn control_characters_in_text_and_names_reach_no_output_raw() {
    let text = "# \x1b[2J \u{202e} 5%!d(string=\x1b[31m\x07) it\n";
    let sandbox = Sandbox::with_files(&[("a\x1b[0m\n::error::b.py", text)]);
    for format in ["full", "concise", "json", "github", "gitlab", "sarif", "junit"] {
        let output = sandbox.run(&format!("--output-format {format}")).assert_exit_code(1).stdout;
        assert!(!output.contains(['\x1b', '\x07', '\u{202e}']), "{format}: {output:?}");
        assert!(!output.contains("\n::error::b"), "{format}: {output:?}");
    }
}

#[cfg(unix)]
#[test]
fn file_name_starts_no_ci_command() {
    let names = ["::error::a.py", " ::warning::b.py", "##[error]c.py", "x##vso[task.complete]d.py"];
    let sandbox = Sandbox::with_files(&names.map(|name| (name, DAMAGED)));
    let formats = ["full", "concise", "json", "github", "gitlab", "sarif", "junit"];
    for arguments in formats
        .map(|format| format!("--output-format {format}"))
        .into_iter()
        .chain(["--diff".into(), "--show-files".into()])
    {
        let output = sandbox.run(&arguments).stdout;
        let is_command =
            |line: &str| line.trim_start().starts_with("::") && !line.starts_with("::error title=doclint");
        assert!(
            !output.lines().any(is_command) && !output.contains("##[") && !output.contains("##vso["),
            "{output}"
        );
    }
    assert!(sandbox.collect_field("path", "").contains(&names[2].into()));
}

#[test]
fn every_format_with_fixes_gives_the_reason_of_an_unsafe_one() {
    let sandbox = Sandbox::with_files(&[("a.py", LOSSY)]);
    let diagnostics = sandbox.collect_diagnostics("");
    let reason = diagnostics[0]["fix"]["reason"].as_str().unwrap();
    for format in ["full", "concise", "sarif"] {
        sandbox.run(&format!("--output-format {format}")).assert_stdout_contains(reason);
    }
}

#[test]
fn preview_keeps_relative_indentation_and_marks_a_moved_entry() {
    let text = "def f(a, b, c):\n    '''Do.\n\n    Args:\n        c: Third,\n            continued.\n        \
                a: First,\n            at length,\n            and more.\n        b: Second.\n    '''\n";
    let expected = "    - c: Third,  (moved from here)
    -     continued.
      a: First,
          at length,
          and more.
      b: Second.
    + c: Third,  (moved to here)
    +     continued.
";
    Sandbox::with_files(&[("a.py", text)]).run("").assert_stdout_contains(expected);
}

#[test]
fn full_counts_the_warnings_after_ten_passages() {
    let sandbox = Sandbox::new();
    for index in 10..23 {
        sandbox.write(format!("sdk/m{index}.py"), format!("# Item {index} is <no value> now.\n").repeat(2));
    }
    let command = "doclint sdk --select template-residue --output-format concise";
    let run = sandbox
        .run("sdk --fix")
        .assert_stdout_contains("3 more passages in 6 locations")
        .assert_stdout_contains(command);
    assert_eq!(run.stdout.matches("the same in").count(), 10);
    assert_eq!(sandbox.run(command.trim_start_matches("doclint")).stdout.lines().count(), 26);
    sandbox.write("doclint.toml", "severity = { all = 'error' }");
    assert_eq!(sandbox.run("sdk").stdout.matches("the same in").count(), 13);
}

#[test]
fn sarif_paths_start_at_the_repository_root() {
    let sandbox = Sandbox::with_files(&[(".git/HEAD", ""), ("sdk/a.py", DAMAGED), ("tools/b.py", DAMAGED)]);
    let log = sandbox.run_in("sdk", "--output-format sarif . ../tools").parse_json();
    let uris = [0, 1].map(|index| {
        &log["runs"][0]["results"][index]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    });
    assert_eq!(uris, ["sdk/a.py", "tools/b.py"]);
}

#[test]
fn context_line_of_a_preview_starts_no_ci_command() {
    let text = "def f(a, b, c):\n    '''Do.\n\n    Args:\n        c: Third.\n        a: First.\n            \
                ::error::x\n        b: Second.\n    '''\n";
    Sandbox::with_files(&[("a.py", text)]).run("").assert_stdout_contains(r" \x3a:error::x");
}

//! Runs the binary on each case in `fixtures/cases`. `fixtures/README.md` gives the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use crate::sandbox::{REPOSITORY, Sandbox, list_files_under};

/// Most cases document only what they are about, so these two would report on nearly all.
const SELECTION: &str = "--select all --ignore missing-returns,missing-raises";
/// The extension of each expected output, and the flags that produce it.
const FIX_MODES: [(&str, &str); 2] = [("fixed", "--fix"), ("unsafe", "--fix --unsafe-fixes")];

struct Case {
    /// `group/name`
    name: String,
    directory: PathBuf,
    inputs: Vec<(PathBuf, Vec<u8>)>,
    expectation: String,
    arguments: String,
}

impl Case {
    fn load(path: &Path) -> Option<Self> {
        let (directory, header_path, files) = if path.is_dir() {
            (path, path.join("EXPECT"), list_files_under(path).collect())
        } else if path.extension()? == "py" {
            (path.parent()?, path.into(), vec![path.into()])
        } else {
            return None;
        };
        let is_input = |file: &PathBuf| {
            !file.ends_with("EXPECT")
                && !FIX_MODES.iter().any(|(extension, _)| file.extension() == Some(extension.as_ref()))
        };
        let read_input =
            |file: PathBuf| (file.strip_prefix(directory).unwrap().into(), fs::read(&file).unwrap());
        let header = String::from_utf8_lossy(&fs::read(header_path).unwrap()).into_owned();
        let find_field = |key| header.lines().take(2).find_map(|line| Some(line.split_once(key)?.1.trim()));
        Some(Self {
            name: format!("{}/{}", path.parent()?.file_name()?.display(), path.file_stem()?.display()),
            directory: directory.into(),
            inputs: files.into_iter().filter(is_input).map(read_input).collect(),
            expectation: find_field("# expect:").expect("a case starts with `# expect:`").into(),
            arguments: format!("--isolated {}", find_field("# args:").unwrap_or(".")),
        })
    }

    fn create_sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        self.inputs.iter().for_each(|(path, bytes)| sandbox.write(path, bytes));
        sandbox
    }

    fn assert_diagnostics(&self) {
        let sandbox = self.create_sandbox();
        let diagnostics = sandbox.collect_diagnostics(&format!("{SELECTION} {}", self.arguments));
        let actual: BTreeSet<&str> = diagnostics.iter().map(|item| item["rule"].as_str().unwrap()).collect();
        let names = self.expectation.trim_start_matches("includes ").split(',').map(str::trim);
        let expected: BTreeSet<&str> = names.filter(|name| *name != "clean").collect();
        match self.expectation.as_str() {
            "no-safe-fix" => {}
            "no-error" => drop(sandbox.run(&self.arguments).assert_exit_code(0)),
            partial if partial.starts_with("includes ") => {
                assert!(actual.is_superset(&expected), "{actual:?}")
            }
            _ => assert_eq!(actual, expected),
        }
        assert_eq!(
            diagnostics,
            sandbox.collect_diagnostics(&format!("{SELECTION} --no-shortcuts {}", self.arguments))
        );
        self.assert_snapshots(&diagnostics);
    }

    /// One snapshot for each rule that reports, in that rule's directory.
    fn assert_snapshots(&self, diagnostics: &[Value]) {
        let mut text_by_rule: BTreeMap<&str, String> = BTreeMap::new();
        for diagnostic in diagnostics {
            write_diagnostic(
                text_by_rule.entry(diagnostic["rule"].as_str().unwrap()).or_default(),
                diagnostic,
            );
        }
        for (rule, text) in text_by_rule {
            let snapshot_path = Path::new(REPOSITORY).join("tests/snapshots").join(rule);
            insta::with_settings!(
                { snapshot_path => snapshot_path, prepend_module_to_snapshot => false, omit_expression => true },
                { insta::assert_snapshot!(self.name.replace('/', "."), text) }
            );
        }
    }

    fn assert_fixes(&self, extension: &str, flags: &str) {
        let sandbox = self.create_sandbox();
        let run_fix = || {
            let run = sandbox.run(&format!("{flags} {}", self.arguments));
            assert_ne!(run.status, Some(2), "{}", run.stderr);
            sandbox.read_contents()
        };
        let outputs = run_fix();
        let is_unchanged =
            flags == "--fix" && ["clean", "no-error", "no-safe-fix"].contains(&&*self.expectation);
        for (path, input) in &self.inputs {
            let expected = fs::read(self.directory.join(path).with_extension(extension)).ok();
            if let Some(expected) = expected.as_ref().or(is_unchanged.then_some(input)) {
                let actual = sandbox.read_bytes(path);
                assert!(actual == *expected, "{flags} gives:\n{}", String::from_utf8_lossy(&actual));
            }
        }
        assert!(run_fix() == outputs, "a second {flags} changes a file");
    }
}

fn write_diagnostic(output: &mut String, diagnostic: &Value) {
    let format_range = |value: &Value| {
        format!("{}:{}-{}:{}", value["line"], value["column"], value["end_line"], value["end_column"])
    };
    let [path, severity, message, subject] =
        ["path", "severity", "message", "subject"].map(|key| diagnostic[key].as_str().unwrap());
    writeln!(output, "{path}:{} {severity} [{subject}] {message}", format_range(diagnostic)).unwrap();
    let fix = &diagnostic["fix"];
    let Some(title) = fix["message"].as_str() else { return };
    match fix["reason"].as_str() {
        Some(reason) => writeln!(output, "  unsafe fix: {title} ({reason})").unwrap(),
        None => writeln!(output, "  fix: {title}").unwrap(),
    }
    for edit in fix["edits"].as_array().unwrap() {
        writeln!(output, "    {} {}", format_range(edit), edit["content"]).unwrap();
    }
}

/// `DOCLINT_CASE=text` runs only the cases with that text in their `group/name`.
#[test]
fn cases_give_expected_diagnostics_and_fixes() {
    let filter = std::env::var("DOCLINT_CASE").unwrap_or_default();
    let root = Path::new(REPOSITORY).join("fixtures/cases");
    let entries = walkdir::WalkDir::new(root).min_depth(2).max_depth(2).sort_by_file_name();
    let cases = entries.into_iter().filter_map(|entry| Case::load(entry.unwrap().path()));
    let cases: Vec<Case> = cases.filter(|case| case.name.contains(&filter)).collect();
    assert!(!cases.is_empty());
    let is_failure = |case: &&Case| {
        let result = std::panic::catch_unwind(|| {
            case.assert_diagnostics();
            FIX_MODES.iter().for_each(|(extension, flags)| case.assert_fixes(extension, flags));
        });
        result.inspect_err(|_| eprintln!("in case {}\n", case.name)).is_err()
    };
    let failures: Vec<&str> = cases.par_iter().filter(is_failure).map(|case| case.name.as_str()).collect();
    assert!(failures.is_empty(), "failed cases: {failures:#?}");
}

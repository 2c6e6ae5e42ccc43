//! The README and the manual say what the binary does.

use std::fs;
use std::path::{Path, PathBuf};

use doclint::registry::{Rule, Severity};

use crate::sandbox::{REPOSITORY, Sandbox, list_files_under};

fn iter_pages() -> impl Iterator<Item = (PathBuf, String)> {
    let repository = Path::new(REPOSITORY);
    let paths =
        list_files_under(&repository.join("docs")).filter(|path| path.extension() == Some("md".as_ref()));
    paths.chain([repository.join("README.md")]).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn extract_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opener = format!("```{language}\n");
    page.split(opener.as_str()).skip(1).map(|rest| &rest[..=rest.find("\n```").unwrap()]).collect()
}

fn beside_the_sample() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("fixtures/sample");
    sandbox
}

#[cfg(unix)]
#[test]
fn console_sessions_show_the_real_output() {
    for (path, page) in iter_pages() {
        for shown in extract_blocks(&page, "console") {
            let sandbox = beside_the_sample();
            let replay = |command| {
                format!("$ {command}\n{}", sandbox.run_shell(&format!("exec 2>&1; {command}")).stdout)
            };
            let real: String = shown.lines().filter_map(|line| line.strip_prefix("$ ")).map(replay).collect();
            assert!(real == shown, "{} should show:\n{real}", path.display());
        }
    }
}

#[test]
fn the_readmes_other_commands_do_what_it_says() {
    let readme = fs::read_to_string(Path::new(REPOSITORY).join("README.md")).unwrap();
    let sandbox = beside_the_sample();
    let statuses: Vec<_> = (extract_blocks(&readme, "sh").into_iter().flat_map(str::lines))
        .filter_map(|line| line.strip_prefix("doclint ").or(line.strip_prefix("cargo run --release -- ")))
        .map(|arguments| sandbox.run(arguments.split('#').next().unwrap()).status.unwrap())
        .collect();
    assert_eq!(statuses, [1, 1, 0, 0], "the diff and the gate fail, and the baseline makes them pass");
}

#[test]
fn configuration_examples_are_valid() {
    for (path, page) in iter_pages() {
        for example in
            extract_blocks(&page, "toml").into_iter().filter(|example| example.contains("[tool.doclint"))
        {
            let run = Sandbox::with_files(&[("pyproject.toml", example), ("a.py", "")]).run("");
            // An example may name a file that is not here.
            assert!(!run.stderr.contains("pyproject.toml:"), "{}: {}", path.display(), run.stderr);
        }
    }
}

#[test]
fn the_table_of_rules_matches_the_registry() {
    let path = Path::new(REPOSITORY).join("docs/rules.md");
    let page = fs::read_to_string(&path).unwrap();
    let format_row = |rule: &Rule| {
        let default = rule.get_default_severity().map_or("off", Severity::get_name);
        format!("| [`{rule}`](../rules/{rule}.md) | {default} | {} |\n", rule.get_summary())
    };
    let (prefix, rest) = page.split_at(page.find("| [`").unwrap());
    let rows: String = Rule::ALL.iter().map(format_row).collect();
    let expected = [prefix, &rows, &rest[rest.find("\n\n").unwrap() + 1..]].concat();
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        return fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "run `INSTA_UPDATE=always cargo test table_of_rules` to update docs/rules.md");
}

#[test]
fn links_lead_to_files() {
    for (path, page) in iter_pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| target.ends_with(".md") && !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{}: {target}", path.display());
        }
    }
}

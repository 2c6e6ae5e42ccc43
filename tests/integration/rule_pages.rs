//! Runs the examples of every page in `rules/`.

use crate::support::TestLinter;
use doclint::registry::{Rule, Severity};
use doclint::settings::Pattern;

/// The fenced blocks of one language under a `## heading`.
fn extract_examples<'a>(page: &'a str, heading: &str, language: &str) -> Vec<&'a str> {
    let Some((_, rest)) = page.split_once(&format!("\n## {heading}\n")) else { return Vec::new() };
    let section = rest.split("\n## ").next().unwrap();
    let opener = format!("```{language}\n");
    let blocks = section.split(opener.as_str()).skip(1);
    blocks.map(|block| &block[..=block.find("\n```").unwrap()]).collect()
}

/// The `patterns` of a page's own configuration example.
fn extract_patterns(page: &str) -> Vec<Pattern> {
    let Some(example) = extract_examples(page, "Configuration", "toml").pop() else { return Vec::new() };
    let config: toml::Table = example.parse().unwrap();
    let pattern = |entry: &toml::Value| Pattern {
        regex: entry["regex"].as_str().unwrap().parse().unwrap(),
        message: entry["message"].as_str().unwrap().into(),
        replacement: entry.get("replacement").map(|text| text.as_str().unwrap().into()),
    };
    config["tool"]["doclint"]["patterns"].as_array().unwrap().iter().map(pattern).collect()
}

#[test]
fn every_page_has_its_heading_and_working_examples() {
    let is_failure = |rule: &&Rule| std::panic::catch_unwind(|| assert_page(**rule)).is_err();
    let failures: Vec<&Rule> = Rule::ALL.iter().filter(is_failure).collect();
    assert!(failures.is_empty(), "failed pages: {failures:?}");
}

fn assert_page(rule: Rule) {
    let default = rule.get_default_severity().map_or("off", Severity::get_name);
    let page = rule.get_page();
    assert!(
        page.starts_with(&format!("# {rule}\n\n{}\n\nDefault: {default}", rule.get_summary())),
        "{rule}: heading"
    );
    let mut linter = if rule == Rule::UnusedSuppression {
        TestLinter::with_defaults()
    } else {
        TestLinter::with_rules(&[rule])
    };
    linter.settings.patterns = extract_patterns(page).into();
    let [bad, fixed, valid] =
        ["Bad", "Fixed", "Valid"].map(|heading| extract_examples(page, heading, "python"));
    assert!(!bad.is_empty() && !valid.is_empty(), "{rule}: the page lacks examples");
    for example in &bad {
        assert!(
            linter.check(example).iter().any(|diagnostic| diagnostic.rule == rule),
            "{rule} misses:\n{example}"
        );
    }
    for (before, after) in bad.iter().zip(&fixed) {
        assert_eq!(linter.fix_unsafe(before), *after, "{rule}: fix");
    }
    for example in fixed.iter().chain(&valid) {
        assert_eq!(linter.collect_messages(example), [""; 0], "{rule} gives a false alarm on:\n{example}");
    }
}

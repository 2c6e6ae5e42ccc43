//! A fix gives a string the intended value, as CPython decodes it.

use std::process::Command;

use doclint::go_fmt::{find_artifacts, sprintf};
use doclint::registry::Rule;
use doclint::settings::Pattern;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::properties::{create_config, generate_text};
use crate::sandbox::{Run, Sandbox};
use crate::support::TestLinter;

const FRAGMENTS: &str = "\\|\\|\"|\"|'|%|5%| |n|t|x|41|u|U|N{|}|0|7|Users|of|.";

const PRINT_VALUES: &str = "
import ast, json, sys
print(json.dumps([ast.literal_eval(source) for source in json.load(open(sys.argv[1], encoding='utf-8'))]))
";

fn evaluate_literals(sources: &[String]) -> Vec<String> {
    let sandbox = Sandbox::with_files(&[("sources.json", &serde_json::to_string(sources).unwrap())]);
    let mut python = Command::new("python3");
    python.args(["-W", "ignore", "-c", PRINT_VALUES]).arg(sandbox.get_path("sources.json"));
    serde_json::from_value(Run::from_command(&mut python).assert_exit_code(0).parse_json()).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Backslashes {
    Doubled,
    /// Doubled only where Python would read an escape.
    Minimal,
    Raw,
}

/// `None` if a raw string cannot represent `value`.
fn format_literal(value: &str, quotes: &str, backslashes: Backslashes) -> Option<String> {
    let quote = &quotes[..1];
    if matches!(backslashes, Backslashes::Raw) {
        let is_valid = !value.contains(quotes) && !value.ends_with(quote) && !value.ends_with('\\');
        return is_valid.then(|| format!("r{quotes}{value}{quotes}"));
    }
    let escape_character = |(offset, character): (usize, char)| {
        let rest = &value[offset + 1..];
        let is_escaped = match character {
            '\\' => {
                matches!(backslashes, Backslashes::Doubled)
                    || !rest.starts_with(['%', ' ', '(', 'X', '.', 'o'])
            }
            _ => {
                quote.starts_with(character)
                    && (quotes == quote || rest.is_empty() || rest.starts_with(quote))
            }
        };
        is_escaped.then_some('\\').into_iter().chain([character])
    };
    Some(format!("{quotes}{}{quotes}", value.char_indices().flat_map(escape_character).collect::<String>()))
}

fn generate_quoting() -> impl Strategy<Value = (&'static str, Backslashes)> {
    (
        select(&["\"", "'", "\"\"\"", "'''"]),
        select(&[Backslashes::Doubled, Backslashes::Minimal, Backslashes::Raw]),
    )
}

proptest! {
    #![proptest_config(create_config(1))]

    #[test]
    fn replacement_has_the_intended_value(
        cases in vec((vec(generate_text(FRAGMENTS, 3), 3), generate_quoting()), 1000)
    ) {
        let mut linter = TestLinter::with_rules(&[Rule::ProjectPattern]);
        let regex: regex::Regex = "X".parse().unwrap();
        let (mut fixed_sources, mut expected) = (Vec::new(), Vec::new());
        for (parts, (quotes, backslashes)) in cases {
            let value = format!("{}X{}", parts[0], parts[2]);
            let Some(source) = format_literal(&value, quotes, backslashes) else { continue };
            let replacement = Some(parts[1].clone());
            let pattern = Pattern { regex: regex.clone(), message: String::new(), replacement };
            linter.settings.patterns = [pattern].into();
            let fixed = linter.fix_unsafe(&source);
            if fixed != source {
                fixed_sources.push(fixed);
                expected.push(parts.concat());
            }
        }
        prop_assert!(fixed_sources.len() > 750);
        let values = evaluate_literals(&fixed_sources);
        for ((actual, expected), source) in values.iter().zip(&expected).zip(&fixed_sources) {
            prop_assert_eq!(actual, expected, "{}", source);
        }
    }

    #[test]
    fn sprintf_of_a_repaired_value_gives_the_damaged_value(
        cases in vec((generate_text(FRAGMENTS, 3), generate_text(FRAGMENTS, 4), generate_quoting()), 1000)
    ) {
        let linter = TestLinter::with_rules(&[Rule::GoFmtArtifact]);
        let (mut fixed_sources, mut expected) = (Vec::new(), Vec::new());
        for (before, after, (quotes, backslashes)) in cases {
            let damaged = sprintf(&format!("{before}%{after}"));
            let Some(source) = format_literal(&damaged, quotes, backslashes) else { continue };
            // Go halves `%%` and leaves no marker, so only a reference could undo that.
            let marked_count: usize = find_artifacts(&damaged).map(|found| found.markers.len()).sum();
            let fixed = linter.fix_unsafe(&source);
            if marked_count == damaged.matches('%').count() && !fixed.contains("%!") {
                fixed_sources.push(fixed);
                expected.push(damaged);
            }
        }
        prop_assert!(fixed_sources.len() > 600);
        let values = evaluate_literals(&fixed_sources);
        for ((actual, expected), source) in values.iter().zip(&expected).zip(&fixed_sources) {
            prop_assert_eq!(&sprintf(actual), expected, "{}", source);
        }
    }
}

#[test]
fn repair_escapes_a_backslash_that_would_start_an_escape() {
    let linter = TestLinter::with_rules(&[Rule::GoFmtArtifact]);
    assert_eq!(linter.fix(r#""At 5%!\(MISSING)Users""#), r#""At 5%\\Users""#);
    assert_eq!(linter.fix(r#"r"At 5%!\(MISSING)Users""#), r#"r"At 5%\Users""#);
}

#[test]
fn edit_inside_an_escape_is_dropped() {
    for (source, regex, replacement) in [
        (r#""a\nb""#, "nb", "tb"),
        (r#""\N{BULLET}""#, "BULLET", "DOT"),
        (r#""\x41""#, "1", "2"),
        (r#""\1X2""#, "X", ""),
    ] {
        let mut linter = TestLinter::with_rules(&[Rule::ProjectPattern]);
        let (regex, replacement) = (regex.parse().unwrap(), Some(replacement.into()));
        linter.settings.patterns = [Pattern { regex, message: String::new(), replacement }].into();
        assert!(matches!(&linter.check(source)[..], [diagnostic] if diagnostic.fix.is_none()), "{source}");
    }
}

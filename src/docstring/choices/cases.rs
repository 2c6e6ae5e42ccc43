//! Quoted values that prose names with no introducer: "If 'a', ...", "- 'a': ...", "('a' or 'b')".

use std::ops::Range;

use crate::source::is_word_character;

const MAX_VALUE_BYTES: usize = 120;

/// The start of the clause that a run opens, as a value of the described field does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaseKind {
    Bullet,
    /// A sentence or a condition.
    Sentence,
}

/// Values separated only by commas, bars and "or", which are therefore alternatives for one thing.
pub struct Run {
    /// Without their quotes.
    pub values: Vec<Range<usize>>,
    pub case_kind: Option<CaseKind>,
}

pub fn collect_runs(text: &str, prose: Range<usize>) -> Vec<Run> {
    let text = &text[..prose.end];
    let mut runs: Vec<Run> = Vec::new();
    let mut end = prose.start;
    let mut is_mapping_value = false;
    for quote in
        memchr::memchr2_iter(b'"', b'\'', text[prose.clone()].as_bytes()).map(|offset| prose.start + offset)
    {
        let Some(value) = (quote >= end).then(|| parse_quoted_value(text, quote)).flatten() else { continue };
        let gap = strip_markup(&text[end..quote]);
        // `{'level': 'low' | 'high'}` gives the values of the key.
        is_mapping_value =
            end > prose.start && gap.trim_ascii() == ":" || is_mapping_value && is_separator(gap);
        match runs.last_mut().filter(|_| is_separator(gap)) {
            _ if is_mapping_value => {}
            Some(run) => run.values.push(value.clone()),
            None => {
                let case_kind = classify_case(&text[prose.start..end + gap.len()]);
                runs.push(Run { values: vec![value.clone()], case_kind });
            }
        }
        end = text.len() - skip_note(text[value.end + 1..].trim_start_matches('`')).len();
    }
    runs
}

fn parse_quoted_value(text: &str, quote: usize) -> Option<Range<usize>> {
    let rest = &text.as_bytes()[quote + 1..];
    let length = rest
        .iter()
        .take(MAX_VALUE_BYTES)
        .position(|byte| !byte.is_ascii_alphanumeric() && !b"_.+-".contains(byte))?;
    (length > 0 && rest[length] == text.as_bytes()[quote]).then_some(quote + 1..quote + 1 + length)
}

/// `before` without the backticks or the role that open a value.
fn strip_markup(before: &str) -> &str {
    let before = before.trim_end_matches('`');
    let role_start = before.strip_suffix(':').and_then(|rest| {
        let prefix = rest.trim_end_matches(is_word_character);
        prefix.strip_suffix(':').filter(|_| prefix.len() < rest.len())
    });
    role_start.unwrap_or(before)
}

/// Skips " (the default)".
fn skip_note(rest: &str) -> &str {
    let inner = rest
        .strip_prefix(" (")
        .map(|inner| inner.trim_start_matches(|character| is_word_character(character) || character == ' '));
    inner.and_then(|inner| inner.strip_prefix(')')).unwrap_or(rest)
}

fn is_separator(gap: &str) -> bool {
    let mark = gap.trim_ascii();
    matches!(mark, "," | "|" | "/") || matches!(mark.trim_start_matches(',').trim_ascii_start(), "or" | "and")
}

fn classify_case(before: &str) -> Option<CaseKind> {
    let prefix = before.trim_ascii_end();
    match prefix.trim_end_matches(" set to").rsplit([' ', '\n']).next().unwrap_or_default() {
        "-" | "*" => Some(CaseKind::Bullet),
        "If" | "if" | "When" | "when" => Some(CaseKind::Sentence),
        _ => (prefix.is_empty() || prefix.ends_with('.') && !prefix.ends_with("e.g."))
            .then_some(CaseKind::Sentence),
    }
}

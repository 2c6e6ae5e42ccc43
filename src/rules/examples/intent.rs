//! Recognizes examples that fail on purpose: they show an exception, a mistake or a former API.

use super::ExampleContext;
use crate::syntax::snippet::SnippetStatement;

/// How much of the text around a statement is read.
const MAX_CONTEXT_BYTES: usize = 400;
/// How many earlier statements are searched for an enclosing block or a comment.
const MAX_PRECEDING_STATEMENTS: usize = 12;

/// Words of a comment that say that the code beside it does not work.
const COMMENT_MARKERS: [&str; 20] = [
    "error",
    "raise",
    "raises",
    "exception",
    "fail",
    "fails",
    "invalid",
    "wrong",
    "incorrect",
    "bad",
    "illegal",
    "old",
    "before:",
    "previously",
    "deprecated",
    "removed",
    "legacy",
    "don't",
    "won't",
    "doesn't",
];
/// Phrases of the sentence before an example that say the same.
const PROSE_MARKERS: [&str; 17] = [
    "will raise",
    "raises a",
    "will fail",
    "fails",
    "not work",
    "an error",
    "is invalid",
    "wrong",
    "incorrect",
    "previously",
    "old code",
    "old way",
    "before:",
    "no longer",
    "problematic",
    "pseudo",
    "not allowed",
];

pub fn is_expected_to_fail(context: &ExampleContext<'_, '_>, statement: SnippetStatement<'_>) -> bool {
    let introduction = context.docstring.slice_text(&context.example.introduction);
    let preceding = std::iter::successors(Some(statement), |current| current.get_previous());
    let preceding = preceding.take(MAX_PRECEDING_STATEMENTS);
    statement.get_output().is_some_and(shows_exception)
        || has_failure_comment(
            take_prefix(statement.get_trailing_text()).split("\n\n").next().unwrap_or_default(),
        )
        || is_inside_handler(statement, preceding.clone())
        || announces_failure(introduction) && preceding.clone().all(|other| other.get_output().is_none())
        || has_failure_introduction(preceding)
}

fn take_prefix(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_CONTEXT_BYTES)]
}

fn take_suffix(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_CONTEXT_BYTES))..]
}

fn shows_exception(output: &str) -> bool {
    let lines = take_prefix(output).lines().map(str::trim);
    lines.take_while(|line| !line.is_empty() && !line.starts_with(">>>")).any(|line| {
        let first_word = line.split([':', ' ', '(']).next().unwrap_or_default();
        first_word == "Traceback" || first_word.ends_with("Error") || first_word.ends_with("Exception")
    })
}

fn has_failure_comment(text: &str) -> bool {
    let comments = text.lines().filter_map(|line| Some(line.split_once('#')?.1));
    comments.flat_map(str::split_whitespace).any(|word| {
        let bare_word = word.trim_matches(|character: char| !character.is_alphabetic());
        let is_marker =
            |marker: &&str| marker.eq_ignore_ascii_case(word) || marker.eq_ignore_ascii_case(bare_word);
        bare_word.ends_with("Error")
            || bare_word == "Before"
            || word.contains('❌')
            || COMMENT_MARKERS.iter().any(is_marker)
    })
}

/// Whether the last sentence of `prose` says that the following code fails.
fn announces_failure(prose: &str) -> bool {
    let sentence = take_suffix(prose).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let sentence = sentence.rsplit(". ").next().unwrap_or_default();
    PROSE_MARKERS.iter().any(|marker| sentence.contains(marker))
}

/// Searches the comments and the prose before the statement, up to the nearest blank line.
fn has_failure_introduction<'a>(preceding: impl Iterator<Item = SnippetStatement<'a>>) -> bool {
    for statement in preceding {
        let leading_text = take_suffix(statement.get_leading_text());
        // The rest of the previous statement's line belongs to that statement.
        let own_lines = match statement.get_previous() {
            Some(_) => leading_text.split_once('\n').map_or("", |(_, rest)| rest),
            None => leading_text,
        };
        let before_line = own_lines.rsplit_once('\n').map_or("", |(before, _)| before);
        if has_failure_comment(before_line) || announces_failure(before_line) {
            return true;
        }
        if own_lines.contains('\n') {
            break;
        }
    }
    false
}

/// Whether the statement is under `try:`, `with pytest.raises(...):` or the like.
fn is_inside_handler<'a>(
    statement: SnippetStatement<'a>,
    preceding: impl Iterator<Item = SnippetStatement<'a>>,
) -> bool {
    let mut indent = statement.get_indent();
    let is_enclosing = |other: &SnippetStatement<'_>| {
        let is_shallower = other.get_indent() < indent;
        indent = indent.min(other.get_indent());
        is_shallower
    };
    preceding.filter(is_enclosing).any(|header| match header.get_first_word() {
        "try" => shows_handled_error(header),
        "with" => {
            ["raises", "Raises", "suppress"].iter().any(|word| take_prefix(header.get_text()).contains(word))
        }
        _ => false,
    })
}

/// Whether the `try` statement names an exception that a wrong name or call raises.
fn shows_handled_error(header: SnippetStatement<'_>) -> bool {
    const EXCEPTIONS: [&str; 5] =
        ["TypeError", "AttributeError", "ImportError", "ModuleNotFoundError", "NameError"];
    let following = std::iter::successors(header.get_next(), |current| current.get_next());
    following
        .take(MAX_PRECEDING_STATEMENTS * 2)
        .filter(|clause| clause.get_first_word() == "except")
        .any(|clause| EXCEPTIONS.iter().any(|name| take_prefix(clause.get_text()).contains(name)))
}

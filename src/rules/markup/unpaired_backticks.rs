//! Backticks with no counterpart, or with one of another length.

use super::checker::{Checker, get_trailing_word};
use super::code_spans::{is_end_boundary, is_start_boundary};
use super::defect::{Defect, Reason, insert_text, replace_range};
use crate::docstring::markup::{Inline, Language};

/// Bounds the search for the other end of a span.
const MAX_SPAN_BYTES: usize = 200;

/// Why a lone backtick is not a delimiter.
enum Exemption {
    /// Between spaces, quotes or other punctuation: the text is about the character.
    Character,

    /// TeX's and GNU's `` `quote' ``.
    OpeningQuote,
}

fn find_exemption(before: &str, after: &str) -> Option<Exemption> {
    let (previous, next) = (before.chars().next_back().unwrap_or(' '), after.chars().next().unwrap_or(' '));
    let has_word = |token: Option<&str>| token.is_some_and(|token| token.contains(char::is_alphanumeric));
    let touches_word = has_word(before.rsplit(char::is_whitespace).next())
        || has_word(after.split(char::is_whitespace).next());
    let is_enclosed =
        matches!((previous, next), ('\'', '\'') | ('"', '"') | ('(', ')') | ('[', ']') | ('{', '}'));
    if is_enclosed || !touches_word {
        return Some(Exemption::Character);
    }
    (!previous.is_alphanumeric() && is_quotation(after)).then_some(Exemption::OpeningQuote)
}

/// Whether an apostrophe closes `after`, the text that follows a backtick.
pub(super) fn is_quotation(after: &str) -> bool {
    let is_closing_quote = |(index, quote): (usize, &str)| {
        let is_after_text = index > 0 && !after[..index].ends_with([' ', '(', '[', '=', '{']);
        is_after_text && !after[index + quote.len()..].starts_with(char::is_alphanumeric)
    };
    let quoted = after.split('`').next().unwrap_or(after);
    quoted.match_indices('\'').next().is_some_and(is_closing_quote)
}

/// The length of the expression that `bytes` start with: up to whitespace outside brackets.
fn measure_expression(bytes: impl Iterator<Item = u8>, openers: &[u8], closers: &[u8]) -> usize {
    let mut depth = 0;
    let is_inside = |byte: &u8| {
        depth += i32::from(openers.contains(byte)) - i32::from(closers.contains(byte));
        depth >= 0 && !matches!(byte, b'`' | b'\n') && (depth > 0 || !byte.is_ascii_whitespace())
    };
    bytes.take_while(is_inside).count()
}

pub(super) fn find_unmatched_defect(checker: &Checker<'_, '_>, inline: &Inline) -> Option<Defect> {
    let (text, range) = (checker.text, inline.range.clone());
    let before = &text[text.ceil_char_boundary(range.start.saturating_sub(MAX_SPAN_BYTES))..range.start];
    let after = &text[range.end..text.floor_char_boundary(range.end + MAX_SPAN_BYTES)];
    // TeX-style quotes are a convention of plain text; a renderer shows the backtick, or rejects it.
    match find_exemption(before, after) {
        None => {}
        Some(Exemption::OpeningQuote)
            if matches!(checker.get_language(), Language::Markdown | Language::RestructuredText)
                || is_after_role(text, range.start) => {}
        Some(_) => return None,
    }
    let delimiter = &text[range.clone()];
    let is_opener =
        is_start_boundary(text, range.start) && !after.starts_with(char::is_whitespace) && !after.is_empty();
    let (message, edit) = if is_opener && !(before.ends_with(['\'', '"']) && is_end_boundary(text, range.end))
    {
        let expression = &after[..measure_expression(after.bytes(), b"([{", b")]}")];
        let expression = expression.trim_end_matches(['.', ',', ':', ';']);
        let has_stray_quote = expression.ends_with('\'') && expression.matches('\'').count() == 1;
        let end = range.end + expression.len();
        let edit = replace_range(end - usize::from(has_stray_quote)..end, delimiter);
        ("the backtick that opens this code span is never closed", (!expression.is_empty()).then_some(edit))
    } else {
        let expression = &before[before.len() - measure_expression(before.bytes().rev(), b")]}", b"([{")..];
        // In ``:class:Row` `` the backtick belongs after the role.
        let marker_length = super::roles::measure_python_role_marker(expression).unwrap_or(0);
        let edit = insert_text(range.start - expression.len() + marker_length, delimiter);
        (
            "this backtick closes a code span that was never opened",
            (expression.len() > marker_length).then_some(edit),
        )
    };
    Some(Defect::in_markup(range, message).with_fix(
        "Insert the missing backtick",
        Reason::InferredSpanBoundary,
        edit,
    ))
}

pub(super) fn find_mismatch_defect(checker: &Checker<'_, '_>, inline: &Inline) -> Option<Defect> {
    let (text, Inline { range, content, .. }) = (checker.text, inline);
    let (opener, closer) = (range.start..content.start, content.end..range.end);
    let code = &text[content.clone()];
    // Such runs are the subject of the sentence, not delimiters.
    if code.starts_with(char::is_whitespace) || !code.contains(char::is_alphanumeric) {
        return None;
    }
    let is_role = is_after_role(text, range.start);
    let language = checker.get_language();
    let has_double_run = opener.len() > 1 && closer.len() > 1;
    let delimiter = if !is_role && (language.is_restructured_text() || has_double_run) { "``" } else { "`" };
    let is_word = !code.contains(char::is_whitespace)
        && is_end_boundary(text, range.end)
        && is_start_boundary(text, range.start);
    let reason = match (is_word, is_role || language == Language::Markdown) {
        (false, _) => Some(Reason::InferredSpanBoundary),
        (true, false) => Some(Reason::AmbiguousDelimiter),
        // Three backticks may quote a fence, and a backslash escapes the backtick after it.
        (true, true) => {
            (opener.len().max(closer.len()) > 2 || code.ends_with('\\')).then_some(Reason::PossibleLiteral)
        }
    };
    let message = format!(
        "the code span opens with {} and closes with {}",
        format_backtick_count(opener.len()),
        closer.len()
    );
    let edits = [opener, closer]
        .into_iter()
        .filter(|run| run.len() != delimiter.len())
        .map(|run| replace_range(run, delimiter));
    Some(Defect::in_markup(range.clone(), message).with_fix("Balance the backticks", reason, edits))
}

fn is_after_role(text: &str, opener: usize) -> bool {
    text[..opener]
        .strip_suffix(':')
        .is_some_and(|named| named[..named.len() - get_trailing_word(named).len()].ends_with(':'))
}

fn format_backtick_count(count: usize) -> String {
    if count == 1 { "1 backtick".into() } else { format!("{count} backticks") }
}

//! Fields that a formatter has joined into a paragraph.

use std::ops::Range;

use super::{FieldKind, classify_field, is_known_field, split_name, split_word};
use crate::rules::markup::checker::{BODY_INDENT, Checker};
use crate::rules::markup::defect::{Defect, Reason, Replacement, replace_range};

/// Whether a complete field marker starts at `colon`, after a space. The marker may wrap.
fn is_inline_field(text: &str, colon: usize) -> bool {
    let (word, rest) = split_word(&text[colon + 1..]);
    let is_closed = |rest: &str| {
        rest.strip_prefix(':').is_some_and(|body| body.is_empty() || body.starts_with([' ', '\n']))
    };
    text[..colon].ends_with(' ')
        && match classify_field(word) {
            None => false,
            Some(FieldKind::Result) => is_closed(rest),
            Some(_) => {
                let (first, rest) = split_name(rest.trim_start());
                !first.is_empty() && (is_closed(rest) || is_closed(split_name(rest.trim_start()).1))
            }
        }
}

/// Reports fields that a formatter has joined into a paragraph, given the offset of a colon.
pub(in crate::rules::markup) fn check_reflowed_field(checker: &mut Checker<'_, '_>, colon: usize) {
    let text = checker.text;
    if colon < checker.covered_end
        || checker.find_line_start(colon).is_some()
        || !is_inline_field(text, colon)
        || !checker.is_plain_text(colon)
    {
        return;
    }
    let Some(block) = checker.get_markup().find_block(colon) else { return };
    let word_end = colon + 1 + split_word(&text[colon + 1..]).0.len();
    let message = format!(
        "the field `{}` is not recognized, because it does not start its line",
        &text[colon..word_end]
    );
    let edits = split_reflowed_fields(checker, block.range.clone(), block.indent);
    let defect = Defect::in_section(colon..word_end, message).with_misparsed_range(block.range.clone());
    checker.report(defect.with_fix("Put each field on its own line", Reason::InferredLayout, edits));
    checker.covered_end = block.range.end;
}

/// The edits that start each field of `paragraph` on a line, and join the lines of a wrapped marker.
fn split_reflowed_fields(
    checker: &Checker<'_, '_>,
    paragraph: Range<usize>,
    indent: usize,
) -> Vec<Replacement> {
    let text = checker.text;
    let is_beside_quotes = checker.find_line_start(paragraph.start) == Some(0);
    let column = if is_beside_quotes { checker.get_margin() } else { indent };
    let (indent, body_indent) = (checker.format_indent(column), checker.format_indent(column + BODY_INDENT));
    let mut is_in_field = is_known_field(&text[paragraph.clone()]);
    let (mut edits, mut is_in_marker, mut previous_end) = (Vec::new(), is_in_field, paragraph.start);
    for word in text[paragraph.clone()].split_ascii_whitespace() {
        let start = previous_end + text[previous_end..].find(word).unwrap_or(0);
        let gap = previous_end..start;
        let is_line_break = text[gap.clone()].contains('\n');
        let starts_field = word.starts_with(':') && !gap.is_empty() && is_inline_field(text, start);
        let separator = match (starts_field, is_in_field) {
            (true, true) => Some(format!("\n{indent}")),
            (true, false) => Some(format!("\n\n{indent}")),
            (false, true) if is_line_break && is_in_marker => Some(" ".to_owned()),
            (false, true) if is_line_break && gap.len() <= indent.len() + 1 => {
                Some(format!("\n{body_indent}"))
            }
            (false, _) => None,
        };
        edits.extend(
            separator
                .filter(|separator| *separator != text[gap.clone()])
                .map(|separator| replace_range(gap, separator)),
        );
        is_in_field |= starts_field;
        is_in_marker = (is_in_marker || starts_field) && !word.ends_with(':');
        previous_end = start + word.len();
    }
    edits
}

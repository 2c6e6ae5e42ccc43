//! Questions about the lines around a possible block, which need no parse of the whole docstring.

use crate::docstring::lines::Line;
use crate::docstring::{SectionKind, Style};
use crate::rules::markup::checker::{Checker, LineContext};
use crate::rules::markup::defect::Reason;
use crate::rules::markup::directives::is_block_terminated;
use crate::rules::markup::fences::has_python_code;
use crate::rules::markup::line_marker::LineMarker;
use crate::rules::markup::prose::has_sentence;

const MAX_LOOKAHEAD_LINES: usize = 100;

/// The column of a list item's text.
pub(super) fn get_item_content_indent(item: &Line<'_>) -> usize {
    let content = item.text.split_once(' ').map_or("", |(_, content)| content.trim_start());
    item.indent + item.text.len() - content.len()
}

/// Whether another item with `marker` follows the line at the same indentation.
pub(super) fn has_second_item(current: &LineContext<'_>, marker: LineMarker) -> bool {
    let indent = current.line.indent;
    let is_item = |line: &Line<'_>| line.indent == indent && LineMarker::parse(line.text) == Some(marker);
    let is_in_list = |line: &Line<'_>| {
        line.indent > indent || line.indent == indent && (!line.follows_blank || is_item(line))
    };
    current.rest.take(MAX_LOOKAHEAD_LINES).take_while(is_in_list).any(|line| is_item(&line))
}

/// Whether `offset` is under an unknown title, which napoleon reads as more entries of the section above it.
fn is_in_unknown_section(checker: &Checker<'_, '_>, offset: usize) -> bool {
    let sections = &checker.docstring.sections;
    let [.., previous, section] =
        &sections[..sections.partition_point(|section| section.title.start <= offset)]
    else {
        return false;
    };
    !previous.kind.is_free_text()
        && section.style == Style::NumPy
        && SectionKind::from_title(&checker.text[section.title.clone()]).is_none()
}

/// Whether the bullet may be the sign of a formula, or the operator with which a formula wraps.
fn may_be_operator(current: &LineContext<'_>, marker: LineMarker) -> bool {
    let is_introduced = current.previous.is_some_and(|previous| previous.text.ends_with([':', '.']));
    let item = &current.line.text[1..];
    let is_text = has_sentence(item) || item.contains([':', '`', '"', '\'']);
    !(is_text || is_introduced && has_second_item(current, marker))
}

/// Whether the block that starts at the line parses with no error once a blank line precedes it.
pub(super) fn is_block_regular(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    marker: LineMarker,
) -> bool {
    let first = current.line;
    if is_in_unknown_section(checker, first.start) {
        return false;
    }
    let mut run = current.rest.take_while(|line| !line.follows_blank && line.indent >= first.indent);
    match marker {
        LineMarker::Prompt => has_python_code(&first),
        LineMarker::Bullet(_) if may_be_operator(current, marker) => false,
        LineMarker::ExplicitMarkup => is_block_terminated(checker, &first),
        _ => {
            let get_content_indent =
                |item: &Line<'_>| (marker != LineMarker::Field).then(|| get_item_content_indent(item));
            let mut content_indent = get_content_indent(&first);
            let is_regular = run.by_ref().take(MAX_LOOKAHEAD_LINES).all(|line| {
                if line.indent > first.indent {
                    return line.indent == *content_indent.get_or_insert(line.indent);
                }
                content_indent = get_content_indent(&line);
                LineMarker::parse(line.text) == Some(marker)
            });
            is_regular && run.next().is_none()
        }
    }
}

/// Why a blank line above the line may not be all that the literal block which starts there needs.
pub(super) fn find_literal_block_reason(current: &LineContext<'_>) -> Option<Reason> {
    let (first, mut rest) = (current.line, current.rest);
    let mut block = rest.take_while(|line| line.indent >= first.indent);
    // A literal block would show prose, and any markup in it, verbatim.
    let is_code = match LineMarker::parse(first.text) {
        Some(LineMarker::Prompt) => block.all(|line| !line.follows_blank || line.text.starts_with(">>>")),
        _ => {
            first.text.contains(['(', '='])
                && !first.text.ends_with('.')
                && !has_sentence(first.text)
                && block.all(|line| !line.text.starts_with(">>>"))
        }
    };
    if !is_code {
        return Some(Reason::PossibleProse);
    }
    rest.skip_deeper_than(first.indent - 1);
    let is_misspelled_marker = current.previous.is_some_and(|introducer| introducer.text.starts_with(':'));
    (is_misspelled_marker || rest.peek().is_some_and(|next| !next.follows_blank))
        .then_some(Reason::IrregularBlock)
}

//! The lines that a fix changes, as a short diff.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use similar::{DiffOp, DiffTag};

use super::clip::{MARGIN, get_indentation, keep_ends, keep_head, keep_tail};
use crate::output::diff::compute_operations;
use crate::output::terminal::{ADDED, Palette, REMOVED, pluralize};
use crate::source::{Edit, SourceFile, measure_common_affixes};

const MAX_HUNKS: usize = 4;
const MAX_CHANGED_LINES: usize = 8;
const MAX_CONTEXT_LINES: usize = 3;
/// More than is shown of a line beside an edit, so that a very long line is never copied.
const MAX_CONTEXT_BYTES: usize = 8 * MARGIN;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Removed,
    Added,
    Unchanged,
}

/// Consecutive lines on one side of the diff.
struct Block<'a> {
    side: Side,
    lines: &'a [&'a str],
    /// The lines that these replace or are replaced by.
    counterparts: &'a [&'a str],
    is_moved: bool,
}

pub fn write_preview(out: &mut String, source: &SourceFile, edits: &[Edit], palette: Palette) {
    let Some((old_text, new_text)) = extract_windows(source, edits) else { return };
    let (old_lines, new_lines): (Vec<&str>, Vec<&str>) =
        (old_text.split('\n').collect(), new_text.split('\n').collect());
    let mut hunk_count = 0;
    let (blocks, omitted_blocks): (Vec<Block<'_>>, Vec<Block<'_>>) =
        compute_blocks(&old_lines, &new_lines).into_iter().partition(|block| {
            hunk_count += usize::from(block.side == Side::Unchanged);
            hunk_count < MAX_HUNKS
        });
    let nonblank_lines = blocks.iter().flat_map(|block| block.lines).filter(|line| !line.trim().is_empty());
    let indentation = nonblank_lines.map(|line| get_indentation(line).len()).min().unwrap_or(0);
    for block in &blocks {
        write_block(out, block, indentation, palette);
    }
    if !omitted_blocks.is_empty() {
        let _ = writeln!(out, "      … {}", pluralize(hunk_count + 1 - MAX_HUNKS, "more change"));
    }
}

/// The lines from the first edit to the last, before and after the edits.
fn extract_windows(source: &SourceFile, edits: &[Edit]) -> Option<(String, String)> {
    let text = source.get_text();
    let span = edits.first()?.span.extend_to(edits.last()?.span);
    let line_prefix = &text[source.find_line_span(span.start()).start()..span.start()];
    let (indentation, prefix) = line_prefix.split_at(get_indentation(line_prefix).len());
    let prefix = &prefix[prefix.ceil_char_boundary(prefix.len().saturating_sub(MAX_CONTEXT_BYTES))..];
    let suffix = &text[span.end()..source.find_line_span(span.end()).end()];
    let suffix = &suffix[..suffix.floor_char_boundary(MAX_CONTEXT_BYTES)];
    let mut new_text = [indentation, prefix].concat();
    let mut copied_end = span.start();
    for edit in edits {
        new_text.extend([&text[copied_end..edit.span.start()], &edit.text]);
        copied_end = edit.span.end();
    }
    Some(([indentation, prefix, span.slice_text(text), suffix].concat(), new_text + suffix))
}

/// The changed blocks, and the unchanged ones between them.
fn compute_blocks<'a>(old_lines: &'a [&'a str], new_lines: &'a [&'a str]) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    for (tag, old_range, new_range) in
        compute_operations(old_lines, new_lines).iter().map(DiffOp::as_tag_tuple)
    {
        let (old, new) = (&old_lines[old_range], &new_lines[new_range]);
        let create_block = |side, lines, counterparts| Block { side, lines, counterparts, is_moved: false };
        match tag {
            DiffTag::Equal if blocks.is_empty() => {}
            DiffTag::Equal => blocks.push(create_block(Side::Unchanged, old, &[])),
            _ => blocks.extend([create_block(Side::Removed, old, new), create_block(Side::Added, new, old)]),
        }
    }
    blocks.pop_if(|block| block.side == Side::Unchanged);
    blocks.retain(|block| !block.lines.is_empty());
    mark_moved_blocks(&mut blocks);
    blocks
}

/// A block is moved if the other side has all of its non-blank lines.
fn mark_moved_blocks(blocks: &mut [Block<'_>]) {
    let collect_lines = |side| -> FxHashSet<&str> {
        blocks.iter().filter(|block| block.side == side).flat_map(|block| block.lines).copied().collect()
    };
    let (removed_lines, added_lines) = (collect_lines(Side::Removed), collect_lines(Side::Added));
    for block in blocks.iter_mut().filter(|block| block.side != Side::Unchanged) {
        let other_lines = if block.side == Side::Removed { &added_lines } else { &removed_lines };
        let mut lines = block.lines.iter().filter(|line| !line.trim().is_empty()).peekable();
        block.is_moved = lines.peek().is_some() && lines.all(|line| other_lines.contains(line));
    }
}

fn write_block(out: &mut String, block: &Block<'_>, indentation: usize, palette: Palette) {
    let (sign, style, move_note) = match block.side {
        Side::Removed => ('-', REMOVED, "  (moved from here)"),
        Side::Added => ('+', ADDED, "  (moved to here)"),
        Side::Unchanged => (' ', anstyle::Style::new(), ""),
    };
    let max_lines =
        if block.side == Side::Unchanged || block.is_moved { MAX_CONTEXT_LINES } else { MAX_CHANGED_LINES };
    let note_index = block.lines.iter().position(|line| !line.trim().is_empty()).filter(|_| block.is_moved);
    // A line that counts the omitted lines would be no shorter than one of them.
    let shown_count = if block.lines.len() <= max_lines + 1 { block.lines.len() } else { max_lines };
    for (index, line) in block.lines[..shown_count].iter().enumerate() {
        let text = clip_line(line, block.counterparts.get(index).copied(), indentation);
        // Without a sign before it, `::` would start a workflow command.
        let is_command = block.side == Side::Unchanged && text.trim_start().starts_with("::");
        let text = if is_command { text.replacen(':', r"\x3a", 1) } else { text };
        let note = if note_index == Some(index) { move_note } else { "" };
        let styled_line = palette.apply_style(style, format!("    {sign} {text}").trim_end().to_owned());
        let _ = writeln!(out, "{styled_line}{note}");
    }
    if shown_count < block.lines.len() {
        let _ = writeln!(out, "      … {}", pluralize(block.lines.len() - shown_count, "more line"));
    }
}

/// Removes `indentation` bytes from `line`, and keeps the text around where it differs from `counterpart`.
fn clip_line(line: &str, counterpart: Option<&str>, indentation: usize) -> String {
    let (own_indentation, content) = line.split_at(get_indentation(line).len());
    let relative_indentation = own_indentation.get(indentation..).unwrap_or_default();
    let counterpart = counterpart.map(|line| &line[get_indentation(line).len()..]);
    let Some(counterpart) = counterpart.filter(|&counterpart| counterpart != content) else {
        return relative_indentation.to_owned() + &keep_head(content, 2 * MARGIN);
    };
    let (prefix_length, suffix_length) = measure_common_affixes(content, counterpart);
    let (prefix, rest) = content.split_at(prefix_length);
    let (difference, suffix) = rest.split_at(rest.len() - suffix_length);
    [relative_indentation, &keep_tail(prefix, MARGIN), &keep_ends(difference), &keep_head(suffix, MARGIN)]
        .concat()
}

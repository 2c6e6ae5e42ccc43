//! Unified diffs of bytes, in the form that both `git apply` and `patch -p1` take.

use std::hash::Hash;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff, group_diff_ops};

use super::terminal::{ADDED, EscapedText, Palette, REMOVED};
use crate::source::{Edit, Span};

const CONTEXT_LINES: usize = 3;

/// The hunks that turn `old` into `new`. As for `patch`, only `\n` ends a line.
pub fn format_hunks(old: &[u8], new: &[u8]) -> Vec<u8> {
    let (old, new) = (split_lines(old), split_lines(new));
    let mut out = Vec::new();
    for hunk in group_diff_ops(compute_operations(&old, &new), CONTEXT_LINES) {
        let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
        let format_range =
            |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
        let before = format_range(first.old_range().start, last.old_range().end);
        let after = format_range(first.new_range().start, last.new_range().end);
        out.extend(format!("@@ -{before} +{after} @@\n").bytes());
        for (tag, old_range, new_range) in hunk.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                push_lines(&mut out, b' ', &old[old_range]);
            } else {
                push_lines(&mut out, b'-', &old[old_range]);
                push_lines(&mut out, b'+', &new[new_range]);
            }
        }
    }
    out
}

/// Replacements of whole lines that turn `old` into `new`.
pub fn compute_edits(old: &str, new: &str) -> Vec<Edit> {
    let (old_lines, new_lines) = (split_lines(old.as_bytes()), split_lines(new.as_bytes()));
    let advance = |end: &mut usize, lines: &[&[u8]]| {
        let start = *end;
        *end += lines.iter().map(|line| line.len()).sum::<usize>();
        Span::new(start, *end)
    };
    let (mut old_end, mut new_end) = (0, 0);
    let edit = |operation: DiffOp| {
        let removed = advance(&mut old_end, &old_lines[operation.old_range()]);
        let added = advance(&mut new_end, &new_lines[operation.new_range()]);
        (operation.tag() != DiffTag::Equal).then(|| Edit::new(removed, added.slice_text(new)))
    };
    compute_operations(&old_lines, &new_lines).into_iter().filter_map(edit).collect()
}

fn split_lines(bytes: &[u8]) -> Vec<&[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', bytes).map(|offset| offset + 1).chain([bytes.len()]);
    ends.map(|end| &bytes[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty()).collect()
}

fn push_lines(out: &mut Vec<u8>, sign: u8, lines: &[&[u8]]) {
    for line in lines {
        out.push(sign);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// Skips equal lines and diffs only a window at each difference, so the cost is linear in the file.
pub fn compute_operations<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut operations = Vec::new();
    let (mut old_index, mut new_index) = (0, 0);
    loop {
        let len = old[old_index..].iter().zip(&new[new_index..]).take_while(|(a, b)| a == b).count();
        if len > 0 {
            operations.push(DiffOp::Equal { old_index, new_index, len });
            (old_index, new_index) = (old_index + len, new_index + len);
        }
        if (old_index, new_index) == (old.len(), new.len()) {
            return operations;
        }
        for operation in find_next_change(old, old_index, new, new_index) {
            old_index += operation.old_range().len();
            new_index += operation.new_range().len();
            operations.push(operation);
        }
    }
}

/// The operations from a difference up to where the files agree again. Any answer makes a valid diff;
/// the window grows to make it a small one.
fn find_next_change<T: Hash + Ord>(old: &[T], old_index: usize, new: &[T], new_index: usize) -> Vec<DiffOp> {
    const MAX_WIDTH: usize = 1024;
    let mut width = 16;
    loop {
        let (old_end, new_end) = (old.len().min(old_index + width), new.len().min(new_index + width));
        let mut operations = capture_diff(Algorithm::Myers, old, old_index..old_end, new, new_index..new_end);
        let equal = operations.iter().enumerate().filter(|(_, operation)| operation.tag() == DiffTag::Equal);
        let longest = equal.clone().map(|(index, operation)| (operation.old_range().len(), index)).max();
        let equal_count: usize = equal.map(|(_, operation)| operation.old_range().len()).sum();
        let is_whole = (old_end, new_end) == (old.len(), new.len());
        if is_whole || equal_count * 2 >= width || width >= MAX_WIDTH {
            operations.truncate(
                longest.filter(|&(_, index)| index > 0).map_or(operations.len(), |(_, index)| index),
            );
            return operations;
        }
        width *= 4;
    }
}

/// Writes one file's diff. For a terminal it is colored and escaped; otherwise it is exact.
pub fn write_file_diff(
    out: &mut impl Write,
    path: &Path,
    hunks: &[u8],
    terminal: Option<Palette>,
) -> io::Result<()> {
    let header = [b"--- ", &format_label("a", path)[..], b"\n+++ ", &format_label("b", path), b"\n"].concat();
    let Some(palette) = terminal else {
        out.write_all(&header)?;
        return out.write_all(hunks);
    };
    for line in String::from_utf8_lossy(&header).lines().chain(String::from_utf8_lossy(hunks).lines()) {
        let style = match line.bytes().next() {
            Some(b'-') => REMOVED,
            Some(b'+') => ADDED,
            Some(b'@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        writeln!(out, "{}", palette.apply_style(style, EscapedText(line)))?;
    }
    Ok(())
}

/// A path as git writes it: in C quotes unless it is plain ASCII with no space. A `#` is
/// escaped too, since `##[` starts a CI command.
fn format_label(side: &str, path: &Path) -> Vec<u8> {
    let parts: Vec<&[u8]> = path.iter().map(|part| part.as_encoded_bytes()).collect();
    let name = [side.as_bytes(), b"/", &parts.join(&b'/')].concat();
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\#".contains(byte);
    if name.iter().all(is_plain) {
        return name;
    }
    let escape = |&byte: &u8| match byte {
        _ if is_plain(&byte) || byte == b' ' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.iter().map(escape).collect::<String>()).into_bytes()
}

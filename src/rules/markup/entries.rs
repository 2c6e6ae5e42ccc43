//! Entries of Google and NumPy sections that are swallowed by a neighbour, or cut short.

use std::ops::Range;

use super::checker::{BODY_INDENT, Checker, get_leading_name, get_trailing_word};
use super::defect::{Defect, Reason, replace_range};
use super::line_marker::LineMarker;
use crate::diagnostic::Confidence;
use crate::docstring::lines::Lines;
use crate::docstring::{Entry, SectionKind, Style};

/// Bounds the search for the parenthesis that opens a type.
const MAX_TYPE_BYTES: usize = 200;

pub(super) fn check_entries(checker: &mut Checker<'_, '_>) {
    let docstring = checker.docstring;
    for entries in docstring.entries.chunk_by(|a, b| a.section_start == b.section_start) {
        if entries[0].style == Style::Sphinx {
            continue;
        }
        check_alignment(checker, entries);
        for names in entries.chunk_by(|a, b| a.range == b.range) {
            check_swallowed_entries(checker, &names[0]);
        }
        if entries[0].style == Style::Google {
            check_unindented_description(checker, entries);
        }
    }
}

/// Reports the first entry that is not aligned with the others of its section. The fix aligns all.
fn check_alignment(checker: &mut Checker<'_, '_>, entries: &[Entry]) {
    let first_column = checker.find_column(entries[0].range.start);
    if entries[1..].iter().all(|entry| checker.find_column(entry.range.start) == first_column) {
        return;
    }
    let is_parameter = |entry: &&Entry| checker.has_parameter(checker.docstring.slice_text(&entry.name));
    let columns: Vec<(&Entry, usize)> = entries
        .chunk_by(|a, b| a.range == b.range)
        .map(|names| &names[0])
        .filter(is_parameter)
        .filter_map(|entry| Some((entry, checker.find_column(entry.range.start)?)))
        .collect();
    let mut sorted: Vec<usize> = columns.iter().map(|&(_, column)| column).collect();
    sorted.sort_unstable();
    // The conventional column wins if an entry has it, and otherwise the median.
    let title_start = entries[0].section_start;
    let body_indent = if entries[0].style == Style::Google { BODY_INDENT } else { 0 };
    let conventional = checker
        .find_column(title_start)
        .map(|column| checker.convert_to_width(column) + body_indent)
        .and_then(|width| sorted.iter().copied().find(|&column| checker.convert_to_width(column) == width));
    let Some(expected) = conventional.or(sorted.get(sorted.len().saturating_sub(1) / 2).copied()) else {
        return;
    };
    let Some(&(entry, column)) = columns.iter().find(|&&(_, column)| column != expected) else { return };
    let name = checker.docstring.slice_text(&entry.name);
    let consequence = match (column > expected, entry.range.start == entries[0].range.start) {
        (true, false) => "is indented into the previous entry",
        (true, true) => "is indented more than the entries after it, which then fall outside the section",
        (false, true) => "is indented less than the entries after it, and swallows them",
        (false, false) => "is indented less than the other entries, and swallows those after it",
    };
    let (mut edits, mut is_regular) = (Vec::new(), sorted.len() > 2);
    for &(entry, column) in columns.iter().filter(|&&(_, column)| column != expected) {
        // Only the first line moves, so the description must stay deeper than it.
        let mut lines = Lines::from_offset(&checker.text[..entry.range.end], entry.range.start);
        edits.extend(
            lines
                .next()
                .into_iter()
                .flat_map(|header| checker.reindent_lines(header.get_range(), column, expected)),
        );
        is_regular &= lines.all(|line| line.indent > expected.max(column));
    }
    let defect = Defect::in_section(entry.name.clone(), format!("the entry `{name}` {consequence}"));
    if checker.is_prose(entry.name.start) {
        checker.report(defect.with_fix(
            "Align the entry",
            (!is_regular).then_some(Reason::InferredLayout),
            edits,
        ));
    }
}

/// The name of the `name:`, `name (type):` or `name : ` that ends at `colon`, and whether it has a type.
fn parse_entry_header(text: &str, floor: usize, colon: usize, style: Style) -> Option<(Range<usize>, bool)> {
    let mut head = text[floor..colon].trim_end_matches(' ');
    let mut is_typed = style == Style::NumPy && floor + head.len() < colon;
    if head.ends_with(')') {
        let mut depth = 0;
        let length = head.bytes().rev().take(MAX_TYPE_BYTES).position(|byte| {
            depth += i32::from(byte == b')') - i32::from(byte == b'(');
            depth == 0
        })?;
        (head, is_typed) = (head[..head.len() - length - 1].strip_suffix([' ', '\n'])?.trim_end(), true);
    }
    let name = get_trailing_word(head);
    let end = floor + head.len();
    (!name.is_empty()).then_some((end - name.len()..end, is_typed))
}

/// The header of an undocumented parameter, inside the description of another.
struct SwallowedHeader {
    /// With its stars.
    name: Range<usize>,
    /// `None` in the middle of a line.
    column: Option<usize>,
    is_typed: bool,
}

/// Why text that is shaped like an entry's header is part of a description.
enum Exemption {
    /// After a colon, the lines list the keys or the values of the entry itself.
    NestedList,
    /// A word of a sentence that wraps or goes on.
    OrdinaryWord,
}

fn find_exemption(text: &str, entry: &Entry, header: &SwallowedHeader, is_typed: bool) -> Option<Exemption> {
    let before = &text[..header.name.start];
    let previous_text = before.trim_end();
    if previous_text.ends_with(':') && header.name.start > entry.description.start {
        return Some(Exemption::NestedList);
    }
    let starts_sentence = header.column.is_some() || previous_text.ends_with('.');
    let is_separate_word = previous_text.len() < before.len();
    let is_header = is_separate_word && (is_typed || entry.style == Style::Google && starts_sentence);
    (!is_header).then_some(Exemption::OrdinaryWord)
}

fn collect_swallowed_headers(checker: &Checker<'_, '_>, entry: &Entry) -> Vec<SwallowedHeader> {
    // A NumPy entry may have run into the type of the previous one.
    let start = if entry.style == Style::NumPy { entry.name.end } else { entry.description.start };
    let (text, description) = (checker.text, start..entry.range.end);
    let parse_header = |index: usize| {
        let colon =
            Some(description.start + index).filter(|colon| text[colon + 1..].starts_with([' ', '\n']))?;
        let (name, is_typed) = parse_entry_header(text, description.start, colon, entry.style)?;
        let start = text[..name.start].trim_end_matches('*').len();
        let header = SwallowedHeader { name: start..name.end, column: checker.find_column(start), is_typed };
        let is_swallowed = find_exemption(text, entry, &header, is_typed).is_none()
            && checker.has_parameter(&text[name.clone()])
            && !checker.is_documented(&text[name.clone()])
            && checker.is_plain_text(name.start);
        // A header that is aligned with the entries is one that the section parser could not read.
        let is_aligned = header.column.is_some() && header.column <= checker.find_column(entry.range.start);
        (is_swallowed && !is_aligned).then_some(header)
    };
    memchr::memchr_iter(b':', text[description.clone()].as_bytes()).filter_map(parse_header).collect()
}

/// Reports the first swallowed header in the description of `entry`. The fix moves all of them.
fn check_swallowed_entries(checker: &mut Checker<'_, '_>, entry: &Entry) {
    let text = checker.text;
    let headers = collect_swallowed_headers(checker, entry);
    let Some(first) = headers.first() else { return };
    let Some(entry_column) = checker.find_column(entry.range.start) else { return };
    let (mut edits, mut is_regular) = (Vec::new(), true);
    for (index, header) in headers.iter().enumerate() {
        let end = headers.get(index + 1).map_or(entry.range.end, |next| next.name.start);
        let previous_end = text[..header.name.start].trim_end().len();
        let Some(column) = header.column else {
            edits.push(replace_range(
                previous_end..header.name.start,
                format!("\n{}", checker.format_indent(entry_column)),
            ));
            is_regular = false;
            continue;
        };
        let mut lines = Lines::from_offset(&text[..end], previous_end);
        lines.next();
        lines.skip_deeper_than(column);
        // Further lines at the header's indentation may belong to either entry.
        is_regular &= lines.peek().is_none();
        edits.extend(checker.reindent_lines(header.name.start..lines.end, column, entry_column));
    }
    // After a colon the lines may list keys, and after an unfinished sentence they may continue it.
    let description = text[entry.description.start.min(first.name.start)..first.name.start].trim_end();
    let may_be_nested = description.contains(":\n") || !first.is_typed && !description.ends_with('.');
    let (name, owner) = (&text[first.name.clone()], &text[entry.name.clone()]);
    let message = match first.column {
        Some(_) => format!("the entry `{name}` is indented into the description of `{owner}`"),
        None => format!("the entry `{name}` does not start its line, so it is part of `{owner}`"),
    };
    let defect = Defect::in_section(first.name.clone(), message).with_misparsed_range(entry.range.clone());
    checker.report(defect.with_fix(
        "Align the entry with the others",
        (!is_regular).then_some(Reason::InferredLayout).or(may_be_nested.then_some(Reason::PossibleNesting)),
        edits,
    ));
}

/// The first line of the description of `entry` that is aligned with the entries, and so is read as one.
fn find_unindented_line<'c>(checker: &Checker<'c, '_>, entry: &Entry) -> Option<(&'c Range<usize>, usize)> {
    let unparsed_lines = &checker.docstring.unparsed_lines;
    let line = unparsed_lines.get(unparsed_lines.partition_point(|line| line.start <= entry.range.start))?;
    let column =
        checker.find_column(line.start).filter(|_| line.end <= entry.range.end && !entry.is_ambiguous)?;
    let line_text = &checker.text[line.clone()];
    let word = get_leading_name(line_text);
    let is_header = line_text.contains("):")
        || word.starts_with(char::is_uppercase) && line_text[word.len()..].starts_with(':')
        || SectionKind::from_title(line_text.trim_end_matches(':')).is_some();
    let is_sentence = (word.starts_with(char::is_alphabetic) || LineMarker::parse(line_text).is_some())
        && !is_header
        && !checker.has_parameter(word);
    let is_aligned = Some(column) == checker.find_column(entry.range.start);
    (is_sentence && is_aligned && checker.is_plain_text(line.start)).then_some((line, column))
}

/// Reports the first description of a Google section that continues without indentation. The fix indents all.
fn check_unindented_description(checker: &mut Checker<'_, '_>, entries: &[Entry]) {
    if checker.docstring.unparsed_lines.is_empty() || checker.has_misparsed_section() {
        return;
    }
    let (mut first, mut edits) = (None, Vec::new());
    for entry in entries.chunk_by(|a, b| a.range == b.range).map(|names| &names[0]) {
        let Some((line, column)) = find_unindented_line(checker, entry) else { continue };
        first.get_or_insert((line, checker.docstring.slice_text(&entry.name)));
        edits.extend(checker.reindent_lines(line.start..entry.range.end, column, column + BODY_INDENT));
    }
    let Some((line, name)) = first else { return };
    let message = format!("the line is not indented under `{name}`, so it is read as another entry");
    let defect = Defect::in_section(line.clone(), message).with_confidence(Confidence::Low);
    checker.report(defect.with_fix("Indent the text", Reason::AmbiguousContinuation, edits));
}

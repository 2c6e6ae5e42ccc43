//! Edits that remove or move whole parts of a docstring, and keep the layout around them.

use std::ops::Range;

use super::lines::{Lines, count_columns};
use super::{Docstring, Entry};
use crate::source::Edit;

impl Entry {
    /// The entry, and its `:type` field if it has one.
    pub fn get_ranges(&self) -> [Option<Range<usize>>; 2] {
        [Some(self.range.clone()), self.type_field.as_ref().map(|field| field.range.clone())]
    }
}

impl Docstring<'_> {
    /// Joins two parts that only whitespace separates.
    pub fn join_ranges(&self, parts: [Option<Range<usize>>; 2]) -> [Option<Range<usize>>; 2] {
        let [Some(a), Some(b)] = &parts else { return parts };
        let between = a.end.min(b.end)..a.start.max(b.start);
        if self.value.get_text().get(between).is_some_and(|between| between.trim_ascii_start().is_empty()) {
            return [Some(a.start.min(b.start)..a.end.max(b.end)), None];
        }
        parts
    }

    /// Edits that remove each part with its lines.
    pub fn create_removal_edits(&self, parts: [Option<Range<usize>>; 2]) -> Option<Vec<Edit>> {
        let remove = |part| self.value.edit(self.extend_over_whitespace(part), "");
        self.join_ranges(parts).into_iter().flatten().map(remove).collect()
    }

    /// `part` and the whitespace on one side of it. A blank line that sets a list apart stays.
    fn extend_over_whitespace(&self, part: Range<usize>) -> Range<usize> {
        let text = self.value.get_text();
        let before = text[..part.start].trim_ascii_end().len();
        let after = text.len() - text[part.end..].trim_ascii_start().len();
        let count_newlines = |gap: Range<usize>| text[gap].matches('\n').count();
        let precedes_entry = self.entries.binary_search_by_key(&after, |entry| entry.range.start).is_ok();
        let follows_entry = self.entries.binary_search_by_key(&before, |entry| entry.range.end).is_ok();
        let keeps_gap_before = precedes_entry && !follows_entry
            || count_newlines(before..part.start) > count_newlines(part.end..after);
        if after == text.len() || before > 0 && !keeps_gap_before {
            return before..part.end;
        }
        match self.find_line_start(part.start) {
            0 => part.start..after,
            line_start => line_start..self.find_line_start(after),
        }
    }

    fn find_line_start(&self, offset: usize) -> usize {
        self.value.get_text()[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// The indentation of the line that holds `offset`; `None` for the line of the opening quotes.
    pub fn get_indent_at(&self, offset: usize) -> Option<usize> {
        let start = Some(self.find_line_start(offset)).filter(|&start| start > 0)?;
        let line = &self.value.get_text()[start..];
        Some(count_columns(&line[..line.len() - line.trim_start_matches([' ', '\t']).len()]))
    }

    /// The start of `entry` that is certainly its own: up to the first line that is not indented under it.
    pub fn get_indented_range(&self, entry: &Entry) -> Range<usize> {
        let indent = self.get_indent_at(entry.range.start).unwrap_or(0);
        let mut lines = Lines::new(self.slice_text(&entry.range));
        lines.next();
        lines.skip_deeper_than(indent);
        entry.range.start..entry.range.start + lines.end
    }

    /// Whether other names share the entry at `index`, as in `x, y : int`.
    pub fn is_shared(&self, index: usize) -> bool {
        let neighbors = [index.wrapping_sub(1), index + 1].map(|other| self.entries.get(other));
        neighbors.into_iter().flatten().any(|other| other.range == self.entries[index].range)
    }
}

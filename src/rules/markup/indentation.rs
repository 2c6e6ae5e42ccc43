//! Edits that change the layout of lines, with the docstring's own kind of indentation.

use std::ops::Range;

use super::checker::{BODY_INDENT, Checker};
use super::defect::{Replacement, insert_text, replace_range};
use crate::docstring::lines::{Line, Lines, count_columns};

impl Checker<'_, '_> {
    /// `column` on a scale where a tab is one level of [`BODY_INDENT`] spaces.
    pub(super) fn convert_to_width(&self, column: usize) -> usize {
        let tab_columns = count_columns("\t");
        if self.has_tab_indents() {
            column / tab_columns * BODY_INDENT + column % tab_columns
        } else {
            column
        }
    }

    fn format_width(&self, width: usize) -> String {
        let tab_count = if self.has_tab_indents() { width / BODY_INDENT } else { 0 };
        "\t".repeat(tab_count) + &" ".repeat(width - tab_count * BODY_INDENT)
    }

    /// The whitespace that indents a line to `column`.
    pub(super) fn format_indent(&self, column: usize) -> String {
        self.format_width(self.convert_to_width(column))
    }

    /// The edit that puts a blank line above `line`.
    pub(super) fn insert_blank_line(&self, line: &Line<'_>) -> Replacement {
        insert_text(self.find_line_start(line.start).unwrap_or(line.start), "\n")
    }

    /// The edits that move the lines of `range` from the column `old` to `new`.
    /// There are none if the lines mix tabs and spaces irregularly.
    pub(super) fn reindent_lines(&self, range: Range<usize>, old: usize, new: usize) -> Vec<Replacement> {
        let Some(start) = self.find_line_start(range.start).filter(|&start| start > 0 && old != new) else {
            return Vec::new();
        };
        let reindent_line = |line: Line<'_>| {
            let whitespace = self.find_line_start(start + line.start)?..start + line.start;
            let width = (self.convert_to_width(line.indent) + self.convert_to_width(new))
                .saturating_sub(self.convert_to_width(old));
            let is_regular = self.text[whitespace.clone()] == self.format_indent(line.indent);
            is_regular.then(|| replace_range(whitespace, self.format_width(width)))
        };
        Lines::new(&self.text[start..range.end]).map(reindent_line).collect::<Option<_>>().unwrap_or_default()
    }
}

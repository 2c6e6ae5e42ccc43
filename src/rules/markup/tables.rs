//! reStructuredText tables, whose cells are aligned by column.

use std::ops::Range;

use super::checker::is_table_border;
use crate::docstring::lines::Lines;

/// From the first table border of `text` to the last. A simple table may have blank lines, so blocks do
/// not delimit it.
pub(super) fn find_table_range(text: &str) -> Range<usize> {
    let mut borders = Lines::new(text).filter(|line| is_table_border(line.text));
    let first = borders.next();
    first.zip(borders.last()).map_or(0..0, |(first, last)| first.start..last.get_end())
}

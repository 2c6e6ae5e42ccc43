//! A cursor over the lines of a docstring that are not blank.

use std::ops::Range;

use crate::source::{MASK_BYTES, compute_masks, measure_run};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Without the whitespace around it; never empty.
    pub text: &'a str,
    pub start: usize,
    /// In columns.
    pub indent: usize,
    pub follows_blank: bool,
}

impl Line<'_> {
    pub fn get_end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn get_range(&self) -> Range<usize> {
        self.start..self.get_end()
    }

    #[inline]
    pub fn is_underline(&self) -> bool {
        let bytes = self.text.as_bytes();
        let min_length = match bytes[0] {
            b'-' | b'=' => 2,
            // Three of these open a Markdown fence or draw a rule.
            b'~' | b'^' | b'_' | b'*' | b'+' | b'#' => 4,
            b'`' | b'\'' | b'"' | b':' => 5,
            _ => return false,
        };
        bytes.len() >= min_length
            && bytes[1] == bytes[0]
            && measure_run(bytes, |lanes| lanes.equals(bytes[0])) == bytes.len()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    text: &'a str,
    next_line: Option<Line<'a>>,
    /// The end of the last line consumed.
    pub end: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::from_offset(text, 0)
    }

    /// The lines after `offset`, which is the end of a line's text or 0.
    pub fn from_offset(text: &'a str, offset: usize) -> Self {
        Self { text, next_line: find_next_line(text, offset), end: offset }
    }

    pub fn peek(&self) -> Option<Line<'a>> {
        self.next_line
    }

    pub fn next_if(&mut self, accept: impl FnOnce(&Line<'a>) -> bool) -> Option<Line<'a>> {
        if self.next_line.as_ref().is_some_and(accept) { self.next() } else { None }
    }

    pub fn skip_deeper_than(&mut self, indent: usize) {
        while self.next_if(|line| line.indent > indent).is_some() {}
    }

    /// Whether the next line underlines the one just consumed.
    pub fn is_at_underline(&self) -> bool {
        self.next_line.is_some_and(|line| !line.follows_blank && line.is_underline())
    }

    /// The indentation of the line just consumed. Text beside the opening quotes has none of its own,
    /// so it gets the least of the other lines, that of the closing quotes included.
    pub fn get_indent(&self, line: &Line<'_>) -> usize {
        if memchr::memrchr(b'\n', &self.text.as_bytes()[..line.start]).is_some() {
            return line.indent;
        }
        let closing = self.text.rsplit_once('\n').map(|(_, last)| last).filter(|last| last.trim().is_empty());
        self.map(|line| line.indent).chain(closing.map(count_columns)).min().unwrap_or(0)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let line = self.next_line?;
        self.end = line.get_end();
        self.next_line = find_next_line(self.text, self.end);
        Some(line)
    }
}

/// The first line with text at or after `from`, which is the end of a line's text or 0.
#[inline]
fn find_next_line(text: &str, from: usize) -> Option<Line<'_>> {
    let bytes = text.as_bytes();
    let [line_feeds, spaces] =
        compute_masks(&bytes[from..], |window| [b'\n', b' '].map(|byte| window.get_lanes(0).equals(byte)));
    let blank_length = (line_feeds | spaces).trailing_ones();
    let start = from + blank_length as usize;
    if *bytes.get(start)? <= b' ' || blank_length as usize == MASK_BYTES {
        return find_line_after_other_whitespace(text, from);
    }
    let (earlier_feeds, later_feeds) = (line_feeds & !(u64::MAX << blank_length), line_feeds >> blank_length);
    let end = if later_feeds != 0 {
        start + later_feeds.trailing_zeros() as usize
    } else {
        find_line_end(bytes, bytes.len().min(from + MASK_BYTES))
    };
    Some(Line {
        text: text[start..end].trim_ascii_end(),
        start,
        indent: (blank_length + earlier_feeds.leading_zeros() - u64::BITS) as usize,
        follows_blank: earlier_feeds & earlier_feeds.wrapping_sub(1) != 0,
    })
}

#[inline]
fn find_line_end(bytes: &[u8], from: usize) -> usize {
    from + measure_run(&bytes[from..], |lanes| !lanes.equals(b'\n'))
}

/// As [`find_next_line`], for tabs and for long runs of whitespace.
#[cold]
fn find_line_after_other_whitespace(text: &str, from: usize) -> Option<Line<'_>> {
    let blanks = &text[from..text.len() - text[from..].trim_ascii_start().len()];
    let start = Some(from + blanks.len()).filter(|&start| start < text.len())?;
    Some(Line {
        text: text[start..find_line_end(text.as_bytes(), start)].trim_ascii_end(),
        start,
        indent: count_columns(blanks.rsplit('\n').next()?),
        follows_blank: blanks.matches('\n').nth(1).is_some(),
    })
}

/// The first line and the whole range of each block of `body`. A block is a line with those indented under it.
pub(super) fn iter_blocks(
    text: &str,
    body: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let text = &text[..body.end];
    let start = text[..body.start].trim_ascii_end().len();
    let mut lines = Lines::from_offset(text, start);
    std::iter::from_fn(move || {
        let header = lines.next()?;
        lines.skip_deeper_than(header.indent);
        Some((header.get_range(), header.start..lines.end))
    })
}

/// The width of leading whitespace. A tab must count for more than a stray space, which readers forgive.
pub(crate) fn count_columns(whitespace: &str) -> usize {
    const TAB_COLUMNS: usize = 8;
    whitespace.bytes().map(|byte| if byte == b'\t' { TAB_COLUMNS } else { 1 }).sum()
}

/// `range` without the whitespace around it.
#[inline]
pub(super) fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let bytes = text.as_bytes();
    let end = range.start + bytes[range.clone()].trim_ascii_end().len();
    end.min(range.start + measure_run(&bytes[range.start..], |lanes| lanes.is_any_of(b" \n\t\r\x0c")))..end
}

/// As [`trim`], or `None` if nothing is left.
pub(super) fn trim_to_nonempty(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    Some(trim(text, range)).filter(|range| !range.is_empty())
}

//! Plain, quoted and block scalars.

use super::{END, SubsetParser, create_node, create_scalar};
use crate::source::{Span, measure_run};
use crate::yaml::node::{Kind, Node};
use crate::yaml::scalar::find_load_error;

impl<'a> SubsetParser<'a> {
    /// Parses a quoted scalar, or the first line of a plain one.
    #[inline]
    pub(super) fn parse_scalar_line(&mut self) -> Option<Node> {
        if matches!(self.get_byte(self.offset), b'\'' | b'"') {
            return self.parse_quoted_scalar(false);
        }
        let start = self.offset;
        self.can_start_plain_scalar().then_some(())?;
        let text = self.scan_plain_line(b":#\n");
        Self::create_plain_scalar(start, text, false)
    }

    pub(super) fn parse_plain_flow_scalar(&mut self) -> Option<Node> {
        let start = self.offset;
        self.can_start_plain_scalar().then_some(())?;
        let text = self.scan_plain_line(b":#\n,[]{}");
        Self::create_plain_scalar(start, text, true)
            .filter(|_| !text.starts_with('?') && !text.ends_with([':', '-']))
    }

    #[inline]
    fn create_plain_scalar(start: usize, text: &str, is_flow: bool) -> Option<Node> {
        let is_ordinary = !text.is_empty() && find_load_error(text).is_none();
        is_ordinary.then(|| create_node(start, start + text.len(), is_flow, create_scalar(text, true)))
    }

    #[inline]
    fn can_start_plain_scalar(&self) -> bool {
        match self.get_byte(self.offset) {
            b'-' | b'?' => {
                self.get_byte(self.offset + 1).is_ascii_alphanumeric() || self.get_rest().starts_with(b"--")
            }
            b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|' | b'>' | b'%' | b'@'
            | b'`' | b':' => false,
            // It may be a byte order mark.
            byte => byte != 0xef,
        }
    }

    /// Moves to the first of `stops` that ends a plain scalar, and returns the text before it.
    #[inline]
    fn scan_plain_line<const N: usize>(&mut self, stops: &[u8; N]) -> &'a str {
        let start = self.offset;
        loop {
            self.offset += measure_run(self.get_rest(), |lanes| !lanes.is_any_of(stops));
            let is_text = match self.get_byte(self.offset) {
                b':' => !self.is_blank(self.offset + 1),
                b'#' => self.get_byte(self.offset - 1) != b' ',
                _ => false,
            };
            if !is_text {
                return self.text[start..self.offset].trim_ascii_end();
            }
            self.offset += 1;
        }
    }

    /// Adds the continuation lines of a plain scalar, and moves to the next content.
    #[inline]
    pub(super) fn finish_scalar(&mut self, mut scalar: Node, parent_column: isize) -> Option<Node> {
        let Kind::Scalar { text, is_plain: true } = &mut scalar.kind else {
            return self.finish_line().map(|()| scalar);
        };
        loop {
            (self.get_byte(self.offset) != b':').then_some(())?;
            let line_count = self.skip_whitespace();
            if self.get_byte(self.offset) == b'#' {
                self.skip_to_content();
                return Some(scalar);
            }
            if self.column <= parent_column {
                return Some(scalar);
            }
            let start = self.offset;
            let line = self.scan_plain_line(b":#\n");
            text.extend(fold_line_ends(line_count));
            text.push_str(line);
            scalar.span = Span::new(scalar.span.start(), start + line.len());
        }
    }

    pub(super) fn parse_quoted_scalar(&mut self, is_flow: bool) -> Option<Node> {
        let (start, quote) = (self.offset, self.get_byte(self.offset));
        self.offset += 1;
        self.buffer.clear();
        loop {
            let run_start = self.offset;
            self.offset += measure_run(self.get_rest(), |lanes| !lanes.is_any_of(&[quote, b'\\', b'\n']));
            let run = &self.text[run_start..self.offset];
            let (character, length) = match (quote, self.get_rest()) {
                (_, []) => return None,
                (_, [b'\n', ..]) => {
                    let line_count = self.skip_whitespace();
                    (self.column != END).then_some(())?;
                    self.buffer.push_str(run.trim_ascii_end());
                    self.buffer.extend(fold_line_ends(line_count));
                    continue;
                }
                (b'\'', [b'\'', b'\'', ..]) => ('\'', 2),
                (b'\'', [b'\\', ..]) => ('\\', 1),
                (_, [b'\\', b'n', ..]) => ('\n', 2),
                (_, [b'\\', escaped @ (b'\\' | b'"'), ..]) => (char::from(*escaped), 2),
                (_, [b'\\', ..]) => return None,
                _ => {
                    self.offset += 1;
                    if !self.buffer.is_empty() {
                        self.buffer.push_str(run);
                    }
                    let text = if self.buffer.is_empty() { run } else { &self.buffer };
                    let scalar = create_node(start, self.offset, is_flow, create_scalar(text, false));
                    self.skip_spaces();
                    return Some(scalar);
                }
            };
            self.buffer.push_str(run);
            self.buffer.push(character);
            self.offset += length;
        }
    }

    pub(super) fn parse_block_scalar(&mut self, parent_column: isize) -> Option<Node> {
        let start = self.offset;
        let is_folded = self.get_byte(start) == b'>';
        let is_stripped = self.get_byte(self.offset + 1) == b'-';
        self.offset += 1 + usize::from(is_stripped);
        (self.get_byte(self.offset) == b'\n' && self.skip_whitespace() == 1).then_some(())?;
        (self.column > parent_column).then_some(())?;
        let column = self.column;
        let (mut line_count, mut was_indented) = (0, true);
        self.buffer.clear();
        let end = loop {
            let is_indented = self.column > column;
            if is_folded && !is_indented && !was_indented {
                self.buffer.extend(fold_line_ends(line_count));
            } else {
                self.buffer.extend(std::iter::repeat_n('\n', line_count));
            }
            self.offset += measure_run(self.get_rest(), |lanes| !lanes.equals(b'\n'));
            let line_end = self.offset;
            self.buffer.push_str(&self.text[self.line_start + column.cast_unsigned()..line_end]);
            (line_count, was_indented) = (self.skip_whitespace(), is_indented);
            // Spaces on a blank line may be content, and a missing last line end changes the value.
            let blank_end = if self.offset == self.text.len() { self.offset } else { self.line_start };
            (line_count > 0 && blank_end - line_end == line_count).then_some(())?;
            if self.column < column {
                break self.text[..line_end].trim_ascii_end().len();
            }
        };
        self.buffer.extend((!is_stripped).then_some('\n'));
        self.skip_to_content();
        Some(create_node(start, end, false, create_scalar(&self.buffer, false)))
    }
}

/// One line end is a space, and each further one is a line end.
fn fold_line_ends(line_count: usize) -> impl Iterator<Item = char> {
    if line_count == 1 { std::iter::repeat_n(' ', 1) } else { std::iter::repeat_n('\n', line_count - 1) }
}

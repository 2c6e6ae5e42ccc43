//! A fast path for the YAML that nearly all docs are written in: block and flow collections of plain,
//! quoted and block scalars.
//!
//! It reports no error. Anchors, tags, tabs, repeated keys and all invalid text give `None`, and the
//! general parser then reads the whole text. Both must build the same tree.

mod scalars;

use compact_str::CompactString;

use super::node::{Entry, Kind, Node, has_repeated_name};
use super::parse::MAX_DEPTH;
use crate::source::{Span, measure_run};

/// YAML limits a key to 1024 characters.
const MAX_KEY_BYTES: usize = 1000;
/// The column of the end of a document.
const END: isize = -1;

pub(super) fn parse_documents(text: &str) -> Option<Vec<Node>> {
    if memchr::memchr2(b'\t', b'\r', text.as_bytes()).is_some() {
        return None;
    }
    let mut parser = SubsetParser {
        text,
        offset: 0,
        line_start: 0,
        column: 0,
        depth: 0,
        items: Vec::with_capacity(32),
        entries: Vec::with_capacity(64),
        buffer: String::new(),
    };
    let mut documents = Vec::new();
    parser.skip_to_content();
    while parser.offset < text.len() {
        if parser.column == END {
            parser.get_rest().starts_with(b"---").then_some(())?;
            parser.offset += 3;
            parser.finish_line()?;
        }
        (parser.column != END).then_some(())?;
        documents.push(parser.parse_block_node(END)?);
        (parser.column == END).then_some(())?;
    }
    Some(documents)
}

struct SubsetParser<'a> {
    text: &'a str,
    offset: usize,
    line_start: usize,
    /// The indentation of the content at `offset`, once a node has been parsed.
    column: isize,
    depth: usize,
    /// The children of all open collections.
    items: Vec<Node>,
    entries: Vec<Entry>,
    /// The value of a scalar that differs from its source text.
    buffer: String,
}

fn create_node(start: usize, end: usize, is_flow: bool, kind: Kind) -> Node {
    Node { span: Span::new(start, end), is_shared: false, is_tagged: false, is_flow, kind }
}

fn create_scalar(text: &str, is_plain: bool) -> Kind {
    Kind::Scalar { text: CompactString::new(text), is_plain }
}

impl<'a> SubsetParser<'a> {
    fn get_rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The end of the text reads as a line end.
    fn get_byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    fn is_blank(&self, offset: usize) -> bool {
        matches!(self.get_byte(offset), b' ' | b'\n')
    }

    fn is_at_indicator(&self, indicator: u8) -> bool {
        self.get_byte(self.offset) == indicator && self.is_blank(self.offset + 1)
    }

    fn is_at_document_marker(&self) -> bool {
        self.offset == self.line_start
            && matches!(self.get_rest(), [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
            && self.is_blank(self.offset + 3)
    }

    #[inline]
    fn skip_spaces(&mut self) {
        self.offset += measure_run(self.get_rest(), |lanes| lanes.equals(b' '));
    }

    /// Skips spaces and line ends, and returns the number of line ends.
    #[inline]
    fn skip_whitespace(&mut self) -> usize {
        let mut line_count = 0;
        loop {
            match self.get_rest().first() {
                Some(b'\n') => {
                    self.offset += 1;
                    self.line_start = self.offset;
                    line_count += 1;
                }
                Some(b' ') => {}
                _ => break,
            }
            self.skip_spaces();
        }
        let is_at_end = self.offset == self.text.len() || self.is_at_document_marker();
        self.column = if is_at_end { END } else { (self.offset - self.line_start).cast_signed() };
        line_count
    }

    #[inline]
    fn skip_to_content(&mut self) {
        self.skip_whitespace();
        while self.get_byte(self.offset) == b'#' {
            self.offset += measure_run(self.get_rest(), |lanes| !lanes.equals(b'\n'));
            self.skip_whitespace();
        }
    }

    /// Moves to the next content, which must be on a later line.
    fn finish_line(&mut self) -> Option<()> {
        let line_start = self.line_start;
        self.skip_to_content();
        (self.line_start > line_start || self.offset == self.text.len()).then_some(())
    }

    /// Parses a node that starts a line or follows a dash.
    fn parse_block_node(&mut self, parent_column: isize) -> Option<Node> {
        let column = (self.offset - self.line_start).cast_signed();
        match self.get_byte(self.offset) {
            b'-' if self.is_blank(self.offset + 1) => self.parse_block_sequence(column),
            b'[' | b'{' => self.parse_inline_node(parent_column),
            b'|' | b'>' if parent_column != END => self.parse_inline_node(parent_column),
            _ => {
                let line_start = self.line_start;
                let scalar = self.parse_scalar_line()?;
                if self.is_at_indicator(b':') && self.line_start == line_start {
                    self.parse_block_mapping(column, scalar)
                } else {
                    (parent_column != END).then_some(())?;
                    self.finish_scalar(scalar, parent_column)
                }
            }
        }
    }

    fn parse_block_sequence(&mut self, column: isize) -> Option<Node> {
        let (start, first_item) = (self.offset, self.items.len());
        self.enter_collection()?;
        loop {
            self.offset += 1;
            self.skip_to_content();
            (self.column > column).then_some(())?;
            let item = self.parse_block_node(column)?;
            self.items.push(item);
            if self.column != column || !self.is_at_indicator(b'-') {
                break;
            }
        }
        (self.column <= column).then_some(())?;
        let end = self.items.last()?.span.end();
        Some(create_node(start, end, false, self.close_sequence(first_item)))
    }

    /// `offset` is at the colon after `key`.
    fn parse_block_mapping(&mut self, column: isize, mut key: Node) -> Option<Node> {
        let (start, first_entry) = (key.span.start(), self.entries.len());
        self.enter_collection()?;
        loop {
            (self.offset - key.span.start() < MAX_KEY_BYTES).then_some(())?;
            self.offset += 1;
            let (after_colon, line_start) = (self.offset, self.line_start);
            self.skip_to_content();
            let value = if self.line_start == line_start && self.column != END {
                self.parse_inline_node(column)?
            } else if self.column > column {
                self.parse_block_node(column)?
            } else if self.column == column && self.is_at_indicator(b'-') {
                self.parse_block_sequence(column)?
            } else {
                create_node(after_colon, after_colon, false, create_scalar("", true))
            };
            self.entries.push(Entry { key, value });
            if self.column < column {
                break;
            }
            let line_start = self.line_start;
            (self.column == column).then_some(())?;
            key = self.parse_scalar_line()?;
            (self.is_at_indicator(b':') && self.line_start == line_start).then_some(())?;
        }
        let end = self.entries.last()?.value.span.end();
        Some(create_node(start, end, false, self.close_mapping(first_entry)?))
    }

    fn enter_collection(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())
    }

    fn close_sequence(&mut self, first_item: usize) -> Kind {
        self.depth -= 1;
        Kind::Sequence(self.items.drain(first_item..).collect())
    }

    fn close_mapping(&mut self, first_entry: usize) -> Option<Kind> {
        self.depth -= 1;
        let entries: Box<[Entry]> = self.entries.drain(first_entry..).collect();
        (!has_repeated_name(&entries)).then_some(Kind::Mapping(entries))
    }

    /// Parses a node that is no block collection, and moves to the next content.
    #[inline]
    fn parse_inline_node(&mut self, parent_column: isize) -> Option<Node> {
        match self.get_byte(self.offset) {
            b'[' | b'{' => {
                let collection = self.parse_flow_node()?;
                self.finish_line().map(|()| collection)
            }
            b'|' | b'>' => self.parse_block_scalar(parent_column),
            _ => {
                let scalar = self.parse_scalar_line()?;
                self.finish_scalar(scalar, parent_column)
            }
        }
    }

    fn skip_to_flow_content(&mut self) -> Option<u8> {
        self.skip_to_content();
        (self.column != END).then(|| self.get_byte(self.offset))
    }

    fn parse_flow_node(&mut self) -> Option<Node> {
        let start = self.offset;
        let closer = match self.get_byte(start) {
            b'[' => b']',
            b'{' => b'}',
            b'\'' | b'"' => return self.parse_quoted_scalar(true),
            _ => return self.parse_plain_flow_scalar(),
        };
        let (first_item, first_entry) = (self.items.len(), self.entries.len());
        self.enter_collection()?;
        self.offset += 1;
        while self.skip_to_flow_content()? != closer {
            let line_start = self.line_start;
            let node = self.parse_flow_node()?;
            if closer == b']' {
                self.items.push(node);
            } else {
                let is_key = node.get_text().is_some() && node.span.len() < MAX_KEY_BYTES;
                (is_key && self.get_byte(self.offset) == b':' && self.line_start == line_start)
                    .then_some(())?;
                self.offset += 1;
                self.skip_to_flow_content()?;
                let value = self.parse_flow_node()?;
                self.entries.push(Entry { key: node, value });
            }
            match self.skip_to_flow_content()? {
                b',' => self.offset += 1,
                next => (next == closer).then_some(())?,
            }
        }
        self.offset += 1;
        let kind =
            if closer == b']' { self.close_sequence(first_item) } else { self.close_mapping(first_entry)? };
        Some(create_node(start, self.offset, true, kind))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::parse_documents;
    use crate::yaml::parse_without_shortcuts;

    #[test]
    fn common_forms_take_the_fast_path() {
        let text = "---\n# note\na:\n- b: c  # why\n  d: [e, 'f''g', {h: \"i\\n\"}]\n- long\n  text\n\n  more\n\
                    j: >-\n  k\n  l\n\n   m\nn: |\n  o\np:\nq: http://r#s\n";
        assert_eq!(parse_documents(text), Some(parse_without_shortcuts(text).unwrap().documents));
    }

    const PIECES: [&str; 30] = [
        "\n", "\n", "\n  ", "\n  ", "\n    ", " ", "a", "b", "é", "k: ", "l: ", "m:", "- ", "-", ":", "#",
        " #", "[", "]", "{", "}", ", ", "'", "\"", "\\", "|", ">", "---", "=", "?",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn both_parsers_build_the_same_tree(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12)) {
            let text = format!("r: {}\n", pieces.concat());
            if let Some(documents) = parse_documents(&text) {
                prop_assert_eq!(Ok(documents), parse_without_shortcuts(&text).map(|stream| stream.documents));
            }
        }
    }
}

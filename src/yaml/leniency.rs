//! Lets the YAML 1.2 parser read what Ansible's accepts, and maps its markers back to bytes.
//!
//! Ansible's parser takes any indentation inside quotes and brackets, and a comment that touches
//! the token before it. Where such text is rejected, spaces that change no value are added to a
//! copy of the text, and the copy is parsed instead.

use std::borrow::Cow;

use saphyr_parser::{Marker, ScanError};

use super::scalar::find_quoted_end;
use super::style::{find_line_end, find_line_start};
use crate::source::Span;

/// Deeper than the block around any real continuation line.
const PADDING: usize = 96;
const MAX_PADS: usize = 100_000;

pub(super) struct PaddedText<'a> {
    original: &'a str,
    /// The offsets in `original` before which spaces stand, in order.
    pads: Vec<usize>,
    text: Cow<'a, str>,
    /// After each pad and each wide character: the parser's index, and the offset in `original`.
    checkpoints: Vec<(usize, usize)>,
    /// The last quoted scalar that was padded.
    quoted: Option<Span>,
}

impl<'a> PaddedText<'a> {
    pub(super) fn new(original: &'a str) -> Self {
        let mut padded =
            Self { original, pads: Vec::new(), text: original.into(), checkpoints: Vec::new(), quoted: None };
        if !original.is_ascii() {
            padded.rebuild();
        }
        padded
    }

    pub(super) fn get_text(&self) -> &str {
        &self.text
    }

    fn rebuild(&mut self) {
        let mut text = String::with_capacity(self.original.len() + self.pads.len() * PADDING);
        let mut pads = self.pads.iter().peekable();
        let mut index = 0;
        self.checkpoints.clear();
        for (offset, character) in self.original.char_indices() {
            while pads.next_if_eq(&&offset).is_some() {
                text.extend([' '; PADDING]);
                index += PADDING;
                self.checkpoints.push((index, offset));
            }
            text.push(character);
            index += 1;
            if !character.is_ascii() {
                self.checkpoints.push((index, offset + character.len_utf8()));
            }
        }
        self.text = text.into();
    }

    /// The byte of the original text at a marker, which counts characters of the copy.
    pub(super) fn map_offset(&self, marker: &Marker) -> usize {
        let passed = self.checkpoints.partition_point(|&(index, _)| index <= marker.index());
        let (index, offset) = passed.checked_sub(1).map_or((0, 0), |last| self.checkpoints[last]);
        let limit = self.checkpoints.get(passed).map_or(self.original.len(), |&(_, next)| next);
        self.original.floor_char_boundary((offset + marker.index() - index).min(limit))
    }

    /// Pads the location of `error`, if it is one that Ansible accepts.
    pub(super) fn pad_error(&mut self, error: &ScanError) -> bool {
        let at = self.map_offset(error.marker());
        let before = self.pads.len();
        match error.info() {
            "invalid indentation in quoted scalar" => {
                let Some(end) = find_quoted_end(self.original, at) else { return false };
                self.quoted = Some(Span::new(at, end));
                self.pads.extend(self.original[at..end].match_indices('\n').map(|(line, _)| at + line + 1));
            }
            "invalid indentation" | "invalid indentation in flow construct" => {
                self.pads.push(find_line_start(self.original, at));
            }
            "comments must be separated from other tokens by whitespace" => self.pads.push(at),
            _ => return false,
        }
        self.pads.sort_unstable();
        self.pads.dedup();
        if self.pads.len() > MAX_PADS {
            return false;
        }
        self.rebuild();
        self.pads.len() > before
    }

    /// The opening quote that causes an error at `at`: a missing quote shows only after the next one.
    pub(super) fn find_unclosed_quote(&self, at: usize) -> Option<usize> {
        self.quoted.filter(|quoted| at <= find_line_end(self.original, quoted.end())).map(Span::start)
    }
}

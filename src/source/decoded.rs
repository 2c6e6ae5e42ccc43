//! Text with its escapes decoded, and the map from each of its bytes to the file.

use std::borrow::Cow;
use std::ops::Range;

use super::Span;

/// Source text that does not stand for itself.
#[derive(Clone, Copy, Debug)]
pub struct Escape {
    pub length: usize,
    /// `None` for a line continuation.
    pub character: Option<char>,
}

impl Escape {
    pub fn new(length: usize, character: char) -> Self {
        Self { length, character: Some(character) }
    }
}

/// How a format writes escapes.
#[derive(Clone, Copy, Debug)]
pub struct EscapeSyntax {
    /// The ASCII bytes that can start an escape.
    pub start_bytes: [u8; 2],
    /// Parses the escape at the start of its argument.
    pub parse: fn(&str) -> Option<Escape>,
}

impl EscapeSyntax {
    pub const NONE: Self = Self { start_bytes: [0, 0], parse: |_| None };

    pub fn decode(self, source_text: &str) -> Cow<'_, str> {
        DecodedText::decode(source_text, Span::new(0, source_text.len()), self).text
    }
}

/// Verbatim text, or one escape.
#[derive(Clone, Copy, Debug)]
struct Run {
    decoded_start: usize,
    source: Span,
    is_escape: bool,
}

/// Ranges are bytes of the decoded text; spans are bytes of the file.
#[derive(Clone, Debug)]
pub struct DecodedText<'a> {
    text: Cow<'a, str>,
    source_start: usize,
    /// Empty if the text is verbatim.
    runs: Vec<Run>,
}

impl<'a> DecodedText<'a> {
    pub fn new_verbatim(file: &'a str, span: Span) -> Self {
        Self { text: Cow::Borrowed(span.slice_text(file)), source_start: span.start(), runs: Vec::new() }
    }

    /// Allocates only if `span` has a byte that can start an escape.
    pub fn decode(file: &'a str, span: Span, syntax: EscapeSyntax) -> Self {
        let [first, second] = syntax.start_bytes;
        match memchr::memchr2(first, second, span.slice_text(file).as_bytes()) {
            None => Self::new_verbatim(file, span),
            Some(_) => Self::concatenate(file, span.start(), [(span, syntax)]),
        }
    }

    /// Joins `parts`, which are in file order and start at `source_start`.
    pub fn concatenate(
        file: &str,
        source_start: usize,
        parts: impl IntoIterator<Item = (Span, EscapeSyntax)>,
    ) -> Self {
        let mut decoded = Self { text: Cow::Owned(String::new()), source_start, runs: Vec::new() };
        for (span, EscapeSyntax { start_bytes: [first, second], parse }) in parts {
            decoded.text.to_mut().reserve(span.len());
            let (mut copied, mut offset) = (span.start(), span.start());
            while let Some(distance) = memchr::memchr2(first, second, &file.as_bytes()[offset..span.end()]) {
                offset += distance;
                let Some(Escape { length, character }) = parse(&file[offset..span.end()]) else {
                    offset += 1;
                    continue;
                };
                decoded.push_run(Span::new(copied, offset), &file[copied..offset], false);
                copied = offset + length;
                if let Some(character) = character {
                    decoded.push_run(Span::new(offset, copied), character.encode_utf8(&mut [0; 4]), true);
                }
                offset = copied;
            }
            decoded.push_run(Span::new(copied, span.end()), &file[copied..span.end()], false);
        }
        decoded
    }

    fn push_run(&mut self, source: Span, text: &str, is_escape: bool) {
        if !text.is_empty() {
            self.runs.push(Run { decoded_start: self.text.len(), source, is_escape });
            self.text.to_mut().push_str(text);
        }
    }

    pub fn get_text(&self) -> &str {
        &self.text
    }

    /// The last run that starts before `offset`, or at it if `is_inclusive`.
    fn find_run(&self, offset: usize, is_inclusive: bool) -> Run {
        let count = self.runs.partition_point(|run| run.decoded_start < offset + usize::from(is_inclusive));
        self.runs.get(count.saturating_sub(1)).copied().unwrap_or_else(|| Run {
            decoded_start: 0,
            source: Span::new(self.source_start, self.source_start + self.text.len()),
            is_escape: false,
        })
    }

    /// The span of the file that decodes to `range`.
    pub fn to_source(&self, range: Range<usize>) -> Span {
        let map_offset = |offset: usize, run: Run| match offset - run.decoded_start {
            distance if run.is_escape && distance > 0 => run.source.end(),
            distance => run.source.start() + distance,
        };
        let end = map_offset(range.end, self.find_run(range.end, false));
        if range.is_empty() {
            return Span::empty(end);
        }
        Span::new(map_offset(range.start, self.find_run(range.start, true)), end)
    }

    /// The offset in the decoded text of the byte at `file_offset`.
    pub fn to_decoded(&self, file_offset: usize) -> usize {
        let count = self.runs.partition_point(|run| run.source.start() <= file_offset);
        let offset = match count.checked_sub(1).map(|index| self.runs[index]) {
            Some(run) if run.is_escape && file_offset < run.source.end() => run.decoded_start,
            Some(run) if run.is_escape => {
                self.runs.get(count).map_or(self.text.len(), |next| next.decoded_start)
            }
            Some(run) => run.decoded_start + (file_offset - run.source.start()).min(run.source.len()),
            None if self.runs.is_empty() => file_offset.saturating_sub(self.source_start),
            None => 0,
        };
        offset.min(self.text.len())
    }

    /// Replaces non-ASCII characters that are not escaped, given the character before each.
    pub fn replace_characters(self, replace: impl Fn(Option<char>, char) -> Option<char>) -> Self {
        if self.text.is_ascii() {
            return self;
        }
        let text = Cow::Owned(String::with_capacity(self.text.len()));
        let mut replaced = Self { text, source_start: self.source_start, runs: Vec::new() };
        for index in 0..self.runs.len().max(1) {
            let run = self.runs.get(index).copied().unwrap_or_else(|| self.find_run(0, true));
            let end = self.runs.get(index + 1).map_or(self.text.len(), |next| next.decoded_start);
            let text = &self.text[run.decoded_start..end];
            let to_span = |start, end| Span::new(run.source.start() + start, run.source.start() + end);
            let mut copied = 0;
            for (offset, character) in
                text.char_indices().filter(|(_, next)| !run.is_escape && !next.is_ascii())
            {
                let previous = text[copied..offset].chars().next_back().or(replaced.text.chars().next_back());
                if let Some(replacement) = replace(previous, character) {
                    replaced.push_run(to_span(copied, offset), &text[copied..offset], false);
                    copied = offset + character.len_utf8();
                    replaced.push_run(to_span(offset, copied), replacement.encode_utf8(&mut [0; 4]), true);
                }
            }
            replaced.push_run(to_span(copied, run.source.len()), &text[copied..], run.is_escape);
        }
        replaced
    }
}

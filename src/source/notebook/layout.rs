//! The location of each cell's source in a notebook's JSON, which serde has already validated.

use serde::de::IgnoredAny;

use super::Cell;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Layout {
    /// Sorted pairs of a Python offset and its JSON offset. Up to the next pair, both advance equally.
    anchors: Vec<(usize, usize)>,
    /// Each cell's start, and the JSON text that ends a line in it and starts the next.
    line_breaks: Vec<(usize, String)>,
}

impl Layout {
    pub fn build(json: &str, cells: &[Cell]) -> Self {
        let mut layout = Self::default();
        let cell_spans = find_member(json, skip_whitespace(json, 0), "cells")
            .map_or_else(Vec::new, |cells| list_children(json, cells.start()));
        for cell in cells {
            let source =
                cell_spans.get(cell.index).and_then(|span| find_member(json, span.start(), "source"));
            let Some(source) = source else { continue };
            let is_array = source.slice_text(json).starts_with('[');
            let literals = if is_array { list_children(json, source.start()) } else { vec![source] };
            let line_break = match literals[..] {
                _ if !is_array => r"\n".into(),
                [first, second, ..] => format!("\\n\"{}\"", &json[first.end()..second.start()]),
                _ => format!(
                    "\\n\",{}\"",
                    &json[source.start() + 1..skip_whitespace(json, source.start() + 1)]
                ),
            };
            layout.line_breaks.push((cell.span.start(), line_break));
            let mut offset = cell.span.start();
            for literal in literals {
                offset = layout.add_literal(json, literal, offset);
            }
        }
        layout
    }

    /// Adds the anchors of a string whose value starts at `offset`, and returns the end of that value.
    fn add_literal(&mut self, json: &str, literal: Span, mut offset: usize) -> usize {
        let (mut json_offset, json_end) = (literal.start() + 1, literal.end() - 1);
        loop {
            self.anchors.push((offset, json_offset));
            let Some(plain_length) = json[json_offset..json_end].find('\\') else {
                return offset + json_end - json_offset;
            };
            let (escape_length, character_length) = measure_escape(&json[json_offset + plain_length..]);
            json_offset += plain_length + escape_length;
            offset += plain_length + character_length;
        }
    }

    /// An `offset` between two strings of an array maps into the second, so that an edit which removes a
    /// line break also removes the array separator after it.
    pub fn to_json_offset(&self, offset: usize) -> usize {
        let preceding = &self.anchors[..self.anchors.partition_point(|anchor| anchor.0 <= offset)];
        preceding.last().map_or(0, |(start, json_start)| json_start + offset - start)
    }

    pub fn get_line_break(&self, offset: usize) -> &str {
        let preceding = &self.line_breaks[..self.line_breaks.partition_point(|cell| cell.0 <= offset)];
        preceding.last().map_or(r"\n", |(_, line_break)| line_break)
    }
}

/// The lengths of the escape at the start of `json`, and of its character in UTF-8.
fn measure_escape(json: &str) -> (usize, usize) {
    let code_unit =
        json.strip_prefix("\\u").and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
    match code_unit.map(char::from_u32) {
        None => (2, 1),
        Some(Some(character)) => (6, character.len_utf8()),
        // A surrogate pair.
        Some(None) => (12, 4),
    }
}

fn skip_whitespace(json: &str, offset: usize) -> usize {
    json.len() - json[offset..].trim_ascii_start().len()
}

/// The elements of the array at `start`, or the alternating keys and values of the object there.
fn list_children(json: &str, start: usize) -> Vec<Span> {
    let mut children = Vec::new();
    let mut offset = start;
    while matches!(json.as_bytes().get(offset), Some(b'[' | b'{' | b',' | b':')) {
        let child_start = skip_whitespace(json, offset + 1);
        let mut values = serde_json::Deserializer::from_str(&json[child_start..]).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { break };
        let child_end = child_start + values.byte_offset();
        children.push(Span::new(child_start, child_end));
        offset = skip_whitespace(json, child_end);
    }
    children
}

fn find_member(json: &str, object_start: usize, name: &str) -> Option<Span> {
    let has_name =
        |key: Span| serde_json::from_str::<String>(key.slice_text(json)).is_ok_and(|key| key == name);
    let children = list_children(json, object_start);
    children.as_chunks().0.iter().find(|[key, _]| has_name(*key)).map(|&[_, value]| value)
}

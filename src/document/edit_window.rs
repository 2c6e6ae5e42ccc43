//! The source text around nearby edits, which shows their effect without decoding the whole region.

use crate::source::{Edit, EscapeSyntax, Span};

/// Longer than any escape.
const CONTEXT_BYTES: usize = 128;

/// The parts alternate between unchanged text and the text of an edit, and start and end with unchanged text.
pub(super) struct EditWindow<'a> {
    pub old_parts: Vec<&'a str>,
    pub new_parts: Vec<&'a str>,
}

/// Whether two consecutive edits belong in one window.
pub(super) fn are_near(first: &Edit, second: &Edit) -> bool {
    second.span.start() <= first.span.end() + CONTEXT_BYTES
}

impl<'a> EditWindow<'a> {
    /// `None` unless `edits`, which are sorted and disjoint, are inside `content`.
    pub fn new(text: &'a str, content: Span, edits: &'a [Edit]) -> Option<Self> {
        let edited =
            Some(edits.first()?.span.extend_to(edits.last()?.span)).filter(|&span| content.contains(span))?;
        // The window is cut only after a character that leaves no escape or run of quotes open.
        const OPENERS: [char; 3] = ['\\', '"', '\''];
        let start =
            text.floor_char_boundary(edited.start().saturating_sub(CONTEXT_BYTES)).max(content.start());
        let mut start = content.start() + text[content.start()..start].trim_end_matches(OPENERS).len();
        let end = text.ceil_char_boundary(edited.end() + CONTEXT_BYTES).min(content.end());
        let mut rest = text[end..content.end()].trim_start_matches(OPENERS).chars();
        rest.next();
        let end = content.end() - rest.as_str().len();

        let (mut old_parts, mut new_parts) = (Vec::new(), Vec::new());
        for edit in edits {
            let unchanged = &text[start..edit.span.start()];
            old_parts.extend([unchanged, edit.span.slice_text(text)]);
            new_parts.extend([unchanged, &edit.text]);
            start = edit.span.end();
        }
        old_parts.push(&text[start..end]);
        new_parts.push(&text[start..end]);
        Some(Self { old_parts, new_parts })
    }

    /// Whether each part decodes in the window as it does alone, before and after the edits.
    /// If not, an edit splits an escape or forms one with the text beside it.
    pub fn preserves_escapes(&self, syntax: EscapeSyntax) -> bool {
        [&self.old_parts, &self.new_parts].into_iter().all(|parts| {
            syntax.decode(&parts.concat()) == parts.iter().map(|part| syntax.decode(part)).collect::<String>()
        })
    }

    /// Whether the edits increase `count` of the window's text.
    pub fn increases_count(&self, count: impl Fn(&str) -> usize) -> bool {
        count(&self.new_parts.concat()) > count(&self.old_parts.concat())
    }
}

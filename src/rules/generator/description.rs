//! One documentation region, decoded, with the queries that the generator rules share.

use std::cell::OnceCell;
use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::docstring::markup::{BlockKind, InlineKind, Markup};
use crate::document::{Document, RegionKind};
use crate::registry::Rule;
use crate::rules::TextContext;
use crate::source::{DecodedText, Edit, Span};

const MAX_URL_BYTES: usize = 400;

/// Ranges and offsets are bytes of the decoded text.
pub(super) struct Description<'a> {
    document: &'a dyn Document,
    /// A remark on code. Generated Go documents its declarations in plain comments, which are not remarks.
    pub is_comment: bool,
    pub kind: RegionKind,
    decoded: DecodedText<'a>,
    markup: OnceCell<Markup>,
    lowercase: OnceCell<String>,
}

/// The documentation regions that contain the sorted file `offsets`, each once.
pub(super) fn iter_descriptions<'a>(
    context: &'a TextContext<'a, '_>,
    offsets: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Description<'a>> {
    let mut end = 0;
    offsets.filter_map(move |offset| {
        let region = (offset >= end).then(|| context.document.find_region(offset))?;
        end = region.span.end();
        // Ansible's documentation is YAML in a string, and its examples are code.
        let is_embedded_yaml = region.kind == RegionKind::Description && context.python.is_some();
        (context.is_documentation(region) && !is_embedded_yaml).then(|| Description {
            document: context.document,
            is_comment: region.kind == RegionKind::Comment
                && (context.python.is_some() || !context.is_generated()),
            kind: region.kind,
            decoded: context.document.decode_region(region),
            markup: OnceCell::new(),
            lowercase: OnceCell::new(),
        })
    })
}

impl Description<'_> {
    pub fn get_text(&self) -> &str {
        self.decoded.get_text()
    }

    fn get_markup(&self) -> &Markup {
        self.markup.get_or_init(|| Markup::scan(self.get_text()))
    }

    pub fn is_in_prose_block(&self, offset: usize) -> bool {
        self.get_markup().find_block(offset).is_some_and(|block| block.kind == BlockKind::Prose)
    }

    /// In a code block, a code span or a role.
    pub fn is_in_code(&self, offset: usize) -> bool {
        let inline = self.get_markup().find_inline(offset);
        let is_in_label =
            |kind: &InlineKind| matches!(kind, InlineKind::Link { label, .. } if label.contains(&offset));
        !self.is_in_prose_block(offset) || inline.is_some_and(|inline| !is_in_label(&inline.kind))
    }

    pub fn is_in_url(&self, offset: usize) -> bool {
        let before = &self.get_text()
            [self.get_text().ceil_char_boundary(offset.saturating_sub(MAX_URL_BYTES))..offset];
        before
            .rsplit(char::is_whitespace)
            .next()
            .is_some_and(|word| word.contains("://") || word.contains("www."))
    }

    /// Whether the text contains one of the lowercase `stems`, in any letter case.
    pub fn mentions_any(&self, stems: &[&str]) -> bool {
        let lowercase = self.lowercase.get_or_init(|| self.get_text().to_ascii_lowercase());
        stems.iter().any(|stem| lowercase.contains(stem))
    }

    pub fn get_span(&self, range: Range<usize>) -> Span {
        self.decoded.to_source(range)
    }

    pub fn create_edit(&self, range: Range<usize>, replacement: &str) -> Option<Edit> {
        self.document.encode_edit(self.get_span(range), replacement)
    }

    pub fn create_diagnostic(&self, rule: Rule, range: Range<usize>, message: String) -> Diagnostic {
        let span = self.get_span(range);
        Diagnostic::new(rule, span, message).with_subject(self.document.get_subject(span.start()))
    }
}

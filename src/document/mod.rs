//! The documentation regions of a file, whatever its type, and the check that an edit stays inside one.

mod comments;
mod edit_window;
mod json;
mod markdown;
mod python;
mod text;
mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use self::python::PythonDocument;
pub use self::text::{DocumentError, TextDocument, is_supported_text_file};
use crate::diagnostic::Fix;
use crate::source::{DecodedText, Edit, SourceFile, Span};
use crate::syntax::ParsedModule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// A Python docstring, or a documentation comment such as `/** */` or `///`.
    Docstring,
    /// Any other comment.
    Comment,
    /// A description in JSON or YAML, or Ansible's documentation.
    Description,
    /// A paragraph, heading, list item or table cell of a Markdown file.
    Markdown,
    /// A Python string that the program can use. Only an unsafe fix may edit it.
    RuntimeString,
    /// Text that no fix may edit.
    Code,
}

/// One unit of text: an entry of a docstring, the prose between entries, a comment or a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextRegion {
    /// Without the quotes or the comment delimiters around the text.
    pub span: Span,
    pub kind: RegionKind,
}

impl TextRegion {
    fn new_code(offset: usize) -> Self {
        Self { span: Span::empty(offset), kind: RegionKind::Code }
    }

    pub fn is_documentation(self) -> bool {
        !matches!(self.kind, RegionKind::RuntimeString | RegionKind::Code)
    }
}

/// A file as the text rules and the fix guard see it. Offsets and spans are bytes of the source text.
pub trait Document {
    fn get_source(&self) -> &Arc<SourceFile>;

    /// May parse the file, so callers search the source text first. Calls in file order take linear time.
    fn find_region(&self, offset: usize) -> TextRegion;

    /// The text of `region` without escapes, entities and comment leaders.
    fn decode_region(&self, region: TextRegion) -> DecodedText<'_>;

    /// The source text that decodes to `text` in the region at `offset`.
    fn escape_text(&self, offset: usize, text: &str) -> String;

    /// An edit after which `span` decodes to `text`; `None` if the region cannot represent the text.
    fn encode_edit(&self, span: Span, text: &str) -> Option<Edit> {
        Some(Edit::new(span, self.escape_text(span.start(), text)))
    }

    /// For each fix, whether its edits stay in their regions and change no text beside them.
    fn validate_fixes(&self, fixes: &[&Fix]) -> Vec<bool>;

    /// The part of the file that fixes must not change; `None` if the file does not parse.
    fn collect_code(&self) -> Option<String>;

    /// The subject of a diagnostic at `offset`.
    fn get_subject(&self, _offset: usize) -> String {
        String::new()
    }

    /// Identifies the class around `offset`, within which copies of a description belong together.
    fn get_class_index(&self, _offset: usize) -> usize {
        0
    }

    /// Whether `span` is in the name of a docstring entry, which must match the code.
    fn is_entry_name(&self, _span: Span) -> bool {
        false
    }
}

/// The document of a file that is not being checked. `None` if its type is unsupported or it does not decode.
pub fn parse_document(path: &Path, bytes: Vec<u8>) -> Option<Box<dyn Document>> {
    if is_supported_text_file(path) {
        return Some(Box::new(TextDocument::new(Arc::new(SourceFile::decode_utf8(path, bytes).ok()?))));
    }
    is_python_file(path).then_some(())?;
    let module = ParsedModule::parse(Arc::new(SourceFile::decode_python(path, bytes).ok()?)).ok()?;
    Some(Box::new(PythonDocument::new(Arc::new(module))))
}

pub fn is_python_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py" || extension == "pyi")
}

/// Each documentation region that contains `byte`, once.
pub fn find_regions_containing(document: &dyn Document, byte: u8) -> impl Iterator<Item = TextRegion> {
    let mut start = 0;
    let regions = std::iter::from_fn(move || {
        let offset = start + memchr::memchr(byte, document.get_source().get_text().as_bytes().get(start..)?)?;
        let region = document.find_region(offset);
        start = region.span.end().max(offset + 1);
        Some(region)
    });
    regions.filter(|region| region.is_documentation())
}

/// The parts of `text` before, between and after `spans`, which are sorted and disjoint.
fn split_around(text: &str, spans: impl IntoIterator<Item = Span>) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let spans = spans.into_iter().chain([Span::empty(text.len())]);
    spans.map(move |span| &text[std::mem::replace(&mut start, span.end())..span.start()])
}

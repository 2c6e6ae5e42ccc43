//! A file that is not Python. It is parsed when a rule first asks for a region.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::comments::Language;
use super::edit_window::{EditWindow, are_near};
use super::json::Json;
use super::markdown::Markdown;
use super::yaml::{Sidecar, Yaml};
use super::{Document, RegionKind, TextRegion, split_around};
use crate::diagnostic::{Fix, FixScope};
use crate::source::{DecodedText, Edit, EscapeSyntax, SourceFile, Span};

/// Why no fix can edit a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DocumentError {
    #[error("doclint does not fix files of this type")]
    UnsupportedType,
    #[error("the file does not parse as {0}")]
    Syntax(&'static str),
    #[error("the file exceeds the size or complexity limit of the {0} parser")]
    Limit(&'static str),
}

/// How the text of a region is written in the file.
#[derive(Debug)]
pub(super) struct Quoting {
    pub escapes: EscapeSyntax,
    pub escape_text: fn(&str) -> String,
    /// Counts the sequences in source text that end the region or are invalid in it.
    pub count_invalid: fn(&str) -> usize,
}

pub(super) static VERBATIM: Quoting =
    Quoting { escapes: EscapeSyntax::NONE, escape_text: str::to_owned, count_invalid: |_| 0 };

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub region: TextRegion,
    pub quoting: &'static Quoting,
}

impl Block {
    pub fn new(span: Span, kind: RegionKind, quoting: &'static Quoting) -> Self {
        Self { region: TextRegion { span, kind }, quoting }
    }
}

#[derive(Debug)]
pub(super) struct Layout {
    /// The editable regions, sorted and disjoint.
    pub blocks: Vec<Block>,
    /// The text outside these sorted spans is code.
    pub documentation_spans: Vec<Span>,
}

impl From<Vec<Block>> for Layout {
    fn from(blocks: Vec<Block>) -> Self {
        Self { documentation_spans: blocks.iter().map(|block| block.region.span).collect(), blocks }
    }
}

pub(super) trait Format: Sync + std::fmt::Debug {
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError>;

    /// Sets to `None` each list of edits that is valid in its region but changes the structure of `text`.
    fn reject_structural_edits(&self, _text: &str, _edit_lists: &mut [Option<Vec<Edit>>]) {}
}

fn find_format(path: &Path) -> Option<&'static dyn Format> {
    Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "ts" | "mts" | "cts" => &Language::TypeScript,
        "tsx" => &Language::Tsx,
        "js" | "mjs" | "cjs" | "jsx" => &Language::JavaScript,
        "go" => &Language::Go,
        "cs" => &Language::CSharp,
        "java" => &Language::Java,
        "json" => &Json,
        "yaml" | "yml" => &Yaml,
        "md" | "markdown" => &Markdown,
        _ => return None,
    })
}

/// Whether a [`TextDocument`] can fix files with the extension of `path`.
pub fn is_supported_text_file(path: &Path) -> bool {
    find_format(path).is_some()
}

/// Clones share one parse.
#[derive(Clone, Debug)]
pub struct TextDocument {
    source: Arc<SourceFile>,
    format: Option<&'static dyn Format>,
    is_sidecar: bool,
    layout: Arc<OnceLock<Result<Layout, DocumentError>>>,
}

impl TextDocument {
    /// The file's extension selects the format.
    pub fn new(source: Arc<SourceFile>) -> Self {
        Self { format: find_format(source.get_path()), ..Self::new_read_only(source) }
    }

    pub fn for_sidecar(source: Arc<SourceFile>) -> Self {
        Self { format: Some(&Sidecar), is_sidecar: true, ..Self::new_read_only(source) }
    }

    /// A file that has no editable region.
    pub fn new_read_only(source: Arc<SourceFile>) -> Self {
        Self { source, format: None, is_sidecar: false, layout: Arc::default() }
    }

    fn get_layout(&self) -> Result<&Layout, DocumentError> {
        let parse = || self.format.ok_or(DocumentError::UnsupportedType)?.parse(&self.source);
        self.layout.get_or_init(parse).as_ref().map_err(|&error| error)
    }

    pub fn find_error(&self) -> Option<DocumentError> {
        self.get_layout().err()
    }

    /// The end of a block belongs to it, so that text can be appended.
    fn find_block(&self, offset: usize) -> Option<Block> {
        let blocks = &self.get_layout().ok()?.blocks;
        let count = blocks.partition_point(|block| block.region.span.start() <= offset);
        blocks[..count].last().copied().filter(|block| offset <= block.region.span.end())
    }

    fn get_quoting(&self, offset: usize) -> &'static Quoting {
        self.find_block(offset).map_or(&VERBATIM, |block| block.quoting)
    }

    fn is_inside_blocks(&self, fix: &Fix) -> bool {
        let find_region = |edit: &Edit| self.find_block(edit.span.start()).map(|block| block.region);
        let mut groups = fix
            .edits
            .chunk_by(|first, second| are_near(first, second) && find_region(first) == find_region(second));
        fix.scope == FixScope::Text
            && fix.edits.iter().all(|edit| !edit.text.contains(is_unsupported_character))
            && groups.all(|edits| {
                let Some(Block { region, quoting }) = self.find_block(edits[0].span.start()) else {
                    return false;
                };
                // The `*` of `/**` closes the comment if a `/` follows it.
                let opener =
                    if self.source.get_text()[..region.span.start()].ends_with('*') { "*" } else { "" };
                EditWindow::new(self.source.get_text(), region.span, edits).is_some_and(|window| {
                    window.preserves_escapes(quoting.escapes)
                        && !window.increases_count(|text| (quoting.count_invalid)(&[opener, text].concat()))
                })
            })
    }
}

/// These end a line comment in JavaScript or C#, or are errors in Go.
fn is_unsupported_character(character: char) -> bool {
    character.is_control() && character != '\t' || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

impl Document for TextDocument {
    fn get_source(&self) -> &Arc<SourceFile> {
        &self.source
    }

    fn find_region(&self, offset: usize) -> TextRegion {
        let region = self.find_block(offset).map(|block| block.region);
        region.filter(|region| offset < region.span.end()).unwrap_or(TextRegion::new_code(offset))
    }

    fn decode_region(&self, region: TextRegion) -> DecodedText<'_> {
        DecodedText::decode(
            self.source.get_text(),
            region.span,
            self.get_quoting(region.span.start()).escapes,
        )
    }

    fn escape_text(&self, offset: usize, text: &str) -> String {
        (self.get_quoting(offset).escape_text)(text)
    }

    fn validate_fixes(&self, fixes: &[&Fix]) -> Vec<bool> {
        // A sidecar has no code. The Ansible rules change its structure, and verify that by parsing it.
        if self.is_sidecar {
            return vec![true; fixes.len()];
        }
        let mut edit_lists: Vec<_> =
            fixes.iter().map(|fix| self.is_inside_blocks(fix).then(|| fix.edits.clone())).collect();
        if let Some(format) = self.format.filter(|_| edit_lists.iter().any(Option::is_some)) {
            format.reject_structural_edits(self.source.get_text(), &mut edit_lists);
        }
        edit_lists.iter().map(Option::is_some).collect()
    }

    fn collect_code(&self) -> Option<String> {
        let spans = self.get_layout().ok()?.documentation_spans.iter().copied();
        // A fix can remove a line of a comment, and with it the whitespace before that line.
        Some(
            split_around(self.source.get_text(), spans)
                .filter(|code| !code.trim_ascii().is_empty())
                .collect(),
        )
    }
}

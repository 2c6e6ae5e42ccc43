//! The markup of a docstring: reStructuredText, Markdown or plain text.
//!
//! One scanner reads both languages, since docstrings mix them, and it recovers from malformed markup
//! where a renderer would fall back to plain text. Ranges are bytes of the docstring's value.

mod backticks;
mod blocks;
mod directive;
mod inlines;
mod language;

use std::ops::Range;

pub use backticks::BacktickRun;
pub use directive::{Directive, DirectiveContent, classify_directive, is_directive_option};
pub use language::{Language, LanguageEvidence};

#[derive(Debug, Default)]
pub struct Markup {
    /// In text order. The body of a directive that holds prose follows it as further blocks.
    pub blocks: Vec<Block>,
    /// The items of all prose blocks, in text order and free of overlaps.
    pub inlines: Vec<Inline>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub kind: BlockKind,
    /// From the first to the last character that is not whitespace. Blocks do not overlap.
    pub range: Range<usize>,
    /// The indentation of the first line, in columns.
    pub indent: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Consecutive lines of text, section headers and fields included.
    Prose,
    /// Prompts and their output, up to a blank line.
    Doctest,
    Fence(Fence),
    /// The indented lines after a paragraph that ends with `::`.
    Literal,
    Directive(Directive),
    /// A reStructuredText comment, hyperlink target or substitution definition.
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    /// The first word of the info string; empty if there is none.
    pub language: Range<usize>,
    pub body: Range<usize>,
    pub is_closed: bool,
}

/// The content of a block that is displayed verbatim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code<'a> {
    /// Empty if the block declares none.
    pub language: &'a str,
    /// Whole lines, with the indentation of the first.
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inline {
    pub kind: InlineKind,
    /// With the role name and all delimiters.
    pub range: Range<usize>,
    /// The text between the backticks or braces, or the target of a link. It may span lines.
    pub content: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InlineKind {
    /// ``:py:class:`content` ``, whose `name` is `py:class`.
    Role {
        name: Range<usize>,
    },
    /// Text between equal runs of backticks, or Epytext's `C{content}` with a count of 0.
    Code {
        backtick_count: usize,
    },
    Link {
        style: LinkStyle,
        label: Range<usize>,
    },
    /// Text between runs of backticks that differ in length.
    MismatchedBackticks,
    /// A run of backticks that has no counterpart. `content` is empty.
    UnmatchedBackticks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkStyle {
    /// `` `label <content>`_ `` and `` `content`_ ``.
    RestructuredText,
    /// `[label](content)`.
    MarkdownInline,
    /// mkdocstrings' `[label][content]` and `[content][]`.
    MarkdownReference,
    /// Hugging Face's ``[`content`]``.
    BracketedCode,
    /// `L{content}` and `L{label <content>}`.
    Epytext,
}

impl Markup {
    pub fn scan(text: &str) -> Self {
        let blocks = blocks::scan_blocks(text);
        let mut inlines = Vec::new();
        for block in blocks.iter().filter(|block| block.kind == BlockKind::Prose) {
            inlines::scan_inlines(text, block.range.clone(), &mut inlines);
        }
        Self { blocks, inlines }
    }

    pub fn find_block(&self, offset: usize) -> Option<&Block> {
        let index = self.blocks.partition_point(|block| block.range.end <= offset);
        self.blocks.get(index).filter(|block| block.range.start <= offset)
    }

    pub fn find_inline(&self, offset: usize) -> Option<&Inline> {
        let index = self.inlines.partition_point(|inline| inline.range.end <= offset);
        self.inlines.get(index).filter(|inline| inline.range.start <= offset)
    }

    /// Whether `offset` is in a prose block, and outside its roles, code spans and links.
    pub fn is_plain_text(&self, offset: usize) -> bool {
        self.find_block(offset).is_some_and(|block| block.kind == BlockKind::Prose)
            && self.find_inline(offset).is_none()
    }
}

impl Block {
    /// The code of a doctest, a fence, a literal block or a directive such as `code-block`.
    pub fn get_code<'a>(&self, text: &'a str) -> Option<Code<'a>> {
        let (language, range) = match &self.kind {
            BlockKind::Doctest => ("pycon", self.range.clone()),
            BlockKind::Literal => ("", self.range.clone()),
            BlockKind::Fence(fence) => (&text[fence.language.clone()], fence.body.clone()),
            BlockKind::Directive(directive) => (directive.get_code_language(text)?, directive.body.clone()),
            BlockKind::Prose | BlockKind::Comment => return None,
        };
        let start = text[..range.start].trim_end_matches([' ', '\t']).len();
        (!range.is_empty()).then_some(Code { language, range: start..range.end })
    }
}

/// The label and target of `label <target>`. Without a target in angle brackets, both are `content`.
pub fn split_explicit_target(text: &str, content: Range<usize>) -> (Range<usize>, Range<usize>) {
    let opener = text[content.clone()].strip_suffix('>').and_then(|rest| rest.rfind('<'));
    match opener.map(|index| content.start + index) {
        Some(opener) => (super::lines::trim(text, content.start..opener), opener + 1..content.end - 1),
        None => (content.clone(), content),
    }
}

#[cfg(test)]
mod tests;

//! Finds the comments of a source file with its language's tree-sitter grammar.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use crate::document::DocumentError;
use crate::source::Span;

/// A syntax tree takes up to 50 times the memory of its source.
const MAX_SOURCE_BYTES: usize = 32 << 20;
const CHUNK_BYTES: usize = 4096;
/// How many times the parser may read the source. Some scanners take quadratic time on runs of comments.
const MAX_READ_FACTOR: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::document) enum Language {
    TypeScript,
    Tsx,
    JavaScript,
    Go,
    CSharp,
    Java,
}

impl Language {
    fn get_grammar(self) -> (&'static str, tree_sitter::Language) {
        match self {
            Self::TypeScript => ("TypeScript", tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
            Self::Tsx => ("TSX", tree_sitter_typescript::LANGUAGE_TSX.into()),
            Self::JavaScript => ("JavaScript", tree_sitter_javascript::LANGUAGE.into()),
            Self::Go => ("Go", tree_sitter_go::LANGUAGE.into()),
            Self::CSharp => ("C#", tree_sitter_c_sharp::LANGUAGE.into()),
            Self::Java => ("Java", tree_sitter_java::LANGUAGE.into()),
        }
    }

    fn parse_tree(self, text: &str) -> Result<Tree, DocumentError> {
        let (name, grammar) = self.get_grammar();
        if text.len() > MAX_SOURCE_BYTES {
            return Err(DocumentError::Limit(name));
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar).expect("the grammar matches the tree-sitter version");
        let remaining_reads = Cell::new(MAX_READ_FACTOR * (text.len() / CHUNK_BYTES + 16));
        let mut read_chunk = |offset: usize, _| {
            remaining_reads.set(remaining_reads.get().saturating_sub(1));
            let rest =
                text.as_bytes().get(offset..).filter(|_| remaining_reads.get() > 0).unwrap_or_default();
            &rest[..rest.len().min(CHUNK_BYTES)]
        };
        // Error recovery is slow, and its result is not used.
        let mut stop_at_error = |state: &ParseState| {
            if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut stop_at_error);
        let tree = parser.parse_with_options(&mut read_chunk, None, Some(options));
        if remaining_reads.get() == 0 {
            return Err(DocumentError::Limit(name));
        }
        tree.filter(|tree| !tree.root_node().has_error()).ok_or(DocumentError::Syntax(name))
    }

    /// The spans of the comments, in file order.
    pub(super) fn find_comments(self, text: &str) -> Result<Vec<Span>, DocumentError> {
        let tree = self.parse_tree(text)?;
        let mut comments = Vec::new();
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            // Only a node that contains a slash can contain a comment.
            let has_slash = || memchr::memchr(b'/', &text.as_bytes()[node.byte_range()]).is_some();
            // Java's grammar can read a line of a text block as a comment.
            let is_string = || node.kind().contains("string");
            if node.is_extra() && matches!(node.kind(), "comment" | "line_comment" | "block_comment") {
                comments.push(node.byte_range().into());
            } else if node.is_extra() && node.kind() == "documentation_comment" {
                push_lines(text, node.byte_range().into(), &mut comments);
            } else if (node.byte_range().len() > CHUNK_BYTES || has_slash())
                && !is_string()
                && cursor.goto_first_child()
            {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Ok(comments);
                }
            }
        }
    }
}

/// The C# grammar has one node for a run of `///` lines; the others have one for each line.
fn push_lines(text: &str, comment: Span, comments: &mut Vec<Span>) {
    let mut start = comment.start();
    for line in comment.slice_text(text).split('\n') {
        let end = start + line.len();
        comments.extend(line.find("///").map(|indent| Span::new(start + indent, end)));
        start = end + 1;
    }
}

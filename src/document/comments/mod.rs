//! TypeScript, JavaScript, Go, C# and Java: the comments, except those that a tool executes.

mod grammar;
mod quoting;

pub(super) use self::grammar::Language;
use super::RegionKind;
use super::text::{Block, DocumentError, Format, Layout, Quoting};
use crate::source::{SourceFile, Span};

/// Comments that a compiler, a bundler or a generator reads.
const DIRECTIVE_PREFIXES: [&str; 11] = [
    "//go:",
    "//line ",
    "/*line ",
    "//export ",
    "//extern ",
    "// +",
    "//+",
    "//#",
    "/// <reference",
    "/// <amd-",
    "/* webpack",
];

impl Format for Language {
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError> {
        let text = source.get_text();
        let comments = self.find_comments(text)?;
        let mut blocks = Vec::new();
        for group in comments.chunk_by(|&first, &second| are_consecutive_lines(text, first, second)) {
            let span = group[0].extend_to(group[group.len() - 1]);
            if !self.is_executed(text, span) {
                self.push_blocks(text, span, &mut blocks);
            }
        }
        Ok(Layout { blocks, documentation_spans: comments })
    }
}

fn is_directive(comment: &str) -> bool {
    DIRECTIVE_PREFIXES.iter().any(|prefix| comment.starts_with(prefix))
}

/// Whether two line comments with the same leader form one block.
fn are_consecutive_lines(text: &str, first: Span, second: Span) -> bool {
    let [first_text, second_text] = [first, second].map(|comment| comment.slice_text(text));
    [first_text, second_text].iter().all(|comment| comment.starts_with("//") && !is_directive(comment))
        && first_text.starts_with("///") == second_text.starts_with("///")
        && text[first.end()..second.start()].trim_end_matches([' ', '\t']) == "\n"
}

impl Language {
    /// Go compiles the comment above `import "C"`, and compares an example's output with its last comment.
    fn is_executed(self, text: &str, comment: Span) -> bool {
        let content = comment.slice_text(text).trim_start_matches(['/', '*', ' ', '\n', '\t']);
        let starts_with = |prefix: &str| {
            content.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let next_code = text[comment.end()..].trim_ascii_start();
        let is_cgo_preamble = next_code.starts_with("import \"C\"") || next_code.starts_with("\"C\"");
        let is_example_output =
            next_code.starts_with('}') && (starts_with("output:") || starts_with("unordered output:"));
        is_directive(comment.slice_text(text)) || self == Self::Go && (is_cgo_preamble || is_example_output)
    }

    fn select_quoting(self, is_block_comment: bool, is_documentation_comment: bool) -> &'static Quoting {
        match (self, is_block_comment, is_documentation_comment) {
            (Self::Java, true, true) => &quoting::JAVADOC,
            (Self::Java, true, false) => &quoting::JAVA_BLOCK_COMMENT,
            (Self::Java, false, _) => &quoting::JAVA_LINE_COMMENT,
            (Self::CSharp, true, true) => &quoting::XML_BLOCK_COMMENT,
            (Self::CSharp, false, true) => &quoting::XML_LINE_COMMENT,
            (_, true, _) => &quoting::BLOCK_COMMENT,
            (_, false, _) => &quoting::LINE_COMMENT,
        }
    }

    /// A documentation comment is split at its tags, so that a description has the same
    /// text in every language.
    fn push_blocks(self, text: &str, comment: Span, blocks: &mut Vec<Block>) {
        let source_text = comment.slice_text(text);
        let is_block_comment = source_text.starts_with("/*");
        let is_documentation_comment = source_text.starts_with(if is_block_comment { "/**" } else { "///" });
        let quoting = self.select_quoting(is_block_comment, is_documentation_comment);
        let end = comment.end() - if is_block_comment { "*/".len() } else { 0 };
        let mut start = end.min(comment.start() + 2 + usize::from(is_documentation_comment));
        if !is_documentation_comment {
            return blocks.push(Block::new(Span::new(start, end), RegionKind::Comment, quoting));
        }
        let mut line_start = start;
        for line in text[start..end].split('\n') {
            let line_end = line_start + line.len();
            let content = line.trim_start_matches([' ', '\t', '*', '/']);
            if let Some(rest) = strip_tag(content) {
                let previous_end = line_start.saturating_sub(1).max(start);
                blocks.push(Block::new(Span::new(start, previous_end), RegionKind::Docstring, quoting));
                start = line_end - rest.len();
            }
            line_start = line_end + 1;
        }
        blocks.push(Block::new(Span::new(start, end), RegionKind::Docstring, quoting));
    }
}

/// The rest of a line that starts with a tag such as `@return`, `@param name` or `<summary>`.
fn strip_tag(line: &str) -> Option<&str> {
    const XML_ELEMENTS: [&str; 5] = ["summary", "remarks", "param", "returns", "value"];
    fn skip_name(text: &str) -> &str {
        text.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || character == '_')
    }
    if let Some(rest) = line.strip_prefix("@param ") {
        return Some(skip_name(rest));
    }
    if let Some(rest) = line.strip_prefix('@') {
        return Some(skip_name(rest));
    }
    let element = line.strip_prefix('<')?.trim_start_matches('/');
    let name = &element[..element.len() - skip_name(element).len()];
    XML_ELEMENTS.contains(&name).then(|| Some(element.split_once('>')?.1))?
}

//! Example code: a script or an interactive session that may hold placeholders, output and errors.
//!
//! The text is read in place, prompts included, so every span is a range of the docstring's value.
//! An error affects only its own statement.

mod grammar;
mod names;
mod reader;
mod token;

use std::ops::Range;

pub use names::{Call, Chain, ImportedName, Link};
use token::{Token, TokenKind};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnippetKind {
    Script,
    /// Code follows `>>>` and `...` prompts. Other lines are output or prose.
    Session,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnippetErrorKind {
    UnclosedBracket,
    UnmatchedBracket,
    UnclosedString,
    InvalidNumber,
    UnexpectedToken,
    /// The statement ends where the grammar requires another token.
    IncompleteStatement,
    /// tree-sitter rejects the statement, and the offending token is not known.
    InvalidStatement,
    PositionalAfterKeyword,
    RepeatedKeyword,
    UnexpectedIndent,
    MissingIndent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SnippetError {
    pub kind: SnippetErrorKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
struct StatementRecord {
    tokens: Range<usize>,
    span: Span,
    indent: usize,
    is_header: bool,
    is_after_continuation_prompt: bool,
    output_start: Option<usize>,
    error: Option<SnippetError>,
}

#[derive(Debug)]
pub struct Snippet<'a> {
    text: &'a str,
    start: usize,
    tokens: Vec<Token>,
    records: Vec<StatementRecord>,
    /// Reading stopped at an error, so the statements do not cover all the code.
    pub is_truncated: bool,
}

impl<'a> Snippet<'a> {
    /// Parses `range` of `text`, which starts at the start of a line. Without `use_shortcuts`,
    /// tree-sitter also parses the statements that the token-level check accepts.
    pub fn parse(text: &'a str, range: Range<usize>, kind: SnippetKind, use_shortcuts: bool) -> Self {
        let mut snippet = reader::read_snippet(&text[..range.end], range.start, kind);
        for index in 0..snippet.records.len() {
            let statement = SnippetStatement { snippet: &snippet, index };
            let error = statement
                .get_error()
                .or_else(|| grammar::find_error(statement, use_shortcuts))
                .or_else(|| statement.find_indentation_error(kind));
            snippet.records[index].error = error;
        }
        snippet
    }

    pub fn iter_statements(&self) -> impl Iterator<Item = SnippetStatement<'_>> + Clone {
        (0..self.records.len()).map(|index| SnippetStatement { snippet: self, index })
    }
}

/// A simple statement, a decorator, or a block's header.
#[derive(Clone, Copy, Debug)]
pub struct SnippetStatement<'a> {
    snippet: &'a Snippet<'a>,
    index: usize,
}

impl<'a> SnippetStatement<'a> {
    fn get_record(self) -> &'a StatementRecord {
        &self.snippet.records[self.index]
    }

    /// Never empty.
    fn get_tokens(self) -> &'a [Token] {
        &self.snippet.tokens[self.get_record().tokens.clone()]
    }

    fn get_token_text(self, index: usize) -> &'a str {
        self.get_tokens().get(index).map_or("", |token| token.span.slice_text(self.snippet.text))
    }

    pub fn get_span(self) -> Span {
        self.get_record().span
    }

    pub fn get_text(self) -> &'a str {
        self.get_span().slice_text(self.snippet.text)
    }

    pub fn get_first_word(self) -> &'a str {
        self.get_token_text(0)
    }

    /// In columns, counted from the prompt in a session.
    pub fn get_indent(self) -> usize {
        self.get_record().indent
    }

    pub fn get_error(self) -> Option<SnippetError> {
        self.get_record().error
    }

    pub fn is_header(self) -> bool {
        self.get_record().is_header
    }

    pub fn is_after_continuation_prompt(self) -> bool {
        self.get_record().is_after_continuation_prompt
    }

    pub fn get_previous(self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, ..self })
    }

    pub fn get_next(self) -> Option<Self> {
        Some(Self { index: self.index + 1, ..self }).filter(|next| next.index < self.snippet.records.len())
    }

    /// The comments, output and prose between the previous statement and this one.
    pub fn get_leading_text(self) -> &'a str {
        let start = self.get_previous().map_or(self.snippet.start, |previous| previous.get_span().end());
        &self.snippet.text[start..self.get_span().start()]
    }

    /// The comments, output and prose between this statement and the next one.
    pub fn get_trailing_text(self) -> &'a str {
        self.get_next().map_or(&self.snippet.text[self.get_span().end()..], Self::get_leading_text)
    }

    /// The rest of a session, from the first line of output of this statement's prompt.
    pub fn get_output(self) -> Option<&'a str> {
        self.get_record().output_start.map(|start| &self.snippet.text[start..])
    }

    fn find_indentation_error(self, kind: SnippetKind) -> Option<SnippetError> {
        let previous = self.get_previous().filter(|previous| previous.get_error().is_none())?;
        let is_deeper = self.get_indent() > previous.get_indent();
        let kind = match (previous.is_header(), is_deeper, kind) {
            (false, true, SnippetKind::Script) => SnippetErrorKind::UnexpectedIndent,
            (true, false, SnippetKind::Script) => SnippetErrorKind::MissingIndent,
            (true, false, SnippetKind::Session) if self.is_after_continuation_prompt() => {
                SnippetErrorKind::MissingIndent
            }
            _ => return None,
        };
        Some(SnippetError { kind, span: self.get_tokens()[0].span })
    }

    /// Whether a name or a closing parenthesis directly precedes the token at `span`.
    pub fn has_operand_before(self, span: Span) -> bool {
        let previous = self.get_tokens().iter().take_while(|token| token.span != span).last();
        previous.is_some_and(|token| matches!(token.kind, TokenKind::Name | TokenKind::Close(b'(')))
    }

    /// Whether no bracket is open at the token at `span`.
    pub fn is_outside_brackets(self, span: Span) -> bool {
        let preceding = self.get_tokens().iter().take_while(|token| token.span != span);
        let depth = preceding.fold(0, |depth, token| match token.kind {
            TokenKind::Open(_) => depth + 1,
            TokenKind::Close(_) => depth - 1,
            _ => depth,
        });
        depth == 0
    }

    /// The statement with each string as `""`, without comments and prompts, and with one space
    /// wherever tokens are apart. Heuristics for pseudo-code read this.
    pub fn format_without_strings(self) -> String {
        let mut code = String::new();
        let mut previous_end = self.get_span().start();
        for token in self.get_tokens() {
            if previous_end < token.span.start() {
                code.push(' ');
            }
            code += if token.kind == TokenKind::String {
                "\"\""
            } else {
                token.span.slice_text(self.snippet.text)
            };
            previous_end = token.span.end();
        }
        code
    }

    /// The length of the longest run of names with nothing between them, as in a sentence.
    pub fn count_adjacent_names(self) -> usize {
        let is_word = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword);
        let count_names = |run: &[Token]| {
            run.windows(2).filter(|pair| pair.iter().all(|token| token.kind == TokenKind::Name)).count() + 1
        };
        self.get_tokens().split(|token| !is_word(token)).map(count_names).max().unwrap_or(0)
    }

    pub fn starts_with_two_names(self) -> bool {
        matches!(self.get_tokens(), [first, second, ..] if [first.kind, second.kind] == [TokenKind::Name; 2])
    }

    /// Whether it starts as only code does: with a keyword, a decorator, an assignment or a call.
    pub fn starts_like_code(self) -> bool {
        use TokenKind::{Assign, At, Comma, Dot, Keyword, Name, Open, String};
        let tokens = self.get_tokens();
        let target_length =
            tokens.iter().take_while(|token| matches!(token.kind, Name | Dot | Comma)).count();
        match (tokens[0].kind, tokens.get(target_length)) {
            (Keyword | At, _) => true,
            (Name, _) if self.get_first_word() == "print" => true,
            (Name, _) if tokens.get(1).is_some_and(|token| matches!(token.kind, Name | String)) => false,
            (Name, Some(next)) => {
                let is_attached = next.span.start() == tokens[target_length - 1].span.end();
                next.kind == Assign || matches!(next.kind, Open(_)) && is_attached
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests;

//! Splits example code into statements, and skips prompts and output.
//!
//! Between brackets, a session's line is code whatever its prompt is: examples that are never run
//! often continue a statement after `>>>`, or with no prompt.

use super::token::{Token, TokenKind, read_token};
use super::{Snippet, SnippetError, SnippetErrorKind, SnippetKind, StatementRecord};
use crate::source::Span;
use crate::syntax::lexer::{MAX_BRACKET_DEPTH, find_line_end};

/// An unclosed bracket or string may be read to the end of the text, so this keeps the cost linear.
const MAX_LEXICAL_ERRORS: usize = 16;
const TAB_COLUMNS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Prompt {
    Absent,
    Primary,
    Continuation,
}

/// The first line of a statement that lacks a continuation prompt, and the reader's state there.
#[derive(Clone, Copy)]
struct Checkpoint {
    line_start: usize,
    token_count: usize,
    open_bracket: Option<Span>,
}

struct Reader<'a> {
    snippet: Snippet<'a>,
    kind: SnippetKind,
    offset: usize,
    /// Indexes of the tokens that are open brackets.
    brackets: Vec<usize>,
    has_match_statement: bool,
    error_count: usize,
}

pub(super) fn read_snippet(text: &str, start: usize, kind: SnippetKind) -> Snippet<'_> {
    let length = text.len() - start;
    let (tokens, records) = (Vec::with_capacity(length / 4), Vec::with_capacity(length / 32));
    let snippet = Snippet { text, start, tokens, records, is_truncated: false };
    let mut reader = Reader {
        snippet,
        kind,
        offset: start,
        brackets: Vec::new(),
        has_match_statement: false,
        error_count: 0,
    };
    reader.read_lines();
    reader.snippet
}

impl Reader<'_> {
    fn get_rest(&self) -> &[u8] {
        &self.snippet.text.as_bytes()[self.offset..]
    }

    fn skip_to_line_end(&mut self) {
        self.offset = find_line_end(self.snippet.text.as_bytes(), self.offset);
    }

    /// Returns the width in columns.
    #[inline]
    fn skip_blanks(&mut self) -> usize {
        let mut columns = 0;
        loop {
            let (length, width) = match self.get_rest() {
                [b' ', b' ', b' ', b' ', ..] => (4, 4),
                [b' ', ..] => (1, 1),
                [b'\t', ..] => (1, TAB_COLUMNS - columns % TAB_COLUMNS),
                [b'\r' | b'\x0c', ..] => (1, 0),
                _ => return columns,
            };
            self.offset += length;
            columns += width;
        }
    }

    /// Moves from the start of a line to its code, and returns the prompt and the indentation.
    fn read_line_prefix(&mut self) -> (Prompt, usize) {
        let indent = self.skip_blanks();
        let prompt = match self.get_rest() {
            _ if self.kind == SnippetKind::Script => return (Prompt::Absent, indent),
            [b'>', b'>', b'>', b'>', ..] | [b'.', b'.', b'.', b'.' | b',', ..] => {
                return (Prompt::Absent, indent);
            }
            [b'>', b'>', b'>', ..] => Prompt::Primary,
            [b'.', b'.', b'.', ..] => Prompt::Continuation,
            _ => return (Prompt::Absent, indent),
        };
        self.offset += 3;
        (prompt, self.skip_blanks().saturating_sub(1))
    }

    fn read_lines(&mut self) {
        // The first statement of the prompt whose output has not started.
        let mut prompt_start: Option<usize> = None;
        let mut is_recovering = false;
        while self.offset < self.snippet.text.len() && !self.snippet.is_truncated {
            let line_start = self.offset;
            let (prompt, indent) = self.read_line_prefix();
            if prompt == Prompt::Primary && (indent == 0 || prompt_start.is_none() && !is_recovering) {
                (prompt_start, is_recovering) = (Some(self.snippet.records.len()), false);
            }
            let is_code =
                self.kind == SnippetKind::Script || prompt != Prompt::Absent && prompt_start.is_some();
            if is_code && !is_recovering {
                is_recovering = !self.read_logical_line(prompt, indent) && self.kind == SnippetKind::Session;
            } else {
                if !is_code && let Some(first) = prompt_start.take() {
                    for record in &mut self.snippet.records[first..] {
                        record.output_start = Some(line_start);
                    }
                }
                self.skip_to_line_end();
            }
            self.offset += 1;
        }
    }

    /// Stops at the line feed that ends the line. Returns false after a lexical error.
    fn read_logical_line(&mut self, prompt: Prompt, line_indent: usize) -> bool {
        let mut indent = line_indent;
        loop {
            let first = self.snippet.tokens.len();
            let mut checkpoint = None;
            let result = self.read_statement(&mut checkpoint);
            let error = result.err().map(|error| self.recover_from_error(error, checkpoint));
            let is_header = result == Ok(true);
            let tokens = &self.snippet.tokens[first..];
            if let (Some(first_token), Some(last_token)) = (tokens.first(), tokens.last()) {
                let end = if error.is_some() { self.offset } else { last_token.span.end() };
                self.snippet.records.push(StatementRecord {
                    tokens: first..first + tokens.len(),
                    span: Span::new(first_token.span.start(), end),
                    indent,
                    is_header,
                    is_after_continuation_prompt: prompt == Prompt::Continuation,
                    output_start: None,
                    error,
                });
            }
            self.skip_blanks();
            if self.get_rest().first() == Some(&b'#') {
                self.skip_to_line_end();
            }
            if matches!(self.get_rest().first(), None | Some(b'\n')) {
                return error.is_none();
            }
            indent += usize::from(is_header);
        }
    }

    /// Moves to the end of the last line that belongs to the statement, and returns the error to report.
    fn recover_from_error(
        &mut self,
        mut error: SnippetError,
        checkpoint: Option<Checkpoint>,
    ) -> SnippetError {
        self.error_count += 1;
        let is_inside_script_brackets = self.kind == SnippetKind::Script && !self.brackets.is_empty();
        self.snippet.is_truncated = is_inside_script_brackets || self.error_count == MAX_LEXICAL_ERRORS;
        self.brackets.clear();
        if let Some(Checkpoint { line_start, token_count, open_bracket: Some(span) }) = checkpoint {
            self.snippet.tokens.truncate(token_count);
            self.offset = line_start - 1;
            error = SnippetError { kind: SnippetErrorKind::UnclosedBracket, span };
        }
        self.skip_to_line_end();
        error
    }

    /// Reads tokens up to the end of the line, a `;` or a header's colon. Returns whether it is a header.
    fn read_statement(&mut self, checkpoint: &mut Option<Checkpoint>) -> Result<bool, SnippetError> {
        let first = self.snippet.tokens.len();
        let mut lambda_count = 0;
        while self.skip_to_token(checkpoint) {
            let token = read_token(self.snippet.text, self.offset);
            self.offset = token.span.end();
            let is_top_level = self.brackets.is_empty();
            if token.kind == TokenKind::Semicolon && is_top_level {
                return Ok(false);
            }
            self.push_token(token)?;
            match token.kind {
                TokenKind::Keyword
                    if is_top_level && token.span.slice_text(self.snippet.text) == "lambda" =>
                {
                    lambda_count += 1;
                }
                TokenKind::Colon if is_top_level && lambda_count > 0 => lambda_count -= 1,
                TokenKind::Colon if is_top_level && self.is_header_start(first) => return Ok(true),
                _ => {}
            }
        }
        match self.get_open_bracket() {
            Some(span) => Err(SnippetError { kind: SnippetErrorKind::UnclosedBracket, span }),
            None => Ok(false),
        }
    }

    fn get_open_bracket(&self) -> Option<Span> {
        self.brackets.last().map(|&index| self.snippet.tokens[index].span)
    }

    /// Returns false at the end of the logical line.
    #[inline]
    fn skip_to_token(&mut self, checkpoint: &mut Option<Checkpoint>) -> bool {
        loop {
            self.skip_blanks();
            self.offset += match self.get_rest() {
                [] => return false,
                [b'\n', ..] if self.brackets.is_empty() => return false,
                [b'\n', ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [b'#', ..] => {
                    self.skip_to_line_end();
                    continue;
                }
                _ => return true,
            };
            let line_start = self.offset;
            let (prompt, _) = self.read_line_prefix();
            if self.kind == SnippetKind::Session && prompt != Prompt::Continuation && checkpoint.is_none() {
                let (token_count, open_bracket) = (self.snippet.tokens.len(), self.get_open_bracket());
                *checkpoint = Some(Checkpoint { line_start, token_count, open_bracket });
            }
        }
    }

    #[inline]
    fn push_token(&mut self, token: Token) -> Result<(), SnippetError> {
        let tokens = &mut self.snippet.tokens;
        tokens.push(token);
        let (kind, span) = match token.kind {
            TokenKind::Open(_) if self.brackets.len() == MAX_BRACKET_DEPTH => {
                (SnippetErrorKind::InvalidStatement, token.span)
            }
            TokenKind::Open(_) => {
                self.brackets.push(tokens.len() - 1);
                return Ok(());
            }
            TokenKind::Close(opener) => match self.brackets.last().copied() {
                Some(index) if tokens[index].kind == TokenKind::Open(opener) => {
                    tokens[index].group_length = (tokens.len() - index) as u32;
                    self.brackets.pop();
                    return Ok(());
                }
                _ => (SnippetErrorKind::UnmatchedBracket, token.span),
            },
            TokenKind::UnclosedString => (SnippetErrorKind::UnclosedString, token.span),
            _ => return Ok(()),
        };
        Err(SnippetError { kind, span })
    }

    /// Whether the statement that starts at token `first` ends with the colon that was just read.
    fn is_header_start(&mut self, first: usize) -> bool {
        let has_subject = self.snippet.tokens.len() > first + 2;
        match self.snippet.tokens[first].span.slice_text(self.snippet.text) {
            "if" | "elif" | "else" | "for" | "while" | "try" | "except" | "finally" | "with" | "def"
            | "class" | "async" => true,
            "match" if has_subject => {
                self.has_match_statement = true;
                true
            }
            "case" => has_subject && self.has_match_statement,
            _ => false,
        }
    }
}

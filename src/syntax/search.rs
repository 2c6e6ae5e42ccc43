//! Finds the statements worth parsing for a query.

use std::ops::Range;

use memchr::memmem;

use super::lexer::{TokenKind, Tokens, find_word_end, is_word_byte};
use super::module::{DefinitionId, ParsedModule, StatementId};
use super::scanner::StatementKind;
use crate::source::Span;

/// Text without which a statement cannot match a query. The caller decides on the parsed statement.
#[derive(Clone, Copy, Debug)]
pub enum Prefilter<'a> {
    /// A whole word, in code or in a string.
    Word(&'a str),
    Text(&'a str),
}

impl ParsedModule {
    /// False under `--no-shortcuts`.
    pub fn uses_shortcuts(&self) -> bool {
        self.shortcuts
    }

    /// From the first statement of `range` through the last.
    pub fn get_range_span(&self, range: Range<StatementId>) -> Span {
        match &self.get_statements()[range] {
            [] => Span::default(),
            statements => statements[0].span.extend_to(statements[statements.len() - 1].span),
        }
    }

    /// The statements of `range` that pass `prefilter`, without docstrings, in file order.
    pub fn find_statements(&self, range: Range<StatementId>, prefilter: Prefilter<'_>) -> Vec<StatementId> {
        let is_code = |id: StatementId| self.get_statements()[id].kind != StatementKind::StringStatement;
        if !self.shortcuts {
            return range.filter(|&id| is_code(id)).collect();
        }
        let (Prefilter::Word(needle) | Prefilter::Text(needle)) = prefilter;
        let (span, bytes) = (self.get_range_span(range), self.get_text().as_bytes());
        let is_in_word = |offset: usize| bytes.get(offset).copied().is_some_and(is_word_byte);
        let mut statements: Vec<StatementId> = memmem::find_iter(&bytes[span.range()], needle)
            .map(|offset| span.start() + offset)
            .filter(|&offset| {
                matches!(prefilter, Prefilter::Text(_))
                    || !is_in_word(offset.wrapping_sub(1)) && !is_in_word(offset + needle.len())
            })
            .filter_map(|offset| {
                self.find_statement_before(offset)
                    .filter(|&id| is_code(id) && offset < self.get_statements()[id].span.end())
            })
            .collect();
        statements.dedup();
        statements
    }

    /// `a.b.c`, if `span` holds only names and dots. It needs no parse.
    pub fn read_dotted_name(&self, span: Span) -> Option<&str> {
        let (bytes, mut start) = (self.get_text().as_bytes(), span.start());
        loop {
            let end = find_word_end(bytes, start).min(span.end());
            if matches!(&bytes[start..end], [] | [b'0'..=b'9', ..] | b"None" | b"True" | b"False") {
                return None;
            }
            if end == span.end() || bytes[end] != b'.' {
                return (end == span.end()).then(|| &self[span]);
            }
            start = end + 1;
        }
    }

    /// What a decorator statement holds between its `@` and its arguments.
    pub fn find_decorator_name(&self, statement: StatementId) -> Option<Span> {
        let mut tokens = Tokens::new(self.get_text(), self.get_statements()[statement].span).skip(1);
        let first = tokens.next().filter(|token| token.kind == TokenKind::Name)?;
        let last = tokens.take_while(|token| token.kind != TokenKind::Symbol(b'(')).last();
        Some(first.span.extend_to(last.unwrap_or(first).span))
    }

    /// The word that `statement` starts with, such as `if` or `assert`.
    pub fn get_first_word(&self, statement: StatementId) -> &str {
        super::binding_index::get_first_word(self.get_text(), self.get_statements()[statement].span)
    }

    /// Each run of adjacent string tokens that follows `keyword=`, perhaps after a parenthesis.
    pub fn iter_keyword_strings<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = Span> {
        let (text, strings) = (self.get_text(), self.get_strings());
        // There are far fewer strings than bytes.
        let starts_run = move |&index: &usize| follows_keyword(text, strings[index], keyword);
        (0..strings.len()).filter(starts_run).map(move |index| {
            let tokens = &strings[index..];
            tokens[0].extend_to(tokens[tokens.windows(2).take_while(|pair| are_adjacent(text, pair)).count()])
        })
    }

    /// Whether the string token at `offset` is in a run that [`Self::iter_keyword_strings`] gives.
    pub fn is_keyword_string(&self, offset: usize, keyword: &str) -> bool {
        let (text, strings) = (self.get_text(), self.get_strings());
        let tokens = &strings[..strings.partition_point(|token| token.start() <= offset)];
        let earlier_count = tokens.windows(2).rev().take_while(|pair| are_adjacent(text, pair)).count();
        tokens.iter().nth_back(earlier_count).is_some_and(|&first| follows_keyword(text, first, keyword))
    }

    /// The module, class or function whose body directly holds `statement`.
    pub fn get_enclosing_scope(&self, statement: StatementId) -> DefinitionId {
        let mut id = self.find_definition_around(self.get_statements()[statement].span.start());
        while !self.get_body_range(id).contains(&statement) {
            id = self[id].parent;
        }
        id
    }
}

fn are_adjacent(text: &str, tokens: &[Span]) -> bool {
    text[tokens[0].end()..tokens[1].start()].trim_start_matches([' ', '\t', '\n', '\\']).is_empty()
}

#[inline]
fn follows_keyword(text: &str, token: Span, keyword: &str) -> bool {
    let before = &text.as_bytes()[..token.start()];
    let length = before
        .iter()
        .rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\n' | b'('))
        .map_or(0, |last| last + 1);
    before[..length]
        .strip_suffix(b"=")
        .is_some_and(|before| before.trim_ascii_end().ends_with(keyword.as_bytes()))
}

//! Reads an import statement from its tokens. Every lookup of an imported name needs one.

use std::iter::Peekable;

use compact_str::CompactString;

use super::ast::{Alias, Stmt};
use super::keyword::is_keyword;
use super::lexer::{Token, TokenKind, Tokens};
use crate::source::Span;

/// `None` if the statement is not valid.
pub(super) fn parse_import(text: &str, span: Span) -> Option<Stmt> {
    let mut parser = ImportParser { text, tokens: Tokens::new(text, span).peekable() };
    parser.accept_token("lazy");
    let statement = match parser.accept_token("from") {
        Some(_) => parser.parse_import_from()?,
        None => parser.accept_token("import").and_then(|_| parser.parse_aliases()).map(Stmt::Import)?,
    };
    parser.tokens.next().is_none().then_some(statement)
}

struct ImportParser<'a> {
    text: &'a str,
    tokens: Peekable<Tokens<'a>>,
}

impl ImportParser<'_> {
    #[inline]
    fn accept_token(&mut self, expected: &str) -> Option<Span> {
        let bytes = self.text.as_bytes();
        self.tokens.next_if(|token| bytes[token.span.range()] == *expected.as_bytes()).map(|token| token.span)
    }

    fn accept_name(&mut self) -> Option<Span> {
        let bytes = self.text.as_bytes();
        let is_name = |token: &Token| token.kind == TokenKind::Name && !is_keyword(bytes, token.span.range());
        self.tokens.next_if(is_name).map(|token| token.span)
    }

    fn parse_dotted_name(&mut self) -> Option<(CompactString, Span)> {
        let mut span = self.accept_name()?;
        let mut name = CompactString::new(span.slice_text(self.text));
        while self.accept_token(".").is_some() {
            let segment = self.accept_name()?;
            name.push('.');
            name.push_str(segment.slice_text(self.text));
            span = span.extend_to(segment);
        }
        Some((name, span))
    }

    fn parse_import_from(&mut self) -> Option<Stmt> {
        let level = std::iter::from_fn(|| self.accept_token(".")).count();
        let mut module = CompactString::default();
        if level == 0 || self.accept_token("import").is_none() {
            (module, _) = self.parse_dotted_name()?;
            self.accept_token("import")?;
        }
        let names = if let Some(span) = self.accept_token("*") {
            vec![Alias { name: "*".into(), alias: None, span }]
        } else if self.accept_token("(").is_some() {
            self.parse_aliases().filter(|_| self.accept_token(")").is_some())?
        } else {
            self.parse_aliases()?
        };
        Some(Stmt::ImportFrom { level, module, names })
    }

    fn parse_aliases(&mut self) -> Option<Vec<Alias>> {
        let mut aliases = Vec::new();
        while let Some((name, span)) = self.parse_dotted_name() {
            let alias = if self.accept_token("as").is_some() { Some(self.accept_name()?) } else { None };
            let span = span.extend_to(alias.unwrap_or(span));
            aliases.push(Alias { name, alias: alias.map(|alias| alias.slice_text(self.text).into()), span });
            if self.accept_token(",").is_none() {
                break;
            }
        }
        (!aliases.is_empty()).then_some(aliases)
    }
}

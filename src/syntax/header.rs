//! Headers of functions and classes, and the left side of assignments.
//!
//! Annotations, defaults and values stay as spans: tree-sitter reads them only when a rule asks.

use super::header_tree::is_assignable;
use super::keyword::is_keyword;
use super::lexer::{Token, TokenKind, Tokens, find_word_end};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    PositionalOnly,
    Positional,
    /// `*args`
    VarPositional,
    KeywordOnly,
    /// `**kwargs`
    VarKeyword,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub kind: ParameterKind,
    /// Without stars.
    pub name: Span,
    pub annotation: Option<Span>,
    pub default: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub name: Span,
    pub is_async: bool,
    pub parameters: Vec<Parameter>,
    pub returns: Option<Span>,
    pub bases: Vec<Span>,
    /// A class's keyword arguments, such as `metaclass=` and `total=`: name and value.
    pub keywords: Vec<(Span, Span)>,
}

/// `target: annotation = value`, with at least one of the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The first target, as written: `size`, `self.size` or `a, b`.
    pub target: Span,
    pub annotation: Option<Span>,
    /// In `a = b = 1` this is `b = 1`, which is no expression.
    pub value: Option<Span>,
}

/// `None` if the header is not valid.
pub(super) fn parse_header(text: &str, span: Span) -> Option<Header> {
    let mut tokens = Tokens::new(text, span);
    let keyword = tokens.next()?.span.slice_text(text);
    let is_async = keyword == "async";
    let name = tokens.nth(usize::from(is_async)).and_then(|token| as_name(text, token))?;
    let mut header = Header { name, is_async, ..Header::default() };
    // Type parameters say nothing that docs could contradict.
    if tokens.accept_symbol(b'[') {
        tokens.take_expression(b"");
        tokens.next();
    }
    if keyword != "class" {
        tokens.accept_symbol(b'(').then_some(())?;
        header.parameters = parse_parameters(text, &mut tokens)?;
        if tokens.accept_symbol(b'-') && tokens.accept_symbol(b'>') {
            header.returns = Some(tokens.take_expression(b":")?);
        }
    } else if tokens.accept_symbol(b'(') {
        while !tokens.accept_symbol(b')') {
            let first = tokens.take_expression(b",=")?;
            if tokens.accept_symbol(b'=') {
                header.keywords.push((first, tokens.take_expression(b",")?));
            } else {
                header.bases.push(first);
            }
            tokens.accept_symbol(b',');
        }
    }
    tokens.accept_symbol(b':').then_some(header)
}

fn as_name(text: &str, Token { kind, span }: Token) -> Option<Span> {
    let bytes = text.as_bytes();
    (kind == TokenKind::Name && !bytes[span.start()].is_ascii_digit() && !is_keyword(bytes, span.range()))
        .then_some(span)
}

/// Reads through the closing bracket.
fn parse_parameters(text: &str, tokens: &mut Tokens<'_>) -> Option<Vec<Parameter>> {
    let mut list = ParameterList { parameters: Vec::with_capacity(8), is_past_star: false };
    let mut kind = ParameterKind::Positional;
    loop {
        let token = tokens.next()?;
        match (token.kind, kind) {
            (TokenKind::Symbol(b')'), ParameterKind::Positional) => return Some(list.parameters),
            (TokenKind::Symbol(b'*'), ParameterKind::Positional) if tokens.accept_symbol(b',') => {
                list.is_past_star = true;
            }
            (TokenKind::Symbol(b'*'), ParameterKind::Positional) => kind = ParameterKind::VarPositional,
            (TokenKind::Symbol(b'*'), ParameterKind::VarPositional) => kind = ParameterKind::VarKeyword,
            (TokenKind::Symbol(b'/'), ParameterKind::Positional) => {
                list.end_positional_only();
                tokens.accept_symbol(b',');
            }
            _ => {
                let name = as_name(text, token)?;
                let annotation =
                    if tokens.accept_symbol(b':') { Some(tokens.take_expression(b",=")?) } else { None };
                let default =
                    if tokens.accept_symbol(b'=') { Some(tokens.take_expression(b",")?) } else { None };
                list.push(Parameter { kind, name, annotation, default });
                kind = ParameterKind::Positional;
                if !tokens.accept_symbol(b',') {
                    return tokens.accept_symbol(b')').then_some(list.parameters);
                }
            }
        }
    }
}

#[derive(Default)]
pub(super) struct ParameterList {
    pub parameters: Vec<Parameter>,
    pub is_past_star: bool,
}

impl ParameterList {
    /// A plain parameter after a star becomes keyword-only.
    pub fn push(&mut self, mut parameter: Parameter) {
        if self.is_past_star && parameter.kind == ParameterKind::Positional {
            parameter.kind = ParameterKind::KeywordOnly;
        }
        self.is_past_star |= parameter.kind == ParameterKind::VarPositional;
        self.parameters.push(parameter);
    }

    /// Applies a `/`.
    pub fn end_positional_only(&mut self) {
        let earlier = self.parameters.iter_mut().rev().take_while(|it| it.kind == ParameterKind::Positional);
        earlier.for_each(|parameter| parameter.kind = ParameterKind::PositionalOnly);
    }
}

pub(super) fn parse_assignment(text: &str, span: Span) -> Option<Assignment> {
    let (mut tokens, bytes) = (Tokens::new(text, span), text.as_bytes());
    let target = tokens.take_expression(b":=")?;
    let annotation = if tokens.accept_symbol(b':') { Some(tokens.take_expression(b"=")?) } else { None };
    let value = if tokens.accept_symbol(b'=') { Some(tokens.next()?.span.extend_to(span)) } else { None };
    annotation.or(value)?;
    let name_start =
        target.start() + if target.slice_text(text).starts_with("self.") { "self.".len() } else { 0 };
    let is_name = find_word_end(bytes, name_start) == target.end() && !is_keyword(bytes, target.range());
    (is_name || is_assignable(text, target)).then_some(Assignment { target, annotation, value })
}

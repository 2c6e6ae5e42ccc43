//! Parses one statement of the statement index into a [`Stmt`].

use super::ast::{Expr, ExprKind, Stmt};
use super::expression::{parse_expression, read_expression};
use super::import::parse_import;
use super::lexer::{TokenKind, Tokens};
use super::parse_cache::{Node, NormalizedStatement};
use super::scanner::{Statement, StatementKind};
use crate::source::Span;

pub(super) fn parse_statement(text: &str, statement: Statement) -> Stmt {
    parse(text, statement).unwrap_or(Stmt::Unknown)
}

/// A clause cannot be parsed without the rest of its statement, so those that hold only an
/// expression are parsed as that expression.
fn parse(text: &str, Statement { span, kind, .. }: Statement) -> Option<Stmt> {
    let mut tokens = Tokens::new(text, span);
    let first = tokens.next()?.span;
    let second = tokens.clone().next();
    let condition = || parse_expression(text, Span::new(first.end(), span.end() - 1));
    let mut normalized = NormalizedStatement::with_capacity(16);
    match (kind, first.slice_text(text)) {
        (StatementKind::Def | StatementKind::Class, _) => return Some(Stmt::Definition),
        (StatementKind::Decorator, _) => {
            return Some(Stmt::Decorator(parse_expression(text, Span::new(first.end(), span.end()))));
        }
        (StatementKind::Match, "match") => return Some(Stmt::Match(condition())),
        (StatementKind::Match, _) => return None,
        (StatementKind::CompoundHeader, _) if !span.slice_text(text).ends_with(':') => return None,
        (StatementKind::CompoundHeader, "case") => {
            return Some(parse_case(text, Span::new(first.end(), span.end() - 1)));
        }
        (StatementKind::CompoundHeader, "if") => return Some(Stmt::If(condition())),
        (StatementKind::CompoundHeader, "elif") => return Some(Stmt::Elif(condition())),
        (StatementKind::CompoundHeader, "while") => return Some(Stmt::While(condition())),
        (StatementKind::CompoundHeader, "else") => return Some(Stmt::Else),
        (StatementKind::CompoundHeader, "try") => return Some(Stmt::Try),
        (StatementKind::CompoundHeader, "finally") => return Some(Stmt::Finally),
        (StatementKind::CompoundHeader, "except") => normalized.push(b"try:pass\nexcept", first),
        (StatementKind::Import, _) => return parse_import(text, span),
        // The grammar lacks the defaults of type parameters.
        (StatementKind::Other, "type") if second.is_some_and(|name| name.kind == TokenKind::Name) => {
            let name = tokens.next()?.span.slice_text(text).into();
            tokens.take_expression(b"=");
            let value = parse_expression(text, Span::new(tokens.next()?.span.end(), span.end()));
            return Some(Stmt::TypeAlias { name, value });
        }
        // The parentheses of `with (a as b, c):` belong to the statement.
        (StatementKind::CompoundHeader, keyword @ ("with" | "async")) => {
            normalized.push(b"with", first);
            if keyword == "async" && tokens.next()?.span.slice_text(text) == "for" {
                (normalized, tokens) = (NormalizedStatement::default(), Tokens::new(text, span));
            }
            let mut rest = tokens.clone();
            if rest.take_atom().is_some_and(|atom| atom.slice_text(text).starts_with('('))
                && rest.accept_symbol(b':')
            {
                normalized.push_token(text, tokens.next()?);
            }
        }
        _ => tokens = Tokens::new(text, span),
    }
    normalized.push_folded(text, tokens);
    if kind == StatementKind::CompoundHeader {
        normalized.push(b"pass", Span::empty(span.end()));
    }
    normalized.parse(text, read_statement)
}

/// A capture is a name that is no class, keyword argument or part of a dotted value.
fn parse_case(text: &str, span: Span) -> Stmt {
    let mut tokens = Tokens::new(text, span).peekable();
    let (mut captures, mut follows_dot) = (Vec::new(), false);
    while let Some(token) = tokens.next() {
        let word = token.span.slice_text(text);
        if word == "if" {
            let guard = parse_expression(text, Span::new(token.span.end(), span.end()));
            return Stmt::Case {
                pattern: Span::new(span.start(), token.span.start()),
                captures,
                guard: Some(guard),
            };
        }
        let is_name = token.kind == TokenKind::Name
            && !word.starts_with(|first: char| first.is_ascii_digit())
            && !matches!(word, "_" | "as" | "None" | "True" | "False");
        let is_prefix =
            tokens.peek().is_some_and(|next| matches!(next.kind, TokenKind::Symbol(b'.' | b'(' | b'=')));
        if is_name && !is_prefix && !follows_dot {
            captures.push(token.span);
        }
        follows_dot = token.kind == TokenKind::Symbol(b'.');
    }
    Stmt::Case { pattern: span, captures, guard: None }
}

fn read_statement(node: Node<'_>) -> Option<Stmt> {
    let first = || node.iter_children().next().map(read_expression);
    let names = || node.iter_children().map(|name| name.get_text().into()).collect();
    Some(match node.get_kind() {
        "expression_statement" => read_expression_statement(node)?,
        "return_statement" => Stmt::Return(first()),
        "raise_statement" => Stmt::Raise(first(), node.find_field("cause").map(read_expression)),
        "delete_statement" => Stmt::Delete(first()?.get_items().to_vec()),
        "global_statement" => Stmt::Global(names()),
        "nonlocal_statement" => Stmt::Nonlocal(names()),
        "assert_statement" => Stmt::Assert(first()?, node.iter_children().nth(1).map(read_expression)),
        "pass_statement" => Stmt::Pass,
        "break_statement" => Stmt::Break,
        "continue_statement" => Stmt::Continue,
        "for_statement" => Stmt::For {
            target: read_expression(node.find_field("left")?),
            iterable: read_expression(node.find_field("right")?),
        },
        "with_statement" => {
            let items = node
                .iter_children()
                .next()?
                .iter_children()
                .map(|item| read_as_pattern(item.find_field("value")?));
            Stmt::With(items.collect::<Option<_>>()?)
        }
        "try_statement" => read_except(node.iter_children().last()?)?,
        _ => return None,
    })
}

fn read_expression_statement(statement: Node<'_>) -> Option<Stmt> {
    let mut node = statement.iter_children().next()?;
    if statement.iter_all_children().count() > 1 {
        let items = statement.iter_children().map(read_expression).collect();
        return Some(Stmt::Expr(Expr { span: statement.get_span(), kind: ExprKind::Tuple(items) }));
    }
    match node.get_kind() {
        "assignment" => {
            let annotation = node.find_field("type").map(read_expression);
            let mut targets = Vec::new();
            loop {
                targets.push(read_expression(node.find_field("left")?));
                match node.find_field("right") {
                    Some(chained) if chained.get_kind() == "assignment" => node = chained,
                    value => {
                        return Some(Stmt::Assign { targets, annotation, value: value.map(read_expression) });
                    }
                }
            }
        }
        "augmented_assignment" => Some(Stmt::AugAssign {
            target: read_expression(node.find_field("left")?),
            operator: node.find_field("operator")?.get_kind().trim_end_matches('='),
            value: read_expression(node.find_field("right")?),
        }),
        _ => Some(Stmt::Expr(read_expression(node))),
    }
}

fn read_except(clause: Node<'_>) -> Option<Stmt> {
    let mut values = clause.iter_fields("value").map(read_as_pattern).collect::<Option<Vec<_>>>()?;
    if values.len() > 1 {
        let kind = ExprKind::Tuple(values.into_iter().map(|(value, _)| value).collect());
        return Some(Stmt::Except { types: Some(Expr { span: clause.get_span(), kind }), name: None });
    }
    let (types, target) = values.pop().unzip();
    let target = target.flatten().or(clause.find_field("alias").map(read_expression));
    Some(Stmt::Except { types, name: target.and_then(|target| target.format_dotted_name()) })
}

fn read_as_pattern(node: Node<'_>) -> Option<(Expr, Option<Expr>)> {
    if node.get_kind() != "as_pattern" {
        return Some((read_expression(node), None));
    }
    let target = node.find_field("alias")?;
    let target = match target.iter_children().next() {
        Some(_) => read_expression(target),
        None => parse_expression(node.get_file_text(), target.get_span()),
    };
    Some((read_expression(node.iter_children().next()?), Some(target)))
}

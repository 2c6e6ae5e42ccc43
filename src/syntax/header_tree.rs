//! Headers and assignments as tree-sitter reads them: the reference for [`header`](super::header).

use super::header::{Assignment, Header, Parameter, ParameterKind, ParameterList};
use super::lexer::{TokenKind, Tokens};
use super::parse_cache::{Node, NormalizedStatement};
use crate::source::Span;

pub(super) fn parse_header(text: &str, span: Span) -> Option<Header> {
    let mut normalized = NormalizedStatement::with_capacity(16);
    let mut tokens = Tokens::new(text, span);
    let mut is_past_name = false;
    while let Some(token) = tokens.next() {
        // The grammar lacks the defaults of type parameters.
        if token.kind == TokenKind::Symbol(b'[') && !is_past_name {
            tokens.take_expression(b"");
            tokens.next();
            continue;
        }
        is_past_name |= token.kind == TokenKind::Symbol(b'(');
        normalized.push_token(text, token);
    }
    normalized.push(b"pass", Span::empty(span.end()));
    normalized.parse(text, read_header)
}

fn read_header(node: Node<'_>) -> Option<Header> {
    let mut header = Header {
        name: node.find_field("name")?.get_span(),
        is_async: node.iter_all_children().next()?.get_kind() == "async",
        parameters: node.find_field("parameters").map_or(Some(Vec::new()), read_parameters)?,
        returns: node.find_field("return_type").map(Node::get_span),
        ..Header::default()
    };
    for argument in node.find_field("superclasses").into_iter().flat_map(Node::iter_children) {
        match (argument.get_kind(), argument.find_field("name"), argument.find_field("value")) {
            ("keyword_argument", Some(name), Some(value)) => {
                header.keywords.push((name.get_span(), value.get_span()))
            }
            _ => header.bases.push(argument.get_span()),
        }
    }
    Some(header)
}

pub(super) fn read_parameters(list: Node<'_>) -> Option<Vec<Parameter>> {
    let mut parameters = ParameterList::default();
    list.iter_children().try_for_each(|node| add_parameter(&mut parameters, node))?;
    Some(parameters.parameters)
}

fn add_parameter(list: &mut ParameterList, node: Node<'_>) -> Option<()> {
    let pattern = match node.get_kind() {
        "typed_parameter" | "default_parameter" | "typed_default_parameter" => node.iter_children().next()?,
        _ => node,
    };
    let (annotation, default) =
        (node.find_field("type").map(Node::get_span), node.find_field("value").map(Node::get_span));
    let create = |kind, name: Node<'_>| Parameter { kind, name: name.get_span(), annotation, default };
    match pattern.get_kind() {
        "positional_separator" => list.end_positional_only(),
        "keyword_separator" => list.is_past_star = true,
        "identifier" => list.push(create(ParameterKind::Positional, pattern)),
        "list_splat_pattern" => {
            list.push(create(ParameterKind::VarPositional, pattern.iter_children().next()?))
        }
        "dictionary_splat_pattern" => {
            list.push(create(ParameterKind::VarKeyword, pattern.iter_children().next()?))
        }
        _ => return None,
    }
    Some(())
}

pub(super) fn parse_assignment(text: &str, span: Span) -> Option<Assignment> {
    let mut normalized = NormalizedStatement::with_capacity(8);
    normalized.push_all(text, Tokens::new(text, span));
    normalized.parse(text, read_assignment)
}

/// Whether `target` is an operand, or several between commas.
pub(super) fn is_assignable(text: &str, target: Span) -> bool {
    let mut normalized = NormalizedStatement::with_capacity(8);
    normalized.push_folded(text, Tokens::new(text, target));
    normalized.push(b"=x", Span::empty(target.end()));
    normalized.parse(text, read_assignment).is_some()
}

fn read_assignment(statement: Node<'_>) -> Option<Assignment> {
    let node = statement.iter_children().next().filter(|node| node.get_kind() == "assignment")?;
    Some(Assignment {
        target: node.find_field("left")?.get_span(),
        annotation: node.find_field("type").map(Node::get_span),
        value: node.find_field("right").map(Node::get_span),
    })
}

//! Turns tree-sitter's nodes for operators, lambdas and comprehensions into [`Expr`].

use super::ast::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind};
use super::header_tree::read_parameters;
use super::lexer::Tokens;
use super::parse_cache::{Node, NormalizedStatement};
use crate::source::Span;

/// Bounds the recursion here and in every reader of an [`Expr`].
pub(super) const MAX_DEPTH: usize = 100;

/// Parses `span` of `text` as one expression. The text need not be a file: a quoted annotation or
/// a type in a docstring will do.
pub fn parse_expression(text: &str, span: Span) -> Expr {
    ExpressionLowering { depth: 0 }.parse(text, span)
}

pub(super) fn read_expression(node: Node<'_>) -> Expr {
    ExpressionLowering { depth: 0 }.lower_expression(node)
}

#[derive(Clone, Copy)]
pub(super) struct ExpressionLowering {
    pub depth: usize,
}

impl ExpressionLowering {
    pub fn parse(self, text: &str, span: Span) -> Expr {
        let mut tokens = Tokens::new(text, span);
        match tokens.take_operand().filter(|_| tokens.is_at_end()) {
            Some(operand) => self.lower_operand(text, operand),
            None => self.parse_group(text, *b"()", span, span),
        }
    }

    /// Has tree-sitter read `content` between `brackets`. `span` includes those that are in the text.
    pub fn parse_group(self, text: &str, [opener, closer]: [u8; 2], span: Span, content: Span) -> Expr {
        let mut normalized = NormalizedStatement::with_capacity(16);
        normalized.push(&[opener], Span::empty(span.start()));
        normalized.push_folded(text, Tokens::new(text, content));
        normalized.push(&[closer], Span::empty(span.end()));
        let parsed = normalized.parse(text, |statement| {
            let group = statement.iter_children().next().filter(|node| node.get_span() == span)?;
            // In the text `a) + (b` the added brackets are not a pair.
            let is_pair = group.iter_all_children().next()?.get_span().is_empty()
                && group.iter_children().next().is_some();
            let is_added = span == content;
            (is_pair && !(is_added && group.get_kind() == "generator_expression"))
                .then(|| self.lower_expression(group))
        });
        parsed.unwrap_or(Expr { span, kind: ExprKind::Unknown })
    }

    fn lower_expression(self, mut node: Node<'_>) -> Expr {
        while matches!(node.get_kind(), "parenthesized_expression" | "type" | "as_pattern_target")
            && let Some(inner) = node.iter_children().next()
        {
            node = inner;
        }
        if node.get_kind() == "identifier" {
            return self.lower_operand(node.get_file_text(), node.get_span());
        }
        let kind = (self.depth < MAX_DEPTH).then(|| Self { depth: self.depth + 1 }.lower_kind(node));
        Expr { span: node.get_span(), kind: kind.flatten().unwrap_or(ExprKind::Unknown) }
    }

    fn lower_boxed(self, node: Option<Node<'_>>) -> Option<Box<Expr>> {
        node.map(|node| Box::new(self.lower_expression(node)))
    }

    fn lower_each<'a>(self, nodes: impl Iterator<Item = Node<'a>>) -> Vec<Expr> {
        nodes.map(|node| self.lower_expression(node)).collect()
    }

    fn lower_kind(self, node: Node<'_>) -> Option<ExprKind> {
        let field = |name| self.lower_boxed(node.find_field(name));
        let child = |index| self.lower_boxed(node.iter_children().nth(index));
        Some(match node.get_kind() {
            "tuple" | "pattern_list" | "expression_list" => {
                ExprKind::Tuple(self.lower_each(node.iter_children()))
            }
            "pair" => ExprKind::Tuple(self.lower_each(node.iter_children())),
            "list_splat" | "list_splat_pattern" => ExprKind::Starred(child(0)?),
            "not_operator" => ExprKind::Unary("not", field("argument")?),
            "unary_operator" => ExprKind::Unary(node.find_field("operator")?.get_kind(), field("argument")?),
            "binary_operator" | "boolean_operator" => {
                ExprKind::Binary(field("left")?, node.find_field("operator")?.get_kind(), field("right")?)
            }
            "union_type" => ExprKind::Binary(child(0)?, "|", child(1)?),
            "comparison_operator" => {
                let operands = node.iter_children().skip(1).map(|operand| self.lower_expression(operand));
                ExprKind::Compare(
                    child(0)?,
                    node.iter_fields("operators").map(Node::get_kind).zip(operands).collect(),
                )
            }
            "conditional_expression" => {
                ExprKind::Conditional { then: child(0)?, test: child(1)?, otherwise: child(2)? }
            }
            "list_comprehension" => self.lower_comprehension(node, ComprehensionKind::List)?,
            "set_comprehension" => self.lower_comprehension(node, ComprehensionKind::Set)?,
            "dictionary_comprehension" => self.lower_comprehension(node, ComprehensionKind::Dict)?,
            "generator_expression" => self.lower_comprehension(node, ComprehensionKind::Generator)?,
            "lambda" => ExprKind::Lambda(
                node.find_field("parameters").map_or(Some(Vec::new()), read_parameters)?,
                field("body")?,
            ),
            "named_expression" => {
                ExprKind::Named(node.find_field("name")?.get_text().into(), field("value")?)
            }
            "await" => ExprKind::Await(child(0)?),
            "yield" => ExprKind::Yield(child(0)),
            _ => return None,
        })
    }

    fn lower_comprehension(self, node: Node<'_>, kind: ComprehensionKind) -> Option<ExprKind> {
        let read = |clause: Node<'_>| {
            Some(match clause.get_kind() {
                "if_clause" => Clause::If(self.lower_expression(clause.iter_children().next()?)),
                _ => Clause::For {
                    target: self.lower_expression(clause.find_field("left")?),
                    iterable: self.lower_expression(clause.find_field("right")?),
                },
            })
        };
        let element = self.lower_expression(node.find_field("body")?);
        let clauses = node.iter_children().skip(1).map(read).collect::<Option<_>>()?;
        Some(ExprKind::Comprehension(Box::new(Comprehension { kind, element, clauses })))
    }
}

//! The statement index as tree-sitter sees it when it reads the whole file: the reference for the scanner.

use tree_sitter::Node;

use super::parse_cache::parse_text;
use super::scanner::{Statement, StatementIndex, StatementKind};
use crate::source::Span;

/// `None` where the grammar rejects the file, as it does some valid Python.
pub(super) fn build_statement_index(text: &str) -> Option<StatementIndex> {
    let tree = parse_text(text.as_bytes())?;
    let mut statement_index = StatementIndex::default();
    collect_tokens(tree.root_node(), &mut statement_index);
    collect_block(text, tree.root_node(), &mut statement_index);
    let has_backticks = statement_index.strings.iter().any(|string| string.slice_text(text).ends_with('`'));
    (!has_backticks).then_some(statement_index)
}

fn collect_tokens(root: Node<'_>, statement_index: &mut StatementIndex) {
    let mut cursor = root.walk();
    loop {
        match cursor.node().kind() {
            "string" => statement_index.strings.push(cursor.node().byte_range().into()),
            "comment" => statement_index.comments.push(cursor.node().byte_range().into()),
            _ if cursor.goto_first_child() => continue,
            _ => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

fn collect_block(text: &str, block: Node<'_>, statement_index: &mut StatementIndex) {
    for node in block.named_children(&mut block.walk()).filter(|node| !node.is_extra()) {
        collect_statement(text, node, statement_index);
    }
}

fn collect_statement(text: &str, node: Node<'_>, statement_index: &mut StatementIndex) {
    if node.kind() == "decorated_definition" {
        return collect_block(text, node, statement_index);
    }
    let children: Vec<Node<'_>> = node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect();
    let body = children.iter().position(|child| child.kind() == "block");
    let last = children[..body.unwrap_or(children.len())].last().unwrap_or(&node);
    let span = Span::new(node.start_byte(), last.end_byte());
    let kind = match node.kind() {
        "match_statement" => StatementKind::Match,
        "case_clause" => StatementKind::CompoundHeader,
        _ if statement_index.strings.binary_search(&span).is_ok() => StatementKind::StringStatement,
        _ => StatementKind::from_prefix(text.as_bytes(), span.start()),
    };
    let index = statement_index.statements.len();
    statement_index.statements.push(Statement { span, kind, block_end: index as u32 + 1 });
    if let Some(body) = body {
        collect_block(text, children[body], statement_index);
        statement_index.statements[index].block_end = statement_index.statements.len() as u32;
        for &clause in &children[body + 1..] {
            collect_statement(text, clause, statement_index);
        }
    }
}

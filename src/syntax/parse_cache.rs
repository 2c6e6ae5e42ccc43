//! tree-sitter, run on one statement at a time.
//!
//! A statement is first reduced to a normalized form: each operand becomes `x`, and line breaks and
//! comments go. Code repeats few normalized forms, so each is parsed once, and its tree is laid
//! over the tokens of every statement that has it.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Parser, Tree};

use super::keyword::is_keyword;
use super::lexer::{Token, TokenKind, Tokens};
use crate::source::Span;

/// tree-sitter needs about 50 bytes for each byte that it reads; longer normalized forms stay unknown.
const MAX_NORMALIZED_BYTES: usize = 1 << 20;
const MAX_CACHED_TOKENS: usize = 1 << 18;

static PYTHON: LazyLock<Language> = LazyLock::new(|| tree_sitter_python::LANGUAGE.into());

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&PYTHON).expect("the grammar is built for this tree-sitter");
        parser
    });
}

static PARSE_CACHE: LazyLock<RwLock<ParseCache>> = LazyLock::new(RwLock::default);

#[derive(Default)]
struct ParseCache {
    trees: FxHashMap<Box<[u8]>, Option<Arc<[CachedNode]>>>,
    token_count: usize,
}

/// `None` if the grammar rejects the text.
pub(super) fn parse_text(text: &[u8]) -> Option<Tree> {
    PARSER.with_borrow_mut(|parser| parser.parse(text, None)).filter(|tree| !tree.root_node().has_error())
}

/// The normalized form of a statement, and the file span behind each of its tokens.
#[derive(Default)]
pub(super) struct NormalizedStatement {
    text: Vec<u8>,
    starts: Vec<u32>,
    spans: Vec<Span>,
}

impl NormalizedStatement {
    pub(super) fn with_capacity(token_count: usize) -> Self {
        Self {
            text: Vec::with_capacity(token_count * 2),
            starts: Vec::with_capacity(token_count),
            spans: Vec::with_capacity(token_count),
        }
    }

    /// Adds `normalized_token` as the stand-in for `span`.
    #[inline]
    pub(super) fn push(&mut self, normalized_token: &[u8], span: Span) {
        let is_apart = self.spans.last().is_some_and(|last| last.end() < span.start());
        // Spacing matters only where two tokens could fuse; dropping the rest makes normalized forms repeat.
        let can_fuse = |byte: u8| !matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',');
        let touches_string = self.text.last() == Some(&b'"') && normalized_token[0] == b'"';
        if touches_string
            || is_apart
                && can_fuse(normalized_token[0])
                && self.text.last().is_some_and(|&last| can_fuse(last))
        {
            self.text.push(b' ');
        }
        self.starts.push(self.text.len() as u32);
        self.spans.push(span);
        self.text.extend_from_slice(normalized_token);
    }

    pub(super) fn push_token(&mut self, text: &str, token: Token) {
        let source_text = &text.as_bytes()[token.span.range()];
        let follows_number =
            || self.text.ends_with(b".") && self.text.iter().nth_back(1).is_some_and(u8::is_ascii_digit);
        match token.kind {
            TokenKind::String => self.push(b"\"\"", token.span),
            // The grammar would take Python 2's backticks for quotes.
            TokenKind::Symbol(b'`') => self.push(b"$", token.span),
            TokenKind::Name
                if !source_text[0].is_ascii_digit()
                    && !is_keyword(text.as_bytes(), token.span.range())
                    && !follows_number() =>
            {
                self.push(b"x", token.span);
            }
            TokenKind::Name if source_text.iter().all(u8::is_ascii_digit) => self.push(b"1", token.span),
            _ => self.push(source_text, token.span),
        }
    }

    pub(super) fn push_all(&mut self, text: &str, tokens: Tokens<'_>) {
        for token in tokens {
            self.push_token(text, token);
        }
    }

    /// As [`Self::push_all`], but each operand stands as one name. Operands seldom repeat, and what is
    /// between them does.
    pub(super) fn push_folded(&mut self, text: &str, mut tokens: Tokens<'_>) {
        loop {
            match tokens.take_operand() {
                // A keyword may touch the operand, as in `not(a)or[b]`.
                Some(operand) => self.push(b" x ", operand),
                None if let Some(token) = tokens.next() => self.push_token(text, token),
                None => return,
            }
        }
    }

    /// Parses the normalized form, and calls `read` with the first statement in it.
    pub(super) fn parse<T>(&self, text: &str, read: impl FnOnce(Node<'_>) -> Option<T>) -> Option<T> {
        if self.text.len() > MAX_NORMALIZED_BYTES {
            return None;
        }
        let cached =
            PARSE_CACHE.read().unwrap_or_else(PoisonError::into_inner).trees.get(&*self.text).cloned();
        let nodes = cached.unwrap_or_else(|| {
            let nodes = parse_text(&self.text).map(|tree| self.flatten(&tree));
            let mut cache = PARSE_CACHE.write().unwrap_or_else(PoisonError::into_inner);
            if cache.token_count > MAX_CACHED_TOKENS {
                *cache = ParseCache::default();
            }
            cache.token_count += self.starts.len();
            cache.trees.insert(self.text.as_slice().into(), nodes.clone());
            nodes
        })?;
        read(Node { nodes: &nodes, spans: &self.spans, text }.iter_children().next()?)
    }

    /// The tree in preorder. A cursor does the walk, so depth cannot exhaust the stack.
    fn flatten(&self, tree: &Tree) -> Arc<[CachedNode]> {
        let find_token_at = |offset: usize| {
            self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1) as u32
        };
        let mut nodes: Vec<CachedNode> = Vec::with_capacity(tree.root_node().descendant_count());
        let mut open = Vec::new();
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            let kind = PYTHON.node_kind_for_id(node.kind_id()).unwrap_or_default();
            open.push(nodes.len());
            nodes.push(CachedNode {
                kind,
                field: cursor
                    .field_id()
                    .and_then(|field| PYTHON.field_name_for_id(field.get()))
                    .unwrap_or_default(),
                is_named: node.is_named(),
                first_token: find_token_at(node.start_byte()),
                last_token: find_token_at(node.end_byte().saturating_sub(1).max(node.start_byte())),
                size: 1,
            });
            if kind != "string" && cursor.goto_first_child() {
                continue;
            }
            while let Some(index) = open.pop() {
                nodes[index].size = (nodes.len() - index) as u32;
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return nodes.into();
                }
            }
        }
    }
}

struct CachedNode {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    first_token: u32,
    last_token: u32,
    /// This node and its descendants.
    size: u32,
}

/// A node of tree-sitter's tree, placed in the file.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// The subtree, in preorder.
    nodes: &'a [CachedNode],
    spans: &'a [Span],
    text: &'a str,
}

impl<'a> Node<'a> {
    pub(super) fn get_kind(self) -> &'static str {
        self.nodes[0].kind
    }

    pub(super) fn get_span(self) -> Span {
        let node = &self.nodes[0];
        self.spans[node.first_token as usize].extend_to(self.spans[node.last_token as usize])
    }

    pub(super) fn get_text(self) -> &'a str {
        self.get_span().slice_text(self.text)
    }

    pub(super) fn get_file_text(self) -> &'a str {
        self.text
    }

    /// Children, punctuation and keywords included.
    pub(super) fn iter_all_children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let nodes = rest.split_off(..rest.first()?.size as usize)?;
            Some(Node { nodes, ..self })
        })
    }

    pub(super) fn iter_children(self) -> impl Iterator<Item = Node<'a>> {
        self.iter_all_children().filter(|child| child.nodes[0].is_named)
    }

    pub(super) fn iter_fields(self, name: &'static str) -> impl Iterator<Item = Node<'a>> {
        self.iter_all_children().filter(move |child| child.nodes[0].field == name)
    }

    #[inline]
    pub(super) fn find_field(self, name: &'static str) -> Option<Node<'a>> {
        self.iter_fields(name).next()
    }
}

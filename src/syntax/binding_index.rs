//! Indexes, by token, the words that may bind a name. A statement is parsed only when one of its words is looked up.

use std::ops::Range;
use std::sync::OnceLock;

use super::lexer::{TokenKind, Tokens, find_word_end, is_word_byte};
use super::module::{DefinitionId, DefinitionKind, ParsedModule, StatementId};
use super::scanner::{Statement, StatementKind};
use super::words::{WordIndex, iter_words};
use crate::source::{Span, find_offsets};

#[derive(Debug)]
pub(super) struct ScopeIndex {
    pub names: WordIndex,
    pub star_imports: Vec<StatementId>,
    /// The first word of each star import's module.
    pub star_modules: WordIndex,
    /// The outermost compound statements, each with its header.
    pub conditional_blocks: Vec<Range<StatementId>>,
    pub type_checking_blocks: Vec<Range<StatementId>>,
    /// In file order, those of nested scopes included.
    pub assigned_attributes: OnceLock<Vec<Span>>,
}

impl ParsedModule {
    pub(super) fn get_scope_index(&self, scope: DefinitionId) -> &ScopeIndex {
        self[scope].scope_index.get_or_init(|| Box::new(self.build_scope_index(scope)))
    }

    fn build_scope_index(&self, scope: DefinitionId) -> ScopeIndex {
        let text = self.get_text();
        let (mut names, mut star_imports) = (Vec::new(), Vec::new());
        let (mut conditional_blocks, mut type_checking_blocks) = (Vec::new(), Vec::new());
        let add_block = |blocks: &mut Vec<Range<StatementId>>, header: StatementId| {
            if blocks.last().is_none_or(|outer| outer.end <= header) {
                blocks.push(header..self.get_block_range(header).end);
            }
        };
        for id in self.iter_own_statements(scope) {
            let Statement { span, kind, .. } = self.get_statements()[id];
            match (kind, get_first_word(text, span)) {
                (StatementKind::StringStatement, _) => continue,
                (StatementKind::Def | StatementKind::Class, _) => {
                    names.extend(self.find_definition_at(id).map(|id| self[id].name));
                    continue;
                }
                (StatementKind::Import, _) if self[span].ends_with('*') => star_imports.push(id),
                (StatementKind::Import, _) | (StatementKind::Other, "del") => {
                    names.extend(iter_words(text, span))
                }
                (StatementKind::Other, _) => scan_targets(text, span, |word| {
                    if !text[..word.start()].ends_with('.') {
                        names.push(word);
                    }
                }),
                (StatementKind::CompoundHeader | StatementKind::Match, keyword) => {
                    add_block(&mut conditional_blocks, id);
                    match keyword {
                        "if" if is_type_checking_header(&self[span]) => {
                            add_block(&mut type_checking_blocks, id)
                        }
                        "for" | "with" | "async" | "except" | "case" => names.extend(iter_words(text, span)),
                        _ => {}
                    }
                }
                _ => {}
            }
            if !matches!(kind, StatementKind::Import | StatementKind::Decorator) || self[span].ends_with(')')
            {
                let operators = find_offsets(self[span].as_bytes(), |window| window.starts_with(b":="));
                names.extend(operators.map(|offset| find_word_before(text, span.start() + offset)));
            }
        }
        // A nested function may rebind a name of this scope.
        if self[scope].kind != DefinitionKind::Class {
            for statement in &self.get_statements()[self.get_body_range(scope)] {
                if statement.kind == StatementKind::Declaration {
                    names.extend(iter_words(text, statement.span));
                }
            }
        }
        if self[scope].kind == DefinitionKind::Function {
            names.extend(
                self.get_header(scope).iter().flat_map(|header| &header.parameters).map(|it| it.name),
            );
        }
        names.extend(self.list_type_parameters(scope));
        let star_modules =
            star_imports.iter().filter_map(|&id| iter_words(text, self.get_statements()[id].span).nth(1));
        ScopeIndex {
            names: WordIndex::new(text, names),
            star_modules: WordIndex::new(text, star_modules),
            star_imports,
            conditional_blocks,
            type_checking_blocks,
            assigned_attributes: OnceLock::new(),
        }
    }

    /// `T` and `P` for `def f[T: int, **P]`.
    fn list_type_parameters(&self, id: DefinitionId) -> Vec<Span> {
        let mut names = Vec::new();
        if id == DefinitionId::MODULE {
            return names;
        }
        let header = self.get_statements()[self[id].statement].span;
        let mut tokens = Tokens::new(self.get_text(), Span::new(self[id].name.end(), header.end()));
        while tokens.next().is_some_and(|token| matches!(token.kind, TokenKind::Symbol(b'[' | b',')))
            && let Some(parameter) = tokens.take_expression(b",")
        {
            names.extend(iter_words(self.get_text(), parameter).next());
        }
        names
    }
}

pub(super) fn get_first_word(text: &str, span: Span) -> &str {
    &text[span.start()..find_word_end(text.as_bytes(), span.start())]
}

fn find_word_before(text: &str, offset: usize) -> Span {
    let prefix = text[..offset].trim_end();
    Span::new(
        prefix.len() - prefix.bytes().rev().take_while(|&byte| is_word_byte(byte)).count(),
        prefix.len(),
    )
}

/// Type checkers also recognize this condition by its spelling.
fn is_type_checking_header(header: &str) -> bool {
    let condition = header.trim_start_matches("if").trim_end_matches(':').trim();
    condition.ends_with("TYPE_CHECKING") && !condition.contains(' ')
}

/// Calls `add` with each word that ends a target of a simple statement.
pub(super) fn scan_targets(text: &str, span: Span, mut add: impl FnMut(Span)) {
    let mut tokens = Tokens::new(text, span);
    // `>>=` and `<<=` look like comparisons to the tokenizer.
    let first = Span::new(span.start(), find_word_end(text.as_bytes(), span.start()));
    match text.as_bytes()[first.end()..span.end()].trim_ascii_start() {
        [b'>' | b'<', ..] => add(first),
        // An annotation has no other target, and is often long.
        [b':', ..] if !first.is_empty() => return add(first),
        _ => {}
    }
    while let Some(target) = tokens.take_expression(b":=")
        && let Some(separator) = tokens.next()
    {
        iter_words(text, target)
            .filter(|word| !text[word.end()..].starts_with(['.', '[']))
            .for_each(&mut add);
        if separator.kind != TokenKind::Symbol(b'=') {
            break;
        }
    }
}

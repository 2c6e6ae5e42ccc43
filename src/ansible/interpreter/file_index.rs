//! The analysis of an imported file that all modules share.
//!
//! Most top-level statements of a `module_utils` file bind a name to a value that depends on nothing
//! else: an import, a function, a plain class or a constant. The index lists these by name, so that a
//! module [instantiates](super::lazy) only those that it reads, in its own heap. It holds no object, so no
//! module's changes can reach another.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::get_bound_name;
use super::shared_calls::SharedCalls;
use crate::syntax::ast::Stmt;
use crate::syntax::{
    DefinitionId, LiteralOperation, LiteralTarget, ParsedModule, StatementId, StatementKind, TokenKind,
    Tokens,
};

const BUILTIN_DECORATORS: [&str; 3] = ["property", "staticmethod", "classmethod"];

#[derive(Clone, Copy)]
pub(super) enum LazyBinding {
    /// The statement, and the index among its names.
    Import(StatementId, usize),
    Definition(DefinitionId),
    Constant(StatementId),
}

/// The body of a module or a class.
#[derive(Default)]
pub(super) struct BlockIndex {
    pub(super) bindings: Vec<LazyBinding>,
    pub(super) binding_by_name: FxHashMap<CompactString, usize>,
    /// All other outermost statements, which run in order.
    pub(super) eager_statements: Vec<StatementId>,
}

pub(in crate::ansible) struct FileIndex {
    /// The length of the text, and the number of statements.
    file_size: (usize, usize),
    pub(super) shared_calls: SharedCalls,
    blocks: FxHashMap<DefinitionId, BlockIndex>,
}

impl FileIndex {
    pub(super) fn new(module: &ParsedModule) -> Self {
        let mut builder =
            IndexBuilder { module, imported_names: FxHashSet::default(), blocks: FxHashMap::default() };
        builder.add_block(DefinitionId::MODULE);
        let file_size = (module.get_text().len(), module.get_statements().len());
        Self { file_size, shared_calls: SharedCalls::default(), blocks: builder.blocks }
    }

    /// The file is read again after the cache drops it, and may have changed by then.
    pub(super) fn is_index_of(&self, module: &ParsedModule) -> bool {
        self.file_size == (module.get_text().len(), module.get_statements().len())
    }

    pub(super) fn get_block(&self, definition: DefinitionId) -> Option<&BlockIndex> {
        self.blocks.get(&definition)
    }
}

struct IndexBuilder<'a> {
    module: &'a ParsedModule,
    imported_names: FxHashSet<&'a str>,
    blocks: FxHashMap<DefinitionId, BlockIndex>,
}

impl<'a> IndexBuilder<'a> {
    /// Returns whether running the block has no effect but to bind its names.
    fn add_block(&mut self, owner: DefinitionId) -> bool {
        let module = self.module;
        let (mut block, mut is_pure) = (BlockIndex::default(), true);
        // A name that an earlier statement binds or reads must be bound in order.
        let mut earlier_names: FxHashSet<&str> = FxHashSet::default();
        let mut bindings = Vec::new();
        for id in module.iter_block(module.get_body_range(owner)) {
            let statement = module.get_statements()[id];
            let is_inert =
                matches!(statement.kind, StatementKind::StringStatement | StatementKind::Decorator);
            if is_inert || &module[statement.span] == "pass" {
                continue;
            }
            bindings.clear();
            let is_independent = self.collect_bindings(id, &mut bindings).is_some();
            is_pure &= is_independent;
            if is_independent && bindings.iter().all(|&(name, _)| earlier_names.insert(name)) {
                for &(name, binding) in &bindings {
                    block.binding_by_name.insert(name.into(), block.bindings.len());
                    block.bindings.push(binding);
                }
                continue;
            }
            block.eager_statements.push(id);
            let is_definition = matches!(statement.kind, StatementKind::Def | StatementKind::Class);
            let end = if is_definition { id + 1 } else { module.get_block_range(id).end };
            let tokens = module.get_statements()[id..end]
                .iter()
                .flat_map(|inner| Tokens::new(module.get_text(), inner.span));
            earlier_names.extend(
                tokens.filter(|token| token.kind == TokenKind::Name).map(|token| &module[token.span]),
            );
        }
        self.blocks.insert(owner, block);
        is_pure
    }

    /// `None` if the statement has other effects, or if its result depends on when it runs.
    fn collect_bindings(
        &mut self,
        id: StatementId,
        bindings: &mut Vec<(&'a str, LazyBinding)>,
    ) -> Option<()> {
        let module = self.module;
        match module.get_statements()[id].kind {
            StatementKind::Import => {
                let (Stmt::Import(names) | Stmt::ImportFrom { names, .. }) = module.get_stmt(id) else {
                    return None;
                };
                bindings.extend(
                    names
                        .iter()
                        .enumerate()
                        .map(|(index, name)| (get_bound_name(name), LazyBinding::Import(id, index))),
                );
                self.imported_names.extend(names.iter().map(get_bound_name));
                names.iter().all(|imported| imported.name != "*").then_some(())
            }
            kind @ (StatementKind::Def | StatementKind::Class) => {
                let definition = module.find_definition_at(id)?;
                let name = module.get_name(definition);
                bindings.push((name, LazyBinding::Definition(definition)));
                let has_keyword = module[module.get_statements()[id].span].contains('=');
                let is_pure = if kind == StatementKind::Class {
                    self.add_block(definition) && !has_keyword
                } else {
                    name != "__init_subclass__"
                };
                let is_pure_decorator = |decorator: &str| {
                    let (root, attribute) = decorator.split_once('.').unwrap_or((decorator, ""));
                    BUILTIN_DECORATORS.contains(&decorator)
                        || attribute == "setter"
                        || self.imported_names.contains(root)
                };
                (is_pure && module.iter_decorator_names(definition).all(is_pure_decorator)).then_some(())
            }
            StatementKind::Other => {
                let literal = module.get_literal_statement(id)?;
                let LiteralTarget::Name(name) = literal.target else { return None };
                bindings.push((&module[name], LazyBinding::Constant(id)));
                let is_constant = |&(operation, span): &(LiteralOperation, _)| match operation {
                    LiteralOperation::Name => {
                        matches!(&module[span], "dict" | "list" | "tuple" | "set" | "frozenset" | "type")
                    }
                    operation => operation != LiteralOperation::Attribute,
                };
                literal.operations.iter().all(is_constant).then_some(())
            }
            _ => None,
        }
    }
}

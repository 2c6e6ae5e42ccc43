//! Finds the statements that use a name, at a cost that stays linear over many names in one scope.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Body, DefinitionRef, SemanticModel};
use crate::syntax::ast::Stmt;
use crate::syntax::{Prefilter, StatementId, StatementKind};

/// A search costs a small fraction of building the index.
const MAX_UNINDEXED_SEARCHES: usize = 32;

/// Each is read once per name.
const MAX_SIBLING_FILES: usize = 64;

#[derive(Default)]
pub(super) struct MentionIndex {
    search_count: Cell<usize>,
    statements_by_word: OnceCell<FxHashMap<Box<str>, Vec<StatementId>>>,
}

impl SemanticModel<'_> {
    /// Whether another file in the directory of `definition` assigns `name` on an object other than `self`.
    pub fn is_attribute_assigned_nearby(&self, definition: &DefinitionRef, name: &str) -> bool {
        let (files, Some(directory)) = (&self.index.resolver.files, definition.get_path().parent()) else {
            return false;
        };
        let needle = format!(".{name} =");
        let finder = memchr::memmem::Finder::new(&needle);
        let entries = files.list_directory(directory);
        let paths = entries
            .iter()
            .filter(|entry| entry.name.ends_with(".py"))
            .take(MAX_SIBLING_FILES)
            .map(|entry| directory.join(&entry.name));
        let candidates =
            paths.filter(|path| files.read_bytes(path).is_some_and(|bytes| finder.find(&bytes).is_some()));
        candidates.filter_map(|path| self.load_file(&path)).any(|file| {
            let mut assignments =
                file.module.find_attribute_bindings(file.module.get_body_range(file.id), name);
            assignments.any(|(receiver, _)| receiver.as_name() != Some("self"))
        })
    }

    /// A superset of the statements in `scope`, nested ones included, that have `word` as a name, an
    /// attribute or a string.
    pub fn find_mentions<'s>(
        &self,
        scope: &'s DefinitionRef,
        word: &str,
    ) -> impl Iterator<Item = (StatementId, &'s Stmt)> + use<'s> {
        self.list_mentioning_statements(scope, word).into_iter().map(|id| (id, scope.module.get_stmt(id)))
    }

    /// As [`Self::find_mentions`], but it parses nothing.
    pub(super) fn list_mentioning_statements(&self, scope: &DefinitionRef, word: &str) -> Vec<StatementId> {
        let (module, range) = (&scope.module, Body::new(scope).get_range());
        let index = self.memoize(&self.mentions, scope, Rc::default).unwrap_or_default();
        index.search_count.update(|count| count + 1);
        let create_index = || {
            let mut index: FxHashMap<Box<str>, Vec<StatementId>> = FxHashMap::default();
            for id in
                range.clone().filter(|&id| module.get_statements()[id].kind != StatementKind::StringStatement)
            {
                for word in module[module.get_statements()[id].span]
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                {
                    let statements = index.entry(word.into()).or_default();
                    statements.extend((statements.last() != Some(&id)).then_some(id));
                }
            }
            index
        };
        match index.search_count.get() {
            ..=MAX_UNINDEXED_SEARCHES => module.find_statements(range.clone(), Prefilter::Word(word)),
            _ => index.statements_by_word.get_or_init(create_index).get(word).cloned().unwrap_or_default(),
        }
    }
}

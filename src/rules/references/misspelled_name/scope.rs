//! The names that a docstring's prose may refer to. They are collected without parsing statements.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::similarity::{MAX_LENGTH_DIFFERENCE, MatchReason, find_match_reason};
use crate::rules::Context;
use crate::syntax::{DefinitionId, DefinitionKind, ParsedModule};

/// Bounds the work for one name in a scope with thousands of names.
pub(super) const MAX_COMPARED_NAMES: usize = 512;

/// Sorted by the key of each name.
pub(super) struct NameSet<'a>(Vec<(u64, &'a str)>);

/// The length, then a hash. Integers sort much faster than strings.
fn compute_sort_key(name: &str) -> u64 {
    (name.len() as u64) << 32 | FxBuildHasher.hash_one(name.as_bytes()) >> 32
}

impl<'a> NameSet<'a> {
    fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut keyed = Vec::with_capacity(names.size_hint().0);
        names.for_each(|name| keyed.push((compute_sort_key(name), name)));
        keyed.sort_unstable_by_key(|&(key, _)| key);
        keyed.dedup();
        Self(keyed)
    }

    pub fn collect_parameters(module: &'a ParsedModule, id: DefinitionId) -> Self {
        Self::new(iter_parameters(module, id))
    }

    /// The class's own members, its constructor's parameters, and the entries of its docstring.
    pub fn collect_members(context: &'a Context<'_>, class: DefinitionId) -> Self {
        let module: &ParsedModule = context.module;
        let constructors =
            module.iter_children(class).filter(|&id| matches!(module.get_name(id), "__init__" | "__new__"));
        let parameters = constructors.flat_map(|id| iter_parameters(module, id));
        let entries = context
            .get_docstring(class)
            .into_iter()
            .flat_map(|docstring| docstring.entries.iter().map(|entry| docstring.slice_text(&entry.name)));
        Self::new(module.iter_candidate_names(class).chain(parameters).chain(entries))
    }

    /// The names that the module binds.
    pub fn collect_globals(module: &'a ParsedModule) -> Self {
        Self::new(module.iter_candidate_names(DefinitionId::MODULE))
    }

    /// The uppercase names of the classes whose header suggests an Enum.
    pub fn collect_enum_members(module: &'a ParsedModule) -> Self {
        let may_be_enum = |&id: &DefinitionId| {
            module[id].kind == DefinitionKind::Class
                && module[module.get_statements()[module[id].statement].span].contains("Enum")
        };
        let names = module
            .iter_definitions()
            .filter(may_be_enum)
            .flat_map(|class| module.iter_candidate_names(class));
        Self::new(names.filter(|name| !name.contains(char::is_lowercase)))
    }

    pub fn contains(&self, name: &str) -> bool {
        let expected = compute_sort_key(name);
        let rest = self.0[self.0.partition_point(|&(key, _)| key < expected)..].iter();
        rest.take_while(|&&(key, _)| key == expected).any(|&(_, known)| known == name)
    }

    /// The other names that are at most one byte shorter than `name`, and at most `excess` bytes longer.
    fn iter_similar_lengths(&self, name: &str, excess: usize) -> impl Iterator<Item = &'a str> {
        let start = self.0.partition_point(|(_, known)| known.len() + 1 < name.len());
        let names = self.0[start..]
            .iter()
            .map(|&(_, known)| known)
            .take_while(move |known| known.len() <= name.len() + excess);
        names.take(MAX_COMPARED_NAMES).filter(move |known| *known != name)
    }

    pub fn find_matches(&self, name: &str) -> impl Iterator<Item = (MatchReason, &'a str)> {
        let names = self.iter_similar_lengths(name, MAX_LENGTH_DIFFERENCE);
        names.filter_map(move |known| Some((find_match_reason(name, known)?, known)))
    }

    pub fn find_typos(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let names = self.iter_similar_lengths(name, 1);
        names.filter(move |known| find_match_reason(name, known) == Some(MatchReason::Typo))
    }
}

pub(super) fn iter_parameters(module: &ParsedModule, id: DefinitionId) -> impl Iterator<Item = &str> {
    let header = (module[id].kind == DefinitionKind::Function).then(|| module.get_header(id)).flatten();
    header.into_iter().flat_map(|header| &header.parameters).map(|parameter| &module[parameter.name])
}

//! Maps a docstring's entries to the parameters that they describe.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::DocstringContext;
use crate::docstring::{Entry, EntryKind};
use crate::semantic::{DecoratorEffect, Keyword, Parameter, Partial, Signature};
use crate::syntax::ParameterKind;

pub(super) struct ParameterMapping<'a> {
    pub context: DocstringContext<'a>,
    pub signature: Rc<Signature>,
    /// For each entry, the index of its parameter.
    pub parameter_by_entry: Vec<Option<usize>>,
    /// For each documented parameter, the index of its first entry.
    pub entry_by_parameter: FxHashMap<usize, usize>,
    /// The parameters that several entries describe.
    pub repeated: FxHashSet<usize>,
    is_altered: OnceCell<bool>,
}

impl<'a> ParameterMapping<'a> {
    /// `None` if the docstring describes no parameter, or the signature is unknown.
    pub fn new(context: DocstringContext<'a>) -> Option<Self> {
        let docstring = context.docstring;
        if docstring.iter_parameters().next().is_none() && docstring.unmatched_type_fields.is_empty() {
            return None;
        }
        let signature = context.semantic.get_signature(context.definition)?;
        let mut entry_by_parameter =
            FxHashMap::with_capacity_and_hasher(docstring.entries.len(), Default::default());
        let mut repeated = FxHashSet::default();
        let mut expected = 0;
        let mut find_parameter = |(index, entry): (usize, &Entry)| {
            // Most docs follow the signature, and need no lookup.
            let is_expected = expected < signature.count_parameters()
                && signature.get_parameter(expected).get_name() == docstring.slice_text(&entry.name);
            let mut found = if is_expected {
                expected
            } else {
                signature.find_index(&docstring.decode_name(&entry.name))?
            };
            // Generators add an underscore to the second parameter of a name, and not to its entry.
            if entry_by_parameter.contains_key(&found) {
                found =
                    signature.find_index(&format!("{}_", docstring.slice_text(&entry.name))).unwrap_or(found);
            }
            if *entry_by_parameter.entry(found).or_insert(index) != index {
                repeated.insert(found);
            }
            expected = found + 1;
            Some(found)
        };
        let entries = docstring.entries.iter().enumerate();
        let parameter_by_entry = entries
            .map(|pair| (pair.1.kind == EntryKind::Parameter).then(|| find_parameter(pair))?)
            .collect();
        Some(Self {
            context,
            signature,
            parameter_by_entry,
            entry_by_parameter,
            repeated,
            is_altered: OnceCell::new(),
        })
    }

    /// Each entry that is the only one of its parameter, with its index. A repeat may be another parameter's
    /// entry.
    pub fn iter_unique_matches(&self) -> impl Iterator<Item = (usize, &'a Entry, &Parameter)> {
        self.context.docstring.entries.iter().zip(&self.parameter_by_entry).enumerate().filter_map(
            |(index, (entry, found))| {
                Some((
                    index,
                    entry,
                    self.signature.get_parameter(found.filter(|found| !self.repeated.contains(found))?),
                ))
            },
        )
    }

    /// Each entry for a parameter that the signature lacks, with its index.
    pub fn iter_unmatched_entries(&self) -> impl Iterator<Item = (usize, &'a Entry)> {
        let entries = self.context.docstring.entries.iter().enumerate();
        entries.filter(|&(index, entry)| {
            entry.kind == EntryKind::Parameter && self.parameter_by_entry[index].is_none()
        })
    }

    /// Whether the definition declares `parameter`, and does not inherit it.
    pub fn is_own(&self, parameter: &Parameter) -> bool {
        parameter.owner == *self.context.definition
            || parameter.owner.get_parent() == *self.context.definition
    }

    pub fn is_documented(&self, parameter_index: usize) -> bool {
        self.entry_by_parameter.contains_key(&parameter_index)
    }

    /// The parameters that no entry describes, variadic ones included.
    pub fn iter_undocumented(&self) -> impl Iterator<Item = &Parameter> {
        let parameters = self.signature.iter_parameters().enumerate();
        parameters.filter(|&(index, _)| !self.is_documented(index)).map(|(_, parameter)| parameter)
    }

    /// The keywords that `**kwargs` leads to. `None` if the signature has none.
    pub fn collect_forwarded_keywords(&self) -> Option<Rc<Partial<Keyword>>> {
        self.signature.find_variadic(ParameterKind::VarKeyword)?;
        Some(self.context.semantic.collect_keywords(self.context.definition))
    }

    /// Whether a call may take names that neither the signature nor its callees show, decorators aside.
    /// Docs that omit `*args`, or a plain dict called `kwargs`, may be naming its items.
    pub fn takes_unknown_names(&self) -> bool {
        let signature = &self.signature;
        let is_undocumented =
            |name: &str| signature.find_index(name).is_some_and(|index| !self.is_documented(index));
        let args = signature
            .find_variadic(ParameterKind::VarPositional)
            .filter(|args| is_undocumented(args.get_name()));
        signature.is_incomplete
            || args.is_some_and(|args| !self.context.semantic.is_only_forwarded(args))
            || match self.collect_forwarded_keywords() {
                Some(keywords) => !keywords.is_complete,
                None => is_undocumented("kwargs"),
            }
    }

    /// Whether a decorator or a metaclass may change the arguments before the signature receives them.
    pub fn is_altered(&self) -> bool {
        let DocstringContext { semantic, definition, .. } = self.context;
        *self.is_altered.get_or_init(|| {
            let mut definitions =
                self.signature.functions.iter().chain(definition.is_class().then_some(definition));
            definitions.any(|it| semantic.get_decorator_effect(it) == DecoratorEffect::MayChangeAnything)
                || definition.is_class() && semantic.may_intercept_arguments(definition)
        })
    }

    pub fn is_overloaded(&self) -> bool {
        self.signature
            .functions
            .iter()
            .any(|function| !self.context.semantic.list_overloads(function).is_empty())
    }
}

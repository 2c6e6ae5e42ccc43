//! Base classes and the C3 method resolution order.

use std::rc::Rc;

use compact_str::CompactString;

use super::{DefinitionRef, KnownSymbol, Partial, Resolution, SemanticModel, Symbol};

/// A longer order is unknown: a chain of classes would cost the square of its length.
const MAX_MRO_LENGTH: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClassBase {
    Class(DefinitionRef),
    /// Its own bases are not listed.
    External(CompactString),
    /// The class whose base is unknown, and that base's index.
    Unknown(DefinitionRef, usize),
}

impl ClassBase {
    pub fn as_class(&self) -> Option<&DefinitionRef> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    pub fn get_known_symbol(&self) -> Option<KnownSymbol> {
        if let Self::External(name) = self { KnownSymbol::from_qualified_name(name) } else { None }
    }
}

/// Merges the linearizations of a class's bases and the list of those bases. `None` if they conflict.
pub fn c3_merge<T: Clone + PartialEq>(sequences: &[&[T]]) -> Option<Vec<T>> {
    let (mut sequences, mut merged) = (sequences.to_vec(), Vec::new());
    loop {
        sequences.retain(|sequence| !sequence.is_empty());
        if sequences.is_empty() {
            return Some(merged);
        }
        let is_in_tail = |head: &T| sequences.iter().any(|sequence| sequence[1..].contains(head));
        let next = sequences.iter().map(|sequence| &sequence[0]).find(|head| !is_in_tail(head))?.clone();
        for sequence in sequences.iter_mut().filter(|sequence| sequence[0] == next) {
            *sequence = &sequence[1..];
        }
        merged.push(next);
    }
}

impl SemanticModel<'_> {
    /// The class and its ancestors, without `object` and `Generic`. It is complete if no base is unknown.
    pub fn compute_mro(&self, class: &DefinitionRef) -> Rc<Partial<ClassBase>> {
        let create = |ancestors: Option<Vec<ClassBase>>| {
            let mut items = vec![ClassBase::Class(class.clone())];
            items.extend(ancestors.unwrap_or_else(|| vec![ClassBase::Unknown(class.clone(), 0)]));
            let is_complete = !items.iter().any(|base| matches!(base, ClassBase::Unknown(..)));
            Rc::new(Partial { items, is_complete })
        };
        self.memoize(&self.mros, class, || create(self.linearize_bases(class)))
            .unwrap_or_else(|| create(None))
    }

    fn linearize_bases(&self, class: &DefinitionRef) -> Option<Vec<ClassBase>> {
        let bases = self.resolve_bases(class)?;
        let linearize = |base: &ClassBase| match base {
            ClassBase::Class(base) => self.compute_mro(base),
            _ => Rc::new(Partial { items: vec![base.clone()], is_complete: true }),
        };
        let orders: Vec<_> = bases.iter().map(linearize).collect();
        if bases.len() > MAX_MRO_LENGTH || orders.iter().any(|order| order.items.len() >= MAX_MRO_LENGTH) {
            return None;
        }
        let merged = match orders.as_slice() {
            [only] => only.items.clone(),
            _ => c3_merge(
                &orders
                    .iter()
                    .map(|order| order.items.as_slice())
                    .chain([bases.as_slice()])
                    .collect::<Vec<_>>(),
            )?,
        };
        Some(merged).filter(|merged| !merged.iter().any(|base| base.as_class() == Some(class)))
    }

    /// The direct bases, without `object` and `Generic`. `None` if the header does not parse.
    pub fn resolve_bases(&self, class: &DefinitionRef) -> Option<Vec<ClassBase>> {
        let scope = class.get_parent();
        let bases = class.get_header()?.bases.iter().enumerate().map(|(index, &span)| {
            match self.resolve_span(&scope, span) {
                Resolution::Resolved(Symbol::Class(base)) => ClassBase::Class(base),
                Resolution::External(name) => ClassBase::External(name),
                _ => ClassBase::Unknown(class.clone(), index),
            }
        });
        Some(
            bases
                .filter(|base| {
                    !matches!(base.get_known_symbol(), Some(KnownSymbol::Object | KnownSymbol::Generic))
                })
                .collect(),
        )
    }

    /// The first base outside the project for which `select` gives a value.
    pub fn find_known_base<T>(
        &self,
        class: &DefinitionRef,
        select: impl Fn(KnownSymbol) -> Option<T>,
    ) -> Option<T> {
        self.compute_mro(class).items.iter().filter_map(ClassBase::get_known_symbol).find_map(select)
    }

    /// What `metaclass=` names on the class itself, unless it is `ABCMeta` or `type`.
    pub(super) fn resolve_own_metaclass(&self, class: &DefinitionRef) -> Option<Resolution> {
        let metaclass = self.resolve_span(&class.get_parent(), class.find_class_keyword("metaclass")?);
        (metaclass.get_known_symbol() != Some(KnownSymbol::StandardMetaclass)).then_some(metaclass)
    }

    /// Whether a metaclass of `class` is unknown, or defines one of `methods`.
    pub(super) fn has_metaclass_with(&self, class: &DefinitionRef, methods: &[&str]) -> bool {
        self.resolve_own_metaclass(class).is_some_and(|metaclass| {
            metaclass.as_class().is_none_or(|metaclass| {
                self.compute_mro(metaclass).items.iter().any(|base| match base {
                    ClassBase::Class(base) => {
                        methods.iter().any(|method| !base.find_bindings(method).is_empty())
                    }
                    _ => base.get_known_symbol() != Some(KnownSymbol::StandardMetaclass),
                })
            })
        })
    }
}

impl DefinitionRef {
    /// The value of a keyword argument in a class's header.
    pub fn find_class_keyword(&self, keyword: &str) -> Option<crate::source::Span> {
        self.get_header()?
            .keywords
            .iter()
            .find(|(name, _)| &self.module[*name] == keyword)
            .map(|&(_, value)| value)
    }
}

//! The parameters that a call of a function or a class takes.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DataclassKind, DefinitionRef, MethodKind, SemanticModel};
use crate::source::Span;
use crate::syntax::{self, ParameterKind};

/// A short list is searched without an index.
const MAX_UNINDEXED_PARAMETERS: usize = 16;

/// A parameter, or a field that becomes one.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// The function or class that declares it. The spans are in its file.
    pub owner: DefinitionRef,
    pub kind: ParameterKind,
    /// The declared name, without stars.
    pub name_span: Span,
    /// The keyword, where it differs from the field's name.
    pub alias: Option<Box<str>>,
    /// `None` also where a converter or a validator accepts other types.
    pub annotation: Option<Span>,
    /// `None` also where a factory or a converter computes it.
    pub default: Option<Span>,
    /// A call certainly fails without it.
    pub is_required: bool,
}

impl Parameter {
    /// The keyword that a caller writes.
    pub fn get_name(&self) -> &str {
        self.alias.as_deref().unwrap_or_else(|| self.get_declared_name())
    }

    pub fn get_declared_name(&self) -> &str {
        &self.owner.module[self.name_span]
    }

    /// The scope in which its annotation and default are evaluated.
    pub fn get_scope(&self) -> DefinitionRef {
        if self.owner.is_class() { self.owner.clone() } else { self.owner.get_parent() }
    }

    pub fn is_variadic(&self) -> bool {
        matches!(self.kind, ParameterKind::VarPositional | ParameterKind::VarKeyword)
    }

    pub fn is_positional(&self) -> bool {
        matches!(self.kind, ParameterKind::PositionalOnly | ParameterKind::Positional)
    }
}

/// A subclass's generated constructor is a layer over its base's, so that it does not cost a copy.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    inherited: Option<Rc<Signature>>,
    inherited_count: usize,
    /// By the index of the inherited parameter that each replaces.
    overrides: FxHashMap<usize, Parameter>,
    own: Vec<Parameter>,
    indexes: OnceCell<FxHashMap<Box<str>, usize>>,
    /// Class attributes and fields that make no parameter.
    pub(super) other_names: FxHashSet<Box<str>>,
    /// `self` or `cls`, which the parameters leave out.
    pub receiver: Option<Parameter>,
    /// The functions that a call runs: the function itself, or a class's constructors.
    pub functions: Vec<DefinitionRef>,
    /// The library that generates this constructor from fields.
    pub generator: Option<DataclassKind>,
    /// Something that cannot be read, such as a base class or an alias generator, may add or rename parameters.
    pub is_incomplete: bool,
}

impl Signature {
    pub(super) fn inherit(base: Rc<Self>) -> Self {
        Self { inherited_count: base.count_parameters(), inherited: Some(base), ..Self::default() }
    }

    pub fn count_parameters(&self) -> usize {
        self.inherited_count + self.own.len()
    }

    /// Panics unless `index` is below [`Self::count_parameters`].
    pub fn get_parameter(&self, index: usize) -> &Parameter {
        match &self.inherited {
            Some(base) if index < self.inherited_count => {
                self.overrides.get(&index).unwrap_or_else(|| base.get_parameter(index))
            }
            _ => &self.own[index - self.inherited_count],
        }
    }

    /// In declaration order. A keyword-only field may stand before a positional one.
    pub fn iter_parameters(&self) -> impl DoubleEndedIterator<Item = &Parameter> + ExactSizeIterator + Clone {
        (0..self.count_parameters()).map(|index| self.get_parameter(index))
    }

    /// The index of the parameter whose keyword or declared name is `name`.
    pub fn find_index(&self, name: &str) -> Option<usize> {
        let iter_layer = || {
            let own = self.own.iter().zip(self.inherited_count..);
            own.chain(self.overrides.iter().map(|(&index, parameter)| (parameter, index)))
        };
        let found = if self.own.len() + self.overrides.len() <= MAX_UNINDEXED_PARAMETERS {
            iter_layer()
                .find(|(it, _)| it.get_name() == name || it.get_declared_name() == name)
                .map(|(_, index)| index)
        } else {
            let list_names = |(it, index): (&Parameter, usize)| {
                [(it.get_declared_name().into(), index), (it.get_name().into(), index)]
            };
            self.indexes.get_or_init(|| iter_layer().flat_map(list_names).collect()).get(name).copied()
        };
        found.or_else(|| self.inherited.as_ref()?.find_index(name))
    }

    pub fn find_parameter(&self, name: &str) -> Option<&Parameter> {
        self.find_index(name).map(|index| self.get_parameter(index))
    }

    /// `*args` or `**kwargs`. A generated constructor has neither.
    pub fn find_variadic(&self, kind: ParameterKind) -> Option<&Parameter> {
        self.own.iter().rfind(|parameter| parameter.kind == kind)
    }

    /// Whether `name` is a class attribute or a field that the generated constructor does not take.
    pub fn has_other_name(&self, name: &str) -> bool {
        self.other_names.contains(name)
            || self.inherited.as_ref().is_some_and(|base| base.has_other_name(name))
    }

    pub(super) fn iter_other_names(&self) -> impl Iterator<Item = &Box<str>> {
        std::iter::successors(Some(self), |layer| layer.inherited.as_deref())
            .flat_map(|layer| &layer.other_names)
    }

    /// Adds `parameter`, in the position of the field of the same name if there is one.
    pub(super) fn set_field(&mut self, parameter: Parameter) {
        let name = parameter.get_declared_name();
        let index =
            self.find_index(name).filter(|&index| self.get_parameter(index).get_declared_name() == name);
        if let Some(indexes) = self.indexes.get_mut() {
            let index = index.unwrap_or(self.inherited_count + self.own.len());
            indexes.extend([(name.into(), index), (parameter.get_name().into(), index)]);
        }
        match index {
            Some(index) if index < self.inherited_count => drop(self.overrides.insert(index, parameter)),
            Some(index) => self.own[index - self.inherited_count] = parameter,
            None => self.own.push(parameter),
        }
    }

    /// Drops the fields that `is_removed` selects. It copies the inherited ones.
    pub(super) fn remove_fields(&mut self, is_removed: impl Fn(&Parameter) -> bool) {
        let own = self.iter_parameters().filter(|parameter| !is_removed(parameter)).cloned().collect();
        let other_names = self.iter_other_names().cloned().collect();
        *self = Self {
            own,
            other_names,
            generator: self.generator,
            is_incomplete: self.is_incomplete,
            ..Self::default()
        };
    }
}

impl SemanticModel<'_> {
    /// What a call of a function, a bound method or a class takes, before decorators. `None` if it is unknown.
    pub fn get_signature(&self, callable: &DefinitionRef) -> Option<Rc<Signature>> {
        let compute = || match callable.is_class() {
            true => self.compute_constructor(callable),
            false => self.compute_function_signature(callable).map(Rc::new),
        };
        self.memoize(&self.signatures, callable, compute).flatten()
    }

    fn compute_function_signature(&self, function: &DefinitionRef) -> Option<Signature> {
        let convert = |&syntax::Parameter { kind, name, annotation, default }| {
            let is_required = default.is_none()
                && !matches!(kind, ParameterKind::VarPositional | ParameterKind::VarKeyword);
            Parameter {
                owner: function.clone(),
                kind,
                name_span: name,
                alias: None,
                annotation,
                default,
                is_required,
            }
        };
        let mut own: Vec<Parameter> = function.get_header()?.parameters.iter().map(convert).collect();
        // Resolving a decorator may read other files, so its name is a prefilter.
        let is_static = || {
            function.module.iter_decorator_names(function.id).any(|name| name.contains("tatic"))
                && self.get_method_kind(function) == MethodKind::Static
        };
        // A function with `self` outside a class is attached to one later.
        let is_receiver = |first: &Parameter| {
            first.is_positional()
                && (first.get_name() == "self"
                    || function.is_method() && (function.get_name() == "__new__" || !is_static()))
        };
        let receiver = own.first().is_some_and(is_receiver).then(|| own.remove(0));
        Some(Signature { own, receiver, functions: vec![function.clone()], ..Signature::default() })
    }

    /// The `@overload` definitions of the same name in the same scope. A conditional redefinition is none.
    pub fn list_overloads(&self, function: &DefinitionRef) -> Vec<DefinitionRef> {
        let namesakes = function.get_parent().find_bindings(function.get_name());
        let definitions =
            namesakes.iter().filter_map(|binding| Some(function.with_id(binding.get_definition()?)));
        definitions.filter(|other| self.is_overload(other)).collect()
    }
}

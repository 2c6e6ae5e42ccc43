//! What calling a class takes: its own, an inherited or a generated constructor.

use std::rc::Rc;

use super::scope::END_OF_SCOPE;
use super::{
    ClassBase, DataclassKind, DecoratorEffect, DefinitionRef, KnownSymbol, Parameter, SemanticModel,
    Signature,
};
use crate::syntax::{ParameterKind, StatementId, StatementKind};

impl SemanticModel<'_> {
    pub(super) fn compute_constructor(&self, class: &DefinitionRef) -> Option<Rc<Signature>> {
        // Most documented classes have a constructor of their own, and then no other file is read.
        if let Some(init) = find_plain_init(class) {
            return self.get_signature(&init);
        }
        if has_explicit_constructor(class) {
            return self.compute_explicit_constructor(class);
        }
        let mro = self.compute_mro(class);
        let model_kind = self.find_known_base(class, DataclassKind::from_base);
        let mut is_incomplete = false;
        for base in &mro.items {
            let ancestor = match base {
                ClassBase::Class(ancestor) => ancestor,
                _ if matches!(base.get_known_symbol(), Some(KnownSymbol::Abc | KnownSymbol::Protocol)) => {
                    continue;
                }
                _ => break,
            };
            let signature = if has_explicit_constructor(ancestor) {
                self.get_signature(ancestor)?
            } else if self.find_dataclass_decorator(ancestor).is_some_and(|decorator| decorator.has_init) {
                self.collect_fields(ancestor)?
            } else {
                // An unknown decorator may generate a constructor.
                is_incomplete |= self.get_decorator_effect(ancestor) == DecoratorEffect::MayChangeAnything
                    || self.has_decorator(ancestor, KnownSymbol::DataclassTransform);
                continue;
            };
            if !is_incomplete || signature.is_incomplete {
                return Some(signature);
            }
            let mut copy = Signature::clone(&signature);
            copy.is_incomplete = true;
            return Some(Rc::new(copy));
        }
        model_kind.and_then(|_| self.collect_fields(class))
    }

    fn compute_explicit_constructor(&self, class: &DefinitionRef) -> Option<Rc<Signature>> {
        let mut signatures = Vec::new();
        for found in
            ["__init__", "__new__"].iter().filter_map(|name| self.lookup_in_scope(class, name, END_OF_SCOPE))
        {
            signatures.push(self.get_signature(found.as_function()?)?);
        }
        // One of the two often takes anything, and leaves the real parameters to the other.
        signatures.sort_by_key(|signature| signature.iter_parameters().all(Parameter::is_variadic));
        signatures.into_iter().reduce(|main, other| {
            let mut main = Signature::clone(&main);
            // Such a `__new__` may hand the call to another class.
            main.is_incomplete |= other.find_variadic(ParameterKind::VarKeyword).is_some();
            main.functions.extend_from_slice(&other.functions);
            Rc::new(main)
        })
    }

    /// Whether a metaclass may take arguments that the constructor never sees.
    pub fn may_intercept_arguments(&self, class: &DefinitionRef) -> bool {
        let mro = self.compute_mro(class);
        mro.items
            .iter()
            .filter_map(ClassBase::as_class)
            .any(|ancestor| self.has_metaclass_with(ancestor, &["__call__"]))
    }

    /// Whether a decorator of `class` or of a base assigns `__init__` or `__new__`.
    pub fn may_replace_constructor(&self, class: &DefinitionRef) -> bool {
        let assigns_constructor = |decorator: &DefinitionRef| {
            let (module, body) = (&decorator.module, decorator.module.get_body_range(decorator.id));
            ["__init__", "__new__"]
                .into_iter()
                .any(|name| module.find_attribute_bindings(body.clone(), name).next().is_some())
        };
        self.compute_mro(class).items.iter().filter_map(ClassBase::as_class).any(|ancestor| {
            self.resolve_decorators(ancestor)
                .any(|(_, decorator)| decorator.as_function().is_some_and(assigns_constructor))
        })
    }
}

/// The `__init__` of a class that defines it once and has no `__new__`, found without indexing the class's names.
fn find_plain_init(class: &DefinitionRef) -> Option<DefinitionRef> {
    let module = &class.module;
    let mut constructors =
        module.iter_children(class.id).filter(|&id| matches!(module.get_name(id), "__init__" | "__new__"));
    let init = constructors
        .next()
        .filter(|&id| module.get_name(id) == "__init__" && constructors.next().is_none())?;
    let may_rebind = |id: StatementId| {
        let statement = module.get_statements()[id];
        statement.kind == StatementKind::CompoundHeader
            || ["__init__", "__new__"].iter().any(|name| module[statement.span].starts_with(name))
    };
    (!module.iter_block(module.get_body_range(class.id)).any(may_rebind))
        .then(|| class.with_id(init))
        .filter(DefinitionRef::is_function)
}

fn has_explicit_constructor(class: &DefinitionRef) -> bool {
    ["__init__", "__new__"].iter().any(|name| !class.find_bindings(name).is_empty())
}

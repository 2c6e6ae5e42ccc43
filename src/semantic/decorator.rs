//! What decorators do to a signature. Those in the project are read; others are known by qualified name or not at all.

use super::known::is_transparent_decorator;
use super::{DefinitionRef, KnownSymbol, Resolution, SemanticModel, UnknownReason};
use crate::syntax::binding::{Binding, BindingKind};
use crate::syntax::{DefinitionId, StatementId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DecoratorEffect {
    None,
    /// The arguments reach the function as they are given.
    MayChangeResult,
    MayChangeAnything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    /// Also any function outside a class.
    Instance,
    Class,
    Static,
    /// A getter, a setter or a deleter.
    Property,
}

impl SemanticModel<'_> {
    /// Each decorator statement, outermost first, with what it names before any arguments.
    pub fn resolve_decorators<'m>(
        &'m self,
        definition: &'m DefinitionRef,
    ) -> impl Iterator<Item = (StatementId, Resolution)> + 'm {
        let module = &definition.module;
        module.get_decorator_range(definition.id).map(move |statement| {
            let resolve = |name| self.resolve_span(&definition.get_parent(), name);
            (
                statement,
                module
                    .find_decorator_name(statement)
                    .map_or(Resolution::Unknown(UnknownReason::RuntimeValue), resolve),
            )
        })
    }

    pub fn has_decorator(&self, definition: &DefinitionRef, symbol: KnownSymbol) -> bool {
        self.resolve_decorators(definition).any(|(_, decorator)| decorator.get_known_symbol() == Some(symbol))
    }

    /// As [`Self::has_decorator`], but it resolves no decorator that is neither called nor imported as `overload`.
    pub fn is_overload(&self, function: &DefinitionRef) -> bool {
        let module = &function.module;
        let is_aliased_import = |binding: &Binding| matches!(&binding.kind, BindingKind::Import(import) if import.member.as_deref() == Some("overload"));
        let may_be_overload = |name: &str| {
            name.contains("overload")
                || module.find_bindings(DefinitionId::MODULE, name).iter().any(is_aliased_import)
        };
        (module.iter_decorator_names(function.id).any(may_be_overload) || !self.checked.uses_shortcuts())
            && self.has_decorator(function, KnownSymbol::Overload)
    }

    pub fn get_method_kind(&self, function: &DefinitionRef) -> MethodKind {
        let takes_only_receiver = || function.get_header().is_some_and(|header| header.parameters.len() == 1);
        let get_kind = |(statement, decorator): (StatementId, Resolution)| {
            let symbol = match decorator.as_class() {
                Some(class)
                    if takes_only_receiver()
                        && self.lookup_in_mro(&self.compute_mro(class).items, "__get__").is_bound() =>
                {
                    Some(KnownSymbol::Property)
                }
                Some(class) => self.find_known_base(class, Some),
                None => decorator.get_known_symbol(),
            };
            match symbol {
                Some(KnownSymbol::StaticMethod) => Some(MethodKind::Static),
                Some(KnownSymbol::ClassMethod) => Some(MethodKind::Class),
                Some(KnownSymbol::Property) => Some(MethodKind::Property),
                _ => is_property_accessor(function, statement).then_some(MethodKind::Property),
            }
        };
        let implicit = match function.get_name() {
            "__new__" => MethodKind::Static,
            "__init_subclass__" | "__class_getitem__" => MethodKind::Class,
            _ => MethodKind::Instance,
        };
        self.resolve_decorators(function).find_map(get_kind).unwrap_or(implicit)
    }

    pub fn is_property(&self, function: &DefinitionRef) -> bool {
        self.get_method_kind(function) == MethodKind::Property
    }

    /// The strongest effect among the decorators of a function or a class.
    pub fn get_decorator_effect(&self, definition: &DefinitionRef) -> DecoratorEffect {
        let get_effect = |(statement, decorator)| match is_property_accessor(definition, statement) {
            true => DecoratorEffect::None,
            false => self.get_resolved_decorator_effect(&decorator),
        };
        self.resolve_decorators(definition).map(get_effect).max().unwrap_or(DecoratorEffect::None)
    }

    pub fn get_resolved_decorator_effect(&self, decorator: &Resolution) -> DecoratorEffect {
        let effect = match decorator {
            Resolution::External(name) => match KnownSymbol::from_qualified_name(name) {
                Some(KnownSymbol::ContextManager) => DecoratorEffect::MayChangeResult,
                Some(symbol) if symbol.is_transparent_decorator() => DecoratorEffect::None,
                _ if is_transparent_decorator(name) => DecoratorEffect::None,
                _ => DecoratorEffect::MayChangeAnything,
            },
            _ => decorator
                .as_definition()
                .map_or(DecoratorEffect::MayChangeAnything, |it| self.get_effect_as_decorator(it)),
        };
        let is_configured = |name: &String| {
            self.resolve_qualified_name(self.checked.get_source().get_path(), name) == *decorator
        };
        let is_identified = matches!(decorator, Resolution::External(_) | Resolution::Resolved(_));
        if effect == DecoratorEffect::MayChangeAnything
            && is_identified
            && self.index.signature_preserving_decorators.iter().any(is_configured)
        {
            return DecoratorEffect::MayChangeResult;
        }
        effect
    }
}

/// `@size.setter` on a function named `size`.
fn is_property_accessor(function: &DefinitionRef, statement: StatementId) -> bool {
    let name = function
        .module
        .find_decorator_name(statement)
        .and_then(|name| function.module.read_dotted_name(name));
    name.is_some_and(|name| {
        matches!(name.rsplit_once('.'), Some((property, "getter" | "setter" | "deleter")) if property.ends_with(function.get_name()))
    })
}

//! Which of a name's bindings in one scope holds.

use std::cell::RefCell;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::memo::Memo;
use super::{DefinitionRef, Resolution, SemanticModel, Symbol, UnknownReason, VariableRef};
use crate::source::Span;
use crate::syntax::binding::{Binding, BindingKind, Import};
use crate::syntax::{DefinitionId, StatementId};

/// Stands for the end of a scope, where every statement has run.
pub(super) const END_OF_SCOPE: StatementId = StatementId::MAX;

const CONFLICT: Resolution = Resolution::Unknown(UnknownReason::ConflictingBindings);

type ScopedName = (DefinitionRef, CompactString);

#[derive(Default)]
pub(super) struct NameCache {
    bindings: RefCell<FxHashMap<ScopedName, Rc<Vec<Binding>>>>,
    /// By the address of the bindings, and the numbers of bindings and of star imports that have run.
    resolutions: Memo<[usize; 3], Option<Resolution>>,
}

impl SemanticModel<'_> {
    /// What `name` means in `scope` alone, just before the statement `position`. `None` if nothing binds it.
    pub(super) fn lookup_in_scope(
        &self,
        scope: &DefinitionRef,
        name: &str,
        position: StatementId,
    ) -> Option<Resolution> {
        let stars = if scope.id == DefinitionId::MODULE { scope.module.get_star_imports() } else { &[] };
        if stars.is_empty() && !scope.module.may_bind(scope.id, name) {
            return None;
        }
        let key = (scope.clone(), name.into());
        let find_bindings = || Rc::new(scope.find_bindings(name));
        let bindings =
            self.scope_names.bindings.borrow_mut().entry(key).or_insert_with(find_bindings).clone();
        let binding_count = bindings.partition_point(|binding| binding.statement < position);
        let star_count = stars.partition_point(|&star| star < position);
        match (&bindings[..], binding_count, star_count) {
            (_, 0, 0) => return None,
            // It depends on no other name, so it is not worth a memo.
            ([binding], 1, 0) if binding.get_definition().is_some() => {
                return Some(self.resolve_binding(scope, binding));
            }
            _ => {}
        }
        let compute = || {
            let resolution =
                self.merge_with_star_imports(scope, name, &bindings[..binding_count], &stars[..star_count]);
            let is_shared =
                |binding: &Binding| matches!(binding.kind, BindingKind::Global | BindingKind::Nonlocal);
            resolution.map(|resolution| if bindings.iter().any(is_shared) { CONFLICT } else { resolution })
        };
        let key = [Rc::as_ptr(&bindings).addr(), binding_count, star_count];
        self.memoize(&self.scope_names.resolutions, &key, compute)
            .unwrap_or(Some(Resolution::Unknown(UnknownReason::Limit)))
    }

    fn merge_with_star_imports(
        &self,
        scope: &DefinitionRef,
        name: &str,
        bindings: &[Binding],
        stars: &[StatementId],
    ) -> Option<Resolution> {
        let is_declaration = |binding: &&Binding| matches!(binding.kind, BindingKind::Annotation(_));
        let mut live: Vec<&Binding> = bindings.iter().filter(|binding| !is_declaration(binding)).collect();
        // A function's statements may run in any order, in a loop or before a closure is called.
        if !scope.is_function()
            && let Some(last) = live.iter().rposition(|binding| !binding.is_conditional)
        {
            live.drain(..last);
        }
        let own = self.merge_bindings(scope, &live);
        // Reading the star imports of a large package is costly, and they practically never replace a module
        // or a name from `typing`.
        let is_module_import =
            |binding: &&Binding| matches!(binding.kind, BindingKind::Import(Import { member: None, .. }));
        let is_final = |own: &Resolution| {
            own.as_module().is_some()
                || own.as_external().is_some_and(|name| name.starts_with("typing."))
                || live.iter().all(is_module_import)
        };
        if own.as_ref().is_some_and(is_final) {
            return own;
        }
        let first_star = match live.first() {
            Some(first) if !first.is_conditional => stars.partition_point(|&star| star < first.statement),
            _ => 0,
        };
        let declared =
            || bindings.iter().rfind(is_declaration).map(|binding| self.resolve_binding(scope, binding));
        let Some(provided) = self.lookup_star_imports(scope, name, first_star..stars.len()) else {
            return own.or_else(declared);
        };
        let Some(own) = own else { return Some(provided.resolution) };
        Some(match provided.resolution {
            resolution if resolution == own => own,
            // Libraries rarely export the name of another's class or function, but settings modules do replace variables.
            resolution if !resolution.is_bound() && own.as_variable().is_none() => own,
            resolution
                if provided.is_certain
                    && live.iter().all(|binding| binding.statement < provided.statement) =>
            {
                resolution
            }
            _ => CONFLICT,
        })
    }

    /// Any of `bindings` may hold, so they must agree.
    fn merge_bindings(&self, scope: &DefinitionRef, bindings: &[&Binding]) -> Option<Resolution> {
        if let [binding] = bindings {
            return Some(self.resolve_binding(scope, binding));
        }
        let mut candidates: Vec<(&Binding, Resolution)> =
            bindings.iter().map(|&binding| (binding, self.resolve_binding(scope, binding))).collect();
        let is_overload = |(_, resolution): &(&Binding, Resolution)| {
            resolution.as_function().is_some_and(|function| self.is_overload(function))
        };
        if !candidates.iter().all(is_overload) {
            candidates.retain(|candidate| !is_overload(candidate));
        }
        // An import for type checkers shows what a lazy import at run time gives.
        let is_typed_import = |(binding, resolution): &(&Binding, Resolution)| {
            binding.is_type_checking
                && binding.get_definition().is_none()
                && resolution.as_variable().is_none()
        };
        if candidates.iter().any(is_typed_import) {
            candidates.retain(|(binding, resolution)| {
                binding.is_type_checking || resolution.as_variable().is_none()
            });
        }
        // An optional import has a placeholder for when it fails.
        if candidates.iter().any(|(binding, _)| matches!(binding.kind, BindingKind::Import(_))) {
            let is_placeholder = |value| matches!(&scope.module[value], "None" | "Any" | "object");
            candidates.retain(|(binding, _)| !binding.get_value().is_some_and(is_placeholder));
        }
        let (_, last) = candidates.pop()?;
        let is_same = |(_, other): &(&Binding, Resolution)| match (other.as_variable(), last.as_variable()) {
            (Some(left), Some(right)) => {
                get_value_text(left).is_some_and(|text| Some(text) == get_value_text(right))
            }
            _ => *other == last,
        };
        Some(if candidates.iter().all(is_same) { last } else { CONFLICT })
    }

    fn resolve_binding(&self, scope: &DefinitionRef, binding: &Binding) -> Resolution {
        let variable = || {
            Resolution::Resolved(Symbol::Variable(VariableRef {
                scope: scope.clone(),
                binding: binding.clone(),
            }))
        };
        match &binding.kind {
            BindingKind::Definition(id) => Resolution::Resolved(scope.with_id(*id).into()),
            BindingKind::Import(import) => self.resolve_import(scope, import),
            BindingKind::Assignment { value, .. } => {
                self.resolve_alias(scope, *value).unwrap_or_else(variable)
            }
            BindingKind::Global | BindingKind::Nonlocal | BindingKind::Deletion | BindingKind::Unknown => {
                CONFLICT
            }
            _ => variable(),
        }
    }

    /// The module, class or function that the value of an assignment names.
    fn resolve_alias(&self, scope: &DefinitionRef, value: Span) -> Option<Resolution> {
        let dotted = scope.module.read_dotted_name(value)?;
        let target = self.resolve_name_at(scope, value.start(), dotted);
        let is_alias = matches!(target, Resolution::External(_) | Resolution::Resolved(_))
            && target.as_variable().is_none();
        is_alias.then_some(target)
    }
}

fn get_value_text(variable: &VariableRef) -> Option<&str> {
    Some(&variable.scope.module[variable.binding.get_value()?])
}

//! The attributes of a class and of its instances, and lists of members.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::library::find_standard_members;
use super::namespace::is_dunder;
use super::scope::END_OF_SCOPE;
use super::{
    ClassBase, Constant, DefinitionRef, Partial, Resolution, SemanticModel, Symbol, UnknownReason,
    VariableRef,
};
use crate::syntax::binding::BindingKind;

impl SemanticModel<'_> {
    pub(super) fn resolve_class_member(&self, class: &DefinitionRef, name: &str) -> Resolution {
        // The bases may be in other files.
        if let Some(own) = self.lookup_in_scope(class, name, END_OF_SCOPE).filter(Resolution::is_bound) {
            return own;
        }
        let mro = self.compute_mro(class);
        let found = self.lookup_in_mro(&mro.items, name);
        if found.is_bound() {
            return found;
        }
        let classes = || mro.items.iter().filter_map(ClassBase::as_class);
        if let Some(attribute) = classes().find_map(|class| self.find_instance_attribute(class, name)) {
            return Resolution::Resolved(Symbol::Variable(attribute));
        }
        if !found.is_undefined() {
            return found;
        }
        if is_dunder(name) || classes().any(|class| self.may_assign_attribute(class, name)) {
            return Resolution::Unknown(UnknownReason::DynamicNamespace);
        }
        if classes().any(|class| self.has_metaclass_with(class, &[name])) {
            return Resolution::Unknown(UnknownReason::Metaclass);
        }
        classes()
            .filter_map(|class| self.find_open_class_reason(class))
            .min_by_key(|reason| *reason == UnknownReason::ComputedInstanceAttributes)
            .map_or(Resolution::Undefined, Resolution::Unknown)
    }

    /// The first class attribute `name` in `mro`, which may be the tail that `super()` searches.
    pub fn lookup_in_mro(&self, mro: &[ClassBase], name: &str) -> Resolution {
        let mut has_open_base = false;
        for base in mro {
            match base {
                ClassBase::Class(class) => match self.lookup_in_scope(class, name, END_OF_SCOPE) {
                    // The unknown base comes first, and may override it.
                    Some(_) if has_open_base => {
                        return Resolution::Unknown(UnknownReason::ConflictingBindings);
                    }
                    Some(found) => return found,
                    None => {}
                },
                ClassBase::External(base) => match find_standard_members(base) {
                    Some(members) if members.split_ascii_whitespace().any(|member| member == name) => {
                        return Resolution::External(format!("{base}.{name}").into());
                    }
                    Some(_) => {}
                    None => has_open_base = true,
                },
                ClassBase::Unknown(..) => has_open_base = true,
            }
        }
        if has_open_base { Resolution::Unknown(UnknownReason::UnresolvedBase) } else { Resolution::Undefined }
    }

    /// Each `self.name = ...` in the methods of `class` itself.
    pub fn list_instance_assignments(&self, class: &DefinitionRef, name: &str) -> Vec<VariableRef> {
        self.iter_instance_assignments(class, name).collect()
    }

    fn iter_instance_assignments<'m>(
        &self,
        class: &'m DefinitionRef,
        name: &'m str,
    ) -> impl Iterator<Item = VariableRef> + 'm {
        let module = &class.module;
        module.find_attribute_bindings(module.get_body_range(class.id), name).filter_map(
            |(receiver, binding)| {
                let scope = class.with_id(module.get_enclosing_scope(binding.statement));
                let is_instance =
                    matches!(receiver.as_name(), Some("self" | "cls" | "this" | "_self" | "__self__"));
                (is_instance && scope.find_enclosing_class().as_ref() == Some(class))
                    .then_some(VariableRef { scope, binding })
            },
        )
    }

    fn find_instance_attribute(&self, class: &DefinitionRef, name: &str) -> Option<VariableRef> {
        let is_slot = |slots: &VariableRef| {
            self.evaluate_variable(slots)
                .is_some_and(|slots| slots.iter_items().any(|slot| slot.as_str() == Some(name)))
        };
        self.iter_instance_assignments(class, name).next().or_else(|| self.find_slots(class).filter(is_slot))
    }

    pub(super) fn find_slots(&self, class: &DefinitionRef) -> Option<VariableRef> {
        self.lookup_in_scope(class, "__slots__", END_OF_SCOPE)?.as_variable().cloned()
    }

    /// The attribute names of a module or a class, sorted. It is complete if any other name is undefined.
    pub fn collect_member_names(&self, owner: &Symbol) -> Arc<Partial<String>> {
        let compute = || Arc::new(self.compute_member_names(owner));
        let (scope, facts) = match owner {
            Symbol::Class(class) => (Some(class.clone()), None),
            Symbol::Module(module) => {
                let facts = module.iter_files().next().and_then(|file| self.get_module_facts(file));
                (self.iter_scopes(module).next(), facts)
            }
            Symbol::Function(_) | Symbol::Variable(_) => (None, None),
        };
        let share = || self.share_result(facts.map(|facts| &facts.member_names), compute);
        scope.map_or_else(share, |scope| self.memoize(&self.member_names, &scope, share).unwrap_or_default())
    }

    fn compute_member_names(&self, owner: &Symbol) -> Partial<String> {
        let mut names = Partial { items: Vec::new(), is_complete: true };
        let list_own = |scope: &DefinitionRef| {
            let bindings = scope.module.list_bindings(scope.id).into_iter();
            bindings
                .filter(|binding| binding.kind != BindingKind::Deletion)
                .map(|it| scope.module[it.name].to_owned())
                .collect::<Vec<_>>()
        };
        match owner {
            Symbol::Module(module) => {
                names.is_complete = self.find_open_module_reason(module).is_none();
                names.items.extend(self.index.resolver.list_submodules(module).into_iter().map(String::from));
                let mut imported = FxHashSet::default();
                for scope in self.iter_scopes(module) {
                    names.items.extend(list_own(&scope));
                    let mut visited = FxHashSet::default();
                    for &star in scope.module.get_star_imports() {
                        names.is_complete &=
                            self.collect_star_names(&scope, star, &mut visited, &mut |name| {
                                imported.extend([name.to_owned()])
                            });
                    }
                }
                names.items.extend(imported);
            }
            Symbol::Class(class) => {
                for base in &self.compute_mro(class).items {
                    match base {
                        ClassBase::Class(class) => {
                            names.is_complete &= self.find_open_class_reason(class).is_none();
                            names.items.extend(list_own(class));
                            let assigned = class.module.iter_assigned_attributes(class.id);
                            names.items.extend(
                                assigned
                                    .filter(|name| self.find_instance_attribute(class, name).is_some())
                                    .map(String::from),
                            );
                            let slots =
                                self.find_slots(class).and_then(|slots| self.evaluate_variable(&slots));
                            names.items.extend(
                                slots
                                    .iter()
                                    .flat_map(Constant::iter_items)
                                    .filter_map(Constant::as_str)
                                    .map(String::from),
                            );
                        }
                        ClassBase::External(base) => match find_standard_members(base) {
                            Some(members) => {
                                names.items.extend(members.split_ascii_whitespace().map(String::from))
                            }
                            None => names.is_complete = false,
                        },
                        ClassBase::Unknown(..) => names.is_complete = false,
                    }
                }
            }
            Symbol::Function(_) | Symbol::Variable(_) => names.is_complete = false,
        }
        names.items.sort_unstable();
        names.items.dedup();
        names
    }
}

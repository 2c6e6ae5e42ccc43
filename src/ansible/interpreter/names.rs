//! Variables, and values whose evaluation is deferred.

use std::mem::take;

use super::value::{Deferred, Object, ObjectId, Scope, Value};
use super::{Eval, Interpreter};
use crate::ansible::tables::get_tables;

impl<'a> Interpreter<'a> {
    /// `scope` and those around it.
    pub(super) fn iter_scopes(&self, scope: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(scope), |&scope| self.get_scope(scope).parent)
    }

    /// The scope in which an assignment to `name` takes effect.
    #[inline(always)]
    fn get_binding_scope(&self, scope: ObjectId, name: &str) -> ObjectId {
        let nonlocal_scopes = &self.get_scope(scope).nonlocal_scopes;
        if nonlocal_scopes.is_empty() { scope } else { self.find_nonlocal_scope(scope, name) }
    }

    #[cold]
    fn find_nonlocal_scope(&self, scope: ObjectId, name: &str) -> ObjectId {
        self.get_scope(scope).nonlocal_scopes.get(name).copied().unwrap_or(scope)
    }

    pub(super) fn assign_name(&mut self, scope: ObjectId, name: &'a str, value: Value<'a>) {
        let value = self.give_identity(value);
        let id = self.get_binding_scope(scope, name);
        if let Scope { lazy_index: Some(lazy_index), class: None, .. } = *self.get_scope(id) {
            self.has_changed_lazy_binding |=
                self.is_lazy_name(lazy_index, name) || get_tables().builtins.contains(name);
        }
        self.set_variable(id, name, value);
    }

    /// What `name` is bound to in `scope` or around it, which may still be deferred.
    #[inline]
    pub(super) fn find_variable(&mut self, scope: ObjectId, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        let mut next_scope = Some(self.get_binding_scope(scope, name));
        while let Some(scope) = next_scope {
            if let Some(value) = self.find_own_variable(scope, name)? {
                return Ok(Some(value));
            }
            next_scope = self.get_scope(scope).parent;
        }
        Ok(None)
    }

    #[inline(always)]
    pub(super) fn find_own_variable(&mut self, id: ObjectId, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        let scope = self.get_scope(id);
        let value = match (scope.variables.get(&name.into()), scope.lazy_index) {
            (Some(&value), _) => {
                self.impurity_count += usize::from(id.index() < self.pure_call_start);
                Some(value)
            }
            (None, Some(lazy_index)) => self.find_lazy_variable(lazy_index, name)?,
            (None, None) => None,
        };
        if !self.volatile_variables.is_empty()
            && value.is_some()
            && self.volatile_variables.contains(&(id, name))
        {
            return Ok(Some(Value::Unknown));
        }
        Ok(value)
    }

    pub(super) fn read_variable(&mut self, scope: ObjectId, name: &'a str) -> Eval<'a> {
        // Most reads are of a local variable, which needs none of the general search.
        let local = self.get_scope(scope);
        if local.nonlocal_scopes.is_empty()
            && self.volatile_variables.is_empty()
            && let Some(&value) = local.variables.get(&name.into())
        {
            self.impurity_count += usize::from(scope.index() < self.pure_call_start);
            return self.force_value(value);
        }
        self.search_scopes(scope, name)
    }

    #[inline(never)]
    fn search_scopes(&mut self, scope: ObjectId, name: &'a str) -> Eval<'a> {
        if let Some(value) = self.find_variable(scope, name)? {
            return self.force_value(value);
        }
        if matches!(name, "dict" | "isinstance") || get_tables().builtins.contains(name) {
            return Ok(Value::External(name));
        }
        let globals = self.iter_scopes(scope).last().unwrap_or(scope);
        Ok(self.find_star_import(globals, name)?.unwrap_or(Value::Unknown))
    }

    pub(super) fn defer(&mut self, work: Deferred<'a>) -> Value<'a> {
        self.new_object(Object::Deferred(Box::new(work), None))
    }

    #[inline]
    pub(super) fn force_value(&mut self, value: Value<'a>) -> Eval<'a> {
        match (value, self.get_object(value)) {
            (_, Some(&Object::Deferred(_, Some(result)))) => Ok(result),
            (Value::Object(id), Some(Object::Deferred(work, None))) => self.run_deferred(id, **work),
            _ => Ok(value),
        }
    }

    fn run_deferred(&mut self, id: ObjectId, work: Deferred<'a>) -> Eval<'a> {
        self.impurity_count += 1;
        // It ends a cycle.
        self.set_deferred_result(id, Value::Unknown);
        // The work belongs to another time than the `try` that happens to need it.
        let may_raise_to_handler = take(&mut self.may_raise_to_handler);
        let result = self.run_nested(|interpreter| match work {
            Deferred::Import { from, level, module, member } => {
                interpreter.import(from, level, module, member)
            }
            Deferred::Expression(frame, span) => interpreter.evaluate_span(frame, span),
            Deferred::Decorated(frame, definition, value) => interpreter.decorate(frame, definition, value),
            Deferred::Either(ours, theirs) => {
                let (mut joined, theirs, mut escaped) =
                    (interpreter.force_value(ours)?, interpreter.force_value(theirs)?, Vec::new());
                interpreter.join_values(&mut joined, theirs, &mut escaped);
                interpreter.escape(escaped);
                Ok(joined)
            }
        });
        self.may_raise_to_handler = may_raise_to_handler;
        let result = self.give_identity(result?);
        self.set_deferred_result(id, result);
        if self.escaped_deferred.contains(&id)
            && matches!(self.get_object(result), Some(Object::Dict(_) | Object::Sequence(..)))
        {
            self.escape([result]);
        }
        Ok(result)
    }

    fn set_deferred_result(&mut self, id: ObjectId, value: Value<'a>) {
        if let Object::Deferred(_, result) = &mut self[id] {
            *result = Some(value);
        }
    }
}

//! Instantiates the bindings of a [`FileIndex`](super::FileIndex) when they are first read.

use std::mem::{replace, take};

use super::file_index::{BlockIndex, LazyBinding};
use super::statement::Flow;
use super::value::{Object, ObjectId, Scope, Value};
use super::{Eval, Frame, Interpreter};
use crate::syntax::DefinitionId;
use crate::syntax::ast::Stmt;

/// The lazy bindings of one scope. They count as made when the scope was, so no path undoes them.
pub(super) struct LazyScope<'a> {
    frame: Frame<'a>,
    block: &'a BlockIndex,
    /// The index and the value of each binding that was read.
    values: Vec<(usize, Value<'a>)>,
}

impl<'a> Interpreter<'a> {
    /// Runs the body of the module or class `definition`, except for its lazy bindings.
    pub(super) fn run_namespace(&mut self, frame: Frame<'a>, definition: DefinitionId) -> Eval<'a, Flow<'a>> {
        let Some(block) = frame.index.and_then(|index| index.get_block(definition)) else {
            let body = frame.module.get_body_range(definition);
            return self.explore(&mut |interpreter| interpreter.run_block(frame, body.clone()));
        };
        self.get_scope_mut(frame.scope).lazy_index = Some(self.lazy_scopes.len() as u32);
        self.lazy_scopes.push(LazyScope { frame, block, values: Vec::new() });
        self.explore(&mut |interpreter| {
            interpreter.run_statements(frame, block.eager_statements.iter().copied())
        })
    }

    pub(super) fn find_lazy_variable(&mut self, lazy_index: u32, name: &str) -> Eval<'a, Option<Value<'a>>> {
        match self.lazy_scopes[lazy_index as usize].block.binding_by_name.get(name) {
            Some(&binding_index) => {
                let value = self.get_lazy_value(lazy_index as usize, binding_index)?;
                // Only a function or a constant is the same in every module.
                let may_differ = matches!(
                    self.get_object(value),
                    Some(Object::Class(_) | Object::Deferred(..) | Object::Unknown)
                );
                self.impurity_count += usize::from(may_differ);
                Ok(Some(value))
            }
            None => Ok(None),
        }
    }

    pub(super) fn is_lazy_name(&self, lazy_index: u32, name: &str) -> bool {
        self.lazy_scopes[lazy_index as usize].block.binding_by_name.contains_key(name)
    }

    fn get_lazy_value(&mut self, lazy_index: usize, binding_index: usize) -> Eval<'a> {
        let LazyScope { frame, block, ref values } = self.lazy_scopes[lazy_index];
        self.steps += values.len() / 32;
        if let Some(&(_, value)) = values.iter().find(|&&(index, _)| index == binding_index) {
            return Ok(value);
        }
        let outer = (
            take(&mut self.branch_states),
            take(&mut self.may_raise_to_handler),
            replace(&mut self.is_binding_lazily, true),
        );
        let value = self.run_nested(|interpreter| {
            let value = interpreter.instantiate_binding(frame, block.bindings[binding_index])?;
            Ok(interpreter.give_identity(value))
        });
        (self.branch_states, self.may_raise_to_handler, self.is_binding_lazily) = outer;
        let value = value?;
        self.lazy_scopes[lazy_index].values.push((binding_index, value));
        Ok(value)
    }

    fn instantiate_binding(&mut self, frame: Frame<'a>, binding: LazyBinding) -> Eval<'a> {
        match binding {
            LazyBinding::Import(id, index) => Ok(match frame.module.get_stmt(id) {
                Stmt::ImportFrom { level, module, names } => {
                    self.defer_import(frame, *level, Some(module), &names[index])
                }
                Stmt::Import(names) => self.defer_import(frame, 0, None, &names[index]),
                _ => Value::Unknown,
            }),
            LazyBinding::Definition(id) => self.create_definition(frame, id),
            LazyBinding::Constant(id) => match frame.module.get_literal_statement(id) {
                Some(literal) => self.evaluate_literal(frame, literal),
                None => Ok(Value::Unknown),
            },
        }
    }

    /// The constants of `scope`, and those of its other lazy bindings that were read.
    pub(super) fn collect_lazy_data(&mut self, scope: ObjectId) -> Vec<Value<'a>> {
        let Some(lazy_index) = self.get_scope(scope).lazy_index.map(|index| index as usize) else {
            return Vec::new();
        };
        for (binding_index, binding) in self.lazy_scopes[lazy_index].block.bindings.iter().enumerate() {
            // A limit that is reached here ends the evaluation at its next step.
            if matches!(binding, LazyBinding::Constant(_))
                && self.get_lazy_value(lazy_index, binding_index).is_err()
            {
                break;
            }
        }
        self.lazy_scopes[lazy_index].values.iter().map(|&(_, value)| value).collect()
    }

    /// Gives `scope` the original value of each lazy name that only `other`, its state on another path, assigns.
    pub(super) fn add_lazy_originals(&mut self, scope: &mut Scope<'a>, other: &Scope<'a>) {
        let Some(lazy_index) = scope.lazy_index else { return };
        for &name in other.variables.keys() {
            if !scope.variables.contains_key(&name) {
                let original = self.find_lazy_variable(lazy_index, name.text).unwrap_or(Some(Value::Unknown));
                scope.variables.extend(original.map(|original| (name, original)));
            }
        }
    }
}

//! Blocks, simple statements and assignment.

use std::ops::Range;

use super::imports::get_bound_name;
use super::value::{Arguments, Object, SequenceKind, Slot, Value};
use super::{Eval, EvaluationError, Frame, Interpreter, Unwind, raise};
use crate::syntax::ast::{Alias, Expr, ExprKind, Stmt};
use crate::syntax::{StatementId, StatementKind};

/// How a statement ends, short of an exception.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow<'a> {
    Next,
    Break,
    Continue,
    Return(Value<'a>),
}

impl<'a> Flow<'a> {
    /// What a function gives whose body ends so.
    pub(super) fn into_value(self) -> Value<'a> {
        if let Self::Return(value) = self { value } else { Value::None }
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn run_block(&mut self, frame: Frame<'a>, block: Range<StatementId>) -> Eval<'a, Flow<'a>> {
        self.run_statements(frame, frame.module.iter_block(block))
    }

    /// `statements` are the outermost statements of a block, or some of them.
    pub(super) fn run_statements(
        &mut self,
        frame: Frame<'a>,
        statements: impl Iterator<Item = StatementId>,
    ) -> Eval<'a, Flow<'a>> {
        let module = frame.module;
        let mut statements = statements.peekable();
        while let Some(id) = statements.next() {
            let flow = self.run_nested(|interpreter| match module.get_statements()[id].kind {
                StatementKind::StringStatement | StatementKind::Decorator => Ok(Flow::Next),
                StatementKind::Def | StatementKind::Class => {
                    interpreter.define(frame, id).map(|()| Flow::Next)
                }
                StatementKind::CompoundHeader => {
                    let is_continuation = |&next: &StatementId| {
                        module.get_statements()[next].kind == StatementKind::CompoundHeader
                            && matches!(
                                module.get_stmt(next),
                                Stmt::Elif(_) | Stmt::Else | Stmt::Except { .. } | Stmt::Finally
                            )
                    };
                    let last =
                        std::iter::from_fn(|| statements.next_if(is_continuation)).last().unwrap_or(id);
                    interpreter.explore(&mut |interpreter| interpreter.run_compound(frame, id..last + 1))
                }
                _ => match interpreter.get_long_literal(module, id) {
                    Some(literal) => interpreter.run_literal_statement(frame, literal),
                    None => interpreter.run_simple(frame, id),
                },
            })?;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn run_simple(&mut self, frame: Frame<'a>, id: StatementId) -> Eval<'a, Flow<'a>> {
        match frame.module.get_stmt(id) {
            Stmt::Expr(expression) => drop(self.evaluate(frame, expression)?),
            Stmt::Assign { targets, value: Some(value), .. } => {
                let value = self.evaluate(frame, value)?;
                let value = self.give_identity(value);
                targets.iter().try_for_each(|target| self.assign(frame, target, value))?;
            }
            Stmt::AugAssign { target, operator, value } => {
                let (old, operand) = (self.evaluate(frame, target)?, self.evaluate(frame, value)?);
                let new = self.apply_in_place(old, operator, operand)?;
                self.assign(frame, target, new)?;
            }
            Stmt::Import(names) => names.iter().for_each(|name| self.bind_import(frame, 0, None, name)),
            Stmt::ImportFrom { level, module, names } => {
                names.iter().for_each(|name| self.bind_import(frame, *level, Some(module), name));
            }
            Stmt::Return(None) => return Ok(Flow::Return(Value::None)),
            Stmt::Return(Some(value)) => return self.evaluate(frame, value).map(Flow::Return),
            Stmt::Raise(None, _) => return Err(Unwind::Raise(Value::Unknown)),
            Stmt::Raise(Some(exception), _) => return Err(Unwind::Raise(self.evaluate(frame, exception)?)),
            Stmt::Delete(targets) => targets.iter().try_for_each(|target| self.delete(frame, target))?,
            Stmt::Global(names) => self.declare_nonlocal(frame, names, true),
            Stmt::Nonlocal(names) => self.declare_nonlocal(frame, names, false),
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Assert(condition, _) => {
                self.evaluate(frame, condition)?;
            }
            Stmt::Pass | Stmt::TypeAlias { .. } | Stmt::Assign { value: None, .. } => {}
            _ => return Err(create_unsupported_error(frame, id)),
        }
        Ok(Flow::Next)
    }

    fn bind_import(&mut self, frame: Frame<'a>, level: usize, package: Option<&'a str>, imported: &'a Alias) {
        let value = self.defer_import(frame, level, package, imported);
        match get_bound_name(imported) {
            "*" => self.get_scope_mut(frame.scope).stars.push(value),
            name => self.assign_name(frame.scope, name, value),
        }
    }

    fn declare_nonlocal(&mut self, frame: Frame<'a>, names: &'a [String], is_global: bool) {
        self.impurity_count += 1;
        for name in names {
            let holds = |&scope: &_| {
                !is_global && self.get_scope(scope).variables.contains_key(&name.as_str().into())
            };
            let owner =
                self.iter_scopes(frame.scope).skip(1).find(holds).or(self.iter_scopes(frame.scope).last());
            self.steps += 1;
            self.get_scope_mut(frame.scope).nonlocal_scopes.extend(owner.map(|owner| (name.as_str(), owner)));
        }
    }

    pub(super) fn assign(&mut self, frame: Frame<'a>, target: &'a Expr, value: Value<'a>) -> Eval<'a, ()> {
        match &target.kind {
            ExprKind::Name(name) => self.assign_name(frame.scope, name, value),
            ExprKind::Attribute(owner, name) => {
                let owner = self.evaluate(frame, owner)?;
                self.set_attribute(owner, name, value)?;
            }
            ExprKind::Subscript(container, index) => {
                let (container, key) = (self.evaluate(frame, container)?, self.evaluate(frame, index)?);
                self.set_item(container, Slot::new(key, value, Some((frame.module, index.span))))?;
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                let items = self.iterate(value)?;
                let has_star = targets.iter().any(|target| matches!(target.kind, ExprKind::Starred(_)));
                let values = if items.is_open || has_star {
                    self.escape(items.known);
                    vec![Value::Unknown; targets.len()]
                } else if items.known.len() == targets.len() {
                    items.known
                } else {
                    return raise("ValueError");
                };
                for (target, value) in targets.iter().zip(values) {
                    self.run_nested(|interpreter| interpreter.assign(frame, target, value))?;
                }
            }
            ExprKind::Starred(rest) => self.assign(frame, rest, value)?,
            _ => self.escape([value]),
        }
        Ok(())
    }

    fn delete(&mut self, frame: Frame<'a>, target: &'a Expr) -> Eval<'a, ()> {
        let ExprKind::Subscript(container, index) = &target.kind else {
            return self.assign(frame, target, Value::Unknown);
        };
        let (container, key) = (self.evaluate(frame, container)?, self.evaluate(frame, index)?);
        self.call_method(container, "pop", Arguments::from_values([key])).map(drop)
    }

    /// `+=` and its like, which change a list, a set or a dict instead of making a new one.
    fn apply_in_place(&mut self, target: Value<'a>, operator: &str, operand: Value<'a>) -> Eval<'a> {
        let method = match (self.get_object(target), operator) {
            (Some(Object::Sequence(SequenceKind::List, _)), "+") => "extend",
            (Some(Object::Sequence(SequenceKind::Set, _) | Object::Dict(_) | Object::Unknown), "|") => {
                "update"
            }
            (Some(Object::Sequence(SequenceKind::List | SequenceKind::Set, _)), _) => "",
            _ => return self.apply_binary(target, operator, operand),
        };
        self.call_method(target, method, Arguments::from_values([operand]))?;
        Ok(target)
    }
}

/// A statement that is not understood could do anything.
pub(super) fn create_unsupported_error<'a>(frame: Frame<'a>, id: StatementId) -> Unwind<'a> {
    let code = &frame.module[frame.module.get_statements()[id].span];
    let opening = code.lines().next().unwrap_or_default().chars().take(40).collect();
    EvaluationError::UnsupportedStatement(opening).into()
}

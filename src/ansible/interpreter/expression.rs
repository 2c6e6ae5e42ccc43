//! Expressions.

use super::slots::Slots;
use super::value::{Code, Dict, GeneratorCode, Items, Object, Scope, SequenceKind, Slot, Value};
use super::{Eval, EvaluationError, Frame, Interpreter, Unwind};
use crate::source::Span;
use crate::syntax::ast::{Clause, Comprehension, ComprehensionKind, Expr, ExprKind};

impl<'a> Interpreter<'a> {
    #[inline]
    pub(super) fn evaluate(&mut self, frame: Frame<'a>, expression: &'a Expr) -> Eval<'a> {
        // Most expressions are leaves, which need neither a depth check nor the large frame of `evaluate_kind`.
        match &expression.kind {
            ExprKind::Name(name) => {
                self.steps += 1;
                self.read_variable(frame.scope, name)
            }
            ExprKind::Str(text) if text.len() <= self.max_string_bytes => {
                self.steps += 1;
                Ok(Value::Str(text))
            }
            _ => self.evaluate_nested(frame, expression),
        }
    }

    #[inline(never)]
    fn evaluate_nested(&mut self, frame: Frame<'a>, expression: &'a Expr) -> Eval<'a> {
        self.run_nested(|interpreter| interpreter.evaluate_kind(frame, expression))
    }

    pub(super) fn evaluate_span(&mut self, frame: Frame<'a>, span: Span) -> Eval<'a> {
        self.consume_fuel_for_bytes(span.len())?;
        self.evaluate(frame, self.storage.expressions.alloc(frame.module.parse_expression(span)))
    }

    fn evaluate_kind(&mut self, frame: Frame<'a>, expression: &'a Expr) -> Eval<'a> {
        Ok(match &expression.kind {
            ExprKind::Int(number) => Value::Int(*number),
            ExprKind::Float(number) => Value::Float(*number),
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::None => Value::None,
            ExprKind::FString(fields) => self.interpolate(frame, expression.span, fields)?,
            ExprKind::Attribute(owner, name) => {
                let owner = self.evaluate(frame, owner)?;
                self.get_attribute(owner, name)?
            }
            ExprKind::Subscript(container, index) => self.evaluate_subscript(frame, container, index)?,
            ExprKind::Call(callee, arguments) => self.evaluate_call(frame, callee, arguments)?,
            ExprKind::List(items) => self.evaluate_sequence(frame, SequenceKind::List, items)?,
            ExprKind::Tuple(items) => self.evaluate_sequence(frame, SequenceKind::Tuple, items)?,
            ExprKind::Set(items) => self.evaluate_sequence(frame, SequenceKind::Set, items)?,
            ExprKind::Dict(entries) => self.evaluate_dict(frame, entries)?,
            ExprKind::Comprehension(comprehension) => {
                self.evaluate_comprehension(frame, comprehension, expression.span)?
            }
            ExprKind::Unary("not", operand) => {
                let operand =
                    self.explore_value(|interpreter| interpreter.evaluate_condition(frame, operand))?;
                self.get_truth(operand).map(|truth| !truth).into()
            }
            ExprKind::Unary(sign, operand) => {
                let operand = self.evaluate(frame, operand)?;
                self.apply_binary(Value::Int(0), sign, operand)?
            }
            ExprKind::Binary(left, operator @ ("and" | "or"), right) => {
                let left = self.evaluate(frame, left)?;
                self.explore_value(|interpreter| {
                    if interpreter.decide_condition(left) == (*operator == "or") {
                        Ok(left)
                    } else {
                        interpreter.evaluate(frame, right)
                    }
                })?
            }
            ExprKind::Binary(left, operator, right) => {
                let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                self.apply_binary(left, operator, right)?
            }
            ExprKind::Compare(first, rest) => self.evaluate_comparison(frame, first, rest)?,
            ExprKind::Conditional { test, then, otherwise } => self.explore_value(|interpreter| {
                let test = interpreter.evaluate_condition(frame, test)?;
                let branch = if interpreter.decide_condition(test) { then } else { otherwise };
                interpreter.evaluate(frame, branch)
            })?,
            ExprKind::Lambda(parameters, body) => {
                self.new_function(frame, Code::Lambda(parameters, body), parameters)?
            }
            ExprKind::Named(name, value) => self.evaluate_named(frame, name, value)?,
            ExprKind::Yield(value) => self.evaluate_yield(frame, expression.span, value.as_deref())?,
            // A number that is too large, or imaginary, has no effect.
            ExprKind::Unknown
                if !frame.module[expression.span].bytes().all(|byte| byte.is_ascii_alphanumeric()) =>
            {
                return Err(EvaluationError::UnparsedExpression.into());
            }
            ExprKind::Await(value) => self.evaluate(frame, value)?,
            _ => Value::Unknown,
        })
    }

    /// Only the truth of the result counts, so `and` and `or` need no path for each operand.
    pub(super) fn evaluate_condition(&mut self, frame: Frame<'a>, condition: &'a Expr) -> Eval<'a> {
        let ExprKind::Binary(left, operator @ ("and" | "or"), right) = &condition.kind else {
            return self.evaluate(frame, condition);
        };
        let decisive = *operator == "or";
        let left = self.run_nested(|interpreter| interpreter.evaluate_condition(frame, left))?;
        let left = self
            .get_truth(left)
            .or_else(|| frame.module[right.span].contains('(').then(|| self.choose_branch()));
        if left == Some(decisive) {
            return Ok(left.into());
        }
        let right = match self.run_nested(|interpreter| interpreter.evaluate_condition(frame, right)) {
            Err(Unwind::Raise(_)) if left.is_none() => return Ok(Value::Bool(decisive)),
            right => self.get_truth(right?),
        };
        Ok(right.filter(|&right| right == decisive || left.is_some()).into())
    }

    fn evaluate_comparison(
        &mut self,
        frame: Frame<'a>,
        first: &'a Expr,
        rest: &'a [(&'static str, Expr)],
    ) -> Eval<'a> {
        let mut left = self.evaluate(frame, first)?;
        // `name in ["a", "b"]` needs no list.
        if let (Value::Str(name), [(operator @ ("in" | "not in"), display)]) = (left, rest)
            && let ExprKind::List(items) | ExprKind::Tuple(items) = &display.kind
            && items.iter().all(|item| item.as_str().is_some())
        {
            self.consume_fuel(items.len() / 8)?;
            return Ok(Value::Bool(
                items.iter().any(|item| item.as_str() == Some(name)) == (*operator == "in"),
            ));
        }
        let mut result = Value::Bool(true);
        for (operator, right) in rest {
            let right = self.evaluate(frame, right)?;
            match self.compare(std::mem::replace(&mut left, right), operator, right)? {
                Some(true) => {}
                Some(false) => return Ok(Value::Bool(false)),
                None => result = Value::Unknown,
            }
        }
        Ok(result)
    }

    fn evaluate_subscript(&mut self, frame: Frame<'a>, container: &'a Expr, index: &'a Expr) -> Eval<'a> {
        let container = self.evaluate(frame, container)?;
        let ExprKind::Slice(bound_nodes) = &index.kind else {
            let key = self.evaluate(frame, index)?;
            return self.get_item(container, key);
        };
        let mut bounds = [Value::None; 3];
        for (bound, expression) in bounds.iter_mut().zip(bound_nodes) {
            *bound =
                expression.as_ref().map_or(Ok(Value::None), |expression| self.evaluate(frame, expression))?;
        }
        self.get_slice(container, bounds)
    }

    pub(super) fn evaluate_items(
        &mut self,
        frame: Frame<'a>,
        expressions: &'a [Expr],
    ) -> Eval<'a, Items<'a>> {
        let mut items = Items { known: Vec::with_capacity(expressions.len()), is_open: false };
        for expression in expressions {
            if let ExprKind::Starred(iterable) = &expression.kind {
                let iterable = self.evaluate(frame, iterable)?;
                items.extend(self.iterate(iterable)?);
            } else {
                items.known.push(self.evaluate(frame, expression)?);
            }
        }
        Ok(items)
    }

    fn evaluate_sequence(&mut self, frame: Frame<'a>, kind: SequenceKind, items: &'a [Expr]) -> Eval<'a> {
        let items = self.evaluate_items(frame, items)?;
        Ok(self.new_sequence(kind, items))
    }

    fn evaluate_dict(&mut self, frame: Frame<'a>, entries: &'a [(Option<Expr>, Expr)]) -> Eval<'a> {
        let mut dict = Dict { slots: Slots::with_capacity(entries.len()), is_open: false };
        for (key_node, value) in entries {
            let Some(key_node) = key_node else {
                let mapping = self.evaluate(frame, value)?;
                dict.update(self.collect_entries(mapping)?);
                continue;
            };
            let (key, value) = (self.evaluate(frame, key_node)?, self.evaluate(frame, value)?);
            self.insert_entry(&mut dict, Slot::new(key, value, Some((frame.module, key_node.span))));
        }
        Ok(self.new_dict(dict))
    }

    fn evaluate_comprehension(
        &mut self,
        frame: Frame<'a>,
        comprehension: &'a Comprehension,
        span: Span,
    ) -> Eval<'a> {
        let Some(Clause::For { iterable, .. }) = comprehension.clauses.first() else {
            return Ok(Value::Unknown);
        };
        let iterable = self.evaluate(frame, iterable)?;
        let scope = Scope { parent: Some(frame.scope), is_comprehension: true, ..Scope::default() };
        let inner = Frame { scope: self.allocate(Object::Scope(Box::new(scope))), ..frame };
        if comprehension.kind == ComprehensionKind::Generator {
            return Ok(self.new_object(Object::Generator(
                inner,
                GeneratorCode::Expression(comprehension, span, iterable),
            )));
        }
        let items = self.run_comprehension(inner, comprehension, iterable)?;
        Ok(match comprehension.kind {
            ComprehensionKind::Set => self.new_sequence(SequenceKind::Set, items),
            ComprehensionKind::Dict => {
                let dict =
                    self.build_dict_from_pairs(items, Some((frame.module, comprehension.element.span)))?;
                self.new_dict(dict)
            }
            _ => self.new_list(items),
        })
    }

    pub(super) fn run_comprehension(
        &mut self,
        frame: Frame<'a>,
        comprehension: &'a Comprehension,
        first_iterable: Value<'a>,
    ) -> Eval<'a, Items<'a>> {
        let Comprehension { clauses, element, .. } = comprehension;
        let mut items = Items::default();
        self.run_comprehension_clauses(frame, clauses, Some(first_iterable), element, &mut items)?;
        Ok(items)
    }

    /// `:=` in a comprehension binds a name of the scope around it, possibly on only some iterations.
    fn evaluate_named(&mut self, frame: Frame<'a>, name: &'a str, value: &'a Expr) -> Eval<'a> {
        let value = self.evaluate(frame, value)?;
        let owner = self.iter_scopes(frame.scope).find(|&scope| !self.get_scope(scope).is_comprehension);
        if let Some(owner) = owner.filter(|&owner| owner != frame.scope) {
            let previous = self.find_variable(owner, name)?;
            self.escape(previous.into_iter().chain([value]));
            self.assign_name(owner, name, Value::Unknown);
        }
        self.assign_name(frame.scope, name, value);
        Ok(value)
    }

    /// `iterable` is the value of the first clause's iterable, if that is evaluated already.
    fn run_comprehension_clauses(
        &mut self,
        frame: Frame<'a>,
        clauses: &'a [Clause],
        iterable: Option<Value<'a>>,
        element: &'a Expr,
        result: &mut Items<'a>,
    ) -> Eval<'a, ()> {
        let run_rest = |interpreter: &mut Self, result: &mut Items<'a>| {
            interpreter.run_nested(|interpreter| {
                interpreter.run_comprehension_clauses(frame, &clauses[1..], None, element, result)
            })
        };
        // What may or may not be produced is evaluated for its effects, and then escapes.
        let run_rest_conditionally = |interpreter: &mut Self, result: &mut Items<'a>| {
            let mut possible = Items::default();
            match run_rest(interpreter, &mut possible) {
                Ok(()) | Err(Unwind::Raise(_)) => interpreter.escape(possible.known),
                Err(unwind) => return Err(unwind),
            }
            result.is_open = true;
            Ok(())
        };
        match clauses.first() {
            None => result.known.push(self.evaluate(frame, element)?),
            Some(Clause::If(condition)) => {
                let condition = self.evaluate_condition(frame, condition)?;
                match self.get_truth(condition) {
                    Some(true) => run_rest(self, result)?,
                    Some(false) => {}
                    None => run_rest_conditionally(self, result)?,
                }
            }
            Some(Clause::For { target, iterable: expression }) => {
                let iterable = iterable.map_or_else(|| self.evaluate(frame, expression), Ok)?;
                let items = self.iterate(iterable)?;
                for item in items.known {
                    self.assign(frame, target, item)?;
                    run_rest(self, result)?;
                }
                if items.is_open {
                    self.assign(frame, target, Value::Unknown)?;
                    run_rest_conditionally(self, result)?;
                }
            }
        }
        Ok(())
    }
}

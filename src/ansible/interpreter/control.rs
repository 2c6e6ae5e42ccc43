//! Branches, loops and exceptions.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::statement::{Flow, create_unsupported_error};
use super::value::{Arguments, Object, Value};
use super::{Eval, EvaluationError, Frame, Interpreter, Unwind, raise};
use crate::syntax::ast::{Expr, Stmt};
use crate::syntax::{ParsedModule, StatementId, StatementKind};

/// A loop of unknown length is tried with up to this many iterations. The second shows what accumulates.
const MAX_UNKNOWN_ITERATIONS: usize = 2;

/// The running blocks that may catch an exception.
#[derive(Clone, Copy, Default)]
pub(super) struct Handlers {
    pub(super) depth: usize,
    /// Those among them that guard an import, and are taken to meet no unknown exception.
    pub(super) import_depth: usize,
}

impl<'a> Interpreter<'a> {
    /// `clauses` has a header and the `elif`, `else`, `except` and `finally` that go with it.
    pub(super) fn run_compound(
        &mut self,
        frame: Frame<'a>,
        clauses: Range<StatementId>,
    ) -> Eval<'a, Flow<'a>> {
        let first = clauses.start;
        let mut clauses = frame.module.iter_block(clauses);
        let ended = match frame.module.get_stmt(first) {
            Stmt::If(_) => return self.run_if(frame, clauses),
            Stmt::Try => return self.run_try(frame, &clauses.collect::<Vec<_>>()),
            Stmt::With(managers) => return self.run_with(frame, first, managers),
            Stmt::For { target, iterable } => self.run_for(frame, first, target, iterable)?,
            Stmt::While(condition) => self.run_while(frame, first, condition)?,
            _ => return Err(create_unsupported_error(frame, first)),
        };
        match (ended, clauses.nth(1)) {
            (Flow::Next, Some(otherwise)) => self.run_body(frame, otherwise),
            (Flow::Break, _) => Ok(Flow::Next),
            _ => Ok(ended),
        }
    }

    fn run_body(&mut self, frame: Frame<'a>, header: StatementId) -> Eval<'a, Flow<'a>> {
        self.run_block(frame, frame.module.get_block_range(header))
    }

    fn run_catching(
        &mut self,
        frame: Frame<'a>,
        header: StatementId,
        has_import: bool,
    ) -> Eval<'a, Flow<'a>> {
        let outer = self.handlers;
        self.handlers =
            Handlers { depth: outer.depth + 1, import_depth: outer.import_depth + usize::from(has_import) };
        let outcome = self.run_body(frame, header);
        self.handlers = outer;
        outcome
    }

    fn run_if(&mut self, frame: Frame<'a>, clauses: impl Iterator<Item = StatementId>) -> Eval<'a, Flow<'a>> {
        for clause in clauses {
            if let Stmt::If(condition) | Stmt::Elif(condition) = frame.module.get_stmt(clause) {
                let condition = self.evaluate_condition(frame, condition)?;
                if !self.decide_condition(condition) {
                    continue;
                }
            }
            return self.run_body(frame, clause);
        }
        Ok(Flow::Next)
    }

    /// One iteration of a loop: `Some` if it ends the loop.
    fn run_iteration(&mut self, frame: Frame<'a>, header: StatementId) -> Eval<'a, Option<Flow<'a>>> {
        let flow = self.explore(&mut |interpreter| {
            interpreter
                .run_body(frame, header)
                .map(|flow| if flow == Flow::Continue { Flow::Next } else { flow })
        })?;
        Ok(Some(flow).filter(|&flow| flow != Flow::Next))
    }

    fn run_for(
        &mut self,
        frame: Frame<'a>,
        header: StatementId,
        target: &'a Expr,
        iterable: &'a Expr,
    ) -> Eval<'a, Flow<'a>> {
        let iterable = self.evaluate(frame, iterable)?;
        // A generator runs before the loop here, and between its iterations in Python.
        let inputs = self.collect_generator_inputs(iterable);
        let mut items = self.iterate(iterable)?;
        let length = self.get_sequence_length(iterable);
        if items.is_open {
            let iterations = (0..MAX_UNKNOWN_ITERATIONS).take_while(|_| self.choose_branch()).count();
            items.known.extend(vec![Value::Unknown; iterations]);
        }
        for item in items.known {
            self.assign(frame, target, item)?;
            let (flow, is_input_changed) = match &inputs {
                Some(inputs) => {
                    let (flow, changes) =
                        self.record_changes(|interpreter| interpreter.run_iteration(frame, header));
                    (flow, changes.affects_inputs(inputs))
                }
                None => (self.run_iteration(frame, header), false),
            };
            if let Some(flow) = flow? {
                return Ok(flow);
            }
            let is_resized =
                length.zip(self.get_sequence_length(iterable)).is_some_and(|(old, new)| old != new);
            if is_resized || is_input_changed {
                return Err(EvaluationError::IterableChanged.into());
            }
        }
        Ok(Flow::Next)
    }

    fn get_sequence_length(&self, value: Value<'a>) -> Option<usize> {
        if let Object::Sequence(_, items) = self.get_object(value)? { Some(items.known.len()) } else { None }
    }

    fn run_while(
        &mut self,
        frame: Frame<'a>,
        header: StatementId,
        condition: &'a Expr,
    ) -> Eval<'a, Flow<'a>> {
        let mut unknown_iterations = 0..MAX_UNKNOWN_ITERATIONS;
        loop {
            let condition = self.evaluate_condition(frame, condition)?;
            if !self
                .get_truth(condition)
                .unwrap_or_else(|| unknown_iterations.next().is_some() && self.choose_branch())
            {
                return Ok(Flow::Next);
            }
            if let Some(flow) = self.run_iteration(frame, header)? {
                return Ok(flow);
            }
        }
    }

    fn run_with(
        &mut self,
        frame: Frame<'a>,
        header: StatementId,
        managers: &'a [(Expr, Option<Expr>)],
    ) -> Eval<'a, Flow<'a>> {
        let mut exits = Vec::new();
        for (manager, target) in managers {
            let manager = self.evaluate(frame, manager)?;
            let entered = self.call_method(manager, "__enter__", Arguments::default())?;
            target.iter().try_for_each(|target| self.assign(frame, target, entered))?;
            exits.push(manager);
        }
        let flow = match self.run_catching(frame, header, false) {
            // A context manager may swallow the exception.
            Err(Unwind::Raise(_)) if self.choose_branch() => Flow::Next,
            outcome => outcome?,
        };
        for manager in exits.into_iter().rev() {
            self.call_method(manager, "__exit__", Arguments::from_values([Value::None; 3]))?;
        }
        Ok(flow)
    }

    fn run_try(&mut self, frame: Frame<'a>, clauses: &[StatementId]) -> Eval<'a, Flow<'a>> {
        let module = frame.module;
        let find =
            |expected: Stmt| clauses.iter().copied().find(|&clause| *module.get_stmt(clause) == expected);
        let is_handler = |clause: &StatementId| matches!(module.get_stmt(*clause), Stmt::Except { .. });
        let handlers: Vec<StatementId> = clauses.iter().copied().filter(is_handler).collect();
        // Libraries are taken to be installed, so a block that imports one is taken to succeed.
        let body = &module.get_statements()[module.get_block_range(clauses[0])];
        self.consume_fuel(body.len() / 16)?;
        let imports = body.iter().any(|inner| inner.kind == StatementKind::Import);
        let outer_may_raise = self.may_raise_to_handler;
        self.may_raise_to_handler = !imports && (outer_may_raise || !handlers.is_empty());
        let outcome = if imports && self.has_fallback_import(module, clauses[0], &handlers)? {
            raise("ImportError")
        } else {
            self.run_catching(frame, clauses[0], imports)
        };
        self.may_raise_to_handler = outer_may_raise;
        let outcome = match (outcome, find(Stmt::Else)) {
            (Ok(Flow::Next), Some(otherwise)) => self.run_body(frame, otherwise),
            (Err(Unwind::Raise(exception)), _) => self.handle_exception(frame, &handlers, exception),
            (outcome, _) => outcome,
        };
        match find(Stmt::Finally) {
            Some(last) if matches!(outcome, Ok(_) | Err(Unwind::Raise(_))) => {
                match self.run_body(frame, last)? {
                    Flow::Next => outcome,
                    flow => Ok(flow),
                }
            }
            _ => outcome,
        }
    }

    /// Whether a `try` imports a name from code that is not on disk, and a handler imports it from Ansible's.
    fn has_fallback_import(
        &mut self,
        module: &'a ParsedModule,
        header: StatementId,
        handlers: &[StatementId],
    ) -> Eval<'a, bool> {
        let fallback_imports = handlers.iter().flat_map(|&handler| iter_imported_names(module, handler));
        let replaced: FxHashSet<&str> =
            fallback_imports.filter(|(from, _)| from.starts_with("ansible")).map(|(_, name)| name).collect();
        for (from, name) in iter_imported_names(module, header).filter(|_| !replaced.is_empty()) {
            self.consume_fuel(1)?;
            if replaced.contains(name)
                && !from.starts_with("ansible.")
                && matches!(self.resolve_external(from)?, Value::External(_))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn handle_exception(
        &mut self,
        frame: Frame<'a>,
        handlers: &[StatementId],
        exception: Value<'a>,
    ) -> Eval<'a, Flow<'a>> {
        for &handler in handlers {
            let Stmt::Except { types, name } = frame.module.get_stmt(handler) else { continue };
            if let Some(types) = types {
                let types = self.evaluate(frame, types)?;
                if !self.is_caught(types, exception)?.unwrap_or_else(|| self.choose_branch()) {
                    continue;
                }
            }
            name.iter().for_each(|name| self.assign_name(frame.scope, name, Value::Unknown));
            return self.run_body(frame, handler);
        }
        Err(Unwind::Raise(exception))
    }

    fn is_caught(&mut self, types: Value<'a>, exception: Value<'a>) -> Eval<'a, Option<bool>> {
        let types = match self.get_object(types) {
            Some(Object::Sequence(_, types)) => types.known.clone(),
            _ => vec![types],
        };
        let named = |name| types.contains(&Value::External(name));
        Ok(match exception {
            _ if named("BaseException") => Some(true),
            Value::External("SystemExit") => Some(named("SystemExit")),
            _ if named("Exception") => Some(true),
            Value::External(name @ ("KeyError" | "IndexError")) => Some(named(name) || named("LookupError")),
            Value::External(name) => Some(named(name)),
            _ => match self.get_class(exception) {
                Some(class) if self.compute_mro(class)?.iter().any(|ancestor| types.contains(ancestor)) => {
                    Some(true)
                }
                _ => None,
            },
        })
    }
}

/// The module and the bound name of each absolute `from ... import` directly under a header.
fn iter_imported_names(module: &ParsedModule, header: StatementId) -> impl Iterator<Item = (&str, &str)> {
    let imports = module
        .iter_block(module.get_block_range(header))
        .filter(|&id| module.get_statements()[id].kind == StatementKind::Import);
    imports
        .filter_map(|id| match module.get_stmt(id) {
            Stmt::ImportFrom { level: 0, module: from, names } => {
                Some(names.iter().map(move |imported| {
                    (from.as_str(), imported.alias.as_deref().unwrap_or(&imported.name))
                }))
            }
            _ => None,
        })
        .flatten()
}

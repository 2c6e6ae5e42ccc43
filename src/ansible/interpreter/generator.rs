//! Generators. One runs to its end when it is first read, and can be read only once.
//!
//! In Python it runs in steps, between which its consumer runs, and it may never finish. So its items
//! are known only if it changes nothing that anyone else can see.

use rustc_hash::FxHashSet;

use super::call::YIELDED;
use super::escape::Reachable;
use super::statement::Flow;
use super::value::{Arguments, GeneratorCode, Items, Object, ObjectId, Value};
use super::{Eval, Frame, Interpreter};
use crate::source::Span;
use crate::syntax::ast::Expr;
use crate::syntax::{DefinitionId, ParsedModule, Tokens};

#[derive(Default)]
pub(super) struct Changes<'a> {
    /// Containers and instances, in order.
    objects: Vec<ObjectId>,
    variables: Vec<(ObjectId, &'a str)>,
}

/// The changes that are made while someone records them.
#[derive(Default)]
pub(super) struct ChangeLog<'a> {
    recorder_count: usize,
    changes: Changes<'a>,
}

impl<'a> ChangeLog<'a> {
    #[inline]
    pub(super) fn record_object(&mut self, id: ObjectId, object: &Object<'_>) {
        if self.recorder_count > 0
            && matches!(object, Object::Dict(_) | Object::Sequence(..) | Object::Instance(_))
        {
            self.changes.objects.push(id);
        }
    }

    #[inline]
    pub(super) fn record_variable(&mut self, scope: ObjectId, name: &'a str) {
        if self.recorder_count > 0 {
            self.changes.variables.push((scope, name));
        }
    }
}

impl<'a> Changes<'a> {
    /// Whether anything in `inputs` is among these changes.
    pub(super) fn affects_inputs(&self, inputs: &Reachable<'a>) -> bool {
        self.objects.iter().any(|id| inputs.objects.contains(id))
            || self.variables.iter().any(|variable| inputs.variables.contains(variable))
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn is_generator(&mut self, module: &'a ParsedModule, function: DefinitionId) -> bool {
        let has_yield = |span: Span| {
            module[span].contains("yield")
                && Tokens::new(module.get_text(), span).any(|token| &module[token.span] == "yield")
        };
        let search =
            || module.iter_own_statements(function).any(|id| has_yield(module.get_statements()[id].span));
        *self.generator_functions.entry((module, function)).or_insert_with(search)
    }

    pub(super) fn record_changes<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, Changes<'a>) {
        let log = &mut self.change_log;
        let (object_count, variable_count) = (log.changes.objects.len(), log.changes.variables.len());
        log.recorder_count += 1;
        let result = run(self);
        let log = &mut self.change_log;
        log.recorder_count -= 1;
        if log.recorder_count == 0 {
            return (result, std::mem::take(&mut log.changes));
        }
        let Changes { objects, variables } = &log.changes;
        let changes = Changes {
            objects: objects[object_count..].to_vec(),
            variables: variables[variable_count..].to_vec(),
        };
        self.steps += (changes.objects.len() + changes.variables.len()) / 16;
        (result, changes)
    }

    /// What `iterable` can read while it runs, if it is a generator.
    pub(super) fn collect_generator_inputs(&mut self, iterable: Value<'a>) -> Option<Reachable<'a>> {
        matches!(self.get_object(iterable), Some(Object::Generator(..)))
            .then(|| self.collect_reachable(vec![iterable]))
    }

    pub(super) fn run_generator(
        &mut self,
        id: ObjectId,
        frame: Frame<'a>,
        code: GeneratorCode<'a>,
    ) -> Eval<'a, Items<'a>> {
        self[id] = Object::Unknown;
        self.run_lazy_producer(|interpreter, yielded| match code {
            GeneratorCode::Expression(comprehension, _, iterable) => interpreter
                .run_nested(|interpreter| interpreter.run_comprehension(frame, comprehension, iterable)),
            GeneratorCode::Function(function) => {
                interpreter.assign_name(frame.scope, YIELDED, yielded);
                let body = frame.module.get_body_range(function);
                interpreter.explore_value(|interpreter| {
                    interpreter.run_block(frame, body.clone()).map(Flow::into_value)
                })?;
                interpreter.iterate(yielded)
            }
        })
    }

    /// Runs code that Python would run later, in part or never, so its side effects become unknown.
    /// `produce` receives an empty list for what it yields.
    pub(super) fn run_lazy_producer(
        &mut self,
        produce: impl FnOnce(&mut Self, Value<'a>) -> Eval<'a, Items<'a>>,
    ) -> Eval<'a, Items<'a>> {
        let heap_length = self.heap.len();
        let yielded = self.new_list(Items::default());
        let (items, Changes { objects, mut variables }) =
            self.record_changes(|interpreter| produce(interpreter, yielded));
        let items = items?;
        // Consuming an iterator is a change too, and leaves it unknown.
        let is_visible =
            |id: &ObjectId| id.is_older_than(heap_length) && !matches!(self[*id], Object::Unknown);
        let mut visible: Vec<Value<'a>> =
            objects.iter().copied().filter(is_visible).map(Value::Object).collect();
        variables.retain(|&(id, _)| {
            id.index() < heap_length
                && matches!(&self[id], Object::Scope(scope) if !scope.is_comprehension && !scope.variables.contains_key(&YIELDED.into()))
        });
        if visible.is_empty()
            && variables.is_empty()
            && !self.is_changed_after_yield(yielded, &items, &objects)
        {
            return Ok(items);
        }
        self.volatile_variables.extend(variables);
        visible.extend(items.known);
        self.escape(visible);
        Ok(Items { known: Vec::new(), is_open: true })
    }

    /// Whether an item was changed after it was yielded. Each yield is a change of the list `yielded`.
    fn is_changed_after_yield(
        &mut self,
        yielded: Value<'a>,
        items: &Items<'a>,
        changed: &[ObjectId],
    ) -> bool {
        let mut remaining_items = items.known.iter();
        let mut published = FxHashSet::default();
        changed.iter().any(|&id| {
            if Value::Object(id) == yielded {
                published.extend(
                    self.collect_reachable(remaining_items.next().copied().into_iter().collect()).objects,
                );
            }
            published.contains(&id)
        })
    }

    pub(super) fn evaluate_yield(
        &mut self,
        frame: Frame<'a>,
        whole: Span,
        value: Option<&'a Expr>,
    ) -> Eval<'a> {
        let is_delegated = frame.module[whole].split_whitespace().nth(1) == Some("from");
        let value = value.map_or(Ok(Value::None), |value| self.evaluate(frame, value))?;
        let yielded = self.find_variable(frame.scope, YIELDED)?.unwrap_or(Value::Unknown);
        self.call_method(
            yielded,
            if is_delegated { "extend" } else { "append" },
            Arguments::from_values([value]),
        )
    }
}

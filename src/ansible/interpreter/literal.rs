//! Runs the long statements that are mostly data. Building their syntax trees would cost more than
//! evaluating them.

use super::slots::Slots;
use super::statement::Flow;
use super::value::{Arguments, Dict, Items, SequenceKind, Slot, Value};
use super::{Eval, Frame, Interpreter};
use crate::source::Span;
use crate::syntax::{
    LiteralOperation, LiteralStatement, LiteralTarget, ParsedModule, StatementId, StatementKind,
};

/// A shorter statement is seldom only data.
const MIN_LITERAL_BYTES: usize = 128;

impl<'a> Interpreter<'a> {
    pub(super) fn get_long_literal(
        &mut self,
        module: &'a ParsedModule,
        id: StatementId,
    ) -> Option<&'a LiteralStatement> {
        let statement = module.get_statements()[id];
        if !self.use_shortcuts
            || statement.span.len() < MIN_LITERAL_BYTES
            || statement.kind == StatementKind::Import
        {
            return None;
        }
        module.get_literal_statement(id)
    }

    pub(super) fn run_literal_statement(
        &mut self,
        frame: Frame<'a>,
        literal: &LiteralStatement,
    ) -> Eval<'a, Flow<'a>> {
        let value = self.evaluate_literal(frame, literal)?;
        match literal.target {
            LiteralTarget::None => {}
            LiteralTarget::Return => return Ok(Flow::Return(value)),
            LiteralTarget::Name(name) => self.assign_name(frame.scope, &frame.module[name], value),
            LiteralTarget::Attribute(span) => {
                self.assign(
                    frame,
                    self.storage.expressions.alloc(frame.module.parse_expression(span)),
                    value,
                )?;
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn evaluate_literal(&mut self, frame: Frame<'a>, literal: &LiteralStatement) -> Eval<'a> {
        self.consume_fuel(literal.operations.len())?;
        let text = frame.module.get_text();
        let mut stack: Vec<(Value<'a>, Span)> = Vec::with_capacity(literal.operations.len().min(128));
        let pop_items = |stack: &mut Vec<(Value<'a>, Span)>, count: usize| -> Items<'a> {
            stack.drain(stack.len() - count..).map(|(value, _)| value).collect()
        };
        for &(operation, span) in &literal.operations {
            let value = match operation {
                LiteralOperation::String => self.limit_string(&text[span.start() + 1..span.end() - 1]),
                LiteralOperation::Keyword => Value::Str(span.slice_text(text)),
                LiteralOperation::Bool(flag) => Value::Bool(flag),
                LiteralOperation::None => Value::None,
                LiteralOperation::Int(number) => Value::Int(number.into()),
                LiteralOperation::Constant => self.evaluate_constant(frame, span)?,
                LiteralOperation::Name => self.read_variable(frame.scope, span.slice_text(text))?,
                LiteralOperation::Attribute => {
                    let owner = stack.pop().map_or(Value::Unknown, |(owner, _)| owner);
                    self.get_attribute(owner, span.slice_text(text))?
                }
                LiteralOperation::List { item_count } => {
                    self.new_list(pop_items(&mut stack, item_count as usize))
                }
                LiteralOperation::Tuple { item_count } => {
                    self.new_sequence(SequenceKind::Tuple, pop_items(&mut stack, item_count as usize))
                }
                LiteralOperation::Dict { entry_count } => {
                    let dict = self.pop_entries(frame, &mut stack, entry_count as usize);
                    self.new_dict(dict)
                }
                LiteralOperation::Call { positional_count, keyword_count } => {
                    let keywords = self.pop_entries(frame, &mut stack, keyword_count as usize);
                    let positional = pop_items(&mut stack, positional_count.into());
                    let function = stack.pop().map_or(Value::Unknown, |(function, _)| function);
                    self.call_from_source(frame, span, function, Arguments { positional, keywords })?
                }
            };
            stack.push((value, span));
        }
        Ok(stack.pop().map_or(Value::Unknown, |(value, _)| value))
    }

    fn pop_entries(
        &mut self,
        frame: Frame<'a>,
        stack: &mut Vec<(Value<'a>, Span)>,
        entry_count: usize,
    ) -> Dict<'a> {
        let start = stack.len() - 2 * entry_count;
        let mut dict = Dict { slots: Slots::with_capacity(entry_count), is_open: false };
        for &[(key, key_span), (value, _)] in stack[start..].as_chunks().0 {
            self.insert_entry(&mut dict, Slot::new(key, value, Some((frame.module, key_span))));
        }
        stack.truncate(start);
        dict
    }

    fn evaluate_constant(&mut self, frame: Frame<'a>, span: Span) -> Eval<'a> {
        match frame.module.decode_string(span) {
            Some(string) if string.get_text().len() > self.max_string_bytes => Ok(Value::Unknown),
            Some(string) => self.new_string(string.get_text().into()),
            None => self.evaluate_span(frame, span),
        }
    }

    fn limit_string(&self, text: &'a str) -> Value<'a> {
        if text.len() > self.max_string_bytes { Value::Unknown } else { Value::Str(text) }
    }
}

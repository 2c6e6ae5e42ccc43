//! Shares the results of pure calls between modules.
//!
//! Generated collections convert each option name with a function of their `module_utils`. A call of a
//! lazily bound function is pure if its arguments and its result are constants, and if it reads nothing
//! outside itself but other lazy functions and constants, which no code has changed.

use std::fmt::Write;
use std::mem::replace;

use compact_str::CompactString;

use super::value::{Arguments, Value};
use super::{Eval, FileIndex, Interpreter};
use crate::files::SharedMap;
use crate::syntax::DefinitionId;

const MAX_STRING_BYTES: usize = 128;

enum Constant {
    None,
    Bool(bool),
    Int(i64),
    Str(CompactString),
}

pub(super) struct CallResult {
    value: Constant,
    /// A module pays the same for a shared result, so that its limits do not depend on other modules.
    steps: usize,
}

/// By the function and its encoded arguments.
pub(super) type SharedCalls = SharedMap<(DefinitionId, CompactString), Box<CallResult>>;

fn encode_arguments(arguments: &[Value<'_>]) -> Option<CompactString> {
    let mut key = CompactString::default();
    for &argument in arguments {
        match argument {
            Value::Str(text) if text.len() < MAX_STRING_BYTES => {
                key.extend(['s', char::from(text.len() as u8)]);
                key.push_str(text);
            }
            Value::None => key.push('n'),
            Value::Bool(flag) => key.push(if flag { 't' } else { 'f' }),
            Value::Int(number) => write!(key, "i{number}").ok()?,
            _ => return None,
        }
    }
    Some(key)
}

impl<'a> Interpreter<'a> {
    /// The result of `run`, which calls `function` of the file that has `index`.
    pub(super) fn call_shared(
        &mut self,
        index: &'a FileIndex,
        function: DefinitionId,
        arguments: Arguments<'a>,
        run: impl FnOnce(&mut Self, Arguments<'a>) -> Eval<'a>,
    ) -> Eval<'a> {
        let is_unchanged = |interpreter: &Self| {
            !interpreter.has_changed_lazy_binding && interpreter.volatile_variables.is_empty()
        };
        let key = arguments.as_positional().filter(|_| is_unchanged(self)).and_then(encode_arguments);
        let Some(key) = key.map(|key| (function, key)) else { return run(self, arguments) };
        if let Some(CallResult { value, steps }) = index.shared_calls.get(&key) {
            self.consume_fuel(*steps)?;
            return Ok(match value {
                Constant::None => Value::None,
                Constant::Bool(flag) => Value::Bool(*flag),
                Constant::Int(number) => Value::Int(*number),
                Constant::Str(text) => Value::Str(text),
            });
        }
        let (impurity_count, steps) = (self.impurity_count, self.steps);
        let outer_start = replace(&mut self.pure_call_start, self.heap.len());
        let result = run(self, arguments);
        self.pure_call_start = outer_start;
        let value = match result {
            _ if self.impurity_count != impurity_count || !is_unchanged(self) => return result,
            Ok(Value::None) => Constant::None,
            Ok(Value::Bool(flag)) => Constant::Bool(flag),
            Ok(Value::Int(number)) => Constant::Int(number),
            Ok(Value::Str(text)) if text.len() < MAX_STRING_BYTES => Constant::Str(text.into()),
            _ => return result,
        };
        index.shared_calls.insert(key, |_| Box::new(CallResult { value, steps: self.steps - steps }));
        result
    }
}

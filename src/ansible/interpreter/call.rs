//! Calls of functions and classes.

use super::attribute::Member;
use super::builtins::is_modelled;
use super::slots::Slots;
use super::statement::{Flow, create_unsupported_error};
use super::value::{
    Arguments, Code, GeneratorCode, Instance, Items, Key, Object, ObjectId, SequenceKind, Slot, Value,
    Variables,
};
use super::{Eval, EvaluationError, Frame, Interpreter, raise};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind};
use crate::syntax::{Parameter, ParameterKind};

/// Hidden variables of a call. They are no identifiers, so no code can clash with them.
pub(super) const SUPER: &str = "<super>";
pub(super) const YIELDED: &str = "<yielded>";

impl<'a> Interpreter<'a> {
    pub(super) fn evaluate_call(
        &mut self,
        frame: Frame<'a>,
        callee: &'a Expr,
        argument_nodes: &'a [Argument],
    ) -> Eval<'a> {
        let function = match &callee.kind {
            ExprKind::Attribute(owner, name) => {
                let owner = self.evaluate(frame, owner)?;
                // A method of a builtin type needs no object of its own.
                if matches!(
                    (owner, self.get_object(owner)),
                    (Value::Str(_), _) | (_, Some(Object::Dict(_) | Object::Sequence(..)))
                ) {
                    let arguments = self.evaluate_arguments(frame, argument_nodes)?;
                    return self
                        .run_nested(|interpreter| interpreter.call_builtin_method(owner, name, arguments));
                }
                self.get_attribute(owner, name)?
            }
            _ => self.evaluate(frame, callee)?,
        };
        let arguments = self.evaluate_arguments(frame, argument_nodes)?;
        self.call_from_source(frame, callee.span, function, arguments)
    }

    fn evaluate_arguments(
        &mut self,
        frame: Frame<'a>,
        argument_nodes: &'a [Argument],
    ) -> Eval<'a, Arguments<'a>> {
        let mut arguments = Arguments::default();
        let positional_count =
            argument_nodes.iter().take_while(|node| matches!(node, Argument::Positional(_))).count();
        arguments.positional.known = Vec::with_capacity(positional_count);
        arguments.keywords.slots = Slots::with_capacity(argument_nodes.len() - positional_count);
        for argument in argument_nodes {
            match argument {
                Argument::Positional(expression)
                    if !arguments.positional.is_open && !matches!(expression.kind, ExprKind::Starred(_)) =>
                {
                    arguments.positional.known.push(self.evaluate(frame, expression)?);
                }
                Argument::Positional(expression) => {
                    let more = self.evaluate_items(frame, std::slice::from_ref(expression))?;
                    if more.is_open || arguments.positional.is_open {
                        arguments.positional.is_open = true;
                        self.escape(more.known);
                    } else {
                        arguments.positional.extend(more);
                    }
                }
                Argument::Keyword { name, name_span, value } => {
                    let value = self.evaluate(frame, value)?;
                    let slot = Slot::new(Value::Str(name), value, Some((frame.module, *name_span)));
                    arguments.keywords.slots.insert(slot);
                }
                Argument::Unpacked(expression) => {
                    // A repeated keyword is an error, so unknown ones cannot replace the others.
                    let mapping = self.evaluate(frame, expression)?;
                    let more = self.collect_entries(mapping)?;
                    arguments.keywords.is_open |= more.is_open;
                    arguments.keywords.slots.extend(more.slots);
                }
            }
        }
        Ok(arguments)
    }

    /// A call that is written in the code, with its callee at `callee_span`.
    pub(super) fn call_from_source(
        &mut self,
        frame: Frame<'a>,
        callee_span: Span,
        function: Value<'a>,
        arguments: Arguments<'a>,
    ) -> Eval<'a> {
        if function == Value::External("dict")
            && arguments.positional.known.is_empty()
            && !arguments.positional.is_open
        {
            return Ok(self.new_dict(arguments.keywords));
        }
        if function == Value::External("super") && arguments.as_positional().is_some_and(<[_]>::is_empty) {
            return Ok(self.find_variable(frame.scope, SUPER)?.unwrap_or(Value::Unknown));
        }
        // An unknown wrapper ends the search: what follows it is the module's work, not its spec.
        if arguments.keywords.get("argument_spec").is_some() && self.is_unknown(function) {
            let callee = frame.module.parse_expression(callee_span);
            let name = match &callee.kind {
                ExprKind::Attribute(_, name) if name == "__init__" => "a base class".into(),
                _ => callee.format_dotted_name().map_or("a function".into(), |name| format!("`{name}`")),
            };
            return Err(EvaluationError::UnknownWrapper(name).into());
        }
        self.call(function, arguments)
    }

    fn is_unknown(&self, function: Value<'a>) -> bool {
        match (function, self.get_object(function)) {
            (Value::External(name), _) => name.contains('.') && !is_modelled(name),
            (Value::Unknown, _) | (_, Some(Object::Unknown | Object::Method(_, "__init__"))) => true,
            _ => false,
        }
    }

    pub(super) fn call(&mut self, callee: Value<'a>, arguments: Arguments<'a>) -> Eval<'a> {
        self.run_nested(|interpreter| match (callee, interpreter.get_object(callee)) {
            (Value::External(name), _) => interpreter.call_builtin(name, arguments),
            (Value::Object(id), Some(&Object::Function(frame, code, _))) => {
                interpreter.call_function(id, frame, code, arguments)
            }
            (Value::Object(id), Some(Object::Class(_))) => interpreter.instantiate(id, arguments),
            (_, Some(Object::Bound(function, first))) => {
                let (function, mut all) = (*function, (**first).clone());
                all.positional.extend(arguments.positional);
                all.keywords.update(arguments.keywords);
                interpreter.consume_fuel(all.iter_values().size_hint().0)?;
                interpreter.call(function, all)
            }
            (_, Some(&Object::Method(receiver, name))) => {
                interpreter.call_builtin_method(receiver, name, arguments)
            }
            (_, Some(Object::Instance(_))) => interpreter.call_method(callee, "__call__", arguments),
            _ => interpreter.call_unknown(callee, &arguments),
        })
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        arguments: Arguments<'a>,
    ) -> Eval<'a> {
        let method = self.get_attribute(receiver, name)?;
        self.call(method, arguments)
    }

    pub(super) fn call_unknown(&mut self, receiver: Value<'a>, arguments: &Arguments<'a>) -> Eval<'a> {
        self.escape(arguments.iter_values().chain([receiver]));
        self.produce_unknown()
    }

    /// An instance is unknown if its class overrides how it is created, or how attributes are read.
    fn instantiate(&mut self, class: ObjectId, arguments: Arguments<'a>) -> Eval<'a> {
        for name in ["__set_name__", "__new__", "__getattribute__", "__get__"] {
            if matches!(self.find_member(Value::Object(class), name)?, Member::Found(_)) {
                self.name_hook_count += usize::from(name == "__set_name__");
                return self.call_unknown(Value::Object(class), &arguments);
            }
        }
        let instance = self.new_object(Object::Instance(Instance {
            class,
            attributes: Variables::default(),
            is_open: false,
        }));
        if !matches!(self.find_member(Value::Object(class), "__init__")?, Member::Missing) {
            self.call_method(instance, "__init__", arguments)?;
        }
        Ok(instance)
    }

    fn call_function(
        &mut self,
        function: ObjectId,
        defining_frame: Frame<'a>,
        code: Code<'a>,
        arguments: Arguments<'a>,
    ) -> Eval<'a> {
        let is_top_level = function.is_lazy() && self.get_scope(defining_frame.scope).parent.is_none();
        let run = |interpreter: &mut Self, arguments| {
            let scope = interpreter.new_scope(Some(interpreter.get_enclosing_scope(defining_frame.scope)));
            let closure_count = interpreter.closure_count;
            let result = interpreter.run_function(function, defining_frame, scope, code, arguments);
            if interpreter.closure_count == closure_count && !scope.is_lazy() {
                interpreter.release_scope(scope);
            }
            result
        };
        match (defining_frame.index, code) {
            (Some(index), Code::Def(id)) if is_top_level => self.call_shared(index, id, arguments, run),
            _ => run(self, arguments),
        }
    }

    fn run_function(
        &mut self,
        function: ObjectId,
        defining_frame: Frame<'a>,
        scope: ObjectId,
        code: Code<'a>,
        arguments: Arguments<'a>,
    ) -> Eval<'a> {
        let (module, frame) = (defining_frame.module, Frame { scope, ..defining_frame });
        if let (Some(class), Some(&receiver)) =
            (self.get_scope(defining_frame.scope).class, arguments.positional.known.first())
        {
            let inherited = self.new_object(Object::Super(Value::Object(class), receiver));
            self.assign_name(frame.scope, SUPER, inherited);
        }
        let id = match code {
            Code::Def(id) => id,
            Code::Lambda(parameters, body) => {
                self.bind_parameters(function, defining_frame, frame.scope, parameters, arguments)?;
                return self.evaluate(frame, body);
            }
        };
        let header = module
            .get_header(id)
            .ok_or_else(|| create_unsupported_error(defining_frame, module[id].statement))?;
        self.bind_parameters(function, defining_frame, frame.scope, &header.parameters, arguments)?;
        if self.is_generator(module, id) {
            return Ok(self.new_object(Object::Generator(frame, GeneratorCode::Function(id))));
        }
        let run_body = |interpreter: &mut Self| {
            interpreter.explore_value(|interpreter| {
                interpreter.run_block(frame, module.get_body_range(id)).map(Flow::into_value)
            })
        };
        if !header.is_async {
            return run_body(self);
        }
        // A coroutine runs only if it is awaited.
        let mut result = Value::Unknown;
        self.run_lazy_producer(|interpreter, _| {
            result = run_body(interpreter)?;
            Ok(Items::default())
        })?;
        Ok(result)
    }

    fn bind_parameters(
        &mut self,
        function: ObjectId,
        defining_frame: Frame<'a>,
        scope: ObjectId,
        parameters: &'a [Parameter],
        arguments: Arguments<'a>,
    ) -> Eval<'a, ()> {
        self.consume_fuel(parameters.len())?;
        let is_open = arguments.is_open();
        let Arguments { positional, mut keywords } = arguments;
        let mut given = positional.known.into_iter();
        for parameter in parameters {
            let name = &defining_frame.module[parameter.name];
            let value = match parameter.kind {
                ParameterKind::VarPositional => {
                    let rest = Items { known: given.by_ref().collect(), is_open: positional.is_open };
                    Some(self.new_sequence(SequenceKind::Tuple, rest))
                }
                ParameterKind::VarKeyword => Some(self.new_dict(std::mem::take(&mut keywords))),
                ParameterKind::PositionalOnly => given.next(),
                ParameterKind::Positional if given.len() > 0 => given.next(),
                _ => keywords.slots.remove(Key::Str(name)).map(|slot| slot.read()),
            };
            let value = match value {
                Some(value) => value,
                None if is_open => Value::Unknown,
                None => {
                    let default = self.get_default(function, defining_frame, parameter)?;
                    self.impurity_count += usize::from(!default.is_scalar());
                    default
                }
            };
            self.assign_name(scope, name, value);
        }
        if given.len() > 0 || !keywords.slots.is_empty() { raise("TypeError") } else { Ok(()) }
    }

    /// All calls share one value of a default, as in Python.
    fn get_default(
        &mut self,
        function: ObjectId,
        defining_frame: Frame<'a>,
        parameter: &Parameter,
    ) -> Eval<'a> {
        let name = &defining_frame.module[parameter.name];
        let Some(default) = parameter.default else { return raise("TypeError") };
        if let Object::Function(_, _, defaults) = &self[function]
            && let Some(&value) = defaults.get(name)
        {
            return self.force_value(value);
        }
        let value = self.evaluate_span(defining_frame, default)?;
        if let Object::Function(_, _, defaults) = &mut self[function] {
            defaults.insert(name, value);
        }
        Ok(value)
    }
}

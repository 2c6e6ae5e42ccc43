//! The functions that are modelled instead of read. `rules/ansible.toml` gives their other names.

use rustc_hash::FxHashMap;

use super::methods::sort_scalars;
use super::operators::{any_of, negate};
use super::text::format_value;
use super::value::{Arguments, Descriptor, Items, Object, SequenceKind, Value};
use super::{Eval, EvaluationError, Interpreter, Unwind, raise};
use crate::ansible::tables::get_tables;

pub(super) const ANSIBLE_MODULE: &str = "AnsibleModule";
pub(super) const CONSTRUCTOR: &str = "AnsibleModule.__init__";

pub(super) fn is_modelled(name: &str) -> bool {
    name == CONSTRUCTOR || !name.contains('.')
}

impl<'a> Interpreter<'a> {
    pub(super) fn call_builtin(&mut self, name: &'a str, mut arguments: Arguments<'a>) -> Eval<'a> {
        match name {
            "dict" => {
                let dict = self.build_dict_from_arguments(arguments)?;
                return Ok(self.new_dict(dict));
            }
            ANSIBLE_MODULE | CONSTRUCTOR => {
                let receivers = usize::from(name == CONSTRUCTOR).min(arguments.positional.known.len());
                arguments.positional.known.drain(..receivers);
                let spec = self.capture_spec(&arguments)?;
                self.spec = Some(match self.spec.take() {
                    Some(earlier) => earlier.intersect(spec),
                    None => spec,
                });
                return Err(Unwind::SpecCaptured);
            }
            "partial" if !arguments.positional.known.is_empty() => {
                let function = arguments.positional.known.remove(0);
                return Ok(self.new_object(Object::Bound(function, Box::new(arguments))));
            }
            "exit" => return raise("SystemExit"),
            "object.__init__" | "_load_params" => return Ok(Value::None),
            "print" => {
                self.escape(arguments.keywords.get("file").map(|slot| slot.value));
                return Ok(Value::None);
            }
            "wraps" => return Ok(Value::External("identity")),
            _ if !name.contains('.') && name.ends_with("Error") => return Ok(Value::External(name)),
            _ => {}
        }
        let mut result = None;
        if let Some(plain) = arguments.as_positional() {
            result = self.call_on_values(name, plain)?;
            if result.is_none() {
                result = self.call_on_items(name, plain)?;
            }
        }
        match result {
            Some(result) => Ok(result),
            None if get_tables().pure_functions.contains(name) => self.produce_unknown(),
            None => self.call_unknown(Value::Unknown, &arguments),
        }
    }

    fn call_on_values(&mut self, name: &str, arguments: &[Value<'a>]) -> Eval<'a, Option<Value<'a>>> {
        Ok(Some(match (name, arguments) {
            ("identity", &[value]) | ("cast", &[_, value]) | ("int", &[value @ Value::Int(_)]) => value,
            ("copy", &[value]) => self.create_shallow_copy(value)?,
            ("deepcopy", &[value]) => self.create_deep_copy(value, &mut FxHashMap::default())?,
            ("bool", &[value]) => self.get_truth(value).into(),
            ("str", &[value]) => self.new_string_or_unknown(format_value(value))?,
            ("int", &[Value::Str(digits)]) => return Ok(digits.parse().ok().map(Value::Int)),
            ("iteritems", &[dict]) => self.call_method(dict, "items", Arguments::default())?,
            ("itervalues", &[dict]) => self.call_method(dict, "values", Arguments::default())?,
            ("isinstance", &[value, class]) => self.is_instance(value, class)?.into(),
            ("getattr", &[owner, Value::Str(name)]) => self.get_attribute(owner, name)?,
            ("getattr", &[owner, Value::Str(name), default]) => {
                let found = self.find_attribute(owner, name)?;
                self.escape(found.filter(|&found| !self.is_definite(found)).map(|_| default));
                found.unwrap_or(default)
            }
            ("hasattr", &[owner, Value::Str(name)]) => match self.find_attribute(owner, name)? {
                Some(found) => self.is_definite(found).then_some(true).into(),
                None => Value::Bool(false),
            },
            ("setattr", &[owner, Value::Str(name), value]) => {
                self.set_attribute(owner, name, value).map(|()| Value::None)?
            }
            ("type", &[value]) if matches!(self.get_object(value), Some(Object::Instance(_))) => {
                return Ok(self.get_class(value));
            }
            ("type", &[value]) => {
                return Ok(self.get_builtin_types(value).map(|types| Value::External(types[0])));
            }
            ("super", &[class, receiver]) => self.new_object(Object::Super(class, receiver)),
            ("property", &[getter, ..]) => self.new_object(Object::Descriptor(Descriptor::Property, getter)),
            ("staticmethod", &[function]) => {
                self.new_object(Object::Descriptor(Descriptor::StaticMethod, function))
            }
            ("classmethod", &[function]) => {
                self.new_object(Object::Descriptor(Descriptor::ClassMethod, function))
            }
            ("with_metaclass", &[Value::External("abc.ABCMeta"), ref base @ ..]) if base.len() < 2 => {
                base.first().copied().unwrap_or(Value::External("object"))
            }
            ("add_metaclass", [Value::External("abc.ABCMeta")]) => Value::External("identity"),
            // The code that reads the variables could change any of them.
            ("globals" | "locals" | "exec" | "eval", _) | ("vars", []) => {
                return Err(EvaluationError::DynamicAccess(name.into()).into());
            }
            _ => return Ok(None),
        }))
    }

    fn call_on_items(&mut self, name: &str, arguments: &[Value<'a>]) -> Eval<'a, Option<Value<'a>>> {
        let mut items = Items::default();
        match (name, arguments) {
            ("list" | "tuple" | "set" | "frozenset" | "chain", _) => {
                for &iterable in arguments {
                    items.extend(self.iterate(iterable)?);
                }
            }
            ("sorted" | "reversed", &[iterable]) => {
                items = self.iterate(iterable)?;
                if name == "reversed" {
                    items.known.reverse();
                } else {
                    // An open list has no known order.
                    items.is_open |= !sort_scalars(&mut items.known);
                }
            }
            ("range", &[Value::Int(end)]) => items = self.build_range(0, end, 1)?,
            ("range", &[Value::Int(start), Value::Int(end)]) => items = self.build_range(start, end, 1)?,
            ("range", &[Value::Int(start), Value::Int(end), Value::Int(step @ 1..)]) => {
                items = self.build_range(start, end, step)?
            }
            ("enumerate", &[iterable]) => {
                let Some(known) = self.collect_known_items(iterable)? else {
                    return Ok(Some(Value::Unknown));
                };
                items =
                    (0..).zip(known).map(|(index, item)| self.new_tuple([Value::Int(index), item])).collect();
            }
            ("zip", &[left, right]) => {
                let (Some(left), Some(right)) =
                    (self.collect_known_items(left)?, self.collect_known_items(right)?)
                else {
                    return Ok(None);
                };
                items =
                    left.into_iter().zip(right).map(|(left, right)| self.new_tuple([left, right])).collect();
            }
            ("map", &[function, iterable]) => {
                let Some(known) = self.collect_known_items(iterable)? else { return Ok(None) };
                items = self.run_lazy_producer(|interpreter, _| {
                    known
                        .into_iter()
                        .map(|item| interpreter.call(function, Arguments::from_values([item])))
                        .collect()
                })?;
            }
            ("dict.fromkeys", &[keys, ref value @ ..]) => {
                let (keys, value) = (self.iterate(keys)?, value.first().copied().unwrap_or(Value::None));
                let known = keys.known.iter().map(|&key| self.new_tuple([key, value])).collect();
                let dict = self.build_dict_from_pairs(Items { known, ..keys }, None)?;
                return Ok(Some(self.new_dict(dict)));
            }
            ("len" | "any" | "all", &[iterable]) => return self.reduce_items(name, iterable).map(Some),
            _ => return Ok(None),
        }
        let kind = match name {
            "tuple" => SequenceKind::Tuple,
            "set" | "frozenset" => SequenceKind::Set,
            "chain" | "reversed" | "enumerate" | "zip" | "map" => SequenceKind::Iterator,
            _ => SequenceKind::List,
        };
        let sequence = self.new_sequence(kind, items);
        if kind == SequenceKind::Iterator {
            arguments.iter().for_each(|&source| self.register_view(source, sequence));
        }
        Ok(Some(sequence))
    }

    fn build_range(&mut self, start: i64, end: i64, step: i64) -> Eval<'a, Items<'a>> {
        self.consume_fuel((end.saturating_sub(start) / step).max(0) as usize)?;
        Ok((start..end).step_by(step as usize).map(Value::Int).collect())
    }

    fn reduce_items(&mut self, name: &str, iterable: Value<'a>) -> Eval<'a> {
        let Items { known, is_open } = self.iterate(iterable)?;
        let truths = known.iter().map(|&item| self.get_truth(item)).chain(is_open.then_some(None));
        Ok(match name {
            "any" => any_of(truths).into(),
            "all" => negate(any_of(truths.map(negate))).into(),
            _ if is_open => Value::Unknown,
            _ => Value::Int(known.len() as i64),
        })
    }

    fn is_instance(&mut self, value: Value<'a>, class: Value<'a>) -> Eval<'a, Option<bool>> {
        if let Some(Object::Sequence(_, classes)) = self.get_object(class) {
            let Items { known, is_open } = classes.clone();
            let answers = known
                .into_iter()
                .map(|class| self.run_nested(|interpreter| interpreter.is_instance(value, class)));
            return Ok(any_of(answers.chain(is_open.then_some(Ok(None))).collect::<Eval<'a, Vec<_>>>()?));
        }
        if let Some(Object::Instance(instance)) = self.get_object(value) {
            let mro = self.compute_mro(Value::Object(instance.class))?;
            let is_clear = mro.iter().chain([&class]).all(|&class| self.is_definite(class));
            return Ok(Some(mro.contains(&class) || class == Value::External("object")).filter(|_| is_clear));
        }
        let is_match = |types: &[&str]| matches!(class, Value::External(name) if name == "object" || types.contains(&name));
        Ok(self.get_builtin_types(value).filter(|_| self.is_definite(class)).map(is_match))
    }

    /// The type of a scalar or a container, then its bases.
    fn get_builtin_types(&self, value: Value<'a>) -> Option<&'static [&'static str]> {
        Some(match (value, self.get_object(value)) {
            (Value::None, _) => &["NoneType"],
            (Value::Bool(_), _) => &["bool", "int"],
            (Value::Int(_), _) => &["int"],
            (Value::Float(_), _) => &["float"],
            (Value::Str(_), _) => &["str"],
            (_, Some(Object::Dict(_))) => &["dict"],
            (_, Some(Object::Sequence(SequenceKind::List, _))) => &["list"],
            (_, Some(Object::Sequence(SequenceKind::Tuple, _))) => &["tuple"],
            (_, Some(Object::Sequence(SequenceKind::Set, _))) => &["set"],
            _ => return None,
        })
    }
}

//! The methods of dicts, lists and sets. Any that is not here makes its receiver unknown.

use super::containers::resolve_index;
use super::value::{Arguments, Descriptor, Dict, Items, Object, SequenceKind, Slot, Value};
use super::{Eval, Interpreter, raise};

impl<'a> Interpreter<'a> {
    pub(super) fn call_builtin_method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: Arguments<'a>,
    ) -> Eval<'a> {
        let result = match (receiver, self.get_object(receiver), arguments.as_positional()) {
            (Value::Str(text), ..) => Some(self.call_string_method(text, name, &arguments)?),
            (_, Some(Object::Dict(_) | Object::Unknown), _) if name == "update" => {
                let entries = self.build_dict_from_arguments(arguments)?;
                self.update(receiver, entries)?;
                return Ok(Value::None);
            }
            (_, Some(Object::Dict(_)), Some(plain)) => self.call_dict_method(receiver, name, plain)?,
            (_, Some(Object::Sequence(..)), Some(plain)) => {
                self.call_sequence_method(receiver, name, plain)?
            }
            (_, Some(Object::Descriptor(Descriptor::Property, _)), _) if name != "getter" => Some(receiver),
            _ => None,
        };
        result.map_or_else(|| self.call_unknown(receiver, &arguments), Ok)
    }

    /// What `dict(...)` makes of its arguments.
    pub(super) fn build_dict_from_arguments(&mut self, arguments: Arguments<'a>) -> Eval<'a, Dict<'a>> {
        let mut dict = match arguments.positional.known.first() {
            Some(&source) => self.collect_entries(source)?,
            None if arguments.positional.is_open => Dict::new_open(),
            None => return Ok(arguments.keywords),
        };
        dict.update(arguments.keywords);
        Ok(dict)
    }

    fn call_dict_method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: &[Value<'a>],
    ) -> Eval<'a, Option<Value<'a>>> {
        Ok(Some(match (name, arguments) {
            ("copy", []) => self.create_shallow_copy(receiver)?,
            ("keys" | "values" | "items", []) => {
                let dict = self.collect_entries(receiver)?;
                let view = dict.slots.iter().map(|slot| match name {
                    "keys" => slot.key,
                    "values" => slot.read(),
                    _ => self.new_tuple([slot.key, slot.read()]),
                });
                let known = view.collect();
                let view = self.new_list(Items { known, is_open: dict.is_open });
                self.register_view(receiver, view);
                view
            }
            ("get" | "pop" | "setdefault", &[key, ref default @ ..]) => {
                if name != "get" && key.as_key().is_none() {
                    return Ok(None);
                }
                let default = default.first().copied();
                let found = self.find_entry(receiver, key)?;
                if found == Some(Value::Unknown) {
                    self.escape(default);
                }
                match (name, found) {
                    ("pop", None) if default.is_none() => return raise("KeyError"),
                    ("pop", Some(_)) => self.remove_key(receiver, key)?,
                    ("setdefault", None) => {
                        self.set_item(receiver, Slot::new(key, default.unwrap_or(Value::None), None))?
                    }
                    _ => {}
                }
                found.or(default).unwrap_or(Value::None)
            }
            _ => return Ok(None),
        }))
    }

    fn remove_key(&mut self, receiver: Value<'a>, key: Value<'a>) -> Eval<'a, ()> {
        let Some((dict, key)) = self.get_dict_mut(receiver).zip(key.as_key()) else { return Ok(()) };
        dict.slots.remove(key);
        let shifted = dict.slots.len();
        self.consume_fuel(shifted / 4)
    }

    fn call_sequence_method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: &[Value<'a>],
    ) -> Eval<'a, Option<Value<'a>>> {
        let is_list = matches!(self.get_object(receiver), Some(Object::Sequence(SequenceKind::List, _)));
        if let ("append", &[item], Value::Object(id), true) = (name, arguments, receiver, is_list) {
            self.append_item(id, item);
            return Ok(Some(Value::None));
        }
        match (name, arguments) {
            ("copy", []) => self.create_shallow_copy(receiver).map(Some),
            ("union", &[other]) => self.concatenate(SequenceKind::Set, receiver, other).map(Some),
            ("difference" | "intersection", &[other]) => {
                self.select_members(receiver, other, name == "intersection").map(Some)
            }
            ("index" | "count" | "issubset" | "issuperset" | "isdisjoint", _) => {
                self.produce_unknown().map(Some)
            }
            ("append" | "add", &[item]) => self.extend(receiver, Items::from_iter([item])).map(Some),
            ("extend" | "update", &[more]) => {
                let more = self.iterate(more)?;
                self.extend(receiver, more).map(Some)
            }
            _ => {
                let Some(mut items) = self.collect_known_items(receiver)? else { return Ok(None) };
                let result = self.reorder_items(&mut items, name, arguments)?;
                if let (Some(_), Some(Object::Sequence(_, old))) = (result, self.get_object_mut(receiver)) {
                    old.known = items;
                }
                Ok(result)
            }
        }
    }

    fn extend(&mut self, receiver: Value<'a>, more: Items<'a>) -> Eval<'a> {
        let is_set = matches!(self.get_object(receiver), Some(Object::Sequence(SequenceKind::Set, _)));
        let mut added = Items { known: Vec::new(), is_open: more.is_open };
        for item in more.known {
            let is_repeated = if is_set { self.contains(receiver, item)? } else { Some(false) };
            added.is_open |= is_repeated.is_none();
            added.known.extend((is_repeated != Some(true)).then_some(item));
        }
        if let Some(Object::Sequence(_, items)) = self.get_object_mut(receiver) {
            items.extend(added);
        }
        Ok(Value::None)
    }

    /// The methods that need every position to be known.
    fn reorder_items(
        &mut self,
        items: &mut Vec<Value<'a>>,
        name: &str,
        arguments: &[Value<'a>],
    ) -> Eval<'a, Option<Value<'a>>> {
        match (name, arguments) {
            ("reverse", []) => items.reverse(),
            ("sort", []) if sort_scalars(items) => {}
            ("insert", &[Value::Int(index), item]) => {
                items.insert(
                    resolve_index(index, items.len()).unwrap_or(if index < 0 { 0 } else { items.len() }),
                    item,
                );
            }
            ("pop", [] | [Value::Int(_)]) => {
                let index = arguments.first().and_then(|index| index.as_int()).unwrap_or(-1);
                return resolve_index(index, items.len())
                    .map_or_else(|| raise("IndexError"), |at| Ok(Some(items.remove(at))));
            }
            ("remove" | "discard", &[item])
                if item.is_scalar() && items.iter().all(|item| item.is_scalar()) =>
            {
                match items.iter().position(|&other| other == item) {
                    Some(at) => drop(items.remove(at)),
                    None if name == "remove" => return Ok(None),
                    None => {}
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::None))
    }
}

/// Sorts strings, or integers. Anything else is left, and gives `false`.
pub(super) fn sort_scalars(items: &mut [Value<'_>]) -> bool {
    let can_sort =
        items.iter().all(|item| item.as_str().is_some()) || items.iter().all(|item| item.as_int().is_some());
    if can_sort {
        items.sort_by_key(|item| (item.as_str(), item.as_int()));
    }
    can_sort
}

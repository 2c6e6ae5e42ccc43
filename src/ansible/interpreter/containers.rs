//! Iteration, indexing and copying.

use rustc_hash::FxHashMap;

use super::value::{Arguments, Dict, Items, Object, ObjectId, Origin, SequenceKind, Slot, Value};
use super::{Eval, EvaluationError, Interpreter, raise};

/// The offset that a Python index, which may be negative, names among `length` items.
pub(super) fn resolve_index(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&position| position < length)
}

impl<'a> Interpreter<'a> {
    pub(super) fn iterate(&mut self, iterable: Value<'a>) -> Eval<'a, Items<'a>> {
        let items = match (iterable, self.get_object(iterable)) {
            (Value::Object(id), Some(Object::Sequence(SequenceKind::Iterator, items))) => {
                let items = items.clone();
                self[id] = Object::Unknown;
                items
            }
            (_, Some(Object::Sequence(_, items))) => items.clone(),
            (Value::Object(id), Some(&Object::Generator(frame, code))) => {
                self.run_generator(id, frame, code)?
            }
            (_, Some(Object::Dict(dict))) => {
                Items { known: dict.slots.iter().map(|slot| slot.key).collect(), is_open: dict.is_open }
            }
            (Value::Str(text), _) => text.split_inclusive(|_| true).map(Value::Str).collect(),
            _ if iterable.is_scalar() => return raise("TypeError"),
            _ => {
                self.escape([iterable]);
                Items { known: Vec::new(), is_open: true }
            }
        };
        self.consume_fuel(items.known.len())?;
        Ok(items)
    }

    /// The items of `iterable` if all are known; if not, they escape to an unknown result.
    pub(super) fn collect_known_items(&mut self, iterable: Value<'a>) -> Eval<'a, Option<Vec<Value<'a>>>> {
        let items = self.iterate(iterable)?;
        if items.is_open {
            self.escape(items.known);
            return Ok(None);
        }
        Ok(Some(items.known))
    }

    /// What `dict(source)` holds.
    pub(super) fn collect_entries(&mut self, source: Value<'a>) -> Eval<'a, Dict<'a>> {
        if let Some(Object::Dict(dict)) = self.get_object(source) {
            let dict = dict.clone();
            self.consume_fuel(dict.slots.len())?;
            return Ok(dict);
        }
        let pairs = self.iterate(source)?;
        self.build_dict_from_pairs(pairs, None)
    }

    pub(super) fn build_dict_from_pairs(
        &mut self,
        pairs: Items<'a>,
        origin: Origin<'a>,
    ) -> Eval<'a, Dict<'a>> {
        let mut dict = Dict::default();
        for pair in pairs.known {
            match self.collect_known_items(pair)?.as_deref() {
                Some(&[key, value]) => self.insert_entry(&mut dict, Slot::new(key, value, origin)),
                Some(_) => return raise("ValueError"),
                None => self.insert_entry(&mut dict, Slot::new(Value::Unknown, Value::Unknown, origin)),
            }
        }
        dict.update(Dict { is_open: pairs.is_open, ..Dict::default() });
        Ok(dict)
    }

    /// Adds an entry to a dict that is not on the heap.
    pub(super) fn insert_entry(&mut self, dict: &mut Dict<'a>, slot: Slot<'a>) {
        if slot.key.as_key().is_some() {
            dict.slots.insert(slot);
        } else {
            self.steps += dict.slots.len();
            self.escape([slot.value]);
            dict.update(Dict::new_open());
        }
    }

    pub(super) fn update(&mut self, target: Value<'a>, entries: Dict<'a>) -> Eval<'a, ()> {
        let Some(dict) = self.get_dict_mut(target) else {
            self.escape(entries.slots.iter().map(|slot| slot.value).chain([target]));
            return Ok(());
        };
        let overwritable_count = if entries.is_open { dict.slots.len() } else { 0 };
        dict.update(entries);
        self.consume_fuel(overwritable_count)
    }

    pub(super) fn set_item(&mut self, container: Value<'a>, slot: Slot<'a>) -> Eval<'a, ()> {
        if let (Value::Object(id), Some(Object::Dict(dict))) = (container, self.get_object(container))
            && slot.key.as_key().is_some_and(|key| dict.slots.get(key).is_none())
        {
            self.append_slot(id, slot);
            return Ok(());
        }
        match (self.get_object_mut(container), slot.key.as_int()) {
            (Some(Object::Sequence(SequenceKind::List, items)), Some(index)) if !items.is_open => {
                let Some(position) = resolve_index(index, items.known.len()) else {
                    return raise("IndexError");
                };
                items.known[position] = slot.value;
                Ok(())
            }
            (Some(Object::Instance(_)), _) => self
                .call_method(container, "__setitem__", Arguments::from_values([slot.key, slot.value]))
                .map(drop),
            _ => {
                let mut entry = Dict::default();
                self.insert_entry(&mut entry, slot);
                self.update(container, entry)
            }
        }
    }

    /// The value under `key`; `None` if the dict is known to lack it.
    pub(super) fn find_entry(&mut self, container: Value<'a>, key: Value<'a>) -> Eval<'a, Option<Value<'a>>> {
        match (self.get_object(container), key.as_key()) {
            (Some(Object::Dict(dict)), Some(key)) => match dict.slots.get(key) {
                Some(slot) => return Ok(Some(slot.read())),
                None if !dict.is_open => return Ok(None),
                None => {}
            },
            _ => self.escape_items(container),
        }
        self.produce_unknown().map(Some)
    }

    pub(super) fn get_item(&mut self, container: Value<'a>, key: Value<'a>) -> Eval<'a> {
        match (container, self.get_object(container), key.as_int()) {
            (_, Some(Object::Sequence(_, items)), Some(index)) if !items.is_open => {
                resolve_index(index, items.known.len())
                    .map_or_else(|| raise("IndexError"), |at| Ok(items.known[at]))
            }
            (Value::Str(_), _, Some(_)) => {
                let characters = self.iterate(container)?;
                let characters = self.new_list(characters);
                self.get_item(characters, key)
            }
            (Value::None, ..) => raise("TypeError"),
            // The module's own variables can be changed through it.
            (Value::External("sys.modules"), ..) if key == Value::Str("__main__") => {
                Err(EvaluationError::DynamicAccess("sys.modules[__name__]".into()).into())
            }
            (_, Some(Object::Instance(_)), _) => {
                self.call_method(container, "__getitem__", Arguments::from_values([key]))
            }
            // A generic class with its type arguments.
            (_, Some(Object::Class(_)), _) | (Value::External("object"), ..) => Ok(container),
            _ => self.find_entry(container, key)?.map_or_else(|| raise("KeyError"), Ok),
        }
    }

    pub(super) fn get_slice(&mut self, container: Value<'a>, [start, end, step]: [Value<'a>; 3]) -> Eval<'a> {
        let Some(items) = self.collect_known_items(container)? else { return Ok(Value::Unknown) };
        let length = items.len() as i64;
        let bound = |bound: Value<'a>, default: usize| match bound {
            Value::None => Some(default),
            _ => bound
                .as_int()
                .map(|index| (if index < 0 { index + length } else { index }).clamp(0, length) as usize),
        };
        let (Some(start), Some(end), Value::None) = (bound(start, 0), bound(end, items.len()), step) else {
            self.escape(items);
            return Ok(Value::Unknown);
        };
        let part = items[start..end.max(start)].iter().copied();
        match self.get_object(container) {
            Some(&Object::Sequence(kind, _)) => Ok(self.new_sequence(kind, part.collect())),
            _ => self.new_string(part.filter_map(Value::as_str).collect()),
        }
    }

    pub(super) fn create_shallow_copy(&mut self, value: Value<'a>) -> Eval<'a> {
        Ok(match self.get_object(value) {
            Some(Object::Dict(_)) => {
                let dict = self.collect_entries(value)?;
                self.new_dict(dict)
            }
            Some(&Object::Sequence(kind, _)) => {
                let items = self.iterate(value)?;
                self.new_sequence(kind, items)
            }
            Some(Object::Unknown | Object::Instance(_) | Object::Method(..) | Object::Generator(..)) => {
                self.escape([value]);
                Value::Unknown
            }
            None if matches!(value, Value::External(name) if name.contains('.')) => Value::Unknown,
            _ => value,
        })
    }

    /// An object that occurs twice in `value` is copied once, as in Python.
    pub(super) fn create_deep_copy(
        &mut self,
        value: Value<'a>,
        copies: &mut FxHashMap<ObjectId, Value<'a>>,
    ) -> Eval<'a> {
        let Value::Object(original) = value else { return self.create_shallow_copy(value) };
        if let Some(&copy) = copies.get(&original) {
            return Ok(copy);
        }
        let copy = self.create_shallow_copy(value)?;
        copies.insert(original, copy);
        let Some(object @ (Object::Dict(_) | Object::Sequence(..))) = self.get_object_mut(copy) else {
            return Ok(copy);
        };
        let mut object = std::mem::replace(object, Object::Unknown);
        let mut copy_child = |child: &mut Value<'a>| {
            *child = self.run_nested(|interpreter| interpreter.create_deep_copy(*child, copies))?;
            Eval::Ok(())
        };
        match &mut object {
            Object::Dict(dict) => dict.slots.iter_mut().try_for_each(|slot| copy_child(&mut slot.value))?,
            Object::Sequence(_, items) => items.known.iter_mut().try_for_each(copy_child)?,
            _ => {}
        }
        if let Value::Object(id) = copy {
            self[id] = object;
        }
        Ok(copy)
    }
}

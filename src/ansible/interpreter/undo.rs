//! The log of changes to the heap, from which a region restores it for its next path.

use std::mem::{replace, take};
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::Interpreter;
use super::value::{Object, ObjectId, Slot, Value};

/// How to reverse one change. The two most frequent changes need no copy of their object.
pub(super) enum Undo<'a> {
    Restore(Box<Object<'a>>),
    SetVariable(&'a str, Option<Value<'a>>),
    /// Removes the last entry of a dict, or the last item of a list.
    RemoveLast,
}

impl<'a> Index<ObjectId> for Interpreter<'a> {
    type Output = Object<'a>;

    #[inline]
    fn index(&self, id: ObjectId) -> &Object<'a> {
        &self.heap[id.index()]
    }
}

impl<'a> IndexMut<ObjectId> for Interpreter<'a> {
    #[inline]
    fn index_mut(&mut self, id: ObjectId) -> &mut Object<'a> {
        if self.begin_change(id) {
            self.save_object(id);
        }
        &mut self.heap[id.index()]
    }
}

impl<'a> Interpreter<'a> {
    /// Every change starts here. Returns whether another path can see the object, and so needs it restored.
    #[inline]
    fn begin_change(&mut self, id: ObjectId) -> bool {
        if !self.container_views.is_empty() && matches!(self[id], Object::Dict(_) | Object::Sequence(..)) {
            self.invalidate_views(id);
        }
        let object = &self.heap[id.index()];
        self.change_log.record_object(id, object);
        self.has_changed_lazy_binding |=
            id.is_lazy() && matches!(object, Object::Dict(_) | Object::Sequence(..));
        self.branch_states.last().is_some_and(|state| id.is_older_than(state.first_private))
    }

    fn save_object(&mut self, id: ObjectId) {
        // A loop with no region of its own would save one object again and again.
        let log_start = self.branch_states.last().map_or(0, |state| state.log_start);
        let mut recent = self.undo_log[log_start..].iter().rev().take(8);
        if !recent.any(|(other, undo)| *other == id && matches!(undo, Undo::Restore(_))) {
            let object = &self.heap[id.index()];
            self.steps += object.get_copy_cost();
            self.undo_log.push((id, Undo::Restore(Box::new(object.clone()))));
        }
    }

    #[inline]
    pub(super) fn set_variable(&mut self, id: ObjectId, name: &'a str, value: Value<'a>) {
        self.change_log.record_variable(id, name);
        let is_visible = self.begin_change(id);
        let Object::Scope(scope) = &mut self.heap[id.index()] else { return };
        let previous = scope.variables.insert(name.into(), value);
        if is_visible {
            self.undo_log.push((id, Undo::SetVariable(name, previous)));
        }
    }

    /// `slot` must have a known key, which the dict `id` lacks.
    pub(super) fn append_slot(&mut self, id: ObjectId, slot: Slot<'a>) {
        if self.begin_change(id) {
            self.undo_log.push((id, Undo::RemoveLast));
        }
        if let Object::Dict(dict) = &mut self.heap[id.index()] {
            dict.slots.insert(slot);
        }
    }

    pub(super) fn append_item(&mut self, id: ObjectId, item: Value<'a>) {
        if self.begin_change(id) {
            self.undo_log.push((id, Undo::RemoveLast));
        }
        if let Object::Sequence(_, items) = &mut self.heap[id.index()] {
            items.known.push(item);
        }
    }

    /// Reverses the changes from `log_start` on, and returns each changed object as it was after them.
    pub(super) fn undo_changes(&mut self, log_start: usize) -> FxHashMap<ObjectId, Object<'a>> {
        let mut changed = FxHashMap::default();
        let mut log = take(&mut self.undo_log);
        for (id, undo) in log.drain(log_start..).rev() {
            let object = &mut self.heap[id.index()];
            if let Undo::Restore(original) = undo {
                let current = replace(object, *original);
                changed.entry(id).or_insert(current);
                continue;
            }
            changed.entry(id).or_insert_with(|| {
                self.steps += object.get_copy_cost();
                object.clone()
            });
            match (object, undo) {
                (Object::Scope(scope), Undo::SetVariable(name, Some(value))) => {
                    scope.variables.insert(name.into(), value);
                }
                (Object::Scope(scope), Undo::SetVariable(name, None)) => {
                    scope.variables.remove(&name.into());
                }
                (Object::Dict(dict), _) => dict.slots.pop(),
                (Object::Sequence(_, items), _) => {
                    items.known.pop();
                }
                // An earlier entry restores it.
                _ => {}
            }
        }
        self.undo_log = log;
        changed
    }

    /// Passes the changes from `log_start` on to the innermost region, which forgets those of its own objects.
    #[inline]
    pub(super) fn keep_changes(&mut self, log_start: usize) {
        if self.undo_log.len() == log_start {
            return;
        }
        match self.branch_states.last().map(|state| state.first_private) {
            Some(first_private) => {
                self.steps += (self.undo_log.len() - log_start) / 32;
                self.undo_log
                    .extract_if(log_start.., |(id, _)| !id.is_older_than(first_private))
                    .for_each(drop);
            }
            None => self.undo_log.truncate(log_start),
        }
    }
}

//! The entries of a dict, in insertion order. Most dicts are small, and have no hash table.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use super::value::{Key, Slot, Value};

const MAX_LINEAR_SEARCH: usize = 16;

#[derive(Clone, Default)]
struct KeyIndex<'a>(FxHashMap<Key<'a>, u32>);

/// Every key converts to a [`Key`], and must not be changed through the slice.
#[derive(Clone, Default)]
pub(super) struct Slots<'a> {
    slots: Vec<Slot<'a>>,
    index: Option<Box<KeyIndex<'a>>>,
}

impl<'a> Slots<'a> {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { slots: Vec::with_capacity(capacity), index: None }
    }

    #[inline]
    fn find_index(&self, key: Key<'a>) -> Option<usize> {
        match (&self.index, key) {
            (Some(index), _) => index.0.get(&key).map(|&index| index as usize),
            (None, Key::Str(name)) => {
                self.slots.iter().position(|slot| matches!(slot.key, Value::Str(other) if other == name))
            }
            (None, _) => self.slots.iter().position(|slot| slot.key.as_key() == Some(key)),
        }
    }

    pub(super) fn get(&self, key: Key<'a>) -> Option<&Slot<'a>> {
        self.find_index(key).map(|index| &self.slots[index])
    }

    #[inline]
    pub(super) fn insert(&mut self, slot: Slot<'a>) {
        let Some(key) = slot.key.as_key() else { return };
        let length = self.slots.len();
        let index = match &mut self.index {
            Some(index) => *index.0.entry(key).or_insert(length as u32) as usize,
            None => self.find_index(key).unwrap_or(length),
        };
        if index < length {
            self.slots[index] = slot;
            return;
        }
        self.slots.push(slot);
        if self.index.is_none() && length >= MAX_LINEAR_SEARCH {
            self.rebuild_index();
        }
    }

    pub(super) fn remove(&mut self, key: Key<'a>) -> Option<Slot<'a>> {
        let removed_index = self.find_index(key)?;
        if let Some(index) = &mut self.index {
            index.0.remove(&key);
            index.0.values_mut().for_each(|index| *index -= u32::from(*index as usize > removed_index));
        }
        Some(self.slots.remove(removed_index))
    }

    pub(super) fn pop(&mut self) {
        if let Some((key, index)) =
            self.slots.pop().and_then(|slot| slot.key.as_key()).zip(self.index.as_mut())
        {
            index.0.remove(&key);
        }
    }

    pub(super) fn retain(&mut self, keep: impl FnMut(&mut Slot<'a>) -> bool) {
        let length = self.slots.len();
        self.slots.retain_mut(keep);
        if self.index.is_some() && self.slots.len() < length {
            self.rebuild_index();
        }
    }

    pub(super) fn extend(&mut self, other: Self) {
        if self.slots.is_empty() {
            *self = other;
        } else {
            self.slots.reserve(other.len());
            other.slots.into_iter().for_each(|slot| self.insert(slot));
        }
    }

    fn rebuild_index(&mut self) {
        let mut index = FxHashMap::with_capacity_and_hasher(self.slots.capacity(), Default::default());
        index
            .extend(self.slots.iter().zip(0..).filter_map(|(slot, index)| Some((slot.key.as_key()?, index))));
        self.index = Some(Box::new(KeyIndex(index)));
    }
}

impl<'a> Deref for Slots<'a> {
    type Target = [Slot<'a>];

    fn deref(&self) -> &[Slot<'a>] {
        &self.slots
    }
}

impl DerefMut for Slots<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.slots
    }
}

//! Memoization of recursive queries, within one model and across the models of a run.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::SemanticModel;

/// Ends long chains of aliases, imports and bases.
const MAX_QUERY_DEPTH: usize = 200;
/// Most files need no more, so their tables never grow.
const INITIAL_CAPACITY: usize = 28;

/// Each value with whether it is local to this model. `None` marks a query that is in progress.
pub(super) struct Memo<K, V>(RefCell<FxHashMap<K, Option<(V, bool)>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl SemanticModel<'_> {
    /// Returns `None` for a cycle or past the depth limit. The caller must then answer "unknown",
    /// since the results that depend on that answer are cached too.
    pub(super) fn memoize<K: Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: &K,
        compute: impl FnOnce() -> V,
    ) -> Option<V> {
        if let Some(cached) = memo.0.borrow().get(key) {
            self.is_result_local.update(|is_local| is_local || cached.as_ref().is_none_or(|it| it.1));
            return cached.as_ref().map(|(value, _)| value.clone());
        }
        if self.query_depth.get() == MAX_QUERY_DEPTH {
            self.is_result_local.set(true);
            return None;
        }
        let mut entries = memo.0.borrow_mut();
        if entries.is_empty() {
            entries.reserve(INITIAL_CAPACITY);
        }
        entries.insert(key.clone(), None);
        drop(entries);
        self.query_depth.update(|depth| depth + 1);
        let (value, is_local) = self.track_locality(compute);
        self.query_depth.update(|depth| depth - 1);
        if let Some(slot) = memo.0.borrow_mut().get_mut(key) {
            *slot = Some((value.clone(), is_local));
        }
        Some(value)
    }

    /// The result of `compute`, and whether it is local: it read the checked file, whose text may
    /// not be that on disk, or was cut short by a cycle. Only other results may be shared.
    pub(super) fn track_locality<V>(&self, compute: impl FnOnce() -> V) -> (V, bool) {
        let was_local = self.is_result_local.replace(false);
        let value = compute();
        let is_local = self.is_result_local.get();
        self.is_result_local.set(was_local || is_local);
        (value, is_local)
    }
}

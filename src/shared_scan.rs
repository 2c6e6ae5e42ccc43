//! A result that is computed once from many inputs, by all the threads that need it.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Neighboring files repeat their words, so merging a part costs less than merging each of its files.
const FILES_PER_PART: usize = 32;

/// A parallel iterator inside a `OnceLock` could deadlock: a waiting rayon thread steals a job that
/// waits for the same lock. Here each caller computes pending inputs itself.
#[derive(Debug)]
pub struct SharedScan<Input, Output> {
    /// A part is locked while it is computed, and taken when it is merged.
    parts: Vec<(Input, Mutex<Option<Output>>)>,
    next_index: AtomicUsize,
    output: OnceLock<Output>,
}

impl<Output: Default> SharedScan<Range<usize>, Output> {
    /// The inputs are consecutive ranges of the indexes of `file_count` files.
    pub fn from_ranges(file_count: usize) -> Self {
        Self::new(
            (0..file_count)
                .step_by(FILES_PER_PART)
                .map(|start| start..file_count.min(start + FILES_PER_PART)),
        )
    }
}

impl<Input, Output: Default> SharedScan<Input, Output> {
    pub fn new(inputs: impl IntoIterator<Item = Input>) -> Self {
        let parts = inputs.into_iter().map(|input| (input, Mutex::default())).collect();
        Self { parts, next_index: AtomicUsize::new(0), output: OnceLock::new() }
    }

    pub fn get(&self) -> Option<&Output> {
        self.output.get()
    }

    /// `merge_part` receives the parts in the order of the inputs.
    pub fn get_or_compute(
        &self,
        compute_part: impl Fn(&Input) -> Output,
        merge_part: impl Fn(&mut Output, Output),
    ) -> &Output {
        while self.output.get().is_none()
            && let Some((input, part)) = self.parts.get(self.next_index.fetch_add(1, Ordering::Relaxed))
        {
            lock_part(part).get_or_insert_with(|| compute_part(input));
        }
        self.output.get_or_init(|| {
            let mut output = Output::default();
            for (input, part) in &self.parts {
                merge_part(&mut output, lock_part(part).take().unwrap_or_else(|| compute_part(input)));
            }
            output
        })
    }
}

fn lock_part<T>(part: &Mutex<T>) -> MutexGuard<'_, T> {
    part.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Distributes the files over the cores, and shows progress once a run is slow enough to need it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::workspace::discovery::Target;
use crate::workspace::threads;

/// A few files with less text than this are checked in less time than threads take to start.
const MIN_PARALLEL_BYTES: u64 = 256 << 10;
const MAX_SERIAL_FILES: usize = 8;
/// With more files the load evens out by itself, and reading their sizes would cost a system call each.
const MAX_SORTED_FILES: usize = 128;

/// The result of `run_job` for each target and its index, in the targets' order.
pub fn map_targets<'a, T: Send>(
    targets: &'a [Target],
    show_progress: bool,
    run_job: impl Fn(usize, &'a Target) -> T + Sync,
) -> Vec<T> {
    let get_size = |target: &Target| target.path.metadata().map_or(0, |metadata| metadata.len());
    let sizes: Option<Vec<u64>> =
        (targets.len() <= MAX_SORTED_FILES).then(|| targets.iter().map(get_size).collect());
    let is_small =
        targets.len() <= MAX_SERIAL_FILES && sizes.iter().flatten().sum::<u64>() < MIN_PARALLEL_BYTES;
    if is_small || threads::start_pool().is_err() {
        return targets.iter().enumerate().map(|(index, target)| run_job(index, target)).collect();
    }
    let finished_count = AtomicU64::new(0);
    let run_counted_job = |index: usize| {
        let result = run_job(index, &targets[index]);
        finished_count.fetch_add(1, Relaxed);
        result
    };
    std::thread::scope(|scope| {
        let (_sender, receiver) = mpsc::channel();
        if show_progress {
            scope.spawn(|| draw_progress(receiver, &finished_count, targets.len() as u64));
        }
        let Some(sizes) = sizes else {
            return (0..targets.len()).into_par_iter().with_max_len(1).map(run_counted_job).collect();
        };
        // Largest first, so that no core is left alone with a large file at the end.
        let mut indexes: Vec<usize> = (0..targets.len()).collect();
        indexes.sort_by_key(|&index| Reverse(sizes[index]));
        let mut results: Vec<(usize, T)> =
            indexes.into_iter().par_bridge().map(|index| (index, run_counted_job(index))).collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    })
}

/// Returns when the sender of `receiver` is dropped.
fn draw_progress(receiver: Receiver<()>, finished_count: &AtomicU64, total_count: u64) {
    let is_running_after = |timeout| receiver.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(Duration::from_secs(1)) {
        return;
    }
    let style = ProgressStyle::with_template("Checking {wide_bar} {pos}/{len} files");
    let bar =
        ProgressBar::new(total_count).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    loop {
        bar.set_position(finished_count.load(Relaxed));
        if !is_running_after(Duration::from_millis(100)) {
            return bar.finish_and_clear();
        }
    }
}

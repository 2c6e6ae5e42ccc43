//! Pairs added files with deleted ones. git detects a rename only after the new file is staged.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A line that occurs in more deleted files is boilerplate, and suggests no candidate.
const MAX_FILES_PER_LINE: usize = 16;
const MAX_CANDIDATES: usize = 4;
/// As in git.
const MIN_SIMILARITY_PERCENT: usize = 50;

/// A file's path and the hashes of its distinct non-blank lines.
pub struct FileSummary<'a> {
    path: &'a Path,
    line_hashes: FxHashSet<u64>,
}

impl<'a> FileSummary<'a> {
    pub fn new(path: &'a Path, bytes: &[u8]) -> Self {
        let lines =
            bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        Self { path, line_hashes: lines.map(|line| FxBuildHasher.hash_one(line)).collect() }
    }

    fn hash_content(&self) -> u64 {
        self.line_hashes.iter().fold(0, |sum, &hash| sum.wrapping_add(hash))
    }

    fn compute_similarity_percent(&self, other: &Self) -> usize {
        let shared_count = self.line_hashes.intersection(&other.line_hashes).count();
        200 * shared_count / (self.line_hashes.len() + other.line_hashes.len()).max(1)
    }
}

/// Maps each renamed file's new path to its old one. A deleted file is paired at most once, so that a
/// second copy of it is new.
pub fn detect_renames(deleted: &[FileSummary<'_>], added: &[FileSummary<'_>]) -> FxHashMap<PathBuf, PathBuf> {
    let mut renames = FxHashMap::default();
    let mut is_paired = vec![false; deleted.len()];
    let mut indexes_by_content: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, file) in deleted.iter().enumerate().rev() {
        indexes_by_content.entry(file.hash_content()).or_default().push(index);
    }
    let mut unpaired = Vec::new();
    for file in added {
        match indexes_by_content.get_mut(&file.hash_content()).and_then(Vec::pop) {
            Some(index) => {
                is_paired[index] = true;
                renames.insert(file.path.into(), deleted[index].path.into());
            }
            None => unpaired.push(file),
        }
    }
    for (_, file, index) in rank_similar_pairs(deleted, &unpaired) {
        if !renames.contains_key(file) && !std::mem::replace(&mut is_paired[index], true) {
            renames.insert(file.into(), deleted[index].path.into());
        }
    }
    renames
}

/// The similarity, added path and deleted index of each plausible pair, the most similar first.
fn rank_similar_pairs<'a>(
    deleted: &[FileSummary<'_>],
    added: &[&FileSummary<'a>],
) -> Vec<(Reverse<usize>, &'a Path, usize)> {
    let mut indexes_by_line: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, file) in deleted.iter().enumerate().filter(|_| !added.is_empty()) {
        file.line_hashes.iter().for_each(|&hash| indexes_by_line.entry(hash).or_default().push(index));
    }
    let mut pairs = Vec::new();
    for file in added {
        let mut shared_counts: FxHashMap<usize, usize> = FxHashMap::default();
        let index_lists = file.line_hashes.iter().filter_map(|hash| indexes_by_line.get(hash));
        for &index in index_lists.filter(|indexes| indexes.len() <= MAX_FILES_PER_LINE).flatten() {
            *shared_counts.entry(index).or_default() += 1;
        }
        let mut candidates: Vec<(usize, usize)> = shared_counts.into_iter().collect();
        candidates.sort_unstable_by_key(|&(index, count)| (Reverse(count), index));
        for (index, _) in candidates.into_iter().take(MAX_CANDIDATES) {
            let similarity = file.compute_similarity_percent(&deleted[index]);
            if similarity >= MIN_SIMILARITY_PERCENT {
                pairs.push((Reverse(similarity), file.path, index));
            }
        }
    }
    pairs.sort_unstable();
    pairs
}

//! Matches one file's diagnostics against those that an earlier run recorded.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::fingerprint;
use crate::linter::LintResult;
use crate::source::SourceFile;

/// One recorded diagnostic. It hides at most one current diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub rule: String,
    pub subject: String,
    /// In a baseline, only entries that were written in version 1 have one.
    pub message: Option<String>,
    /// A hash of the surrounding text, which tells which of too many diagnostics is the new one.
    pub passage: String,
}

impl Entry {
    pub fn new(source: &SourceFile, diagnostic: &Diagnostic) -> Self {
        Self {
            rule: diagnostic.rule.get_name().into(),
            subject: diagnostic.subject.clone(),
            message: Some(diagnostic.message.clone()),
            passage: format!("{:08x}", fingerprint::hash_passage(source, diagnostic.span) >> 32),
        }
    }

    pub fn collect_from(result: &LintResult) -> Vec<Self> {
        result.diagnostics.iter().map(|diagnostic| Self::new(&result.source, diagnostic)).collect()
    }

    /// The subject without its last `count` segments.
    fn truncate_subject(&self, count: usize) -> &str {
        self.subject.rmatch_indices('.').nth(count - 1).map_or("", |(offset, _)| &self.subject[..offset])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryOrigin {
    /// Another release may have written the entries, so messages are not compared.
    BaselineFile,
    /// Only the same message or the same passage makes it the same diagnostic.
    ThisRun,
}

/// A one-to-one assignment of recorded entries to current diagnostics.
pub struct Matching<'a> {
    recorded: &'a [Entry],
    current: &'a [Entry],
    /// By index in `recorded`.
    pub is_used: Vec<bool>,
    /// By index in `current`.
    pub is_recorded: Vec<bool>,
}

impl<'a> Matching<'a> {
    /// Diagnostics whose passage is unchanged match first; reworded ones share the remaining entries.
    pub fn compute(recorded: &'a [Entry], current: &'a [Entry], origin: EntryOrigin) -> Self {
        let (is_used, is_recorded) = (vec![false; recorded.len()], vec![false; current.len()]);
        let mut matching = Self { recorded, current, is_used, is_recorded };
        matching.match_by_key(|entry| (&entry.subject, &entry.passage, &entry.message));
        matching.match_by_key(|entry| (&entry.subject, &entry.passage));
        matching.match_by_key(|entry| (&entry.subject, &entry.message));
        if origin == EntryOrigin::BaselineFile {
            matching.match_by_key(|entry| &entry.subject);
            matching.match_version_1_subjects();
        }
        matching
    }

    /// Subjects have since become more specific: `f.size` may be recorded as `f`, or with no subject.
    fn match_version_1_subjects(&mut self) {
        let get_recorded_key =
            |entry: &'a Entry| entry.message.as_ref().map(|_| (&*entry.subject, &entry.passage));
        for count in [1, 2, usize::MAX] {
            self.match_by_keys(get_recorded_key, |entry| {
                Some((entry.truncate_subject(count), &entry.passage))
            });
        }
    }

    fn match_by_key<K: Hash + Eq>(&mut self, get_key: impl Fn(&'a Entry) -> K) {
        self.match_by_keys(&get_key, &get_key);
    }

    fn match_by_keys<K: Hash + Eq>(
        &mut self,
        get_recorded_key: impl Fn(&'a Entry) -> K,
        get_current_key: impl Fn(&'a Entry) -> K,
    ) {
        let mut unused_indexes: FxHashMap<(&str, K), Vec<usize>> = FxHashMap::default();
        for (index, entry) in self.recorded.iter().enumerate().filter(|&(index, _)| !self.is_used[index]) {
            unused_indexes.entry((&entry.rule, get_recorded_key(entry))).or_default().push(index);
        }
        for (entry, is_recorded) in
            self.current.iter().zip(&mut self.is_recorded).filter(|(_, is_recorded)| !**is_recorded)
        {
            if let Some(index) =
                unused_indexes.get_mut(&(&*entry.rule, get_current_key(entry))).and_then(Vec::pop)
            {
                (self.is_used[index], *is_recorded) = (true, true);
            }
        }
    }
}

/// Everything that hides diagnostics of one file.
#[derive(Default)]
pub struct DiagnosticFilter<'a> {
    pub baseline_entries: &'a [Entry],
    /// The diagnostics that the file has in the revision of `--new-from-rev`.
    pub revision_entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HiddenCounts {
    pub in_baseline: usize,
    pub in_revision: usize,
}

impl DiagnosticFilter<'_> {
    pub fn filter_diagnostics(&self, result: &mut LintResult) -> HiddenCounts {
        let mut counts = HiddenCounts::default();
        if self.baseline_entries.is_empty() && self.revision_entries.is_empty() {
            return counts;
        }
        let current = Entry::collect_from(result);
        let baseline = Matching::compute(self.baseline_entries, &current, EntryOrigin::BaselineFile);
        let revision = Matching::compute(&self.revision_entries, &current, EntryOrigin::ThisRun);
        let mut matches = baseline.is_recorded.into_iter().zip(revision.is_recorded);
        result.diagnostics.retain(|_| {
            let (is_in_baseline, is_in_revision) = matches.next().unwrap_or_default();
            counts.in_baseline += usize::from(is_in_baseline);
            counts.in_revision += usize::from(is_in_revision && !is_in_baseline);
            !is_in_baseline && !is_in_revision
        });
        counts
    }
}

/// For each diagnostic of `result`, whether one of the `entries` from earlier in this run records it.
pub fn find_recorded(entries: &[Entry], result: &LintResult) -> Vec<bool> {
    Matching::compute(entries, &Entry::collect_from(result), EntryOrigin::ThisRun).is_recorded
}

//! A file of accepted diagnostics, identified by file, rule, subject and count.

mod format;
mod matching;

use std::path::{Path, PathBuf};

use format::{EntriesByPath, FORMAT_NAME, VERSION};
pub use matching::{DiagnosticFilter, Entry, HiddenCounts, find_recorded};
use matching::{EntryOrigin, Matching};
use rustc_hash::FxHashSet;

use crate::linter::LintResult;
use crate::paths;
use crate::registry::{Group, Rule};
use crate::settings::Settings;
use crate::source::{MAX_FILE_BYTES, ReadError, SourceFile, read_bytes};
use crate::workspace::atomic_write::{self, WriteError};

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("{0}; `--write-baseline` creates a baseline")]
    Unreadable(#[from] ReadError),
    #[error("not a readable baseline: {0}; `--write-baseline` creates one")]
    Malformed(#[from] serde_json::Error),
    #[error("has format version {0}, and this doclint reads versions 1 to {VERSION}")]
    UnsupportedVersion(u32),
    #[error("cannot overwrite it: it is not a baseline file")]
    NotABaseline,
    #[error("not written: it would exceed the limit of {} MiB; ignore some rules or files", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("not written, since some paths failed")]
    IncompleteRun,
    #[error("not written: {0}")]
    Write(#[from] WriteError),
}

/// Every source path that its methods take is canonical.
pub struct Baseline {
    path: PathBuf,
    directory: PathBuf,
    entries_by_path: EntriesByPath,
}

impl Baseline {
    pub fn new(path: &Path) -> Self {
        let directory = paths::resolve_links(path.parent().unwrap_or(path));
        Self { path: path.into(), directory, entries_by_path: EntriesByPath::new() }
    }

    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        Ok(Self {
            entries_by_path: format::parse_entries(SourceFile::read_utf8(path)?.get_text())?,
            ..Self::new(path)
        })
    }

    /// Reads the file that `--write-baseline` will update. It must not be another kind of file, since
    /// `--write-baseline *.py` is an easy typo.
    pub fn read_for_update(path: &Path) -> Result<Self, BaselineError> {
        if !path.exists() {
            return Ok(Self::new(path));
        }
        let bytes = read_bytes(path).map_err(|_| BaselineError::NotABaseline)?;
        let header = format!("\"format\":\"{FORMAT_NAME}\"");
        let compact_text: String = String::from_utf8_lossy(&bytes).split_whitespace().collect();
        match compact_text.as_str() {
            "" => Ok(Self::new(path)),
            text if text.contains(&header) && text.trim_start_matches('\u{feff}').starts_with(['{', '<']) => {
                Self::read(path)
            }
            _ => Err(BaselineError::NotABaseline),
        }
    }

    fn format_key(&self, source_path: &Path) -> String {
        paths::format_portable(&paths::make_relative(&self.directory, source_path))
    }

    pub fn get_entries(&self, source_path: &Path) -> &[Entry] {
        self.entries_by_path.get(&self.format_key(source_path)).map_or(&[], Vec::as_slice)
    }

    /// Replaces the entries of each listed file. Names that are not UTF-8 may share a key, so all
    /// removals precede all insertions.
    pub fn replace_entries(&mut self, updates: Vec<(&Path, Vec<Entry>)>) {
        for (source_path, _) in &updates {
            self.entries_by_path.remove(&self.format_key(source_path));
        }
        for (source_path, entries) in updates.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            self.entries_by_path.entry(self.format_key(source_path)).or_default().extend(entries);
        }
    }

    /// Removes the entries of files under `roots` that no longer exist, and returns their count.
    pub fn remove_deleted_files(&mut self, roots: &[PathBuf]) -> usize {
        let roots: FxHashSet<&Path> = roots.iter().map(PathBuf::as_path).collect();
        let is_deleted = |key: &str| {
            let path = paths::make_absolute(&self.directory, Path::new(key));
            let is_exact_name = !key.contains(char::REPLACEMENT_CHARACTER);
            is_exact_name
                && path.ancestors().any(|ancestor| roots.contains(ancestor))
                && matches!(path.try_exists(), Ok(false))
        };
        self.entries_by_path.extract_if(.., |key, _| is_deleted(key)).map(|(_, entries)| entries.len()).sum()
    }

    pub fn write(self) -> Result<(), BaselineError> {
        let bytes = format::serialize_entries(self.entries_by_path)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(BaselineError::TooLarge);
        }
        Ok(atomic_write::write_file(&self.path, &bytes)?)
    }
}

/// The baseline entries that record all diagnostics of `result`.
pub fn record_diagnostics(result: &LintResult) -> Vec<Entry> {
    Entry::collect_from(result).into_iter().map(|entry| Entry { message: None, ..entry }).collect()
}

/// The `entries` of one file without the stale ones: those that this check would have reported, and did not.
pub fn remove_stale_entries(entries: &[Entry], result: &LintResult, settings: &Settings) -> Vec<Entry> {
    if entries.is_empty() || result.diagnostics.iter().any(|diagnostic| diagnostic.rule == Rule::SyntaxError)
    {
        return entries.to_vec();
    }
    let was_checked = |rule: Rule| {
        settings.rules.contains(rule) && !(result.is_unresolved_module && rule.get_group() == Group::Ansible)
    };
    let current = Entry::collect_from(result);
    let is_used = Matching::compute(entries, &current, EntryOrigin::BaselineFile).is_used;
    let is_kept = |(entry, is_used): &(&Entry, bool)| {
        *is_used || !Rule::from_name(&entry.rule).is_some_and(was_checked)
    };
    entries.iter().zip(is_used).filter(is_kept).map(|(entry, _)| entry.clone()).collect()
}

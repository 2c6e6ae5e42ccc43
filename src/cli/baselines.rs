//! The baselines of a run: those that hide diagnostics, or the one that `--write-baseline` updates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::args::Args;
use super::console;
use super::error::CliError;
use super::results::RunResults;
use crate::output::BaselineUpdate;
use crate::paths;
use crate::workspace::baseline::{Baseline, BaselineError, Entry};
use crate::workspace::discovery::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaselineMode {
    Read,
    Prune,
    Write,
}

pub struct Baselines<'a> {
    pub mode: BaselineMode,
    by_path: BTreeMap<PathBuf, Baseline>,
    working_directory: &'a Path,
}

fn create_error(working_directory: &Path, path: &Path, error: BaselineError) -> CliError {
    CliError::Baseline { path: paths::format_for_display(working_directory, path), error }
}

impl<'a> Baselines<'a> {
    pub fn load(args: &Args, targets: &[Target], working_directory: &'a Path) -> Result<Self, CliError> {
        if let Some(path) =
            args.write_baseline.as_ref().map(|path| paths::make_absolute(working_directory, path))
        {
            let baseline = match Baseline::read_for_update(&path) {
                // Writing it again is how users resolve a merge conflict in a baseline.
                Err(BaselineError::Malformed(error)) => {
                    let path_text = paths::format_for_display(working_directory, &path);
                    console::print_warning(format_args!(
                        "{path_text}: its old entries cannot be kept: {error}"
                    ));
                    Baseline::new(&path)
                }
                result => result.map_err(|error| create_error(working_directory, &path, error))?,
            };
            return Ok(Self {
                mode: BaselineMode::Write,
                by_path: [(path, baseline)].into(),
                working_directory,
            });
        }
        let mut by_path = BTreeMap::new();
        for path in targets.iter().filter_map(|target| target.config.baseline.as_ref()) {
            if !by_path.contains_key(path) {
                let baseline =
                    Baseline::read(path).map_err(|error| create_error(working_directory, path, error))?;
                by_path.insert(path.clone(), baseline);
            }
        }
        if args.prune_baseline && by_path.is_empty() && !targets.is_empty() {
            return Err(CliError::NoBaselineToPrune);
        }
        let mode = if args.prune_baseline { BaselineMode::Prune } else { BaselineMode::Read };
        Ok(Self { mode, by_path, working_directory })
    }

    /// The entries that hide diagnostics of `target`.
    pub fn get_entries(&self, target: &Target) -> &[Entry] {
        let path = target.config.baseline.as_ref().filter(|_| self.mode != BaselineMode::Write);
        let baseline = path.and_then(|path| self.by_path.get(path));
        baseline.map_or(&[], |baseline| baseline.get_entries(target.get_canonical_path()))
    }

    /// Counts the entries of deleted files under `get_roots()` as stale, and writes what the mode asks for.
    pub fn finish_run(
        self,
        results: &mut RunResults<'_>,
        get_roots: impl Fn() -> Vec<PathBuf>,
    ) -> Result<(), CliError> {
        for (path, mut baseline) in self.by_path {
            let convert_error = |error| create_error(self.working_directory, &path, error);
            results.summary.stale_entry_count += baseline.remove_deleted_files(&get_roots());
            let update = match self.mode {
                BaselineMode::Read => continue,
                BaselineMode::Write if !results.report.failures.is_empty() => {
                    return Err(convert_error(BaselineError::IncompleteRun));
                }
                BaselineMode::Write => {
                    BaselineUpdate::Written { path: paths::format_for_display(self.working_directory, &path) }
                }
                BaselineMode::Prune => BaselineUpdate::Pruned,
            };
            if self.mode == BaselineMode::Write || results.summary.stale_entry_count > 0 {
                let uses_baseline = |target: &Target| {
                    self.mode == BaselineMode::Write || target.config.baseline.as_ref() == Some(&path)
                };
                let updates = results.baseline_updates.extract_if(.., |(target, _)| uses_baseline(target));
                baseline.replace_entries(
                    updates.map(|(target, entries)| (target.get_canonical_path(), entries)).collect(),
                );
                baseline.write().map_err(convert_error)?;
            }
            results.summary.baseline_update = Some(update);
        }
        Ok(())
    }
}

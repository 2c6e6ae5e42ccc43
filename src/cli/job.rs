//! The work on one file: read, check, fix, and keep only what the report needs.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::args::Args;
use super::baselines::{BaselineMode, Baselines};
use crate::diagnostic::{Applicability, Fix};
use crate::linter::{FixResult, LintError, LintResult, Linter, suppression};
use crate::output::{FileReport, Renderer, ResolvedDiagnostic, diff};
use crate::paths;
use crate::registry::{Rule, Severity};
use crate::settings::Settings;
use crate::source::ReadError;
use crate::workspace::atomic_write::{self, WriteError};
use crate::workspace::baseline::{self, DiagnosticFilter, Entry, HiddenCounts};
use crate::workspace::discovery::Target;
use crate::workspace::panics::{PanicError, catch_panic};
use crate::workspace::revision::Revision;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Lint(#[from] LintError),
    #[error(transparent)]
    Panic(#[from] PanicError),
    #[error("not fixed: {0}")]
    Write(#[from] WriteError),
    #[error("not fixed: its encoding does not round-trip")]
    LossyEncoding,
}

/// The inputs that all files of a run share.
pub struct Job<'a> {
    pub args: &'a Args,
    pub working_directory: &'a Path,
    pub baselines: &'a Baselines<'a>,
    pub revision: Option<&'a Revision>,
    /// Only the `full` format needs one.
    pub renderer: Option<Renderer<'a>>,
    /// The bytes of standard input, which then stand for the one target and are never written.
    pub input: Option<&'a [u8]>,
}

#[derive(Default)]
pub struct FileResult {
    pub is_checked: bool,
    pub has_failing_diagnostic: bool,
    pub report: Option<FileReport>,
    pub applied_fix_count: usize,
    pub suppression_count: usize,
    pub hidden_counts: HiddenCounts,
    pub stale_entry_count: usize,
    /// The file's new entries, if the baseline is to be written or pruned.
    pub baseline_entries: Option<Vec<Entry>>,
    /// The hunks of `--diff`, or the fixed text of standard input.
    pub output: Option<Vec<u8>>,
    pub is_unresolved_module: bool,
    pub missing_dependencies: Vec<String>,
    pub error: Option<FileError>,
}

/// A file whose text is still in memory, so that it can be edited further.
pub struct CheckedFile<'a> {
    target: &'a Target,
    settings: Cow<'a, Settings>,
    filter: DiagnosticFilter<'a>,
    /// Without the diagnostics that `filter` hides.
    pub lint_result: LintResult,
    pub file_result: FileResult,
}

impl CheckedFile<'_> {
    fn get_linter(&self) -> Linter<'_> {
        Linter { kind: self.target.kind, settings: &self.settings, project: &self.target.config.project }
    }

    /// Applies fixes up to `limit`, in memory, to the diagnostics that `restrict` leaves.
    pub fn apply_fixes(
        &self,
        limit: Applicability,
        restrict: impl Fn(&mut LintResult),
    ) -> Result<FixResult, LintError> {
        let mut lint_result = self.lint_result.clone();
        restrict(&mut lint_result);
        self.get_linter().fix(lint_result, limit, |lint_result| {
            self.filter.filter_diagnostics(lint_result);
            restrict(lint_result);
        })
    }

    /// Applies one fix, in memory, to `lint_result`, which is a version of this file.
    pub fn apply_fix(&self, lint_result: &LintResult, fix: &Fix) -> Result<LintResult, LintError> {
        let mut edited = self.get_linter().apply_fix(lint_result, fix)?;
        self.filter.filter_diagnostics(&mut edited);
        Ok(edited)
    }

    pub fn check_again(&self, lint_result: &LintResult) -> Result<LintResult, LintError> {
        let mut lint_result = self.get_linter().check(lint_result.source.clone())?;
        self.filter.filter_diagnostics(&mut lint_result);
        Ok(lint_result)
    }

    fn encode_versions<'b>(&'b self, edited: &'b LintResult) -> Result<[Cow<'b, [u8]>; 2], FileError> {
        let versions = self.lint_result.source.to_bytes().zip(edited.source.to_bytes());
        versions.map(Into::into).ok_or(FileError::LossyEncoding)
    }

    /// Replaces the file on disk with the text of `edited`.
    pub fn save_version(&mut self, edited: LintResult) -> Result<(), FileError> {
        let [old_bytes, new_bytes] = self.encode_versions(&edited)?;
        atomic_write::replace_file(&self.target.path, &old_bytes, &new_bytes)?;
        drop((old_bytes, new_bytes));
        self.lint_result = edited;
        Ok(())
    }
}

impl<'a> Job<'a> {
    /// Checks `target`, and makes the changes that `--fix`, `--diff` and `--add-ignore` ask for.
    pub fn check_target(&self, target: &'a Target) -> Result<CheckedFile<'a>, FileError> {
        catch_panic(|| {
            let mut file = self.lint_target(target)?;
            if !file.lint_result.diagnostics.is_empty() {
                file.file_result.error = self.edit_file(&mut file).err();
            }
            Ok(file)
        })?
    }

    fn lint_target(&self, target: &'a Target) -> Result<CheckedFile<'a>, FileError> {
        let bytes = self.input.map_or_else(|| target.read_bytes(), |bytes| Ok(bytes.to_vec()))?;
        let source = target.decode_source(&target.path, bytes)?;
        let settings = target.config.get_settings(&target.path);
        let linter = Linter { kind: target.kind, settings: &settings, project: &target.config.project };
        let mut lint_result = linter.check(Arc::new(source))?;

        let is_clean = lint_result.diagnostics.is_empty() && !lint_result.is_unresolved_module;
        let old_result = self
            .revision
            .filter(|_| !is_clean)
            .and_then(|revision| revision.check_file(target, &linter, &lint_result));
        let filter = DiagnosticFilter {
            baseline_entries: self.baselines.get_entries(target),
            revision_entries: old_result.as_ref().map(Entry::collect_from).unwrap_or_default(),
        };
        let kept_entries = baseline::remove_stale_entries(filter.baseline_entries, &lint_result, &settings);
        let is_accepted_as_unresolved = settings.ignored.contains(Rule::AnsibleUnresolved)
            || old_result.is_some_and(|old| old.is_unresolved_module);
        let file_result = FileResult {
            is_checked: true,
            has_failing_diagnostic: target.config.strict
                && lint_result.is_unresolved_module
                && !is_accepted_as_unresolved,
            stale_entry_count: filter.baseline_entries.len() - kept_entries.len(),
            baseline_entries: (self.baselines.mode == BaselineMode::Prune).then_some(kept_entries),
            is_unresolved_module: lint_result.is_unresolved_module,
            missing_dependencies: std::mem::take(&mut lint_result.missing_dependencies),
            hidden_counts: filter.filter_diagnostics(&mut lint_result),
            ..FileResult::default()
        };
        Ok(CheckedFile { target, settings, filter, lint_result, file_result })
    }

    fn edit_file(&self, file: &mut CheckedFile<'_>) -> Result<(), FileError> {
        let (Args { diff, add_ignore, interactive, .. }, config) = (self.args, &file.target.config);
        let (mut edited, mut applied_fix_count, mut suppression_count) = (None, 0, 0);
        if config.fix || *diff && !add_ignore {
            // An interactive review asks about each unsafe fix.
            let limit = if *interactive { Applicability::Safe } else { config.fix_limit };
            let FixResult { remaining, applied } = file.apply_fixes(limit, |_| {})?;
            applied_fix_count = applied.len();
            edited = (applied_fix_count > 0).then_some(remaining);
        }
        let current = edited.as_ref().unwrap_or(&file.lint_result);
        if *add_ignore && let Some(fix) = suppression::create_suppression_fix(current, &current.diagnostics) {
            let suppressed = file.apply_fix(current, &fix)?;
            suppression_count = current.diagnostics.len().saturating_sub(suppressed.diagnostics.len());
            edited = (suppression_count > 0).then_some(suppressed).or(edited);
        }
        let Some(edited) = edited else { return Ok(()) };
        if *diff {
            let [old_bytes, new_bytes] = file.encode_versions(&edited)?;
            file.file_result.output = Some(diff::format_hunks(&old_bytes, &new_bytes));
        } else if self.input.is_some() {
            file.file_result.output =
                Some(edited.source.to_bytes().ok_or(FileError::LossyEncoding)?.into_owned());
            file.lint_result = edited;
        } else {
            file.save_version(edited)?;
        }
        file.file_result.applied_fix_count = applied_fix_count;
        file.file_result.suppression_count = suppression_count;
        Ok(())
    }

    /// Drops the text of the file at `index` in the report's order.
    pub fn summarize_file(&self, index: usize, file: Result<CheckedFile<'_>, FileError>) -> FileResult {
        let result = file.and_then(|file| Ok(catch_panic(|| self.build_result(index, file))?));
        result.unwrap_or_else(|error| FileResult { error: Some(error), ..FileResult::default() })
    }

    fn build_result(&self, index: usize, file: CheckedFile<'_>) -> FileResult {
        let CheckedFile { target, lint_result, mut file_result, .. } = file;
        let LintResult { source, diagnostics, .. } = &lint_result;
        if self.baselines.mode == BaselineMode::Write {
            file_result.baseline_entries = Some(baseline::record_diagnostics(&lint_result));
        }
        if diagnostics.is_empty() {
            return file_result;
        }
        file_result.has_failing_diagnostic |= target.config.strict
            || diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        let mut resolved: Vec<_> =
            diagnostics.iter().map(|diagnostic| ResolvedDiagnostic::new(source, diagnostic)).collect();
        if let Some(renderer) = &self.renderer {
            renderer.render_diagnostics(index, source, diagnostics, &mut resolved);
        }
        let path = paths::format_for_display(self.working_directory, &target.path);
        file_result.report =
            Some(FileReport { path, absolute_path: target.path.clone(), diagnostics: resolved });
        file_result
    }
}

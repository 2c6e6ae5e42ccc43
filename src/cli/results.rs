//! Aggregates the results of a run's files.

use std::path::Path;

use super::ExitStatus;
use super::job::FileResult;
use crate::output::{Report, Summary};
use crate::paths;
use crate::workspace::baseline::Entry;
use crate::workspace::discovery::{Failure, Target};

#[derive(Default)]
pub struct RunResults<'a> {
    pub report: Report,
    pub summary: Summary,
    /// Each changed file's [`FileResult::output`].
    pub outputs: Vec<(&'a Target, Vec<u8>)>,
    /// Each checked file's [`FileResult::baseline_entries`].
    pub baseline_updates: Vec<(&'a Target, Vec<Entry>)>,
    has_failing_diagnostic: bool,
}

impl<'a> RunResults<'a> {
    /// `failures` are those of the discovery.
    pub fn collect(
        targets: &'a [Target],
        file_results: Vec<FileResult>,
        mut failures: Vec<Failure>,
        working_directory: &Path,
    ) -> Self {
        let mut results = Self::default();
        let summary = &mut results.summary;
        for (target, file) in targets.iter().zip(file_results) {
            file.report
                .iter()
                .flat_map(|report| &report.diagnostics)
                .for_each(|diagnostic| summary.add_diagnostic(diagnostic));
            summary.file_count += usize::from(file.is_checked);
            summary.applied_fix_count += file.applied_fix_count;
            summary.fixed_file_count += usize::from(file.applied_fix_count > 0);
            summary.suppression_count += file.suppression_count;
            summary.in_baseline_count += file.hidden_counts.in_baseline;
            summary.in_revision_count += file.hidden_counts.in_revision;
            summary.stale_entry_count += file.stale_entry_count;
            summary.unresolved_module_count += usize::from(file.is_unresolved_module);
            summary.missing_dependencies.extend(file.missing_dependencies);
            results.has_failing_diagnostic |= file.has_failing_diagnostic;
            results.report.files.extend(file.report);
            results.outputs.extend(file.output.map(|bytes| (target, bytes)));
            results.baseline_updates.extend(file.baseline_entries.map(|entries| (target, entries)));
            failures.extend(file.error.map(|error| Failure::new(&target.path, error)));
        }
        failures.sort();
        failures.dedup();
        summary.failure_count = failures.len();
        let format_failure =
            |Failure { path, cause }| (paths::format_for_display(working_directory, &path), cause);
        results.report.failures = failures.into_iter().map(format_failure).collect();
        results
    }

    pub fn get_exit_status(&self) -> ExitStatus {
        match (self.report.failures.is_empty(), self.has_failing_diagnostic) {
            (false, _) => ExitStatus::Incomplete,
            (true, true) => ExitStatus::Failure,
            (true, false) => ExitStatus::Success,
        }
    }
}

//! The last lines of a run: what was found and done, and what to run next.

use std::collections::BTreeSet;
use std::fmt;

use super::resolved::ResolvedDiagnostic;
use super::terminal::{EscapedText, pluralize};
use crate::diagnostic::Applicability;
use crate::registry::{Rule, Severity};

#[derive(Debug)]
pub enum BaselineUpdate {
    Written { path: String },
    Pruned,
}

#[derive(Debug, Default)]
pub struct Summary {
    pub file_count: usize,
    /// Paths that could not be read, checked or written.
    pub failure_count: usize,
    pub applied_fix_count: usize,
    pub fixed_file_count: usize,
    pub suppression_count: usize,
    /// The changes were only shown, and the diagnostics are those from before them.
    pub is_diff: bool,
    pub in_baseline_count: usize,
    pub in_revision_count: usize,
    pub stale_entry_count: usize,
    pub baseline_update: Option<BaselineUpdate>,
    pub unresolved_module_count: usize,
    /// The collections, or ansible-core, that those modules need and that are not on disk.
    pub missing_dependencies: BTreeSet<String>,
    error_count: usize,
    warning_count: usize,
    safe_fix_count: usize,
    unsafe_fix_count: usize,
    first_rule: Option<Rule>,
}

impl Summary {
    pub fn add_diagnostic(&mut self, diagnostic: &ResolvedDiagnostic) {
        self.error_count += usize::from(diagnostic.severity == Severity::Error);
        self.warning_count += usize::from(diagnostic.severity == Severity::Warning);
        self.safe_fix_count += usize::from(diagnostic.get_applicability() == Some(Applicability::Safe));
        self.unsafe_fix_count += usize::from(diagnostic.get_applicability() == Some(Applicability::Unsafe));
        self.first_rule.get_or_insert(diagnostic.rule);
    }

    fn format_diagnostic_counts(&self) -> String {
        match (self.error_count, self.warning_count) {
            // What was not checked may have problems.
            (0, 0) if self.unresolved_module_count + self.failure_count > 0 => "0 errors".into(),
            (0, 0) => "no problems".into(),
            (errors, 0) => pluralize(errors, "error"),
            (0, warnings) => pluralize(warnings, "warning"),
            (errors, warnings) => {
                format!("{} and {}", pluralize(errors, "error"), pluralize(warnings, "warning"))
            }
        }
    }

    fn write_changes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.applied_fix_count > 0 {
            let verb = if self.is_diff { "Would apply" } else { "Applied" };
            writeln!(
                f,
                "{verb} {} to {}.",
                pluralize(self.applied_fix_count, "fix"),
                pluralize(self.fixed_file_count, "file")
            )?;
        }
        if self.suppression_count > 0 {
            let verb = if self.is_diff { "Would suppress" } else { "Suppressed" };
            writeln!(f, "{verb} {} with comments.", pluralize(self.suppression_count, "diagnostic"))?;
        }
        Ok(())
    }

    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked {}: {}", pluralize(self.file_count, "file"), self.format_diagnostic_counts())?;
        if self.applied_fix_count + self.suppression_count > 0 && !self.is_diff {
            f.write_str(" left")?;
        }
        for (count, origin) in [(self.in_baseline_count, "baseline"), (self.in_revision_count, "revision")] {
            if count > 0 {
                write!(f, " ({count} more in the {origin})")?;
            }
        }
        if self.unresolved_module_count > 0 {
            write!(
                f,
                "; {} could not be fully evaluated",
                pluralize(self.unresolved_module_count, "Ansible module")
            )?;
        }
        if self.failure_count > 0 {
            write!(f, "; {} failed", pluralize(self.failure_count, "path"))?;
        }
        writeln!(f, ".")
    }

    fn write_notices(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.missing_dependencies.is_empty() {
            let names = Vec::from_iter(self.missing_dependencies.iter().map(String::as_str)).join(", ");
            let advice =
                "Install them, or name their directory with `--ansible-path` (the `ansible-path` setting)";
            writeln!(f, "Not found: {}. {advice}.", EscapedText(&names))?;
        }
        if self.unresolved_module_count > 0 {
            writeln!(f, "Run with `--select ansible-unresolved` to list what could not be evaluated.")?;
        }
        let stale_entries = pluralize(self.stale_entry_count, "stale entry");
        match &self.baseline_update {
            Some(BaselineUpdate::Pruned) => writeln!(f, "Removed {stale_entries} from the baseline."),
            None if self.stale_entry_count > 0 => {
                writeln!(f, "The baseline has {stale_entries}; `--prune-baseline` removes stale entries.")
            }
            _ => Ok(()),
        }
    }

    fn write_next_step(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.failure_count > 0 {
            return writeln!(f, "Fix the errors above and run doclint again.");
        }
        if let Some(BaselineUpdate::Written { path }) = &self.baseline_update {
            let path = EscapedText(path);
            return writeln!(f, "Wrote {path}. Run with `--baseline {path}` to report only new diagnostics.");
        }
        if self.is_diff && self.suppression_count > 0 {
            return writeln!(f, "Run without `--diff` to apply this.");
        }
        if self.is_diff && self.applied_fix_count > 0 {
            return writeln!(f, "Run with `--fix` in place of `--diff` to apply this.");
        }
        if self.safe_fix_count > 0 {
            writeln!(f, "Run with `--fix` to repair {}.", self.safe_fix_count)?;
        }
        if self.unsafe_fix_count > 0 {
            let (verb, pronoun) = if self.unsafe_fix_count == 1 { ("is", "it") } else { ("are", "them") };
            let fixes = pluralize(self.unsafe_fix_count, "unsafe fix");
            writeln!(
                f,
                "{fixes} {verb} available; review {pronoun} with `--interactive` or `--diff --unsafe-fixes`."
            )?;
        }
        match self.first_rule.filter(|_| self.safe_fix_count + self.unsafe_fix_count == 0) {
            Some(rule) => writeln!(f, "Run `doclint --explain {rule}` to read about a rule."),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_changes(f)?;
        self.write_totals(f)?;
        self.write_notices(f)?;
        self.write_next_step(f)
    }
}

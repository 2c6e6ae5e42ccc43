//! `--interactive`: reviews diagnostics one passage at a time. Each answer is written to disk at once, so
//! an interrupt loses nothing.

mod prompt;

use std::path::Path;

use prompt::{Answer, Question};

use super::console::{self, Stream};
use super::job::{CheckedFile, FileError};
use crate::diagnostic::{Applicability, Diagnostic, Fix};
use crate::linter::{LintResult, suppression};
use crate::output::Renderer;
use crate::output::terminal::pluralize;
use crate::registry::{Rule, RuleSet};
use crate::workspace::baseline::{self, Entry};
use crate::workspace::panics::catch_panic;
use crate::{fingerprint, paths};

/// A diagnostic that has had no answer.
#[derive(Clone, Copy)]
struct PendingDiagnostic {
    index: usize,
    copy_key: u64,
}

struct ReviewedFile<'a, 'b> {
    file: &'a mut CheckedFile<'b>,
    /// Recorded like a baseline, so that they stay skipped when an edit moves or rewords them.
    skipped_entries: Vec<Entry>,
    pending: Vec<PendingDiagnostic>,
}

pub fn review_files(files: Vec<&mut CheckedFile<'_>>, working_directory: &Path) {
    let renderer = Renderer::new(working_directory, Stream::Stderr.get_palette());
    let mut files: Vec<ReviewedFile<'_, '_>> = files.into_iter().map(ReviewedFile::new).collect();
    let mut skipped_rules = RuleSet::new();
    while let Some((file, pending)) = find_next_diagnostic(&files, skipped_rules) {
        let rule = file.get_diagnostic(pending).rule;
        let answer = ask_about_diagnostic(&renderer, &files, file, pending, skipped_rules);
        match answer {
            Answer::Quit => return,
            Answer::SkipRule => skipped_rules |= rule,
            _ => {
                for file in &mut files {
                    if let Err(error) = catch_panic(|| file.apply_answer(&answer, rule, pending.copy_key))
                        .unwrap_or_else(|error| Err(error.into()))
                    {
                        file.report_error(error, working_directory);
                    }
                }
            }
        }
        console::print_note("\n");
    }
}

/// Diagnostics with a fix come first, and errors before warnings.
fn find_next_diagnostic<'f, 'a, 'b>(
    files: &'f [ReviewedFile<'a, 'b>],
    skipped_rules: RuleSet,
) -> Option<(&'f ReviewedFile<'a, 'b>, PendingDiagnostic)> {
    iter_pending(files, skipped_rules).min_by_key(|&(file, pending)| {
        let diagnostic = file.get_diagnostic(pending);
        (iter_candidates(diagnostic).next().is_none(), std::cmp::Reverse(diagnostic.severity))
    })
}

fn iter_pending<'f, 'a, 'b>(
    files: &'f [ReviewedFile<'a, 'b>],
    skipped_rules: RuleSet,
) -> impl Iterator<Item = (&'f ReviewedFile<'a, 'b>, PendingDiagnostic)> {
    let all_pending = files.iter().flat_map(|file| file.pending.iter().map(move |&pending| (file, pending)));
    all_pending.filter(move |&(file, pending)| !skipped_rules.contains(file.get_diagnostic(pending).rule))
}

fn iter_candidates(diagnostic: &Diagnostic) -> impl Iterator<Item = &Fix> {
    diagnostic.fix.iter().chain(&diagnostic.alternatives)
}

fn ask_about_diagnostic(
    renderer: &Renderer<'_>,
    files: &[ReviewedFile<'_, '_>],
    file: &ReviewedFile<'_, '_>,
    pending: PendingDiagnostic,
    skipped_rules: RuleSet,
) -> Answer {
    let (lint_result, diagnostic) = (&file.file.lint_result, file.get_diagnostic(pending));
    let candidate_count = iter_candidates(diagnostic).count();
    let mut text = renderer.render_diagnostic(&lint_result.source, diagnostic);
    for (index, fix) in iter_candidates(diagnostic).enumerate() {
        let prefix = if candidate_count > 1 { format!("[{}] ", index + 1) } else { String::new() };
        text += &renderer.render_fix(&lint_result.source, fix, &prefix);
    }
    let copy_count =
        iter_pending(files, skipped_rules).filter(|(_, other)| other.copy_key == pending.copy_key).count();
    let (locations, remaining) = (
        pluralize(copy_count, "location"),
        pluralize(iter_pending(files, skipped_rules).count(), "diagnostic"),
    );
    console::print_note(format_args!("{text}  The answer applies to {locations}; {remaining} left.\n"));
    let is_replaceable = lint_result.create_replacement(diagnostic.span, "x").is_some();
    Question {
        candidate_count,
        has_default_fix: diagnostic.fix.is_some(),
        replaceable_text: is_replaceable.then(|| diagnostic.span.slice_text(lint_result.source.get_text())),
        can_suppress: suppression::create_suppression_fix(lint_result, [diagnostic]).is_some(),
    }
    .read_answer()
}

/// One fix with the edits of all `fixes`, and the count of those included. A fix that overlaps an earlier
/// one is left out, so its diagnostic is asked about again if it remains.
fn merge_fixes(fixes: impl IntoIterator<Item = Fix>) -> Option<(Fix, usize)> {
    let mut fixes = fixes.into_iter();
    let (mut merged, mut count) = (fixes.next()?, 1);
    for fix in fixes {
        let merged_end = merged.edits.last().map_or(0, |edit| edit.span.end());
        if fix.scope == merged.scope && fix.edits.iter().all(|edit| edit.span.start() > merged_end) {
            merged.edits.extend(fix.edits);
            count += 1;
        }
    }
    Some((merged, count))
}

impl<'a, 'b> ReviewedFile<'a, 'b> {
    fn new(file: &'a mut CheckedFile<'b>) -> Self {
        let mut file = Self { file, skipped_entries: Vec::new(), pending: Vec::new() };
        file.update_pending();
        file
    }

    fn get_diagnostic(&self, pending: PendingDiagnostic) -> &Diagnostic {
        &self.file.lint_result.diagnostics[pending.index]
    }

    fn update_pending(&mut self) {
        let LintResult { source, diagnostics, .. } = &self.file.lint_result;
        let is_skipped = baseline::find_recorded(&self.skipped_entries, &self.file.lint_result);
        let indexes = (0..diagnostics.len())
            .filter(|&index| !is_skipped[index] && self.file.file_result.error.is_none());
        self.pending = indexes
            .map(|index| PendingDiagnostic {
                index,
                copy_key: fingerprint::compute_copy_key(source, &diagnostics[index]),
            })
            .collect();
    }

    fn apply_answer(&mut self, answer: &Answer, rule: Rule, copy_key: u64) -> Result<(), FileError> {
        let is_affected = |pending: &&PendingDiagnostic| match answer {
            Answer::AcceptRule => self.get_diagnostic(**pending).rule == rule,
            _ => pending.copy_key == copy_key,
        };
        let lint_result = &self.file.lint_result;
        let copies: Vec<&Diagnostic> = self
            .pending
            .iter()
            .filter(is_affected)
            .map(|pending| &lint_result.diagnostics[pending.index])
            .collect();
        if copies.is_empty() {
            return Ok(());
        }
        match answer {
            Answer::Accept(index) => {
                self.save_fixes(merge_fixes(
                    copies.iter().filter_map(|copy| iter_candidates(copy).nth(*index).cloned()),
                ))?;
            }
            Answer::Replace(text) => {
                self.save_fixes(merge_fixes(
                    copies.iter().filter_map(|copy| lint_result.create_replacement(copy.span, text)),
                ))?;
            }
            Answer::Suppress => {
                if let Some(fix) = suppression::create_suppression_fix(lint_result, copies) {
                    let edited = self.file.apply_fix(lint_result, &fix)?;
                    let count = lint_result.diagnostics.len().saturating_sub(edited.diagnostics.len());
                    self.file.save_version(edited)?;
                    self.file.file_result.suppression_count += count;
                }
            }
            Answer::AcceptRule => self.save_rule_fixes(rule)?,
            Answer::Skip | Answer::SkipRule | Answer::Quit => {
                self.skipped_entries.extend(copies.iter().map(|copy| Entry::new(&lint_result.source, copy)));
            }
        }
        self.update_pending();
        Ok(())
    }

    fn save_fixes(&mut self, merged: Option<(Fix, usize)>) -> Result<(), FileError> {
        let Some((fix, count)) = merged else {
            console::print_warning("the change cannot be made at this location");
            return Ok(());
        };
        let edited = self.file.apply_fix(&self.file.lint_result, &fix)?;
        self.file.save_version(edited)?;
        self.file.file_result.applied_fix_count += count;
        Ok(())
    }

    fn save_rule_fixes(&mut self, rule: Rule) -> Result<(), FileError> {
        let fix_result = self.file.apply_fixes(Applicability::Unsafe, |lint_result| {
            let mut is_skipped = baseline::find_recorded(&self.skipped_entries, lint_result).into_iter();
            lint_result
                .diagnostics
                .retain(|diagnostic| is_skipped.next() == Some(false) && diagnostic.rule == rule);
        })?;
        if !fix_result.applied.is_empty() {
            let edited = self.file.check_again(&fix_result.remaining)?;
            self.file.save_version(edited)?;
            self.file.file_result.applied_fix_count += fix_result.applied.len();
        }
        Ok(())
    }

    /// A rejected edit leaves the file open for another answer; any other error ends its review.
    fn report_error(&mut self, error: FileError, working_directory: &Path) {
        let path = paths::format_for_display(working_directory, self.file.lint_result.source.get_path());
        console::print_warning(format_args!("{path}: {error}"));
        if !matches!(error, FileError::Lint(_)) {
            self.file.file_result.error = Some(error);
            self.pending.clear();
        }
    }
}

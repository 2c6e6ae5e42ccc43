//! Renders a diagnostic and its fix while the file's text is still in memory.

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode, ThemeStyles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::Excerpts;
use super::{WarningLimit, clip, preview};
use crate::diagnostic::{Diagnostic, Fix};
use crate::output::ResolvedDiagnostic;
use crate::output::terminal::{BOLD, EscapedText, Palette, format_label};
use crate::registry::Severity;
use crate::source::{SourceFile, Span};
use crate::{fingerprint, paths};

const MAX_RELATED: usize = 4;
const MAX_MESSAGE_CHARACTERS: usize = 600;

pub struct Renderer<'a> {
    working_directory: &'a Path,
    palette: Palette,
    handler: GraphicalReportHandler,
    /// By copy key: the lowest index of a file that is known to have the passage.
    first_file_indexes: Mutex<FxHashMap<u64, usize>>,
}

impl<'a> Renderer<'a> {
    pub fn new(working_directory: &'a Path, palette: Palette) -> Self {
        let styles = if palette.has_color { ThemeStyles::ansi() } else { ThemeStyles::none() };
        let theme = GraphicalTheme { styles, ..GraphicalTheme::unicode() };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
        Self { working_directory, palette, handler, first_file_indexes: Mutex::default() }
    }

    /// Sets `copy_key` and `rendered_text` for the file that is at `file_index` in the report's order.
    pub fn render_diagnostics(
        &self,
        file_index: usize,
        source: &SourceFile,
        diagnostics: &[Diagnostic],
        resolved_diagnostics: &mut [ResolvedDiagnostic],
    ) {
        let mut seen_keys = FxHashSet::default();
        let mut warning_limit = WarningLimit::default();
        for (diagnostic, resolved) in diagnostics.iter().zip(resolved_diagnostics) {
            resolved.copy_key = fingerprint::compute_copy_key(source, diagnostic);
            if seen_keys.insert(resolved.copy_key)
                && warning_limit.admit_passage(resolved)
                && self.may_be_first_copy(resolved.copy_key, file_index)
            {
                let fix_text = diagnostic.fix.as_ref().map(|fix| self.render_fix(source, fix, ""));
                resolved.rendered_text =
                    Some(self.render_diagnostic(source, diagnostic) + &fix_text.unwrap_or_default());
            }
        }
    }

    fn may_be_first_copy(&self, copy_key: u64, file_index: usize) -> bool {
        let mut first_file_indexes = self.first_file_indexes.lock().unwrap_or_else(PoisonError::into_inner);
        let first_index = first_file_indexes.entry(copy_key).or_insert(file_index);
        *first_index = file_index.min(*first_index);
        *first_index == file_index
    }

    /// The message, source excerpts and help, without the fix.
    pub fn render_diagnostic(&self, source: &SourceFile, diagnostic: &Diagnostic) -> String {
        let mut excerpts = Excerpts::default();
        let mut add_excerpt = |source: &SourceFile, span: Span, label| {
            let name = EscapedText(&paths::format_for_display(self.working_directory, source.get_path()))
                .to_string();
            excerpts.add_excerpt(name, source, span, label);
        };
        add_excerpt(source, diagnostic.span, None);
        for related in diagnostic.related.iter().take(MAX_RELATED) {
            add_excerpt(&related.source, related.span, Some(clip_message(&related.label)));
        }
        let label = format_label(diagnostic.rule, diagnostic.severity, self.palette);
        let miette_diagnostic = MietteDiagnostic {
            headline: format!("{label} {}", clip_message(&diagnostic.message)),
            severity: diagnostic.severity,
            help: diagnostic.help.as_deref().map(clip_message),
            excerpts,
        };
        let mut out = String::new();
        let _ = self.handler.render_report(&mut out, &miette_diagnostic);
        out
    }

    /// The title after `prefix`, the changed lines, and the reason if the fix is unsafe.
    pub fn render_fix(&self, source: &SourceFile, fix: &Fix, prefix: &str) -> String {
        let kind = if fix.get_unsafe_reason().is_some() { "unsafe fix:" } else { "fix:" };
        let mut out =
            format!("  {prefix}{} {}\n", self.palette.apply_style(BOLD, kind), clip_message(&fix.title));
        preview::write_preview(&mut out, source, &fix.edits, self.palette);
        if let Some(reason) = fix.get_unsafe_reason() {
            let _ = writeln!(out, "    unsafe because {reason}");
        }
        out
    }
}

fn clip_message(text: &str) -> String {
    clip::keep_head(text, MAX_MESSAGE_CHARACTERS)
}

#[derive(Debug, thiserror::Error)]
#[error("{headline}")]
struct MietteDiagnostic {
    headline: String,
    severity: Severity,
    help: Option<String>,
    excerpts: Excerpts,
}

impl miette::Diagnostic for MietteDiagnostic {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels.iter().cloned()))
    }
}

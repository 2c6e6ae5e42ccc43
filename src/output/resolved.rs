//! A diagnostic with its positions resolved, so that its file's text can be dropped before the report.

use std::fmt;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::diagnostic::{Applicability, Diagnostic};
use crate::registry::{Rule, Severity};
use crate::source::{Position, SourceFile, Span};
use crate::{fingerprint, paths};

/// 1-based, in characters; the end is the first character after the range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Range {
    /// In a notebook, the cell in which the lines are counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Range {
    fn new(start: Position, end: Position) -> Self {
        Self {
            cell: None,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }

    pub fn from_span(source: &SourceFile, span: Span) -> Self {
        let range = Self::new(source.find_position(span.start()), source.find_position(span.end()));
        source.find_cell(span.start()).map_or(range, |(cell, preceding_line_count)| Self {
            cell: Some(cell),
            line: range.line - preceding_line_count,
            end_line: range.end_line - preceding_line_count,
            ..range
        })
    }

    /// `7`, or `cell 2:7`.
    pub fn format_line(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.cell {
            Some(cell) => write!(f, "cell {cell}:{}", self.line),
            None => write!(f, "{}", self.line),
        })
    }
}

/// The start of the range, as `7:3` or `cell 2:7:3`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.format_line(), self.column)
    }
}

#[derive(Debug, Serialize)]
pub struct ResolvedEdit {
    /// With the file's own line ends.
    pub content: String,
    #[serde(flatten)]
    pub range: Range,
}

#[derive(Debug)]
pub struct ResolvedFix {
    pub title: String,
    pub applicability: Applicability,
    pub unsafe_reason: Option<&'static str>,
    pub edits: Vec<ResolvedEdit>,
}

/// A fix's title for an editor's menu or a SARIF viewer.
pub fn format_fix_title(title: &str, unsafe_reason: Option<&str>) -> String {
    unsafe_reason.map_or_else(|| title.into(), |reason| format!("{title} (unsafe): {reason}"))
}

#[derive(Debug)]
pub struct ResolvedDiagnostic {
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub subject: String,
    pub help: Option<String>,
    pub range: Range,
    /// The range in the file on disk, for tools that annotate it. It differs only in a notebook.
    pub file_range: Range,
    pub fix: Option<ResolvedFix>,
    /// For the `full` format: equal for all copies of a diagnostic.
    pub copy_key: u64,
    /// For the `full` format: present at least on each first copy that it prints.
    pub rendered_text: Option<String>,
}

impl ResolvedDiagnostic {
    pub fn new(source: &SourceFile, diagnostic: &Diagnostic) -> Self {
        let fix = diagnostic.fix.as_ref().map(|fix| ResolvedFix {
            title: fix.title.clone(),
            applicability: fix.get_applicability(),
            unsafe_reason: fix.get_unsafe_reason(),
            edits: (fix.edits.iter())
                .map(|edit| ResolvedEdit {
                    content: source.format_saved_text(edit).into_owned(),
                    range: Range::from_span(source, edit.span),
                })
                .collect(),
        });
        let (span, range) = (diagnostic.span, Range::from_span(source, diagnostic.span));
        Self {
            rule: diagnostic.rule,
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            subject: diagnostic.subject.clone(),
            help: diagnostic.help.clone(),
            range,
            file_range: match range.cell {
                Some(_) => {
                    Range::new(source.find_file_position(span.start()), source.find_file_position(span.end()))
                }
                None => range,
            },
            fix,
            copy_key: 0,
            rendered_text: None,
        }
    }

    pub fn get_applicability(&self) -> Option<Applicability> {
        self.fix.as_ref().map(|fix| fix.applicability)
    }

    /// The message, after the cell and line if the format has no field for a cell.
    pub fn format_message_with_cell(&self) -> String {
        match self.range.cell {
            Some(_) => format!("{}: {}", self.range, self.message),
            None => self.message.clone(),
        }
    }
}

/// The diagnostics of one file, in line order.
#[derive(Debug)]
pub struct FileReport {
    /// Relative to the working directory if the file is under it.
    pub path: String,
    pub absolute_path: PathBuf,
    pub diagnostics: Vec<ResolvedDiagnostic>,
}

impl FileReport {
    /// One per diagnostic, unique in a run and independent of line numbers, for CI systems to track it by.
    pub fn compute_fingerprints(&self, path: &str) -> Vec<String> {
        let mut counts: FxHashMap<u64, u64> = FxHashMap::default();
        let compute_next = |ResolvedDiagnostic { rule, subject, message, .. }: &ResolvedDiagnostic| {
            let hash = fingerprint::hash_strings([path, rule.get_name(), subject, message]);
            let ordinal = counts.entry(hash).and_modify(|count| *count += 1).or_default();
            format!("{hash:016x}{ordinal:04x}")
        };
        self.diagnostics.iter().map(compute_next).collect()
    }

    /// The path relative to the checkout that a CI system names in `variable`, if the file is under it.
    pub fn format_checkout_path(&self, variable: &str) -> String {
        let checkout = std::env::var_os(variable).filter(|directory| !directory.is_empty());
        let relative_path = checkout.and_then(|directory| self.absolute_path.strip_prefix(directory).ok());
        relative_path.map_or_else(|| self.path.clone(), paths::format_portable)
    }
}

pub fn iter_diagnostics(files: &[FileReport]) -> impl Iterator<Item = (&FileReport, &ResolvedDiagnostic)> {
    files.iter().flat_map(|file| file.diagnostics.iter().map(move |diagnostic| (file, diagnostic)))
}

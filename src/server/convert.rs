//! Diagnostics and edits in the protocol's terms: lines from 0, columns in UTF-16 units.

use std::sync::Arc;

use gen_lsp_types::{
    Code, Diagnostic as LspDiagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Position,
    Range, TextEdit, Uri,
};
use url::Url;

use super::workspace::{Analysis, AnalysisResult};
use crate::diagnostic::{Diagnostic, Related};
use crate::linter::LintResult;
use crate::registry::Severity;
use crate::source::{Edit, SourceFile, Span};

fn convert_offset(source: &SourceFile, offset: usize) -> Position {
    let position = source.find_position(offset);
    let before = &source.get_text()[source.get_line_span(position.line).start()..offset];
    let is_ascii = before.len() == position.column - 1;
    let units = if is_ascii { before.len() } else { before.encode_utf16().count() };
    // The buffer contains a BOM only if the editor counts it.
    let bom = usize::from(position.line == 1 && source.has_bom());
    Position { line: position.line as u32 - 1, character: (bom + units) as u32 }
}

pub fn convert_span(source: &SourceFile, span: Span) -> Range {
    Range { start: convert_offset(source, span.start()), end: convert_offset(source, span.end()) }
}

pub fn convert_edit(source: &SourceFile, edit: &Edit) -> TextEdit {
    TextEdit { range: convert_span(source, edit.span), new_text: source.format_saved_text(edit).into_owned() }
}

/// An error is shown on the first line, where it is visible and disappears once it is fixed.
pub fn convert_diagnostics(uri: &Uri, analysis: &AnalysisResult) -> Vec<LspDiagnostic> {
    match analysis {
        Ok(Some(Analysis { lint_result: LintResult { source, diagnostics, .. }, .. })) => {
            diagnostics.iter().map(|diagnostic| convert_diagnostic(uri, source, diagnostic)).collect()
        }
        Ok(None) => Vec::new(),
        Err(error) => vec![create_diagnostic(Range::default(), Severity::Error, error.to_string())],
    }
}

pub fn convert_diagnostic(uri: &Uri, source: &Arc<SourceFile>, diagnostic: &Diagnostic) -> LspDiagnostic {
    let convert_related = |related: &Related| {
        let path = related.source.get_path();
        let other_url = Url::from_file_path(path).ok().filter(|_| path != source.get_path());
        let uri = other_url.map_or_else(|| uri.clone(), |url| String::from(url).into());
        let location = Location { uri, range: convert_span(&related.source, related.span) };
        DiagnosticRelatedInformation { location, message: related.label.clone() }
    };
    let message = match &diagnostic.help {
        Some(help) => format!("{}\n{help}", diagnostic.message),
        None => diagnostic.message.clone(),
    };
    LspDiagnostic {
        code: Some(Code::String(diagnostic.rule.get_name().into())),
        related_information: (!diagnostic.related.is_empty())
            .then(|| diagnostic.related.iter().map(convert_related).collect()),
        ..create_diagnostic(convert_span(source, diagnostic.span), diagnostic.severity, message)
    }
}

fn create_diagnostic(range: Range, severity: Severity, message: String) -> LspDiagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
    };
    LspDiagnostic {
        range,
        severity: Some(severity),
        code: None,
        code_description: None,
        source: Some("doclint".into()),
        message: message.into(),
        tags: None,
        related_information: None,
        data: None,
    }
}

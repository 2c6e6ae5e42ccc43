//! Code actions: a quick fix for each candidate fix, and one action that does what `--fix` does.

use gen_lsp_types::{CodeAction, CodeActionParams, CodeActionTriggerKind, Range, Uri, WorkspaceEdit};

use super::convert;
use super::workspace::Analysis;
use crate::diagnostic::{Applicability, Diagnostic, Fix};
use crate::linter::LintError;
use crate::output::{diff, format_fix_title};
use crate::source::{Edit, SourceFile};

pub const QUICK_FIX: &str = "quickfix";
pub const FIX_ALL: &str = "source.fixAll.doclint";

/// Whether `context.only` includes `kind`; `None` if the client asks for every kind.
fn is_kind_requested(params: &CodeActionParams, kind: &str) -> Option<bool> {
    // Kinds nest: `source.fixAll` includes `source.fixAll.doclint`.
    let includes_kind = |requested: &str| {
        kind.strip_prefix(requested).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    params.context.only.as_ref().map(|kinds| kinds.iter().any(|requested| includes_kind(requested.as_str())))
}

/// False for the requests that editors send at every cursor movement, which must stay cheap.
pub fn may_be_applied(params: &CodeActionParams) -> bool {
    is_kind_requested(params, FIX_ALL) == Some(true)
        || params.context.trigger_kind != Some(CodeActionTriggerKind::Automatic)
}

pub fn list_actions(analysis: &Analysis, params: &CodeActionParams) -> Result<Vec<CodeAction>, LintError> {
    let uri = &params.text_document.uri;
    let mut actions = Vec::new();
    if is_kind_requested(params, QUICK_FIX).unwrap_or(true) {
        actions = list_quick_fixes(analysis, uri, params.range);
    }
    if is_kind_requested(params, FIX_ALL).unwrap_or_else(|| may_be_applied(params)) {
        let source = &analysis.lint_result.source;
        let edits = diff::compute_edits(source.get_text(), analysis.apply_fixes()?.get_text());
        if !edits.is_empty() {
            actions.push(create_action("doclint: fix all".into(), FIX_ALL, uri, source, &edits));
        }
    }
    Ok(actions)
}

fn list_quick_fixes(analysis: &Analysis, uri: &Uri, selection: Range) -> Vec<CodeAction> {
    let source = &analysis.lint_result.source;
    let is_selected = |diagnostic: &&Diagnostic| {
        let Range { start, end } = convert::convert_span(source, diagnostic.span);
        start <= selection.end && selection.start <= end
    };
    let create_quick_fix = |diagnostic: &Diagnostic, fix: &Fix| {
        let is_safe = fix.get_applicability() == Applicability::Safe;
        let title = format_fix_title(&fix.title, fix.get_unsafe_reason());
        CodeAction {
            diagnostics: Some(vec![convert::convert_diagnostic(uri, source, diagnostic)]),
            // An editor may apply a preferred fix without showing it.
            is_preferred: Some(is_safe && diagnostic.fix.as_ref() == Some(fix)),
            ..create_action(title, QUICK_FIX, uri, source, &fix.edits)
        }
    };
    let mut actions: Vec<CodeAction> = (analysis.lint_result.diagnostics.iter().filter(is_selected))
        .flat_map(|diagnostic| {
            diagnostic.fix.iter().chain(&diagnostic.alternatives).map(|fix| create_quick_fix(diagnostic, fix))
        })
        .collect();
    // Text that was formatted twice has two markers with one fix.
    actions.dedup_by(|a, b| a.edit == b.edit);
    actions
}

fn create_action(title: String, kind: &str, uri: &Uri, source: &SourceFile, edits: &[Edit]) -> CodeAction {
    let edits = edits.iter().map(|edit| convert::convert_edit(source, edit)).collect();
    let edit = WorkspaceEdit { changes: Some([(uri.clone(), edits)].into()), ..WorkspaceEdit::default() };
    CodeAction { title, kind: Some(kind.to_owned().into()), edit: Some(edit), ..CodeAction::default() }
}

//! Markdown fences that are never closed, or that stand in reStructuredText, and doctest prompts.

use super::checker::Checker;
use super::defect::{Defect, Reason, insert_text};
use crate::diagnostic::Confidence;
use crate::docstring::lines::Line;
use crate::docstring::markup::{BlockKind, Language};
use crate::syntax::snippet::{Snippet, SnippetErrorKind, SnippetKind, SnippetStatement};

pub(super) fn check_fences(checker: &mut Checker<'_, '_>) {
    for block in &checker.get_markup().blocks {
        let BlockKind::Fence(fence) = &block.kind else { continue };
        let opener = block.range.start..fence.language.end;
        if !checker.text[opener.clone()].starts_with('`') {
            continue;
        }
        if !fence.is_closed {
            let message = if fence.body.is_empty() {
                "this fence closes no code block"
            } else {
                "the fenced code block is never closed"
            };
            checker.report(Defect::in_markup(opener, message));
        } else if checker.get_file_language() == Language::RestructuredText {
            let message = "reStructuredText has no fenced code blocks, and renders this one as a paragraph";
            checker.report(Defect::in_markup(opener, message).with_confidence(Confidence::Low));
        }
    }
}

/// Reports `>>>code`, which neither doctest nor docutils reads as an example.
pub(super) fn check_prompt(checker: &mut Checker<'_, '_>, line: &Line<'_>) {
    let Some(code) = line.text.strip_prefix(">>>").filter(|code| code.starts_with(char::is_alphabetic))
    else {
        return;
    };
    let prompt = line.start..line.get_end() - code.len();
    // Later lines of a doctest may be its output.
    if checker
        .get_markup()
        .find_block(line.start)
        .is_some_and(|block| block.kind == BlockKind::Doctest && block.range.start == line.start)
    {
        let reason = (!line.follows_blank).then_some(Reason::IrregularBlock);
        let reason = reason.or_else(|| (!has_python_code(line)).then_some(Reason::PossibleLiteral));
        let defect = Defect::in_markup(prompt.clone(), "the doctest prompt lacks the space after it");
        checker.report(defect.with_fix("Insert a space", reason, [insert_text(prompt.end, " ")]));
    }
}

/// Whether the text after the prompt that starts `line` is a statement, or the first line of one.
pub(super) fn has_python_code(line: &Line<'_>) -> bool {
    let code = line.text.trim_start_matches(['>', ' ']);
    let snippet = Snippet::parse(code, 0..code.len(), SnippetKind::Script, true);
    let mut errors = snippet.iter_statements().filter_map(SnippetStatement::get_error);
    errors.all(|error| error.kind == SnippetErrorKind::UnclosedBracket)
}

//! Footnotes, citations and hyperlink targets, and the references to them.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::checker::Checker;
use super::code_spans::{is_end_boundary, is_start_boundary};
use super::defect::{Defect, Reason, insert_text, replace_range};
use super::line_marker::is_placeholder;
use crate::diagnostic::Confidence;
use crate::docstring::lines::{Line, Lines};
use crate::docstring::markup::BlockKind;

/// The label that `text` starts with, up to the character after it.
fn split_label(text: &str) -> (&str, &str) {
    let rest = text
        .trim_start_matches(|character: char| character.is_alphanumeric() || "-_.#+:".contains(character));
    text.split_at(text.len() - rest.len())
}

pub(super) fn check_citations(checker: &mut Checker<'_, '_>) {
    let mut labels = FxHashSet::default();
    for line in
        Lines::new(checker.text).filter(|line| line.text.starts_with('.') && !line.text.starts_with("... "))
    {
        let after_dots = line.text.trim_start_matches('.').trim_start();
        if let Some((label, rest)) = after_dots.strip_prefix('[').map(split_label)
            && let Some(rest) = rest.strip_prefix(']').filter(|_| !label.is_empty())
        {
            if check_definition(checker, &line, label, rest) {
                labels.insert(label);
            }
        } else if after_dots.starts_with('_') {
            check_hyperlink_target(checker, &line, after_dots);
        }
    }
    if !labels.is_empty() || has_references_section(checker) {
        check_references(checker, &labels);
    }
}

pub(super) fn has_references_section(checker: &Checker<'_, '_>) -> bool {
    checker
        .docstring
        .sections
        .iter()
        .any(|section| checker.text[section.title.clone()].starts_with("References"))
}

/// Checks `.. [label] text`, where `rest` follows the bracket. Returns whether the line is a definition.
fn check_definition(checker: &mut Checker<'_, '_>, line: &Line<'_>, label: &str, rest: &str) -> bool {
    let body = rest.trim_start_matches([':', '_', '.', ',']);
    let is_well_formed = line.text.starts_with(".. ") && (rest.is_empty() || rest.starts_with(' '));
    if is_well_formed {
        return true;
    }
    // `... [1]` continues a statement or a sentence.
    if line.text.starts_with("...") || !checker.is_prose(line.start) {
        return false;
    }
    let marker = line.start..line.get_end() - body.len();
    let separator = if body.is_empty() || body.starts_with(' ') { "" } else { " " };
    let reason = (!super::directives::is_block_delimited(checker, line)).then_some(Reason::IrregularBlock);
    // `.[0]` is a subscript in jq.
    let reason = reason.or((!line.text.starts_with("..")).then_some(Reason::PossibleLiteral));
    let defect = Defect::in_markup(
        marker.clone(),
        format!("the citation is not recognized: it must start with `.. [{label}]` and a space"),
    );
    checker.report(defect.with_fix(
        "Rewrite the marker",
        reason,
        [replace_range(marker, format!(".. [{label}]{separator}"))],
    ));
    true
}

/// Checks `.. _name: url`, where `target` starts at the underscore.
fn check_hyperlink_target(checker: &mut Checker<'_, '_>, line: &Line<'_>, target: &str) {
    let Some(url_start) = target.find("http://").or_else(|| target.find("https://")) else { return };
    let name = target[..url_start].trim_end().trim_end_matches(':').trim_end();
    let is_well_formed = line.text.starts_with(".. ")
        && target[..url_start].trim_end().ends_with(':')
        && target[..url_start].ends_with(' ');
    let is_explicit = checker.get_markup().find_block(line.start).is_some_and(|block| {
        block.kind == BlockKind::Prose || block.kind == BlockKind::Comment && block.range.start == line.start
    });
    if is_well_formed || name.trim_matches('_').is_empty() || line.text.starts_with("...") || !is_explicit {
        return;
    }
    let marker = line.start..line.get_end() - target.len() + url_start;
    let defect = Defect::in_markup(
        marker.clone(),
        "the link target is not recognized: it must be spelled `.. _name: url`",
    );
    checker.report(defect.with_fix(
        "Rewrite the marker",
        Reason::InferredTarget,
        [replace_range(marker, format!(".. {name}: "))],
    ));
}

/// Checks the references to `labels`, which the docstring defines.
fn check_references(checker: &mut Checker<'_, '_>, labels: &FxHashSet<&str>) {
    let text = checker.text;
    let has_placeholder = LazyCell::new(|| Lines::new(text).any(|line| is_placeholder(line.text)));
    for start in memchr::memchr_iter(b'[', text.as_bytes()) {
        let (written_label, rest) = split_label(&text[start + 1..]);
        let Some(after) = rest.strip_prefix(']') else { continue };
        let (label, end) = (written_label.trim_matches('_'), text.len() - after.len());
        let is_reference = after.starts_with('_') && is_end_boundary(text, end + 1);
        let defect = if !labels.contains(label) {
            // A named citation may be defined on another page, and a template may supply a numbered one.
            if !is_reference
                || label.parse::<u8>().is_err()
                || !is_start_boundary(text, start)
                || *has_placeholder
            {
                continue;
            }
            Defect::in_markup(
                start..end + 1,
                format!("the docstring has no line `.. [{label}]` that defines this citation"),
            )
            .with_confidence(Confidence::Low)
        } else if label.len() < written_label.len() && !is_reference {
            let reason = (!is_start_boundary(text, start) || !is_end_boundary(text, end))
                .then_some(Reason::AmbiguousWordBoundary);
            Defect::in_markup(start..end, "the underscore of a citation reference belongs after the bracket")
                .with_fix("Move the underscore", reason, [replace_range(start..end, format!("[{label}]_"))])
        } else if after.starts_with(" _") && is_end_boundary(text, end + 2) {
            Defect::in_markup(start..end + 2, "a space separates the citation reference from its underscore")
                .with_fix(
                    "Remove the space",
                    (!is_start_boundary(text, start)).then_some(Reason::AmbiguousWordBoundary),
                    [replace_range(end..end + 1, "")],
                )
        } else if is_reference && !is_start_boundary(text, start) && !text[..start].ends_with('_') {
            Defect::in_markup(
                start..end + 1,
                "the citation reference is not recognized, because it touches the text before it",
            )
            .with_fix("Insert a space", None, [insert_text(start, " ")])
        } else {
            continue;
        };
        if checker.is_plain_text(start) {
            checker.report(defect);
        }
    }
}

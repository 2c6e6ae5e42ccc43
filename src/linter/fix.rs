//! Drops the fixes that a document rejects, and chooses the fixes to apply in one pass.

use std::collections::BTreeMap;

use crate::diagnostic::{Applicability, Diagnostic, Fix};
use crate::document::Document;
use crate::source::Edit;

/// For each fix, whether it is well formed, and both the file's encoding and `document` accept it.
pub fn validate_fixes(document: &dyn Document, fixes: &[&Fix]) -> Vec<bool> {
    let is_well_formed = |fix: &Fix| {
        !fix.edits.is_empty()
            && fix.edits.windows(2).all(|pair| pair[0].span.end() <= pair[1].span.start())
            && fix
                .edits
                .iter()
                .all(|edit| !edit.text.contains(['\r', '\0']) && document.get_source().can_store(edit))
    };
    let mut are_valid: Vec<bool> = fixes.iter().map(|fix| is_well_formed(fix)).collect();
    let well_formed: Vec<&Fix> =
        fixes.iter().zip(&are_valid).filter(|(_, is_valid)| **is_valid).map(|(fix, _)| *fix).collect();
    let results = document.validate_fixes(&well_formed);
    are_valid
        .iter_mut()
        .filter(|is_valid| **is_valid)
        .zip(results)
        .for_each(|(is_valid, result)| *is_valid = result);
    are_valid
}

pub fn drop_invalid_fixes(document: &dyn Document, diagnostics: &mut [Diagnostic]) {
    let fixes: Vec<&Fix> = diagnostics
        .iter()
        .flat_map(|diagnostic| diagnostic.fix.iter().chain(&diagnostic.alternatives))
        .collect();
    let mut are_valid = validate_fixes(document, &fixes).into_iter();
    for diagnostic in diagnostics {
        diagnostic.fix.take_if(|_| are_valid.next() != Some(true));
        diagnostic.alternatives.retain(|_| are_valid.next() == Some(true));
    }
}

/// The sorted edits of all fixes up to `limit` that do not conflict, and the diagnostics that they fix.
/// A fix that conflicts with an earlier one waits for the next pass.
pub fn choose_fixes(diagnostics: &[Diagnostic], limit: Applicability) -> (Vec<&Edit>, Vec<&Diagnostic>) {
    let mut chosen: BTreeMap<usize, &Edit> = BTreeMap::new();
    let mut fixed_diagnostics = Vec::new();
    // Safe fixes go first: they can make an unsafe fix safe, or unnecessary.
    let safest =
        diagnostics.iter().filter_map(|diagnostic| Some(diagnostic.fix.as_ref()?.get_applicability())).min();
    let Some(level) = safest.filter(|&level| level <= limit) else { return (Vec::new(), fixed_diagnostics) };
    for diagnostic in diagnostics {
        let Some(fix) = diagnostic.fix.as_ref().filter(|fix| fix.get_applicability() == level) else {
            continue;
        };
        let has_conflict = |edit: &Edit| {
            let start = edit.span.start();
            let neighbors = [chosen.range(..start).next_back(), chosen.range(start..).next()];
            neighbors.into_iter().flatten().any(|(_, &other)| other != edit && are_conflicting(edit, other))
        };
        if !fix.edits.iter().any(has_conflict) {
            chosen.extend(fix.edits.iter().map(|edit| (edit.span.start(), edit)));
            fixed_diagnostics.push(diagnostic);
        }
    }
    (chosen.into_values().collect(), fixed_diagnostics)
}

/// Whether the edits overlap, or are so close that together they could form `"""`, `*/` or an escape.
fn are_conflicting(left: &Edit, right: &Edit) -> bool {
    let may_form_delimiter =
        |edit: &Edit| edit.text.is_empty() || edit.text.contains(['"', '\'', '\\', '*', '/']);
    let margin = if may_form_delimiter(left) && may_form_delimiter(right) { 3 } else { 0 };
    let (first, second) = (left.span.min(right.span), left.span.max(right.span));
    first.start() == second.start() || second.start() < first.end() + margin
}

//! Rules that check the names that documentation points to.

mod broken_reference;
mod lookup;
mod misspelled_name;
mod undefined_name;

pub(super) use self::undefined_name::{
    Candidate, CandidateReason, UndefinedNames, add_candidates, is_likely_misspelling,
};

use super::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    if context.is_enabled(Rule::BrokenReference) {
        broken_reference::check(context, diagnostics);
    }
    if context.is_enabled(Rule::MisspelledName) {
        misspelled_name::check(context, diagnostics);
    }
}

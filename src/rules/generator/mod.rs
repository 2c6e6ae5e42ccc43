//! Rules for damage that code generators do to descriptions. Each searches the file's text first, and
//! decodes only the regions around its matches.

mod dangling_heading;
mod description;
mod html_entity;
mod mangled_identifier;
mod missing_space;

use super::TextContext;
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;

pub fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let rules = context.settings.rules;
    if rules.contains(Rule::MangledIdentifier) {
        mangled_identifier::check(context, diagnostics);
    }
    if rules.contains(Rule::MissingSpace) {
        missing_space::check(context, diagnostics);
    }
    if rules.contains(Rule::DanglingHeading) {
        dangling_heading::check(context, diagnostics);
    }
    if rules.contains(Rule::HtmlEntity) {
        html_entity::check(context, diagnostics);
    }
}

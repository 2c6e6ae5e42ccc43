//! `unknown-param` for an entry that has the name of a variadic parameter and the stars of the other kind.

use super::ParameterMapping;
use super::docstring_context::EntryFixReason;
use crate::diagnostic::{Confidence, Diagnostic, Fix};
use crate::registry::Rule;
use crate::syntax::ParameterKind;

pub(super) fn check_star_counts(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let (context, docstring) = (&mapping.context, mapping.context.docstring);
    for (_, entry, parameter) in mapping.iter_unique_matches().filter(|(_, entry, _)| entry.is_starred()) {
        let (stars, documented_stars) = match (parameter.kind, entry.star_count) {
            (ParameterKind::VarKeyword, 1) => ("**", "*"),
            (ParameterKind::VarPositional, 2) => ("*", "**"),
            _ => continue,
        };
        let (before, name) = (&docstring.value.get_text()[..entry.name.start], parameter.get_name());
        let range = before.trim_end_matches(['*', '\\']).len()..entry.name.start;
        let is_escaped = docstring.slice_text(&range).contains('\\');
        let replacement = if is_escaped { stars.replace('*', "\\*") } else { stars.into() };
        let fix = docstring
            .value
            .edit(range.clone(), &replacement)
            .map(|edit| Fix::new_unsafe(format!("Write `{stars}{name}`"), EntryFixReason::Renamed, [edit]));
        let message = format!("`{documented_stars}{name}` is declared as `{stars}{name}`");
        let diagnostic = context.create_diagnostic(
            Rule::UnknownParam,
            &(range.start..entry.name.end),
            Some(name),
            message,
        );
        diagnostics.push(diagnostic.with_confidence(Confidence::Low).with_fix(fix));
    }
}

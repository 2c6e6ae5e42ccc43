//! `getter-param-mismatch` for a getter and an entry that are worded differently, and document different defaults.

use super::pairs::Pair;
use crate::diagnostic::Diagnostic;
use crate::docstring::{DefaultContext, DocumentedDefault, FieldDoc};
use crate::registry::Rule;
use crate::rules::Context;
use crate::rules::signature::ActualDefault;

pub(super) fn check(context: &Context<'_>, Pair { entry, getter, .. }: &Pair<'_>) -> Option<Diagnostic> {
    let (entry_default, getter_default) = (find_plain_default(entry)?, find_plain_default(getter)?);
    let (entry_text, getter_text) = (
        entry.docstring.slice_text(&entry_default.range),
        getter.docstring.slice_text(&getter_default.range),
    );
    // Either may be rounded, and an entry's `None` may stand for the value that the getter names.
    if !getter_default.value.contradicts(getter_text, &entry_default.value)
        || !entry_default.value.contradicts(entry_text, &getter_default.value)
    {
        return None;
    }
    let signature = context.semantic.get_signature(&context.semantic.get_definition(entry.owner))?;
    let parameter = signature.find_parameter(entry.name)?;
    let actual = parameter
        .default
        .and_then(|span| ActualDefault::evaluate(&context.semantic, &parameter.get_scope(), span));
    // Then the entry is wrong, which `default-mismatch` reports.
    if actual.is_some_and(|actual| entry_default.value.contradicts(entry_text, &actual.value)) {
        return None;
    }
    let message = format!(
        "the getter of `{}` states the default `{getter_text}`, but its parameter entry states `{entry_text}`",
        getter.name
    );
    let diagnostic = Diagnostic::new(
        Rule::GetterParamMismatch,
        getter.docstring.value.map_to_span(getter_default.range),
        message,
    )
    .with_subject(getter.get_subject(context.module))
    .with_related(
        context.module.get_source(),
        entry.docstring.value.map_to_span(entry_default.range),
        "the other default",
    );
    Some(diagnostic)
}

fn find_plain_default(field: &FieldDoc<'_>) -> Option<DocumentedDefault> {
    field
        .parse_defaults()
        .filter(|defaults| defaults.get_context() != DefaultContext::WithUnit)?
        .statements
        .pop()
}

//! `missing-param`: a docstring describes some parameters and omits another.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::tables::TABLES;
use super::unmatched_entries::find_unknown_entries;
use super::{DocstringContext, ParameterMapping};
use crate::diagnostic::Diagnostic;
use crate::docstring::{Docstring, split_words};
use crate::registry::Rule;
use crate::semantic::Parameter;
use crate::syntax::DefinitionKind;

pub(super) fn check(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let docstring = mapping.context.docstring;
    // An inherited parameter is the base's to describe. Those come first.
    let own = mapping.signature.iter_parameters().enumerate().rev().take_while(|(_, it)| mapping.is_own(it));
    let missing: Vec<&Parameter> = own
        .filter(|&(index, it)| {
            !mapping.is_documented(index) && !it.is_variadic() && !it.get_name().starts_with('_')
        })
        .map(|(_, parameter)| parameter)
        .collect();
    if missing.is_empty()
        || docstring.iter_parameters().all(|entry| entry.is_ambiguous)
        || !docstring.unparsed_lines.iter().all(|line| is_sentence(docstring.slice_text(line)))
        || TABLES.delegations.occurs_in(docstring.value.get_text())
        || mapping.is_altered()
    {
        return;
    }
    let keywords = mapping
        .iter_unmatched_entries()
        .next()
        .and_then(|_| mapping.collect_forwarded_keywords())
        .unwrap_or_default();
    let suggestions =
        find_unknown_entries(mapping, &keywords.items).into_iter().filter_map(|(_, suggestion)| suggestion);
    let mut covered = collect_names_described_elsewhere(&mapping.context);
    covered.extend(suggestions.map(|suggestion| suggestion.candidate.name.into()));
    for parameter in missing.into_iter().rev().filter(|parameter| !covered.contains(parameter.get_name())) {
        let name = parameter.get_name();
        let message = format!("the parameter `{name}` is not documented");
        let diagnostic = mapping.context.create_diagnostic(
            Rule::MissingParam,
            &mapping.context.find_summary(),
            Some(name),
            message,
        );
        diagnostics.push(diagnostic.with_related(
            parameter.owner.module.get_source(),
            parameter.name_span,
            "declared here",
        ));
    }
}

/// Whether a line among the entries is prose, and not a template's placeholder or a reference to other docs.
fn is_sentence(line: &str) -> bool {
    line.starts_with(char::is_alphabetic)
        && line.contains(' ')
        && !split_words(line).any(|word| word.eq_ignore_ascii_case("see"))
}

/// Names with an entry of another kind, an entry in the related docstring, a docstring of their own,
/// or a mention in the prose among the entries.
fn collect_names_described_elsewhere<'a>(context: &DocstringContext<'a>) -> FxHashSet<Cow<'a, str>> {
    let (definition, module) = (context.definition, &context.definition.module);
    let iter_names = |docstring: &'a Docstring<'_>| {
        let entries = docstring.entries.iter().map(|entry| &entry.name);
        let names = entries.chain(docstring.unmatched_type_fields.iter().map(|field| &field.name));
        let words = docstring.unparsed_lines.iter().flat_map(|line| split_words(docstring.slice_text(line)));
        names.map(|name| docstring.decode_name(name)).chain(words.map(Cow::from))
    };
    let docstrings = [context.docstring].into_iter().chain(context.related_docstring);
    let fields =
        module.iter_children(definition.id).filter(|&id| module[id].kind == DefinitionKind::Attribute);
    docstrings.flat_map(iter_names).chain(fields.map(|id| module.get_name(id).into())).collect()
}

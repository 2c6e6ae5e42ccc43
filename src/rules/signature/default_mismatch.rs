//! `default-mismatch`: an entry documents another default than the code has.

use rustc_hash::FxHashMap;

use super::default_comparison::{DefaultFixReason, compare_default, strip_quotes};
use super::{DocstringContext, ParameterMapping, required_default};
use crate::diagnostic::Diagnostic;
use crate::docstring::{DefaultContext, Docstring, Entry, Literal};
use crate::registry::Rule;
use crate::semantic::{DecoratorEffect, DefinitionRef, Keyword, Parameter, SemanticModel};
use crate::syntax::ParameterKind;

pub(super) fn check_parameters(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let (context, docstring) = (&mapping.context, mapping.context.docstring);
    for (index, entry, parameter) in
        mapping.iter_unique_matches().filter(|&(index, ..)| !docstring.is_shared(index))
    {
        if parameter.is_required {
            diagnostics.extend(required_default::check(mapping, entry, parameter));
            continue;
        }
        if parameter.default.is_none_or(|default| &parameter.owner.module[default] == "None") {
            diagnostics.extend(check_conflict(context, entry));
            continue;
        }
        let find_reason = |documented: &Literal| match has_neighbor_with_default(mapping, index, documented) {
            true => Some(DefaultFixReason::NeighborDefault),
            false => mapping.is_altered().then_some(DefaultFixReason::Altered),
        };
        diagnostics.extend(compare_default(context, entry, parameter, &parameter.get_scope(), find_reason));
    }
    let mut unmatched = mapping
        .iter_unmatched_entries()
        .filter(|&(index, entry)| {
            !docstring.is_shared(index) && !docstring.parse_defaults(entry).statements.is_empty()
        })
        .peekable();
    let Some(keywords) = unmatched.peek().and_then(|_| mapping.collect_forwarded_keywords()) else { return };
    let keywords = index_keywords(&keywords.items);
    for (_, entry) in unmatched {
        let Some(&Some(keyword)) = keywords.get(&*docstring.decode_name(&entry.name)) else { continue };
        let Keyword { owner, span, default, is_lookup, .. } = keyword.clone();
        let (kind, alias) = (ParameterKind::KeywordOnly, Some(keyword.name.clone()));
        let parameter =
            Parameter { owner, kind, name_span: span, alias, annotation: None, default, is_required: false };
        let scope = if is_lookup { parameter.owner.clone() } else { parameter.get_scope() };
        // `kwargs.get("size", 0) or 5`, and a flag that only selects a branch.
        let is_placeholder = default
            .and_then(|span| context.semantic.evaluate_span(&scope, span))
            .is_some_and(|it| it.is_placeholder());
        let is_flag = || matches!(docstring.parse_defaults(entry).statements[0].value, Literal::Bool(_));
        if !(is_lookup && is_placeholder) || is_flag() {
            diagnostics.extend(compare_default(context, entry, &parameter, &scope, |_| {
                Some(DefaultFixReason::Indirect)
            }));
        }
    }
}

pub(super) fn check_attributes(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let has_default = |entry: &Entry| !context.docstring.parse_defaults(entry).statements.is_empty();
    for (_, entry, declaration) in context
        .iter_declared_attributes(has_default)
        .filter(|&(index, ..)| !context.docstring.is_shared(index))
    {
        let find_reason = |_: &Literal| {
            let may_be_altered = |it: &DefinitionRef| {
                context.semantic.get_decorator_effect(it) == DecoratorEffect::MayChangeAnything
            };
            [context.definition, &declaration.owner]
                .into_iter()
                .any(may_be_altered)
                .then_some(DefaultFixReason::Altered)
        };
        diagnostics.extend(compare_default(
            context,
            entry,
            &declaration,
            &declaration.get_scope(),
            find_reason,
        ));
    }
}

/// Checks one entry that is not in a docstring of its own, such as a field's description in the class
/// `owner`.
pub(super) fn check_entry_default(
    semantic: &SemanticModel<'_>,
    owner: &DefinitionRef,
    docstring: &Docstring<'_>,
    entry: &Entry,
    parameter: &Parameter,
) -> Option<Diagnostic> {
    let context = DocstringContext { semantic, docstring, definition: owner, related_docstring: None };
    compare_default(&context, entry, parameter, &parameter.get_scope(), |_| None)
}

/// The type and the description give two values, and the code has none to compare them with.
fn check_conflict(context: &DocstringContext<'_>, entry: &Entry) -> Option<Diagnostic> {
    let docstring = context.docstring;
    entry.documented_type.as_ref().filter(|range| docstring.slice_text(range).contains("efault"))?;
    let defaults = docstring.parse_defaults(entry);
    let [first, second] = defaults.statements.as_slice() else { return None };
    let (first_text, second_text) = (docstring.slice_text(&first.range), docstring.slice_text(&second.range));
    let is_conflict = defaults.get_context() == DefaultContext::Alone
        && !defaults.has_other_mentions
        && std::mem::discriminant(&first.value) == std::mem::discriminant(&second.value)
        && first.value.contradicts(first_text, &second.value)
        && second.value.contradicts(second_text, &first.value);
    is_conflict.then(|| {
        let name = docstring.decode_name(&entry.name);
        let message = format!("`{name}` is documented with two defaults, `{first_text}` and `{second_text}`");
        let first_span = docstring.value.map_to_span(first.range.clone());
        (context.create_diagnostic(Rule::DefaultMismatch, &second.range, Some(&name), message)).with_related(
            context.definition.module.get_source(),
            first_span,
            "the other default",
        )
    })
}

/// By name; `None` where several places give the keyword different defaults.
fn index_keywords(keywords: &[Keyword]) -> FxHashMap<&str, Option<&Keyword>> {
    fn get_default(keyword: &Keyword) -> Option<&str> {
        keyword.default.map(|span| &keyword.owner.module[span])
    }
    let mut by_name = FxHashMap::default();
    for keyword in keywords {
        by_name
            .entry(&*keyword.name)
            .or_insert(Some(keyword))
            .take_if(|first| get_default(first) != get_default(keyword));
    }
    by_name
}

/// Whether the documented string is a neighbor's default, so that the entry's name may be what is wrong.
fn has_neighbor_with_default(
    mapping: &ParameterMapping<'_>,
    entry_index: usize,
    documented: &Literal,
) -> bool {
    let (Literal::Text(text), Some(index)) = (documented, mapping.parameter_by_entry[entry_index]) else {
        return false;
    };
    let neighbors = (index.saturating_sub(1)..mapping.signature.count_parameters())
        .take(3)
        .map(|it| mapping.signature.get_parameter(it));
    neighbors
        .into_iter()
        .any(|it| it.default.is_some_and(|default| strip_quotes(&it.owner.module[default]) == text))
}

//! `unknown-param`: an entry describes a parameter that does not exist.

use std::cell::LazyCell;
use std::ops::Range;

use super::docstring_context::EntryFixReason;
use super::suggestion::{MatchReason, Suggestion};
use super::tables::TABLES;
use super::unmatched_entries::find_unknown_entries;
use super::{DocstringContext, ParameterMapping, star_count, type_field};
use crate::diagnostic::{Confidence, Diagnostic, Fix};
use crate::docstring::Entry;
use crate::registry::Rule;
use crate::semantic::{KnownSymbol, Symbol};

/// How many other entries or parameters one fix considers. More would cost the square of their number.
const MAX_FIX_ITEMS: usize = 50;

pub(super) fn check(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let DocstringContext { semantic, docstring, definition, .. } = mapping.context;
    type_field::check_unknown_names(mapping, diagnostics);
    star_count::check_star_counts(mapping, diagnostics);
    if mapping.iter_unmatched_entries().next().is_none() {
        return;
    }
    let keywords = mapping.collect_forwarded_keywords().unwrap_or_default();
    let unknown = find_unknown_entries(mapping, &keywords.items);
    // A long list that has nothing to do with the signature may describe a command or a request instead.
    let is_unrelated = unknown.len() > mapping.signature.count_parameters().max(2)
        && mapping.entry_by_parameter.is_empty()
        && unknown.iter().all(|(_, suggestion)| suggestion.is_none());
    let is_abstract = LazyCell::new(|| {
        definition.is_class()
            && definition
                .iter_functions()
                .any(|method| semantic.has_decorator(&method, KnownSymbol::AbstractMethod))
    });
    let is_unrelated_to_parameter = |suggestion: &Option<Suggestion<'_>>| {
        suggestion.is_none_or(|it| it.reason == MatchReason::SamePosition)
    };
    let attributes = unknown.iter().filter(|(index, suggestion)| {
        is_unrelated_to_parameter(suggestion) && is_attribute(&mapping.context, *index)
    });
    let attributes: Vec<usize> = attributes.map(|&(index, _)| index).collect();
    for &(index, suggestion) in &unknown {
        let entry = &docstring.entries[index];
        let is_attribute = attributes.binary_search(&index).is_ok();
        let is_doubtful = match suggestion.map(|it| (it.reason, it.candidate.name)) {
            // These mislead tools, and hardly a reader. Nor does `from` for `from_`.
            Some((MatchReason::SwappedWithType | MatchReason::SameStars, _)) => true,
            Some((MatchReason::EditDistance, name)) => {
                name.strip_suffix('_') == Some(&docstring.decode_name(&entry.name))
            }
            Some((
                MatchReason::PassedUnderName
                | MatchReason::RelatedAtSamePosition
                | MatchReason::Abbreviation
                | MatchReason::SamePosition,
                _,
            )) => false,
            // The entry may be for what its subclasses take, or for an attribute under the wrong title.
            _ => {
                is_unrelated
                    || *is_abstract
                    || is_attribute
                    || TABLES.obsolescence_notes.occurs_in(docstring.slice_text(&entry.description))
            }
        };
        let mut diagnostic =
            create_diagnostic(mapping, index, suggestion).with_confidence(Confidence::low_if(is_doubtful));
        if is_attribute {
            diagnostic = diagnostic
                .with_help("the class has an attribute of this name")
                .with_fix(create_move_fix(&mapping.context, entry, &attributes));
        }
        diagnostics.push(diagnostic);
    }
}

/// Whether the entry at `index` names an attribute or a property, and no other entry describes that.
fn is_attribute(context: &DocstringContext<'_>, index: usize) -> bool {
    let name = context.docstring.decode_name(&context.docstring.entries[index].name);
    let member = context
        .find_attribute_owner()
        .map(|class| context.semantic.resolve_member(&Symbol::Class(class), &name));
    member.is_some_and(|it| {
        it.as_variable().is_some()
            || it.as_function().is_some_and(|function| context.semantic.is_property(function))
    })
}

fn create_move_fix(context: &DocstringContext<'_>, entry: &Entry, attributes: &[usize]) -> Option<Fix> {
    let docstring = context.docstring;
    let is_described = |index: &usize| {
        docstring.iter_attributes().any(|other| {
            docstring.slice_text(&other.name) == docstring.slice_text(&docstring.entries[*index].name)
        })
    };
    let attributes = Some(attributes).filter(|attributes| attributes.len() <= MAX_FIX_ITEMS)?;
    let own = attributes.iter().find(|&&index| docstring.entries[index].name == entry.name)?;
    // The text of a parameter that is gone says nothing about the attribute.
    if !docstring.parse_defaults(entry).statements.is_empty() && context.definition.is_function() {
        return None;
    }
    if is_described(own) {
        return context.create_removal_fix(*own, Some(EntryFixReason::Removed));
    }
    let moved = attributes.iter().filter(|index| {
        docstring.entries[**index].section_start == entry.section_start && !is_described(index)
    });
    let edits = docstring.create_attribute_edits(&moved.copied().collect::<Vec<_>>())?;
    Some(Fix::new_unsafe("Document it as an attribute", EntryFixReason::Moved, edits))
}

fn create_diagnostic(
    mapping: &ParameterMapping<'_>,
    index: usize,
    suggestion: Option<Suggestion<'_>>,
) -> Diagnostic {
    let context = &mapping.context;
    let entry = &context.docstring.entries[index];
    let name = context.docstring.decode_name(&entry.name);
    let unknown = format!("`{name}` is not a parameter of `{}`", context.definition.get_name());
    let (message, fix) = match suggestion.map(|it| (it.reason, it.candidate.name)) {
        Some((MatchReason::SwappedWithType, actual)) => {
            (format!("`{actual}` and its type `{name}` are swapped"), create_swap_fix(context, entry))
        }
        Some((MatchReason::SamePosition, _)) => (unknown, None),
        Some((_, actual)) => {
            (format!("{unknown}; did you mean `{actual}`?"), context.create_entry_rename_fix(entry, actual))
        }
        // The text may belong to a parameter that has none.
        None if mapping
            .iter_undocumented()
            .take(MAX_FIX_ITEMS)
            .any(|it| !it.is_variadic() && mapping.is_related(entry, it)) =>
        {
            (unknown, None)
        }
        None => (unknown, context.create_removal_fix(index, Some(EntryFixReason::Removed))),
    };
    let diagnostic =
        context.create_diagnostic(Rule::UnknownParam, &entry.name, Some(&name), message).with_fix(fix);
    if let Some(Suggestion { candidate, .. }) = suggestion {
        return diagnostic.with_related(
            candidate.owner.module.get_source(),
            candidate.span,
            "this parameter has no entry",
        );
    }
    let function = mapping.signature.functions.first().unwrap_or(context.definition);
    diagnostic.with_related(
        function.module.get_source(),
        function.module[function.id].name,
        "the parameters are declared here",
    )
}

fn create_swap_fix(context: &DocstringContext<'_>, entry: &Entry) -> Option<Fix> {
    let (docstring, name, documented_type) =
        (context.docstring, &entry.name, entry.documented_type.as_ref()?);
    let replace =
        |range: &Range<usize>, other| docstring.value.edit(range.clone(), docstring.slice_text(other));
    let edits = [replace(name, documented_type)?, replace(documented_type, name)?];
    Some(Fix::new_unsafe("Swap the name and the type", EntryFixReason::Renamed, edits))
}

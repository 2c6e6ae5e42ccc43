//! `duplicate-param`: two entries describe one parameter.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::docstring_context::EntryFixReason;
use super::tables::TABLES;
use super::{ParameterMapping, type_field};
use crate::diagnostic::Diagnostic;
use crate::docstring::{Docstring, EntryKind};
use crate::registry::Rule;

/// Why a repeated entry may be intended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    Prose,
    /// Another section may describe another way to call.
    OtherSection,
    /// `x, y` and then `x` adds detail.
    DetailOfSharedEntry,
    /// `**options` may be several things.
    SeveralMeanings,
}

pub(super) fn check(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let docstring = mapping.context.docstring;
    type_field::check_repeats(mapping, diagnostics);
    let mut first_unmatched: FxHashMap<Cow<'_, str>, usize> = FxHashMap::default();
    for (index, entry) in
        docstring.entries.iter().enumerate().filter(|(_, entry)| entry.kind == EntryKind::Parameter)
    {
        let first = match mapping.parameter_by_entry[index] {
            Some(_) if mapping.repeated.is_empty() => index,
            Some(parameter) => mapping.entry_by_parameter[&parameter],
            None => *first_unmatched.entry(docstring.decode_name(&entry.name)).or_insert(index),
        };
        if first != index && find_exemption(mapping, first, index).is_none() {
            diagnostics.push(create_diagnostic(mapping, first, index));
        }
    }
}

fn find_exemption(mapping: &ParameterMapping<'_>, first: usize, second: usize) -> Option<Exemption> {
    let docstring = mapping.context.docstring;
    let (original, repeat) = (&docstring.entries[first], &docstring.entries[second]);
    let is_label = mapping.parameter_by_entry[second].is_none()
        && TABLES.labels.contains(docstring.slice_text(&repeat.name));
    if original.is_ambiguous || repeat.is_ambiguous || is_label {
        return Some(Exemption::Prose);
    }
    let is_other_section = original.section_start != repeat.section_start
        && original.is_in_keyword_section() == repeat.is_in_keyword_section();
    if is_other_section
        || original.style != repeat.style
        || repeat.section_kind == crate::docstring::SectionKind::Options
            && original.section_start != repeat.section_start
    {
        return Some(Exemption::OtherSection);
    }
    if docstring.is_shared(first) != docstring.is_shared(second) {
        return Some(Exemption::DetailOfSharedEntry);
    }
    let is_variadic = mapping.parameter_by_entry[second]
        .is_none_or(|index| mapping.signature.get_parameter(index).is_variadic());
    (is_variadic && !have_same_words(docstring, first, second)).then_some(Exemption::SeveralMeanings)
}

fn create_diagnostic(mapping: &ParameterMapping<'_>, first: usize, second: usize) -> Diagnostic {
    let (context, docstring) = (&mapping.context, mapping.context.docstring);
    let is_identical = have_same_words(docstring, first, second);
    let name = docstring.decode_name(&docstring.entries[second].name);
    let at_position = [second, first].into_iter().find_map(|index| {
        Some((
            &docstring.entries[index],
            mapping.signature.get_parameter(mapping.find_parameters_at_position(index..index + 1)?.start),
        ))
    });
    let mut message = format!("`{name}` is documented twice");
    let fix = match at_position {
        Some((entry, parameter)) => {
            message += &format!("; did you mean `{}` for one of them?", parameter.get_name());
            context.create_entry_rename_fix(entry, parameter.get_name())
        }
        // An entry for no parameter may be prose, or belong to another overload of a wrapped function.
        None if is_identical && mapping.parameter_by_entry[second].is_some() => {
            context.create_removal_fix(second, None)
        }
        None => {
            let is_first_shorter = first + 1 == second
                && docstring.entries[first].range.len() < docstring.entries[second].range.len();
            context.create_removal_fix(
                if is_first_shorter { first } else { second },
                Some(EntryFixReason::Removed),
            )
        }
    };
    let original = docstring.value.map_to_span(docstring.entries[first].name.clone());
    context
        .create_diagnostic(Rule::DuplicateParam, &docstring.entries[second].name, Some(&name), message)
        .with_related(context.definition.module.get_source(), original, "first documented here")
        .with_fix(fix)
}

/// Whether two entries have the same type and description, however they are wrapped.
fn have_same_words(docstring: &Docstring<'_>, first: usize, second: usize) -> bool {
    let iter_words = |index: usize| {
        let entry = &docstring.entries[index];
        entry
            .documented_type
            .iter()
            .chain([&entry.description])
            .flat_map(|range| docstring.slice_text(range).split_whitespace())
    };
    iter_words(first).eq(iter_words(second))
}

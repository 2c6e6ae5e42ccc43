//! `:type name:` fields that belong to no entry: a stale name for `unknown-param`, a repeat for
//! `duplicate-param`.

use super::docstring_context::EntryFixReason;
use super::suggestion::get_misspelling_distance;
use super::{DocstringContext, ParameterMapping};
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::{Entry, EntryKind, Style, TypeField};
use crate::registry::Rule;
use crate::semantic::Symbol;

fn iter_parameter_fields<'a>(
    context: &DocstringContext<'a>,
) -> impl Iterator<Item = &'a TypeField> + use<'a> {
    context.docstring.unmatched_type_fields.iter().filter(|field| field.kind != Some(EntryKind::Attribute))
}

/// The entry without a type that `field` directly follows, or else precedes.
fn find_untyped_neighbor<'a>(
    context: &DocstringContext<'a>,
    field: &TypeField,
) -> Option<(usize, &'a Entry)> {
    let docstring = context.docstring;
    let next = docstring.entries.partition_point(|entry| entry.range.start < field.range.start);
    let neighbors = [next.wrapping_sub(1), next]
        .into_iter()
        .filter_map(|index| Some((index, docstring.entries.get(index)?)));
    let is_adjacent = |entry: &Entry| {
        docstring.join_ranges([Some(entry.range.clone()), Some(field.range.clone())])[1].is_none()
    };
    neighbors.into_iter().find(|(_, entry)| {
        entry.style == Style::Sphinx && entry.documented_type.is_none() && is_adjacent(entry)
    })
}

pub(super) fn check_unknown_names(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let context = &mapping.context;
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    for field in iter_parameter_fields(context) {
        let name = docstring.decode_name(&field.name);
        let is_member = |class| !semantic.resolve_member(&Symbol::Class(class), &name).is_undefined();
        let neighbor = find_untyped_neighbor(context, field);
        let actual = neighbor
            .filter(|&(index, _)| mapping.parameter_by_entry[index].is_some())
            .map(|(_, entry)| docstring.decode_name(&entry.name));
        let is_misspelled =
            actual.as_ref().is_some_and(|actual| get_misspelling_distance(&name, actual).is_some());
        let is_keyword = || {
            mapping
                .collect_forwarded_keywords()
                .is_some_and(|it| it.items.iter().any(|keyword| *keyword.name == *name))
        };
        let may_exist = || {
            mapping.takes_unknown_names()
                || mapping.is_altered()
                || mapping.is_overloaded()
                || is_keyword()
                || context.find_attribute_owner().is_some_and(is_member)
        };
        // The field of an unmatched entry shares that entry's diagnostic, and a property's field names the
        // property.
        if mapping.signature.find_index(&name).is_some()
            || mapping.signature.receiver.as_ref().is_some_and(|receiver| receiver.get_name() == name)
            || neighbor.is_some() && actual.is_none()
            || definition.is_function() && semantic.is_property(definition)
            || actual.is_none()
                && (docstring.iter_parameters().next().is_none() && definition.is_class() || may_exist())
            || !is_misspelled && matches!(&*name, "return" | "returns")
        {
            continue;
        }
        let mut message =
            format!("the type field names `{name}`, which is not a parameter of `{}`", definition.get_name());
        let fix = match &actual {
            Some(actual) => {
                message += &format!("; did you mean `{actual}`?");
                context.create_rename_fix([&field.name], actual)
            }
            None => (docstring.create_removal_edits([Some(field.range.clone()), None]))
                .map(|edits| Fix::new_unsafe("Remove the field", EntryFixReason::Removed, edits)),
        };
        diagnostics.push(
            context.create_diagnostic(Rule::UnknownParam, &field.name, Some(&name), message).with_fix(fix),
        );
    }
}

/// A field that was copied to the next entry and not renamed.
pub(super) fn check_repeats(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let (context, docstring) = (&mapping.context, mapping.context.docstring);
    for field in iter_parameter_fields(context) {
        let name = docstring.decode_name(&field.name);
        let original =
            mapping.signature.find_index(&name).and_then(|index| mapping.entry_by_parameter.get(&index));
        let neighbor = find_untyped_neighbor(context, field)
            .filter(|&(index, _)| mapping.parameter_by_entry[index].is_some());
        if let (Some(_), Some((_, entry))) = (original, neighbor) {
            let actual = docstring.decode_name(&entry.name);
            let message =
                format!("the type of `{name}` is documented twice; did you mean `{actual}` for this one?");
            let diagnostic =
                context.create_diagnostic(Rule::DuplicateParam, &field.name, Some(&name), message);
            diagnostics.push(diagnostic.with_fix(context.create_rename_fix([&field.name], &actual)));
        }
    }
}

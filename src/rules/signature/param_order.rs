//! `param-order`: positional parameters are documented in another order than callers pass them.

use std::cell::LazyCell;

use super::ParameterMapping;
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::registry::Rule;
use crate::semantic::Parameter;

define_unsafe_reasons! {
    enum ReorderReason { DependsOnOrder => "a description may depend on the entries around it", }
}

/// An entry for a positional parameter.
#[derive(Clone, Copy)]
struct PositionalEntry {
    entry_index: usize,
    parameter_index: usize,
}

pub(super) fn check(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let (context, signature) = (&mapping.context, &mapping.signature);
    // A repeated entry is reported by itself.
    if mapping.parameter_by_entry.iter().flatten().is_sorted() || !mapping.repeated.is_empty() {
        return;
    }
    let entries = &context.docstring.entries;
    // Keyword sections and entries such as `x, y` group by meaning, and so may inherited fields.
    let is_ordered = |it: &PositionalEntry| {
        let parameter = signature.get_parameter(it.parameter_index);
        parameter.is_positional()
            && (signature.generator.is_none() || parameter.owner == *context.definition)
            && !entries[it.entry_index].is_in_keyword_section()
            && !context.docstring.is_shared(it.entry_index)
    };
    let matches = mapping.parameter_by_entry.iter().enumerate();
    let matches = matches
        .filter_map(|(entry_index, found)| Some(PositionalEntry { entry_index, parameter_index: (*found)? }));
    let positional: Vec<PositionalEntry> = matches.filter(is_ordered).collect();
    let may_allow_order = LazyCell::new(|| mapping.is_overloaded() || mapping.is_altered());
    for section in positional
        .chunk_by(|a, b| entries[a.entry_index].section_start == entries[b.entry_index].section_start)
    {
        let mut sorted = section.to_vec();
        sorted.sort_by_key(|it| it.parameter_index);
        let Some((early, expected)) =
            section.iter().zip(&sorted).find(|(a, b)| a.entry_index != b.entry_index)
        else {
            continue;
        };
        if is_alphabetical(mapping, section) || *may_allow_order {
            continue;
        }
        let [early_name, expected_name] =
            [early, expected].map(|it| signature.get_parameter(it.parameter_index).get_name());
        let message = format!(
            "`{early_name}` is documented before `{expected_name}`, but comes after it in the signature"
        );
        let diagnostic = context.create_diagnostic(
            Rule::ParamOrder,
            &entries[early.entry_index].name,
            Some(early_name),
            message,
        );
        diagnostics.push(diagnostic.with_fix(create_fix(mapping, section, &sorted)));
    }
}

/// An alphabetical list makes no claim about positions. A short one may be so by chance, unless the
/// signature is sorted too, with its required parameters first.
fn is_alphabetical(mapping: &ParameterMapping<'_>, section: &[PositionalEntry]) -> bool {
    let positional = mapping.signature.iter_parameters().filter(|parameter| parameter.is_positional());
    section.is_sorted_by_key(|it| get_sort_key(mapping.signature.get_parameter(it.parameter_index)))
        && match section.len() {
            ..3 => false,
            3..5 => {
                positional.is_sorted_by_key(|parameter| (!parameter.is_required, get_sort_key(parameter)))
            }
            _ => true,
        }
}

fn get_sort_key(parameter: &Parameter) -> &str {
    parameter.get_name().trim_start_matches('_')
}

fn create_fix(
    mapping: &ParameterMapping<'_>,
    section: &[PositionalEntry],
    sorted: &[PositionalEntry],
) -> Option<Fix> {
    let (docstring, definition) = (mapping.context.docstring, mapping.context.definition);
    // The text moves as it is written, so it must stay in one literal.
    definition.module.get_strings().binary_search(&definition.module[definition.id].docstring?).ok()?;
    let [slots, order] =
        [section, sorted].map(|list| list.iter().map(|it| it.entry_index).collect::<Vec<_>>());
    // "One of:" introduces a block that would stay behind.
    let introduces_block = |(slot, index): (&usize, &usize)| {
        slot != index && docstring.slice_text(&docstring.entries[*index].description).ends_with(':')
    };
    if slots.iter().zip(&order).any(introduces_block) {
        return None;
    }
    let edits = docstring.create_reorder_edits(definition.module.get_text(), &slots, &order)?;
    Some(Fix::new_unsafe("Follow the order of the signature", ReorderReason::DependsOnOrder, edits))
}

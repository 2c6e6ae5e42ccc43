//! Rules that compare the descriptions of one field with each other and with its allowed values.

mod declared_values;
mod difference;
mod enum_sibling_drift;
mod getter_default;
mod getter_param_mismatch;
mod pairs;
mod stale_enum;

use rustc_hash::FxHashSet;

use super::Context;
use super::field_description::collect_field_descriptions;
use crate::diagnostic::Diagnostic;
use crate::docstring::FieldDoc;
use crate::docstring::choices::ValueList;
use crate::registry::Rule;
use crate::source::Span;

/// A field's description and the list of values in it.
struct DocumentedChoices<'a> {
    field: FieldDoc<'a>,
    list: ValueList,
}

impl<'a> DocumentedChoices<'a> {
    fn parse(field: &FieldDoc<'a>) -> Option<Self> {
        field.parse_value_list().map(|list| Self { field: field.clone(), list })
    }

    fn iter_values(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.list.iter_values(self.field.get_text())
    }

    fn get_span(&self) -> Span {
        self.field.docstring.value.map_to_span(self.list.get_range())
    }
}

/// The spans of lists that stronger evidence has decided, so that one cause gives one diagnostic.
#[derive(Default)]
struct ReportedSpans {
    reported: FxHashSet<Span>,
    /// The code declares the values, so other descriptions are not evidence.
    declared: FxHashSet<Span>,
}

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let module = context.module;
    let field_descriptions =
        collect_field_descriptions(context, |text| ValueList::parse_prose(text, 0..text.len()).is_some());
    let documented = || module.iter_definitions().filter_map(|id| Some((id, context.get_docstring(id)?)));
    let mut fields = Vec::with_capacity(documented().map(|(_, docstring)| docstring.entries.len() + 1).sum());
    for (id, docstring) in documented() {
        FieldDoc::iter_fields(module, id, docstring).for_each(|field| fields.push(field));
    }
    fields.extend(field_descriptions.iter().map(|description| description.to_field_doc(context)));
    let (mut lists, mut fields_without_list) = (Vec::new(), Vec::with_capacity(fields.len()));
    for field in &fields {
        match DocumentedChoices::parse(field) {
            Some(choices) => lists.push(choices),
            None => fields_without_list.push(field),
        }
    }
    stale_enum::check_cases(context, &fields_without_list, diagnostics);
    let mut spans = ReportedSpans::default();
    stale_enum::check_lists(context, &lists, &mut spans, diagnostics);
    let descriptions = getter_param_mismatch::DescriptionIndex::new(module, &fields);
    for pair in pairs::collect_differing_pairs(module, &fields) {
        if !stale_enum::check_pair(context, &pair, &mut spans, diagnostics) && pair.are_copies {
            diagnostics.extend(getter_param_mismatch::check(context, &pair, &descriptions));
        } else if !pair.are_copies {
            diagnostics.extend(getter_default::check(context, &pair));
        }
    }
    if context.is_enabled(Rule::EnumSiblingDrift) {
        enum_sibling_drift::check(context, &lists, &spans, diagnostics);
    }
}

//! `default-mismatch` in the description of a pydantic field.

use super::default_mismatch::check_entry_default;
use crate::diagnostic::Diagnostic;
use crate::docstring::{Entry, SectionKind, Style};
use crate::rules::Context;
use crate::rules::field_description::collect_field_descriptions;
use crate::semantic::Parameter;
use crate::syntax::ParameterKind;

pub(super) fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for description in collect_field_descriptions(context, |text| text.contains("efault")) {
        let (field, field_doc) = (&description.field, description.to_field_doc(context));
        let owner = context.semantic.get_definition(field.owner);
        let parameter = Parameter {
            owner: owner.clone(),
            kind: ParameterKind::KeywordOnly,
            name_span: field.name,
            alias: None,
            annotation: field.annotation,
            default: field.default,
            is_required: false,
        };
        let entry = Entry {
            kind: field.kind,
            style: Style::Sphinx,
            name: 0..0,
            star_count: 0,
            documented_type: None,
            description: field_doc.description.clone(),
            range: field_doc.description.clone(),
            type_field: None,
            section_start: 0,
            section_kind: SectionKind::Parameters,
            is_ambiguous: false,
        };
        diagnostics.extend(check_entry_default(
            &context.semantic,
            &owner,
            &description.docstring,
            &entry,
            &parameter,
        ));
    }
}

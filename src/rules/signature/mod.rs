//! Rules that compare a docstring with the signature, the attributes and the body.

mod actual_default;
mod annotation;
mod attribute_declaration;
mod default_comparison;
mod default_mismatch;
mod docstring_context;
mod duplicate_param;
mod field_default;
mod missing_param;
mod missing_raises;
mod missing_returns;
mod param_order;
mod parameter_mapping;
mod raises_mismatch;
mod required_default;
mod result_type;
mod return_values;
mod returns_mismatch;
mod star_count;
mod suggestion;
mod tables;
mod type_field;
mod type_mismatch;
mod unknown_attribute;
mod unknown_param;
mod unmatched_entries;

pub(super) use actual_default::ActualDefault;
use docstring_context::DocstringContext;
use parameter_mapping::ParameterMapping;

use super::Context;
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::semantic::DefinitionRef;
use crate::syntax::{DefinitionId, DefinitionKind};

type ParameterCheck = fn(&ParameterMapping<'_>, &mut Vec<Diagnostic>);
type DocstringCheck = fn(&DocstringContext<'_>, &mut Vec<Diagnostic>);

const PARAMETER_CHECKS: [(Rule, ParameterCheck); 6] = [
    (Rule::UnknownParam, unknown_param::check),
    (Rule::DuplicateParam, duplicate_param::check),
    (Rule::DefaultMismatch, default_mismatch::check_parameters),
    (Rule::TypeMismatch, type_mismatch::check_parameters),
    (Rule::ParamOrder, param_order::check),
    (Rule::MissingParam, missing_param::check),
];

const ATTRIBUTE_CHECKS: [(Rule, DocstringCheck); 3] = [
    (Rule::UnknownAttribute, unknown_attribute::check),
    (Rule::DefaultMismatch, default_mismatch::check_attributes),
    (Rule::TypeMismatch, type_mismatch::check_attributes),
];

const FUNCTION_CHECKS: [(Rule, DocstringCheck); 5] = [
    (Rule::TypeMismatch, result_type::check),
    (Rule::ReturnsMismatch, returns_mismatch::check),
    (Rule::RaisesMismatch, raises_mismatch::check),
    (Rule::MissingReturns, missing_returns::check),
    (Rule::MissingRaises, missing_raises::check),
];

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    if context.is_enabled(Rule::DefaultMismatch) {
        field_default::check(context, diagnostics);
    }
    let checks_parameters = PARAMETER_CHECKS.iter().any(|(rule, _)| context.is_enabled(*rule));
    let reports_omissions = context.is_enabled(Rule::MissingParam) || context.is_enabled(Rule::MissingRaises);
    let mut definition = context.semantic.get_definition(DefinitionId::MODULE);
    for id in context.module.iter_definitions() {
        let kind = context.module[id].kind;
        let is_callable = matches!(kind, DefinitionKind::Function | DefinitionKind::Class);
        let Some(docstring) = is_callable.then(|| context.get_docstring(id)).flatten() else { continue };
        definition.id = id;
        let related_docstring =
            reports_omissions.then(|| context.get_docstring(find_related_definition(&definition)?)).flatten();
        let documented = DocstringContext {
            semantic: &context.semantic,
            docstring,
            definition: &definition,
            related_docstring,
        };
        if checks_parameters && let Some(mapping) = ParameterMapping::new(documented) {
            for (_, check) in PARAMETER_CHECKS.iter().filter(|(rule, _)| context.is_enabled(*rule)) {
                check(&mapping, diagnostics);
            }
        }
        let attribute_checks =
            ATTRIBUTE_CHECKS.iter().filter(|_| docstring.iter_attributes().next().is_some());
        let function_checks = FUNCTION_CHECKS.iter().filter(|_| kind == DefinitionKind::Function);
        for (_, check) in
            attribute_checks.chain(function_checks).filter(|(rule, _)| context.is_enabled(*rule))
        {
            check(&documented, diagnostics);
        }
    }
}

/// The `__init__` of a class, or the class of a constructor.
fn find_related_definition(definition: &DefinitionRef) -> Option<DefinitionId> {
    match definition.get_name() {
        _ if definition.is_class() => definition.find_bindings("__init__").pop()?.get_definition(),
        "__init__" | "__new__" => Some(definition.get_parent().id),
        _ => None,
    }
}

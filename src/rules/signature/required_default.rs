//! `default-mismatch` for a parameter that has no default.

use super::{DocstringContext, ParameterMapping};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::docstring::{Entry, Literal, split_name, split_words};
use crate::registry::Rule;
use crate::semantic::{Constant, DecoratorEffect, DefinitionRef, Parameter};
use crate::source::Span;

/// Why a required parameter may be documented with a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    Prose,
    /// The documented value may be what `None` stands for.
    AcceptsNone,
    /// Its callers apply the default, or it describes the initial value of a setting.
    PrivateOrSetter,
    /// A decorator or an overload may supply the argument.
    SuppliedElsewhere,
}

fn find_exemption(
    mapping: &ParameterMapping<'_>,
    entry: &Entry,
    parameter: &Parameter,
    value: &Literal,
) -> Option<Exemption> {
    let DocstringContext { semantic, definition, .. } = mapping.context;
    let name = definition.get_name();
    if entry.is_ambiguous || matches!(value, Literal::Name(_)) {
        return Some(Exemption::Prose);
    }
    if name.starts_with('_') && !name.ends_with("__")
        || split_name(name).first().is_some_and(|word| word == "set")
        || semantic.is_property(definition)
    {
        return Some(Exemption::PrivateOrSetter);
    }
    let is_generated =
        |class: DefinitionRef| semantic.get_decorator_effect(&class) == DecoratorEffect::MayChangeAnything;
    if mapping.context.find_attribute_owner().is_some_and(is_generated)
        || mapping.is_altered()
        || mapping.is_overloaded()
    {
        return Some(Exemption::SuppliedElsewhere);
    }
    let is_optional = |annotation: Span| {
        split_words(&parameter.owner.module[annotation]).any(|word| matches!(word, "Optional" | "None"))
    };
    let accepts_none = *value != Literal::None && parameter.annotation.is_some_and(is_optional)
        || !semantic.trace_default(parameter, Some(&Constant::None)).substitutes.is_empty();
    accepts_none.then_some(Exemption::AcceptsNone)
}

/// A default that is documented for a parameter which every call must give.
pub(super) fn check(
    mapping: &ParameterMapping<'_>,
    entry: &Entry,
    parameter: &Parameter,
) -> Option<Diagnostic> {
    let docstring = mapping.context.docstring;
    let statement = docstring.parse_defaults(entry).into_consistent()?.statements.swap_remove(0);
    if find_exemption(mapping, entry, parameter, &statement.value).is_some() {
        return None;
    }
    let name = parameter.get_name();
    let message = format!(
        "`{name}` is required, but is documented with the default `{}`",
        docstring.slice_text(&statement.range)
    );
    let diagnostic =
        mapping.context.create_diagnostic(Rule::DefaultMismatch, &statement.range, Some(name), message);
    Some(
        diagnostic
            .with_related(parameter.owner.module.get_source(), parameter.name_span, "it has no default")
            .with_confidence(Confidence::Low),
    )
}

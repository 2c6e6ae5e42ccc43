//! `type-mismatch`: a documented type and the annotation have no value in common.

use std::cell::LazyCell;

use super::annotation::{AnnotationReader, get_literal_category, parse_suspect_type};
use super::tables::TABLES;
use super::{DocstringContext, ParameterMapping};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::{Entry, Literal, Type, TypeCategory, split_words};
use crate::registry::Rule;
use crate::semantic::{DefinitionRef, Parameter};
use crate::source::Span;
use crate::syntax::ast::ExprKind;

define_unsafe_reasons! {
    pub(super) enum TypeFixReason {
        NotScalar => "the description may depend on the structure of the documented type",
        Unconfirmed => "the annotation may be the wrong one",
        InProse => "the description may depend on the documented type",
        Converted => "the code may convert the value",
        Altered => "a decorator or a metaclass may change the value",
    }
}

pub(super) fn check_parameters(mapping: &ParameterMapping<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for (index, entry, parameter) in
        mapping.iter_unique_matches().filter(|(.., parameter)| !parameter.is_variadic())
    {
        diagnostics.extend(compare(&mapping.context, index, entry, parameter, || mapping.is_altered()));
    }
}

pub(super) fn check_attributes(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let (docstring, module) = (context.docstring, &context.definition.module);
    let annotations = LazyCell::new(|| context.index_annotations());
    let is_suspect = |entry: &Entry| {
        let Some(range) = &entry.documented_type else { return false };
        let candidates = annotations.get(docstring.slice_text(&entry.name));
        candidates
            .into_iter()
            .flatten()
            .flatten()
            .any(|&annotation| parse_suspect_type(docstring, range, &module[annotation]).is_some())
    };
    for (index, entry, declaration) in context.iter_declared_attributes(is_suspect) {
        diagnostics.extend(compare(context, index, entry, &declaration, || context.may_change_result()));
    }
}

fn compare(
    context: &DocstringContext<'_>,
    index: usize,
    entry: &Entry,
    parameter: &Parameter,
    is_altered: impl Fn() -> bool,
) -> Option<Diagnostic> {
    let (docstring, module) = (context.docstring, &parameter.owner.module);
    let (range, annotation) =
        (entry.documented_type.as_ref().filter(|_| !entry.is_ambiguous)?, parameter.annotation?);
    let mut documented = parse_suspect_type(docstring, range, &module[annotation])?;
    // Only results are compared by class.
    documented
        .iter_mut()
        .filter(|it| iter_classes(&it.items).next().is_some())
        .for_each(|it| it.items.clear());
    let conflict = TypeConflict::find(context, documented, parameter.get_scope(), annotation, &|_, _| true)?;
    let default = parameter.default.map(|default| module.parse_expression(default));
    let default_category =
        default.as_ref().and_then(get_literal_category).filter(|&category| category != TypeCategory::None);
    let description = docstring.slice_text(&entry.description);
    // An `int` that is 0 or 1 is a flag.
    let is_flag = match default.as_ref().map(|default| &default.kind) {
        Some(ExprKind::Int(value)) => matches!(value, 0 | 1),
        _ => find_opening_category(description) == Some(TypeCategory::Bool),
    };
    // A default that the annotation rejects shows that the annotation is the false one.
    if default_category.is_some_and(|category| !admits_category(&conflict.annotated, category))
        || is_flag
            && admits_category(&conflict.documented, TypeCategory::Bool)
            && admits_category(&conflict.annotated, TypeCategory::Int)
    {
        return None;
    }
    let find_reason = || {
        let constant = default
            .as_ref()
            .and_then(|default| context.semantic.evaluate_constant(&parameter.get_scope(), default));
        // `""` and `0` may stand for "not given", whatever the type.
        let is_placeholder = constant.as_ref().is_some_and(|it| it.is_placeholder())
            && default_category != Some(TypeCategory::Bool);
        let evidence = default_category.filter(|_| !is_placeholder).or(find_opening_category(description));
        let is_old_value = |value: &Literal| match value {
            Literal::Bool(_) => !admits_category(&conflict.annotated, TypeCategory::Bool),
            Literal::Number(_) => !admits_category(&conflict.annotated, TypeCategory::Int),
            Literal::Text(_) => !admits_category(&conflict.annotated, TypeCategory::Str),
            _ => false,
        };
        let flow = || context.semantic.trace_default(parameter, constant.as_ref());
        conflict
            .find_unsafe_reason(evidence, description)
            .or_else(|| {
                docstring
                    .parse_defaults(entry)
                    .statements
                    .iter()
                    .any(|it| is_old_value(&it.value))
                    .then_some(TypeFixReason::InProse)
            })
            .or_else(|| flow().is_reassigned.then_some(TypeFixReason::Converted))
            .or_else(|| is_altered().then_some(TypeFixReason::Altered))
    };
    let mut diagnostic = conflict.create_diagnostic(
        context,
        Some(&docstring.decode_name(&entry.name)),
        "the result",
        find_reason(),
    );
    // "A list of rows" would contradict the new type.
    let first_words =
        split_words(description).take(3).filter_map(|word| TypeCategory::from_name(&word.to_lowercase()));
    let is_restated = first_words.into_iter().any(|it| {
        !it.is_scalar()
            && admits_category(&conflict.documented, it)
            && !admits_category(&conflict.annotated, it)
    });
    diagnostic.fix.take_if(|_| is_restated || docstring.is_shared(index));
    Some(diagnostic)
}

/// The category of value that a description's first words imply.
fn find_opening_category(description: &str) -> Option<TypeCategory> {
    let opening: Vec<String> = split_words(description).take(3).map(str::to_lowercase).collect();
    match opening.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["whether", ..] | ["if", "true", ..] | ["true", "if" | "for" | "to", ..] | ["obj", "true", "if"] => {
            Some(TypeCategory::Bool)
        }
        ["number", "of", ..] | ["the", "number", "of"] => Some(TypeCategory::Int),
        _ => None,
    }
}

/// The classes among `types` and their items.
pub(super) fn iter_classes(types: &[Type]) -> impl Iterator<Item = &Type> {
    types.iter().chain(types.iter().flat_map(|it| &it.items)).filter(|it| it.category == TypeCategory::Class)
}

pub(super) fn admits_category(types: &[Type], category: TypeCategory) -> bool {
    types.iter().any(|it| category.is_assignable_to(it.category))
}

/// A documented type and an annotation that exclude each other. Neither list has `None`.
pub(super) struct TypeConflict {
    pub documented: Vec<Type>,
    pub annotated: Vec<Type>,
    scope: DefinitionRef,
    annotation: Span,
}

impl TypeConflict {
    /// `may_be_related` decides for a documented and an annotated alternative of which one is a class.
    pub fn find(
        context: &DocstringContext<'_>,
        mut documented: Vec<Type>,
        scope: DefinitionRef,
        annotation: Span,
        may_be_related: &dyn Fn(&Type, &Type) -> bool,
    ) -> Option<Self> {
        let reads_classes = iter_classes(&documented).next().is_some();
        let mut annotated = AnnotationReader { semantic: context.semantic, scope: &scope, reads_classes }
            .read_span(annotation)?;
        if !Type::are_disjoint(&documented, &annotated, may_be_related) {
            return None;
        }
        for types in [&mut documented, &mut annotated] {
            types.retain(|it| it.category != TypeCategory::None);
        }
        annotated.dedup_by_key(|it| it.range.clone());
        Some(Self { documented, annotated, scope, annotation })
    }

    /// `evidence` is the category of a value that the code or the description shows.
    pub fn find_unsafe_reason(
        &self,
        evidence: Option<TypeCategory>,
        description: &str,
    ) -> Option<TypeFixReason> {
        if !matches!((&self.documented[..], &self.annotated[..]), ([a], [b]) if a.category.is_scalar() && b.category.is_scalar())
        {
            return Some(TypeFixReason::NotScalar);
        }
        if !evidence.is_some_and(|category| {
            admits_category(&self.annotated, category) && !admits_category(&self.documented, category)
        }) {
            return Some(TypeFixReason::Unconfirmed);
        }
        let find_category = |word: &str| match word.to_lowercase().as_str() {
            "whether" | "true" | "false" | "flag" => Some(TypeCategory::Bool),
            "number" | "index" | "count" | "size" | "seconds" => Some(TypeCategory::Int),
            "name" | "path" | "text" => Some(TypeCategory::Str),
            word if word.starts_with(|first: char| first.is_ascii_digit()) => Some(TypeCategory::Int),
            word => TypeCategory::from_name(word),
        };
        let quoted = description.contains(" \"")
            || description.contains(" '")
            || description.contains("`\"")
            || description.contains("`'");
        let mut categories =
            split_words(description).filter_map(find_category).chain(quoted.then_some(TypeCategory::Str));
        let is_in_prose = categories.any(|category| {
            admits_category(&self.documented, category) && !admits_category(&self.annotated, category)
        });
        (is_in_prose || TABLES.element_phrases.occurs_in(description)).then_some(TypeFixReason::InProse)
    }

    /// The message is about the entry `name`, or else about `result_name`.
    pub fn create_diagnostic(
        &self,
        context: &DocstringContext<'_>,
        name: Option<&str>,
        result_name: &str,
        reason: Option<TypeFixReason>,
    ) -> Diagnostic {
        let module = &self.scope.module;
        let range = self.documented[0].range.start..self.documented[self.documented.len() - 1].range.end;
        let join_lines = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let documented = join_lines(context.docstring.slice_text(&range));
        let alternatives: Vec<String> =
            self.annotated.iter().map(|it| join_lines(&module.get_text()[it.range.clone()])).collect();
        let expected = alternatives.join(if documented.contains(" or ") { " or " } else { " | " });
        let message = format!(
            "{} is documented as `{}` but annotated as `{}`",
            name.map_or(result_name.into(), |name| format!("`{name}`")),
            documented.replace('`', ""),
            join_lines(&module[self.annotation])
        );
        // Markup between the words would lose its other half, and a role takes one name.
        let is_in_role =
            context.docstring.value.get_text()[..range.start].trim_end_matches('~').ends_with(":`");
        let is_plain = !documented.contains(['`', '{', '}'])
            && documented.matches('[').count() == documented.matches(']').count()
            && !(is_in_role && expected.contains([' ', '[']));
        let edit = context.docstring.value.edit(range.clone(), &expected).filter(|_| is_plain);
        context
            .create_diagnostic(Rule::TypeMismatch, &range, name, message)
            .with_related(module.get_source(), self.annotation, "the annotation")
            .with_fix(edit.map(|edit| Fix::new(format!("Write `{expected}`"), reason, [edit])))
    }
}

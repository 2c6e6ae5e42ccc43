//! `type-mismatch` for Returns and Yields sections, whose types may be classes of the project.

use super::DocstringContext;
use super::annotation::{
    AnnotationReader, get_literal_category, parse_suspect_type, split_first_alternative,
};
use super::type_mismatch::{TypeConflict, TypeFixReason, admits_category, iter_classes};
use crate::diagnostic::Diagnostic;
use crate::docstring::{ReturnsSection, Type, TypeCategory};
use crate::semantic::{ClassBase, DefinitionRef, KnownSymbol, Resolution};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics
        .extend(context.docstring.returns.as_ref().and_then(|section| check_returns(context, section)));
    diagnostics.extend(context.docstring.yields.as_ref().and_then(|section| check_yields(context, section)));
}

fn check_returns(context: &DocstringContext<'_>, section: &ReturnsSection) -> Option<Diagnostic> {
    section.documented_type.as_ref()?;
    let conflict = find_conflict(context, section, context.get_return_annotation()?)?;
    let body = context.get_body();
    let returned: Vec<TypeCategory> = body
        .iter_returned_values()
        .filter_map(get_literal_category)
        .filter(|&it| it != TypeCategory::None)
        .collect();
    // A returned literal that the annotation rejects shows that the annotation is the false one.
    if !body.list_yields().is_empty()
        || returned.iter().any(|&category| !admits_category(&conflict.annotated, category))
    {
        return None;
    }
    let reason = conflict
        .find_unsafe_reason(returned.first().copied(), context.docstring.slice_text(&section.description));
    let reason = reason.or_else(|| context.may_change_result().then_some(TypeFixReason::Altered));
    Some(conflict.create_diagnostic(context, None, "the result", reason))
}

fn check_yields(context: &DocstringContext<'_>, section: &ReturnsSection) -> Option<Diagnostic> {
    // The section may repeat the whole annotation.
    let documented = context.docstring.slice_text(section.documented_type.as_ref()?).to_lowercase();
    if documented.contains("iter") || documented.contains("generator") {
        return None;
    }
    let reader = AnnotationReader {
        semantic: context.semantic,
        scope: &context.definition.get_parent(),
        reads_classes: false,
    };
    let conflict = find_conflict(context, section, reader.find_item_span(context.get_return_annotation()?)?)?;
    let has_documented_type = |expression: &&Expr| match &expression.kind {
        ExprKind::Yield(Some(value)) => {
            get_literal_category(value).is_some_and(|it| admits_category(&conflict.documented, it))
        }
        _ => false,
    };
    let is_annotation_wrong = context.get_body().list_yields().iter().any(has_documented_type);
    (!is_annotation_wrong)
        .then(|| conflict.create_diagnostic(context, None, "each item", Some(TypeFixReason::Unconfirmed)))
}

fn find_conflict(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    annotation: Span,
) -> Option<TypeConflict> {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    let (range, annotation_text) = (section.documented_type.as_ref()?, &definition.module[annotation]);
    let parse_class_type = || {
        let documented = docstring.parse_type(range)?;
        let first_name = split_first_alternative(annotation_text).1;
        let is_container = matches!(first_name, "AsyncIterable" | "AsyncIterator" | "Any")
            || TypeCategory::from_name(first_name).is_some_and(|it| !it.is_scalar());
        let is_suspect = iter_classes(&documented).next().is_some()
            && !(is_container && documented.iter().any(|it| it.category == TypeCategory::Class))
            && !iter_classes(&documented)
                .any(|it| annotation_text.contains(get_last_segment(docstring.slice_text(&it.name))));
        is_suspect.then_some(documented)
    };
    let has_several_names = || {
        annotation_text.ends_with("uple")
            && docstring
                .parse_return_values(section)
                .is_some_and(|values| values.iter().any(|it| it.names.len() > 1))
    };
    // Docs often describe the items of a tuple one by one.
    if docstring.slice_text(range) == annotation_text
        || annotation_text.contains("uple[")
        || has_several_names()
    {
        return None;
    }
    let is_builtin = |types: &Vec<Type>| iter_classes(types).next().is_none();
    let documented =
        parse_suspect_type(docstring, range, annotation_text).filter(is_builtin).or_else(parse_class_type)?;
    let scope = definition.get_parent();
    let may_be_related = |documented: &Type, annotated: &Type| {
        let annotated_class =
            || semantic.resolve_span(&scope, Span::new(annotated.name.start, annotated.name.end));
        let documented_class = || resolve_documented_class(context, docstring.slice_text(&documented.name));
        match (documented.category, annotated.category) {
            (TypeCategory::Class, TypeCategory::Class) => documented_class()
                .zip(annotated_class().as_class())
                .is_none_or(|(a, b)| may_be_related_classes(context, &a, b)),
            // Any class may be iterable or callable, and a dict may have the fields that a class documents.
            (TypeCategory::Class, category) if category.is_scalar() => {
                documented_class().is_none_or(|it| has_foreign_base(context, &it))
            }
            _ => true,
        }
    };
    TypeConflict::find(context, documented, scope.clone(), annotation, &may_be_related)
}

pub(super) fn get_last_segment(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// The class of the project that a docstring calls `dotted`. The file need not import it.
pub(super) fn resolve_documented_class(
    context: &DocstringContext<'_>,
    dotted: &str,
) -> Option<DefinitionRef> {
    let DocstringContext { semantic, definition, .. } = *context;
    let in_scope = semantic.resolve_name(definition, dotted);
    if in_scope.is_bound() {
        return in_scope.as_class().cloned();
    }
    let qualified =
        dotted.contains('.').then(|| semantic.resolve_qualified_name(definition.get_path(), dotted));
    if let Some(class) = qualified.as_ref().and_then(Resolution::as_class) {
        return Some(class.clone());
    }
    // One capitalized word may be prose, or a class of any library.
    let name = get_last_segment(dotted);
    let sites = (name.matches(char::is_uppercase).count() > 1)
        .then(|| semantic.find_definitions_named(definition.get_path(), name))?;
    let [site] = sites.as_slice() else { return None };
    let is_in_module = |module: &str| {
        module.split('.').all(|segment| site.module_name.split('.').any(|other| other == segment))
    };
    (site.definition.is_class() && dotted.rsplit_once('.').is_none_or(|(module, _)| is_in_module(module)))
        .then(|| site.definition.clone())
}

/// Whether the documented class `a` may describe an instance of `b`.
pub(super) fn may_be_related_classes(
    context: &DocstringContext<'_>,
    a: &DefinitionRef,
    b: &DefinitionRef,
) -> bool {
    let semantic = context.semantic;
    let may_derive = |class: &DefinitionRef, base: &DefinitionRef| {
        // A class satisfies a protocol or a zope interface without deriving from it.
        let is_interface =
            |base: &ClassBase| matches!(base, ClassBase::External(name) if name.ends_with(".Interface"));
        let is_protocol = semantic
            .resolve_bases(base)
            .is_none_or(|it| it.iter().any(|it| it.get_known_symbol() == Some(KnownSymbol::Protocol)))
            || semantic.compute_mro(base).items.iter().any(is_interface)
            || !base.find_bindings("__subclasshook__").is_empty();
        is_protocol
            || semantic.is_subclass(
                &Resolution::Resolved(class.clone().into()),
                &Resolution::Resolved(base.clone().into()),
            ) != Some(false)
    };
    // Docs may describe the result of calling what is returned.
    a.get_name() == b.get_name()
        || !b.find_bindings("__call__").is_empty()
        || may_derive(a, b)
        || may_derive(b, a)
}

/// Whether a base outside the project may make `class` a builtin type.
fn has_foreign_base(context: &DocstringContext<'_>, class: &DefinitionRef) -> bool {
    let is_foreign = |base: &ClassBase| {
        base.as_class().is_none()
            && !matches!(base.get_known_symbol(), Some(KnownSymbol::Abc | KnownSymbol::PydanticModel))
    };
    context.semantic.compute_mro(class).items.iter().any(is_foreign)
}

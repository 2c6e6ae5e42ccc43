//! `returns-mismatch`: the code contradicts a Returns or Yields section.

use std::ops::Range;

use super::annotation::{AnnotationReader, get_literal_category};
use super::docstring_context::EntryFixReason;
use super::tables::TABLES;
use super::{DocstringContext, return_values};
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::{ReturnsSection, TypeCategory, split_words};
use crate::registry::Rule;
use crate::semantic::{Body, KnownSymbol};
use crate::source::Span;
use crate::syntax::StatementId;
use crate::syntax::ast::{ComprehensionKind, ExprKind, Stmt};

/// Why a section may describe a value although the function returns none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    /// It says "None" or "Nothing", or describes the awaitable of an `async def`.
    NoValuePromised,
    /// A constructor's docs may describe the new object.
    Constructor,
    /// It describes what an override or the implementation returns.
    Stub,
    /// The function raises, exits or loops forever.
    NeverCompletes,
    /// Without a type, it describes a side effect.
    SideEffect,
    /// The annotation allows `None` beside other values.
    OptionalResult,
}

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let docstring = context.docstring;
    for (section, verb) in [(&docstring.returns, "returns"), (&docstring.yields, "yields")] {
        let Some(section) = section else { continue };
        let find_yield = || context.get_body().list_yields().first().map(|first| first.span);
        let diagnostic = match (verb, context.get_body().find_value_return()) {
            ("returns", Some(value)) => check_none(context, section, value)
                .or_else(|| return_values::check_returned_values(context, section, value))
                .filter(|_| find_yield().is_none()),
            (_, value) => match (verb, value, find_yield()) {
                ("returns", _, Some(first)) => check_generator(context, section, first),
                (_, _, Some(_)) => return_values::check_tuple(context, section, verb)
                    .or_else(|| return_values::check_tuple_type(context, section, verb)),
                (_, Some(value), None) => check_plain_function(context, section, value),
                (_, None, None) => check_missing_result(context, section, verb),
            },
        };
        diagnostics.extend(diagnostic.filter(|_| !context.may_change_result()));
    }
}

fn create_diagnostic(context: &DocstringContext<'_>, section: &ReturnsSection, claim: &str) -> Diagnostic {
    let message = format!("the docstring says that `{}` {claim}", context.definition.get_name());
    context.create_diagnostic(Rule::ReturnsMismatch, &section.title, None, message)
}

/// The section describes a value, and the function returns none.
fn check_missing_result(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    verb: &str,
) -> Option<Diagnostic> {
    if find_exemption(context, section).is_some() {
        return None;
    }
    // Where the annotation agrees with the section, the `return` is what is missing.
    let is_annotated = context
        .get_return_annotation()
        .is_some_and(|annotation| &context.definition.module[annotation] != "None");
    let edits = context.docstring.create_removal_edits(section.ranges.clone()).filter(|_| !is_annotated);
    let fix = edits.map(|edits| Fix::new_unsafe("Remove the section", EntryFixReason::Removed, edits));
    Some(create_diagnostic(context, section, &format!("{verb} a value, but it never does")).with_fix(fix))
}

fn find_exemption(context: &DocstringContext<'_>, section: &ReturnsSection) -> Option<Exemption> {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    if matches!(docstring.slice_text(section.documented_type.as_ref().unwrap_or(&section.body)), "" | "None")
    {
        return Some(Exemption::NoValuePromised);
    }
    if definition.get_name() == "__init__" {
        return Some(Exemption::Constructor);
    }
    let annotation = context.get_return_annotation().map(|annotation| &definition.module[annotation]);
    let (has_type, is_annotated_none) = (section.documented_type.is_some(), annotation == Some("None"));
    if is_stub(context) && !(is_annotated_none && has_type) || semantic.is_overload(definition) {
        return Some(Exemption::Stub);
    }
    let ranges = section.documented_type.iter().chain([&section.body]);
    let text = ranges.map(|range| docstring.slice_text(range)).collect::<Vec<_>>().join(" ");

    let is_async = definition.get_header().is_some_and(|header| header.is_async);
    if split_words(&text).next().is_none()
        || TABLES.no_result_words.occurs_in(&text)
        || is_async && TABLES.awaitable_words.occurs_in(&text)
    {
        return Some(Exemption::NoValuePromised);
    }
    if is_annotated_none {
        return None;
    }
    if never_completes(context, context.get_body().get_range()) {
        return Some(Exemption::NeverCompletes);
    }
    match annotation {
        Some(annotation) => {
            let allows_none = split_words(annotation)
                .any(|word| matches!(word, "None" | "Optional" | "Any" | "NoReturn" | "Never"));
            allows_none.then_some(Exemption::OptionalResult)
        }
        None => (!has_type && TABLES.effect_words.occurs_in(&text)).then_some(Exemption::SideEffect),
    }
}

fn is_stub(context: &DocstringContext<'_>) -> bool {
    let DocstringContext { semantic, definition, .. } = *context;
    let (body, module) = (context.get_body(), &definition.module);
    // Nothing overrides a plain function that ends with `return None`.
    let returns_explicitly = !definition.is_method()
        && body.get_range().last().is_some_and(|id| matches!(module.get_stmt(id), Stmt::Return(Some(_))));
    body.is_stub() && !returns_explicitly || semantic.has_decorator(definition, KnownSymbol::AbstractMethod)
}

/// Whether every path through `block` raises, exits or loops forever. The scanner bounds the depth of blocks.
fn never_completes(context: &DocstringContext<'_>, block: Range<StatementId>) -> bool {
    let DocstringContext { semantic, definition, .. } = *context;
    let module = &definition.module;
    let statements: Vec<StatementId> = module.iter_block(block).collect();
    let Some(&last) = statements.last() else { return false };
    match module.get_stmt(last) {
        Stmt::Raise(..) => true,
        Stmt::While(test) => matches!(test.kind, ExprKind::Bool(true) | ExprKind::Int(1)),
        Stmt::Expr(value) => value.as_call().is_some_and(|(callee, _)| {
            let (ExprKind::Name(name) | ExprKind::Attribute(_, name)) = &callee.kind else { return false };
            let callee =
                semantic.resolve_callee(definition, definition.find_enclosing_class().as_ref(), callee);
            name.split('_').any(|word| TABLES.no_return_words.contains(word))
                || callee.as_function().is_some_and(|it| Body::new(it).is_stub())
        }),
        Stmt::With(_) | Stmt::Else | Stmt::Except { .. } => {
            let is_continuation = |id: &StatementId| {
                matches!(module.get_stmt(*id), Stmt::Elif(_) | Stmt::Else | Stmt::Except { .. })
            };
            let first = statements.iter().rposition(|id| !is_continuation(id)).unwrap_or_default();
            statements[first..].iter().all(|&clause| never_completes(context, module.get_block_range(clause)))
        }
        _ => false,
    }
}

/// The section describes a value that is no iterator, and the function is a generator.
fn check_generator(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    first_yield: Span,
) -> Option<Diagnostic> {
    let DocstringContext { docstring, definition, .. } = *context;
    let text = docstring.value.get_text();
    let mentions_iteration = |range: Range<usize>| {
        let text = text[range].to_lowercase();
        ["yield", "generator", "iter(", "iterat", "iterable", "stream", "lazy", "lazily", "coroutine"]
            .iter()
            .any(|stem| text.contains(stem))
    };
    let ranges = section.ranges.iter().flatten().cloned().chain([docstring.prose.clone()]);
    if docstring.yields.is_some() || ranges.into_iter().any(mentions_iteration) {
        return None;
    }
    let values = docstring.parse_return_values(section).unwrap_or_default();
    let range = section.documented_type.clone().or_else(|| values.first()?.documented_type.clone());
    let word = range.and_then(|range| split_words(docstring.slice_text(&range)).next());
    let noun = match word.map(|word| (word, TypeCategory::from_name(&word.to_lowercase()))) {
        Some((_, None | Some(TypeCategory::None | TypeCategory::Iterable))) => return None,
        Some((word, Some(TypeCategory::Collection))) => format!("a {}", word.to_lowercase()),
        Some((word, _)) => format!("`{word}`"),
        // The annotation may say that it is an iterator.
        None if context.get_return_annotation().is_some()
            || TABLES.no_result_words.occurs_in(docstring.slice_text(&section.body)) =>
        {
            return None;
        }
        None => split_words(docstring.slice_text(&section.body)).next().map(|_| "a value".into())?,
    };
    // A generator that receives values is a coroutine, whose driver decides on the result.
    let is_statement = |offset| {
        definition
            .module
            .find_statement_before(offset)
            .is_some_and(|id| matches!(definition.module.get_stmt(id), Stmt::Expr(_)))
    };
    if !context
        .get_body()
        .list_yields()
        .iter()
        .all(|it| is_statement(it.span.start()) && it.kind != ExprKind::Yield(None))
    {
        return None;
    }
    let diagnostic = create_diagnostic(context, section, &format!("returns {noun}, but it is a generator"));
    Some(diagnostic.with_related(definition.module.get_source(), first_yield, "it yields here"))
}

/// The section says `None`, and both the annotation and the body give a value.
fn check_none(context: &DocstringContext<'_>, section: &ReturnsSection, value: Span) -> Option<Diagnostic> {
    let documented = section.documented_type.as_ref().unwrap_or(&section.description);
    if context.docstring.slice_text(documented).trim_matches(['`', '.']) != "None" {
        return None;
    }
    let reader = AnnotationReader {
        semantic: context.semantic,
        scope: &context.definition.get_parent(),
        reads_classes: true,
    };
    let allows_none = reader
        .read_span(context.get_return_annotation()?)?
        .iter()
        .any(|it| it.category == TypeCategory::None);
    let diagnostic = create_diagnostic(context, section, "returns `None`, but it returns a value");
    (!allows_none)
        .then(|| diagnostic.with_related(context.definition.module.get_source(), value, "returned here"))
}

/// The function does not yield, and its annotation or its literals rule out that it returns another's
/// generator.
fn check_plain_function(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    value: Span,
) -> Option<Diagnostic> {
    let is_plain = match context.get_return_annotation() {
        Some(annotation) => {
            let reader = AnnotationReader {
                semantic: context.semantic,
                scope: &context.definition.get_parent(),
                reads_classes: true,
            };
            !reader.read_span(annotation)?.iter().any(|it| {
                matches!(it.category, TypeCategory::Iterable | TypeCategory::Callable | TypeCategory::Class)
            })
        }
        // An empty collection is the usual default of a method that subclasses make a generator.
        None => context.get_body().iter_returned_values().all(|value| match &value.kind {
            ExprKind::List(items) | ExprKind::Tuple(items) => !items.is_empty(),
            ExprKind::Comprehension(comprehension) => comprehension.kind != ComprehensionKind::Generator,
            _ => get_literal_category(value).is_some(),
        }),
    };
    let message = format!("`{}` has a Yields section but is not a generator", context.definition.get_name());
    let diagnostic = context.create_diagnostic(Rule::ReturnsMismatch, &section.title, None, message);
    is_plain.then(|| diagnostic.with_related(context.definition.module.get_source(), value, "returned here"))
}

//! `returns-mismatch` for the values of a section against those of the `return` or `yield` statements.

use super::DocstringContext;
use super::result_type::{get_last_segment, may_be_related_classes, resolve_documented_class};
use super::tables::TABLES;
use crate::diagnostic::Diagnostic;
use crate::docstring::{ReturnValue, ReturnsSection, TypeCategory, split_words};
use crate::registry::Rule;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};

/// `first_return` is the first `return` statement with a value. Its text is a prefilter for each check.
pub(super) fn check_returned_values(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    first_return: Span,
) -> Option<Diagnostic> {
    let source_text = &context.definition.module[first_return];
    let callee =
        source_text.split('(').next().unwrap_or_default().rsplit([' ', '.']).next().unwrap_or_default();
    let max_depth = isize::from(source_text["return".len()..].trim_ascii_start().starts_with('('));
    let mut depth = 0;
    let may_be_tuple = source_text.bytes().any(|byte| {
        depth += isize::from(b"([{".contains(&byte)) - isize::from(b")]}".contains(&byte));
        byte == b',' && depth <= max_depth
    });
    let tuple = may_be_tuple.then(|| {
        check_tuple(context, section, "returns").or_else(|| check_tuple_type(context, section, "returns"))
    });
    let may_construct = may_be_tuple || callee.starts_with(char::is_uppercase) || callee.is_empty();
    tuple.flatten().or_else(|| may_construct.then(|| check_class(context, section))?)
}

/// The section names several values, and each result is a tuple of another length or order.
pub(super) fn check_tuple(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    verb: &str,
) -> Option<Diagnostic> {
    let DocstringContext { docstring, definition, .. } = *context;
    let first_line = docstring.slice_text(&section.body).lines().next()?;
    if section.documented_type.is_some() && !first_line.split(':').next()?.contains(',') {
        return None;
    }
    let values = docstring
        .parse_return_values(section)
        .filter(|values| values.iter().all(|value| !value.names.is_empty()))?;
    let names: Vec<&str> =
        values.iter().flat_map(|value| &value.names).map(|name| docstring.slice_text(name)).collect();
    // Most docs repeat the names of the first `return`, which then needs no parsing.
    let repeats_names = |span: Span| split_words(&definition.module[span]).skip(1).eq(names.iter().copied());
    if names.len() < 2
        || verb == "returns" && context.get_body().find_value_return().is_some_and(repeats_names)
    {
        return None;
    }
    let results = list_results(context, verb);
    let get_items = |result: &'_ Expr| match &result.kind {
        ExprKind::Tuple(items)
            if !items.iter().any(|item| {
                matches!(item.kind, ExprKind::Starred(_) | ExprKind::Tuple(_) | ExprKind::List(_))
            }) =>
        {
            Some(
                items
                    .iter()
                    .map(|item| {
                        item.format_dotted_name()
                            .map(|name| get_last_segment(&name).to_owned())
                            .unwrap_or_default()
                    })
                    .collect::<Vec<_>>(),
            )
        }
        _ => None,
    };
    let tuples: Vec<Vec<String>> = results.iter().map(|result| get_items(result)).collect::<Option<_>>()?;
    let (first, mut sorted_names) = (tuples.first()?, names.clone());
    sorted_names.sort_unstable();
    let is_permutation = |items: &Vec<String>| {
        let mut sorted: Vec<&str> = items.iter().map(String::as_str).collect();
        sorted.sort_unstable();
        sorted == sorted_names && *items != names
    };
    let name = definition.get_name();
    let message = if tuples.iter().all(is_permutation) {
        format!(
            "`{name}` {verb} `{}`, but the docstring has the order `{}`",
            first.join(", "),
            names.join(", ")
        )
    } else if tuples.iter().all(|items| items.len() == first.len())
        && has_wrong_count(context, &values, &names, first.len())
    {
        format!("`{name}` {verb} {} values, but the docstring lists {}", first.len(), names.len())
    } else {
        return None;
    };
    let diagnostic = context.create_diagnostic(Rule::ReturnsMismatch, &section.title, None, message);
    Some(diagnostic.with_related(definition.module.get_source(), results[0].span, format!("it {verb} this")))
}

/// The section's type is `tuple[int, str]`, and each result is a tuple of another length.
pub(super) fn check_tuple_type(
    context: &DocstringContext<'_>,
    section: &ReturnsSection,
    verb: &str,
) -> Option<Diagnostic> {
    let documented_count = context.docstring.count_tuple_items(section.documented_type.as_ref()?)?;
    let results = list_results(context, verb);
    let count_items = |result: &Expr| match &result.kind {
        ExprKind::Tuple(items) if !items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_))) => {
            Some(items.len())
        }
        _ => None,
    };
    let actual_count = count_items(results.first()?).filter(|&count| count != documented_count)?;
    let message = format!(
        "`{}` {verb} {actual_count} values, but the docstring lists {documented_count}",
        context.definition.get_name()
    );
    let diagnostic = context.create_diagnostic(Rule::ReturnsMismatch, &section.title, None, message);
    (results.iter().all(|result| count_items(result) == Some(actual_count))).then(|| {
        diagnostic.with_related(
            context.definition.module.get_source(),
            results[0].span,
            format!("it {verb} this"),
        )
    })
}

fn has_wrong_count(
    context: &DocstringContext<'_>,
    values: &[ReturnValue],
    names: &[&str],
    actual_count: usize,
) -> bool {
    let get_type = |value: &ReturnValue| {
        value.documented_type.as_ref().map_or("", |range| context.docstring.slice_text(range))
    };
    // An entry may stand for the whole tuple or for a part of it, or be an alternative to the others.
    let may_be_group =
        |value: &ReturnValue| split_words(get_type(value)).any(|word| word.eq_ignore_ascii_case("tuple"));
    let may_be_absent = |value: &ReturnValue| {
        TABLES.optional_value_phrases.occurs_in(context.docstring.slice_text(&value.range))
    };
    // A description that is not indented reads as more names.
    let is_entry = |value: &ReturnValue| !get_type(value).is_empty();
    actual_count != names.len()
        && values.iter().all(is_entry)
        && !values.iter().any(may_be_group)
        && (actual_count > names.len() || !values.iter().any(may_be_absent))
}

/// The expressions that the function returns or yields, without `None`.
fn list_results<'a>(context: &DocstringContext<'a>, verb: &str) -> Vec<&'a Expr> {
    let get_operand = |expression: &'a Expr| {
        if let ExprKind::Yield(value) = &expression.kind { value.as_deref() } else { None }
    };
    let mut results: Vec<&Expr> = match verb {
        "returns" => context.get_body().iter_returned_values().collect(),
        _ => context.get_body().list_yields().into_iter().filter_map(get_operand).collect(),
    };
    results.retain(|result| result.kind != ExprKind::None);
    results
}

/// The section names a class, and the function, which has no annotation, constructs an unrelated one.
fn check_class(context: &DocstringContext<'_>, section: &ReturnsSection) -> Option<Diagnostic> {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    let range = section.documented_type.as_ref().filter(|_| context.get_return_annotation().is_none())?;
    let alternatives = docstring.parse_type(range)?;
    let mut classes = alternatives.iter().filter(|it| it.category == TypeCategory::Class);
    let (Some(documented), None) = (classes.next(), classes.next()) else { return None };
    let (body, name) = (context.get_body(), get_last_segment(docstring.slice_text(&documented.name)));
    if definition.module[body.get_span()].contains(name) {
        return None;
    }
    let mut constructed = None;
    for value in
        body.iter_returned_values().filter(|value| !matches!(value.kind, ExprKind::None | ExprKind::Tuple(_)))
    {
        let callee = value.as_call()?.0;
        let is_capitalized = get_last_segment(&callee.format_dotted_name()?).starts_with(char::is_uppercase);
        let class =
            is_capitalized.then(|| semantic.resolve_expression(definition, callee))?.as_class()?.clone();
        if constructed.get_or_insert((class.clone(), value.span)).0 != class {
            return None;
        }
    }
    let (class, span) = constructed?;
    // `__new__` or a metaclass may create an instance of another class.
    let has_new = semantic
        .compute_mro(&class)
        .items
        .iter()
        .filter_map(|base| base.as_class())
        .any(|it| !it.find_bindings("__new__").is_empty());
    let documented_class = resolve_documented_class(context, docstring.slice_text(&documented.name))?;
    if has_new
        || semantic.may_intercept_arguments(&class)
        || may_be_related_classes(context, &documented_class, &class)
    {
        return None;
    }
    let message = format!(
        "the docstring says that `{}` returns `{name}`, but it returns `{}`",
        definition.get_name(),
        class.get_name()
    );
    let diagnostic = context.create_diagnostic(Rule::ReturnsMismatch, &documented.name, None, message);
    Some(diagnostic.with_related(definition.module.get_source(), span, "returned here"))
}

//! `missing-returns`: a docstring does not describe what the function returns or yields.

use super::DocstringContext;
use crate::diagnostic::Diagnostic;
use crate::docstring::split_words;
use crate::registry::Rule;
use crate::syntax::ast::ExprKind;

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    let first_word = split_words(docstring.value.get_text()).next().unwrap_or_default().trim_end_matches('s');
    if docstring.returns.is_some()
        || docstring.yields.is_some()
        || !docstring.unparsed_lines.is_empty()
        || context.is_one_line()
        || ["return", "yield"].iter().any(|verb| first_word.eq_ignore_ascii_case(verb))
    {
        return;
    }
    let yields = context.get_body().list_yields();
    // A bare `yield` only transfers control, as in a context manager.
    let found = match yields.is_empty() {
        true => context.get_body().find_value_return().map(|span| (span, "returns")),
        false => yields.iter().find(|it| it.kind != ExprKind::Yield(None)).map(|it| (it.span, "yields")),
    };
    let Some((span, verb)) = found else { return };
    let returns_none =
        context.get_return_annotation().is_some_and(|annotation| &definition.module[annotation] == "None");
    if returns_none || definition.get_name() == "__new__" || semantic.is_property(definition) {
        return;
    }
    let message = format!("the docstring does not say what `{}` {verb}", definition.get_name());
    let diagnostic = context.create_diagnostic(Rule::MissingReturns, &context.find_summary(), None, message);
    diagnostics.push(diagnostic.with_related(
        definition.module.get_source(),
        span,
        format!("it {verb} here"),
    ));
}

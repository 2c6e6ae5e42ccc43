//! `missing-raises`: a docstring does not name an exception that the function raises.

use rustc_hash::FxHashSet;

use super::DocstringContext;
use super::raises_mismatch::{find_class_name, may_be_instance_of};
use crate::diagnostic::Diagnostic;
use crate::docstring::split_words;
use crate::registry::Rule;

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    let raised = if context.is_one_line() { Vec::new() } else { semantic.collect_raises(definition) };
    if raised.is_empty() {
        return;
    }
    let docstrings = [docstring].into_iter().chain(context.related_docstring);
    let mut known: FxHashSet<&str> =
        docstrings.clone().flat_map(|it| split_words(it.value.get_text())).collect();
    let documented: FxHashSet<&str> = docstrings
        .flat_map(|it| it.parse_raises().into_iter().map(|entry| it.slice_text(&entry.exception)))
        .collect();
    // It marks a method to override, and is no part of the contract.
    known.insert("NotImplementedError");
    for exception in &raised {
        let Some(name) = find_class_name(exception) else { continue };
        // Cleanup code passes on whatever it catches.
        let is_cleanup = exception.is_reraised && matches!(name, "Exception" | "BaseException");
        if is_cleanup
            || !known.insert(name)
            || documented.iter().any(|base| may_be_instance_of(context, exception, base))
        {
            continue;
        }
        let message =
            format!("`{}` raises `{name}`, which the docstring does not name", definition.get_name());
        let diagnostic =
            context.create_diagnostic(Rule::MissingRaises, &context.find_summary(), None, message);
        let span = definition.module.get_statements()[exception.statement].span;
        diagnostics.push(diagnostic.with_related(definition.module.get_source(), span, "raised here"));
    }
}

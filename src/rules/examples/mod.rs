//! Rules that check the code in examples.

mod example_call;
mod example_syntax;
mod example_unresolved_name;
mod intent;

use std::ops::Range;

use self::example_call::CallSite;
use super::Context;
use super::references::{CandidateReason, UndefinedNames};
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::Docstring;
use crate::docstring::examples::{Example, collect_examples, may_have_examples};
use crate::registry::Rule;
use crate::semantic::{NameUse, SnippetScope};
use crate::source::Span;
use crate::syntax::DefinitionId;
use crate::syntax::snippet::{Snippet, SnippetStatement};

/// A diagnostic may cost as much as its whole statement, so this keeps a long statement linear.
const MAX_USES_PER_STATEMENT: usize = 256;
const MAX_STATEMENTS_BEFORE_IMPORT: usize = 32;

/// One example of a docstring. Spans are ranges of the docstring's value.
struct ExampleContext<'a, 'file> {
    file: &'a Context<'file>,
    names: &'a UndefinedNames<'a, 'file>,
    definition: DefinitionId,
    docstring: &'a Docstring<'a>,
    example: &'a Example,
    snippet: &'a Snippet<'a>,
}

impl ExampleContext<'_, '_> {
    fn get_text(&self, span: Span) -> &str {
        span.slice_text(self.docstring.value.get_text())
    }

    /// Whether a prompt, a language name or an import says that the example is Python.
    fn is_evidently_python(&self) -> bool {
        self.example.is_declared_python || self.has_import()
    }

    fn has_import(&self) -> bool {
        let mut statements = self.snippet.iter_statements().take(MAX_STATEMENTS_BEFORE_IMPORT);
        statements.any(|statement| statement.is_import() && statement.get_error().is_none())
    }

    fn has_escape_sequence(&self, range: Range<usize>) -> bool {
        let text = self.docstring.value.get_text();
        let range = range.start..text.ceil_char_boundary(range.end);
        let source_text = &self.file.module[self.docstring.value.map_to_span(range.clone())];
        source_text.contains('\\') && source_text != &text[range]
    }

    /// Writes `replacement` at each of `spans`.
    fn create_fix(&self, spans: &[Span], replacement: &str, reason: CandidateReason) -> Option<Fix> {
        let edits: Option<Vec<_>> =
            spans.iter().map(|span| self.docstring.value.edit(span.range(), replacement)).collect();
        Some(Fix::new_unsafe(format!("Replace with `{replacement}`"), reason, edits?))
    }

    fn create_diagnostic(&self, rule: Rule, span: Span, name: &str, message: String) -> Diagnostic {
        Diagnostic::new(rule, self.docstring.value.map_to_span(span.range()), message)
            .with_subject(self.file.format_subject(self.definition, name))
    }
}

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let use_shortcuts = context.settings.use_shortcuts;
    let checks_names =
        context.is_enabled(Rule::ExampleUnresolvedName) || context.is_enabled(Rule::ExampleCall);
    let names = &UndefinedNames::new(context);
    let mut previous_clean = None;
    for definition in context.module.iter_definitions() {
        let Some(docstring) = context.get_docstring(definition) else { continue };
        if use_shortcuts && !may_have_examples(docstring) {
            continue;
        }
        let Some(markup) = context.get_markup(definition) else { continue };
        let text = docstring.value.get_text();
        let examples = collect_examples(docstring, markup);
        let Some((first, last)) = examples.first().zip(examples.last()) else { continue };
        // The overloads of a function often repeat its examples.
        let code = &text[first.introduction.start.min(first.range.start)..last.range.end];
        let key = Some((context.module[definition].parent, context.module.get_name(definition), code));
        if use_shortcuts && previous_clean == key {
            continue;
        }
        let previous_count = diagnostics.len();
        // Returns whether its assumptions are right or do not matter.
        let check_examples = |assumes_instances: bool, diagnostics: &mut Vec<Diagnostic>| {
            let mut scope =
                SnippetScope::new(&context.semantic, context.semantic.get_definition(definition), text);
            if assumes_instances {
                scope.assume_own_instances();
            }
            for example in &examples {
                let snippet = &Snippet::parse(text, example.range.clone(), example.kind, use_shortcuts);
                let example_context =
                    ExampleContext { file: context, names, definition, docstring, example, snippet };
                example_syntax::check(&example_context, diagnostics);
                if checks_names {
                    check_names(&example_context, &mut scope, diagnostics);
                }
            }
            diagnostics.len() == previous_count || scope.verify_assumptions()
        };
        if !check_examples(use_shortcuts, diagnostics) {
            diagnostics.truncate(previous_count);
            check_examples(false, diagnostics);
        }
        previous_clean = key.filter(|_| diagnostics.len() == previous_count);
    }
}

fn check_names(
    context: &ExampleContext<'_, '_>,
    scope: &mut SnippetScope<'_, '_>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let base_indent = context.snippet.iter_statements().next().map_or(0, SnippetStatement::get_indent);
    let mut uses = Vec::new();
    for statement in context.snippet.iter_statements() {
        scope.evaluate_statement(statement, statement.get_indent().saturating_sub(base_indent), &mut uses);
        let previous_count = diagnostics.len();
        for name_use in uses.drain(..).take(MAX_USES_PER_STATEMENT) {
            check_use(context, statement, name_use, diagnostics);
        }
        // A line of prose may parse, as `[label][package.name]` does.
        let is_prose = || !statement.starts_like_code() && !context.is_evidently_python();
        if diagnostics.len() > previous_count
            && (is_prose() || intent::is_expected_to_fail(context, statement))
        {
            diagnostics.truncate(previous_count);
        }
    }
    if context.snippet.is_truncated {
        scope.invalidate_names();
    }
}

fn check_use(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    name_use: NameUse<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    use example_unresolved_name::{check_attribute, check_callee, check_import};
    match name_use {
        NameUse::UndefinedImport { import, path, undefined } => {
            diagnostics.extend(check_import(context, statement, import, &path, &undefined));
        }
        NameUse::UndefinedAttribute(attribute) => diagnostics.extend(check_attribute(context, &attribute)),
        NameUse::UndefinedCallee(name) => diagnostics.extend(check_callee(context, name)),
        NameUse::Call { callee, name, call, is_receiver_known } => {
            diagnostics.extend(example_call::check(
                context,
                &CallSite { callee: &callee, name, call, is_receiver_known },
            ));
        }
    }
}

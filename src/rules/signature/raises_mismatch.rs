//! `raises-mismatch`: a Raises entry names another exception than the code raises for its condition.

use rustc_hash::FxHashSet;

use super::DocstringContext;
use super::suggestion::have_same_stem;
use super::tables::TABLES;
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::{RaisesEntry, split_words};
use crate::registry::Rule;
use crate::semantic::{Body, ClassBase, DefinitionRef, RaisedException, is_builtin};
use crate::syntax::StatementKind;
use crate::syntax::ast::{Expr, ExprKind, Stmt};

/// A function with more entries or `raise` statements is not checked: each pair is compared.
const MAX_EXCEPTIONS: usize = 32;
/// How many functions are searched for the documented exception, and how many words are compared.
const MAX_CALLEES: usize = 32;
const MAX_WORDS: usize = 100;

define_unsafe_reasons! {
    enum RaisesFixReason { CodeMayBeWrong => "the exception in the code may be the wrong one", }
}

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let DocstringContext { semantic, docstring, definition, .. } = *context;
    let (entries, module, body) = (docstring.parse_raises(), &definition.module, context.get_body());
    let get_name =
        |entry: &RaisesEntry| docstring.slice_text(&entry.exception).rsplit('.').next().unwrap_or_default();
    // An exception that the body names may be raised, or caught and passed on.
    let is_absent = |entry: &&RaisesEntry| !contains_text(&module[body.get_span()], get_name(entry));
    let has_raise = || {
        module.get_statements()[body.get_range()]
            .iter()
            .any(|statement| statement.kind == StatementKind::Raise)
    };
    if entries.is_empty()
        || entries.len() > MAX_EXCEPTIONS
        || !has_raise()
        || !entries.iter().any(|entry| is_absent(&entry))
    {
        return;
    }
    let mut raised = semantic.collect_raises(definition);
    let raise_count = raised.len();
    raised.retain(|exception| {
        let is_undocumented =
            |name| name != "NotImplementedError" && !contains_text(docstring.value.get_text(), name);
        raise_count <= MAX_EXCEPTIONS
            && !exception.is_reraised
// A body that only raises stands in for overrides.
&& exception.statement != body.get_range().start
            && find_class_name(exception).is_some_and(is_undocumented)
            && !entries
                .iter()
                .any(|entry| may_be_instance_of(context, exception, docstring.slice_text(&entry.exception)))
    });
    for entry in entries.iter().filter(is_absent) {
        let description = collect_content_words(docstring.slice_text(&entry.description));
        let scored =
            raised.iter().map(|exception| (count_shared_words(context, &description, exception), exception));
        let Some((shared_count, exception)) = scored.rev().max_by_key(|&(count, _)| count) else { return };
        // A library's own exception often comes from a callee that cannot be resolved, so it needs a closer
        // match.
        let required_count = if is_builtin(get_name(entry)) {
            description.len().div_ceil(2)
        } else {
            (3 * description.len()).div_ceil(4)
        };
        let is_same_condition = shared_count >= description.len().clamp(1, 2).max(required_count);
        let is_only_source =
            || entries.len() == 1 && raised.len() == raise_count && !has_implicit_exceptions(definition);
        let Some(actual) = find_class_name(exception).filter(|_| is_same_condition || is_only_source())
        else {
            continue;
        };
        let documented = get_name(entry);
        if is_raised_by_callee(context, documented) || context.may_change_result() {
            continue;
        }
        let message =
            format!("`{}` raises `{actual}` in this case, not `{documented}`", definition.get_name());
        let edit = docstring.value.edit(entry.exception.clone(), actual);
        let fix = edit.map(|edit| {
            Fix::new_unsafe(format!("Write `{actual}`"), RaisesFixReason::CodeMayBeWrong, [edit])
        });
        let diagnostic =
            context.create_diagnostic(Rule::RaisesMismatch, &entry.exception, Some(documented), message);
        diagnostics.push(
            diagnostic
                .with_related(
                    module.get_source(),
                    module.get_statements()[exception.statement].span,
                    "raised here",
                )
                .with_fix(fix),
        );
    }
}

fn contains_text(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

/// `None` for a variable or a helper's result, which may be any exception.
pub(super) fn find_class_name<'a>(exception: &RaisedException<'a>) -> Option<&'a str> {
    let (ExprKind::Name(name) | ExprKind::Attribute(_, name)) = &exception.expression.kind else {
        return None;
    };
    let is_capitalized = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    (exception.class.as_class().is_some() || exception.class.as_symbol().is_none() && is_capitalized)
        .then_some(name)
}

/// Whether `exception` may derive from the class that the docstring calls `documented`.
pub(super) fn may_be_instance_of(
    context: &DocstringContext<'_>,
    exception: &RaisedException<'_>,
    documented: &str,
) -> bool {
    let semantic = context.semantic;
    let name = documented.rsplit('.').next().unwrap_or(documented);
    let base = semantic.resolve_name(context.definition, documented);
    // `OSError(errno.ENOENT, ...)` creates a subclass.
    if exception.class.as_external() == Some("builtins.OSError")
        && semantic.is_subclass(&base, &exception.class) == Some(true)
    {
        return true;
    }
    if base.is_bound() {
        return semantic.is_subclass(&exception.class, &base) != Some(false);
    }
    // The file need not import the base class.
    let may_be_named = |base: &ClassBase| match base {
        ClassBase::Class(class) => class.get_name() == name,
        ClassBase::External(external) => !external.starts_with("builtins."),
        ClassBase::Unknown(..) => true,
    };
    match exception.class.as_class() {
        Some(class) => semantic.compute_mro(class).items.iter().any(may_be_named),
        None => !exception.class.as_external().is_some_and(|external| external.starts_with("builtins.")),
    }
}

fn collect_content_words(text: &str) -> Vec<String> {
    let parts = split_words(text)
        .flat_map(|word| word.split('_'))
        .filter(|word| !word.is_empty() && !TABLES.stop_words.contains(word));
    let mut words: Vec<String> = parts.take(MAX_WORDS).map(str::to_lowercase).collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// How many words of `description` the `raise` statement and its innermost conditions have.
fn count_shared_words(
    context: &DocstringContext<'_>,
    description: &[String],
    exception: &RaisedException<'_>,
) -> usize {
    let module = &context.definition.module;
    let headers = context.get_body().list_enclosing_headers(exception.statement);
    let statements = headers.into_iter().rev().take(2).chain([exception.statement]);
    let words: Vec<String> =
        statements.flat_map(|id| collect_content_words(&module[module.get_statements()[id].span])).collect();
    description.iter().filter(|word| words.iter().any(|other| have_same_stem(word, other))).count()
}

/// Whether anything but a `raise` statement may raise: a call, a subscript or arithmetic.
fn has_implicit_exceptions(function: &DefinitionRef) -> bool {
    let may_raise = |expression: &Expr| match &expression.kind {
        ExprKind::Call(callee, _) => {
            !matches!(callee.as_name(), Some("isinstance" | "len" | "callable" | "hasattr"))
        }
        ExprKind::Binary(_, operator, _) => matches!(*operator, "/" | "//" | "%"),
        kind => matches!(
            kind,
            ExprKind::Subscript(..) | ExprKind::Attribute(..) | ExprKind::Await(_) | ExprKind::Unknown
        ),
    };
    Body::new(function).get_range().map(|id| function.module.get_stmt(id)).any(|stmt| match stmt {
        Stmt::Raise(..) => false,
        Stmt::Assert(..) | Stmt::Import(_) | Stmt::ImportFrom { .. } | Stmt::Unknown => true,
        _ => stmt.find_expression(may_raise).is_some(),
    })
}

/// Whether a function that the definition calls directly raises an exception called `name`.
fn is_raised_by_callee(context: &DocstringContext<'_>, name: &str) -> bool {
    let semantic = context.semantic;
    let mut functions = vec![context.definition.clone()];
    #[expect(clippy::mutable_key_type, reason = "a definition hashes by its address")]
    let mut seen: FxHashSet<DefinitionRef> = functions.iter().cloned().collect();
    for index in 0..MAX_CALLEES {
        let Some(function) = functions.get(index).cloned() else { break };
        let has_name = |expression: &Expr| match &expression.kind {
            ExprKind::Name(it) | ExprKind::Attribute(_, it) => it == name,
            _ => false,
        };
        let raises_it =
            |stmt: &Stmt| matches!(stmt, Stmt::Raise(..)) && stmt.find_expression(has_name).is_some();
        if semantic.find_mentions(&function, name).any(|(_, stmt)| raises_it(stmt)) {
            return true;
        }
        let class = function.find_enclosing_class();
        for id in Body::new(&function).get_range().take_while(|_| index == 0) {
            function.module.get_stmt(id).walk(&mut |expression| {
                let callee = expression
                    .as_call()
                    .map(|(callee, _)| semantic.resolve_callee(&function, class.as_ref(), callee));
                functions.extend(
                    callee.and_then(|it| it.as_function().cloned()).filter(|it| seen.insert(it.clone())),
                );
                true
            });
        }
    }
    false
}

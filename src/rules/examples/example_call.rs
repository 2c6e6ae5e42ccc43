//! `example-call`: a call in an example does not bind to the callee's signature.

use std::rc::Rc;

use super::ExampleContext;
use crate::diagnostic::{Confidence, Diagnostic};
use crate::registry::Rule;
use crate::rules::references::{CandidateReason, add_candidates, is_likely_misspelling};
use crate::semantic::{
    BindError, Body, DataclassKind, DecoratorEffect, DefinitionRef, SemanticModel, Signature,
};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::snippet::{Call, SnippetKind};
use crate::syntax::{DefinitionId, ParameterKind, Prefilter};

/// A function with more overloads is not checked, since each call would cost them all.
const MAX_OVERLOADS: usize = 32;
const MAX_ERRORS_PER_CALL: usize = 16;
const MAX_KWARGS_STATEMENTS: usize = 64;
const MAX_STATEMENTS_BEFORE_OUTPUT: usize = 32;

/// Why a call that does not bind is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    /// A metaclass receives the arguments, as that of an enumeration does.
    Metaclass,
    /// A decorator may take or supply the argument.
    Decorator,
    /// A decorator of the class gives it another constructor.
    ReplacedConstructor,
    /// A positional argument may stand for `self`.
    UnknownReceiver,
    /// A comment between the parentheses stands for omitted arguments.
    OmittedArguments,
    /// A fragment with no prompt and no import shows only the optional arguments that its text explains.
    Excerpt,
    /// An example with no output sketches a call of something else than its subject, with no required argument.
    Sketch,
    /// A block that is not marked as Python may show a formula or a signature.
    Notation,
    /// `>>> name()` alone on its line names the function, as in an index.
    Mention,
    /// `__new__` may handle the call without `__init__`, and a TypedDict checks nothing.
    LenientConstructor,
}

pub struct CallSite<'a> {
    pub callee: &'a DefinitionRef,
    pub name: Span,
    pub call: Call<'a>,
    pub is_receiver_known: bool,
}

pub fn check(context: &ExampleContext<'_, '_>, site: &CallSite<'_>) -> Vec<Diagnostic> {
    let semantic = &context.file.semantic;
    let Some(signature) = semantic.get_signature(site.callee) else { return Vec::new() };
    let arguments = site.call.collect_arguments();
    let Some((signature, errors)) = bind_best_overload(semantic, site.callee, signature, &arguments) else {
        return Vec::new();
    };
    let errors = errors
        .iter()
        .take(MAX_ERRORS_PER_CALL)
        .filter(|error| find_exemption(context, site, &signature, &arguments, error).is_none());
    errors.map(|error| create_diagnostic(context, site, &signature, &arguments, error)).collect()
}

/// The signature with the fewest errors, and those errors. An implementation that takes `*args` and
/// `**kwargs` leaves the parameters to its overloads.
fn bind_best_overload(
    semantic: &SemanticModel<'_>,
    callee: &DefinitionRef,
    signature: Rc<Signature>,
    arguments: &[Argument],
) -> Option<(Rc<Signature>, Vec<BindError>)> {
    let needs_overloads = |function: &&DefinitionRef| {
        signature.find_variadic(ParameterKind::VarPositional).is_some()
            && signature.find_variadic(ParameterKind::VarKeyword).is_some()
            || semantic.is_overload(function)
    };
    let overloads =
        signature.functions.first().filter(needs_overloads).map(|function| semantic.list_overloads(function));
    let Some(overloads) = overloads.filter(|overloads| !overloads.is_empty()) else {
        let errors = bind_with_forwarding(semantic, callee, &signature, arguments);
        return Some((signature, errors));
    };
    if overloads.len() > MAX_OVERLOADS {
        return None;
    }
    let mut failures = Vec::new();
    for overload in &overloads {
        let signature = semantic.get_signature(overload)?;
        let errors = signature.bind_arguments(arguments);
        errors.first()?;
        failures.push((signature, errors));
    }
    let (overload, mut errors) = failures.into_iter().min_by_key(|(_, errors)| errors.len())?;
    // Overloads need not list all that the implementation accepts.
    if !signature.functions.first().is_some_and(|function| enforces_overloads(semantic, function)) {
        errors.retain(|error| {
            let BindError::UnknownKeyword { name, .. } = error else { return false };
            overload.iter_parameters().any(|parameter| is_likely_misspelling(name, parameter.get_name()))
        });
    }
    Some((overload, errors))
}

/// Whether `function` is only a declaration, or passes `**kwargs` to a sibling that takes no other keywords.
fn enforces_overloads(semantic: &SemanticModel<'_>, function: &DefinitionRef) -> bool {
    let is_closed_sibling = |name: &str| {
        let sibling = semantic.resolve_name(&function.get_parent(), name);
        let signature = sibling.as_function().and_then(|sibling| semantic.get_signature(sibling));
        signature.is_some_and(|signature| signature.find_variadic(ParameterKind::VarKeyword).is_none())
    };
    let is_forwarding_call = |expression: &Expr| {
        let Some((callee, [.., Argument::Unpacked(_)])) = expression.as_call() else { return false };
        matches!(&callee.kind, ExprKind::Name(name) | ExprKind::Attribute(_, name) if is_closed_sibling(name))
    };
    let mut statements = Body::new(function).find_statements(Prefilter::Text("**"));
    semantic.is_overload(function)
        || statements.any(|(_, statement)| statement.find_expression(is_forwarding_call).is_some())
}

/// Also rejects a keyword that `**kwargs` takes, if no function that it is forwarded to does.
fn bind_with_forwarding(
    semantic: &SemanticModel<'_>,
    callee: &DefinitionRef,
    signature: &Signature,
    arguments: &[Argument],
) -> Vec<BindError> {
    let has_kwargs = signature.find_variadic(ParameterKind::VarKeyword).is_some();
    let find_error = |argument: &Argument| {
        let Argument::Keyword { name, name_span, .. } = argument else { return None };
        let keywords = signature.find_index(name).is_none().then(|| semantic.collect_keywords(callee))?;
        (keywords.is_complete && keywords.items.iter().all(|keyword| *keyword.name != **name))
            .then(|| BindError::UnknownKeyword { name: name.clone(), span: *name_span })
    };
    let errors: Vec<BindError> = arguments.iter().filter(|_| has_kwargs).filter_map(find_error).collect();
    if errors.is_empty() { signature.bind_arguments(arguments) } else { errors }
}

fn find_exemption(
    context: &ExampleContext<'_, '_>,
    site: &CallSite<'_>,
    signature: &Signature,
    arguments: &[Argument],
    error: &BindError,
) -> Option<Exemption> {
    let (semantic, callee) = (&context.file.semantic, site.callee);
    if callee.is_class()
        && (semantic.may_intercept_arguments(callee) || semantic.collect_enum_members(callee).is_some())
    {
        return Some(Exemption::Metaclass);
    }
    if callee.is_class() && semantic.may_replace_constructor(callee) {
        return Some(Exemption::ReplacedConstructor);
    }
    let mut definitions = signature.functions.iter().chain([callee]);
    if definitions.any(|definition| may_decorator_prevent(semantic, definition, signature, error)) {
        return Some(Exemption::Decorator);
    }
    if matches!(error, BindError::UnknownKeyword { .. }) {
        return None;
    }
    let has_positional = matches!(arguments.first(), None | Some(Argument::Positional(_)));
    if has_positional && !context.is_evidently_python() {
        return Some(Exemption::Notation);
    }
    if arguments.is_empty() && is_whole_line(context, site) {
        return Some(Exemption::Mention);
    }
    let has_new = callee.is_class()
        && semantic.resolve_member(&callee.clone().into(), "__new__").as_function().is_some();
    let is_handled_by_new =
        has_new && signature.functions.iter().all(|function| function.get_name() != "__new__");
    if signature.functions.len() > 1
        || is_handled_by_new
        || signature.generator == Some(DataclassKind::TypedDict)
    {
        return Some(Exemption::LenientConstructor);
    }
    if !site.is_receiver_known {
        return Some(Exemption::UnknownReceiver);
    }
    if matches!(error, BindError::MissingArguments(_)) && site.call.has_comment() {
        return Some(Exemption::OmittedArguments);
    }
    let is_fragment = context.example.kind == SnippetKind::Script && !context.has_import();
    let lacks_all_required = matches!(error, BindError::MissingArguments(names)
        if names.len() == signature.iter_parameters().filter(|parameter| parameter.is_required).count());
    if is_fragment && lacks_all_required && !arguments.is_empty() {
        return Some(Exemption::Excerpt);
    }
    if lacks_all_required && !is_subject(context, callee) && !shows_output(context) {
        return Some(Exemption::Sketch);
    }
    None
}

/// Whether `callee` is the documented definition, a method of the documented class, or the class of the
/// documented constructor.
fn is_subject(context: &ExampleContext<'_, '_>, callee: &DefinitionRef) -> bool {
    let semantic = &context.file.semantic;
    let documented = semantic.get_definition(context.definition);
    let is_member = || {
        semantic.resolve_member(&documented.clone().into(), callee.get_name()).as_function() == Some(callee)
    };
    *callee == documented
        || documented.is_class() && is_member()
        || documented.get_name() == "__init__" && documented.get_parent() == *callee
}

fn shows_output(context: &ExampleContext<'_, '_>) -> bool {
    let mut statements = context.snippet.iter_statements().take(MAX_STATEMENTS_BEFORE_OUTPUT);
    statements.any(|statement| statement.get_output().is_some())
}

fn is_whole_line(context: &ExampleContext<'_, '_>, site: &CallSite<'_>) -> bool {
    let text = context.docstring.value.get_text();
    text[..site.name.start()].ends_with(">>> ")
        && text[site.call.get_span().end()..].starts_with('\n')
        && site.callee.id != context.definition
}

/// A decorator of the project can take a keyword only if its arguments, its file or a helper's file mention it.
/// Any other decorator may take any keyword, but hardly one that nearly spells a parameter.
fn may_decorator_prevent(
    semantic: &SemanticModel<'_>,
    definition: &DefinitionRef,
    signature: &Signature,
    error: &BindError,
) -> bool {
    if semantic.get_decorator_effect(definition) != DecoratorEffect::MayChangeAnything {
        return false;
    }
    let BindError::UnknownKeyword { name, .. } = error else { return true };
    let is_keyword = |expression: &Expr| match &expression.kind {
        ExprKind::Call(_, arguments) => arguments.iter().any(|argument| is_keyword_argument(argument, name)),
        _ => expression.as_name().or(expression.as_str()) == Some(name),
    };
    let has_keyword = |statement: &Stmt| statement.find_expression(is_keyword).is_some();
    let module = &definition.module;
    module.get_decorator_range(definition.id).any(|id| has_keyword(module.get_stmt(id)))
        || semantic.resolve_decorators(definition).any(|(_, decorator)| match decorator.as_definition() {
            Some(function) => {
                let file = function.with_id(DefinitionId::MODULE);
                let is_mentioned_in = |file: &DefinitionRef| {
                    semantic.find_mentions(file, name).any(|(_, statement)| has_keyword(statement))
                };
                is_mentioned_in(&file)
                    || collect_kwargs_receivers(semantic, &file).iter().any(is_mentioned_in)
            }
            None => {
                semantic.get_resolved_decorator_effect(&decorator) == DecoratorEffect::MayChangeAnything
                    && !signature
                        .iter_parameters()
                        .any(|parameter| is_likely_misspelling(name, parameter.get_name()))
            }
        })
}

/// The files of the functions to which `file` passes its `kwargs` as a dict, and which may remove keys.
fn collect_kwargs_receivers(semantic: &SemanticModel<'_>, file: &DefinitionRef) -> Vec<DefinitionRef> {
    let is_dict = |argument: &Argument| {
        !matches!(argument, Argument::Unpacked(_)) && argument.get_value().as_name() == Some("kwargs")
    };
    let mut receivers = Vec::new();
    for (_, statement) in semantic.find_mentions(file, "kwargs").take(MAX_KWARGS_STATEMENTS) {
        statement.walk(&mut |expression| {
            if let Some((callee, _)) =
                expression.as_call().filter(|(_, arguments)| arguments.iter().any(is_dict))
            {
                let callee = semantic.resolve_expression(file, callee);
                receivers.extend(callee.as_function().map(|function| function.with_id(DefinitionId::MODULE)));
            }
            true
        });
    }
    receivers
}

fn is_keyword_argument(argument: &Argument, keyword: &str) -> bool {
    matches!(argument, Argument::Keyword { name, .. } if name == keyword)
}

fn create_diagnostic(
    context: &ExampleContext<'_, '_>,
    site: &CallSite<'_>,
    signature: &Signature,
    arguments: &[Argument],
    error: &BindError,
) -> Diagnostic {
    let callee = site.callee.module.get_qualified_name(site.callee.id);
    let (span, subject, cause) = match error {
        BindError::UnknownKeyword { name, span } => {
            (*span, name.as_str(), format!("has no parameter `{name}`"))
        }
        BindError::PositionalOnlyAsKeyword { name, span } => {
            (*span, &**name, format!("takes `{name}` only by position"))
        }
        BindError::MultipleValues { name, span } => {
            (*span, &**name, format!("gets `{name}` both by position and by keyword"))
        }
        BindError::TooManyPositional { expected, span } => {
            let suffix = if *expected == 1 { "" } else { "s" };
            (*span, site.callee.get_name(), format!("takes at most {expected} positional argument{suffix}"))
        }
        BindError::MissingArguments(names) => (
            site.name.extend_to(site.call.get_span()),
            &*names[0],
            format!("requires `{}`", names.join("`, `")),
        ),
    };
    let message = format!("invalid call in the example: `{callee}` {cause}");
    let declaration = signature.functions.first().unwrap_or(site.callee);
    let diagnostic = context.create_diagnostic(Rule::ExampleCall, span, subject, message).with_related(
        declaration.module.get_source(),
        declaration.module[declaration.id].name,
        "the signature",
    );
    let BindError::UnknownKeyword { name, .. } = error else {
        // An example may leave out the arguments that do not matter to it.
        return diagnostic
            .with_confidence(Confidence::low_if(matches!(error, BindError::MissingArguments(_))));
    };
    let forwarded = context.file.semantic.collect_keywords(site.callee);
    let parameters = signature.iter_parameters().filter(|parameter| !parameter.is_variadic());
    let keywords = parameters
        .map(|parameter| parameter.get_name())
        .chain(forwarded.items.iter().map(|keyword| &*keyword.name));
    let mut near_names = context.names.find_near_names(name, keywords);
    let is_passed = |keyword: &String| {
        let positional_count =
            arguments.iter().take_while(|argument| matches!(argument, Argument::Positional(_))).count();
        signature
            .find_index(keyword)
            .is_some_and(|index| index < positional_count && signature.get_parameter(index).is_positional())
            || arguments.iter().any(|argument| is_keyword_argument(argument, keyword))
    };
    near_names.retain(|keyword| !is_passed(keyword));
    let create_fix = |keyword: String| {
        let fix = context.create_fix(&[span], &keyword, CandidateReason::NearSpelling);
        (keyword, fix)
    };
    add_candidates(diagnostic, near_names.into_iter().map(create_fix))
}

//! `misspelled-name` for "If `limit` is None" in a function that has no `limit`, beside one that has.
//!
//! The sentence was copied from that function, or the parameter was removed.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::phrase::{PARTICIPLES, Phrase};
use super::scope::iter_parameters;
use crate::diagnostic::Diagnostic;
use crate::docstring::markup::{BlockKind, InlineKind};
use crate::docstring::{Docstring, split_words};
use crate::registry::Rule;
use crate::rules::Context;
use crate::semantic::DecoratorEffect;
use crate::source::is_word_character;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{DefinitionId, DefinitionKind, ParsedModule};

const MIN_NAME_LENGTH: usize = 3;
/// Each suspect name costs a search of its docstring.
const MAX_NAMES_PER_DOCSTRING: usize = 16;
const MAX_SIBLINGS: usize = 8;
const CONJUNCTIONS: [&str; 3] = ["if", "unless", "when"];
const CONSTANTS: [&str; 3] = ["False", "None", "True"];

static VERB: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(" is "));

/// Why a condition may rightly name something that is not a parameter.
enum Exemption {
    NotProse,
    /// The sentence is about another object, or about an earlier version.
    Foreign,
    /// An entry or an earlier sentence introduces the name.
    Introduced,
    /// A property or a constructor describes the state of its object.
    NoArguments,
    /// A private helper describes the arguments of its caller.
    Helper,
    /// `*args`, `**kwargs` or a decorator may take the name.
    OpenSignature,
    /// The name is the function, a variable of its body or its module, or a member of its class.
    InScope,
}

/// For each parameter name, the functions of a scope that have it.
type ParameterIndex<'a> = FxHashMap<&'a str, Vec<DefinitionId>>;

pub(super) fn check_conditions(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let module: &ParsedModule = context.module;
    let mut indexes: FxHashMap<DefinitionId, ParameterIndex<'_>> = FxHashMap::default();
    for id in module.iter_definitions().filter(|&id| module[id].kind == DefinitionKind::Function) {
        let Some(docstring) = context.get_docstring(id) else { continue };
        for range in iter_condition_subjects(docstring.value.get_text()).take(MAX_NAMES_PER_DOCSTRING) {
            let (name, parent) = (docstring.slice_text(&range), module[id].parent);
            if iter_parameters(module, id).any(|parameter| parameter == name) {
                continue;
            }
            let index = indexes.entry(parent).or_insert_with(|| index_parameters(module, parent));
            let Some(sibling) =
                index.get(name).and_then(|siblings| find_source(module, id, docstring, siblings))
            else {
                continue;
            };
            if find_exemption(context, id, docstring, &range).is_some() {
                continue;
            }
            let (function, sibling_name) = (module.get_name(id), module.get_name(sibling));
            let message = format!("`{name}` is not a parameter of `{function}`, but of `{sibling_name}`");
            diagnostics.push(
                Diagnostic::new(Rule::MisspelledName, docstring.value.map_to_span(range), message)
                    .with_subject(context.format_subject(id, name))
                    .with_related(
                        module.get_source(),
                        module[sibling].name,
                        "this function has the parameter",
                    ),
            );
        }
    }
}

/// The name in each "if name is given" and "when `name` is not None".
fn iter_condition_subjects(text: &str) -> impl Iterator<Item = Range<usize>> {
    VERB.find_iter(text.as_bytes()).filter_map(move |offset| {
        let predicate = text[offset + " is ".len()..].trim_start_matches("not ").trim_start_matches('`');
        let starts_with_word = |word: &&str| {
            predicate.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_word_character))
        };
        CONSTANTS.iter().chain(&PARTICIPLES).any(starts_with_word).then_some(())?;
        let head = text[..offset].trim_end_matches('`');
        let range = head.trim_end_matches(is_word_character).len()..head.len();
        let before = text[..range.start].trim_end_matches('`').strip_suffix([' ', '\n'])?.trim_end();
        let conjunction = &before[before.trim_end_matches(is_word_character).len()..];
        let is_condition = CONJUNCTIONS.iter().any(|word| word.eq_ignore_ascii_case(conjunction));
        (is_condition && range.len() >= MIN_NAME_LENGTH).then_some(range)
    })
}

fn index_parameters(module: &ParsedModule, scope: DefinitionId) -> ParameterIndex<'_> {
    let mut index = ParameterIndex::default();
    for function in module.iter_children(scope) {
        for name in iter_parameters(module, function) {
            index.entry(name).or_default().push(function);
        }
    }
    index
}

/// The first of `siblings` that shares a parameter with the function `id`, and so may have been copied.
/// `None` if the docstring names one of them, since the condition is then about that function.
fn find_source(
    module: &ParsedModule,
    id: DefinitionId,
    docstring: &Docstring<'_>,
    siblings: &[DefinitionId],
) -> Option<DefinitionId> {
    let siblings = &siblings[..siblings.len().min(MAX_SIBLINGS)];
    let parameters: FxHashSet<&str> =
        iter_parameters(module, id).filter(|name| !matches!(*name, "self" | "cls")).collect();
    let is_named = |&sibling: &DefinitionId| {
        let name = module.get_name(sibling);
        name.contains('_') && split_words(docstring.value.get_text()).any(|word| word == name)
    };
    let shares_parameter =
        |&sibling: &DefinitionId| iter_parameters(module, sibling).any(|name| parameters.contains(name));
    siblings.iter().copied().find(shares_parameter).filter(|_| !siblings.iter().any(is_named))
}

fn find_exemption(
    context: &Context<'_>,
    id: DefinitionId,
    docstring: &Docstring<'_>,
    range: &Range<usize>,
) -> Option<Exemption> {
    let (text, name, semantic) = (docstring.value.get_text(), docstring.slice_text(range), &context.semantic);
    let markup = context.get_markup(id)?;
    if markup.find_block(range.start).is_none_or(|block| block.kind != BlockKind::Prose)
        || markup
            .find_inline(range.start)
            .is_some_and(|inline| !matches!(inline.kind, InlineKind::Code { .. }))
    {
        return Some(Exemption::NotProse);
    }
    if Phrase::new(text, range).mentions_history() {
        return Some(Exemption::Foreign);
    }
    if split_words(&text[..range.start]).any(|word| word == name)
        || docstring.entries.iter().any(|entry| docstring.slice_text(&entry.name) == name)
    {
        return Some(Exemption::Introduced);
    }
    let function = semantic.get_definition(id);
    let Some(signature) = semantic.get_signature(&function) else { return Some(Exemption::OpenSignature) };
    if function.get_name() == "__init__" || semantic.is_property(&function) {
        return Some(Exemption::NoArguments);
    }
    if function.get_name().starts_with('_') && !function.get_name().ends_with("__") {
        return Some(Exemption::Helper);
    }
    if signature.iter_parameters().any(|parameter| parameter.is_variadic())
        || semantic.get_decorator_effect(&function) == DecoratorEffect::MayChangeAnything
        || !semantic.list_overloads(&function).is_empty()
    {
        return Some(Exemption::OpenSignature);
    }
    let is_name = |expression: &Expr| match &expression.kind {
        ExprKind::Name(other) | ExprKind::Attribute(_, other) => other == name,
        _ => expression.as_str() == Some(name),
    };
    let is_in_class = function.find_enclosing_class().is_some_and(|class| {
        semantic.collect_keywords(&class).items.iter().any(|keyword| *keyword.name == *name)
            || semantic.resolve_member(&class.into(), name).is_bound()
    });
    let is_in_scope = is_in_class
        || !context.module.find_bindings(DefinitionId::MODULE, name).is_empty()
        || semantic
            .find_mentions(&function, name)
            .any(|(_, statement)| statement.find_expression(is_name).is_some());
    is_in_scope.then_some(Exemption::InScope)
}

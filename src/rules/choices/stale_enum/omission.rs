//! Decides whether a list has reason to omit a value that the code allows.

use super::safety::UnsafeListEdit;
use super::spelling::is_alternative_spelling;
use crate::docstring::choices::{Item, ValueList, get_class_family};
use crate::docstring::{Docstring, Role, split_words};
use crate::rules::Context;
use crate::rules::choices::DocumentedChoices;
use crate::rules::choices::difference::Difference;
use crate::semantic::{AllowedValue, AllowedValues, DefinitionRef, Origin, OriginKind, TypeUser};
use crate::syntax::StatementKind;
use crate::syntax::ast::Expr;

/// Only this many items are searched for an alternative spelling, since the search is quadratic.
const MAX_COMPARED_SPELLINGS: usize = 32;
const MAX_COMPARED_MEMBERS: usize = 256;
/// A list that omits more values of a broad type or of a check has selected the ones to show.
const MAX_FORGOTTEN_VALUES: usize = 6;
const MAX_REMARK_BYTES: usize = 400;
const DISCOURAGING_STEMS: [&str; 8] =
    ["deprecat", "legacy", "obsolete", "alias", "internal", "backward", "do not use", "no longer"];

/// Why a list need not have a member.
pub(super) enum Exemption {
    Secondary,
    AlternativeSpelling,
    /// Its comment or docstring says that it is deprecated or internal.
    Remark,
    /// A message of the function that checks it says that it is deprecated.
    DeprecationMessage,
    /// The function's check lets it pass, but only the listed values have a branch.
    Unhandled,
    /// The list has no value of its Literal, as with `Literal["auto"] | list[Literal["a", "b"]]`.
    OtherAlternative,
}

pub(super) fn find_exemption(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
    member: &AllowedValue,
) -> Option<Exemption> {
    if member.is_secondary {
        return Some(Exemption::Secondary);
    }
    // Each member of an Enum has its own meaning, unless it is an alias.
    if let (None, Some(value)) = (&member.name, &member.value) {
        let is_allowed =
            |listed: &str| allowed.members.iter().any(|other| other.value.as_deref() == Some(listed));
        let mut values = choices.iter_values().take(MAX_COMPARED_SPELLINGS);
        if values.any(|listed| is_alternative_spelling(listed, value) && is_allowed(listed)) {
            return Some(Exemption::AlternativeSpelling);
        }
    }
    if has_discouraging_remark(allowed, member) {
        return Some(Exemption::Remark);
    }
    let (origin_index, value) = (member.location.0, member.value.as_deref()?);
    match &allowed.origins[origin_index] {
        Origin { kind: OriginKind::Guard, scope, .. } => find_guard_exemption(context, choices, scope, value),
        Origin { kind: OriginKind::Literal, .. } if allowed.origins.len() > 1 => {
            let is_listed = |other: &AllowedValue| {
                let mut values = choices.iter_values().take(MAX_COMPARED_SPELLINGS);
                other.location.0 == origin_index
                    && values.any(|listed| other.value.as_deref() == Some(listed))
            };
            let is_described = allowed.members.iter().take(MAX_COMPARED_MEMBERS).any(is_listed);
            (!is_described).then_some(Exemption::OtherAlternative)
        }
        _ => None,
    }
}

fn find_guard_exemption(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    function: &DefinitionRef,
    value: &str,
) -> Option<Exemption> {
    let iter_mentions = |value: &str| {
        let word = split_words(value).next().unwrap_or_default();
        context.semantic.find_mentions(function, word).map(|(_, statement)| statement)
    };
    let is_deprecation = |expression: &Expr| {
        expression.as_str().is_some_and(|text| {
            let notice = text.split_once("deprecated").map_or("", |(subject, _)| subject);
            split_words(notice).any(|word| word == value)
        })
    };
    if iter_mentions(value).any(|statement| statement.find_expression(is_deprecation).is_some()) {
        return Some(Exemption::DeprecationMessage);
    }
    let count_uses = |value: &str| {
        let is_value = |expression: &Expr| expression.as_str() == Some(value);
        iter_mentions(value).filter(|statement| statement.find_expression(is_value).is_some()).count()
    };
    let is_in_check = |listed: &str| {
        iter_mentions(value).any(|statement| {
            [value, listed]
                .iter()
                .all(|&it| statement.find_expression(|other| other.as_str() == Some(it)).is_some())
        })
    };
    let mut listed = choices.iter_values().take(MAX_COMPARED_SPELLINGS);
    (count_uses(value) == 1 && listed.all(|listed| is_in_check(listed) && count_uses(listed) > 1))
        .then_some(Exemption::Unhandled)
}

fn has_discouraging_remark(allowed: &AllowedValues, member: &AllowedValue) -> bool {
    let (origin_index, span) = member.location;
    let module = &allowed.origins[origin_index].scope.module;
    let (source, comments) = (module.get_source(), module.get_comments());
    let line = source.find_line_number(span.start());
    let index = comments.partition_point(|comment| comment.start() < span.start());
    let trailing = comments.get(index).filter(|comment| source.find_line_number(comment.start()) == line);
    let leading = comments[..index].last().filter(|comment| {
        let starts_line = module.get_text()[..comment.start()].trim_end_matches([' ', '\t']).ends_with('\n');
        starts_line && source.find_line_number(comment.start()) + 1 == line
    });
    let next_statement =
        module.find_statement_before(span.start()).and_then(|id| module.get_statements().get(id + 1));
    let docstring =
        next_statement.filter(|next| member.name.is_some() && next.kind == StatementKind::StringStatement);
    [trailing, leading, docstring.map(|statement| &statement.span)].into_iter().flatten().any(|&remark| {
        let text = &module[remark];
        let text = text[..text.floor_char_boundary(MAX_REMARK_BYTES)].to_lowercase();
        // `INTERNAL` has a docstring about internal things.
        let name = member
            .name
            .as_ref()
            .or(member.value.as_ref())
            .map(|name| name.to_lowercase())
            .unwrap_or_default();
        DISCOURAGING_STEMS.iter().any(|stem| text.contains(stem) && !name.contains(stem))
    })
}

/// Whether a sentence such as "Valid values are" introduces the list.
fn claims_all_values(DocumentedChoices { field, list }: &DocumentedChoices<'_>) -> bool {
    list.is_explicit && field.description.contains(&list.get_range().start)
}

/// Why the field need not list every member of its type.
pub(super) fn find_subset_reason(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
) -> Option<UnsafeListEdit> {
    let [origin] = allowed.origins.as_slice() else { return Some(UnsafeListEdit::SharedType) };
    let DocumentedChoices { field, list } = choices;
    match origin.kind {
        OriginKind::Guard => return Some(UnsafeListEdit::GuardedValue),
        // A Literal often keeps old spellings that a brace list omits on purpose.
        OriginKind::Literal if !claims_all_values(choices) => {
            return Some(UnsafeListEdit::UndocumentedLiteral);
        }
        _ => {}
    }
    let describes_type = field.role == Role::Class || repeats_enum_docstring(choices, origin);
    // No fix of these is safe, so a type from elsewhere is taken as shared without reading the package.
    let (own_path, path) = (context.module.get_source().get_path(), origin.scope.get_path());
    let is_broad = allowed.allows_any_string && path.parent() != own_path.parent()
        || origin.kind == OriginKind::Literal && path != own_path && list.has_notes();
    if !describes_type && (is_broad || !has_one_user(context, origin)) {
        return Some(UnsafeListEdit::SharedType);
    }
    allowed.allows_any_string.then_some(UnsafeListEdit::OpenType)
}

fn repeats_enum_docstring(choices: &DocumentedChoices<'_>, Origin { kind, scope, .. }: &Origin) -> bool {
    let span = scope.module[scope.id].docstring.filter(|_| *kind == OriginKind::Enum);
    span.and_then(|span| scope.module.decode_string(span)).map(Docstring::parse).is_some_and(|docstring| {
        let list = ValueList::parse_prose(docstring.value.get_text(), docstring.prose.clone());
        list.is_some_and(|list| list.iter_values(docstring.value.get_text()).eq(choices.iter_values()))
    })
}

/// Whether one field of the package has the type. The classes that a generator makes for one type,
/// in one directory, count as one class.
fn has_one_user(context: &Context<'_>, origin: &Origin) -> bool {
    let Some(name) = &origin.name else { return true };
    let mut first_key = None;
    let mut classes: Vec<DefinitionRef> = Vec::new();
    context.semantic.check_all_type_users(origin.scope.get_path(), name, |TypeUser { owner, field_name }| {
        let is_constructor =
            owner.is_method() && (owner.get_name().contains("_init") || owner.get_name() == "__new__");
        let owner = if is_constructor { owner.get_parent() } else { owner };
        let key = if owner.is_class() {
            let has_same_name = |other: &&DefinitionRef| other.get_name() == owner.get_name();
            if classes.iter().find(has_same_name).is_some_and(|other| {
                other.get_path().with_extension("") != owner.get_path().with_extension("")
            }) {
                return false;
            }
            classes.push(owner.clone());
            (owner.get_path().with_file_name(""), get_class_family(owner.get_name()).to_owned(), field_name)
        } else {
            (owner.get_path().with_extension(""), owner.module.get_qualified_name(owner.id), field_name)
        };
        *first_key.get_or_insert_with(|| key.clone()) == key
    })
}

/// Whether a field that may accept a subset of its type evidently does.
pub(super) fn is_deliberate_subset(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
    difference: &Difference<'_>,
) -> bool {
    let is_named_literal = |origin: &Origin| origin.kind == OriginKind::Literal && origin.name.is_some();
    let is_broad =
        allowed.origins.iter().any(|origin| is_named_literal(origin) || origin.kind == OriginKind::Guard);
    let omitted_count = difference.get_omitted_indexes().len();
    let lists_most = omitted_count < difference.count_shared()
        && omitted_count <= MAX_FORGOTTEN_VALUES
        && choices.list.items.iter().any(Item::is_quoted);
    if allowed.allows_any_string || is_broad && !lists_most {
        return true;
    }
    // A type that fields share has the values of them all. Unlike a Literal, an Enum cannot be narrowed.
    let may_be_subset = |origin: &&Origin| origin.kind == OriginKind::Enum || !claims_all_values(choices);
    allowed.origins.iter().filter(may_be_subset).any(|origin| !has_one_user(context, origin))
}

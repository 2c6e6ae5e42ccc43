//! Compares a list with the values that the field's annotation, or a check of its value, allows.

use super::create_diagnostic;
use super::omission::{find_exemption, find_subset_reason, is_deliberate_subset};
use super::safety::{UnsafeListEdit, find_restriction, find_text_reason};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::docstring::choices::{Item, ValueList};
use crate::rules::Context;
use crate::rules::choices::DocumentedChoices;
use crate::rules::choices::declared_values::DeclaredValues;
use crate::rules::choices::difference::{
    Difference, ExpectedValue, format_values, is_placeholder, normalize_value,
};
use crate::semantic::{AllowedValue, AllowedValues, OriginKind, Outcome};

/// With more omitted values, the bodies that check the field are not evaluated for each.
const MAX_EVALUATED_VALUES: usize = 64;

pub(super) fn check(
    context: &Context<'_>,
    declared: &mut DeclaredValues<'_, '_>,
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
) -> Option<Diagnostic> {
    let list = &choices.list;
    let mut difference = Difference::new(choices, spell_members(choices, &allowed.members));
    let unmatched: Vec<usize> =
        difference.iter_unmatched().filter(|&index| !is_constant(difference.get_item(index))).collect();
    if !describes_type(allowed, list, difference.count_shared(), unmatched.len()) {
        return None;
    }
    let rejected: Vec<usize> =
        unmatched.iter().copied().filter(|&index| is_rejected(choices, index, allowed)).collect();
    let reports_omissions = list.is_complete && rejected.len() == unmatched.len();
    difference.retain_omitted(|index, _| {
        reports_omissions && find_exemption(context, choices, allowed, &allowed.members[index]).is_none()
    });
    if rejected.is_empty() && difference.get_omitted_indexes().is_empty()
        || declared.is_converted(&choices.field)
    {
        return None;
    }
    // "Only `a` is implemented yet" explains why the check rejects the other values.
    if allowed.origins[0].kind == OriginKind::Guard
        && find_restriction(choices) == Some(UnsafeListEdit::RestrictingProse)
    {
        return None;
    }
    let body_reason = remove_rejected_omissions(declared, choices, allowed, &mut difference);
    let has_omissions = !difference.get_omitted_indexes().is_empty();
    let subset_reason = has_omissions.then(|| find_subset_reason(context, choices, allowed)).flatten();
    if subset_reason.is_some_and(|reason| reason != UnsafeListEdit::OpenType)
        && is_deliberate_subset(context, choices, allowed, &difference)
    {
        difference.retain_omitted(|_, _| false);
    }
    let message = format_message(&difference, &rejected, allowed)?;
    let (confidence, unsafe_reason) = if !rejected.is_empty() {
        (Confidence::High, Some(UnsafeListEdit::RemovesValue))
    } else if let Some(reason) = subset_reason.or(body_reason).or_else(|| find_restriction(choices)) {
        (Confidence::Low, Some(reason))
    } else {
        let reason =
            has_unknown_spelling(choices, allowed, &difference).then_some(UnsafeListEdit::UnknownValue);
        (Confidence::High, reason.or_else(|| find_text_reason(choices, &difference)))
    };
    let origin = &allowed.origins[0];
    let diagnostic = create_diagnostic(context, choices, message)
        .with_related(origin.scope.module.get_source(), origin.span, "the accepted values")
        .with_confidence(confidence)
        .with_fix(difference.build_fix(&rejected, unsafe_reason));
    Some(diagnostic)
}

/// Drops the omitted values that a body rejects or discourages. Returns a reason if it may reject another.
fn remove_rejected_omissions(
    declared: &mut DeclaredValues<'_, '_>,
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
    difference: &mut Difference<'_>,
) -> Option<UnsafeListEdit> {
    let mut may_reject = difference.get_omitted_indexes().len() > MAX_EVALUATED_VALUES;
    if !may_reject {
        let sites = declared.collect_guard_sites(&choices.field);
        difference.retain_omitted(|index, _| {
            let outcome = sites.evaluate_value(&allowed.members[index]);
            may_reject |= outcome == Outcome::Unknown;
            outcome <= Outcome::Unknown
        });
    }
    may_reject.then_some(UnsafeListEdit::MayBeRejected)
}

/// `None` if no item is `rejected` and no value is omitted.
fn format_message(
    difference: &Difference<'_>,
    rejected: &[usize],
    allowed: &AllowedValues,
) -> Option<String> {
    let source = format_source(allowed);
    let omitted = difference.collect_omitted();
    let rejection =
        format!("the list has {}, which {source} does not accept", difference.format_items(rejected));
    match (rejected.is_empty(), omitted.is_empty()) {
        (true, true) => None,
        (true, false) => Some(format!("the list omits {}, which {source} accepts", format_values(&omitted))),
        (false, true) => Some(rejection),
        (false, false) => Some(format!("{rejection}, and omits {}", format_values(&omitted))),
    }
}

pub(super) fn format_source(allowed: &AllowedValues) -> String {
    match allowed.origins.as_slice() {
        [origin] if origin.kind == OriginKind::Guard => format!("the check in `{}`", origin.scope.get_name()),
        [origin] if let Some(name) = &origin.name => format!("`{name}`"),
        _ => "the annotation".into(),
    }
}

/// A list that has little in common with the type may describe something else.
fn describes_type(
    allowed: &AllowedValues,
    list: &ValueList,
    shared_count: usize,
    unmatched_count: usize,
) -> bool {
    // Each subclass of a tagged union repeats the description of the tag, and has one of its values.
    if let ([_], 1, 2..) = (allowed.members.as_slice(), shared_count, unmatched_count) {
        return false;
    }
    if shared_count > 0 {
        return list.is_explicit || shared_count >= unmatched_count;
    }
    let has_only_known_strings =
        allowed.members.iter().all(|member| member.is_string && member.value.is_some());
    allowed.origins[0].kind != OriginKind::Guard
        && list.is_explicit
        && list.is_complete
        && unmatched_count > 0
        && has_only_known_strings
        && list.items.iter().all(Item::is_quoted)
}

fn lists_member_names(choices: &DocumentedChoices<'_>, members: &[AllowedValue]) -> bool {
    let sample: Vec<&str> = choices.iter_values().take(4).collect();
    let is_sampled =
        |spelling: &Option<String>| spelling.as_deref().is_some_and(|text| sample.contains(&text));
    members.iter().filter(|member| is_sampled(&member.name)).count()
        > members.iter().filter(|member| is_sampled(&member.value)).count()
}

/// One value for each member: its name if the list uses names, and otherwise its value.
fn spell_members<'a>(choices: &DocumentedChoices<'_>, members: &'a [AllowedValue]) -> Vec<ExpectedValue<'a>> {
    let uses_names = lists_member_names(choices, members);
    let spell_member = |member: &'a AllowedValue| match (member.name.as_deref(), member.value.as_deref()) {
        (Some(name), value) if uses_names || value.is_none() => {
            ExpectedValue { spelling: name, synonym: value }
        }
        (name, value) => ExpectedValue { spelling: value.unwrap_or_default(), synonym: name },
    };
    members.iter().map(spell_member).collect()
}

fn has_unknown_spelling(
    choices: &DocumentedChoices<'_>,
    allowed: &AllowedValues,
    difference: &Difference<'_>,
) -> bool {
    !lists_member_names(choices, &allowed.members)
        && difference.get_omitted_indexes().iter().any(|&index| allowed.members[index].value.is_none())
}

/// Many lists have `None` or a boolean beside the members.
fn is_constant(value: &str) -> bool {
    matches!(normalize_value(value).as_str(), "none" | "null" | "true" | "false" | "")
}

/// Whether the item is a template such as `layer<N>`.
fn is_pattern(value: &str) -> bool {
    value.contains(['<', '{', '[', '(', '*', '=']) || value.contains("..")
}

fn is_rejected(choices: &DocumentedChoices<'_>, index: usize, allowed: &AllowedValues) -> bool {
    let (item, text) = (&choices.list.items[index], choices.field.get_text());
    let value = &text[item.value.clone()];
    let is_python_string = text[..item.value.start].ends_with(['"', '\'']);
    let has_computed_values = allowed.members.iter().any(|member| member.value.is_none());
    !(allowed.allows_any_string
        || is_pattern(value)
        // A generated setter stores a placeholder in place of a value that it does not know.
        || allowed.origins[0].kind == OriginKind::Guard && is_placeholder(value)
        // Raising is what the value asks for.
        || allowed.origins[0].kind == OriginKind::Guard && matches!(value, "raise" | "error" | "fail")
        || allowed.allows_other_types && !is_python_string
        || has_computed_values && value.contains(char::is_lowercase))
}

//! `stale-enum` for a description that has no list and explains the values one by one.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::safety::UnsafeListEdit;
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::choices::cases::{CaseKind, Run, collect_runs};
use crate::docstring::{FieldDoc, Role};
use crate::registry::Rule;
use crate::rules::Context;
use crate::rules::choices::declared_values::DeclaredValues;
use crate::rules::choices::difference::{format_values, normalize_value};
use crate::semantic::AllowedValues;

pub fn check_cases(context: &Context<'_>, fields: &[&FieldDoc<'_>], diagnostics: &mut Vec<Diagnostic>) {
    let mut declared = DeclaredValues::new(context);
    for field in fields.iter().filter(|field| matches!(field.role, Role::Entry(_) | Role::Attribute)) {
        let mut runs = collect_runs(field.get_text(), field.description.clone());
        runs.retain(|run| !names_other_things(field.get_text(), run));
        if runs.iter().filter(|run| run.case_kind.is_some()).count() < 2
            && runs.iter().all(|run| run.values.len() < 2)
        {
            continue;
        }
        let is_closed = |allowed: &AllowedValues| {
            !allowed.allows_any_string && allowed.members.iter().all(|member| member.value.is_some())
        };
        if let Some(allowed) = declared.find_allowed_values(field).filter(is_closed)
            && !declared.is_converted(field)
        {
            diagnostics.extend(create_diagnostic(
                context,
                field,
                &allowed,
                &find_rejected_values(field.get_text(), &runs, &allowed),
            ));
        }
    }
}

/// Whether the run is a sample ("modes such as 'L'"), or lists keys ("with 'name' and 'size' keys").
fn names_other_things(text: &str, run: &Run) -> bool {
    let is_markup = |character: char| character.is_whitespace() || "\"'`".contains(character);
    let before = text[..run.values[0].start].trim_end_matches(is_markup);
    let after = text[run.values[run.values.len() - 1].end..].trim_start_matches(is_markup);
    before.ends_with("such as") || ["keys", "columns", "fields"].iter().any(|noun| after.starts_with(noun))
}

/// The values that the code rejects, in a group of which it accepts at least half.
fn find_rejected_values(text: &str, runs: &[Run], allowed: &AllowedValues) -> Vec<Range<usize>> {
    let spellings = allowed.members.iter().flat_map(|member| member.name.iter().chain(&member.value));
    let known: FxHashSet<String> =
        spellings.map(|spelling| normalize_value(spelling)).chain(["none".into()]).collect();
    // Where bullets give the values, a sentence in their notes may quote the value of another field.
    let has_bullets = runs.iter().filter(|run| run.case_kind == Some(CaseKind::Bullet)).nth(1).is_some();
    let is_case = |run: &&Run| run.case_kind.is_some_and(|kind| !has_bullets || kind == CaseKind::Bullet);
    let cases: Vec<_> = runs.iter().filter(is_case).flat_map(|run| run.values.clone()).collect();
    let find_unknown_values = |group: &Vec<Range<usize>>| {
        let (members, unknown_values): (Vec<_>, Vec<_>) =
            group.iter().cloned().partition(|value| known.contains(&normalize_value(&text[value.clone()])));
        (!unknown_values.is_empty() && members.len() >= unknown_values.len()).then_some(unknown_values)
    };
    [&cases]
        .into_iter()
        .chain(runs.iter().map(|run| &run.values))
        .find_map(find_unknown_values)
        .unwrap_or_default()
}

fn create_diagnostic(
    context: &Context<'_>,
    field: &FieldDoc<'_>,
    allowed: &AllowedValues,
    rejected: &[Range<usize>],
) -> Option<Diagnostic> {
    let (text, value) = (field.get_text(), &field.docstring.value);
    let first = rejected.first()?;
    let mut values: Vec<&str> = rejected.iter().map(|range| &text[range.clone()]).collect();
    values.dedup();
    let mut message =
        format!("the description has {}, which the annotation does not accept", format_values(&values));
    let members = allowed.members.iter().filter_map(|member| member.value.as_deref());
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_+-".contains(letter);
    let words: FxHashSet<&str> = text[field.description.clone()].split(is_separator).collect();
    let undocumented: Vec<&str> =
        members.filter(|member| !member.split(is_separator).all(|word| words.contains(word))).collect();
    // Beside a type's only value, other quoted words are likely prose.
    if undocumented.is_empty() && allowed.members.len() < 2 {
        return None;
    }
    let mut fix = None;
    if let ([_], [candidate]) = (&values[..], &undocumented[..]) {
        message += &format!("; did you mean `{candidate}`?");
        let edits: Option<Vec<_>> =
            rejected.iter().map(|range| value.edit(range.clone(), candidate)).collect();
        fix = edits.map(|edits| {
            Fix::new_unsafe(format!("Write `{candidate}`"), UnsafeListEdit::RemovesValue, edits)
        });
    }
    let origin = &allowed.origins[0];
    let diagnostic = Diagnostic::new(Rule::StaleEnum, value.map_to_span(first.clone()), message)
        .with_subject(field.get_subject(context.module))
        .with_related(origin.scope.module.get_source(), origin.span, "the accepted values");
    Some(diagnostic.with_fix(fix))
}

//! `enum-sibling-drift`: compares the lists of one nested type under different parents.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declared_values::DeclaredValues;
use super::difference::{Difference, format_values};
use super::{DocumentedChoices, ReportedSpans};
use crate::diagnostic::{Diagnostic, define_unsafe_reasons};
use crate::docstring::choices::get_class_family;
use crate::registry::Rule;
use crate::rules::Context;
use crate::semantic::AllowedValues;
use crate::syntax::{DefinitionKind, ParsedModule};

/// Shorter lists, and larger differences, mostly belong to unrelated fields with the same name.
const MIN_VALUES: usize = 4;
const MAX_MISSING: usize = 2;
/// Bounds the work for one list in a file with thousands of similar lists.
const MAX_CANDIDATES: usize = 64;

define_unsafe_reasons! {
    enum UnsafeSiblingEdit { OtherClass => "another class does not show what this class accepts", }
}

pub(super) fn check(
    context: &Context<'_>,
    lists: &[DocumentedChoices<'_>],
    spans: &ReportedSpans,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let module: &ParsedModule = context.module;
    let comparable =
        lists.iter().filter(|choices| choices.list.is_complete && choices.list.items.len() >= MIN_VALUES);
    let lists: Vec<(&str, &DocumentedChoices<'_>)> = comparable
        .filter_map(|choices| Some((module.get_name(choices.field.find_class(module)?), choices)))
        .collect();
    let mut seen = FxHashSet::default();
    let mut lists_by_value: FxHashMap<(&str, &str), Vec<_>> = FxHashMap::default();
    for &(class, choices) in &lists {
        if seen.insert((choices.field.name, class, &choices.field.get_text()[choices.list.get_range()])) {
            for value in choices.iter_values() {
                lists_by_value.entry((choices.field.name, value)).or_default().push((class, choices));
            }
        }
    }
    let families = LazyCell::new(|| {
        let classes = module.iter_definitions().filter(|&id| module[id].kind == DefinitionKind::Class);
        classes.map(|id| get_class_family(module.get_name(id))).collect::<FxHashSet<_>>()
    });
    let mut declared = DeclaredValues::new(context);
    for (class, choices) in lists {
        if spans.reported.contains(&choices.get_span()) || spans.declared.contains(&choices.get_span()) {
            continue;
        }
        // A sibling has every value of this list, so the lists with its rarest value are all the candidates.
        let candidates =
            choices.iter_values().filter_map(|value| lists_by_value.get(&(choices.field.name, value)));
        let candidates =
            candidates.min_by_key(|lists| lists.len()).into_iter().flatten().take(MAX_CANDIDATES);
        let count = choices.list.items.len();
        let mut siblings = candidates.filter(|(other_class, other)| {
            (count + 1..=count + MAX_MISSING).contains(&other.list.items.len())
                && *other_class != class
                && is_same_nested_type(get_class_family(class), get_class_family(other_class), &families)
        });
        let diagnostic =
            siblings.find_map(|(other_class, other)| compare_lists(context, choices, other, other_class));
        // With `Union[str, Unit]`, the Enum shows the known values better than a sibling does.
        let has_members = |allowed: AllowedValues| !allowed.members.is_empty();
        diagnostics.extend(
            diagnostic.filter(|_| !declared.find_allowed_values(&choices.field).is_some_and(has_members)),
        );
    }
}

/// A generator names a nested type after its parent: `Disk` and `GuestOsFeature` give `DiskGuestOsFeature`.
/// `families` has the types of the file.
fn is_same_nested_type(first: &str, second: &str, families: &FxHashSet<&str>) -> bool {
    let (first_words, second_words) = (split_camel_case(first), split_camel_case(second));
    let word_count = first_words.len().min(second_words.len());
    let prefix_count = first_words.iter().zip(&second_words).take_while(|(a, b)| a == b).count();
    let suffix_count =
        first_words.iter().rev().zip(second_words.iter().rev()).take_while(|(a, b)| a == b).count();
    if suffix_count == 0 {
        return false;
    }
    if prefix_count == 0 {
        return true;
    }
    // One word after a common parent names a variant, as in `UplinkWanFilter` and `UplinkVpnFilter`.
    if prefix_count > 1
        && first_words.len() == second_words.len()
        && prefix_count + suffix_count + 1 == word_count
    {
        return false;
    }
    // Names with the same root may be variants of one parent, as in `SinkCsvFormat` and `SinkJsonFormat`.
    match (strip_parent(first, families), strip_parent(second, families)) {
        (None, None) => prefix_count + suffix_count >= word_count,
        (Some(first_name), Some(second_name)) => first_name == second_name,
        (Some(name), None) | (None, Some(name)) => first.ends_with(name) && second.ends_with(name),
    }
}

fn split_camel_case(name: &str) -> Vec<&str> {
    let starts =
        name.match_indices(char::is_uppercase).map(|(offset, _)| offset).filter(|&offset| offset > 0);
    let mut previous = 0;
    starts.chain([name.len()]).map(|end| &name[std::mem::replace(&mut previous, end)..end]).collect()
}

/// The rest of `name` after its longest prefix that is one of `families`.
fn strip_parent<'a>(name: &'a str, families: &FxHashSet<&str>) -> Option<&'a str> {
    let mut offsets = name.rmatch_indices(char::is_uppercase).map(|(offset, _)| offset);
    offsets.find(|&offset| offset > 0 && families.contains(&name[..offset])).map(|offset| &name[offset..])
}

fn compare_lists(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    sibling: &DocumentedChoices<'_>,
    sibling_class: &str,
) -> Option<Diagnostic> {
    if !iter_words_before_list(choices).eq(iter_words_before_list(sibling)) {
        return None;
    }
    let difference = Difference::from_spellings(choices, sibling.iter_values());
    let omitted = difference.collect_omitted();
    if omitted.is_empty() || difference.iter_unmatched().next().is_some() {
        return None;
    }
    let message = format!(
        "the list omits {}, which `{sibling_class}.{}` lists",
        format_values(&omitted),
        sibling.field.name
    );
    let diagnostic = Diagnostic::new(Rule::EnumSiblingDrift, choices.get_span(), message)
        .with_subject(choices.field.get_subject(context.module))
        .with_related(context.module.get_source(), sibling.get_span(), "the sibling's list");
    Some(diagnostic.with_fix(difference.build_fix(&[], Some(UnsafeSiblingEdit::OtherClass))))
}

fn iter_words_before_list<'a>(choices: &DocumentedChoices<'a>) -> impl Iterator<Item = &'a str> {
    let DocumentedChoices { field, list } = choices;
    let list_start = list.get_full_range().start;
    let end = if field.description.contains(&list_start) { list_start } else { field.description.end };
    field.get_text()[field.description.start..end].split_whitespace()
}

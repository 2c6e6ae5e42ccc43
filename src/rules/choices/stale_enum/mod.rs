//! `stale-enum`: compares a list with the code, the reference, or the field's other copy, in that order.

mod cases;
mod code;
mod omission;
mod safety;
mod spelling;

pub(super) use self::cases::check_cases;
use self::safety::UnsafeListEdit;
use super::declared_values::DeclaredValues;
use super::difference::{Difference, format_values};
use super::pairs::{Pair, is_equivalent_text};
use super::{DocumentedChoices, ReportedSpans};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::reference_release::ReferenceFile;
use crate::registry::Rule;
use crate::rules::Context;

pub(super) fn check_lists(
    context: &Context<'_>,
    lists: &[DocumentedChoices<'_>],
    spans: &mut ReportedSpans,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let reference_file = (!lists.is_empty())
        .then(|| context.project.get_reference()?.find_file(context.module.get_source().get_path()))
        .flatten();
    let mut declared = DeclaredValues::new(context);
    for choices in lists {
        let annotated = declared.find_allowed_values(&choices.field);
        let is_open = annotated.as_ref().is_none_or(|allowed| allowed.allows_any_string);
        let guarded = is_open.then(|| declared.find_guarded_values(&choices.field)).flatten();
        let allowed = guarded.or(annotated);
        let mut diagnostic =
            allowed.as_ref().and_then(|allowed| code::check(context, &mut declared, choices, allowed));
        if allowed.is_some_and(|allowed| !allowed.allows_any_string) {
            spans.declared.insert(choices.get_span());
        } else if let (None, Some(reference_file)) = (&diagnostic, &reference_file) {
            diagnostic = check_reference(context, choices, reference_file);
        }
        spans.reported.extend(diagnostic.as_ref().map(|diagnostic| diagnostic.span));
        diagnostics.extend(diagnostic);
    }
}

fn create_diagnostic(context: &Context<'_>, choices: &DocumentedChoices<'_>, message: String) -> Diagnostic {
    Diagnostic::new(Rule::StaleEnum, choices.get_span(), message)
        .with_subject(choices.field.get_subject(context.module))
}

fn check_reference(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    reference_file: &ReferenceFile,
) -> Option<Diagnostic> {
    let values = reference_file
        .find_values(&choices.field.get_subject(context.module))
        .filter(|_| choices.list.is_complete)?;
    let mut difference = Difference::from_spellings(choices, values.iter().map(String::as_str));
    difference.retain_omitted(|_, value| !spelling::is_damaged(value.spelling));
    let omitted = difference.collect_omitted();
    if omitted.is_empty() || difference.count_shared() == 0 {
        return None;
    }
    let fix = difference.build_fix(&[], Some(UnsafeListEdit::OtherRelease));
    let message = format!("the list omits {}, which the reference lists", format_values(&omitted));
    Some(create_diagnostic(context, choices, message).with_confidence(Confidence::Low).with_fix(fix))
}

/// Compares the lists of a getter and its entry. Returns whether they explain the pair's difference.
pub(super) fn check_pair(
    context: &Context<'_>,
    pair: &Pair<'_>,
    spans: &mut ReportedSpans,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let (Some(entry), Some(getter)) =
        (DocumentedChoices::parse(&pair.entry), DocumentedChoices::parse(&pair.getter))
    else {
        return false;
    };
    let remove_list = |DocumentedChoices { field, list }: &DocumentedChoices<'_>| {
        let (text, description, list) = (field.get_text(), &field.description, list.get_full_range());
        Some([text.get(description.start..list.start)?, text.get(list.end..description.end)?].join(" "))
    };
    let only_lists_differ =
        remove_list(&entry).zip(remove_list(&getter)).is_some_and(|(a, b)| is_equivalent_text(&a, &b));
    if spans.reported.contains(&entry.get_span()) || spans.reported.contains(&getter.get_span()) {
        return only_lists_differ;
    }
    // If the code declares the values of only one side, the other may accept more.
    let is_declared = spans.declared.contains(&entry.get_span());
    if is_declared != spans.declared.contains(&getter.get_span()) {
        return only_lists_differ;
    }
    let is_comparable = if pair.are_copies {
        only_lists_differ
    } else {
        !is_declared && entry.list.is_complete && getter.list.is_complete
    };
    if !is_comparable {
        return false;
    }
    let Some(diagnostic) = compare_copies(context, &getter, &entry, "its parameter entry")
        .or_else(|| compare_copies(context, &entry, &getter, "its getter"))
    else {
        return false;
    };
    spans.reported.extend([entry.get_span(), getter.get_span()]);
    diagnostics.push(diagnostic.with_confidence(Confidence::low_if(!only_lists_differ)));
    true
}

fn compare_copies(
    context: &Context<'_>,
    choices: &DocumentedChoices<'_>,
    other: &DocumentedChoices<'_>,
    other_name: &str,
) -> Option<Diagnostic> {
    let difference = Difference::from_spellings(choices, other.iter_values());
    let omitted = difference.collect_omitted();
    if omitted.is_empty() || difference.count_shared() == 0 {
        return None;
    }
    let mut message = format!("the list omits {}, which {other_name} lists", format_values(&omitted));
    let unmatched: Vec<usize> = difference.iter_unmatched().collect();
    if !unmatched.is_empty() {
        message += &format!(", and has {} instead", difference.format_items(&unmatched));
    }
    let diagnostic = create_diagnostic(context, choices, message)
        .with_related(context.module.get_source(), other.get_span(), "the other copy")
        .with_fix(difference.build_fix(&unmatched, Some(UnsafeListEdit::OtherCopy)));
    Some(diagnostic)
}

//! Signs in the context that Go dropped more than a space, which make an inference uncertain.

use super::RepairRisk;
use super::context::MarkerContext;
use super::marker::Artifact;
use super::words::WORDS;

pub(super) struct LossHint {
    pub risk: RepairRisk,
    /// What Go dropped, if the hint shows that.
    pub likely_flags: Option<&'static str>,
}

pub(super) fn find_loss_hint(context: &MarkerContext) -> Option<LossHint> {
    let (risk, likely_flags) = if context.follows_number() {
        find_hint_after_number(context)?
    } else {
        (find_directive_hint(context)?, None)
    };
    Some(LossHint { risk, likely_flags })
}

fn find_hint_after_number(context: &MarkerContext) -> Option<(RepairRisk, Option<&'static str>)> {
    let word = context.get_word().0.to_lowercase();
    let is_operand = context.verb.is_alphabetic() || matches!(context.verb, '(' | '$');
    // `99%ile`
    if WORDS.suffixes.contains(&word) {
        return Some((RepairRisk::Suffix, Some("")));
    }
    // `2%+/-`
    if context.verb == '/' && context.after.trim_start().starts_with(['-', '−', '–']) {
        return Some((RepairRisk::DroppedSign, Some("+")));
    }
    // `5% -> 10%`
    if context.verb == '>' && !context.before.contains('<') {
        return Some((RepairRisk::DroppedSign, None));
    }
    // `5% - the default` and `5%-sized`
    if WORDS.dash_followers.contains(&word) {
        return Some((RepairRisk::DroppedSign, None));
    }
    // `25%     1.5     2.5`
    if is_operand && context.is_in_table_row() {
        return Some((RepairRisk::DroppedFlags, None));
    }
    // `free = 100% - used`
    if is_operand && (context.is_in_code_span() || is_in_formula(context)) {
        return Some((RepairRisk::DroppedSign, None));
    }
    // `a quorum of 50%+1`
    if word != "of" && context.mentions_any(&WORDS.sign_hints) {
        return Some((RepairRisk::DroppedSign, None));
    }
    // `between 5%-10, inclusive`
    if context.get_previous_word() == "between" && !context.verb.is_whitespace() && !has_upper_bound(context)
    {
        return Some((RepairRisk::DroppedDigits, None));
    }
    None
}

fn is_in_formula(context: &MarkerContext) -> bool {
    let prefix =
        context.before.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    prefix.ends_with(" = ") || prefix.ends_with("calc(")
}

fn has_upper_bound(context: &MarkerContext) -> bool {
    context.after.contains(|character: char| character.is_ascii_digit())
}

/// In a printf or strftime directive, Go drops the flags, the width and the precision.
fn find_directive_hint(context: &MarkerContext) -> Option<RepairRisk> {
    let (word, _) = context.get_word();
    if !context.verb.is_ascii_alphabetic() || word.len() > 1 && context.collect_directive_chain().0.is_empty()
    {
        return None;
    }
    if context.is_any_in_paragraph(&WORDS.format_hints) || context.is_in_table_row() {
        return Some(RepairRisk::DroppedFlags);
    }
    // Beside a numeric directive, `%s` is likely a column of the same format.
    if context.verb == 's'
        && context.collect_directive_chain().0.len() <= 1
        && context.has_numeric_directive()
    {
        return Some(RepairRisk::DroppedFlags);
    }
    // In `%s or %s`, the two directives differed.
    let is_alternative = |before: &str, after: &str| {
        [" or ", " and ", " vs ", " vs. ", " not "].iter().any(|conjunction| {
            let directive = format!("%{}", context.verb);
            after.starts_with(&format!("{conjunction}{directive}"))
                || before.ends_with(&format!("{directive}{conjunction}"))
        })
    };
    let [before, after] =
        [&context.before, &context.after].map(|side| side.replace(['`', '"', '\'', ','], ""));
    is_alternative(&before, &after).then_some(RepairRisk::DroppedFlags)
}

/// Whether the source text around `artifact` is about such markers, or is a doctest.
pub fn may_be_example(text: &str, artifact: &Artifact) -> bool {
    const CONTEXT_BYTES: usize = 100;
    let start = text.ceil_char_boundary(artifact.span.start().saturating_sub(CONTEXT_BYTES));
    let nearby_text =
        text[start..text.floor_char_boundary(artifact.span.end() + CONTEXT_BYTES)].to_ascii_lowercase();
    WORDS.marker_topics.iter().any(|topic| nearby_text.contains(topic))
}

//! `missing-space`: a generator dropped the space before a value, as in `orEXTERNAL`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::description::{Description, iter_descriptions};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::project::SpellingKind;
use crate::registry::Rule;
use crate::rules::TextContext;
use crate::source::{Lanes, Window, expand_to_run, find_offsets, is_word_character};

const MIN_VALUE_LENGTH: usize = 3;
/// Words that rarely start a camelCase name.
const CONJUNCTIONS: [&str; 8] = ["and", "are", "be", "either", "of", "or", "than", "the"];
/// Words that also start camelCase names, such as `toJSON` and `isRGBA`.
const AMBIGUOUS_WORDS: [&str; 21] = [
    "a", "always", "an", "as", "becomes", "by", "for", "from", "if", "in", "is", "not", "only", "see",
    "supports", "to", "use", "uses", "using", "when", "with",
];
/// An ambiguous word, and the words before it that make it part of the sentence.
const COLLOCATIONS: [(&str, &[&str]); 5] = [
    ("to", &["set", "defaults", "equal", "changes", "changed", "transitions"]),
    ("is", &["default", "value", "it", "this", "that", "which", "state", "status", "type", "mode"]),
    ("as", &["marked", "specified", "treated", "reported"]),
    ("in", &["is", "are", "be"]),
    ("with", &["comply", "complies", "compliant"]),
];
/// After one of these words, a camelCase token is a name.
const NAME_INTRODUCERS: [&str; 11] =
    ["a", "an", "call", "calling", "calls", "field", "like", "method", "see", "the", "via"];

/// Before one of these words, a camelCase token is a name.
const NAME_NOUNS: [&str; 5] = ["callback", "function", "getter", "helper", "operator"];

define_unsafe_reasons! {
    enum UnsafeSplit {
        UnknownValue => "the package does not define the word as a value",
        PossibleName => "the joined word may be a camelCase name",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PrefixKind {
    Conjunction,
    /// An ambiguous word that the previous word, or an underscore in the value, shows to be prose.
    Prose,
    Ambiguous,
    Other,
}

/// A lowercase word that is joined to an uppercase one.
struct Join<'a> {
    range: Range<usize>,
    prefix: &'a str,
    value: &'a str,
}

pub(super) fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let text = context.document.get_source().get_text();
    let starts =
        context.find_description_offsets(precedes_uppercase_pair).into_iter().map(|offset| offset + 1);
    if read_joins(text, starts).next().is_none() {
        return;
    }
    let joins: Vec<Join<'_>> = iter_joins(text).collect();
    // A token that the file uses as a name even once is a name everywhere.
    let is_name = |join: &&Join<'_>| {
        !is_delimited_as_word(text, &join.range)
            || !context.is_documentation(context.document.find_region(join.range.start))
    };
    let names: FxHashSet<&str> = joins.iter().filter(is_name).map(|join| &text[join.range.clone()]).collect();
    let offsets =
        joins.iter().filter(|join| !names.contains(&text[join.range.clone()])).map(|join| join.range.start);
    let descriptions: Vec<Description<'_>> = iter_descriptions(context, offsets).collect();
    let mut candidates = Vec::new();
    for description in descriptions.iter().filter(|description| !description.is_comment) {
        let text = description.get_text();
        let is_prose = |join: &Join<'_>| {
            !names.contains(&text[join.range.clone()])
                && is_delimited_as_word(text, &join.range)
                && !precedes_name_noun(&text[join.range.end..])
                && !description.is_in_code(join.range.start)
                && !context.document.is_entry_name(description.get_span(join.range.clone()))
        };
        candidates.extend(
            iter_joins(text).filter(is_prose).map(|join| (description, classify_prefix(text, &join), join)),
        );
    }
    let spellings = context.create_known_spellings(SpellingKind::Constant);
    let is_damaged_file = candidates.iter().any(|(_, kind, _)| *kind == PrefixKind::Conjunction);
    for (description, kind, join) in candidates {
        let is_known = || is_standard_number(join.value) || spellings.contains(join.value);
        let unsafe_reason = match kind {
            PrefixKind::Conjunction => (!is_known()).then_some(UnsafeSplit::UnknownValue),
            PrefixKind::Prose if is_known() => {
                // In "unless this isUTC is set", the token is the subject of the words after it.
                let rest = description.get_text()[join.range.end..].trim_start();
                let may_be_name = !is_damaged_file && rest.starts_with(char::is_lowercase);
                may_be_name.then_some(UnsafeSplit::PossibleName)
            }
            PrefixKind::Prose | PrefixKind::Ambiguous if is_damaged_file && !is_known() => {
                Some(UnsafeSplit::UnknownValue)
            }
            PrefixKind::Ambiguous if is_damaged_file || spellings.is_in_file(join.value) => {
                Some(UnsafeSplit::PossibleName)
            }
            PrefixKind::Other if is_damaged_file && is_known() => Some(UnsafeSplit::PossibleName),
            _ => continue,
        };
        let Join { range, prefix, value } = join;
        let message = format!("`{prefix}{value}` lacks a space before `{value}`");
        let edit = description.create_edit(range.clone(), &format!("{prefix} {value}"));
        let fix = edit.map(|edit| Fix::new("Insert a space", unsafe_reason, [edit]));
        diagnostics.push(description.create_diagnostic(Rule::MissingSpace, range, message).with_fix(fix));
    }
}

/// The joins whose prefix is a listed word, or whose value has an underscore.
fn iter_joins(text: &str) -> impl Iterator<Item = Join<'_>> {
    read_joins(text, find_offsets(text.as_bytes(), precedes_uppercase_pair).map(|offset| offset + 1))
}

/// Matches a lowercase letter before two uppercase ones.
#[inline(always)]
fn precedes_uppercase_pair(window: Window<'_>) -> Lanes {
    let is_uppercase = |distance| window.get_lanes(distance).is_in(b'A'..=b'Z');
    window.get_lanes(0).is_in(b'a'..=b'z') & is_uppercase(1) & is_uppercase(2)
}

/// `starts` has the offset of each uppercase part.
fn read_joins(text: &str, starts: impl Iterator<Item = usize>) -> impl Iterator<Item = Join<'_>> {
    let bytes = text.as_bytes();
    let mut end = 0;
    starts.filter_map(move |start| {
        (start >= end).then_some(())?;
        let mut range = expand_to_run(text, start, is_word_character);
        end = range.end;
        // The letter of an escape such as `\n` is not part of the word.
        range.start += usize::from(text[..range.start].ends_with('\\') && bytes[range.start].is_ascii());
        let (prefix, value) = (&text[range.start..start], &text[start..range.end]);
        let is_value =
            value.len() >= MIN_VALUE_LENGTH && !value.contains(char::is_lowercase) && !value.ends_with('_');
        let is_word = CONJUNCTIONS.contains(&prefix)
            || AMBIGUOUS_WORDS.contains(&prefix)
            || prefix.len() > 2
                && prefix.bytes().all(|byte| byte.is_ascii_lowercase())
                && value.contains('_');
        (is_value && is_word).then_some(Join { range, prefix, value })
    })
}

/// Whether spaces or sentence punctuation surround `range`, and not the punctuation of code.
fn is_delimited_as_word(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let rest = after.trim_start_matches(['.', ',', ';', ')']);
    let ends_word = rest.chars().next().is_none_or(|next| next.is_whitespace() || "\\\"'".contains(next));
    ends_word
        && !rest.trim_start_matches(' ').starts_with('=')
        && (before.ends_with("\\n") || before.chars().next_back().is_none_or(char::is_whitespace))
}

fn precedes_name_noun(after: &str) -> bool {
    let next_word = after.split_whitespace().next().filter(|_| after.starts_with(char::is_whitespace));
    next_word.is_some_and(|word| NAME_NOUNS.contains(&word.trim_end_matches(['.', ','])))
}

fn classify_prefix(text: &str, join: &Join<'_>) -> PrefixKind {
    let previous = text[..join.range.start].split_whitespace().next_back().unwrap_or_default();
    let is_previous = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(previous));
    let is_collocation =
        COLLOCATIONS.iter().any(|(prefix, words)| *prefix == join.prefix && is_previous(words));
    if CONJUNCTIONS.contains(&join.prefix) && (join.prefix == "the" || !is_previous(&NAME_INTRODUCERS)) {
        PrefixKind::Conjunction
    } else if !AMBIGUOUS_WORDS.contains(&join.prefix) || is_previous(&NAME_INTRODUCERS) {
        PrefixKind::Other
    } else if is_collocation || join.value.contains('_') {
        PrefixKind::Prose
    } else {
        PrefixKind::Ambiguous
    }
}

fn is_standard_number(value: &str) -> bool {
    value.strip_prefix("RFC").is_some_and(|number| number.parse::<u32>().is_ok())
}

//! Whether the rest of an entry stays true when the value of its documented default is replaced.

use super::sentence::{ends_in_code_span, get_last_sentence, strip_last_word, strip_role_name};
use super::words::TABLES;
use super::{DefaultContext, DocumentedDefault, DocumentedDefaults, Literal, MARKUP, QUOTES, find_mentions};
use crate::docstring::{Docstring, Entry, WordList, split_name, split_words};
use crate::source::{contains_word, is_word_character};

/// Ratios between common units: percent, minutes, milliseconds, kibibytes, hours, days and degrees.
const UNIT_RATIOS: [f64; 9] =
    [100.0, 60.0, 1e3, 1024.0, 3600.0, 86_400.0, 1e6, 1_048_576.0, 180.0 / std::f64::consts::PI];

const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// Why a statement of a default is not self-contained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultDependence {
    OtherMention,
    ExplainedValue,
    OtherUnit,
    OtherType,
    ListedChoices,
    OppositeOfName,
    ValueInProse,
}

impl Docstring<'_> {
    /// `old` is one of `defaults`, and `new` is the value that would replace it.
    pub fn find_default_dependence(
        &self,
        entry: &Entry,
        defaults: &DocumentedDefaults,
        old: &DocumentedDefault,
        new: &Literal,
    ) -> Option<DefaultDependence> {
        if defaults.has_other_mentions {
            return Some(DefaultDependence::OtherMention);
        }
        match defaults.get_context() {
            DefaultContext::Alone => {}
            DefaultContext::WithUnit => return Some(DefaultDependence::OtherUnit),
            DefaultContext::Explained | DefaultContext::MarkedCase => {
                return Some(DefaultDependence::ExplainedValue);
            }
        }
        let [type_text, prose] =
            [entry.documented_type.clone().unwrap_or_default(), entry.description.clone()].map(|range| {
                let mut text = self.slice_text(&range).to_owned();
                for statement in defaults
                    .statements
                    .iter()
                    .rev()
                    .filter(|statement| range.contains(&statement.range.start))
                {
                    text.replace_range(
                        statement.range.start - range.start..statement.range.end - range.start,
                        "\0",
                    );
                }
                text
            });
        if is_followed_by_prose(&prose) {
            return Some(DefaultDependence::ExplainedValue);
        }
        if old.value != Literal::None && std::mem::discriminant(&old.value) != std::mem::discriminant(new) {
            return Some(DefaultDependence::OtherType);
        }
        let text = format!("{type_text}. {prose}");
        let dependence = match (&old.value, new) {
            (Literal::Bool(_), _) => find_flag_dependence(self.slice_text(&entry.name), &prose),
            (_, &Literal::Number(new)) => find_number_dependence(&old.value, new, &type_text, &text),
            (_, Literal::Text(_)) if lists_choices(&type_text, &prose) => {
                Some(DefaultDependence::ListedChoices)
            }
            _ => None,
        };
        let is_in_prose = |value: &Literal| match value {
            Literal::None => split_words(&prose).any(|word| word == "None"),
            // "," may be called a comma.
            Literal::Text(value) if !value.contains(char::is_alphanumeric) => {
                TABLES.descriptive_words.occurs_in(&prose)
            }
            Literal::Text(value) => contains_word(&prose.to_lowercase(), &value.to_lowercase()),
            // A sequence's length or items may be described.
            Literal::Sequence(_) => iter_numbers(&prose).next().is_some(),
            Literal::Bool(flag) if old.value == Literal::None => {
                contains_word(&prose.to_lowercase(), &flag.to_string())
            }
            _ => false,
        };
        let is_assumed =
            || is_in_prose(&old.value) || is_in_prose(new) || TABLES.dependent_phrases.occurs_in(&prose);
        dependence.or_else(|| {
            (is_assumed() || self.is_default_mentioned_outside(entry, old))
                .then_some(DefaultDependence::ValueInProse)
        })
    }

    /// Whether the leading prose has the old value, or a sentence with both the entry's name and the word
    /// "default".
    fn is_default_mentioned_outside(&self, entry: &Entry, old: &DocumentedDefault) -> bool {
        let is_distinctive =
            matches!(old.value, Literal::Text(_) | Literal::Number(_)) && old.value != Literal::Number(1.0);
        if is_distinctive
            && contains_word(self.slice_text(&self.prose), self.slice_text(&old.range).trim_matches(QUOTES))
        {
            return true;
        }
        let name = self.slice_text(&entry.name);
        let mut sentences = self.slice_text(&self.prose).split(". ");
        sentences.any(|sentence| find_mentions(sentence).next().is_some() && contains_word(sentence, name))
    }
}

/// Whether text follows the value, which is replaced by NUL in `prose`. A statement that opens it is a label.
fn is_followed_by_prose(prose: &str) -> bool {
    prose.split_once('\0').is_some_and(|(before, after)| {
        let is_label = before.starts_with(['(', '[']) && split_words(before).count() <= 3;
        let is_statement_word = |word: &str| matches!(word, "by" | "default" | "optional");
        !is_label && !split_words(after).all(is_statement_word)
    })
}

fn find_flag_dependence(name: &str, prose: &str) -> Option<DefaultDependence> {
    let lowercase = prose.to_lowercase();
    let mut words = split_words(&lowercase).collect::<Vec<_>>().join(" ");
    for neutral in ["whether or not", "or not"] {
        words = words.replace(neutral, "whether");
    }
    let first_case = words.split("false").next().unwrap_or_default();
    // A word that the description repeats has the same sense there.
    let is_negative = |word: &String| {
        TABLES.negations.contains(word)
            || TABLES.negative_prefixes.has_prefix_of(word) && !lowercase.contains(word.as_str())
    };
    let is_name_negative = split_name(name).iter().any(is_negative);
    if is_name_negative != split_words(first_case).any(|word| TABLES.negations.contains(word)) {
        return Some(DefaultDependence::OppositeOfName);
    }
    let is_opposite = |own: &WordList, other: &WordList| {
        split_name(name).iter().any(|word| own.contains(word))
            && other.occurs_in(first_case)
            && !own.occurs_in(first_case)
    };
    if TABLES.opposites.iter().any(|[a, b]| is_opposite(a, b) || is_opposite(b, a)) {
        return Some(DefaultDependence::OppositeOfName);
    }
    // "If True, ..." defines the flag. Any other use of a value is advice that assumes the default.
    let is_definition = |offset: usize| {
        let prefix = strip_role_name(lowercase[..offset].trim_end_matches(MARKUP)).trim_ascii_end();
        let prefix = ["if", "when"].iter().find_map(|word| strip_last_word(prefix, word));
        prefix.is_some_and(|prefix| get_last_sentence(prefix).is_empty())
    };
    let mut values = ["true", "false"].into_iter().flat_map(|value| lowercase.match_indices(value));
    let has_only_false = lowercase.contains("false") && !lowercase.contains("true");
    (has_only_false || values.any(|(offset, _)| !is_definition(offset)))
        .then_some(DefaultDependence::ValueInProse)
}

fn find_number_dependence(old: &Literal, new: f64, type_text: &str, text: &str) -> Option<DefaultDependence> {
    let is_type = |names: [&str; 2]| split_words(type_text).any(|word| names.contains(&word));
    if new.fract() != 0.0 && is_type(["int", "integer"]) && !is_type(["float", "number"]) {
        return Some(DefaultDependence::OtherType);
    }
    if matches!(*old, Literal::Number(old) if may_be_other_scale(old, new))
        || TABLES.derived_units.occurs_in(text)
    {
        return Some(DefaultDependence::OtherUnit);
    }
    let is_spelled =
        |(word, number): (&&str, u8)| *old == Literal::Number(number.into()) && contains_word(text, word);
    if NUMBER_WORDS.iter().zip(0..).any(is_spelled)
        || iter_numbers(text).any(|number| number == new || Literal::Number(number) == *old)
    {
        return Some(DefaultDependence::ValueInProse);
    }
    let has_bounds = |sentence: &str| {
        let numbers: Vec<f64> = iter_numbers(sentence).collect();
        let is_inside = matches!(numbers[..], [low, high] if low < new && new < high && contains_word(sentence, "between"));
        !numbers.is_empty()
            && !is_inside
            && (TABLES.choice_phrases.occurs_in(sentence) || TABLES.bound_phrases.occurs_in(sentence))
    };
    (type_text.contains('{') || text.split(". ").any(has_bounds)).then_some(DefaultDependence::ListedChoices)
}

/// Whether `old` may be `new` in another unit, or its complement, reciprocal or negation.
fn may_be_other_scale(old: f64, new: f64) -> bool {
    let is_close = |a: f64, b: f64| (a - b).abs() <= b.abs() * 1e-3;
    let is_fraction = |value: f64| 0.0 < value && value < 1.0;
    UNIT_RATIOS.iter().any(|ratio| is_close(old * ratio, new) || is_close(new * ratio, old))
        || is_close(old, -new)
        || is_close(old * new, 1.0)
        || is_fraction(old) && is_fraction(new) && (is_close(old + new, 1.0) || (old - new).abs() >= 0.75)
        || is_fraction(old.min(new)) && old.max(new) >= 10.0
}

fn iter_numbers(text: &str) -> impl Iterator<Item = f64> {
    let tokens = text.split(|letter: char| !is_word_character(letter) && !".-/".contains(letter));
    tokens.filter_map(|token| super::literal::parse_number(token.trim_end_matches('.')))
}

fn lists_choices(type_text: &str, prose: &str) -> bool {
    let has_quoted_word = |text: &str| {
        let opens_quote = |(offset, _): (usize, &str)| !text[..offset].ends_with(is_word_character);
        text.match_indices(QUOTES).any(opens_quote)
    };
    let before_statement = prose.split('\0').next().unwrap_or_default().trim_end_matches('`');
    let has_code_spans = before_statement.matches('`').count() >= 4 && !ends_in_code_span(before_statement);
    type_text.contains('{')
        || has_quoted_word(type_text)
        || has_quoted_word(prose)
        || TABLES.choice_phrases.occurs_in(prose)
        || has_code_spans && contains_word(prose, "or")
        || prose.lines().any(|line| {
            line.trim_ascii_start().starts_with("- ") || line.trim_ascii_start().starts_with("* ")
        })
}

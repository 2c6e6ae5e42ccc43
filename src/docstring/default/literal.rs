//! A value as docs write it.

use super::QUOTES;
use crate::source::is_word_character;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Number(f64),
    /// A tuple or a list of scalars, never empty.
    Sequence(Vec<Literal>),
    Text(String),
    /// A plain or dotted name, which may be a string without its quotes.
    Name(String),
}

impl Literal {
    /// The literal that `text` starts with, and its length.
    pub(super) fn parse_prefix(text: &str) -> Option<(Self, usize)> {
        match text.chars().next()? {
            quote if QUOTES.contains(&quote) => {
                let (content, _) = text[1..].split_once(quote)?;
                Some((Self::Text(content.into()), content.len() + 2))
            }
            '(' | '[' => {
                let (content, _) = text[1..].split_once([')', ']'])?;
                let parse_item = |item: &str| {
                    let item = item.trim_ascii();
                    let (value, length) =
                        Self::parse_prefix(item).filter(|_| !item.starts_with(['(', '[']))?;
                    (length == item.len() && !matches!(value, Self::Name(_))).then_some(value)
                };
                let items: Vec<Self> = content
                    .trim_ascii_end()
                    .trim_end_matches(',')
                    .split(',')
                    .map(parse_item)
                    .collect::<Option<_>>()?;
                // `(3)` and `[3]` are a value in brackets.
                let is_sequence =
                    content.contains(',') || text.starts_with('[') && matches!(items[0], Self::Text(_));
                is_sequence.then_some((Self::Sequence(items), content.len() + 2))
            }
            _ => {
                let rest =
                    text.trim_start_matches(|letter| is_word_character(letter) || "+-.".contains(letter));
                let word = text[..text.len() - rest.len()].trim_end_matches('.');
                Some((Self::parse_word(word)?, word.len()))
            }
        }
    }

    /// Whether this value, which the docs have as `source_text`, cannot mean `actual`.
    pub fn contradicts(&self, source_text: &str, actual: &Self) -> bool {
        match (self, actual) {
            (Self::Bool(a), Self::Bool(b)) => a != b,
            (Self::Number(a), Self::Number(b)) => !is_rounding(source_text, *a, *b),
            (Self::Sequence(a), Self::Sequence(b)) => {
                let differs = |pair| match pair {
                    (&Self::Number(a), &Self::Number(b)) => (a - b).abs() > b.abs() / 100.0,
                    (Self::Text(a), Self::Text(b)) => !may_be_alias(a, b),
                    (a, b) => Self::contradicts(a, "", b),
                };
                a.len() != b.len() || a.iter().zip(b).any(differs)
            }
            (Self::Bool(flag), Self::Number(number)) | (Self::Number(number), Self::Bool(flag)) => {
                *flag != (*number != 0.0)
            }
            // A number may be the code for a word, as "1.0" is for the colour "white".
            (Self::Text(a), Self::Text(b)) => {
                !may_be_alias(a, b) && parse_number(a).is_some() == parse_number(b).is_some()
            }
            (Self::Bool(false), Self::Text(text)) if text.is_empty() => false,
            // Two members of one Enum or module.
            (Self::Name(a), Self::Name(b)) => match (a.rsplit_once('.'), b.rsplit_once('.')) {
                (Some((owner, a)), Some((other_owner, b))) => owner == other_owner && !may_be_alias(a, b),
                _ => false,
            },
            // A name in capitals or with a dot is a variable, and a word may describe a string of symbols.
            (Self::Name(name), Self::Text(text)) => {
                let is_plain =
                    |word: &str| word.contains(char::is_lowercase) && word.chars().all(is_word_character);
                is_plain(name) && is_plain(text) && !may_be_alias(name, text)
            }
            // One number may stand for a tuple of equal ones.
            (Self::Name(_) | Self::Sequence(_), _) | (_, Self::Name(_) | Self::Sequence(_) | Self::None) => {
                false
            }
            // Quotes around a value that is no string are only markup.
            (Self::Text(text), Self::Bool(flag)) => text.to_lowercase().parse() == Ok(!flag),
            (Self::Text(text), Self::Number(actual)) => {
                parse_number(text).is_some_and(|documented| !is_rounding(text, documented, *actual))
            }
            (_, Self::Text(text)) => !may_be_alias(source_text, text) && parse_number(text).is_none(),
            (Self::None, _) => true,
        }
    }

    fn parse_word(word: &str) -> Option<Self> {
        Some(match word {
            "None" => Self::None,
            "True" | "true" | "TRUE" => Self::Bool(true),
            "False" | "false" | "FALSE" => Self::Bool(false),
            _ if word.starts_with(char::is_alphabetic) => Self::Name(word.into()),
            _ => Self::Number(parse_number(word)?),
        })
    }
}

pub(super) fn parse_number(word: &str) -> Option<f64> {
    let may_be_octal = matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_numeral = word.trim_end_matches('.').ends_with(|last: char| last.is_ascii_digit());
    word.replace('_', "").parse().ok().filter(|_| is_numeral && !may_be_octal)
}

/// Whether `documented` is `actual`, or `actual` cut to the three or more digits that were source_text.
fn is_rounding(source_text: &str, documented: f64, actual: f64) -> bool {
    let mantissa = source_text.split(['e', 'E']).next().unwrap_or(source_text);
    let digits = mantissa.trim_start_matches(['-', '0', '.']).matches(char::is_numeric).count();
    let last_digit_value = 10_f64.powf(actual.abs().log10().floor() + 1.0 - digits as f64);
    documented == actual
        || digits >= 3 && mantissa.contains('.') && (documented - actual).abs() < last_digit_value * 0.999
}

/// Case, punctuation, escapes and abbreviation often make no difference to the code.
fn may_be_alias(documented: &str, actual: &str) -> bool {
    let is_opaque = |text: &str| text.contains(|letter: char| letter == '\\' || letter.is_control());
    if is_opaque(documented) || is_opaque(actual) {
        return true;
    }
    let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>().to_lowercase();
    let mut both = [letters(documented), letters(actual)];
    both.sort_by_key(String::len);
    match both {
        [_, long] if long.is_empty() => documented.trim() == actual.trim(),
        // A word may be the name of a symbol, as "pixel" is for the marker ",".
        [short, _] if short.is_empty() => {
            !actual.is_empty() && documented.chars().all(char::is_alphabetic) && !documented.is_empty()
        }
        [short, long] => {
            let is_one_word = [documented, actual].iter().all(|text| text.chars().all(char::is_alphabetic));
            let is_abbreviation = long.starts_with(&short) || short.len() == 1 && long.contains(&short);
            short == long || is_one_word && is_abbreviation
        }
    }
}

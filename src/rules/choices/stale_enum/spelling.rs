//! Recognizes values that a list has reason to omit because of their spelling.

use crate::rules::choices::difference::normalize_value;

const MAX_ABBREVIATION_LENGTH: usize = 3;
const MIN_EXPANSION_LENGTH: usize = 8;
const NOUN_SUFFIXES: [&str; 4] = ["ation", "ing", "ion", "uation"];
/// British and other variant spellings, and their American equivalents.
const REGIONAL_SPELLINGS: [(&str, &str); 9] = [
    ("our", "or"),
    ("ise", "ize"),
    ("isat", "izat"),
    ("yse", "yze"),
    ("tre", "ter"),
    ("grey", "gray"),
    ("lled", "led"),
    ("ogue", "og"),
    ("yest", "iest"),
];
/// The names of the operators, as in the `operator` module.
const OPERATOR_NAMES: [(&str, &str); 6] =
    [("<", "lt"), ("<=", "le"), ("==", "eq"), ("!=", "ne"), (">=", "ge"), (">", "gt")];

/// Whether `value` shows the damage that `mangled-identifier`, `html-entity` or a text rule reports.
pub(super) fn is_damaged(value: &str) -> bool {
    let has_entity = value.split_once('&').is_some_and(|(_, rest)| rest.contains(';'));
    has_entity
        || value.trim_matches('*').contains('*')
        || ["%!", "{{", "Ã", "â€", "\u{fffd}"].iter().any(|marker| value.contains(marker))
}

/// Whether the two values probably mean the same: `um` and `μm`, `gray` and `grey`, `col` and `columns`.
pub(super) fn is_alternative_spelling(first: &str, second: &str) -> bool {
    let is_prerelease = |release: &str, other: &str| {
        let suffix = other.strip_prefix(release).filter(|_| release.starts_with(char::is_numeric));
        suffix.is_some_and(|suffix| {
            ["alpha", "beta", "dev", "rc"]
                .iter()
                .any(|it| suffix.trim_start_matches(['-', '.']).starts_with(it))
        })
    };
    if OPERATOR_NAMES.iter().any(|&pair| pair == (first, second) || pair == (second, first))
        || is_prerelease(first, second)
    {
        return true;
    }
    if !first
        .chars()
        .chain(second.chars())
        .all(|character| character.is_alphabetic() || "_- ".contains(character))
    {
        return false;
    }
    let (first, second) = (normalize_value(first), normalize_value(second));
    let (short, long) = if first.len() <= second.len() { (&first, &second) } else { (&second, &first) };
    let length = short.chars().count();
    let differs_outside_ascii = length > 1
        && length == long.chars().count()
        && short.chars().zip(long.chars()).all(|(a, b)| a == b || a.is_ascii() != b.is_ascii());
    let suffix = long.strip_prefix(short.as_str()).filter(|_| length > 2);
    let is_inflection = suffix.is_some_and(|it| matches!(it, "s" | "es") || NOUN_SUFFIXES.contains(&it));
    let is_abbreviation =
        length <= MAX_ABBREVIATION_LENGTH && long.len() > length + 1 && long.starts_with(short.as_str());
    // `kb` and `kilobytes`
    let is_initialism = matches!(short.as_bytes(), &[first, second]
        if long.len() >= MIN_EXPANSION_LENGTH && long.as_bytes()[0] == first && long.as_bytes()[1..].contains(&second));
    is_initialism
        || differs_outside_ascii
        || is_inflection
        || is_abbreviation
        || americanize(short) == americanize(long)
}

fn americanize(word: &str) -> String {
    REGIONAL_SPELLINGS
        .iter()
        .fold(word.into(), |word: String, (british, american)| word.replace(british, american))
}

#[cfg(test)]
mod tests {
    use super::is_alternative_spelling;

    #[test]
    fn alternative_spellings_are_recognized() {
        for (first, second) in [
            ("um", "μm"),
            ("grey", "gray"),
            ("row", "rows"),
            ("kb", "kilobytes"),
            ("col", "columns"),
            ("<", "lt"),
            ("validation", "valid"),
            ("driest", "dryest"),
            ("2.0", "2.0-beta.1"),
        ] {
            assert!(is_alternative_spelling(first, second), "{first} {second}");
        }
    }

    #[test]
    fn distinct_values_are_not_alternative_spellings() {
        for (first, second) in [("mm", "nm"), ("sha1", "sha256"), ("read", "read_write"), ("r", "rb")] {
            assert!(!is_alternative_spelling(first, second), "{first} {second}");
        }
    }
}

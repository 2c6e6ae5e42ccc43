//! Tests of wording, which decide whether a fix of the markup is safe.

use crate::docstring::split_words;

const CALLABLE_NOUNS: [&str; 7] =
    ["callable", "callback", "closure", "decorator", "function", "handler", "method"];
const PREPOSITIONS: [&str; 6] = ["for", "from", "in", "of", "or", "to"];
const MIN_SENTENCE_WORDS: usize = 3;
/// Bounds a search that each defect of a docstring repeats.
const MAX_SEARCHED_WORDS: usize = 200;

/// Whether `text` may describe a function, which has parameters and a result of its own.
pub(super) fn mentions_callable(text: &str) -> bool {
    let is_noun = |word: &str| CALLABLE_NOUNS.iter().any(|noun| noun.eq_ignore_ascii_case(word));
    split_words(text).take(MAX_SEARCHED_WORDS).any(is_noun)
}

/// Whether `text` continues the noun before it, as "of the file" does.
pub(super) fn starts_with_preposition(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| PREPOSITIONS.contains(&word))
}

/// Whether `line` has a run of plain words before any comment or string.
pub(super) fn has_sentence(line: &str) -> bool {
    let words: Vec<&str> = line.split(['#', '"', '\'']).next().unwrap_or(line).split_whitespace().collect();
    let is_plain = |word: &&str| {
        word.chars().all(char::is_alphabetic) && !matches!(*word, "as" | "for" | "if" | "import" | "in")
    };
    words.windows(MIN_SENTENCE_WORDS).any(|run| run.iter().all(is_plain))
}

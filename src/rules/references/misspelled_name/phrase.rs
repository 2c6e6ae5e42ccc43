//! The words around a code span, which show how its name is used.

use std::ops::Range;

use crate::docstring::split_words;

const CONTEXT_BYTES: usize = 80;
const MAX_LIST_ITEMS: usize = 128;
const PARAMETER_NOUNS: [&str; 3] = ["argument", "param", "parameter"];
pub(super) const PARTICIPLES: [&str; 5] = ["given", "passed", "provided", "specified", "supplied"];
const FIELD_NOUNS: [&str; 8] =
    ["argument", "attribute", "block", "blocks", "field", "fields", "parameter", "property"];
const FOREIGN_NOUNS: [&str; 5] = ["command", "header", "library", "module", "package"];
const PROTOCOL_NOUNS: [&str; 4] = ["API", "GraphQL", "JSON", "REST"];
const RELATION_WORDS: [&str; 3] = ["requires", "with", "without"];
const HISTORY_STEMS: [&str; 10] = [
    "renamed", "replaces", "removed", "former", "previous", "deprecat", "old name", "misspel", "typo",
    "alias",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ParameterPhrase {
    /// "the `name` parameter"
    Noun,
    /// "if `name` is provided"
    Participle,
}

pub(super) struct Phrase<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Phrase<'a> {
    pub fn new(text: &'a str, name: &Range<usize>) -> Self {
        let before = &text[text.ceil_char_boundary(name.start.saturating_sub(CONTEXT_BYTES))..name.start];
        let after = &text[name.end..text.floor_char_boundary(name.end + CONTEXT_BYTES)];
        Self { before: before.trim_end_matches('`'), after: after.trim_start_matches('`') }
    }

    fn follows_word(&self, words: &[&str]) -> bool {
        let previous = self.before.split_ascii_whitespace().next_back().unwrap_or_default();
        words.iter().any(|word| word.eq_ignore_ascii_case(previous))
    }

    fn iter_next_words(&self) -> impl Iterator<Item = &'a str> {
        self.after.split_ascii_whitespace().map(|word| word.trim_end_matches(['.', ',']))
    }

    pub fn find_parameter_phrase(&self) -> Option<ParameterPhrase> {
        let mut words = self.iter_next_words();
        match words.next()? {
            "is" => PARTICIPLES
                .contains(&words.find(|word| *word != "not")?)
                .then_some(ParameterPhrase::Participle),
            word => (PARAMETER_NOUNS.contains(&word) && self.follows_word(&["the"]))
                .then_some(ParameterPhrase::Noun),
        }
    }

    /// "the `rule` block" and "conflicts with `rule`".
    pub fn names_field(&self) -> bool {
        self.iter_next_words().next().is_some_and(|word| FIELD_NOUNS.contains(&word))
            || self.follows_word(&RELATION_WORDS)
            || self.find_parameter_phrase().is_some()
    }

    /// "each `rule_id`"
    pub fn names_item(&self) -> bool {
        self.follows_word(&["a", "an", "each", "every", "one", "per", "single"])
    }

    /// "NumPy's `nanmax`", "the `jsonschema` package" and "the `icon` parameter of `configure`".
    pub fn names_foreign_object(&self) -> bool {
        let mut words = self.iter_next_words().skip_while(|word| FIELD_NOUNS.contains(word));
        let has_owner = words.next() == Some("of")
            && words
                .find(|word| !["the", "\\"].contains(word))
                .is_some_and(|word| word.starts_with(['`', ':', '[']));
        has_owner
            || self.before.trim_ascii_end().ends_with("'s")
            || self.iter_next_words().next().is_some_and(|word| FOREIGN_NOUNS.contains(&word))
    }

    /// "the `userId` of a GraphQL response"
    pub fn mentions_protocol(&self) -> bool {
        split_words(self.before).chain(split_words(self.after)).any(|word| PROTOCOL_NOUNS.contains(&word))
    }

    pub fn mentions_history(&self) -> bool {
        let text = [self.before, self.after].join(" ").to_ascii_lowercase();
        self.follows_word(&["replaced"]) || HISTORY_STEMS.iter().any(|stem| text.contains(stem))
    }
}

/// Whether the code span of `name` is a value: "equal to `name`", or an item of "Choices: `a`, `name`".
pub(super) fn is_value(text: &str, name: &Range<usize>) -> bool {
    let is_item = |word: &&str| word.starts_with('`') || matches!(*word, "and" | "or" | "are");
    let words = text[..name.start].trim_end_matches('`').split_ascii_whitespace().rev();
    let mut words = words.take(MAX_LIST_ITEMS).skip_while(is_item).map(|word| word.trim_end_matches(':'));
    match words.next() {
        Some("to") => matches!(words.next(), Some("equal" | "set")),
        word => word.is_some_and(|word| {
            ["choices", "equals", "values"].iter().any(|noun| noun.eq_ignore_ascii_case(word))
        }),
    }
}

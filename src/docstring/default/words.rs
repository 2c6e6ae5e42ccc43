//! The lists of `rules/default-words.toml`, which explains each.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::docstring::WordList;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct DefaultTables {
    pub conditions: WordList,
    pub own_cases: WordList,
    pub qualifiers: WordList,
    pub explanations: WordList,
    pub sequels: WordList,
    pub units: WordList,
    pub descriptive_words: WordList,
    pub negations: WordList,
    pub opposites: Vec<[WordList; 2]>,
    pub negative_prefixes: WordList,
    pub derived_units: WordList,
    pub dependent_phrases: WordList,
    pub choice_phrases: WordList,
    pub bound_phrases: WordList,
}

pub(super) static TABLES: LazyLock<DefaultTables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/default-words.toml")).expect("a test parses this table")
});

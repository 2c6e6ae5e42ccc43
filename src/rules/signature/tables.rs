//! The lists of `rules/signature-words.toml`, which explains each.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::docstring::WordList;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct SignatureTables {
    pub sentinels: WordList,
    pub labels: WordList,
    pub injected_parameters: WordList,
    pub removal_notes: WordList,
    pub obsolescence_notes: WordList,
    pub delegations: WordList,
    pub no_result_words: WordList,
    pub awaitable_words: WordList,
    pub effect_words: WordList,
    pub no_return_words: WordList,
    pub optional_value_phrases: WordList,
    pub element_phrases: WordList,
    pub stop_words: WordList,
}

pub(super) static TABLES: LazyLock<SignatureTables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/signature-words.toml")).expect("a test parses this table")
});

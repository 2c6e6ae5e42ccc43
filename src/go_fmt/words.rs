//! The word tables of `rules/go-fmt-words.toml`, parsed when the first artifact is found.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WordTables {
    pub connectives: Vec<String>,
    pub sentence_openers: Vec<String>,
    pub units: Vec<String>,
    pub suffixes: Vec<String>,
    pub dash_followers: Vec<String>,
    pub range_openers: Vec<String>,
    pub escape_hints: Vec<String>,
    pub percent_sign_names: Vec<String>,
    pub format_hints: Vec<String>,
    pub sign_hints: Vec<String>,
    pub marker_topics: Vec<String>,
}

pub(super) static WORDS: LazyLock<WordTables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../rules/go-fmt-words.toml")).expect("the word tables are valid")
});

//! Words of prose, and the lists that the tables in `rules/` hold.

use serde::Deserialize;

/// Lowercase words or phrases.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct WordList {
    words: Vec<String>,
    /// A prefilter: for each initial, a bit for each length.
    lengths_by_initial: [u32; 32],
}

impl From<Vec<String>> for WordList {
    fn from(words: Vec<String>) -> Self {
        let mut lengths_by_initial = [0; 32];
        for (initial, length_bit) in words.iter().map(|word| get_filter_key(word)) {
            lengths_by_initial[initial] |= length_bit;
        }
        Self { words, lengths_by_initial }
    }
}

/// It is the same in any letter case.
fn get_filter_key(word: &str) -> (usize, u32) {
    (word.bytes().next().map_or(0, |initial| usize::from(initial % 32)), 1 << (word.len() % 32))
}

impl WordList {
    /// Ignores letter case.
    pub fn contains(&self, word: &str) -> bool {
        let (initial, length_bit) = get_filter_key(word);
        self.lengths_by_initial[initial] & length_bit != 0
            && self.iter().any(|known| known.eq_ignore_ascii_case(word))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.words.iter().map(String::as_str)
    }

    pub fn has_prefix_of(&self, word: &str) -> bool {
        self.iter().any(|prefix| word.starts_with(prefix))
    }

    /// Whether `text` has one of the phrases as whole words, however it is wrapped or punctuated.
    pub fn occurs_in(&self, text: &str) -> bool {
        let mut words = split_words(text);
        while let Some(word) = words.next() {
            let starts_phrase = |phrase: &str| {
                let mut rest = [word].into_iter().chain(words.clone());
                phrase.as_bytes()[0].eq_ignore_ascii_case(&word.as_bytes()[0])
                    && split_words(phrase)
                        .all(|expected| rest.next().is_some_and(|it| it.eq_ignore_ascii_case(expected)))
            };
            if self.lengths_by_initial[get_filter_key(word).0] != 0 && self.iter().any(starts_phrase) {
                return true;
            }
        }
        false
    }
}

/// The runs of letters, digits and underscores in `text`.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The lowercase words of a name in snake case or camel case.
pub fn split_name(name: &str) -> Vec<String> {
    let mut separated = String::with_capacity(name.len() + 4);
    for (previous, letter) in "_".chars().chain(name.chars()).zip(name.chars()) {
        separated.extend((previous.is_lowercase() && letter.is_uppercase()).then_some('_'));
        separated.extend(letter.to_lowercase());
    }
    separated.split('_').filter(|word| !word.is_empty()).map(String::from).collect()
}

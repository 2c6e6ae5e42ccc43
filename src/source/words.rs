//! Words in text.

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether no word character touches `range` of `text`.
pub fn is_whole_word(text: &str, range: std::ops::Range<usize>) -> bool {
    !text[..range.start].ends_with(is_word_character) && !text[range.end..].starts_with(is_word_character)
}

/// Whether `text` has `word` as a whole word.
pub fn contains_word(text: &str, word: &str) -> bool {
    !word.is_empty()
        && text.match_indices(word).any(|(start, _)| is_whole_word(text, start..start + word.len()))
}

/// The longest range around `offset` whose characters are `is_in_run`.
pub fn expand_to_run(
    text: &str,
    offset: usize,
    is_in_run: impl Fn(char) -> bool + Copy,
) -> std::ops::Range<usize> {
    text[..offset].trim_end_matches(is_in_run).len()
        ..text.len() - text[offset..].trim_start_matches(is_in_run).len()
}

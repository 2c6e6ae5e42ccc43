//! Decides whether a name in prose nearly matches a name in scope.

/// How a documented name differs from a candidate, from the strongest evidence to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchReason {
    /// `batchSize` for `batch_size`.
    CamelCase,
    /// `droplast` for `drop_last`.
    Underscores,
    /// One letter is missing, added or replaced, or two are swapped.
    Typo,
    /// `tag_key` for `tag_keys`.
    Singular,
    /// `bin_count_total` for `bin_count_non_total`.
    MissingWord,
    /// `region_name` for `region`.
    SharedWord,
}

pub(super) const MIN_TYPO_LENGTH: usize = 6;
/// The most bytes by which the lengths of two matching names differ.
pub(super) const MAX_LENGTH_DIFFERENCE: usize = 8;

/// Both names are ASCII identifiers, and they differ.
pub(super) fn find_match_reason(name: &str, candidate: &str) -> Option<MatchReason> {
    let (name, candidate) = (name.as_bytes(), candidate.as_bytes());
    // Every kind of match keeps the first letter or the last.
    if name.first() != candidate.first() && name.last() != candidate.last() {
        return None;
    }
    let prefix_length = name.iter().zip(candidate).take_while(|(a, b)| a == b).count();
    let suffixes = name[prefix_length..].iter().rev().zip(candidate[prefix_length..].iter().rev());
    let suffix_length = suffixes.take_while(|(a, b)| a == b).count();
    let removed = &name[prefix_length..name.len() - suffix_length];
    let added = &candidate[prefix_length..candidate.len() - suffix_length];
    if suffix_length == 0 && matches!((removed, added), (b"", b"s" | b"es") | (b"y", b"ies")) {
        return Some(MatchReason::Singular);
    }
    if prefix_length > 0 && suffix_length + removed.len() > 0 && has_same_letters(name, candidate) {
        let is_camel_case = !name.contains(&b'_') && name.iter().any(u8::is_ascii_uppercase);
        let has_same_case =
            name.iter().any(u8::is_ascii_uppercase) == candidate.iter().any(u8::is_ascii_uppercase);
        let has_same_end = name.ends_with(b"_") == candidate.ends_with(b"_");
        return match (is_camel_case && candidate.contains(&b'_'), has_same_case && has_same_end) {
            (true, _) => Some(MatchReason::CamelCase),
            (_, true) => (name.len() != candidate.len()).then_some(MatchReason::Underscores),
            _ => None,
        };
    }
    if is_typo(name, prefix_length, removed, added) {
        return Some(MatchReason::Typo);
    }
    (removed.is_empty() && lacks_inner_word(name, candidate)).then_some(MatchReason::MissingWord)
}

fn has_same_letters(name: &[u8], candidate: &[u8]) -> bool {
    fn iter_letters(text: &[u8]) -> impl Iterator<Item = u8> {
        text.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase)
    }
    iter_letters(name).eq(iter_letters(candidate))
}

/// Whether replacing `removed` at `offset` of `name` by `added` corrects one keystroke.
fn is_typo(name: &[u8], offset: usize, removed: &[u8], added: &[u8]) -> bool {
    let is_transposition = matches!((removed, added), ([a, b], [c, d]) if a == d && b == c);
    let is_single_edit = removed.len() <= 1 && added.len() <= 1 && !removed.eq_ignore_ascii_case(added);
    if name.len() < MIN_TYPO_LENGTH || !(is_transposition || is_single_edit) {
        return false;
    }
    if !removed.iter().chain(added).all(u8::is_ascii_alphabetic) {
        return false;
    }
    // `DDIMScheduler` is another class than `DDPMScheduler`.
    if removed.iter().chain(added).any(u8::is_ascii_uppercase) && name.iter().any(u8::is_ascii_lowercase) {
        return false;
    }
    let word_start = name[..offset].iter().rposition(|&byte| byte == b'_').map_or(0, |index| index + 1);
    let word_end =
        name[offset..].iter().position(|&byte| byte == b'_').map_or(name.len(), |index| offset + index);
    // The first letter of a word distinguishes related names (`xlabel`, `ylabel`), and the last inflects it.
    let is_inside_word = offset > word_start && offset + removed.len() < word_end;
    is_transposition && word_end - word_start > 2 || is_inside_word && word_end - word_start > 3
}

fn lacks_inner_word(name: &[u8], candidate: &[u8]) -> bool {
    fn split_words(text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| byte == b'_').filter(|word| !word.is_empty()).collect()
    }
    let (words, candidate_words) = (split_words(name), split_words(candidate));
    words.len() >= 3
        && candidate_words.len() == words.len() + 1
        && words.first() == candidate_words.first()
        && words.last() == candidate_words.last()
}

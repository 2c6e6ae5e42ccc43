//! The words that introduce a list of values.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::CHOICE_TABLES;

/// How much of the sentence before an introducer is read.
const MAX_SENTENCE_BYTES: usize = 200;

pub(super) struct ListIntroducer {
    pub list_start: usize,
    pub is_explicit: bool,
    pub is_partial: bool,
    pub is_qualified: bool,
}

/// Each noun and phrase without its first letter, which may be a capital.
static ANCHORS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let suffixes = CHOICE_TABLES.nouns.iter().chain(CHOICE_TABLES.phrases.iter()).map(|words| &words[1..]);
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(suffixes);
    searcher.expect("there are few anchors")
});

pub(super) fn find_introducers(text: &str, start: usize) -> impl Iterator<Item = ListIntroducer> {
    ANCHORS.find_iter(&text[start..]).filter_map(move |anchor| {
        let tables = &*CHOICE_TABLES;
        let first_letter = start + anchor.start().checked_sub(1)?;
        let end = start + anchor.end();
        let is_explicit = anchor.pattern().as_usize() < tables.nouns.iter().len();
        let words = text.get(first_letter..end)?;
        let mut before = &text[start..first_letter];
        if before.ends_with(char::is_alphanumeric) || text[end..].starts_with(char::is_alphanumeric) {
            return None;
        }
        if is_explicit {
            before = before.trim_end();
            let rest = before.trim_end_matches(char::is_alphabetic);
            tables.qualifiers.contains(&before[rest.len()..]).then_some(())?;
            before = rest;
        }
        (if is_explicit { &tables.nouns } else { &tables.phrases }).contains(words).then_some(())?;
        let mut introducer = skip_connectors(text, end, is_explicit)?;
        let is_capitalized = text[start + before.len()..].starts_with(char::is_uppercase);
        let prefix = find_sentence_prefix(before, is_capitalized);
        for (index, word) in split_words_backward(prefix).enumerate() {
            let counts_fields = index == 0 && !is_explicit && tables.field_counters.contains(word);
            if counts_fields || tables.negations.contains(word) {
                return None;
            }
            introducer.is_partial |= tables.partial_words.contains(word);
            introducer.is_qualified |= tables.scope_words.contains(word);
        }
        // "On Windows, valid values are"
        introducer.is_partial |=
            split_words_backward(prefix).last().is_some_and(|word| tables.scope_words.contains(word));
        Some(introducer)
    })
}

/// The end of `before` that may belong to the introducer's sentence.
fn find_sentence_prefix(before: &str, is_capitalized: bool) -> &str {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_SENTENCE_BYTES))..];
    let prose = before.trim_end();
    // Generators start a line with the introducer, often after prose with no full stop.
    let starts_line = before[prose.len()..].contains('\n');
    if starts_line && is_capitalized && !prose.ends_with([',', ':']) { "" } else { prose }
}

/// The words of the last sentence of `prefix`, from its end.
fn split_words_backward(prefix: &str) -> impl Iterator<Item = &str> {
    let ends_sentence = |word: &&str| word.ends_with(['.', '!', '?']) && !word.ends_with("e.g.");
    let words = prefix.split_whitespace().rev().take_while(move |word| !ends_sentence(word));
    words.map(|word| word.trim_matches(|character: char| !character.is_alphanumeric()))
}

fn skip_connectors(text: &str, mut offset: usize, is_explicit: bool) -> Option<ListIntroducer> {
    let mut introducer =
        ListIntroducer { list_start: offset, is_explicit, is_partial: false, is_qualified: false };
    loop {
        let rest = text[offset..].trim_start();
        let word = &rest[..rest.len() - rest.trim_start_matches(char::is_alphabetic).len()];
        offset = text.len() - rest.len();
        if let Some(after_colon) = rest.trim_start_matches('*').strip_prefix(':') {
            let after_colon = after_colon.strip_prefix("** ").unwrap_or(after_colon);
            return Some(ListIntroducer { list_start: text.len() - after_colon.len(), ..introducer });
        }
        if is_explicit && word == "for" {
            let subject_length =
                rest.bytes().take(MAX_SENTENCE_BYTES).take_while(|byte| !b".:\n".contains(byte)).count();
            let subject = rest.get(..subject_length)?;
            let colon = rest[subject_length..].starts_with(':').then_some(subject_length);
            let verb = subject.find(" are").or(colon)?;
            // "Valid values for MySQL are" may give the values of something else.
            if !CHOICE_TABLES.self_references.iter().any(|words| *words == subject[..verb]) {
                (introducer.is_explicit, introducer.is_partial) = (false, true);
            }
            offset += verb;
        } else if word.starts_with("includ") || CHOICE_TABLES.connectors.contains(word) {
            introducer.is_partial |= CHOICE_TABLES.partial_words.contains(word);
            offset += word.len();
        } else {
            return Some(introducer);
        }
        introducer.list_start = offset;
    }
}

//! `mojibake`: the repair, and the signs that a text shows mojibake on purpose.

use encoding_rs::WINDOWS_1252;

use super::is_in_code_span;
use crate::diagnostic::define_unsafe_reasons;
use crate::source::Span;

/// With more such characters beside it, a match is a fragment of a run that does not decode, and each
/// repair could form the next match with a neighbor.
const MAX_ADJACENT_CHARACTERS: usize = 8;
const CONTEXT_BYTES: usize = 80;

/// Near one of these stems, the text may describe damaged input.
const REPAIR_STEMS: [&str; 16] = [
    "appears as",
    "becomes",
    "broken",
    "corrupt",
    "displayed as",
    "instead of",
    "mangle",
    "misread",
    "rendered as",
    "repair",
    "replac",
    "shown as",
    "shows up",
    "turns",
    "unicode",
    "->",
];

define_unsafe_reasons! {
    pub(super) enum MojibakeRisk {
        InRuntimeString => "a string in the code has the same characters",
        Quoted => "the characters are quoted, perhaps as an example",
        Isolated => "the characters are not part of a word, and may be an example",
        DescribedAsDamage => "the text around the characters may describe them",
    }
}

fn encode_byte(character: char) -> Option<u8> {
    u8::try_from(character).ok().or_else(|| match WINDOWS_1252.encode(character.encode_utf8(&mut [0; 4])) {
        (bytes, _, false) => bytes.first().copied(),
        _ => None,
    })
}

/// Whether `text` has an escaped U+FFFD, or an escaped leading byte before another escape.
pub(super) fn may_be_escaped(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "\\u").any(|offset| match &text.as_bytes()[offset + 2..] {
        [b'0', b'0', b'c'..=b'f' | b'C'..=b'F', _, b'\\', b'u', ..] => true,
        rest => rest.get(..4).is_some_and(|digits| digits.eq_ignore_ascii_case(b"fffd")),
    })
}

/// The text whose UTF-8 reads as `span` in windows-1252 or Latin-1, if there is exactly one.
pub(super) fn decode_again(text: &str, span: Span) -> Option<String> {
    let may_be_mojibake = |character: &char| !character.is_ascii() && encode_byte(*character).is_some();
    let before = text[..span.start()].chars().rev().take_while(may_be_mojibake);
    let after = text[span.end()..].chars().take_while(may_be_mojibake);
    let is_fragment = before.chain(after).nth(MAX_ADJACENT_CHARACTERS).is_some();
    let decoded =
        String::from_utf8(span.slice_text(text).chars().map(encode_byte).collect::<Option<_>>()?).ok()?;
    (!is_fragment && !decoded.contains(char::REPLACEMENT_CHARACTER)).then_some(decoded)
}

/// The text on both sides of a match, split where its word ends.
pub(super) struct MatchContext<'a> {
    before_word: &'a str,
    word_prefix: &'a str,
    word_suffix: &'a str,
    after_word: &'a str,
}

impl<'a> MatchContext<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        let before = &text[text.ceil_char_boundary(span.start().saturating_sub(CONTEXT_BYTES))..span.start()];
        let after = &text[span.end()..text.floor_char_boundary(span.end() + CONTEXT_BYTES)];
        let is_word_character = |character: char| character.is_ascii_alphanumeric() || !character.is_ascii();
        let (before_word, word_prefix) = before.split_at(before.trim_end_matches(is_word_character).len());
        let (word_suffix, after_word) =
            after.split_at(after.len() - after.trim_start_matches(is_word_character).len());
        Self { before_word, word_prefix, word_suffix, after_word }
    }

    /// "Replace Ã© with é": the repaired word is beside the damaged one.
    pub fn shows_repaired_word(&self, repaired: &str) -> bool {
        let word = [self.word_prefix, repaired, self.word_suffix].concat();
        let is_separator = |character: char| character.is_ascii() && !character.is_ascii_alphanumeric();
        [self.before_word, self.after_word]
            .iter()
            .any(|side| side.split(is_separator).any(|other| other == word))
    }

    /// Whether quotes enclose the word, or a short phrase or a code span that contains it.
    fn is_quoted(&self) -> bool {
        let line = self.before_word.rsplit('\n').next().unwrap_or_default().replace("\"\"\"", " ");
        let is_in_phrase =
            line.rsplit_once('"').is_some_and(|(before_quote, _)| before_quote.ends_with([' ', '(']))
                && self.after_word.replace("\"\"\"", " ").contains('"');
        let is_enclosed = line.ends_with('\'') && !line.ends_with("'''") && self.after_word.starts_with('\'');
        is_in_phrase || is_enclosed || is_in_code_span(&line, line.len())
    }

    pub fn find_risk(&self, repaired: &str) -> Option<MojibakeRisk> {
        if self.is_quoted() {
            return Some(MojibakeRisk::Quoted);
        }
        let belongs_in_word =
            repaired.chars().all(|character| character.is_alphabetic() || "‘’“”".contains(character));
        if belongs_in_word
            && repaired.chars().count() == 1
            && self.word_prefix.is_empty()
            && self.word_suffix.is_empty()
        {
            return Some(MojibakeRisk::Isolated);
        }
        let line = [self.before_word.rsplit('\n').next(), self.after_word.split('\n').next()];
        let line = line.map(Option::unwrap_or_default).join(" ").to_ascii_lowercase();
        let starts_word = |(offset, _)| !line[..offset].ends_with(char::is_alphabetic);
        let is_described = REPAIR_STEMS.iter().any(|stem| line.match_indices(stem).any(starts_word));
        is_described.then_some(MojibakeRisk::DescribedAsDamage)
    }
}

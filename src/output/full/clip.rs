//! Shortens part of a line and escapes it, at a cost that does not grow with the line.

use crate::output::terminal::EscapedText;

/// The characters shown on either side of a span.
pub const MARGIN: usize = 40;
/// How far a cut moves, in characters or bytes, to keep a word or a short remainder whole.
const TOLERANCE: usize = 16;

pub fn keep_head(text: &str, characters: usize) -> String {
    let mut starts = text.char_indices().map(|(start, _)| start);
    let Some(cut) = starts.nth(characters).filter(|_| starts.nth(TOLERANCE).is_some()) else {
        return EscapedText(text).to_string();
    };
    let word_end = text[..cut].rfind(' ').filter(|space| cut - space <= TOLERANCE);
    format!("{}…", EscapedText(&text[..word_end.unwrap_or(cut)]))
}

pub fn keep_tail(text: &str, characters: usize) -> String {
    let mut starts = text.char_indices().rev().map(|(start, _)| start);
    let Some(cut) = starts.nth(characters).filter(|_| starts.nth(TOLERANCE).is_some()) else {
        return EscapedText(text).to_string();
    };
    let word_start = text[cut..].find(' ').filter(|&space| space < TOLERANCE).map_or(0, |space| space + 1);
    format!("…{}", EscapedText(&text[cut + word_start..]))
}

pub fn keep_ends(text: &str) -> String {
    match text.char_indices().nth(MARGIN) {
        Some((cut, _)) => format!("{}{}", EscapedText(&text[..cut]), keep_tail(&text[cut..], MARGIN)),
        None => EscapedText(text).to_string(),
    }
}

pub fn get_indentation(line: &str) -> &str {
    &line[..line.bytes().take(256).take_while(|byte| b" \t".contains(byte)).count()]
}

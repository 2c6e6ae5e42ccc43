//! Words, clauses and sentences at either end of a piece of prose.

use crate::source::is_word_character;

/// With any dot inside it, as in "i.e".
pub(super) fn get_first_word(text: &str) -> &str {
    let text = text.trim_ascii_start();
    let end = text.find(|letter| !is_word_character(letter) && letter != '.').unwrap_or(text.len());
    text[..end].trim_end_matches('.')
}

pub(super) fn strip_first_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.trim_ascii_start().strip_prefix(word).filter(|rest| !rest.starts_with(is_word_character))
}

pub(super) fn strip_last_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (rest, last) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
    (last.eq_ignore_ascii_case(word) && !rest.ends_with(is_word_character)).then(|| rest.trim_ascii_end())
}

pub(super) fn get_last_sentence(text: &str) -> &str {
    let ends_sentence = |&(offset, _): &(usize, &str)| {
        !text[offset + 1..].starts_with(|next: char| !next.is_whitespace())
            && !text[..offset].ends_with("e.g")
    };
    let end = text.rmatch_indices(['.', '?']).find(ends_sentence);
    end.map_or(text, |(offset, _)| &text[offset + 1..]).trim_ascii_start().trim_start_matches("(optional)")
}

pub(super) fn get_last_clause(text: &str) -> &str {
    get_last_sentence(text).rsplit(';').next().unwrap_or_default().trim_ascii()
}

/// Whether `text` opens a code span or a role and does not close it.
pub(super) fn ends_in_code_span(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'`', bytes).filter(|&offset| bytes.get(offset + 1) != Some(&b'`')).count() % 2 == 1
}

/// The text after the opening of a role such as ``:obj:` ``, or of Epytext's `C{`.
pub(super) fn strip_role_opening(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix("C{").or(text.strip_prefix("L{")) {
        return Some(rest);
    }
    let rest = text.trim_start_matches(|letter: char| letter == ':' || letter.is_ascii_lowercase());
    let role = text[..text.len() - rest.len()].strip_suffix(':')?.rsplit(':').next()?;
    let is_value_role =
        matches!(role, "obj" | "data" | "const" | "code" | "math" | "literal" | "samp" | "py" | "python");
    rest.strip_prefix('`').filter(|_| is_value_role).map(str::trim_ascii_start)
}

/// `text` without the name of a role at its end, as in ``If :obj:``.
pub(super) fn strip_role_name(text: &str) -> &str {
    let rest = text.trim_end_matches(|letter: char| letter == ':' || letter.is_ascii_lowercase());
    if text.len() > rest.len() + 2 && text[rest.len()..].starts_with(':') && text.ends_with(':') {
        rest
    } else {
        text
    }
}

//! Characters that keyboards and input methods produce in place of ASCII syntax.

/// The ASCII character that `character` stands for after `previous`. Full-width punctuation is syntax
/// only after ASCII text, and a quoted character is a value.
pub(super) fn get_ascii_equivalent(previous: Option<char>, character: char) -> Option<char> {
    let punctuation = match character {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => return Some(' '),
        '：' => ':',
        '（' => '(',
        '）' => ')',
        _ => return None,
    };
    previous
        .is_none_or(|previous| previous.is_ascii() && !matches!(previous, '"' | '\''))
        .then_some(punctuation)
}

//! The tokens of example code. Unlike those of a file, they distinguish numbers and operators.

use crate::source::{Lanes, Span, measure_run};
use crate::syntax::keyword::is_keyword;
use crate::syntax::lexer::scan_string;
use crate::syntax::number::{get_radix, measure_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Name,
    Keyword,
    /// `True`, `False` or `None`.
    Constant,
    Number,
    String,
    Ellipsis,
    Open(u8),
    Close(u8),
    Dot,
    Comma,
    Colon,
    Semicolon,
    Assign,
    AugmentedAssign,
    Walrus,
    /// `+` or `-`.
    Sign,
    Tilde,
    Star,
    DoubleStar,
    At,
    /// Any operator that is only binary.
    Binary,
    InvalidNumber,
    /// The opening quote.
    UnclosedString,
    /// `->`, and characters that Python does not use.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// For an opening bracket, the number of tokens through its closing bracket; otherwise 1.
    pub group_length: u32,
}

/// The token at `start`, which is not whitespace.
#[inline]
pub(super) fn read_token(text: &str, start: usize) -> Token {
    use TokenKind::*;
    let bytes = text.as_bytes();
    let (kind, length) = match bytes[start..] {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => read_word(text, start),
        [byte @ (b'(' | b'[' | b'{'), ..] => (Open(byte), 1),
        [b')', ..] => (Close(b'('), 1),
        [b']', ..] => (Close(b'['), 1),
        [b'}', ..] => (Close(b'{'), 1),
        [b',', ..] => (Comma, 1),
        [b'\'' | b'"', ..] => {
            scan_string(bytes, start).map_or((UnclosedString, 1), |string| (String, string.end() - start))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => read_number(&text[start..]),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] => (Binary, 2),
        [b'=', ..] => (Assign, 1),
        [b':', b'=', ..] => (Walrus, 2),
        [b':', ..] => (Colon, 1),
        [b';', ..] => (Semicolon, 1),
        [first @ (b'*' | b'/' | b'<' | b'>'), second, b'=', ..] if first == second => (AugmentedAssign, 3),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'@', b'=', ..] => (AugmentedAssign, 2),
        [b'*', b'*', ..] => (DoubleStar, 2),
        [first @ (b'/' | b'<' | b'>'), second, ..] if first == second => (Binary, 2),
        [b'-', b'>', ..] => (Other, 2),
        [b'+' | b'-', ..] => (Sign, 1),
        [b'*', ..] => (Star, 1),
        [b'~', ..] => (Tilde, 1),
        [b'@', ..] => (At, 1),
        [b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>', ..] => (Binary, 1),
        _ => (Other, 1),
    };
    Token { kind, span: Span::new(start, start + length), group_length: 1 }
}

/// A name, a keyword, a string with a prefix, or one character that no name may hold.
fn read_word(text: &str, start: usize) -> (TokenKind, usize) {
    let (bytes, rest) = (text.as_bytes(), &text[start..]);
    let mut length = measure_run(rest.as_bytes(), Lanes::is_ascii_word);
    match bytes.get(start + length) {
        Some(0x80..) => length = rest.find(|character| !is_name_character(character)).unwrap_or(rest.len()),
        Some(b'\'' | b'"') if length <= 2 => {
            if let Ok(string) = scan_string(bytes, start + length)
                && string.start() == start
            {
                return (TokenKind::String, string.len());
            }
        }
        _ => {}
    }
    match &rest.as_bytes()[..length] {
        [] => (TokenKind::Other, rest.chars().next().map_or(1, char::len_utf8)),
        _ if !is_keyword(bytes, start..start + length) => (TokenKind::Name, length),
        b"True" | b"False" | b"None" => (TokenKind::Constant, length),
        _ => (TokenKind::Keyword, length),
    }
}

fn is_name_character(character: char) -> bool {
    let is_combining_mark =
        matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{dff}' | '\u{20d0}'..='\u{20f0}');
    character.is_alphanumeric() || character == '_' || is_combining_mark
}

fn read_number(text: &str) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let (literal, radix) = (&text[..measure_number(bytes)], get_radix(bytes));
    let length = literal.len();
    let has_digits = |digits: &str| digits.chars().all(|digit| digit == '_' || digit.is_digit(radix));
    let is_valid = if radix != 10 {
        length > 2 && has_digits(&literal[2..])
    } else if has_digits(literal) {
        !literal.starts_with('0') || literal.bytes().all(|digit| matches!(digit, b'0' | b'_'))
    } else {
        let mut parts = literal.trim_end_matches(['j', 'J']).splitn(2, ['e', 'E']);
        parts.next().is_some_and(|mantissa| mantissa.split('.').all(has_digits))
            && parts
                .all(|exponent| !exponent.is_empty() && has_digits(exponent.trim_start_matches(['+', '-'])))
    };
    (if is_valid { TokenKind::Number } else { TokenKind::InvalidNumber }, length)
}

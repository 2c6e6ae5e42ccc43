//! Number literals.

use super::ast::ExprKind;

/// `bytes` starts with a number.
pub(super) fn get_radix(bytes: &[u8]) -> u32 {
    match bytes {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    }
}

/// The length of the number that `bytes` starts with, and of any letters that are joined to it.
pub(super) fn measure_number(bytes: &[u8]) -> usize {
    let is_decimal = get_radix(bytes) == 10;
    let (mut length, mut has_point) = (0, false);
    while let Some(&byte) = bytes.get(length) {
        let is_point = byte == b'.' && !has_point && is_decimal;
        let is_exponent_sign =
            matches!(byte, b'+' | b'-') && is_decimal && matches!(bytes[length - 1], b'e' | b'E');
        if !(byte.is_ascii_alphanumeric() || byte == b'_' || is_point || is_exponent_sign) {
            break;
        }
        has_point |= is_point;
        length += 1;
    }
    length
}

/// `None` for an imaginary number, and for an integer that needs more than 64 bits.
pub(super) fn parse_number(literal: &str) -> Option<ExprKind> {
    let digits = literal.replace('_', "");
    match get_radix(digits.as_bytes()) {
        10 if digits.contains(['.', 'e', 'E']) => digits.parse().ok().map(ExprKind::Float),
        10 => digits.parse().ok().map(ExprKind::Int),
        radix => i64::from_str_radix(&digits[2..], radix).ok().map(ExprKind::Int),
    }
}

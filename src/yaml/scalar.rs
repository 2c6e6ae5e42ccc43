//! What a plain scalar means in YAML 1.1, and how to write a string so that it stays one.

use super::Data;

/// Each spelling of true, with its false.
pub(super) const BOOLEANS: [[&str; 2]; 9] = [
    ["true", "false"],
    ["True", "False"],
    ["TRUE", "FALSE"],
    ["yes", "no"],
    ["Yes", "No"],
    ["YES", "NO"],
    ["on", "off"],
    ["On", "Off"],
    ["ON", "OFF"],
];

pub(super) fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

/// Why Ansible's loader fails on a plain scalar that is no key.
#[inline]
pub(super) fn find_load_error(text: &str) -> Option<&'static str> {
    match text.as_bytes() {
        b"=" => Some("a bare `=` must be quoted"),
        b"<<" => Some("a bare `<<` must be quoted"),
        [_, _, _, _, b'-', _, _, b'-', _, _] if is_impossible_date(text) == Some(true) => {
            Some("this is read as a date that does not exist; quote it")
        }
        _ => None,
    }
}

/// `None` unless `text` has the form `YYYY-MM-DD`.
fn is_impossible_date(text: &str) -> Option<bool> {
    let mut numbers = text.split('-').map(|part| part.parse::<u32>().ok().filter(|_| !part.starts_with('+')));
    let (year, month, day) = (numbers.next()??, numbers.next()??, numbers.next()??);
    let is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let day_count = match month {
        2 => 28 + u32::from(is_leap_year),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    Some(year == 0 || !(1..=day_count).contains(&day))
}

pub(super) fn resolve(text: &str) -> Data {
    resolve_typed(text).unwrap_or_else(|| text.into())
}

/// `None` if the plain scalar `text` is a string.
pub(super) fn resolve_typed(text: &str) -> Option<Data> {
    if is_null(text) {
        return Some(Data::Null);
    }
    let may_be_boolean =
        text.len() <= "false".len() && text.starts_with(['t', 'T', 'f', 'F', 'y', 'Y', 'n', 'N', 'o', 'O']);
    match BOOLEANS.iter().find(|pair| may_be_boolean && pair.contains(&text)) {
        Some([yes, _]) => Some(Data::Bool(text == *yes)),
        None => parse_number(text),
    }
}

fn parse_number(text: &str) -> Option<Data> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    if !(unsigned.starts_with(|first: char| first.is_ascii_digit()) || text.starts_with('.')) {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let Some((whole, fraction)) = digits.split_once('.') else {
        return Some((sign * parse_integer(&digits)?).into());
    };
    // Unlike in YAML 1.2, an exponent needs both a dot and a sign.
    let exponent = fraction.trim_start_matches(|next: char| next.is_ascii_digit());
    if !matches!(exponent.as_bytes(), [] | [b'e' | b'E', b'+' | b'-', ..]) {
        return None;
    }
    let value: f64 = if whole.contains(':') {
        format!("{}.{fraction}", parse_base_sixty(whole)?).parse().ok()?
    } else {
        digits.parse().ok()?
    };
    value.is_finite().then(|| (sign as f64 * value).into())
}

fn parse_integer(digits: &str) -> Option<i64> {
    let in_base = |digits: &str, radix| u64::from_str_radix(digits, radix).ok()?.try_into().ok();
    match digits.as_bytes() {
        _ if digits.contains('+') => None,
        [b'0', b'x', ..] => in_base(&digits[2..], 16),
        [b'0', b'b', ..] => in_base(&digits[2..], 2),
        [b'0', ..] => in_base(digits, 8),
        _ => parse_base_sixty(digits),
    }
}

/// `1:30` is 90.
fn parse_base_sixty(digits: &str) -> Option<i64> {
    let mut groups = digits.split(':');
    let first = groups.next()?.parse().ok()?;
    groups.try_fold(first, |total: i64, group| {
        let value = group.parse::<u8>().ok().filter(|&value| value < 60 && group.len() <= 2)?;
        total.checked_mul(60)?.checked_add(value.into())
    })
}

/// Whether every YAML reader takes `text` without quotes as that string. It errs towards no.
pub(super) fn can_be_plain(text: &str, is_flow: bool) -> bool {
    let is_allowed = |character: char| {
        character.is_alphanumeric()
            || " _-./+()=@$~*".contains(character)
            || !is_flow && ":,".contains(character)
    };
    let may_be_number_or_date = text.starts_with(|first: char| first.is_ascii_digit())
        && (text.bytes().all(|byte| b"0123456789_-+:.eETtZ ".contains(&byte)) || text.starts_with("0o"));
    text.starts_with(|first: char| first.is_alphanumeric() || "/_$".contains(first))
        && text.chars().all(is_allowed)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !may_be_number_or_date
        && resolve(text).is_string()
}

/// Double quotes are used, whatever `quote` is, for text that needs escapes.
pub(super) fn quote_string(text: &str, quote: char) -> String {
    let needs_escape = |character: char| {
        character.is_control()
            || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if quote == '\'' && !text.contains(needs_escape) && !text.contains('\'') {
        return format!("'{text}'");
    }
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if needs_escape(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The offset after the quoted scalar that opens at `start`.
pub(super) fn find_quoted_end(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.get(start)?;
    let mut at = start + 1;
    loop {
        at += memchr::memchr2(quote, b'\\', bytes.get(at..)?)?;
        at += match (quote, &bytes[at..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (_, [b'\\', ..]) => 1,
            _ => return Some(at + 1),
        };
    }
}

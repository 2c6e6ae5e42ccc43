//! The value of a string literal, and edits that give it an intended value.

use std::ops::Range;

use super::lexer::StringFlags;
use crate::source::{DecodedText, Edit, Escape, EscapeSyntax, Span};

/// What [`STRICT_ESCAPES`] decodes an escape to if CPython rejects it.
pub const MALFORMED_ESCAPE: char = '\u{fdd0}';

const ESCAPES: EscapeSyntax = EscapeSyntax { start_bytes: [b'\\'; 2], parse: parse_escape };

/// Recognizes every sequence that CPython treats as an escape, including `\N{...}` and malformed ones.
pub const STRICT_ESCAPES: EscapeSyntax =
    EscapeSyntax { start_bytes: [b'\\'; 2], parse: parse_escape_strictly };

/// Ranges are bytes of the value; spans are bytes of the file.
#[derive(Clone, Debug)]
pub struct StringLiteral<'a> {
    file: &'a str,
    value: DecodedText<'a>,
    first_token: Span,
    /// The tokens that are concatenated to the first.
    later_tokens: Vec<Span>,
}

impl<'a> StringLiteral<'a> {
    /// Joins adjacent string tokens. `None` for bytes, f-strings and t-strings.
    pub fn new(file: &'a str, tokens: &[Span]) -> Option<Self> {
        let (&first_token, later_tokens) = tokens.split_first()?;
        let flags = Some(StringFlags::from_token(file, first_token)).filter(|flags| flags.is_plain())?;
        let content = flags.get_content_span(first_token);
        let value = if later_tokens.is_empty() {
            decode_string_span(file, content, flags)
        } else {
            let parts = tokens.iter().map(|&token| (token, StringFlags::from_token(file, token)));
            parts.clone().all(|(_, flags)| flags.is_plain()).then_some(())?;
            let parts = parts.map(|(token, flags)| {
                (flags.get_content_span(token), if flags.is_raw { EscapeSyntax::NONE } else { ESCAPES })
            });
            DecodedText::concatenate(file, content.start(), parts)
        };
        Some(Self { file, value, first_token, later_tokens: later_tokens.to_vec() })
    }

    pub fn get_text(&self) -> &str {
        self.value.get_text()
    }

    /// The span of the file that decodes to `range`.
    pub fn map_to_span(&self, range: Range<usize>) -> Span {
        self.value.to_source(range)
    }

    /// The offset in the value of the byte at `file_offset`.
    pub fn map_to_offset(&self, file_offset: usize) -> usize {
        self.value.to_decoded(file_offset)
    }

    /// An edit that sets `range` of the value to `replacement`, escaped as this literal requires.
    /// `None` if the range crosses tokens, or the literal cannot represent the text.
    pub fn edit(&self, range: Range<usize>, replacement: &str) -> Option<Edit> {
        let span = self.map_to_span(range);
        let count = self.later_tokens.partition_point(|token| token.start() < span.start());
        let token = self.later_tokens[..count].last().unwrap_or(&self.first_token);
        encode_string_edit(self.file, *token, span, replacement)
    }

    /// Replaces non-ASCII characters of the value, given the character before each. Spans still map to the file.
    pub fn replace_characters(self, replace: impl Fn(Option<char>, char) -> Option<char>) -> Self {
        Self { value: self.value.replace_characters(replace), ..self }
    }
}

/// Decodes a span of the content of a string token that has `flags`.
pub fn decode_string_span(file: &str, span: Span, flags: StringFlags) -> DecodedText<'_> {
    if flags.is_raw {
        DecodedText::new_verbatim(file, span)
    } else {
        DecodedText::decode(file, span, ESCAPES)
    }
}

/// An edit after which `span`, in the string `token`, decodes to `replacement`.
pub fn encode_string_edit(file: &str, token: Span, span: Span, replacement: &str) -> Option<Edit> {
    let flags = StringFlags::from_token(file, token);
    let content = Some(flags.get_content_span(token)).filter(|content| content.contains(span))?;
    let quote = char::from(flags.quote);
    let (before, after) = (&file[content.start()..span.start()], &file[span.end()..content.end()]);
    if !flags.is_raw && ends_with_open_escape(before) {
        // The backslash of an unknown escape such as `\*` would join the new text, so it is escaped too.
        let extended = Span::new(span.start() - 1, span.end());
        return encode_string_edit(file, token, extended, &format!("\\{replacement}"));
    }
    let before_quotes = before.trim_end_matches(quote);
    let is_first_quote_escaped = ends_with_open_escape(before_quotes);
    let quotes_before =
        (before.len() - before_quotes.len()).saturating_sub(usize::from(is_first_quote_escaped));
    let quotes_after = after.len() - after.trim_start_matches(quote).len();
    let joined = [&before[before.len() - quotes_before..], replacement, &after[..quotes_after]].concat();
    let closes_early = if flags.is_triple {
        joined.contains(&String::from_iter([quote; 3]))
            || joined.ends_with(quote) && quotes_after == after.len()
    } else {
        replacement.contains(quote)
    };
    if flags.is_raw {
        let breaks_line = !flags.is_triple && replacement.contains('\n');
        let escapes_closing_quote = after.is_empty()
            && ends_with_open_escape(if replacement.is_empty() { before } else { replacement });
        let is_invalid =
            closes_early || breaks_line || escapes_closing_quote || replacement.contains(['\r', '\0']);
        return (!is_invalid).then(|| Edit::new(span, replacement));
    }
    if closes_early && flags.is_triple {
        let extended = Span::new(span.start() - quotes_before, span.end() + quotes_after);
        return Some(Edit::new(extended, escape_string_text(&joined, flags, true)));
    }
    Some(Edit::new(span, escape_string_text(replacement, flags, closes_early)))
}

fn ends_with_open_escape(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// The source text of `text` in a string that is not raw.
pub fn escape_string_text(text: &str, flags: StringFlags, escapes_quotes: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' => escaped.push_str("\\\\"),
            '\n' if !flags.is_triple => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\0' => escaped.push_str("\\x00"),
            _ if escapes_quotes && character == char::from(flags.quote) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// `text` starts with a backslash. `\N{...}` and surrogates are not decoded: no rule depends on their value.
fn parse_escape(text: &str) -> Option<Escape> {
    let parse_code_point = |digits: Range<usize>, radix| {
        let length = digits.end;
        let digits = text.get(digits).filter(|digits| !digits.starts_with('+'))?;
        Some(Escape::new(length, char::from_u32(u32::from_str_radix(digits, radix).ok()?)?))
    };
    let character = match *text.as_bytes().get(1)? {
        b'\n' => return Some(Escape { length: 2, character: None }),
        b'x' => return parse_code_point(2..4, 16),
        b'u' => return parse_code_point(2..6, 16),
        b'U' => return parse_code_point(2..10, 16),
        b'0'..=b'7' => {
            let digits = text.bytes().skip(1).take(3).take_while(|byte| (b'0'..=b'7').contains(byte));
            return parse_code_point(1..1 + digits.count(), 8);
        }
        byte @ (b'\\' | b'\'' | b'"') => char::from(byte),
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'a' => '\x07',
        b'b' => '\x08',
        b'f' => '\x0c',
        b'v' => '\x0b',
        _ => return None,
    };
    Some(Escape::new(2, character))
}

/// The names of characters are not known, so `\N{...}` counts as malformed: an edit cannot add one.
fn parse_escape_strictly(text: &str) -> Option<Escape> {
    const MAX_NAME_LENGTH: usize = 100;
    parse_escape(text).or_else(|| {
        let argument_length = match &text.as_bytes()[1..] {
            [b'N', rest @ ..] => {
                rest.iter().take(MAX_NAME_LENGTH).position(|&byte| byte == b'}').map_or(0, |index| index + 1)
            }
            [b'x' | b'u' | b'U', rest @ ..] => {
                rest.iter().take(8).take_while(|byte| byte.is_ascii_hexdigit()).count()
            }
            _ => return None,
        };
        Some(Escape::new(2 + argument_length, MALFORMED_ESCAPE))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::scanner::scan;

    /// The literal after `old` in its value is replaced by `new`.
    fn replace(literal: &str, old: &str, new: &str) -> Option<String> {
        let value = StringLiteral::new(literal, &scan(literal).unwrap().strings).unwrap();
        let start = value.get_text().find(old).unwrap();
        let edit = value.edit(start..start + old.len(), new)?;
        let mut edited = literal.to_owned();
        edited.replace_range(edit.span.range(), &edit.text);
        Some(edited)
    }

    #[test]
    fn ranges_map_through_escapes_and_concatenation() {
        assert_eq!(replace(r#""a\tb\u00e9" 'c d'"#, "d", "it's").unwrap(), r#""a\tb\u00e9" 'c it\'s'"#);
        assert_eq!(replace(r#""a\tb\u00e9" 'c d'"#, "\tbé", "\n").unwrap(), r#""a\n" 'c d'"#);
        assert_eq!(replace(r#""ab" "cd""#, "bc", "x"), None);
    }

    #[test]
    fn a_quote_beside_the_closing_quotes_is_escaped() {
        assert_eq!(replace(r#""""Use x""""#, "x", "\"y\"").unwrap(), r#""""Use \"y\"""""#);
        assert_eq!(replace(r#""""Use "y" now""""#, " now", "").unwrap(), r#""""Use "y\"""""#);
        assert_eq!(replace(r#""""Use x.""""#, "x", "\"y\"").unwrap(), r#""""Use "y".""""#);
        assert_eq!(replace(r#"r"""Use x""""#, "x", "\"y\""), None);
    }

    #[test]
    fn new_text_does_not_join_an_unknown_escape() {
        assert_eq!(replace(r#""a\*""#, "*", "n").unwrap(), r#""a\\n""#);
    }
}

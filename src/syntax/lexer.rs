//! Where strings end, and the tokens of a short stretch of code. No grammar lives here.

use memchr::{memchr, memchr2};

use super::keyword::is_keyword;
use super::number::measure_number;
use crate::source::{Lanes, Span, measure_run};

/// CPython's own limit on nested brackets.
pub const MAX_BRACKET_DEPTH: usize = 200;

const VECTOR_BYTES: usize = 16;

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | !byte.is_ascii()
}

#[inline]
pub fn find_word_end(bytes: &[u8], start: usize) -> usize {
    start + measure_run(&bytes[start..], Lanes::is_word)
}

pub fn find_line_end(bytes: &[u8], start: usize) -> usize {
    memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

/// How a string literal is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StringFlags {
    pub quote: u8,
    pub is_triple: bool,
    pub is_raw: bool,
    pub is_bytes: bool,
    /// An f-string or a t-string.
    pub is_interpolated: bool,
    prefix_length: u8,
}

impl StringFlags {
    /// The flags of the literal whose opening quote is at `quote_at`.
    #[inline]
    pub fn at_quote(bytes: &[u8], quote_at: usize) -> Self {
        let letters = bytes[..quote_at].iter().rev().take(3).take_while(|&&byte| is_word_byte(byte)).count();
        let word = &bytes[quote_at - letters..quote_at];
        let has = |letter: u8| word.iter().any(|byte| byte.to_ascii_lowercase() == letter);
        let is_prefix = match letters {
            1 => b"rbuft".iter().any(|&letter| has(letter)),
            2 => has(b'r') && (has(b'b') || has(b'f') || has(b't')),
            _ => false,
        };
        let quote = bytes[quote_at];
        Self {
            quote,
            is_triple: bytes[quote_at..].starts_with(&[quote; 3]),
            is_raw: is_prefix && has(b'r'),
            is_bytes: is_prefix && has(b'b'),
            is_interpolated: is_prefix && (has(b'f') || has(b't')),
            prefix_length: if is_prefix { letters as u8 } else { 0 },
        }
    }

    /// The flags of a whole string token.
    pub fn from_token(text: &str, token: Span) -> Self {
        let bytes = text.as_bytes();
        let prefix = bytes[token.start()..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        Self::at_quote(bytes, token.start() + prefix)
    }

    fn get_quote_length(self) -> usize {
        if self.is_triple { 3 } else { 1 }
    }

    /// What stands between the quotes of `token`.
    pub fn get_content_span(self, token: Span) -> Span {
        let opener = usize::from(self.prefix_length) + self.get_quote_length();
        Span::new(token.start() + opener, token.end() - self.get_quote_length())
    }

    /// Whether the value is a `str` that is known without running anything.
    pub fn is_plain(self) -> bool {
        !self.is_bytes && !self.is_interpolated
    }

    fn closes_at(self, bytes: &[u8], at: usize) -> bool {
        if self.is_triple {
            bytes[at..].starts_with(&[self.quote; 3])
        } else {
            bytes.get(at) == Some(&self.quote)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexError {
    Unclosed,
    TooDeep,
}

/// The whole string token, prefix included, whose opening quote is at `quote_at`.
#[inline]
pub fn scan_string(bytes: &[u8], quote_at: usize) -> Result<Span, LexError> {
    // Most strings are on one line, with no prefix and no escape.
    let (quote, rest) = (bytes[quote_at], &bytes[quote_at + 1..]);
    let length = measure_run(rest, |lanes| !lanes.is_any_of(&[quote, b'\\', b'\n']));
    if length > 0
        && rest.get(length) == Some(&quote)
        && !bytes[..quote_at].last().copied().is_some_and(is_word_byte)
    {
        return Ok(Span::new(quote_at, quote_at + length + 2));
    }
    scan_nested_string(bytes, quote_at, 0)
}

fn scan_nested_string(bytes: &[u8], quote_at: usize, depth: usize) -> Result<Span, LexError> {
    let flags = StringFlags::at_quote(bytes, quote_at);
    let content = quote_at + flags.get_quote_length();
    let closing = if flags.is_interpolated {
        find_interpolated_end(bytes, content, flags, depth)?
    } else {
        find_plain_end(bytes, content, flags).ok_or(LexError::Unclosed)?
    };
    Ok(Span::new(quote_at - usize::from(flags.prefix_length), closing + flags.get_quote_length()))
}

fn find_plain_end(bytes: &[u8], mut at: usize, flags: StringFlags) -> Option<usize> {
    loop {
        let rest = bytes.get(at..)?;
        at += if flags.is_triple {
            memchr2(flags.quote, b'\\', rest)?
        } else {
            measure_run(rest, |lanes| !lanes.is_any_of(&[flags.quote, b'\\', b'\n']))
        };
        match *bytes.get(at)? {
            b'\\' => at += 2,
            b'\n' => return None,
            _ if flags.closes_at(bytes, at) => return Some(at),
            _ => at += 1,
        }
    }
}

fn find_interpolated_end(
    bytes: &[u8],
    mut at: usize,
    flags: StringFlags,
    depth: usize,
) -> Result<usize, LexError> {
    loop {
        let rest = bytes.get(at..).unwrap_or_default();
        let length = measure_run(rest, |lanes| !lanes.is_any_of(&[flags.quote, b'\n', b'\\', b'{']));
        at += length;
        at = match &rest[length..] {
            [] => return Err(LexError::Unclosed),
            [b'\n', ..] if !flags.is_triple => return Err(LexError::Unclosed),
            [b'\\', b'N', b'{', ..] if !flags.is_raw => at + 3,
            [b'\\', b'{' | b'}', ..] => at + 1,
            [b'\\', ..] | [b'{', b'{', ..] => at + 2,
            [b'{', ..] => find_field_end(bytes, at + 1, flags, depth + 1)?,
            [byte, ..] if *byte == flags.quote && flags.closes_at(bytes, at) => return Ok(at),
            _ => at + 1,
        };
    }
}

/// The offset after the `}` of a replacement field: an expression, then perhaps a format spec.
fn find_field_end(bytes: &[u8], mut at: usize, outer: StringFlags, depth: usize) -> Result<usize, LexError> {
    if depth > MAX_BRACKET_DEPTH {
        return Err(LexError::TooDeep);
    }
    let mut brackets = 0usize;
    let mut in_spec = false;
    loop {
        let byte = *bytes.get(at).ok_or(LexError::Unclosed)?;
        at = match byte {
            b'}' if brackets == 0 => return Ok(at + 1),
            b'{' if in_spec => find_field_end(bytes, at + 1, outer, depth + 1)?,
            _ if in_spec && outer.closes_at(bytes, at) => return Err(LexError::Unclosed),
            b'\\' if in_spec && bytes.get(at + 1) == Some(&outer.quote) => at + 2,
            _ if in_spec => at + 1,
            b'\'' | b'"' => scan_nested_string(bytes, at, depth)?.end(),
            b'#' => find_line_end(bytes, at),
            _ => {
                match byte {
                    b'(' | b'[' | b'{' => brackets += 1,
                    b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
                    b':' => in_spec = brackets == 0,
                    _ => {}
                }
                at + 1
            }
        };
    }
}

/// The expression of each replacement field in a string token, those in format specs included.
pub fn find_replacement_fields(text: &str, token: Span) -> Vec<Span> {
    let flags = StringFlags::from_token(text, token);
    let content = flags.get_content_span(token);
    let (mut fields, mut offset) = (Vec::new(), content.start());
    while flags.is_interpolated && offset < content.end() {
        offset += match text.as_bytes()[offset..] {
            [b'\\', b'N', b'{', ..] if !flags.is_raw => 3,
            [b'{', b'{', ..] | [b'\\', b'\\', ..] => 2,
            [b'{', ..] => {
                let rest = Span::new(offset + 1, content.end());
                let Some(field) = Tokens::new(text, rest).take_expression(b":") else { break };
                let source_text = field.slice_text(text);
                let conversion =
                    ["!r", "!s", "!a"].iter().find_map(|suffix| source_text.strip_suffix(suffix));
                let length = conversion.unwrap_or(source_text).trim_end_matches(['=', ' ']).len();
                fields.push(Span::new(field.start(), field.start() + length));
                field.end() - offset
            }
            _ => 1,
        };
    }
    fields
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name, a keyword, or a run of a number's digits and letters.
    Name,
    String,
    /// One byte of punctuation.
    Symbol(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The tokens in a span, without whitespace, comments and line continuations.
#[derive(Clone)]
pub struct Tokens<'a> {
    /// It extends past `end`, so that a search near the end can load a whole vector.
    bytes: &'a [u8],
    end: usize,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self {
            bytes: &text.as_bytes()[..text.len().min(span.end() + VECTOR_BYTES)],
            end: span.end(),
            at: span.start(),
        }
    }

    /// Consumes tokens up to a closing bracket or one of `stops` outside brackets, and returns
    /// their span. A stop is `,`, `:` or `=`. The commas and the colon of a `lambda` belong to it.
    pub fn take_expression(&mut self, stops: &[u8]) -> Option<Span> {
        self.skip_trivia()?;
        let (bytes, start) = (self.bytes, self.at);
        // The end of the code before the last comment, and the end of that comment.
        let (mut code_end, mut comment_end) = (start, start);
        let mut lambda_count = 0usize;
        loop {
            // `b` is the rarest letter of `lambda`.
            let byte = self.skip_to(|lanes| lanes.is_bracket() | lanes.is_any_of(b"'\"#\\,:=b"));
            let is_stop = match byte {
                None | Some(b')' | b']' | b'}') => true,
                Some(b'(' | b'[' | b'{') => {
                    self.skip_group();
                    continue;
                }
                Some(b'\'' | b'"') => {
                    self.skip_string();
                    continue;
                }
                Some(b'b') => {
                    lambda_count += usize::from(self.is_in_lambda_keyword());
                    false
                }
                Some(symbol) if lambda_count > 0 => {
                    lambda_count -= usize::from(symbol == b':');
                    false
                }
                #[expect(
                    clippy::manual_contains,
                    reason = "`contains` calls memchr, which is slower for two bytes"
                )]
                Some(symbol) => stops.iter().any(|&stop| stop == symbol) && !self.is_in_comparison(),
            };
            if is_stop || matches!(bytes[self.at..self.end], [b'#', ..] | [b'\\', b'\n', ..]) {
                let length = bytes[comment_end..self.at].trim_ascii_end().len();
                code_end = if length > 0 { comment_end + length } else { code_end };
                if is_stop {
                    return (code_end > start).then(|| Span::new(start, code_end));
                }
                self.skip_trivia();
                comment_end = self.at;
            } else {
                self.at += 1;
            }
        }
    }

    /// Consumes an operand, if one is next: an atom with its attributes, calls and subscripts.
    pub(super) fn take_operand(&mut self) -> Option<Span> {
        let mut span = self.take_atom()?;
        while let Some(trailer) = self.take_trailer() {
            span = span.extend_to(trailer);
        }
        Some(span)
    }

    /// Consumes a name, a constant, a number, adjacent strings or a pair of brackets, if one is next.
    pub(super) fn take_atom(&mut self) -> Option<Span> {
        self.skip_trivia()?;
        let start = self.at;
        match self.bytes[start..self.end] {
            [b'(' | b'[' | b'{', ..] => self.skip_group(),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.at += measure_number(&self.bytes[start..self.end])
            }
            [b'.', b'.', b'.', ..] => self.at += 3,
            _ => {
                let mut rest = self.clone();
                let token = rest.next()?;
                let word = &self.bytes[token.span.range()];
                match token.kind {
                    TokenKind::Symbol(_) => return None,
                    TokenKind::Name
                        if word[0].is_ascii_lowercase() && is_keyword(self.bytes, token.span.range()) =>
                    {
                        return None;
                    }
                    _ => self.at = rest.at,
                }
                while token.kind == TokenKind::String
                    && rest.next().is_some_and(|next| next.kind == token.kind)
                {
                    self.at = rest.at;
                }
            }
        }
        Some(Span::new(start, self.at))
    }

    /// Consumes `.name`, `(arguments)` or `[index]`, if one is next.
    pub(super) fn take_trailer(&mut self) -> Option<Span> {
        let byte = self.skip_trivia()?;
        let start = self.at;
        match byte {
            b'(' | b'[' => self.skip_group(),
            b'.' => self.at = self.clone().nth(1).filter(|name| name.kind == TokenKind::Name)?.span.end(),
            _ => return None,
        }
        Some(Span::new(start, self.at))
    }

    pub(super) fn accept_double_star(&mut self) -> bool {
        let is_match = self.skip_trivia().is_some() && self.bytes[self.at..self.end].starts_with(b"**");
        self.at += 2 * usize::from(is_match);
        is_match
    }

    /// Whether no token is left.
    pub(super) fn is_at_end(&mut self) -> bool {
        self.skip_trivia().is_none()
    }

    /// Consumes the next token if it is `symbol`.
    #[inline]
    pub fn accept_symbol(&mut self, symbol: u8) -> bool {
        let is_match = self.skip_trivia() == Some(symbol);
        self.at += usize::from(is_match);
        is_match
    }

    /// Moves to the next byte that `is_stop` and returns it, or else to the end.
    #[inline(always)]
    fn skip_to(&mut self, is_stop: impl Fn(Lanes) -> Lanes) -> Option<u8> {
        self.at = self.end.min(self.at + measure_run(&self.bytes[self.at..], |lanes| !is_stop(lanes)));
        self.peek_byte()
    }

    #[inline(always)]
    fn peek_byte(&self) -> Option<u8> {
        self.bytes[..self.end].get(self.at).copied()
    }

    /// Moves past whitespace, comments and line continuations, and returns the next byte.
    #[inline(always)]
    fn skip_trivia(&mut self) -> Option<u8> {
        self.at += usize::from(self.peek_byte()? == b' ');
        loop {
            match self.peek_byte()? {
                b' ' | b'\t' | b'\n' | b'\x0c' => self.skip_to(|lanes| !lanes.is_any_of(b" \t\n\x0c"))?,
                b'#' => self.skip_to(|lanes| lanes.equals(b'\n'))?,
                b'\\' if self.bytes[self.at..self.end].starts_with(b"\\\n") => {
                    self.at += 1;
                    continue;
                }
                byte => return Some(byte),
            };
        }
    }

    /// A quote that opens no string is one token.
    fn skip_string(&mut self) {
        self.at = self.find_string(self.at).map_or(self.at + 1, Span::end);
    }

    fn find_string(&self, quote_at: usize) -> Option<Span> {
        scan_string(self.bytes, quote_at).ok().filter(|string| string.end() <= self.end)
    }

    fn is_in_lambda_keyword(&self) -> bool {
        self.bytes[..self.at].strip_suffix(b"lam").is_some_and(|before| {
            !before.last().copied().is_some_and(is_word_byte)
                && &self.bytes[self.at..find_word_end(self.bytes, self.at)] == b"bda"
        })
    }

    /// Moves from an opening bracket past the one that closes it.
    fn skip_group(&mut self) {
        let mut depth = 0usize;
        while let Some(byte) = self.skip_to(|lanes| lanes.is_bracket() | lanes.is_any_of(b"'\"#")) {
            match byte {
                b'#' => _ = self.skip_trivia(),
                b'\'' | b'"' => self.skip_string(),
                _ => {
                    depth = if matches!(byte, b'(' | b'[' | b'{') { depth + 1 } else { depth - 1 };
                    self.at += 1;
                    if depth == 0 {
                        return;
                    }
                }
            }
        }
    }

    fn is_in_comparison(&self) -> bool {
        let (before, after) = self.bytes[..self.end].split_at(self.at);
        matches!((before, after), (_, [b'=', b'=', ..]) | ([.., b'=' | b'!' | b'<' | b'>'], [b'=', ..]))
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let byte = self.skip_trivia()?;
        let start = self.at;
        let after_word = find_word_end(self.bytes, start).min(self.end);
        let string = match self.bytes.get(after_word) {
            Some(b'\'' | b'"') => self.find_string(after_word).filter(|string| string.start() == start),
            _ => None,
        };
        let token = match string {
            Some(span) => Token { kind: TokenKind::String, span },
            None if after_word > start => Token { kind: TokenKind::Name, span: Span::new(start, after_word) },
            None => Token { kind: TokenKind::Symbol(byte), span: Span::new(start, start + 1) },
        };
        self.at = token.span.end();
        Some(token)
    }
}

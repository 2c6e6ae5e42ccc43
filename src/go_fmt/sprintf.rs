//! The forward model: what `fmt.Sprintf(text)` prints when it is given no arguments.

/// Go would search to the end of the text for the `]` of an index; no real one is this long.
const MAX_INDEX_BYTES: usize = 256;

/// Go stops at a width or precision that has another digit after it exceeds this, and
/// drops the rest of the text.
const MAX_NUMBER: usize = 1_000_000;

/// What Go reads after one `%`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Directive<'a> {
    /// Flags, index, width and precision.
    pub flags: &'a str,
    pub verb: Option<char>,
    has_bad_width: bool,
    has_bad_precision: bool,
    has_index: bool,
}

impl<'a> Directive<'a> {
    /// `rest` is the text after the `%`.
    pub fn parse(rest: &'a str) -> Self {
        let mut directive = Self::default();
        let mut tail = rest.trim_start_matches(['-', '+', '#', ' ', '0']);
        let mut after_index = directive.skip_index(&mut tail);
        directive.has_bad_width = skip_number(&mut tail);
        after_index &= !directive.has_bad_width;
        if let Some(precision) = tail.strip_prefix('.').filter(|precision| !precision.is_empty()) {
            tail = precision;
            after_index = directive.skip_index(&mut tail);
            directive.has_bad_precision = skip_number(&mut tail);
            after_index &= !directive.has_bad_precision;
        }
        if !after_index {
            directive.skip_index(&mut tail);
        }
        Self { flags: &rest[..rest.len() - tail.len()], verb: tail.chars().next(), ..directive }
    }

    /// Skips `[...]`, and tells whether it held a number.
    fn skip_index(&mut self, tail: &mut &str) -> bool {
        let Some(inside) = tail.strip_prefix('[') else { return false };
        self.has_index = true;
        let close =
            inside.bytes().take(MAX_INDEX_BYTES).position(|byte| byte == b']').filter(|_| inside.len() > 1);
        *tail = close.map_or(inside, |close| &inside[close + 1..]);
        close.is_some_and(|close| close > 0 && inside[..close].bytes().all(|byte| byte.is_ascii_digit()))
    }

    /// The length of what was read, without the `%`.
    pub fn get_length(&self) -> usize {
        self.flags.len() + self.verb.map_or(0, char::len_utf8)
    }

    fn write_output(&self, output: &mut String) {
        if self.has_bad_width {
            output.push_str("%!(BADWIDTH)");
        }
        if self.has_bad_precision {
            output.push_str("%!(BADPREC)");
        }
        match self.verb {
            None => output.push_str("%!(NOVERB)"),
            Some('%') => output.push('%'),
            Some(verb) => {
                output.extend(['%', '!', verb]);
                output.push_str(if self.has_index { "(BADINDEX)" } else { "(MISSING)" });
            }
        }
    }
}

/// Skips a width or a precision, and tells whether it was `*`, which takes an argument.
fn skip_number(tail: &mut &str) -> bool {
    let star = tail.strip_prefix('*');
    let (digits, rest) = tail.split_at(tail.bytes().take_while(u8::is_ascii_digit).count());
    let leading_digits = &digits[..digits.len().saturating_sub(1)];
    let is_oversized =
        !leading_digits.is_empty() && !leading_digits.parse().is_ok_and(|value: usize| value <= MAX_NUMBER);
    *tail = star.unwrap_or(if is_oversized { "" } else { rest });
    star.is_some()
}

pub fn sprintf(mut format: &str) -> String {
    let mut output = String::with_capacity(format.len());
    while let Some((literal, rest)) = format.split_once('%') {
        let directive = Directive::parse(rest);
        output.push_str(literal);
        directive.write_output(&mut output);
        format = &rest[directive.get_length()..];
    }
    output + format
}

#[cfg(test)]
mod tests {
    use super::sprintf;

    #[test]
    fn output_matches_go() {
        for (format, expected) in [
            ("5% of", "5%!o(MISSING)f"),
            ("5%. Then", "5%! (MISSING)Then"),
            ("a%2Cb", "a%!C(MISSING)b"),
            ("% # ;", "%!;(MISSING)"),
            ("5%", "5%!(NOVERB)"),
            ("5%.", "5%!.(MISSING)"),
            ("%*1", "%!(BADWIDTH)%!1(MISSING)"),
            ("%.*f", "%!(BADPREC)%!f(MISSING)"),
            ("%[1]d", "%!d(BADINDEX)"),
            ("5% [a](b)", "5%!((BADINDEX)b)"),
            ("1% - 100%.", "1%."),
            ("5% 1000000 rows", "5%! (MISSING)rows"),
            ("5% 12345678 rows", "5%!(NOVERB)"),
            ("%!o(MISSING)", "%!!(MISSING)o(MISSING)"),
        ] {
            assert_eq!(sprintf(format), expected);
        }
    }
}

//! The names that open an entry: `x`, `x, y`, `\*args`, `from\_`, ``` `x` ```, `**x**`.

use std::ops::Range;

use crate::source::measure_run;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub range: Range<usize>,
    pub star_count: u8,
}

/// One or more names separated by commas.
#[derive(Clone, Debug)]
pub(super) struct Names {
    pub first: Name,
    pub others: Vec<Name>,
    /// Where the text after the last name starts.
    pub end: usize,
}

impl Names {
    /// The names at the start of `within`.
    pub fn parse_prefix(text: &str, within: Range<usize>) -> Option<Self> {
        let text = &text[..within.end];
        let (first, end) = parse_name(text, within.start)?;
        let mut names = Self { first, others: Vec::new(), end };
        while let Some(rest) = text[names.end..].strip_prefix(',')
            && let Some((name, end)) = parse_name(text, text.len() - rest.trim_ascii_start().len())
        {
            // `x, optional` is one name and a qualifier.
            if !matches!(&text[name.range.clone()], "optional" | "required") {
                names.others.push(name);
            }
            names.end = end;
        }
        Some(names)
    }

    /// The names, if they are all of `range`.
    pub fn parse_exactly(text: &str, range: Range<usize>) -> Option<Self> {
        Self::parse_prefix(text, range.clone()).filter(|names| names.end == range.end)
    }
}

fn parse_name(text: &str, from: usize) -> Option<(Name, usize)> {
    let bytes = text.as_bytes();
    let skip_while = |from: usize, accept: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&byte| accept(byte)).count()
    };
    let start = skip_while(from, |byte| matches!(byte, b'*' | b'\\' | b'`'));
    let end = start + measure_run(&bytes[start..], |lanes| lanes.is_word() | lanes.equals(b'\\'));
    let name = text[start..end].trim_end_matches('\\');
    let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '\\');
    if name.bytes().next()?.is_ascii_digit() || !name.is_ascii() && !name.chars().all(is_letter) {
        return None;
    }
    let after = if start == from { end } else { skip_while(end, |byte| matches!(byte, b'*' | b'`')) };
    let is_emphasized = bytes[end..after].contains(&b'*');
    let stars = bytes[from..start].iter().filter(|&&byte| byte == b'*' && !is_emphasized);
    let star_count = stars.take(2).map(|_| 1).sum();
    Some((Name { range: start..start + name.len(), star_count }, after))
}

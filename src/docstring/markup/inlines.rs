//! Finds the roles, code spans and links of one paragraph.

use std::ops::Range;

use super::backticks::{BacktickRun, Closer};
use super::{Inline, InlineKind, LinkStyle, split_explicit_target};
use crate::source::measure_run;

/// Bounds the search for the other bracket of a link, which keeps the scan linear.
const MAX_LINK_BYTES: usize = 500;
const MAX_ROLE_NAME_BYTES: usize = 40;

pub(super) fn scan_inlines(text: &str, paragraph: Range<usize>, inlines: &mut Vec<Inline>) {
    let text = &text[..paragraph.end];
    let bytes = text.as_bytes();
    let mut offset = paragraph.start;
    loop {
        let index = offset + measure_run(&bytes[offset..], |lanes| !lanes.is_any_of(b"`]{"));
        let Some(&byte) = bytes.get(index) else { return };
        let inline = match byte {
            b'`' if index > offset && bytes[index - 1] == b'\\' => None,
            b'`' if is_apostrophe(bytes, index) => None,
            b'`' => Some(read_backtick_span(text, offset, index)),
            b']' => read_markdown_link(text, paragraph.start, index, inlines.last()),
            _ => read_epytext_span(text, offset, index),
        };
        offset = inline.as_ref().map_or(index + 1, |inline| inline.range.end);
        if let Some(inline) = inline {
            // A link replaces the code spans in its label.
            while inlines.pop_if(|inner| inner.range.end > inline.range.start).is_some() {}
            inlines.push(inline);
        }
    }
}

/// Whether the backtick at `index` is typed for the apostrophe of a contraction, as in "don`t".
fn is_apostrophe(bytes: &[u8], index: usize) -> bool {
    let after = &bytes[index + 1..];
    let suffix_length = after.iter().take(3).take_while(|byte| byte.is_ascii_alphabetic()).count();
    bytes[..index].last().is_some_and(u8::is_ascii_alphanumeric)
        && matches!(&after[..suffix_length], b"s" | b"t" | b"re" | b"ll" | b"ve" | b"d" | b"m" | b"st")
        && after.get(suffix_length).is_none_or(|next| next.is_ascii_whitespace() || b".,".contains(next))
}

/// `floor` is the least offset at which a role name may start.
fn read_backtick_span(text: &str, floor: usize, start: usize) -> Inline {
    let bytes = text.as_bytes();
    let opener = BacktickRun::read(bytes, start);
    let closer = match opener.find_closer(bytes) {
        Closer::Matched(closer) => closer,
        Closer::Mismatched(closer) => {
            let content = opener.end..closer.start;
            return Inline { kind: InlineKind::MismatchedBackticks, range: start..closer.end, content };
        }
        Closer::Missing => {
            let content = opener.end..opener.end;
            return Inline { kind: InlineKind::UnmatchedBackticks, range: start..opener.end, content };
        }
    };
    let (backtick_count, content) = (opener.count_backticks(), opener.end..closer.start);
    if backtick_count == 1 {
        if let Some(name) = find_role_name(bytes, floor, start) {
            return Inline { range: name.start - 1..closer.end, kind: InlineKind::Role { name }, content };
        }
        let end = closer.end + bytes[closer.end..].iter().take(2).take_while(|&&byte| byte == b'_').count();
        if end > closer.end && !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) {
            let (label, content) = split_explicit_target(text, content);
            let kind = InlineKind::Link { style: LinkStyle::RestructuredText, label };
            return Inline { kind, range: start..end, content };
        }
    }
    Inline { kind: InlineKind::Code { backtick_count }, range: start..closer.end, content }
}

/// The name in the `:name:` that ends at `end`.
pub(super) fn find_role_name(bytes: &[u8], floor: usize, end: usize) -> Option<Range<usize>> {
    let prefix = bytes[floor..end].strip_suffix(b":")?;
    let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'-' | b'_' | b'+');
    let word_length = prefix.iter().rev().take(MAX_ROLE_NAME_BYTES).take_while(is_name_byte).count();
    let word = &prefix[prefix.len() - word_length..];
    // The name starts after the first colon, or after a doubled one as in `:rtype::class:`.
    let colon = word.windows(2).rposition(|pair| pair == b"::").map(|index| index + 1);
    let name = &word[colon.or_else(|| word.iter().position(|&byte| byte == b':'))? + 1..];
    name.first()?.is_ascii_alphabetic().then(|| end - 1 - name.len()..end - 1)
}

/// The link whose label ends at the bracket `label_end`.
fn read_markdown_link(
    text: &str,
    floor: usize,
    label_end: usize,
    previous: Option<&Inline>,
) -> Option<Inline> {
    let bytes = text.as_bytes();
    let code = previous.filter(|code| {
        code.range.end == label_end
            && code.kind == InlineKind::Code { backtick_count: 1 }
            && bytes[..code.range.start].ends_with(b"[")
    });
    let (style, brackets) = match bytes.get(label_end + 1) {
        Some(b'(') => (LinkStyle::MarkdownInline, *b"()"),
        Some(b'[') => (LinkStyle::MarkdownReference, *b"[]"),
        _ => {
            let Inline { range, content, .. } = code?;
            let kind = InlineKind::Link { style: LinkStyle::BracketedCode, label: content.clone() };
            let is_subscript = is_after_operand(bytes, range.start - 1);
            return (!is_subscript).then(|| Inline {
                kind,
                range: range.start - 1..label_end + 1,
                content: content.clone(),
            });
        }
    };
    let start = label_end - find_balancing_bracket(bytes[floor..=label_end].iter().rev(), *b"][")?;
    let splits_previous = previous.is_some_and(|inline| inline.range.contains(&start));
    if splits_previous || style == LinkStyle::MarkdownReference && is_after_operand(bytes, start) {
        return None;
    }
    let end = label_end + 1 + find_balancing_bracket(bytes[label_end + 1..].iter(), brackets)?;
    let label = code.map_or(start + 1..label_end, |code| code.content.clone());
    let target = label_end + 2..end;
    let content =
        if target.is_empty() && style == LinkStyle::MarkdownReference { label.clone() } else { target };
    Some(Inline { kind: InlineKind::Link { style, label }, range: start..end + 1, content })
}

fn is_after_operand(bytes: &[u8], offset: usize) -> bool {
    bytes[..offset]
        .last()
        .is_some_and(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b']' | b')' | b'_'))
}

/// The index of the bracket that balances the first of `bytes`.
fn find_balancing_bracket<'a>(
    bytes: impl Iterator<Item = &'a u8>,
    [opener, closer]: [u8; 2],
) -> Option<usize> {
    let mut depth = 0;
    bytes.take(MAX_LINK_BYTES).position(|&byte| {
        depth += i32::from(byte == opener) - i32::from(byte == closer);
        depth == 0
    })
}

fn read_epytext_span(text: &str, floor: usize, brace: usize) -> Option<Inline> {
    let bytes = text.as_bytes();
    let tag = *bytes[floor..brace].last().filter(|tag| matches!(tag, b'L' | b'C'))?;
    if is_after_operand(bytes, brace - 1) || bytes[..brace - 1].ends_with(b"\\") {
        return None;
    }
    let end = brace + find_balancing_bracket(bytes[brace..].iter(), *b"{}")?;
    let (range, content) = (brace - 1..end + 1, brace + 1..end);
    if tag == b'C' {
        return Some(Inline { kind: InlineKind::Code { backtick_count: 0 }, range, content });
    }
    let (label, content) = split_explicit_target(text, content);
    Some(Inline { kind: InlineKind::Link { style: LinkStyle::Epytext, label }, range, content })
}

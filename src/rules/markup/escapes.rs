//! `unintended-escape`: backslashes that do not reach the reader as they were meant.
//!
//! The check reads the literal's source text, since the escapes are gone from its value.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::defect::Reason;
use super::tex::{MathRegion, collect_math_regions, is_tex_command};
use crate::diagnostic::{Diagnostic, Fix, FixScope};
use crate::docstring::markup::{BlockKind, InlineKind, Markup};
use crate::registry::Rule;
use crate::rules::Context;
use crate::source::{Edit, Span};
use crate::syntax::{DefinitionId, StringFlags};

/// Bounds the search for the quotes around an escape.
const MAX_QUOTE_BYTES: usize = 80;

/// Checks the docstring statement at `span`, and returns whether it has an unintended control character.
pub(super) fn check_escapes(
    context: &Context<'_>,
    id: DefinitionId,
    span: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let module = context.module;
    if memchr::memchr(b'\\', module[span].as_bytes()).is_none() {
        return false;
    }
    let tokens =
        &module.get_strings()[module.get_strings().partition_point(|token| token.start() < span.start())..];
    let mut has_control_character = false;
    for &token in tokens.iter().take_while(|token| token.end() <= span.end()) {
        let flags = StringFlags::from_token(module.get_text(), token);
        let content = flags.get_content_span(token);
        let literal = Literal {
            token,
            content,
            text: &module[content],
            has_prefix: !module[token].starts_with(['"', '\'']),
        };
        let diagnostic =
            if flags.is_raw { literal.find_doubled_commands() } else { literal.find_control_characters() };
        has_control_character |= diagnostic.is_some() && !flags.is_raw;
        diagnostics
            .extend(diagnostic.map(|diagnostic| diagnostic.with_subject(context.format_subject(id, ""))));
    }
    has_control_character
}

struct Literal<'a> {
    token: Span,
    content: Span,
    /// The source text between the quotes.
    text: &'a str,
    has_prefix: bool,
}

/// Why an escape is not meant as a control character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Intent {
    TexCommand,
    /// `\\` in a formula whose commands have single backslashes.
    TexLineBreak,
    /// In quotes or in a code span: the text is about the escape.
    Quoted,
    WindowsPath,
    /// A bell, backspace, form feed or vertical tab, which no prose needs.
    Unprintable,
}

/// The offset of each backslash that starts an escape, and the byte after it.
fn iter_escapes(text: &str) -> impl Iterator<Item = (usize, u8)> + Clone {
    let (bytes, mut offset) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let backslash = offset + memchr::memchr(b'\\', bytes.get(offset..)?)?;
        offset = backslash + 2;
        Some((backslash, *bytes.get(backslash + 1)?))
    })
}

fn is_control_escape(byte: u8) -> bool {
    matches!(byte, b'a' | b'b' | b'f' | b'n' | b'r' | b't' | b'v' | b'x' | b'0'..=b'7')
}

/// Whether Python replaces the escape, so that an `r` prefix changes its value.
fn is_recognized_escape(byte: u8) -> bool {
    is_control_escape(byte) || matches!(byte, b'\\' | b'\'' | b'"' | b'\n' | b'u' | b'U' | b'N')
}

fn get_leading_letters(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()]
}

fn find_region(regions: &[MathRegion], offset: usize) -> Option<&MathRegion> {
    regions
        .get(regions.partition_point(|region| region.range.end <= offset))
        .filter(|region| region.range.start <= offset)
}

impl Literal<'_> {
    fn to_span(&self, range: Range<usize>) -> Span {
        Span::new(self.content.start() + range.start, self.content.start() + range.end)
    }

    fn find_control_characters(&self) -> Option<Diagnostic> {
        let escapes = iter_escapes(self.text);
        let has_single_commands =
            escapes.clone().any(|(_, byte)| byte.is_ascii_alphabetic() && !is_recognized_escape(byte));
        if !has_single_commands && !escapes.clone().any(|(_, byte)| is_control_escape(byte)) {
            return None;
        }
        let has_doubled_commands = escapes.clone().any(|(offset, byte)| {
            byte == b'\\'
                && self.text[offset + 2..]
                    .starts_with(|next: char| next.is_alphabetic() || "\\{}|,;".contains(next))
        });
        let markup = Markup::scan(self.text);
        let regions = collect_math_regions(self.text, &markup);
        let find_intent = |(offset, byte): (usize, u8)| {
            // Two shell variables look like a formula, so there only a known command shows that it is one.
            let is_layout = matches!(byte, b'n' | b'r' | b't')
                && !is_tex_command(get_leading_letters(&self.text[offset + 1..]));
            let is_math = find_region(&regions, offset)
                .is_some_and(|region| !(region.is_dollar_delimited && is_layout));
            let intent = match byte {
                b'\\' => {
                    (is_math && has_single_commands && !has_doubled_commands).then_some(Intent::TexLineBreak)
                }
                _ if is_control_escape(byte) => self.find_intent(&markup, offset, is_math),
                _ => None,
            };
            Some((offset, intent?))
        };
        let mut unintended: Vec<(usize, Intent)> = escapes.clone().filter_map(find_intent).collect();
        // Where other escapes lay out the text, `\nu` and `\top` are a line break or a tab before a word.
        let is_layout = |offset: usize| {
            self.text[offset + 1..].starts_with(['n', 't'])
                && find_region(&regions, offset).is_none()
                && markup.is_plain_text(offset)
        };
        let is_meant = |offset| unintended.binary_search_by_key(&offset, |&(offset, _)| offset).is_err();
        if escapes.clone().any(|(offset, _)| is_layout(offset) && is_meant(offset)) {
            unintended.retain(|&(offset, intent)| intent != Intent::TexCommand || !is_layout(offset));
        }
        let &(first, intent) = unintended.first()?;
        let length = match intent {
            Intent::TexCommand => 1 + get_leading_letters(&self.text[first + 1..]).len(),
            _ if self.text[first..].starts_with("\\x") => self.text[first..].floor_char_boundary(4),
            _ => 2,
        };
        let source_text = &self.text[first..first + length];
        let effect = match self.text.as_bytes()[first + 1] {
            b'\\' => "one backslash",
            b'a' => "a bell character",
            b'b' => "a backspace",
            b'f' => "a form feed",
            b'n' => "a line break",
            b'r' => "a carriage return",
            b't' => "a tab",
            b'v' => "a vertical tab",
            _ => "a control character",
        };
        let message = match intent {
            Intent::TexCommand => format!(
                "`{}` in `{source_text}` becomes {effect}, because the docstring is not raw",
                &source_text[..2]
            ),
            _ => format!("`{source_text}` becomes {effect}, because the docstring is not raw"),
        };
        let reason = self.has_contrasted_escape(&unintended).then_some(Reason::ContrastedEscape);
        let keeps_other_values =
            escapes.filter(|&(_, byte)| is_recognized_escape(byte)).count() == unintended.len();
        let fix = if keeps_other_values && !self.has_prefix {
            Fix::new(
                "Make the docstring raw",
                None::<Reason>,
                [Edit::new(Span::empty(self.token.start()), "r")],
            )
        } else {
            let escape = |&(offset, intent): &(usize, Intent)| {
                Edit::new(
                    self.to_span(offset..offset),
                    if intent == Intent::TexLineBreak { "\\\\" } else { "\\" },
                )
            };
            Fix::new("Escape the backslashes", reason, unintended.iter().map(escape))
        };
        Some(
            Diagnostic::new(Rule::UnintendedEscape, self.to_span(first..first + length), message)
                .with_fix(fix.with_scope(FixScope::Escapes)),
        )
    }

    /// Whether a quoted escape also occurs with two backslashes, as in "turns `\\n` into `\n`".
    fn has_contrasted_escape(&self, unintended: &[(usize, Intent)]) -> bool {
        let bytes = self.text.as_bytes();
        let pairs = iter_escapes(self.text).filter(|&(_, byte)| byte == b'\\');
        let doubled: FxHashSet<u8> = pairs.filter_map(|(offset, _)| bytes.get(offset + 2).copied()).collect();
        unintended
            .iter()
            .any(|&(offset, intent)| intent == Intent::Quoted && doubled.contains(&bytes[offset + 1]))
    }

    /// `None` if the escape at `offset` may be meant as the character that it produces.
    fn find_intent(&self, markup: &Markup, offset: usize, is_math: bool) -> Option<Intent> {
        let text = self.text;
        let (word, byte) = (get_leading_letters(&text[offset + 1..]), text.as_bytes()[offset + 1]);
        if is_math && word.len() > 1 && byte != b'x' {
            return Some(Intent::TexCommand);
        }
        if !is_math && markup.find_block(offset).is_none_or(|block| block.kind != BlockKind::Prose) {
            return None;
        }
        if word.len() > 1 && is_tex_command(word) {
            return Some(Intent::TexCommand);
        }
        let before = text[text.ceil_char_boundary(offset.saturating_sub(MAX_QUOTE_BYTES))..offset]
            .rsplit('\n')
            .next()?;
        let after =
            text[offset + 2..text.floor_char_boundary(offset + 2 + MAX_QUOTE_BYTES)].split('\n').next()?;
        // click and FastAPI read `\b` and `\f` as markers.
        let is_marker = matches!(byte, b'b' | b'f')
            && (before.trim().is_empty() && word.len() == 1 || after.trim().is_empty());
        // `\x41` and `\101` are printable characters that are spelled as escapes.
        let is_printable = match byte {
            b'x' => !after.starts_with(['0', '1']),
            b'1'..=b'7' => after.starts_with(|next: char| next.is_ascii_digit()),
            _ => false,
        };
        if is_marker || is_printable {
            return None;
        }
        let is_in_code_span = markup
            .find_inline(offset)
            .is_some_and(|inline| matches!(inline.kind, InlineKind::Code { .. } | InlineKind::Role { .. }));
        if is_in_code_span || is_quoted(before, after) {
            return Some(Intent::Quoted);
        }
        let token_start = before.rsplit([' ', '(', '"', '\'']).next()?.as_bytes();
        if matches!(token_start, [b'A'..=b'Z' | b'c', b':'] | [b'A'..=b'Z' | b'c', b':', b'\\', ..])
            && word.len() > 1
        {
            return Some(Intent::WindowsPath);
        }
        // A marker may also share its line with the text around it.
        let is_joined_marker = byte == b'f' && word.len() == 1 || byte == b'b' && after.starts_with("\\n");
        (matches!(byte, b'a' | b'b' | b'f' | b'v') && !is_joined_marker).then_some(Intent::Unprintable)
    }

    fn find_doubled_commands(&self) -> Option<Diagnostic> {
        let text = self.text;
        if !iter_escapes(text)
            .any(|(offset, byte)| byte == b'\\' && get_leading_letters(&text[offset + 2..]).len() > 1)
        {
            return None;
        }
        let (mut commands, mut edits, mut unsafe_reason) = (Vec::new(), Vec::new(), None);
        for region in collect_math_regions(text, &Markup::scan(text)) {
            let formula = &text[region.range.clone()];
            let escapes = iter_escapes(formula);
            let pairs = escapes
                .clone()
                .filter(|&(_, byte)| byte == b'\\')
                .map(|(offset, _)| region.range.start + offset);
            let is_command = |&offset: &usize| {
                !text[..offset].ends_with('\\') && is_tex_command(get_leading_letters(&text[offset + 2..]))
            };
            let known_count = commands.len();
            commands.extend(pairs.clone().filter(is_command));
            if commands.len() == known_count {
                continue;
            }
            // Where no command has a single backslash, the line breaks and escaped braces are doubled too.
            let is_all_doubled = !escapes.clone().any(|(_, byte)| byte != b'\\');
            let is_ambiguous_break = |offset: usize| {
                !text[..offset].ends_with('\\') && text[offset + 2..].starts_with([' ', '\n'])
            };
            let offsets: Vec<usize> = if is_all_doubled {
                pairs.filter(|&offset| !is_ambiguous_break(offset)).collect()
            } else {
                // A line break of four backslashes was doubled together with the commands.
                let is_doubled_break =
                    |&offset: &usize| !text[..offset].ends_with('\\') && text[offset..].starts_with(r"\\\\");
                let breaks = pairs.filter(is_doubled_break).flat_map(|offset| [offset, offset + 2]);
                commands[known_count..].iter().copied().chain(breaks).collect()
            };
            edits.extend(offsets.into_iter().map(|offset| Edit::new(self.to_span(offset..offset + 1), "")));
            // `min\\max` may be two rows of a matrix.
            let has_rows = !is_all_doubled && (formula.contains("\\begin") || formula.contains('&'));
            let is_ambiguous = region.is_dollar_delimited || has_rows;
            unsafe_reason = unsafe_reason.or(is_ambiguous.then_some(Reason::AmbiguousBackslash));
        }
        let &first = commands.first()?;
        let name = get_leading_letters(&text[first + 2..]);
        let message = format!(
            "the docstring is raw, so TeX reads `\\\\{name}` as a line break and the letters `{name}`"
        );
        let fix =
            Fix::new("Remove the extra backslashes", unsafe_reason, edits).with_scope(FixScope::Escapes);
        Some(
            Diagnostic::new(Rule::UnintendedEscape, self.to_span(first..first + 2 + name.len()), message)
                .with_fix(fix),
        )
    }
}

/// Whether a quotation opens in `before` and closes in `after`, the two sides of an escape on its line.
fn is_quoted(before: &str, after: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        let (Some(opener), Some(closer)) = (before.rfind(quote), after.find(quote)) else { return false };
        let prefix = before[..opener].trim_end_matches('\\');
        let prefix = prefix.strip_suffix(['b', 'r', 'u']).unwrap_or(prefix);
        let is_opening = prefix.is_empty() || prefix.ends_with([' ', '(', '[', '{', '=', ',', ':', '/']);
        let is_apostrophe = |index: usize| {
            before[..index].ends_with(char::is_alphabetic)
                && before[index + 1..].starts_with(char::is_alphabetic)
        };
        let quote_count = before.match_indices(quote).filter(|&(index, _)| !is_apostrophe(index)).count();
        is_opening && !after[closer + 1..].starts_with(char::is_alphanumeric) && quote_count % 2 == 1
    })
}

//! Markdown links with a lost or misplaced bracket, and those that stand in reStructuredText.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use pulldown_cmark::{Event, Parser, Tag};

use super::checker::Checker;
use super::code_spans::is_start_boundary;
use super::defect::{Defect, Reason, insert_text, replace_range};
use crate::diagnostic::Confidence;
use crate::docstring::markup::{Inline, InlineKind, Language, LinkStyle};

/// These bound the search for the two ends of a link.
const MAX_LABEL_BYTES: usize = 400;
const MAX_URL_BYTES: usize = 1600;

static URL_SEPARATOR: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("://"));

/// A URL in brackets, after a closing bracket of the other kind.
struct LinkCandidate {
    /// The offset of the label's opening bracket, if it has one.
    label_opener: Option<usize>,
    /// The whitespace between the label's closing bracket and the URL's opening one.
    gap: Range<usize>,
    /// Up to the closing bracket or to whitespace.
    url: Range<usize>,
    is_closed: bool,
    /// `(label)[url]`.
    is_reversed: bool,
}

impl LinkCandidate {
    /// `colon` is the offset of the `://` in the URL.
    fn parse(text: &str, colon: usize) -> Option<Self> {
        let head = text[..colon].strip_suffix("https").or_else(|| text[..colon].strip_suffix("http"))?;
        let before_url = head.strip_suffix(['(', '['])?;
        let is_reversed = head.ends_with('[');
        let [label_opener, label_closer, url_closer] = if is_reversed { *b"()]" } else { *b"[])" };
        let gap = before_url.trim_end().len()..before_url.len();
        let bytes = text.as_bytes();
        let before_closer = bytes[..gap.start].strip_suffix(&[label_closer])?;
        let window_start = before_closer.len().saturating_sub(MAX_LABEL_BYTES);
        let label_opener =
            memchr::memrchr(label_opener, &before_closer[window_start..]).map(|index| window_start + index);
        let tail = &bytes[head.len()..text.floor_char_boundary(head.len() + MAX_URL_BYTES)];
        let url =
            head.len()..head.len() + memchr::memchr3(url_closer, b' ', b'\n', tail).unwrap_or(tail.len());
        Some(Self { label_opener, gap, is_closed: bytes.get(url.end) == Some(&url_closer), url, is_reversed })
    }

    fn is_well_formed(&self) -> bool {
        self.label_opener.is_some() && self.gap.is_empty() && self.is_closed && !self.is_reversed
    }

    fn find_defect(&self, text: &str) -> Option<Defect> {
        let end = self.url.end + usize::from(self.is_closed);
        let Some(start) = self.label_opener else {
            let defect =
                Defect::in_markup(self.gap.start - 1..end, "the link lacks the `[` that opens its text");
            return (!self.is_reversed && self.gap.is_empty()).then_some(defect);
        };
        let (label, url) = (&text[start + 1..self.gap.start - 1], &text[self.url.clone()]);
        let context = &text[start..text.floor_char_boundary(self.url.start + MAX_URL_BYTES)];
        if has_markdown_link(context, self.gap.end - start) {
            return None;
        }
        if !self.is_reversed && self.gap.is_empty() {
            return Some(self.create_unclosed_defect(text, start));
        }
        // A call, a citation or a type may be followed by a URL in brackets.
        if !label.contains(char::is_alphabetic) || !is_start_boundary(text, start) || !self.is_closed {
            return None;
        }
        if self.is_reversed {
            let defect =
                Defect::in_markup(start..end, "the brackets and parentheses of the link are swapped");
            let edit = replace_range(start..end, format!("[{label}]({url})"));
            let reason = label.contains([')', '[', ']']).then_some(Reason::InferredTarget);
            return self.gap.is_empty().then(|| defect.with_fix("Swap them", reason, [edit]));
        }
        let reason = text[self.gap.clone()].contains('\n').then_some(Reason::InferredLayout);
        // Brackets also enclose a unit, a tag, a citation key or an interval.
        let is_phrase = label.contains(' ') && !label.contains(',') || label.starts_with('`');
        let reason = reason.or((!is_phrase).then_some(Reason::PossibleLiteral));
        let defect = Defect::in_markup(start..end, "whitespace separates the text of the link from its URL");
        Some(defect.with_fix("Remove the whitespace", reason, [replace_range(self.gap.clone(), "")]))
    }

    fn create_unclosed_defect(&self, text: &str, start: usize) -> Defect {
        let range = start..self.url.end;
        if text[self.url.end..].split_whitespace().next().is_some_and(|word| word.contains(')')) {
            return Defect::in_markup(range, "the URL of the link contains whitespace");
        }
        let edit = insert_text(text[..self.url.end].trim_end_matches(['.', ',']).len(), ")");
        let defect = Defect::in_markup(range, "the link lacks its closing parenthesis");
        defect.with_fix("Insert `)`", Reason::InferredTarget, [edit])
    }
}

pub(super) fn check_urls(checker: &mut Checker<'_, '_>) {
    let text = checker.text;
    for colon in URL_SEPARATOR.find_iter(text.as_bytes()) {
        check_url(checker, colon);
    }
}

/// Checks the brackets around a URL, given the offset of its `://`.
pub(super) fn check_url(checker: &mut Checker<'_, '_>, colon: usize) {
    let Some(link) = LinkCandidate::parse(checker.text, colon) else { return };
    if link.is_well_formed() {
        return check_foreign_link(checker, colon);
    }
    let is_code = |inline: &Inline| matches!(inline.kind, InlineKind::Code { .. });
    if checker.is_prose(colon)
        && !checker.get_language().is_restructured_text()
        && !checker.get_markup().find_inline(colon).is_some_and(is_code)
        && let Some(defect) = link.find_defect(checker.text)
    {
        checker.report(defect);
    }
}

/// Reports the `[label](url)` around `offset`, in a file whose docstrings are reStructuredText.
fn check_foreign_link(checker: &mut Checker<'_, '_>, offset: usize) {
    if checker.get_file_language() != Language::RestructuredText || !checker.is_prose(offset) {
        return;
    }
    let Some(Inline { kind: InlineKind::Link { style: LinkStyle::MarkdownInline, label }, range, content }) =
        checker.get_markup().find_inline(offset)
    else {
        return;
    };
    let (label, url) = (checker.text[label.clone()].replace('`', ""), &checker.text[content.clone()]);
    let replacement = replace_range(range.clone(), format!("`{label} <{url}>`__"));
    let defect = Defect::in_markup(range.clone(), "reStructuredText renders a Markdown link as text");
    checker.report(defect.with_confidence(Confidence::Low).with_fix(
        "Convert the link",
        Reason::InferredTarget,
        [replacement],
    ));
}

/// Whether CommonMark reads a link or an image around `offset` of `text`.
fn has_markdown_link(text: &str, offset: usize) -> bool {
    Parser::new(text).into_offset_iter().any(|(event, range)| {
        matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. })) && range.contains(&offset)
    })
}

//! `dangling-heading`: a generator split its source after the heading of the next section.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::description::{Description, iter_descriptions};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::registry::Rule;
use crate::rules::TextContext;
use crate::source::{Lanes, Window};

const MAX_HEADING_BYTES: usize = 400;
const ANCHOR_START: &str = "<a name=";
const VERBS: [&str; 10] = [
    "contain", "contains", "export", "exports", "has", "include", "includes", "support", "supports",
    "accepts",
];
const NOUNS: [&str; 8] =
    ["block", "blocks", "configuration", "nested", "object", "objects", "subblock", "sub-block"];
/// The words that may follow the verb.
const OBJECT_WORDS: [&str; 6] = ["arguments", "attributes", "fields", "following", "properties", "the"];

/// What "The following" introduces.
const SECTION_NOUNS: [&str; 7] =
    ["argument", "arguments", "attribute", "attributes", "fields", "parameters", "properties"];

/// With `NOUNS` and `SECTION_NOUNS`, the last words of the titles of a manual page.
const TITLE_NOUNS: [&str; 8] =
    ["example", "examples", "import", "options", "reference", "schema", "timeouts", "usage"];

/// A prefilter for other languages, whose files are parsed only if they have a match.
/// Parts of the verbs and of "following". Whole words would start with letters that are too frequent.
static SEARCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let needles = ["de:", "des:", "has:", "in:", "ins:", "llowing", "rt:", "rts:", "pts:", "nts:", "## "];
    // Only a leftmost match kind enables the vectorized prefilter.
    AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(needles).expect("there are few needles")
});

define_unsafe_reasons! {
    enum UnsafeRemoval {
        PossibleIntroduction => "the line may introduce text that is appended at run time",
        PossibleNotice => "the heading may be a notice about the description, and not a section's title",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum HeadingKind {
    /// "The `disk` block supports:", with or without an HTML anchor.
    Block,
    /// "The following arguments are supported:" and "`disk` supports the following:".
    Sentence,
    Markdown,
}

pub(super) fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let text = context.document.get_source().get_text();
    let offsets: Vec<usize> = if context.python.is_some() {
        let offsets = context.find_description_offsets(may_end_heading).into_iter();
        offsets.filter(|&offset| may_end_description(text.as_bytes(), offset)).collect()
    } else {
        SEARCHER.find_iter(text).map(|found| found.start()).collect()
    };
    let descriptions = iter_descriptions(context, offsets.into_iter());
    diagnostics.extend(descriptions.filter_map(|description| check_description(context, &description)));
}

/// Matches `##`, and a colon that no word follows.
#[inline(always)]
fn may_end_heading(window: Window<'_>) -> Lanes {
    let [first, second, third] = [0, 1, 2].map(|distance| window.get_lanes(distance));
    // This range has whitespace and both quotes.
    let is_end = |lanes: Lanes| lanes.is_in(0..=b'\'');
    first.equals(b':') & is_end(second) & (is_end(third) | !second.equals(b' ')) | window.starts_with(b"##")
}

/// A prefilter for Python: the line at `offset` may be a heading, and a quote or a dedent follows it.
fn may_end_description(bytes: &[u8], offset: usize) -> bool {
    let window_start = offset.saturating_sub(MAX_HEADING_BYTES);
    let start = memchr::memrchr(b'\n', &bytes[window_start..offset])
        .map_or(window_start, |index| window_start + index + 1);
    let window_end = bytes.len().min(offset + MAX_HEADING_BYTES);
    let end = memchr::memchr(b'\n', &bytes[offset..window_end]).map_or(window_end, |index| offset + index);
    let (line, next) = (&bytes[start..end], bytes[end..window_end].trim_ascii_start());
    let content = line.trim_ascii();
    let is_closed = content.ends_with(b"\"") || content.ends_with(b"'");
    let may_be_heading =
        content.starts_with(b"##") || content.iter().rev().find(|byte| !b"\"'".contains(byte)) == Some(&b':');
    let next_indent =
        bytes[end..window_end - next.len()].iter().rev().take_while(|&&byte| byte != b'\n').count();
    may_be_heading
        && (is_closed
            || next.starts_with(b"\"")
            || next.starts_with(b"'")
            || next_indent < line.len() - line.trim_ascii_start().len())
}

fn check_description(context: &TextContext<'_, '_>, description: &Description<'_>) -> Option<Diagnostic> {
    let text = description.get_text().trim_end().trim_end_matches("</summary>").trim_end();
    let line = text.rsplit('\n').next()?.trim_start();
    let heading = line.rfind(ANCHOR_START).map_or(line, |start| &line[start..]);
    let kind = classify_heading(heading)?;
    let range = text.len() - heading.len()..text.len();
    let previous_text = text[..range.start].trim_end();
    let starts_paragraph = text[previous_text.len()..range.start].matches('\n').count() > 1;
    let is_standalone =
        starts_paragraph || kind == HeadingKind::Block && previous_text.ends_with(['.', '`', ')']);
    if previous_text.is_empty() || !(is_standalone || heading.starts_with(ANCHOR_START)) {
        return None;
    }
    let is_generated = kind == HeadingKind::Block || context.is_generated();
    let source = context.document.get_source().get_text();
    let has_section = match context.python {
        Some(_) => introduces_next_line(source, description.get_span(range.clone()).range()),
        // A handwritten comment may introduce the code after it.
        None => !is_generated,
    };
    if description.is_comment || !description.is_in_prose_block(range.end - 1) || has_section {
        return None;
    }
    let may_be_notice = kind == HeadingKind::Markdown && !is_section_title(heading);
    let unsafe_reason = (!is_generated).then_some(UnsafeRemoval::PossibleIntroduction);
    let unsafe_reason = unsafe_reason.or(may_be_notice.then_some(UnsafeRemoval::PossibleNotice));
    let edit = description.create_edit(previous_text.len()..range.end, "");
    let fix = edit.map(|edit| Fix::new("Remove the heading", unsafe_reason, [edit]));
    let title = heading.split_once("</a>").map_or(heading, |(_, title)| title).trim();
    let message = format!("the description ends with the heading \"{title}\", and no section follows");
    Some(description.create_diagnostic(Rule::DanglingHeading, range, message).with_fix(fix))
}

/// Unlike "## Deprecated", "## Example Usage" and "### `disk`" say nothing without their sections.
fn is_section_title(heading: &str) -> bool {
    let last_word = heading.rsplit(' ').next().unwrap_or_default().trim_end_matches(':');
    let mut nouns = TITLE_NOUNS.iter().chain(&NOUNS).chain(&SECTION_NOUNS);
    last_word.starts_with('`') || nouns.any(|noun| noun.eq_ignore_ascii_case(last_word))
}

/// Whether the docstring continues after the `heading` range of `source`, at its indentation or deeper.
fn introduces_next_line(source: &str, heading: std::ops::Range<usize>) -> bool {
    let rest = source[heading.end..].trim_start();
    let get_column = |offset: usize| offset - source[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    !rest.starts_with(['"', '\'']) && get_column(source.len() - rest.len()) >= get_column(heading.start)
}

fn classify_heading(heading: &str) -> Option<HeadingKind> {
    if let Some(title) = heading.strip_prefix("##") {
        let title = title.trim_start_matches('#').strip_prefix(' ')?;
        let is_title = title.starts_with(|first: char| first.is_uppercase() || first == '`')
            && !title.ends_with(['.', '#']);
        return is_title.then_some(HeadingKind::Markdown);
    }
    let sentence = heading.strip_suffix(':')?;
    if sentence.starts_with(ANCHOR_START) {
        return Some(HeadingKind::Block);
    }
    let words: Vec<&str> = sentence.split_whitespace().collect();
    if matches!(words[..], ["The", "following", noun, _, ..] if SECTION_NOUNS.contains(&noun)) {
        return Some(HeadingKind::Sentence);
    }
    let words = words
        .strip_prefix(&["The"])
        .or(words.strip_prefix(&["Each"]))
        .or(words.strip_prefix(&["A"]))
        .unwrap_or(&words);
    let verb_index = words.iter().position(|word| VERBS.contains(word))?;
    let (subject, object) = (&words[..verb_index], &words[verb_index + 1..]);
    let is_subject_word =
        |word: &&str| word.starts_with('`') || NOUNS.contains(word) || matches!(*word, "and" | "or");
    let is_heading = subject.first()?.starts_with('`')
        && subject.iter().all(is_subject_word)
        && object.iter().all(|word| OBJECT_WORDS.contains(word));
    let names_block = subject.iter().any(|word| word.contains("block") && !word.starts_with('`'));
    is_heading.then_some(if names_block { HeadingKind::Block } else { HeadingKind::Sentence })
}

//! Searches text with the built-in regexes and with a project's own.

use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, MatchKind};
use regex::{Captures, Regex};

use super::built_in::{BuiltInPattern, CONTINUATION, PATTERNS};
use crate::registry::RuleSet;
use crate::source::Span;

/// How far from a match an example stem counts.
const CONTEXT_BYTES: usize = 200;

pub(super) struct PatternMatch {
    pub pattern: &'static BuiltInPattern,
    pub span: Span,
}

/// One searcher for many needles. Most files are ASCII, and need only the ASCII needles.
struct NeedleSearcher {
    searcher: AhoCorasick,
    pattern_indexes: Vec<usize>,
}

impl NeedleSearcher {
    fn new(is_ascii: bool) -> Self {
        let needles = PATTERNS
            .iter()
            .enumerate()
            .flat_map(|(index, pattern)| pattern.needles.iter().map(move |needle| (needle, index)));
        let (needles, pattern_indexes): (Vec<&&str>, Vec<usize>) =
            needles.filter(|(needle, _)| needle.is_ascii() == is_ascii).unzip();
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(needles);
        Self { searcher: searcher.expect("there are few needles"), pattern_indexes }
    }
}

static ASCII_NEEDLES: LazyLock<NeedleSearcher> = LazyLock::new(|| NeedleSearcher::new(true));
static NON_ASCII_NEEDLES: LazyLock<NeedleSearcher> = LazyLock::new(|| NeedleSearcher::new(false));

fn get_regex(pattern_index: usize) -> &'static Regex {
    static REGEXES: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    REGEXES[pattern_index].get_or_init(|| {
        Regex::new(&PATTERNS[pattern_index].regex.replace("CONTINUATION", CONTINUATION))
            .expect("the built-in patterns are valid")
    })
}

/// The matches of the built-in patterns of `rules`, in file order.
/// `is_docstring` receives the offset of a needle.
pub(super) fn find_built_in_matches(
    text: &str,
    rules: RuleSet,
    is_docstring: impl Fn(usize) -> bool,
) -> Vec<PatternMatch> {
    let mut matches = Vec::new();
    if !PATTERNS.iter().any(|pattern| rules.contains(pattern.rule)) {
        return matches;
    }
    for needles in
        [Some(&*ASCII_NEEDLES), (!text.is_ascii()).then(|| &*NON_ASCII_NEEDLES)].into_iter().flatten()
    {
        let mut searched_ends = [0; PATTERNS.len()];
        for needle in needles.searcher.find_iter(text) {
            let index = needles.pattern_indexes[needle.pattern()];
            let pattern = &PATTERNS[index];
            let (needle_text, rest) = (&text[needle.range()], &text[needle.end()..]);
            // These cases are common, and not worth compiling a regex.
            let is_lone_accent = !needle_text.is_ascii()
                && needle_text.chars().all(char::is_alphabetic)
                && rest.bytes().next().is_none_or(|byte| byte.is_ascii());
            let is_in_identifier = needle_text.ends_with('_') && rest.starts_with(char::is_alphanumeric);
            if needle.start() < searched_ends[index]
                || !rules.contains(pattern.rule)
                || is_lone_accent
                || is_in_identifier
                || pattern.is_docstring_only && !is_docstring(needle.start())
            {
                continue;
            }
            let start = text[..needle.start()].rfind('\n').map_or(0, |offset| offset + 1);
            let end = text[needle.start()..].find('\n').map_or(text.len(), |length| needle.start() + length);
            let spans = find_matches(get_regex(index), text, Span::new(start, end));
            matches.extend(spans.map(|(span, _)| PatternMatch { pattern, span }));
            searched_ends[index] = end;
        }
    }
    matches.sort_by_key(|found| found.span);
    matches
}

impl PatternMatch {
    /// Whether the text around the match explains the damage.
    pub fn is_example(&self, text: &str) -> bool {
        let start = text.floor_char_boundary(self.span.start().saturating_sub(CONTEXT_BYTES));
        let end = text.ceil_char_boundary(self.span.end() + CONTEXT_BYTES);
        let nearby_text = text[start..end].to_ascii_lowercase();
        self.pattern.example_stems.iter().any(|stem| nearby_text.contains(stem))
    }
}

/// Each match in `span`; or, if `regex` has groups whose names start with `hit`, each match of those.
pub(super) fn find_matches<'t>(
    regex: &Regex,
    text: &'t str,
    span: Span,
) -> impl Iterator<Item = (Span, Captures<'t>)> {
    let names: Vec<&str> = regex.capture_names().flatten().filter(|name| name.starts_with("hit")).collect();
    regex.captures_iter(span.slice_text(text)).filter_map(move |captures| {
        let group = if names.is_empty() {
            captures.get(0)
        } else {
            names.iter().find_map(|name| captures.name(name))
        };
        let group = group.filter(|group| !group.is_empty())?;
        Some((Span::new(span.start() + group.start(), span.start() + group.end()), captures))
    })
}

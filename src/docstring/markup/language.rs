//! The markup language of a text, from the constructs in it.

use std::cmp::Ordering;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Shown by a role, a directive or a link, or by a Sphinx configuration.
    RestructuredText,
    /// Shown only by fields, NumPy sections or double backticks.
    ProbableRestructuredText,
    Markdown,
    Epytext,
    Unknown,
}

impl Language {
    pub fn is_restructured_text(self) -> bool {
        matches!(self, Self::RestructuredText | Self::ProbableRestructuredText)
    }
}

/// What must precede a pattern, and the pattern. No pattern starts with common bytes, which slow the search.
const CONSTRUCTS: [(&str, &str, Language); 24] = [
    ("", ":class:`", Language::RestructuredText),
    ("", ":func:`", Language::RestructuredText),
    ("", ":meth:`", Language::RestructuredText),
    ("", ":attr:`", Language::RestructuredText),
    ("", ":mod:`", Language::RestructuredText),
    ("", ":ref:`", Language::RestructuredText),
    ("", ":math:`", Language::RestructuredText),
    ("", ":obj:`", Language::RestructuredText),
    (">", "`_", Language::RestructuredText),
    ("  ", ".. ", Language::RestructuredText),
    ("", "\n.. ", Language::RestructuredText),
    ("", "::\n\n", Language::RestructuredText),
    ("", "```", Language::Markdown),
    (" ", "[`", Language::Markdown),
    ("", "](http", Language::Markdown),
    ("  ", "!!! ", Language::Markdown),
    ("", "*optional*", Language::Markdown),
    ("", "@param ", Language::Epytext),
    ("", "@return:", Language::Epytext),
    (" ", "L{", Language::Epytext),
    (" ", "C{", Language::Epytext),
    ("", "``", Language::ProbableRestructuredText),
    ("", ":param ", Language::ProbableRestructuredText),
    ("---", "-\n", Language::ProbableRestructuredText),
];

static CONSTRUCT_MATCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let patterns = CONSTRUCTS.map(|(_, pattern, _)| pattern);
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .build(patterns)
        .expect("the patterns are small")
});

/// The number of constructs of each language.
#[derive(Clone, Copy, Default)]
pub struct LanguageEvidence {
    restructured_text_count: usize,
    markdown_count: usize,
    epytext_count: usize,
    probable_count: usize,
}

impl LanguageEvidence {
    pub fn add_text(mut self, text: &str) -> Self {
        for found in CONSTRUCT_MATCHER.find_iter(text) {
            let (prefix, _, language) = CONSTRUCTS[found.pattern()];
            match language {
                _ if !text[..found.start()].ends_with(prefix) => {}
                Language::RestructuredText => self.restructured_text_count += 1,
                Language::Markdown => self.markdown_count += 1,
                Language::Epytext => self.epytext_count += 1,
                _ => self.probable_count += 1,
            }
        }
        self
    }

    /// The number of constructs that only one language has.
    pub fn count_constructs(self) -> usize {
        self.restructured_text_count + self.markdown_count + self.epytext_count
    }

    /// The language to assume where nothing else decides.
    pub fn guess_language(self) -> Language {
        if self.probable_count > 0 { Language::ProbableRestructuredText } else { Language::Unknown }
    }

    /// `None` without a construct that only one language has. A language needs twice the other's count.
    pub fn decide_language(self) -> Option<Language> {
        let (restructured_text, markdown) = (self.restructured_text_count, self.markdown_count);
        // Epytext has literal blocks too.
        if self.epytext_count > 0 && 2 * self.epytext_count >= restructured_text + markdown {
            return Some(Language::Epytext);
        }
        match restructured_text.cmp(&markdown) {
            Ordering::Greater if restructured_text >= 2 * markdown => Some(Language::RestructuredText),
            Ordering::Less if markdown >= 2 * restructured_text => Some(Language::Markdown),
            _ => (markdown > 0).then_some(Language::Unknown),
        }
    }
}

//! The default that an entry documents: `int, default=3`, "Defaults to 3.", "If True (default), ...".

mod dependence;
mod literal;
mod phrase;
mod sentence;
mod words;

use std::cell::LazyCell;
use std::ops::Range;

pub use dependence::DefaultDependence;
pub use literal::Literal;
use phrase::DefaultPhraseParser;

use super::parser::find_separating_colon;
use super::{Docstring, Entry};
use crate::source::{Window, find_offsets, is_word_character};

const MARKUP: [char; 2] = ['`', '*'];
const QUOTES: [char; 2] = ['"', '\''];

/// A description that uses the word "default" more often is about several defaults.
const MAX_MENTIONS: usize = 16;

/// How a value is used in its sentence, which decides whether another can replace it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefaultContext {
    Alone,
    /// "3, which turns it off": prose explains this very value.
    Explained,
    /// "3 seconds": the code may count in another unit.
    WithUnit,
    /// "If True (default), ...": the value is correct there, and the marker is what may be wrong.
    MarkedCase,
}

#[derive(Clone, Debug)]
pub struct DocumentedDefault {
    pub value: Literal,
    /// The value's text, with its quotes and without markup.
    pub range: Range<usize>,
    pub context: DefaultContext,
}

#[derive(Debug, Default)]
pub struct DocumentedDefaults {
    pub statements: Vec<DocumentedDefault>,
    /// "Defaults to linear.": only the code can show whether the word is a string or prose.
    pub bare_words: Vec<DocumentedDefault>,
    /// The text also refers to a default in a way that is not understood.
    pub has_other_mentions: bool,
}

impl Docstring<'_> {
    /// Every statement of a default in `entry`. Their values may conflict.
    pub fn parse_defaults(&self, entry: &Entry) -> DocumentedDefaults {
        let (name, end) = (self.slice_text(&entry.name), || self.get_indented_range(entry).end);
        DocumentedDefaults::parse(
            self.value.get_text(),
            name,
            &entry.documented_type,
            &entry.description,
            end,
        )
    }

    /// Whether a bare word follows "Default:" or "Defaults to", or is in the type, and is no usual word of
    /// prose.
    pub fn is_unambiguous_word(&self, entry: &Entry, word: &DocumentedDefault) -> bool {
        let (text, before) =
            (self.slice_text(&word.range), self.value.get_text()[..word.range.start].trim_ascii_end());
        let is_in_type =
            entry.documented_type.as_ref().is_some_and(|range| range.contains(&word.range.start));
        (is_in_type || before.ends_with("efault:") || before.ends_with("efaults to"))
            && text.bytes().all(|byte| byte.is_ascii_lowercase())
            && !words::TABLES.descriptive_words.contains(text)
    }
}

impl DocumentedDefaults {
    /// The text after `end` may not belong to the description.
    pub(super) fn parse(
        text: &str,
        name: &str,
        documented_type: &Option<Range<usize>>,
        description: &Range<usize>,
        end: impl Fn() -> usize,
    ) -> Self {
        let mut defaults = Self::default();
        if let Some(range) = documented_type {
            let text = &text[range.clone()];
            for offset in find_mentions(text).take(MAX_MENTIONS) {
                defaults.add_mention(range.start, DefaultPhraseParser { text, offset, is_type: true, name });
            }
        }
        let text = &text[description.clone()];
        let own_end = LazyCell::new(|| find_own_prose_end(text).min(end().saturating_sub(description.start)));
        for (index, offset) in find_mentions(text).enumerate() {
            if offset >= *own_end || index == MAX_MENTIONS {
                defaults.has_other_mentions = true;
                break;
            }
            defaults
                .add_mention(description.start, DefaultPhraseParser { text, offset, is_type: false, name });
        }
        defaults
    }

    fn add_mention(&mut self, start: usize, parser: DefaultPhraseParser<'_>) {
        let Some(statement) = parser.parse_statement() else {
            self.has_other_mentions = true;
            return;
        };
        let is_bare_word = parser.is_bare_word(&statement);
        self.has_other_mentions |= is_bare_word;
        let list = if is_bare_word { &mut self.bare_words } else { &mut self.statements };
        let range = start + statement.range.start..start + statement.range.end;
        list.push(DocumentedDefault { range, ..statement });
    }

    /// `None` unless exactly one value is documented.
    pub fn into_consistent(self) -> Option<Self> {
        let first = self.statements.first()?;
        self.statements.iter().all(|other| other.value == first.value).then_some(self)
    }

    /// The most restrictive context among the statements.
    pub fn get_context(&self) -> DefaultContext {
        self.statements.iter().map(|statement| statement.context).max().unwrap_or(DefaultContext::Alone)
    }
}

/// The offset of each "default" or "defaults". The search is for its rarest letters.
fn find_mentions(text: &str) -> impl Iterator<Item = usize> {
    let has_letters = |window: Window<'_>| {
        window.get_lanes(0).fold_case().equals(b'f') & window.get_lanes(2).fold_case().equals(b'u')
    };
    find_offsets(text.as_bytes(), has_letters).filter_map(|f| {
        let start = f.checked_sub(2)?;
        let word = text.get(start..f + 5).filter(|word| word.eq_ignore_ascii_case("default"))?;
        let rest = text[start + word.len()..].trim_start_matches('s');
        (!text[..start].ends_with(is_word_character) && !rest.starts_with(is_word_character)).then_some(start)
    })
}

/// The offset at which a description changes topic: nested entries, examples, or earlier versions.
fn find_own_prose_end(text: &str) -> usize {
    let mut is_in_code_span = false;
    let mut is_own = |(index, line): &(usize, &str)| {
        let content = line.trim_ascii();
        // A role or a code span that wraps leaves any text at the start of the next line.
        let is_continuation = *index == 0 || is_in_code_span && !content.is_empty();
        is_in_code_span = !content.is_empty() && is_in_code_span != sentence::ends_in_code_span(content);
        is_continuation
            || !(is_nested_entry(content) || content.starts_with(".. ") || content.starts_with(">>>"))
    };
    text.split_inclusive('\n').enumerate().take_while(&mut is_own).map(|(_, line)| line.len()).sum()
}

fn is_nested_entry(line: &str) -> bool {
    let unbulleted = line.trim_start_matches(['-', '*', ' ']);
    let Some((key, rest)) = unbulleted.split_once([':', '(']) else { return false };
    let key = key.trim_ascii_end().trim_matches(MARKUP).trim_matches(QUOTES);
    let is_parenthesis = unbulleted[..unbulleted.len() - rest.len()].ends_with('(');
    // Wrapping may leave one word before a parenthesis, or before a role such as :class:`Path`.
    let is_wrapped = unbulleted.len() == line.len()
        && if is_parenthesis {
            !rest.contains(':') || find_mentions(rest).next() == Some(0)
        } else {
            find_separating_colon(line).is_none_or(|colon| colon > line.len() - rest.len())
        };
    !key.is_empty()
        && key.chars().all(is_word_character)
        && find_mentions(key).next().is_none()
        && !is_wrapped
}

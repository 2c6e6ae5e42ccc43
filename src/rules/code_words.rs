//! The words of a file outside its documentation, those of runtime strings included.

use std::cell::{Cell, OnceCell};

use rustc_hash::FxHashSet;

use super::TextContext;
use crate::source::{expand_to_run, is_whole_word, is_word_character};
use crate::syntax::Region;

/// Collecting all words costs more than this many searches.
const MAX_SEARCHES: usize = 32;

pub(super) struct CodeWords<'a, 'm> {
    context: TextContext<'a, 'm>,
    search_count: Cell<usize>,
    words: OnceCell<FxHashSet<&'a str>>,
}

impl<'a, 'm> CodeWords<'a, 'm> {
    pub fn new(context: TextContext<'a, 'm>) -> Self {
        Self { context, search_count: Cell::new(0), words: OnceCell::new() }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.search_count.update(|count| count + 1);
        if self.search_count.get() > MAX_SEARCHES {
            return self.words.get_or_init(|| self.collect_words()).contains(word);
        }
        let text = self.context.document.get_source().get_text();
        memchr::memmem::find_iter(text.as_bytes(), word).any(|start| {
            is_whole_word(text, start..start + word.len()) && self.find_documentation_end(start).is_none()
        })
    }

    fn collect_words(&self) -> FxHashSet<&'a str> {
        let text = self.context.document.get_source().get_text();
        let (mut words, mut offset) = (FxHashSet::default(), 0);
        while let Some(distance) = text[offset..].find(is_word_character) {
            let range = expand_to_run(text, offset + distance, is_word_character);
            offset = range.end;
            if !words.contains(&text[range.clone()]) {
                match self.find_documentation_end(range.start) {
                    Some(end) => offset = offset.max(end),
                    None => drop(words.insert(&text[range])),
                }
            }
        }
        words
    }

    /// `None` if `offset` is not in documentation.
    fn find_documentation_end(&self, offset: usize) -> Option<usize> {
        // Finding the region in a docstring would parse it.
        if let Some(Region::Docstring(span) | Region::Comment(span)) =
            self.context.python.map(|python| python.module.classify_offset(offset))
        {
            return Some(span.end());
        }
        let region = self.context.document.find_region(offset);
        region.is_documentation().then(|| region.span.end())
    }
}

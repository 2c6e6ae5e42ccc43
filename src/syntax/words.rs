//! Finds the occurrences of a word in constant time, so that many lookups in one file stay linear.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::lexer::{find_word_end, is_word_byte};
use super::module::ParsedModule;
use super::scanner::StatementKind;
use crate::source::Span;

/// Words by hash, and then in file order.
#[derive(Debug, Default)]
pub(super) struct WordIndex(Vec<(u32, Span)>);

fn hash(word: &str) -> u32 {
    FxBuildHasher.hash_one(word.as_bytes()) as u32
}

/// One integer compares without branches.
fn get_sort_key(hash: u32, offset: usize) -> u64 {
    u64::from(hash) << 32 | offset as u64
}

impl WordIndex {
    pub fn new(text: &str, words: impl IntoIterator<Item = Span>) -> Self {
        let mut entries: Vec<_> = words.into_iter().map(|word| (hash(word.slice_text(text)), word)).collect();
        entries.sort_unstable_by_key(|&(hash, span)| get_sort_key(hash, span.start()));
        Self(entries)
    }

    pub fn find_occurrences<'a>(&'a self, text: &'a str, word: &'a str) -> impl Iterator<Item = Span> {
        self.find_in_range(text, word, Span::new(0, text.len()))
    }

    /// The occurrences of `word` that start in `range`, in file order.
    pub fn find_in_range<'a>(
        &'a self,
        text: &'a str,
        word: &'a str,
        range: Span,
    ) -> impl Iterator<Item = Span> + Clone {
        let expected = hash(word);
        let start = self.0.partition_point(|&(hash, span)| {
            get_sort_key(hash, span.start()) < get_sort_key(expected, range.start())
        });
        let entries = self.0[start..].iter();
        let in_range =
            entries.take_while(move |&&(hash, span)| hash == expected && span.start() < range.end());
        in_range.map(|&(_, span)| span).filter(move |span| span.slice_text(text) == word)
    }

    /// Every occurrence of every word, in no useful order.
    pub fn iter_spans(&self) -> impl Iterator<Item = Span> {
        self.0.iter().map(|&(_, span)| span)
    }
}

/// Every word in `span`, those in strings and comments too.
pub(super) fn iter_words(text: &str, span: Span) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (&text.as_bytes()[..span.end()], span.start());
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_word_byte(byte))?;
        at = find_word_end(text.as_bytes(), start).min(span.end());
        Some(Span::new(start, at))
    })
}

impl ParsedModule {
    /// The occurrences of `name` in function headers, annotated assignments, and statements that may define an alias.
    pub fn find_annotation_mentions<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Span> {
        let text = self.get_text();
        let index = self.annotation_words.get_or_init(|| {
            let annotated = self.get_statements().iter().filter(|statement| match statement.kind {
                StatementKind::Def => true,
                StatementKind::Import => self[statement.span].contains(" as "),
                StatementKind::Other => {
                    let code = &self[statement.span];
                    code.bytes()
                        .find(|byte| b":(".contains(byte))
                        .map_or(code.contains('='), |byte| byte == b':')
                }
                _ => false,
            });
            WordIndex::new(text, annotated.flat_map(|statement| iter_words(text, statement.span)))
        });
        index.find_occurrences(text, name)
    }
}

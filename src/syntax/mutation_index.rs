//! Finds the statements that may assign an attribute, or change an object through a name.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::binding_index::{get_first_word, scan_targets};
use super::module::{DefinitionId, ParsedModule, StatementId};
use super::scanner::{Statement, StatementKind};
use super::search::Prefilter;
use super::words::{WordIndex, iter_words};
use crate::source::{Span, find_near_byte, measure_run};

/// Indexing a file costs about as much as searching it this many times.
const MAX_SEARCHES: usize = 16;

/// Queries search the text until an index is cheaper.
#[derive(Debug, Default)]
pub(super) struct Mutations {
    searched_bytes: AtomicUsize,
    index: OnceLock<MutationIndex>,
}

#[derive(Debug)]
struct MutationIndex {
    attributes: WordIndex,
    receivers: WordIndex,
}

impl ParsedModule {
    /// A superset of the attributes called `name` that `statements` assign, in file order.
    pub(super) fn find_assigned_attributes(&self, statements: Range<StatementId>, name: &str) -> Vec<Span> {
        let span = self.get_range_span(statements.clone());
        if !self.prefers_search(span) {
            return self.get_mutation_index().attributes.find_in_range(self.get_text(), name, span).collect();
        }
        let mut words = Vec::new();
        for id in self.find_statements(statements, Prefilter::Word(name)) {
            self.add_attributes(self.get_statements()[id], &mut words);
        }
        words.retain(|&word| &self[word] == name);
        words
    }

    /// A superset of the attribute names that the body of `class` assigns.
    pub fn iter_assigned_attributes(&self, class: DefinitionId) -> impl Iterator<Item = &str> {
        let collect = || {
            let mut words = Vec::new();
            self.get_statements()[self.get_body_range(class)]
                .iter()
                .for_each(|&it| self.add_attributes(it, &mut words));
            words
        };
        self.get_scope_index(class).assigned_attributes.get_or_init(collect).iter().map(|&word| &self[word])
    }

    /// The statements that start with an attribute or an item of `name`, such as `name.append(1)`.
    pub fn find_receiver_statements(&self, name: &str) -> Vec<StatementId> {
        let whole_file = Span::new(0, self.get_text().len());
        if !self.prefers_search(whole_file) {
            let words = self.get_mutation_index().receivers.find_in_range(self.get_text(), name, whole_file);
            return words.filter_map(|word| self.find_statement_before(word.start())).collect();
        }
        let mut statements = self.find_statements(0..self.get_statements().len(), Prefilter::Word(name));
        statements.retain(|&id| {
            self.find_receiver(self.get_statements()[id]).is_some_and(|word| &self[word] == name)
        });
        statements
    }

    fn prefers_search(&self, span: Span) -> bool {
        self.shortcuts
            && self.mutations.index.get().is_none()
            && self.mutations.searched_bytes.fetch_add(span.len(), Ordering::Relaxed)
                < MAX_SEARCHES * self.get_text().len()
    }

    fn get_mutation_index(&self) -> &MutationIndex {
        self.mutations.index.get_or_init(|| {
            let mut attribute_spans = Vec::new();
            self.get_statements()
                .iter()
                .for_each(|&statement| self.add_attributes(statement, &mut attribute_spans));
            let receivers =
                self.get_statements().iter().filter_map(|&statement| self.find_receiver(statement));
            MutationIndex {
                attributes: WordIndex::new(self.get_text(), attribute_spans),
                receivers: WordIndex::new(self.get_text(), receivers),
            }
        })
    }

    /// Adds `size` for `self.size = 1`.
    fn add_attributes(&self, Statement { span, kind, .. }: Statement, attributes: &mut Vec<Span>) {
        let text = self.get_text();
        let add = |word: Span| attributes.extend(text[..word.start()].ends_with('.').then_some(word));
        match kind {
            StatementKind::Other if may_assign_attribute(span.slice_text(text).as_bytes()) => {
                scan_targets(text, span, add)
            }
            StatementKind::CompoundHeader
                if matches!(get_first_word(text, span), "for" | "with" | "async") =>
            {
                iter_words(text, span).for_each(add);
            }
            _ => {}
        }
    }

    /// `items` for a statement that starts with `items.` or `items[`.
    fn find_receiver(&self, Statement { span, kind, .. }: Statement) -> Option<Span> {
        let end = span.start() + get_first_word(self.get_text(), span).len();
        (kind == StatementKind::Other && self.get_text()[end..].starts_with(['.', '[']))
            .then(|| Span::new(span.start(), end))
    }
}

/// A prefilter: a dot comes before an `=` or a `:`.
fn may_assign_attribute(code: &[u8]) -> bool {
    find_near_byte(code, b'.')
        .is_some_and(|dot| dot + measure_run(&code[dot..], |lanes| !lanes.is_any_of(b"=:")) < code.len())
}

//! The tree of a document, with aliases and merge keys already expanded.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::{Data, scalar};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Without its anchor or tag. An omitted value is empty, just after its colon.
    pub span: Span,
    /// Part of an anchor, an alias or a merge: an edit here could show elsewhere too.
    pub is_shared: bool,
    /// It has one of Ansible's tags, such as `!vault`, so its text may not be its value.
    pub is_tagged: bool,
    /// Written between brackets, or inside something that is.
    pub is_flow: bool,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// Only a plain scalar with no string tag can be a number, a boolean or null.
    Scalar {
        text: CompactString,
        is_plain: bool,
    },
    Sequence(Box<[Node]>),
    /// Each key once: the last written wins, and merged entries follow the mapping's own.
    Mapping(Box<[Entry]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Entry {
    pub fn get_name(&self) -> &str {
        self.key.get_text().unwrap_or_default()
    }
}

impl Node {
    /// A string that is part of a longer scalar at `span`. It takes no edits.
    pub fn new_substring(text: &str, span: Span) -> Self {
        Self::new_synthetic(span, Kind::Scalar { text: text.into(), is_plain: false })
    }

    /// A mapping that is written inside a scalar at `span`. It takes no edits.
    pub fn new_mapping(entries: Vec<Entry>, span: Span) -> Self {
        Self::new_synthetic(span, Kind::Mapping(entries.into()))
    }

    /// A scalar that is typed as it would be without quotes.
    pub fn new_plain(text: &str) -> Self {
        Self::new_synthetic(Span::default(), Kind::Scalar { text: text.into(), is_plain: true })
    }

    /// The value of a scalar that is a number, a boolean or null.
    pub fn resolve_typed(&self) -> Option<Data> {
        if let Kind::Scalar { text, is_plain: true } = &self.kind {
            scalar::resolve_typed(text)
        } else {
            None
        }
    }

    fn new_synthetic(span: Span, kind: Kind) -> Self {
        Self { span, is_shared: true, is_tagged: false, is_flow: true, kind }
    }

    /// A scalar's text, whatever its type.
    pub fn get_text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.kind, Kind::Scalar { text, is_plain: true } if scalar::is_null(text))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.kind, Kind::Mapping(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.kind, Kind::Sequence(_))
    }

    /// A sequence's items. Anything else but null counts as a list of one, as in Ansible's docs.
    pub fn get_items(&self) -> &[Node] {
        match &self.kind {
            Kind::Sequence(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Empty for anything but a mapping.
    pub fn get_entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Mapping(entries) => entries,
            _ => &[],
        }
    }

    pub fn find_entry(&self, key: &str) -> Option<&Entry> {
        self.get_entries().iter().find(|entry| entry.get_name() == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.find_entry(key).map(|entry| &entry.value)
    }

    pub fn to_data(&self) -> Data {
        match &self.kind {
            Kind::Scalar { text, is_plain: true } => scalar::resolve(text),
            Kind::Scalar { text, .. } => text.as_str().into(),
            Kind::Sequence(items) => items.iter().map(Self::to_data).collect(),
            Kind::Mapping(entries) => {
                entries.iter().map(|entry| (entry.get_name(), entry.value.to_data())).collect()
            }
        }
    }

    /// Whether the node is the string, or the list of strings, `expected`. It allocates nothing.
    pub fn equals_text(&self, expected: &Data) -> bool {
        match (&self.kind, expected) {
            (Kind::Scalar { text, is_plain }, Data::String(expected)) => {
                text == expected && (!is_plain || scalar::resolve_typed(text).is_none())
            }
            (Kind::Sequence(items), Data::Array(expected)) => {
                items.len() == expected.len()
                    && items.iter().zip(expected).all(|(item, other)| item.equals_text(other))
            }
            _ => false,
        }
    }

    /// The keys of a mapping, or else its [items](Self::get_items).
    pub fn collect_members(&self) -> Vec<Data> {
        match &self.kind {
            Kind::Mapping(entries) => entries.iter().map(|entry| entry.key.to_data()).collect(),
            _ => self.get_items().iter().map(Self::to_data).collect(),
        }
    }

    /// The items of a sequence, or the keys and values of a mapping.
    pub(super) fn iter_children(&self) -> impl Iterator<Item = &Node> {
        let items = if self.is_sequence() { self.get_items() } else { &[] };
        items.iter().chain(self.get_entries().iter().flat_map(|entry| [&entry.key, &entry.value]))
    }
}

pub(super) fn has_repeated_name(entries: &[Entry]) -> bool {
    const MAX_LINEAR_SEARCH: usize = 12;
    if entries.len() <= MAX_LINEAR_SEARCH {
        let is_repeated =
            |index: usize| entries[..index].iter().any(|other| other.get_name() == entries[index].get_name());
        return (1..entries.len()).any(is_repeated);
    }
    entries.iter().map(Entry::get_name).collect::<FxHashSet<_>>().len() < entries.len()
}

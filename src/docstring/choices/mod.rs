//! Lists of values in documentation: inline, in braces, or as bullets. Ranges are bytes of the docstring's value.

pub mod cases;
mod introducer;
mod items;
mod rewrite;

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::WordList;

pub use rewrite::Change;

/// The word lists of `rules/value-lists.toml`.
#[derive(Deserialize)]
pub struct ChoiceTables {
    qualifiers: WordList,
    nouns: WordList,
    phrases: WordList,
    connectors: WordList,
    partial_words: WordList,
    scope_words: WordList,
    self_references: Vec<String>,
    negations: WordList,
    field_counters: WordList,
    field_verbs: WordList,
    pub placeholder_members: Vec<String>,
    pub counting_words: WordList,
    pub condition_words: WordList,
    pub restricting_words: WordList,
    pub access_modes: WordList,
    class_prefixes: Vec<String>,
    class_suffixes: Vec<String>,
}

pub static CHOICE_TABLES: LazyLock<ChoiceTables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../rules/value-lists.toml")).expect("the word lists are valid")
});

/// The type that a generated class stands for: `Disk` for `DiskArgs`, `DiskArgsDict` and `_DiskState`.
pub fn get_class_family(class: &str) -> &str {
    let stem = CHOICE_TABLES
        .class_prefixes
        .iter()
        .fold(class, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    CHOICE_TABLES.class_suffixes.iter().fold(stem, |name, suffix| name.strip_suffix(suffix).unwrap_or(name))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub value: Range<usize>,
    /// The value with its quotes.
    token: Range<usize>,
    /// With its note in parentheses; for a bullet, from the mark to the end of its prose.
    full_range: Range<usize>,
}

impl Item {
    pub fn is_quoted(&self) -> bool {
        self.token != self.value
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueList {
    pub items: Vec<Item>,
    is_bulleted: bool,
    /// The text claims to list every value, and all of the list was understood.
    pub is_complete: bool,
    /// The introducer leaves no doubt that these are values of the thing described.
    pub is_explicit: bool,
    /// The sentence has a phrase such as "on Windows" before the list, which may limit it.
    pub is_qualified: bool,
}

impl ValueList {
    /// The list in the range `prose`. `None` if there are several, since the subject of each is unknown.
    pub fn parse_prose(text: &str, prose: Range<usize>) -> Option<Self> {
        let mut result: Option<Self> = None;
        let text = &text[..prose.end];
        for introducer in introducer::find_introducers(text, prose.start) {
            if result.as_ref().is_some_and(|list| introducer.list_start <= list.get_range().end) {
                continue;
            }
            let Some(mut list) = items::parse_list(text, &introducer) else { continue };
            list.is_complete &= !introducer.is_partial;
            if result.replace(list).is_some() {
                return None;
            }
        }
        result
    }

    /// The list in a documented type such as `{"a", "b"} or None`, `Literal["a", "b"]` or `"a" | "b"`.
    pub fn parse_type(text: &str, documented_type: Range<usize>) -> Option<Self> {
        let type_text = &text[documented_type.clone()];
        let before = &type_text[..find_start_in_type(type_text)?];
        let mut list =
            items::parse_inline_list(&text[..documented_type.end], documented_type.start + before.len())
                .filter(|list| list.items.len() > 1 || type_text.contains('{'))?;
        let others = [before, &text[list.get_range().end..documented_type.end]].concat();
        list.is_complete &= !others
            .split(|character: char| !character.is_alphabetic())
            .any(|word| matches!(word, "str" | "string"));
        list.is_explicit = list.items.iter().any(Item::is_quoted);
        Some(list)
    }

    /// From the first value to the last.
    pub fn get_range(&self) -> Range<usize> {
        self.items[0].token.start..self.items[self.items.len() - 1].token.end
    }

    /// With bullets' marks, and the notes on items.
    pub fn get_full_range(&self) -> Range<usize> {
        self.items[0].full_range.start..self.items[self.items.len() - 1].full_range.end
    }

    pub fn iter_values<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + Clone {
        self.items.iter().map(|item| &text[item.value.clone()])
    }

    /// Whether prose follows an item, so that a person should write the same for a new one.
    pub fn has_notes(&self) -> bool {
        self.items.iter().any(|item| item.full_range.end > item.token.end + 1)
    }
}

fn find_start_in_type(type_text: &str) -> Option<usize> {
    let (start, is_only_one) = match memchr::memchr3(b'{', b'"', b'\'', type_text.as_bytes())? {
        brace if type_text[brace..].starts_with('{') => (brace, !type_text[brace + 1..].contains('{')),
        quote if type_text[..quote].ends_with("Literal[") => {
            (quote - 1, !type_text[quote..].contains("Literal"))
        }
        quote => (quote, matches!(type_text[..quote].trim_end_matches([' ', '|', ',']), "" | "None")),
    };
    (is_only_one && !type_text[..start].contains("efault")).then_some(start)
}

#[cfg(test)]
mod tests;

//! The difference between a documented list and the expected values, and the fix that removes it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::DocumentedChoices;
use crate::diagnostic::{Fix, UnsafeReason};
use crate::docstring::choices::{CHOICE_TABLES, Change};

const MAX_FORMATTED_VALUES: usize = 8;

/// A value that the list should have.
pub(super) struct ExpectedValue<'a> {
    /// How to write it in this list.
    pub spelling: &'a str,
    /// An Enum member's name if `spelling` is its value, and the reverse.
    pub synonym: Option<&'a str>,
}

pub(super) struct Difference<'a> {
    choices: &'a DocumentedChoices<'a>,
    expected: Vec<ExpectedValue<'a>>,
    /// For each item, its index in `expected`.
    matches: Vec<Option<usize>>,
    /// Indexes of the expected values that neither the list nor the prose around it mentions.
    omitted: Vec<usize>,
}

/// Removes letter case and separators: documentation often spells `READ_ONLY` as `ReadOnly`.
pub(super) fn normalize_value(value: &str) -> String {
    // `mangled-identifier` reports an asterisk between two words.
    let is_mangled = value.split('*').all(|part| part.starts_with(char::is_alphanumeric));
    let separators = if is_mangled { "_- *" } else { "_- " };
    let letters = value.chars().filter(|character| !separators.contains(*character));
    let letters: String = letters.flat_map(char::to_lowercase).collect();
    match value.parse::<f64>() {
        Ok(number) if value.contains('.') || value.starts_with('+') => number.to_string(),
        Err(_) if !letters.is_empty() => letters,
        _ => value.into(),
    }
}

impl<'a> Difference<'a> {
    pub fn from_spellings(choices: &'a DocumentedChoices<'a>, values: impl Iterator<Item = &'a str>) -> Self {
        Self::new(choices, values.map(|spelling| ExpectedValue { spelling, synonym: None }).collect())
    }

    pub fn new(choices: &'a DocumentedChoices<'a>, expected: Vec<ExpectedValue<'a>>) -> Self {
        if choices.iter_values().eq(expected.iter().map(|value| value.spelling)) {
            let matches = (0..expected.len()).map(Some).collect();
            return Self { choices, matches, expected, omitted: Vec::new() };
        }
        let indexed = expected.iter().enumerate();
        let spellings = indexed.clone().map(|(index, value)| (normalize_value(value.spelling), index));
        let synonyms = indexed.filter_map(|(index, value)| Some((normalize_value(value.synonym?), index)));
        let index_by_value: FxHashMap<String, usize> = synonyms.chain(spellings.rev()).collect();
        let find_index = |value: &str| {
            let find_unqualified = || index_by_value.get(&normalize_value(value.rsplit_once('.')?.1));
            // `missing-space` reports a word that is joined to a value.
            let find_joined = || {
                let rest = ["or", "and", "are"].iter().find_map(|word| value.strip_prefix(word))?;
                index_by_value.get(&normalize_value(rest)).filter(|_| rest.starts_with(char::is_uppercase))
            };
            index_by_value
                .get(&normalize_value(value))
                .or_else(find_unqualified)
                .or_else(find_joined)
                .copied()
        };
        let matches: Vec<Option<usize>> = choices.iter_values().map(find_index).collect();
        let present: FxHashSet<usize> = matches.iter().flatten().copied().collect();
        let is_absent =
            |&index: &usize| find_index(expected[index].spelling) == Some(index) && !present.contains(&index);
        let omitted = (0..expected.len()).filter(is_absent).collect();
        let mut difference = Self { choices, expected, matches, omitted };
        if !difference.omitted.is_empty() {
            let mentions = difference.collect_mentions();
            difference.retain_omitted(|_, value| {
                !mentions.contains(value.spelling)
                    && !is_placeholder(value.spelling)
                    && !value.synonym.is_some_and(is_placeholder)
            });
        }
        difference
    }

    /// The words and the quoted phrases of the description, except the items.
    fn collect_mentions(&self) -> FxHashSet<&'a str> {
        let DocumentedChoices { field, list } = self.choices;
        let between =
            list.items.windows(2).map(|pair| &field.get_text()[pair[0].value.end..pair[1].value.start]);
        let is_inner = |character: char| character.is_alphanumeric() || "_-.+:/".contains(character);
        let phrases = field.iter_prose_around(list).chain(between).flat_map(move |prose| {
            let words = prose.split(move |character| !is_inner(character));
            words.map(|word| word.trim_end_matches(['.', ':'])).chain(prose.split(['`', '"', '\'']))
        });
        phrases.collect()
    }

    pub fn count_shared(&self) -> usize {
        self.matches.iter().flatten().count()
    }

    /// Indexes into the expected values.
    pub fn get_omitted_indexes(&self) -> &[usize] {
        &self.omitted
    }

    pub fn collect_omitted(&self) -> Vec<&'a str> {
        self.omitted.iter().map(|&index| self.expected[index].spelling).collect()
    }

    /// `predicate` takes an omitted value and its index among the expected values.
    pub fn retain_omitted(&mut self, mut predicate: impl FnMut(usize, &ExpectedValue<'a>) -> bool) {
        self.omitted.retain(|&index| predicate(index, &self.expected[index]));
    }

    /// The indexes of the items that match no expected value.
    pub fn iter_unmatched(&self) -> impl Iterator<Item = usize> {
        (0..self.matches.len()).filter(|&index| self.matches[index].is_none())
    }

    pub fn get_item(&self, index: usize) -> &'a str {
        &self.choices.field.get_text()[self.choices.list.items[index].value.clone()]
    }

    pub fn format_items(&self, indexes: &[usize]) -> String {
        format_values(&indexes.iter().map(|&index| self.get_item(index)).collect::<Vec<_>>())
    }

    /// Whether each matched item has the expected spelling, so that a new item is consistent with them.
    pub fn has_exact_spellings(&self) -> bool {
        self.matches.iter().enumerate().all(|(item_index, index)| {
            index.is_none_or(|index| self.expected[index].spelling == self.get_item(item_index))
        })
    }

    /// Removes the items at the sorted indexes `removed` and adds the omitted values: in the expected
    /// order if the list follows it, and otherwise at the end.
    pub fn build_fix(&self, removed: &[usize], unsafe_reason: Option<impl UnsafeReason>) -> Option<Fix> {
        let follows_order = self.matches.iter().flatten().is_sorted();
        let mut additions = self.omitted.iter().copied().peekable();
        let mut changes = Vec::new();
        let items = self.matches.iter().enumerate();
        for (item_index, index) in items.filter(|(item_index, _)| removed.binary_search(item_index).is_err())
        {
            let precedes_item = |&added: &usize| follows_order && index.is_some_and(|index| added < index);
            while let Some(added) = additions.next_if(precedes_item) {
                changes.push(Change::Add(self.expected[added].spelling));
            }
            changes.push(Change::Keep(item_index));
        }
        changes.extend(additions.map(|added| Change::Add(self.expected[added].spelling)));
        let edit = self.choices.list.rewrite(&self.choices.field.docstring.value, &changes)?;
        let title = match (removed.is_empty(), self.omitted.is_empty()) {
            (true, _) => "Add the missing values",
            (_, true) => "Remove the values",
            _ => "Update the list",
        };
        Some(Fix::new(title, unsafe_reason, [edit]))
    }
}

/// A member that means "no value", such as `METAL_UNSPECIFIED`, or that a list cannot represent.
pub(super) fn is_placeholder(value: &str) -> bool {
    let letters = normalize_value(value);
    let is_affix = |word: &String| letters.starts_with(word) || letters.ends_with(word);
    value.trim().is_empty()
        || value.starts_with('_')
        || value.contains(['\n', ',', '|', '`', '"', '\''])
        || CHOICE_TABLES.placeholder_members.iter().any(is_affix)
}

/// "`A`, `B` and `C`"
pub(super) fn format_values(values: &[&str]) -> String {
    let mut names: Vec<String> =
        values.iter().take(MAX_FORMATTED_VALUES).map(|value| format!("`{value}`")).collect();
    if values.len() > names.len() {
        names.push(format!("{} more", values.len() - names.len()));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

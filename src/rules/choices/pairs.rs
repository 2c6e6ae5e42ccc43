//! Pairs each property with the constructor's entry of the same name, and decides whether they are copies.

use rustc_hash::FxHashMap;

use crate::docstring::{EntryKind, FieldDoc, Role, is_generated_class};
use crate::go_fmt;
use crate::source::find_near_byte;
use crate::syntax::{DefinitionId, ParsedModule};

pub(super) struct Pair<'a> {
    pub entry: FieldDoc<'a>,
    pub getter: FieldDoc<'a>,
    pub are_copies: bool,
}

pub(super) fn get_description<'a>(field: &FieldDoc<'a>) -> &'a str {
    &field.get_text()[field.description.clone()]
}

/// The pairs whose words differ. `fields` is in file order.
pub(super) fn collect_differing_pairs<'a>(module: &ParsedModule, fields: &[FieldDoc<'a>]) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    if fields.iter().all(|field| field.role != Role::Getter) {
        return pairs;
    }
    let find_class = |field: &FieldDoc<'a>| {
        let class = field.find_class(module).filter(|_| !field.description.is_empty())?;
        let describes_constructor = || class == field.owner || module.get_name(field.owner) == "__init__";
        (field.role == Role::Getter
            || field.role == Role::Entry(EntryKind::Parameter) && describes_constructor())
        .then_some(class)
    };
    let mut class_fields = Vec::with_capacity(fields.len());
    class_fields.extend(fields.iter().filter_map(|field| Some((find_class(field)?, field))));
    class_fields.sort_by_key(|&(class, _)| class);
    let mut entries = FxHashMap::default();
    for fields in class_fields.chunk_by(|(first, _), (second, _)| first == second) {
        let (class, fields) = (fields[0].0, fields.iter().map(|&(_, field)| field));
        entries.clear();
        // Clearing a table costs its capacity.
        entries.shrink_to(64);
        entries.extend(
            fields.clone().filter(|field| field.role != Role::Getter).map(|entry| (entry.name, entry)),
        );
        add_differing_pairs(
            module,
            class,
            fields.filter(|field| field.role == Role::Getter),
            &entries,
            &mut pairs,
        );
    }
    pairs.sort_by_key(|pair| pair.getter.owner);
    pairs
}

fn add_differing_pairs<'a: 'f, 'f>(
    module: &ParsedModule,
    class: DefinitionId,
    getters: impl Iterator<Item = &'f FieldDoc<'a>>,
    entries: &FxHashMap<&str, &FieldDoc<'a>>,
    pairs: &mut Vec<Pair<'a>>,
) {
    let is_generated = is_generated_class(module, class);
    let (first, mut equal_count) = (pairs.len(), 0);
    for getter in getters {
        let Some(&entry) = entries.get(getter.name) else { continue };
        let mut getter = getter.clone();
        if is_generated {
            // What reads as a section here, such as "Returns:", is only more prose in the entry.
            getter.description.end = getter.get_text().trim_ascii_end().trim_end().len();
        }
        if is_equivalent_text(get_description(entry), get_description(&getter)) {
            equal_count += 1;
        } else {
            pairs.push(Pair { entry: entry.clone(), getter, are_copies: is_generated });
        }
    }
    let differing = &mut pairs[first..];
    if !is_generated
        && !differing.is_empty()
        && equal_count >= 2 * differing.len()
        && !is_resource(module, class)
    {
        for pair in differing {
            pair.are_copies = is_near_duplicate(get_description(&pair.entry), get_description(&pair.getter));
        }
    }
}

/// A resource's input and output may share a name and be different things.
fn is_resource(module: &ParsedModule, class: DefinitionId) -> bool {
    module
        .get_header(class)
        .is_none_or(|header| header.bases.iter().any(|&base| module[base].ends_with("Resource")))
}

/// Authors reword, shorten or extend a getter on purpose. A typo replaces one or two words of a copy.
fn is_near_duplicate(a: &str, b: &str) -> bool {
    let split_words = |text: &str| -> Vec<String> {
        text.split(|character: char| !character.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let (a, b) = (split_words(a), split_words(b));
    let changed = a.iter().zip(&b).filter(|(a, b)| a != b).count();
    a.len() == b.len() && a.first() == b.first() && (1..=2).contains(&changed) && a.len() >= 3 * changed
}

/// Wrapping does not count, and neither does an artifact, which has its own diagnostic.
pub(super) fn is_equivalent_text(a: &str, b: &str) -> bool {
    let has_artifact = |text| go_fmt::find_artifacts(text).next().is_some();
    a == b
        || differ_only_in_indentation(a.as_bytes(), b.as_bytes())
        || a.split_whitespace().eq(b.split_whitespace())
        || (has_artifact(a) || has_artifact(b)) && go_fmt::may_share_origin(a, b)
}

/// The usual case, and much faster than a comparison of words.
fn differ_only_in_indentation(mut a: &[u8], mut b: &[u8]) -> bool {
    while let Some(end) = find_near_byte(a, b'\n') {
        let Some(rest) = b.strip_prefix(&a[..=end]) else { return false };
        (a, b) = (a[end..].trim_ascii_start(), rest.trim_ascii_start());
    }
    a == b
}

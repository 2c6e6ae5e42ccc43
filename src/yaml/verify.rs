//! Proves edits right by parsing their result.
//!
//! All edits to a text are tried at once, so that many diagnostics cost one parse. Only a batch that
//! fails is split, to find the edits that fail.

use rustc_hash::FxHashMap;

use super::Data;
use super::node::{Entry, Kind, Node};
use super::parse::{Stream, parse};
use super::patch::{Action, Change, Patcher};
use super::style::Style;
use crate::source::Edit;

/// The bytes that may be parsed in search of failing edits. Edits not cleared by then are dropped.
const MAX_SEARCHED_BYTES: usize = 32 << 20;

/// For each change to one of the `documents` of `text`, edits that make that change and no other.
pub fn compute_edits(text: &str, documents: &[Node], changes: &[Change<'_>]) -> Vec<Option<Vec<Edit>>> {
    let patcher = Patcher { text, style: Style::infer(text, documents) };
    let mut edits: Vec<_> = changes.iter().map(|change| patcher.compute_edits(change)).collect();
    // Separate removals could together leave nothing after a colon, so the last one is left to the next pass.
    let mut removed: FxHashMap<*const Node, usize> = FxHashMap::default();
    for (Change { mapping, action }, edits) in changes.iter().zip(&mut edits) {
        if let Action::Remove(_) = action {
            let count = removed.entry(*mapping).or_default();
            *count += 1;
            edits.take_if(|_| *count > 1 && *count >= mapping.get_entries().len());
        }
    }
    drop_failing(text, &mut edits, |batch, _, new| {
        let mut actions = Actions::default();
        for &index in batch {
            actions.entry(changes[index].mapping).or_default().push(&changes[index].action);
        }
        new.documents
            .iter()
            .map(Node::to_data)
            .eq(documents.iter().map(|root| compute_expected_data(root, &actions)))
    });
    edits
}

/// Drops each set of edits after which `text` does not parse to the same keys, items and types.
/// A scalar or a list under one of `fixed_keys` must keep its value too. Text that is invalid to begin with has nothing to keep.
pub fn keep_structure(text: &str, fixed_keys: &[&str], edits: &mut [Option<Vec<Edit>>]) {
    let Ok(old) = parse(text) else { return };
    let comments = count_comments(text, &old);
    drop_failing(text, edits, |_, edited, new| {
        old.documents.len() == new.documents.len()
            && comments == count_comments(edited, new)
            && old
                .documents
                .iter()
                .zip(&new.documents)
                .all(|(old, new)| has_same_structure(old, new, fixed_keys))
    });
}

/// The `#`s outside scalars. A new one means that text has turned into a comment.
fn count_comments(text: &str, stream: &Stream) -> isize {
    fn count_in_scalars(node: &Node) -> isize {
        node.get_text().map_or_else(|| node.iter_children().map(count_in_scalars).sum(), count_hashes)
    }
    fn count_hashes(text: &str) -> isize {
        text.matches('#').count().cast_signed()
    }
    count_hashes(text) - stream.documents.iter().map(count_in_scalars).sum::<isize>()
}

fn has_same_structure(old: &Node, new: &Node, fixed_keys: &[&str]) -> bool {
    let keeps_entry = |(old, new): (&Entry, &Entry)| {
        let is_fixed = fixed_keys.contains(&old.get_name()) && !old.value.is_mapping();
        old.get_name() == new.get_name() && (!is_fixed || old.value.to_data() == new.value.to_data())
    };
    match (&old.kind, &new.kind) {
        (Kind::Scalar { text: before, .. }, Kind::Scalar { text: after, .. }) => {
            before == after || old.to_data().is_string() && new.to_data().is_string()
        }
        (Kind::Sequence(_), Kind::Sequence(_)) | (Kind::Mapping(_), Kind::Mapping(_)) => {
            old.iter_children().count() == new.iter_children().count()
                && old.get_entries().iter().zip(new.get_entries()).all(keeps_entry)
                && old
                    .iter_children()
                    .zip(new.iter_children())
                    .all(|(old, new)| has_same_structure(old, new, fixed_keys))
        }
        _ => false,
    }
}

type Actions<'a> = FxHashMap<*const Node, Vec<&'a Action<'a>>>;

fn compute_expected_data(node: &Node, actions: &Actions<'_>) -> Data {
    let entries = match &node.kind {
        Kind::Scalar { .. } => return node.to_data(),
        Kind::Sequence(items) => {
            return items.iter().map(|item| compute_expected_data(item, actions)).collect();
        }
        Kind::Mapping(entries) => entries,
    };
    let mut map: serde_json::Map<_, _> = entries
        .iter()
        .map(|entry| (entry.get_name().into(), compute_expected_data(&entry.value, actions)))
        .collect();
    for action in actions.get(&std::ptr::from_ref(node)).into_iter().flatten() {
        match action {
            Action::Replace(index, value) => map.extend([(entries[*index].get_name().into(), value.clone())]),
            Action::Insert { key, value, .. } => map.extend([((*key).into(), value.clone())]),
            Action::Remove(index) => drop(map.remove(entries[*index].get_name())),
            Action::Outdent { parent, children } => {
                let Entry { value, .. } = &entries[*parent];
                let mut kept = map.remove(entries[*parent].get_name()).unwrap_or_default();
                for name in children.iter().map(|&child| value.get_entries()[child].get_name()) {
                    map.extend(kept.as_object_mut().and_then(|kept| kept.remove_entry(name)));
                }
                let is_emptied = children.len() == value.get_entries().len();
                map.insert(entries[*parent].get_name().into(), if is_emptied { Data::Null } else { kept });
            }
            Action::Rename(index, name) => {
                let moved = map.remove(entries[*index].get_name());
                map.extend(moved.map(|value| ((*name).into(), value)));
            }
        }
    }
    map.into()
}

/// `accepts` gets the indexes of a batch, the text after that batch's edits, and that text parsed.
fn drop_failing(
    text: &str,
    edits: &mut [Option<Vec<Edit>>],
    accepts: impl Fn(&[usize], &str, &Stream) -> bool,
) {
    let candidates: Vec<usize> = (0..edits.len()).filter(|&index| edits[index].is_some()).collect();
    let mut batches = vec![candidates.as_slice()];
    let mut searched = 0;
    while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
        let may_try = searched <= MAX_SEARCHED_BYTES;
        searched += text.len();
        let edited =
            may_try.then(|| apply_edits(text, batch.iter().flat_map(|&index| edits[index].iter().flatten())));
        if edited
            .flatten()
            .is_some_and(|edited| parse(&edited).is_ok_and(|new| accepts(batch, &edited, &new)))
        {
            continue;
        }
        if may_try && batch.len() > 1 {
            batches.extend(<[_; 2]>::from(batch.split_at(batch.len() / 2)));
        } else {
            batch.iter().for_each(|&index| edits[index] = None);
        }
    }
}

/// `None` if two edits overlap.
pub(super) fn apply_edits<'e>(text: &str, edits: impl Iterator<Item = &'e Edit>) -> Option<String> {
    let mut edits: Vec<&Edit> = edits.collect();
    edits.sort_by_key(|edit| edit.span);
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited.extend([text.get(copied..edit.span.start())?, &edit.text]);
        copied = edit.span.end();
    }
    Some(edited + text.get(copied..)?)
}

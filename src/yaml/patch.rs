//! Turns one change to a mapping into edits. [`verify`](super::verify) then proves them right.

use super::Data;
use super::node::{Entry, Node};
use super::parse::find_colon_end;
use super::style::{Style, find_line_end, find_line_start, get_line_prefix};
use crate::source::{Edit, Span};

#[derive(Clone, Debug)]
pub enum Action<'a> {
    /// Gives the entry at this index another value.
    Replace(usize, Data),
    /// Adds an entry after the one at an index.
    Insert {
        after: usize,
        key: &'a str,
        value: Data,
    },
    Remove(usize),
    Rename(usize, &'a str),
    /// Moves the entries at `children` out of the value of the entry at `parent`, to follow that entry.
    Outdent {
        parent: usize,
        children: Vec<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Change<'a> {
    pub mapping: &'a Node,
    pub action: Action<'a>,
}

pub(super) struct Patcher<'a> {
    pub(super) text: &'a str,
    pub(super) style: Style<'a>,
}

fn create_edit(start: usize, end: usize, text: impl Into<String>) -> Option<Edit> {
    (start <= end).then(|| Edit::new(Span::new(start, end), text))
}

impl Patcher<'_> {
    /// `None` where an anchor is in the way, or the layout is one that is not edited.
    pub(super) fn compute_edits(&self, Change { mapping, action }: &Change<'_>) -> Option<Vec<Edit>> {
        let own = |index: usize| mapping.get_entries().get(index).filter(|entry| !entry.key.is_shared);
        match action {
            Action::Replace(index, value) => self.replace(mapping, own(*index)?, value),
            Action::Insert { after, key, value } => {
                Some(vec![self.insert(mapping, own(*after)?, key, value)?])
            }
            Action::Remove(index) => Some(vec![own(*index).and_then(|_| self.remove(mapping, *index))?]),
            Action::Outdent { parent, children } => {
                Some(vec![self.outdent_children(own(*parent)?, children)?])
            }
            Action::Rename(index, name) => {
                let key = &own(*index)?.key;
                Some(vec![Edit::new(
                    key.span,
                    self.style.format_inline(&(*name).into(), Some(key), key.is_flow),
                )])
            }
        }
    }

    /// An edit of the punctuation between nodes, unless a comment would be lost with it.
    fn edit_gap(&self, start: usize, end: usize, text: impl Into<String>) -> Option<Edit> {
        let has_comment = |gap: &str| gap.contains(" #") || gap.contains("\n#");
        create_edit(start, end, text).filter(|edit| !has_comment(edit.span.slice_text(self.text)))
    }

    /// The indentation of a key that is the first thing on its line.
    fn get_indent(&self, entry: &Entry) -> Option<&str> {
        Some(get_line_prefix(self.text, &entry.key)).filter(|prefix| prefix.bytes().all(|byte| byte == b' '))
    }

    /// Removes whole lines, with the line end before them.
    fn remove_lines(&self, span: Span) -> Option<Edit> {
        create_edit(
            find_line_start(self.text, span.start()).checked_sub(1)?,
            find_line_end(self.text, span.end()),
            "",
        )
    }

    fn insert(&self, mapping: &Node, after: &Entry, key: &str, value: &Data) -> Option<Edit> {
        let end = after.value.span.end();
        if mapping.is_flow {
            let separator = self.get_indent(after).map_or(" ".into(), |indent| format!("\n{indent}"));
            return create_edit(
                end,
                end,
                format!(",{separator}{key}:{}", self.style.format_after_key(key, value, mapping, "")),
            );
        }
        let (indent, end) = (self.get_indent(after)?, find_line_end(self.text, end));
        create_edit(
            end,
            end,
            format!("\n{indent}{key}:{}", self.style.format_after_key(key, value, mapping, indent)),
        )
    }

    fn outdent_children(&self, parent: &Entry, children: &[usize]) -> Option<Edit> {
        let entries = parent.value.get_entries();
        let first = entries.get(*children.first()?).filter(|_| !parent.value.is_flow)?;
        let start = find_line_start(self.text, first.key.span.start());
        let width =
            self.get_indent(first)?.len().checked_sub(get_line_prefix(self.text, &parent.key).len())?;
        let (mut kept, mut moved, mut copied) = (Vec::new(), Vec::new(), start);
        // The comments and blank lines before an entry stay with it.
        for (index, entry) in entries.iter().enumerate().skip(children[0]) {
            let end = find_line_end(self.text, entry.value.span.end());
            let lines = self.text.get(copied..end).filter(|_| !entry.key.is_shared)?.split('\n');
            if children.contains(&index) {
                moved.extend(
                    lines.map(|line| &line[width.min(line.len() - line.trim_start_matches(' ').len())..]),
                );
            } else {
                kept.extend(lines);
            }
            copied = end + 1;
        }
        create_edit(start, copied - 1, [kept, moved].concat().join("\n"))
    }

    fn remove(&self, mapping: &Node, index: usize) -> Option<Edit> {
        let entries = mapping.get_entries();
        let entry = &entries[index];
        if entries.len() == 1 {
            let start = self.text[..mapping.span.start()].trim_ascii_end().len();
            return self.edit_gap(start, mapping.span.start(), "").and(create_edit(
                start,
                mapping.span.end(),
                " {}",
            ));
        }
        if !mapping.is_flow {
            self.get_indent(entry)?;
            return self.remove_lines(Span::new(entry.key.span.start(), entry.value.span.end()));
        }
        match index.checked_sub(1) {
            Some(previous) => self.edit_gap(entries[previous].value.span.end(), entry.value.span.end(), ""),
            None => self.edit_gap(entry.key.span.start(), entries.get(1)?.key.span.start(), ""),
        }
    }

    fn replace(&self, mapping: &Node, entry: &Entry, value: &Data) -> Option<Vec<Edit>> {
        let old = Some(&entry.value).filter(|old| !old.is_shared)?;
        let colon = find_colon_end(self.text, &entry.key);
        let gap = self.text.get(colon..old.span.start()).unwrap_or_default();
        let edit = match value {
            Data::Array(new) if old.is_sequence() && !old.get_items().is_empty() && !new.is_empty() => {
                return self.replace_items(old, new);
            }
            _ if !old.span.is_empty()
                && gap.trim().is_empty()
                && (old.is_flow || old.get_text().is_some()) =>
            {
                Edit::new(old.span, self.style.format_inline(value, Some(old), mapping.is_flow))
            }
            _ => {
                let indent = get_line_prefix(self.text, &entry.key);
                self.edit_gap(
                    colon,
                    old.span.end(),
                    self.style.format_after_key(entry.get_name(), value, mapping, indent),
                )?
            }
        };
        Some(vec![edit])
    }

    /// Keeps the items that open `new`, where they are; removes the others, and appends the rest of `new`.
    fn replace_items(&self, list: &Node, mut new: &[Data]) -> Option<Vec<Edit>> {
        let items = list.get_items();
        let template = items.iter().find(|item| self.style.is_quoted_by_choice(item));
        let write = |value: &Data| self.style.format_inline(value, template, list.is_flow);
        let (mut edits, mut is_kept) = (Vec::new(), Vec::new());
        for item in items {
            let lacks_quotes = |next: &Data| next.is_string() && next.as_str() == item.get_text();
            let next = new.first().filter(|next| **next == item.to_data() || lacks_quotes(next));
            if let Some(next) = next {
                edits.extend((*next != item.to_data()).then(|| Edit::new(item.span, write(next))));
                new = &new[1..];
            }
            is_kept.push(next.is_some());
        }
        let added: Vec<String> = new.iter().map(write).collect();
        edits.extend(if list.is_flow {
            self.edit_flow_items(items, &is_kept, &added)?
        } else {
            self.edit_block_items(items, &is_kept, &added)?
        });
        edits.retain(|edit| !(edit.span.is_empty() && edit.text.is_empty()));
        Some(edits)
    }

    fn edit_block_items(&self, items: &[Node], is_kept: &[bool], added: &[String]) -> Option<Vec<Edit>> {
        let last = items.last()?;
        let dash = Some(get_line_prefix(self.text, last)).filter(|dash| dash.trim() == "-")?;
        let end = find_line_end(self.text, last.span.end());
        let lines: String = added.iter().map(|item| format!("\n{dash}{item}")).collect();
        let removed = items.iter().zip(is_kept).filter(|(_, is_kept)| !**is_kept);
        removed.map(|(item, _)| self.remove_lines(item.span)).chain([create_edit(end, end, lines)]).collect()
    }

    fn edit_flow_items(&self, items: &[Node], is_kept: &[bool], added: &[String]) -> Option<Vec<Edit>> {
        let end = items.last()?.span.end();
        let separator = match items {
            [.., before, last] => {
                self.text.get(before.span.end()..last.span.start()).filter(|gap| gap.trim() == ",")
            }
            _ => None,
        };
        let separator = separator.unwrap_or(", ");
        let Some(last_kept) = is_kept.iter().rposition(|&is_kept| is_kept) else {
            return Some(vec![self.edit_gap(items[0].span.start(), end, added.join(separator))?]);
        };
        let tail: String = added.iter().map(|item| format!("{separator}{item}")).collect();
        let removed = (0..last_kept).filter(|&index| !is_kept[index]);
        let removals =
            removed.map(|index| self.edit_gap(items[index].span.start(), items[index + 1].span.start(), ""));
        removals.chain([self.edit_gap(items[last_kept].span.end(), end, tail)]).collect()
    }
}

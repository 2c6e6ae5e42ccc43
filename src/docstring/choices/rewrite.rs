//! Edits a list of values, and keeps its order, quoting and conjunction.

use std::ops::Range;

use super::{Item, ValueList};
use crate::source::Edit;
use crate::syntax::StringLiteral;

/// One item of the list as it should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    /// The item with this index stays.
    Keep(usize),
    Add(&'a str),
}

impl ValueList {
    /// The edit that makes the list hold `items`. Kept items are in their present order.
    pub fn rewrite(&self, docstring: &StringLiteral<'_>, items: &[Change<'_>]) -> Option<Edit> {
        let text = docstring.get_text();
        let mut new = String::new();
        for (position, &item) in items.iter().enumerate() {
            if position > 0 {
                new.push_str(&self.format_separator(text, item, position + 1 == items.len(), items.len()));
            }
            match item {
                Change::Keep(index) => new.push_str(&text[self.items[index].full_range.clone()]),
                Change::Add(value) => new.push_str(&self.format_item(text, value)),
            }
        }
        let (range, replacement) = trim_common_ends(text, self.get_full_range(), &new);
        let mut edit = docstring.edit(range, replacement).filter(|_| !items.is_empty())?;
        let template = &self.items[0];
        let escapes_quotes = text[template.token.clone()].starts_with('"')
            && docstring.map_to_span(template.token.start..template.value.start).len() == 2;
        if escapes_quotes && !edit.text.contains('\\') {
            edit.text = edit.text.replace('"', "\\\"");
        }
        Some(edit)
    }

    fn format_item(&self, text: &str, value: &str) -> String {
        let is_number = |value: &str| value.parse::<f64>().is_ok();
        let is_alike = |item: &&Item| {
            is_number(&text[item.value.clone()]) == is_number(value)
                && !matches!(&text[item.value.clone()], "None" | "True" | "False")
        };
        let template = self.items.iter().find(is_alike).unwrap_or(&self.items[0]);
        [
            &text[template.full_range.start..template.value.start],
            value,
            &text[template.value.end..template.token.end],
        ]
        .concat()
    }

    /// What stands between the item with this index and the one before it.
    fn get_gap<'t>(&self, text: &'t str, index: usize) -> Option<&'t str> {
        Some(
            &text[self.items.get(index.checked_sub(1)?)?.full_range.end
                ..self.items.get(index)?.full_range.start],
        )
    }

    fn format_separator(&self, text: &str, item: Change<'_>, is_last: bool, count: usize) -> String {
        let own = match item {
            Change::Keep(index) => self.get_gap(text, index),
            Change::Add(_) => None,
        };
        if self.is_bulleted {
            let first = self.items[0].full_range.start;
            let line_break = &text[text[..first].rfind('\n').unwrap_or(first)..first];
            return own
                .or(self.get_gap(text, 1).filter(|gap| gap.trim().is_empty()))
                .unwrap_or(line_break)
                .into();
        }
        let last_gap = self.get_gap(text, self.items.len() - 1).unwrap_or(", ");
        let first_gap = self.get_gap(text, 1).unwrap_or(", ");
        let conjunction = last_gap.trim_matches(|character: char| !character.is_alphabetic());
        let gap = own.map_or_else(|| join_lines(first_gap), String::from);
        let repeats_conjunction = self.items.len() > 2 && first_gap.contains(char::is_alphabetic);
        if conjunction.is_empty() || repeats_conjunction {
            return gap;
        }
        // A line break in the gap stays, so that the lines keep their length.
        let space =
            gap.find('\n').map_or(" ", |offset| &gap[offset..gap.len() - gap[offset..].trim_start().len()]);
        let has_serial_comma = last_gap.contains(',') && count > 2;
        match (is_last, gap.contains(char::is_alphabetic)) {
            (true, true) if has_serial_comma == gap.contains(',') => gap,
            (true, _) => format!("{}{space}{conjunction} ", if has_serial_comma { "," } else { "" }),
            (false, true) => format!(",{space}"),
            (false, false) => gap,
        }
    }
}

fn join_lines(gap: &str) -> String {
    if !gap.contains('\n') {
        return gap.into();
    }
    let prefix = if gap.starts_with(char::is_whitespace) { " " } else { "" };
    format!("{prefix}{} ", gap.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The part of `old` that differs from `new`, and what replaces it.
fn trim_common_ends<'n>(text: &str, old: Range<usize>, new: &'n str) -> (Range<usize>, &'n str) {
    fn count_common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let before = count_common_bytes(text[old.clone()].chars(), new.chars());
    let after =
        count_common_bytes(text[old.start + before..old.end].chars().rev(), new[before..].chars().rev());
    (old.start + before..old.end - after, &new[before..new.len() - after])
}

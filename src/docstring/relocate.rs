//! Edits that move entries: within their section, or from the parameters to the attributes.

use std::ops::Range;

use super::{Docstring, Entry, SectionKind, Style};
use crate::source::Edit;

impl Docstring<'_> {
    /// Puts the entry `order[i]` at the position of the entry `slots[i]`; both hold indices of entries.
    /// The text moves as `file` has it, escapes included, with the blank line that follows it.
    pub fn create_reorder_edits(&self, file: &str, slots: &[usize], order: &[usize]) -> Option<Vec<Edit>> {
        let text = self.value.get_text();
        let get_block = |index: usize| self.join_ranges(self.entries.get(index)?.get_ranges())[0].clone();
        // The whitespace up to the next entry of the section.
        let get_gap = |index: usize| {
            let gap = get_block(index)?.end..get_block(index + 1)?.start;
            text.get(gap.clone())?.trim_ascii().is_empty().then_some(gap)
        };
        let narrowest_gap = slots.iter().filter_map(|&slot| get_gap(slot)).min_by_key(Range::len);
        let get_source_text = |range: Range<usize>| self.value.map_to_span(range).slice_text(file);
        let mut edits = Vec::new();
        for (&slot, &index) in slots.iter().zip(order).filter(|(slot, index)| slot != index) {
            let (mut target, mut replacement) =
                (get_block(slot)?, get_source_text(get_block(index)?).to_owned());
            if let Some(gap) = get_gap(slot) {
                target.end = gap.end;
                replacement += get_source_text(get_gap(index).or(narrowest_gap.clone())?);
            }
            edits.push(Edit::new(self.value.map_to_span(target), replacement));
        }
        Some(edits)
    }

    /// Turns the entries at `indices`, which are sorted and in one section, into entries of attributes.
    pub fn create_attribute_edits(&self, indices: &[usize]) -> Option<Vec<Edit>> {
        let first = &self.entries[*indices.first()?];
        if first.style == Style::Sphinx {
            let edits = indices.iter().map(|&index| self.create_attribute_field_edits(&self.entries[index]));
            return Some(edits.collect::<Option<Vec<_>>>()?.concat());
        }
        let text = self.value.get_text();
        let section = self.sections.iter().find(|section| section.title.start == first.section_start)?;
        let siblings: Vec<usize> = (0..self.entries.len())
            .filter(|&index| self.entries[index].section_start == first.section_start)
            .collect();
        let is_separable = |&index: &usize| {
            !self.is_shared(index)
                && self.get_indented_range(&self.entries[index]) == self.entries[index].range
        };
        if !self.unparsed_lines.is_empty()
            || !indices.iter().all(is_separable)
            || self.slice_text(&section.title).starts_with(':')
        {
            return None;
        }
        let get_margin = |offset: usize| Some(&text[text[..offset].rfind('\n')?..offset]);
        let entry_margin = get_margin(first.range.start)?;
        let separator = match self.entries.get(siblings[0] + 1).filter(|_| siblings.len() > 1) {
            Some(second) => text
                .get(self.entries[siblings[0]].range.end..second.range.start)
                .filter(|gap| !gap.is_empty())?,
            None => entry_margin,
        };
        let join_entries = |is_moved: bool| {
            let selected = siblings.iter().filter(|index| indices.binary_search(index).is_ok() == is_moved);
            let mut ranges: Vec<Range<usize>> =
                selected.map(|&index| self.entries[index].range.clone()).collect();
            ranges.dedup();
            ranges.iter().map(|range| self.slice_text(range)).collect::<Vec<_>>().join(separator)
        };
        let (kept, moved) = (join_entries(false), join_entries(true));
        let title_margin = get_margin(section.title.start)?;
        let new_section = match first.style {
            Style::NumPy => format!("Attributes{title_margin}----------{entry_margin}{moved}"),
            _ => format!("Attributes:{entry_margin}{moved}"),
        };
        let Some(attributes) = self.iter_sections(SectionKind::Attributes).next() else {
            let edit = match kept.is_empty() {
                true => self.value.edit(section.get_range(), &new_section),
                false => {
                    self.value.edit(section.body.clone(), &format!("{kept}\n{title_margin}{new_section}"))
                }
            };
            return Some(vec![edit?]);
        };
        if attributes.style != first.style || get_margin(attributes.body.start)? != entry_margin {
            return None;
        }
        let mut edits = match kept.is_empty() {
            true => self.create_removal_edits([Some(section.get_range()), None])?,
            false => vec![self.value.edit(section.body.clone(), &kept)?],
        };
        edits.push(
            self.value.edit(attributes.body.start..attributes.body.start, &format!("{moved}{separator}"))?,
        );
        Some(edits)
    }

    /// `:param x:` becomes `:ivar x:`, and `:type x:` becomes `:vartype x:`.
    fn create_attribute_field_edits(&self, entry: &Entry) -> Option<Vec<Edit>> {
        let rename_field = |field: &Range<usize>, name: &str| {
            self.value.edit(field.start + 1..field.start + self.slice_text(field).find(' ')?, name)
        };
        // Epytext has `@type` for both.
        let type_field =
            entry.type_field.as_ref().filter(|field| self.slice_text(&field.range).starts_with(':'));
        let type_edit = type_field.map(|field| rename_field(&field.range, "vartype"));
        [rename_field(&entry.range, "ivar")].into_iter().chain(type_edit).collect()
    }
}

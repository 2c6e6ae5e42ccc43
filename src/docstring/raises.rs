//! The exceptions that Raises sections and `:raises` fields name.

use std::ops::Range;

use super::lines::{iter_blocks, trim};
use super::parser::find_separating_colon;
use super::{Docstring, SectionKind, Style};

#[derive(Clone, Debug)]
pub struct RaisesEntry {
    /// A plain or dotted name, without markup.
    pub exception: Range<usize>,
    /// `KeyError, TypeError: ...` is two entries with one description.
    pub description: Range<usize>,
}

impl Docstring<'_> {
    pub fn parse_raises(&self) -> Vec<RaisesEntry> {
        let text = self.value.get_text();
        let mut entries = Vec::new();
        for section in self.iter_sections(SectionKind::Raises) {
            let marker = self.slice_text(&section.title).trim_end_matches(':');
            match marker.find(' ').filter(|_| section.style == Style::Sphinx) {
                Some(space) => {
                    let argument = section.title.start + space..section.title.start + marker.len();
                    add_entries(text, argument, section.body.clone(), &mut entries);
                }
                None => {
                    for (header, block) in iter_blocks(text, section.body.clone()) {
                        let colon = find_separating_colon(&text[header.clone()]);
                        let end = colon.map_or(header.end, |colon| header.start + colon);
                        let description = trim(text, (end + 1).min(block.end)..block.end);
                        add_entries(text, header.start..end, description, &mut entries);
                    }
                }
            }
        }
        entries
    }
}

/// Adds an entry for each name in `header`, unless it has other words than names and "or".
fn add_entries(text: &str, header: Range<usize>, description: Range<usize>, entries: &mut Vec<RaisesEntry>) {
    let known_count = entries.len();
    let mut start = header.start;
    for word in text[header].split([' ', ',', '|']) {
        let word_end = start + word.len();
        start = word_end + 1;
        if matches!(word, "" | "or" | "and" | "-" | "*") {
            continue;
        }
        let without_suffix = word.trim_end_matches(['`', '}', ']', ')', '*', '.']);
        let name = without_suffix.rsplit(['`', '{', '[', '(', '*', '~']).next().unwrap_or_default();
        let name = name.trim_start_matches('.');
        let class = name.rsplit('.').next().unwrap_or_default();
        if !class.starts_with(char::is_uppercase) || !class.chars().all(char::is_alphanumeric) {
            entries.truncate(known_count);
            return;
        }
        let end = word_end - (word.len() - without_suffix.len());
        entries.push(RaisesEntry { exception: end - name.len()..end, description: description.clone() });
    }
}

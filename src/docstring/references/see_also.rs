//! The entries of a See Also section: names between commas, then perhaps a colon and a description.

use std::ops::Range;

use super::{Reference, ReferenceStyle, TargetKind, parse_target};
use crate::docstring::lines::{iter_blocks, trim_to_nonempty};
use crate::docstring::markup::Markup;

/// Endings of file and host names, which look like dotted names.
const NON_PYTHON_SUFFIXES: [&str; 8] = [".py", ".md", ".rst", ".txt", ".html", ".com", ".org", ".io"];

pub(super) fn collect_entries(
    text: &str,
    body: Range<usize>,
    markup: &Markup,
    references: &mut Vec<Reference>,
) {
    let mut follows_prose = false;
    for (header, _) in iter_blocks(text, body) {
        let entries = parse_header(text, header, markup);
        // The last line of a paragraph may be a single word.
        let is_certain = |entry: &Reference| !follows_prose || text[entry.target.clone()].contains('.');
        let is_prose = entries.is_none();
        references.extend(entries.into_iter().flatten().filter(is_certain));
        follows_prose = is_prose;
    }
}

/// `None` if the line is prose. Roles are left out, since they are inline items.
fn parse_header(text: &str, header: Range<usize>, markup: &Markup) -> Option<Vec<Reference>> {
    let line = &text[header.clone()];
    let unbulleted = line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")).unwrap_or(line);
    let names =
        unbulleted.split_once(": ").map_or(unbulleted, |(names, _)| names).trim_end_matches([':', '.']);
    let mut start = header.end - unbulleted.len();
    let mut entries = Vec::new();
    for name in names.split(',') {
        let range = trim_to_nonempty(text, start..start + name.len());
        start += name.len() + 1;
        let Some(range) = range.filter(|range| markup.find_inline(range.start).is_none()) else { continue };
        let entry = parse_target(text, range, ReferenceStyle::SeeAlso, TargetKind::Unspecified)?;
        if !NON_PYTHON_SUFFIXES.iter().any(|suffix| text[entry.target.clone()].ends_with(suffix)) {
            entries.push(entry);
        }
    }
    Some(entries)
}

//! Returns and Yields sections, and the values that they list.

use std::ops::Range;

use super::lines::{iter_blocks, trim, trim_to_nonempty};
use super::parser::{find_separating_colon, may_be_type};
use super::{Docstring, Style};

/// A Returns or Yields section, or the fields that stand for one.
#[derive(Clone, Debug)]
pub struct ReturnsSection {
    pub style: Style,
    /// The title, or the first field's marker.
    pub title: Range<usize>,
    /// All text after the title or the `:return:` marker.
    pub body: Range<usize>,
    /// Only where the section describes a single value.
    pub documented_type: Option<Range<usize>>,
    pub description: Range<usize>,
    /// The section, or `:return:` and `:rtype:`.
    pub ranges: [Option<Range<usize>>; 2],
}

/// One item of a Returns or Yields section.
#[derive(Clone, Debug)]
pub struct ReturnValue {
    /// Several for `x, y : int`, and none for an item that starts with its type.
    pub names: Vec<Range<usize>>,
    pub documented_type: Option<Range<usize>>,
    /// The item with its description.
    pub range: Range<usize>,
}

impl Docstring<'_> {
    /// The items of `section`. `None` if it has prose between them, or its style does not list values.
    pub fn parse_return_values(&self, section: &ReturnsSection) -> Option<Vec<ReturnValue>> {
        let text = self.value.get_text();
        let parse_block = |(header, range): (Range<usize>, Range<usize>)| {
            let colon = find_separating_colon(&text[header.clone()]).map(|colon| header.start + colon);
            let (names, documented_type) = match (section.style, colon) {
                (Style::NumPy, Some(colon)) => {
                    (split_names(text, header.start..colon)?, trim_to_nonempty(text, colon + 1..header.end))
                }
                (Style::NumPy, None) if may_be_type(&text[header.clone()]) => (Vec::new(), Some(header)),
                (Style::Google, Some(colon)) => parse_google_header(text, trim(text, header.start..colon))?,
                _ => return None,
            };
            Some(ReturnValue { names, documented_type, range })
        };
        iter_blocks(text, section.body.clone()).map(parse_block).collect()
    }
}

type NamesAndType = (Vec<Range<usize>>, Option<Range<usize>>);

/// The names and the type of `name (type)` or `type`.
fn parse_google_header(text: &str, header: Range<usize>) -> Option<NamesAndType> {
    match text[header.clone()].strip_suffix(')').and_then(|header| header.find(" (")) {
        Some(length) => {
            let name_end = header.start + length;
            Some((split_names(text, header.start..name_end)?, Some(name_end + 2..header.end - 1)))
        }
        None => may_be_type(&text[header.clone()]).then_some((Vec::new(), Some(header))),
    }
}

/// `None` unless `range` holds only identifiers, separated by commas.
fn split_names(text: &str, range: Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut start = range.start;
    let parse_name = |part: &str| {
        let name = trim_to_nonempty(text, start..start + part.len())?;
        start += part.len() + 1;
        text[name.clone()].chars().all(|letter| letter.is_alphanumeric() || letter == '_').then_some(name)
    };
    text[range.clone()].split(',').map(parse_name).collect()
}

//! Walks a docstring's top level, and passes each section or field to the parser of its style.

mod google;
mod names;
mod numpy;
mod sphinx;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::lines::{Line, Lines, trim};
use super::{Entry, EntryKind, ReturnsSection, Section, SectionKind, Style, TypeField};
use crate::source::find_near_byte;
use names::Names;
use sphinx::Field;

/// The delimiters of a code block or of a quoted docstring.
const FENCES: [&str; 3] = ["```", "'''", "\"\"\""];

#[derive(Default)]
pub(super) struct Parts {
    pub sections: Vec<Section>,
    pub entries: Vec<Entry>,
    pub prose: Range<usize>,
    pub unmatched_type_fields: Vec<TypeField>,
    pub returns: Option<Box<ReturnsSection>>,
    pub yields: Option<Box<ReturnsSection>>,
    pub unparsed_lines: Vec<Range<usize>>,
}

/// The first line of an entry.
struct EntryHeader {
    start: usize,
    names: Names,
    documented_type: Option<Range<usize>>,
    description_start: usize,
    is_ambiguous: bool,
}

struct DocstringParser<'a> {
    text: &'a str,
    lines: Lines<'a>,
    parts: Parts,
    /// Each `:type` field, and the number of entries before it.
    type_fields: Vec<(TypeField, usize)>,
    section_start: usize,
    is_in_field_list: bool,
    /// A `---` line was seen, after which API frameworks read YAML.
    is_in_yaml: bool,
    /// For each kind of fence, whether a search for its end has failed.
    is_unclosed: [bool; FENCES.len()],
}

pub(super) fn parse_docstring(text: &str) -> Parts {
    let mut parser = DocstringParser {
        text,
        lines: Lines::new(text),
        parts: Parts::default(),
        type_fields: Vec::new(),
        section_start: 0,
        is_in_field_list: false,
        is_in_yaml: false,
        is_unclosed: [false; FENCES.len()],
    };
    let mut prose_end = text.len();
    while let Some(line) = parser.lines.next() {
        if parser.parse_block(line) {
            prose_end = prose_end.min(line.start);
        }
    }
    parser.attach_type_fields();
    Parts { prose: trim(text, 0..prose_end), ..parser.parts }
}

impl DocstringParser<'_> {
    /// Parses the block that `line` opens, and returns whether it ends the leading prose.
    fn parse_block(&mut self, line: Line<'_>) -> bool {
        if let Some(field) = Field::parse(&line) {
            if !std::mem::replace(&mut self.is_in_field_list, true) {
                self.section_start = line.start;
            }
            self.parse_field(line, &field);
            return true;
        }
        self.is_in_field_list &= line.text.starts_with(':');
        if let Some(kind) = parse_numpy_title(&line, &self.lines) {
            self.section_start = line.start;
            self.parse_numpy_section(line, kind);
            return true;
        }
        if let Some(kind) = parse_google_title(&line).or_else(|| self.parse_lowercase_title(&line)) {
            self.section_start = line.start;
            return self.parse_google_section(line, kind);
        }
        // Examples and directives may hold docstrings of their own.
        if let Some(fence) = FENCES
            .iter()
            .position(|fence| line.text.as_bytes().first_chunk::<3>() == fence.as_bytes().first_chunk())
        {
            self.skip_fence(line, fence);
        } else if line.text == "<BLANKLINE>" {
            while self.lines.next_if(|output| !output.follows_blank).is_some() {}
        } else if line.text.ends_with("::")
            || [".. ", ">>>", "Traceback (most"].iter().any(|prefix| line.text.starts_with(prefix))
        {
            self.lines.skip_deeper_than(self.lines.get_indent(&line));
        } else if line.text == "---" {
            self.is_in_yaml = true;
        } else if line.follows_blank
            && self.lines.is_at_underline()
            && line.text.starts_with(char::is_uppercase)
        {
            self.parse_numpy_section(line, SectionKind::Other);
        } else {
            return self.parse_inline_section(line);
        }
        false
    }

    /// `args:` is also how YAML keys, entries and wrapped sentences look, so its position must show a title.
    fn parse_lowercase_title(&self, line: &Line<'_>) -> Option<SectionKind> {
        let kind = SectionKind::from_title(line.text.strip_suffix(':')?)?;
        let before = self.text[..line.start].trim_ascii_end();
        let previous_end = self.parts.sections.last().map_or(0, |section| section.body.end);
        let starts_block = line.follows_blank && !before.ends_with(':') || previous_end == before.len();
        let has_indented_body = |first: Line<'_>| first.indent > line.indent && !first.text.starts_with("- ");
        let is_title = starts_block
            && previous_end <= line.start
            && kind != SectionKind::Options
            && !self.is_in_yaml
            && self.lines.peek().is_some_and(has_indented_body);
        is_title.then_some(kind)
    }

    fn skip_fence(&mut self, opener: Line<'_>, kind: usize) {
        let fence = FENCES[kind];
        if self.is_unclosed[kind] || opener.text.trim_start_matches(&fence[..1]).contains(&fence[..1]) {
            return;
        }
        let mut rest = self.lines;
        match rest.find(|line| line.text.starts_with(fence) || line.text.ends_with(fence)) {
            Some(_) => self.lines = rest,
            None => self.is_unclosed[kind] = true,
        }
    }

    /// Adds a section, which ends the previous one. Free text inside a NumPy section is part of that section.
    fn add_section(&mut self, kind: SectionKind, style: Style, title: Range<usize>, body: Range<usize>) {
        if let Some(previous) = self.parts.sections.last_mut().filter(|last| last.body.end > title.start) {
            if previous.style == Style::NumPy && style != Style::NumPy && kind.is_free_text() {
                return;
            }
            let end = self.text[..title.start].trim_ascii_end().len();
            previous.body = previous.body.start.min(end)..end;
        }
        self.parts.sections.push(Section { kind, style, title, body: trim(self.text, body) });
    }

    /// Adds an entry for each name of `header`. It ends with the last line consumed.
    fn add_entries(&mut self, style: Style, section_kind: SectionKind, header: EntryHeader) {
        let end = self.lines.end;
        let description = trim(self.text, header.description_start.min(end)..end);
        // Bullets under a plain entry list its values or its parts.
        let is_bulleted = |start: usize| matches!(self.text.as_bytes()[start..], [b'-' | b'*', b' ', ..]);
        let previous =
            self.parts.entries.last().filter(|previous| previous.section_start == self.section_start);
        let is_ambiguous = header.is_ambiguous
            || is_bulleted(header.start)
                && previous
                    .is_some_and(|previous| previous.is_ambiguous || !is_bulleted(previous.range.start));
        for name in [header.names.first].into_iter().chain(header.names.others) {
            self.parts.entries.push(Entry {
                kind: section_kind.get_entry_kind().unwrap_or(EntryKind::Parameter),
                style,
                name: name.range,
                star_count: name.star_count,
                documented_type: header.documented_type.clone(),
                description: description.clone(),
                range: header.start..end,
                type_field: None,
                section_start: self.section_start,
                section_kind,
                is_ambiguous,
            });
        }
    }

    fn add_unparsed_line(&mut self, kind: SectionKind, line: &Line<'_>) {
        if matches!(kind, SectionKind::Parameters | SectionKind::KeywordParameters) {
            self.parts.unparsed_lines.push(line.get_range());
        }
    }

    /// The Returns or Yields section of this docstring, which `title` opens unless another has.
    fn get_returns_section(
        &mut self,
        kind: SectionKind,
        style: Style,
        title: Range<usize>,
    ) -> &mut ReturnsSection {
        let slot = if kind == SectionKind::Yields { &mut self.parts.yields } else { &mut self.parts.returns };
        let empty = title.end..title.end;
        slot.get_or_insert_with(|| {
            let (body, description) = (empty.clone(), empty);
            Box::new(ReturnsSection {
                style,
                title,
                body,
                documented_type: None,
                description,
                ranges: [None, None],
            })
        })
    }
}

/// The kind of a capitalized title such as `Args:`, or of a consolidated field such as `:Parameters:`.
pub(super) fn parse_google_title(line: &Line<'_>) -> Option<SectionKind> {
    let title = line.text.strip_suffix(':')?;
    match line.text.as_bytes()[0] {
        b':' => SectionKind::from_consolidated_field(title.get(1..)?),
        b'A'..=b'Z' => SectionKind::from_title(title.trim_ascii_end()),
        _ => None,
    }
}

/// The kind of `line` as a NumPy title; `rest` holds the lines after it.
fn parse_numpy_title(line: &Line<'_>, rest: &Lines<'_>) -> Option<SectionKind> {
    rest.is_at_underline().then(|| SectionKind::from_title(line.text.trim_end_matches([':', ' '])))?
}

/// Whether `word`, before a colon, labels a remark in a description and does not name a parameter.
fn is_label(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_uppercase())
        && (SectionKind::from_title(word).is_some() || matches!(word, "Default" | "Defaults" | "None"))
}

/// How many more brackets `text` opens than it closes.
pub(super) fn count_open_brackets(text: &str) -> isize {
    text.bytes().map(get_depth_change).sum()
}

pub(super) fn get_depth_change(byte: u8) -> isize {
    let is_opener = (byte == b'(') | (byte | 0x20 == b'{');
    let is_closer = (byte == b')') | (byte | 0x20 == b'}');
    isize::from(is_opener) - isize::from(is_closer)
}

/// The first colon of `text` that is not part of a role such as ``:class:`Path` ``.
pub(super) fn find_separating_colon(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut from = 0;
    loop {
        let colon = from + find_near_byte(&bytes[from..], b':')?;
        let role =
            bytes[colon..].iter().take_while(|&&byte| byte == b':' || byte.is_ascii_lowercase()).count();
        let target = colon + role + 1;
        if role < 3 || !bytes[colon..target.min(bytes.len())].ends_with(b":`") {
            return Some(colon);
        }
        from = target + memchr::memchr(b'`', &bytes[target..])?;
    }
}

/// Whether `text` has no two adjacent words, as prose has and `list of int or None` has not.
pub(super) fn may_be_type(text: &str) -> bool {
    let (mut depth, mut follows_operand) = (0, false);
    text.split_ascii_whitespace().all(|word| {
        let is_operand = !matches!(word, "or" | "of" | "|");
        let is_adjacent = depth == 0 && follows_operand && is_operand;
        depth += count_open_brackets(word);
        follows_operand = is_operand && !word.ends_with(',');
        !is_adjacent
    })
}

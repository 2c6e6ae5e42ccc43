//! NumPy sections: an underlined title, and under it `name : type` above an indented description.

use std::ops::Range;

use super::names::Names;
use super::sphinx::Field;
use super::{
    DocstringParser, EntryHeader, count_open_brackets, find_separating_colon, is_label, parse_google_title,
};
use crate::docstring::lines::{Line, trim, trim_to_nonempty};
use crate::docstring::{SectionKind, Style};

impl<'a> DocstringParser<'a> {
    pub(super) fn parse_numpy_section(&mut self, title: Line<'_>, kind: SectionKind) {
        let Some(underline) = self.lines.next() else { return };
        match kind {
            SectionKind::Returns | SectionKind::Yields => self.parse_numpy_returns(kind, title, underline),
            _ if kind.get_entry_kind().is_some() => self.parse_numpy_entries(kind, underline.indent),
            SectionKind::Raises => while self.take_section_line(underline.indent).is_some() {},
            _ => {}
        }
        // Free text runs to the next section. The top level skips the examples in it.
        let end = if kind.is_free_text() { self.text.trim_ascii_end().len() } else { self.lines.end };
        self.add_section(kind, Style::NumPy, title.get_range(), underline.get_end()..end);
    }

    /// The next line, unless it opens another section.
    fn take_section_line(&mut self, title_indent: usize) -> Option<Line<'a>> {
        let mut rest = self.lines;
        let line = rest.next()?;
        let is_title = rest.is_at_underline()
            || parse_google_title(&line).is_some_and(|kind| kind != SectionKind::Options)
            || line.follows_blank && is_label(line.text) && SectionKind::from_title(line.text).is_some()
            || Field::parse(&line).is_some();
        (line.indent > title_indent || !is_title).then(|| {
            self.lines = rest;
            line
        })
    }

    fn parse_numpy_entries(&mut self, kind: SectionKind, title_indent: usize) {
        // After prose, the list may be about something else, such as the options of one method.
        let mut follows_prose = false;
        while let Some(line) = self.take_section_line(title_indent) {
            // A placeholder in the first column says nothing about the depth of what follows it.
            let indent = line.indent.max(title_indent);
            let header = self.parse_numpy_header(line, indent).or_else(|| self.parse_google_header(line));
            let header_end = self.lines.end;
            self.lines.skip_deeper_than(indent);
            match header {
                Some(mut header) => {
                    let is_bare = self.lines.end == header_end && !line.text.contains(" :");
                    header.is_ambiguous |= follows_prose || is_bare;
                    self.add_entries(Style::NumPy, kind, header);
                }
                None => {
                    self.add_unparsed_line(kind, &line);
                    follows_prose |= line.text.starts_with(char::is_alphabetic) && !line.text.contains(" : ")
                        || line.text.starts_with(['>', '`']);
                }
            }
        }
    }

    fn parse_numpy_header(&mut self, line: Line<'_>, indent: usize) -> Option<EntryHeader> {
        let colon = find_separating_colon(line.text).map(|colon| line.start + colon);
        let names =
            Names::parse_exactly(self.text, trim(self.text, line.start..colon.unwrap_or(line.get_end())))?;
        let is_spaced = colon.is_some_and(|colon| colon > names.end);
        let after_colon = colon.map_or(line.get_end(), |colon| colon + 1);
        if !is_spaced && is_label(&self.text[names.first.range.clone()])
            || self.text[after_colon..].starts_with([':', '/'])
        {
            return None;
        }
        let documented_type = self.parse_numpy_type(after_colon..line.get_end(), indent);
        Some(EntryHeader {
            start: line.start,
            names,
            documented_type,
            description_start: self.lines.end,
            is_ambiguous: false,
        })
    }

    /// The type that starts in `first`, and takes more lines while it is evidently incomplete.
    fn parse_numpy_type(&mut self, first: Range<usize>, indent: usize) -> Option<Range<usize>> {
        let mut rest = self.lines;
        let mut last = &self.text[first.clone()];
        let mut depth = count_open_brackets(last);
        while depth > 0 || last.ends_with([',', '\\']) {
            let Some(line) = rest.next_if(|line| line.indent > indent && !line.follows_blank) else { break };
            last = line.text;
            depth += count_open_brackets(last);
            if depth <= 0 {
                self.lines = rest;
            }
        }
        trim_to_nonempty(self.text, first.start..self.lines.end)
    }

    fn parse_numpy_returns(&mut self, kind: SectionKind, title: Line<'_>, underline: Line<'_>) {
        let (mut value_count, mut documented_type, mut description_start) = (0, None, underline.get_end());
        while let Some(line) = self.take_section_line(underline.indent) {
            value_count += 1;
            if value_count == 1 {
                let start =
                    find_separating_colon(line.text).map_or(line.start, |colon| line.start + colon + 1);
                documented_type = self.parse_numpy_type(start..line.get_end(), line.indent);
                description_start = self.lines.end;
            }
            self.lines.skip_deeper_than(line.indent.max(underline.indent));
        }
        let end = self.lines.end;
        let documented_type = documented_type.filter(|_| value_count == 1);
        let description_start =
            if documented_type.is_some() { description_start } else { underline.get_end() };
        let description = trim(self.text, description_start..end);
        let body = trim(self.text, underline.get_end()..end);
        let section = self.get_returns_section(kind, Style::NumPy, title.get_range());
        (section.documented_type, section.description, section.body) = (documented_type, description, body);
        section.ranges[0] = Some(title.start..end);
    }
}

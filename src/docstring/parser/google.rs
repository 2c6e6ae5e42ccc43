//! Google sections: `Args:`, and under it `name (type): description`.

use std::ops::Range;

use super::names::Names;
use super::sphinx::Field;
use super::{
    DocstringParser, EntryHeader, find_separating_colon, get_depth_change, is_label, may_be_type,
    parse_google_title,
};
use crate::docstring::lines::{Line, Lines, trim, trim_to_nonempty};
use crate::docstring::{SectionKind, Style};

/// A type in parentheses may wrap, but one that never closes must not cost a scan of all that follows.
const MAX_TYPE_BYTES: usize = 1000;

/// Which lines belong to a section.
#[derive(Clone, Copy)]
struct BodyLayout {
    title_indent: usize,
    /// The body is aligned with its title, so a blank line ends it.
    is_flat: bool,
}

impl BodyLayout {
    fn take_line<'a>(self, lines: &mut Lines<'a>) -> Option<Line<'a>> {
        lines.next_if(|line| {
            line.indent > self.title_indent
                || self.is_flat
                    && line.indent == self.title_indent
                    && !line.follows_blank
                    && parse_google_title(line).is_none()
                    && Field::parse(line).is_none()
        })
    }
}

impl DocstringParser<'_> {
    /// Returns whether the section ends the leading prose. Free text does not: prose has such labels too.
    pub(super) fn parse_google_section(&mut self, title: Line<'_>, kind: SectionKind) -> bool {
        let title_indent = self.lines.get_indent(&title);
        let is_flat = self.lines.peek().is_some_and(|first| first.indent == title_indent);
        let layout = BodyLayout { title_indent, is_flat };
        let entry_count = self.parts.entries.len();
        match kind {
            SectionKind::Returns | SectionKind::Yields => {
                self.parse_google_returns(kind, title.get_range(), layout)
            }
            _ if kind.get_entry_kind().is_some() => self.parse_google_entries(kind, title, layout),
            SectionKind::Raises => while layout.take_line(&mut self.lines).is_some() {},
            _ => self.lines.skip_deeper_than(title_indent),
        }
        // Flat free text runs to the next section. The top level skips the examples in it.
        let end =
            if is_flat && kind.is_free_text() { self.text.trim_ascii_end().len() } else { self.lines.end };
        self.add_section(kind, Style::Google, title.get_range(), title.get_end()..end);
        match kind.get_entry_kind() {
            Some(_) => self.parts.entries.len() > entry_count,
            None => !kind.is_free_text(),
        }
    }

    /// `Returns: the sum`, with the text beside the title.
    pub(super) fn parse_inline_section(&mut self, line: Line<'_>) -> bool {
        let (kind, title) = match line.text.as_bytes() {
            [b'R', ..] if line.text.starts_with("Returns: ") => (SectionKind::Returns, "Returns:"),
            [b'Y', ..] if line.text.starts_with("Yields: ") => (SectionKind::Yields, "Yields:"),
            _ => return false,
        };
        let layout = BodyLayout { title_indent: self.lines.get_indent(&line), is_flat: false };
        let title = line.start..line.start + title.len();
        self.parse_google_returns(kind, title.clone(), layout);
        self.add_section(kind, Style::Google, title.clone(), title.end..self.lines.end);
        true
    }

    fn parse_google_returns(&mut self, kind: SectionKind, title: Range<usize>, layout: BodyLayout) {
        let first = self.lines.peek();
        let mut value_count = 0;
        while let Some(line) = layout.take_line(&mut self.lines) {
            let is_aligned = first.is_some_and(|first| line.indent <= first.indent);
            value_count += usize::from(is_aligned && self.find_leading_type(line.get_range()).is_some());
        }
        let end = self.lines.end;
        let body = trim(self.text, title.end..end);
        let documented_type = self.find_leading_type(body.clone()).filter(|_| value_count <= 1);
        let description = match &documented_type {
            Some(documented_type) => trim(self.text, documented_type.end + 1..end),
            None => body.clone(),
        };
        let section = self.get_returns_section(kind, Style::Google, title.clone());
        (section.documented_type, section.description, section.body) = (documented_type, description, body);
        section.ranges[0] = Some(title.start..end);
    }

    /// The `int` of `int: the sum`.
    fn find_leading_type(&self, range: Range<usize>) -> Option<Range<usize>> {
        let line = self.text[range.clone()].lines().next()?;
        let colon = find_separating_colon(line).filter(|&colon| colon > 0 && may_be_type(&line[..colon]))?;
        Some(range.start..range.start + colon)
    }

    fn parse_google_entries(&mut self, kind: SectionKind, title: Line<'_>, layout: BodyLayout) {
        let mut current: Option<EntryHeader> = None;
        let mut entry_indent = usize::MAX;
        // After prose, the list may be about something else, such as the keys of a dict.
        let mut follows_prose = false;
        let mut rest = self.lines;
        while let Some(line) = layout.take_line(&mut rest) {
            let is_in_type = current.as_ref().is_some_and(|header| line.start < header.description_start);
            if line.indent <= entry_indent.saturating_add(1) && !is_in_type {
                // A title or a field that is indented like an entry still ends the list.
                let ends_list = |kind: SectionKind| !kind.is_free_text() && kind != SectionKind::Options;
                if parse_google_title(&line).is_some_and(ends_list) || Field::parse(&line).is_some() {
                    break;
                }
                let header = self.parse_google_header(line).map(|header| match header {
                    // A consolidated field may hold a definition list, `name : type`.
                    _ if title.text.starts_with(':')
                        && line.text[header.names.end - line.start..].starts_with(" : ") =>
                    {
                        let documented_type =
                            trim_to_nonempty(self.text, header.description_start..line.get_end());
                        EntryHeader { documented_type, description_start: line.get_end(), ..header }
                    }
                    _ => header,
                });
                if let Some(previous) = current.take_if(|_| header.is_some() || line.follows_blank) {
                    self.add_entries(Style::Google, kind, previous);
                }
                let is_ambiguous = layout.is_flat || follows_prose || line.indent > entry_indent;
                entry_indent = entry_indent.min(line.indent);
                match header {
                    Some(header) => {
                        current =
                            Some(EntryHeader { is_ambiguous: header.is_ambiguous || is_ambiguous, ..header });
                    }
                    None => {
                        self.add_unparsed_line(kind, &line);
                        follows_prose |= current.is_none() || line.text.ends_with(':');
                    }
                }
            }
            self.lines = rest;
        }
        match current {
            Some(header) => self.add_entries(Style::Google, kind, header),
            None if entry_indent == usize::MAX => self.add_unparsed_line(kind, &title),
            None => {}
        }
    }

    pub(super) fn parse_google_header(&self, line: Line<'_>) -> Option<EntryHeader> {
        let unbulleted = line.text.strip_prefix("- ").or(line.text.strip_prefix("* ")).unwrap_or(line.text);
        let names = Names::parse_prefix(self.text, line.get_end() - unbulleted.len()..line.get_end())?;
        let skip_spaces =
            |offset: usize| offset + self.text[offset..].bytes().take_while(|&byte| byte == b' ').count();
        let mut offset = skip_spaces(names.end);
        let mut documented_type = None;
        if self.text[offset..].starts_with('(') {
            let mut depth = 0;
            let length = self.text[offset..].bytes().take(MAX_TYPE_BYTES).position(|byte| {
                depth += get_depth_change(byte);
                depth == 0
            })?;
            documented_type = trim_to_nonempty(self.text, offset + 1..offset + length);
            offset = skip_spaces(offset + length + 1);
        }
        let rest = &self.text[offset..];
        let (separator_length, is_ambiguous) = match rest.as_bytes() {
            [b':', b':' | b'/', ..] => return None,
            [b':', ..] if find_separating_colon(rest) == Some(0) => (1, false),
            [b'-', b'-', b' ', ..] => (2, true),
            [b'-', b' ', ..] => (1, true),
            [] | [b'\n', ..] if documented_type.is_some() => (0, true),
            _ => return None,
        };
        if documented_type.is_none() && is_label(&self.text[names.first.range.clone()]) {
            return None;
        }
        let description_start = offset + separator_length;
        Some(EntryHeader { start: line.start, names, documented_type, description_start, is_ambiguous })
    }
}

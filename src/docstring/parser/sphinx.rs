//! Sphinx fields, `:param int x: ...`, and Epytext fields, `@param x: ...`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::Names;
use super::{
    DocstringParser, EntryHeader, find_separating_colon, may_be_type, parse_google_title, parse_numpy_title,
};
use crate::docstring::lines::{Line, trim, trim_to_nonempty};
use crate::docstring::{Entry, EntryKind, SectionKind, Style, TypeField};

#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldKind {
    Description(SectionKind),
    EntryType(Option<EntryKind>),
    ResultType(SectionKind),
}

pub(super) struct Field {
    kind: FieldKind,
    /// The text between the field's name and its closing colon, if it has that colon.
    argument: Option<Range<usize>>,
}

impl Field {
    pub(super) fn parse(line: &Line<'_>) -> Option<Self> {
        use FieldKind::{Description, EntryType, ResultType};
        let marked = line.text.strip_prefix([':', '@'])?;
        let (name, rest) = marked.split_at(marked.bytes().take_while(u8::is_ascii_alphabetic).count());
        let kind = match name {
            "param" | "parameter" | "arg" | "argument" => Description(SectionKind::Parameters),
            "keyword" | "key" | "kwarg" | "kwparam" => Description(SectionKind::KeywordParameters),
            "ivar" | "var" | "cvar" | "ivariable" | "cvariable" | "variable" => {
                Description(SectionKind::Attributes)
            }
            "type" => EntryType(None),
            "paramtype" | "kwtype" => EntryType(Some(EntryKind::Parameter)),
            "vartype" => EntryType(Some(EntryKind::Attribute)),
            "return" | "returns" => Description(SectionKind::Returns),
            "yield" | "yields" => Description(SectionKind::Yields),
            "rtype" | "returntype" => ResultType(SectionKind::Returns),
            "ytype" | "yieldtype" => ResultType(SectionKind::Yields),
            "raise" | "raises" | "except" | "exception" => Description(SectionKind::Raises),
            "see" | "seealso" => Description(SectionKind::SeeAlso),
            "example" => Description(SectionKind::Examples),
            "meta" | "note" | "since" => Description(SectionKind::Other),
            _ => return None,
        };
        let is_field = rest.starts_with(' ') || rest.starts_with(':') && !rest.starts_with(":`");
        let start = line.get_end() - rest.len();
        is_field
            .then(|| Self { kind, argument: find_separating_colon(rest).map(|colon| start..start + colon) })
    }
}

impl DocstringParser<'_> {
    pub(super) fn parse_field(&mut self, line: Line<'_>, field: &Field) {
        let previous_end = self.text[..line.start].trim_ascii_end().len();
        self.skip_field_body(self.lines.get_indent(&line));
        let range = line.start..self.lines.end;
        let marker = line.start..field.argument.as_ref().map_or(line.get_end(), |argument| argument.end + 1);
        let argument = field.argument.clone().and_then(|argument| trim_to_nonempty(self.text, argument));
        let body = trim(self.text, marker.end..range.end);
        let previous = self.parts.sections.last_mut();
        let previous = previous.filter(|last| last.style == Style::Sphinx && last.body.end == previous_end);
        let kind = match field.kind {
            FieldKind::Description(kind) | FieldKind::ResultType(kind) => kind,
            FieldKind::EntryType(Some(EntryKind::Attribute)) => SectionKind::Attributes,
            FieldKind::EntryType(_) => (previous.as_ref().map(|previous| previous.kind))
                .filter(|kind| kind.get_entry_kind().is_some())
                .unwrap_or(SectionKind::Parameters),
        };
        match previous.filter(|previous| previous.kind == kind && kind != SectionKind::Raises) {
            Some(previous) => previous.body.end = range.end,
            None => self.add_section(kind, Style::Sphinx, marker.clone(), body.clone()),
        }
        match field.kind {
            FieldKind::Description(SectionKind::Returns | SectionKind::Yields) => {
                let section = self.get_returns_section(kind, Style::Sphinx, marker);
                (section.description, section.body, section.ranges[0]) = (body.clone(), body, Some(range));
            }
            FieldKind::Description(_) if kind.get_entry_kind().is_some() => {
                match argument.and_then(|argument| self.parse_argument(line, argument, marker.end)) {
                    Some(header) => self.add_entries(Style::Sphinx, kind, header),
                    None => self.add_unparsed_line(kind, &line),
                }
            }
            FieldKind::Description(_) => {}
            FieldKind::EntryType(kind) => {
                if let Some(names) = argument.and_then(|argument| Names::parse_exactly(self.text, argument)) {
                    let field = TypeField { kind, name: names.first.range, documented_type: body, range };
                    self.type_fields.push((field, self.parts.entries.len()));
                }
            }
            FieldKind::ResultType(_) => {
                let section = self.get_returns_section(kind, Style::Sphinx, marker);
                let is_first = section.ranges[1].replace(range).is_none();
                section.documented_type = Some(body).filter(|body| is_first && !body.is_empty());
            }
        }
    }

    /// Generators leave lines of a description unindented, so only a field, a title or a new
    /// paragraph in line with the field ends it.
    fn skip_field_body(&mut self, indent: usize) {
        let mut rest = self.lines;
        while let Some(line) = rest.next() {
            if let Some(field) = Field::parse(&line) {
                match field.kind {
                    FieldKind::Description(kind)
                        if kind.get_entry_kind().is_some() && line.indent > indent + 1 =>
                    {
                        self.add_unparsed_line(kind, &line)
                    }
                    _ => return,
                }
            } else if line.indent == indent
                && (line.follows_blank
                    || line.text.starts_with(':') && find_separating_colon(line.text) == Some(0)
                    || parse_google_title(&line)
                        .or(parse_numpy_title(&line, &rest))
                        .is_some_and(|kind| kind != SectionKind::Options))
            {
                return;
            }
            self.lines = rest;
        }
    }

    /// `name`, `a, b`, `type name` or `name (type)`.
    fn parse_argument(
        &self,
        line: Line<'_>,
        argument: Range<usize>,
        description_start: usize,
    ) -> Option<EntryHeader> {
        let source_text = &self.text[argument.clone()];
        let header = |names, documented_type, is_ambiguous| {
            Some(EntryHeader { start: line.start, names, documented_type, description_start, is_ambiguous })
        };
        if let Some(names) = Names::parse_prefix(self.text, argument.clone()) {
            let rest = &self.text[names.end..argument.end];
            if rest.is_empty() {
                return header(names, None, false);
            }
            if rest.starts_with(" (") && rest.ends_with(')') {
                let documented_type = trim_to_nonempty(self.text, names.end + 2..argument.end - 1);
                return header(names, documented_type, false);
            }
        }
        let space = argument.start + memchr::memrchr(b' ', source_text.as_bytes())?;
        let documented_type = trim(self.text, argument.start..space);
        let type_text = &self.text[documented_type.clone()];
        // Where the colon after the name was forgotten, the words up to a later colon are prose.
        let is_ambiguous = line.text.starts_with('@') || !type_text.ends_with(']') && !may_be_type(type_text);
        header(Names::parse_exactly(self.text, space + 1..argument.end)?, Some(documented_type), is_ambiguous)
    }

    /// Gives each `:type` field to the entry of its name. Those beside their entry go first, since
    /// a field that was copied and not renamed stands elsewhere.
    pub(super) fn attach_type_fields(&mut self) {
        let (text, entries) = (self.text, &mut self.parts.entries);
        let get_name = |name: &Range<usize>| &text[name.clone()];
        let mut attach = |index: usize, field: &TypeField| {
            let entry = entries.get_mut(index).filter(|entry| {
                entry.type_field.is_none()
                    && field.kind.is_none_or(|kind| kind == entry.kind)
                    && get_name(&entry.name) == get_name(&field.name)
            });
            entry.map(|entry| entry.attach_type_field(field.clone())).is_some()
        };
        let mut fields = std::mem::take(&mut self.type_fields);
        fields.retain(|(field, after)| !attach(after.wrapping_sub(1), field) && !attach(*after, field));
        if fields.is_empty() {
            return;
        }
        let mut untyped: FxHashMap<(&str, EntryKind), &mut Entry> = (entries.iter_mut().rev())
            .filter(|entry| entry.type_field.is_none())
            .map(|entry| ((get_name(&entry.name), entry.kind), entry))
            .collect();
        for (field, _) in fields {
            let mut kinds = [EntryKind::Parameter, EntryKind::Attribute]
                .into_iter()
                .filter(|&kind| field.kind.is_none_or(|own| own == kind));
            match kinds.find_map(|kind| untyped.remove(&(get_name(&field.name), kind))) {
                Some(entry) => entry.attach_type_field(field),
                None => self.parts.unmatched_type_fields.push(field),
            }
        }
    }
}

impl Entry {
    fn attach_type_field(&mut self, field: TypeField) {
        if !field.documented_type.is_empty() {
            self.documented_type = Some(field.documented_type.clone());
        }
        self.type_field = Some(field);
    }
}

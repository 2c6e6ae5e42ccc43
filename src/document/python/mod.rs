//! A Python file: docstrings, comments, Ansible's documentation variables and runtime strings.

mod guard;

use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;

use super::{Document, RegionKind, TextRegion};
use crate::diagnostic::Fix;
use crate::docstring::Docstring;
use crate::source::{DecodedText, Edit, Escape, EscapeSyntax, SourceFile, Span};
use crate::syntax::{
    DefinitionId, DefinitionKind, ParsedModule, Region, StringFlags, decode_string_span, encode_string_edit,
    escape_string_text,
};

/// Variables whose strings are an Ansible plugin's documentation.
const DOCUMENTATION_VARIABLES: [&str; 3] = ["DOCUMENTATION", "RETURN", "EXAMPLES"];

/// A line break and the `#` of the next comment decode to the line break.
const COMMENT_LEADERS: EscapeSyntax = EscapeSyntax {
    start_bytes: [b'\n'; 2],
    parse: |text| {
        let rest = text[1..].trim_start_matches([' ', '\t']).strip_prefix('#')?;
        Some(Escape::new(text.len() - rest.len(), '\n'))
    },
};

struct EntrySpans {
    name: Span,
    description: Span,
}

pub struct PythonDocument {
    module: Arc<ParsedModule>,
    last_region: Cell<Option<TextRegion>>,
    /// The statement of the docstring that was parsed last, and its entries.
    last_docstring: RefCell<(Span, Vec<EntrySpans>)>,
}

impl PythonDocument {
    pub fn new(module: Arc<ParsedModule>) -> Self {
        Self { module, last_region: Cell::default(), last_docstring: RefCell::default() }
    }

    fn find_string_token(&self, offset: usize) -> Option<(Span, StringFlags)> {
        let (Region::Docstring(token) | Region::RuntimeString(token)) = self.module.classify_offset(offset)
        else {
            return None;
        };
        Some((token, StringFlags::from_token(self.module.get_text(), token)))
    }

    fn compute_region(&self, offset: usize) -> TextRegion {
        let get_content =
            |token| StringFlags::from_token(self.module.get_text(), token).get_content_span(token);
        let (span, kind) = match self.module.classify_offset(offset) {
            Region::Code => return TextRegion::new_code(offset),
            Region::Comment(comment) => (self.find_comment_block(comment), RegionKind::Comment),
            Region::RuntimeString(token) if self.is_documentation_variable(offset) => {
                (get_content(token), RegionKind::Description)
            }
            Region::RuntimeString(token) => (get_content(token), RegionKind::RuntimeString),
            Region::Docstring(token) => {
                (self.find_docstring_part(get_content(token), offset), RegionKind::Docstring)
            }
        };
        TextRegion { span, kind }
    }

    /// The comments on consecutive lines around `comment`, without the first `#`.
    fn find_comment_block(&self, comment: Span) -> Span {
        let comments = self.module.get_comments();
        let index = comments.partition_point(|other| other.start() < comment.start());
        let are_adjacent = |pair: &&[Span]| {
            self.module.get_text()[pair[0].end()..pair[1].start()].trim_end_matches([' ', '\t']) == "\n"
        };
        let first = index - comments[..=index].windows(2).rev().take_while(are_adjacent).count();
        let last = index + comments[index..].windows(2).take_while(are_adjacent).count();
        Span::new(comments[first].start() + 1, comments[last].end())
    }

    fn is_documentation_variable(&self, offset: usize) -> bool {
        let module = &*self.module;
        let Some(statement) = module.find_statement_before(offset) else { return false };
        let code = &module[module.get_statements()[statement].span];
        let is_string = |value: Span| {
            module[value].trim_start_matches(['(', ' ', '\n', 'r', 'u', 'R', 'U']).starts_with(['"', '\''])
        };
        DOCUMENTATION_VARIABLES.iter().any(|name| code.starts_with(name))
            && module[module.find_definition_around(offset)].kind != DefinitionKind::Function
            && module.read_assignment(statement).is_some_and(|assignment| {
                DOCUMENTATION_VARIABLES.contains(&&module[assignment.target])
                    && assignment.value.is_some_and(is_string)
            })
    }

    /// The entries of the docstring at `offset`; none if `offset` is not in a docstring.
    fn get_entries(&self, offset: usize) -> Ref<'_, [EntrySpans]> {
        let module = &*self.module;
        let statement = module
            .find_statement_before(offset)
            .filter(|_| matches!(module.classify_offset(offset), Region::Docstring(_)))
            .map_or(Span::default(), |statement| module.get_statements()[statement].span);
        if self.last_docstring.borrow().0 != statement {
            let mut entries = Vec::new();
            if let Some(docstring) = module.decode_string(statement).map(Docstring::parse) {
                entries.extend(docstring.entries.iter().map(|entry| EntrySpans {
                    name: docstring.value.map_to_span(entry.name.clone()),
                    description: docstring.value.map_to_span(entry.description.clone()),
                }));
            }
            self.last_docstring.replace((statement, entries));
        }
        Ref::map(self.last_docstring.borrow(), |(_, entries)| entries.as_slice())
    }

    /// The description, the entry header or the prose between entries that contains `offset`.
    fn find_docstring_part(&self, content: Span, offset: usize) -> Span {
        let entries = self.get_entries(offset);
        let index = entries.partition_point(|entry| entry.description.end() <= offset);
        let previous_end = entries[..index].last().map_or(0, |entry| entry.description.end());
        let (start, end) = match entries.get(index) {
            None => (previous_end, content.end()),
            Some(EntrySpans { description, .. }) if description.start() <= offset => {
                (description.start(), description.end())
            }
            Some(EntrySpans { name, description }) => {
                let header_start =
                    self.module.get_text()[..name.start()].rfind('\n').unwrap_or(0).max(previous_end);
                if offset < header_start {
                    (previous_end, header_start)
                } else {
                    (header_start, description.start())
                }
            }
        };
        let clamp = |offset: usize| offset.clamp(content.start(), content.end());
        Span::new(clamp(start), clamp(end))
    }
}

impl Document for PythonDocument {
    fn get_source(&self) -> &Arc<SourceFile> {
        self.module.get_source()
    }

    fn find_region(&self, offset: usize) -> TextRegion {
        let cached = self.last_region.get().filter(|region| region.span.range().contains(&offset));
        let region = cached.unwrap_or_else(|| self.compute_region(offset));
        self.last_region.set(Some(region));
        region
    }

    fn decode_region(&self, region: TextRegion) -> DecodedText<'_> {
        let text = self.module.get_text();
        match self.find_string_token(region.span.start()) {
            Some((_, flags)) => decode_string_span(text, region.span, flags),
            None => DecodedText::decode(text, region.span, COMMENT_LEADERS),
        }
    }

    fn escape_text(&self, offset: usize, text: &str) -> String {
        match self.find_string_token(offset) {
            Some((_, flags)) if !flags.is_raw => escape_string_text(text, flags, !flags.is_triple),
            _ => text.into(),
        }
    }

    fn encode_edit(&self, span: Span, text: &str) -> Option<Edit> {
        match self.find_string_token(span.start()) {
            Some((token, _)) => encode_string_edit(self.module.get_text(), token, span, text),
            None => {
                Some(Edit::new(span, text)).filter(|edit| guard::is_valid_comment_edit(&self.module, edit))
            }
        }
    }

    fn validate_fixes(&self, fixes: &[&Fix]) -> Vec<bool> {
        fixes.iter().map(|fix| guard::is_valid_fix(self, fix)).collect()
    }

    fn collect_code(&self) -> Option<String> {
        Some(guard::collect_code(&self.module))
    }

    fn get_subject(&self, offset: usize) -> String {
        let entries = self.get_entries(offset);
        let entry = entries
            .get(entries.partition_point(|entry| entry.description.end() <= offset))
            .filter(|entry| entry.description.start() <= offset);
        let name = entry.map_or("", |entry| &self.module[entry.name]);
        self.module.format_member_name(self.module.find_definition_around(offset), name)
    }

    fn get_class_index(&self, offset: usize) -> usize {
        let module = &*self.module;
        std::iter::successors(Some(module.find_definition_around(offset)), |&id| Some(module[id].parent))
            .find(|&id| matches!(module[id].kind, DefinitionKind::Class | DefinitionKind::Module))
            .map_or(0, DefinitionId::index)
    }

    fn is_entry_name(&self, span: Span) -> bool {
        let entries = self.get_entries(span.start());
        entries
            .get(entries.partition_point(|entry| entry.name.end() < span.end()))
            .is_some_and(|entry| entry.name.contains(span))
    }
}

//! A function or a class with its docstring, and the diagnostics and fixes that several rules create for
//! them.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::{Docstring, Entry, Style};
use crate::registry::Rule;
use crate::semantic::{Body, DecoratorEffect, DefinitionRef, SemanticModel};
use crate::source::Span;

define_unsafe_reasons! {
    pub(super) enum EntryFixReason {
        Renamed => "the name in the code may be the wrong one, or the entry may describe something else",
        Removed => "the text is lost, and the code may be what is incomplete",
        Moved => "the constructor may be meant to take this attribute as a parameter",
    }
}

#[derive(Clone, Copy)]
pub(super) struct DocstringContext<'a> {
    pub semantic: &'a SemanticModel<'a>,
    pub docstring: &'a Docstring<'a>,
    pub definition: &'a DefinitionRef,
    /// For a class, the docstring of its `__init__`; for a constructor, that of its class. Only the `missing`
    /// rules need it.
    pub related_docstring: Option<&'a Docstring<'a>>,
}

impl<'a> DocstringContext<'a> {
    /// A diagnostic at `range` of the docstring, about the entry `name` or else the definition itself.
    pub fn create_diagnostic(
        &self,
        rule: Rule,
        range: &Range<usize>,
        name: Option<&str>,
        message: String,
    ) -> Diagnostic {
        let subject = self.definition.module.format_member_name(self.definition.id, name.unwrap_or_default());
        Diagnostic::new(rule, self.docstring.value.map_to_span(range.clone()), message).with_subject(subject)
    }

    /// The class whose attributes the docstring describes: the definition itself, or the class of a
    /// constructor.
    pub fn find_attribute_owner(&self) -> Option<DefinitionRef> {
        let is_constructor = self.definition.is_method() && self.definition.get_name() == "__init__";
        (self.definition.is_class() || is_constructor).then(|| self.definition.find_enclosing_class())?
    }

    /// The docstring's first line, where omissions are reported.
    pub fn find_summary(&self) -> Range<usize> {
        let text = self.docstring.value.get_text();
        let start = text.len() - text.trim_start().len();
        start..start + text[start..].lines().next().unwrap_or_default().len()
    }

    /// Whether the docstring is one line, and so makes no claim to be complete.
    pub fn is_one_line(&self) -> bool {
        !self.docstring.value.get_text().trim().contains('\n')
    }

    pub fn get_body(&self) -> Body<'a> {
        Body::new(self.definition)
    }

    pub fn get_return_annotation(&self) -> Option<Span> {
        self.definition.get_header()?.returns
    }

    /// Whether a decorator may return something else than the function does.
    pub fn may_change_result(&self) -> bool {
        self.semantic.get_decorator_effect(self.definition) != DecoratorEffect::None
    }

    /// Replaces the name at each of `ranges`.
    pub fn create_rename_fix<'r>(
        &self,
        ranges: impl IntoIterator<Item = &'r Range<usize>>,
        name: &str,
    ) -> Option<Fix> {
        let edits: Option<Vec<_>> =
            ranges.into_iter().map(|range| self.docstring.value.edit(range.clone(), name)).collect();
        Some(Fix::new_unsafe(format!("Rename to `{name}`"), EntryFixReason::Renamed, edits?))
    }

    pub fn create_entry_rename_fix(&self, entry: &Entry, name: &str) -> Option<Fix> {
        self.create_rename_fix(
            [&entry.name].into_iter().chain(entry.type_field.as_ref().map(|field| &field.name)),
            name,
        )
    }

    /// Removes the entry at `index`, unless other names share it or it may include unrelated prose.
    pub fn create_removal_fix(&self, index: usize, reason: Option<EntryFixReason>) -> Option<Fix> {
        let (docstring, entry) = (self.docstring, &self.docstring.entries[index]);
        if docstring.is_shared(index) || docstring.get_indented_range(entry) != entry.range {
            return None;
        }
        let neighbors = [index.wrapping_sub(1), index + 1].map(|other| docstring.entries.get(other));
        let is_alone =
            !neighbors.into_iter().flatten().any(|other| other.section_start == entry.section_start);
        let removes_title = is_alone && entry.style != Style::Sphinx && docstring.unparsed_lines.is_empty();
        let ranges = if removes_title {
            [Some(entry.section_start..entry.range.end), None]
        } else {
            entry.get_ranges()
        };
        Some(Fix::new("Remove the entry", reason, docstring.create_removal_edits(ranges)?))
    }
}

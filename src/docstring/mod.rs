//! One model of a docstring, whatever its style. Ranges are bytes of the docstring's value.

pub mod choices;
mod default;
mod edit;
pub mod examples;
mod field;
pub(crate) mod lines;
pub mod markup;
mod normalize;
mod parser;
mod raises;
pub mod references;
mod relocate;
mod returns;
mod section;
mod types;
mod words;

use std::borrow::Cow;
use std::ops::Range;

pub use default::{DefaultContext, DefaultDependence, DocumentedDefault, DocumentedDefaults, Literal};
pub use field::{FieldDoc, Role, is_generated_class};
pub use raises::RaisesEntry;
pub use returns::{ReturnValue, ReturnsSection};
pub use section::{SECTION_TITLES, Section, SectionKind};
pub use types::{Type, TypeCategory};
pub use words::{WordList, split_name, split_words};

use crate::syntax::StringLiteral;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `:param x:`, and Epytext's `@param x:`.
    Sphinx,
    /// `Args:`, and epydoc's consolidated field `:Parameters:`.
    Google,
    NumPy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    Parameter,
    Attribute,
}

/// The documentation of one name.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: EntryKind,
    pub style: Style,
    /// Without stars and quotes. [`Docstring::decode_name`] also drops the escape in `from\_`.
    pub name: Range<usize>,
    /// 1 for `*args`, 2 for `**kwargs`.
    pub star_count: u8,
    /// The whole type specification, such as `int, default 3` or `{"a", "b"}`.
    pub documented_type: Option<Range<usize>>,
    /// The prose, continuation lines included, without the whitespace around it.
    pub description: Range<usize>,
    /// From the entry's first character to its last. `x, y : int` is two entries with one range.
    pub range: Range<usize>,
    pub type_field: Option<TypeField>,
    /// The offset of the section's title, or of the first field in a list that no prose interrupts.
    pub section_start: usize,
    pub section_kind: SectionKind,
    /// The layout leaves open whether this is an entry or prose that looks like one.
    pub is_ambiguous: bool,
}

impl Entry {
    pub fn is_starred(&self) -> bool {
        self.star_count > 0
    }

    pub fn is_in_keyword_section(&self) -> bool {
        matches!(self.section_kind, SectionKind::KeywordParameters | SectionKind::Options)
    }
}

/// Sphinx's `:type name: ...`.
#[derive(Clone, Debug)]
pub struct TypeField {
    /// `Attribute` for `:vartype`. `None` for `:type`, which epydoc uses for both kinds.
    pub kind: Option<EntryKind>,
    pub name: Range<usize>,
    pub documented_type: Range<usize>,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub struct Docstring<'a> {
    /// With ASCII in place of no-break spaces and of full-width colons and parentheses.
    pub value: StringLiteral<'a>,
    /// Sorted and disjoint.
    pub sections: Vec<Section>,
    pub entries: Vec<Entry>,
    /// The prose before the first section or field, without the whitespace around it.
    pub prose: Range<usize>,
    /// `:type` fields that belong to no entry.
    pub unmatched_type_fields: Vec<TypeField>,
    pub returns: Option<Box<ReturnsSection>>,
    pub yields: Option<Box<ReturnsSection>>,
    /// The lines of parameter lists that are not entries, such as a template's placeholder. Sorted.
    pub unparsed_lines: Vec<Range<usize>>,
}

impl<'a> Docstring<'a> {
    pub fn parse(value: StringLiteral<'a>) -> Self {
        let value = value.replace_characters(normalize::get_ascii_equivalent);
        let parser::Parts {
            sections,
            entries,
            prose,
            unmatched_type_fields,
            returns,
            yields,
            unparsed_lines,
        } = parser::parse_docstring(value.get_text());
        Self { value, sections, entries, prose, unmatched_type_fields, returns, yields, unparsed_lines }
    }

    pub fn slice_text(&self, range: &Range<usize>) -> &str {
        &self.value.get_text()[range.clone()]
    }

    /// The identifier that a name's range spells.
    pub fn decode_name(&self, name: &Range<usize>) -> Cow<'_, str> {
        match self.slice_text(name) {
            source_text if source_text.as_bytes().contains(&b'\\') => source_text.replace('\\', "").into(),
            source_text => source_text.into(),
        }
    }

    pub fn iter_parameters(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.kind == EntryKind::Parameter)
    }

    pub fn iter_attributes(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.entries.iter().filter(|entry| entry.kind == EntryKind::Attribute)
    }

    pub fn iter_sections(&self, kind: SectionKind) -> impl Iterator<Item = &Section> + Clone {
        self.sections.iter().filter(move |section| section.kind == kind)
    }
}

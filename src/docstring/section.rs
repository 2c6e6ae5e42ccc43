//! The kinds of section, and the titles that napoleon, numpydoc, griffe and epydoc accept for each.

use std::ops::Range;

use super::{EntryKind, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionKind {
    Parameters,
    /// `Keyword Args`, `Other Parameters` or `:keyword`.
    KeywordParameters,
    /// Keyword parameters, or the keys of an options dict.
    Options,
    Attributes,
    Returns,
    Yields,
    Raises,
    SeeAlso,
    Examples,
    /// Notes, warnings and any other underlined title.
    Other,
}

/// A titled section, or consecutive Sphinx fields of one kind. Each `:raises` field is a section.
#[derive(Clone, Debug)]
pub struct Section {
    pub kind: SectionKind,
    pub style: Style,
    /// The title without its underline, or the marker of the first field.
    pub title: Range<usize>,
    /// The text after the title, without the whitespace around it.
    pub body: Range<usize>,
}

impl Section {
    pub fn get_range(&self) -> Range<usize> {
        self.title.start..self.body.end
    }
}

/// Each title in lowercase.
pub const SECTION_TITLES: &[(&str, SectionKind)] = {
    use SectionKind::*;
    &[
        ("args", Parameters),
        ("parameters", Parameters),
        ("returns", Returns),
        ("raises", Raises),
        ("examples", Examples),
        ("example", Examples),
        ("notes", Other),
        ("note", Other),
        ("see also", SeeAlso),
        ("arguments", Parameters),
        ("params", Parameters),
        ("parameter", Parameters),
        ("keyword args", KeywordParameters),
        ("keyword arguments", KeywordParameters),
        ("keyword parameters", KeywordParameters),
        ("kwargs", KeywordParameters),
        ("other parameters", KeywordParameters),
        ("other params", KeywordParameters),
        ("other args", KeywordParameters),
        ("other arguments", KeywordParameters),
        ("optional args", KeywordParameters),
        ("optional arguments", KeywordParameters),
        ("optional parameters", KeywordParameters),
        ("options", Options),
        ("attributes", Attributes),
        ("return", Returns),
        ("yields", Yields),
        ("yield", Yields),
        ("raise", Raises),
        ("exceptions", Raises),
        ("example usage", Examples),
        ("usage", Examples),
        ("attention", Other),
        ("caution", Other),
        ("classes", Other),
        ("danger", Other),
        ("deprecated", Other),
        ("error", Other),
        ("functions", Other),
        ("hint", Other),
        ("important", Other),
        ("methods", Other),
        ("modules", Other),
        ("receive", Other),
        ("receives", Other),
        ("references", Other),
        ("tip", Other),
        ("todo", Other),
        ("type aliases", Other),
        ("type args", Other),
        ("type arguments", Other),
        ("type parameters", Other),
        ("type params", Other),
        ("warn", Other),
        ("warning", Other),
        ("warnings", Other),
        ("warns", Other),
    ]
};

const MAX_TITLE_BYTES: usize = "optional parameters".len();

impl SectionKind {
    /// `title` has no colon, and any letter case.
    pub fn from_title(title: &str) -> Option<Self> {
        if title.len() > MAX_TITLE_BYTES {
            return None;
        }
        SECTION_TITLES.iter().find(|(known, _)| known.eq_ignore_ascii_case(title)).map(|&(_, kind)| kind)
    }

    /// The kind of an epydoc consolidated field such as `:Parameters:`.
    pub(super) fn from_consolidated_field(name: &str) -> Option<Self> {
        match name {
            "Keywords" => Some(Self::KeywordParameters),
            "Variables" | "IVariables" | "CVariables" | "Ivariables" | "Cvariables" => Some(Self::Attributes),
            _ => Self::from_title(name).filter(|_| name.starts_with(char::is_uppercase)),
        }
    }

    /// `None` for a section that does not describe names.
    pub fn get_entry_kind(self) -> Option<EntryKind> {
        match self {
            Self::Parameters | Self::KeywordParameters | Self::Options => Some(EntryKind::Parameter),
            Self::Attributes => Some(EntryKind::Attribute),
            _ => None,
        }
    }

    /// Whether the body is free text, and not entries, values or exceptions.
    pub fn is_free_text(self) -> bool {
        matches!(self, Self::SeeAlso | Self::Examples | Self::Other)
    }
}

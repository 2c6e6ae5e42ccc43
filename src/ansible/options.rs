//! The documented options: a module's own, merged with those of its fragments as Ansible does.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::fragment::{FragmentReference, FragmentSource};
use super::spec::{Field, FieldValue, Spec, SpecOption};
use crate::yaml::{Entry, Node};

/// One entry of a mapping in the docs.
#[derive(Clone, Copy)]
pub struct EntryRef<'d> {
    pub mapping: &'d Node,
    pub index: usize,
    /// `None` in the module's own docs.
    pub fragment: Option<&'d FragmentReference<'d>>,
}

impl<'d> EntryRef<'d> {
    pub fn find(mapping: &'d Node, key: &str, fragment: Option<&'d FragmentReference<'d>>) -> Option<Self> {
        let index = mapping.get_entries().iter().position(|entry| entry.get_name() == key)?;
        Some(Self { mapping, index, fragment })
    }

    pub fn get_entry(self) -> &'d Entry {
        &self.mapping.get_entries()[self.index]
    }

    pub fn get_value(self) -> &'d Node {
        &self.get_entry().value
    }

    pub fn is_own(self) -> bool {
        self.fragment.is_none()
    }
}

/// What the docs of an option have under one key.
#[derive(Clone, Copy)]
pub enum DocumentedField<'d> {
    Absent,
    Present(EntryRef<'d>),
    /// A fragment that was not loaded may have it.
    Unknown,
}

impl<'d> DocumentedField<'d> {
    pub fn get_value(self) -> Option<&'d Node> {
        if let Self::Present(entry) = self { Some(entry.get_value()) } else { None }
    }
}

#[derive(Default)]
pub struct DocumentedOption<'d> {
    /// The module's entry, or else the first fragment's. `None` if only the option's name is known.
    pub first_entry: Option<EntryRef<'d>>,
    /// The entries of later fragments. For each key, the first entry that has it counts.
    later_entries: Vec<EntryRef<'d>>,
    /// How many entries precede a fragment that was not loaded and may have this option.
    known_entry_count: Option<usize>,
}

impl<'d> DocumentedOption<'d> {
    pub fn get_field(&self, key: &str) -> DocumentedField<'d> {
        let entries = self.first_entry.iter().chain(&self.later_entries);
        let mut known_entries = entries.take(self.known_entry_count.unwrap_or(usize::MAX));
        match known_entries.find_map(|entry| EntryRef::find(entry.get_value(), key, entry.fragment)) {
            Some(entry) => DocumentedField::Present(entry),
            None if self.known_entry_count.is_some() => DocumentedField::Unknown,
            None => DocumentedField::Absent,
        }
    }

    /// [`Self::get_field`] for each of [`Field::ALL`], in one pass.
    pub fn get_spec_fields(&self) -> [DocumentedField<'d>; 6] {
        let (Some(entry), [], None) = (self.first_entry, &self.later_entries[..], self.known_entry_count)
        else {
            return Field::ALL.map(|field| self.get_field(field.get_key()));
        };
        let mut fields = [DocumentedField::Absent; 6];
        let mapping = entry.get_value();
        for (index, key) in mapping.get_entries().iter().map(Entry::get_name).enumerate() {
            if let Some(field) = Field::from_key(key) {
                fields[field as usize] = DocumentedField::Present(EntryRef { mapping, index, ..entry });
            }
        }
        fields
    }

    fn mark_rest_unknown(&mut self) {
        self.known_entry_count.get_or_insert(self.first_entry.iter().len() + self.later_entries.len());
    }
}

/// One level of documented options.
#[derive(Default)]
pub struct OptionLevel<'d> {
    pub options: IndexMap<&'d str, DocumentedOption<'d>, FxBuildHasher>,
    /// A fragment that was not loaded may document any other option.
    pub is_open: bool,
}

impl<'d> OptionLevel<'d> {
    /// The top level of the options in `documentation` and in its `fragments`.
    pub fn merge(documentation: &'d Node, fragments: &'d [FragmentReference<'d>]) -> Self {
        let mut level = Self::default();
        level.add_options(documentation.get("options"), None);
        for reference in fragments {
            match &reference.source {
                FragmentSource::Loaded(fragment) => {
                    level.add_options(fragment.root.get("options"), Some(reference))
                }
                FragmentSource::Names(names) => {
                    names.iter().for_each(|name| level.get_or_insert(name).mark_rest_unknown());
                }
                _ if level.is_open => {}
                _ => {
                    level.is_open = true;
                    level.options.values_mut().for_each(DocumentedOption::mark_rest_unknown);
                }
            }
        }
        level
    }

    /// The level under a `suboptions` key, which is never merged.
    pub fn from_suboptions(suboptions: EntryRef<'d>) -> Self {
        let mut level = Self::default();
        level.add_options(Some(suboptions.get_value()), suboptions.fragment);
        level
    }

    /// The names, aliases and choices of these options at every level. Other fields are left absent.
    pub fn to_spec(&self) -> Spec {
        let convert = |option: &DocumentedOption<'d>| {
            let mut converted = SpecOption::default();
            for field in [Field::Aliases, Field::Choices] {
                converted.fields[field as usize].value = match option.get_field(field.get_key()) {
                    DocumentedField::Absent => FieldValue::Absent,
                    DocumentedField::Present(entry) => {
                        FieldValue::Known(entry.get_value().collect_members().into())
                    }
                    DocumentedField::Unknown => FieldValue::Unknown,
                };
            }
            converted.is_from_fragment = option.first_entry.is_none_or(|entry| !entry.is_own());
            converted.suboptions = match option.get_field("suboptions") {
                DocumentedField::Absent => None,
                DocumentedField::Present(entry) => Some(Box::new(Self::from_suboptions(entry).to_spec())),
                DocumentedField::Unknown => Some(Box::default()),
            };
            converted
        };
        let options = self.options.iter().map(|(&name, option)| (name.into(), convert(option)));
        Spec { options: options.collect(), is_complete: !self.is_open, ..Spec::default() }
    }

    fn get_or_insert(&mut self, name: &'d str) -> &mut DocumentedOption<'d> {
        let known_entry_count = self.is_open.then_some(0);
        self.options
            .entry(name)
            .or_insert_with(|| DocumentedOption { known_entry_count, ..Default::default() })
    }

    fn add_options(&mut self, mapping: Option<&'d Node>, fragment: Option<&'d FragmentReference<'d>>) {
        let Some(mapping) = mapping else { return };
        self.options.reserve(mapping.get_entries().len());
        for (index, entry) in mapping.get_entries().iter().enumerate() {
            let (option, entry) =
                (self.get_or_insert(entry.get_name()), EntryRef { mapping, index, fragment });
            match option.first_entry {
                None => option.first_entry = Some(entry),
                Some(_) => option.later_entries.push(entry),
            }
        }
    }
}

//! What is known of an `argument_spec`.

use std::sync::OnceLock;

use compact_str::CompactString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{FileSpan, OptionType};
use crate::yaml::Data;

/// The keys of an option that its docs must agree with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Type,
    Elements,
    Default,
    Choices,
    Required,
    Aliases,
}

impl Field {
    pub const ALL: [Self; 6] =
        [Self::Type, Self::Elements, Self::Default, Self::Choices, Self::Required, Self::Aliases];

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.get_key() == key)
    }

    pub fn get_key(self) -> &'static str {
        ["type", "elements", "default", "choices", "required", "aliases"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum FieldValue {
    /// Omitted, or `None`.
    #[default]
    Absent,
    Known(Data),
    /// A function or a class, given as a type.
    Callable,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct SpecField {
    pub value: FieldValue,
    /// Where the key is written.
    pub location: Option<FileSpan>,
}

#[derive(Clone, Debug, Default)]
pub struct SpecOption {
    /// Where the name is written.
    pub location: Option<FileSpan>,
    /// In the order of [`Field::ALL`].
    pub(super) fields: [SpecField; 6],
    /// Unknown options were added after this one, and may have replaced it.
    pub may_be_overwritten: bool,
    /// It is deprecated, or may be, or exists only on some paths through the code.
    pub may_be_undocumented: bool,
    /// A `fallback`, such as an environment variable, may supply its value.
    pub may_have_fallback: bool,
    /// Its type is written as in `type=list`, and not as a name.
    pub has_builtin_type: bool,
    /// Only set in a spec that is made from docs.
    pub is_from_fragment: bool,
    pub suboptions: Option<Box<Spec>>,
}

/// One level of options.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    pub options: IndexMap<CompactString, SpecOption, FxBuildHasher>,
    /// No other option exists at this level.
    pub is_complete: bool,
    /// The module does not reject options that its spec lacks.
    pub accepts_any_option: bool,
    /// Computed on first use, after which the spec must not change.
    pub(super) index: OnceLock<Box<OptionIndex>>,
}

/// Indexes into [`Spec::options`], so that no task or reference scans them all.
#[derive(Clone, Debug, Default)]
pub(super) struct OptionIndex {
    by_alias: FxHashMap<CompactString, usize>,
    required: Vec<usize>,
    has_unknown_aliases: bool,
}

impl SpecOption {
    pub fn get_location(&self, field: Field) -> Option<&FileSpan> {
        self.fields[field as usize].location.as_ref()
    }

    pub fn get_value(&self, field: Field) -> &FieldValue {
        &self.fields[field as usize].value
    }

    pub fn get_known_value(&self, field: Field) -> Option<&Data> {
        if let FieldValue::Known(value) = self.get_value(field) { Some(value) } else { None }
    }

    /// The type that Ansible converts values to, if it has a name and that is known.
    pub fn get_type(&self) -> Option<OptionType<'_>> {
        let name = match self.get_value(Field::Type) {
            FieldValue::Absent => "str",
            _ => self.get_known_value(Field::Type)?.as_str()?,
        };
        Some(OptionType { name, elements: self.get_known_value(Field::Elements).and_then(Data::as_str) })
    }

    /// The type by which choices are compared: the choices of a list are those of its elements.
    pub fn get_choice_type(&self) -> Option<OptionType<'_>> {
        match (self.get_type()?, self.get_value(Field::Elements)) {
            (OptionType { name: "list", .. }, FieldValue::Absent) => Some(OptionType::new("str")),
            (OptionType { name: "list", elements }, _) => elements.map(OptionType::new),
            (scalar, _) => Some(scalar),
        }
    }

    pub fn is_required(&self) -> bool {
        matches!(self.get_known_value(Field::Required), Some(Data::Bool(true)))
    }

    /// The known aliases.
    pub fn iter_aliases(&self) -> impl Iterator<Item = &str> {
        self.get_known_value(Field::Aliases)
            .and_then(Data::as_array)
            .into_iter()
            .flatten()
            .filter_map(Data::as_str)
    }

    /// Forgets what differs on another path through the code, which may lack the option.
    fn intersect(&mut self, other: Option<Self>) {
        for field in Field::ALL {
            if other.as_ref().is_none_or(|other| other.get_value(field) != self.get_value(field)) {
                self.fields[field as usize].value = FieldValue::Unknown;
            }
        }
        self.may_be_overwritten |= other.as_ref().is_some_and(|other| other.may_be_overwritten);
        self.may_have_fallback |= other.as_ref().is_some_and(|other| other.may_have_fallback);
        self.may_be_undocumented |= other.as_ref().is_none_or(|other| other.may_be_undocumented);
        self.suboptions = match (self.suboptions.take(), other.and_then(|other| other.suboptions)) {
            (Some(ours), Some(theirs)) => Some(Box::new(ours.intersect(*theirs))),
            (None, None) => None,
            _ => Some(Box::default()),
        };
    }
}

impl Spec {
    /// What holds both for this spec and for that of another path through the code.
    pub(super) fn intersect(mut self, mut other: Self) -> Self {
        for (name, option) in &mut self.options {
            option.intersect(other.options.swap_remove(name));
        }
        other.options.values_mut().for_each(|option| option.intersect(None));
        self.options.extend(other.options);
        self.is_complete &= other.is_complete;
        self.accepts_any_option |= other.accepts_any_option;
        self
    }

    pub(super) fn add_missing(&mut self, defaults: Self) {
        for (name, option) in defaults.options {
            self.options
                .entry(name)
                .or_insert(SpecOption { may_be_overwritten: !self.is_complete, ..option });
        }
        self.is_complete &= defaults.is_complete;
    }

    /// Releases the source files that the spec refers to.
    pub(super) fn clear_locations(&mut self) {
        for option in self.options.values_mut() {
            option.location = None;
            option.fields.iter_mut().for_each(|field| field.location = None);
            option.suboptions.iter_mut().for_each(|suboptions| suboptions.clear_locations());
        }
    }

    fn get_index(&self) -> &OptionIndex {
        self.index.get_or_init(|| {
            let mut option_index = Box::<OptionIndex>::default();
            for (index, option) in self.options.values().enumerate() {
                for alias in option.iter_aliases() {
                    option_index.by_alias.entry(alias.into()).or_insert(index);
                }
                option_index.required.extend(option.is_required().then_some(index));
                option_index.has_unknown_aliases |=
                    matches!(option.get_value(Field::Aliases), FieldValue::Unknown);
            }
            option_index
        })
    }

    /// The option that has `name` as its name or as an alias, with its name.
    pub fn find_option(&self, name: &str) -> Option<(&str, &SpecOption)> {
        let find_by_alias = || self.options.get_index(*self.get_index().by_alias.get(name)?);
        self.options.get_key_value(name).or_else(find_by_alias).map(|(name, option)| (name.as_str(), option))
    }

    pub fn iter_required(&self) -> impl Iterator<Item = (&str, &SpecOption)> {
        let options = self.get_index().required.iter().filter_map(|&index| self.options.get_index(index));
        options.map(|(name, option)| (name.as_str(), option))
    }

    /// Whether every name that the module accepts at this level is known.
    pub fn knows_all_names(&self) -> bool {
        self.is_complete && !self.accepts_any_option && !self.get_index().has_unknown_aliases
    }

    /// Each name and alias.
    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        self.options.iter().flat_map(|(name, option)| option.iter_aliases().chain([name.as_str()]))
    }

    /// The first thing that is not known: the names of the options around it, and the key.
    pub fn find_first_unknown(&self) -> Option<(Vec<&str>, &'static str)> {
        if !self.is_complete {
            return Some((Vec::new(), "options"));
        }
        self.options.iter().find_map(|(name, option)| {
            let field =
                Field::ALL.into_iter().find(|&field| matches!(option.get_value(field), FieldValue::Unknown));
            let own = field.map(|field| (Vec::new(), field.get_key()));
            let (mut path, key) = own.or_else(|| option.suboptions.as_ref()?.find_first_unknown())?;
            path.insert(0, name);
            Some((path, key))
        })
    }
}

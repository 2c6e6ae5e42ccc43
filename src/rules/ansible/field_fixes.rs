//! The fixes of one option's fields. Together they must leave docs that validate-modules accepts, and
//! that the option's description does not contradict.

use super::fields::{Difference, OptionPair};
use super::report::{ProposedFix, UnsafeReason, format_value};
use crate::ansible::{
    DocumentedField, EntryRef, Field, FieldValue, OptionType, format_scalar, is_truthy, is_type_name,
};
use crate::source::contains_word;
use crate::yaml::{Action, Change, Data, Node};

/// Keys that end an option's docs by convention. A new key goes before them.
const TRAILING_KEYS: [&str; 4] = ["suboptions", "aliases", "version_added", "version_added_collection"];
/// A description with one of these says what happens without the option.
const DEFAULT_PHRASES: [&str; 11] = [
    "default",
    "omit",
    "not set",
    "unset",
    "not specified",
    "unspecified",
    "not provided",
    "not given",
    "not supplied",
    "left out",
    "unless",
];

/// Why a difference has no fix.
#[derive(Clone, Copy, Debug)]
pub enum FixObstacle {
    /// The value is in a fragment, or cannot be written.
    NotEditable,
    DescribedChoices,
    NullChoice,
    UnknownTypeName,
    RequiredWithDefault,
    ElementsWithoutList,
    IncompatibleDefault,
    IncompatibleChoices,
}

impl FixObstacle {
    pub fn get_help(self) -> Option<&'static str> {
        Some(match self {
            Self::NotEditable => return None,
            Self::DescribedChoices => {
                "Each choice here has a description, which a fix can neither write nor move."
            }
            Self::NullChoice => {
                "validate-modules rejects `null` as a choice. Remove `None` from the argument_spec."
            }
            Self::UnknownTypeName => "Ansible has no such type. Correct the argument_spec.",
            Self::RequiredWithDefault => "Ansible rejects an option that is required and has a default.",
            Self::ElementsWithoutList => {
                "validate-modules rejects `elements` on an option that is not a list."
            }
            Self::IncompatibleDefault => {
                "validate-modules rejects a default that does not have the option's type."
            }
            Self::IncompatibleChoices => {
                "validate-modules rejects choices that do not have the option's type."
            }
        })
    }
}

/// The documented value of each field, in the order of [`Field::ALL`].
type FieldValues = [Data; 6];

struct Candidate {
    field: Field,
    value: Data,
    unsafe_reason: Option<UnsafeReason>,
}

/// One result for each of `differences`. `entry` is the option's first entry in the docs.
pub fn propose_fixes<'d>(
    pair: OptionPair<'d, '_>,
    entry: EntryRef<'d>,
    differences: &[Difference],
    is_handled_by_action_plugin: bool,
) -> Vec<Result<ProposedFix<'d>, FixObstacle>> {
    let fields = pair.documented.get_spec_fields();
    let documented = Field::ALL.map(|field| match fields[field as usize].get_value() {
        Some(node) if matches!(field, Field::Choices | Field::Aliases) && !node.is_null() => {
            node.collect_members().into()
        }
        node => node.map_or(Data::Null, Node::to_data),
    });
    let planner = FixPlanner { pair, entry, fields, documented, is_handled_by_action_plugin };
    let mut candidates: Vec<_> =
        differences.iter().map(|difference| planner.create_candidate(difference)).collect();
    // Withdrawing one fix can invalidate another that relied on it.
    while let Some((index, obstacle)) = planner.find_invalid_candidate(&candidates) {
        candidates[index] = Err(obstacle);
    }
    let create_fix = |candidate: &Result<Candidate, FixObstacle>| {
        let candidate = candidate.as_ref().map_err(|&obstacle| obstacle)?;
        planner.create_fix(candidate, &planner.apply_with_others(candidate, &candidates))
    };
    candidates.iter().map(create_fix).collect()
}

struct FixPlanner<'d, 'l> {
    pair: OptionPair<'d, 'l>,
    entry: EntryRef<'d>,
    fields: [DocumentedField<'d>; 6],
    documented: FieldValues,
    is_handled_by_action_plugin: bool,
}

impl<'d> FixPlanner<'d, '_> {
    fn get_own_entry(&self, field: Field) -> Option<EntryRef<'d>> {
        match self.fields[field as usize] {
            DocumentedField::Present(entry) if entry.is_own() => Some(entry),
            _ => None,
        }
    }

    fn create_candidate(
        &self,
        &Difference { field, ref expected, .. }: &Difference,
    ) -> Result<Candidate, FixObstacle> {
        let mut value = expected.clone().filter(|_| self.entry.is_own()).ok_or(FixObstacle::NotEditable)?;
        match (field, &mut value) {
            (_, Data::Null) if self.get_own_entry(field).is_none() => return Err(FixObstacle::NotEditable),
            (Field::Type | Field::Elements, name)
                if !name.is_null() && !name.as_str().is_some_and(is_type_name) =>
            {
                return Err(FixObstacle::UnknownTypeName);
            }
            (Field::Choices, _)
                if self.fields[field as usize]
                    .get_value()
                    .is_some_and(|node| !node.get_entries().is_empty()) =>
            {
                return Err(FixObstacle::DescribedChoices);
            }
            (Field::Choices, Data::Array(choices)) if choices.contains(&Data::Null) => {
                choices.retain(|choice| !choice.is_null());
                if choices.is_empty() || value == self.documented[field as usize] {
                    return Err(FixObstacle::NullChoice);
                }
            }
            _ => {}
        }
        Ok(Candidate { field, unsafe_reason: self.find_unsafe_reason(field, &value), value })
    }

    fn find_unsafe_reason(&self, field: Field, value: &Data) -> Option<UnsafeReason> {
        let OptionPair { option, level, key, path, .. } = self.pair;
        let old_value = &self.documented[field as usize];
        let is_absent = |field| *option.get_value(field) == FieldValue::Absent;
        if self.is_handled_by_action_plugin {
            return Some(UnsafeReason::ActionPlugin);
        }
        if option.may_be_overwritten {
            return Some(UnsafeReason::PartialSpec);
        }
        // `default: no` would be rewritten as a string, under a documented type that is probably right.
        let has_other_type = self.documented[Field::Type as usize]
            .as_str()
            .is_some_and(|name| !matches!(name, "str" | "path") && is_type_name(name));
        let has_own_entry = |name| name != key && level.options.contains_key(name);
        match field {
            // validate-modules requires `elements` of a spec with `type="list"` already, but not with `type=list`.
            Field::Type
                if option.has_builtin_type
                    && value.as_str() == Some("list")
                    && is_absent(Field::Elements) =>
            {
                Some(UnsafeReason::ListWithoutElements)
            }
            Field::Type | Field::Elements => {
                (is_absent(field) && !old_value.is_null()).then_some(UnsafeReason::UntypedSpec)
            }
            Field::Default if value.is_null() => Some(UnsafeReason::RemovesDefault),
            Field::Default | Field::Choices if is_absent(Field::Type) && has_other_type => {
                Some(UnsafeReason::UntypedSpec)
            }
            Field::Aliases if [path.name].into_iter().chain(option.iter_aliases()).any(has_own_entry) => {
                Some(UnsafeReason::AliasHasOwnEntry)
            }
            _ => self.find_description_conflict(field, old_value, value),
        }
    }

    fn find_description_conflict(
        &self,
        field: Field,
        old_value: &Data,
        value: &Data,
    ) -> Option<UnsafeReason> {
        let paragraphs =
            self.pair.documented.get_field("description").get_value().map_or(&[][..], Node::get_items);
        let description =
            paragraphs.iter().filter_map(Node::get_text).collect::<Vec<_>>().join(" ").to_lowercase();
        let is_mentioned = |member: &Data| contains_word(&description, &format_scalar(member).to_lowercase());
        let new_members = list_members(value);
        // `off` to `'off'` changes only the quotes.
        let is_kept = |member: &&Data| {
            new_members.contains(member)
                || member.is_boolean() && field == Field::Choices
                || new_members
                    .iter()
                    .any(|new| !member.is_boolean() && format_scalar(new) == format_scalar(member))
        };
        let mut removed_members = list_members(old_value).iter().filter(|member| !is_kept(member));
        match field {
            Field::Required => {
                let phrases: &[&str] = if is_truthy(value) {
                    &[
                        "optional",
                        "not required",
                        "required if",
                        "required when",
                        "required for",
                        "required with",
                        "required only",
                        "only required",
                    ]
                } else {
                    &["always required", "mandatory", "is required.", "(required)"]
                };
                let has_phrase = phrases.iter().any(|phrase| description.contains(phrase));
                let has_default =
                    is_truthy(value) && DEFAULT_PHRASES.iter().any(|phrase| description.contains(phrase));
                (has_phrase || has_default).then_some(UnsafeReason::DescriptionHasRequirement)
            }
            // "If true, ..." holds for either default.
            _ if removed_members.any(|member| !member.is_boolean() && is_mentioned(member)) => {
                Some(UnsafeReason::DescriptionHasOldValue)
            }
            Field::Default => {
                let states_new_value = |sentence: &str| {
                    !new_members.is_empty()
                        && new_members
                            .iter()
                            .all(|member| contains_word(sentence, &format_scalar(member).to_lowercase()))
                        && !(value.is_boolean() && contains_word(sentence, &(!is_truthy(value)).to_string()))
                };
                let mut default_sentences = description
                    .split(". ")
                    .filter(|sentence| DEFAULT_PHRASES.iter().any(|phrase| sentence.contains(phrase)));
                default_sentences
                    .any(|sentence| !states_new_value(sentence))
                    .then_some(UnsafeReason::DescriptionHasDefault)
            }
            _ => None,
        }
    }

    /// The fields after `candidate` and the fixes that are applied with it: a safe one only with other safe ones.
    fn apply_with_others(
        &self,
        candidate: &Candidate,
        candidates: &[Result<Candidate, FixObstacle>],
    ) -> FieldValues {
        let mut values = self.documented.clone();
        for other in candidates.iter().flatten() {
            if other.unsafe_reason.is_none() || candidate.unsafe_reason.is_some() {
                values[other.field as usize] = other.value.clone();
            }
        }
        values
    }

    fn find_invalid_candidate(
        &self,
        candidates: &[Result<Candidate, FixObstacle>],
    ) -> Option<(usize, FixObstacle)> {
        candidates.iter().enumerate().find_map(|(index, candidate)| {
            let candidate = candidate.as_ref().ok()?;
            let mut values = self.apply_with_others(candidate, candidates);
            if matches!(candidate.field, Field::Type | Field::Elements) {
                for (field, converted) in self.convert_own_values(&values) {
                    values[field as usize] = converted;
                }
            }
            Some((index, find_rejection(candidate.field, &values)?))
        })
    }

    /// The module's own `default` and `choices` that need other quotes under the type in `values`.
    fn convert_own_values(&self, values: &FieldValues) -> Vec<(Field, Data)> {
        let Some(option_type) = get_option_type(values) else { return Vec::new() };
        let convert = |field: Field| {
            let node = self.get_own_entry(field)?.get_value();
            let value =
                Some(&values[field as usize]).filter(|&value| *value == self.documented[field as usize])?;
            let convert_value = |value_type: OptionType<'_>, value: &Data| {
                if value.is_null() || value_type.is_valid_in_docs(value) {
                    value.clone()
                } else {
                    value_type.convert_for_docs(value)
                }
            };
            let converted = match value {
                Data::Array(choices) if field == Field::Choices && node.is_sequence() => choices
                    .iter()
                    .map(|choice| convert_value(option_type.get_member_type(), choice))
                    .collect(),
                _ if field == Field::Default => convert_value(option_type, value),
                _ => return None,
            };
            (converted != *value).then_some((field, converted))
        };
        [Field::Default, Field::Choices].into_iter().filter_map(convert).collect()
    }

    /// `values` are the fields after the fix.
    fn create_fix(
        &self,
        candidate: &Candidate,
        values: &FieldValues,
    ) -> Result<ProposedFix<'d>, FixObstacle> {
        let (field, value) = (candidate.field, candidate.value.clone());
        let (key, mapping) = (field.get_key(), self.entry.get_value());
        let title = if value.is_null() {
            format!("Remove `{key}`")
        } else {
            format!("Set `{key}` to {}", format_value(&value))
        };
        // A key of the module overrides that of a fragment.
        let action = match (self.get_own_entry(field), value) {
            (Some(own), Data::Null) => Action::Remove(own.index),
            (Some(own), value) => Action::Replace(own.index, value),
            (None, value) => Action::Insert {
                after: find_insertion_index(field, mapping).ok_or(FixObstacle::NotEditable)?,
                key,
                value,
            },
        };
        let mut fix = ProposedFix::new(title, candidate.unsafe_reason, mapping, action);
        if matches!(field, Field::Type | Field::Elements) {
            for (other, converted) in self.convert_own_values(values) {
                fix.changes.extend(
                    self.get_own_entry(other)
                        .map(|own| Change { mapping, action: Action::Replace(own.index, converted) }),
                );
            }
        }
        Ok(fix)
    }
}

fn get_option_type(values: &FieldValues) -> Option<OptionType<'_>> {
    Some(OptionType {
        name: values[Field::Type as usize].as_str()?,
        elements: values[Field::Elements as usize].as_str(),
    })
}

/// Why validate-modules would reject `values` because of the new value of `field`.
fn find_rejection(field: Field, values: &FieldValues) -> Option<FixObstacle> {
    let [_, elements, default, choices, required, _] = values;
    let changes_any = |fields: &[Field]| fields.contains(&field);
    if changes_any(&[Field::Default, Field::Required]) && is_truthy(required) && !default.is_null() {
        return Some(FixObstacle::RequiredWithDefault);
    }
    let option_type = get_option_type(values).unwrap_or(OptionType::new("raw"));
    if changes_any(&[Field::Type, Field::Elements]) && !elements.is_null() && option_type.name != "list" {
        return Some(FixObstacle::ElementsWithoutList);
    }
    if changes_any(&[Field::Type, Field::Elements, Field::Default])
        && !default.is_null()
        && !option_type.is_valid_in_docs(default)
    {
        return Some(FixObstacle::IncompatibleDefault);
    }
    let has_invalid_choice =
        list_members(choices).iter().any(|choice| !option_type.get_member_type().is_valid_in_docs(choice));
    (changes_any(&[Field::Type, Field::Elements, Field::Choices]) && has_invalid_choice)
        .then_some(FixObstacle::IncompatibleChoices)
}

fn list_members(value: &Data) -> &[Data] {
    match value {
        Data::Null => &[],
        Data::Array(members) => members,
        _ => std::slice::from_ref(value),
    }
}

/// The index of the entry that a new key goes after.
fn find_insertion_index(field: Field, mapping: &Node) -> Option<usize> {
    let iter_names = || mapping.get_entries().iter().map(|entry| entry.get_name());
    let type_index = iter_names().position(|name| field == Field::Elements && name == "type");
    type_index
        .or_else(|| iter_names().rposition(|name| !TRAILING_KEYS.contains(&name)))
        .or(iter_names().len().checked_sub(1))
}

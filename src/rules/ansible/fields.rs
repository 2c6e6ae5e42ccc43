//! `ansible-type`, `ansible-elements`, `ansible-default`, `ansible-choices`, `ansible-required` and
//! `ansible-aliases`: one rule for each field that an option has on both sides.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::field_fixes::propose_fixes;
use super::plugin::{ACTION_PLUGIN_HELP, Plugin};
use super::report::{IN_SPEC, NamePath, Report, add_related, format_value};
use crate::ansible::{
    DocumentedField, DocumentedOption, EntryRef, Field, FieldValue, OptionLevel, OptionType, SpecOption,
    is_truthy,
};
use crate::diagnostic::Confidence;
use crate::registry::Rule;
use crate::yaml::{Data, Node};

/// In the order of [`Field::ALL`].
const RULES: [Rule; 6] = [
    Rule::AnsibleType,
    Rule::AnsibleElements,
    Rule::AnsibleDefault,
    Rule::AnsibleChoices,
    Rule::AnsibleRequired,
    Rule::AnsibleAliases,
];

/// An option in the docs and in the spec.
#[derive(Clone, Copy)]
pub struct OptionPair<'d, 'l> {
    pub plugin: &'d Plugin<'d>,
    /// With the option's name in the spec.
    pub path: NamePath<'l>,
    /// The name that the docs use, which may be an alias.
    pub key: &'d str,
    pub documented: &'l DocumentedOption<'d>,
    pub option: &'d SpecOption,
    pub level: &'l OptionLevel<'d>,
}

/// How the docs differ from the spec in one field.
pub struct Difference {
    pub field: Field,
    /// It follows the option's name in the message.
    message: String,
    /// The value that makes the docs agree; null for none. `None` if there is no such value.
    pub expected: Option<Data>,
}

impl Difference {
    fn from_values(field: Field, documented: &Data, actual: Data) -> Self {
        let (key, documented_text, actual_text) =
            (field.get_key(), format_value(documented), format_value(&actual));
        let message = match (documented.is_null(), actual.is_null()) {
            (true, _) => format!("has {key} {actual_text} in the argument_spec, but none in the docs"),
            (_, true) => format!("has {key} {documented_text} in the docs, but none in the argument_spec"),
            _ => format!("has {key} {documented_text} in the docs, but {actual_text} in the argument_spec"),
        };
        Self { field, message, expected: Some(actual) }
    }

    /// For a set of values, each with the key that it is compared by. The docs keep their right ones in order.
    fn from_members<K: Eq + Hash>(
        field: Field,
        documented: &[(K, Data)],
        actual: &[(K, Data)],
    ) -> Option<Self> {
        let mut documented_keys: FxHashSet<&K> = documented.iter().map(|(key, _)| key).collect();
        let actual_keys: FxHashSet<&K> = actual.iter().map(|(key, _)| key).collect();
        if documented_keys == actual_keys {
            return None;
        }
        let select_documented = |is_accepted| -> Vec<Data> {
            let members = documented.iter().filter(|(key, _)| actual_keys.contains(key) == is_accepted);
            members.map(|(_, value)| value.clone()).collect()
        };
        let (kept, extra) = (select_documented(true), select_documented(false));
        let missing: Vec<Data> = actual
            .iter()
            .filter(|(key, _)| documented_keys.insert(key))
            .map(|(_, value)| value.clone())
            .collect();
        let sides = [(&extra, "docs"), (&missing, "argument_spec")]
            .into_iter()
            .filter(|(values, _)| !values.is_empty());
        let sides: Vec<String> = sides
            .map(|(values, side)| format!("{} only in the {side}", format_value(&values.as_slice().into())))
            .collect();
        let message = format!("has {} {}", field.get_key(), sides.join(", and "));
        let expected = if actual.is_empty() { Data::Null } else { [kept, missing].concat().into() };
        Some(Self { field, message, expected: Some(expected) })
    }
}

impl<'d> OptionPair<'d, '_> {
    /// `entry` is the option's first entry in the docs.
    pub fn compare_fields(self, entry: EntryRef<'d>, report: &mut Report<'d>) {
        let mut differences = Vec::new();
        for (field, documented) in Field::ALL.into_iter().zip(self.documented.get_spec_fields()) {
            if self.plugin.is_enabled(RULES[field as usize])
                && !matches!(documented, DocumentedField::Unknown)
            {
                differences.extend(self.find_difference(field, documented.get_value()));
            }
        }
        if differences.is_empty() {
            return;
        }
        let subject = self.path.to_string();
        let is_handled = self.plugin.is_handled_by_action_plugin(self.plugin.get_name(), &subject);
        let fixes = propose_fixes(self, entry, &differences, is_handled);
        for (Difference { field, message, .. }, fix) in differences.into_iter().zip(fixes) {
            let location = match self.documented.get_field(field.get_key()) {
                DocumentedField::Present(own) if own.is_own() || !entry.is_own() => own,
                _ => entry,
            };
            let is_callable = *self.option.get_value(field) == FieldValue::Callable;
            let mut diagnostic = report
                .create_diagnostic(RULES[field as usize], location, format!("Option `{subject}` {message}"))
                .with_subject(&subject)
                .with_confidence(Confidence::low_if(is_handled || is_callable));
            let help = if is_handled {
                Some(ACTION_PLUGIN_HELP)
            } else {
                fix.as_ref().err().and_then(|obstacle| obstacle.get_help())
            };
            diagnostic.help = diagnostic.help.or(help.map(String::from));
            let spec_location = self.option.get_location(field).or(self.option.location.as_ref());
            report.add(add_related(diagnostic, spec_location, IN_SPEC), fix.ok());
        }
    }

    fn find_difference(self, field: Field, node: Option<&Node>) -> Option<Difference> {
        let actual = match (self.option.get_value(field), node) {
            (FieldValue::Absent, None) if field != Field::Type && self.key == self.path.name => return None,
            (FieldValue::Absent, _) => &Data::Null,
            (FieldValue::Known(actual), Some(node))
                if node.equals_text(actual) && self.key == self.path.name =>
            {
                return None;
            }
            (FieldValue::Known(actual), _) => actual,
            (FieldValue::Callable, None) => {
                let message = format!(
                    "has no {} in the docs, and a function for it in the argument_spec",
                    field.get_key()
                );
                return Some(Difference { field, message, expected: None });
            }
            (FieldValue::Callable | FieldValue::Unknown, _) => return None,
        };
        let get_documented = || node.map_or(Data::Null, Node::to_data);
        match field {
            Field::Type | Field::Elements => self.compare_type(field, &get_documented(), actual),
            Field::Default => self.compare_default(&get_documented(), actual),
            Field::Choices => self.compare_choices(node, actual),
            Field::Required => compare_required(&get_documented(), actual),
            Field::Aliases => self.compare_aliases(node),
        }
    }

    fn compare_type(self, field: Field, documented: &Data, actual: &Data) -> Option<Difference> {
        let is_implied = field == Field::Type && actual.is_null();
        let expected = if is_implied { "str".into() } else { actual.clone() };
        let is_private = field == Field::Type && self.path.name.starts_with('_') && documented.is_null();
        if *documented == expected || is_private {
            return None;
        }
        let mut difference = Difference::from_values(field, documented, expected);
        if is_implied {
            let documented_text = if documented.is_null() {
                "no type".into()
            } else {
                format!("type {}", format_value(documented))
            };
            difference.message =
                format!("has {documented_text} in the docs, but the argument_spec implies `str`");
        }
        Some(difference)
    }

    fn compare_default(self, documented: &Data, actual: &Data) -> Option<Difference> {
        let option_type = self.option.get_type();
        let has_both = !documented.is_null() && !actual.is_null();
        if documented == actual
            || has_both && option_type?.convert(documented)? == option_type?.convert(actual)?
        {
            return None;
        }
        let expected = option_type.unwrap_or(OptionType::new("raw")).convert_for_docs(actual);
        Some(Difference::from_values(Field::Default, documented, expected))
    }

    fn compare_choices(self, node: Option<&Node>, actual: &Data) -> Option<Difference> {
        let documented = node.map(Node::collect_members).unwrap_or_default();
        let actual = actual.as_array().map_or(&[][..], Vec::as_slice);
        let is_permutation = documented.len() == actual.len()
            && actual.len() <= 16
            && documented.iter().all(|member| actual.contains(member))
            && actual.iter().all(|member| documented.contains(member));
        if is_permutation || documented == actual {
            return None;
        }
        let has_both = !documented.is_empty() && !actual.is_empty();
        let choice_type = self.option.get_choice_type().or((!has_both).then_some(OptionType::new("raw")))?;
        let documented: Option<Vec<_>> =
            documented.into_iter().map(|value| Some((choice_type.convert(&value)?, value))).collect();
        let actual: Option<Vec<_>> = actual
            .iter()
            .map(|value| Some((choice_type.convert(value)?, self.convert_choice_for_docs(value))))
            .collect();
        let mut difference = Difference::from_members(Field::Choices, &documented?, &actual?)?;
        if let (Some(node), Some(Data::Array(expected))) = (node, &mut difference.expected) {
            keep_source_order(expected, node);
        }
        Some(difference)
    }

    /// A list with no `elements` keeps the types of its choices.
    pub fn convert_choice_for_docs(self, value: &Data) -> Data {
        let option_type = self.option.get_type().unwrap_or(OptionType::new("raw"));
        option_type.get_member_type().convert_for_docs(value)
    }

    fn compare_aliases(self, node: Option<&Node>) -> Option<Difference> {
        let to_member = |name: &str| (name != self.key).then(|| (name.to_owned(), Data::from(name)));
        let documented: Vec<_> = node
            .map_or(&[][..], Node::get_items)
            .iter()
            .filter_map(|alias| to_member(alias.get_text()?))
            .collect();
        let actual: Vec<_> =
            [self.path.name].into_iter().chain(self.option.iter_aliases()).filter_map(to_member).collect();
        Difference::from_members(Field::Aliases, &documented, &actual)
    }
}

/// An `on` that only lacks its quotes stays where it is.
fn keep_source_order(expected: &mut [Data], list: &Node) {
    let mut index_by_value = FxHashMap::default();
    for (index, item) in list.get_items().iter().enumerate().rev() {
        index_by_value.extend(
            item.get_text().map(|text| (text.into(), index)).into_iter().chain([(item.to_data(), index)]),
        );
    }
    expected.sort_by_cached_key(|value| index_by_value.get(value).copied().unwrap_or(usize::MAX));
}

fn compare_required(documented: &Data, actual: &Data) -> Option<Difference> {
    let is_required = is_truthy(actual);
    let [requiring_side, other_side] =
        if is_required { ["argument_spec", "docs"] } else { ["docs", "argument_spec"] };
    (is_truthy(documented) != is_required).then(|| Difference {
        field: Field::Required,
        message: format!("is required in the {requiring_side}, but not in the {other_side}"),
        expected: Some(is_required.into()),
    })
}

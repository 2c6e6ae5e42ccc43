//! `ansible-example-value`

use super::{Call, ExampleChecker, is_template};
use crate::ansible::{EntryRef, Field, OptionType, SpecOption};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::rules::ansible::report::{
    IN_SPEC, NamePath, ProposedFix, UnsafeReason, add_related, find_suggestion, format_suggestion,
    format_value,
};
use crate::yaml::{Data, Node};

enum Violation<'a> {
    /// `is_element` if `type_name` is that of the list's elements.
    Type {
        type_name: &'a str,
        is_element: bool,
    },
    Choice {
        value: Data,
        choices: &'a [Data],
    },
}

/// Why a value is not judged.
enum Exemption {
    /// Null counts as omitted.
    Null,
    /// Its value is computed: a template, or an encrypted string.
    Computed,
    /// `<your value>` or `...` asks the reader to fill it in.
    Placeholder,
}

fn find_exemption(value: &Node) -> Option<Exemption> {
    let text = value.get_text()?;
    if value.is_null() {
        return Some(Exemption::Null);
    }
    if value.is_tagged || is_template(text) {
        return Some(Exemption::Computed);
    }
    (text.starts_with('<') && text.contains('>') || text == "...").then_some(Exemption::Placeholder)
}

impl<'a> ExampleChecker<'a> {
    /// Returns whether the value is reported.
    pub fn check_value(
        &mut self,
        call: Call<'a>,
        path: NamePath<'_>,
        argument: EntryRef<'a>,
        option: &'a SpecOption,
    ) -> bool {
        let Some((violation, node)) = find_violation(argument.get_value(), option) else { return false };
        let top_name =
            std::iter::successors(Some(&path), |path| path.parent).last().map_or(path.name, |top| top.name);
        if !self.plugin.is_enabled(Rule::AnsibleExampleValue)
            || option.may_be_overwritten
            || call.task.is_allowed_to_fail()
            || self.plugin.is_handled_by_action_plugin(call.module_name, top_name)
        {
            return false;
        }
        let (mut fix, mut name_fix) = (None, None);
        let (field, message) = match violation {
            Violation::Type { type_name, is_element } => {
                let passed = match node.get_text() {
                    Some(_) => format_value(&node.to_data()),
                    None => if node.is_mapping() { "a dict" } else { "a list" }.into(),
                };
                let (field, verb) = if is_element {
                    (Field::Elements, "whose elements have")
                } else {
                    (Field::Type, "which has")
                };
                (field, format!("An example passes {passed} to `{path}`, {verb} type `{type_name}`"))
            }
            Violation::Choice { value, choices } => {
                let suggestion = value
                    .as_str()
                    .and_then(|text| find_suggestion(text, choices.iter().filter_map(Data::as_str)));
                if let Some(suggestion) = suggestion {
                    if std::ptr::eq(node, argument.get_value()) && !node.is_shared && value == node.to_data()
                    {
                        fix = Some(ProposedFix::replace_value(
                            argument,
                            suggestion.into(),
                            Some(UnsafeReason::SuggestedName),
                        ));
                    } else if Some(node.span.slice_text(self.report.block.get_text())) == value.as_str()
                        && is_plain_name(suggestion)
                        && (!node.is_shared || call.task.is_key_value_pair(argument.mapping))
                    {
                        name_fix = self.report.create_name_fix(node.span, suggestion);
                    }
                }
                let ending = match suggestion {
                    Some(_) => format_suggestion(suggestion),
                    None => format!(" {}", format_value(&choices.into())),
                };
                (
                    Field::Choices,
                    format!(
                        "An example passes {} to `{path}`, which is not among its choices{ending}",
                        format_value(&value)
                    ),
                )
            }
        };
        let diagnostic =
            Diagnostic::new(Rule::AnsibleExampleValue, self.report.locate_entry(argument), message);
        self.add(
            add_related(
                diagnostic.with_subject(path.to_string()).with_fix(name_fix),
                option.get_location(field),
                IN_SPEC,
            ),
            fix,
        );
        true
    }
}

/// Whether YAML reads `name` without quotes as that string.
fn is_plain_name(name: &str) -> bool {
    crate::yaml::format_inline(&name.into()) == name
}

/// The first reason why Ansible rejects `value`, and the part of `value` that it concerns.
fn find_violation<'a>(value: &'a Node, option: &'a SpecOption) -> Option<(Violation<'a>, &'a Node)> {
    let option_type = option.get_type()?;
    if find_exemption(value).is_some() {
        return None;
    }
    if !can_convert(option_type, value) {
        return Some((Violation::Type { type_name: option_type.name, is_element: false }, value));
    }
    let is_list = option_type.name == "list";
    let member_type = option_type.get_member_type();
    let choices = option.get_known_value(Field::Choices).and_then(Data::as_array);
    let members = if is_list { value.get_items() } else { std::slice::from_ref(value) };
    members.iter().filter(|member| find_exemption(member).is_none()).find_map(|member| {
        // A string for a list is split at its commas.
        let text_list = member.get_text().filter(|_| is_list && !value.is_sequence());
        let is_convertible = match text_list {
            Some(text) if member_type.name != "dict" => {
                text.split(',').all(|part| member_type.can_convert(&part.into()))
            }
            _ => !is_list || can_convert(member_type, member),
        };
        if !is_convertible {
            return Some((Violation::Type { type_name: member_type.name, is_element: true }, member));
        }
        let choices = choices.filter(|choices| {
            member.get_text().is_some() && !choices.iter().any(|choice| member.equals_text(choice))
        })?;
        let choice_type = option.get_choice_type()?;
        let mut values = text_list
            .map_or_else(|| vec![member.to_data()], |text| text.split(',').map(Data::from).collect());
        values.retain(|value| choice_type.is_among_choices(value, choices) == Some(false));
        Some((Violation::Choice { value: values.into_iter().next()?, choices }, member))
    })
}

/// The items of a collection do not matter, so they are not converted.
fn can_convert(option_type: OptionType<'_>, value: &Node) -> bool {
    match value.get_text() {
        _ if matches!(option_type.name, "str" | "path" | "raw") => true,
        Some(_) => option_type.can_convert(&value.to_data()),
        None if value.is_mapping() => option_type.can_convert(&Data::Object(Default::default())),
        None => option_type.can_convert(&Data::Array(Vec::new())),
    }
}

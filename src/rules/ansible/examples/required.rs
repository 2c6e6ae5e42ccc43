//! `ansible-example-required`

use rustc_hash::FxHashSet;

use super::{ArgumentLevel, Call, ExampleChecker};
use crate::ansible::{Field, FieldValue, SpecOption};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::rules::ansible::report::{IN_SPEC, NamePath, add_related};

/// An option with one of these words in its name says where or how to connect.
const CONNECTION_WORDS: [&str; 19] = [
    "address",
    "api",
    "auth",
    "cert",
    "credential",
    "credentials",
    "endpoint",
    "host",
    "hostname",
    "ip",
    "key",
    "login",
    "pass",
    "password",
    "provider",
    "secret",
    "token",
    "url",
    "username",
];

/// Why a task may omit a required option.
enum Exemption {
    /// A template, free-form text or `module_defaults` may supply it.
    UnknownArguments,
    /// The task shows a failure.
    AllowedToFail,
    /// An environment variable may supply it.
    Fallback,
    /// The spec may differ at run time, or has a default too.
    UncertainSpec,
    /// The action plugin may supply it.
    ActionPlugin,
    /// Examples leave out what every task of a collection repeats.
    ConnectionOption,
}

impl<'a> ExampleChecker<'a> {
    pub fn check_required(&mut self, call: Call<'a>, level: ArgumentLevel<'a, '_>) {
        if !self.plugin.is_enabled(Rule::AnsibleExampleRequired)
            || level.spec.iter_required().next().is_none()
        {
            return;
        }
        let passed_names: FxHashSet<&str> =
            level.arguments.iter().map(|argument| argument.get_entry().get_name()).collect();
        let is_omitted = |&(name, option): &(&str, &SpecOption)| {
            !option.iter_aliases().chain([name]).any(|name| passed_names.contains(name))
                && self.find_exemption(call, level, name, option).is_none()
        };
        let omitted: Vec<_> = level.spec.iter_required().filter(is_omitted).collect();
        let Some(&(first_name, first_option)) = omitted.first() else { return };
        let names: Vec<String> = omitted
            .iter()
            .map(|&(name, _)| format!("`{}`", NamePath { parent: level.parent, name }))
            .collect();
        let message = format!(
            "An example omits {}, which {} requires",
            names.join(", "),
            call.format_module(self.plugin)
        );
        let diagnostic =
            Diagnostic::new(Rule::AnsibleExampleRequired, self.report.block.map_to_file(level.span), message)
                .with_subject(NamePath { parent: level.parent, name: first_name }.to_string());
        self.add(add_related(diagnostic, first_option.get_location(Field::Required), IN_SPEC), None);
    }

    fn find_exemption(
        &self,
        call: Call<'a>,
        level: ArgumentLevel<'a, '_>,
        name: &str,
        option: &SpecOption,
    ) -> Option<Exemption> {
        if level.parent.is_none() && (call.task.has_unknown_arguments || self.examples.has_module_defaults) {
            return Some(Exemption::UnknownArguments);
        }
        if call.task.is_allowed_to_fail() {
            return Some(Exemption::AllowedToFail);
        }
        if option.may_have_fallback {
            return Some(Exemption::Fallback);
        }
        if option.may_be_overwritten
            || *option.get_value(Field::Default) != FieldValue::Absent
            || *option.get_value(Field::Aliases) == FieldValue::Unknown
        {
            return Some(Exemption::UncertainSpec);
        }
        if self.plugin.is_handled_by_action_plugin(call.module_name, name) {
            return Some(Exemption::ActionPlugin);
        }
        (level.parent.is_none() && is_connection_option(call, level, name))
            .then_some(Exemption::ConnectionOption)
    }
}

/// An option from a doc fragment is shared. It still counts if it does not name a connection, and the task
/// shows the whole call: it passes a shared connection option that is required.
fn is_connection_option(call: Call<'_>, level: ArgumentLevel<'_, '_>, name: &str) -> bool {
    let is_shared = |name: &str| {
        call.interface.documented.find_option(name).is_none_or(|(_, option)| option.is_from_fragment)
    };
    let passes_connection = || {
        let mut passed = level
            .arguments
            .iter()
            .filter_map(|argument| level.spec.find_option(argument.get_entry().get_name()));
        passed.any(|(name, option)| option.is_required() && is_shared(name) && names_connection(name))
    };
    is_shared(name) && (names_connection(name) || !passes_connection())
}

fn names_connection(name: &str) -> bool {
    name.split('_').any(|word| CONNECTION_WORDS.contains(&word))
}

//! Walks the docs and the spec side by side.
//!
//! `ansible-undocumented-option`, `ansible-unknown-option` and `ansible-untyped-spec` are here;
//! [`fields`](super::fields) compares each option that both sides have.

use rustc_hash::FxHashSet;

use super::fields::OptionPair;
use super::plugin::{ACTION_PLUGIN_HELP, Plugin};
use super::report::{
    IN_SPEC, NamePath, ProposedFix, Report, UnsafeReason, add_related, find_suggestion, format_suggestion,
};
use crate::ansible::{DocumentedField, EntryRef, Field, FieldValue, OptionLevel, Section, Spec, SpecOption};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::registry::Rule;
use crate::source::Span;
use crate::yaml::Action;

pub fn check<'d>(
    plugin: &'d Plugin<'d>,
    documentation: Section<'d>,
    documented: &OptionLevel<'d>,
    spec: &'d Spec,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut checker = OptionChecker {
        plugin,
        report: Report::new(documentation.block),
        name_span: documentation.name_span,
    };
    checker.check_level(None, EntryRef::find(documentation.root, "options", None), documented, spec);
    checker.report.finish(diagnostics);
}

struct OptionChecker<'d> {
    plugin: &'d Plugin<'d>,
    report: Report<'d>,
    /// The location of a diagnostic if the docs have no `options`.
    name_span: Span,
}

impl<'d> OptionChecker<'d> {
    /// `heading` is the `options` or `suboptions` entry.
    fn check_level(
        &mut self,
        parent: Option<&NamePath<'_>>,
        heading: Option<EntryRef<'d>>,
        level: &OptionLevel<'d>,
        spec: &'d Spec,
    ) {
        let mut undocumented = Vec::new();
        let mut is_matched = vec![false; level.options.len()];
        for (name, option) in &spec.options {
            let path = NamePath { parent, name };
            // The docs may use an alias as the key.
            let mut keys = [name.as_str()].into_iter().chain(option.iter_aliases());
            match keys.find_map(|key| level.options.get_full(key)) {
                // An entry describes one option, even where the spec gives its name to two.
                Some((index, &key, _))
                    if is_matched[index] || key != name && spec.options.contains_key(key) => {}
                Some((index, key, documented)) => {
                    is_matched[index] = true;
                    self.check_option(OptionPair {
                        plugin: self.plugin,
                        path,
                        key,
                        documented,
                        option,
                        level,
                    });
                }
                None if level.is_open
                    || option.may_be_undocumented
                    || *option.get_value(Field::Aliases) == FieldValue::Unknown => {}
                None => {
                    undocumented.push(name.as_str());
                    let message = format!("Option `{path}` is in the argument_spec, but not documented");
                    self.report_undocumented(path, heading, option, message);
                }
            }
        }
        if is_matched.contains(&false) && spec.knows_all_names() {
            self.check_unknown_options(parent, level, spec, undocumented);
        }
    }

    fn check_option(&mut self, pair: OptionPair<'d, '_>) {
        let OptionPair { path, documented, option, .. } = pair;
        let Some(entry) = documented.first_entry else { return };
        pair.compare_fields(entry, &mut self.report);
        if self.plugin.is_enabled(Rule::AnsibleUntypedSpec) {
            self.check_untyped_spec(path, entry, option);
        }
        let Some(spec) = &option.suboptions else { return };
        match documented.get_field("suboptions") {
            DocumentedField::Present(heading) if !heading.get_value().get_entries().is_empty() => {
                self.check_level(Some(&path), Some(heading), &OptionLevel::from_suboptions(heading), spec);
            }
            DocumentedField::Unknown => {}
            _ if spec.options.values().all(|suboption| suboption.may_be_undocumented) => {}
            _ => {
                let message =
                    format!("Option `{path}` has suboptions in the argument_spec, but none is documented");
                self.report_undocumented(path, Some(entry), option, message);
            }
        }
    }

    fn report_undocumented(
        &mut self,
        path: NamePath<'_>,
        entry: Option<EntryRef<'d>>,
        option: &SpecOption,
        message: String,
    ) {
        let diagnostic = match entry {
            Some(entry) => self.report.create_diagnostic(Rule::AnsibleUndocumentedOption, entry, message),
            None => Diagnostic::new(Rule::AnsibleUndocumentedOption, self.name_span, message),
        };
        self.report_presence(
            add_related(diagnostic.with_subject(path.to_string()), option.location.as_ref(), IN_SPEC),
            None,
        );
    }

    fn check_unknown_options(
        &mut self,
        parent: Option<&NamePath<'_>>,
        level: &OptionLevel<'d>,
        spec: &'d Spec,
        mut undocumented: Vec<&'d str>,
    ) {
        let accepted_names: FxHashSet<&str> = spec.iter_names().collect();
        let unknown_options = level.options.iter().filter(|(name, _)| !accepted_names.contains(*name));
        for (name, entry) in unknown_options.filter_map(|(name, option)| Some((name, option.first_entry?))) {
            let path = NamePath { parent, name };
            let suggestion = find_suggestion(name, undocumented.iter().copied());
            suggestion.inspect(|suggestion| undocumented.retain(|other| other != suggestion));
            let message = format!(
                "Option `{path}` is documented, but not in the argument_spec{}",
                format_suggestion(suggestion)
            );
            let diagnostic = self
                .report
                .create_diagnostic(Rule::AnsibleUnknownOption, entry, message)
                .with_subject(path.to_string());
            let (diagnostic, fix) = match suggestion {
                Some(suggestion) => (
                    add_related(diagnostic, spec.options[suggestion].location.as_ref(), IN_SPEC),
                    ProposedFix::rename_key(entry.mapping, entry.index, suggestion),
                ),
                None => {
                    let last_location =
                        spec.options.values().rev().find_map(|option| option.location.as_ref());
                    let reason = Some(UnsafeReason::RemovesOption);
                    (
                        add_related(diagnostic, last_location, "not among these options"),
                        ProposedFix::new(
                            format!("Remove `{path}`"),
                            reason,
                            entry.mapping,
                            Action::Remove(entry.index),
                        ),
                    )
                }
            };
            self.report_presence(diagnostic, entry.is_own().then_some(fix));
        }
    }

    fn report_presence(&mut self, diagnostic: Diagnostic, fix: Option<ProposedFix<'d>>) {
        if self.plugin.is_handled_by_action_plugin(self.plugin.get_name(), &diagnostic.subject) {
            self.report.add(diagnostic.with_confidence(Confidence::Low).with_help(ACTION_PLUGIN_HELP), None);
        } else {
            self.report.add(diagnostic, fix);
        }
    }

    fn check_untyped_spec(&mut self, path: NamePath<'_>, entry: EntryRef<'d>, option: &SpecOption) {
        let missing_field = match option.get_type().map(|option_type| option_type.name) {
            _ if *option.get_value(Field::Type) == FieldValue::Absent => Field::Type,
            Some("list") if *option.get_value(Field::Elements) == FieldValue::Absent => Field::Elements,
            _ => return,
        };
        let message = format!("Option `{path}` has no `{}` in the argument_spec", missing_field.get_key());
        let diagnostic = self
            .report
            .create_diagnostic(Rule::AnsibleUntypedSpec, entry, message)
            .with_subject(path.to_string());
        self.report.add(
            add_related(Diagnostic { help: None, ..diagnostic }, option.location.as_ref(), IN_SPEC),
            None,
        );
    }
}

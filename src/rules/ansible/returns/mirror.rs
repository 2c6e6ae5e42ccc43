//! `ansible-return-type`: a returned value that mirrors an option must have that option's type.

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::sample::contradicts_type;
use super::{ReturnChecker, copies_description, is_compatible, normalize_type};
use crate::ansible::{EntryRef, Field, FieldValue, FileSpan, Section, Spec, is_type_name};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::registry::Rule;
use crate::rules::ansible::report::{IN_SPEC, NamePath, UnsafeReason, add_related, format_value};
use crate::yaml::{Entry, Node};

/// A returned value that has the name and the description of an option.
pub struct Mirror<'d> {
    pub subject: String,
    pub type_entry: EntryRef<'d>,
    pub option_key: &'d Node,
    /// The option's type, as `RETURN` spells it.
    pub expected: &'static str,
    /// Where the spec sets that type. `None` if only the option's docs do.
    pub spec_location: Option<&'d FileSpan>,
}

#[derive(Default)]
pub struct Mirrors<'d> {
    pub found: Vec<Mirror<'d>>,
    /// Returned values with the name of an option, but a description of their own.
    same_name_count: usize,
    /// Those with its description too, whether or not its type is known.
    mirror_count: usize,
}

impl<'d> Mirrors<'d> {
    pub fn collect(returns: &'d Node, documentation: &'d Node, spec: Option<&'d Spec>) -> Self {
        let mut mirrors = Self::default();
        documentation
            .get("options")
            .into_iter()
            .for_each(|options| mirrors.add_level(None, returns, options, spec));
        mirrors
    }

    fn add_level(
        &mut self,
        parent: Option<&NamePath<'_>>,
        returns: &'d Node,
        options: &'d Node,
        spec: Option<&'d Spec>,
    ) {
        if returns.get_entries().is_empty() {
            return;
        }
        let options_by_name: FxHashMap<CompactString, &Entry> =
            options.get_entries().iter().map(|entry| (normalize_name(entry.get_name()), entry)).collect();
        for returned in returns.get_entries() {
            let Some(&documented) = options_by_name.get(&normalize_name(returned.get_name())) else {
                continue;
            };
            let option = spec.and_then(|spec| spec.options.get(documented.get_name()));
            let path = NamePath { parent, name: returned.get_name() };
            if let Some((contains, suboptions)) =
                returned.value.get("contains").zip(documented.value.get("suboptions"))
            {
                self.add_level(
                    Some(&path),
                    contains,
                    suboptions,
                    option.and_then(|option| option.suboptions.as_deref()),
                );
            }
            let type_entry = EntryRef::find(&returned.value, "type", None);
            let Some(type_entry) =
                type_entry.filter(|_| copies_description(&returned.value, &documented.value))
            else {
                self.same_name_count += 1;
                continue;
            };
            self.mirror_count += 1;
            let (type_name, spec_location) =
                match option.map(|option| (option.get_value(Field::Type), option)) {
                    Some((FieldValue::Known(name), option)) if !option.may_be_overwritten => {
                        (name.as_str(), option.get_location(Field::Type).or(option.location.as_ref()))
                    }
                    Some((FieldValue::Known(name), _)) => (name.as_str(), None),
                    Some((FieldValue::Callable | FieldValue::Unknown, _)) => (None, None),
                    Some((FieldValue::Absent, _)) | None => {
                        (documented.value.get("type").and_then(Node::get_text), None)
                    }
                };
            if let Some(expected) = type_name.filter(|name| is_type_name(name)).and_then(normalize_type) {
                self.found.push(Mirror {
                    subject: path.to_string(),
                    type_entry,
                    option_key: &documented.key,
                    expected,
                    spec_location,
                });
            }
        }
    }

    pub fn has_any(&self) -> bool {
        self.mirror_count > 0
    }

    pub fn find_unsafe_reason(&self, mirror: &Mirror<'_>) -> Option<UnsafeReason> {
        if mirror.spec_location.is_none() {
            return Some(UnsafeReason::ReturnWithoutSpec);
        }
        // Where most of RETURN is written separately from the options, one copied sentence proves less.
        (self.mirror_count < self.same_name_count).then_some(UnsafeReason::ReturnWrittenSeparately)
    }
}

impl Mirror<'_> {
    /// The diagnostic for `type_entry`, which is this mirror's or its copy's, if its type differs.
    pub fn create_diagnostic(
        &self,
        checker: &ReturnChecker<'_>,
        type_entry: EntryRef<'_>,
        subject: &str,
    ) -> Option<Diagnostic> {
        let documented = type_entry.get_value().get_text().filter(|&name| name != "raw")?;
        // A module may convert an option before it returns it, which the entry itself then shows.
        if normalize_type(documented).is_some_and(|documented| is_compatible(documented, self.expected))
            || contradicts_type(type_entry.mapping, self.expected)
        {
            return None;
        }
        let message = format!(
            "Return value `{subject}` has type {}, but the option that it mirrors has `{}`",
            format_value(&documented.into()),
            self.expected
        );
        let diagnostic = checker.report.create_diagnostic(Rule::AnsibleReturnType, type_entry, message);
        let diagnostic = diagnostic
            .with_subject(subject)
            .with_confidence(Confidence::low_if(self.spec_location.is_none()));
        Some(diagnostic)
    }

    /// `option_span` is the span of [`Self::option_key`] in its file.
    pub fn add_locations(&self, diagnostic: Diagnostic, option_span: &FileSpan) -> Diagnostic {
        add_related(add_related(diagnostic, Some(option_span), "the option"), self.spec_location, IN_SPEC)
    }
}

impl<'d> ReturnChecker<'d> {
    pub fn check_mirrors(&mut self, returns: &'d Node, documentation: Section<'d>, spec: Option<&'d Spec>) {
        let mirrors = Mirrors::collect(returns, documentation.root, spec);
        for mirror in &mirrors.found {
            let Some(diagnostic) = mirror.create_diagnostic(self, mirror.type_entry, &mirror.subject) else {
                continue;
            };
            let option_span = FileSpan {
                source: self.plugin.source.clone(),
                span: documentation.block.map_to_file(mirror.option_key.span),
            };
            let diagnostic = mirror.add_locations(diagnostic, &option_span);
            self.report_type(
                mirror.type_entry,
                diagnostic,
                mirror.expected,
                mirrors.find_unsafe_reason(mirror),
            );
        }
    }
}

/// `sourceDisk` and `source_disk` are one name.
fn normalize_name(name: &str) -> CompactString {
    name.chars()
        .filter(|&character| character != '_')
        .map(|character| character.to_ascii_lowercase())
        .collect()
}

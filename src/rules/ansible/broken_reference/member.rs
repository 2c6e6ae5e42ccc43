//! The targets of `O()` and `RV()`: options, their choices, and return values.

use rustc_hash::FxHashMap;

use super::{ReferenceChecker, create_diagnostic};
use crate::ansible::{
    FRAGMENTS_KEY, Field, MarkupKind, MarkupReference, RETURN, Spec, SpecOption, format_scalar,
};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::rules::ansible::plugin::Interface;
use crate::rules::ansible::report::{find_suggestion, format_name, format_suggestion, format_value};
use crate::yaml::{Data, Node};

/// The full path of each nested name, by each shorter end of that path. `None` where several share that end.
#[derive(Default)]
pub struct NestedPaths(FxHashMap<String, Option<String>>);

impl NestedPaths {
    fn add(&mut self, path: &str) {
        for (dot, _) in path.match_indices('.') {
            self.0
                .entry(path[dot + 1..].into())
                .and_modify(|only| *only = None)
                .or_insert_with(|| Some(path.into()));
        }
    }

    fn add_options(mut self, level: &Spec, prefix: &str) -> Self {
        for (name, option) in &level.options {
            let path = format!("{prefix}{}", format_name(name));
            self.add(&path);
            if let Some(suboptions) = &option.suboptions {
                self = self.add_options(suboptions, &format!("{path}."));
            }
        }
        self
    }

    fn add_return_values(mut self, level: &Node, prefix: &str) -> Self {
        for entry in level.get_entries() {
            let path = format!("{prefix}{}", format_name(entry.get_name()));
            self.add(&path);
            if let Some(fields) = entry.value.get("contains") {
                self = self.add_return_values(fields, &format!("{path}."));
            }
        }
        self
    }
}

impl ReferenceChecker<'_> {
    pub fn check_own_target(
        &self,
        reference: MarkupReference<'_>,
        path: &str,
        value: Option<&str>,
    ) -> Option<Diagnostic> {
        let (level, interface) = self.options?;
        if reference.kind == MarkupKind::ReturnValue {
            return self.check_return_value(reference, path);
        }
        // Nearly all references name a top-level option, or one of its choices.
        let is_choice = |value: &str| {
            let choices =
                interface.spec?.options.get(path)?.get_known_value(Field::Choices).and_then(Data::as_array);
            Some(choices.is_none_or(|choices| choices.iter().any(|choice| choice == value)))
        };
        if level.options.contains_key(path) && value.is_none_or(|value| is_choice(value) == Some(true)) {
            return None;
        }
        self.check_option(reference, interface, path, value)
    }

    pub fn check_option(
        &self,
        reference: MarkupReference<'_>,
        interface: Interface<'_>,
        path: &str,
        value: Option<&str>,
    ) -> Option<Diagnostic> {
        let names = split_path(path)?;
        let in_spec = interface.spec.and_then(|spec| find_option(spec, &names).ok().flatten());
        let option = match (in_spec, find_option(interface.documented, &names)) {
            (Some(option), _) | (None, Ok(Some(option))) => option,
            (None, Ok(None)) => return None,
            (None, Err((index, level))) => {
                let collect_paths = || NestedPaths::default().add_options(interface.documented, "");
                let is_own = !reference.argument.contains('#');
                let paths = is_own.then(|| self.option_paths.get_or_init(collect_paths));
                let siblings = level.options.keys().map(|name| name.as_str());
                return Some(self.report_missing(reference, path, names[index], siblings, paths));
            }
        };
        // Quotes, brackets and separators make it an expression instead of one value.
        let value = value.filter(|value| {
            !value.is_empty() && value.chars().all(|next| next.is_alphanumeric() || "_-.".contains(next))
        })?;
        let choices = option.get_known_value(Field::Choices)?.as_array()?;
        let is_null = matches!(value, "null" | "None" | "none");
        let is_spelled = |choice: &Data| format_scalar(choice) == value;
        let choice_type = option.get_choice_type()?;
        let typed = Node::new_plain(value).to_data();
        if is_null
            || choices.iter().any(is_spelled)
            || choice_type.is_among_choices(&typed, choices) != Some(false)
        {
            return None;
        }
        let suggestion = find_suggestion(value, choices.iter().filter_map(Data::as_str));
        let ending = suggestion.map_or_else(
            || format!(" {}", format_value(&choices.as_slice().into())),
            |_| format_suggestion(suggestion),
        );
        let message = format!("`{value}` is not among the choices of `{path}`{ending}");
        let diagnostic = create_diagnostic(&self.report, reference.locate(value), value, message, suggestion);
        Some(diagnostic.with_subject(format!("{path}={value}")).with_confidence(Confidence::Low))
    }

    fn check_return_value(&self, reference: MarkupReference<'_>, path: &str) -> Option<Diagnostic> {
        let root = self.plugin.docs.get_section(RETURN)?.root;
        let mut level = Some(root).filter(|root| root.get(FRAGMENTS_KEY).is_none())?;
        for name in split_path(path)? {
            let Some(entry) = level.get(name) else {
                let paths =
                    self.return_paths.get_or_init(|| NestedPaths::default().add_return_values(root, ""));
                let siblings = level.get_entries().iter().map(|entry| entry.get_name());
                return Some(self.report_missing(reference, path, name, siblings, Some(paths)));
            };
            // A value with no `contains` may have any fields.
            level = entry.get("contains")?;
        }
        None
    }

    /// `name` is the first part of `path` that is not among `siblings`.
    fn report_missing<'n>(
        &self,
        reference: MarkupReference<'_>,
        path: &str,
        name: &str,
        siblings: impl Iterator<Item = &'n str>,
        nested_paths: Option<&'n NestedPaths>,
    ) -> Diagnostic {
        let (replaced, suggestion) = match nested_paths.and_then(|paths| paths.0.get(path)) {
            Some(full_path) => (path, full_path.as_deref()),
            None => (name, find_suggestion(name, siblings)),
        };
        let noun = if reference.kind == MarkupKind::Option { "option" } else { "return value" };
        let message =
            format!("The {noun} `{}` does not exist{}", format_name(path), format_suggestion(suggestion));
        create_diagnostic(&self.report, reference.locate(replaced), replaced, message, suggestion)
            .with_subject(format_name(path))
    }
}

/// The names in `a[].b`. `None` if it is no such path.
fn split_path(path: &str) -> Option<Vec<&str>> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.chars().all(|next| next.is_alphanumeric() || "_-".contains(next))
    };
    path.split('.').map(|part| part.split('[').next().filter(is_name)).collect()
}

/// `Ok(None)` if it is unknown. An error has the index of the missing name, and the level that lacks it.
fn find_option<'a>(top: &'a Spec, names: &[&str]) -> Result<Option<&'a SpecOption>, (usize, &'a Spec)> {
    let mut found: Option<&SpecOption> = None;
    for (index, name) in names.iter().enumerate() {
        // A dict with no suboptions may have any keys.
        let Some(level) = found.map_or(Some(top), |option| option.suboptions.as_deref()) else {
            return Ok(None);
        };
        found = match level.find_option(name) {
            Some((_, option)) => Some(option),
            None if level.knows_all_names() => return Err((index, level)),
            None => return Ok(None),
        };
    }
    Ok(found)
}

//! `ansible-unresolved`

use super::plugin::Plugin;
use super::report::format_name;
use crate::ansible::{Evaluation, FragmentReference, FragmentSource, Section};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;

const MISSING_DEPENDENCY_HELP: &str =
    "Install it, or name the directory that contains it with `--ansible-path` or the `ansible-path` setting.";

/// The collection, or `ansible-core`, whose absence from disk caused `diagnostic`.
pub fn get_missing_dependency(diagnostic: &Diagnostic) -> Option<&str> {
    let is_caused = diagnostic.rule == Rule::AnsibleUnresolved
        && diagnostic.help.as_deref() == Some(MISSING_DEPENDENCY_HELP);
    is_caused.then(|| diagnostic.message.rsplit('`').nth(1))?
}

/// The message ends with the name, where [`get_missing_dependency`] reads it.
fn add_missing_dependency(diagnostic: Diagnostic, dependency: &str) -> Diagnostic {
    let message = format!("{}; `{dependency}` was not found", diagnostic.message);
    Diagnostic { message, ..diagnostic }.with_help(MISSING_DEPENDENCY_HELP)
}

pub fn check(
    plugin: &Plugin<'_>,
    documentation: Section<'_>,
    fragments: &[FragmentReference<'_>],
    evaluation: &Evaluation,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for fragment in fragments {
        let create_diagnostic = || {
            let message = format!("Failed to load the doc fragment `{}`", format_name(fragment.name));
            Diagnostic::new(
                Rule::AnsibleUnresolved,
                documentation.block.map_to_file(fragment.node.span),
                message,
            )
        };
        diagnostics.push(match &fragment.source {
            FragmentSource::Loaded(_) | FragmentSource::Names(_) => continue,
            FragmentSource::Missing { .. } | FragmentSource::MissingAttribute(_)
                if plugin.is_enabled(Rule::AnsibleBrokenReference) =>
            {
                continue;
            }
            FragmentSource::MissingDependency(dependency) => {
                add_missing_dependency(create_diagnostic(), dependency)
            }
            _ => create_diagnostic(),
        });
    }
    let (subject, message) = match &evaluation.spec {
        Err(error) => (String::new(), format!("Failed to evaluate `argument_spec`: {error}")),
        Ok(spec) => {
            let Some((path, key)) = spec.find_first_unknown() else { return };
            let subject = path.into_iter().map(format_name).collect::<Vec<_>>().join(".");
            let unknown_part = if subject.is_empty() {
                "it may have more options".into()
            } else {
                format!("`{key}` of `{subject}` is unknown")
            };
            (subject, format!("The `argument_spec` is only partly known: {unknown_part}"))
        }
    };
    let diagnostic =
        Diagnostic::new(Rule::AnsibleUnresolved, documentation.name_span, message).with_subject(subject);
    diagnostics.push(match evaluation.missing_dependencies.first() {
        Some(dependency) => add_missing_dependency(diagnostic, dependency),
        None => diagnostic,
    });
}

//! Rules that compare an Ansible module's docs with its `argument_spec`, and with what they name.

mod broken_reference;
mod examples;
mod field_fixes;
mod fields;
mod invalid_yaml;
mod options;
mod plugin;
mod report;
mod returns;
mod text_repairs;
mod unresolved;

use std::cell::LazyCell;
use std::sync::Arc;

use self::plugin::Plugin;
pub use self::unresolved::get_missing_dependency;
use super::Context;
use crate::ansible::{
    DOCUMENTATION, Docs, OptionLevel, collect_fragment_references, evaluate_argument_spec, has_code,
};
use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::registry::{Group, Input, Rule};
use crate::settings::Settings;
use crate::source::SourceFile;
use crate::syntax::ParsedModule;

/// It runs after the text rules, whose fixes it must keep from breaking the YAML.
pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let Context { module, settings, project, .. } = *context;
    if let Some(docs) = Docs::from_python(module, settings.use_shortcuts) {
        check_plugin(
            &Plugin::new(module.get_source(), docs, settings, project.get_collections()),
            Some(module),
            diagnostics,
        );
    }
}

pub fn check_sidecar(
    source: &Arc<SourceFile>,
    settings: &Settings,
    project: &Project,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let plugin = Plugin::new(
        source,
        Docs::from_sidecar(source, settings.use_shortcuts),
        settings,
        project.get_collections(),
    );
    let code = project.get_files().load_module(&source.get_path().with_extension("py"));
    check_plugin(&plugin, code.as_deref(), diagnostics);
}

fn check_plugin(plugin: &Plugin<'_>, code: Option<&ParsedModule>, diagnostics: &mut Vec<Diagnostic>) {
    let Plugin { docs, settings, cache, .. } = plugin;
    text_repairs::guard_fixes(docs, diagnostics);
    if !settings.rules.iter().any(|rule| rule.get_group() == Group::Ansible) {
        return;
    }
    if plugin.is_enabled(Rule::AnsibleInvalidYaml) {
        invalid_yaml::check(plugin, diagnostics);
    }
    let documentation = docs.get_section(DOCUMENTATION).filter(|section| section.root.is_mapping());
    let Some(documentation) = documentation.filter(|_| !docs.is_fragment) else {
        broken_reference::check(plugin, None, diagnostics);
        return returns::check(plugin, None, diagnostics);
    };
    let fragments =
        collect_fragment_references(documentation.root, DOCUMENTATION, plugin.search_paths, cache);
    let documented = OptionLevel::merge(documentation.root, &fragments);
    let needs_spec =
        plugin.is_module() && settings.rules.iter().any(|rule| rule.get_input() == Input::AnsibleSpec);
    let evaluation = code
        .filter(|code| needs_spec && has_code(code))
        .map(|code| evaluate_argument_spec(code, cache, settings.use_shortcuts));
    let spec = evaluation.as_ref().and_then(|evaluation| evaluation.spec.as_ref().ok());
    // The summary counts these diagnostics even while their rule is off.
    if let Some(evaluation) = &evaluation {
        unresolved::check(plugin, documentation, &fragments, evaluation, diagnostics);
    }
    if let Some(spec) = spec {
        options::check(plugin, documentation, &documented, spec, diagnostics);
    }
    let documented_spec = LazyCell::new(|| documented.to_spec());
    let interface = plugin::Interface { spec, documented: &documented_spec };
    broken_reference::check_fragments(plugin, documentation, &fragments, diagnostics);
    broken_reference::check(plugin, Some((&documented, interface)), diagnostics);
    returns::check(plugin, spec, diagnostics);
    if needs_spec {
        let is_known = evaluation.is_none() || spec.is_some();
        examples::check(plugin, is_known.then_some(interface), diagnostics);
    }
}

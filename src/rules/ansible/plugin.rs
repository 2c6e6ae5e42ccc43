//! What the Ansible rules know of the file that they check.

use std::cell::OnceCell;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use crate::ansible::{CollectionCache, DOCUMENTATION, Docs, SearchPaths, Spec};
use crate::registry::Rule;
use crate::settings::Settings;
use crate::source::SourceFile;

pub const ACTION_PLUGIN_HELP: &str =
    "The module's action plugin handles this option too, so the docs may be right.";

pub struct Plugin<'a> {
    pub source: &'a Arc<SourceFile>,
    pub docs: Docs<'a>,
    pub settings: &'a Settings,
    pub cache: &'a CollectionCache,
    pub search_paths: &'a SearchPaths,
    is_module: OnceCell<bool>,
}

/// The options of a module, in its spec and in its docs.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub spec: Option<&'a Spec>,
    /// Computed on first use: read it only where the spec does not settle a question.
    pub documented: &'a dyn Deref<Target = Spec>,
}

impl<'a> Plugin<'a> {
    pub fn new(
        source: &'a Arc<SourceFile>,
        docs: Docs<'a>,
        settings: &'a Settings,
        cache: &'a CollectionCache,
    ) -> Self {
        Self {
            source,
            docs,
            settings,
            cache,
            search_paths: cache.get_search_paths(source.get_path()),
            is_module: OnceCell::new(),
        }
    }

    pub fn is_enabled(&self, rule: Rule) -> bool {
        self.settings.rules.contains(rule)
    }

    /// The name that tasks call it by. An underscore before it marked a module as deprecated.
    pub fn get_name(&self) -> &'a str {
        let stem = self.source.get_path().file_stem().and_then(|stem| stem.to_str());
        stem.unwrap_or_default().trim_start_matches('_')
    }

    /// Lookups, filters and the other kinds of plugin take their options from their docs.
    pub fn is_module(&self) -> bool {
        *self.is_module.get_or_init(|| {
            let is_type_directory =
                |directory: &&Path| directory.parent().is_some_and(|parent| parent.ends_with("plugins"));
            let has_module_key = || {
                self.docs
                    .get_section(DOCUMENTATION)
                    .is_some_and(|section| section.root.get("module").is_some())
            };
            match self.source.get_path().ancestors().skip(1).take(5).find(is_type_directory) {
                Some(directory) => directory.ends_with("modules") || directory.ends_with("library"),
                None => has_module_key() || self.source.get_text().contains("AnsibleModule("),
            }
        })
    }

    /// Whether a plugin of the name `module_name` runs first, on the controller.
    pub fn has_action_plugin(&self, module_name: &str) -> bool {
        self.search_paths.get_action_plugin_path(module_name).is_some_and(|path| self.cache.is_file(&path))
    }

    /// The action plugin may take `option` from the task's `args` for itself, or pass on another value,
    /// so there the spec does not settle the docs.
    pub fn is_handled_by_action_plugin(&self, module_name: &str, option: &str) -> bool {
        let path = self.search_paths.get_action_plugin_path(module_name);
        let Some(action) = path.and_then(|path| self.cache.files.load_module(&path)) else { return false };
        let mentions =
            action.get_strings().iter().filter(|&&token| action[token].trim_matches(['"', '\'']) == option);
        let mut statements = mentions.filter_map(|token| action.find_statement_before(token.start()));
        statements.any(|id| action[action.get_statements()[id].span].contains("args"))
    }
}

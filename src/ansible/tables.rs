//! The lists in `rules/ansible.toml`, which explains each of them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use crate::yaml::Data;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(super) struct AnsibleTables {
    types: Vec<String>,
    task_keywords: FxHashSet<String>,
    pub(super) plugin_types: FxHashSet<String>,
    pub(super) unread_module_utils: Vec<String>,
    pub(super) builtins: FxHashSet<String>,
    pub(super) pure_functions: FxHashSet<String>,
    pub(super) constants: FxHashMap<String, bool>,
    pub(super) synonyms: FxHashMap<String, String>,
    pub(super) core_fragments: FxHashMap<String, Vec<String>>,
    pub(super) file_common_arguments: BTreeMap<String, Data>,
}

pub(super) fn get_tables() -> &'static AnsibleTables {
    static TABLES: LazyLock<AnsibleTables> = LazyLock::new(|| {
        toml::from_str(include_str!("../../rules/ansible.toml"))
            .expect("every Ansible test parses this table")
    });
    &TABLES
}

/// Whether Ansible accepts `name` as a `type` or as `elements`.
pub fn is_type_name(name: &str) -> bool {
    get_tables().types.iter().any(|known| known == name)
}

/// Whether `name` is a key of a task that names no module.
pub fn is_task_keyword(name: &str) -> bool {
    name.starts_with("with_") || get_tables().task_keywords.contains(name)
}

//! Whether a fully qualified plugin name exists, as Ansible's plugin loader decides it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::CollectionCache;
use super::module_utils::join_dotted_name;
use super::routing::{COLLECTION_ROUTING_FILE, CORE_ROUTING_FILE, Route};
use super::search_paths::{SearchPaths, split_collection_name};
use super::tables::get_tables;
use crate::files::FileCache;
use crate::syntax::ParsedModule;

/// It ends a cycle of redirects.
pub(super) const MAX_REDIRECTS: usize = 8;
pub(super) const CORE_COLLECTION: &str = "ansible.builtin";

pub enum PluginLookup<'a> {
    /// The path of its Python file, which a module in another language lacks.
    Found(PathBuf),
    /// The routing table has a tombstone for it.
    Removed,
    /// With its collection, and the names of that collection's plugins of the same type.
    Missing { collection: &'a str, name: &'a str, candidates: Vec<String> },
    /// Its collection is not on disk, or the name or the type is not one that can be looked up.
    Unknown,
}

/// `plugin_type` is `module`, `role`, `lookup` or another directory of `plugins`.
pub fn find_plugin<'a>(
    plugin_type: &str,
    qualified_name: &'a str,
    search_paths: &SearchPaths,
    cache: &'a CollectionCache,
) -> PluginLookup<'a> {
    let mut current_name = qualified_name;
    for redirect_count in 0..MAX_REDIRECTS {
        let Some((collection, name)) = split_collection_name(current_name) else { break };
        let Some((directory, routing_file)) =
            locate_plugins(plugin_type, collection, search_paths, &cache.files)
        else {
            break;
        };
        if has_plugin(&directory, plugin_type, name, &cache.files) {
            return PluginLookup::Found(join_dotted_name(&directory, name).with_extension("py"));
        }
        let routing_key = if plugin_type == "module" { "modules" } else { plugin_type };
        match cache.load_routing_table(&routing_file).find_route(routing_key, name) {
            Some(Route::Redirect(target)) => current_name = target,
            Some(Route::Tombstone) => return PluginLookup::Removed,
            None if redirect_count > 0
                || is_registered_in_code(plugin_type, &directory, name, &cache.files) =>
            {
                break;
            }
            // A task may name an action plugin that has no module.
            None if plugin_type == "module" && exists_as_action(current_name, search_paths, cache) => break,
            None => {
                return PluginLookup::Missing {
                    collection,
                    name,
                    candidates: list_candidates(&directory, name, &cache.files),
                };
            }
        }
    }
    PluginLookup::Unknown
}

fn exists_as_action(qualified_name: &str, search_paths: &SearchPaths, cache: &CollectionCache) -> bool {
    !matches!(find_plugin("action", qualified_name, search_paths, cache), PluginLookup::Missing { .. })
}

/// The directory of a collection's plugins of one type, and its routing file.
fn locate_plugins(
    plugin_type: &str,
    collection: &str,
    search_paths: &SearchPaths,
    files: &FileCache,
) -> Option<(PathBuf, PathBuf)> {
    let is_core = collection == CORE_COLLECTION;
    let (root, routing_file) = if is_core {
        (search_paths.find_core()?, CORE_ROUTING_FILE)
    } else {
        (search_paths.find_collection(collection)?, COLLECTION_ROUTING_FILE)
    };
    let directory = match plugin_type {
        // A copy of ansible-core's `module_utils` alone shows nothing about its plugins.
        _ if is_core && !files.list_directory(root).has_directory("modules") => return None,
        "module" if is_core => root.join("modules"),
        "module" => root.join("plugins/modules"),
        "role" => root.join("roles"),
        _ if get_tables().plugin_types.contains(plugin_type) => root.join("plugins").join(plugin_type),
        _ => return None,
    };
    Some((directory, root.join(routing_file)))
}

fn has_plugin(directory: &Path, plugin_type: &str, name: &str, files: &FileCache) -> bool {
    let (package, stem) = name.rsplit_once('.').unwrap_or(("", name));
    let listing = files.list_directory(&join_dotted_name(directory, package));
    // A leading underscore marked a plugin as deprecated.
    let has_file = |prefix| listing.iter_with_prefix(&format!("{prefix}{stem}.")).next().is_some();
    has_file("") || has_file("_") || plugin_type == "role" && listing.has_directory(stem)
}

/// The plugins in the subdirectory that `name` would be in.
fn list_candidates(directory: &Path, name: &str, files: &FileCache) -> Vec<String> {
    let package = &name[..name.rfind('.').map_or(0, |dot| dot + 1)];
    list_plugin_names(&join_dotted_name(directory, package), files)
        .iter()
        .map(|stem| format!("{package}{stem}"))
        .collect()
}

/// The names in `directory` without their extensions.
pub(super) fn list_plugin_names(directory: &Path, files: &FileCache) -> Vec<String> {
    let entries = files.list_directory(directory).iter().filter(|entry| !entry.name.starts_with(['_', '.']));
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.name.split('.').next()).map(String::from).collect();
    names.dedup();
    names
}

/// One file may register several filters or tests, under names that only its code shows.
fn is_registered_in_code(plugin_type: &str, directory: &Path, name: &str, files: &FileCache) -> bool {
    let (package, short_name) = name.rsplit_once('.').unwrap_or(("", name));
    let directory = join_dotted_name(directory, package);
    let mentions_name = |module: Arc<ParsedModule>| {
        module
            .get_text()
            .split(|next: char| !next.is_alphanumeric() && next != '_')
            .any(|word| word == short_name)
    };
    let entries = files.list_directory(&directory).iter().filter(|entry| entry.name.ends_with(".py"));
    matches!(plugin_type, "filter" | "test")
        && entries.filter_map(|entry| files.load_module(&directory.join(&entry.name))).any(mentions_name)
}

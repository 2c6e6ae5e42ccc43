//! Resolves imports of Ansible's code to files, through the redirects of `module_utils`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cache::{CollectionCache, get_or_compute};
use super::interpreter::FileIndex;
use super::routing::{COLLECTION_ROUTING_FILE, CORE_ROUTING_FILE};
use super::search_paths::{CORE_PACKAGE, SearchPaths, split_collection_name};
use super::tables::get_tables;

const COLLECTIONS_PREFIX: &str = "ansible_collections.";
const CORE_PREFIX: &str = "ansible.module_utils.";

/// An importable file or directory, shared by all modules that import it.
pub(super) struct CodeFile {
    /// Without an extension.
    pub(super) module_path: PathBuf,
    /// `None` for a directory with no `__init__.py`.
    pub(super) path: Option<PathBuf>,
    pub(super) index: OnceLock<FileIndex>,
}

pub(super) enum ImportTarget {
    File(CodeFile),
    /// The absolute dotted name that is imported instead.
    Redirect(String),
    /// The dotted name of a part of ansible-core that is modelled or unknown instead of read.
    Unread(String),
    Missing,
}

/// The target of the absolute import `dotted`. Only Ansible's code has one.
pub(super) fn resolve_absolute_import<'a>(
    dotted: &str,
    search_paths: &SearchPaths,
    cache: &'a CollectionCache,
) -> &'a ImportTarget {
    let resolve = |root: Option<&Path>, rest: &str| {
        let target = resolve_module_path(&join_dotted_name(root?, rest), cache);
        (!matches!(target, ImportTarget::Missing)).then_some(target)
    };
    let target = if dotted.starts_with(CORE_PREFIX) && !is_unread(dotted) {
        let rest = &dotted["ansible.".len()..];
        resolve(search_paths.get_adjacent_directory(), rest)
            .or_else(|| resolve(search_paths.find_core(), rest))
    } else {
        let parts = dotted.strip_prefix(COLLECTIONS_PREFIX).and_then(split_collection_name);
        parts.and_then(|(collection, rest)| resolve(search_paths.find_collection(collection), rest))
    };
    target.unwrap_or(&ImportTarget::Missing)
}

/// The target of `from <level dots><dotted> import ...` in the file `importer`.
pub(super) fn resolve_relative_import<'a>(
    importer: &Path,
    level: usize,
    dotted: &str,
    cache: &'a CollectionCache,
) -> &'a ImportTarget {
    let package = importer.ancestors().nth(level);
    package.map_or(&ImportTarget::Missing, |package| {
        resolve_module_path(&join_dotted_name(package, dotted), cache)
    })
}

/// The collection, or ansible-core, that the absolute import `dotted` needs and that is not on disk.
pub(super) fn find_missing_dependency<'a>(dotted: &'a str, search_paths: &SearchPaths) -> Option<&'a str> {
    if dotted.starts_with(CORE_PREFIX) {
        return (!is_unread(dotted) && search_paths.find_core().is_none()).then_some(CORE_PACKAGE);
    }
    let (collection, _) = split_collection_name(dotted.strip_prefix(COLLECTIONS_PREFIX)?)?;
    search_paths.find_collection(collection).is_none().then_some(collection)
}

pub(super) fn join_dotted_name(directory: &Path, dotted: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(directory.as_os_str().len() + dotted.len() + 1);
    path.push(directory);
    path.extend(dotted.split('.').filter(|name| !name.is_empty()));
    path
}

/// `module_path` has no extension.
pub(super) fn resolve_module_path<'a>(module_path: &Path, cache: &'a CollectionCache) -> &'a ImportTarget {
    get_or_compute(&cache.import_targets, module_path.as_os_str(), || {
        let core_name = find_dotted_name(module_path, "ansible/module_utils");
        if let Some((_, name)) = &core_name
            && is_unread(&format!("{CORE_PREFIX}{name}"))
        {
            return ImportTarget::Unread(format!("{CORE_PREFIX}{name}"));
        }
        // A collection's redirect hides its file, and ansible-core's does not.
        find_dotted_name(module_path, "plugins/module_utils")
            .and_then(|(package, name)| {
                find_redirect(&package.ancestors().nth(2)?.join(COLLECTION_ROUTING_FILE), &name, cache)
            })
            .or_else(|| load_code_file(module_path, cache).map(ImportTarget::File))
            .or_else(|| {
                let (package, name) = core_name?;
                find_redirect(&package.with_file_name(CORE_ROUTING_FILE), &name, cache)
            })
            .unwrap_or(ImportTarget::Missing)
    })
}

fn load_code_file(module_path: &Path, cache: &CollectionCache) -> Option<CodeFile> {
    let files = [module_path.with_extension("py"), module_path.join("__init__.py")];
    let path = files.into_iter().find(|path| cache.is_file(path));
    // A collection that redirects all of its `module_utils` may have no such directory.
    let exists = path.is_some()
        || cache.files.list_directory(module_path).iter().next().is_some()
        || module_path.ends_with("plugins/module_utils");
    exists.then(|| CodeFile { module_path: module_path.into(), path, index: OnceLock::new() })
}

/// The ancestor of `module_path` that ends in `package_suffix`, and the dotted name below it.
fn find_dotted_name<'a>(module_path: &'a Path, package_suffix: &str) -> Option<(&'a Path, String)> {
    let package = module_path.ancestors().skip(1).find(|directory| directory.ends_with(package_suffix))?;
    let names = module_path.strip_prefix(package).ok()?.iter().map_while(|name| name.to_str());
    Some((package, names.collect::<Vec<_>>().join(".")))
}

/// Follows the redirect of `name`, or of the nearest package around it that has one.
fn find_redirect(routing_file: &Path, name: &str, cache: &CollectionCache) -> Option<ImportTarget> {
    let table = cache.load_routing_table(routing_file);
    let mut prefix_lengths = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|(dot, _)| dot));
    prefix_lengths.find_map(|length| {
        let (prefix, rest) = name.split_at(length);
        let target = table
            .find_redirect("module_utils", prefix)
            .or_else(|| table.find_redirect("import_redirection", &format!("{CORE_PREFIX}{prefix}")))?;
        if target.starts_with(COLLECTIONS_PREFIX) || target.starts_with(CORE_PREFIX) {
            return Some(ImportTarget::Redirect(format!("{target}{rest}")));
        }
        let (collection, module) = split_collection_name(target)?;
        Some(ImportTarget::Redirect(format!(
            "{COLLECTIONS_PREFIX}{collection}.plugins.module_utils.{module}{rest}"
        )))
    })
}

fn is_unread(dotted: &str) -> bool {
    let name = dotted.strip_prefix(CORE_PREFIX).unwrap_or_default();
    let is_inside = |package: &String| {
        name.strip_prefix(package.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    get_tables().unread_module_utils.iter().any(is_inside)
}

//! What the modules of a run share. Each value is computed when first needed, and once.

use std::borrow::Borrow;
use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fragment::FragmentSource;
use super::interface::ModuleInterface;
use super::module_utils::ImportTarget;
use super::routing::RoutingTable;
use super::search_paths::SearchPaths;
use crate::files::{FileCache, SharedMap};
use crate::source::SourceFile;
use crate::yaml::{self, Node};

/// The value under `key`, which is copied only on first use. `compute` must not ask for the same key.
pub(super) fn get_or_compute<'m, K, Q, V>(
    map: &'m SharedMap<K, Box<V>>,
    key: &Q,
    compute: impl FnOnce() -> V,
) -> &'m V
where
    K: Borrow<Q> + Hash + Eq,
    Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
{
    map.get(key).unwrap_or_else(|| map.insert(key.to_owned(), |_| Box::new(compute())))
}

/// Paths are keyed by their bytes, which hash much faster than their components.
#[derive(Default)]
pub struct CollectionCache {
    pub files: Arc<FileCache>,
    /// The `ansible-path` setting.
    configured_paths: Vec<PathBuf>,
    search_paths: SharedMap<OsString, Box<SearchPaths>>,
    routing_tables: SharedMap<OsString, Box<RoutingTable>>,
    /// By the path without an extension.
    pub(super) import_targets: SharedMap<OsString, Box<ImportTarget>>,
    /// By file and class attribute.
    pub(super) fragments: SharedMap<(PathBuf, String), Box<FragmentSource>>,
    pub(super) interfaces: SharedMap<OsString, Box<Option<ModuleInterface>>>,
}

impl CollectionCache {
    pub fn new(files: Arc<FileCache>, configured_paths: Vec<PathBuf>) -> Self {
        Self { files, configured_paths, ..Self::default() }
    }

    /// Where the plugin in `file` finds what it names.
    pub fn get_search_paths(&self, file: &Path) -> &SearchPaths {
        let directory = file.parent().unwrap_or(file);
        let create = || SearchPaths::new(directory, &self.configured_paths, &self.files);
        get_or_compute(&self.search_paths, directory.as_os_str(), create)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        let name = path.file_name().and_then(|name| name.to_str());
        path.parent()
            .zip(name)
            .is_some_and(|(directory, name)| self.files.list_directory(directory).has_file(name))
    }

    /// Empty if the file at `path` cannot be read.
    pub(super) fn load_routing_table(&self, path: &Path) -> &RoutingTable {
        let load = || read_yaml(path, &self.files).as_ref().map(RoutingTable::new).unwrap_or_default();
        get_or_compute(&self.routing_tables, path.as_os_str(), load)
    }
}

pub(super) fn read_utf8(path: &Path, files: &FileCache) -> Option<SourceFile> {
    SourceFile::decode_utf8(path, files.read_bytes(path)?).ok()
}

pub(super) fn read_yaml(path: &Path, files: &FileCache) -> Option<Node> {
    yaml::parse(read_utf8(path, files)?.get_text()).ok()?.documents.pop()
}

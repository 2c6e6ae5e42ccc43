//! Where the collections and the ansible-core that a plugin names are on disk.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cache::{get_or_compute, read_yaml};
use super::environment::{collect_installation_roots, list_site_packages};
use super::fragment::FragmentSource;
use crate::files::{FileCache, SharedMap};

const COLLECTIONS: &str = "ansible_collections";
/// How a missing ansible-core is named to the user.
pub(super) const CORE_PACKAGE: &str = "ansible-core";

/// The search paths of the plugins in one directory.
pub struct SearchPaths {
    directory: PathBuf,
    /// The plugin's own collection: `namespace.name` and its directory, which a checkout may name freely.
    own_collection: Option<(String, PathBuf)>,
    /// The role or playbook directory around a `library` directory. Its files count as ansible-core's.
    adjacent_directory: Option<PathBuf>,
    /// Directories that may contain `ansible_collections/` or `ansible/`: those around the plugin,
    /// then the `ansible-path` setting.
    roots: Vec<PathBuf>,
    /// Searched after `roots`.
    installation_roots: OnceLock<Vec<PathBuf>>,
    core: OnceLock<Option<PathBuf>>,
    collections: SharedMap<String, Box<Option<PathBuf>>>,
    /// By the name in a `DOCUMENTATION`.
    pub(super) fragments: SharedMap<String, Box<FragmentSource>>,
}

impl SearchPaths {
    pub(super) fn new(directory: &Path, configured_paths: &[PathBuf], files: &FileCache) -> Self {
        let find_parents = |name: &'static str| {
            directory.ancestors().filter(move |path| path.ends_with(name)).filter_map(Path::parent)
        };
        let enclosing = find_parents(COLLECTIONS).chain(find_parents("ansible")).map(Path::to_owned);
        let configured = configured_paths
            .iter()
            .flat_map(|path| [path.clone(), path.join("lib")].into_iter().chain(list_site_packages(path)));
        let own_collection =
            find_parents("plugins").find_map(|root| Some((read_collection_name(root, files)?, root.into())));
        let adjacent = find_parents("library").chain(find_parents("modules")).next();
        Self {
            directory: directory.into(),
            adjacent_directory: adjacent.filter(|_| own_collection.is_none()).map(Path::to_owned),
            own_collection,
            roots: enclosing.chain(configured).collect(),
            installation_roots: OnceLock::new(),
            core: OnceLock::new(),
            collections: SharedMap::default(),
            fragments: SharedMap::default(),
        }
    }

    /// The first directory `package/rest` in any root. A root may also be `package` itself.
    fn find_directory(&self, package: &str, rest: &Path) -> Option<PathBuf> {
        let search = |roots: &[PathBuf]| {
            let packages = roots.iter().flat_map(|root| {
                [Some(root.join(package)), root.ends_with(package).then(|| root.clone())]
                    .into_iter()
                    .flatten()
            });
            packages.map(|package| package.join(rest)).find(|directory| directory.is_dir())
        };
        search(&self.roots).or_else(|| {
            search(self.installation_roots.get_or_init(|| collect_installation_roots(&self.directory)))
        })
    }

    /// The `ansible` package.
    pub(super) fn find_core(&self) -> Option<&Path> {
        let find = || Some(self.find_directory("ansible", Path::new("module_utils"))?.parent()?.to_owned());
        self.core.get_or_init(find).as_deref()
    }

    /// The directory of the collection `namespace.name`.
    pub(super) fn find_collection(&self, name: &str) -> Option<&Path> {
        if let Some((_, root)) = self.own_collection.as_ref().filter(|(own_name, _)| own_name == name) {
            return Some(root);
        }
        let find = || self.find_directory(COLLECTIONS, &name.split('.').collect::<PathBuf>());
        get_or_compute(&self.collections, name, find).as_deref()
    }

    /// `namespace.name` of the plugin's own collection.
    pub fn get_collection_name(&self) -> Option<&str> {
        self.own_collection.as_ref().map(|(name, _)| name.as_str())
    }

    pub(super) fn get_adjacent_directory(&self) -> Option<&Path> {
        self.adjacent_directory.as_deref()
    }

    /// Whether the plugin is one of ansible-core's own.
    pub fn is_in_core(&self) -> bool {
        self.get_adjacent_directory().is_some_and(|directory| Some(directory) == self.find_core())
    }

    /// The file of the action plugin that would run instead of the module `name`.
    pub fn get_action_plugin_path(&self, name: &str) -> Option<PathBuf> {
        let directory = match &self.own_collection {
            Some((_, root)) => root.join("plugins/action"),
            None if self.is_in_core() => self.find_core()?.join("plugins/action"),
            None => self.get_adjacent_directory()?.join("action_plugins"),
        };
        Some(directory.join(name).with_extension("py"))
    }
}

/// Splits `namespace.collection.rest` after the collection's name. `None` for other text.
pub(super) fn split_collection_name(name: &str) -> Option<(&str, &str)> {
    let is_identifier = |part: &str| {
        !part.is_empty()
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    };
    let (dot, _) = name.match_indices('.').nth(1)?;
    name.split('.').all(is_identifier).then(|| (&name[..dot], &name[dot + 1..]))
}

fn read_collection_name(root: &Path, files: &FileCache) -> Option<String> {
    let namespace = root.parent()?;
    if namespace.parent().is_some_and(|directory| directory.ends_with(COLLECTIONS)) {
        return Some(format!("{}.{}", namespace.file_name()?.to_str()?, root.file_name()?.to_str()?));
    }
    let metadata = read_yaml(&root.join("galaxy.yml"), files)
        .or_else(|| read_yaml(&root.join("MANIFEST.json"), files))?;
    let metadata = metadata.get("collection_info").unwrap_or(&metadata);
    Some(format!("{}.{}", metadata.get("namespace")?.get_text()?, metadata.get("name")?.get_text()?))
}

//! Finds the modules whose diagnostics can change when a shared file changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::module_utils::{ImportTarget, resolve_absolute_import, resolve_relative_import};
use super::plugin_lookup::MAX_REDIRECTS;
use super::{
    CollectionCache, DOCUMENTATION, FragmentSource, ModuleFile, RETURN, collect_fragment_references,
    find_sidecar, is_sidecar,
};
use crate::syntax::ast::Stmt;
use crate::syntax::{ParsedModule, StatementKind};

const SHARED_DIRECTORIES: [&str; 3] = ["module_utils", "doc_fragments", "plugin_utils"];
const MODULE_DIRECTORIES: [&str; 2] = ["modules", "library"];

/// The modules, with their sidecars, that depend on a `module_utils` file, doc fragment or sidecar among
/// `named_files`. Only the collection or role around each named file is searched.
pub fn find_dependents(named_files: &[PathBuf]) -> Vec<PathBuf> {
    let sidecar_modules =
        named_files.iter().filter(|path| is_sidecar(path)).map(|path| path.with_extension("py"));
    let mut dependents: Vec<PathBuf> = sidecar_modules.filter(|path| path.is_file()).collect();
    let mut files_by_root: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    for path in named_files.iter().filter(|path| is_python_file(path)) {
        if let Some(root) = find_plugin_root(path) {
            files_by_root.entry(root).or_default().push(path.clone());
        }
    }
    for (root, changed_files) in files_by_root {
        for module in collect_dependent_modules(root, changed_files) {
            dependents.extend(find_sidecar(&module));
            dependents.push(module);
        }
    }
    dependents.sort();
    dependents.dedup();
    dependents
}

fn is_python_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}

/// The parent of the shared directory that contains `path`.
fn find_plugin_root(path: &Path) -> Option<&Path> {
    let is_shared = |directory: &&Path| SHARED_DIRECTORIES.iter().any(|name| directory.ends_with(name));
    let root = path.ancestors().find(is_shared)?.parent()?;
    // ansible-core keeps its fragments in `plugins`, and its modules beside that.
    if root.ends_with("ansible/plugins") && !root.join("modules").is_dir() {
        root.parent()
    } else {
        Some(root)
    }
}

fn collect_dependent_modules(root: &Path, mut pending: Vec<PathBuf>) -> Vec<PathBuf> {
    let list_files = |names: &[&str]| -> Vec<PathBuf> {
        let entries = names.iter().flat_map(|name| WalkDir::new(root.join(name))).flatten();
        entries.map(walkdir::DirEntry::into_path).filter(|path| is_python_file(path)).collect()
    };
    let modules = list_files(&MODULE_DIRECTORIES);
    if modules.is_empty() {
        return modules;
    }
    let cache = CollectionCache::default();
    let mut users_by_file: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
    for user in list_files(&SHARED_DIRECTORIES).iter().chain(&modules) {
        for dependency in
            ModuleFile::read(user, &cache).map(|file| collect_dependencies(&file, &cache)).unwrap_or_default()
        {
            users_by_file.entry(dependency).or_default().push(user.clone());
        }
    }
    let mut affected = FxHashSet::default();
    while let Some(file) = pending.pop() {
        let users = users_by_file.remove(&file).unwrap_or_default();
        pending.extend(users.into_iter().filter(|user| affected.insert(user.clone())));
    }
    modules.into_iter().filter(|module| affected.contains(module)).collect()
}

/// The files that `file` imports or extends directly.
fn collect_dependencies(file: &ModuleFile, cache: &CollectionCache) -> Vec<PathBuf> {
    let path = file.code.get_source().get_path();
    let search_paths = cache.get_search_paths(path);
    let mut dependencies = Vec::new();
    for (level, dotted) in collect_imported_names(&file.code) {
        let mut target = match level {
            0 => resolve_absolute_import(&dotted, search_paths, cache),
            _ => resolve_relative_import(path, level, &dotted, cache),
        };
        for _ in 0..MAX_REDIRECTS {
            let ImportTarget::Redirect(dotted) = target else { break };
            target = resolve_absolute_import(dotted, search_paths, cache);
        }
        if let ImportTarget::File(imported) = target {
            dependencies.extend(imported.path.clone());
        }
    }
    let docs = file.parse_docs();
    for name in [DOCUMENTATION, RETURN] {
        let Some(section) = docs.as_ref().and_then(|docs| docs.get_section(name)) else { continue };
        for reference in collect_fragment_references(section.root, name, search_paths, cache) {
            match reference.source {
                FragmentSource::Loaded(fragment) => dependencies.push(fragment.get_path().into()),
                FragmentSource::MissingAttribute(path) | FragmentSource::Invalid(path) => {
                    dependencies.push(path)
                }
                _ => {}
            }
        }
    }
    dependencies
}

/// The level and the dotted name of everything that an import statement could load as a module.
fn collect_imported_names(module: &ParsedModule) -> Vec<(usize, String)> {
    let mut imported = Vec::new();
    for id in (0..module.get_statements().len())
        .filter(|&id| module.get_statements()[id].kind == StatementKind::Import)
    {
        match module.get_stmt(id) {
            Stmt::Import(names) => imported.extend(names.iter().map(|alias| (0, alias.name.to_string()))),
            Stmt::ImportFrom { level, module: package, names } => {
                imported.push((*level, package.to_string()));
                imported.extend(names.iter().map(|alias| (*level, format!("{package}.{}", alias.name))));
            }
            _ => {}
        }
    }
    imported
}

//! Finds the files to check under one directory.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::gitignore::{self, IgnoreStack};
use super::{Discovery, Failure, Target, classify_file};
use crate::paths;
use crate::workspace::config::{self, Config, ConfigError, Resolver};

/// Directories that contain tools' state or third-party code. Naming one on the command line checks it.
const EXCLUDED_DIRECTORIES: [&str; 15] = [
    ".direnv",
    ".eggs",
    ".git",
    ".hg",
    ".ipynb_checkpoints",
    ".jj",
    ".mypy_cache",
    ".nox",
    ".svn",
    ".tox",
    ".venv",
    "__pycache__",
    "__pypackages__",
    "node_modules",
    "site-packages",
];

/// An entry that affects how the rest of its directory is walked, in the order of processing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marker {
    VirtualEnvironment,
    Repository,
    Gitignore,
    Config,
    None,
}

fn classify_marker(entry: &DirEntry) -> Marker {
    // Testing the last byte avoids parsing the path of nearly every entry.
    if !matches!(entry.path().as_os_str().as_encoded_bytes().last(), Some(b'e' | b'g' | b'l' | b't')) {
        return Marker::None;
    }
    match entry.file_name().to_str().unwrap_or_default() {
        gitignore::GIT_DIRECTORY => Marker::Repository,
        _ if entry.file_type().is_dir() => Marker::None,
        "pyvenv.cfg" => Marker::VirtualEnvironment,
        gitignore::FILE_NAME => Marker::Gitignore,
        name if config::FILE_NAMES.contains(&name) => Marker::Config,
        _ => Marker::None,
    }
}

fn is_excluded_directory(name: &OsStr) -> bool {
    EXCLUDED_DIRECTORIES.iter().any(|&excluded| name == excluded)
}

/// Whether a walk of `working_directory` would skip an ancestor of `path`.
pub fn is_in_excluded_directory(working_directory: &Path, path: &Path) -> bool {
    paths::make_relative(working_directory, path).iter().any(is_excluded_directory)
}

pub struct Walker<'a> {
    pub root: &'a Path,
    pub root_config: &'a Arc<Config>,
    pub resolver: &'a Resolver,
}

impl Walker<'_> {
    /// `ignores` contains the rules of the directories above the root.
    pub fn collect_targets(&self, mut ignores: IgnoreStack) -> Result<Discovery, ConfigError> {
        let discovery = self.walk_root(&mut ignores, true)?;
        // Build tools write a `.gitignore` of `*` into their output directory.
        ignores.truncate_to_depth(1);
        if discovery.is_empty() && ignores.ignores_contents(self.root) {
            return self.walk_root(&mut IgnoreStack::default(), false);
        }
        Ok(discovery)
    }

    /// Markers are sorted first in each directory, so no system call probes for them.
    fn walk_root(&self, ignores: &mut IgnoreStack, use_root_rules: bool) -> Result<Discovery, ConfigError> {
        let Self { root, root_config, resolver } = *self;
        let canonical_root = Some(paths::resolve_links(root)).filter(|canonical| canonical != root);
        let mut discovery = Discovery::default();
        let mut configs: Vec<(usize, Arc<Config>)> = Vec::new();
        let mut entries = WalkDir::new(root).min_depth(1).sort_by_key(classify_marker).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    discovery.failures.push(Failure::new(error.path().unwrap_or(root), cause));
                    continue;
                }
            };
            let (path, depth, file_type) = (entry.path(), entry.depth(), entry.file_type());
            ignores.truncate_to_depth(depth);
            while configs.pop_if(|(config_depth, _)| *config_depth > depth).is_some() {}
            let get_directory = || path.parent().unwrap_or(root);
            match classify_marker(&entry) {
                Marker::VirtualEnvironment if depth > 1 => entries.skip_current_dir(),
                Marker::Config if depth > 1 => configs.push((depth, resolver.resolve_file(path)?)),
                Marker::Repository if depth > 1 || use_root_rules => {
                    ignores.enter_repository(depth, get_directory())
                }
                Marker::Gitignore if depth > 1 || use_root_rules => {
                    ignores.add_file(depth, get_directory(), path)
                }
                _ => {}
            }
            let config = configs.last().map_or(root_config, |(_, config)| config);
            let is_skipped = || config.excludes_path(path) || ignores.is_ignored(path, file_type.is_dir());
            if file_type.is_dir() {
                if is_excluded_directory(entry.file_name()) || is_skipped() {
                    entries.skip_current_dir();
                }
                continue;
            }
            let Some(kind) = classify_file(path, config).filter(|_| !is_skipped()) else { continue };
            let canonical_path = if file_type.is_file() {
                canonical_root.as_ref().map(|canonical| canonical.join(paths::make_relative(root, path)))
            } else {
                match path.metadata() {
                    Ok(metadata) if metadata.is_file() => Some(paths::resolve_links(path)),
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                        discovery.failures.push(Failure::new(path, error));
                        continue;
                    }
                    // A dangling link, such as an editor's lock file, has no content to check.
                    _ => continue,
                }
            };
            let config = config.clone();
            discovery.targets.push(Target {
                path: entry.into_path(),
                canonical_path,
                kind,
                config,
                is_named: false,
                is_regular_file: true,
            });
        }
        Ok(discovery)
    }
}

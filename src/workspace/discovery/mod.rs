//! Converts the paths on the command line to the files to check, each with its configuration.

mod file_kind;
mod gitignore;
mod walk;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use file_kind::classify_file;
use gitignore::IgnoreStack;
use rustc_hash::{FxHashMap, FxHashSet};
use walk::Walker;
pub use walk::is_in_excluded_directory;

use crate::linter::FileKind;
use crate::source::{ReadError, SourceFile, is_notebook_path, read_bytes, read_regular_file};
use crate::workspace::config::{Config, ConfigError, GlobPattern, Resolver};
use crate::{ansible, paths};

pub struct Target {
    /// Absolute, with symbolic links unresolved.
    pub path: PathBuf,
    /// `None` if it equals `path`.
    canonical_path: Option<PathBuf>,
    pub kind: FileKind,
    pub config: Arc<Config>,
    /// Named on the command line, and not found in a directory.
    pub is_named: bool,
    /// Discovery has seen the file's type, so reading it needs no further check.
    is_regular_file: bool,
}

impl Target {
    pub fn from_named_path(path: PathBuf, config: Arc<Config>) -> Self {
        Self::new_named(paths::resolve_links(&path), path, config)
    }

    fn new_named(canonical_path: PathBuf, path: PathBuf, config: Arc<Config>) -> Self {
        Self {
            kind: file_kind::classify_named_file(&path, &config),
            canonical_path: Some(canonical_path).filter(|canonical| *canonical != path),
            path,
            config,
            is_named: true,
            is_regular_file: false,
        }
    }

    pub fn get_canonical_path(&self) -> &Path {
        self.canonical_path.as_deref().unwrap_or(&self.path)
    }

    pub fn read_bytes(&self) -> Result<Vec<u8>, ReadError> {
        if self.is_regular_file { read_regular_file(&self.path) } else { read_bytes(&self.path) }
    }

    /// Decodes `bytes` as this kind of file. `path` differs from the target's for a version before a rename.
    pub fn decode_source(&self, path: &Path, bytes: Vec<u8>) -> Result<SourceFile, ReadError> {
        match self.kind {
            FileKind::Python if is_notebook_path(path) => SourceFile::decode_notebook(path, bytes),
            FileKind::Python => SourceFile::decode_python(path, bytes),
            _ => SourceFile::decode_utf8(path, bytes),
        }
    }
}

/// A path that could not be read, checked or written. The other files still are, and the exit status is 2.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    pub path: PathBuf,
    pub cause: String,
}

impl Failure {
    pub fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }
}

#[derive(Default)]
pub struct Discovery {
    /// Sorted by path; a file that several paths lead to occurs once.
    pub targets: Vec<Target>,
    pub failures: Vec<Failure>,
    /// A hook names thousands of files in few directories, and resolving a path takes a call per component.
    canonical_directories: FxHashMap<PathBuf, PathBuf>,
}

/// With no `named_paths`, searches the working directory. With `ignore_unknown`, skips named files that a
/// directory walk would not select. Fails on an invalid configuration: then nothing should be written.
pub fn discover(
    named_paths: &[PathBuf],
    ignore_unknown: bool,
    resolver: &Resolver,
) -> Result<Discovery, ConfigError> {
    let working_directory = &resolver.invocation.working_directory;
    let mut discovery = Discovery::default();
    if named_paths.is_empty() {
        discovery.add_directory(
            working_directory,
            IgnoreStack::load_ancestors(working_directory),
            resolver,
        )?;
    }
    let named_paths: Vec<PathBuf> =
        named_paths.iter().map(|path| locate_path(working_directory, path)).collect();
    for path in ansible::find_dependents(&named_paths) {
        let config = resolver.resolve_file(&path)?;
        if !config.excludes_path_or_ancestor(&path) {
            discovery.targets.push(Target::from_named_path(path, config));
        }
    }
    for path in named_paths {
        // A module's diagnostics are in its documentation, so naming it names its sidecar too.
        for path in ansible::find_sidecar(&path).into_iter().chain([path]) {
            discovery.add_path(path, ignore_unknown, resolver)?;
        }
    }
    // `--text docs/*.md` means those files, whether or not `docs` is among the paths.
    for prefix in resolver.invocation.flags.text.iter().flatten().map(GlobPattern::get_literal_prefix) {
        let path = paths::make_absolute(working_directory, &prefix);
        if path != *working_directory && path.exists() {
            let mut text_discovery = Discovery::default();
            text_discovery.add_path(path, false, resolver)?;
            discovery
                .targets
                .extend(text_discovery.targets.into_iter().filter(|target| target.kind == FileKind::Text));
        }
    }
    discovery.sort_and_deduplicate();
    Ok(discovery)
}

/// The absolute path, spelled as a path under `working_directory` if a symbolic link leads there.
pub fn locate_path(working_directory: &Path, named_path: &Path) -> PathBuf {
    let path = paths::make_absolute(working_directory, named_path);
    if path.starts_with(working_directory) {
        return path;
    }
    Some(paths::resolve_links(&path))
        .filter(|canonical| canonical.starts_with(working_directory))
        .unwrap_or(path)
}

impl Discovery {
    pub fn from_target(target: Option<Target>) -> Self {
        Self { targets: Vec::from_iter(target), ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        self.targets.is_empty() && self.failures.is_empty()
    }

    fn add_path(
        &mut self,
        path: PathBuf,
        ignore_unknown: bool,
        resolver: &Resolver,
    ) -> Result<(), ConfigError> {
        let is_regular_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        if !is_regular_file && path.is_dir() {
            // Ignore rules above a named directory never hide files in it: generated SDKs are often ignored.
            return self.add_directory(&path, IgnoreStack::default(), resolver);
        }
        let config = resolver.resolve_file(&path)?;
        if config.force_exclude && config.excludes_path_or_ancestor(&path) {
            return Ok(());
        }
        let exists = is_regular_file || path.exists();
        if ignore_unknown && exists && file_kind::is_unknown_file(&path, &config) {
            return Ok(());
        }
        if path.ends_with("check") && !exists {
            self.failures
                .push(Failure::new(&path, "no such path; doclint has no subcommands, so omit this word"));
        } else if is_regular_file && let Some((directory, name)) = path.parent().zip(path.file_name()) {
            let entry = self.canonical_directories.entry(directory.into());
            let canonical_path = entry.or_insert_with(|| paths::resolve_links(directory)).join(name);
            self.targets.push(Target { is_regular_file, ..Target::new_named(canonical_path, path, config) });
        } else {
            self.targets.push(Target::from_named_path(path, config));
        }
        Ok(())
    }

    fn add_directory(
        &mut self,
        root: &Path,
        ignores: IgnoreStack,
        resolver: &Resolver,
    ) -> Result<(), ConfigError> {
        let root_config = &resolver.resolve_directory(root)?;
        if root_config.force_exclude && root_config.excludes_path_or_ancestor(root) {
            return Ok(());
        }
        let mut discovery = Walker { root, root_config, resolver }.collect_targets(ignores)?;
        if discovery.is_empty() {
            self.failures.push(Failure::new(root, "no Python files found in this directory"));
        }
        self.targets.append(&mut discovery.targets);
        self.failures.append(&mut discovery.failures);
        Ok(())
    }

    /// Of several paths to one file, the one without symbolic links is kept.
    fn sort_and_deduplicate(&mut self) {
        self.targets.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        self.targets.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        if self.targets.iter().any(|target| target.canonical_path.is_some()) {
            let direct_targets = self.targets.iter().filter(|target| target.canonical_path.is_none());
            let mut seen_paths: FxHashSet<PathBuf> =
                direct_targets.map(|target| target.path.clone()).collect();
            self.targets
                .retain(|target| target.canonical_path.clone().is_none_or(|path| seen_paths.insert(path)));
        }
    }
}

//! File patterns with ruff's semantics: a bare name matches at any depth, a path is anchored to the
//! directory of its configuration, and `*` matches `/`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use walkdir::{DirEntry, WalkDir};

use crate::paths;

/// A glob pattern.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, schemars::JsonSchema)]
#[schemars(inline)]
pub struct GlobPattern(String);

impl GlobPattern {
    /// The leading path components that contain no wildcard.
    pub fn get_literal_prefix(&self) -> PathBuf {
        let is_literal = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
        Path::new(&self.0).iter().take_while(is_literal).collect()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The pattern after a leading `!`.
    pub fn strip_negation(&self) -> Option<Self> {
        self.0.strip_prefix('!').map(|pattern| Self(pattern.into()))
    }
}

impl FromStr for GlobPattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, globset::Error> {
        Glob::new(text)?;
        Ok(Self(text.into()))
    }
}

/// A matcher for dotted names, which are not anchored to a directory.
pub fn build_name_matcher(patterns: &[GlobPattern]) -> Result<GlobSet, globset::Error> {
    GlobSet::new(patterns.iter().map(|pattern| Glob::new(&pattern.0)).collect::<Result<Vec<_>, _>>()?)
}

/// Replaces each pattern that has a wildcard by the matching directories. `base` anchors the patterns.
pub fn expand_directory_globs(base: &Path, patterns: &[GlobPattern]) -> Result<Vec<PathBuf>, globset::Error> {
    let mut directories = Vec::new();
    for pattern in patterns {
        let prefix = pattern.get_literal_prefix();
        let suffix = paths::format_portable(&paths::make_relative(&prefix, Path::new(&pattern.0)));
        if suffix.is_empty() {
            directories.push(prefix);
            continue;
        }
        let matcher = GlobBuilder::new(&suffix).literal_separator(true).build()?.compile_matcher();
        let max_depth = if suffix.contains("**") { usize::MAX } else { suffix.split('/').count() };
        let root = paths::make_absolute(base, &prefix);
        let entries = WalkDir::new(&root).max_depth(max_depth).sort_by_file_name().into_iter().flatten();
        let is_match = |path: &PathBuf| matcher.is_match(paths::make_relative(&root, path)) && path.is_dir();
        directories.extend(entries.map(DirEntry::into_path).filter(is_match));
    }
    Ok(directories)
}

#[derive(Debug, Default)]
pub struct PathMatcher {
    base: PathBuf,
    name_globs: GlobSet,
    path_globs: GlobSet,
}

impl PathMatcher {
    pub fn new(base: &Path, patterns: &[GlobPattern]) -> Result<Self, globset::Error> {
        let (mut name_globs, mut path_globs) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for GlobPattern(pattern) in patterns {
            let pattern = pattern.trim_end_matches('/');
            let name = pattern.trim_start_matches("**/");
            if name.contains('/') {
                let escaped_base = globset::escape(&paths::format_portable(base));
                let anchored = paths::make_absolute(Path::new(&escaped_base), Path::new(pattern));
                path_globs.add(Glob::new(&paths::format_portable(&anchored))?);
            } else {
                name_globs.add(Glob::new(name)?);
            }
        }
        Ok(Self { base: base.into(), name_globs: name_globs.build()?, path_globs: path_globs.build()? })
    }

    pub fn matches_path(&self, path: &Path) -> bool {
        !self.name_globs.is_empty() && path.file_name().is_some_and(|name| self.name_globs.is_match(name))
            || !self.path_globs.is_empty() && self.path_globs.is_match(path)
    }

    /// The base directory and its own ancestors are not tested.
    pub fn matches_path_or_ancestor(&self, path: &Path) -> bool {
        let mut ancestors = path.ancestors().take_while(|ancestor| !self.base.starts_with(ancestor));
        ancestors.any(|ancestor| self.matches_path(ancestor))
    }
}

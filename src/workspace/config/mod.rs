//! The resolved configuration of a file: the nearest configuration file, overridden by the flags.

mod file;
mod globs;
mod options;
mod resolver;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use file::FILE_NAMES;
pub use globs::GlobPattern;
use globs::PathMatcher;
pub use options::{Options, OutputFormat};
pub use resolver::{ConfigSource, Invocation, Resolver};

use crate::diagnostic::Applicability;
use crate::project::Project;
use crate::reference_release::ReferenceError;
use crate::registry::RuleSet;
use crate::settings::Settings;
use crate::source::ReadError;
use crate::workspace::threads::ThreadError;

/// Cloneable, because the resolver caches it for every directory that the configuration applies to.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{path}: {error}")]
    Unreadable { path: String, error: Arc<ReadError> },
    #[error("{path}:{line}:{column}: {message}")]
    Invalid { path: String, line: usize, column: usize, message: String },
    #[error("{path}: has no [tool.doclint] table")]
    MissingTable { path: String },
    #[error("{path}: `{setting}` must name a directory")]
    NotADirectory { path: String, setting: &'static str },
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error(transparent)]
    Thread(#[from] ThreadError),
    #[error(transparent)]
    Reference(Arc<ReferenceError>),
}

struct PerFileIgnore {
    matcher: PathMatcher,
    is_negated: bool,
    rules: RuleSet,
}

/// Everything that applies to the files under one configuration.
pub struct Config {
    settings: Settings,
    per_file_ignores: Vec<PerFileIgnore>,
    excludes: [PathMatcher; 3],
    text_matcher: PathMatcher,
    pub force_exclude: bool,
    pub project: Arc<Project>,
    /// The directory that a configuration file gives the reference for; `None` if a flag names it.
    pub reference_scope: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub strict: bool,
    pub fix: bool,
    /// The least safe kind of fix to apply.
    pub fix_limit: Applicability,
    pub output_format: OutputFormat,
}

impl Config {
    pub fn get_settings(&self, path: &Path) -> Cow<'_, Settings> {
        let mut settings = Cow::Borrowed(&self.settings);
        for PerFileIgnore { matcher, is_negated, rules } in &self.per_file_ignores {
            if matcher.matches_path_or_ancestor(path) != *is_negated {
                settings.to_mut().disable_rules(*rules);
            }
        }
        settings
    }

    /// For a directory walk, which has already tested the ancestors.
    pub fn excludes_path(&self, path: &Path) -> bool {
        self.excludes.iter().any(|matcher| matcher.matches_path(path))
    }

    pub fn excludes_path_or_ancestor(&self, path: &Path) -> bool {
        self.excludes.iter().any(|matcher| matcher.matches_path_or_ancestor(path))
    }

    pub fn is_text_file(&self, path: &Path) -> bool {
        self.text_matcher.matches_path(path)
    }
}

//! Checks an editor's buffer as the command line would check the file, and keeps the inputs up to date.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use gen_lsp_types::Uri;
use rustc_hash::FxHashMap;
use url::Url;

use crate::linter::{FileKind, LintError, LintResult, Linter};
use crate::paths;
use crate::project::{Project, ProjectOptions};
use crate::source::{MAX_FILE_BYTES, ReadError, SourceFile, is_notebook_path};
use crate::workspace::baseline::{Baseline, BaselineError, DiagnosticFilter, Entry};
use crate::workspace::config::{Config, ConfigError, Invocation, Resolver};
use crate::workspace::discovery;
use crate::workspace::panics::{PanicError, catch_panic};

pub struct Buffer {
    /// `None` for a buffer that is not a file, such as `untitled:1`.
    path: Option<PathBuf>,
    /// The editor's classification, which covers scripts with no extension.
    is_python: bool,
    pub text: String,
}

impl Buffer {
    pub fn new(uri: &Uri, text: String, is_python: bool) -> Self {
        let file_url = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file");
        Self { path: file_url.and_then(|url| url.to_file_path().ok()), is_python, text }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum AnalysisError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("{path}: {error}")]
    Baseline { path: String, error: BaselineError },
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Lint(#[from] LintError),
    #[error(transparent)]
    Panic(#[from] PanicError),
}

/// `Ok(None)` for an excluded file.
pub type AnalysisResult = Result<Option<Analysis>, AnalysisError>;

/// A buffer's diagnostics, and the inputs needed to fix them.
pub struct Analysis {
    pub lint_result: LintResult,
    kind: FileKind,
    config: Arc<Config>,
    project: Arc<Project>,
    baseline_entries: Vec<Entry>,
}

impl Analysis {
    /// The text that `--fix` would write.
    pub fn apply_fixes(&self) -> Result<Arc<SourceFile>, LintError> {
        let settings = self.config.get_settings(self.lint_result.source.get_path());
        let linter = Linter { kind: self.kind, settings: &settings, project: &self.project };
        let filter =
            DiagnosticFilter { baseline_entries: &self.baseline_entries, ..DiagnosticFilter::default() };
        let fix_result = linter.fix(self.lint_result.clone(), self.config.fix_limit, |result| {
            _ = filter.filter_diagnostics(result)
        })?;
        Ok(fix_result.remaining.source)
    }
}

pub struct Workspace {
    resolver: Resolver,
    baselines: FxHashMap<PathBuf, Baseline>,
    /// The configurations' own projects stay unused, so that clearing these keeps their references open.
    projects: FxHashMap<ProjectOptions, Arc<Project>>,
    /// The modification time and size of each file that may contain settings. Not every editor reports changes.
    file_stamps: FxHashMap<PathBuf, Option<(SystemTime, u64)>>,
}

impl Workspace {
    pub fn new(invocation: Invocation) -> Self {
        Self {
            resolver: Resolver::new(invocation),
            baselines: FxHashMap::default(),
            projects: FxHashMap::default(),
            file_stamps: FxHashMap::default(),
        }
    }

    /// Imported files are read again when next needed.
    pub fn clear_file_caches(&mut self) {
        self.projects.clear();
    }

    pub fn analyze_buffer(&mut self, buffer: &Buffer) -> AnalysisResult {
        catch_panic(|| self.lint_buffer(buffer))?
    }

    fn lint_buffer(&mut self, buffer: &Buffer) -> AnalysisResult {
        let working_directory = self.resolver.invocation.working_directory.clone();
        let path = discovery::locate_path(
            &working_directory,
            buffer.path.as_deref().unwrap_or(Path::new("untitled")),
        );
        let config = self.resolve_config(&path)?;
        // A notebook's buffer is Python only if the editor has converted its JSON.
        let kind = discovery::classify_file(&path, &config).filter(|_| !is_notebook_path(&path));
        let is_excluded = config.excludes_path_or_ancestor(&path)
            || discovery::is_in_excluded_directory(&working_directory, &path);
        let Some(kind) = kind.or(buffer.is_python.then_some(FileKind::Python)).filter(|_| !is_excluded)
        else {
            return Ok(None);
        };
        if buffer.text.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge.into());
        }

        let baseline_entries = match &config.baseline {
            Some(baseline_path) => {
                self.load_baseline(baseline_path)?.get_entries(&paths::resolve_links(&path)).to_vec()
            }
            None => Vec::new(),
        };
        let project = self.projects.entry(config.project.get_options().clone());
        let project = project.or_insert_with(|| Arc::new(config.project.clear_caches())).clone();
        let linter = Linter { kind, settings: &config.get_settings(&path), project: &project };
        let mut lint_result = linter.check(Arc::new(SourceFile::from_text(&path, buffer.text.clone())))?;
        DiagnosticFilter { baseline_entries: &baseline_entries, ..DiagnosticFilter::default() }
            .filter_diagnostics(&mut lint_result);
        Ok(Some(Analysis { lint_result, kind, config, project, baseline_entries }))
    }

    fn load_baseline(&mut self, path: &Path) -> Result<&Baseline, AnalysisError> {
        if self.update_file_stamp(path) || !self.baselines.contains_key(path) {
            self.baselines.remove(path);
            let baseline = Baseline::read(path).map_err(|error| AnalysisError::Baseline {
                path: paths::format_for_display(&self.resolver.invocation.working_directory, path),
                error,
            })?;
            self.baselines.insert(path.into(), baseline);
        }
        Ok(&self.baselines[path])
    }

    fn resolve_config(&mut self, path: &Path) -> Result<Arc<Config>, ConfigError> {
        let candidate_paths = self.resolver.list_candidate_paths(path);
        if candidate_paths.iter().filter(|file| self.update_file_stamp(file)).count() > 0 {
            self.reload_config();
        }
        // The cause of an error may be another file, such as a reference that is yet to be downloaded.
        self.resolver.resolve_file(path).inspect_err(|_| self.reload_config())
    }

    fn reload_config(&mut self) {
        self.resolver = Resolver::new(self.resolver.invocation.clone());
        self.clear_file_caches();
    }

    /// Returns whether the file has changed since the last call.
    fn update_file_stamp(&mut self, path: &Path) -> bool {
        let stamp =
            path.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
        self.file_stamps.insert(path.into(), stamp).is_some_and(|previous| previous != stamp)
    }
}

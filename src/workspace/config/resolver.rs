//! Finds the configuration file of each directory, and merges it with the flags.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use once_map::OnceMap;

use super::file::{FILE_NAMES, read_options};
use super::globs::{PathMatcher, build_name_matcher, expand_directory_globs};
use super::{Config, ConfigError, GlobPattern, Options, PerFileIgnore};
use crate::diagnostic::Applicability;
use crate::paths;
use crate::project::{Project, ProjectOptions};
use crate::settings::{FixOverrides, Settings};
use crate::workspace::threads;

#[derive(Clone, Debug)]
pub enum ConfigSource {
    Nearest,
    /// `--config`: this file for everything. As in ruff, its paths start from the working directory.
    File(PathBuf),
    Isolated,
}

/// The configuration that the command line gives.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub working_directory: PathBuf,
    pub flags: Options,
    pub config_source: ConfigSource,
    pub no_baseline: bool,
    pub no_shortcuts: bool,
}

type ConfigResult = Result<Arc<Config>, ConfigError>;

/// Reads each directory's configuration once.
pub struct Resolver {
    pub invocation: Invocation,
    config_by_directory: OnceMap<PathBuf, ConfigResult>,
    default_config: OnceLock<ConfigResult>,
    projects: OnceMap<ProjectOptions, Result<Arc<Project>, ConfigError>>,
}

impl Resolver {
    pub fn new(invocation: Invocation) -> Self {
        Self {
            invocation,
            config_by_directory: OnceMap::new(),
            default_config: OnceLock::new(),
            projects: OnceMap::new(),
        }
    }

    pub fn resolve_file(&self, path: &Path) -> ConfigResult {
        self.resolve_directory(path.parent().unwrap_or(path))
    }

    pub fn resolve_directory(&self, directory: &Path) -> ConfigResult {
        if !matches!(self.invocation.config_source, ConfigSource::Nearest) {
            return self.get_default_config();
        }
        self.config_by_directory.insert_cloned(directory.into(), |_| {
            for path in list_config_paths(directory).filter(|path| path.is_file()) {
                if let Some(options) = read_options(&path, &self.invocation.working_directory)? {
                    return self.build_config(directory, &options);
                }
            }
            directory
                .parent()
                .map_or_else(|| self.get_default_config(), |parent| self.resolve_directory(parent))
        })
    }

    /// Every path, existing or not, that could contain the configuration of the file at `path`.
    pub fn list_candidate_paths(&self, path: &Path) -> Vec<PathBuf> {
        match &self.invocation.config_source {
            ConfigSource::Nearest => path.ancestors().skip(1).flat_map(list_config_paths).collect(),
            ConfigSource::File(file) => vec![paths::make_absolute(&self.invocation.working_directory, file)],
            ConfigSource::Isolated => Vec::new(),
        }
    }

    fn get_default_config(&self) -> ConfigResult {
        let Invocation { working_directory, config_source, .. } = &self.invocation;
        let build_config = || {
            let options = match config_source {
                ConfigSource::File(file) => {
                    read_options(&paths::make_absolute(working_directory, file), working_directory)?
                        .ok_or_else(|| ConfigError::MissingTable { path: paths::format_portable(file) })?
                }
                ConfigSource::Nearest | ConfigSource::Isolated => Options::default(),
            };
            self.build_config(working_directory, &options)
        };
        self.default_config.get_or_init(build_config).clone()
    }

    fn build_config(&self, directory: &Path, file: &Options) -> ConfigResult {
        let Invocation { working_directory, flags, no_baseline, .. } = &self.invocation;
        let layers = Layers([(working_directory, flags), (directory, file)]);
        let per_file_ignores = file.per_file_ignores.iter().map(|(pattern, selectors)| {
            let negated_pattern = pattern.strip_negation();
            Ok(PerFileIgnore {
                is_negated: negated_pattern.is_some(),
                matcher: PathMatcher::new(directory, &[negated_pattern.unwrap_or_else(|| pattern.clone())])?,
                rules: selectors.iter().flat_map(|selector| selector.rules).collect(),
            })
        });
        let (ansible_base, ansible_paths) = layers
            .find_option(|options| &options.ansible_path)
            .map_or((directory, &[][..]), |(base, paths)| (base, paths));
        let project_options = ProjectOptions {
            reference: layers.get_path(|options| &options.reference),
            ansible_paths: self.resolve_directories("ansible-path", ansible_base, ansible_paths)?,
            src: self.resolve_directories(
                "src",
                directory,
                &expand_directory_globs(directory, &file.src)?,
            )?,
            signature_preserving_decorators: file.signature_preserving_decorators.clone(),
        };
        let unsafe_fixes = layers.get_value(|options| &options.unsafe_fixes);
        Ok(Arc::new(Config {
            settings: self.build_settings(&layers, file)?,
            per_file_ignores: per_file_ignores.collect::<Result<_, ConfigError>>()?,
            excludes: [
                layers.build_matcher(|options| &options.exclude)?,
                PathMatcher::new(directory, &file.extend_exclude)?,
                PathMatcher::new(working_directory, &flags.extend_exclude)?,
            ],
            text_matcher: layers.build_matcher(|options| &options.text)?,
            force_exclude: layers.get_value(|options| &options.force_exclude),
            project: self.projects.insert_cloned(project_options, open_project)?,
            reference_scope: flags.reference.is_none().then(|| directory.into()),
            baseline: layers.get_path(|options| &options.baseline).filter(|_| !no_baseline),
            strict: layers.get_value(|options| &options.strict),
            fix: layers.get_value(|options| &options.fix),
            fix_limit: if unsafe_fixes { Applicability::Unsafe } else { Applicability::Safe },
            output_format: layers.get_value(|options| &options.output_format),
        }))
    }

    fn build_settings(&self, layers: &Layers<'_>, file: &Options) -> Result<Settings, ConfigError> {
        let unfixable =
            layers.find_option(|options| &options.unfixable).map_or(&[][..], |(_, selectors)| selectors);
        let mut settings = Settings {
            severities: (file.severity.iter())
                .flat_map(|(selector, &level)| selector.rules.iter().map(move |rule| (rule, level.into())))
                .collect(),
            fix_overrides: FixOverrides::new(unfixable, &file.extend_safe_fixes, &file.extend_unsafe_fixes),
            patterns: file.patterns.iter().cloned().map(Into::into).collect(),
            ignore_references: Arc::new(build_name_matcher(&file.ignore_references)?),
            ignore_private: layers.get_value(|options| &options.ignore_private),
            use_shortcuts: !self.invocation.no_shortcuts,
            ..Settings::default()
        };
        for Options { select, extend_select, ignore, .. } in [file, &self.invocation.flags] {
            settings.apply_selectors(select.as_deref(), extend_select, ignore);
        }
        Ok(settings)
    }

    /// A mistyped directory would silently leave code unchecked, so it is an error.
    fn resolve_directories(
        &self,
        setting: &'static str,
        base: &Path,
        directories: &[PathBuf],
    ) -> Result<Vec<PathBuf>, ConfigError> {
        let resolve_directory = |directory: &PathBuf| {
            let directory = match directory.strip_prefix("~").ok().zip(std::env::home_dir()) {
                Some((relative_path, home)) => paths::make_absolute(&home, relative_path),
                None => paths::make_absolute(base, directory),
            };
            if directory.is_dir() {
                return Ok(directory);
            }
            let path = paths::format_for_display(&self.invocation.working_directory, &directory);
            Err(ConfigError::NotADirectory { path, setting })
        };
        directories.iter().map(resolve_directory).collect()
    }
}

fn open_project(options: &ProjectOptions) -> Result<Arc<Project>, ConfigError> {
    if options.reference.is_some() {
        threads::start_pool()?;
    }
    let project = Project::new(options.clone());
    project.map(Arc::new).map_err(|error| ConfigError::Reference(error.into()))
}

fn list_config_paths(directory: &Path) -> impl Iterator<Item = PathBuf> {
    FILE_NAMES.iter().map(|name| directory.join(name))
}

/// The flags, then the file, each with the directory that its paths are relative to.
struct Layers<'a>([(&'a Path, &'a Options); 2]);

impl Layers<'_> {
    fn find_option<T>(&self, key: fn(&Options) -> &Option<T>) -> Option<(&Path, &T)> {
        self.0.iter().find_map(|&(base, options)| Some((base, key(options).as_ref()?)))
    }

    fn get_value<T: Copy + Default>(&self, key: fn(&Options) -> &Option<T>) -> T {
        self.find_option(key).map(|(_, &value)| value).unwrap_or_default()
    }

    fn get_path(&self, key: fn(&Options) -> &Option<PathBuf>) -> Option<PathBuf> {
        self.find_option(key).map(|(base, path)| paths::make_absolute(base, path))
    }

    fn build_matcher(
        &self,
        key: fn(&Options) -> &Option<Vec<GlobPattern>>,
    ) -> Result<PathMatcher, globset::Error> {
        self.find_option(key)
            .map_or_else(|| Ok(PathMatcher::default()), |(base, patterns)| PathMatcher::new(base, patterns))
    }
}

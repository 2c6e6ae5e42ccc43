//! `--new-from-rev`: checks files as they were in a git revision, without checking that revision out.
//!
//! The linter reads the work tree through an overlay, which has the old content of each changed file.

mod git;
mod renames;

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use git::{Repository, TreeEntry};
use once_map::OnceMap;
use renames::{FileSummary, detect_renames};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::Overlay;
use crate::linter::{LintResult, Linter};
use crate::paths;
use crate::project::{Project, ProjectOptions};
use crate::source::read_bytes;
use crate::workspace::discovery::Target;

/// The types of file that a rule may read besides the checked ones.
const DEPENDENCY_EXTENSIONS: [&str; 11] =
    ["cfg", "json", "md", "py", "pyi", "pyx", "rst", "toml", "txt", "yaml", "yml"];

#[derive(Debug, thiserror::Error)]
pub enum RevisionError {
    #[error("cannot run git: {0}")]
    GitUnavailable(#[from] io::Error),
    #[error("`git {command}` failed: {message}")]
    GitFailed { command: String, message: String },
    #[error("{} is not in a git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("unknown revision \"{revision}\" in {}; check its spelling, or fetch it", .repository.display())]
    UnknownRevision { revision: String, repository: PathBuf },
    #[error(
        "revision \"{revision}\" is not in {}, which is a shallow clone; run `git fetch --unshallow`, or set \
         `fetch-depth: 0` for actions/checkout",
        .repository.display()
    )]
    ShallowClone { revision: String, repository: PathBuf },
    #[error("git lacks the old content of {}; in a partial clone, run `git diff REV` to fetch it", .0.display())]
    MissingObject(PathBuf),
}

/// All paths are canonical.
pub struct Revision {
    file_paths: FxHashSet<PathBuf>,
    overlay: Arc<Overlay>,
    /// The old path of each renamed file.
    renames: FxHashMap<PathBuf, PathBuf>,
    projects: OnceMap<ProjectOptions, Arc<Project>>,
}

/// The differences between a revision and the work tree.
#[derive(Default)]
struct Changes {
    /// The files that the revision has.
    file_paths: FxHashSet<PathBuf>,
    /// The old content of each changed path; `None` if the file or directory is new.
    old_contents: FxHashMap<PathBuf, Option<Vec<u8>>>,
}

impl Revision {
    /// Resolves `name` in the repository of each of the canonical `roots`.
    pub fn load(name: &str, roots: &[PathBuf], targets: &[Target]) -> Result<Self, RevisionError> {
        let mut repository_roots: Vec<&Path> = Vec::new();
        for root in roots {
            if !repository_roots.iter().any(|repository_root| root.starts_with(repository_root)) {
                let repository_root = paths::find_repository_root(root);
                repository_roots
                    .push(repository_root.ok_or_else(|| RevisionError::NoRepository(root.clone()))?);
            }
        }
        let target_extensions = targets.iter().map(|target| target.get_canonical_path().extension());
        let extensions =
            target_extensions.chain(DEPENDENCY_EXTENSIONS.map(|name| Some(name.as_ref()))).collect();
        let mut changes = Changes::default();
        for repository in repository_roots.into_iter().map(Repository) {
            changes.add_repository(&repository, &repository.resolve_commit(name)?, targets, &extensions)?;
        }
        let renames = changes.find_renames(targets);
        changes.hide_new_directories();
        let Changes { file_paths, old_contents } = changes;
        Ok(Self {
            file_paths,
            overlay: Arc::new(Overlay::new(old_contents)),
            renames,
            projects: OnceMap::new(),
        })
    }

    /// The result of `linter` for the revision's version of `target`, whose result now is `current`.
    /// `None` if the revision has no such file, or none that can be checked.
    pub fn check_file(
        &self,
        target: &Target,
        linter: &Linter<'_>,
        current: &LintResult,
    ) -> Option<LintResult> {
        let path = target.get_canonical_path();
        let old_path = self.file_paths.get(path).or_else(|| self.renames.get(path))?;
        if self.overlay.is_empty() {
            return Some(current.clone());
        }
        let source = match self.overlay.get_content(old_path) {
            Some(bytes) => Arc::new(target.decode_source(old_path, bytes?.to_vec()).ok()?),
            None if target.path == *old_path => current.source.clone(),
            None => Arc::new(target.decode_source(old_path, current.source.to_bytes()?.into_owned()).ok()?),
        };
        let create_project = |_: &ProjectOptions| Arc::new(linter.project.with_overlay(self.overlay.clone()));
        let project = self.projects.insert(linter.project.get_options().clone(), create_project);
        Linter { project, ..*linter }.check(source).ok()
    }
}

impl Changes {
    fn add_repository(
        &mut self,
        repository: &Repository<'_>,
        commit: &str,
        targets: &[Target],
        extensions: &FxHashSet<Option<&OsStr>>,
    ) -> Result<(), RevisionError> {
        let (tree, (changed_paths, untracked_paths)) = rayon::join(
            || repository.list_tree(commit),
            || rayon::join(|| repository.list_changed_paths(commit), || repository.list_untracked_paths()),
        );
        let (submodules, files): (Vec<TreeEntry>, Vec<TreeEntry>) =
            tree?.into_iter().partition(|entry| entry.is_submodule);
        let changed_paths: FxHashSet<PathBuf> = changed_paths?.into_iter().chain(untracked_paths?).collect();
        let (readable_files, other_files): (Vec<&TreeEntry>, Vec<&TreeEntry>) = (files.iter())
            .filter(|file| changed_paths.contains(&file.path))
            .partition(|file| extensions.contains(&file.path.extension()));
        let blobs = repository.read_blobs(&readable_files)?;

        let old_contents = &mut self.old_contents;
        old_contents
            .extend(changed_paths.into_iter().filter(|path| !path.is_symlink()).map(|path| (path, None)));
        old_contents
            .extend(readable_files.iter().zip(blobs).map(|(file, blob)| (file.path.clone(), Some(blob))));
        // Only the existence of the other files matters, as for an extension module.
        old_contents.extend(other_files.iter().map(|file| (file.path.clone(), Some(Vec::new()))));
        self.file_paths.extend(files.into_iter().map(|file| file.path));

        for TreeEntry { path, object_id, .. } in &submodules {
            let has_target = || targets.iter().any(|target| target.get_canonical_path().starts_with(path));
            if path.join(".git").exists() && has_target() {
                let submodule = Repository(path);
                self.add_repository(&submodule, &submodule.resolve_commit(object_id)?, targets, extensions)?;
            }
        }
        Ok(())
    }

    fn find_renames(&self, targets: &[Target]) -> FxHashMap<PathBuf, PathBuf> {
        let mut deleted_files: Vec<(&PathBuf, &Vec<u8>)> = self
            .old_contents
            .iter()
            .filter_map(|(path, bytes)| Some((path, bytes.as_ref()?)))
            .filter(|(path, _)| !path.exists())
            .collect();
        if deleted_files.is_empty() {
            return FxHashMap::default();
        }
        deleted_files.sort_unstable_by_key(|&(path, _)| path);
        let deleted: Vec<FileSummary<'_>> =
            deleted_files.iter().map(|(path, bytes)| FileSummary::new(path, bytes)).collect();
        let added_paths =
            targets.iter().map(Target::get_canonical_path).filter(|path| !self.file_paths.contains(*path));
        let added: Vec<FileSummary<'_>> =
            added_paths.filter_map(|path| Some(FileSummary::new(path, &read_bytes(path).ok()?))).collect();
        detect_renames(&deleted, &added)
    }

    /// An empty directory would otherwise remain, as a namespace package.
    fn hide_new_directories(&mut self) {
        let new_files = self.old_contents.iter().filter(|(_, content)| content.is_none());
        let mut directories: FxHashSet<&Path> =
            new_files.flat_map(|(path, _)| path.ancestors().skip(1)).collect();
        let old_directories: FxHashSet<&Path> =
            self.file_paths.iter().filter_map(|path| path.parent()).collect();
        for directory in old_directories.into_iter().flat_map(Path::ancestors) {
            directories.remove(directory);
        }
        let directories: Vec<PathBuf> = directories.into_iter().map(Into::into).collect();
        self.old_contents.extend(directories.into_iter().map(|directory| (directory, None)));
    }
}

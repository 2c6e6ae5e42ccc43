//! Read-only facts from other files. Each file is read when first needed, and once.

mod checked_files;
mod markup_language;
mod spellings;
mod sphinx_index;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use spellings::{KnownSpellings, SpellingKind};

pub use self::checked_files::CheckedFiles;
pub use self::markup_language::collect_language_evidence;
use self::sphinx_index::SphinxIndex;
use crate::ansible::CollectionCache;
use crate::docstring::markup::Language;
use crate::files::{FileCache, Overlay, SharedMap};
use crate::reference_release::{Reference, ReferenceError};
use crate::semantic::ProjectIndex;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProjectOptions {
    /// Another release: a directory or a wheel.
    pub reference: Option<PathBuf>,
    /// `--ansible-path`, then `ANSIBLE_COLLECTIONS_PATH`.
    pub ansible_paths: Vec<PathBuf>,
    /// The absolute roots of first-party packages that the `src` setting names.
    pub src: Vec<PathBuf>,
    /// Qualified names of decorators that keep the signature of what they decorate.
    pub signature_preserving_decorators: Vec<String>,
}

#[derive(Default)]
pub struct Project {
    options: ProjectOptions,
    index: ProjectIndex,
    /// By the directory that holds the documented package.
    sphinx_indexes: SharedMap<PathBuf, Box<SphinxIndex>>,
    spellings: spellings::SpellingCache,
    ansible: CollectionCache,
    /// By the directory of the top-level package.
    package_languages: SharedMap<PathBuf, Option<Language>>,
    reference: Option<Arc<Reference>>,
    checked_files: OnceLock<Arc<CheckedFiles>>,
}

impl Project {
    /// Fails if the reference is missing or corrupt.
    pub fn new(options: ProjectOptions) -> Result<Self, ReferenceError> {
        let reference = options.reference.as_deref().map(Reference::open).transpose()?.map(Arc::new);
        Ok(Self { options, reference, ..Self::default() }.clear_caches())
    }

    /// The same project and reference, with no other file read yet.
    pub fn clear_caches(&self) -> Self {
        self.with_overlay(Arc::default())
    }

    /// As [`Self::clear_caches`], but other files are read through `overlay`.
    pub fn with_overlay(&self, overlay: Arc<Overlay>) -> Self {
        let files = Arc::new(FileCache::with_overlay(overlay));
        let ansible = CollectionCache::new(files.clone(), self.options.ansible_paths.clone());
        let ProjectOptions { src, signature_preserving_decorators, .. } = self.options.clone();
        let index = ProjectIndex::new(files, src, signature_preserving_decorators);
        Self {
            options: self.options.clone(),
            index,
            ansible,
            reference: self.reference.clone(),
            ..Self::default()
        }
    }

    pub fn get_index(&self) -> &ProjectIndex {
        &self.index
    }

    pub fn get_files(&self) -> &Arc<FileCache> {
        &self.index.resolver.files
    }

    /// The objects that the Sphinx sources of the project that holds `file` define.
    pub fn get_sphinx_index(&self, file: &Path) -> &SphinxIndex {
        let package = self.index.resolver.find_top_package(file).unwrap_or_else(|| file.into());
        let import_root = package.parent().unwrap_or(&package).to_path_buf();
        self.sphinx_indexes.insert(import_root, |root| Box::new(SphinxIndex::build(self.get_files(), root)))
    }

    pub fn get_options(&self) -> &ProjectOptions {
        &self.options
    }

    pub fn get_reference(&self) -> Option<&Reference> {
        self.reference.as_deref()
    }

    /// The files of the run, if they are in several languages.
    pub fn get_checked_files(&self) -> Option<&CheckedFiles> {
        self.checked_files.get().map(Arc::as_ref)
    }

    pub fn set_checked_files(&self, files: &Arc<CheckedFiles>) {
        self.checked_files.get_or_init(|| files.clone());
    }

    pub fn get_collections(&self) -> &CollectionCache {
        &self.ansible
    }
}

//! Another release of the checked package: its intact text around each `%`, and its lists of values.
//!
//! It is read before any check, so that an error in it stops the run before a file is written.

mod error;
mod files;
mod location;
mod value_lists;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::error::{ReferenceError, ReferenceErrorKind};
use self::files::{FileReader, ReferenceFiles};
use self::location::{ModuleLocation, has_init_file};
pub use self::value_lists::ReferenceFile;
use crate::document::{PythonDocument, TextDocument, is_python_file};
use crate::go_fmt::OriginalTextIndex;
use crate::intact_regex::IntactRegexIndex;
use crate::shared_scan::SharedScan;
use crate::source::{SourceFile, read_bytes};
use crate::syntax::{ParsedModule, iter_top_level_names};

struct ReferenceModule {
    location: ModuleLocation,
    value_lists: ReferenceFile,
}

/// What is kept of one file.
#[derive(Default)]
struct FileSummary {
    original_text: OriginalTextIndex,
    value_lists: ReferenceFile,
    /// A file in another language that contains a `%`.
    unparsed_source: Option<Arc<SourceFile>>,
}

pub struct Reference {
    path: PathBuf,
    /// By file name.
    modules: FxHashMap<OsString, Vec<ReferenceModule>>,
    package_names: FxHashSet<OsString>,
    /// The top-level classes and functions, if the reference is a single file.
    single_file_names: Option<FxHashSet<String>>,
    intact_regexes: IntactRegexIndex,
    python_text: OriginalTextIndex,
    /// Other languages are parsed only if a checked file has a `%` too.
    other_text: SharedScan<Arc<SourceFile>, OriginalTextIndex>,
}

impl Reference {
    pub fn open(path: &Path) -> Result<Self, ReferenceError> {
        Self::read_files(path).map_err(|kind| ReferenceError { path: path.into(), kind })
    }

    fn read_files(path: &Path) -> Result<Self, ReferenceErrorKind> {
        let ReferenceFiles { reader, root, names } = ReferenceFiles::open(path)?;
        if names.is_empty() {
            return Err(ReferenceErrorKind::NoSourceFiles);
        }
        let summarize = |reader: &mut FileReader, name: &PathBuf| {
            let bytes = reader.read_file(name)?;
            Ok((IntactRegexIndex::from_bytes(&bytes), summarize_file(name, bytes).unwrap_or_default()))
        };
        let summaries: Result<Vec<_>, ReferenceErrorKind> =
            names.par_iter().map_init(|| reader.clone(), summarize).collect();

        let paths: Vec<PathBuf> = names.iter().map(|name| root.join(name)).collect();
        let init_files = paths.iter().filter(|path| path.file_stem().is_some_and(|stem| stem == "__init__"));
        let packages: FxHashSet<&Path> = init_files.filter_map(|path| path.parent()).collect();
        // A subpackage or a single file may be in its package on disk.
        let outer_packages: Vec<&Path> =
            root.ancestors().take_while(|directory| has_init_file(directory)).collect();
        let is_package =
            |directory: &Path| packages.contains(directory) || outer_packages.contains(&directory);

        let mut modules: FxHashMap<OsString, Vec<ReferenceModule>> = FxHashMap::default();
        let (mut package_names, mut python_text, mut other_sources) =
            (FxHashSet::default(), OriginalTextIndex::default(), Vec::new());
        let mut intact_regexes = IntactRegexIndex::default();
        for (path, (regexes, summary)) in paths.iter().zip(summaries?) {
            let FileSummary { original_text, value_lists, unparsed_source } = summary;
            intact_regexes.merge_index(&regexes);
            python_text.merge_index(&original_text);
            other_sources.extend(unparsed_source);
            if let Some(file_name) = path.file_name().filter(|_| is_python_file(path)) {
                let location = ModuleLocation::new(path.clone(), &root, is_package);
                package_names.extend(location.get_package_name().map(OsString::from));
                modules.entry(file_name.into()).or_default().push(ReferenceModule { location, value_lists });
            }
        }
        let other_text = SharedScan::new(other_sources);
        let single_file_names = match &names[..] {
            [name] if path.is_file() => {
                Some(iter_top_level_names(&reader.clone().read_file(name)?).map(String::from).collect())
            }
            _ => None,
        };
        Ok(Self {
            path: path.into(),
            modules,
            package_names,
            single_file_names,
            intact_regexes,
            python_text,
            other_text,
        })
    }

    pub fn get_intact_regexes(&self) -> &IntactRegexIndex {
        &self.intact_regexes
    }

    /// The intact text of the Python files, and that of the other files.
    pub fn get_original_text(&self) -> [&OriginalTextIndex; 2] {
        let index_file = |source: &Arc<SourceFile>| {
            OriginalTextIndex::from_document(&TextDocument::new(source.clone()), false)
        };
        [&self.python_text, self.other_text.get_or_compute(index_file, |all, part| all.merge_index(&part))]
    }

    /// Of the modules that can be `checked`, the one whose path shares the most final components with it.
    fn find_module(&self, checked: &ModuleLocation) -> Option<&ReferenceModule> {
        let candidates = self.modules.get(checked.path.file_name()?)?;
        let shared_counts = candidates.iter().map(|module| module.location.compare_with(checked));
        let best_count = shared_counts.clone().max()??;
        let mut best = candidates.iter().zip(shared_counts).filter(|(_, count)| *count == Some(best_count));
        best.next().filter(|_| best.next().is_none()).map(|(module, _)| module)
    }

    pub fn find_file(&self, file: &Path) -> Option<&ReferenceFile> {
        // A single file can have any name, such as `pool_v1.py`. The subjects of its lists must still match.
        let module = match self.modules.values().next().filter(|_| self.single_file_names.is_some()) {
            Some(modules) if modules[0].location.get_package_name().is_none() => &modules[0],
            _ => self.find_module(&ModuleLocation::from_checked_file(file))?,
        };
        Some(&module.value_lists)
    }

    /// Fails unless the reference has the package of `files` or a subpackage, or one side
    /// has most modules of the other.
    pub fn check_relation<'a>(
        &self,
        files: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), ReferenceError> {
        let (mut shared_count, mut checked_count) = (0, 0);
        let mut shared_modules = FxHashSet::default();
        for location in files.into_iter().map(ModuleLocation::from_checked_file) {
            let is_related = |name: &OsStr| {
                location.get_package_name() == Some(name) || self.is_subpackage(name, &location)
            };
            if self.package_names.iter().any(|name| is_related(name))
                || self.shares_definition(&location.path)
            {
                return Ok(());
            }
            if !location.is_init_file() {
                let candidates =
                    location.path.file_name().and_then(|name| self.modules.get(name)).into_iter().flatten();
                let mut shared =
                    candidates.filter(|module| module.location.compare_with(&location).is_some()).peekable();
                shared_count += usize::from(shared.peek().is_some());
                shared_modules.extend(shared.map(|module| &module.location.path));
                checked_count += 1;
            }
        }
        let module_count =
            self.modules.values().flatten().filter(|module| !module.location.is_init_file()).count();
        let is_related = 2 * shared_count > checked_count
            || 2 * shared_modules.len() > module_count
            || checked_count <= usize::from(self.single_file_names.is_some());
        let kind = ReferenceErrorKind::Unrelated { shared_count, checked_count };
        if is_related { Ok(()) } else { Err(ReferenceError { path: self.path.clone(), kind }) }
    }

    pub fn has_python_files(&self) -> bool {
        !self.modules.is_empty()
    }

    fn shares_definition(&self, file: &Path) -> bool {
        self.single_file_names.as_ref().is_some_and(|names| {
            iter_top_level_names(&read_bytes(file).unwrap_or_default()).any(|name| names.contains(name))
        })
    }

    /// Unrelated projects have packages named `tests` too, so this holds only for a
    /// reference with one package.
    fn is_subpackage(&self, name: &OsStr, checked: &ModuleLocation) -> bool {
        self.package_names.len() == 1 && checked.has_subpackage(name)
    }
}

/// A file that does not decode or parse is skipped: the test data of a release may be invalid on purpose.
fn summarize_file(name: &Path, bytes: Vec<u8>) -> Option<FileSummary> {
    if !is_python_file(name) {
        memchr::memchr(b'%', &bytes)?;
        let unparsed_source = Some(Arc::new(SourceFile::decode_utf8(name, bytes).ok()?));
        return Some(FileSummary { unparsed_source, ..FileSummary::default() });
    }
    let module = Arc::new(ParsedModule::parse(Arc::new(SourceFile::decode_python(name, bytes).ok()?)).ok()?);
    Some(FileSummary {
        value_lists: ReferenceFile::from_module(&module),
        original_text: OriginalTextIndex::from_document(&PythonDocument::new(module), false),
        unparsed_source: None,
    })
}

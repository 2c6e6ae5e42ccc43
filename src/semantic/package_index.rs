//! Queries over a whole package. They read every file, so they serve only names that a local lookup did not find.

use std::ffi::OsString;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{DefinitionRef, ModuleRef, SemanticModel};
use crate::shared_scan::SharedScan;
use crate::syntax::{DefinitionId, LineTarget, visit_line_targets};

/// A name with more definitions suggests none of them.
const MAX_DEFINITION_SITES: usize = 16;
/// Stands for the computed name in a `setattr` call.
const ANY_NAME: &str = "*";

type FilesByName = FxHashMap<Box<str>, Vec<usize>>;

pub(super) struct PackageIndex {
    files: Vec<PathBuf>,
    /// The indexes of the files by the last segment of their module's name.
    files_by_module_name: FilesByName,
    names: SharedScan<Range<usize>, PackageNames>,
}

/// Names are stored as hashes. A collision only adds a candidate, or makes a missing name unknown.
#[derive(Default)]
struct PackageNames {
    /// A prefilter: the indexes of the files in which a line may define the name at module level.
    files_by_definition: FxHashMap<u64, Vec<usize>>,
    targets: FxHashSet<u64>,
}

#[derive(Clone, Debug)]
pub struct DefinitionSite {
    /// The dotted name of the defining module.
    pub module_name: String,
    pub definition: DefinitionRef,
}

impl SemanticModel<'_> {
    /// The Python files of the outermost package that holds `file`, sorted; else those of its directory.
    pub fn list_package_files(&self, file: &Path) -> Vec<PathBuf> {
        self.list_package_files_up_to(file, usize::MAX)
    }

    /// Stops once it has more than `max_count` files.
    pub(super) fn list_package_files_up_to(&self, file: &Path, max_count: usize) -> Vec<PathBuf> {
        let (cache, package) = (&self.index.resolver.files, self.find_indexed_package(file));
        let open_directory = |directory: PathBuf| (cache.list_directory(&directory).iter(), directory);
        let mut stack =
            Vec::from_iter(package.as_deref().or(file.parent()).map(PathBuf::from).map(open_directory));
        let mut files = Vec::new();
        while let Some((entries, directory)) = stack.last_mut().filter(|_| files.len() <= max_count) {
            let Some(entry) = entries.next() else {
                stack.pop();
                continue;
            };
            if !entry.is_directory && (entry.name.ends_with(".py") || entry.name.ends_with(".pyi")) {
                files.push(directory.join(&entry.name));
            } else if entry.is_directory
                && !entry.is_symlink
                && package.is_some()
                && !entry.name.contains(['.', '-'])
                && entry.name != "__pycache__"
            {
                let subdirectory = directory.join(&entry.name);
                stack.push(open_directory(subdirectory));
            }
        }
        files
    }

    /// The outermost package that holds `file`. Each Ansible collection is a package of its own.
    pub(super) fn find_indexed_package(&self, file: &Path) -> Option<PathBuf> {
        let package = self.index.resolver.find_top_package(file)?;
        let collection = package.ends_with("ansible_collections").then(|| {
            file.ancestors().skip(1).find(|directory| directory.ancestors().nth(2) == Some(&package))
        });
        Some(collection.flatten().map_or_else(|| package.clone(), PathBuf::from))
    }

    /// The key of what is known about the files of [`Self::list_package_files`].
    pub(super) fn find_search_root(&self, file: &Path) -> OsString {
        self.find_indexed_package(file).unwrap_or_else(|| file.parent().unwrap_or(file).into()).into()
    }

    /// The index leaves out tests, which no documentation outside them refers to.
    fn get_package_index(&self, file: &Path) -> &PackageIndex {
        self.index.packages.insert(self.find_search_root(file), |root| {
            let root = Path::new(root);
            let mut files = self.list_package_files(file);
            files.retain(|path| !is_test_file(path.strip_prefix(root).unwrap_or(path)));
            Box::new(PackageIndex::new(files))
        })
    }

    fn get_package_names<'i>(&self, index: &'i PackageIndex) -> &'i PackageNames {
        let read_names = |positions: &Range<usize>| {
            let mut names = PackageNames::default();
            for position in positions.clone() {
                names.add_file(
                    position,
                    &self.index.resolver.files.read_bytes(&index.files[position]).unwrap_or_default(),
                );
            }
            names
        };
        index.names.get_or_compute(read_names, |package, part| {
            package.targets.extend(part.targets);
            for (name, positions) in part.files_by_definition {
                package.files_by_definition.entry(name).or_default().extend(positions);
            }
        })
    }

    /// The module-level classes and functions named `name` in the package that holds `file`.
    pub fn find_definitions_named(&self, file: &Path, name: &str) -> Vec<DefinitionSite> {
        let (resolver, index) = (&self.index.resolver, self.get_package_index(file));
        let positions =
            self.get_package_names(index).files_by_definition.get(&hash_name(None, name.as_bytes()));
        let find_site = |path: &Path| {
            let scope = self.load_file(path)?;
            let bindings = scope.module.find_bindings(DefinitionId::MODULE, name);
            let id = bindings.iter().rev().find_map(|binding| binding.get_definition())?;
            Some(DefinitionSite {
                module_name: resolver.get_module_name(path),
                definition: scope.with_id(id),
            })
        };
        let mut sites: Vec<DefinitionSite> = index.iter_files(positions).filter_map(find_site).collect();
        sites.dedup_by(|stub, source| stub.module_name == source.module_name);
        sites
    }

    /// The dotted names and the files of the modules whose last segment is `name`, in the package that holds `file`.
    pub fn find_modules_named(&self, file: &Path, name: &str) -> Vec<(String, ModuleRef)> {
        let (resolver, index) = (&self.index.resolver, self.get_package_index(file));
        let describe =
            |path: &Path| Some((resolver.get_module_name(path), resolver.find_module_of_file(path)?));
        let mut modules: Vec<_> =
            index.iter_files(index.files_by_module_name.get(name)).filter_map(describe).collect();
        modules.dedup();
        modules
    }

    /// False only if no module, class or function of the package that holds `file` defines `name`.
    pub fn may_package_define(&self, file: &Path, name: &str) -> bool {
        let index = self.get_package_index(file);
        let is_indexed = index.files.binary_search_by(|path| path.as_path().cmp(file)).is_ok();
        // A test may refer to other tests.
        let root = self.find_indexed_package(file);
        let is_test = !is_indexed && is_test_file(file) || root.is_some_and(|root| root.ends_with("tests"));
        is_test || index.files_by_module_name.contains_key(name) || self.has_target(file, None, name)
    }

    /// As [`Self::may_package_define`] once the package has been read, and false before: a prefilter.
    pub fn is_known_package_name(&self, file: &Path, name: &str) -> bool {
        let index = self.index.packages.get(&self.find_search_root(file));
        index
            .and_then(|index| index.names.get())
            .is_some_and(|names| names.targets.contains(&hash_name(None, name.as_bytes())))
    }

    /// Whether the package that holds `file` may assign `name` on the module or class `owner_name`. Any receiver
    /// but `self` may be an instance of a class.
    pub fn may_package_assign(&self, file: &Path, owner_name: &str, is_class: bool, name: &str) -> bool {
        self.has_target(file, Some(if is_class { "" } else { owner_name }), name)
            || self.has_target(file, Some(owner_name), ANY_NAME)
    }

    fn has_target(&self, file: &Path, receiver: Option<&str>, name: &str) -> bool {
        self.get_package_names(self.get_package_index(file))
            .targets
            .contains(&hash_name(receiver.map(str::as_bytes), name.as_bytes()))
    }
}

fn is_test_file(relative_path: &Path) -> bool {
    relative_path.iter().any(|name| name == "tests" || name.as_encoded_bytes().starts_with(b"test_"))
}

fn hash_name(receiver: Option<&[u8]>, name: &[u8]) -> u64 {
    FxBuildHasher.hash_one((receiver, name))
}

/// The part before the last dot, if there is one, and the part after it.
fn split_last_segment(dotted: &[u8]) -> (Option<&[u8]>, &[u8]) {
    match dotted.iter().rposition(|&byte| byte == b'.') {
        Some(dot) => (Some(&dotted[..dot]), &dotted[dot + 1..]),
        None => (None, dotted),
    }
}

impl PackageNames {
    fn add_file(&mut self, position: usize, bytes: &[u8]) {
        visit_line_targets(bytes, |target| match target {
            LineTarget::TopLevelDefinition(name) => {
                let positions = self.files_by_definition.entry(hash_name(None, name)).or_default();
                positions.extend((positions.last() != Some(&position)).then_some(position));
                self.targets.insert(hash_name(None, name));
            }
            LineTarget::Name(dotted) => {
                let (receiver, name) = split_last_segment(dotted);
                self.targets.insert(hash_name(None, name));
                if let Some(receiver) = receiver.filter(|receiver| *receiver != b"self") {
                    self.targets
                        .extend([split_last_segment(receiver).1, b""].map(|it| hash_name(Some(it), name)));
                }
            }
            LineTarget::SetattrReceiver(receiver) => {
                self.targets.insert(hash_name(Some(split_last_segment(receiver).1), ANY_NAME.as_bytes()));
            }
        });
    }
}

impl PackageIndex {
    fn new(files: Vec<PathBuf>) -> Self {
        let mut files_by_module_name = FilesByName::default();
        for (position, path) in files.iter().enumerate() {
            let stem =
                path.file_stem().filter(|stem| *stem != "__init__").or_else(|| path.parent()?.file_name());
            let name = stem.unwrap_or_default().to_string_lossy();
            files_by_module_name.entry(name.into()).or_default().push(position);
        }
        Self { names: SharedScan::from_ranges(files.len()), files, files_by_module_name }
    }

    fn iter_files<'a>(&'a self, positions: Option<&'a Vec<usize>>) -> impl Iterator<Item = &'a Path> {
        let positions = positions.filter(|positions| positions.len() <= MAX_DEFINITION_SITES);
        positions.into_iter().flatten().map(|&position| self.files[position].as_path())
    }
}

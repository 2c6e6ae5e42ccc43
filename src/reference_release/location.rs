//! Pairs the modules of a reference with those of the checked package, wherever each is unpacked.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub(super) struct ModuleLocation {
    /// Absolute.
    pub path: PathBuf,
    /// The outermost directory that has an `__init__`, if the file is in a package.
    package: Option<PathBuf>,
    /// The number of components of `path` below the package, or else below the root of the search.
    depth: usize,
}

pub(super) fn has_init_file(directory: &Path) -> bool {
    ["__init__.py", "__init__.pyi"].iter().any(|name| directory.join(name).is_file())
}

impl ModuleLocation {
    pub fn new(path: PathBuf, root: &Path, is_package: impl Fn(&Path) -> bool) -> Self {
        let package = path.ancestors().skip(1).take_while(|directory| is_package(directory)).last();
        let depth = path.strip_prefix(package.unwrap_or(root)).map_or(1, |relative| relative.iter().count());
        Self { package: package.map(Path::to_path_buf), depth, path }
    }

    pub fn from_checked_file(path: &Path) -> Self {
        Self::new(path.into(), path.parent().unwrap_or(path), has_init_file)
    }

    pub fn get_package_name(&self) -> Option<&OsStr> {
        self.package.as_ref()?.file_name()
    }

    pub fn is_init_file(&self) -> bool {
        self.path.file_stem().is_some_and(|stem| stem == "__init__")
    }

    /// Whether a package named `name` is directly in this module's package, or on the path to this module.
    pub fn has_subpackage(&self, name: &OsStr) -> bool {
        self.path.iter().rev().take(self.depth).any(|component| component == name)
            || self.package.as_ref().is_some_and(|package| has_init_file(&package.join(name)))
    }

    /// How many final components this path shares with that of `checked`, if the two can be the same module.
    pub fn compare_with(&self, checked: &Self) -> Option<usize> {
        let pairs = self.path.iter().rev().zip(checked.path.iter().rev());
        let shared_count = pairs.take_while(|(own, other)| own == other).count();
        let is_same_module = match (self.get_package_name(), &checked.package) {
            // One is a subpackage of the other, or both are the whole package and one was renamed.
            (Some(name), Some(_)) => {
                shared_count > self.depth.min(checked.depth)
                    || shared_count == self.depth
                        && shared_count == checked.depth
                        && !checked.has_subpackage(name)
            }
            (None, Some(_)) => shared_count >= self.depth.min(checked.depth + 1),
            (_, None) => shared_count >= self.depth.min(checked.depth),
        };
        is_same_module.then_some(shared_count)
    }
}

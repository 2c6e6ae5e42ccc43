//! What a text search finds in all the files of a package.
//! They are read once, when a fix first depends on it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::{ProjectIndex, SemanticModel};
use crate::intact_regex::IntactRegexIndex;
use crate::shared_scan::SharedScan;
use crate::syntax::is_word_byte;

/// The size of the largest package that a limited search reads.
const MAX_LIMITED_FILES: usize = 50;

pub(super) type PackageTextScan = SharedScan<PathBuf, PackageText>;

#[derive(Debug, Default)]
pub struct PackageText {
    pub intact_regexes: IntactRegexIndex,
    /// A prefilter: for each name, the files that may read the docstring of a definition with that name.
    pub(super) docstring_readers: FxHashMap<Box<[u8]>, Vec<PathBuf>>,
}

impl ProjectIndex {
    /// For a run that applies no fixes.
    /// The search affects only fixes, and adds a fifth to the time of a check.
    pub fn limit_package_search(&self) {
        self.is_package_search_limited.store(true, Ordering::Relaxed);
    }
}

impl<'a> SemanticModel<'a> {
    /// For the package of `file`; else for its directory.
    pub fn get_package_text(&self, file: &Path) -> &'a PackageText {
        let resolver = &self.index.resolver;
        let create_scan = |_: &OsString| {
            let is_limited = self.index.is_package_search_limited.load(Ordering::Relaxed);
            let max_count = if is_limited { MAX_LIMITED_FILES } else { usize::MAX };
            let files =
                Some(self.list_package_files_up_to(file, max_count)).filter(|files| files.len() <= max_count);
            Box::new(SharedScan::new(files.unwrap_or_default()))
        };
        let scan = self.index.package_texts.insert(self.find_search_root(file), create_scan);
        let search_file = |path: &PathBuf| {
            PackageText::from_file(path, &resolver.files.read_bytes(path).unwrap_or_default())
        };
        scan.get_or_compute(search_file, PackageText::merge_text)
    }
}

impl PackageText {
    fn from_file(path: &Path, bytes: &[u8]) -> Self {
        let mut names = find_read_names(bytes);
        if !names.is_empty() {
            names.sort_unstable();
            // `import run as main` makes `main.__doc__` the docstring of `run`.
            let is_read =
                |offset: &usize| names.binary_search(&get_next_name(&bytes[offset + " as ".len()..])).is_ok();
            let aliased = memmem::find_iter(bytes, " as ")
                .filter(is_read)
                .map(|offset| get_previous_name(&bytes[..offset]));
            names.extend(aliased.collect::<Vec<_>>());
        }
        Self {
            intact_regexes: IntactRegexIndex::from_bytes(bytes),
            docstring_readers: names.into_iter().map(|name| (name.into(), vec![path.into()])).collect(),
        }
    }

    fn merge_text(&mut self, other: Self) {
        self.intact_regexes.merge_index(&other.intact_regexes);
        for (name, paths) in other.docstring_readers {
            self.docstring_readers.entry(name).or_default().extend(paths);
        }
    }
}

/// The `name` of each `name.__doc__`, `getattr(name, "__doc__")` and `getdoc(name)`.
fn find_read_names(bytes: &[u8]) -> Vec<&[u8]> {
    const MAX_ARGUMENT_BYTES: usize = 200;
    let attributes = memmem::find_iter(bytes, "__doc__").map(|offset| {
        let separator_length =
            bytes[..offset].iter().rev().take_while(|byte| b".,\"' ".contains(byte)).count();
        get_previous_name(&bytes[..offset - separator_length])
    });
    let calls = memmem::find_iter(bytes, "getdoc(").filter_map(|offset| {
        let length = bytes[offset..].iter().take(MAX_ARGUMENT_BYTES).position(|&byte| byte == b')')?;
        Some(get_previous_name(bytes[..offset + length].trim_ascii_end()))
    });
    attributes.chain(calls).collect()
}

fn get_previous_name(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len() - bytes.iter().rev().take_while(|&&byte| is_word_byte(byte)).count()..]
}

fn get_next_name(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|&&byte| is_word_byte(byte)).count()]
}

//! The intact text of all the files of a run, so that one language can repair another.

use std::path::PathBuf;

use crate::document::{is_supported_text_file, parse_document};
use crate::go_fmt::OriginalTextIndex;
use crate::intact_regex::IntactRegexIndex;
use crate::shared_scan::SharedScan;
use crate::source::read_bytes;

/// Each index is built when the first damage of its kind is found, and so before any is repaired.
/// A file that cannot be read is skipped here, and reported when it is checked.
#[derive(Debug)]
pub struct CheckedFiles {
    original_text: SharedScan<PathBuf, OriginalTextIndex>,
    regexes: SharedScan<PathBuf, IntactRegexIndex>,
}

impl CheckedFiles {
    /// `None` if all of `paths` are Python: each file then has the copies of its own descriptions.
    pub fn new<'a>(paths: impl Iterator<Item = &'a PathBuf> + Clone) -> Option<Self> {
        paths.clone().any(|path| is_supported_text_file(path)).then(|| Self {
            original_text: SharedScan::new(paths.clone().cloned()),
            regexes: SharedScan::new(paths.cloned()),
        })
    }

    pub fn get_original_text(&self) -> &OriginalTextIndex {
        let index_file = |path: &PathBuf| {
            let bytes = read_bytes(path).ok().filter(|bytes| memchr::memchr(b'%', bytes).is_some())?;
            Some(OriginalTextIndex::from_document(&*parse_document(path, bytes)?, false))
        };
        self.original_text
            .get_or_compute(|path| index_file(path).unwrap_or_default(), |all, part| all.merge_index(&part))
    }

    pub fn get_intact_regexes(&self) -> &IntactRegexIndex {
        let index_file = |path: &PathBuf| IntactRegexIndex::from_bytes(&read_bytes(path).unwrap_or_default());
        self.regexes.get_or_compute(index_file, |all, part| all.merge_index(&part))
    }
}

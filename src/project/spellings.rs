//! The spellings that a file and its package contain, which corroborate the repair of a damaged word.
//!
//! They come from all of the text, documentation included, so they are not facts about the code.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::Project;
use crate::files::SharedMap;
use crate::semantic::SemanticModel;
use crate::shared_scan::SharedScan;
use crate::source::{Lanes, SourceFile, expand_to_run, find_offsets, is_word_character};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpellingKind {
    /// Words with an underscore, compared without letter case.
    SnakeCase,
    /// Uppercase words that are assigned or quoted.
    Constant,
}

/// By root directory, and by extension for files that are not Python.
pub(super) type SpellingCache = SharedMap<
    (PathBuf, Option<OsString>, SpellingKind),
    Box<(Vec<PathBuf>, SharedScan<Range<usize>, SpellingSet>)>,
>;

#[derive(Default)]
pub(super) struct SpellingSet(FxHashSet<Box<str>>);

impl SpellingSet {
    fn add_text(&mut self, text: &str, kind: SpellingKind) {
        let mut end = 0;
        let mut lowercase = String::new();
        let add_word = |offset: usize| {
            if offset < end {
                return;
            }
            let range = expand_to_run(text, offset, is_word_character);
            end = range.end;
            let (before, mut word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
            let is_intact = match kind {
                SpellingKind::SnakeCase => {
                    word.clone_into(&mut lowercase);
                    lowercase.make_ascii_lowercase();
                    word = &lowercase;
                    // Part of a damaged word shows nothing.
                    !before.ends_with('*') && !after.starts_with('*')
                }
                SpellingKind::Constant => {
                    let is_quoted =
                        before.ends_with(['"', '\'', '`']) && after.starts_with(['"', '\'', '`', '\\']);
                    offset == range.start && (is_quoted || after.trim_start_matches(' ').starts_with('='))
                }
            };
            if is_intact && !self.0.contains(word) {
                self.0.insert(word.into());
            }
        };
        match kind {
            SpellingKind::SnakeCase => memchr::memchr_iter(b'_', text.as_bytes()).for_each(add_word),
            SpellingKind::Constant => iter_uppercase_runs(text).for_each(add_word),
        }
    }

    fn contains(&self, word: &str, kind: SpellingKind) -> bool {
        match kind {
            SpellingKind::SnakeCase => self.0.contains(&*word.to_ascii_lowercase()),
            SpellingKind::Constant => self.0.contains(word),
        }
    }
}

/// The spellings of one kind. The file is searched on first use, and the package only if the file lacks a word.
pub struct KnownSpellings<'a> {
    project: &'a Project,
    /// `None` for a file that is not Python.
    semantic: Option<&'a SemanticModel<'a>>,
    source: &'a SourceFile,
    kind: SpellingKind,
    in_file: OnceCell<SpellingSet>,
    in_package: OnceCell<&'a SpellingSet>,
}

impl<'a> KnownSpellings<'a> {
    pub fn new(
        project: &'a Project,
        semantic: Option<&'a SemanticModel<'a>>,
        source: &'a SourceFile,
        kind: SpellingKind,
    ) -> Self {
        Self { project, semantic, source, kind, in_file: OnceCell::new(), in_package: OnceCell::new() }
    }

    pub fn is_in_file(&self, word: &str) -> bool {
        let spellings = self.in_file.get_or_init(|| {
            let mut spellings = SpellingSet::default();
            spellings.add_text(self.source.get_text(), self.kind);
            spellings
        });
        spellings.contains(word, self.kind)
    }

    pub fn contains(&self, word: &str) -> bool {
        self.is_in_file(word) || self.in_package.get_or_init(|| self.scan_package()).contains(word, self.kind)
    }

    /// For a Python file, reads its top-level package. For another file, reads those of its type in its directory.
    fn scan_package(&self) -> &'a SpellingSet {
        let (path, resolver) = (self.source.get_path(), &self.project.get_index().resolver);
        let directory = path.parent().unwrap_or(path);
        let key = match self.semantic {
            Some(_) => (resolver.find_top_package(path).unwrap_or_else(|| directory.into()), None, self.kind),
            None => (directory.into(), Some(path.extension().unwrap_or_default().into()), self.kind),
        };
        let (paths, scan) = self.project.spellings.insert(key, |_| {
            let list_siblings = || {
                let paths =
                    resolver.files.list_directory(directory).iter().map(|entry| directory.join(&entry.name));
                paths.filter(|sibling| sibling.extension() == path.extension()).collect()
            };
            let paths =
                self.semantic.map_or_else(list_siblings, |semantic| semantic.list_package_files(path));
            let scan = SharedScan::from_ranges(paths.len());
            Box::new((paths, scan))
        });
        let read_files = |indexes: &Range<usize>| {
            let mut spellings = SpellingSet::default();
            for bytes in paths[indexes.clone()].iter().filter_map(|path| resolver.files.read_bytes(path)) {
                spellings.add_text(str::from_utf8(&bytes).unwrap_or_default(), self.kind);
            }
            spellings
        };
        scan.get_or_compute(read_files, |all, part| all.0.extend(part.0))
    }
}

/// The start of each run of two or more ASCII uppercase letters.
fn iter_uppercase_runs(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let is_uppercase = |lanes: Lanes| lanes.is_in(b'A'..=b'Z');
    let first = bytes.first_chunk::<2>().filter(|pair| pair.iter().all(u8::is_ascii_uppercase)).map(|_| 0);
    let offsets = find_offsets(bytes, move |window| {
        !is_uppercase(window.get_lanes(0))
            & is_uppercase(window.get_lanes(1))
            & is_uppercase(window.get_lanes(2))
    });
    first.into_iter().chain(offsets.map(|offset| offset + 1))
}

#[cfg(test)]
mod tests {
    use super::iter_uppercase_runs;

    proptest::proptest! {
        #[test]
        fn uppercase_runs_equal_regex_matches(text in "[AZaz@\\[_ Éà]{0,40}") {
            let regex = regex::Regex::new("[A-Z]{2,}").unwrap();
            let expected: Vec<usize> = regex.find_iter(&text).map(|found| found.start()).collect();
            assert_eq!(iter_uppercase_runs(&text).collect::<Vec<_>>(), expected);
        }
    }
}

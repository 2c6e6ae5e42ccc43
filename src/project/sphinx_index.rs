//! The objects that a project's Sphinx sources define by a directive.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::docstring::references::collect_directive_objects;
use crate::files::FileCache;
use crate::source::SourceFile;

/// The repository of `libs/core/src/package` is three levels above the package's parent.
const MAX_ANCESTOR_COUNT: usize = 4;
const SOURCE_EXTENSIONS: [&str; 4] = [".rst", ".md", ".txt", ".inc"];
const EXCLUDED_DIRECTORIES: [&str; 3] = ["_build", "build", "node_modules"];

#[derive(Debug, Default)]
pub struct SphinxIndex {
    /// The last segment, and the last two segments, of each object's name. The sources may document
    /// an object under any module that exports it.
    name_suffixes: FxHashSet<String>,
}

impl SphinxIndex {
    /// Reads the documentation directories of the project whose packages are in `import_root`.
    pub(super) fn build(files: &FileCache, import_root: &Path) -> Self {
        let mut index = Self::default();
        let mut directories = find_source_directories(files, import_root);
        while let Some(directory) = directories.pop() {
            for entry in files.list_directory(&directory).iter().filter(|entry| !entry.name.starts_with('.'))
            {
                if !entry.is_directory
                    && SOURCE_EXTENSIONS.iter().any(|extension| entry.name.ends_with(extension))
                {
                    index.add_source(files, &directory.join(&entry.name));
                } else if entry.is_directory
                    && !entry.is_symlink
                    && !EXCLUDED_DIRECTORIES.contains(&&*entry.name)
                {
                    directories.push(directory.join(&entry.name));
                }
            }
        }
        index
    }

    fn add_source(&mut self, files: &FileCache, path: &Path) {
        let source = files.read_bytes(path).and_then(|bytes| SourceFile::decode_utf8(path, bytes).ok());
        for name in source.iter().flat_map(|source| collect_directive_objects(source.get_text())) {
            self.name_suffixes.extend([1, 2].map(|count| get_last_segments(&name, count).to_owned()));
        }
    }

    pub fn defines_object(&self, dotted_name: &str) -> bool {
        self.name_suffixes.contains(get_last_segments(dotted_name, 2))
    }
}

fn get_last_segments(dotted_name: &str, count: usize) -> &str {
    dotted_name.rmatch_indices('.').nth(count - 1).map_or(dotted_name, |(index, _)| &dotted_name[index + 1..])
}

/// The documentation directories in `import_root` and in the project roots above it.
fn find_source_directories(files: &FileCache, import_root: &Path) -> Vec<PathBuf> {
    let is_sphinx_root = |directory: &Path| {
        let listing = files.list_directory(directory);
        listing.has_file("conf.py") && listing.has_file("index.rst")
    };
    let mut directories = Vec::new();
    for ancestor in
        import_root.ancestors().take(MAX_ANCESTOR_COUNT).take_while(|path| !path.ends_with("site-packages"))
    {
        let listing = files.list_directory(ancestor);
        let has_entry = |name: &str| listing.find_entry(name).is_some();
        if ancestor == import_root
            || [".git", "pyproject.toml", "setup.py", "setup.cfg"].into_iter().any(has_entry)
        {
            for entry in listing.iter().filter(|entry| entry.is_directory && !entry.name.starts_with('.')) {
                let child = ancestor.join(&entry.name);
                let has_source_name =
                    ["doc", "docs", "documentation"].iter().any(|name| entry.name.eq_ignore_ascii_case(name));
                if has_source_name || is_sphinx_root(&child) || is_sphinx_root(&child.join("source")) {
                    directories.push(child);
                }
            }
        }
        if has_entry(".git") {
            break;
        }
    }
    directories
}

//! The one cache of imported Python files and directory listings, shared by all threads.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use once_map::OnceMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::source::{self, SourceFile};
use crate::syntax::ParsedModule;

/// The source text that the cache may always retain. An SDK's examples import nearly all of its files.
const MIN_CAPACITY_BYTES: usize = 3 << 20;
/// The capacity grows to hold this many of the largest file, since large files are imported most often.
const LARGEST_FILE_COUNT: usize = 4;
const MAX_CAPACITY_BYTES: usize = 32 << 20;

/// A map that threads share. A value is computed once, and must not depend on its own key.
pub type SharedMap<K, V> = OnceMap<K, V, FxBuildHasher>;

/// Paths are keyed by their bytes, which hash much faster than their components.
#[derive(Default)]
pub struct FileCache {
    modules: Mutex<ModuleCache>,
    directories: SharedMap<OsString, Box<Listing>>,
    overlay: Arc<Overlay>,
}

/// The differences from the disk that make a [`FileCache`] show another version of the files.
#[derive(Default)]
pub struct Overlay {
    /// `None` hides a file or a directory.
    contents: FxHashMap<PathBuf, Option<Vec<u8>>>,
    /// By directory and name: whether the entry is a directory, or `None` if it is hidden.
    entries: FxHashMap<PathBuf, BTreeMap<String, Option<bool>>>,
}

impl Overlay {
    pub fn new(contents: FxHashMap<PathBuf, Option<Vec<u8>>>) -> Self {
        let mut entries: FxHashMap<PathBuf, BTreeMap<String, Option<bool>>> = FxHashMap::default();
        for (path, content) in &contents {
            // The directories of a restored file may have been deleted too.
            let ancestors = path.ancestors().take(if content.is_some() { usize::MAX } else { 1 });
            for (depth, ancestor) in ancestors.enumerate() {
                let Some((directory, name)) = ancestor.parent().zip(ancestor.file_name()) else { break };
                let is_directory = content.as_ref().map(|_| depth > 0);
                let entry = entries
                    .entry(directory.into())
                    .or_default()
                    .entry(name.to_string_lossy().into())
                    .or_default();
                *entry = entry.or(is_directory);
            }
        }
        Self { contents, entries }
    }

    pub fn is_empty(&self) -> bool {
        self.contents.is_empty()
    }

    /// `None` if the file on disk applies, and `Some(None)` if it is hidden.
    pub fn get_content(&self, path: &Path) -> Option<Option<&[u8]>> {
        self.contents.get(path).map(Option::as_deref)
    }
}

#[derive(Default)]
struct ModuleCache {
    entries: FxHashMap<OsString, CacheEntry>,
    retained_bytes: usize,
    largest_length: usize,
    access_count: u64,
}

#[derive(Default)]
struct CacheEntry {
    module: Arc<OnceLock<Option<Arc<ParsedModule>>>>,
    last_access: u64,
}

/// The entries of a directory, sorted by name. It is empty if the directory cannot be read.
#[derive(Debug, Default)]
pub struct Listing(Vec<DirectoryEntry>);

#[derive(Debug)]
pub struct DirectoryEntry {
    pub name: String,
    pub is_directory: bool,
    pub is_symlink: bool,
    is_regular_file: bool,
}

impl FileCache {
    pub fn with_overlay(overlay: Arc<Overlay>) -> Self {
        Self { overlay, ..Self::default() }
    }

    /// The Python file at an absolute path; `None` if it cannot be read or scanned.
    /// A later call may return another instance, so keep this one where identity matters.
    pub fn load_module(&self, path: &Path) -> Option<Arc<ParsedModule>> {
        let lock = || self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = lock().access_entry(path);
        let read = || {
            let module = Arc::new(self.read_module(path)?);
            lock().retain_bytes(module.get_text().len());
            Some(module)
        };
        cell.get_or_init(read).clone()
    }

    /// As [`Self::load_module`], for files of which many have one importer: the first call caches nothing.
    pub fn load_module_retaining_on_reuse(&self, path: &Path) -> Option<Arc<ParsedModule>> {
        let mut cache = self.modules.lock().unwrap_or_else(PoisonError::into_inner);
        let is_first_use = !cache.entries.contains_key(path.as_os_str());
        cache.access_entry(path);
        drop(cache);
        if is_first_use { self.read_module(path).map(Arc::new) } else { self.load_module(path) }
    }

    /// The Python file at an absolute path, uncached.
    pub fn read_module(&self, path: &Path) -> Option<ParsedModule> {
        let source = SourceFile::decode_python(path, self.read_bytes(path)?).ok()?;
        ParsedModule::parse(Arc::new(source)).ok()
    }

    /// The content of a file, uncached.
    pub fn read_bytes(&self, path: &Path) -> Option<Vec<u8>> {
        match self.overlay.get_content(path) {
            Some(content) => content.map(Vec::from),
            None if self.is_listed_as_regular_file(path) => source::read_regular_file(path).ok(),
            None => source::read_bytes(path).ok(),
        }
    }

    /// Saves a `stat` where the directory has been listed already.
    fn is_listed_as_regular_file(&self, path: &Path) -> bool {
        let find_entry =
            || self.directories.get(path.parent()?.as_os_str())?.find_entry(path.file_name()?.to_str()?);
        find_entry().is_some_and(|entry| entry.is_regular_file)
    }

    pub fn list_directory(&self, directory: &Path) -> &Listing {
        let read = |_: &OsString| Box::new(Listing::read(directory, &self.overlay));
        self.directories
            .get(directory.as_os_str())
            .unwrap_or_else(|| self.directories.insert(directory.into(), read))
    }
}

impl ModuleCache {
    fn access_entry(&mut self, path: &Path) -> Arc<OnceLock<Option<Arc<ParsedModule>>>> {
        self.access_count += 1;
        let entry = match self.entries.get_mut(path.as_os_str()) {
            Some(entry) => entry,
            None => self.entries.entry(path.into()).or_default(),
        };
        entry.last_access = self.access_count;
        entry.module.clone()
    }

    /// Past the limit, drops the files that were used least recently, until a quarter is free.
    fn retain_bytes(&mut self, length: usize) {
        self.largest_length = self.largest_length.max(length);
        let capacity =
            (LARGEST_FILE_COUNT * self.largest_length).clamp(MIN_CAPACITY_BYTES, MAX_CAPACITY_BYTES);
        if self.retained_bytes + length > capacity {
            let get_length = |entry: &CacheEntry| Some(entry.module.get()?.as_ref()?.get_text().len());
            let mut loaded: Vec<_> = self
                .entries
                .values()
                .filter_map(|entry| Some((entry.last_access, get_length(entry)?)))
                .collect();
            loaded.sort_unstable();
            self.retained_bytes = loaded.iter().map(|(_, length)| length).sum();
            let mut last_dropped_access = 0;
            for (access, loaded_length) in loaded {
                if self.retained_bytes + length <= capacity / 4 * 3 {
                    break;
                }
                (last_dropped_access, self.retained_bytes) = (access, self.retained_bytes - loaded_length);
            }
            self.entries.retain(|_, entry| entry.last_access > last_dropped_access);
        }
        self.retained_bytes += length;
    }
}

impl Listing {
    fn read(directory: &Path, overlay: &Overlay) -> Self {
        let convert = |entry: std::fs::DirEntry| {
            let file_type = entry.file_type().ok()?;
            let is_symlink = file_type.is_symlink();
            let is_directory = if is_symlink { entry.path().is_dir() } else { file_type.is_dir() };
            Some(DirectoryEntry {
                name: entry.file_name().into_string().ok()?,
                is_directory,
                is_symlink,
                is_regular_file: file_type.is_file(),
            })
        };
        let mut entries: Vec<_> =
            directory.read_dir().into_iter().flatten().flatten().filter_map(convert).collect();
        if let Some(changes) = overlay.entries.get(directory) {
            entries.retain(|entry| !changes.contains_key(&entry.name));
            entries.extend(changes.iter().filter_map(|(name, &is_directory)| {
                Some(DirectoryEntry {
                    name: name.clone(),
                    is_directory: is_directory?,
                    is_symlink: false,
                    is_regular_file: false,
                })
            }));
        }
        entries.sort_unstable_by(|left, right| left.name.cmp(&right.name));
        Self(entries)
    }

    pub fn iter(&self) -> impl Iterator<Item = &DirectoryEntry> {
        self.0.iter()
    }

    pub fn iter_with_prefix<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a DirectoryEntry> {
        let rest = &self.0[self.0.partition_point(|entry| entry.name.as_str() < prefix)..];
        rest.iter().take_while(move |entry| entry.name.starts_with(prefix))
    }

    pub fn find_entry(&self, name: &str) -> Option<&DirectoryEntry> {
        self.0.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|index| &self.0[index])
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.find_entry(name).is_some_and(|entry| !entry.is_directory)
    }

    pub fn has_directory(&self, name: &str) -> bool {
        self.find_entry(name).is_some_and(|entry| entry.is_directory)
    }
}

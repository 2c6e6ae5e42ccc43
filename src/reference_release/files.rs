//! The files of a reference: a directory, one file, or a wheel or an sdist that is read in memory.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use flate2::read::MultiGzDecoder;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};
use zip::ZipArchive;

use super::ReferenceErrorKind as ErrorKind;
use crate::document::{is_python_file, is_supported_text_file};
use crate::source::{MAX_FILE_BYTES, ReadError, read_bytes};

/// The limit on an archive, and on its content once unpacked.
pub const MAX_ARCHIVE_BYTES: u64 = 2 << 30;

/// Each thread reads through its own clone.
#[derive(Clone)]
pub(super) enum FileReader {
    Directory(PathBuf),
    Zip(ZipArchive<Cursor<Arc<[u8]>>>),
    Tar(Arc<FxHashMap<PathBuf, Vec<u8>>>),
}

pub(super) struct ReferenceFiles {
    pub reader: FileReader,
    /// The directory or the archive that `names` are relative to.
    pub root: PathBuf,
    pub names: Vec<PathBuf>,
}

fn is_source_file(path: &Path) -> bool {
    is_python_file(path) || is_supported_text_file(path)
}

impl ReferenceFiles {
    pub fn open(path: &Path) -> Result<Self, ErrorKind> {
        let path = std::path::absolute(path)?;
        let metadata = path.metadata()?;
        if metadata.is_dir() {
            return Ok(Self {
                names: list_directory(&path)?,
                reader: FileReader::Directory(path.clone()),
                root: path,
            });
        }
        let (Some(directory), Some(name), true) = (path.parent(), path.file_name(), metadata.is_file())
        else {
            return Err(ErrorKind::NotAFile);
        };
        if is_source_file(&path) {
            let reader = FileReader::Directory(directory.into());
            return Ok(Self { reader, root: directory.into(), names: vec![name.into()] });
        }
        if metadata.len() > MAX_ARCHIVE_BYTES {
            return Err(ErrorKind::TooLarge);
        }
        let is_tar = path.extension().is_some_and(|extension| extension == "gz" || extension == "tgz");
        let (reader, names) = if is_tar { open_tar(&path)? } else { open_zip(&path)? };
        Ok(Self { reader, root: path, names })
    }
}

fn list_directory(root: &Path) -> Result<Vec<PathBuf>, ErrorKind> {
    let is_included = |entry: &DirEntry| {
        entry.depth() == 0
            || !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "node_modules"
    };
    let mut names = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_included) {
        let entry = entry?;
        if entry.file_type().is_file() && is_source_file(entry.path()) {
            names.extend(entry.path().strip_prefix(root).map(Path::to_path_buf));
        }
    }
    Ok(names)
}

fn open_zip(path: &Path) -> Result<(FileReader, Vec<PathBuf>), ErrorKind> {
    let mut archive = ZipArchive::new(Cursor::new(fs::read(path)?.into()))?;
    let (mut names, mut unpacked_bytes) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        if let Some(name) = member.enclosed_name().filter(|name| is_source_file(name)) {
            unpacked_bytes = unpacked_bytes.saturating_add(member.size());
            names.push(name);
        }
    }
    if unpacked_bytes > MAX_ARCHIVE_BYTES {
        Err(ErrorKind::TooLarge)
    } else {
        Ok((FileReader::Zip(archive), names))
    }
}

fn open_tar(path: &Path) -> Result<(FileReader, Vec<PathBuf>), ErrorKind> {
    let mut stream = MultiGzDecoder::new(File::open(path)?).take(MAX_ARCHIVE_BYTES + 1);
    let mut contents = FxHashMap::default();
    let mut archive = tar::Archive::new(&mut stream);
    for entry in archive.entries().map_err(ErrorKind::InvalidTar)? {
        let mut entry = entry.map_err(ErrorKind::InvalidTar)?;
        if entry.raw_file_position().saturating_add(entry.size()) > MAX_ARCHIVE_BYTES {
            return Err(ErrorKind::TooLarge);
        }
        let name = entry.path().map_err(ErrorKind::InvalidTar)?;
        let name: PathBuf = name.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        if entry.header().entry_type().is_file() && is_source_file(&name) {
            let size = entry.size();
            let bytes = read_member(&name, &mut entry, size)?;
            contents.insert(name, bytes);
        }
    }
    // The checksum is at the end of the stream.
    io::copy(&mut stream, &mut io::sink()).map_err(ErrorKind::InvalidTar)?;
    let mut names: Vec<_> = contents.keys().cloned().collect();
    names.sort_unstable();
    Ok((FileReader::Tar(Arc::new(contents)), names))
}

fn read_member(name: &Path, member: impl Read, size: u64) -> Result<Vec<u8>, ErrorKind> {
    if size > MAX_FILE_BYTES {
        return Err(ErrorKind::UnreadableFile { name: name.into(), error: ReadError::TooLarge });
    }
    // Reading one byte past the declared size verifies the checksum, and detects a false size.
    let mut bytes = Vec::with_capacity(size as usize);
    match member.take(size + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 == size => Ok(bytes),
        result => {
            let error = result.err().unwrap_or_else(|| io::Error::other("its size is not as declared"));
            Err(ErrorKind::CorruptMember { name: name.into(), error })
        }
    }
}

impl FileReader {
    pub fn read_file(&mut self, name: &Path) -> Result<Vec<u8>, ErrorKind> {
        match self {
            Self::Directory(root) => read_bytes(&root.join(name))
                .map_err(|error| ErrorKind::UnreadableFile { name: name.into(), error }),
            Self::Zip(archive) => {
                let member = archive.by_path(name)?;
                let size = member.size();
                read_member(name, member, size)
            }
            Self::Tar(contents) => Ok(contents[name].clone()),
        }
    }
}

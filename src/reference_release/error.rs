//! Why a reference cannot be used.

use std::io;
use std::path::PathBuf;

use zip::result::ZipError;

use super::files::MAX_ARCHIVE_BYTES;
use crate::source::ReadError;

#[derive(Debug, thiserror::Error)]
#[error("reference {}: {kind}", .path.display())]
pub struct ReferenceError {
    pub path: PathBuf,
    pub kind: ReferenceErrorKind,
}

#[derive(Debug, thiserror::Error)]
pub enum ReferenceErrorKind {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Walk(#[from] walkdir::Error),
    #[error("not a directory or a regular file")]
    NotAFile,
    #[error("not a directory, a source file, an sdist or a readable wheel ({0})")]
    InvalidZip(#[from] ZipError),
    #[error("not a readable sdist ({0})")]
    InvalidTar(io::Error),
    #[error("the archive unpacks to more than the limit of {} GiB", MAX_ARCHIVE_BYTES >> 30)]
    TooLarge,
    #[error("{}: {error}", .name.display())]
    UnreadableFile { name: PathBuf, error: ReadError },
    #[error("{}: corrupt ({error})", .name.display())]
    CorruptMember { name: PathBuf, error: io::Error },
    #[error("it holds no Python file")]
    NoSourceFiles,
    #[error("not a release of the checked package; it has {shared_count} of its {checked_count} modules")]
    Unrelated { shared_count: usize, checked_count: usize },
}

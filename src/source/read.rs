//! Reads a file's bytes with few system calls, which on small files are a third of a run.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Encoding;

pub const MAX_FILE_BYTES: u64 = 100 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a regular file")]
    NotAFile,
    #[error("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("declares the unsupported encoding \"{0}\"")]
    UnknownEncoding(String),
    #[error("line {line} is not valid {}; save the file as UTF-8", .encoding.get_name())]
    Undecodable { encoding: Encoding, line: usize },
    #[error("line {line} contains a NUL byte; if the file is UTF-16, save it as UTF-8")]
    NulByte { line: usize },
    #[error("not a valid Jupyter notebook (nbformat 4): {0}")]
    InvalidNotebook(serde_json::Error),
}

/// The bytes of a regular file within the size limit. A FIFO is not opened, since that blocks.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, ReadError> {
    if !path.metadata()?.is_file() {
        return Err(ReadError::NotAFile);
    }
    read_regular_file(path)
}

/// As [`read_bytes`], for a `path` that a directory listing has shown to be a regular file.
pub fn read_regular_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // The limit saves the `read` call that would only find the end of the file.
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! Replaces a file atomically: after any failure it has either its old or its new content.

mod signals;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use signals::SignalGuard;
use tempfile::NamedTempFile;

use crate::paths;
use crate::source::{ReadError, read_bytes};

const TEMPORARY_PREFIX: &str = ".doclint-";
const TEMPORARY_SUFFIX: &str = ".tmp";
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("it changed during the run")]
    ConcurrentChange,
    #[error("the file is read-only")]
    ReadOnly,
    #[error("its owner cannot be preserved: {0}")]
    Owner(io::Error),
    #[error("another program has locked it")]
    Locked,
}

/// Whether `path` is a temporary file, which a killed run may leave behind.
pub fn is_temporary_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// Writes `new_bytes` to a file that must still contain `old_bytes`.
pub fn replace_file(path: &Path, old_bytes: &[u8], new_bytes: &[u8]) -> Result<(), WriteError> {
    write_and_rename(path, new_bytes, |path| {
        let current_bytes = read_bytes(path)?;
        // Another run that applied the same fix is not a conflict.
        let is_expected = current_bytes == old_bytes || current_bytes == new_bytes;
        is_expected.then_some(()).ok_or(WriteError::ConcurrentChange)
    })
}

/// Creates a file, or replaces it whatever it contains.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    write_and_rename(path, bytes, |_| Ok(()))
}

fn write_and_rename(
    path: &Path,
    bytes: &[u8],
    verify_original: impl Fn(&Path) -> Result<(), WriteError>,
) -> Result<(), WriteError> {
    let path = paths::resolve_links(path);
    let original = open_original(&path)?;
    let _signal_guard = SignalGuard::acquire().ok_or(io::Error::from(io::ErrorKind::Interrupted))?;
    let mut temporary_file = create_temporary_file(&path, original.is_some())?;
    temporary_file.as_file_mut().write_all(bytes)?;
    if let Some(original) = &original {
        copy_attributes(original, temporary_file.as_file())?;
    }
    temporary_file.as_file().sync_all()?;
    // On Windows a lock would block the verification, and an open file the rename.
    let _lock = original.filter(|_| !cfg!(windows)).map(lock_file).transpose()?;
    verify_original(&path)?;
    temporary_file.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}

/// A rename needs no write permission on the file, so that permission is tested here.
fn open_original(path: &Path) -> Result<Option<File>, WriteError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
        Ok(metadata) if !metadata.is_file() => Err(ReadError::NotAFile.into()),
        Ok(metadata) if metadata.permissions().readonly() => Err(WriteError::ReadOnly),
        Ok(_) => Ok(Some(File::options().write(true).open(path)?)),
    }
}

/// A replacement stays private until it has the original's mode; a new file follows the umask.
fn create_temporary_file(path: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    builder.make_in(path.parent().unwrap_or(path), |temporary_path| options.open(temporary_path))
}

fn copy_attributes(original: &File, temporary_file: &File) -> Result<(), WriteError> {
    let metadata = original.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        use xattr::FileExt;

        let created = temporary_file.metadata()?;
        if (created.uid(), created.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(temporary_file, Some(metadata.uid()), Some(metadata.gid())).map_err(WriteError::Owner)?;
        }
        // These hold access lists and labels. Only the system may set some, so a failure is expected.
        for name in original.list_xattr().into_iter().flatten() {
            if let Ok(Some(value)) = original.get_xattr(&name) {
                let _ = temporary_file.set_xattr(&name, &value);
            }
        }
    }
    // After the owner, since changing that clears the set-id bits.
    Ok(temporary_file.set_permissions(metadata.permissions())?)
}

/// Waits for other programs' locks, and keeps another run from renaming before this one does.
fn lock_file(file: File) -> Result<File, WriteError> {
    let start = Instant::now();
    // Any other error means a file system without locks.
    while has_posix_lock(&file) || matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        if start.elapsed() > LOCK_TIMEOUT {
            return Err(WriteError::Locked);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(file)
}

/// The lock is tested and not acquired: on BSD and NFS it would conflict with this process's `flock`.
#[cfg(unix)]
fn has_posix_lock(file: &File) -> bool {
    use rustix::process::{FlockType, fcntl_getlk};

    matches!(fcntl_getlk(file, &FlockType::WriteLock.into()), Ok(Some(_)))
}

#[cfg(not(unix))]
fn has_posix_lock(_: &File) -> bool {
    false
}

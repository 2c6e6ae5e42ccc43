//! Runs git's plumbing commands, which write neither the index nor the work tree.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::RevisionError;

const SUBMODULE_MODE: &str = "160000";

/// A file or submodule in a commit.
pub struct TreeEntry {
    pub path: PathBuf,
    pub object_id: String,
    pub is_submodule: bool,
}

/// The root of a work tree. All paths that its methods return are absolute.
pub struct Repository<'a>(pub &'a Path);

impl Repository<'_> {
    fn run_git(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, RevisionError> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(self.0);
        // A git hook inherits these variables, which would override the directory of a submodule.
        for variable in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(variable);
        }
        // A partial clone would otherwise use the network.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdin = child.stdin.take();
        let Output { status, stdout, stderr } = std::thread::scope(|scope| {
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })?;
        if status.success() {
            return Ok(stdout);
        }
        let message = String::from_utf8_lossy(&stderr).lines().next().unwrap_or_default().to_owned();
        Err(RevisionError::GitFailed { command: arguments[0].into(), message })
    }

    /// The object id of the commit that `revision` names.
    pub fn resolve_commit(&self, revision: &str) -> Result<String, RevisionError> {
        let commit = format!("{revision}^{{commit}}");
        match self.run_git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit], b"") {
            Ok(object_id) => Ok(String::from_utf8_lossy(&object_id).trim().into()),
            Err(RevisionError::GitFailed { .. }) => {
                let is_shallow =
                    self.run_git(&["rev-parse", "--is-shallow-repository"], b"")?.starts_with(b"true");
                let (revision, repository) = (revision.into(), self.0.into());
                Err(match is_shallow {
                    true => RevisionError::ShallowClone { revision, repository },
                    false => RevisionError::UnknownRevision { revision, repository },
                })
            }
            Err(error) => Err(error),
        }
    }

    /// The regular files and submodules of `commit`.
    pub fn list_tree(&self, commit: &str) -> Result<Vec<TreeEntry>, RevisionError> {
        let output = self.run_git(&["ls-tree", "-r", "-z", commit], b"")?;
        let parse_entry = |record: &[u8]| {
            let tab_offset = memchr::memchr(b'\t', record)?;
            let mut fields = str::from_utf8(&record[..tab_offset]).ok()?.split(' ');
            let (mode, object_id) = (fields.next()?, fields.nth(1)?.into());
            let entry = TreeEntry {
                path: self.parse_path(&record[tab_offset + 1..]),
                object_id,
                is_submodule: mode == SUBMODULE_MODE,
            };
            (mode.starts_with("100") || entry.is_submodule).then_some(entry)
        };
        Ok(output.split(|&byte| byte == 0).filter_map(parse_entry).collect())
    }

    /// A superset of the tracked paths whose content in the work tree differs from `commit`.
    pub fn list_changed_paths(&self, commit: &str) -> Result<Vec<PathBuf>, RevisionError> {
        self.list_paths(&[
            "diff-index",
            "--name-only",
            "--no-renames",
            "--ignore-submodules",
            "-z",
            commit,
            "--",
        ])
    }

    pub fn list_untracked_paths(&self) -> Result<Vec<PathBuf>, RevisionError> {
        self.list_paths(&["ls-files", "--others", "--exclude-standard", "-z"])
    }

    fn list_paths(&self, arguments: &[&str]) -> Result<Vec<PathBuf>, RevisionError> {
        let output = self.run_git(arguments, b"")?;
        // A trailing slash marks a nested repository.
        let names = output.split(|&byte| byte == 0).filter(|name| !name.is_empty() && !name.ends_with(b"/"));
        Ok(names.map(|name| self.parse_path(name)).collect())
    }

    /// The content of each entry, in order.
    pub fn read_blobs(&self, entries: &[&TreeEntry]) -> Result<Vec<Vec<u8>>, RevisionError> {
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = entries.iter().flat_map(|entry| [&entry.object_id, "\n"]).collect();
        let output = self.run_git(&["cat-file", "--batch", "--buffer"], input.as_bytes())?;
        let mut rest = &output[..];
        let mut parse_blob = || {
            let header_end = memchr::memchr(b'\n', rest)?;
            let size: usize = str::from_utf8(&rest[..header_end]).ok()?.rsplit(' ').next()?.parse().ok()?;
            let blob = rest.get(header_end + 1..header_end + 1 + size)?;
            rest = rest.get(header_end + size + 2..)?;
            Some(blob.to_vec())
        };
        entries
            .iter()
            .map(|entry| parse_blob().ok_or_else(|| RevisionError::MissingObject(entry.path.clone())))
            .collect()
    }

    fn parse_path(&self, name: &[u8]) -> PathBuf {
        #[cfg(unix)]
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(name);
        #[cfg(not(unix))]
        let name = String::from_utf8_lossy(name).replace('/', std::path::MAIN_SEPARATOR_STR);
        self.0.join(name)
    }
}

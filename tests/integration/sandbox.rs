//! Runs the real binary in a scratch directory.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_doclint");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// One error, with a safe fix that gives [`REPAIRED`].
pub const DAMAGED: &str = "\"\"\"Uses 50%!o(MISSING)f the pool.\"\"\"\n";
pub const REPAIRED: &str = "\"\"\"Uses 50% of the pool.\"\"\"\n";
/// One error, with only an unsafe fix.
pub const LOSSY: &str = "\"\"\"See https://example.com/v?tabs=brass%!C(MISSING)steel for sizes.\"\"\"\n";
/// One warning, with no fix.
pub const RESIDUE: &str = "\"\"\"The size of <no value> in bytes.\"\"\"\n";

/// What the machine that runs the tests may have set, and doclint reads.
const VARIABLES: [&str; 7] = [
    "ANSIBLE_COLLECTIONS_PATH",
    "CI_PROJECT_DIR",
    "CLICOLOR",
    "CLICOLOR_FORCE",
    "DOCLINT_OUTPUT_FORMAT",
    "GITHUB_WORKSPACE",
    "NO_COLOR",
];

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub fn get_path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.get_path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies a directory of the repository to the same relative path here.
    pub fn copy(&self, directory: &str) {
        for file in list_files_under(&Path::new(REPOSITORY).join(directory)) {
            self.write(file.strip_prefix(REPOSITORY).unwrap(), fs::read(&file).unwrap());
        }
    }

    pub fn read_bytes(&self, path: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.get_path(path)).unwrap()
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        String::from_utf8(self.read_bytes(path)).unwrap()
    }

    /// Every regular file's path and bytes, in path order.
    pub fn read_contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let entry =
            |file: PathBuf| (file.strip_prefix(self.0.path()).unwrap().into(), self.read_bytes(&file));
        list_files_under(self.0.path()).map(entry).collect()
    }

    pub fn create_program_command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for variable in VARIABLES {
            command.env_remove(variable);
        }
        // The user's git configuration and ignore file must not affect a test.
        command.env("HOME", self.0.path()).env_remove("XDG_CONFIG_HOME").env("GIT_CONFIG_NOSYSTEM", "1");
        for (variable, value) in [("NAME", "Test"), ("EMAIL", "test@example.com")] {
            command
                .env(format!("GIT_AUTHOR_{variable}"), value)
                .env(format!("GIT_COMMITTER_{variable}"), value);
        }
        command
    }

    /// doclint, with the arguments that whitespace separates.
    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = self.create_program_command(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    /// A shell line in which `doclint` is the binary under test.
    pub fn run_shell(&self, line: &str) -> Run {
        let inherited = std::env::var_os("PATH").unwrap();
        let directories = [Path::new(BINARY).parent().unwrap().into()].into_iter();
        let search_path = std::env::join_paths(directories.chain(std::env::split_paths(&inherited))).unwrap();
        Run::from_command(self.create_program_command("sh").args(["-c", line]).env("PATH", search_path))
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::from_command(&mut self.create_command(arguments))
    }

    pub fn run_in(&self, directory: &str, arguments: &str) -> Run {
        Run::from_command(self.create_command(arguments).current_dir(self.get_path(directory)))
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = self.create_command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn collect_diagnostics(&self, arguments: &str) -> Vec<Value> {
        let run = self.run(&format!("--output-format json {arguments}"));
        assert!(matches!(run.status, Some(0 | 1)), "{run:#?}");
        serde_json::from_str(&run.stdout).unwrap()
    }

    /// One string field of each diagnostic.
    pub fn collect_field(&self, field: &str, arguments: &str) -> Vec<String> {
        self.collect_diagnostics(arguments)
            .iter()
            .map(|diagnostic| diagnostic[field].as_str().unwrap().into())
            .collect()
    }
}

pub fn list_files_under(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

#[derive(Debug)]
pub struct Run {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Self { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }
}

impl Run {
    pub fn from_command(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn assert_exit_code(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Standard error contains this text.
    #[track_caller]
    pub fn assert_stderr_contains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Standard output contains this text.
    #[track_caller]
    pub fn assert_stdout_contains(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

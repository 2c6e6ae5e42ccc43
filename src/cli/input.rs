//! The files of a run: those under the paths on the command line, or standard input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::args::Args;
use super::error::CliError;
use crate::linter::FileKind;
use crate::paths;
use crate::source::{MAX_FILE_BYTES, ReadError};
use crate::workspace::config::Resolver;
use crate::workspace::discovery::{self, Discovery, Failure, Target};

const STDIN_PATH: &str = "-";

pub struct StandardInput {
    pub bytes: Vec<u8>,
    /// Whether the text is printed, changed or not: an editor replaces its buffer with it.
    pub is_echoed: bool,
}

pub fn find_targets(
    args: &Args,
    resolver: &Resolver,
) -> Result<(Discovery, Option<StandardInput>), CliError> {
    let is_stdin = |path: &PathBuf| path.as_os_str() == STDIN_PATH;
    if args.stdin_filename.is_none() && !args.paths.iter().any(is_stdin) {
        return Ok((find_files(args, resolver)?, None));
    }
    if !args.paths.iter().all(is_stdin) {
        return Err(CliError::StdinConflict("other paths"));
    }
    if args.interactive {
        return Err(CliError::StdinConflict("--interactive"));
    }
    let bytes = read_stdin().map_err(CliError::Stdin)?;
    let name = args.stdin_filename.as_deref().unwrap_or(Path::new(STDIN_PATH));
    let path = discovery::locate_path(&resolver.invocation.working_directory, name);
    let config = resolver.resolve_file(&path)?;
    let input = StandardInput { bytes, is_echoed: (config.fix || args.add_ignore) && !args.diff };
    let is_excluded = config.force_exclude && config.excludes_path_or_ancestor(&path);
    let target = (!is_excluded).then(|| Target::from_named_path(path, config));
    Ok((Discovery::from_target(target), Some(input)))
}

fn find_files(args: &Args, resolver: &Resolver) -> Result<Discovery, CliError> {
    let mut discovery = discovery::discover(&args.paths, args.ignore_unknown, resolver)?;
    // A gate must not pass on zero files; but a hook passes only those that changed.
    let has_walked = discovery.targets.iter().any(|target| !target.is_named);
    let has_text = discovery.targets.iter().any(|target| target.kind == FileKind::Text);
    if resolver.invocation.flags.text.is_some() && has_walked && !has_text {
        discovery.failures.push(Failure::new(Path::new("--text"), "no file matches"));
    }
    Ok(discovery)
}

fn read_stdin() -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    io::stdin().lock().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

/// The canonical form of the paths that the run covers.
pub fn resolve_roots(args: &Args, working_directory: &Path) -> Vec<PathBuf> {
    let named_paths =
        if args.stdin_filename.is_some() { args.stdin_filename.as_slice() } else { &args.paths };
    if named_paths.is_empty() {
        return vec![working_directory.into()];
    }
    let resolve_root = |path: &PathBuf| paths::resolve_links(&paths::make_absolute(working_directory, path));
    named_paths.iter().map(resolve_root).collect()
}

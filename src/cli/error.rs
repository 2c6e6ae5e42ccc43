//! The errors that end a run with exit status 2.

use std::io;

use crate::reference_release::ReferenceError;
use crate::server::ServerError;
use crate::source::ReadError;
use crate::workspace::baseline::BaselineError;
use crate::workspace::config::ConfigError;
use crate::workspace::revision::RevisionError;
use crate::workspace::threads::ThreadError;

#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error(transparent)]
    Thread(#[from] ThreadError),
    #[error(transparent)]
    Reference(#[from] ReferenceError),
    #[error("{path}: {error}")]
    Baseline { path: String, error: BaselineError },
    #[error("--prune-baseline needs a baseline; pass `--baseline FILE` or set `baseline`")]
    NoBaselineToPrune,
    #[error("--new-from-rev: {0}")]
    Revision(#[from] RevisionError),
    #[error("language server: {0}")]
    Server(#[from] ServerError),
    #[error("--statistics needs the output format full, concise or json")]
    StatisticsFormat,
    #[error(
        "--interactive needs a terminal on standard input and standard error; in a script, use --fix or --diff"
    )]
    NoTerminal,
    #[error("standard input cannot be checked together with {0}")]
    StdinConflict(&'static str),
    #[error("standard input: {0}")]
    Stdin(ReadError),
    #[error("cannot read the working directory: {0}")]
    WorkingDirectory(io::Error),
    #[error("cannot print: {0}")]
    Print(io::Error),
    #[error("stopped by a bug in doclint")]
    Panic,
}

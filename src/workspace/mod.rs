//! The linter's environment: configuration, file discovery, baselines, git revisions and atomic writes.

pub mod atomic_write;
pub mod baseline;
pub mod config;
pub mod discovery;
pub mod panics;
pub mod revision;
pub mod threads;

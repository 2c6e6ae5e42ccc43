//! The binary, as users run it.

mod baseline;
mod check;
mod config;
mod discovery;
mod docs;
mod failures;
mod fix;
mod formats;
mod interactive;
mod notebook;
mod revision;
mod saved_forms;
mod server;
mod suppression;

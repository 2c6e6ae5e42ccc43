//! doclint finds damaged or false documentation, and repairs it in place.
//!
//! `docs/architecture.md` gives the layers of these modules.

pub mod ansible;
pub mod cli;
pub mod diagnostic;
pub mod docstring;
pub mod document;
pub mod files;
mod fingerprint;
pub mod go_fmt;
pub mod intact_regex;
pub mod linter;
mod output;
mod paths;
pub mod project;
pub mod reference_release;
pub mod registry;
pub mod rules;
pub mod selector;
pub mod semantic;
mod server;
pub mod settings;
mod shared_scan;
pub mod source;
pub mod syntax;
mod workspace;
pub mod yaml;

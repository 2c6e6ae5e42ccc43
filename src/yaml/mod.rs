//! YAML 1.1 as Ansible reads it, with the span of every node, and edits that touch only those bytes.
//!
//! Spans here are bytes of the YAML text, which may itself be the value of a Python string.

mod leniency;
mod node;
mod parse;
mod patch;
mod scalar;
mod style;
mod subset;
mod verify;

pub use node::{Entry, Node};
pub use parse::{Error, MAX_ALIAS_NODES, MAX_DEPTH, Stream, parse, parse_without_shortcuts};
pub use patch::{Action, Change};
pub use style::format_inline;
pub use verify::{compute_edits, keep_structure};

/// A value apart from how it is written. Keys are strings; dates and infinities stay as their text.
pub type Data = serde_json::Value;

//! The text rules and the fix guard.

mod escapes;
mod go_fmt;
mod languages;
mod patterns;
mod properties;
mod reference_release;
mod runtime_use;

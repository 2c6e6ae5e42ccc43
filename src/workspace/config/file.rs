//! Reads a configuration file.

use std::path::Path;

use serde::Deserialize;

use super::{ConfigError, Options};
use crate::paths;
use crate::selector::UnknownNameError;
use crate::source::{Position, ReadError, SourceFile, read_bytes};

const PYPROJECT: &str = "pyproject.toml";
/// In one directory, the earlier name takes precedence.
pub const FILE_NAMES: [&str; 3] = [".doclint.toml", "doclint.toml", PYPROJECT];

#[derive(Deserialize)]
struct Pyproject {
    tool: Option<Tools>,
}

#[derive(Deserialize)]
struct Tools {
    doclint: Option<Options>,
}

/// `None` for a `pyproject.toml` with no `[tool.doclint]`.
pub fn read_options(path: &Path, working_directory: &Path) -> Result<Option<Options>, ConfigError> {
    let format_path = || paths::format_for_display(working_directory, path);
    let convert_error =
        |error: ReadError| ConfigError::Unreadable { path: format_path(), error: error.into() };
    let bytes = read_bytes(path).map_err(convert_error)?;
    let is_pyproject = path.ends_with(PYPROJECT);
    // Most of these files configure only other tools, and their errors are not doclint's to report.
    if is_pyproject && memchr::memmem::find(&bytes, b"doclint").is_none() {
        return Ok(None);
    }
    let source = SourceFile::decode_utf8(path, bytes).map_err(convert_error)?;
    let text = source.get_text();
    let options = if is_pyproject || text.lines().any(|line| line.starts_with("[tool.doclint")) {
        toml::from_str::<Pyproject>(text).map(|file| file.tool.and_then(|tools| tools.doclint))
    } else {
        toml::from_str(text).map(Some)
    };
    options.map_err(|error| {
        let Position { line, column } =
            source.find_position(error.span().map_or(0, |span| span.start.min(text.len())));
        ConfigError::Invalid { path: format_path(), line, column, message: add_suggestion(error.message()) }
    })
}

/// serde lists every valid name in backticks; the most similar one is more useful.
fn add_suggestion(message: &str) -> String {
    let kind = match message.split_once(" `") {
        Some(("unknown field", _)) => "key",
        Some(("unknown variant", _)) => "value",
        _ => return message.into(),
    };
    let mut names = message.split('`').skip(1).step_by(2);
    let unknown_name = names.next().unwrap_or_default();
    UnknownNameError::new(kind, unknown_name, names).to_string()
}

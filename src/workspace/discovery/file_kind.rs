//! Decides how a file is checked, from its name and the configuration.

use std::path::Path;

use crate::ansible;
use crate::linter::FileKind;
use crate::source::read_bytes;
use crate::workspace::atomic_write;
use crate::workspace::config::Config;

/// A named file of these types is checked as text, so `--text docs/*.md` works if the shell expands it.
const TEXT_EXTENSIONS: [&str; 21] = [
    "cjs", "cs", "cts", "go", "html", "java", "js", "json", "jsx", "markdown", "md", "mdx", "mjs", "mts",
    "rst", "toml", "ts", "tsx", "txt", "yaml", "yml",
];
/// The other extensions that pre-commit classifies as Python.
const SCRIPT_EXTENSIONS: [&str; 4] = ["pyt", "pyw", "tac", "wsgi"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|&extension| actual == extension))
}

/// The kind of a file that a directory walk selects.
pub fn classify_file(path: &Path, config: &Config) -> Option<FileKind> {
    if has_extension(path, &["py", "pyi", "ipynb"]) {
        Some(FileKind::Python)
    } else if ansible::is_sidecar(path) {
        Some(FileKind::AnsibleSidecar)
    } else {
        (config.is_text_file(path) && !atomic_write::is_temporary_file(path)).then_some(FileKind::Text)
    }
}

/// A file that the user named is Python unless its name shows otherwise: scripts have any name.
pub fn classify_named_file(path: &Path, config: &Config) -> FileKind {
    let default_kind = if has_extension(path, &TEXT_EXTENSIONS) { FileKind::Text } else { FileKind::Python };
    classify_file(path, config).unwrap_or(default_kind)
}

/// Whether `--ignore-unknown` skips a named file.
pub fn is_unknown_file(path: &Path, config: &Config) -> bool {
    let has_python_shebang = |bytes: Vec<u8>| {
        let first_line =
            String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
        first_line.starts_with("#!")
            && ["python", "pypy", "uv run"].iter().any(|name| first_line.contains(name))
    };
    classify_file(path, config).is_none()
        && !has_extension(path, &SCRIPT_EXTENSIONS)
        && (has_extension(path, &TEXT_EXTENSIONS) || !read_bytes(path).is_ok_and(has_python_shebang))
}

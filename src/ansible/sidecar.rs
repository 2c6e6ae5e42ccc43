//! Finds the YAML files that hold a plugin's docs instead of its own strings.

use std::path::{Path, PathBuf};

use crate::source::SourceFile;

pub(super) const SIDECAR_EXTENSIONS: [&str; 2] = ["yml", "yaml"];

/// The file is read only if it lies where a sidecar can: beside Python code, or among plugins.
pub fn is_sidecar(path: &Path) -> bool {
    let contains_plugins =
        |directory: &Path| ["plugins", "modules", "library"].iter().any(|name| directory.ends_with(name));
    let has_docs =
        |source: SourceFile| source.get_text().lines().any(|line| line.starts_with("DOCUMENTATION:"));
    path.extension().is_some_and(|extension| SIDECAR_EXTENSIONS.iter().any(|yaml| extension == *yaml))
        && (path.ancestors().take(3).any(contains_plugins) || path.with_extension("py").is_file())
        && SourceFile::read_utf8(path).is_ok_and(has_docs)
}

/// The sidecar of a Python file.
pub fn find_sidecar(path: &Path) -> Option<PathBuf> {
    path.extension().filter(|&extension| extension == "py")?;
    SIDECAR_EXTENSIONS.iter().map(|yaml| path.with_extension(yaml)).find(|sidecar| is_sidecar(sidecar))
}

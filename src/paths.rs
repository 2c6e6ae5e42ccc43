//! Path arithmetic, and the spelling of paths for users and other tools.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// Joins `path` to the absolute directory `base`, and removes every `.` and `..`.
pub fn make_absolute(base: &Path, path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in base.join(path).components() {
        if component != Component::ParentDir {
            result.push(component);
            continue;
        }
        // After a symbolic link, `..` is the parent of the link's target.
        if result.is_symlink() {
            result = resolve_links(&result);
        }
        result.pop();
    }
    result
}

/// The canonical path, or `path` unchanged if it does not exist.
pub fn resolve_links(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// The deepest directory that contains both absolute paths.
pub fn find_common_directory<'a>(directory: &'a Path, path: &Path) -> &'a Path {
    directory.ancestors().find(|ancestor| path.starts_with(ancestor)).unwrap_or(Path::new(""))
}

/// `path` relative to `directory`, with `..` components where needed.
pub fn make_relative(directory: &Path, path: &Path) -> PathBuf {
    if let Ok(relative_path) = path.strip_prefix(directory) {
        return relative_path.into();
    }
    let common_count = find_common_directory(directory, path).components().count();
    let parents = directory.components().skip(common_count).map(|_| Component::ParentDir);
    parents.chain(path.components().skip(common_count)).collect()
}

/// The nearest directory at or above `directory` that is the root of a git work tree.
pub fn find_repository_root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|ancestor| ancestor.join(".git").exists())
}

/// With `/` as the separator on every system.
pub fn format_portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Relative to `working_directory` if `path` is under it.
pub fn format_for_display(working_directory: &Path, path: &Path) -> String {
    match path.strip_prefix(working_directory) {
        Ok(relative_path) if relative_path.as_os_str().is_empty() => ".".into(),
        Ok(relative_path) => format_portable(relative_path),
        Err(_) => format_portable(path),
    }
}

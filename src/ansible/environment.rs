//! The directories in which an installed Ansible would look for collections and for its own package.

use std::env;
use std::path::{Path, PathBuf};

use crate::source::SourceFile;

const CONFIG_FILE_NAME: &str = "ansible.cfg";
const PROJECT_ENVIRONMENT_NAMES: [&str; 2] = [".venv", "venv"];

/// Directories that may contain `ansible_collections/` or `ansible/`, in Ansible's order, for a
/// plugin in `directory`.
pub(super) fn collect_installation_roots(directory: &Path) -> Vec<PathBuf> {
    let working_directory = env::current_dir().unwrap_or_default();
    let project_directories = || directory.ancestors().chain([working_directory.as_path()]);
    let mut roots: Vec<PathBuf> = directory.ancestors().map(|parent| parent.join("collections")).collect();
    roots.extend(collect_collections_paths(directory, &working_directory));
    roots.extend(read_path_list("PYTHONPATH", &working_directory).unwrap_or_default());
    let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let project =
        project_directories().flat_map(|parent| PROJECT_ENVIRONMENT_NAMES.map(|name| parent.join(name)));
    let prefixes = active.chain(project).chain(find_executable_prefix());
    roots.extend(prefixes.flat_map(|prefix| list_site_packages(&prefix)));
    roots
}

/// The package directories of the Python installation or virtual environment at `prefix`.
pub(super) fn list_site_packages(prefix: &Path) -> Vec<PathBuf> {
    let libraries = ["lib", "lib64"].into_iter().filter_map(|name| prefix.join(name).read_dir().ok());
    let entries = libraries.flatten().flatten();
    let pythons = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"python"));
    let mut directories: Vec<PathBuf> = pythons
        .flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.path().join(name)))
        .chain([prefix.join("Lib/site-packages")])
        .filter(|directory| directory.is_dir())
        .collect();
    directories.sort();
    directories
}

/// Ansible's `COLLECTIONS_PATHS`: the environment overrides `ansible.cfg`, which overrides the default.
fn collect_collections_paths(directory: &Path, working_directory: &Path) -> Vec<PathBuf> {
    let read_variable = |name| read_path_list(name, working_directory);
    let config = AnsibleConfig::find(directory, working_directory);
    let read_setting = |key| config.as_ref()?.read_path_list(key);
    read_variable("ANSIBLE_COLLECTIONS_PATH")
        .or_else(|| read_variable("ANSIBLE_COLLECTIONS_PATHS"))
        .or_else(|| read_setting("collections_path"))
        .or_else(|| read_setting("collections_paths"))
        .unwrap_or_else(|| {
            let home = read_variable("ANSIBLE_HOME").or_else(|| read_setting("home"));
            let home = home.unwrap_or_else(|| vec![expand_path(Path::new("~/.ansible"), working_directory)]);
            let user = home.into_iter().map(|home| home.join("collections"));
            user.chain(["/usr/share/ansible/collections".into()]).collect()
        })
}

fn read_path_list(variable: &str, working_directory: &Path) -> Option<Vec<PathBuf>> {
    let value = env::var_os(variable).filter(|value| !value.is_empty())?;
    Some(env::split_paths(&value).map(|path| expand_path(&path, working_directory)).collect())
}

/// Expands `~`, and each component that is `$NAME` or `${NAME}`. A relative path starts at `base`.
fn expand_path(path: &Path, base: &Path) -> PathBuf {
    let mut expanded = base.to_owned();
    for (index, component) in path.iter().enumerate() {
        let replacement = match component.to_str() {
            Some("~") if index == 0 => env::home_dir(),
            Some("{{CWD}}") => env::current_dir().ok(),
            name => name
                .and_then(|name| name.strip_prefix('$'))
                .and_then(|name| env::var_os(name.trim_matches(['{', '}'])))
                .map(PathBuf::from),
        };
        expanded.push(replacement.as_deref().unwrap_or(Path::new(component)));
    }
    expanded
}

/// The installation of the `ansible` command on `PATH`, which pipx and uv link into an environment.
fn find_executable_prefix() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let executable =
        env::split_paths(&path).map(|directory| directory.join("ansible")).find(|file| file.is_file())?;
    Some(dunce::canonicalize(executable).ok()?.parent()?.parent()?.into())
}

struct AnsibleConfig(SourceFile);

impl AnsibleConfig {
    /// Ansible reads only the first file that exists. An editor may run anywhere, so the plugin's
    /// parent directories also count as the working directory.
    fn find(directory: &Path, working_directory: &Path) -> Option<Self> {
        let named = read_path_list("ANSIBLE_CONFIG", working_directory).unwrap_or_default().into_iter();
        let named = named.map(|path| if path.is_dir() { path.join(CONFIG_FILE_NAME) } else { path });
        let local = [working_directory].into_iter().chain(directory.ancestors());
        let global = ["~/.ansible.cfg", "/etc/ansible/ansible.cfg"];
        named
            .chain(local.map(|parent| parent.join(CONFIG_FILE_NAME)))
            .chain(global.map(|path| expand_path(Path::new(path), working_directory)))
            .find_map(|path| SourceFile::read_utf8(&path).ok().map(Self))
    }

    /// The paths under `key` in the `[defaults]` section.
    fn read_path_list(&self, key: &str) -> Option<Vec<PathBuf>> {
        let lines = self.0.get_text().lines().map(|line| line.split(" ;").next().unwrap_or(line).trim());
        let section = lines.skip_while(|line| !line.starts_with("[defaults]")).skip(1);
        let mut settings =
            section.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once(['=', ':']));
        let (_, value) = settings.find(|(name, _)| name.trim_end().eq_ignore_ascii_case(key))?;
        let base = self.0.get_path().parent()?;
        Some(
            env::split_paths(value.trim().trim_matches(['"', '\'']))
                .map(|path| expand_path(&path, base))
                .collect(),
        )
    }
}

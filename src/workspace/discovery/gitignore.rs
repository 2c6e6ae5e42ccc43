//! The git ignore rules that apply at a point in a directory walk.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::paths;
use crate::source::SourceFile;

pub const FILE_NAME: &str = ".gitignore";
pub const GIT_DIRECTORY: &str = ".git";

struct Layer {
    /// The walk depth of the entries in the directory that the rules belong to.
    depth: usize,
    rules: Gitignore,
    /// The layers before the root of a repository do not apply inside it.
    is_repository_root: bool,
}

/// In increasing order of precedence.
#[derive(Default)]
pub struct IgnoreStack(Vec<Layer>);

impl IgnoreStack {
    /// The rules of the directories above `directory`, up to the root of its repository. There are none if
    /// they ignore all of `directory`: running doclint there overrides them.
    pub fn load_ancestors(directory: &Path) -> Self {
        let mut stack = Self::default();
        let Some(root) = paths::find_repository_root(directory).filter(|root| *root != directory) else {
            return stack;
        };
        stack.enter_repository(0, root);
        let ancestors: Vec<&Path> =
            directory.ancestors().take_while(|ancestor| ancestor.starts_with(root)).collect();
        for pair in ancestors.windows(2).rev() {
            let (child, parent) = (pair[0], pair[1]);
            stack.add_file(0, parent, &parent.join(FILE_NAME));
            if stack.is_ignored(child, true) {
                stack = Self::default();
            }
        }
        if stack.ignores_contents(directory) { Self::default() } else { stack }
    }

    /// Adds the user's global excludes and the repository's `info/exclude`.
    pub fn enter_repository(&mut self, depth: usize, root: &Path) {
        let (rules, _) = GitignoreBuilder::new(root).build_global();
        self.0.push(Layer { depth, rules, is_repository_root: true });
        self.add_file(depth, root, &find_common_git_directory(root).join("info/exclude"));
    }

    /// As in git, an invalid line and an unreadable file are skipped.
    pub fn add_file(&mut self, depth: usize, directory: &Path, file: &Path) {
        if file.is_file() {
            let mut builder = GitignoreBuilder::new(directory);
            builder.add(file);
            self.0.extend(builder.build().ok().map(|rules| Layer {
                depth,
                rules,
                is_repository_root: false,
            }));
        }
    }

    /// Removes the rules of the directories that the walk has left.
    pub fn truncate_to_depth(&mut self, depth: usize) {
        while self.0.pop_if(|layer| layer.depth > depth).is_some() {}
    }

    pub fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        for layer in self.0.iter().rev() {
            let rule_match = layer.rules.matched(path, is_directory);
            if !rule_match.is_none() || layer.is_repository_root {
                return rule_match.is_ignore();
            }
        }
        false
    }

    /// Whether any new Python file in `directory` would be ignored, as under `*` or `sdk/**`.
    pub fn ignores_contents(&self, directory: &Path) -> bool {
        self.is_ignored(&directory.join("any name.py"), false)
    }
}

/// In a submodule or a linked work tree, `.git` is a file that names the git directory. A linked work
/// tree's directory in turn names the one that it shares with the main work tree.
fn find_common_git_directory(root: &Path) -> PathBuf {
    let read_pointer = |file: &Path, prefix: &str| {
        let source = SourceFile::read_utf8(file).ok()?;
        Some(file.parent()?.join(source.get_text().strip_prefix(prefix)?.trim()))
    };
    let dot_git = root.join(GIT_DIRECTORY);
    let git_directory = read_pointer(&dot_git, "gitdir:").unwrap_or(dot_git);
    read_pointer(&git_directory.join("commondir"), "").unwrap_or(git_directory)
}

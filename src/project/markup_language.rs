//! The markup language that a project writes its docstrings in.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::Project;
use crate::docstring::markup::{Language, LanguageEvidence};
use crate::syntax::ParsedModule;

const SPHINX_DIRECTORIES: [&str; 4] = ["docs", "doc", "docs/source", "doc/source"];
const MKDOCS_CONFIGURATIONS: [&str; 2] = ["mkdocs.yml", "mkdocs.yaml"];
/// A package's sample ends at the first of these limits.
const SUFFICIENT_CONSTRUCT_COUNT: usize = 40;
const MAX_SAMPLE_BYTES: usize = 400_000;
const MAX_SAMPLE_DIRECTORIES: usize = 24;
const MAX_FILES_PER_DIRECTORY: usize = 4;
/// Fewer constructs do not show a convention.
const MIN_CONSTRUCT_COUNT: usize = 8;

/// The constructs in all docstrings of `module`.
pub fn collect_language_evidence(module: &ParsedModule, evidence: LanguageEvidence) -> LanguageEvidence {
    let docstrings = module.iter_definitions().filter_map(|id| module[id].docstring);
    docstrings.fold(evidence, |evidence, span| evidence.add_text(&module[span]))
}

impl Project {
    /// The language of a fixed sample of the files in the top-level package of `file`.
    pub fn detect_package_language(&self, file: &Path) -> Option<Language> {
        let package = self.index.resolver.find_top_package(file)?;
        self.package_languages.insert_cloned(package, |package| self.sample_package_language(package))
    }

    fn sample_package_language(&self, package: &Path) -> Option<Language> {
        let files = self.get_files();
        let mut directories: VecDeque<PathBuf> = [package.to_owned()].into();
        let (mut evidence, mut byte_count) = (LanguageEvidence::default(), 0);
        'sample: for _ in 0..MAX_SAMPLE_DIRECTORIES {
            let Some(directory) = directories.pop_front() else { break };
            let entries = files.list_directory(&directory).iter();
            let is_own_code = |name: &str| {
                !name.contains("test") && !name.contains("vendor") && !name.starts_with(['.', '_'])
            };
            let subdirectories = entries.filter(|entry| entry.is_directory && is_own_code(&entry.name));
            directories.extend(subdirectories.map(|entry| directory.join(&entry.name)));
            let sources = files.list_directory(&directory).iter().filter(|entry| entry.name.ends_with(".py"));
            for entry in sources.take(MAX_FILES_PER_DIRECTORY) {
                let Some(module) = files.load_module(&directory.join(&entry.name)) else { continue };
                evidence = collect_language_evidence(&module, evidence);
                byte_count += module.get_text().len();
                if evidence.count_constructs() >= SUFFICIENT_CONSTRUCT_COUNT || byte_count >= MAX_SAMPLE_BYTES
                {
                    break 'sample;
                }
            }
        }
        evidence.decide_language().filter(|_| evidence.count_constructs() >= MIN_CONSTRUCT_COUNT)
    }

    /// The language of the documentation generator that the project of `file` configures.
    pub fn detect_configured_language(&self, file: &Path) -> Option<Language> {
        let (root, files) = (self.index.resolver.find_project_root(file)?, self.get_files());
        if MKDOCS_CONFIGURATIONS.iter().any(|name| files.list_directory(root).has_file(name)) {
            return Some(Language::Markdown);
        }
        let has_configuration =
            |directory: &&str| files.list_directory(&root.join(directory)).has_file("conf.py");
        SPHINX_DIRECTORIES.iter().any(has_configuration).then_some(Language::RestructuredText)
    }
}

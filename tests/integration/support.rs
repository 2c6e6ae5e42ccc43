//! Runs the linter on text, with the checks that every fix must pass.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use doclint::diagnostic::{Applicability, Diagnostic};
use doclint::linter::{FileKind, LintResult, Linter};
use doclint::project::{Project, ProjectOptions};
use doclint::registry::Rule;
use doclint::settings::Settings;
use doclint::source::SourceFile;
use tempfile::TempDir;

/// A scratch directory, and the settings to check text in it with.
pub struct TestLinter {
    directory: TempDir,
    pub path: PathBuf,
    pub kind: FileKind,
    pub settings: Settings,
    pub options: ProjectOptions,
}

impl TestLinter {
    pub fn with_defaults() -> Self {
        let directory = TempDir::new().unwrap();
        let path = directory.path().join("sample.py");
        Self {
            directory,
            path,
            kind: FileKind::Python,
            settings: Settings::default(),
            options: ProjectOptions::default(),
        }
    }

    pub fn with_rules(rules: &[Rule]) -> Self {
        let mut linter = Self::with_defaults();
        linter.settings.rules = rules.iter().copied().collect();
        linter
    }

    pub fn get_root(&self) -> &Path {
        self.directory.path()
    }

    /// Adds a file for the checked text to import.
    pub fn with_file(self, path: &str, text: &str) -> Self {
        let path = self.get_root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// Sets the path of the checked text.
    pub fn with_path(self, path: &str) -> Self {
        Self { path: self.get_root().join(path), ..self }
    }

    fn run<T>(&self, settings: &Settings, text: &str, then: impl FnOnce(&Linter<'_>, LintResult) -> T) -> T {
        let project = Project::new(self.options.clone()).unwrap();
        let linter = Linter { kind: self.kind, settings, project: &project };
        let checked = linter.check(Arc::new(SourceFile::from_text(&self.path, text.into()))).unwrap();
        then(&linter, checked)
    }

    /// The diagnostics, which must be the same with the fast path off.
    pub fn check(&self, text: &str) -> Vec<Diagnostic> {
        let diagnostics = |settings| self.run(settings, text, |_, checked| checked.diagnostics);
        let essence = |diagnostics: &[Diagnostic]| -> Vec<_> {
            diagnostics
                .iter()
                .map(|found| (found.rule, found.span, found.message.clone(), found.fix.clone()))
                .collect()
        };
        let slow_settings = Settings { use_shortcuts: false, ..self.settings.clone() };
        let fast = diagnostics(&self.settings);
        assert_eq!(
            essence(&fast),
            essence(&diagnostics(&slow_settings)),
            "the fast path changes the findings"
        );
        fast
    }

    pub fn collect_messages(&self, text: &str) -> Vec<String> {
        self.check(text).into_iter().map(|diagnostic| diagnostic.message).collect()
    }

    /// The text after `--fix`.
    pub fn fix(&self, text: &str) -> String {
        self.fix_up_to(text, Applicability::Safe)
    }

    /// The text after `--fix --unsafe-fixes`.
    pub fn fix_unsafe(&self, text: &str) -> String {
        self.fix_up_to(text, Applicability::Unsafe)
    }

    fn fix_up_to(&self, text: &str, limit: Applicability) -> String {
        let fix = |text: &str| {
            let fixed =
                self.run(&self.settings, text, |linter, checked| linter.fix(checked, limit, |_| {}).unwrap());
            String::from_utf8(fixed.remaining.source.to_bytes().unwrap().into_owned()).unwrap()
        };
        let fixed = fix(text);
        assert_eq!(fix(&fixed), fixed, "a second run changes the text");
        fixed
    }
}

/// `def f(parameters)` with a docstring. More of its body can be appended.
pub fn format_function(parameters: &str, docs: &str) -> String {
    let indented = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    format!(
        "def f({parameters}):\n    \"\"\"\n{}    \"\"\"\n",
        docs.lines().map(indented).collect::<String>()
    )
}

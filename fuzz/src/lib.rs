//! What every fuzz target demands of a file: checking and fixing it neither panics nor is refused.

use std::path::Path;
use std::sync::Arc;

use doclint::diagnostic::Applicability;
use doclint::linter::{FileKind, LintError, Linter};
use doclint::project::Project;
use doclint::registry::Rule;
use doclint::settings::Settings;
use doclint::source::SourceFile;

/// In a collection that does not exist, so that no import finds a file.
pub const PATH: &str = "/nonexistent/ansible_collections/a/b/plugins/modules/sample.py";

/// Puts `input` in place of each `INPUT` of `template`.
pub fn check_and_fix_within(template: &str, input: &str) {
    check_and_fix(SourceFile::from_text(Path::new(PATH), template.replace("INPUT", input)));
}

pub fn check_and_fix(source: SourceFile) {
    check_and_fix_as(FileKind::Python, source);
}

pub fn check_and_fix_as(kind: FileKind, source: SourceFile) {
    let settings = Settings { rules: Rule::ALL.iter().copied().collect(), ..Settings::default() };
    let linter = Linter { kind, settings: &settings, project: &Project::default() };
    let checked = match linter.check(Arc::new(source)) {
        Err(LintError::TooDeep { .. }) => return,
        result => result.unwrap(),
    };
    for diagnostic in &checked.diagnostics {
        let edits = diagnostic.fix.iter().chain(&diagnostic.alternatives).flat_map(|fix| &fix.edits);
        for span in edits.map(|edit| edit.span).chain([diagnostic.span]) {
            assert!(checked.source.get_text().get(span.range()).is_some(), "{diagnostic:?}");
        }
        for related in &diagnostic.related {
            assert!(related.source.get_text().get(related.span.range()).is_some(), "{diagnostic:?}");
        }
    }
    // The linter refuses fixes that change code or do not settle; a rule should never offer one.
    linter.fix(checked, Applicability::Unsafe, |_| {}).unwrap();
}

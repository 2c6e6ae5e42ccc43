//! Checks and fixes the text of one file.
//! The command line and the language server both call it; it writes nothing.

mod fix;
mod runtime_use;
pub mod suppression;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Applicability, Confidence, Diagnostic, Fix};
use crate::document::{Document, PythonDocument, TextDocument};
use crate::project::Project;
use crate::registry::{Input, Rule, Severity};
use crate::rules::{self, Context, TextContext};
use crate::semantic::SemanticModel;
use crate::settings::Settings;
use crate::source::{Edit, SourceFile, Span};
use crate::syntax::{MAX_BLOCK_DEPTH, MAX_BRACKET_DEPTH, ParsedModule, ScanError};

const MAX_FIX_PASSES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Python,
    /// A YAML file that has the documentation of the Ansible plugin beside it.
    AnsibleSidecar,
    /// A file that `--text` selects. Only the text rules run on it.
    Text,
}

/// Why a file was not checked, or not fixed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LintError {
    #[error(
        "line {line} is nested past the limit of {MAX_BLOCK_DEPTH} blocks or {MAX_BRACKET_DEPTH} brackets"
    )]
    TooDeep { line: usize },
    #[error("not fixed: the edit would end its string or comment, or change an escape")]
    InvalidFix,
    #[error("not fixed: a fix would have changed code outside the documentation")]
    FixChangedCode,
    #[error("not fixed: fixes did not converge after {MAX_FIX_PASSES} iterations")]
    FixesDidNotConverge,
}

#[derive(Clone, Debug)]
enum ParsedFile {
    Python(Arc<ParsedModule>),
    /// A Python file in which a text search found nothing.
    SkippedPython,
    /// Also a Python file with a syntax error.
    Text(TextDocument),
}

#[derive(Clone, Debug)]
pub struct LintResult {
    /// The text that the spans of the diagnostics refer to.
    pub source: Arc<SourceFile>,
    /// In file order.
    pub diagnostics: Vec<Diagnostic>,
    /// An Ansible module whose spec or fragments could not be evaluated; the summary counts these.
    pub is_unresolved_module: bool,
    /// The collections, or ansible-core, that such a module needs and that are not on disk.
    pub missing_dependencies: Vec<String>,
    parsed: ParsedFile,
}

impl LintResult {
    /// `None` unless the file is Python with no syntax error.
    pub fn get_module(&self) -> Option<Arc<ParsedModule>> {
        match &self.parsed {
            ParsedFile::Python(module) => Some(module.clone()),
            ParsedFile::SkippedPython => ParsedModule::parse(self.source.clone()).ok().map(Arc::new),
            ParsedFile::Text(_) => None,
        }
    }

    fn get_document(&self) -> Box<dyn Document> {
        match (&self.parsed, self.get_module()) {
            (_, Some(module)) => Box::new(PythonDocument::new(module)),
            (ParsedFile::Text(document), None) => Box::new(document.clone()),
            (_, None) => Box::new(TextDocument::new_read_only(self.source.clone())),
        }
    }

    /// A fix after which `span` decodes to `text`; `None` if its string or comment cannot represent the text.
    pub fn create_replacement(&self, span: Span, text: &str) -> Option<Fix> {
        let document = self.get_document();
        let fix = Fix::new_safe(format!("Replace with `{text}`"), [document.encode_edit(span, text)?]);
        (fix::validate_fixes(&*document, &[&fix]) == [true]).then_some(fix)
    }
}

#[derive(Debug)]
pub struct FixResult {
    /// The text after all fixes, and its diagnostics.
    pub remaining: LintResult,
    /// The rule of each applied fix. If it is empty, the text is unchanged.
    pub applied: Vec<Rule>,
}

pub struct Linter<'a> {
    pub kind: FileKind,
    pub settings: &'a Settings,
    pub project: &'a Project,
}

impl Linter<'_> {
    /// The path of `source` must be absolute: imports are resolved from it.
    pub fn check(&self, source: Arc<SourceFile>) -> Result<LintResult, LintError> {
        let (parsed, mut diagnostics) = match self.kind {
            FileKind::Python => self.check_python(&source)?,
            FileKind::AnsibleSidecar => self.check_sidecar(&source),
            FileKind::Text => self.check_text_file(&source),
        };
        let is_unresolved_module =
            diagnostics.iter().any(|diagnostic| diagnostic.rule == Rule::AnsibleUnresolved);
        let missing_dependencies =
            diagnostics.iter().filter_map(rules::ansible::get_missing_dependency).map(String::from).collect();
        diagnostics.retain(|diagnostic| self.is_reported(diagnostic.rule));
        match &parsed {
            ParsedFile::Python(module) => {
                suppression::apply(module, self.settings, &mut diagnostics);
                if diagnostics
                    .iter()
                    .any(|diagnostic| diagnostic.fix.is_some() || !diagnostic.alternatives.is_empty())
                {
                    let document = PythonDocument::new(module.clone());
                    fix::drop_invalid_fixes(&document, &mut diagnostics);
                    let semantic = SemanticModel::new(self.project.get_index(), module.clone());
                    runtime_use::mark_unsafe_fixes(&document, &semantic, &mut diagnostics);
                }
            }
            ParsedFile::Text(document) => fix::drop_invalid_fixes(document, &mut diagnostics),
            ParsedFile::SkippedPython => {}
        }
        for diagnostic in &mut diagnostics {
            diagnostic.severity = match diagnostic.confidence {
                Confidence::Low => Severity::Warning,
                Confidence::High => self.settings.get_severity(diagnostic.rule),
            };
            self.settings.fix_overrides.apply_to(diagnostic);
        }
        diagnostics.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
        Ok(LintResult { source, diagnostics, is_unresolved_module, missing_dependencies, parsed })
    }

    /// A syntax error hides other diagnostics, so selecting other rules does not disable it.
    fn is_reported(&self, rule: Rule) -> bool {
        self.settings.rules.contains(rule)
            || rule == Rule::SyntaxError && !self.settings.ignored.contains(rule)
    }

    fn check_python(&self, source: &Arc<SourceFile>) -> Result<(ParsedFile, Vec<Diagnostic>), LintError> {
        let Self { settings, project, .. } = *self;
        let has_only_text_rules = settings.rules.iter().all(|rule| rule.get_input() == Input::Text);
        if has_only_text_rules
            && project.get_reference().is_none()
            && !rules::text::may_match(source.get_text(), settings)
        {
            return Ok((ParsedFile::SkippedPython, Vec::new()));
        }
        let parse =
            if settings.use_shortcuts { ParsedModule::parse } else { ParsedModule::parse_without_shortcuts };
        match parse(source.clone()) {
            Ok(module) => {
                let module = Arc::new(module);
                let diagnostics = rules::check(&Context::new(&module, settings, project));
                Ok((ParsedFile::Python(module), diagnostics))
            }
            Err(ScanError::Syntax { span, message }) => {
                let document = TextDocument::new_read_only(source.clone());
                let mut diagnostics = self.check_document(&document);
                diagnostics.push(Diagnostic::new(Rule::SyntaxError, span, message));
                Ok((ParsedFile::Text(document), diagnostics))
            }
            Err(ScanError::TooDeep { at }) => Err(LintError::TooDeep { line: source.find_line_number(at) }),
        }
    }

    fn check_document(&self, document: &TextDocument) -> Vec<Diagnostic> {
        rules::check_text(&TextContext {
            document,
            settings: self.settings,
            project: self.project,
            python: None,
        })
    }

    fn check_sidecar(&self, source: &Arc<SourceFile>) -> (ParsedFile, Vec<Diagnostic>) {
        let document = TextDocument::for_sidecar(source.clone());
        let mut diagnostics = self.check_document(&document);
        rules::ansible::check_sidecar(source, self.settings, self.project, &mut diagnostics);
        (ParsedFile::Text(document), diagnostics)
    }

    fn check_text_file(&self, source: &Arc<SourceFile>) -> (ParsedFile, Vec<Diagnostic>) {
        let document = TextDocument::new(source.clone());
        let mut diagnostics = self.check_document(&document);
        for diagnostic in &mut diagnostics {
            if let Some(error) = document.find_error() {
                diagnostic.help = Some(format!("There is no fix: {error}."));
            } else if !document.find_region(diagnostic.span.start()).is_documentation() {
                diagnostic.help =
                    Some("There is no fix: the text is not in a comment, a description or prose.".into());
            }
        }
        (ParsedFile::Text(document), diagnostics)
    }

    /// Validates and applies one fix, which need not come from a rule, and checks the new text.
    pub fn apply_fix(&self, result: &LintResult, fix: &Fix) -> Result<LintResult, LintError> {
        if fix::validate_fixes(&*result.get_document(), &[fix]) != [true] {
            return Err(LintError::InvalidFix);
        }
        self.apply_edits(result, &fix.edits)
    }

    fn apply_edits<'e>(
        &self,
        old: &LintResult,
        edits: impl IntoIterator<Item = &'e Edit>,
    ) -> Result<LintResult, LintError> {
        let new = self.check(Arc::new(old.source.apply_edits(edits)))?;
        let has_same_code = self.kind == FileKind::AnsibleSidecar
            || old.get_document().collect_code() == new.get_document().collect_code();
        if has_same_code { Ok(new) } else { Err(LintError::FixChangedCode) }
    }

    /// Applies fixes up to `limit` until none is left, starting from the result of [`Self::check`].
    /// `filter_diagnostics` may drop diagnostics of each later pass, such as those in a baseline.
    pub fn fix(
        &self,
        result: LintResult,
        limit: Applicability,
        filter_diagnostics: impl Fn(&mut LintResult),
    ) -> Result<FixResult, LintError> {
        let original = result.source.clone();
        let mut oscillating_subjects = FxHashSet::default();
        match self.fix_in_passes(result, limit, &filter_diagnostics, &mut oscillating_subjects) {
            // Unsafe fixes that undo one another are dropped, so that the file's other fixes still apply.
            Err(LintError::FixesDidNotConverge) if !oscillating_subjects.is_empty() => {
                let drop_oscillating_fixes = |result: &mut LintResult| {
                    filter_diagnostics(result);
                    for diagnostic in &mut result.diagnostics {
                        let is_oscillating = oscillating_subjects.contains(&diagnostic.subject);
                        diagnostic.fix.take_if(|fix| {
                            is_oscillating && fix.get_applicability() == Applicability::Unsafe
                        });
                    }
                };
                let mut result = self.check(original)?;
                drop_oscillating_fixes(&mut result);
                self.fix_in_passes(result, limit, &drop_oscillating_fixes, &mut FxHashSet::default())
            }
            fix_result => fix_result,
        }
    }

    /// Adds to `oscillating_subjects` the subjects that are still being fixed in the later passes.
    fn fix_in_passes(
        &self,
        mut result: LintResult,
        limit: Applicability,
        filter_diagnostics: &dyn Fn(&mut LintResult),
        oscillating_subjects: &mut FxHashSet<String>,
    ) -> Result<FixResult, LintError> {
        let mut applied = Vec::new();
        for pass in 0..MAX_FIX_PASSES {
            let (edits, fixed_diagnostics) = fix::choose_fixes(&result.diagnostics, limit);
            if edits.is_empty() {
                return Ok(FixResult { remaining: result, applied });
            }
            applied.extend(fixed_diagnostics.iter().map(|diagnostic| diagnostic.rule));
            if pass >= MAX_FIX_PASSES / 2 {
                oscillating_subjects
                    .extend(fixed_diagnostics.iter().map(|diagnostic| diagnostic.subject.clone()));
            }
            result = self.apply_edits(&result, edits)?;
            filter_diagnostics(&mut result);
        }
        Err(LintError::FixesDidNotConverge)
    }
}

//! Which markup language a docstring uses, from the constructs in it, in its file and in its project.

use std::cell::OnceCell;

use memchr::memmem;

use crate::docstring::markup::{Language, LanguageEvidence};
use crate::project::collect_language_evidence;
use crate::rules::Context;

/// The facts of one file, each computed on first use.
#[derive(Default)]
pub(super) struct FileLanguage {
    is_template_output: OnceCell<bool>,
    language: OnceCell<Language>,
}

impl FileLanguage {
    pub fn detect_docstring_language(&self, context: &Context<'_>, text: &str) -> Language {
        let file_language = self.detect_language(context);
        if self.is_template_output(context) {
            return file_language;
        }
        match (LanguageEvidence::default().add_text(text).decide_language(), file_language) {
            (Some(Language::RestructuredText), Language::Markdown | Language::Epytext) => Language::Unknown,
            (Some(own), _) => own,
            (None, _) => file_language,
        }
    }

    pub fn detect_language(&self, context: &Context<'_>) -> Language {
        *self.language.get_or_init(|| {
            if self.is_template_output(context) {
                return Language::Unknown;
            }
            let (project, path) = (context.project, context.module.get_source().get_path());
            // The package decides, since one generator renders all of its files.
            if let Some(language) =
                project.detect_package_language(path).filter(|&language| language != Language::Unknown)
            {
                return language;
            }
            let evidence = collect_language_evidence(context.module, LanguageEvidence::default());
            let language = evidence.decide_language().or_else(|| project.detect_configured_language(path));
            language.unwrap_or(evidence.guess_language())
        })
    }

    /// Whether a generator that does not target Sphinx wrote the file. It copies descriptions of any language
    /// into a fixed template, so the layout of the docstrings says nothing about them.
    pub fn is_template_output(&self, context: &Context<'_>) -> bool {
        *self.is_template_output.get_or_init(|| {
            let text = context.module.get_text();
            context.to_text_context().is_generated() && memmem::find(text.as_bytes(), b"class:`").is_none()
        })
    }
}

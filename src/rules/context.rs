//! What a rule may look at while it checks one Python file.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::docstring::Docstring;
use crate::docstring::markup::Markup;
use crate::document::{Document, PythonDocument, TextRegion};
use crate::project::Project;
use crate::registry::Rule;
use crate::semantic::SemanticModel;
use crate::settings::Settings;
use crate::syntax::{DefinitionId, ParsedModule};

/// What the text rules see of a file of any type.
pub struct TextContext<'a, 'm> {
    pub document: &'a dyn Document,
    pub settings: &'a Settings,
    pub project: &'a Project,
    /// `None` unless the file is Python with no syntax error.
    pub python: Option<&'a Context<'m>>,
}

impl TextContext<'_, '_> {
    pub fn is_documentation(&self, region: TextRegion) -> bool {
        region.is_documentation()
    }
}

pub struct Context<'a> {
    pub module: &'a Arc<ParsedModule>,
    pub settings: &'a Settings,
    pub project: &'a Project,
    pub semantic: SemanticModel<'a>,
    document: PythonDocument,
    docstrings: Vec<OnceCell<Option<Box<Docstring<'a>>>>>,
    markups: Vec<OnceCell<Markup>>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Arc<ParsedModule>, settings: &'a Settings, project: &'a Project) -> Self {
        Self {
            module,
            settings,
            project,
            semantic: SemanticModel::new(project.get_index(), module.clone()),
            document: PythonDocument::new(module.clone()),
            docstrings: module.definitions().map(|_| OnceCell::new()).collect(),
            markups: module.definitions().map(|_| OnceCell::new()).collect(),
        }
    }

    pub fn to_text_context(&self) -> TextContext<'_, 'a> {
        TextContext {
            document: &self.document,
            settings: self.settings,
            project: self.project,
            python: Some(self),
        }
    }

    pub fn is_on(&self, rule: Rule) -> bool {
        self.settings.rules.contains(rule)
    }

    /// A definition's docstring, parsed once for all rules.
    pub fn docstring(&self, id: DefinitionId) -> Option<&Docstring<'a>> {
        let module: &'a ParsedModule = self.module;
        let span = module[id].docstring?;
        let parse = || module.string_value(span).map(|value| Box::new(Docstring::parse(value)));
        self.docstrings[id.index()].get_or_init(parse).as_deref()
    }

    /// The blocks and inline items of a definition's docstring, scanned on first use.
    pub fn get_markup(&self, id: DefinitionId) -> Option<&Markup> {
        let text = self.docstring(id)?.value.text();
        Some(self.markups[id.index()].get_or_init(|| Markup::scan(text)))
    }

    /// The dotted subject of a diagnostic about `name` in the docstring of `id`.
    pub fn subject(&self, id: DefinitionId, name: &str) -> String {
        self.module.member_name(id, name)
    }
}

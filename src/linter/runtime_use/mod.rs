//! Marks a fix unsafe if the program can observe the string that it edits.

mod template;

use rustc_hash::FxHashMap;

use self::template::TemplateSyntax;
use crate::diagnostic::{Applicability, Diagnostic, Fix, FixScope, define_unsafe_reasons};
use crate::document::{Document, PythonDocument, RegionKind};
use crate::semantic::{DefinitionRef, DocstringUse, DocstringUseFinder, SemanticModel};
use crate::source::{Edit, Span};
use crate::syntax::{DefinitionId, Region};

define_unsafe_reasons! {
    enum RuntimeUse {
        RuntimeString => "the program can use this string",
        ReadDocstring => "the program reads this docstring",
        Template => "the docstring is a template, and the fix could change how it is formatted",
        GrammarRule => "PLY compiles this docstring as a token or grammar rule",
    }
}

#[derive(Clone, Copy)]
struct DocstringInfo {
    /// The reason that applies to every edit.
    runtime_use: Option<RuntimeUse>,
    template_syntax: TemplateSyntax,
}

pub fn mark_unsafe_fixes<'a>(
    document: &PythonDocument,
    semantic: &'a SemanticModel<'a>,
    diagnostics: &mut [Diagnostic],
) {
    let file = semantic.get_definition(DefinitionId::MODULE);
    let mut finder = DocstringUseFinder::new(semantic);
    let mut docstrings: FxHashMap<Span, DocstringInfo> = FxHashMap::default();
    let mut find_runtime_use = |edit: &Edit| {
        let offset = edit.span.start();
        let Region::Docstring(token) = file.module.classify_offset(offset) else {
            return (document.find_region(offset).kind == RegionKind::RuntimeString)
                .then_some(RuntimeUse::RuntimeString);
        };
        let info = *docstrings.entry(token).or_insert_with(|| {
            inspect_docstring(&mut finder, &file.with_id(file.module.find_definition_around(offset)), token)
        });
        info.runtime_use.or_else(|| {
            info.template_syntax.is_changed_by(file.module.get_text(), edit).then_some(RuntimeUse::Template)
        })
    };
    let is_affected =
        |fix: &&mut Fix| fix.get_applicability() == Applicability::Safe && fix.scope != FixScope::Comments;
    for diagnostic in diagnostics {
        for fix in diagnostic.fix.iter_mut().chain(&mut diagnostic.alternatives).filter(is_affected) {
            if let Some(reason) = fix.edits.iter().find_map(&mut find_runtime_use) {
                fix.mark_unsafe(reason);
            }
        }
    }
}

fn inspect_docstring(
    finder: &mut DocstringUseFinder<'_>,
    definition: &DefinitionRef,
    token: Span,
) -> DocstringInfo {
    let module = &definition.module;
    // A string statement that is not the first of its definition is discarded at compile time.
    if !module[definition.id].docstring.is_some_and(|docstring| docstring.contains(token)) {
        return DocstringInfo { runtime_use: None, template_syntax: TemplateSyntax::default() };
    }
    let (runtime_use, template_syntax) = match finder.find_use(definition.id) {
        _ if is_grammar_rule(definition) => (Some(RuntimeUse::GrammarRule), TemplateSyntax::ALL),
        Some(DocstringUse::Data) => (Some(RuntimeUse::ReadDocstring), TemplateSyntax::ALL),
        Some(DocstringUse::Template) => (None, TemplateSyntax::ALL),
        None => {
            let is_decorated = definition.id != DefinitionId::MODULE
                && !module.get_decorator_range(definition.id).is_empty();
            (None, TemplateSyntax::detect(&module[token], is_decorated))
        }
    };
    DocstringInfo { runtime_use, template_syntax }
}

/// PLY finds its rules by name, in a module or a class that need not import it.
fn is_grammar_rule(definition: &DefinitionRef) -> bool {
    definition.is_function()
        && ["t_", "p_"].iter().any(|prefix| definition.get_name().starts_with(prefix))
        && definition
            .get_header()
            .is_none_or(|header| header.parameters.len() == 1 + usize::from(definition.is_method()))
}

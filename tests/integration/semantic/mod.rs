//! The semantic model. `scripts/compare_semantic_model.py` also compares it with CPython.

mod classes;
mod cost;
mod modules;
mod names;

use doclint::semantic::{DefinitionRef, ProjectIndex, Resolution, SemanticModel, Symbol};
use doclint::syntax::DefinitionId;

use crate::sandbox::Sandbox;

/// Writes `files`, and calls `query` with the model of the first.
fn run_query<T>(files: &[(&str, &str)], query: impl FnOnce(&SemanticModel<'_>, &DefinitionRef) -> T) -> T {
    let (sandbox, index) = (Sandbox::with_files(files), ProjectIndex::default());
    let model =
        SemanticModel::new(&index, index.resolver.files.load_module(&sandbox.get_path(files[0].0)).unwrap());
    query(&model, &model.get_definition(DefinitionId::MODULE))
}

fn format_resolution(model: &SemanticModel<'_>, resolution: &Resolution) -> String {
    match resolution {
        Resolution::Resolved(Symbol::Module(module)) => {
            format!("module {}", module.path.file_name().unwrap().display())
        }
        Resolution::Resolved(Symbol::Class(definition) | Symbol::Function(definition)) => {
            let module_name = model.get_resolver().get_module_name(definition.get_path());
            format!("{module_name}:{}", definition.module.get_qualified_name(definition.id))
        }
        Resolution::Resolved(Symbol::Variable(variable)) => match model.evaluate_variable(variable) {
            Some(value) => format!("{value:?}"),
            None => "variable".into(),
        },
        Resolution::External(name) => format!("external {name}"),
        Resolution::Undefined => "undefined".into(),
        Resolution::Unknown(reason) => format!("unknown: {reason:?}"),
    }
}

/// Each dotted name, as the first file's module scope sees it, has the expected description.
#[track_caller]
fn assert_resolutions(files: &[(&str, &str)], expected: &[(&str, &str)]) {
    let actual: Vec<(&str, String)> = run_query(files, |model, scope| {
        expected
            .iter()
            .map(|&(name, _)| (name, format_resolution(model, &model.resolve_name(scope, name))))
            .collect()
    });
    assert_eq!(
        actual.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>(),
        expected,
        "{files:#?}"
    );
}

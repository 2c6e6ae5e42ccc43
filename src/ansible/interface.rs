//! A module other than the one being checked: a twin, or a module that an example calls.

use std::path::Path;
use std::sync::Arc;

use super::cache::{get_or_compute, read_utf8};
use super::sidecar::SIDECAR_EXTENSIONS;
use super::{
    CollectionCache, DOCUMENTATION, Docs, OptionLevel, Spec, collect_fragment_references,
    evaluate_argument_spec,
};
use crate::source::SourceFile;
use crate::syntax::{DefinitionId, ParsedModule, StatementId, StatementKind};

/// The files of a module. They are not cached, since few other modules need them.
pub struct ModuleFile {
    pub code: ParsedModule,
    sidecar: Option<Arc<SourceFile>>,
}

impl ModuleFile {
    pub fn read(path: &Path, cache: &CollectionCache) -> Option<Self> {
        let code = cache.files.read_module(path)?;
        let has_docs = Docs::from_python(&code, true).is_some();
        let mut sidecar_paths =
            SIDECAR_EXTENSIONS.iter().filter(|_| !has_docs).map(|yaml| path.with_extension(yaml));
        Some(Self {
            sidecar: sidecar_paths.find_map(|path| read_utf8(&path, &cache.files)).map(Arc::new),
            code,
        })
    }

    /// The file that holds the docs.
    pub fn get_docs_source(&self) -> &Arc<SourceFile> {
        self.sidecar.as_ref().unwrap_or(self.code.get_source())
    }

    pub fn parse_docs(&self) -> Option<Docs<'_>> {
        match &self.sidecar {
            Some(sidecar) => Some(Docs::from_sidecar(sidecar, true)),
            None => Docs::from_python(&self.code, true),
        }
    }
}

/// What a task may pass to a module.
pub struct ModuleInterface {
    /// `None` for a module that is only docs.
    pub spec: Option<Spec>,
    /// The names and aliases in the docs.
    pub documented: Box<Spec>,
}

impl ModuleInterface {
    /// `None` if the docs or the spec of the module at `path` are unknown.
    pub fn load<'a>(path: &Path, cache: &'a CollectionCache) -> Option<&'a Self> {
        let load = || {
            let file = ModuleFile::read(path, cache)?;
            let docs = file.parse_docs()?;
            let root = docs.get_section(DOCUMENTATION)?.root;
            let fragments =
                collect_fragment_references(root, DOCUMENTATION, cache.get_search_paths(path), cache);
            let evaluation =
                has_code(&file.code).then(|| evaluate_argument_spec(&file.code, cache, true).spec);
            let mut spec = evaluation.transpose().ok()?;
            if let Some(spec) = &mut spec {
                spec.clear_locations();
            }
            Some(Self { spec, documented: Box::new(OptionLevel::merge(root, &fragments).to_spec()) })
        };
        get_or_compute(&cache.interfaces, path.as_os_str(), load).as_ref()
    }
}

/// False for a file that only documents a PowerShell module or an action plugin.
pub fn has_code(module: &ParsedModule) -> bool {
    let is_call = |value: &str| value.ends_with(')') && value.starts_with(char::is_alphabetic);
    let is_code = |id: StatementId| match module.get_statements()[id].kind {
        StatementKind::Import | StatementKind::StringStatement => false,
        StatementKind::Other => module
            .read_assignment(id)
            .is_none_or(|assignment| assignment.value.is_some_and(|value| is_call(&module[value]))),
        _ => true,
    };
    // A definition settles it without reading the long assignments of the docs.
    let is_function_or_class =
        |id: DefinitionId| module.get_statements()[module[id].statement].kind != StatementKind::Other;
    module.iter_children(DefinitionId::MODULE).any(is_function_or_class)
        || module.iter_block(module.get_body_range(DefinitionId::MODULE)).any(is_code)
}

//! Results about a module that all models of a run share. They hold no file, so the file cache can drop it.

use std::path::Path;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::namespace::DynamicNames;
use super::{DefinitionRef, ModuleRef, Partial, Resolution, SemanticModel, Symbol, UnknownReason};
use crate::syntax::DefinitionId;

#[derive(Default)]
pub(super) struct ModuleFacts {
    members: RwLock<FxHashMap<CompactString, SharedResolution>>,
    pub dynamic_names: OnceLock<DynamicNames>,
    pub member_names: OnceLock<Arc<Partial<String>>>,
}

#[derive(Clone)]
enum SharedResolution {
    Module(ModuleRef),
    /// The length shows whether `--fix` has rewritten the file since.
    Definition {
        path: Arc<Path>,
        text_length: usize,
        id: DefinitionId,
    },
    External(CompactString),
    Undefined,
    Unknown(UnknownReason),
}

impl<'a> SemanticModel<'a> {
    /// `None` for the checked file, whose text may not be that on disk.
    pub(super) fn get_module_facts(&self, file: &Path) -> Option<&'a ModuleFacts> {
        let facts = &self.index.module_facts;
        let create = || facts.insert(file.into(), |_| Box::default());
        (!self.is_checked_file(file)).then(|| facts.get(file.as_os_str()).unwrap_or_else(create))
    }

    /// The value in `cell`, or else that of `compute`, which is stored unless it is local to this model.
    pub(super) fn share_result<T: Clone>(
        &self,
        cell: Option<&OnceLock<T>>,
        compute: impl FnOnce() -> T,
    ) -> T {
        if let Some(shared) = cell.and_then(OnceLock::get) {
            return shared.clone();
        }
        // Computed outside the lock, since it may need the same cell.
        match (self.track_locality(compute), cell) {
            ((value, false), Some(cell)) => cell.get_or_init(|| value).clone(),
            ((value, _), _) => value,
        }
    }

    /// Many files look up the same names in a package's `__init__.py`, through its re-exports.
    pub(super) fn share_package_member(
        &self,
        package: &ModuleRef,
        name: &str,
        compute: impl FnOnce() -> Resolution,
    ) -> Resolution {
        let file = package.iter_files().next().filter(|_| package.is_package);
        let Some(facts) = file.and_then(|file| self.get_module_facts(file)) else { return compute() };
        let shared = facts.members.read().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        if let Some(resolution) = shared.and_then(|shared| self.restore_resolution(shared)) {
            return resolution;
        }
        let (resolution, is_local) = self.track_locality(compute);
        if !is_local && let Some(shared) = SharedResolution::from_resolution(&resolution) {
            facts.members.write().unwrap_or_else(PoisonError::into_inner).insert(name.into(), shared);
        }
        resolution
    }

    fn restore_resolution(&self, shared: SharedResolution) -> Option<Resolution> {
        Some(match shared {
            SharedResolution::Module(module) => Resolution::Resolved(Symbol::Module(module)),
            SharedResolution::Definition { path, .. } if self.is_checked_file(&path) => return None,
            SharedResolution::Definition { path, text_length, id } => {
                let scope =
                    self.load_file(&path).filter(|scope| scope.module.get_text().len() == text_length)?;
                let id = Some(id).filter(|id| id.index() < scope.module.iter_definitions().len())?;
                Resolution::Resolved(DefinitionRef { id, ..scope }.into())
            }
            SharedResolution::External(name) => Resolution::External(name),
            SharedResolution::Undefined => Resolution::Undefined,
            SharedResolution::Unknown(reason) => Resolution::Unknown(reason),
        })
    }
}

impl SharedResolution {
    fn from_resolution(resolution: &Resolution) -> Option<Self> {
        Some(match resolution {
            Resolution::Resolved(Symbol::Module(module)) => Self::Module(module.clone()),
            Resolution::Resolved(Symbol::Class(definition) | Symbol::Function(definition)) => {
                Self::Definition {
                    path: definition.get_path().into(),
                    text_length: definition.module.get_text().len(),
                    id: definition.id,
                }
            }
            Resolution::Resolved(Symbol::Variable(_)) => return None,
            Resolution::External(name) => Self::External(name.clone()),
            Resolution::Undefined => Self::Undefined,
            Resolution::Unknown(reason) => Self::Unknown(*reason),
        })
    }
}

//! What `from module import *` binds.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::is_exported_by_standard_module;
use super::module_resolver::ModuleFiles;
use super::{DefinitionRef, ModuleRef, Resolution, SemanticModel, Symbol, UnknownReason};
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::{DefinitionId, ParsedModule, Prefilter, StatementId, read_plain_export_list};

/// A module with more star imports gets an index, so that a lookup does not visit each.
const MAX_UNINDEXED_STAR_IMPORTS: usize = 16;

/// The resolver holds one instance of each module for the whole run.
type VisitedModules = FxHashSet<*const ModuleFiles>;

/// A module's `__all__`.
#[derive(Debug)]
pub(super) enum ExportList {
    Absent,
    Literal(FxHashSet<CompactString>),
    Computed,
}

/// Positions are indexes into the module's star imports, the last first.
#[derive(Debug, Default)]
pub(super) struct StarIndex {
    positions_by_name: FxHashMap<CompactString, Vec<usize>>,
    open_positions: Vec<usize>,
}

pub(super) struct StarBinding {
    pub resolution: Resolution,
    pub statement: StatementId,
    /// The import always runs, and certainly exports the name.
    pub is_certain: bool,
}

impl SemanticModel<'_> {
    /// The last of the module's star imports at `positions` that binds `name`, or else one that may.
    pub(super) fn lookup_star_imports(
        &self,
        scope: &DefinitionRef,
        name: &str,
        positions: Range<usize>,
    ) -> Option<StarBinding> {
        if positions.is_empty() {
            return None;
        }
        let mut possible = None;
        let mut visited = FxHashSet::default();
        for statement in self.list_star_candidates(scope, name, positions) {
            let Some((resolution, is_exported)) = self.lookup_export(scope, statement, name, &mut visited)
            else {
                continue;
            };
            let is_certain = is_exported && !scope.module.is_conditional(scope.id, statement);
            let binding = StarBinding { resolution, statement, is_certain };
            if binding.resolution.is_bound() {
                return Some(binding);
            }
            possible.get_or_insert(binding);
        }
        possible
    }

    fn list_star_candidates(
        &self,
        scope: &DefinitionRef,
        name: &str,
        positions: Range<usize>,
    ) -> Vec<StatementId> {
        let stars = scope.module.get_star_imports();
        if positions.len() <= MAX_UNINDEXED_STAR_IMPORTS {
            return stars[positions].iter().rev().copied().collect();
        }
        // A generated package ends with the module that has most of its names.
        let last = stars[positions.end - 1];
        if self
            .resolve_star_target(scope, last)
            .as_module()
            .is_some_and(|module| self.is_listed_export(module, name))
        {
            return vec![last];
        }
        if let Some(statement) = self.find_namesake_star_import(scope, name, &stars[positions.clone()]) {
            return vec![statement];
        }
        let Some(index) = self.get_star_index(scope) else {
            return stars[positions].iter().rev().copied().collect();
        };
        let exporters = index.positions_by_name.get(name).into_iter().flatten();
        let open = index.open_positions.iter().filter(|position| positions.contains(position)).take(1);
        exporters
            .chain(open)
            .filter(|position| positions.contains(position))
            .map(|&position| stars[position])
            .collect()
    }

    /// `from .disk_type import *` for `DiskType`. It spares reading the hundreds of files of a generated
    /// package, on the assumption that no later one exports another `DiskType`.
    fn find_namesake_star_import(
        &self,
        scope: &DefinitionRef,
        name: &str,
        stars: &[StatementId],
    ) -> Option<StatementId> {
        let module_name = convert_to_snake_case(name);
        let module = self.index.resolver.find_module(scope.get_path().parent()?, &module_name)?;
        // The lookup will need the file, and its `__all__` is then read from memory.
        self.iter_scopes(&module).next()?;
        if !self.is_listed_export(&module, name) {
            return None;
        }
        scope.module.find_star_import(&module_name).filter(|statement| stars.binary_search(statement).is_ok())
    }

    fn is_listed_export(&self, module: &ModuleRef, name: &str) -> bool {
        matches!(&*self.get_export_list(module), ExportList::Literal(names) if names.contains(name))
    }

    fn resolve_star_target(&self, scope: &DefinitionRef, statement: StatementId) -> Resolution {
        match scope.module.get_stmt(statement) {
            Stmt::ImportFrom { level, module, .. } => {
                self.index.resolver.resolve_module(scope.get_path(), *level, module)
            }
            _ => Resolution::Unknown(UnknownReason::UnresolvedImport),
        }
    }

    /// What one star import binds to `name`, and whether it certainly does. A worklist ends cycles of imports.
    fn lookup_export(
        &self,
        scope: &DefinitionRef,
        statement: StatementId,
        name: &str,
        visited: &mut VisitedModules,
    ) -> Option<(Resolution, bool)> {
        let unresolved = Resolution::Unknown(UnknownReason::UnresolvedStarImport);
        let mut possible = None;
        let mut worklist = vec![(self.resolve_star_target(scope, statement), true)];
        while let Some((target, is_certain)) = worklist.pop() {
            let module = match target {
                Resolution::Resolved(Symbol::Module(module)) => module,
                Resolution::External(ref library) if is_exported_by_standard_module(library, name) => {
                    return Some((self.resolve_path(target, name), is_certain));
                }
                _ => {
                    possible = Some((unresolved.clone(), false));
                    continue;
                }
            };
            let is_importer = |file: &Path| file.as_os_str() == scope.get_path().as_os_str();
            if module
                .iter_files()
                .next()
                .is_some_and(|file| is_importer(file) || !visited.insert(Arc::as_ptr(&module)))
            {
                continue;
            }
            let is_certain = match &*self.get_export_list(&module) {
                ExportList::Literal(names) if names.contains(name) => {
                    let resolution = self.resolve_module_member(&module, name);
                    let unbound = Resolution::Unknown(UnknownReason::UnresolvedImport);
                    return Some((if resolution.is_bound() { resolution } else { unbound }, is_certain));
                }
                ExportList::Literal(_) => continue,
                ExportList::Absent if name.starts_with('_') => continue,
                ExportList::Absent => is_certain,
                ExportList::Computed => false,
            };
            if self.iter_scopes(&module).any(|scope| !scope.find_bindings(name).is_empty()) {
                return Some((self.resolve_module_member(&module, name), is_certain));
            }
            // A submodule is exported only if something has imported it.
            if self.index.resolver.find_submodule(&module, name).is_some() {
                return Some((self.resolve_module_member(&module, name), false));
            }
            if self.find_open_module_reason(&module).is_some() {
                possible = Some((unresolved.clone(), false));
            }
            for inner in self.iter_scopes(&module) {
                let stars = self.list_star_candidates(&inner, name, 0..inner.module.get_star_imports().len());
                worklist.extend(stars.into_iter().rev().map(|star| {
                    (
                        self.resolve_star_target(&inner, star),
                        is_certain && !inner.module.is_conditional(inner.id, star),
                    )
                }));
            }
        }
        possible
    }

    /// Calls `add` with a superset of the names that the star import `statement` binds. Returns false if there may be more.
    pub(super) fn collect_star_names(
        &self,
        scope: &DefinitionRef,
        statement: StatementId,
        visited: &mut VisitedModules,
        add: &mut dyn FnMut(&str),
    ) -> bool {
        let mut is_complete = true;
        let mut worklist = vec![self.resolve_star_target(scope, statement)];
        while let Some(target) = worklist.pop() {
            let Some(module) = target.as_module() else {
                is_complete = false;
                continue;
            };
            if !visited.insert(Arc::as_ptr(module)) {
                continue;
            }
            if let ExportList::Literal(names) = &*self.get_export_list(module) {
                names.iter().for_each(|name| add(name));
                continue;
            }
            is_complete &= self.find_open_module_reason(module).is_none();
            self.index.resolver.list_submodules(module).into_iter().for_each(&mut *add);
            for inner in self.iter_scopes(module) {
                inner.module.iter_candidate_names(inner.id).for_each(&mut *add);
                worklist.extend(
                    inner
                        .module
                        .get_star_imports()
                        .iter()
                        .map(|&star| self.resolve_star_target(&inner, star)),
                );
            }
        }
        is_complete
    }

    fn get_star_index(&self, scope: &DefinitionRef) -> Option<Arc<StarIndex>> {
        let build = || {
            // A star import that leads back to this module must not claim the names of the others.
            let own_module = self.index.resolver.find_module_of_file(scope.get_path());
            let mut visited = own_module.iter().map(Arc::as_ptr).collect();
            let mut index = StarIndex::default();
            for (position, &statement) in scope.module.get_star_imports().iter().enumerate().rev() {
                let mut add = |name: &str| {
                    let positions = index.positions_by_name.entry(name.into()).or_default();
                    if positions.last() != Some(&position) {
                        positions.push(position);
                    }
                };
                if !self.collect_star_names(scope, statement, &mut visited, &mut add) {
                    index.open_positions.push(position);
                }
            }
            Arc::new(index)
        };
        // Built outside the shared map's lock, since it may need another module's index.
        let share = || {
            let (indexes, path) = (&self.index.star_indexes, scope.get_path().as_os_str());
            indexes.get_cloned(path).unwrap_or_else(|| {
                let index = build();
                indexes.insert_cloned(path.into(), |_| index)
            })
        };
        let is_checked = scope.module == self.checked;
        self.memoize(&self.star_indexes, scope, || Some(if is_checked { build() } else { share() })).flatten()
    }

    pub(super) fn get_export_list(&self, module: &ModuleRef) -> Arc<ExportList> {
        let Some(file) = module.iter_files().next() else { return Arc::new(ExportList::Computed) };
        if self.is_checked_file(file) {
            self.is_result_local.set(true);
            let read = || {
                let list = self.read_plain_exports(self.checked.get_text().as_bytes());
                Arc::new(list.or_else(|| read_export_list(&self.checked)).unwrap_or(ExportList::Computed))
            };
            return self.checked_exports.get_or_init(read).clone();
        }
        let lists = &self.index.export_lists;
        lists.get_cloned(file.as_os_str()).unwrap_or_else(|| {
            lists.insert_cloned(file.into(), |_| {
                let files = &self.index.resolver.files;
                let list = match self.modules.borrow().get(file.as_os_str()) {
                    Some(Some(module)) => self.read_plain_exports(module.get_text().as_bytes()),
                    _ => files.read_bytes(file).and_then(|bytes| self.read_plain_exports(&bytes)),
                };
                Arc::new(
                    list.or_else(|| read_export_list(&*files.load_module(file)?))
                        .unwrap_or(ExportList::Computed),
                )
            })
        })
    }

    fn read_plain_exports(&self, bytes: &[u8]) -> Option<ExportList> {
        let names = read_plain_export_list(bytes).filter(|_| self.checked.uses_shortcuts())?;
        Some(ExportList::Literal(names.into_iter().map(CompactString::new).collect()))
    }
}

/// `None` unless every statement that names `__all__` adds literal strings to it.
fn read_export_list(module: &ParsedModule) -> Option<ExportList> {
    let is_list = |expression: &Expr| expression.as_name() == Some("__all__");
    let mut names: Option<FxHashSet<CompactString>> = None;
    for id in module.find_statements(module.get_body_range(DefinitionId::MODULE), Prefilter::Word("__all__"))
    {
        let added = match module.get_stmt(id) {
            Stmt::Assign { targets, value, .. } if targets.iter().any(is_list) => value.as_ref()?,
            Stmt::AugAssign { target, operator: "+", value } if is_list(target) => value,
            Stmt::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. })
                if let ExprKind::Attribute(receiver, method) = &callee.kind
                    && is_list(receiver) =>
            {
                arguments.first().filter(|_| method == "append" || method == "extend")?.get_value()
            }
            Stmt::ImportFrom { names, .. }
                if names.iter().any(|it| it.name == "__all__" && it.alias.is_none()) =>
            {
                return None;
            }
            // `__dir__` and `__getattr__` only read it.
            Stmt::Return(_) | Stmt::If(_) | Stmt::Elif(_) | Stmt::For { .. } => continue,
            stmt if stmt.find_expression(is_list).is_some() => return None,
            _ => continue,
        };
        let items = match &added.kind {
            ExprKind::List(items) | ExprKind::Tuple(items) => items,
            _ => std::slice::from_ref(added),
        };
        let names = names.get_or_insert_default();
        for item in items {
            names.insert(item.as_str()?.into());
        }
    }
    match names {
        None => Some(ExportList::Absent),
        // An `@export` decorator in another file may fill an empty list.
        Some(names) => (!names.is_empty()).then_some(ExportList::Literal(names)),
    }
}

fn convert_to_snake_case(name: &str) -> String {
    let mut snake_case = String::with_capacity(name.len() + 4);
    let mut follows_lowercase = false;
    for character in name.chars() {
        if character.is_ascii_uppercase() && follows_lowercase {
            snake_case.push('_');
        }
        follows_lowercase = character.is_ascii_lowercase() || character.is_ascii_digit();
        snake_case.push(character.to_ascii_lowercase());
    }
    snake_case
}

//! Follows a dotted path that documentation spells, and finds the segment that is undefined.

use std::sync::Arc;

use super::{DefinitionRef, ModuleRef, Resolution, SemanticModel, Symbol, UnknownReason};

/// The first segment of a path that its module or class lacks.
#[derive(Clone, Debug)]
pub struct UndefinedSegment {
    pub owner: Symbol,
    pub index: usize,
    /// False if the owner is a class that also gives its instances attributes under computed names.
    pub is_certain: bool,
}

impl UndefinedSegment {
    /// `None` unless `member`, the result of a lookup in `owner`, shows that the code does not spell it.
    pub(super) fn from_lookup(owner: &Symbol, index: usize, member: &Resolution) -> Option<Self> {
        member.is_undeclared().then(|| Self {
            owner: owner.clone(),
            index,
            is_certain: member.is_undefined(),
        })
    }
}

impl Resolution {
    /// Whether the name is undefined, or at most an instance attribute that is set under a computed name.
    pub fn is_undeclared(&self) -> bool {
        matches!(self, Self::Undefined | Self::Unknown(UnknownReason::ComputedInstanceAttributes))
    }
}

impl SemanticModel<'_> {
    /// The package or module of the project that the checked file means by the top-level name `name`.
    /// Another script of the same directory is none: examples use names such as `app` and `utils` freely.
    pub fn find_documented_module(&self, name: &str) -> Option<ModuleRef> {
        self.memoize(&self.documented_modules, &name.into(), || self.lookup_documented_module(name)).flatten()
    }

    fn lookup_documented_module(&self, name: &str) -> Option<ModuleRef> {
        let (resolver, file) = (&self.index.resolver, self.checked.get_source().get_path());
        match resolver.find_top_level_module(file, name) {
            // A subpackage such as `backends/numpy` is not the library of that name.
            Some(module) => Some(module).filter(|module| {
                let is_top_level = || !self.format_symbol(&Symbol::Module(module.clone())).contains('.');
                module.is_package && (module.is_namespace_package() || is_top_level())
            }),
            None if file.file_stem()? == name && resolver.find_top_package(file).is_none() => {
                let imports_namesake = !self.load_file(file)?.find_bindings(name).is_empty();
                resolver
                    .find_module_of_file(file)
                    .filter(|_| !imports_namesake && !super::is_standard_module(name))
            }
            None => None,
        }
    }

    /// `None` unless `segments[start..]`, followed from `root`, names a member that its owner does not declare.
    pub fn find_undefined_segment(
        &self,
        root: &Symbol,
        segments: &[&str],
        start: usize,
    ) -> Option<UndefinedSegment> {
        let mut owner = root.clone();
        for (index, name) in segments.iter().enumerate().skip(start) {
            // The last segment only has to exist, so the file that it is imported from is not read.
            if index + 1 == segments.len() && self.binds_directly(&owner, name) {
                return None;
            }
            let member = self.resolve_submodule_or_member(&owner, name);
            let Resolution::Resolved(symbol) = member else {
                let undefined = UndefinedSegment::from_lookup(&owner, index, &member)?;
                // An attribute that is named like a submodule gives the path a second meaning.
                let as_attributes =
                    self.resolve_path(Resolution::Resolved(root.clone()), &segments[start..=index].join("."));
                let is_type_only =
                    matches!(&owner, Symbol::Module(module) if self.is_type_checking_import(module, name));
                return (is_type_only || as_attributes.is_undeclared()).then_some(undefined);
            };
            owner = symbol;
        }
        None
    }

    fn binds_directly(&self, owner: &Symbol, name: &str) -> bool {
        let binds =
            |scope: &DefinitionRef| scope.find_bindings(name).iter().any(|binding| !binding.is_type_checking);
        match owner {
            Symbol::Module(module) => self.iter_scopes(module).any(|scope| binds(&scope)),
            Symbol::Class(class) => binds(class),
            _ => false,
        }
    }

    /// As [`Self::resolve_runtime_member`], but a submodule hides an attribute, as in the path of an import.
    pub(super) fn resolve_submodule_or_member(&self, owner: &Symbol, name: &str) -> Resolution {
        let submodule = match owner {
            Symbol::Module(package) => self.index.resolver.find_submodule(package, name),
            _ => None,
        };
        submodule.map_or_else(
            || self.resolve_runtime_member(owner, name),
            |module| Resolution::Resolved(Symbol::Module(module)),
        )
    }

    /// As [`Self::resolve_member`], but without the names that a module imports only for type checkers.
    pub(super) fn resolve_runtime_member(&self, owner: &Symbol, name: &str) -> Resolution {
        let Symbol::Module(module) = owner else { return self.resolve_member(owner, name) };
        let resolve = || match self.is_type_checking_import(module, name) {
            true => Resolution::Undefined,
            false => self.resolve_member(owner, name),
        };
        // The resolver holds one instance of each module for the whole run.
        let key = (Arc::as_ptr(module).addr(), name.into());
        self.memoize(&self.runtime_members, &key, resolve)
            .unwrap_or(Resolution::Unknown(UnknownReason::Limit))
    }

    /// The dotted name of a module, or the name of a class or a function within its module.
    pub fn format_symbol(&self, symbol: &Symbol) -> String {
        match symbol {
            Symbol::Module(module) => {
                let initializer = module.path.join("__init__.py");
                self.index.resolver.get_module_name(module.iter_files().next().unwrap_or(&initializer))
            }
            Symbol::Class(definition) | Symbol::Function(definition) => {
                definition.module.get_qualified_name(definition.id)
            }
            Symbol::Variable(variable) => variable.scope.module[variable.binding.name].to_owned(),
        }
    }
}

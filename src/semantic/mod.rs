//! What a Python name means. Every query is lazy, and distinguishes undefined from unknown.
//!
//! A [`SemanticModel`] serves the check of one file on one thread, and memoizes without locks.
//! The [`ProjectIndex`] behind it is shared, and holds only results that any model would compute.

mod annotation;
mod body;
mod call;
mod constant;
mod constructor;
mod decorator;
mod docstring_reads;
mod docstring_use;
mod dotted_path;
mod enums;
mod exception;
mod field;
mod fields;
mod forwarding;
mod guard;
mod known;
mod library;
mod members;
mod memo;
mod mentions;
mod module_facts;
mod module_resolver;
mod mro;
mod namespace;
mod open_class;
mod package_index;
mod package_text;
mod resolve;
mod scope;
mod signature;
mod snippet;
mod spelling;
mod star_imports;
mod symbol;
mod type_users;
mod value_flow;
mod wrapper;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::annotation::{AllowedValue, AllowedValues, Origin, OriginKind};
pub use self::body::{Body, KeyLookup};
pub use self::call::BindError;
pub use self::constant::{Constant, SequenceKind};
pub use self::decorator::{DecoratorEffect, MethodKind};
pub use self::docstring_reads::DocstringUse;
pub use self::docstring_use::DocstringUseFinder;
pub use self::dotted_path::UndefinedSegment;
pub use self::enums::EnumMember;
pub use self::exception::RaisedException;
pub use self::fields::DataclassKind;
pub use self::forwarding::Keyword;
pub use self::guard::{Guards, Outcome};
pub use self::known::KnownSymbol;
pub use self::library::{is_builtin, is_standard_module};
use self::memo::Memo;
pub use self::module_resolver::{ModuleRef, ModuleResolver};
pub use self::mro::{ClassBase, c3_merge};
pub use self::package_index::DefinitionSite;
pub use self::signature::{Parameter, Signature};
pub use self::snippet::{NameUse, SnippetScope, UndefinedAttribute};
pub use self::spelling::{find_near_spellings, get_spelling_distance};
pub use self::symbol::{
    DefinitionRef, LoadedModule, Partial, Resolution, Symbol, UnknownReason, VariableRef,
};
pub use self::type_users::TypeUser;
pub use self::value_flow::ValueFlow;
use crate::files::{FileCache, SharedMap};
use crate::syntax::{DefinitionId, ParsedModule};

/// What the checks of all files share.
#[derive(Default)]
pub struct ProjectIndex {
    pub resolver: ModuleResolver,
    signature_preserving_decorators: Vec<String>,
    module_facts: SharedMap<OsString, Box<module_facts::ModuleFacts>>,
    export_lists: SharedMap<OsString, Arc<star_imports::ExportList>>,
    is_package_search_limited: AtomicBool,
    package_texts: SharedMap<OsString, Box<package_text::PackageTextScan>>,
    star_indexes: SharedMap<OsString, Arc<star_imports::StarIndex>>,
    mention_indexes: SharedMap<PathBuf, Box<type_users::MentionIndex>>,
    packages: SharedMap<OsString, Box<package_index::PackageIndex>>,
}

impl ProjectIndex {
    /// `search_paths` are more roots of first-party packages.
    pub fn new(
        files: Arc<FileCache>,
        search_paths: Vec<PathBuf>,
        signature_preserving_decorators: Vec<String>,
    ) -> Self {
        Self {
            resolver: ModuleResolver::new(files, search_paths),
            signature_preserving_decorators,
            ..Self::default()
        }
    }
}

pub struct SemanticModel<'a> {
    index: &'a ProjectIndex,
    /// It stands in for the file on disk, whose text may differ.
    checked: LoadedModule,
    /// One instance per path, so that definitions compare by address.
    modules: RefCell<FxHashMap<OsString, Option<LoadedModule>>>,
    query_depth: Cell<usize>,
    is_result_local: Cell<bool>,
    scope_names: scope::NameCache,
    open_namespaces: Memo<DefinitionRef, namespace::DynamicNames>,
    open_getattrs: Memo<DefinitionRef, bool>,
    checked_exports: OnceCell<Arc<star_imports::ExportList>>,
    star_indexes: Memo<DefinitionRef, Option<Arc<star_imports::StarIndex>>>,
    mros: Memo<DefinitionRef, Rc<Partial<ClassBase>>>,
    open_classes: Memo<DefinitionRef, Option<UnknownReason>>,
    method_setters: Memo<DefinitionRef, bool>,
    assigned_attributes: Memo<DefinitionRef, Rc<open_class::AssignedAttributes>>,
    member_names: Memo<DefinitionRef, Arc<Partial<String>>>,
    signatures: Memo<DefinitionRef, Option<Rc<Signature>>>,
    fields: Memo<DefinitionRef, Option<Rc<Signature>>>,
    enum_members: Memo<DefinitionRef, Option<Rc<Partial<EnumMember>>>>,
    decorator_effects: Memo<DefinitionRef, DecoratorEffect>,
    keywords: Memo<DefinitionRef, Rc<Partial<Keyword>>>,
    mentions: Memo<DefinitionRef, Rc<mentions::MentionIndex>>,
    doctest_globals: Memo<(), Rc<[(String, Resolution)]>>,
    documented_modules: Memo<CompactString, Option<ModuleRef>>,
    runtime_members: Memo<(usize, CompactString), Resolution>,
    /// The text of annotations in the checked file that name only library types, and have no Literal.
    library_annotations: RefCell<FxHashSet<Box<str>>>,
    constants: Memo<VariableRef, Option<Constant>>,
}

impl<'a> SemanticModel<'a> {
    pub fn new(index: &'a ProjectIndex, checked: Arc<ParsedModule>) -> Self {
        Self {
            index,
            checked: LoadedModule::new(checked),
            modules: RefCell::default(),
            query_depth: Cell::new(0),
            is_result_local: Cell::new(false),
            scope_names: scope::NameCache::default(),
            open_namespaces: Memo::default(),
            open_getattrs: Memo::default(),
            checked_exports: OnceCell::new(),
            star_indexes: Memo::default(),
            mros: Memo::default(),
            open_classes: Memo::default(),
            method_setters: Memo::default(),
            assigned_attributes: Memo::default(),
            member_names: Memo::default(),
            signatures: Memo::default(),
            fields: Memo::default(),
            enum_members: Memo::default(),
            decorator_effects: Memo::default(),
            keywords: Memo::default(),
            mentions: Memo::default(),
            doctest_globals: Memo::default(),
            documented_modules: Memo::default(),
            runtime_members: Memo::default(),
            library_annotations: RefCell::default(),
            constants: Memo::default(),
        }
    }

    /// A definition of the checked file.
    pub fn get_definition(&self, id: DefinitionId) -> DefinitionRef {
        DefinitionRef { module: self.checked.clone(), id }
    }

    pub fn get_resolver(&self) -> &'a ModuleResolver {
        &self.index.resolver
    }

    /// The module scope of the Python file at `path`; `None` if it cannot be read or scanned.
    pub fn load_file(&self, path: &Path) -> Option<DefinitionRef> {
        let module = if self.is_checked_file(path) {
            self.is_result_local.set(true);
            self.checked.clone()
        } else if let Some(loaded) = self.modules.borrow().get(path.as_os_str()) {
            loaded.clone()?
        } else {
            let loaded = self.index.resolver.files.load_module(path).map(LoadedModule::new);
            self.modules.borrow_mut().insert(path.into(), loaded.clone());
            loaded?
        };
        Some(DefinitionRef { module, id: DefinitionId::MODULE })
    }

    fn is_checked_file(&self, path: &Path) -> bool {
        path.as_os_str() == self.checked.get_source().get_path().as_os_str()
    }

    /// How many other files the queries have asked for.
    pub fn count_loaded_files(&self) -> usize {
        self.modules.borrow().len()
    }
}

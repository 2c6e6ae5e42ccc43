//! The identities of definitions, and the results of lookups.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use compact_str::CompactString;

use super::module_resolver::ModuleRef;
use crate::syntax::binding::Binding;
use crate::syntax::{DefinitionId, DefinitionKind, Header, ParsedModule};

/// A file in one model. Definitions are copied very often, and this count of references is not atomic.
#[derive(Clone)]
pub struct LoadedModule(Rc<SharedModule>);

struct SharedModule(Arc<ParsedModule>);

impl LoadedModule {
    pub(super) fn new(module: Arc<ParsedModule>) -> Self {
        Self(Rc::new(SharedModule(module)))
    }

    fn get_address(&self) -> usize {
        Arc::as_ptr(&self.0.0).addr()
    }
}

impl Deref for LoadedModule {
    type Target = ParsedModule;

    #[inline]
    fn deref(&self) -> &ParsedModule {
        &self.0.0
    }
}

impl PartialEq for LoadedModule {
    fn eq(&self, other: &Self) -> bool {
        self.get_address() == other.get_address()
    }
}

/// A module, a class or a function, in any file. It also names that definition's scope.
#[derive(Clone)]
pub struct DefinitionRef {
    pub module: LoadedModule,
    pub id: DefinitionId,
}

impl PartialEq for DefinitionRef {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.module == other.module
    }
}

impl Eq for DefinitionRef {}

impl Hash for DefinitionRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.module.get_address(), self.id).hash(state);
    }
}

impl std::fmt::Debug for DefinitionRef {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.get_path().display(), self.module.get_qualified_name(self.id))
    }
}

impl DefinitionRef {
    /// Another definition of the same file.
    pub fn with_id(&self, id: DefinitionId) -> Self {
        Self { module: self.module.clone(), id }
    }

    pub fn get_name(&self) -> &str {
        self.module.get_name(self.id)
    }

    pub fn get_kind(&self) -> DefinitionKind {
        self.module[self.id].kind
    }

    pub fn get_path(&self) -> &Path {
        self.module.get_source().get_path()
    }

    pub fn get_header(&self) -> Option<&Header> {
        self.module.get_header(self.id)
    }

    /// The scope in which its decorators, bases, annotations and defaults are evaluated.
    pub fn get_parent(&self) -> Self {
        self.with_id(self.module[self.id].parent)
    }

    pub fn is_class(&self) -> bool {
        self.get_kind() == DefinitionKind::Class
    }

    pub fn is_function(&self) -> bool {
        self.get_kind() == DefinitionKind::Function
    }

    pub fn is_method(&self) -> bool {
        self.is_function() && self.module[self.module[self.id].parent].kind == DefinitionKind::Class
    }

    /// The innermost class that is or holds this definition.
    pub fn find_enclosing_class(&self) -> Option<Self> {
        let mut id = self.id;
        while self.module[id].kind != DefinitionKind::Class {
            if id == DefinitionId::MODULE {
                return None;
            }
            id = self.module[id].parent;
        }
        Some(self.with_id(id))
    }

    /// The functions directly in this definition.
    pub fn iter_functions(&self) -> impl Iterator<Item = Self> {
        self.module.iter_children(self.id).map(|child| self.with_id(child)).filter(Self::is_function)
    }

    pub fn find_bindings(&self, name: &str) -> Vec<Binding> {
        self.module.find_bindings(self.id, name)
    }

    /// Whether the file is a `.pyi` stub.
    pub fn is_in_stub(&self) -> bool {
        self.get_path().extension().is_some_and(|extension| extension == "pyi")
    }
}

/// A variable, a parameter or an instance attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariableRef {
    /// The scope that holds the binding statement: a method, for an instance attribute.
    pub scope: DefinitionRef,
    pub binding: Binding,
}

impl Hash for VariableRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.scope, self.binding.name).hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Symbol {
    Module(ModuleRef),
    Class(DefinitionRef),
    Function(DefinitionRef),
    Variable(VariableRef),
}

impl From<DefinitionRef> for Symbol {
    fn from(definition: DefinitionRef) -> Self {
        if definition.is_class() { Self::Class(definition) } else { Self::Function(definition) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Resolved(Symbol),
    /// The qualified name of something outside the project, such as `builtins.int` or `numpy.ndarray`.
    External(CompactString),
    /// Every namespace that was searched is complete, and none has the name.
    Undefined,
    Unknown(UnknownReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnknownReason {
    /// The name exists, but which binding holds depends on running the code.
    ConflictingBindings,
    /// The name is bound by an import whose target the project lacks.
    UnresolvedImport,
    /// `__getattr__`, `globals()`, `setattr` or the like may supply it.
    DynamicNamespace,
    /// A method sets attributes of the instance under computed names. The class itself lacks the name.
    ComputedInstanceAttributes,
    UnresolvedStarImport,
    UnresolvedBase,
    Metaclass,
    Decorator,
    /// A compiled module, or a file that cannot be read.
    UnreadableModule,
    /// Another distribution may add to it.
    NamespacePackage,
    /// An attribute of a variable or a function, or an expression that is no name.
    RuntimeValue,
    /// A cycle, or a chain that is too long.
    Limit,
}

impl Resolution {
    pub fn as_symbol(&self) -> Option<&Symbol> {
        if let Self::Resolved(symbol) = self { Some(symbol) } else { None }
    }

    pub fn as_class(&self) -> Option<&DefinitionRef> {
        if let Self::Resolved(Symbol::Class(class)) = self { Some(class) } else { None }
    }

    pub fn as_function(&self) -> Option<&DefinitionRef> {
        if let Self::Resolved(Symbol::Function(function)) = self { Some(function) } else { None }
    }

    /// A class or a function.
    pub fn as_definition(&self) -> Option<&DefinitionRef> {
        self.as_class().or(self.as_function())
    }

    pub fn as_variable(&self) -> Option<&VariableRef> {
        if let Self::Resolved(Symbol::Variable(variable)) = self { Some(variable) } else { None }
    }

    pub fn as_module(&self) -> Option<&ModuleRef> {
        if let Self::Resolved(Symbol::Module(module)) = self { Some(module) } else { None }
    }

    pub fn as_external(&self) -> Option<&str> {
        if let Self::External(name) = self { Some(name) } else { None }
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Self::Undefined)
    }

    /// Whether the lookup found a binding, even one that it cannot follow.
    pub fn is_bound(&self) -> bool {
        matches!(
            self,
            Self::Resolved(_)
                | Self::External(_)
                | Self::Unknown(UnknownReason::ConflictingBindings | UnknownReason::UnresolvedImport)
        )
    }
}

/// A collection that may lack items which the code does not show.
#[derive(Clone, Debug, PartialEq)]
pub struct Partial<T> {
    pub items: Vec<T>,
    pub is_complete: bool,
}

/// Empty and incomplete: nothing is known.
impl<T> Default for Partial<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_complete: false }
    }
}

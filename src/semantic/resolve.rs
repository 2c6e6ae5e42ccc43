//! Follows dotted names through scopes, imports and attributes.

use std::path::Path;

use compact_str::CompactStringExt;

use super::library::{canonicalize_name, is_builtin};
use super::scope::END_OF_SCOPE;
use super::{DefinitionRef, ModuleRef, Resolution, SemanticModel, Symbol, UnknownReason};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::binding::Import;
use crate::syntax::{DefinitionId, StatementId};

/// Each segment may have two meanings, and both may be tried.
const MAX_SEGMENTS: usize = 16;

const RUNTIME_VALUE: Resolution = Resolution::Unknown(UnknownReason::RuntimeValue);

impl SemanticModel<'_> {
    /// What `dotted` means in `scope` once the file has run, as a docstring or a function body sees it.
    pub fn resolve_name(&self, scope: &DefinitionRef, dotted: &str) -> Resolution {
        self.resolve_dotted(scope, END_OF_SCOPE, dotted)
    }

    /// What `dotted` means in the statement of `scope` that holds the byte `offset`.
    pub fn resolve_name_at(&self, scope: &DefinitionRef, offset: usize, dotted: &str) -> Resolution {
        self.resolve_dotted(scope, scope.module.find_statement_before(offset).unwrap_or(END_OF_SCOPE), dotted)
    }

    /// What a name or an attribute in the file of `scope` means. `Base[T]` means `Base`.
    pub fn resolve_expression(&self, scope: &DefinitionRef, expression: &Expr) -> Resolution {
        match &expression.kind {
            ExprKind::Name(name) => self.resolve_name_at(scope, expression.span.start(), name),
            ExprKind::Subscript(generic, _) => match self.resolve_expression(scope, generic) {
                resolution @ (Resolution::External(_) | Resolution::Resolved(Symbol::Class(_))) => resolution,
                _ => RUNTIME_VALUE,
            },
            _ => expression.format_dotted_name().map_or(RUNTIME_VALUE, |dotted| {
                self.resolve_name_at(scope, expression.span.start(), &dotted)
            }),
        }
    }

    /// As [`Self::resolve_expression`], without a parse if `span` is only a dotted name.
    pub fn resolve_span(&self, scope: &DefinitionRef, span: Span) -> Resolution {
        match scope.module.read_dotted_name(span) {
            Some(dotted) => self.resolve_name_at(scope, span.start(), dotted),
            None => self.resolve_expression(scope, &scope.module.parse_expression(span)),
        }
    }

    /// What an absolute name such as `package.module.Class.method` means for the file `from`.
    pub fn resolve_qualified_name(&self, from: &Path, dotted: &str) -> Resolution {
        let (top, rest) = split_first_segment(dotted);
        self.resolve_path(self.resolve_module(from, top), rest)
    }

    /// The module that `import dotted` names in the file `from`. `dotted` may start with dots.
    pub fn resolve_module(&self, from: &Path, dotted: &str) -> Resolution {
        let name = dotted.trim_start_matches('.');
        self.index.resolver.resolve_module(from, dotted.len() - name.len(), name)
    }

    /// Follows the attributes of `dotted`, which may be empty, from `owner`.
    pub fn resolve_path(&self, owner: Resolution, dotted: &str) -> Resolution {
        let symbol = match &owner {
            _ if dotted.is_empty() => return owner,
            Resolution::Resolved(_)
                if dotted.bytes().filter(|&byte| byte == b'.').count() >= MAX_SEGMENTS =>
            {
                return Resolution::Unknown(UnknownReason::Limit);
            }
            Resolution::Resolved(symbol) => symbol,
            Resolution::External(name) => {
                return Resolution::External(canonicalize_name([name, ".", dotted].concat_compact()));
            }
            Resolution::Undefined => return owner,
            Resolution::Unknown(_) => return RUNTIME_VALUE,
        };
        let (name, rest) = split_first_segment(dotted);
        let member = self.resolve_member(symbol, name);
        let resolution = self.resolve_path(member.clone(), rest);
        let Symbol::Module(package) = symbol else { return resolution };
        if rest.is_empty() || resolution.is_bound() {
            return resolution;
        }
        // A submodule and an attribute of the same name hide each other, and a path may mean either.
        let Some(submodule) = self.index.resolver.find_submodule(package, name) else { return resolution };
        let submodule = Resolution::Resolved(Symbol::Module(submodule));
        let other =
            if member == submodule { self.lookup_in_module_files(package, name) } else { Some(submodule) };
        match other
            .filter(|other| *other != member && other.is_bound())
            .map(|other| self.resolve_path(other, rest))
        {
            Some(other) if other.is_bound() || resolution.is_undefined() => other,
            // The attributes of a function that hides its own module are not meant.
            Some(other) if member.as_function().is_some() => other,
            _ => resolution,
        }
    }

    /// The attribute `name` of `owner`. For a class, that includes the attributes of its instances.
    pub fn resolve_member(&self, owner: &Symbol, name: &str) -> Resolution {
        match owner {
            Symbol::Module(module) => self.resolve_module_member(module, name),
            Symbol::Class(class) => self.resolve_class_member(class, name),
            Symbol::Function(_) | Symbol::Variable(_) => RUNTIME_VALUE,
        }
    }

    fn resolve_dotted(&self, scope: &DefinitionRef, position: StatementId, dotted: &str) -> Resolution {
        let (name, rest) = split_first_segment(dotted);
        self.resolve_path(self.lookup_in_enclosing_scopes(scope, position, name), rest)
    }

    fn lookup_in_enclosing_scopes(
        &self,
        innermost: &DefinitionRef,
        mut position: StatementId,
        name: &str,
    ) -> Resolution {
        let mut scope = innermost.clone();
        // An attribute's docstring has the scope of its assignment.
        if !scope.is_class() && !scope.is_function() {
            scope = scope.get_parent();
        }
        let first = scope.id;
        while scope.id != DefinitionId::MODULE {
            if scope.is_function() {
                position = END_OF_SCOPE;
            }
            if (scope.is_function() || scope.id == first)
                && let Some(found) = self.lookup_in_scope(&scope, name, position)
            {
                return found;
            }
            scope = scope.get_parent();
        }
        // Nearly every class needs these, and no star import replaces them, so none is read.
        let is_descriptor = matches!(name, "property" | "staticmethod" | "classmethod");
        let needs_lookup = !is_descriptor || scope.module.may_bind(scope.id, name);
        let found = needs_lookup.then(|| self.lookup_in_scope(&scope, name, position)).flatten();
        if !found.as_ref().is_some_and(Resolution::is_bound) && is_builtin(name) {
            return Resolution::External(["builtins.", name].concat_compact());
        }
        // An annotation may name what is defined after it.
        found
            .or_else(|| self.lookup_in_scope(&scope, name, END_OF_SCOPE))
            .unwrap_or_else(|| self.explain_missing_global(&scope, name))
    }

    pub(super) fn resolve_import(&self, scope: &DefinitionRef, import: &Import) -> Resolution {
        let module = self.index.resolver.resolve_module(scope.get_path(), import.level, &import.module);
        let Some(member) = &import.member else { return module };
        let resolution = match &module {
            Resolution::Resolved(Symbol::Module(package)) => self.import_member(scope, package, member),
            Resolution::External(_) => return self.resolve_path(module, member),
            _ => return module,
        };
        match resolution {
            Resolution::Unknown(UnknownReason::NamespacePackage) if import.level == 0 => {
                Resolution::External(format!("{}.{member}", import.module).into())
            }
            resolution if resolution.is_bound() => resolution,
            _ => Resolution::Unknown(UnknownReason::UnresolvedImport),
        }
    }

    fn import_member(&self, scope: &DefinitionRef, package: &ModuleRef, name: &str) -> Resolution {
        let submodule = || {
            self.index.resolver.find_submodule(package, name).map(Symbol::Module).map(Resolution::Resolved)
        };
        // In the package's own `__init__.py`, this import is what binds the name.
        if package.iter_files().any(|file| file.as_os_str() == scope.get_path().as_os_str())
            && let Some(submodule) = submodule()
        {
            return submodule;
        }
        match self.resolve_module_member(package, name) {
            cycle @ Resolution::Unknown(UnknownReason::Limit) => submodule().unwrap_or(cycle),
            resolution => resolution,
        }
    }
}

/// The rest is empty if `dotted` has one segment.
fn split_first_segment(dotted: &str) -> (&str, &str) {
    dotted
        .bytes()
        .position(|byte| byte == b'.')
        .map_or((dotted, ""), |dot| (&dotted[..dot], &dotted[dot + 1..]))
}

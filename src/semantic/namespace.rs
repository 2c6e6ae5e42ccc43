//! The attributes of a module, and whether the code shows all of them.

use super::scope::END_OF_SCOPE;
use super::{Constant, DefinitionRef, ModuleRef, Resolution, SemanticModel, Symbol, UnknownReason};
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::binding::{Binding, BindingKind};
use crate::syntax::{DefinitionId, Prefilter, StatementId};

const CURRENT_MODULE_SUFFIX: &str = "current_module";

/// The names that a module may have without a binding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DynamicNames {
    /// Any name may be created while the module runs.
    pub has_any_global: bool,
    /// Any name may be supplied when it is read as an attribute.
    has_any_attribute: bool,
    /// A lazy loader or a `__getattr__` supplies only names that the file spells out.
    has_mentioned_names: bool,
}

impl SemanticModel<'_> {
    pub(super) fn resolve_module_member(&self, module: &ModuleRef, name: &str) -> Resolution {
        self.share_package_member(module, name, || self.compute_module_member(module, name))
    }

    fn compute_module_member(&self, module: &ModuleRef, name: &str) -> Resolution {
        let submodule = self.index.resolver.find_submodule(module, name);
        if let Some(submodule) = &submodule
            && !self.may_hide_submodule(module, submodule, name)
        {
            return Resolution::Resolved(Symbol::Module(submodule.clone()));
        }
        match (self.lookup_in_module_files(module, name), submodule) {
            (Some(found), _) if found.is_bound() && found.as_variable().is_none() => found,
            (found, Some(submodule)) if !found.as_ref().is_some_and(|found| self.is_constant(found)) => {
                Resolution::Resolved(Symbol::Module(submodule))
            }
            (found, _) => found.unwrap_or_else(|| self.explain_missing_attribute(module, name)),
        }
    }

    fn is_constant(&self, resolution: &Resolution) -> bool {
        resolution.as_variable().is_some_and(|variable| self.evaluate_variable(variable).is_some())
    }

    /// Where it is false, no star import of a large package needs to be read.
    fn may_hide_submodule(&self, package: &ModuleRef, submodule: &ModuleRef, name: &str) -> bool {
        let binds = |scope: &DefinitionRef| !scope.find_bindings(name).is_empty();
        self.iter_scopes(package).any(|scope| {
            binds(&scope)
                || !scope.module.get_star_imports().is_empty()
                    && self.iter_scopes(submodule).any(|own| binds(&own))
        })
    }

    /// The module scopes of the source and of the stub.
    pub fn iter_scopes<'m>(&'m self, module: &'m ModuleRef) -> impl Iterator<Item = DefinitionRef> + 'm {
        module.iter_files().filter_map(|file| self.load_file(file))
    }

    pub(super) fn lookup_in_module_files(&self, module: &ModuleRef, name: &str) -> Option<Resolution> {
        let mut fallback = None;
        for found in
            self.iter_scopes(module).filter_map(|scope| self.lookup_in_scope(&scope, name, END_OF_SCOPE))
        {
            if matches!(found, Resolution::Resolved(_) | Resolution::External(_)) {
                return Some(found);
            }
            fallback.get_or_insert(found);
        }
        fallback
    }

    /// `Undefined`, or the reason why a global with no binding may still exist.
    pub(super) fn explain_missing_global(&self, scope: &DefinitionRef, name: &str) -> Resolution {
        if is_dunder(name) || self.get_dynamic_names(scope).has_any_global {
            Resolution::Unknown(UnknownReason::DynamicNamespace)
        } else {
            Resolution::Undefined
        }
    }

    fn explain_missing_attribute(&self, module: &ModuleRef, name: &str) -> Resolution {
        if let Some(reason) = self.find_open_module_reason(module) {
            return Resolution::Unknown(reason);
        }
        let may_supply = |scope: DefinitionRef| {
            let statements = scope.module.get_body_range(DefinitionId::MODULE);
            self.get_dynamic_names(&scope).has_mentioned_names && mentions_name(&scope, name)
                || scope
                    .module
                    .find_attribute_bindings(statements, name)
                    .any(|(receiver, _)| receiver.as_name() != Some("self"))
        };
        if is_dunder(name) || self.iter_scopes(module).any(may_supply) {
            return Resolution::Unknown(UnknownReason::DynamicNamespace);
        }
        Resolution::Undefined
    }

    /// Whether `module` imports `name` only for type checkers, so that reading it fails at run time.
    pub(super) fn is_type_checking_import(&self, module: &ModuleRef, name: &str) -> bool {
        let source = module.source.as_deref().filter(|_| module.stub.is_none());
        let Some(scope) = source.and_then(|source| self.load_file(source)) else { return false };
        let is_guarded_import =
            |binding: &Binding| binding.is_type_checking && matches!(binding.kind, BindingKind::Import(_));
        let has_only_guarded_imports = || {
            let bindings = scope.find_bindings(name);
            !bindings.is_empty() && bindings.iter().all(is_guarded_import)
        };
        scope.module.has_type_checking_block()
            && scope.module.get_star_imports().is_empty()
            && has_only_guarded_imports()
            && !self.get_dynamic_names(&scope).has_mentioned_names
            && self.index.resolver.find_submodule(module, name).is_none()
            && self.explain_missing_attribute(module, name).is_undefined()
    }

    /// Why `module` may have any attribute at all.
    pub(super) fn find_open_module_reason(&self, module: &ModuleRef) -> Option<UnknownReason> {
        if module.is_namespace_package() {
            return Some(UnknownReason::NamespacePackage);
        }
        let Some(scope) = module.source.as_deref().and_then(|source| self.load_file(source)) else {
            return Some(UnknownReason::UnreadableModule);
        };
        let names = self.get_dynamic_names(&scope);
        (names.has_any_global
            || names.has_any_attribute
            || names.has_mentioned_names && self.has_open_getattr(&scope))
        .then_some(UnknownReason::DynamicNamespace)
    }

    pub(super) fn get_dynamic_names(&self, scope: &DefinitionRef) -> DynamicNames {
        let shared = || self.get_module_facts(scope.get_path()).map(|facts| &facts.dynamic_names);
        let compute = || self.share_result(shared(), || self.compute_dynamic_names(scope));
        self.memoize(&self.open_namespaces, scope, compute)
            .unwrap_or(DynamicNames { has_any_global: true, ..DynamicNames::default() })
    }

    fn compute_dynamic_names(&self, scope: &DefinitionRef) -> DynamicNames {
        let module = &scope.module;
        let find =
            |word| module.find_statements(module.get_body_range(DefinitionId::MODULE), Prefilter::Word(word));
        let mut names = DynamicNames {
            has_any_attribute: !scope.find_bindings("__path__").is_empty(),
            ..DynamicNames::default()
        };
        for word in ["globals", "locals", "vars", "exec", "modules", "__path__", "__name__", "global_enum"] {
            for statement in find(word) {
                let owner = module.get_enclosing_scope(statement);
                // `__getattr__` is judged as a whole below.
                if module.get_name(owner) == "__getattr__" {
                    continue;
                }
                if is_lazy_module_swap(module.get_stmt(statement)) && module.has_type_checking_block() {
                    names.has_mentioned_names = true;
                } else {
                    names.has_any_global |=
                        exposes_namespace(module.get_stmt(statement), owner == DefinitionId::MODULE)
                            || word == "modules" && self.names_own_module(scope, statement);
                }
            }
        }
        let suffix_matches =
            module.find_statements(module.get_body_range(scope.id), Prefilter::Text(CURRENT_MODULE_SUFFIX));
        names.has_any_global |= suffix_matches.into_iter().any(|statement| {
            exposes_namespace(
                module.get_stmt(statement),
                module.get_enclosing_scope(statement) == DefinitionId::MODULE,
            )
        });
        names.has_mentioned_names |= !scope.find_bindings("__getattr__").is_empty();
        names
    }

    /// Whether `statement` has `sys.modules["a.b"]` in the module `a.b`.
    fn names_own_module(&self, scope: &DefinitionRef, statement: StatementId) -> bool {
        let is_own_name = |name: &str| name == self.index.resolver.get_module_name(scope.get_path());
        let is_own_entry = |expression: &Expr| {
            matches!(&expression.kind, ExprKind::Subscript(table, key)
                if table.format_dotted_name().is_some_and(|name| name.ends_with("modules")) && key.as_str().is_some_and(is_own_name))
        };
        scope.module.get_stmt(statement).find_expression(is_own_entry).is_some()
    }

    /// Whether the module's `__getattr__` may supply a name that the file does not spell.
    fn has_open_getattr(&self, scope: &DefinitionRef) -> bool {
        let is_closed = |binding: &Binding| match binding.kind {
            BindingKind::Definition(id) => self.serves_only_listed_names(&scope.with_id(id)),
            _ => self.is_lazy_loader_call(scope, binding.statement),
        };
        let compute = || !scope.find_bindings("__getattr__").iter().all(is_closed);
        self.memoize(&self.open_getattrs, scope, compute).unwrap_or(true)
    }

    /// `lazy_loader` reads the names from the stub or from its arguments.
    fn is_lazy_loader_call(&self, scope: &DefinitionRef, statement: StatementId) -> bool {
        let Stmt::Assign { value: Some(value), .. } = scope.module.get_stmt(statement) else { return false };
        value.as_call().is_some_and(|(callee, _)| {
            match self.resolve_expression(scope, callee).as_external() {
                Some("lazy_loader.attach_stub") => {
                    self.load_file(&scope.get_path().with_extension("pyi")).is_some()
                }
                name => name == Some("lazy_loader.attach"),
            }
        })
    }

    /// Whether each `return` of a module's `__getattr__` is under a comparison of the name with this file's strings.
    fn serves_only_listed_names(&self, function: &DefinitionRef) -> bool {
        let module = &function.module;
        let Some([parameter]) = function.get_header().map(|header| header.parameters.as_slice()) else {
            return false;
        };
        let is_listed = |values: &Expr| {
            let is_local = |name| {
                self.resolve_name(function, name)
                    .as_variable()
                    .is_some_and(|it| it.scope == function.get_parent())
            };
            values.as_name().is_none_or(is_local)
                && matches!(
                    self.evaluate_constant(function, values),
                    Some(Constant::Str(_) | Constant::Sequence(..))
                )
        };
        let is_guard = |test: &Expr| match &test.kind {
            ExprKind::Compare(left, comparisons) if left.as_name() == Some(&module[parameter.name]) => {
                matches!(comparisons.as_slice(), [("==" | "in", values)] if is_listed(values))
            }
            _ => false,
        };
        let statements = || module.iter_block(module.get_body_range(function.id));
        let raises = |id: StatementId| matches!(module.get_stmt(id), Stmt::Raise(..));
        // `globals()[name]` finds only what the module binds.
        let is_global_lookup = |value: &Expr| match &value.kind {
            ExprKind::Subscript(table, _) => {
                table.as_call().is_some_and(|(callee, _)| callee.as_name() == Some("globals"))
            }
            _ => false,
        };
        let supplies_value = |id: StatementId| match module.get_stmt(id) {
            Stmt::Return(value) => !value.as_ref().is_some_and(is_global_lookup),
            stmt => stmt.get_targets().iter().any(is_global_lookup),
        };
        module.get_body_range(function.id).any(raises)
            && statements().all(|id| match module.get_stmt(id) {
                Stmt::If(test) | Stmt::Elif(test) if is_guard(test) => true,
                _ => !(id..module.get_block_range(id).end).any(supplies_value),
            })
    }
}

pub(super) fn is_dunder(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

fn mentions_name(scope: &DefinitionRef, name: &str) -> bool {
    let module = &scope.module;
    let is_mention = |expression: &Expr| {
        matches!(expression.kind, ExprKind::Unknown)
            || expression.as_str().is_some_and(|text| text.split('.').any(|it| it == name))
    };
    let statements =
        module.find_statements(module.get_body_range(DefinitionId::MODULE), Prefilter::Word(name));
    statements.into_iter().any(|id| module.get_stmt(id).find_expression(is_mention).is_some())
}

/// `sys.modules[__name__]`
fn is_own_module(expression: &Expr) -> bool {
    matches!(&expression.kind, ExprKind::Subscript(table, key)
        if key.as_name() == Some("__name__") && table.format_dotted_name().is_some_and(|name| name.ends_with("modules")))
}

/// A call such as `find_current_module()`, which finds the caller's module through its frame.
fn is_current_module_call(expression: &Expr) -> bool {
    let callee = expression.as_call().and_then(|(callee, _)| callee.format_dotted_name());
    callee.is_some_and(|name| name.ends_with(CURRENT_MODULE_SUFFIX))
}

/// `sys.modules[__name__] = LazyModule(...)`
fn is_lazy_module_swap(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Assign { value: Some(value), .. } if value.as_call().is_some())
        && stmt.get_targets().iter().any(is_own_module)
}

/// Whether a statement may add names to its module, or hands the module to code that may.
fn exposes_namespace(stmt: &Stmt, is_module_level: bool) -> bool {
    let is_namespace_call = |expression: &Expr| match expression
        .as_call()
        .map(|(callee, arguments)| (callee.as_name(), arguments))
    {
        Some((Some("globals"), _)) => true,
        Some((Some("locals" | "vars"), [])) | Some((Some("exec"), _)) => is_module_level,
        _ => false,
    };
    let is_target = |expression: &Expr| stmt.get_targets().iter().any(|it| it.span == expression.span);
    let mut is_exposed = false;
    stmt.walk(&mut |expression| {
        match &expression.kind {
            // These only read the namespace.
            ExprKind::Subscript(table, _) if is_namespace_call(table) && !is_target(expression) => {
                return false;
            }
            ExprKind::Attribute(table, method) if is_namespace_call(table) => {
                is_exposed |= !matches!(method.as_str(), "get" | "items" | "keys" | "values" | "copy");
                return false;
            }
            ExprKind::Compare(..) => return false,
            ExprKind::Subscript(table, _)
                if table.format_dotted_name().is_some_and(|name| name.ends_with("sys.modules")) =>
            {
                is_exposed |= is_target(expression) || is_own_module(expression);
            }
            ExprKind::Attribute(table, method)
                if method == "append" || method == "extend" || method == "insert" =>
            {
                is_exposed |= table.as_name() == Some("__path__");
            }
            ExprKind::Call(callee, arguments)
                if is_module_level && matches!(stmt, Stmt::Expr(call) if call.span == expression.span) =>
            {
                let is_own_name = |argument: &Argument| {
                    argument.get_value().as_name() == Some("__name__")
                        || is_current_module_call(argument.get_value())
                };
                is_exposed |= callee.format_dotted_name().is_some() && arguments.iter().any(is_own_name);
            }
            _ => {}
        }
        let is_enum_export = matches!(stmt, Stmt::Decorator(_))
            && expression.format_dotted_name().is_some_and(|it| it.ends_with("global_enum"));
        is_exposed |= is_namespace_call(expression) || is_enum_export;
        true
    });
    is_exposed
}

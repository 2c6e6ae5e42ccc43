//! Whether a class may have attributes that its body does not show.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::namespace::is_dunder;
use super::{ClassBase, DecoratorEffect, DefinitionRef, Resolution, SemanticModel, UnknownReason};
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::binding::{Binding, BindingKind};
use crate::syntax::{DefinitionId, ParsedModule, Prefilter, StatementId, StatementKind};

/// How many assignments to one attribute name are read in a file.
const MAX_ATTRIBUTE_ASSIGNMENTS: usize = 100;

/// What the calls in one file may do to its classes.
#[derive(Default)]
pub(super) struct AssignedAttributes {
    /// `size` for `setattr(target, "size", 1)`.
    literal_names: FxHashSet<Box<str>>,
    /// `Class` for `setattr(Class, name, value)`, also through a variable, or for `add_methods(Class)` at module level.
    passed_names: FxHashSet<Box<str>>,
}

impl SemanticModel<'_> {
    /// Whether the file of `class` sets `name` on something that may be the class or an instance.
    pub(super) fn may_assign_attribute(&self, class: &DefinitionRef, name: &str) -> bool {
        let module = &class.module;
        let assignments = module.find_attribute_bindings(module.get_body_range(DefinitionId::MODULE), name);
        let is_foreign = |(index, (receiver, binding)): (usize, (&Expr, Binding))| {
            index == MAX_ATTRIBUTE_ASSIGNMENTS
                || receiver.as_name() != Some("self")
                || class
                    .with_id(module.get_enclosing_scope(binding.statement))
                    .find_enclosing_class()
                    .is_none()
        };
        assignments.enumerate().any(is_foreign)
            || self.get_assigned_attributes(class).literal_names.contains(name)
    }

    fn get_assigned_attributes(&self, class: &DefinitionRef) -> Rc<AssignedAttributes> {
        let file = class.with_id(DefinitionId::MODULE);
        self.memoize(&self.assigned_attributes, &file, || {
            Rc::new(AssignedAttributes::from_module(&file.module))
        })
        .unwrap_or_default()
    }

    /// Whether `class` or a base sets a computed value, which may be a method, under a computed name.
    pub fn may_set_computed_methods(&self, class: &DefinitionRef) -> bool {
        let sets_methods = |class: &DefinitionRef| {
            let compute =
                || list_computed_attribute_setters(class).into_iter().any(|id| may_set_method(class, id));
            self.memoize(&self.method_setters, class, compute).unwrap_or(true)
        };
        self.compute_mro(class).items.iter().filter_map(ClassBase::as_class).any(sets_methods)
    }

    /// Whether the package has a decorated function `name` that names `class` in a decorator, or that takes `self`.
    pub fn may_attach_method(&self, class: &DefinitionRef, name: &str) -> bool {
        let is_class = |expression: &Expr| match &expression.kind {
            ExprKind::Name(name) | ExprKind::Attribute(_, name) => name == class.get_name(),
            _ => false,
        };
        self.find_definitions_named(class.get_path(), name).iter().any(|site| {
            let (function, module) = (&site.definition, &site.definition.module);
            let first = function.get_header().and_then(|header| header.parameters.first());
            let takes_self = first.is_some_and(|first| &module[first.name] == "self");
            module
                .get_decorator_range(function.id)
                .any(|id| takes_self || module.get_stmt(id).find_expression(is_class).is_some())
        })
    }

    /// Why `class` itself may add any attribute at all.
    pub fn find_open_class_reason(&self, class: &DefinitionRef) -> Option<UnknownReason> {
        let compute = || {
            let defines = |method: &&str| !class.find_bindings(method).is_empty();
            let setters = list_computed_attribute_setters(class);
            if ["__getattr__", "__getattribute__"].iter().any(defines)
                || self.find_slots(class).is_some_and(|slots| self.evaluate_variable(&slots).is_none())
                || setters.iter().any(|&setter| may_set_class_attribute(class, setter))
                || self.get_assigned_attributes(class).passed_names.contains(class.get_name())
            {
                return Some(UnknownReason::DynamicNamespace);
            }
            if self.has_metaclass_with(
                class,
                &["__new__", "__init__", "__call__", "__getattr__", "__getattribute__", "__prepare__"],
            ) {
                return Some(UnknownReason::Metaclass);
            }
            let may_add_members = |decorator: Resolution| match decorator.as_definition() {
                Some(function) => {
                    self.get_effect_as_decorator(function) != DecoratorEffect::None
                        || may_modify_argument(function)
                }
                None => self.get_resolved_decorator_effect(&decorator) != DecoratorEffect::None,
            };
            self.resolve_decorators(class)
                .map(|(_, decorator)| decorator)
                .any(may_add_members)
                .then_some(UnknownReason::Decorator)
                .or((!setters.is_empty() || defines(&"__setattr__"))
                    .then_some(UnknownReason::ComputedInstanceAttributes))
        };
        self.memoize(&self.open_classes, class, compute).unwrap_or(Some(UnknownReason::Limit))
    }
}

/// The object and the attribute name of `setattr(object, name, value)` or a `__setattr__` call.
fn get_setattr_name(expression: &Expr) -> Option<(Option<&Expr>, &Expr)> {
    let (callee, arguments) = expression.as_call()?;
    let (ExprKind::Name(function) | ExprKind::Attribute(_, function)) = &callee.kind else { return None };
    match arguments {
        _ if function != "setattr" && function != "__setattr__" => None,
        [object, name, _] => Some((Some(object.get_value()), name.get_value())),
        [name, ..] => Some((None, name.get_value())),
        [] => None,
    }
}

/// The statements of the class body that set attributes whose names they compute.
fn list_computed_attribute_setters(class: &DefinitionRef) -> Vec<StatementId> {
    let module = &class.module;
    let is_computed = |expression: &Expr| match &expression.kind {
        // Copying and unpickling restore the attributes that the class has.
        ExprKind::Attribute(table, method) => {
            matches!(&table.kind, ExprKind::Attribute(_, name) if name == "__dict__")
                && matches!(method.as_str(), "update" | "setdefault")
                || table
                    .as_call()
                    .is_some_and(|(callee, _)| matches!(callee.as_name(), Some("vars" | "locals")))
                    && method == "update"
        }
        _ => get_setattr_name(expression).is_some_and(|(_, name)| name.as_str().is_none()),
    };
    let is_namespace = |expression: &Expr| match &expression.kind {
        ExprKind::Attribute(_, name) => name == "__dict__",
        _ => expression
            .as_call()
            .is_some_and(|(callee, _)| matches!(callee.as_name(), Some("vars" | "locals"))),
    };
    let sets_attributes = |&id: &StatementId| {
        let stmt = module.get_stmt(id);
        let is_restoring = matches!(
            module.get_name(module.get_enclosing_scope(id)),
            "__setstate__" | "__copy__" | "__deepcopy__"
        );
        let writes_namespace = stmt.get_targets().iter().any(|it| it.find_expression(is_namespace).is_some());
        !is_restoring && (writes_namespace || stmt.find_expression(is_computed).is_some())
    };
    let find = |word| module.find_statements(module.get_body_range(class.id), Prefilter::Word(word));
    ["setattr", "__setattr__", "__dict__", "vars", "locals"]
        .into_iter()
        .flat_map(find)
        .filter(sets_attributes)
        .collect()
}

/// False unless `setter` gives a new instance a computed value, under a name that the caller does not pass.
fn may_set_method(class: &DefinitionRef, setter: StatementId) -> bool {
    let scope = class.with_id(class.module.get_enclosing_scope(setter));
    let is_bound_as = |expression: &Expr, kind: BindingKind| {
        expression.as_name().is_some_and(|name| scope.find_bindings(name).iter().any(|it| it.kind == kind))
    };
    let is_computed = |value: &Expr| {
        !matches!(value.kind, ExprKind::Subscript(..))
            && !is_bound_as(value, BindingKind::Parameter)
            && !is_bound_as(value, BindingKind::LoopVariable)
    };
    let sets_method = |call: &Expr| {
        let Some((object, name)) = get_setattr_name(call) else { return false };
        let value = call.as_call().and_then(|(_, arguments)| arguments.last());
        object.is_none_or(|object| object.as_name() == Some("self"))
            && !is_bound_as(name, BindingKind::Parameter)
            && value.is_some_and(|value| is_computed(value.get_value()))
    };
    class.module.get_stmt(setter).find_expression(sets_method).is_some() && runs_in_constructor(class, &scope)
}

/// Whether `method` is a constructor of `class`, or its `__init__` names `method`.
fn runs_in_constructor(class: &DefinitionRef, method: &DefinitionRef) -> bool {
    let (module, name) = (&class.module, method.get_name());
    let names_method = |init: DefinitionId| {
        !module.find_statements(module.get_body_range(init), Prefilter::Word(name)).is_empty()
    };
    matches!(name, "__init__" | "__post_init__" | "__new__")
        || class.find_bindings("__init__").iter().filter_map(Binding::get_definition).any(names_method)
}

/// False only for a statement of an instance method that does not name the class.
fn may_set_class_attribute(class: &DefinitionRef, setter: StatementId) -> bool {
    let module = &class.module;
    let method = class.with_id(module.get_enclosing_scope(setter));
    let receiver = method.get_header().and_then(|header| header.parameters.first());
    let is_class = |expression: &Expr| match &expression.kind {
        ExprKind::Name(name) => ["type", "cls", class.get_name()].contains(&name.as_str()),
        ExprKind::Attribute(_, name) => name == "__class__",
        _ => false,
    };
    let get_object = |expression: &Expr| get_setattr_name(expression).and_then(|(object, _)| object.cloned());
    let sets_on_class = |expression: &Expr| {
        get_object(expression).is_some_and(|object| object.find_expression(is_class).is_some())
    };
    let is_class_method = receiver.is_none_or(|receiver| &module[receiver.name] != "self");
    let sets_on_instance = |expression: &Expr| {
        get_object(expression).is_some_and(|object| {
            object.as_name().is_some_and(|name| ["self", "obj", "instance"].contains(&name))
        })
    };
    let stmt = module.get_stmt(setter);
    stmt.find_expression(sets_on_class).is_some()
        || is_class_method && stmt.find_expression(sets_on_instance).is_none()
}

impl AssignedAttributes {
    fn from_module(module: &ParsedModule) -> Self {
        let mut assigned = Self::default();
        let statements = module.get_body_range(DefinitionId::MODULE);
        let setters = module.find_statements(statements, Prefilter::Text("setattr"));
        let mut receivers = FxHashSet::<(DefinitionId, Box<str>)>::default();
        for &id in &setters {
            module.get_stmt(id).walk(&mut |expression| {
                if let Some((object, name)) = get_setattr_name(expression) {
                    assigned.literal_names.extend(name.as_str().map(Box::from));
                    let receiver = object.and_then(Expr::as_name);
                    receivers.extend(receiver.map(|name| (module.get_enclosing_scope(id), name.into())));
                }
                true
            });
        }
        for (scope, receiver) in receivers {
            for binding in module.find_bindings(scope, &receiver).iter() {
                assigned.add_aliased_names(module.get_stmt(binding.statement));
            }
            assigned.passed_names.insert(receiver);
        }
        let may_be_call = |&id: &StatementId| {
            module.get_statements()[id].kind == StatementKind::Other && module.read_assignment(id).is_none()
        };
        for id in module.iter_own_statements(DefinitionId::MODULE).filter(may_be_call) {
            let Stmt::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) = module.get_stmt(id) else {
                continue;
            };
            let receiver =
                if let ExprKind::Attribute(owner, _) = &callee.kind { Some(&**owner) } else { None };
            let operands = arguments.iter().map(Argument::get_value).chain(receiver);
            assigned.passed_names.extend(operands.filter_map(Expr::as_name).map(Box::from));
        }
        assigned
    }

    /// Adds `A` for `target = A`, and `A` and `B` for `for target in (A, B)`.
    fn add_aliased_names(&mut self, statement: &Stmt) {
        let (Stmt::For { iterable: value, .. } | Stmt::Assign { value: Some(value), .. }) = statement else {
            return;
        };
        value.walk(&mut |expression| {
            self.passed_names.extend(expression.as_name().map(Box::from));
            // A call gives an instance, not its class.
            expression.as_call().is_none()
        });
    }
}

/// Whether a decorator sets an attribute, or passes a parameter of its own to a call.
fn may_modify_argument(decorator: &DefinitionRef) -> bool {
    let module = &decorator.module;
    module.get_body_range(decorator.id).any(|id| {
        let scope = decorator.with_id(module.get_enclosing_scope(id));
        let first =
            scope.get_header().and_then(|header| header.parameters.first()).map(|first| &module[first.name]);
        let is_argument = |expression: &Expr| expression.as_name().is_some_and(|name| Some(name) == first);
        match module.get_stmt(id) {
            Stmt::Assign { targets, .. } => targets.iter().any(|target| match &target.kind {
                ExprKind::Attribute(owner, name) => is_argument(owner) && !is_dunder(name),
                _ => false,
            }),
            Stmt::Expr(call) => call
                .as_call()
                .is_some_and(|(_, arguments)| arguments.iter().any(|it| is_argument(it.get_value()))),
            stmt => *stmt == Stmt::Unknown,
        }
    })
}

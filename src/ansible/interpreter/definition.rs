//! `def` and `class` statements, and the method resolution order.

use std::rc::Rc;

use super::statement::create_unsupported_error;
use super::value::{Arguments, Class, Code, Deferred, Object, ObjectId, Value, Variables};
use super::{Eval, Frame, Interpreter};
use crate::semantic::c3_merge;
use crate::syntax::ast::Stmt;
use crate::syntax::{DefinitionId, DefinitionKind, Parameter, StatementId};

const SUBCLASS_HOOK: &str = "__init_subclass__";

impl<'a> Interpreter<'a> {
    pub(super) fn define(&mut self, frame: Frame<'a>, header: StatementId) -> Eval<'a, ()> {
        let id =
            frame.module.find_definition_at(header).ok_or_else(|| create_unsupported_error(frame, header))?;
        let value = self.create_definition(frame, id)?;
        self.assign_name(frame.scope, frame.module.get_name(id), value);
        // The hook runs for each subclass, also in files that are never read.
        if let Some(Object::Class(class)) = self.get_object(value)
            && let Some(&hook) = self.get_scope(class.body).variables.get(&SUBCLASS_HOOK.into())
        {
            self.escape([hook, value]);
        }
        Ok(())
    }

    pub(super) fn create_definition(&mut self, frame: Frame<'a>, id: DefinitionId) -> Eval<'a> {
        let module = frame.module;
        let undecorated = if module[id].kind == DefinitionKind::Class {
            self.create_class(frame, id)?
        } else {
            let header =
                may_have_variable_default(&module[module.get_statements()[module[id].statement].span])
                    .then(|| module.get_header(id))
                    .flatten();
            self.new_function(frame, Code::Def(id), header.map_or(&[], |header| &header.parameters))?
        };
        if module.get_decorator_range(id).is_empty() {
            return Ok(undecorated);
        }
        // Imported decorators in shared code are many, and seldom needed for the spec.
        let is_shared = !std::ptr::eq(module, self.main);
        let is_imported = |decorator: &'a str| {
            let root = self.find_variable(frame.scope, decorator.split('.').next().unwrap_or(decorator));
            let root = root.ok().flatten().and_then(|root| self.get_object(root));
            matches!(root, Some(Object::Deferred(work, _)) if matches!(**work, Deferred::Import { .. }))
        };
        if is_shared && module.iter_decorator_names(id).all(is_imported) {
            return Ok(self.defer(Deferred::Decorated(frame, id, undecorated)));
        }
        self.decorate(frame, id, undecorated)
    }

    /// A default that reads a variable is evaluated now, as in Python. Others are evaluated when first needed.
    pub(super) fn new_function(
        &mut self,
        frame: Frame<'a>,
        code: Code<'a>,
        parameters: &'a [Parameter],
    ) -> Eval<'a> {
        let mut defaults = Variables::default();
        for parameter in parameters {
            let Some(default) = parameter.default else { continue };
            let source_text = &frame.module[default];
            let root_name = source_text.split(['.', '[', '(']).next().unwrap_or(source_text);
            let value = match self.find_variable(frame.scope, root_name)? {
                Some(value) if root_name == source_text => value,
                Some(root)
                    if matches!(
                        self.get_object(root),
                        Some(Object::Dict(_) | Object::Sequence(..) | Object::Class(_) | Object::Instance(_))
                    ) =>
                {
                    self.evaluate_span(frame, default)?
                }
                _ => continue,
            };
            defaults.insert(&frame.module[parameter.name], value);
        }
        Ok(self.new_object(Object::Function(frame, code, defaults)))
    }

    pub(super) fn decorate(
        &mut self,
        frame: Frame<'a>,
        id: DefinitionId,
        undecorated: Value<'a>,
    ) -> Eval<'a> {
        frame.module.get_decorator_range(id).rev().try_fold(undecorated, |value, statement| {
            let Stmt::Decorator(decorator) = frame.module.get_stmt(statement) else {
                return Err(create_unsupported_error(frame, statement));
            };
            let decorator = self.evaluate(frame, decorator)?;
            self.call(decorator, Arguments::from_values([value]))
        })
    }

    fn create_class(&mut self, frame: Frame<'a>, id: DefinitionId) -> Eval<'a> {
        let module = frame.module;
        let header =
            module.get_header(id).ok_or_else(|| create_unsupported_error(frame, module[id].statement))?;
        let mut bases = Vec::with_capacity(header.bases.len());
        for &base in &header.bases {
            let variable = self.find_variable(frame.scope, &module[base])?;
            bases.push(variable.unwrap_or_else(|| self.defer(Deferred::Expression(frame, base))));
        }
        let body = self.new_scope(Some(self.get_enclosing_scope(frame.scope)));
        let class = self.allocate(Object::Class(Class { module, definition: id, body, bases, mro: None }));
        self.get_scope_mut(body).class = Some(class);
        self.assign_name(body, "__name__", Value::Str(module.get_name(id)));
        let name_hook_count = self.name_hook_count;
        self.run_namespace(Frame { scope: body, ..frame }, id)?;
        // A metaclass, or the `__set_name__` of a member, can make anything of the body.
        let mut is_ordinary = self.name_hook_count == name_hook_count;
        for &(_, value) in header.keywords.iter().filter(|&&(_, value)| !module[value].ends_with("ABCMeta")) {
            let metaclass = self.evaluate_span(frame, value)?;
            self.escape([metaclass]);
            is_ordinary = false;
        }
        if !is_ordinary {
            self.escape([Value::Object(class)]);
            return Ok(Value::Unknown);
        }
        Ok(Value::Object(class))
    }

    /// The scope that code defined in `scope` looks names up in: never the body of a class.
    pub(super) fn get_enclosing_scope(&self, scope: ObjectId) -> ObjectId {
        self.iter_scopes(scope).find(|&scope| self.get_scope(scope).class.is_none()).unwrap_or(scope)
    }

    /// A class, or the class of an instance.
    pub(super) fn get_class(&self, value: Value<'a>) -> Option<Value<'a>> {
        match self.get_object(value)? {
            Object::Instance(instance) => Some(Value::Object(instance.class)),
            Object::Class(_) => Some(value),
            _ => None,
        }
    }

    /// `class`, then its ancestors, without `object`. An unknown value stands for classes whose members are unknown.
    pub(super) fn compute_mro(&mut self, class: Value<'a>) -> Eval<'a, Rc<[Value<'a>]>> {
        let mut bases = match self.get_object(class) {
            Some(Object::Class(Class { mro: Some(mro), .. })) => return Ok(mro.clone()),
            Some(Object::Class(class)) => class.bases.clone(),
            _ => {
                return Ok(Some(class)
                    .filter(|&class| class != Value::External("object"))
                    .into_iter()
                    .collect());
            }
        };
        let mut orders = Vec::with_capacity(bases.len() + 1);
        for base in &mut bases {
            *base = self.force_value(*base)?;
            orders.push(self.run_nested(|interpreter| interpreter.compute_mro(*base))?.to_vec());
        }
        bases.retain(|&base| base != Value::External("object"));
        orders.push(bases);
        self.consume_fuel(orders.iter().map(Vec::len).sum::<usize>().pow(2))?;
        let ancestors = c3_merge(&orders.iter().map(Vec::as_slice).collect::<Vec<_>>())
            .unwrap_or_else(|| vec![Value::Unknown]);
        let has_hook = |ancestor: &Value<'a>| {
            matches!(self.get_object(*ancestor), Some(Object::Class(ancestor))
                if self.get_scope(ancestor.body).variables.contains_key(&SUBCLASS_HOOK.into()))
        };
        // The hook can replace any member of the subclass.
        let hook_members = ancestors.iter().any(has_hook).then_some(Value::Unknown);
        let mro: Rc<[Value<'a>]> = hook_members.into_iter().chain([class]).chain(ancestors).collect();
        if let Some(Object::Class(class)) = self.get_object_mut(class) {
            class.mro = Some(mro.clone());
        }
        Ok(mro)
    }
}

/// A prefilter on the source text of a function's header.
fn may_have_variable_default(header: &str) -> bool {
    header.split('=').skip(1).map(str::trim_start).any(|default| {
        let name =
            default.split(|next: char| !next.is_alphanumeric() && next != '_').next().unwrap_or_default();
        !matches!(name, "" | "None" | "True" | "False") && !name.starts_with(char::is_numeric)
    })
}

//! Imports. The top level of an imported file runs when one of its names is first read.

use std::mem::take;

use super::value::{Deferred, Object, ObjectId, Value};
use super::{Eval, EvaluationError, FileIndex, Frame, Interpreter, Unwind};
use crate::ansible::module_utils::{
    CodeFile, ImportTarget, find_missing_dependency, resolve_absolute_import, resolve_module_path,
    resolve_relative_import,
};
use crate::ansible::tables::get_tables;
use crate::syntax::ast::Alias;
use crate::syntax::{DefinitionId, ParsedModule};

/// The name that an import binds: `a` for `import a.b`.
pub(super) fn get_bound_name(Alias { name, alias, .. }: &Alias) -> &str {
    alias.as_deref().unwrap_or_else(|| name.split('.').next().unwrap_or(name))
}

impl<'a> Interpreter<'a> {
    /// Runs a file's top level. It belongs to another time than the `try` that first needs it.
    pub(super) fn run_module(&mut self, frame: Frame<'a>, name: Value<'a>) -> Eval<'a, ()> {
        self.assign_name(frame.scope, "__name__", name);
        let outer = (take(&mut self.may_raise_to_handler), take(&mut self.handlers));
        let outcome = self.run_namespace(frame, DefinitionId::MODULE);
        (self.may_raise_to_handler, self.handlers) = outer;
        // A file runs once, so every path sees the objects that it has made.
        let heap_length = self.heap.len();
        self.branch_states.iter_mut().for_each(|state| state.first_private = heap_length);
        outcome.map(drop)
    }

    /// `package` is the module of a `from` import.
    pub(super) fn defer_import(
        &mut self,
        frame: Frame<'a>,
        level: usize,
        package: Option<&'a str>,
        imported: &'a Alias,
    ) -> Value<'a> {
        let name = imported.name.as_str();
        let (module, member) = match package {
            Some(package) => (package, (name != "*").then_some(name)),
            None => (if imported.alias.is_some() { name } else { get_bound_name(imported) }, None),
        };
        self.defer(Deferred::Import { from: frame.module, level, module, member })
    }

    pub(super) fn import(
        &mut self,
        from: &'a ParsedModule,
        level: usize,
        dotted: &'a str,
        member: Option<&'a str>,
    ) -> Eval<'a> {
        let module = if level == 0 {
            self.resolve_external(dotted)?
        } else {
            let target = resolve_relative_import(from.get_source().get_path(), level, dotted, self.cache);
            self.load_target(target)?.unwrap_or(Value::Unknown)
        };
        member.map_or(Ok(module), |member| self.get_attribute(module, member))
    }

    /// The value of an absolute dotted name.
    pub(super) fn resolve_external(&mut self, dotted: &'a str) -> Eval<'a> {
        if let Some(modelled) = find_modelled_value(dotted) {
            return Ok(modelled);
        }
        if let Some(module) =
            self.load_target(resolve_absolute_import(dotted, self.search_paths, self.cache))?
        {
            return Ok(module);
        }
        self.missing_dependencies
            .extend(find_missing_dependency(dotted, self.search_paths).map(String::from));
        Ok(Value::External(dotted))
    }

    fn load_target(&mut self, target: &'a ImportTarget) -> Eval<'a, Option<Value<'a>>> {
        match target {
            ImportTarget::File(file) => self.load_file(file).map(Some),
            ImportTarget::Redirect(dotted) => {
                self.run_nested(|interpreter| interpreter.resolve_external(dotted)).map(Some)
            }
            ImportTarget::Unread(dotted) => Ok(Some(Value::External(dotted))),
            ImportTarget::Missing => Ok(None),
        }
    }

    fn load_file(&mut self, file: &'a CodeFile) -> Eval<'a> {
        if let Some(&module) = self.imported.get(&std::ptr::from_ref(file)) {
            return Ok(module);
        }
        let scope = self.new_scope(None);
        let value = self.new_object(Object::Module(file, scope));
        self.imported.insert(file, value);
        if let Some(path) = &file.path {
            let Some(module) = self.cache.files.load_module_retaining_on_reuse(path) else {
                self.imported.insert(file, Value::Unknown);
                return Ok(Value::Unknown);
            };
            let module: &'a ParsedModule = self.storage.modules.alloc(module);
            let index = self.use_shortcuts.then(|| file.index.get_or_init(|| FileIndex::new(module)));
            let index = index.filter(|index| index.is_index_of(module));
            self.run_module(Frame { module, index, scope }, Value::Unknown).map_err(
                |unwind| match unwind {
                    Unwind::SpecCaptured => EvaluationError::ConstructedOnImport.into(),
                    other => other,
                },
            )?;
        }
        Ok(value)
    }

    /// A module's variable, or else its submodule.
    pub(super) fn get_module_attribute(
        &mut self,
        file: &'a CodeFile,
        scope: ObjectId,
        name: &'a str,
    ) -> Eval<'a> {
        // In a package, `from . import a` is still running when it asks for `a`.
        if let Some(value) = self.find_global(scope, name)?.filter(|&value| value != Value::Unknown) {
            return Ok(value);
        }
        let submodule = resolve_module_path(&file.module_path.join(name), self.cache);
        Ok(self.load_target(submodule)?.unwrap_or(Value::Unknown))
    }

    fn find_global(&mut self, globals: ObjectId, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        match self.find_own_variable(globals, name)? {
            Some(value) => self.force_value(value).map(Some),
            None => self.run_nested(|interpreter| interpreter.find_star_import(globals, name)),
        }
    }

    /// `name` as one of a module's star imports binds it.
    pub(super) fn find_star_import(
        &mut self,
        globals: ObjectId,
        name: &'a str,
    ) -> Eval<'a, Option<Value<'a>>> {
        self.impurity_count += 1;
        if self.get_scope(globals).stars.is_empty() {
            return Ok(None);
        }
        // They are out of the scope during the search, since star imports can form a cycle.
        let stars = take(&mut self.get_scope_mut(globals).stars);
        let found = stars.iter().rev().find_map(|&star| self.find_export(star, name).transpose()).transpose();
        self.get_scope_mut(globals).stars = stars;
        found
    }

    fn find_export(&mut self, star: Value<'a>, name: &'a str) -> Eval<'a, Option<Value<'a>>> {
        self.consume_fuel(1)?;
        let module = self.force_value(star)?;
        match (module, self.get_object(module)) {
            (_, Some(&Object::Module(_, scope))) => self.find_global(scope, name),
            (Value::External(module), _) => Ok(find_modelled_value(&format!("{module}.{name}"))),
            _ => Ok(None),
        }
    }
}

fn find_modelled_value<'a>(dotted: &str) -> Option<Value<'a>> {
    let tables = get_tables();
    let constant = tables.constants.get(dotted).map(|&flag| Value::Bool(flag));
    constant.or_else(|| tables.synonyms.get(dotted).map(|model| Value::External(model)))
}

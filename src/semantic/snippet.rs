//! Tracks the names of one docstring's examples: imports, the documented definition and instances.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Body, ClassBase, DecoratorEffect, DefinitionRef, MethodKind, ModuleRef, Resolution, SemanticModel,
    Symbol, UndefinedSegment, is_builtin,
};
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Stmt};
use crate::syntax::binding::{BindingKind, Import};
use crate::syntax::snippet::{Call, Chain, ImportedName, Link, SnippetStatement};
use crate::syntax::{DefinitionId, Prefilter};

/// After more star imports, each name that the examples do not bind is unknown.
const MAX_STAR_IMPORTS: usize = 8;
/// A longer path is unknown, since each name of its statement would cost its length.
const MAX_IMPORT_SEGMENTS: usize = 16;

#[derive(Clone, Debug)]
enum Value {
    Symbol(Symbol),
    Instance(DefinitionRef),
    /// A function that was read from a class or an instance.
    Method {
        function: DefinitionRef,
        is_bound: bool,
    },
    Unknown,
}

impl From<Resolution> for Value {
    fn from(resolution: Resolution) -> Self {
        match resolution {
            Resolution::Resolved(symbol) if !matches!(symbol, Symbol::Variable(_)) => Self::Symbol(symbol),
            _ => Self::Unknown,
        }
    }
}

/// A use of a name that a rule may check. Spans are ranges of the docstring's value.
#[derive(Debug)]
pub enum NameUse<'s> {
    /// `path` holds the segments of the module, then any member.
    UndefinedImport {
        import: ImportedName<'s>,
        path: Vec<Span>,
        undefined: UndefinedSegment,
    },
    UndefinedAttribute(UndefinedAttribute),
    /// A call of a name that the examples, the module and the builtins all lack.
    UndefinedCallee(Span),
    /// `is_receiver_known` is false where a positional argument may stand for `self`.
    Call {
        callee: DefinitionRef,
        name: Span,
        call: Call<'s>,
        is_receiver_known: bool,
    },
}

#[derive(Debug)]
pub struct UndefinedAttribute {
    /// The module or the class from which `path` starts.
    pub root: Symbol,
    /// No statement of the examples binds the first name of `path`.
    pub is_root_implicit: bool,
    /// The name that starts the chain, then the attributes after `root` up to the next call.
    pub path: Vec<Span>,
    pub undefined: UndefinedSegment,
    pub is_called: bool,
}

pub struct SnippetScope<'a, 'm> {
    semantic: &'a SemanticModel<'m>,
    documented: DefinitionRef,
    text: &'a str,
    bindings: FxHashMap<&'a str, Value>,
    /// The lookups of names that the examples do not bind; `None` for one that nothing binds.
    implicit_names: FxHashMap<&'a str, Option<Value>>,
    /// The assignments in open blocks, with their indentation.
    block_assignments: Vec<(usize, &'a str)>,
    assigned_attributes: FxHashSet<&'a str>,
    star_modules: Vec<Symbol>,
    /// Code that was not understood may have bound any name.
    has_unknown_bindings: bool,
    /// The classes whose calls were taken to return their own instances; `None` if each call is verified.
    assumed_classes: Option<Vec<DefinitionRef>>,
}

impl<'a, 'm> SnippetScope<'a, 'm> {
    /// `text` is the value of the docstring of `documented`.
    pub fn new(semantic: &'a SemanticModel<'m>, documented: DefinitionRef, text: &'a str) -> Self {
        Self {
            semantic,
            documented,
            text,
            bindings: FxHashMap::default(),
            implicit_names: FxHashMap::default(),
            block_assignments: Vec::new(),
            assigned_attributes: FxHashSet::default(),
            star_modules: Vec::new(),
            has_unknown_bindings: false,
            assumed_classes: None,
        }
    }

    /// Takes each call of a class to return an instance of that class, which costs a search of all its bases to
    /// verify. The assumption can only add uses, so it needs no verification where they are all valid.
    pub fn assume_own_instances(&mut self) {
        self.assumed_classes = Some(Vec::new());
    }

    pub fn verify_assumptions(&self) -> bool {
        self.assumed_classes.iter().flatten().all(|class| self.semantic.creates_own_instance(class))
    }

    fn creates_own_instance(&mut self, class: &DefinitionRef) -> bool {
        let Some(assumed) = &mut self.assumed_classes else {
            return self.semantic.creates_own_instance(class);
        };
        assumed.push(class.clone());
        true
    }

    /// Makes every name unknown, after code that could not be read.
    pub fn invalidate_names(&mut self) {
        self.bindings = FxHashMap::default();
        self.star_modules.clear();
        self.has_unknown_bindings = true;
    }

    /// Applies the bindings of `statement`, and adds its uses to `uses` if it is valid.
    /// `indent` is relative to the example's first statement.
    pub fn evaluate_statement<'s>(
        &mut self,
        statement: SnippetStatement<'s>,
        indent: usize,
        uses: &mut Vec<NameUse<'s>>,
    ) {
        // A block may not run, so its assignments hold only inside it.
        while let Some((_, name)) = self.block_assignments.pop_if(|(depth, _)| *depth > indent) {
            self.bindings.insert(name, Value::Unknown);
        }
        let (text, is_valid) = (self.text, statement.get_error().is_none());
        if is_valid && statement.is_import() {
            return statement.iter_imported_names().for_each(|import| self.evaluate_import(import, uses));
        }
        statement.visit_local_names(|name| drop(self.bindings.insert(name.slice_text(text), Value::Unknown)));
        let assignment = statement.get_chain_assignment().filter(|_| is_valid);
        let mut assigned_value = Value::Unknown;
        for chain in statement.iter_chains().filter(|_| is_valid) {
            let value = self.evaluate_chain(chain, uses);
            if assignment.is_some_and(|(_, assigned)| assigned.root == chain.root) {
                assigned_value = value;
            }
        }
        statement
            .visit_assigned_names(|name| drop(self.bindings.insert(name.slice_text(text), Value::Unknown)));
        if let Some((target, _)) = assignment {
            let is_with_item = statement.is_header();
            let value = if is_with_item { self.enter_context(assigned_value) } else { assigned_value };
            self.bindings.insert(target.slice_text(text), value);
            self.block_assignments.extend((indent > 0).then_some((indent, target.slice_text(text))));
        }
    }

    fn evaluate_import<'s>(&mut self, import: ImportedName<'s>, uses: &mut Vec<NameUse<'s>>) {
        let (semantic, text) = (self.semantic, self.text);
        let is_star = import.member.is_some_and(|member| member.slice_text(text) == "*");
        let path: Vec<Span> = import
            .iter_module_segments()
            .chain(import.member.filter(|_| !is_star))
            .take(MAX_IMPORT_SEGMENTS)
            .collect();
        let top = path
            .first()
            .filter(|_| !import.is_relative() && path.len() < MAX_IMPORT_SEGMENTS)
            .and_then(|top| self.find_module(top.slice_text(text)));
        let root = top.map_or(Value::Unknown, |module| Value::Symbol(Symbol::Module(module)));
        let bound_name = import.alias.or(import.member).or(path.first().copied());
        let mut value = root.clone();
        for (index, segment) in path.iter().enumerate().skip(1) {
            let Value::Symbol(owner @ Symbol::Module(_)) = value else {
                value = Value::Unknown;
                break;
            };
            let member = match import.member == Some(*segment) {
                true => semantic.resolve_runtime_member(&owner, segment.slice_text(text)),
                false => semantic.resolve_submodule_or_member(&owner, segment.slice_text(text)),
            };
            if let Some(undefined) = UndefinedSegment::from_lookup(&owner, index, &member) {
                uses.push(NameUse::UndefinedImport { import, path: path.clone(), undefined });
            }
            value = member.into();
        }
        match (is_star, value) {
            (true, Value::Symbol(module)) if self.star_modules.len() < MAX_STAR_IMPORTS => {
                self.star_modules.push(module);
                self.implicit_names = FxHashMap::default();
            }
            (true, _) => self.invalidate_names(),
            (false, value) => {
                let binds_top = import.alias.is_none() && import.member.is_none();
                self.bindings.extend(
                    bound_name.map(|name| (name.slice_text(text), if binds_top { root } else { value })),
                );
            }
        }
    }

    fn find_module(&self, name: &str) -> Option<ModuleRef> {
        self.semantic.find_documented_module(name)
    }

    /// `None` if nothing binds `name`.
    fn lookup_name(&mut self, name: &'a str) -> Option<Value> {
        if let Some(value) = self.bindings.get(name) {
            return Some(value.clone());
        }
        if self.has_unknown_bindings {
            return Some(Value::Unknown);
        }
        if let Some(value) = self.implicit_names.get(name) {
            return value.clone();
        }
        let value = self.lookup_implicit_name(name);
        self.implicit_names.insert(name, value.clone());
        value
    }

    fn lookup_implicit_name(&self, name: &str) -> Option<Value> {
        let (semantic, documented) = (self.semantic, &self.documented);
        let mut star_members =
            self.star_modules.iter().rev().map(|module| semantic.resolve_member(module, name));
        if let Some(member) = star_members.find(|member| !member.is_undefined()) {
            // The module's `__all__` may leave the name out, and a free variable may be named like a submodule.
            return Some(if member.as_module().is_some() || is_builtin(name) {
                Value::Unknown
            } else {
                member.into()
            });
        }
        if let Some((_, injected)) = semantic.collect_doctest_globals().iter().find(|(key, _)| key == name) {
            return Some(injected.clone().into());
        }
        let is_documented = documented.get_name() == name;
        // A method's or an inner function's example calls it without its owner.
        if is_documented && documented.get_parent().id != DefinitionId::MODULE
            || !is_documented && is_builtin(name)
        {
            return Some(Value::Unknown);
        }
        let module_scope = documented.with_id(DefinitionId::MODULE);
        let bindings = module_scope.find_bindings(name);
        let Some(binding) = bindings.last() else {
            let is_own =
                |module: &ModuleRef| documented.get_path().starts_with(&module.path) || !module.is_package;
            let own_module = documented
                .get_path()
                .to_str()
                .is_none_or(|path| path.contains(name))
                .then(|| self.find_module(name));
            return own_module.flatten().filter(is_own).map(|module| Value::Symbol(Symbol::Module(module)));
        };
        // A private module's alias may stand for the public package in the examples.
        let is_public_module_import = match &binding.kind {
            BindingKind::Import(Import { module, member: None, .. }) => {
                !module.contains("._")
                    && module.split('.').next().and_then(|top| self.find_module(top)).is_some()
            }
            _ => false,
        };
        Some(match semantic.resolve_name(&module_scope, name) {
            // After `from . import data`, an example's `data` is more likely a variable of its own.
            Resolution::Resolved(Symbol::Module(_)) if !is_public_module_import => Value::Unknown,
            resolution => resolution.into(),
        })
    }

    fn evaluate_chain<'s>(&mut self, mut chain: Chain<'s>, uses: &mut Vec<NameUse<'s>>) -> Value {
        let (text, root) = (self.text, chain.root);
        let mut value = self.lookup_name(root.slice_text(text)).unwrap_or_else(|| {
            if matches!(chain.clone().next(), Some(Link::Call(_))) {
                uses.push(NameUse::UndefinedCallee(root));
            }
            Value::Unknown
        });
        // The value and the links at the start of the current run of attributes.
        let (mut run_value, mut run, mut name) = (value.clone(), chain, root);
        let mut run_length = 0;
        while let Some(link) = chain.next() {
            value = match (link, &value) {
                (Link::AssignedAttribute(attribute), _) => {
                    self.assigned_attributes.insert(attribute.slice_text(text));
                    Value::Unknown
                }
                (_, Value::Unknown) => continue,
                (Link::Call(call), callee) => {
                    let result = self.evaluate_call(callee, name, call, uses);
                    (run_value, run, run_length) = (result.clone(), chain, 0);
                    result
                }
                (Link::Attribute(attribute), owner) => {
                    (name, run_length) = (attribute, run_length + 1);
                    self.evaluate_attribute(owner, attribute.slice_text(text), run_length).unwrap_or_else(
                        |undefined| {
                            if !self.assigned_attributes.contains(attribute.slice_text(text)) {
                                let is_called = matches!(chain.clone().next(), Some(Link::Call(_)));
                                uses.extend(
                                    self.describe_undefined_attribute(&run_value, run, undefined, is_called),
                                );
                            }
                            Value::Unknown
                        },
                    )
                }
            };
        }
        value
    }

    fn describe_undefined_attribute<'s>(
        &self,
        root: &Value,
        run: Chain<'s>,
        undefined: UndefinedSegment,
        is_called: bool,
    ) -> Option<NameUse<'s>> {
        let attributes =
            run.map_while(|link| if let Link::Attribute(name) = link { Some(name) } else { None });
        Some(NameUse::UndefinedAttribute(UndefinedAttribute {
            root: root.to_namespace()?,
            is_root_implicit: !self.bindings.contains_key(run.root.slice_text(self.text)),
            path: std::iter::once(run.root).chain(attributes).collect(),
            undefined,
            is_called,
        }))
    }

    /// `index` is that of the attribute in its path.
    fn evaluate_attribute(&self, owner: &Value, name: &str, index: usize) -> Result<Value, UndefinedSegment> {
        let Some(namespace) = owner.to_namespace() else { return Ok(Value::Unknown) };
        let member = self.semantic.resolve_runtime_member(&namespace, name);
        if let Some(undefined) = UndefinedSegment::from_lookup(&namespace, index, &member) {
            return Err(undefined);
        }
        Ok(match (&namespace, member) {
            (Symbol::Class(_), Resolution::Resolved(Symbol::Function(function))) => {
                let is_instance = matches!(owner, Value::Instance(_));
                match self.semantic.get_method_kind(&function) {
                    MethodKind::Property => Value::Unknown,
                    kind => {
                        let is_bound = function.is_method() && (is_instance || kind != MethodKind::Instance);
                        Value::Method { function, is_bound }
                    }
                }
            }
            (_, member) => member.into(),
        })
    }

    fn evaluate_call<'s>(
        &mut self,
        callee: &Value,
        name: Span,
        call: Call<'s>,
        uses: &mut Vec<NameUse<'s>>,
    ) -> Value {
        let (definition, is_receiver_known) = match callee {
            Value::Symbol(Symbol::Class(class)) => (class.clone(), true),
            Value::Symbol(Symbol::Function(function)) => {
                let signature = self.semantic.get_signature(function);
                (function.clone(), signature.is_some_and(|signature| signature.receiver.is_none()))
            }
            Value::Method { function, is_bound } => (function.clone(), *is_bound),
            Value::Instance(_) => match self.evaluate_attribute(callee, "__call__", 1) {
                Ok(Value::Method { function, is_bound }) => (function, is_bound),
                _ => return Value::Unknown,
            },
            _ => return Value::Unknown,
        };
        let result = match definition.is_class() && self.creates_own_instance(&definition) {
            true => Value::Instance(definition.clone()),
            false => Value::Unknown,
        };
        uses.push(NameUse::Call { callee: definition, name, call, is_receiver_known });
        result
    }

    /// The value after `as`: the instance itself, if its `__enter__` returns `self`.
    fn enter_context(&self, manager: Value) -> Value {
        let Ok(Value::Method { function, .. }) = self.evaluate_attribute(&manager, "__enter__", 1) else {
            return Value::Unknown;
        };
        let mut returned = Body::new(&function).iter_returned_values().peekable();
        let returns_self = returned.peek().is_some() && returned.all(|value| value.as_name() == Some("self"));
        if returns_self && matches!(manager, Value::Instance(_)) { manager } else { Value::Unknown }
    }
}

impl Value {
    /// The module or class in which its attributes are looked up.
    fn to_namespace(&self) -> Option<Symbol> {
        match self {
            Self::Symbol(symbol @ (Symbol::Module(_) | Symbol::Class(_))) => Some(symbol.clone()),
            Self::Instance(class) => Some(Symbol::Class(class.clone())),
            _ => None,
        }
    }
}

impl SemanticModel<'_> {
    /// Whether a call of `class` returns an instance of exactly that class.
    fn creates_own_instance(&self, class: &DefinitionRef) -> bool {
        let selects_class = |ancestor: &DefinitionRef| {
            !ancestor.find_bindings("__new__").is_empty()
                || !self.list_instance_assignments(ancestor, "__class__").is_empty()
        };
        !self.compute_mro(class).items.iter().filter_map(ClassBase::as_class).any(selects_class)
            && !self.may_intercept_arguments(class)
            && self.get_decorator_effect(class) != DecoratorEffect::MayChangeAnything
    }

    /// The names that each `conftest.py` above the checked file puts in pytest's `doctest_namespace`, the nearest first.
    fn collect_doctest_globals(&self) -> Rc<[(String, Resolution)]> {
        let collect = || {
            let (resolver, file) = (&self.index.resolver, self.checked.get_source().get_path());
            let top_package = resolver.find_top_package(file);
            let root = resolver
                .find_project_root(file)
                .or_else(|| top_package.as_deref()?.parent())
                .or(file.parent());
            let directories = file
                .ancestors()
                .skip(1)
                .take_while(|directory| root.is_some_and(|root| directory.starts_with(root)));
            let scopes = directories
                .filter(|directory| resolver.files.list_directory(directory).has_file("conftest.py"))
                .filter_map(|directory| self.load_file(&directory.join("conftest.py")));
            scopes.flat_map(|scope| self.read_doctest_globals(&scope)).collect()
        };
        self.memoize(&self.doctest_globals, &(), collect).unwrap_or_default()
    }

    fn read_doctest_globals(&self, conftest: &DefinitionRef) -> Vec<(String, Resolution)> {
        const FIXTURE: &str = "doctest_namespace";
        let module = &conftest.module;
        let read_assignment = |statement| {
            let Stmt::Assign { targets, value: Some(value), .. } = module.get_stmt(statement) else {
                return None;
            };
            let ExprKind::Subscript(mapping, key) = &targets.first()?.kind else { return None };
            let name = key.as_str().filter(|_| mapping.as_name() == Some(FIXTURE))?;
            let scope = conftest.with_id(module.get_enclosing_scope(statement));
            Some((name.to_owned(), self.resolve_expression(&scope, value)))
        };
        let statements = module.find_statements(module.get_body_range(conftest.id), Prefilter::Word(FIXTURE));
        statements.into_iter().filter_map(read_assignment).collect()
    }
}

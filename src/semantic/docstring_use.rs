//! Whether the program uses the docstring of a definition. Where that is uncertain, it is assumed to.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::docstring_reads::{DocstringUse, ReadTarget};
use super::{DefinitionRef, Resolution, SemanticModel, is_builtin};
use crate::source::Span;
use crate::syntax::binding::{Binding, BindingKind};
use crate::syntax::{DefinitionId, DefinitionKind, Statement, StatementId, StatementKind, Token, Tokens};

/// Decorators with these names build a command's help or a tool's schema from the docstring. Most are
/// methods of an instance, as in `@app.command()`, so they have no qualified name.
const READING_DECORATORS: [&str; 5] = ["command", "function_tool", "group", "tool", "tool_plain"];

/// The reads in one file or definition, by their target.
#[derive(Default)]
struct Reads {
    definitions: FxHashMap<DefinitionRef, DocstringUse>,
    own_classes: FxHashMap<DefinitionRef, DocstringUse>,
    own_members: FxHashMap<(DefinitionRef, Option<String>), DocstringUse>,
    arguments: Option<DocstringUse>,
    unknown: Option<DocstringUse>,
}

/// Answers for the definitions of the checked file, and caches what they share.
pub struct DocstringUseFinder<'a> {
    semantic: &'a SemanticModel<'a>,
    reads: FxHashMap<DefinitionRef, Reads>,
    argument_uses: FxHashMap<StatementId, FxHashMap<&'a str, DocstringUse>>,
}

impl<'a> DocstringUseFinder<'a> {
    pub fn new(semantic: &'a SemanticModel<'a>) -> Self {
        Self { semantic, reads: FxHashMap::default(), argument_uses: FxHashMap::default() }
    }

    pub fn find_use(&mut self, id: DefinitionId) -> Option<DocstringUse> {
        let definition = self.semantic.get_definition(id);
        if definition.get_kind() == DefinitionKind::Attribute {
            return None;
        }
        [
            self.find_use_in_own_file(&definition),
            self.find_use_in_other_files(&definition),
            self.find_use_by_classes(&definition),
            self.find_use_by_decorators(&definition),
            self.find_use_by_callees(&definition),
        ]
        .into_iter()
        .max()
        .flatten()
    }

    fn get_reads(&mut self, scope: &DefinitionRef) -> &Reads {
        self.reads.entry(scope.clone()).or_insert_with(|| {
            let mut reads = Reads::default();
            for (target, usage) in
                self.semantic.list_docstring_reads(scope, scope.module.get_body_range(scope.id))
            {
                let strongest = match target {
                    ReadTarget::Definition(definition) => {
                        reads.definitions.entry(definition).or_insert(usage)
                    }
                    ReadTarget::OwnClass(class) => reads.own_classes.entry(class).or_insert(usage),
                    ReadTarget::OwnMember(class, name) => {
                        reads.own_members.entry((class, name)).or_insert(usage)
                    }
                    ReadTarget::Argument => reads.arguments.get_or_insert(usage),
                    ReadTarget::Unknown => reads.unknown.get_or_insert(usage),
                };
                *strongest = usage.max(*strongest);
            }
            reads
        })
    }

    fn find_use_in_own_file(&mut self, definition: &DefinitionRef) -> Option<DocstringUse> {
        let reads = self.get_reads(&definition.with_id(DefinitionId::MODULE));
        let (certain, by_argument) =
            (reads.definitions.get(definition).copied().max(reads.unknown), reads.arguments);
        // Only a definition that is passed or stored somewhere can become an argument.
        let may_be_argument = || {
            let mut decorators = self.semantic.resolve_decorators(definition);
            definition.id != DefinitionId::MODULE
                && decorators.any(|(_, decorator)| decorator.as_external().is_none())
                || !self.find_value_references(definition.get_name()).is_empty()
        };
        certain.max(by_argument.filter(|_| may_be_argument()))
    }

    fn find_use_in_other_files(&mut self, definition: &DefinitionRef) -> Option<DocstringUse> {
        let path = definition.get_path();
        let name = if definition.id == DefinitionId::MODULE {
            get_module_name(path)?
        } else {
            definition.get_name()
        };
        let readers = self.semantic.get_package_text(path).docstring_readers.get(name.as_bytes())?;
        let files = readers.iter().filter_map(|reader| self.semantic.load_file(reader));
        files.filter_map(|file| self.get_reads(&file).definitions.get(definition).copied()).max()
    }

    /// A method of the class, of a base or of a metaclass reads `self.__doc__` or that of a member.
    fn find_use_by_classes(&mut self, definition: &DefinitionRef) -> Option<DocstringUse> {
        let class =
            definition.find_enclosing_class().filter(|_| definition.is_class() || definition.is_method())?;
        let mro = self.semantic.compute_mro(&class);
        let find_use = |base: &DefinitionRef| {
            let metaclass = base
                .find_class_keyword("metaclass")
                .map(|span| self.semantic.resolve_span(&base.get_parent(), span));
            let by_metaclass = metaclass.and_then(|metaclass| self.find_use_by_callable(&metaclass));
            let reads = self.get_reads(&base.with_id(DefinitionId::MODULE));
            let by_base = if definition.is_class() {
                reads.own_classes.get(base)
            } else {
                let keys = [Some(definition.get_name().to_owned()), None].map(|name| (base.clone(), name));
                keys.iter().filter_map(|key| reads.own_members.get(key)).max()
            };
            by_base.copied().max(by_metaclass)
        };
        mro.items.iter().filter_map(|base| base.as_class()).filter_map(find_use).max()
    }

    fn find_use_by_decorators(&mut self, definition: &DefinitionRef) -> Option<DocstringUse> {
        if definition.id == DefinitionId::MODULE {
            return None;
        }
        let module = &definition.module;
        let find_use = |span: Span| match module[span].rsplit('.').next() {
            Some(name) if READING_DECORATORS.contains(&name) => Some(DocstringUse::Data),
            Some("getter" | "setter" | "deleter") => None,
            _ if self.is_library_name(&module[span]) => None,
            _ => self.find_use_by_callable(&self.semantic.resolve_span(&definition.get_parent(), span)),
        };
        let names = module
            .get_decorator_range(definition.id)
            .filter_map(|statement| module.find_decorator_name(statement));
        names.filter_map(find_use).max()
    }

    /// Whether the checked file takes `dotted` from the builtins or from another project.
    /// A full lookup would also load every star-imported module, in case one shadows the name.
    fn is_library_name(&self, dotted: &str) -> bool {
        let (module, name) = (&self.semantic.checked, dotted.split('.').next().unwrap_or(dotted));
        match &module.find_bindings(DefinitionId::MODULE, name)[..] {
            [] => is_builtin(name),
            [Binding { kind: BindingKind::Import(import), .. }] if import.level == 0 => self
                .semantic
                .resolve_module(module.get_source().get_path(), &import.module)
                .as_external()
                .is_some(),
            _ => false,
        }
    }

    /// `register(function)`, where `register` is imported from the project.
    /// Those in this file are covered already.
    fn find_use_by_callees(&mut self, definition: &DefinitionRef) -> Option<DocstringUse> {
        let (module, name) = (&definition.module, definition.get_name());
        if definition.id == DefinitionId::MODULE || module[definition.id].parent != DefinitionId::MODULE {
            return None;
        }
        let statements = self.find_value_references(name);
        let find_use = |statement| {
            if !self.argument_uses.contains_key(&statement) {
                let uses = self.collect_argument_uses(statement);
                self.argument_uses.insert(statement, uses);
            }
            self.argument_uses[&statement].get(name).copied()
        };
        statements.into_iter().filter_map(find_use).max()
    }

    /// For each name that `statement` passes to a function, how that function uses its docstring.
    fn collect_argument_uses(&mut self, statement: StatementId) -> FxHashMap<&'a str, DocstringUse> {
        let semantic = self.semantic;
        let scope = semantic.get_definition(semantic.checked.get_enclosing_scope(statement));
        let mut uses = FxHashMap::default();
        semantic.checked.get_stmt(statement).walk(&mut |expression| {
            if let Some((callee, arguments)) = expression.as_call()
                && let Some(usage) = self.find_use_by_callable(&semantic.resolve_expression(&scope, callee))
            {
                for name in arguments.iter().filter_map(|argument| argument.get_value().as_name()) {
                    uses.entry(name).and_modify(|known| *known = usage.max(*known)).or_insert(usage);
                }
            }
            true
        });
        uses
    }

    /// How a function or a class uses the docstrings of objects that it receives.
    fn find_use_by_callable(&mut self, callable: &Resolution) -> Option<DocstringUse> {
        let reads = self.get_reads(callable.as_definition()?);
        let by_receiver = reads.own_classes.values().chain(reads.own_members.values()).max().copied();
        reads.arguments.max(reads.unknown).max(by_receiver)
    }

    /// The statements of the checked file that use `name` other than by a call or an attribute access.
    fn find_value_references(&self, name: &str) -> Vec<StatementId> {
        let file = self.semantic.get_definition(DefinitionId::MODULE);
        let module = &*file.module;
        let is_reference = |token: Token| {
            &module[token.span] == name && !module.get_text()[token.span.end()..].starts_with(['(', '.'])
        };
        let mut statements = self.semantic.list_mentioning_statements(&file, name);
        statements.retain(|&id| {
            let Statement { span, kind, .. } = module.get_statements()[id];
            !matches!(kind, StatementKind::Def | StatementKind::Class)
                && Tokens::new(module.get_text(), span).any(is_reference)
        });
        statements
    }
}

fn get_module_name(path: &Path) -> Option<&str> {
    path.file_stem().filter(|&stem| stem != "__init__").or_else(|| path.parent()?.file_name())?.to_str()
}

//! The code that gives a documented attribute its annotation and its initial value.

use rustc_hash::FxHashMap;

use super::DocstringContext;
use crate::docstring::{Entry, EntryKind};
use crate::semantic::{Constant, DefinitionRef, Parameter, SemanticModel};
use crate::source::Span;
use crate::syntax::binding::Binding;
use crate::syntax::{ParameterKind, StatementId, StatementKind};

impl<'a> DocstringContext<'a> {
    /// A prefilter, which parses no statement: by name, the annotation in the class body or of a property,
    /// that of `self.name`, and that of the constructor's parameter.
    pub fn index_annotations(&self) -> FxHashMap<&'a str, [Option<Span>; 3]> {
        let mut annotations: FxHashMap<&str, [Option<Span>; 3]> = FxHashMap::default();
        let Some(class) = self.find_attribute_owner() else { return annotations };
        let module = &*self.definition.module;
        for function in class.iter_functions() {
            let (name, is_decorated) =
                (module.get_name(function.id), !module.get_decorator_range(function.id).is_empty());
            let Some(header) =
                (name == "__init__" || is_decorated).then(|| module.get_header(function.id)).flatten()
            else {
                continue;
            };
            if name != "__init__" {
                let slot = &mut annotations.entry(name).or_default()[0];
                *slot = slot.or(header.returns);
                continue;
            }
            for parameter in header.parameters.iter().filter(|parameter| parameter.annotation.is_some()) {
                annotations.entry(&module[parameter.name]).or_default()[2] = parameter.annotation;
            }
        }
        let init = class.iter_functions().filter(|function| function.get_name() == "__init__").last();
        let statements = module
            .iter_own_statements(class.id)
            .chain(init.into_iter().flat_map(|init| module.iter_own_statements(init.id)));
        let has_colon = |&id: &StatementId| {
            let statement = module.get_statements()[id];
            let rest = module[statement.span]
                .trim_start_matches(|it: char| it.is_alphanumeric() || it == '_' || it == '.');
            statement.kind == StatementKind::Other && rest.trim_ascii_start().starts_with(':')
        };
        for assignment in statements.filter(has_colon).filter_map(|id| module.read_assignment(id)) {
            let (receiver, name) =
                module[assignment.target].rsplit_once('.').unwrap_or(("", &module[assignment.target]));
            annotations.entry(name).or_default()[usize::from(!receiver.is_empty())] = assignment.annotation;
        }
        annotations
    }

    /// Each attribute entry that `select` accepts, with its index and its declaration in the form of a
    /// parameter.
    pub fn iter_declared_attributes(
        &self,
        select: impl Fn(&Entry) -> bool,
    ) -> impl Iterator<Item = (usize, &'a Entry, Parameter)> {
        let (class, semantic, docstring) = (self.find_attribute_owner(), self.semantic, self.docstring);
        let entries = docstring.entries.iter().enumerate();
        entries.filter(move |(_, entry)| entry.kind == EntryKind::Attribute && select(entry)).filter_map(
            move |(index, entry)| {
                Some((
                    index,
                    entry,
                    find_declaration(semantic, class.as_ref()?, &docstring.decode_name(&entry.name))?,
                ))
            },
        )
    }
}

fn find_declaration(semantic: &SemanticModel<'_>, class: &DefinitionRef, name: &str) -> Option<Parameter> {
    let create = |owner: &DefinitionRef, binding: &Binding, annotation, default| Parameter {
        owner: owner.clone(),
        kind: ParameterKind::KeywordOnly,
        name_span: binding.name,
        alias: None,
        annotation,
        default,
        is_required: false,
    };
    if let Some(field) =
        semantic.collect_fields(class).and_then(|fields| fields.find_parameter(name).cloned())
    {
        return Some(Parameter { is_required: false, ..field });
    }
    let assignments = semantic.list_instance_assignments(class, name);
    match (class.find_bindings(name).as_slice(), assignments.as_slice()) {
        ([binding], _) if let Some(id) = binding.get_definition() => {
            let getter = Some(class.with_id(id)).filter(|it| it.is_function() && semantic.is_property(it))?;
            Some(create(class, binding, getter.get_header()?.returns, None))
        }
        // The value of an Enum's member or of a descriptor is not the attribute's, and a base may convert it.
        ([binding], _) => {
            let is_plain = assignments.is_empty()
                && semantic.compute_mro(class).items.iter().all(|base| base.as_class().is_some());
            Some(create(class, binding, binding.get_annotation(), binding.get_value().filter(|_| is_plain)))
        }
        ([], [only]) if only.scope.get_name() == "__init__" => {
            let value = class.module.parse_expression(only.binding.get_value()?);
            let signature = semantic.get_signature(&only.scope)?;
            // `self.size = size` has the parameter's annotation and default.
            let source = value
                .as_name()
                .filter(|name| only.scope.find_bindings(name).len() == 1)
                .and_then(|name| signature.find_parameter(name));
            Some(match source.filter(|parameter| !parameter.is_variadic()) {
                Some(source) => Parameter {
                    annotation: only.binding.get_annotation().or(source.annotation),
                    is_required: false,
                    ..source.clone()
                },
                // An empty value is filled in later.
                None => {
                    let is_initial = semantic
                        .evaluate_constant(&only.scope, &value)
                        .is_some_and(|it| !it.is_placeholder() || it == Constant::Bool(false));
                    create(
                        class,
                        &only.binding,
                        only.binding.get_annotation(),
                        Some(value.span).filter(|_| is_initial && value.format_dotted_name().is_none()),
                    )
                }
            })
        }
        ([], _) => assignments
            .iter()
            .find_map(|it| Some(create(class, &it.binding, Some(it.binding.get_annotation()?), None))),
        _ => None,
    }
}

//! Finds the code behind a field's description: its annotation, and the functions that check its value.

use rustc_hash::FxHashMap;

use crate::docstring::{EntryKind, FieldDoc, Role};
use crate::rules::Context;
use crate::semantic::{
    AllowedValue, AllowedValues, DefinitionRef, Guards, KnownSymbol, Outcome, SemanticModel,
};
use crate::source::Span;
use crate::syntax::ast::{Argument, Stmt};
use crate::syntax::{DefinitionId, Prefilter, StatementKind};

const CONSTRUCTORS: [&str; 2] = ["__init__", "__new__"];
const INITIALIZERS: [&str; 2] = ["__post_init__", "__attrs_post_init__"];

/// By parameter name; `None` for a parameter with no annotation, or whose overloads differ.
type Annotations<'a> = FxHashMap<&'a str, Option<Span>>;

/// With fields in file order, it indexes each definition once.
pub(super) struct DeclaredValues<'a, 'm> {
    context: &'a Context<'m>,
    annotations: Option<(DefinitionId, Annotations<'a>)>,
    /// Whether a class or a function may reject any value.
    may_reject: Option<(DefinitionId, bool)>,
    /// The pydantic validators of a class, by field name.
    validators: Option<(DefinitionId, FxHashMap<String, Vec<DefinitionId>>)>,
}

/// The functions that receive a field's value, each with the name under which it does.
pub(super) struct GuardSites<'a, 'm> {
    model: &'a SemanticModel<'m>,
    sites: Vec<(DefinitionRef, String)>,
}

impl GuardSites<'_, '_> {
    fn iter_guards(&self) -> impl Iterator<Item = Guards<'_, '_>> {
        self.sites.iter().map(|(function, name)| Guards::new(self.model, function, name))
    }

    /// The least favorable outcome among the functions.
    pub fn evaluate_value(&self, member: &AllowedValue) -> Outcome {
        self.iter_guards().map(|guards| guards.evaluate_value(member)).max().unwrap_or(Outcome::Accepted)
    }
}

impl<'a, 'm> DeclaredValues<'a, 'm> {
    pub fn new(context: &'a Context<'m>) -> Self {
        Self { context, annotations: None, may_reject: None, validators: None }
    }

    pub fn find_allowed_values(&mut self, field: &FieldDoc<'_>) -> Option<AllowedValues> {
        let Context { module, semantic, .. } = self.context;
        let owner = semantic.get_definition(field.owner);
        let find_attribute_annotation =
            || owner.find_bindings(field.name).iter().find_map(|binding| binding.get_annotation());
        let annotation = match field.role {
            Role::Class => return semantic.collect_enum_values(&owner),
            Role::Getter => owner.get_header()?.returns,
            Role::Attribute => module.read_assignment(module[field.owner].statement)?.annotation,
            Role::Entry(EntryKind::Parameter) => {
                let context = self.context;
                self.annotations.take_if(|(indexed, _)| *indexed != field.owner);
                let (_, annotations) =
                    self.annotations.get_or_insert_with(|| (field.owner, index_annotations(context, &owner)));
                match annotations.get(field.name) {
                    None if annotations.is_empty() && owner.is_class() => find_attribute_annotation(),
                    annotation => *annotation?,
                }
            }
            Role::Entry(EntryKind::Attribute) => owner.is_class().then(find_attribute_annotation)?,
        };
        semantic
            .collect_allowed_values(&if owner.is_class() { owner } else { owner.get_parent() }, annotation?)
    }

    /// Whether a converter or a validator runs first, so that the annotation does not limit the input.
    pub fn is_converted(&self, field: &FieldDoc<'_>) -> bool {
        let Context { module, semantic, .. } = self.context;
        let is_class_field = field.role == Role::Attribute
            || field.find_class(module) == Some(field.owner) && field.role != Role::Class;
        let class =
            field.find_class(module).filter(|_| is_class_field).map(|class| semantic.get_definition(class));
        let fields = class.and_then(|class| semantic.collect_fields(&class));
        fields.is_some_and(|fields| {
            fields.find_parameter(field.name).is_some_and(|parameter| parameter.annotation.is_none())
        })
    }

    /// The values that a check in a body allows for `field`, if it rejects all others.
    pub fn find_guarded_values(&mut self, field: &FieldDoc<'_>) -> Option<AllowedValues> {
        let module = self.context.module;
        let scope = field.find_class(module).unwrap_or(field.owner);
        self.may_reject.take_if(|(indexed, _)| *indexed != scope);
        // A prefilter, which most generated classes fail.
        let is_check = |id: usize| {
            module.get_statements()[id].kind == StatementKind::Raise
                || matches!(module.get_first_word(id), "assert" | "allowed_values")
        };
        let (_, may_reject) =
            *self.may_reject.get_or_insert_with(|| (scope, module.get_body_range(scope).any(is_check)));
        may_reject.then(|| {
            self.collect_guard_sites(field).iter_guards().find_map(|guards| guards.collect_allowed_values())
        })?
    }

    pub fn collect_guard_sites(&mut self, field: &FieldDoc<'_>) -> GuardSites<'a, 'm> {
        let Context { module, semantic, .. } = self.context;
        let owner = semantic.get_definition(field.owner);
        let mut sites = Vec::new();
        let is_function_parameter = owner.is_function() && field.role == Role::Entry(EntryKind::Parameter);
        if is_function_parameter {
            // The docstring of an overload describes the implementation, which comes last.
            let is_overload = semantic.is_overload(&owner);
            let implementation =
                is_overload.then(|| list_functions(&owner.get_parent(), owner.get_name()).pop()).flatten();
            sites.push((implementation.unwrap_or_else(|| owner.clone()), field.name.into()));
        }
        let describes_attribute =
            field.role != Role::Class && (!is_function_parameter || CONSTRUCTORS.contains(&owner.get_name()));
        let Some(class) = field.find_class(module).filter(|_| describes_attribute) else {
            return GuardSites { model: semantic, sites };
        };
        let class = semantic.get_definition(class);
        let constructors =
            CONSTRUCTORS.iter().filter(|_| !is_function_parameter && field.role != Role::Getter);
        for name in constructors.chain(&INITIALIZERS) {
            sites.extend(list_functions(&class, name).pop().map(|function| (function, field.name.into())));
        }
        self.validators.take_if(|(indexed, _)| *indexed != class.id);
        let (_, validators) =
            self.validators.get_or_insert_with(|| (class.id, index_validators(semantic, &class)));
        let validators = validators.get(field.name).into_iter().flatten().map(|&id| class.with_id(id));
        let setters = list_functions(&class, field.name)
            .into_iter()
            .skip(1)
            .filter(|function| semantic.is_property(function));
        sites.extend(setters.chain(validators).filter_map(|function| {
            let name = module[function.get_header()?.parameters.get(1)?.name].into();
            Some((function, name))
        }));
        GuardSites { model: semantic, sites }
    }
}

fn list_functions(scope: &DefinitionRef, name: &str) -> Vec<DefinitionRef> {
    let bindings = scope.find_bindings(name);
    let definitions = bindings.iter().filter_map(|binding| Some(scope.with_id(binding.get_definition()?)));
    definitions.filter(DefinitionRef::is_function).collect()
}

/// The annotation of each parameter that the entries of `owner` may describe.
fn index_annotations<'a>(context: &'a Context<'_>, owner: &DefinitionRef) -> Annotations<'a> {
    let Context { module, semantic, .. } = context;
    let functions = if owner.is_class() {
        list_functions(owner, "__init__")
    } else if semantic.is_overload(owner) {
        list_functions(&owner.get_parent(), owner.get_name())
    } else {
        vec![owner.clone()]
    };
    let get_text = |annotation: Option<Span>| annotation.map(|span| &module[span]);
    let mut annotations = Annotations::default();
    for parameter in functions
        .iter()
        .filter_map(|function| module.get_header(function.id))
        .flat_map(|header| &header.parameters)
    {
        annotations
            .entry(&module[parameter.name])
            .and_modify(|known| *known = known.filter(|_| get_text(*known) == get_text(parameter.annotation)))
            .or_insert(parameter.annotation);
    }
    annotations
}

fn index_validators(
    semantic: &SemanticModel<'_>,
    class: &DefinitionRef,
) -> FxHashMap<String, Vec<DefinitionId>> {
    let module = &class.module;
    let mut validators: FxHashMap<String, Vec<DefinitionId>> = FxHashMap::default();
    for function in class.iter_functions() {
        for statement in
            module.find_statements(module.get_decorator_range(function.id), Prefilter::Text("validator"))
        {
            let Stmt::Decorator(decorator) = module.get_stmt(statement) else { continue };
            let Some((callee, arguments)) = decorator.as_call() else { continue };
            if semantic.resolve_known_symbol(class, callee) == Some(KnownSymbol::PydanticFieldValidator) {
                let names = arguments.iter().filter_map(|argument| match argument {
                    Argument::Positional(name) => name.as_str(),
                    _ => None,
                });
                names.for_each(|name| validators.entry(name.into()).or_default().push(function.id));
            }
        }
    }
    validators
}

//! Answers the queries of `scripts/compare_semantic_model.py`: one line of JSON for each line of input.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use doclint::semantic::{
    ClassBase, Constant, DecoratorEffect, DefinitionRef, ProjectIndex, Resolution, SemanticModel,
    SequenceKind, Symbol,
};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Query {
    path: PathBuf,
    /// Each global, with the attribute names to look up if it is a class.
    globals: BTreeMap<String, Vec<String>>,
}

/// In a list, so that `None` differs from an unknown value.
fn describe_constant(constant: Option<Constant>) -> Option<Value> {
    let value = match constant? {
        Constant::None => Value::Null,
        Constant::Bool(value) => value.into(),
        Constant::Int(value) => value.into(),
        Constant::Float(value) => value.into(),
        Constant::Str(value) => (*value).into(),
        Constant::Sequence(SequenceKind::Tuple | SequenceKind::List, items) => items
            .iter()
            .map(|item| Some(describe_constant(Some(item.clone()))?[0].take()))
            .collect::<Option<_>>()?,
        Constant::Sequence(..) => return None,
    };
    Some(json!([value]))
}

fn describe_definition(definition: &DefinitionRef) -> Value {
    json!([definition.get_path(), definition.module.get_qualified_name(definition.id)])
}

fn describe_class(model: &SemanticModel<'_>, class: &DefinitionRef, attributes: &[String]) -> Value {
    let mro = model.compute_mro(class);
    let classes: Vec<_> = mro.items.iter().filter_map(ClassBase::as_class).map(describe_definition).collect();
    let owner = Symbol::Class(class.clone());
    let undefined: Vec<_> =
        attributes.iter().filter(|name| model.resolve_member(&owner, name).is_undefined()).collect();
    let members = model.collect_enum_members(class).filter(|members| members.is_complete).map(|members| {
        members
            .items
            .iter()
            .map(|member| json!([member.name, describe_constant(member.value.clone())]))
            .collect::<Value>()
    });
    let signature = model.get_signature(class).filter(|signature| {
        let has_effect =
            |definition| model.get_decorator_effect(definition) == DecoratorEffect::MayChangeAnything;
        !signature.is_incomplete
            && !signature.functions.iter().any(has_effect)
            && !model.may_intercept_arguments(class)
    });
    let parameters = signature.as_ref().map(|signature| {
        let parameters = signature.iter_parameters().map(|parameter| {
            let default =
                parameter.default.and_then(|default| model.evaluate_span(&parameter.get_scope(), default));
            json!({
                "name": parameter.get_name(),
                "kind": format!("{:?}", parameter.kind),
                "is_required": parameter.is_required,
                "default": describe_constant(default),
            })
        });
        parameters.collect::<Value>()
    });
    json!({
        "mro": mro.is_complete.then_some(classes),
        "undefined": undefined,
        "enum": members,
        "parameters": parameters,
        "generator": signature.and_then(|signature| signature.generator).map(|kind| format!("{kind:?}")),
    })
}

fn describe_global(model: &SemanticModel<'_>, resolution: &Resolution, attributes: &[String]) -> Value {
    let is_undecorated = |definition| model.get_decorator_effect(definition) == DecoratorEffect::None;
    match resolution {
        Resolution::Undefined => json!({ "is_undefined": true }),
        Resolution::Resolved(Symbol::Module(module)) => json!({ "module": module.source }),
        Resolution::Resolved(Symbol::Variable(variable)) => {
            json!({ "constant": describe_constant(model.evaluate_variable(variable)) })
        }
        Resolution::Resolved(Symbol::Function(function)) if is_undecorated(function) => {
            json!({ "definition": describe_definition(function) })
        }
        Resolution::Resolved(Symbol::Class(class)) if is_undecorated(class) => {
            json!({ "definition": describe_definition(class), "class": describe_class(model, class, attributes) })
        }
        _ => json!({}),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let index = ProjectIndex::default();
    for line in std::io::stdin().lines() {
        let Query { path, globals } = serde_json::from_str(&line?)?;
        let model =
            SemanticModel::new(&index, index.resolver.files.load_module(&path).ok_or("unreadable file")?);
        let module = Symbol::Module(index.resolver.find_module_of_file(&path).ok_or("not a module")?);
        let describe = |(name, attributes): (&String, &Vec<String>)| {
            (name.clone(), describe_global(&model, &model.resolve_member(&module, name), attributes))
        };
        println!("{}", globals.iter().map(describe).collect::<Value>());
    }
    Ok(())
}

//! One field of a dataclass or a model: its annotation's qualifiers and its `field(...)` call.

use super::fields::{FieldOptions, find_flag};
use super::{
    DataclassKind, DefinitionRef, KnownSymbol, Parameter, Resolution, SemanticModel, Symbol,
    is_standard_module,
};
use crate::source::Span;
use crate::syntax::ParameterKind;
use crate::syntax::ast::{Argument, Expr, ExprKind};
use crate::syntax::binding::Binding;

const PLAIN_TYPE_NAMES: [&str; 12] =
    ["Optional", "Union", "Tuple", "List", "Dict", "tuple", "list", "dict", "str", "int", "float", "bool"];

pub(super) struct Field {
    pub parameter: Parameter,
    /// More keywords that pydantic accepts for it.
    pub other_aliases: Vec<Box<str>>,
    pub is_annotated: bool,
    pub is_class_variable: bool,
    pub is_init: bool,
    pub has_field_call: bool,
    /// An unknown function or alias may return a `field(...)` with any options.
    pub may_hide_field_call: bool,
}

impl SemanticModel<'_> {
    pub(super) fn read_field(
        &self,
        class: &DefinitionRef,
        binding: &Binding,
        options: &mut FieldOptions,
    ) -> Field {
        let module = &class.module;
        let (name, annotation, value) =
            (&module[binding.name], binding.get_annotation(), binding.get_value());
        let is_private = name.starts_with('_');
        let mut field = Field {
            parameter: Parameter {
                owner: class.clone(),
                kind: if options.is_keyword_only {
                    ParameterKind::KeywordOnly
                } else {
                    ParameterKind::Positional
                },
                name_span: binding.name,
                alias: (options.kind == DataclassKind::Attrs && is_private)
                    .then(|| name.trim_start_matches('_').into()),
                annotation,
                default: value,
                is_required: value.is_none() && !options.are_fields_optional,
            },
            other_aliases: Vec::new(),
            is_annotated: annotation.is_some(),
            is_class_variable: options.kind == DataclassKind::Pydantic
                && (is_private || name == "model_config"),
            is_init: true,
            has_field_call: false,
            may_hide_field_call: false,
        };
        // These prefilters spare the parse of most annotations and values.
        let may_have_qualifier = |&annotation: &Span| {
            let head = module[annotation].split(['[', ' ']).next().unwrap_or_default();
            options.kind == DataclassKind::Pydantic || !PLAIN_TYPE_NAMES.contains(&head)
        };
        if let Some(annotation) = annotation.filter(may_have_qualifier) {
            self.apply_qualifiers(&mut field, &module.parse_expression(annotation), options);
        }
        if let Some(value) = value.filter(|_| !field.is_class_variable) {
            if module[value].contains('(') {
                self.apply_field_value(&mut field, &module.parse_expression(value), options.kind);
            }
        } else if options.kind.needs_decorator() {
            // The default is looked up as a class attribute, so a base may supply it.
            let inherited = self.lookup_in_mro(&self.compute_mro(class).items[1..], name);
            field.parameter.is_required &= inherited.is_undefined()
                || inherited.as_variable().is_some_and(|it| it.binding.get_value().is_none());
        }
        field
    }

    fn apply_qualifiers(&self, field: &mut Field, annotation: &Expr, options: &mut FieldOptions) {
        let class = field.parameter.owner.clone();
        // A quoted annotation is resolved by its first name, as `dataclasses` does.
        let resolution = match annotation.as_str() {
            Some(quoted) => self.resolve_name(&class, quoted.split('[').next().unwrap_or(quoted).trim()),
            None => self.resolve_expression(&class, annotation),
        };
        let arguments = if let ExprKind::Subscript(_, arguments) = &annotation.kind {
            arguments.get_items()
        } else {
            &[]
        };
        match resolution.get_known_symbol() {
            Some(KnownSymbol::ClassVar) => field.is_class_variable = true,
            Some(KnownSymbol::KeywordOnlyMarker) => {
                (field.is_class_variable, options.is_keyword_only) = (true, true)
            }
            Some(KnownSymbol::InitVar) => {
                field.parameter.annotation = arguments.first().map(|inner| inner.span)
            }
            Some(KnownSymbol::Required) => field.parameter.is_required = true,
            Some(KnownSymbol::NotRequired) => field.parameter.is_required = false,
            Some(KnownSymbol::Annotated) => {
                if let Some(inner) =
                    arguments.first().filter(|inner| matches!(inner.kind, ExprKind::Subscript(..)))
                {
                    self.apply_qualifiers(field, inner, options);
                }
                arguments.iter().skip(1).for_each(|metadata| self.apply_metadata(field, metadata));
            }
            // An alias of `Annotated[...]` may hold a default or an alias.
            None if options.kind == DataclassKind::Pydantic && resolution.as_variable().is_some() => {
                field.parameter.is_required = false
            }
            // pydantic 1 gives an optional field the default `None`.
            Some(KnownSymbol::Optional | KnownSymbol::Union | KnownSymbol::Any) | None
                if options.kind == DataclassKind::Pydantic =>
            {
                let is_optional = |it: &Expr| matches!(it.kind, ExprKind::None | ExprKind::Str(_));
                field.parameter.is_required &=
                    !matches!(resolution.get_known_symbol(), Some(KnownSymbol::Optional | KnownSymbol::Any))
                        && annotation.find_expression(is_optional).is_none();
            }
            _ => {}
        }
    }

    fn apply_metadata(&self, field: &mut Field, metadata: &Expr) {
        let callee = metadata.as_call().map_or(metadata, |(callee, _)| callee);
        match (self.resolve_expression(&field.parameter.owner, callee), metadata.as_call()) {
            (resolution, Some((_, arguments)))
                if resolution.get_known_symbol() == Some(KnownSymbol::PydanticField) =>
            {
                self.apply_field_arguments(field, arguments, false);
            }
            (resolution, _) if resolution.get_known_symbol() == Some(KnownSymbol::PydanticConverter) => {
                field.parameter.annotation = None
            }
            (Resolution::Resolved(Symbol::Variable(_) | Symbol::Function(_)), _) => {
                (field.parameter.annotation, field.parameter.is_required, field.may_hide_field_call) =
                    (None, false, true);
            }
            _ => {}
        }
    }

    fn apply_field_value(&self, field: &mut Field, value: &Expr, kind: DataclassKind) {
        let Some((callee, arguments)) = value.as_call() else { return };
        let callee = self.resolve_expression(&field.parameter.owner, callee);
        match callee.get_known_symbol() {
            Some(
                symbol @ (KnownSymbol::DataclassField | KnownSymbol::AttrsField | KnownSymbol::PydanticField),
            ) => {
                field.has_field_call = true;
                field.parameter.default = None;
                // Other sources may fill a pydantic field.
                field.parameter.is_required = kind != DataclassKind::Pydantic;
                self.apply_field_arguments(field, arguments, symbol != KnownSymbol::DataclassField);
            }
            Some(KnownSymbol::AttrsFactory) => field.parameter.default = None,
            _ => {
                field.may_hide_field_call |= match &callee {
                    Resolution::Resolved(Symbol::Class(_)) => false,
                    Resolution::External(name) => !is_standard_module(name),
                    _ => true,
                };
            }
        }
    }

    fn apply_field_arguments(&self, field: &mut Field, arguments: &[Argument], has_positional_default: bool) {
        let class = field.parameter.owner.clone();
        let parameter = &mut field.parameter;
        field.is_init &= find_flag(arguments, "init") != Some(false);
        let mut is_converted = false;
        for (index, argument) in arguments.iter().enumerate() {
            let (keyword, value) = match argument {
                Argument::Keyword { name, value, .. } => (name.as_str(), value),
                Argument::Positional(value) if index == 0 && has_positional_default => ("default", value),
                _ => {
                    (parameter.is_required, field.may_hide_field_call) = (false, true);
                    continue;
                }
            };
            match keyword {
                "default" if value.kind == ExprKind::Ellipsis => {}
                "default" => (parameter.default, parameter.is_required) = (Some(value.span), false),
                "default_factory" | "factory" => parameter.is_required = false,
                "converter" => is_converted = true,
                "kw_only" if value.kind == ExprKind::Bool(false) => {
                    parameter.kind = ParameterKind::Positional
                }
                "kw_only" => parameter.kind = ParameterKind::KeywordOnly,
                "alias" | "validation_alias" => match self.evaluate_constant(&class, value) {
                    Some(super::Constant::Str(alias)) => {
                        field.other_aliases.extend(parameter.alias.replace((*alias).into()))
                    }
                    Some(_) => {}
                    // `AliasChoices("a", "b")` or `AliasPath("a", 0)`.
                    None => {
                        parameter.is_required = false;
                        field.may_hide_field_call |= value.as_call().is_none();
                        value.walk(&mut |inner| {
                            field.other_aliases.extend(inner.as_str().map(Box::from));
                            true
                        });
                    }
                },
                _ => {}
            }
        }
        if is_converted {
            (parameter.annotation, parameter.default) = (None, None);
        }
    }
}

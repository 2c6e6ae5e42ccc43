//! The constructors that dataclasses, attrs, pydantic, NamedTuple and TypedDict build from fields.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::field::Field;
use super::{ClassBase, DefinitionRef, KnownSymbol, SemanticModel, Signature};
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt, find_keyword};
use crate::syntax::binding::BindingKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataclassKind {
    Dataclass,
    Attrs,
    Pydantic,
    NamedTuple,
    TypedDict,
}

impl DataclassKind {
    pub(super) fn from_base(base: KnownSymbol) -> Option<Self> {
        match base {
            KnownSymbol::PydanticModel | KnownSymbol::PydanticSettings => Some(Self::Pydantic),
            KnownSymbol::NamedTuple => Some(Self::NamedTuple),
            KnownSymbol::TypedDict => Some(Self::TypedDict),
            _ => None,
        }
    }

    /// Whether only a decorated class contributes fields.
    pub(super) fn needs_decorator(self) -> bool {
        matches!(self, Self::Dataclass | Self::Attrs)
    }
}

pub(super) struct DataclassDecorator<'a> {
    symbol: KnownSymbol,
    pub kind: DataclassKind,
    arguments: &'a [Argument],
    pub has_init: bool,
}

/// How one class turns its statements into fields.
pub(super) struct FieldOptions {
    pub kind: DataclassKind,
    pub is_keyword_only: bool,
    pub are_fields_optional: bool,
}

pub(super) fn find_flag(arguments: &[Argument], keyword: &str) -> Option<bool> {
    find_keyword(arguments, keyword)
        .map(|value| !matches!(value.kind, ExprKind::Bool(false) | ExprKind::None))
}

impl SemanticModel<'_> {
    pub(super) fn find_dataclass_decorator<'c>(
        &self,
        class: &'c DefinitionRef,
    ) -> Option<DataclassDecorator<'c>> {
        self.resolve_decorators(class).find_map(|(statement, decorator)| {
            let symbol = decorator.get_known_symbol()?;
            let kind = match symbol {
                KnownSymbol::Dataclass | KnownSymbol::PydanticDataclass => DataclassKind::Dataclass,
                KnownSymbol::AttrsDefine | KnownSymbol::AttrsClassic | KnownSymbol::AttrsDataclass => {
                    DataclassKind::Attrs
                }
                _ => return None,
            };
            let Stmt::Decorator(expression) = class.module.get_stmt(statement) else { return None };
            let arguments = expression.as_call().map_or(&[][..], |(_, arguments)| arguments);
            Some(DataclassDecorator {
                symbol,
                kind,
                arguments,
                has_init: find_flag(arguments, "init") != Some(false),
            })
        })
    }

    /// The library that collects the fields of `class`, if any does.
    pub fn get_dataclass_kind(&self, class: &DefinitionRef) -> Option<DataclassKind> {
        let decorated = self.find_dataclass_decorator(class).map(|decorator| decorator.kind);
        decorated.or_else(|| self.find_known_base(class, DataclassKind::from_base))
    }

    /// The constructor that the library builds from the own and inherited fields of `class`, even if the class replaces it.
    pub fn collect_fields(&self, class: &DefinitionRef) -> Option<Rc<Signature>> {
        self.memoize(&self.fields, class, || self.compute_fields(class)).flatten()
    }

    fn compute_fields(&self, class: &DefinitionRef) -> Option<Rc<Signature>> {
        let kind = self.get_dataclass_kind(class)?;
        let mro = self.compute_mro(class);
        let ancestors = || mro.items[1..].iter().filter_map(ClassBase::as_class);
        let parent = ancestors().find(|ancestor| self.get_dataclass_kind(ancestor) == Some(kind));
        // A subclass of a NamedTuple adds no field.
        if let (DataclassKind::NamedTuple, Some(parent)) = (kind, parent) {
            return self.collect_fields(parent);
        }
        let contributes = |ancestor: &&DefinitionRef| {
            !kind.needs_decorator() || self.get_dataclass_kind(ancestor) == Some(kind)
        };
        let parent_mro = parent.map(|parent| self.compute_mro(parent));
        let is_inherited = |ancestor: &DefinitionRef| {
            parent_mro
                .as_ref()
                .is_some_and(|mro| mro.items.iter().any(|base| base.as_class() == Some(ancestor)))
        };
        let mut signature = Signature::default();
        match parent {
            Some(parent) if ancestors().filter(contributes).all(is_inherited) => {
                let inherited = self.collect_fields(parent)?;
                let is_incomplete = inherited.is_incomplete;
                signature = Signature::inherit(inherited);
                signature.is_incomplete = is_incomplete;
            }
            _ => ancestors()
                .rev()
                .filter(contributes)
                .for_each(|ancestor| self.add_fields(&mut signature, ancestor, kind)),
        }
        self.add_fields(&mut signature, class, kind);
        signature.generator = Some(kind);
        signature.is_incomplete |= mro.items.iter().any(|base| match base {
            ClassBase::Class(_) => false,
            ClassBase::External(name) => {
                base.get_known_symbol().is_none() && !super::is_standard_module(name)
            }
            ClassBase::Unknown(..) => true,
        });
        Some(Rc::new(signature))
    }

    fn add_fields(&self, signature: &mut Signature, class: &DefinitionRef, kind: DataclassKind) {
        let module = &class.module;
        let decorator = self.find_dataclass_decorator(class);
        let (symbol, arguments) =
            decorator.as_ref().map_or((None, &[][..]), |it| (Some(it.symbol), it.arguments));
        let is_false =
            |keyword| class.find_class_keyword(keyword).is_some_and(|value| &module[value] != "True");
        let is_settings = || {
            self.find_known_base(class, |base| (base == KnownSymbol::PydanticSettings).then_some(()))
                .is_some()
        };
        let mut options = FieldOptions {
            kind,
            is_keyword_only: matches!(kind, DataclassKind::Pydantic | DataclassKind::TypedDict)
                || find_flag(arguments, "kw_only") == Some(true),
            are_fields_optional: is_false("total") || kind == DataclassKind::Pydantic && is_settings(),
        };
        signature.is_incomplete |= arguments.iter().any(|argument| match argument {
            Argument::Keyword { name, .. } => {
                matches!(name.as_str(), "these" | "field_transformer" | "config")
            }
            _ => true,
        });
        let mut fields: Vec<Field> = Vec::new();
        for binding in module.list_bindings(class.id) {
            if matches!(binding.kind, BindingKind::Assignment { .. } | BindingKind::Annotation(_)) {
                signature.is_incomplete |= binding.is_conditional;
                fields.push(self.read_field(class, &binding, &mut options));
            }
        }
        let uses_annotations = match symbol {
            Some(KnownSymbol::AttrsClassic) => find_flag(arguments, "auto_attribs") == Some(true),
            Some(KnownSymbol::AttrsDefine) => find_flag(arguments, "auto_attribs")
                .unwrap_or_else(|| fields.iter().all(|it| it.is_annotated || !it.has_field_call)),
            _ => true,
        };
        if kind == DataclassKind::Pydantic || symbol == Some(KnownSymbol::PydanticDataclass) {
            signature.is_incomplete |= self.may_take_other_keywords(class);
        }
        self.apply_field_methods(class, &mut fields, signature);
        let is_field = |field: &Field| {
            !field.is_class_variable
                && if uses_annotations { field.is_annotated } else { field.has_field_call }
        };
        // attrs moves a redefined field to the end.
        let removed: FxHashSet<&str> = fields
            .iter()
            .filter(|field| {
                if is_field(field) {
                    !field.is_init || kind == DataclassKind::Attrs
                } else {
                    field.is_annotated && field.is_class_variable
                }
            })
            .map(|field| field.parameter.get_declared_name())
            .filter(|name| signature.find_index(name).is_some())
            .collect();
        if !removed.is_empty() {
            signature.remove_fields(|parameter| removed.contains(parameter.get_declared_name()));
        }
        for field in fields {
            let name = field.parameter.get_declared_name();
            signature.is_incomplete |= field.may_hide_field_call
                && (kind != DataclassKind::Dataclass)
                && (field.is_annotated || !uses_annotations);
            signature.other_names.extend(field.other_aliases.iter().cloned());
            if is_field(&field) && field.is_init {
                signature.set_field(field.parameter);
                continue;
            }
            // A plain assignment replaces the default in pydantic 1, and in a dataclass that annotates the name too.
            let is_ambiguous =
                |inherited: &&super::Parameter| !kind.needs_decorator() || inherited.owner == *class;
            if let Some(inherited) = signature.find_parameter(name).filter(is_ambiguous) {
                signature.set_field(super::Parameter {
                    default: None,
                    is_required: false,
                    ..inherited.clone()
                });
            }
            signature.other_names.insert(name.into());
        }
    }

    /// Whether pydantic's configuration on `class` allows extra fields or generates aliases.
    fn may_take_other_keywords(&self, class: &DefinitionRef) -> bool {
        let module = &class.module;
        let is_open = |key: &str, value: &Expr| match key {
            "alias_generator" | "fields" => true,
            "extra" => {
                let mode = value.as_str().map(String::from).or(value.format_dotted_name());
                !mode.is_some_and(|mode| mode.ends_with("forbid") || mode.ends_with("ignore"))
            }
            _ => false,
        };
        let is_open_config = |config: Expr| match &config.kind {
            ExprKind::Call(callee, arguments)
                if self.resolve_expression(class, callee).as_external().is_some() =>
            {
                arguments.iter().any(|argument| match argument {
                    Argument::Keyword { name, value, .. } => is_open(name, value),
                    _ => true,
                })
            }
            ExprKind::Dict(items) => items.iter().any(|(key, value)| {
                key.as_ref().and_then(Expr::as_str).is_none_or(|key| is_open(key, value))
            }),
            _ => true,
        };
        let is_open_class = |config: DefinitionRef| {
            config.get_header().is_none_or(|header| !header.bases.is_empty())
                || module.list_bindings(config.id).iter().any(|binding| {
                    binding.get_value().map_or(&module[binding.name] == "alias_generator", |value| {
                        is_open(&module[binding.name], &module.parse_expression(value))
                    })
                })
        };
        class
            .get_header()
            .iter()
            .flat_map(|header| &header.keywords)
            .any(|&(key, value)| is_open(&module[key], &module.parse_expression(value)))
            || class
                .find_bindings("model_config")
                .iter()
                .filter_map(|it| it.get_value())
                .any(|it| is_open_config(module.parse_expression(it)))
            || class
                .find_bindings("Config")
                .iter()
                .any(|binding| binding.get_definition().is_none_or(|id| is_open_class(class.with_id(id))))
    }

    /// attrs' `@size.default`, and pydantic's validators that see the input before its type is checked.
    fn apply_field_methods(&self, class: &DefinitionRef, fields: &mut [Field], signature: &mut Signature) {
        let (mut converted, mut defaulted) = (FxHashSet::default(), FxHashSet::default());
        for statement in class.iter_functions().flat_map(|method| class.module.get_decorator_range(method.id))
        {
            let Stmt::Decorator(decorator) = class.module.get_stmt(statement) else { continue };
            if let ExprKind::Attribute(field, hook) = &decorator.kind
                && hook == "default"
            {
                defaulted.extend(field.as_name());
            }
            let Some((callee, arguments)) = decorator.as_call() else { continue };
            let runs_first = find_flag(arguments, "pre") == Some(true)
                || find_keyword(arguments, "mode").is_some_and(|mode| mode.as_str() != Some("after"));
            match self.resolve_known_symbol(class, callee).filter(|_| runs_first) {
                Some(KnownSymbol::PydanticFieldValidator) => {
                    let names =
                        arguments.iter().filter(|argument| matches!(argument, Argument::Positional(_)));
                    converted.extend(names.map(|name| name.get_value().as_str().unwrap_or("*")));
                }
                Some(KnownSymbol::PydanticModelValidator) => {
                    signature.is_incomplete = true;
                    converted.insert("*");
                }
                _ => {}
            }
        }
        for name in &converted {
            if let Some(inherited) = signature.find_parameter(name) {
                signature.set_field(super::Parameter { annotation: None, ..inherited.clone() });
            }
        }
        for Field { parameter, .. } in fields {
            if converted.contains("*") || converted.contains(parameter.get_declared_name()) {
                parameter.annotation = None;
            }
            parameter.is_required &= !defaulted.contains(parameter.get_declared_name());
        }
    }
}

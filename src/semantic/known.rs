//! Library symbols that the model understands, by qualified name.

use super::{DefinitionRef, Resolution, SemanticModel};
use crate::syntax::ast::Expr;

macro_rules! define_known_symbols {
    ($($variant:ident = $($name:literal)|+,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum KnownSymbol { $($variant,)* }

        impl KnownSymbol {
            /// `name` is canonical, as in [`Resolution::External`].
            pub fn from_qualified_name(name: &str) -> Option<Self> {
                match name {
                    $($($name)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

define_known_symbols! {
    Object = "builtins.object",
    Super = "builtins.super",
    StaticMethod = "builtins.staticmethod" | "abc.abstractstaticmethod",
    ClassMethod = "builtins.classmethod" | "abc.abstractclassmethod",
    Property = "builtins.property" | "functools.cached_property" | "abc.abstractproperty" | "enum.property"
        | "types.DynamicClassAttribute" | "cached_property.cached_property"
        | "django.utils.functional.cached_property" | "werkzeug.utils.cached_property" | "pydantic.computed_field",
    PartialMethod = "functools.partialmethod",
    Partial = "functools.partial",
    Wraps = "functools.wraps",
    ContextManager = "contextlib.contextmanager" | "contextlib.asynccontextmanager",
    Abc = "abc.ABC",
    AbstractMethod = "abc.abstractmethod",
    StandardMetaclass = "abc.ABCMeta" | "builtins.type",
    Any = "typing.Any",
    Annotated = "typing.Annotated",
    ClassVar = "typing.ClassVar",
    DataclassTransform = "typing.dataclass_transform",
    Final = "typing.Final",
    Generic = "typing.Generic",
    Literal = "typing.Literal",
    NamedTuple = "typing.NamedTuple",
    NotRequired = "typing.NotRequired",
    Optional = "typing.Optional",
    Overload = "typing.overload",
    Protocol = "typing.Protocol",
    Required = "typing.Required",
    TypedDict = "typing.TypedDict",
    Union = "typing.Union",
    Unpack = "typing.Unpack",
    Enum = "enum.Enum" | "enum.IntEnum" | "enum.ReprEnum" | "proto.Enum",
    StrEnum = "enum.StrEnum",
    Flag = "enum.Flag" | "enum.IntFlag",
    EnumAuto = "enum.auto",
    EnumMember = "enum.member",
    EnumNonmember = "enum.nonmember",
    Dataclass = "dataclasses.dataclass" | "flax.struct.dataclass" | "marshmallow_dataclass.dataclass",
    DataclassField = "dataclasses.field",
    InitVar = "dataclasses.InitVar",
    KeywordOnlyMarker = "dataclasses.KW_ONLY",
    AttrsClassic = "attr.s" | "attr.attrs" | "attr.attributes",
    AttrsDataclass = "attr.dataclass",
    AttrsDefine = "attr.define" | "attr.frozen" | "attr.mutable"
        | "attrs.define" | "attrs.frozen" | "attrs.mutable",
    AttrsField = "attr.ib" | "attr.attrib" | "attr.attr" | "attr.field" | "attrs.field",
    AttrsFactory = "attr.Factory" | "attrs.Factory",
    PydanticModel = "pydantic.BaseModel" | "pydantic.generics.GenericModel",
    PydanticSettings = "pydantic.BaseSettings" | "pydantic_settings.BaseSettings",
    PydanticDataclass = "pydantic.dataclasses.dataclass",
    PydanticField = "pydantic.Field",
    PydanticFieldValidator = "pydantic.field_validator" | "pydantic.validator",
    PydanticModelValidator = "pydantic.model_validator" | "pydantic.root_validator",
    PydanticConverter = "pydantic.BeforeValidator" | "pydantic.PlainValidator" | "pydantic.WrapValidator"
        | "pydantic.SkipValidation",
}

impl KnownSymbol {
    pub(super) fn is_transparent_decorator(self) -> bool {
        matches!(
            self,
            Self::StaticMethod
                | Self::ClassMethod
                | Self::Property
                | Self::AbstractMethod
                | Self::Overload
                | Self::DataclassTransform
                | Self::Dataclass
                | Self::AttrsClassic
                | Self::AttrsDataclass
                | Self::AttrsDefine
                | Self::PydanticDataclass
        )
    }
}

/// Other decorators that leave the parameters and the result as they are.
pub(super) fn is_transparent_decorator(name: &str) -> bool {
    matches!(
        name,
        "typing.final"
            | "typing.override"
            | "typing.no_type_check"
            | "typing.runtime_checkable"
            | "typing.type_check_only"
            | "typing.deprecated"
            | "warnings.deprecated"
            | "enum.unique"
            | "enum.verify"
            | "functools.cache"
            | "functools.lru_cache"
            | "functools.total_ordering"
            | "pydantic.validate_call"
            | "pydantic.validate_arguments"
            | "pulumi.input_type"
            | "pulumi.type_token"
            | "beartype.beartype"
            | "typeguard.typechecked"
            | "deprecated.deprecated"
            | "deprecated.classic.deprecated"
            | "deprecated.sphinx.deprecated"
            | "deprecation.deprecated"
            | "overrides.override"
            | "overrides.overrides"
            | "torch.no_grad"
            | "torch.enable_grad"
            | "torch.inference_mode"
            | "azure.core.tracing.decorator.distributed_trace"
            | "azure.core.tracing.decorator_async.distributed_trace_async"
    )
}

impl Resolution {
    pub fn get_known_symbol(&self) -> Option<KnownSymbol> {
        KnownSymbol::from_qualified_name(self.as_external()?)
    }
}

impl SemanticModel<'_> {
    pub fn resolve_known_symbol(&self, scope: &DefinitionRef, expression: &Expr) -> Option<KnownSymbol> {
        self.resolve_expression(scope, expression).get_known_symbol()
    }
}

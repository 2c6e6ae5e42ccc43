//! The values that an annotation allows: an Enum's members or a Literal's, through aliases and wrappers.

use super::{Constant, DefinitionRef, KnownSymbol, Resolution, SemanticModel, Symbol, VariableRef};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::parse_expression;

/// The aliases that one annotation may follow. The limit ends cycles.
const MAX_ALIASES: usize = 64;
/// A larger type is unknown: each field that has it would cost its whole length.
const MAX_MEMBERS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedValue {
    /// An Enum member's name.
    pub name: Option<String>,
    /// As documentation writes it; `None` if it is computed.
    pub value: Option<String>,
    pub is_string: bool,
    /// It is another spelling of a member, or the code discourages it.
    pub is_secondary: bool,
    /// An index into [`AllowedValues::origins`], and a span in that file.
    pub location: (usize, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OriginKind {
    Enum,
    Literal,
    /// A check in a function's body.
    Guard,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub kind: OriginKind,
    /// The class, for an Enum.
    pub scope: DefinitionRef,
    pub span: Span,
    /// The name of the Enum or of the alias.
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct AllowedValues {
    pub members: Vec<AllowedValue>,
    pub origins: Vec<Origin>,
    /// Some part, such as `str` or an unknown name, may allow any string.
    pub allows_any_string: bool,
    /// Some part allows values that are not strings, such as numbers or functions.
    pub allows_other_types: bool,
}

impl SemanticModel<'_> {
    /// `None` unless the annotation at `span` of `scope` contains an Enum or a Literal.
    pub fn collect_allowed_values(&self, scope: &DefinitionRef, span: Span) -> Option<AllowedValues> {
        let (text, is_checked_file) = (&scope.module[span], scope.module == self.checked);
        if self.library_annotations.borrow().contains(text) && is_checked_file {
            return None;
        }
        let mut collector = AllowedValuesCollector::new(self);
        let context = AnnotationContext { scope, span, alias: None, is_quoted: false };
        match scope.module.read_dotted_name(span) {
            Some(dotted) => collector.add_name(&context, dotted),
            None => collector.add_annotation(&context, &scope.module.parse_expression(span)),
        }
        if !collector.has_project_name && collector.allowed.origins.is_empty() && is_checked_file {
            self.library_annotations.borrow_mut().insert(text.into());
        }
        collector.finish()
    }

    /// `None` unless `class` is an Enum.
    pub fn collect_enum_values(&self, class: &DefinitionRef) -> Option<AllowedValues> {
        let mut collector = AllowedValuesCollector::new(self);
        collector.add_class(class);
        collector.finish()
    }
}

/// The location of an annotation, or of an alias's value.
#[derive(Clone, Copy)]
struct AnnotationContext<'a> {
    scope: &'a DefinitionRef,
    span: Span,
    alias: Option<&'a str>,
    /// The spans of the expression are not offsets in the file.
    is_quoted: bool,
}

struct AllowedValuesCollector<'a, 'm> {
    model: &'a SemanticModel<'m>,
    allowed: AllowedValues,
    alias_count: usize,
    /// Some name is not a library's, so its meaning may depend on the scope.
    has_project_name: bool,
}

impl<'a, 'm> AllowedValuesCollector<'a, 'm> {
    fn new(model: &'a SemanticModel<'m>) -> Self {
        Self { model, allowed: AllowedValues::default(), alias_count: 0, has_project_name: false }
    }

    fn finish(self) -> Option<AllowedValues> {
        Some(self.allowed).filter(|allowed| !allowed.members.is_empty())
    }

    fn resolve_name(&mut self, context: &AnnotationContext<'_>, dotted: &str) -> Resolution {
        let resolution = self.model.resolve_name_at(context.scope, context.span.start(), dotted);
        self.has_project_name |= resolution.as_external().is_none();
        resolution
    }

    fn add_annotation(&mut self, context: &AnnotationContext<'_>, annotation: &Expr) {
        match &annotation.kind {
            ExprKind::None => {}
            ExprKind::Str(quoted) => {
                let expression = parse_expression(quoted, Span::new(0, quoted.len()));
                self.add_annotation(&AnnotationContext { is_quoted: true, ..*context }, &expression);
            }
            ExprKind::Binary(left, "|", right) => {
                self.add_annotation(context, left);
                self.add_annotation(context, right);
            }
            ExprKind::Subscript(generic, arguments) => {
                self.add_generic(context, generic, arguments.get_items())
            }
            _ => match annotation.format_dotted_name() {
                Some(dotted) => self.add_name(context, &dotted),
                None => self.allowed.allows_any_string = true,
            },
        }
    }

    fn add_generic(&mut self, context: &AnnotationContext<'_>, generic: &Expr, arguments: &[Expr]) {
        let resolution = generic.format_dotted_name().map(|dotted| self.resolve_name(context, &dotted));
        match resolution.as_ref().and_then(Resolution::as_external).unwrap_or_default() {
            "typing.Literal" => self.add_literal(context, arguments),
            "typing.Annotated" => {
                arguments.iter().take(1).for_each(|argument| self.add_annotation(context, argument));
                let is_converter = |metadata: &Expr| {
                    let callee = metadata.as_call().and_then(|(callee, _)| callee.format_dotted_name());
                    let symbol =
                        callee.and_then(|dotted| self.resolve_name(context, &dotted).get_known_symbol());
                    symbol == Some(KnownSymbol::PydanticConverter)
                };
                let has_converter = arguments.iter().skip(1).any(is_converter);
                self.allowed.allows_any_string |= has_converter;
            }
            name if is_wrapper(name) => {
                arguments.iter().for_each(|argument| self.add_annotation(context, argument))
            }
            name if is_non_string_type(name) && !name.eq_ignore_ascii_case("builtins.dict") => {
                self.allowed.allows_other_types = true;
            }
            _ => self.allowed.allows_any_string = true,
        }
    }

    fn add_literal(&mut self, context: &AnnotationContext<'_>, values: &[Expr]) {
        let AnnotationContext { scope, span, alias, is_quoted } = *context;
        let origin_index = self.allowed.origins.len();
        let name = alias.map(String::from);
        self.allowed.origins.push(Origin { kind: OriginKind::Literal, scope: scope.clone(), span, name });
        for value in values {
            match &value.kind {
                ExprKind::None | ExprKind::Bool(_) => {}
                ExprKind::Subscript(..) | ExprKind::Name(_) => self.add_annotation(context, value),
                ExprKind::Attribute(..) => self.allowed.allows_any_string = true,
                _ => match self.model.evaluate_constant(scope, value).as_ref().and_then(format_constant) {
                    Some(text) => self.allowed.members.push(AllowedValue {
                        name: None,
                        value: Some(text),
                        is_string: value.as_str().is_some(),
                        is_secondary: false,
                        location: (origin_index, if is_quoted { span } else { value.span }),
                    }),
                    None => self.allowed.allows_any_string = true,
                },
            }
        }
    }

    fn add_name(&mut self, context: &AnnotationContext<'_>, dotted: &str) {
        match self.resolve_name(context, dotted) {
            Resolution::External(name) if is_non_string_type(&name) => self.allowed.allows_other_types = true,
            Resolution::Resolved(Symbol::Class(class)) => self.add_class(&class),
            Resolution::Resolved(Symbol::Variable(variable)) => self.add_alias(&variable),
            _ => self.allowed.allows_any_string = true,
        }
    }

    fn add_alias(&mut self, VariableRef { scope, binding }: &VariableRef) {
        self.alias_count += 1;
        let is_small = |&span: &Span| scope.module[span].split(',').nth(MAX_MEMBERS).is_none();
        let Some(span) = binding.get_value().filter(|span| self.alias_count <= MAX_ALIASES && is_small(span))
        else {
            self.allowed.allows_any_string = true;
            return;
        };
        let context =
            AnnotationContext { scope, span, alias: Some(&scope.module[binding.name]), is_quoted: false };
        self.add_annotation(&context, &scope.module.parse_expression(span));
    }

    fn add_class(&mut self, class: &DefinitionRef) {
        let model = self.model;
        // A member may have a docstring, which is another statement.
        let is_small = class.module.get_body_range(class.id).len() <= 2 * MAX_MEMBERS;
        let is_flag =
            || model.find_known_base(class, |base| (base == KnownSymbol::Flag).then_some(())).is_some();
        let Some(members) =
            is_small.then(|| model.collect_enum_members(class)).flatten().filter(|_| !is_flag())
        else {
            self.allowed.allows_any_string = true;
            return;
        };
        self.allowed.allows_any_string |= !members.is_complete || model.has_lenient_lookup(class);
        let origin_index = self.allowed.origins.len();
        let (span, name) = (class.module[class.id].name, Some(class.get_name().into()));
        self.allowed.origins.push(Origin { kind: OriginKind::Enum, scope: class.clone(), span, name });
        self.allowed.members.extend(members.items.iter().map(|member| AllowedValue {
            name: Some(member.name.clone()),
            value: member.value.as_ref().and_then(format_constant),
            is_string: !matches!(member.value, Some(Constant::Int(_) | Constant::Float(_))),
            is_secondary: member.is_alias || member.name.starts_with('_'),
            location: (origin_index, member.name_span),
        }));
    }
}

/// A generic type whose arguments hold the values, as in `pulumi.Input[Optional[Sequence[Metal]]]`.
fn is_wrapper(qualified_name: &str) -> bool {
    match qualified_name.rsplit_once('.') {
        Some(("builtins", name)) => matches!(name, "frozenset" | "list" | "set"),
        Some(("typing" | "collections.abc", name)) => matches!(
            name,
            "AbstractSet"
                | "Awaitable"
                | "ClassVar"
                | "Collection"
                | "Final"
                | "FrozenSet"
                | "Iterable"
                | "List"
                | "MutableSequence"
                | "NotRequired"
                | "Optional"
                | "ReadOnly"
                | "Required"
                | "Sequence"
                | "Set"
                | "Union"
        ),
        Some(("pulumi", name)) => matches!(name, "Input" | "InputType" | "Output"),
        _ => matches!(qualified_name, "dataclasses.InitVar" | "sqlalchemy.orm.Mapped"),
    }
}

fn is_non_string_type(qualified_name: &str) -> bool {
    match qualified_name.rsplit_once('.') {
        Some(("builtins", name)) => matches!(name, "bool" | "bytes" | "dict" | "float" | "int" | "type"),
        Some(("typing" | "collections.abc", name)) => matches!(name, "Callable" | "Type"),
        _ => false,
    }
}

/// A string or a number as documentation writes it.
pub(super) fn format_constant(constant: &Constant) -> Option<String> {
    match constant {
        Constant::Str(text) => Some(text.to_string()),
        Constant::Int(number) => Some(number.to_string()),
        Constant::Float(number) => Some(number.to_string()),
        _ => None,
    }
}

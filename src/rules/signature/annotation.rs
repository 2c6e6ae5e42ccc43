//! An annotation in the terms of a documented type, so that the two can be compared.

use std::ops::Range;

use crate::docstring::{Docstring, Type, TypeCategory};
use crate::semantic::{DefinitionRef, Resolution, SemanticModel};
use crate::source::{Span, measure_run};
use crate::syntax::ast::{Expr, ExprKind};

pub(super) struct AnnotationReader<'a> {
    pub semantic: &'a SemanticModel<'a>,
    pub scope: &'a DefinitionRef,
    /// Resolving a class may read other files.
    pub reads_classes: bool,
}

impl AnnotationReader<'_> {
    /// The alternatives of an annotation; `None` unless each is a builtin, from `typing`, or a class of the
    /// project.
    pub fn read_span(&self, annotation: Span) -> Option<Vec<Type>> {
        self.read_all(&[self.scope.module.parse_expression(annotation)])
    }

    /// The span of `T` in `Iterator[T]`, `Generator[T, ...]` and the like.
    pub fn find_item_span(&self, annotation: Span) -> Option<Span> {
        let expression = self.scope.module.parse_expression(annotation);
        if let Some(inner) = find_quoted_span(&expression) {
            return self.find_item_span(inner);
        }
        let ExprKind::Subscript(generic, arguments) = &expression.kind else { return None };
        let name = self.find_standard_name(generic)?;
        arguments.get_items().first().filter(|_| is_iterator(&name)).map(|item| item.span)
    }

    /// The name of a builtin or of a symbol from `typing` or `collections`. An unbound name is taken for one.
    fn find_standard_name(&self, expression: &Expr) -> Option<String> {
        let (ExprKind::Name(name) | ExprKind::Attribute(_, name)) = &expression.kind else { return None };
        if !is_wrapper(name)
            && !is_iterator(name)
            && name != "Literal"
            && TypeCategory::from_name(name).is_none()
        {
            return None;
        }
        match self.semantic.resolve_expression(self.scope, expression) {
            Resolution::External(name) => {
                let (module, name) = name.rsplit_once('.')?;
                matches!(module, "builtins" | "typing" | "collections" | "collections.abc")
                    .then(|| name.into())
            }
            resolution => expression.as_name().filter(|_| !resolution.is_bound()).map(String::from),
        }
    }

    fn read_all(&self, expressions: &[Expr]) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        expressions.iter().try_for_each(|expression| self.read_expression(expression, &mut types))?;
        Some(types)
    }

    fn read_expression(&self, expression: &Expr, types: &mut Vec<Type>) -> Option<()> {
        let (generic, arguments) = match &expression.kind {
            ExprKind::Binary(left, "|", right) => {
                return self.read_expression(left, types).and(self.read_expression(right, types));
            }
            ExprKind::Str(_) => {
                return self.read_expression(
                    &self.scope.module.parse_expression(find_quoted_span(expression)?),
                    types,
                );
            }
            ExprKind::Subscript(generic, arguments) => (&**generic, arguments.get_items()),
            _ => (expression, &[][..]),
        };
        let create = |category| Type {
            category,
            items: Vec::new(),
            name: generic.span.range(),
            range: expression.span.range(),
        };
        if expression.kind == ExprKind::None {
            types.push(create(TypeCategory::None));
            return Some(());
        }
        match self.find_standard_name(generic).as_deref() {
            Some("Optional") => {
                types.extend(self.read_all(arguments)?.into_iter().chain([create(TypeCategory::None)]))
            }
            Some("Union") => types.extend(self.read_all(arguments)?),
            Some("Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired") => {
                self.read_expression(arguments.first()?, types)?
            }
            Some("Literal") => {
                for value in arguments {
                    types.push(create(get_literal_category(value)?));
                }
            }
            Some(name) => {
                let category = TypeCategory::from_name(name)?;
                let item_count = arguments.iter().take_while(|item| item.kind != ExprKind::Ellipsis).count();
                let has_items = matches!(category, TypeCategory::Collection | TypeCategory::Iterable);
                let items = has_items.then(|| self.read_all(&arguments[..item_count])).flatten();
                types.push(Type { items: items.unwrap_or_default(), ..create(category) });
            }
            None if !self.reads_classes => return None,
            None => {
                self.semantic.resolve_expression(self.scope, generic).as_class()?;
                types.push(create(TypeCategory::Class));
            }
        }
        Some(())
    }
}

/// The text between plain quotes is in the file as it is, so its spans are valid.
fn find_quoted_span(expression: &Expr) -> Option<Span> {
    let span = expression.span;
    expression
        .as_str()
        .filter(|quoted| quoted.len() + 2 == span.len())
        .map(|_| Span::new(span.start() + 1, span.end() - 1))
}

/// The text of an annotation from its first alternative on, and the last segment of that alternative's name.
pub(super) fn split_first_alternative(mut annotation: &str) -> (&str, &str) {
    loop {
        let length = measure_run(annotation.as_bytes(), |lanes| lanes.is_ascii_word() | lanes.equals(b'.'));
        let (dotted, after) = annotation.split_at(length);
        let name = &dotted[dotted.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..];
        match after.strip_prefix('[') {
            Some(inside) if is_wrapper(name) => annotation = inside.trim_ascii_start(),
            _ if after.trim_ascii_start().starts_with(['.', '\\']) => return (annotation, ""),
            _ => return (annotation, name),
        }
    }
}

fn is_iterator(name: &str) -> bool {
    matches!(name.trim_start_matches("Async"), "Iterator" | "Iterable" | "Generator")
}

fn is_wrapper(name: &str) -> bool {
    matches!(name, "Optional" | "Union" | "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired")
}

/// A prefilter: the builtin types at `range`, unless the text of `annotation` shows that it does not exclude
/// them. It does not if its first alternative is another class, or is documented too.
pub(super) fn parse_suspect_type(
    docstring: &Docstring<'_>,
    range: &Range<usize>,
    annotation: &str,
) -> Option<Vec<Type>> {
    if docstring.slice_text(range) == annotation {
        return None;
    }
    let (first, name) = split_first_alternative(annotation);
    let is_first = |text: &str| {
        first.split_at_checked(text.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(text) && (rest.is_empty() || rest.starts_with([']', ',', ' ']))
        })
    };
    let is_opaque = is_wrapper(name) || matches!(name, "" | "None" | "Literal");
    if is_first(docstring.slice_text(range)) {
        return None;
    }
    let category = if is_opaque { None } else { Some(TypeCategory::from_name(name)?) };
    let documented = docstring.parse_type(range)?;
    let is_compatible = |it: &Type| {
        it.category == TypeCategory::Class
            || Some(it.category) == category
                && (it.items.is_empty() || is_first(docstring.slice_text(&it.range)))
    };
    (!documented.iter().any(is_compatible)).then_some(documented)
}

/// The category of a literal's value.
pub(super) fn get_literal_category(expression: &Expr) -> Option<TypeCategory> {
    Some(match &expression.kind {
        ExprKind::None => TypeCategory::None,
        ExprKind::Bool(_) => TypeCategory::Bool,
        ExprKind::Int(_) => TypeCategory::Int,
        ExprKind::Float(_) => TypeCategory::Float,
        ExprKind::Str(_) | ExprKind::FString(_) => TypeCategory::Str,
        ExprKind::Bytes => TypeCategory::Bytes,
        ExprKind::List(_) | ExprKind::Tuple(_) | ExprKind::Set(_) => TypeCategory::Collection,
        ExprKind::Dict(_) => TypeCategory::Dict,
        ExprKind::Unary("-", operand) => get_literal_category(operand)?,
        _ => return None,
    })
}

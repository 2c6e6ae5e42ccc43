//! The `description` argument of pydantic's `Field`, which documents a field but is a runtime string.

use super::Context;
use crate::docstring::{Docstring, EntryKind, FieldDoc, Role};
use crate::semantic::KnownSymbol;
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, find_keyword};
use crate::syntax::{DefinitionId, StatementKind};

pub(super) const DESCRIPTION_KEYWORD: &str = "description";
/// Each string of a longer statement would cost the length of the statement.
const MAX_STATEMENT_BYTES: usize = 64 << 10;

/// An attribute or a parameter that has a `Field` call as its value or in its annotation.
pub(super) struct DescribedField {
    /// The class of an attribute, or the function of a parameter.
    pub owner: DefinitionId,
    pub kind: EntryKind,
    pub name: Span,
    pub annotation: Option<Span>,
    pub default: Option<Span>,
}

pub(super) struct FieldDescription<'a> {
    pub field: DescribedField,
    pub docstring: Docstring<'a>,
}

impl FieldDescription<'_> {
    pub fn to_field_doc<'a>(&'a self, context: &'a Context<'_>) -> FieldDoc<'a> {
        let DescribedField { owner, kind, name, .. } = self.field;
        FieldDoc::from_whole_text(Role::Entry(kind), owner, &context.module[name], &self.docstring)
    }
}

/// The descriptions whose text `is_relevant`. Only their statements are parsed.
pub(super) fn collect_field_descriptions<'a>(
    context: &'a Context<'_>,
    is_relevant: fn(&str) -> bool,
) -> Vec<FieldDescription<'a>> {
    let parse_description = |span: Span| {
        let value = context.module.decode_string(span).filter(|value| is_relevant(value.get_text()))?;
        Some(FieldDescription {
            field: find_described_field(context, span.start())?,
            docstring: Docstring::parse(value),
        })
    };
    context.get_keyword_strings().iter().copied().filter_map(parse_description).collect()
}

/// The field of which the string at `offset` is the description.
pub(super) fn find_described_field(context: &Context<'_>, offset: usize) -> Option<DescribedField> {
    let Context { module, semantic, .. } = context;
    let statement = module.find_statement_before(offset).filter(|&id| {
        module.get_statements()[id].span.len() <= MAX_STATEMENT_BYTES
            && module.is_keyword_string(offset, DESCRIPTION_KEYWORD)
    })?;
    let scope = semantic.get_definition(module.get_enclosing_scope(statement));
    let field = if module.get_statements()[statement].kind == StatementKind::Def {
        let owner = module.find_definition_at(statement)?;
        let parameters = &module.get_header(owner)?.parameters;
        let parameter =
            parameters[..parameters.partition_point(|parameter| parameter.name.start() < offset)].last()?;
        let (name, annotation, default) = (parameter.name, parameter.annotation, parameter.default);
        DescribedField { owner, kind: EntryKind::Parameter, name, annotation, default }
    } else {
        let assignment = (!scope.is_function()).then(|| module.read_assignment(statement))??;
        let (name, annotation, default) = (assignment.target, assignment.annotation, assignment.value);
        DescribedField { owner: scope.id, kind: EntryKind::Attribute, name, annotation, default }
    };
    let contains_description =
        |span: &Span| span.range().contains(&offset) && module[*span].contains(DESCRIPTION_KEYWORD);
    let span = [field.annotation, field.default].into_iter().flatten().find(contains_description)?;
    let is_describing_call = |expression: &Expr| {
        expression.as_call().is_some_and(|(callee, arguments)| {
            find_keyword(arguments, DESCRIPTION_KEYWORD)
                .is_some_and(|value| value.as_str().is_some() && value.span.range().contains(&offset))
                && semantic.resolve_known_symbol(&scope, callee) == Some(KnownSymbol::PydanticField)
        })
    };
    let expression = module.parse_expression(span);
    let (_, arguments) = expression.find_expression(is_describing_call)?.as_call()?;
    let argument = match arguments.first() {
        Some(Argument::Positional(value)) => Some(value),
        _ => find_keyword(arguments, "default"),
    };
    let assigned_value = field.default.filter(|&default| default != span);
    Some(DescribedField { default: assigned_value.or(argument.map(|value| value.span)), ..field })
}

//! A default of the code in the terms of a documented one, so that the two can be compared.

use crate::docstring::Literal;
use crate::semantic::{Constant, DefinitionRef, SemanticModel, SequenceKind};
use crate::source::Span;
use crate::syntax::DefinitionId;
use crate::syntax::ast::{Expr, ExprKind};

pub struct ActualDefault {
    pub value: Literal,
    /// `None` for a name that is not bound to a literal, such as an Enum's member.
    pub constant: Option<Constant>,
    /// On one line.
    pub source_text: String,
    /// The code names a constant, which other code may rebind.
    pub is_named: bool,
}

impl ActualDefault {
    /// `None` for `None`, for which docs correctly state the value that takes effect, and for a computed
    /// default.
    pub fn evaluate(semantic: &SemanticModel<'_>, scope: &DefinitionRef, span: Span) -> Option<Self> {
        let expression = scope.module.parse_expression(span);
        let Some(name) = expression.format_dotted_name() else {
            return Self::from_literal(semantic, scope, &expression);
        };
        // In a class it may be an Enum's member, whose value is irrelevant.
        match semantic
            .resolve_expression(scope, &expression)
            .as_variable()
            .filter(|it| it.scope.id == DefinitionId::MODULE)
        {
            Some(variable) => {
                let value = variable.scope.module.parse_expression(variable.binding.get_value()?);
                semantic.evaluate_variable(variable)?;
                Some(Self { is_named: true, ..Self::from_literal(semantic, &variable.scope, &value)? })
            }
            None => Some(Self {
                value: Literal::Name(name.clone()),
                constant: None,
                source_text: name,
                is_named: false,
            }),
        }
    }

    fn from_literal(semantic: &SemanticModel<'_>, scope: &DefinitionRef, expression: &Expr) -> Option<Self> {
        let constant = semantic.evaluate_constant(scope, expression)?;
        let value = convert_constant(&constant).filter(|value| *value != Literal::None)?;
        let text = &scope.module[expression.span];
        let source_text = match &expression.kind {
            _ if !text.contains('\n') => text.to_owned(),
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let (opener, closer) = if text.starts_with('[') {
                    ("[", "]")
                } else {
                    ("(", if items.len() == 1 { ",)" } else { ")" })
                };
                [
                    opener,
                    &items.iter().map(|item| &scope.module[item.span]).collect::<Vec<_>>().join(", "),
                    closer,
                ]
                .concat()
            }
            _ => return None,
        };
        let is_named = expression.find_expression(|inner| inner.as_name().is_some()).is_some();
        (!source_text.contains('\n')).then_some(Self {
            value,
            constant: Some(constant),
            source_text,
            is_named,
        })
    }

    /// The value, with the quotes or the letter case in which the docs have `old`.
    pub(super) fn format_like(&self, old_text: &str, old: &Literal) -> String {
        match (&self.value, old) {
            (Literal::Text(text), Literal::Text(_))
                if !text.contains(&old_text[..1]) && !self.source_text.contains('\\') =>
            {
                [&old_text[..1], text, &old_text[..1]].concat()
            }
            (Literal::Text(text), Literal::Name(_)) => text.clone(),
            (Literal::Bool(flag), _) if matches!(old_text, "true" | "false") => flag.to_string(),
            // A flag that the code writes as 0 or 1.
            (Literal::Number(number @ (0.0 | 1.0)), Literal::Bool(_)) => {
                let text = if *number == 1.0 { "True" } else { "False" };
                if old_text.starts_with(char::is_lowercase) { text.to_lowercase() } else { text.into() }
            }
            // The dot of `1.` would read as a full stop.
            (Literal::Number(_), _) if self.source_text.ends_with('.') => format!("{}0", self.source_text),
            _ => self.source_text.clone(),
        }
    }
}

pub(super) fn convert_constant(constant: &Constant) -> Option<Literal> {
    Some(match constant {
        Constant::None => Literal::None,
        Constant::Bool(flag) => Literal::Bool(*flag),
        Constant::Int(number) => Literal::Number(*number as f64),
        Constant::Float(number) => Literal::Number(*number),
        Constant::Str(text) => Literal::Text(text.to_string()),
        Constant::Sequence(SequenceKind::Tuple | SequenceKind::List, items) if !items.is_empty() => {
            let convert_item = |item: &Constant| {
                (!matches!(item, Constant::Sequence(..))).then(|| convert_constant(item))?
            };
            Literal::Sequence(items.iter().map(convert_item).collect::<Option<_>>()?)
        }
        Constant::Sequence(..) => return None,
    })
}

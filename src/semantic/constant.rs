//! Evaluates literals, and names that are bound to them.

use std::rc::Rc;

use super::{DefinitionRef, KnownSymbol, SemanticModel, VariableRef};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt};
use crate::syntax::{DefinitionId, DefinitionKind};

/// Repeated concatenation could otherwise double a value in each statement.
const MAX_CONCATENATED_LENGTH: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Rc<str>),
    Sequence(SequenceKind, Rc<[Constant]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    Tuple,
    List,
    Set,
    /// A dict, of which only the keys are known.
    DictKeys,
}

impl Constant {
    /// Whether the value often means "not given": a false value, or -1.
    pub fn is_placeholder(&self) -> bool {
        self.is_false() || matches!(self, Self::Int(-1)) || *self == Self::Float(-1.0)
    }

    pub(super) fn is_false(&self) -> bool {
        match self {
            Self::None => true,
            Self::Bool(flag) => !flag,
            Self::Int(number) => *number == 0,
            Self::Float(number) => *number == 0.0,
            Self::Str(text) => text.is_empty(),
            Self::Sequence(_, items) => items.is_empty(),
        }
    }

    pub(super) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    /// The items of a sequence, or else the value alone.
    pub fn iter_items(&self) -> impl Iterator<Item = &Self> {
        if let Self::Sequence(_, items) = self { items.iter() } else { std::slice::from_ref(self).iter() }
    }
}

impl SemanticModel<'_> {
    /// The value of an expression in the file of `scope`. An Enum's member is no constant.
    pub fn evaluate_constant(&self, scope: &DefinitionRef, expression: &Expr) -> Option<Constant> {
        let evaluate = |operand: &Expr| self.evaluate_constant(scope, operand);
        let evaluate_items = |kind, items: &[Expr]| {
            let mut values = Vec::new();
            for item in items {
                match &item.kind {
                    ExprKind::Starred(inner) => values.extend_from_slice(&get_items(evaluate(inner)?)?),
                    _ => values.push(evaluate(item)?),
                }
            }
            (values.len() <= items.len().max(MAX_CONCATENATED_LENGTH))
                .then(|| Constant::Sequence(kind, values.into()))
        };
        Some(match &expression.kind {
            ExprKind::None => Constant::None,
            ExprKind::Bool(value) => Constant::Bool(*value),
            ExprKind::Int(value) => Constant::Int(*value),
            ExprKind::Float(value) => Constant::Float(*value),
            // A character's name is not decoded.
            ExprKind::Str(value) if value.contains("\\N{") => return None,
            ExprKind::Str(value) => Constant::Str(value.as_str().into()),
            ExprKind::Tuple(items) => evaluate_items(SequenceKind::Tuple, items)?,
            ExprKind::List(items) => evaluate_items(SequenceKind::List, items)?,
            ExprKind::Set(items) => evaluate_items(SequenceKind::Set, items)?,
            ExprKind::Dict(items) => {
                let keys = items.iter().map(|(key, _)| evaluate(key.as_ref()?));
                Constant::Sequence(SequenceKind::DictKeys, keys.collect::<Option<_>>()?)
            }
            ExprKind::Unary(operator, operand) => match (*operator, evaluate(operand)?) {
                ("-", Constant::Int(value)) => Constant::Int(value.checked_neg()?),
                ("-", Constant::Float(value)) => Constant::Float(-value),
                ("+", value @ (Constant::Int(_) | Constant::Float(_))) => value,
                _ => return None,
            },
            ExprKind::Binary(left, "+", right) => concatenate(evaluate(left)?, evaluate(right)?)?,
            ExprKind::Call(callee, arguments) => {
                let [Argument::Positional(items)] = arguments.as_slice() else { return None };
                let kind = match self.resolve_expression(scope, callee).as_external()? {
                    "builtins.tuple" => SequenceKind::Tuple,
                    "builtins.list" => SequenceKind::List,
                    "builtins.set" | "builtins.frozenset" => SequenceKind::Set,
                    _ => return None,
                };
                Constant::Sequence(kind, get_items(evaluate(items)?)?)
            }
            ExprKind::Name(_) | ExprKind::Attribute(..) => {
                let resolution = self.resolve_expression(scope, expression);
                let variable = resolution.as_variable()?;
                let is_outside = variable.scope != *scope;
                let may_be_member = || {
                    !self.compute_mro(&variable.scope).is_complete
                        || self.compute_mro(&variable.scope).items.iter().any(|base| {
                            base.as_class().is_none() && base.get_known_symbol() != Some(KnownSymbol::Abc)
                        })
                };
                let is_attribute = matches!(expression.kind, ExprKind::Attribute(..));
                if is_attribute && variable.scope.is_function()
                    || is_outside && variable.scope.is_class() && may_be_member()
                {
                    return None;
                }
                self.evaluate_variable(variable)?
            }
            _ => return None,
        })
    }

    pub fn evaluate_span(&self, scope: &DefinitionRef, span: Span) -> Option<Constant> {
        self.evaluate_constant(scope, &scope.module.parse_expression(span))
    }

    /// The assigned value. A variable that its file may modify or rebind has none.
    pub fn evaluate_variable(&self, variable: &VariableRef) -> Option<Constant> {
        let compute = || {
            let value = self.evaluate_span(&variable.scope, variable.binding.get_value()?)?;
            let module = &variable.scope.module;
            let is_mutable = matches!(value, Constant::Sequence(kind, _) if kind != SequenceKind::Tuple);
            let modifies =
                |id| !matches!(module.get_stmt(id), Stmt::Expr(value) if value.as_call().is_none());
            let (name, statements) =
                (&module[variable.binding.name], module.get_body_range(DefinitionId::MODULE));
            let may_be_rebound = match variable.scope.get_kind() {
                DefinitionKind::Module => self.get_dynamic_names(&variable.scope).has_any_global,
                DefinitionKind::Class => module
                    .find_attribute_bindings(statements, name)
                    .any(|(receiver, _)| receiver.as_name() != Some("self")),
                _ => false,
            };
            let is_modified = is_mutable && module.find_receiver_statements(name).into_iter().any(modifies);
            (!is_modified && !may_be_rebound).then_some(value)
        };
        self.memoize(&self.constants, variable, compute).flatten()
    }
}

fn get_items(value: Constant) -> Option<Rc<[Constant]>> {
    if let Constant::Sequence(_, items) = value { Some(items) } else { None }
}

fn concatenate(left: Constant, right: Constant) -> Option<Constant> {
    match (left, right) {
        (Constant::Str(left), Constant::Str(right))
            if left.len() + right.len() <= MAX_CONCATENATED_LENGTH =>
        {
            Some(Constant::Str([left, right].concat().into()))
        }
        (Constant::Sequence(kind, left), Constant::Sequence(_, right))
            if left.len() + right.len() <= MAX_CONCATENATED_LENGTH =>
        {
            Some(Constant::Sequence(kind, [left, right].concat().into()))
        }
        _ => None,
    }
}

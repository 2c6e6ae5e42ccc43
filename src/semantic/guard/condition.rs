//! Evaluates a condition for one value of a parameter.

use super::{Guards, TestValue};
use crate::semantic::annotation::format_constant;
use crate::semantic::{Constant, Resolution};
use crate::syntax::ast::{Argument, Expr, ExprKind};

/// Methods after which a string still equals its value, if letter case is ignored.
const NORMALIZING_METHODS: [&str; 4] = ["casefold", "lower", "strip", "upper"];
const NON_STRING_TYPES: [&str; 9] =
    ["bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "tuple"];

impl Guards<'_, '_> {
    /// Whether `expression` is the parameter or its attribute, as in `mode` and `self._mode`.
    pub(super) fn is_subject(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Name(name) => name == self.name,
            ExprKind::Attribute(receiver, name) => {
                self.includes_attribute && receiver.as_name() == Some("self") && name == self.name
            }
            _ => false,
        }
    }

    /// Whether `expression` has the subject's value, as with `mode.lower()`, `mode.value` and `mode or "a"`.
    pub(super) fn has_subject_value(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Attribute(inner, name) if name == "value" && self.is_subject(inner) => true,
            ExprKind::Binary(left, "or", _) => self.has_subject_value(left),
            ExprKind::Call(callee, arguments) => match (&callee.kind, arguments.as_slice()) {
                (ExprKind::Attribute(inner, method), []) => {
                    NORMALIZING_METHODS.contains(&method.as_str()) && self.has_subject_value(inner)
                }
                (ExprKind::Name(name), [Argument::Positional(inner)]) => {
                    name == "str" && self.is_subject(inner)
                }
                _ => false,
            },
            _ => self.is_subject(expression),
        }
    }

    /// `None` if the result depends on more than `value`.
    pub(super) fn evaluate_condition(&self, condition: &Expr, value: TestValue<'_>) -> Option<bool> {
        match &condition.kind {
            ExprKind::Unary("not", operand) => self.evaluate_condition(operand, value).map(|result| !result),
            ExprKind::Binary(left, operator @ ("and" | "or"), right) => {
                let operands = [left, right].map(|operand| self.evaluate_condition(operand, value));
                if *operator == "or" {
                    any_true(operands)
                } else {
                    any_true(operands.map(negate)).map(|result| !result)
                }
            }
            ExprKind::Compare(left, comparisons) => match comparisons.as_slice() {
                [(operator, right)] => self.evaluate_comparison(left, operator, right, value),
                _ => None,
            },
            _ if self.has_subject_value(condition) => value.text.map(|text| !matches!(text, "" | "0")),
            ExprKind::Call(callee, arguments) => self.evaluate_call(callee, arguments, value),
            // Generated clients have a switch for their checks, which is on by default.
            ExprKind::Attribute(_, name) if name.ends_with("validation") => Some(true),
            _ => None,
        }
    }

    fn evaluate_comparison(
        &self,
        left: &Expr,
        operator: &str,
        right: &Expr,
        value: TestValue<'_>,
    ) -> Option<bool> {
        let result = match operator {
            "in" | "not in" if self.has_subject_value(left) => self.evaluate_membership(right, value),
            "==" | "!=" | "is" | "is not" if self.has_subject_value(left) => {
                self.evaluate_equality(right, value)
            }
            "==" | "!=" if self.has_subject_value(right) => self.evaluate_equality(left, value),
            _ => None,
        };
        if matches!(operator, "not in" | "!=" | "is not") { negate(result) } else { result }
    }

    fn evaluate_call(&self, callee: &Expr, arguments: &[Argument], value: TestValue<'_>) -> Option<bool> {
        let (subject, others) = arguments.split_first()?;
        self.is_subject(subject.get_value()).then_some(())?;
        let is_plain_string = value.is_string && value.member_name.is_none();
        match (self.resolve(callee).as_external(), others) {
            (Some("builtins.callable"), []) => Some(false),
            (Some("builtins.isinstance"), [types]) if is_plain_string => {
                any_true(types.get_value().get_items().iter().map(|item| {
                    let resolution = self.resolve(item);
                    let name = resolution.as_external()?.strip_prefix("builtins.")?;
                    if name == "str" { Some(true) } else { NON_STRING_TYPES.contains(&name).then_some(false) }
                }))
            }
            _ => self.evaluate_membership(find_allowed_values_argument(arguments)?, value),
        }
    }

    pub(super) fn evaluate_equality(&self, operand: &Expr, value: TestValue<'_>) -> Option<bool> {
        if let (Some(member_name), ExprKind::Attribute(_, name)) = (value.member_name, &operand.kind)
            && let Some(variable) = self.resolve(operand).as_variable()
            && self.model.collect_enum_members(&variable.scope).is_some()
        {
            return Some(name == member_name);
        }
        equals_constant(value, &self.model.evaluate_constant(self.function, operand)?)
    }

    fn evaluate_membership(&self, collection: &Expr, value: TestValue<'_>) -> Option<bool> {
        match &collection.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                any_true(items.iter().map(|item| self.evaluate_equality(item, value)))
            }
            _ => any_true(
                self.evaluate_collection(collection)?.iter_items().map(|item| equals_constant(value, item)),
            ),
        }
    }

    /// A sequence that is not empty: an empty one is a registry that other code fills.
    pub(super) fn evaluate_collection(&self, collection: &Expr) -> Option<Constant> {
        let collection = match collection.as_call().map(|(callee, _)| &callee.kind) {
            Some(ExprKind::Attribute(mapping, method)) if method == "keys" => mapping,
            _ => collection,
        };
        let constant = self.model.evaluate_constant(self.function, collection);
        constant.filter(|constant| matches!(constant, Constant::Sequence(_, items) if !items.is_empty()))
    }

    fn resolve(&self, expression: &Expr) -> Resolution {
        self.model.resolve_expression(self.function, expression)
    }
}

/// The collection of a generated setter's `is_allowed(value, allowed_values)`.
pub(super) fn find_allowed_values_argument(arguments: &[Argument]) -> Option<&Expr> {
    let [_, collection] = arguments else { return None };
    Some(collection.get_value()).filter(|collection| collection.as_name() == Some("allowed_values"))
}

fn equals_constant(value: TestValue<'_>, constant: &Constant) -> Option<bool> {
    match format_constant(constant) {
        Some(text) => Some(value.text?.eq_ignore_ascii_case(&text)),
        None => Some(false),
    }
}

fn negate(result: Option<bool>) -> Option<bool> {
    result.map(|result| !result)
}

/// Disjunction in three-valued logic.
pub(super) fn any_true(results: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut disjunction = Some(false);
    for result in results {
        match result {
            Some(true) => return result,
            Some(false) => {}
            None => disjunction = None,
        }
    }
    disjunction
}

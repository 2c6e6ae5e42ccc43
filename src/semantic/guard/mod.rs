//! What a function's body does with one value of a parameter: `if mode not in (...): raise` and the like.

mod condition;
mod flow;

use indexmap::IndexMap;

use self::condition::find_allowed_values_argument;
use self::flow::Flow;
use super::annotation::format_constant;
use super::{AllowedValue, AllowedValues, Body, Constant, DefinitionRef, Origin, OriginKind, SemanticModel};
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::{Prefilter, StatementId, StatementKind};

/// A longer body is unknown, since each value of each parameter would cost its length.
const MAX_STATEMENTS: usize = 1000;
const MAX_COMPARED_VALUES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Accepted,
    /// The body may raise, depending on more than the value.
    Unknown,
    /// The body warns about the value, or replaces it with another.
    Discouraged,
    /// The body raises `NotImplementedError`.
    Unimplemented,
    Rejected,
}

#[derive(Clone, Copy)]
struct TestValue<'a> {
    /// `None` for a member whose value is computed.
    text: Option<&'a str>,
    member_name: Option<&'a str>,
    is_string: bool,
}

impl<'a> From<&'a AllowedValue> for TestValue<'a> {
    fn from(member: &'a AllowedValue) -> Self {
        Self {
            text: member.value.as_deref(),
            member_name: member.name.as_deref(),
            is_string: member.is_string,
        }
    }
}

/// The checks of the parameter `name` in the body of `function`.
pub struct Guards<'a, 'm> {
    model: &'a SemanticModel<'m>,
    function: &'a DefinitionRef,
    name: &'a str,
    /// `self.name` has the same value, as it has in a constructor.
    includes_attribute: bool,
    /// The statements that may mention the name; `None` if the body is too long.
    mentions: Option<Vec<StatementId>>,
}

impl<'a, 'm> Guards<'a, 'm> {
    pub fn new(model: &'a SemanticModel<'m>, function: &'a DefinitionRef, name: &'a str) -> Self {
        let range = Body::new(function).get_range();
        let mentions = (range.len() <= MAX_STATEMENTS)
            .then(|| function.module.find_statements(range, Prefilter::Word(name)));
        let includes_attribute =
            matches!(function.get_name(), "__init__" | "__post_init__" | "__attrs_post_init__");
        Self { model, function, name, includes_attribute, mentions }
    }

    pub fn evaluate_value(&self, member: &AllowedValue) -> Outcome {
        if self.mentions.is_some() { Flow::run(self, member.into()) } else { Outcome::Unknown }
    }

    /// The values that the body compares the parameter with and accepts, if it rejects every other string.
    pub fn collect_allowed_values(&self) -> Option<AllowedValues> {
        let mentions = self.mentions.as_ref().filter(|mentions| self.may_have_guard(mentions))?;
        let other_string = TestValue { text: Some("\0"), member_name: None, is_string: true };
        (Flow::run(self, other_string) >= Outcome::Unimplemented).then_some(())?;
        let mut allowed = AllowedValues::default();
        let mut members: IndexMap<String, AllowedValue> = IndexMap::new();
        let module = &self.function.module;
        for &id in mentions.iter().filter(|&&id| module.get_enclosing_scope(id) == self.function.id) {
            let Some(statement) = self.find_mentioning_statement(id) else { continue };
            for (span, constants) in
                self.collect_compared_groups(id, statement, &mut allowed.allows_other_types)
            {
                // Values that select one branch together may be synonyms.
                let is_group = constants.len() > 1
                    && !matches!(statement, Stmt::Assert(..))
                    && self.selects_branch(statement, &constants[0]);
                for (text, constant) in
                    constants.iter().filter_map(|constant| Some((format_constant(constant)?, constant)))
                {
                    let is_string = constant.as_str().is_some();
                    let value = Some(text.clone());
                    let member = AllowedValue {
                        name: None,
                        value,
                        is_string,
                        is_secondary: is_group,
                        location: (0, span),
                    };
                    members.entry(text).or_insert(member);
                }
            }
        }
        (members.len() <= MAX_COMPARED_VALUES).then_some(())?;
        for mut member in members.into_values() {
            let outcome = self.evaluate_value(&member);
            member.is_secondary |= outcome >= Outcome::Discouraged;
            allowed.members.extend((outcome != Outcome::Rejected).then_some(member));
        }
        let span = allowed.members.first()?.location.1;
        allowed.origins.push(Origin {
            kind: OriginKind::Guard,
            scope: self.function.clone(),
            span,
            name: None,
        });
        Some(allowed)
    }

    /// A prefilter: an assertion mentions the name, or a condition does and the body can reject a value.
    fn may_have_guard(&self, mentions: &[StatementId]) -> bool {
        let module = &self.function.module;
        let is_assertion = |&id: &StatementId| module.get_first_word(id) == "assert";
        let is_condition = |&id: &StatementId| matches!(module.get_first_word(id), "if" | "elif" | "match");
        mentions.iter().any(is_assertion)
            || mentions.iter().any(is_condition) && {
                let range = Body::new(self.function).get_range();
                range.clone().any(|id| module.get_statements()[id].kind == StatementKind::Raise)
                    || !module.find_statements(range, Prefilter::Word("allowed_values")).is_empty()
            }
    }

    /// The statement `id`, if it reads or binds the parameter.
    fn find_mentioning_statement(&self, id: StatementId) -> Option<&'a Stmt> {
        self.mentions.as_ref()?.binary_search(&id).ok()?;
        let statement = self.function.module.get_stmt(id);
        statement.find_expression(|expression| self.is_subject(expression)).map(|_| statement)
    }

    fn reads_subject(&self, expression: &Expr) -> bool {
        expression.find_expression(|inner| self.is_subject(inner)).is_some()
    }

    fn selects_branch(&self, statement: &Stmt, constant: &Constant) -> bool {
        let text = format_constant(constant);
        let value =
            TestValue { text: text.as_deref(), member_name: None, is_string: constant.as_str().is_some() };
        match statement {
            Stmt::If(test) | Stmt::Elif(test) => self.evaluate_condition(test, value) != Some(false),
            _ => true,
        }
    }

    /// The constants that each condition of `statement` compares the parameter with. A test of the
    /// parameter's type sets `has_type_test`.
    fn collect_compared_groups(
        &self,
        id: StatementId,
        statement: &Stmt,
        has_type_test: &mut bool,
    ) -> Vec<(Span, Vec<Constant>)> {
        let module = &self.function.module;
        let evaluate = |operand: &Expr| self.model.evaluate_constant(self.function, operand);
        let mut constants = Vec::new();
        match statement {
            Stmt::Match(_) => {
                let patterns = module.iter_block(module.get_block_range(id)).filter_map(|case| match module
                    .get_stmt(case)
                {
                    Stmt::Case { pattern, .. } => Some(module.parse_expression(*pattern)),
                    _ => None,
                });
                let collect_alternatives = |pattern: Expr| {
                    let mut constants = Vec::new();
                    pattern.walk(&mut |inner| {
                        constants.extend(inner.as_name().is_none().then(|| evaluate(inner)).flatten());
                        matches!(inner.kind, ExprKind::Binary(..))
                    });
                    (pattern.span, constants)
                };
                return patterns.map(collect_alternatives).collect();
            }
            Stmt::If(test) | Stmt::Elif(test) | Stmt::Assert(test, _) => test.walk(&mut |inner| {
                let operand = match &inner.kind {
                    ExprKind::Compare(left, comparisons) => comparisons.first().and_then(|(_, right)| {
                        [(&**left, right), (right, &**left)]
                            .into_iter()
                            .find(|(side, _)| self.has_subject_value(side))
                            .map(|(_, other)| other)
                    }),
                    ExprKind::Call(callee, arguments) => {
                        *has_type_test |= matches!(callee.as_name(), Some("isinstance" | "callable"));
                        find_allowed_values_argument(arguments)
                    }
                    _ => None,
                };
                let constant = operand
                    .and_then(|operand| self.evaluate_collection(operand).or_else(|| evaluate(operand)));
                constants.extend(constant.iter().flat_map(Constant::iter_items).cloned());
                true
            }),
            _ => {}
        }
        vec![(module.get_statements()[id].span, constants)]
    }
}

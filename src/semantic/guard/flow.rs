//! Follows a function's statements for one value of a parameter.

use std::ops::{ControlFlow, Range};

use super::condition::any_true;
use super::{Guards, Outcome, TestValue};
use crate::semantic::{Body, DefinitionRef};
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::{Prefilter, StatementId, StatementKind};

const WARNING_STEMS: [&str; 2] = ["deprecat", "warn"];
const VALIDATOR_STEMS: [&str; 6] = ["assert", "check", "ensure", "require", "valid", "verif"];

/// How a block was entered.
#[derive(Clone, Copy)]
struct Branch {
    /// The block runs whenever the parameter has the value.
    is_certain: bool,
    /// A condition around the block reads the parameter.
    is_dependent: bool,
}

pub(super) struct Flow<'g> {
    guards: &'g Guards<'g, 'g>,
    value: TestValue<'g>,
    /// Some path may have raised because of the value.
    may_reject: bool,
    may_have_returned: bool,
    /// Some path may have used the value and returned.
    may_have_accepted: bool,
    has_tested: bool,
}

impl<'g> Flow<'g> {
    pub fn run(guards: &'g Guards<'g, 'g>, value: TestValue<'g>) -> Outcome {
        let mut flow = Self {
            guards,
            value,
            may_reject: false,
            may_have_returned: false,
            may_have_accepted: false,
            has_tested: false,
        };
        let branch = Branch { is_certain: true, is_dependent: false };
        match flow.run_block(Body::new(guards.function).get_range(), branch).break_value() {
            None | Some(Outcome::Accepted) if flow.may_reject => Outcome::Unknown,
            outcome => outcome.unwrap_or(Outcome::Accepted),
        }
    }

    fn run_block(&mut self, block: Range<StatementId>, branch: Branch) -> ControlFlow<Outcome> {
        let module = &*self.guards.function.module;
        // For the current `if` statement: whether an earlier clause was taken, and whether one read the parameter.
        let (mut is_taken, mut is_dependent) = (Some(false), false);
        for id in module.iter_block(block) {
            match (module.get_statements()[id].kind, module.get_first_word(id)) {
                (_, keyword @ ("if" | "elif" | "else")) => {
                    if keyword == "if" {
                        (is_taken, is_dependent) = (Some(false), false);
                    }
                    if is_taken == Some(true) {
                        continue;
                    }
                    let condition = match self.guards.find_mentioning_statement(id) {
                        Some(Stmt::If(test) | Stmt::Elif(test)) => {
                            is_dependent = true;
                            self.guards.evaluate_condition(test, self.value)
                        }
                        _ => (keyword == "else").then_some(true),
                    };
                    self.run_clause(id, branch, condition, is_taken, is_dependent)?;
                    is_taken = any_true([is_taken, condition]);
                }
                (StatementKind::Match, _) => self.run_match(id, branch)?,
                (StatementKind::CompoundHeader, keyword) => {
                    // An `else` after a loop or a `try` may or may not run.
                    (is_taken, is_dependent) = (None, false);
                    if matches!(
                        self.guards.find_mentioning_statement(id),
                        Some(Stmt::For { .. } | Stmt::With(_))
                    ) {
                        return ControlFlow::Break(Outcome::Unknown);
                    }
                    let is_certain = branch.is_certain && keyword == "with";
                    self.run_block(module.get_block_range(id), Branch { is_certain, ..branch })?;
                }
                (StatementKind::Def | StatementKind::Class, _) => {}
                (StatementKind::Raise, _) => self.raise(branch).map_break(|_| self.classify_raise(id))?,
                (kind, _) => {
                    if branch.is_certain && branch.is_dependent && self.is_warning(id) {
                        return ControlFlow::Break(Outcome::Discouraged);
                    }
                    let statement = self.guards.find_mentioning_statement(id);
                    if let Some(statement) = statement {
                        self.run_statement(statement, branch)?;
                    }
                    match kind {
                        StatementKind::Return if branch.is_certain => {
                            return ControlFlow::Break(Outcome::Accepted);
                        }
                        StatementKind::Return => {
                            self.may_have_returned = true;
                            self.may_have_accepted |= branch.is_dependent || statement.is_some();
                        }
                        _ => {}
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn run_clause(
        &mut self,
        header: StatementId,
        outer: Branch,
        condition: Option<bool>,
        is_earlier_taken: Option<bool>,
        is_dependent: bool,
    ) -> ControlFlow<Outcome> {
        self.has_tested |= is_dependent;
        if condition == Some(false) || is_earlier_taken == Some(true) {
            return ControlFlow::Continue(());
        }
        let is_certain = outer.is_certain && condition.is_some() && is_earlier_taken.is_some();
        let branch = Branch { is_certain, is_dependent: outer.is_dependent || is_dependent };
        self.run_block(self.guards.function.module.get_block_range(header), branch)
    }

    fn run_match(&mut self, id: StatementId, branch: Branch) -> ControlFlow<Outcome> {
        let module = &*self.guards.function.module;
        let statement = self.guards.find_mentioning_statement(id);
        let is_subject =
            matches!(statement, Some(Stmt::Match(subject)) if self.guards.has_subject_value(subject));
        let mut is_taken = Some(false);
        for case in module.iter_block(module.get_block_range(id)) {
            let condition = match is_subject.then(|| module.get_stmt(case)) {
                Some(Stmt::Case { pattern, guard, .. }) => {
                    let matches = self.evaluate_pattern(&module.parse_expression(*pattern));
                    matches.filter(|&matches| !matches || guard.is_none())
                }
                _ => None,
            };
            self.run_clause(case, branch, condition, is_taken, statement.is_some())?;
            is_taken = any_true([is_taken, condition]);
        }
        ControlFlow::Continue(())
    }

    fn evaluate_pattern(&self, pattern: &Expr) -> Option<bool> {
        match &pattern.kind {
            ExprKind::Name(_) => Some(true),
            ExprKind::Binary(left, "|", right) => {
                any_true([left, right].map(|side| self.evaluate_pattern(side)))
            }
            _ => self.guards.evaluate_equality(pattern, self.value),
        }
    }

    fn raise(&mut self, branch: Branch) -> ControlFlow<Outcome> {
        let is_skippable = self.may_have_accepted || self.may_have_returned && !branch.is_dependent;
        if branch.is_certain && self.has_tested && !is_skippable {
            return ControlFlow::Break(Outcome::Rejected);
        }
        self.may_reject |= branch.is_dependent || branch.is_certain && self.has_tested;
        ControlFlow::Continue(())
    }

    fn classify_raise(&self, id: StatementId) -> Outcome {
        let Guards { model, function, .. } = *self.guards;
        let is_unimplemented = |name: &Expr| {
            model.resolve_expression(function, name).as_external() == Some("builtins.NotImplementedError")
        };
        let may_match =
            !function.module.find_statements(id..id + 1, Prefilter::Word("NotImplementedError")).is_empty();
        let is_match = may_match && function.module.get_stmt(id).find_expression(is_unimplemented).is_some();
        if is_match { Outcome::Unimplemented } else { Outcome::Rejected }
    }

    /// `statement` mentions the parameter.
    fn run_statement(&mut self, statement: &Stmt, branch: Branch) -> ControlFlow<Outcome> {
        let guards = self.guards;
        let binds_subject = |target: &Expr| target.get_items().iter().any(|item| guards.is_subject(item));
        match statement {
            Stmt::Assert(test, _) => {
                self.has_tested = true;
                return match guards.evaluate_condition(test, self.value) {
                    Some(true) => ControlFlow::Continue(()),
                    result => self.raise(Branch {
                        is_certain: branch.is_certain && result.is_some(),
                        is_dependent: true,
                    }),
                };
            }
            Stmt::Assign { targets, value: Some(value), .. }
                if targets.iter().any(binds_subject) && !guards.has_subject_value(value) =>
            {
                let is_replaced = branch.is_certain && branch.is_dependent && !guards.reads_subject(value);
                return ControlFlow::Break(match value.as_str() {
                    Some(text) if is_replaced && text.to_ascii_lowercase().contains("unknown") => {
                        Outcome::Rejected
                    }
                    _ if is_replaced => Outcome::Discouraged,
                    _ => Outcome::Unknown,
                });
            }
            Stmt::AugAssign { target, .. } if binds_subject(target) => {
                return ControlFlow::Break(Outcome::Unknown);
            }
            // A later check may read the copy.
            Stmt::Assign { targets, .. }
                if targets.iter().any(|target| target.as_name().is_some() && !guards.is_subject(target)) =>
            {
                self.may_reject = self.may_reject || has_check(guards.function);
            }
            _ => {}
        }
        self.may_reject |= statement.find_expression(|expression| self.may_raise(expression)).is_some();
        ControlFlow::Continue(())
    }

    /// Whether `expression` looks the value up in a table, or passes it to a function that may check it.
    fn may_raise(&self, expression: &Expr) -> bool {
        let Guards { model, function, .. } = *self.guards;
        match &expression.kind {
            ExprKind::Subscript(_, key) => self.guards.reads_subject(key),
            ExprKind::Call(callee, arguments)
                if arguments.iter().any(|argument| self.guards.has_subject_value(argument.get_value())) =>
            {
                let resolution =
                    model.resolve_callee(function, function.find_enclosing_class().as_ref(), callee);
                let is_unknown_function = callee.as_name().is_some()
                    && resolution.as_symbol().is_none()
                    && resolution.as_external().is_none();
                is_unknown_function
                    || resolution.as_definition().is_some_and(has_check)
                    || has_stem(callee, &VALIDATOR_STEMS)
            }
            _ => false,
        }
    }

    fn is_warning(&self, id: StatementId) -> bool {
        let module = &self.guards.function.module;
        let has_text = |stem| !module.find_statements(id..id + 1, Prefilter::Text(stem)).is_empty();
        let is_warning_call =
            |call: &Expr| call.as_call().is_some_and(|(callee, _)| has_stem(callee, &WARNING_STEMS));
        WARNING_STEMS.into_iter().any(has_text)
            && matches!(module.get_stmt(id), Stmt::Expr(call) if is_warning_call(call))
    }
}

/// Whether a function or a class has a `raise` or an `assert` statement.
fn has_check(definition: &DefinitionRef) -> bool {
    let (module, mut range) = (&definition.module, definition.module.get_body_range(definition.id));
    range.len() > super::MAX_STATEMENTS
        || range.any(|id| matches!(module.get_first_word(id), "raise" | "assert"))
}

/// Logging and validation helpers have no common origin, so their names are the only evidence.
fn has_stem(callee: &Expr, stems: &[&str]) -> bool {
    let (ExprKind::Name(name) | ExprKind::Attribute(_, name)) = &callee.kind else { return false };
    stems.iter().any(|stem| name.contains(stem))
}

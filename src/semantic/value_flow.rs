//! What the code does with a parameter's default: whether it replaces it, and where it passes it.

use super::{Constant, DefinitionRef, Parameter, SemanticModel, is_builtin};
use crate::syntax::StatementId;
use crate::syntax::ast::{Argument, Expr, ExprKind, Stmt, find_keyword};

/// Past these limits the value counts as passed to unknown code.
const MAX_CARRIERS: usize = 12;
const MAX_STATEMENTS: usize = 100;

#[derive(Debug, Default)]
pub struct ValueFlow {
    /// What takes the default's position: the `30` of `timeout or 30`. `None` for a value that is computed.
    pub substitutes: Vec<Option<Constant>>,
    /// Other constants that the default selects or is combined with, as in `max(size, 10)`.
    pub related_constants: Vec<Constant>,
    /// The variable or the attribute is assigned again.
    pub is_reassigned: bool,
    /// A reassignment may turn the default itself into another value, and does not only wrap or override it.
    pub is_transformed: bool,
    pub reaches_unknown_code: bool,
}

/// A variable of a function, or an attribute of a class's instances, that holds the value.
#[derive(Clone, PartialEq)]
struct Carrier {
    scope: DefinitionRef,
    name: Box<str>,
    /// The assignment that gave it the value.
    origin: Option<StatementId>,
}

impl Carrier {
    fn is_match(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Name(name) => self.scope.is_function() && **name == *self.name,
            ExprKind::Attribute(receiver, name) => {
                self.scope.is_class()
                    && **name == *self.name
                    && matches!(receiver.as_name(), Some("self" | "cls"))
            }
            _ => false,
        }
    }

    fn is_in(&self, expression: &Expr) -> bool {
        expression.find_expression(|inner| self.is_match(inner)).is_some()
    }
}

struct Tracer<'a> {
    semantic: &'a SemanticModel<'a>,
    default: Option<&'a Constant>,
    carriers: Vec<Carrier>,
    flow: ValueFlow,
    /// The current statement assigns to its carrier.
    is_in_reassignment: bool,
}

impl SemanticModel<'_> {
    /// Follows a parameter or a field through assignments, `self` and calls. `default` is its value, if
    /// known.
    pub fn trace_default(&self, parameter: &Parameter, default: Option<&Constant>) -> ValueFlow {
        let first = Carrier {
            scope: parameter.owner.clone(),
            name: parameter.get_declared_name().into(),
            origin: None,
        };
        let mut tracer = Tracer {
            semantic: self,
            default,
            carriers: vec![first],
            flow: ValueFlow::default(),
            is_in_reassignment: false,
        };
        let mut index = 0;
        while let Some(carrier) = tracer.carriers.get(index).cloned() {
            let mentions = self.find_mentions(&carrier.scope, &carrier.name);
            let mut uses =
                mentions.filter(|(_, stmt)| stmt.find_expression(|it| carrier.is_match(it)).is_some());
            for (id, stmt) in uses.by_ref().take(MAX_STATEMENTS) {
                tracer.visit_statement(&carrier, id, stmt);
            }
            tracer.flow.reaches_unknown_code |= uses.next().is_some();
            index += 1;
        }
        tracer.flow
    }
}

impl SemanticModel<'_> {
    /// The variable that `function` passes as the keyword `name`, or stores in the attribute `name`.
    pub fn find_source_variable<'f>(&self, function: &'f DefinitionRef, name: &str) -> Option<&'f str> {
        self.find_mentions(function, name).find_map(|(_, stmt)| {
            let is_attribute =
                |target: &Expr| matches!(&target.kind, ExprKind::Attribute(_, it) if it == name);
            if let Stmt::Assign { targets, value: Some(value), .. } = stmt
                && targets.iter().any(is_attribute)
            {
                return value.as_name();
            }
            let find_argument = |call: &'f Expr| find_keyword(call.as_call()?.1, name)?.as_name();
            let mut variable = None;
            stmt.walk(&mut |expression| {
                variable = variable.or_else(|| find_argument(expression));
                true
            });
            variable
        })
    }
}

impl Tracer<'_> {
    fn add_carrier(&mut self, carrier: Carrier) {
        if self.carriers.len() == MAX_CARRIERS {
            self.flow.reaches_unknown_code = true;
        } else if !self
            .carriers
            .iter()
            .any(|known| known.scope == carrier.scope && known.name == carrier.name)
        {
            self.carriers.push(carrier);
        }
    }

    fn visit_statement(&mut self, carrier: &Carrier, id: StatementId, stmt: &Stmt) {
        let function = carrier.scope.with_id(carrier.scope.module.get_enclosing_scope(id));
        self.is_in_reassignment = false;
        match stmt {
            Stmt::Assign { targets, value: Some(value), .. } if carrier.is_match(value) => {
                targets.iter().for_each(|target| self.visit_target(&function, id, target));
            }
            Stmt::Assign { targets, value: Some(value), .. } if carrier.origin != Some(id) => {
                let is_target = |target: &Expr| target.get_items().iter().any(|item| carrier.is_match(item));
                if targets.iter().any(is_target) {
                    (self.flow.is_reassigned, self.is_in_reassignment) = (true, true);
                    self.flow.is_transformed |= self.may_transform(carrier, &function, id, value);
                }
            }
            Stmt::AugAssign { target, operator, value } if carrier.is_match(target) => {
                (self.flow.is_reassigned, self.flow.is_transformed, self.is_in_reassignment) =
                    (true, true, true);
                self.add_result(&function, operator, value);
            }
            Stmt::If(test) | Stmt::Elif(test) => self.visit_branches(carrier, &function, id, test),
            Stmt::Match(_) => self.flow.reaches_unknown_code = true,
            _ => {}
        }
        stmt.walk(&mut |expression| {
            self.visit_expression(carrier, &function, expression);
            true
        });
    }

    fn may_transform(
        &self,
        carrier: &Carrier,
        function: &DefinitionRef,
        id: StatementId,
        value: &Expr,
    ) -> bool {
        match &value.kind {
            _ if !carrier.is_in(value) => {
                let is_unconditional =
                    carrier.scope.is_function() && !function.module.is_conditional(function.id, id);
                is_unconditional || self.semantic.evaluate_constant(function, value).is_some()
            }
            // `[size] * count` repeats it.
            ExprKind::Binary(left, ..) => !matches!(left.kind, ExprKind::List(_) | ExprKind::Tuple(_)),
            ExprKind::List(_) | ExprKind::Tuple(_) => false,
            // The trace continues in a callee of the project.
            ExprKind::Call(callee, _) => {
                let class = function.find_enclosing_class();
                !matches!(callee.as_name(), Some("int" | "float" | "str" | "bool" | "list" | "tuple"))
                    && self.semantic.resolve_callee(function, class.as_ref(), callee).as_function().is_none()
            }
            _ => true,
        }
    }

    fn visit_target(&mut self, function: &DefinitionRef, id: StatementId, target: &Expr) {
        let (scope, name) = match (&target.kind, function.find_enclosing_class()) {
            (ExprKind::Name(name), _) => (function.clone(), name),
            (ExprKind::Attribute(receiver, name), Some(class)) if receiver.as_name() == Some("self") => {
                (class, name)
            }
            _ => return self.flow.reaches_unknown_code = true,
        };
        // Other code may read an attribute, and so may inherited methods.
        self.flow.reaches_unknown_code |= scope.is_class();
        let mro = scope.is_class().then(|| self.semantic.compute_mro(&scope));
        for base in mro.iter().flat_map(|mro| &mro.items[1..]).filter_map(|base| base.as_class()) {
            if self.semantic.find_mentions(base, name).any(|(_, stmt)| {
                stmt.find_expression(|it| matches!(&it.kind, ExprKind::Attribute(_, it) if it == name))
                    .is_some()
            }) {
                self.add_carrier(Carrier { scope: base.clone(), name: name.as_str().into(), origin: None });
            }
        }
        self.add_carrier(Carrier { scope, name: name.as_str().into(), origin: Some(id) });
    }

    fn visit_expression(&mut self, carrier: &Carrier, function: &DefinitionRef, expression: &Expr) {
        let evaluate = |value: &Expr| self.semantic.evaluate_constant(function, value);
        match &expression.kind {
            ExprKind::Binary(left, "or", right) if self.default.is_none_or(Constant::is_false) => {
                let previous = if let ExprKind::Binary(_, "or", last) = &left.kind { last } else { left };
                if carrier.is_match(previous) {
                    self.flow.substitutes.push(evaluate(right));
                }
            }
            ExprKind::Binary(left, operator, right) if carrier.is_match(left) => {
                self.add_result(function, operator, right)
            }
            ExprKind::Binary(left, operator @ ("*" | "+"), right) if carrier.is_match(right) => {
                self.add_result(function, operator, left)
            }
            ExprKind::Conditional { test, then, otherwise } if carrier.is_in(test) => {
                let outcome = self.evaluate_test(carrier, function, test);
                for (branch, other, is_taken) in [(then, otherwise, true), (otherwise, then, false)] {
                    match outcome.is_none_or(|outcome| outcome == is_taken) && !carrier.is_in(branch) {
                        true if carrier.is_in(other) && outcome.is_some() => {
                            self.flow.substitutes.push(evaluate(branch))
                        }
                        true => self.flow.related_constants.extend(evaluate(branch)),
                        false => {}
                    }
                }
            }
            ExprKind::Subscript(table, key) if carrier.is_match(key) => {
                self.add_table_values(function, table)
            }
            ExprKind::Dict(items) => {
                self.flow.reaches_unknown_code |= items.iter().any(|(_, value)| carrier.is_match(value))
            }
            ExprKind::Call(callee, arguments)
                if arguments.iter().any(|it| carrier.is_match(it.get_value())) =>
            {
                self.visit_call(carrier, function, callee, arguments);
            }
            _ => {}
        }
    }

    /// The assignments of the branch that the default takes.
    fn visit_branches(
        &mut self,
        carrier: &Carrier,
        function: &DefinitionRef,
        header: StatementId,
        test: &Expr,
    ) {
        let module = &function.module;
        let outcome = self.evaluate_test(carrier, function, test);
        let next = module.get_block_range(header).end;
        let otherwise =
            (next < module.get_statements().len() && *module.get_stmt(next) == Stmt::Else).then_some(next);
        let branches = [(Some(header), true), (otherwise, false)];
        for branch in
            branches.into_iter().filter(|&(_, is_taken)| outcome != Some(!is_taken)).filter_map(|(id, _)| id)
        {
            for id in module.iter_block(module.get_block_range(branch)).take(MAX_STATEMENTS) {
                let (targets, value) = match module.get_stmt(id) {
                    Stmt::Assign { targets, value: Some(value), .. } => (targets.as_slice(), value),
                    Stmt::Return(Some(value)) => (&[][..], value),
                    _ => continue,
                };
                let is_same_name = |target: &Expr| match &target.kind {
                    ExprKind::Name(name) | ExprKind::Attribute(_, name) => {
                        name.trim_start_matches('_') == carrier.name.trim_start_matches('_')
                    }
                    _ => false,
                };
                let constant = self.semantic.evaluate_constant(function, value);
                match outcome.is_some() && !carrier.is_in(value) && targets.iter().any(is_same_name) {
                    true => self.flow.substitutes.push(constant),
                    false => self.flow.related_constants.extend(constant),
                }
            }
        }
    }

    /// The truth of `test` while the carrier holds the default.
    fn evaluate_test(&self, carrier: &Carrier, function: &DefinitionRef, test: &Expr) -> Option<bool> {
        let evaluate = |operand: &Expr| self.evaluate_test(carrier, function, operand);
        let get_value = |operand: &Expr| match carrier.is_match(operand) {
            true => self.default.cloned(),
            false => self.semantic.evaluate_constant(function, operand),
        };
        match &test.kind {
            ExprKind::Unary("not", operand) => evaluate(operand).map(|truth| !truth),
            ExprKind::Binary(left, operator @ ("and" | "or"), right) => {
                let (decisive, operands) = (*operator == "or", [evaluate(left), evaluate(right)]);
                if operands.contains(&Some(decisive)) { Some(decisive) } else { operands[0].and(operands[1]) }
            }
            ExprKind::Compare(left, comparisons) => {
                let [(operator, right)] = comparisons.as_slice() else { return None };
                let (left, right) = (get_value(left)?, get_value(right)?);
                let is_equal =
                    left == right || left.as_number().is_some() && left.as_number() == right.as_number();
                Some(match *operator {
                    "==" | "is" => is_equal,
                    "!=" | "is not" => !is_equal,
                    "in" | "not in" => right.iter_items().any(|item| *item == left) == (*operator == "in"),
                    "<" => left.as_number()? < right.as_number()?,
                    "<=" => left.as_number()? <= right.as_number()?,
                    ">" => left.as_number()? > right.as_number()?,
                    ">=" => left.as_number()? >= right.as_number()?,
                    _ => return None,
                })
            }
            _ => get_value(test).map(|value| !value.is_false()),
        }
    }

    /// The result of `default <operator> operand`.
    fn add_result(&mut self, function: &DefinitionRef, operator: &str, operand: &Expr) {
        let compute = || {
            let (left, right) = (
                self.default?.as_number()?,
                self.semantic.evaluate_constant(function, operand)?.as_number()?,
            );
            // A small operand is ordinary arithmetic, and not a change of unit.
            Some(match operator {
                _ if right < 10.0 && !self.is_in_reassignment => return None,
                "*" => left * right,
                "/" | "//" => left / right,
                "+" => left + right,
                "-" => left - right,
                _ => return None,
            })
        };
        self.flow.related_constants.extend(compute().map(Constant::Float));
    }

    /// The value that a dict literal has for the default.
    fn add_table_values(&mut self, function: &DefinitionRef, table: &Expr) {
        let variable = self.semantic.resolve_expression(function, table).as_variable().cloned();
        let assigned = variable
            .and_then(|it| Some((it.scope.module.parse_expression(it.binding.get_value()?), it.scope)));
        let (table, scope) = assigned.as_ref().map_or((table, function), |(table, scope)| (table, scope));
        let ExprKind::Dict(items) = &table.kind else { return };
        let evaluate = |value: &Expr| self.semantic.evaluate_constant(scope, value);
        let item = items.iter().find(|(key, _)| key.as_ref().and_then(evaluate).as_ref() == self.default);
        self.flow.related_constants.extend(item.and_then(|(_, value)| evaluate(value)));
    }

    fn visit_call(
        &mut self,
        carrier: &Carrier,
        function: &DefinitionRef,
        callee: &Expr,
        arguments: &[Argument],
    ) {
        let semantic = self.semantic;
        let is_lookup = matches!(&callee.kind, ExprKind::Attribute(_, method) if method == "get");
        if let (ExprKind::Attribute(table, _), true) = (&callee.kind, is_lookup) {
            self.add_table_values(function, table);
        }
        let bound = callee.as_name().filter(|name| matches!(*name, "max" | "min"));
        if is_lookup || bound.is_some() {
            let constants =
                arguments.iter().filter_map(|it| semantic.evaluate_constant(function, it.get_value()));
            let default = self.default.and_then(Constant::as_number);
            let is_result = |constant: &Constant| match (bound, default.zip(constant.as_number())) {
                (Some(bound), Some((default, number))) => (bound == "max") == (number > default),
                _ => true,
            };
            let results: Vec<Constant> = constants.filter(is_result).collect();
            self.flow.is_transformed |= bound.is_some() && !results.is_empty();
            // `min(limit, 100)` is often the size of one batch, unless it replaces the value.
            if bound != Some("min") || self.is_in_reassignment {
                self.flow.related_constants.extend(results);
            }
        }
        if callee.as_name().is_some_and(is_builtin) {
            return;
        }
        let resolution = semantic.resolve_callee(function, function.find_enclosing_class().as_ref(), callee);
        let Some((target, signature)) =
            resolution.as_definition().and_then(|it| Some((it, semantic.get_signature(it)?)))
        else {
            return self.flow.reaches_unknown_code = true;
        };
        let receiver_count = usize::from(semantic.is_unbound_call(function, callee, target));
        for (index, argument) in
            arguments.iter().enumerate().filter(|(_, it)| carrier.is_match(it.get_value()))
        {
            let parameter = match argument {
                Argument::Keyword { name, .. } => signature.find_parameter(name),
                _ => {
                    index.checked_sub(receiver_count).and_then(|index| signature.iter_parameters().nth(index))
                }
            };
            match parameter.filter(|parameter| !parameter.is_variadic()) {
                Some(it) => self.add_carrier(Carrier {
                    scope: it.owner.clone(),
                    name: it.get_declared_name().into(),
                    origin: None,
                }),
                None => self.flow.reaches_unknown_code = true,
            }
        }
    }
}

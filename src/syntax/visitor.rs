//! Traversal of the expressions in a statement. The lowering bounds their depth.

use super::ast::{Clause, Expr, ExprKind, Stmt};

impl Expr {
    /// Calls `visit` on this expression and those in it, in preorder. It skips the children of one
    /// for which `visit` returns false.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self) -> bool) {
        if !visit(self) {
            return;
        }
        let mut walk = |child: &'a Self| child.walk(visit);
        match &self.kind {
            ExprKind::Attribute(child, _)
            | ExprKind::Starred(child)
            | ExprKind::Unary(_, child)
            | ExprKind::Lambda(_, child)
            | ExprKind::Named(_, child)
            | ExprKind::Await(child)
            | ExprKind::Yield(Some(child)) => walk(child),
            ExprKind::Subscript(left, right) | ExprKind::Binary(left, _, right) => {
                walk(left);
                walk(right);
            }
            ExprKind::Slice(bounds) => bounds.iter().flatten().for_each(|bound| walk(bound)),
            ExprKind::Call(callee, arguments) => {
                walk(callee);
                arguments.iter().for_each(|argument| walk(argument.get_value()));
            }
            ExprKind::List(items)
            | ExprKind::Tuple(items)
            | ExprKind::Set(items)
            | ExprKind::FString(items) => {
                items.iter().for_each(walk);
            }
            ExprKind::Dict(items) => {
                items.iter().flat_map(|(key, value)| key.iter().chain([value])).for_each(walk)
            }
            ExprKind::Compare(left, comparisons) => {
                walk(left);
                comparisons.iter().for_each(|(_, right)| walk(right));
            }
            ExprKind::Conditional { test, then, otherwise } => {
                [then, test, otherwise].into_iter().for_each(|child| walk(child));
            }
            ExprKind::Comprehension(comprehension) => {
                walk(&comprehension.element);
                for clause in &comprehension.clauses {
                    match clause {
                        Clause::For { target, iterable } => {
                            [target, iterable].into_iter().for_each(&mut walk)
                        }
                        Clause::If(test) => walk(test),
                    }
                }
            }
            ExprKind::Name(_)
            | ExprKind::Str(_)
            | ExprKind::Bytes
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::None
            | ExprKind::Ellipsis
            | ExprKind::Yield(None)
            | ExprKind::Unknown => {}
        }
    }

    /// The first expression in this one, itself included, that satisfies `predicate`.
    pub fn find_expression(&self, predicate: impl Fn(&Self) -> bool) -> Option<&Self> {
        let mut found = None;
        self.walk(&mut |expression| {
            found = found.or_else(|| predicate(expression).then_some(expression));
            found.is_none()
        });
        found
    }
}

impl Stmt {
    /// The outermost expressions, targets included. A block's body is separate statements.
    pub fn list_expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Expr(value)
            | Self::TypeAlias { value, .. }
            | Self::Decorator(value)
            | Self::If(value)
            | Self::Elif(value)
            | Self::While(value)
            | Self::Match(value) => vec![value],
            Self::Assign { targets, annotation, value } => {
                targets.iter().chain(annotation).chain(value).collect()
            }
            Self::AugAssign { target, value, .. } | Self::For { target, iterable: value } => {
                vec![target, value]
            }
            Self::Return(value) | Self::Except { types: value, .. } | Self::Case { guard: value, .. } => {
                value.iter().collect()
            }
            Self::Raise(exception, cause) => exception.iter().chain(cause).collect(),
            Self::Assert(test, message) => [test].into_iter().chain(message).collect(),
            Self::Delete(targets) => targets.iter().collect(),
            Self::With(items) => {
                items.iter().flat_map(|(manager, target)| [manager].into_iter().chain(target)).collect()
            }
            Self::Import(_)
            | Self::ImportFrom { .. }
            | Self::Global(_)
            | Self::Nonlocal(_)
            | Self::Pass
            | Self::Break
            | Self::Continue
            | Self::Definition
            | Self::Else
            | Self::Try
            | Self::Finally
            | Self::Unknown => Vec::new(),
        }
    }

    /// What an assignment or a `del` writes to.
    pub fn get_targets(&self) -> &[Expr] {
        if let Self::Assign { targets, .. } | Self::Delete(targets) = self { targets } else { &[] }
    }

    /// [`Expr::walk`] over each expression of the statement.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr) -> bool) {
        self.list_expressions().into_iter().for_each(|expression| expression.walk(visit));
    }

    pub fn find_expression(&self, predicate: impl Fn(&Expr) -> bool) -> Option<&Expr> {
        self.list_expressions().into_iter().find_map(|expression| expression.find_expression(&predicate))
    }
}

//! The expressions that read a docstring at run time.

use std::ops::Range;

use super::{DefinitionRef, Resolution, SemanticModel, Symbol};
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::binding::BindingKind;
use crate::syntax::{DefinitionId, Prefilter, StatementId};

const DOC: &str = "__doc__";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DocstringUse {
    /// The text becomes a docstring again, perhaps after formatting.
    Template,
    /// The text is data for the program.
    Data,
}

/// Whose docstring an expression reads.
#[derive(Clone, Debug)]
pub(super) enum ReadTarget {
    Definition(DefinitionRef),
    /// `self`, `cls` or `type(self)`: this class or a subclass.
    OwnClass(DefinitionRef),
    /// A member of such a class, and its name if it is known.
    OwnMember(DefinitionRef, Option<String>),
    /// A parameter of the enclosing function.
    Argument,
    Unknown,
}

impl SemanticModel<'_> {
    /// The reads in the statements `range` of the file of `file`.
    pub(super) fn list_docstring_reads(
        &self,
        file: &DefinitionRef,
        range: Range<StatementId>,
    ) -> Vec<(ReadTarget, DocstringUse)> {
        let module = &*file.module;
        let mut statements = module.find_statements(range.clone(), Prefilter::Word(DOC));
        statements.extend(module.find_statements(range, Prefilter::Word("getdoc")));
        statements.sort_unstable();
        statements.dedup();
        let mut writing_scopes: Vec<DefinitionId> = statements
            .iter()
            .filter(|&&id| assigns_docstring(module.get_stmt(id)))
            .map(|&id| module.get_enclosing_scope(id))
            .collect();
        writing_scopes.sort_unstable();

        let mut reads = Vec::new();
        for id in statements {
            let (statement, scope) = (module.get_stmt(id), file.with_id(module.get_enclosing_scope(id)));
            let rewrites_docstring = scope.is_function() && writing_scopes.binary_search(&scope.id).is_ok();
            for receiver in list_receivers(statement) {
                let Some(target) = self.resolve_read_target(&scope, receiver) else { continue };
                // A function that reads and assigns the docstring of its argument is a template decorator.
                let is_template = is_copy_or_test(statement)
                    || rewrites_docstring && !matches!(target, ReadTarget::Definition(_));
                reads.push((target, if is_template { DocstringUse::Template } else { DocstringUse::Data }));
            }
        }
        reads
    }

    /// `receiver` is `None` for a bare `__doc__`. The result is `None` if the object is outside the project.
    fn resolve_read_target(&self, scope: &DefinitionRef, receiver: Option<&Expr>) -> Option<ReadTarget> {
        let Some(receiver) = receiver else {
            let owner = if scope.is_class() { scope.id } else { DefinitionId::MODULE };
            return Some(ReadTarget::Definition(scope.with_id(owner)));
        };
        if let Some(class) = scope.find_enclosing_class() {
            if is_own_class(receiver) {
                return Some(ReadTarget::OwnClass(class));
            }
            if let Some((_, name)) = split_member_access(receiver).filter(|(owner, _)| is_own_class(owner)) {
                return Some(ReadTarget::OwnMember(class, name.map(String::from)));
            }
        }
        // An instance has the docstring of its class.
        let instance_class = receiver
            .as_call()
            .and_then(|(callee, _)| self.resolve_expression(scope, callee).as_class().cloned());
        if let Some(class) = instance_class {
            return Some(ReadTarget::Definition(class));
        }
        Some(match self.resolve_expression(scope, receiver) {
            Resolution::Resolved(Symbol::Class(definition) | Symbol::Function(definition)) => {
                ReadTarget::Definition(definition)
            }
            Resolution::Resolved(Symbol::Module(files)) => {
                ReadTarget::Definition(self.load_file(files.iter_files().next()?)?)
            }
            Resolution::Resolved(Symbol::Variable(variable))
                if variable.binding.kind == BindingKind::Parameter =>
            {
                ReadTarget::Argument
            }
            Resolution::External(_) if receiver.format_dotted_name().is_some() => return None,
            _ => ReadTarget::Unknown,
        })
    }
}

/// The owner and the member's name in `owner.name` or `getattr(owner, name)`.
fn split_member_access(expression: &Expr) -> Option<(&Expr, Option<&str>)> {
    match (&expression.kind, expression.as_call()) {
        (ExprKind::Attribute(owner, name), _) => Some((owner, Some(name))),
        (_, Some((callee, [owner, name, ..]))) if callee.as_name() == Some("getattr") => {
            Some((owner.get_value(), name.get_value().as_str()))
        }
        _ => None,
    }
}

fn is_own_class(expression: &Expr) -> bool {
    match (split_member_access(expression), expression.as_call()) {
        (Some((owner, name)), _) => name == Some("__class__") && is_own_class(owner),
        (_, Some((callee, [instance]))) => {
            callee.as_name() == Some("type") && is_own_class(instance.get_value())
        }
        _ => matches!(expression.as_name(), Some("self" | "cls")),
    }
}

/// `Some(receiver)` if `expression` is a docstring; the receiver is `None` for a bare `__doc__`.
fn as_docstring_access(expression: &Expr) -> Option<Option<&Expr>> {
    if let Some((callee, [object, ..])) = expression.as_call()
        && callee.format_dotted_name().is_some_and(|name| name.rsplit('.').next() == Some("getdoc"))
    {
        return Some(Some(object.get_value()));
    }
    match split_member_access(expression) {
        Some((owner, name)) => (name == Some(DOC)).then_some(Some(owner)),
        None => (expression.as_name() == Some(DOC)).then_some(None),
    }
}

fn list_receivers(statement: &Stmt) -> Vec<Option<&Expr>> {
    let expressions = match statement {
        Stmt::Assign { value, .. } => value.iter().collect(),
        _ => statement.list_expressions(),
    };
    let mut receivers = Vec::new();
    for expression in expressions {
        expression.walk(&mut |child| {
            receivers.extend(as_docstring_access(child));
            true
        });
    }
    receivers
}

fn assigns_docstring(statement: &Stmt) -> bool {
    match statement {
        Stmt::Assign { targets, .. } => targets.iter().any(|target| as_docstring_access(target).is_some()),
        Stmt::AugAssign { target, .. } => as_docstring_access(target).is_some(),
        _ => false,
    }
}

/// Whether `statement` only concatenates docstrings into a docstring, or tests whether one exists.
fn is_copy_or_test(statement: &Stmt) -> bool {
    fn ignores_content(expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Binary(left, "+" | "and" | "or", right) => {
                ignores_content(left) && ignores_content(right)
            }
            ExprKind::Unary("not", operand) => ignores_content(operand),
            ExprKind::Compare(_, comparisons) => matches!(comparisons[..], [("is" | "is not", _)]),
            ExprKind::Conditional { test, then, otherwise } => {
                [test, then, otherwise].into_iter().all(|part| ignores_content(part))
            }
            _ => {
                as_docstring_access(expression).is_some()
                    || expression.find_expression(|child| as_docstring_access(child).is_some()).is_none()
            }
        }
    }
    match statement {
        Stmt::Assign { value: Some(value), .. } | Stmt::AugAssign { operator: "+", value, .. } => {
            assigns_docstring(statement) && ignores_content(value)
        }
        Stmt::If(test) | Stmt::Elif(test) => ignores_content(test),
        _ => false,
    }
}

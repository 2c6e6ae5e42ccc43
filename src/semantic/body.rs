//! What a function's body returns, yields and looks up. Each query parses only what passes its prefilter.

use std::ops::Range;

use super::DefinitionRef;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::binding::{Binding, BindingKind};
use crate::syntax::{DefinitionId, ParsedModule, Prefilter, StatementId, StatementKind, Tokens};

#[derive(Clone, Copy)]
pub struct Body<'a> {
    module: &'a ParsedModule,
    id: DefinitionId,
}

/// `mapping["key"]`, `mapping.get("key", default)`, `pop`, `setdefault`, or `"key" in mapping`.
#[derive(Clone, Copy, Debug)]
pub struct KeyLookup<'a> {
    pub mapping: &'a Expr,
    pub key: &'a str,
    pub key_span: Span,
    pub default: Option<&'a Expr>,
}

impl<'a> KeyLookup<'a> {
    pub fn from_expression(expression: &'a Expr) -> Option<Self> {
        let (mapping, key, default) = match &expression.kind {
            ExprKind::Subscript(mapping, key) => (&**mapping, &**key, None),
            ExprKind::Compare(key, comparisons) => match comparisons.as_slice() {
                [("in" | "not in", mapping)] => (mapping, &**key, None),
                _ => return None,
            },
            ExprKind::Call(callee, arguments) => match &callee.kind {
                ExprKind::Attribute(mapping, method)
                    if matches!(method.as_str(), "get" | "pop" | "setdefault") =>
                {
                    (
                        &**mapping,
                        arguments.first()?.get_value(),
                        arguments.get(1).map(|default| default.get_value()),
                    )
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { mapping, key: key.as_str()?, key_span: key.span, default })
    }
}

impl<'a> Body<'a> {
    pub fn new(function: &'a DefinitionRef) -> Self {
        Self { module: &function.module, id: function.id }
    }

    /// Every statement after the docstring, nested ones included.
    pub fn get_range(self) -> Range<StatementId> {
        let range = self.module.get_body_range(self.id);
        range.start + usize::from(self.module[self.id].docstring.is_some())..range.end
    }

    pub fn get_span(self) -> Span {
        self.module.get_range_span(self.get_range())
    }

    /// The statements that pass `prefilter`, those of nested functions included.
    pub fn find_statements(
        self,
        prefilter: Prefilter<'_>,
    ) -> impl Iterator<Item = (StatementId, &'a Stmt)> + use<'a> {
        self.module
            .find_statements(self.get_range(), prefilter)
            .into_iter()
            .map(move |id| (id, self.module.get_stmt(id)))
    }

    fn iter_own_statements(self, kind: StatementKind) -> impl Iterator<Item = StatementId> {
        self.module
            .iter_own_statements(self.id)
            .filter(move |&id| self.module.get_statements()[id].kind == kind)
    }

    /// The expression of each `return` that has one.
    pub fn iter_returned_values(self) -> impl Iterator<Item = &'a Expr> {
        self.iter_own_statements(StatementKind::Return).filter_map(move |id| match self.module.get_stmt(id) {
            Stmt::Return(value) => value.as_ref(),
            _ => None,
        })
    }

    /// Each `yield` or `yield from` expression of the function itself.
    pub fn list_yields(self) -> Vec<&'a Expr> {
        let mut yields = Vec::new();
        for (_, stmt) in self
            .find_statements(Prefilter::Word("yield"))
            .filter(|&(id, _)| self.module.get_enclosing_scope(id) == self.id)
        {
            stmt.walk(&mut |expression| {
                yields.extend(matches!(expression.kind, ExprKind::Yield(_)).then_some(expression));
                !matches!(expression.kind, ExprKind::Lambda(..))
            });
        }
        yields
    }

    /// The span of the first `return` statement whose value is not `None`.
    pub fn find_value_return(self) -> Option<Span> {
        let mut returns =
            self.iter_own_statements(StatementKind::Return).map(|id| self.module.get_statements()[id].span);
        returns.find(|&span| {
            let mut value =
                Tokens::new(self.module.get_text(), span).skip(1).map(|token| &self.module[token.span]);
            value.any(|token| !matches!(token, "None" | "(" | ")")) || self.module[span].ends_with("()")
        })
    }

    /// The headers of the compound statements around `statement`, outermost first.
    pub fn list_enclosing_headers(self, statement: StatementId) -> Vec<StatementId> {
        let find_header = |range: Range<StatementId>| {
            self.module.iter_block(range).find(|&id| self.module.get_block_range(id).contains(&statement))
        };
        std::iter::successors(find_header(self.get_range()), |&id| {
            find_header(self.module.get_block_range(id))
        })
        .collect()
    }

    /// The bindings of `name` in the body, without the parameter.
    pub fn find_assignments(self, name: &str) -> Vec<Binding> {
        let mut bindings = self.module.find_bindings(self.id, name);
        bindings.retain(|binding| binding.kind != BindingKind::Parameter);
        bindings
    }

    /// Whether the body only stands in for overrides, or refuses the call.
    pub fn is_stub(self) -> bool {
        let module = self.module;
        let is_filler = |id| match module.get_stmt(id) {
            Stmt::Pass | Stmt::Delete(_) | Stmt::Return(None) => true,
            Stmt::Return(Some(value)) => value.kind == ExprKind::None,
            Stmt::Expr(value) => matches!(value.kind, ExprKind::Ellipsis | ExprKind::Str(_)),
            _ => false,
        };
        let is_refusal = |expression: &Expr| expression.as_name() == Some("NotImplementedError");
        module
            .iter_block(self.get_range())
            .last()
            .is_some_and(|last| matches!(module.get_stmt(last), Stmt::Raise(..) | Stmt::Assert(..)))
            || self.get_range().all(is_filler)
            || self
                .find_statements(Prefilter::Word("NotImplementedError"))
                .any(|(_, stmt)| stmt.find_expression(is_refusal).is_some())
    }
}

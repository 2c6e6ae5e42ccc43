//! The statements that bind a name in a module, a class or a function.

use std::ops::Range;

use compact_str::CompactString;

use super::ast::{Expr, ExprKind, Stmt};
use super::lexer::Tokens;
use super::module::{DefinitionId, DefinitionKind, ParsedModule, StatementId};
use super::scanner::StatementKind;
use crate::source::Span;

/// A name that occurs in more targets is [`BindingKind::Unknown`]: each lookup would cost them all.
const MAX_BINDINGS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub kind: BindingKind,
    pub name: Span,
    pub statement: StatementId,
    /// In a compound statement, so it may not run.
    pub is_conditional: bool,
    /// Under `if TYPE_CHECKING:`.
    pub is_type_checking: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Parameter,
    TypeParameter,
    /// A function or a class.
    Definition(DefinitionId),
    /// Includes chained targets, a `type` statement, and a tuple of targets matched with a tuple of values.
    Assignment {
        value: Span,
        annotation: Option<Span>,
    },
    /// An annotation with no value.
    Annotation(Span),
    AugmentedAssignment,
    Unpacking,
    NamedExpression,
    LoopVariable,
    WithItem,
    Exception,
    Pattern,
    Import(Import),
    /// A `global` statement in this scope or a nested one.
    Global,
    Nonlocal,
    Deletion,
    /// The statement does not parse, or there are too many.
    Unknown,
}

/// `import a.b` is `a` with no member, `import a.b as c` is `a.b`, `from .a import b` has a member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The number of leading dots.
    pub level: usize,
    pub module: CompactString,
    pub member: Option<CompactString>,
}

impl Binding {
    pub fn get_definition(&self) -> Option<DefinitionId> {
        if let BindingKind::Definition(id) = self.kind { Some(id) } else { None }
    }

    pub fn get_value(&self) -> Option<Span> {
        if let BindingKind::Assignment { value, .. } = self.kind { Some(value) } else { None }
    }

    pub fn get_annotation(&self) -> Option<Span> {
        match self.kind {
            BindingKind::Assignment { annotation, .. } => annotation,
            BindingKind::Annotation(annotation) => Some(annotation),
            _ => None,
        }
    }
}

impl ParsedModule {
    /// Every binding of `name` directly in `scope`, in file order. Star imports are separate.
    pub fn find_bindings(&self, scope: DefinitionId, name: &str) -> Vec<Binding> {
        let whole_file = Span::new(0, self.get_text().len());
        let candidates = self.get_scope_index(scope).names.find_in_range(self.get_text(), name, whole_file);
        if let Some(last) = candidates.clone().nth(MAX_BINDINGS) {
            return self.create_binding(scope, last, |_| Some(BindingKind::Unknown)).into_iter().collect();
        }
        // Most names have one binding, and `collect` would reserve four.
        let mut bindings = Vec::with_capacity(candidates.clone().count());
        bindings.extend(candidates.filter_map(|word| self.read_binding(scope, word)));
        bindings.dedup();
        bindings
    }

    /// False only if `scope` has no binding of `name`. It parses nothing.
    pub fn may_bind(&self, scope: DefinitionId, name: &str) -> bool {
        let whole_file = Span::new(0, self.get_text().len());
        self.get_scope_index(scope).names.find_in_range(self.get_text(), name, whole_file).next().is_some()
    }

    /// Every binding directly in `scope`, in file order. It parses each import.
    pub fn list_bindings(&self, scope: DefinitionId) -> Vec<Binding> {
        let mut words: Vec<Span> = self.get_scope_index(scope).names.iter_spans().collect();
        words.sort_unstable();
        words.dedup();
        words.into_iter().filter_map(|word| self.read_binding(scope, word)).collect()
    }

    /// A superset of the names that `scope` binds, found without parsing.
    pub fn iter_candidate_names(&self, scope: DefinitionId) -> impl Iterator<Item = &str> {
        self.get_scope_index(scope).names.iter_spans().map(|span| &self[span])
    }

    /// The `from ... import *` statements, in file order.
    pub fn get_star_imports(&self) -> &[StatementId] {
        &self.get_scope_index(DefinitionId::MODULE).star_imports
    }

    /// The last `from .name import *`.
    pub fn find_star_import(&self, name: &str) -> Option<StatementId> {
        let words = self.get_scope_index(DefinitionId::MODULE).star_modules.find_in_range(
            self.get_text(),
            name,
            Span::new(0, self.get_text().len()),
        );
        let is_sibling = |&id: &StatementId| match self.get_stmt(id) {
            Stmt::ImportFrom { level: 1, module, .. } => module == name,
            _ => false,
        };
        words.filter_map(|word| self.find_statement_before(word.start())).filter(is_sibling).last()
    }

    /// Whether `statement` is in a compound statement of `scope`.
    pub fn is_conditional(&self, scope: DefinitionId, statement: StatementId) -> bool {
        is_in_block(&self.get_scope_index(scope).conditional_blocks, statement)
    }

    pub fn has_type_checking_block(&self) -> bool {
        !self.get_scope_index(DefinitionId::MODULE).type_checking_blocks.is_empty()
    }

    /// Each assignment to `receiver.name` among `statements`, with its receiver.
    pub fn find_attribute_bindings<'a>(
        &'a self,
        statements: Range<StatementId>,
        name: &'a str,
    ) -> impl Iterator<Item = (&'a Expr, Binding)> {
        self.find_assigned_attributes(statements, name).into_iter().filter_map(|word| {
            let statement = self.find_statement_before(word.start())?;
            let (target, kind) = find_target(self.get_stmt(statement), word)?;
            let ExprKind::Attribute(receiver, _) = &target.kind else { return None };
            Some((
                &**receiver,
                Binding { kind, name: word, statement, is_conditional: true, is_type_checking: false },
            ))
        })
    }

    fn read_binding(&self, scope: DefinitionId, word: Span) -> Option<Binding> {
        self.create_binding(scope, word, |statement| self.classify_binding(scope, statement, word))
    }

    fn create_binding(
        &self,
        scope: DefinitionId,
        name: Span,
        classify: impl FnOnce(StatementId) -> Option<BindingKind>,
    ) -> Option<Binding> {
        let statement = self.find_statement_before(name.start())?;
        Some(Binding {
            kind: classify(statement)?,
            name,
            statement,
            is_conditional: self.is_conditional(scope, statement),
            is_type_checking: is_in_block(&self.get_scope_index(scope).type_checking_blocks, statement),
        })
    }

    fn classify_binding(
        &self,
        scope: DefinitionId,
        statement: StatementId,
        word: Span,
    ) -> Option<BindingKind> {
        if scope != DefinitionId::MODULE && statement == self[scope].statement {
            let parameters = self.get_header(scope).map_or(&[][..], |header| &header.parameters);
            let is_parameter = self[scope].kind == DefinitionKind::Function
                && parameters.binary_search_by_key(&word, |parameter| parameter.name).is_ok();
            return Some(if is_parameter { BindingKind::Parameter } else { BindingKind::TypeParameter });
        }
        if matches!(self.get_statements()[statement].kind, StatementKind::Def | StatementKind::Class) {
            return self.find_definition_at(statement).map(BindingKind::Definition);
        }
        // The usual assignment needs no parse of its value, which may be very long.
        if word.start() == self.get_statements()[statement].span.start()
            && let Some(assignment) =
                self.read_assignment(statement).filter(|assignment| assignment.target == word)
        {
            match assignment.value {
                None => return assignment.annotation.map(BindingKind::Annotation),
                Some(value) if Tokens::new(self.get_text(), value).take_expression(b"=") == Some(value) => {
                    return Some(BindingKind::Assignment { value, annotation: assignment.annotation });
                }
                Some(_) => {}
            }
        }
        let (stmt, name) = (self.get_stmt(statement), &self[word]);
        let declares = |names: &[String]| names.iter().any(|declared| declared == name);
        let kind = match stmt {
            Stmt::Unknown => Some(BindingKind::Unknown),
            Stmt::Import(_) | Stmt::ImportFrom { .. } => read_import(stmt, word).map(BindingKind::Import),
            Stmt::Global(names) if declares(names) => {
                let applies = scope == DefinitionId::MODULE || self.get_enclosing_scope(statement) == scope;
                applies.then_some(BindingKind::Global)
            }
            Stmt::Nonlocal(names) if declares(names) && scope != DefinitionId::MODULE => {
                Some(BindingKind::Nonlocal)
            }
            Stmt::TypeAlias { name: alias, value } if alias == name => {
                Some(BindingKind::Assignment { value: value.span, annotation: None })
            }
            Stmt::Except { name: Some(target), .. } if target == name => Some(BindingKind::Exception),
            Stmt::Case { captures, .. } if captures.contains(&word) => Some(BindingKind::Pattern),
            _ => find_target(stmt, word).filter(|(target, _)| target.span == word).map(|(_, kind)| kind),
        };
        let is_named = |expression: &Expr| {
            matches!(expression.kind, ExprKind::Named(..)) && expression.span.start() == word.start()
        };
        kind.or_else(|| stmt.find_expression(is_named).map(|_| BindingKind::NamedExpression))
    }
}

fn is_in_block(blocks: &[Range<StatementId>], statement: StatementId) -> bool {
    blocks
        .get(blocks.partition_point(|block| block.end <= statement))
        .is_some_and(|block| block.contains(&statement))
}

/// The import of which `word` is the bound name.
fn read_import(stmt: &Stmt, word: Span) -> Option<Import> {
    let (Stmt::Import(names) | Stmt::ImportFrom { names, .. }) = stmt else { return None };
    let imported = names.get(names.partition_point(|imported| imported.span.end() < word.end()))?;
    let is_bound_name = match imported.alias {
        Some(_) => imported.span.end() == word.end(),
        None => imported.span.start() == word.start(),
    };
    is_bound_name.then(|| match stmt {
        Stmt::ImportFrom { level, module, .. } => {
            Import { level: *level, module: module.clone(), member: Some(imported.name.clone()) }
        }
        _ if imported.alias.is_some() => Import { level: 0, module: imported.name.clone(), member: None },
        _ => Import {
            level: 0,
            module: imported.name.split('.').next().unwrap_or_default().into(),
            member: None,
        },
    })
}

/// The name or attribute target that ends with `word`, and how `stmt` binds it.
fn find_target(stmt: &Stmt, word: Span) -> Option<(&Expr, BindingKind)> {
    fn find_in<'a>(
        target: &'a Expr,
        value: Option<&'a Expr>,
        word: Span,
    ) -> Option<(&'a Expr, Option<&'a Expr>)> {
        match &target.kind {
            ExprKind::Name(_) | ExprKind::Attribute(..) => {
                (target.span.end() == word.end()).then_some((target, value))
            }
            ExprKind::Starred(inner) => find_in(inner, None, word),
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let index = items.partition_point(|item| item.span.end() < word.end());
                let is_starred = |item: &Expr| matches!(item.kind, ExprKind::Starred(_));
                let values = value.and_then(|value| match &value.kind {
                    ExprKind::Tuple(values) | ExprKind::List(values) => Some(values),
                    _ => None,
                });
                let matched =
                    values.filter(|values| values.len() == items.len() && !values.iter().any(is_starred));
                find_in(items.get(index)?, matched.and_then(|values| values.get(index)), word)
            }
            _ => None,
        }
    }
    let with_kind = |target, kind| find_in(target, None, word).map(|(target, _)| (target, kind));
    match stmt {
        Stmt::Assign { targets, annotation, value } => {
            let (target, value) = targets.iter().find_map(|target| find_in(target, value.as_ref(), word))?;
            let kind = match (value, annotation.as_ref().map(|annotation| annotation.span)) {
                (Some(value), annotation) => BindingKind::Assignment { value: value.span, annotation },
                (None, Some(annotation)) => BindingKind::Annotation(annotation),
                (None, None) => BindingKind::Unpacking,
            };
            Some((target, kind))
        }
        Stmt::AugAssign { target, .. } => with_kind(target, BindingKind::AugmentedAssignment),
        Stmt::For { target, .. } => with_kind(target, BindingKind::LoopVariable),
        Stmt::With(items) => {
            items.iter().find_map(|(_, target)| with_kind(target.as_ref()?, BindingKind::WithItem))
        }
        Stmt::Delete(targets) => targets.iter().find_map(|target| with_kind(target, BindingKind::Deletion)),
        _ => None,
    }
}

//! Exception hierarchies, and the exceptions that leave a function.

use std::ops::Range;

use super::{Body, ClassBase, DefinitionRef, Resolution, SemanticModel};
use crate::syntax::ast::{Expr, ExprKind, Stmt};
use crate::syntax::{StatementId, StatementKind};

/// Each builtin base class, with its direct subclasses. Any other builtin exception derives from `Exception`.
const BUILTIN_SUBCLASSES: [(&str, &str); 13] = [
    ("BaseException", "Exception GeneratorExit KeyboardInterrupt SystemExit BaseExceptionGroup"),
    ("ArithmeticError", "FloatingPointError OverflowError ZeroDivisionError"),
    ("ConnectionError", "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError"),
    ("ImportError", "ModuleNotFoundError"),
    ("IndentationError", "TabError"),
    ("LookupError", "IndexError KeyError"),
    ("NameError", "UnboundLocalError"),
    (
        "OSError",
        "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError InterruptedError \
         IsADirectoryError NotADirectoryError PermissionError ProcessLookupError TimeoutError",
    ),
    ("RuntimeError", "NotImplementedError PythonFinalizationError RecursionError"),
    ("SyntaxError", "IndentationError"),
    ("UnicodeError", "UnicodeDecodeError UnicodeEncodeError UnicodeTranslateError"),
    ("ValueError", "UnicodeError"),
    (
        "Warning",
        "BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning PendingDeprecationWarning \
         ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning UserWarning",
    ),
];

/// An exception that a `raise` names, or that a bare `raise` passes on from its handler.
#[derive(Clone, Debug)]
pub struct RaisedException<'a> {
    pub statement: StatementId,
    pub expression: &'a Expr,
    pub class: Resolution,
    pub is_reraised: bool,
}

impl SemanticModel<'_> {
    /// Whether `class` is `base` or derives from it. `None` if the code does not show it.
    pub fn is_subclass(&self, class: &Resolution, base: &Resolution) -> Option<bool> {
        let is_external_subclass = |name: &str| match (name.strip_prefix("builtins."), base) {
            _ if base.as_external() == Some(name) => Some(true),
            (Some(name), Resolution::External(base)) => {
                Some(base.strip_prefix("builtins.").is_some_and(|base| is_builtin_subclass(name, base)))
            }
            // A library does not derive from the project that imports it.
            _ => base.as_class().map(|_| false),
        };
        if let Some(name) = class.as_external() {
            return is_external_subclass(name);
        }
        let mut is_known = base.as_class().is_some() || base.as_external().is_some();
        for ancestor in &self.compute_mro(class.as_class()?).items {
            let answer = match ancestor {
                ClassBase::Class(ancestor) => Some(Some(ancestor) == base.as_class()),
                ClassBase::External(name) => is_external_subclass(name),
                ClassBase::Unknown(..) => None,
            };
            if answer == Some(true) {
                return answer;
            }
            is_known &= answer.is_some();
        }
        is_known.then_some(false)
    }

    /// The exceptions of the function's own `raise` statements that no handler around them catches.
    pub fn collect_raises<'f>(&self, function: &'f DefinitionRef) -> Vec<RaisedException<'f>> {
        let mut raised = Vec::new();
        self.add_raises(function, Body::new(function).get_range(), None, &mut raised);
        raised
    }

    /// `handler` is the innermost `except` clause around `block`. The scanner bounds the depth of blocks.
    fn add_raises<'f>(
        &self,
        function: &'f DefinitionRef,
        block: Range<StatementId>,
        handler: Option<&'f Stmt>,
        raised: &mut Vec<RaisedException<'f>>,
    ) {
        let module = &function.module;
        let get_kind = |id: StatementId| module.get_statements()[id].kind;
        let mut tried = 0..0;
        for id in module.iter_block(block) {
            if get_kind(id) == StatementKind::Raise {
                raised.extend(self.resolve_raise(function, id, handler));
                continue;
            }
            let is_compound = matches!(get_kind(id), StatementKind::CompoundHeader | StatementKind::Match);
            if !is_compound
                || tried.is_empty()
                    && !module.get_block_range(id).any(|inner| get_kind(inner) == StatementKind::Raise)
            {
                continue;
            }
            let header = module.get_stmt(id);
            if let Stmt::Except { types, .. } = header {
                let is_caught = |exception: &mut RaisedException<'_>| {
                    types.as_ref().is_none_or(|types| {
                        types.get_items().iter().any(|caught| {
                            let base = self.resolve_expression(function, caught);
                            matches!(
                                base.as_external(),
                                Some("builtins.Exception" | "builtins.BaseException")
                            ) || caught.format_dotted_name() == exception.expression.format_dotted_name()
                                || self.is_subclass(&exception.class, &base) == Some(true)
                        })
                    })
                };
                let caught: Vec<_> = raised.extract_if(tried.clone(), is_caught).collect();
                tried.end -= caught.len();
                let known_count = raised.len();
                self.add_raises(function, module.get_block_range(id), Some(header), raised);
                // A handler that re-raises passes on what it caught, too.
                if module.get_block_range(id).any(|inner| {
                    get_kind(inner) == StatementKind::Raise && is_reraise(module.get_stmt(inner), header)
                }) {
                    raised.splice(known_count..known_count, caught);
                }
                continue;
            }
            let known_count = raised.len();
            self.add_raises(function, module.get_block_range(id), handler, raised);
            tried = if *header == Stmt::Try { known_count..raised.len() } else { 0..0 };
        }
    }

    fn resolve_raise<'f>(
        &self,
        function: &'f DefinitionRef,
        statement: StatementId,
        handler: Option<&'f Stmt>,
    ) -> Vec<RaisedException<'f>> {
        let stmt = function.module.get_stmt(statement);
        let is_reraised = handler.is_some_and(|handler| is_reraise(stmt, handler));
        let expressions = match (stmt, handler) {
            (_, Some(Stmt::Except { types: Some(types), .. })) if is_reraised => types.get_items(),
            (Stmt::Raise(Some(exception), _), _) => {
                let mut class = exception.as_call().map_or(exception, |(callee, _)| callee);
                if let ExprKind::Attribute(instance, method) = &class.kind
                    && method == "with_traceback"
                {
                    class = instance.as_call().map_or(instance, |(callee, _)| callee);
                }
                std::slice::from_ref(class)
            }
            _ => &[],
        };
        let resolve = |expression| RaisedException {
            statement,
            expression,
            class: self.resolve_expression(function, expression),
            is_reraised,
        };
        expressions.iter().map(resolve).collect()
    }
}

/// A bare `raise`, or `raise error` in `except ... as error`.
fn is_reraise(stmt: &Stmt, handler: &Stmt) -> bool {
    match (stmt, handler) {
        (Stmt::Raise(None, _), _) => true,
        (Stmt::Raise(Some(exception), _), Stmt::Except { name: Some(name), .. }) => {
            exception.as_name() == Some(name)
        }
        _ => false,
    }
}

fn is_builtin_subclass(name: &str, base: &str) -> bool {
    let resolve_alias =
        |name| if matches!(name, "IOError" | "EnvironmentError" | "WindowsError") { "OSError" } else { name };
    let find_parent = |name: &&str| {
        let row = BUILTIN_SUBCLASSES
            .iter()
            .find(|(_, subclasses)| subclasses.split_ascii_whitespace().any(|it| it == *name));
        let is_exception = name.starts_with(char::is_uppercase) && *name != "BaseException";
        row.map(|(parent, _)| *parent).or(is_exception.then_some("Exception"))
    };
    std::iter::successors(Some(resolve_alias(name)), find_parent)
        .any(|ancestor| ancestor == resolve_alias(base))
}

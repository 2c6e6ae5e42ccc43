//! Statements and expressions, as far as rules and the Ansible evaluator read them.
//!
//! Whatever is not modelled, is nested too deep, or does not parse is `Unknown`.

use compact_str::CompactString;

use super::header::Parameter;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

/// Parentheses leave no node.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Name(CompactString),
    Attribute(Box<Expr>, CompactString),
    /// Several indexes are one `Tuple`.
    Subscript(Box<Expr>, Box<Expr>),
    Slice([Option<Box<Expr>>; 3]),
    Call(Box<Expr>, Vec<Argument>),
    /// The value, with escapes decoded and adjacent literals joined.
    Str(String),
    Bytes,
    /// The expressions of the replacement fields.
    FString(Vec<Expr>),
    Int(i64),
    Float(f64),
    Bool(bool),
    None,
    Ellipsis,
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// A missing key means `**value`.
    Dict(Vec<(Option<Expr>, Expr)>),
    Starred(Box<Expr>),
    /// `not`, `-`, `+` or `~`.
    Unary(&'static str, Box<Expr>),
    /// Arithmetic, `|`, `and` or `or`.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    /// Operators are spelled as in Python: `==`, `not in`, `is not`.
    Compare(Box<Expr>, Vec<(&'static str, Expr)>),
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comprehension(Box<Comprehension>),
    Lambda(Vec<Parameter>, Box<Expr>),
    /// `name := value`
    Named(String, Box<Expr>),
    Await(Box<Expr>),
    /// `yield` or `yield from`.
    Yield(Option<Box<Expr>>),
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// May be `Starred`.
    Positional(Expr),
    Keyword {
        name: CompactString,
        name_span: Span,
        value: Expr,
    },
    /// `**value`
    Unpacked(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComprehensionKind {
    List,
    Set,
    Dict,
    Generator,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    pub kind: ComprehensionKind,
    /// For a dict, a `Tuple` of key and value.
    pub element: Expr,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    For { target: Expr, iterable: Expr },
    If(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    /// Dotted in `import a.b`; `*` in a star import.
    pub name: CompactString,
    pub alias: Option<CompactString>,
    pub span: Span,
}

/// A simple statement or a block's header. [`ParsedModule::iter_block`](super::ParsedModule::iter_block) has the body;
/// `elif`, `else`, `except` and `finally` are the next statements of the same block.
#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Expr(Expr),
    Assign {
        targets: Vec<Expr>,
        annotation: Option<Expr>,
        value: Option<Expr>,
    },
    /// The operator has no `=`.
    AugAssign {
        target: Expr,
        operator: &'static str,
        value: Expr,
    },
    TypeAlias {
        name: String,
        value: Expr,
    },
    Import(Vec<Alias>),
    /// `level` counts the leading dots.
    ImportFrom {
        level: usize,
        module: CompactString,
        names: Vec<Alias>,
    },
    Return(Option<Expr>),
    /// The exception, and the cause after `from`.
    Raise(Option<Expr>, Option<Expr>),
    Delete(Vec<Expr>),
    Global(Vec<String>),
    Nonlocal(Vec<String>),
    /// The condition and the message.
    Assert(Expr, Option<Expr>),
    Pass,
    Break,
    Continue,
    Decorator(Expr),
    /// A function or a class: see [`ParsedModule::find_definition_at`](super::ParsedModule::find_definition_at).
    Definition,
    If(Expr),
    Elif(Expr),
    Else,
    For {
        target: Expr,
        iterable: Expr,
    },
    While(Expr),
    /// Each context manager and its `as` target.
    With(Vec<(Expr, Option<Expr>)>),
    Try,
    Except {
        types: Option<Expr>,
        name: Option<String>,
    },
    Finally,
    Match(Expr),
    Case {
        pattern: Span,
        /// The names that the pattern binds.
        captures: Vec<Span>,
        guard: Option<Expr>,
    },
    Unknown,
}

impl Expr {
    /// `a.b.c`, if the expression is only names and dots.
    pub fn format_dotted_name(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.as_str().into()),
            ExprKind::Attribute(value, name) => Some(value.format_dotted_name()? + "." + name),
            _ => None,
        }
    }

    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::Str(value) = &self.kind { Some(value) } else { None }
    }

    /// The callee and the arguments of a call.
    pub fn as_call(&self) -> Option<(&Self, &[Argument])> {
        if let ExprKind::Call(callee, arguments) = &self.kind { Some((callee, arguments)) } else { None }
    }

    /// The items of a tuple, or else the expression alone: the arguments of a subscript.
    pub fn get_items(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Tuple(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

impl Argument {
    pub fn get_value(&self) -> &Expr {
        match self {
            Self::Positional(value) | Self::Keyword { value, .. } | Self::Unpacked(value) => value,
        }
    }
}

/// The value of the keyword argument `keyword`.
pub fn find_keyword<'a>(arguments: &'a [Argument], keyword: &str) -> Option<&'a Expr> {
    arguments.iter().find_map(|argument| match argument {
        Argument::Keyword { name, value, .. } if name == keyword => Some(value),
        _ => None,
    })
}

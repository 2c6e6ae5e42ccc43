//! What a rule reports: a diagnostic, the locations that support it, and its fix as data.

use std::sync::Arc;

use crate::registry::{Rule, Severity};
use crate::source::{Edit, SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Applicability {
    /// The fix is shown to be correct. `--fix` applies it.
    Safe,
    /// The fix needs `--unsafe-fixes`.
    Unsafe,
}

impl Applicability {
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

/// Why a fix is not safe. Each rule lists its reasons with [`define_unsafe_reasons`].
pub trait UnsafeReason: Copy {
    /// A lowercase clause for the user, such as "the description explains the old value".
    fn describe(self) -> &'static str;
}

/// Defines an enum that implements [`UnsafeReason`], from its variants and their descriptions.
macro_rules! define_unsafe_reasons {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident { $($variant:ident => $description:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant,)* }

        impl $crate::diagnostic::UnsafeReason for $name {
            fn describe(self) -> &'static str {
                match self { $(Self::$variant => $description,)* }
            }
        }
    };
}
pub(crate) use define_unsafe_reasons;

/// What the edits of a fix may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixScope {
    /// The text inside a string or a comment. Escapes beside an edit keep their meaning.
    Text,
    /// The escapes and the `r` prefix of a Python string that is documentation.
    Escapes,
    /// Whole Python comments.
    Comments,
}

/// Edits to the checked file that are applied together or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// A short imperative, shown above the preview and in an editor's menu.
    pub title: String,
    /// Sorted, and free of overlaps.
    pub edits: Vec<Edit>,
    pub scope: FixScope,
    unsafe_reason: Option<&'static str>,
}

impl Fix {
    /// A fix that is safe if the rule's search for an `unsafe_reason` found none.
    pub fn new(
        title: impl Into<String>,
        unsafe_reason: Option<impl UnsafeReason>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self::with_reason(title.into(), unsafe_reason.map(UnsafeReason::describe), edits)
    }

    fn with_reason(
        title: String,
        unsafe_reason: Option<&'static str>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.span);
        Self { title, edits, scope: FixScope::Text, unsafe_reason }
    }

    /// For a fix whose text is given: by the user, or by an intact copy.
    pub fn new_safe(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::with_reason(title.into(), None, edits)
    }

    pub fn new_unsafe(
        title: impl Into<String>,
        reason: impl UnsafeReason,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        Self::new(title, Some(reason), edits)
    }

    pub fn with_scope(self, scope: FixScope) -> Self {
        Self { scope, ..self }
    }

    pub fn get_applicability(&self) -> Applicability {
        if self.unsafe_reason.is_some() { Applicability::Unsafe } else { Applicability::Safe }
    }

    pub fn get_unsafe_reason(&self) -> Option<&'static str> {
        self.unsafe_reason
    }

    /// An earlier reason stays.
    pub fn mark_unsafe(&mut self, reason: impl UnsafeReason) {
        self.unsafe_reason.get_or_insert(reason.describe());
    }

    /// For `extend-safe-fixes`.
    pub fn mark_safe(&mut self) {
        self.unsafe_reason = None;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Confidence {
    /// The diagnostic is never more than a warning.
    Low,
    High,
}

impl Confidence {
    pub fn low_if(condition: bool) -> Self {
        if condition { Self::Low } else { Self::High }
    }
}

/// Another location that shows why a diagnostic is true, in this file or another.
#[derive(Clone, Debug)]
pub struct Related {
    pub source: Arc<SourceFile>,
    pub span: Span,
    pub label: String,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: Rule,
    /// The linter sets this from the settings.
    pub severity: Severity,
    pub confidence: Confidence,
    pub span: Span,
    /// One line with no line numbers in it.
    pub message: String,
    /// Dotted: `Class.method.parameter`, or `option.suboption`.
    pub subject: String,
    pub help: Option<String>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// Less likely fixes, which only an editor and `--interactive` offer.
    pub alternatives: Vec<Fix>,
}

impl Diagnostic {
    pub fn new(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            confidence: Confidence::High,
            span,
            message: message.into(),
            subject: String::new(),
            help: None,
            related: Vec::new(),
            fix: None,
            alternatives: Vec::new(),
        }
    }

    pub fn with_subject(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn with_related(mut self, source: &Arc<SourceFile>, span: Span, label: impl Into<String>) -> Self {
        self.related.push(Related { source: source.clone(), span, label: label.into() });
        self
    }

    pub fn with_confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }
}

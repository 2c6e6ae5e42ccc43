//! Compares the default that one entry documents with the code's, and decides whether its fix is safe.

use std::cell::LazyCell;

use super::actual_default::convert_constant;
use super::tables::TABLES;
use super::{ActualDefault, DocstringContext};
use crate::diagnostic::{Diagnostic, Fix, UnsafeReason, define_unsafe_reasons};
use crate::docstring::{
    DefaultContext, DefaultDependence, DocumentedDefault, DocumentedDefaults, Entry, Literal, split_words,
};
use crate::registry::Rule;
use crate::semantic::{Constant, DefinitionRef, Parameter, ValueFlow};
use crate::source::Span;
use crate::syntax::DefinitionId;
use crate::syntax::ast::Expr;

define_unsafe_reasons! {
    pub(super) enum DefaultFixReason {
        Named => "the default is a name, which other code may rebind",
        Unquoted => "the documented value may be a name or a word of the prose",
        Template => "the new value has a character that a docstring template would interpret",
        AmbiguousEntry => "the text may not be an entry for this parameter",
        NeighborDefault => "the documented value is a neighboring parameter's default",
        Altered => "a decorator or a metaclass may change the argument",
        Replaced => "the code may replace the default with another value",
        Placeholder => "the default may stand for a value that other code supplies",
        Indirect => "the default is not in this signature, and other code may supply the keyword",
    }
}

impl UnsafeReason for DefaultDependence {
    fn describe(self) -> &'static str {
        match self {
            Self::OtherMention => "the entry has another statement about the default",
            Self::ExplainedValue => "the text after the value may explain the old value",
            Self::OtherUnit => "the documented value may be in another unit or scale",
            Self::OtherType => "the new value is of another type than the entry describes",
            Self::ListedChoices => "the entry lists or limits the values",
            Self::OppositeOfName => "the description may have the opposite sense of the name",
            Self::ValueInProse => "the description may depend on the old value",
        }
    }
}

/// Why a documented default that differs from the code's may be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    /// The real default is a word such as "auto" or "warn", or an empty string in place of a number or a flag.
    Sentinel,
    /// The code turns the default into the documented value, or into one that it computes.
    Substituted,
    /// Conflicting statements in reflowed text belong to other entries.
    ReflowedEntries,
}

/// Compares `entry` with the default of `parameter`, which is evaluated in `scope`.
pub(super) fn compare_default(
    context: &DocstringContext<'_>,
    entry: &Entry,
    parameter: &Parameter,
    scope: &DefinitionRef,
    find_reason: impl Fn(&Literal) -> Option<DefaultFixReason>,
) -> Option<Diagnostic> {
    let (docstring, module) = (context.docstring, &parameter.owner.module);
    let default = parameter.default.filter(|&default| !matches!(&module[default], "None" | "..."))?;
    let mut documented = docstring.parse_defaults(entry);
    // Most docs repeat the code, which then needs no parsing.
    let differs = |statement: &DocumentedDefault| {
        let [documented, actual] = [docstring.slice_text(&statement.range), &module[default]]
            .map(|text| text.bytes().filter(|byte| !b"\"' \n".contains(byte)));
        let is_same_number =
            matches!(statement.value, Literal::Number(number) if module[default].parse() == Ok(number));
        let is_same_text = documented.clone().next().is_some() && documented.eq(actual);
        !is_same_number && !is_same_text
    };
    if !documented.statements.iter().chain(&documented.bare_words).any(differs) {
        return None;
    }
    let actual = ActualDefault::evaluate(context.semantic, scope, default)?;
    if let ([], [word], Literal::Text(_)) =
        (documented.statements.as_slice(), documented.bare_words.as_slice(), &actual.value)
        && is_string_value(context, entry, parameter, word)
    {
        documented.statements = std::mem::take(&mut documented.bare_words);
    }
    let comparison = Comparison { context, entry, parameter, documented, actual };
    let wrong: Vec<&DocumentedDefault> =
        comparison.documented.statements.iter().filter(|it| comparison.is_contradicted(it)).collect();
    let first = *wrong.first()?;
    let flow =
        LazyCell::new(|| context.semantic.trace_default(parameter, comparison.actual.constant.as_ref()));
    if comparison.find_exemption(first, || &flow).is_some() {
        return None;
    }
    let reason = || find_reason(&first.value).or_else(|| comparison.find_code_reason(first, &flow));
    Some(comparison.create_diagnostic(first, default).with_fix(comparison.create_fix(&wrong, reason)))
}

/// Whether the entry or the code shows that a word without quotes or markup is a string, and not prose.
fn is_string_value(
    context: &DocstringContext<'_>,
    entry: &Entry,
    parameter: &Parameter,
    word: &DocumentedDefault,
) -> bool {
    let text = context.docstring.slice_text(&word.range);
    let entry_text = context.docstring.slice_text(&entry.range);
    let is_string = |expression: &Expr| expression.as_str() == Some(text);
    let is_quoted =
        |source: &str| ["'", "\""].iter().any(|quote| source.contains(&[quote, text, quote].concat()));
    let scope = parameter.owner.find_enclosing_class().unwrap_or_else(|| parameter.owner.clone());
    !TABLES.sentinels.contains(text)
        && (text.contains(|letter: char| letter == '_' || letter.is_ascii_digit())
            || is_quoted(entry_text)
            || parameter.annotation.is_some_and(|annotation| is_quoted(&parameter.owner.module[annotation]))
            || context
                .semantic
                .find_mentions(&scope, text)
                .any(|(_, stmt)| stmt.find_expression(is_string).is_some())
            || context.docstring.is_unambiguous_word(entry, word))
}

struct Comparison<'a> {
    context: &'a DocstringContext<'a>,
    entry: &'a Entry,
    parameter: &'a Parameter,
    documented: DocumentedDefaults,
    actual: ActualDefault,
}

impl Comparison<'_> {
    fn is_contradicted(&self, statement: &DocumentedDefault) -> bool {
        let has_unit = statement.context == DefaultContext::WithUnit;
        match (&statement.value, &self.actual.value) {
            (&Literal::Number(documented), &Literal::Number(actual)) if has_unit => {
                ![documented, documented * 1e3, documented / 1e3].contains(&actual)
            }
            // The name may stand for a value that the code holds under it.
            (Literal::Name(name), _) if self.is_variable(name) => false,
            (documented, actual) => {
                !has_unit
                    && documented.contradicts(self.context.docstring.slice_text(&statement.range), actual)
            }
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        [self.parameter.owner.clone(), self.parameter.owner.with_id(DefinitionId::MODULE)]
            .iter()
            .any(|scope| !scope.find_bindings(name).is_empty())
    }

    fn find_exemption<'f>(
        &self,
        statement: &DocumentedDefault,
        trace: impl FnOnce() -> &'f ValueFlow,
    ) -> Option<Exemption> {
        let docstring = self.context.docstring;
        if self.documented.statements.iter().any(|other| other.value != statement.value)
            && !self.has_plain_conflict()
        {
            return Some(Exemption::ReflowedEntries);
        }
        let is_sentinel = match &self.actual.value {
            Literal::Text(text) if text.is_empty() => {
                matches!(statement.value, Literal::Number(_) | Literal::Bool(_))
            }
            Literal::Text(text) => self.is_sentinel(text),
            Literal::Name(name) => self.is_sentinel(name.rsplit('.').next().unwrap_or(name)),
            Literal::Number(number) => *number == -1.0 && !matches!(statement.value, Literal::Number(..=1.0)),
            _ => false,
        };
        if is_sentinel {
            return Some(Exemption::Sentinel);
        }
        let flow = trace();
        let is_flag = matches!((&statement.value, &self.actual.value), (Literal::Bool(_), Literal::Bool(_)));
        let is_documented = |constant: &Constant| match (convert_constant(constant), &statement.value) {
            (Some(Literal::Text(text)), Literal::Name(name)) => text == *name,
            (Some(Literal::Number(number)), Literal::Text(_)) => {
                strip_quotes(docstring.slice_text(&statement.range)).parse() == Ok(number)
            }
            (value, documented) => value.as_ref() == Some(documented),
        };
        let is_substitute =
            |substitute: &Option<Constant>| substitute.as_ref().map_or(!is_flag, is_documented);
        // Many unrelated values are 0, 1 or a flag.
        let is_distinctive =
            !matches!(statement.value, Literal::Bool(_) | Literal::None | Literal::Number(0.0 | 1.0));
        (flow.substitutes.iter().any(is_substitute)
            || is_distinctive && flow.related_constants.iter().any(is_documented))
        .then_some(Exemption::Substituted)
    }

    /// Whether two statements are in the same entry for certain, and neither has a condition.
    fn has_plain_conflict(&self) -> bool {
        let [first, second] = self.documented.statements.as_slice() else { return false };
        let between = self
            .context
            .docstring
            .value
            .get_text()
            .get(first.range.end.max(self.entry.description.start)..second.range.start);
        let is_plain = |text: &str| {
            !text.contains("):")
                && !split_words(text).any(|word| word.eq_ignore_ascii_case("if") || word == "for")
        };
        first.range.end <= self.entry.description.start
            && std::mem::discriminant(&first.value) == std::mem::discriminant(&second.value)
            || between.is_none_or(is_plain)
    }

    /// A word such as "auto" is a real choice where the documented type lists it.
    fn is_sentinel(&self, text: &str) -> bool {
        let choices =
            self.entry.documented_type.as_ref().map_or("", |range| self.context.docstring.slice_text(range));
        text.starts_with(['_', '<']) && text.len() > 2
            || TABLES.sentinels.contains(text) && !split_words(choices).any(|word| word == text)
    }

    fn create_diagnostic(&self, statement: &DocumentedDefault, default: Span) -> Diagnostic {
        // The description of a pydantic field has no name in its text.
        let name = match self.entry.name.is_empty() {
            true => self.parameter.get_name().into(),
            false => self.context.docstring.decode_name(&self.entry.name),
        };
        let documented = self
            .context
            .docstring
            .slice_text(&statement.range)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let message = format!("the default of `{name}` is `{}`, not `{documented}`", self.actual.source_text);
        let diagnostic =
            self.context.create_diagnostic(Rule::DefaultMismatch, &statement.range, Some(&name), message);
        diagnostic.with_related(self.parameter.owner.module.get_source(), default, "the default")
    }

    fn find_code_reason(&self, statement: &DocumentedDefault, flow: &ValueFlow) -> Option<DefaultFixReason> {
        let constant = self.actual.constant.as_ref();
        if self.actual.is_named || constant.is_none() {
            return Some(DefaultFixReason::Named);
        }
        if matches!(statement.value, Literal::Name(_)) {
            return Some(DefaultFixReason::Unquoted);
        }
        if self.actual.source_text.contains(['%', '{', '}', '$']) {
            return Some(DefaultFixReason::Template);
        }
        if self.entry.is_ambiguous {
            return Some(DefaultFixReason::AmbiguousEntry);
        }
        if flow.is_transformed
            || flow.is_reassigned && constant?.is_placeholder()
            || !flow.substitutes.is_empty()
        {
            return Some(DefaultFixReason::Replaced);
        }
        let may_be_placeholder = match constant? {
            Constant::Str(text) => text.is_empty(),
            // `0.0` is a weight or a probability far more often than it is "not given".
            Constant::Bool(_) | Constant::Float(0.0) => false,
            constant => {
                constant.is_placeholder() && (flow.reaches_unknown_code || self.parameter.owner.is_class())
            }
        };
        may_be_placeholder.then_some(DefaultFixReason::Placeholder)
    }

    fn create_fix(
        &self,
        wrong: &[&DocumentedDefault],
        find_reason: impl FnOnce() -> Option<DefaultFixReason>,
    ) -> Option<Fix> {
        let docstring = self.context.docstring;
        // "If True (default)" needs its marker moved, not its value changed.
        if wrong.iter().any(|statement| statement.context == DefaultContext::MarkedCase) {
            return None;
        }
        let replace = |statement: &&DocumentedDefault| {
            docstring.value.edit(
                statement.range.clone(),
                &self.actual.format_like(docstring.slice_text(&statement.range), &statement.value),
            )
        };
        let edits: Vec<_> = wrong.iter().map(replace).collect::<Option<_>>()?;
        let title = format!("State the default as `{}`", self.actual.source_text);
        Some(
            match docstring.find_default_dependence(
                self.entry,
                &self.documented,
                wrong[0],
                &self.actual.value,
            ) {
                Some(dependence) => Fix::new_unsafe(title, dependence, edits),
                None => Fix::new(title, find_reason(), edits),
            },
        )
    }
}

pub(super) fn strip_quotes(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

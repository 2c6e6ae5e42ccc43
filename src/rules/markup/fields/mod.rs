//! Sphinx fields that docutils does not read as fields, or reads with the wrong name.

mod punctuation;
mod reflow;

use self::punctuation::FieldLine;
pub(super) use self::reflow::check_reflowed_field;
use super::checker::{Checker, LineContext, get_leading_name};
use super::defect::{Defect, Reason, replace_range};
use super::line_marker::parse_field_name;
use super::titles::find_near_spelling;

const COMMON_FIELDS: [&str; 7] = ["param", "returns", "return", "rtype", "raises", "type", "keyword"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum FieldKind {
    /// Takes a name, after an optional type.
    Parameter,
    /// Takes a name, except in the docstring of an attribute.
    Type,
    Raises,
    /// Takes no argument.
    Result,
}

fn classify_field(word: &str) -> Option<FieldKind> {
    Some(match word {
        "param" | "parameter" | "arg" | "argument" | "keyword" | "kwarg" | "ivar" | "cvar" => {
            FieldKind::Parameter
        }
        "type" | "vartype" | "paramtype" => FieldKind::Type,
        "raises" | "raise" => FieldKind::Raises,
        "return" | "returns" | "rtype" | "yield" | "yields" => FieldKind::Result,
        _ => return None,
    })
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_lowercase).count())
}

/// Whether `line` starts with a field that Sphinx gives a meaning.
pub(super) fn is_known_field(line: &str) -> bool {
    line.strip_prefix(':').is_some_and(|rest| classify_field(split_word(rest).0).is_some())
}

fn parse_parameter_name(line: &str) -> Option<&str> {
    line.starts_with(":param ").then(|| parse_field_name(line)?.rsplit(' ').next())?
}

/// Whether `line` is the `:param` field of a parameter of the definition.
pub(super) fn names_own_parameter(checker: &Checker<'_, '_>, line: &str) -> bool {
    parse_parameter_name(line).is_some_and(|name| checker.has_parameter(name))
}

/// Whether `line` is the `:param` field of a parameter that has no other entry.
pub(super) fn names_parameter(checker: &Checker<'_, '_>, line: &str) -> bool {
    parse_parameter_name(line).is_some_and(|name| checker.has_parameter(name) && !checker.is_documented(name))
        && !checker.docstring.unparsed_lines.is_empty()
}

/// A parameter name with its stars, and the text after it.
fn split_name(text: &str) -> (&str, &str) {
    let unstarred = text.trim_start_matches(['*', '\\']);
    text.split_at(text.len() - unstarred.len() + get_leading_name(unstarred).len())
}

/// A marker that is spelled wrongly.
struct MalformedField<'a> {
    problem: &'static str,
    /// The parts of the right marker; `argument` may be empty.
    word: &'a str,
    argument: &'a str,
    /// The rest of the line.
    body: &'a str,
    unsafe_reason: Option<Reason>,
}

pub(super) fn check_field(checker: &mut Checker<'_, '_>, current: &LineContext<'_>) {
    let line = current.line;
    let Some(field) = find_malformed_field(checker, current).filter(|_| line.start >= checker.covered_end)
    else {
        return;
    };
    if !checker.is_prose(line.start) {
        return;
    }
    let MalformedField { problem, word, argument, body, unsafe_reason } = field;
    let argument = argument.replacen(": ", " ", 1);
    let marker = if argument.is_empty() { format!(":{word}:") } else { format!(":{word} {argument}:") };
    let body = body.trim_start();
    let range = line.start..line.get_end() - body.len();
    // A field is recognized only at the start of a block, and ends at a line that is not indented.
    let indent = checker.get_indent(&line);
    let starts_block = current.get_line_above().is_none_or(|above| {
        above.indent > indent || above.text.starts_with(':') && checker.get_indent(&above) == indent
    });
    let is_terminated =
        current.get_line_below().is_none_or(|below| below.indent > indent || below.text.starts_with(':'));
    let introduces_literal_block = line.text.ends_with("::")
        && current.rest.peek().is_some_and(|next| next.follows_blank && next.indent > indent);
    let is_regular = starts_block && is_terminated && !introduces_literal_block;
    let reason = unsafe_reason.or((!is_regular).then_some(Reason::IrregularBlock));
    let edit = replace_range(range.clone(), format!("{marker}{}", if body.is_empty() { "" } else { " " }));
    let marker_range = range.start..range.start + checker.text[range].trim_end().len();
    let defect = Defect::in_section(marker_range, format!("the field `{marker}` {problem}"));
    checker.report(defect.with_misparsed_range(line.get_range()).with_fix(
        format!("Write `{marker}`"),
        reason,
        [edit],
    ));
}

fn find_malformed_field<'a>(
    checker: &Checker<'_, '_>,
    current: &LineContext<'a>,
) -> Option<MalformedField<'a>> {
    let text = current.line.text;
    let unmarked = text.trim_start_matches([':', ' ']);
    let leader = &text[..text.len() - unmarked.len()];
    let (word, rest) = split_word(unmarked);
    let Some(kind) = classify_field(word) else {
        return (leader == ":").then(|| {
            find_joined_name(checker, unmarked).or_else(|| find_misspelled_field(checker, word, rest))
        })?;
    };
    if leader == ":" {
        return FieldLine { text, kind, word, rest }.find_punctuation_error(checker);
    }
    let (argument, body) = match rest.split_once(':') {
        Some((argument, body)) if argument.is_empty() || argument.starts_with(' ') => (argument.trim(), body),
        None if !leader.is_empty() && rest.is_empty() => ("", ""),
        _ => return None,
    };
    let is_beside_field = || {
        [current.get_line_above(), current.get_line_below()]
            .into_iter()
            .flatten()
            .any(|other| other.indent == current.line.indent && is_known_field(other.text))
    };
    let is_field = match kind {
        FieldKind::Parameter | FieldKind::Type => {
            checker.has_parameter(argument.rsplit(' ').next()?)
                && (!leader.is_empty() || word == "param" || is_beside_field())
        }
        FieldKind::Raises | FieldKind::Result => {
            !argument.contains(' ') && (!leader.is_empty() || is_beside_field())
        }
    };
    let problem = if leader.is_empty() {
        "lacks its leading colon"
    } else {
        "must start with one colon, directly before its name"
    };
    // A wrapped description may start a line with "return code:" or "argument size:".
    let is_phrase = kind == FieldKind::Result && !argument.is_empty()
        || matches!(word, "argument" | "keyword" | "parameter");
    let unsafe_reason = (is_field && leader.is_empty() && (is_phrase || !is_beside_field()))
        .then_some(Reason::IrregularBlock);
    is_field.then_some(MalformedField { problem, word, argument, body, unsafe_reason })
}

/// `:paramsize:`, given the text after the first colon.
fn find_joined_name<'a>(checker: &Checker<'_, '_>, unmarked: &'a str) -> Option<MalformedField<'a>> {
    let (argument, body) = unmarked.strip_prefix("param")?.split_once(':')?;
    let problem = "lacks the space before its name";
    let unsafe_reason = Some(Reason::AmbiguousWordBoundary);
    checker.has_parameter(argument).then_some(MalformedField {
        problem,
        word: "param",
        argument,
        body,
        unsafe_reason,
    })
}

/// `:parm x:` and `:retruns:`.
fn find_misspelled_field<'a>(
    checker: &Checker<'_, '_>,
    word: &'a str,
    rest: &'a str,
) -> Option<MalformedField<'a>> {
    let (argument, body) = rest.split_once(':').filter(|(_, body)| !body.starts_with('`'))?;
    let intended = find_near_spelling(word, &COMMON_FIELDS)?;
    let argument = argument.trim();
    let is_field = match classify_field(intended)? {
        FieldKind::Parameter | FieldKind::Type => checker.has_parameter(argument.rsplit(' ').next()?),
        FieldKind::Raises => !argument.is_empty(),
        FieldKind::Result => argument.is_empty(),
    };
    is_field.then_some(MalformedField {
        problem: "is misspelled",
        word: intended,
        argument,
        body,
        unsafe_reason: Some(Reason::ChangedWord),
    })
}

//! Sphinx roles with a lost, extra or misplaced colon, space or backtick.

use std::ops::Range;

use super::checker::{Checker, get_leading_name, get_trailing_word};
use super::defect::{Defect, Reason, insert_text, replace_range};
use super::line_marker::parse_field_name;
use crate::docstring::markup::{Inline, Language};

/// Bounds the search for the start of a role's line.
const MAX_FIELD_MARKER_BYTES: usize = 120;

/// After any other word, a role's name may be the noun of a phrase, as in "the git ref:`main`".
const ROLE_INTRODUCERS: [&str; 30] = [
    "a", "also", "an", "and", "are", "as", "at", "be", "by", "call", "calling", "calls", "for", "from", "in",
    "into", "is", "like", "of", "on", "or", "return", "returns", "see", "the", "to", "use", "using", "via",
    "with",
];

fn is_python_role(name: &str) -> bool {
    matches!(name, "class" | "func" | "meth" | "attr" | "mod" | "exc" | "obj" | "data" | "const")
}

fn is_known_role(name: &str) -> bool {
    is_python_role(name)
        || matches!(
            name,
            "ref" | "doc" | "math" | "term" | "code" | "envvar" | "pep" | "rfc" | "doi" | "samp" | "cite"
        )
}

/// The role that an undefined name is commonly written for.
fn find_intended_role(name: &str) -> Option<&'static str> {
    Some(match name {
        "method" | "methd" | "metho" | "mehod" | "met" => "meth",
        "function" | "fun" | "funct" | "fucn" | "fnuc" => "func",
        "clas" | "calss" | "classs" | "cls" | "clsas" | "lass" => "class",
        "attribute" | "atr" | "att" | "attrs" => "attr",
        "module" => "mod",
        "exception" => "exc",
        "maths" | "mat" | "mtah" => "math",
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RoleError {
    MissingLeadingColon,
    /// Any other wrong character before or after the name.
    Punctuation,
    DoubleBackticks,
    UnknownName(&'static str),
}

/// A role marker that is spelled wrongly.
pub(super) struct MalformedRole {
    error: RoleError,
    /// Up to the opening backticks.
    marker: Range<usize>,
    /// With the `py:` domain, if it is written.
    name: Range<usize>,
}

/// The malformed marker before the `backtick_count` backticks at `opener`.
pub(super) fn find_malformed_role(text: &str, opener: usize, backtick_count: usize) -> Option<MalformedRole> {
    let before_gap = text[..opener].trim_end_matches([':', ';', ' ', '\n', '~']);
    let (word, gap) = (get_trailing_word(before_gap), &text[before_gap.len()..opener]);
    let intended_name = if gap == ":" { find_intended_role(word) } else { None };
    if !is_known_role(word) && intended_name.is_none() || gap.contains("\n\n") {
        return None;
    }
    let head = &before_gap[..before_gap.len() - word.len()];
    let head = head.strip_suffix("py:").filter(|head| get_trailing_word(head).is_empty()).unwrap_or(head);
    let is_word_boundary = |text: &str| text.is_empty() || text.ends_with([' ', '\n', '\t', '(', '[']);
    let leader = ["::", ":", ": ", ";", ""]
        .into_iter()
        .find(|leader| head.strip_suffix(leader).is_some_and(is_word_boundary))?;
    let error = match (leader, gap, intended_name) {
        (":", ":", Some(name)) => RoleError::UnknownName(name),
        (_, _, Some(_)) => return None,
        (":", ":", _) if backtick_count == 2 => RoleError::DoubleBackticks,
        (":", ":", _) => return None,
        // NumPy's `name : class:`X`` has a colon of its own.
        ("" | ": ", ":", _) if backtick_count == 1 => RoleError::MissingLeadingColon,
        (":", _, _) | ("::" | ";", ":", _) if backtick_count == 1 => RoleError::Punctuation,
        _ => return None,
    };
    let start = if leader == ": " { head.len() } else { head.len() - leader.len() };
    Some(MalformedRole { error, marker: start..opener, name: head.len()..before_gap.len() })
}

/// Why a marker that looks like a malformed role is something else.
enum Exemption {
    /// `:class: `x`` in a list of fields or options.
    FieldName,
    /// ``func:`callable` `` as the entry of the parameter `func`.
    ParameterName,
    /// `:param func:`f``, which the check of fields reports.
    FieldArgument,
    /// `the following code:`x``.
    OrdinaryWord,
}

fn find_exemption(checker: &Checker<'_, '_>, role: &MalformedRole) -> Option<Exemption> {
    let text = checker.text;
    let window = &text[text.ceil_char_boundary(role.marker.start.saturating_sub(MAX_FIELD_MARKER_BYTES))
        ..role.marker.start];
    let (above, line_prefix) = window.rsplit_once('\n').unwrap_or(("", window));
    let line_prefix = line_prefix.trim_start();
    if line_prefix.is_empty()
        && text[role.name.end..].starts_with(':')
        && checker.has_parameter(&text[role.name.clone()])
    {
        return Some(Exemption::ParameterName);
    }
    if line_prefix.is_empty() && text[role.name.end..].starts_with(": ") {
        let below = text[role.marker.end..].lines().nth(1);
        let mut neighbours = [above.rsplit('\n').next(), below].into_iter().flatten();
        return neighbours
            .any(|line| parse_field_name(line.trim()).is_some())
            .then_some(Exemption::FieldName);
    }
    if role.error != RoleError::MissingLeadingColon {
        return None;
    }
    if line_prefix.strip_prefix(':').is_some_and(|rest| !rest.contains(':')) {
        return Some(Exemption::FieldArgument);
    }
    let is_role = match &text[role.name.clone()] {
        "code" | "data" | "doc" | "term" => {
            checker.get_language() == Language::RestructuredText && line_prefix.is_empty()
        }
        _ => checker.get_language() != Language::Markdown,
    };
    (!is_role).then_some(Exemption::OrdinaryWord)
}

/// Reports a malformed marker before the code span `inline`, and returns whether there is one.
pub(super) fn check_role(checker: &mut Checker<'_, '_>, inline: &Inline, backtick_count: usize) -> bool {
    let text = checker.text;
    let Some(role) = find_malformed_role(text, inline.content.start - backtick_count, backtick_count) else {
        return false;
    };
    if find_exemption(checker, &role).is_some() || !checker.is_prose(inline.range.start) {
        return false;
    }
    let (name, range) = (&text[role.name.clone()], role.marker.start..inline.range.end);
    let tilde = if text[role.marker.clone()].contains('~') { "~" } else { "" };
    // The colon may have been typed after the backtick.
    let target = &text[inline.content.clone()];
    let has_moved_colon = target.starts_with(':') && !text[role.name.end..role.marker.end].contains(':');
    let target_start = inline.content.start + usize::from(has_moved_colon);
    let marker_edit = replace_range(role.marker.start..target_start, format!(":{name}:`{tilde}"));
    let title = format!("Write `:{name}:` directly before the backtick");
    let is_closed = super::code_spans::is_end_boundary(text, inline.range.end);
    let defect = match role.error {
        RoleError::MissingLeadingColon => {
            let previous_word = get_trailing_word(text[..role.marker.start].trim_end());
            let is_introduced = previous_word.is_empty()
                || ROLE_INTRODUCERS.iter().any(|word| word.eq_ignore_ascii_case(previous_word));
            let is_evident = is_introduced || name.starts_with("py:") || target.starts_with(['~', '.']);
            let is_expression = is_python_role(name) && target.contains(' ') && !target.ends_with('>');
            // A formatter may have wrapped the line after the leading colon.
            let follows_colon = text[..role.marker.start].trim_end().ends_with(" :");
            let is_ambiguous = !is_evident
                || is_expression
                || follows_colon
                || !is_closed
                || matches!(name, "code" | "data" | "doc" | "term");
            Defect::in_markup(range, format!("the role `{name}` lacks its leading colon")).with_fix(
                "Insert the colon",
                is_ambiguous.then_some(Reason::AmbiguousRole),
                [insert_text(role.marker.start, ":")],
            )
        }
        RoleError::Punctuation => {
            // Joining two lines would move the second one's text out of its block.
            let is_ambiguous = !is_closed || text[role.marker].contains('\n');
            let message = format!("the role is rendered as text: `:{name}:` must touch the backtick");
            Defect::in_markup(range, message).with_fix(
                title,
                is_ambiguous.then_some(Reason::AmbiguousRole),
                [marker_edit],
            )
        }
        RoleError::DoubleBackticks => {
            let edits = [marker_edit, replace_range(inline.content.end..inline.range.end, "`")];
            let is_ambiguous = !is_closed || text[inline.content.clone()].contains('`');
            Defect::in_markup(range, format!("the role `{name}` takes single backticks")).with_fix(
                "Use single backticks",
                is_ambiguous.then_some(Reason::AmbiguousDelimiter),
                edits,
            )
        }
        RoleError::UnknownName(intended) => {
            let word = role.name.end - get_trailing_word(name).len()..role.name.end;
            Defect::in_markup(range, format!("Sphinx has no role `{name}`; did you mean `{intended}`?"))
                .with_fix(
                    format!("Rename to `{intended}`"),
                    Reason::ChangedWord,
                    [replace_range(word, intended)],
                )
        }
    };
    checker.report(defect);
    true
}

/// The length of the `:class:` or `:py:class:` that `text` starts with.
pub(super) fn measure_python_role_marker(text: &str) -> Option<usize> {
    let named = text.strip_prefix(":py:").or_else(|| text.strip_prefix(':'))?;
    let name_length = named.bytes().take_while(u8::is_ascii_lowercase).count();
    let is_role = is_python_role(&named[..name_length]) && named[name_length..].starts_with(':');
    is_role.then_some(text.len() - named.len() + name_length + 1)
}

/// Reports `:class:Row` and `:class:'Row'`, given the offset of a colon.
pub(super) fn check_role_without_backticks(checker: &mut Checker<'_, '_>, colon: usize) {
    let text = checker.text;
    let Some(start) = measure_python_role_marker(&text[colon..]).map(|length| colon + length) else { return };
    let unquoted = text[start..].strip_prefix(['\'', '"']).unwrap_or(&text[start..]);
    let name = get_leading_name(unquoted.strip_prefix('~').unwrap_or(unquoted));
    let quote_length = text.len() - start - unquoted.len();
    let target = &unquoted[..usize::from(unquoted.starts_with('~')) + name.len()];
    let after_target = &unquoted[target.len()..];
    let is_delimited = if quote_length > 0 {
        after_target.starts_with(['\'', '"'])
    } else {
        !after_target.starts_with(['`', ':'])
    };
    if name.is_empty()
        || !is_delimited
        || !super::code_spans::is_start_boundary(text, colon)
        || !checker.is_plain_text(colon)
    {
        return;
    }
    let end = start + target.len() + 2 * quote_length;
    let defect =
        Defect::in_markup(colon..end, format!("the target of `{}` has no backticks", &text[colon..start]));
    checker.report(defect.with_fix(
        "Add backticks",
        Reason::InferredTarget,
        [replace_range(start..end, format!("`{target}`"))],
    ));
}

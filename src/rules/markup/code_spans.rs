//! Inline markup whose delimiters are paired, but placed so that it is not recognized.

use super::checker::{Checker, get_leading_name, get_trailing_word};
use super::defect::{Defect, Reason, insert_text, replace_range};
use super::{links, roles, unpaired_backticks};
use crate::docstring::markup::{BacktickRun, Inline, InlineKind, Language, LinkStyle};
use crate::source::measure_run;

/// Endings that are attached to a name on purpose, as in "the `k`th power".
const INFLECTIONS: [&str; 9] = ["s", "es", "th", "st", "nd", "rd", "d", "ed", "ing"];

/// Whether docutils lets inline markup start at `offset`.
pub(super) fn is_start_boundary(text: &str, offset: usize) -> bool {
    text[..offset].chars().next_back().is_none_or(|previous| match previous {
        '-' | ':' | '/' | '\'' | '"' | '<' | '(' | '[' | '{' => true,
        _ => previous.is_whitespace() || !previous.is_ascii() && !previous.is_alphanumeric(),
    })
}

/// Whether docutils lets inline markup end at `offset`.
pub(super) fn is_end_boundary(text: &str, offset: usize) -> bool {
    text[offset..].chars().next().is_none_or(|next| match next {
        '-' | '.' | ',' | ':' | ';' | '!' | '?' | '\\' | '/' | '\'' | '"' | ')' | ']' | '}' | '>' => true,
        _ => next.is_whitespace() || !next.is_ascii() && !next.is_alphanumeric(),
    })
}

/// False if all backticks delimit one-line spans that no check can object to.
pub(super) fn has_suspect_backticks(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut offset = 0;
    while let Some(opener) = BacktickRun::find(bytes, offset) {
        let length = measure_run(&bytes[opener.end..], |lanes| !lanes.is_any_of(b"`\n"));
        let closer = BacktickRun::read(bytes, opener.end + length);
        let backtick_count = opener.count_backticks();
        if closer.count_backticks() != backtick_count || backtick_count > 2 {
            return true;
        }
        let content = &bytes[opener.end..closer.start];
        let has_plain_content = match content {
            [b' ' | b'\t' | b':', ..] | [.., b' ' | b'\t' | b'>' | b'_' | b'[' | b':'] => false,
            [.., b']'] => !bytes[..opener.start].ends_with(b"["),
            _ => true,
        };
        let is_plain = has_plain_content
            && is_start_boundary(text, opener.start)
            && is_end_boundary(text, closer.end)
            && !is_after_joined_role(text, opener.start)
            && roles::find_malformed_role(text, opener.start, backtick_count).is_none();
        if !is_plain {
            return true;
        }
        offset = closer.end;
    }
    false
}

/// Whether the backtick at `opener` follows a role marker that does not start at a word boundary.
fn is_after_joined_role(text: &str, opener: usize) -> bool {
    let Some(named) = text[..opener].strip_suffix(':') else { return false };
    let head = &named[..named.len() - get_trailing_word(named).len()];
    head.strip_suffix(":py:")
        .or_else(|| head.strip_suffix(':'))
        .is_some_and(|head| !is_start_boundary(text, head.len()))
}

pub(super) fn check_inlines(checker: &mut Checker<'_, '_>) {
    let markup = checker.get_markup();
    // After a lost backtick the pairs of a paragraph are a guess, so its later items are not checked.
    let mut checked_end = 0;
    for inline in &markup.inlines {
        if inline.range.start < checked_end {
            continue;
        }

        let bracket_defect = links::find_bracketed_code_defect(checker.text, inline.range.start);
        let defect = match inline.kind {
            _ if bracket_defect.is_some() => bracket_defect,
            InlineKind::UnmatchedBackticks => unpaired_backticks::find_unmatched_defect(checker, inline),
            InlineKind::MismatchedBackticks => unpaired_backticks::find_mismatch_defect(checker, inline),
            InlineKind::Role { .. } if roles::check_role(checker, inline, 1) => None,
            InlineKind::Code { backtick_count: count @ 1..=2 }
                if roles::check_role(checker, inline, count) =>
            {
                None
            }
            InlineKind::Role { .. } => find_boundary_defect(checker, inline),
            InlineKind::Code { backtick_count: 1..=2 } => links::find_hyperlink_defect(checker, inline)
                .or_else(|| find_role_in_backticks(checker, inline))
                .or_else(|| find_boundary_defect(checker, inline)),
            InlineKind::Link { style: LinkStyle::RestructuredText, .. } => {
                let closer = checker.text[..inline.range.end].trim_end_matches('_').len() - 1;
                let link = Inline { content: inline.range.start + 1..closer, ..inline.clone() };
                links::find_hyperlink_defect(checker, &link).or_else(|| find_boundary_defect(checker, &link))
            }

            InlineKind::Code { .. } | InlineKind::Link { .. } => None,
        };
        if let Some(defect) = defect.filter(|_| checker.is_prose(inline.range.start)) {
            let is_unpaired =
                matches!(inline.kind, InlineKind::UnmatchedBackticks | InlineKind::MismatchedBackticks);
            let line_length = is_unpaired
                .then(|| checker.text[defect.range.end..].find('\n').unwrap_or(checker.text.len()));
            checked_end = defect.range.end + line_length.unwrap_or(2);
            checker.report(defect);
        }
    }
}

/// `` `:class:Row` ``.
fn find_role_in_backticks(checker: &Checker<'_, '_>, inline: &Inline) -> Option<Defect> {
    let content = &checker.text[inline.content.clone()];
    let (marker, target) = content.split_at(roles::measure_python_role_marker(content)?);
    if target.trim().is_empty() || inline.content.start - inline.range.start != 1 {
        return None;
    }
    let replacement = replace_range(inline.range.clone(), format!("{marker}`{}`", target.trim()));
    let defect = Defect::in_markup(
        inline.range.clone(),
        format!("the role `{marker}` is inside the backticks of its target"),
    );
    Some(defect.with_fix("Move the role before the backtick", Reason::AmbiguousRole, [replacement]))
}

/// A span that breaks docutils' rules for the characters beside its delimiters.
fn find_boundary_defect(checker: &Checker<'_, '_>, inline: &Inline) -> Option<Defect> {
    let text = checker.text;
    let (range, content) = (inline.range.clone(), &text[inline.content.clone()]);
    let is_padded = content.trim().len() < content.len();
    // An underscore before the backtick makes an inline target.
    let is_start_valid = is_start_boundary(text, range.start) || text[..range.start].ends_with('_');
    let is_end_valid = is_end_boundary(text, range.end);
    if is_start_valid && is_end_valid && !is_padded || content.trim().is_empty() {
        return None;
    }
    let is_checked = match inline.kind {
        // Two quotations in TeX's style pair their backticks.
        InlineKind::Code { .. } if is_padded && unpaired_backticks::is_quotation(content) => false,
        InlineKind::Code { backtick_count: 1 } => checker.get_language().is_restructured_text(),
        InlineKind::Code { .. } => !content.contains('`') && checker.get_language().is_restructured_text(),
        _ => checker.get_language() != Language::Markdown,
    };
    if !is_checked {
        return None;
    }
    if is_padded {
        let leading_space = if is_start_valid { "" } else { " " };
        let trailing_space = if is_end_valid { "" } else { " " };
        let (opener, closer) =
            (&text[range.start..inline.content.start], &text[inline.content.end..range.end]);
        let replacement = [leading_space, opener, content.trim(), closer, trailing_space].concat();
        let is_unique = is_start_valid
            && is_end_valid
            && !content.contains('\n')
            && !content.trim().contains(' ')
            && content.len() - content.trim().len() == 1
            && !text[range.end..].split(char::is_whitespace).next().is_some_and(|rest| rest.contains('`'));
        let defect = Defect::in_markup(
            range.clone(),
            "the markup is not recognized, because whitespace is inside its backticks",
        );
        let reason = match &inline.kind {
            _ if !is_unique => Some(Reason::InferredSpanBoundary),
            InlineKind::Code { .. } => Some(Reason::MeaningfulWhitespace),
            // The space follows a title that is missing.
            _ if content.starts_with(" <") => Some(Reason::InferredTarget),
            InlineKind::Role { name }
                if matches!(&text[name.clone()], "code" | "kbd" | "literal" | "samp") =>
            {
                Some(Reason::MeaningfulWhitespace)
            }
            _ => content.trim_end().ends_with('\\').then_some(Reason::MeaningfulWhitespace),
        };
        return Some(defect.with_fix("Remove the whitespace", reason, [replace_range(range, replacement)]));
    }
    Some(create_joined_defect(text, range, is_start_valid, is_end_valid))
}

fn create_joined_defect(
    text: &str,
    range: std::ops::Range<usize>,
    is_start_valid: bool,
    is_end_valid: bool,
) -> Defect {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    // An escaped space separates the markup from its neighbour and is not rendered.
    let select_separator = |is_word: bool| if is_word { " " } else { "\\ " };
    let is_inflection = INFLECTIONS.contains(&get_leading_name(after));
    let is_word_before = before.ends_with(|last: char| last.is_ascii_alphanumeric() || ",.;".contains(last));
    let is_word_after = !is_inflection && after.starts_with(|first: char| first.is_ascii_alphanumeric());
    let edits = [
        (!is_start_valid).then(|| insert_text(range.start, select_separator(is_word_before))),
        (!is_end_valid).then(|| insert_text(range.end, select_separator(is_word_after))),
    ];
    let side = if is_end_valid { "before" } else { "after" };
    let title = if is_word_before && !is_start_valid || is_word_after {
        "Insert a space"
    } else {
        "Insert an escaped space"
    };
    let reason = (!is_start_valid || !is_inflection).then_some(Reason::AmbiguousWordBoundary);
    // `0.5 *b*s` is a product.
    let reason = reason.or(text[range.clone()].starts_with('*').then_some(Reason::PossibleLiteral));
    // Single backticks are also common where a project mixes in Markdown, which shows the backslash.
    let is_single = text[range.clone()].strip_prefix('`').is_some_and(|rest| !rest.starts_with('`'));
    let reason = reason.or(is_single.then_some(Reason::PossibleMarkdown));
    Defect::in_markup(range, format!("the markup is not recognized, because it touches the text {side} it"))
        .with_fix(title, reason, edits.into_iter().flatten())
}

/// Reports `*n*th` and `**Note**that`, given the offset of an asterisk.
pub(super) fn check_emphasis(checker: &mut Checker<'_, '_>, start: usize) {
    let text = checker.text;
    if !(start == 0 || text[..start].ends_with([' ', '\n'])) {
        return;
    }
    let delimiter = if text[start..].starts_with("**") { "**" } else { "*" };
    let content = &text[start + delimiter.len()..];
    let after_word =
        content.trim_start_matches(|character: char| character.is_alphabetic() || character == ':');
    let Some(after) = after_word.strip_prefix(delimiter) else { return };
    // Single asterisks between letters are usually a product.
    let is_joined = INFLECTIONS[..3].contains(&get_leading_name(after))
        || delimiter == "**" && after.starts_with(char::is_alphabetic);
    if is_joined
        && after_word.len() < content.len()
        && checker.is_plain_text(start)
        && checker.get_language().is_restructured_text()
    {
        checker.report(create_joined_defect(text, start..text.len() - after.len(), true, false));
    }
}

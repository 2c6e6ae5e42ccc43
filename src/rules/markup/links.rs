//! Links of reStructuredText and of Hugging Face's doc-builder that are rendered as text.

use super::checker::{Checker, get_leading_name};
use super::code_spans::{is_end_boundary, is_start_boundary};
use super::defect::{Defect, Reason, replace_range};
use crate::docstring::markup::{Inline, InlineKind, Language};

/// The longest docstring that is searched for the label of each broken link.
const MAX_SEARCHED_BYTES: usize = 10_000;

fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// Whether `label` names a page, unlike the start of `git clone <url>`, `GET <url>` or `Link: <url>`.
fn is_title(label: &str, url: &str) -> bool {
    let first_word = get_leading_name(label);
    let is_capitalized =
        first_word.starts_with(char::is_uppercase) && first_word.contains(char::is_lowercase);
    (is_capitalized
        || matches!(first_word, "docs" | "documentation" | "here" | "link" | "paper" | "the" | "this")
        || url.contains(label))
        && !label.ends_with([':', '='])
}

/// A misspelling of `` `label <url>`_ ``. The content of `inline` is all the text between the backticks.
pub(super) fn find_hyperlink_defect(checker: &Checker<'_, '_>, inline: &Inline) -> Option<Defect> {
    let text = checker.text;
    let content = &text[inline.content.clone()];
    let url_start = content.find("http").filter(|&start| is_url(&content[start..]))?;
    let (head, tail) = content.split_at(url_start);
    let label = head.trim_end().trim_end_matches('<');
    let url = tail.trim_end().trim_end_matches('_').trim_end().trim_end_matches('>');
    let has_both_brackets = head.ends_with('<') && tail[url.len()..].starts_with('>');
    let is_reference = matches!(inline.kind, InlineKind::Link { .. });
    if label.trim().is_empty()
        || url.contains(['<', '>'])
        || label.contains('<')
        || !is_reference && !has_both_brackets
    {
        return None;
    }
    let is_double = inline.content.start - inline.range.start > 1;
    let after = &text[inline.range.end..];
    let detached_suffix = [" __", " _", "__", "_"].into_iter().find(|suffix| {
        !is_reference && after.starts_with(suffix) && is_end_boundary(text, inline.range.end + suffix.len())
    });
    let message = match (is_reference, has_both_brackets) {
        (false, _)
            if is_double && detached_suffix.is_none() || checker.get_language() == Language::Markdown =>
        {
            return None;
        }
        (false, _) if is_double => "a link takes single backticks",
        (false, _) => "the link lacks the underscore directly after its closing backtick",
        (true, false) => "the URL of the link is not enclosed in `<` and `>`",
        (true, true) if !label.ends_with(char::is_whitespace) => "the link lacks the space before `<`",
        (true, true) if !tail.ends_with('>') => "the link has text between `>` and its closing backtick",
        (true, true) => return None,
    };
    let range = inline.range.start..inline.range.end + detached_suffix.map_or(0, str::len);
    let separator = if label.ends_with(char::is_whitespace) { "" } else { " " };
    // One underscore makes the label a target name, which must be unique; two do not.
    let is_label_unique =
        || text.len() <= MAX_SEARCHED_BYTES && text.matches(label).count() == 1 && label.trim() != "here";
    let suffix = match detached_suffix {
        Some(suffix) => suffix.trim(),
        None if is_reference => &text[inline.content.end + 1..inline.range.end],
        None if is_label_unique() => "_",
        None => "__",
    };
    let replacement = format!("`{}{separator}<{url}>`{suffix}", label.trim_start());
    let is_unique =
        has_both_brackets && is_start_boundary(text, range.start) && is_end_boundary(text, range.end);
    let may_be_code = !is_reference && detached_suffix.is_none() && !is_title(label.trim(), url);
    let reason =
        (!is_unique).then_some(Reason::InferredTarget).or(may_be_code.then_some(Reason::PossibleLiteral));
    Some(Defect::in_markup(range.clone(), message).with_fix(
        "Rewrite the link",
        reason,
        [replace_range(range, replacement)],
    ))
}

/// A misspelling of ``[`name`]`` that starts at the backtick `opener`: `` `[`name`]` `` or ``[`name]` ``.
pub(super) fn find_bracketed_code_defect(text: &str, opener: usize) -> Option<Defect> {
    let find_defect = |start: usize, prefix: &str, suffix: &str| {
        let inner = text[start..].strip_prefix(prefix)?;
        let undecorated = inner.strip_prefix('~').unwrap_or(inner);
        let name_length = Some(get_leading_name(undecorated).len()).filter(|&length| length > 0)?;
        let after =
            undecorated[name_length..].strip_prefix(suffix).filter(|after| !after.starts_with(']'))?;
        let (range, name) =
            (start..text.len() - after.len(), &inner[..inner.len() - after.len() - suffix.len()]);
        let defect = Defect::in_markup(
            range.clone(),
            format!("the link to `{name}` has a backtick outside its brackets"),
        );
        // `[`index`]` is also two brackets in code spans, around a word.
        let is_word = prefix.starts_with('`') && name.chars().all(char::is_lowercase);
        Some(defect.with_fix(
            "Put the backticks inside the brackets",
            is_word.then_some(Reason::PossibleLiteral),
            [replace_range(range, format!("[`{name}`]"))],
        ))
    };
    find_defect(opener, "`[`", "`]`")
        .or_else(|| find_defect(text[..opener].strip_suffix('[')?.len(), "[`", "]`"))
}

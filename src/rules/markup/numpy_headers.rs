//! NumPy section headers that numpydoc or napoleon does not recognize.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::checker::{Checker, LineContext, get_trailing_word};
use super::defect::{Defect, Reason, insert_text, replace_range};
use super::line_marker::is_placeholder;
use super::titles::{find_intended_title, is_structured_title};
use crate::diagnostic::Confidence;
use crate::docstring::lines::Line;
use crate::docstring::markup::Language;
use crate::docstring::{Section, SectionKind, Style};

/// Bounds a search that each header repeats.
const MAX_SEARCHED_SECTIONS: usize = 16;

/// click does not wrap the paragraph after this line.
const CLICK_MARKER: &str = "\x08";

/// The end of a title such as `Parameters`, and an underline on the same line.
static REFLOWED_UNDERLINE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("s ---"));

/// Whether `line` is drawn as an underline, valid or not.
fn is_rule_line(line: &Line<'_>) -> bool {
    line.is_underline()
        || line.text.starts_with(['-', '–', '—'])
            && line.text.chars().all(|character| "-–—_= ".contains(character))
}

pub(super) fn check_header(checker: &mut Checker<'_, '_>, current: &LineContext<'_>) {
    let Some(next) = current.rest.peek().filter(|_| current.line.start >= checker.covered_end) else {
        return;
    };
    let title = Line { indent: checker.get_indent(&current.line), ..current.line };
    let defect = if is_rule_line(&next) {
        find_underlined_defect(checker, current, &title, &next)
    } else {
        find_missing_underline_defect(checker, current, &title, &next)
    };
    if let Some(defect) = defect.filter(|_| checker.is_prose(title.start)) {
        checker.covered_end = defect.misparsed_range.as_ref().map_or(checker.covered_end, |range| range.end);
        checker.report(defect);
    } else if next.is_underline()
        && !next.follows_blank
        && next.text.len() < title.text.len()
        && is_numpydoc_title(title.text)
        && checker.is_prose(title.start)
        && checker.get_language() != Language::Markdown
    {
        check_underline_length(checker, &title, &next);
    }
}

fn find_first_numpy_section<'c>(checker: &Checker<'c, '_>) -> Option<&'c Section> {
    checker
        .docstring
        .sections
        .iter()
        .take(MAX_SEARCHED_SECTIONS)
        .find(|section| section.style == Style::NumPy)
}

fn is_numpydoc_title(title: &str) -> bool {
    matches!(
        title,
        "Parameters"
            | "Other Parameters"
            | "Returns"
            | "Yields"
            | "Receives"
            | "Raises"
            | "Warns"
            | "Warnings"
            | "Attributes"
            | "Methods"
            | "See Also"
            | "Notes"
            | "References"
            | "Examples"
    )
}

/// A warning, since napoleon accepts the underline and docutils recovers from it.
pub(super) fn check_underline_length(checker: &mut Checker<'_, '_>, title: &Line<'_>, underline: &Line<'_>) {
    let missing_count = title.text.chars().count().saturating_sub(underline.text.len());
    // The line after `::` is the top border of a diagram.
    if missing_count > 0 && !title.text.ends_with("::") && !checker.is_reported(title.start) {
        let consequence = if is_numpydoc_title(title.text) {
            "numpydoc does not recognize the section"
        } else {
            "docutils warns about it"
        };
        let defect = Defect::in_section(
            underline.get_range(),
            format!("the underline is shorter than its title, so {consequence}"),
        );
        let edit = insert_text(underline.get_end(), underline.text[..1].repeat(missing_count));
        // Under a sentence or a formula, the line may be a separator, a fraction bar or part of a table.
        let is_title = !title.text.contains(['.', ',', '=', '|', '+', '*', '^'])
            && !title.text.contains("  ")
            && !title.text.contains(" - ")
            && !checker.text[underline.get_end()..].trim_start().starts_with(['|', '+']);
        // An overline must have the length of the underline.
        let has_overline =
            checker.text[..title.start].trim_end().ends_with(underline.text) && !title.follows_blank;
        let reason = (!is_title || has_overline).then_some(Reason::InferredLayout);
        checker.report(defect.with_confidence(Confidence::Low).with_fix(
            "Extend the underline",
            reason,
            [edit],
        ));
    }
}

fn find_underlined_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    title: &Line<'_>,
    underline: &Line<'_>,
) -> Option<Defect> {
    let name = title.text.trim_end_matches([':', ' ']);
    let header = title.start..underline.get_end();
    let create_defect =
        |message: String| Defect::in_section(title.get_range(), message).with_misparsed_range(header.clone());
    let rule = |name: &str| draw_underline(underline, name);
    if let Some(intended) = find_intended_title(name) {
        let edits = [
            replace_range(title.get_range(), intended),
            replace_range(underline.get_range(), rule(intended)),
        ];
        // Sphinx still renders a free-text section with an unknown title, but numpydoc drops it.
        return Some(
            create_defect(format!("`{name}` is not a section title; did you mean `{intended}`?"))
                .with_confidence(Confidence::low_if(!is_structured_title(intended)))
                .with_fix(format!("Rename to `{intended}`"), Reason::ChangedWord, edits),
        );
    }
    if name.len() < title.text.len() && SectionKind::from_title(name).is_some() {
        return Some(create_mixed_header_defect(checker, current, title, underline));
    }
    if !is_numpydoc_title(name) {
        return None;
    }
    if underline.follows_blank || !underline.is_underline() || underline.indent != title.indent {
        let problem = match underline {
            Line { follows_blank: true, .. } => "is separated from it by a blank line",
            _ if underline.is_underline() => "is not aligned with it",
            _ => "is not a run of hyphens",
        };
        let replacement = replace_range(
            title.get_end()..underline.get_end(),
            format!("\n{}{}", checker.format_indent(title.indent), rule(name)),
        );
        let is_title_misplaced = title.indent != checker.get_margin();
        let edits = match is_title_misplaced {
            true => checker.reindent_lines(title.get_range(), title.indent, underline.indent),
            false => vec![replacement],
        };
        let reason = find_body_reason(current, if is_title_misplaced { underline } else { title });
        return Some(create_defect(format!("the underline of `{name}` {problem}")).with_fix(
            "Rewrite the header",
            reason,
            edits,
        ));
    }
    find_misplaced_header_defect(checker, current, title, underline)
}

/// A title with both Google's colon and NumPy's underline, which the section parser still reads.
fn create_mixed_header_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    title: &Line<'_>,
    underline: &Line<'_>,
) -> Defect {
    let name = title.text.trim_end_matches([':', ' ']);
    let message = format!("the header `{name}` is not recognized: it has both a colon and an underline");
    let defect = Defect::in_section(title.get_range(), message);
    let name_end = title.start + name.len();
    if current
        .rest
        .take(2)
        .last()
        .is_some_and(|first| first.indent > title.indent && !first.text.contains(" : "))
    {
        // Among NumPy sections, a title without its underline would join the section before it.
        let is_numpy_section = |section: &Section| {
            section.style == Style::NumPy
                && checker.find_column(section.body.start) == checker.find_column(section.title.start)
        };
        let is_regular = title.indent == checker.get_margin()
            && !checker.is_beside_quotes(title)
            && !checker.docstring.sections.iter().take(MAX_SEARCHED_SECTIONS).any(is_numpy_section);
        let edit = replace_range(name_end..underline.get_end(), ":");
        return defect.with_fix(
            "Remove the underline",
            (!is_regular).then_some(Reason::IrregularBlock),
            [edit],
        );
    }
    let is_underline_valid = underline.is_underline() && underline.text.len() == name.len();
    let underline_edit =
        (!is_underline_valid).then(|| replace_range(underline.get_range(), draw_underline(underline, name)));
    let edits = [replace_range(name_end..title.get_end(), "")].into_iter().chain(underline_edit);
    defect.with_fix("Remove the colon", find_body_reason(current, title), edits)
}

/// An underline for `title`, in the style of `underline` if numpydoc accepts that.
fn draw_underline(underline: &Line<'_>, title: &str) -> String {
    if underline.text.starts_with('=') { "=" } else { "-" }.repeat(title.len())
}

/// `None` if the first line of the body is aligned with `header`.
fn find_body_reason(current: &LineContext<'_>, header: &Line<'_>) -> Option<Reason> {
    let mut rest = current.rest;
    let is_regular =
        current.get_line_above().is_none() && rest.nth(1).is_some_and(|first| first.indent == header.indent);
    (!is_regular).then_some(Reason::IrregularBlock)
}

fn find_misplaced_header_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    title: &Line<'_>,
    underline: &Line<'_>,
) -> Option<Defect> {
    let name = title.text;
    let mut rest = current.rest;
    let body_indent = rest.nth(1).map_or(title.indent, |first| first.indent);
    let first_section = find_first_numpy_section(checker)?;
    let expected_indent =
        checker.find_column(first_section.title.start).map(|indent| indent.min(body_indent));
    if let Some(expected) =
        expected_indent.filter(|&expected| expected < title.indent && expected == checker.get_margin())
    {
        // A nested definition, such as the body of `.. method::`, has its own sections.
        let is_nested = current.previous.is_some_and(|previous| previous.indent == title.indent)
            && body_indent == title.indent
            && !is_structured_title(name);
        let range = if body_indent < title.indent {
            title.start..underline.get_end()
        } else {
            current.find_block_range(title.indent - 1)
        };
        let defect = Defect::in_section(
            title.get_range(),
            format!("the header `{name}` is indented more than the other sections"),
        );
        let edits = checker.reindent_lines(range.clone(), title.indent, expected);
        return (!is_nested && !checker.has_escaped_line_break()).then(|| {
            defect.with_misparsed_range(range).with_fix("Dedent the section", Reason::InferredLayout, edits)
        });
    }
    let above = current
        .get_line_above()
        .filter(|above| !above.is_underline() && !is_placeholder(above.text) && above.text != CLICK_MARKER)?;
    let message = format!("no blank line precedes the header `{name}`, so numpydoc does not recognize it");
    let has_prose_among_entries = !checker.docstring.unparsed_lines.is_empty();
    let reason =
        (above.text.ends_with("::") || has_prose_among_entries || title.indent != checker.get_margin())
            .then_some(Reason::IrregularBlock);
    let defect = Defect::in_section(title.get_range(), message).with_confidence(Confidence::Low);
    (checker.get_language() != Language::Markdown)
        .then(|| defect.with_fix("Insert a blank line", reason, [checker.insert_blank_line(title)]))
}

/// `Parameters` directly above `name : type`.
fn find_missing_underline_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    title: &Line<'_>,
    next: &Line<'_>,
) -> Option<Defect> {
    if next.indent != title.indent
        || next.text.starts_with("--")
        || current.get_line_above().is_some()
        || !is_numpydoc_title(title.text)
    {
        return None;
    }
    let has_other_section = find_first_numpy_section(checker).is_some();
    let starts_with_entry = next.text.split_once(" : ").is_some_and(|(name, _)| checker.has_parameter(name));
    // A wrapped sentence may start with "Returns" or "Raises".
    if !(starts_with_entry || has_other_section && current.previous.is_some()) {
        return None;
    }
    let edit = insert_text(
        title.get_end(),
        format!("\n{}{}", checker.format_indent(title.indent), "-".repeat(title.text.len())),
    );
    let defect =
        Defect::in_section(title.get_range(), format!("the title `{}` lacks its underline", title.text));
    let reason =
        (!starts_with_entry || title.indent != checker.get_margin()).then_some(Reason::InferredLayout);
    let is_title_line =
        |line: &Line<'_>| line.indent <= title.indent && SectionKind::from_title(line.text).is_some();
    let end = current
        .rest
        .take_while(|line| !is_title_line(line))
        .last()
        .map_or(title.get_end(), |last| last.get_end());
    Some(defect.with_misparsed_range(title.start..end).with_fix("Insert the underline", reason, [edit]))
}

/// Reports `Parameters ---------- x : int`.
pub(super) fn check_reflowed_header(checker: &mut Checker<'_, '_>) {
    let text = checker.text;
    for end in REFLOWED_UNDERLINE.find_iter(text.as_bytes()).map(|offset| offset + 1) {
        let title = get_trailing_word(&text[..end]);
        let start = end - title.len();
        let underline_length = text[end + 1..].bytes().take_while(|&byte| byte == b'-').count();
        if is_numpydoc_title(title) && underline_length + 2 >= title.len() && checker.is_plain_text(start) {
            let message = format!(
                "the section `{title}` was reflowed into a paragraph: its underline is beside its title"
            );
            checker.report(
                Defect::in_section(start..end + 1 + underline_length, message)
                    .with_misparsed_range(start..text.len()),
            );
            return;
        }
    }
}

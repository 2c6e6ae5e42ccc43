//! Directives that are dropped as comments, rendered as text, or rejected.

use super::checker::{Checker, LineContext};
use super::defect::{Defect, Reason, insert_text, replace_range};
use super::line_marker::is_placeholder;
use super::titles::find_near_spelling;
use crate::docstring::Style;
use crate::docstring::lines::{Line, Lines};
use crate::docstring::markup::{
    Block, BlockKind, Directive, DirectiveContent, Language, classify_directive, is_directive_option,
};

/// The directives whose misspellings are reported. Short names have too many valid neighbours.
const COMMON_DIRECTIVES: [&str; 8] = [
    "versionadded",
    "versionchanged",
    "deprecated",
    "code-block",
    "seealso",
    "warning",
    "important",
    "attention",
];

/// Checks a line that starts with a dot.
pub(super) fn check_directive(checker: &mut Checker<'_, '_>, current: &LineContext<'_>) {
    let line = Line { indent: checker.get_indent(&current.line), ..current.line };
    let defect = match Directive::parse(checker.text, &line) {
        Some(directive) => find_marker_defect(checker, &directive, &line)
            .or_else(|| find_name_defect(checker, &directive))
            .or_else(|| find_content_defect(checker, &directive, &line, current.rest)),
        None => find_split_name_defect(&line),
    };
    let is_own_block = |block: &Block| {
        block.range.start == line.start && matches!(block.kind, BlockKind::Directive(_) | BlockKind::Comment)
    };
    if let Some(defect) =
        defect.filter(|_| checker.get_markup().find_block(line.start).is_some_and(is_own_block))
    {
        checker.report(defect);
    }
}

/// The line whose text starts at `start`, with its rendered indentation, and the lines after it.
fn read_first_line<'c>(checker: &Checker<'c, '_>, start: usize, indent: usize) -> (Line<'c>, Lines<'c>) {
    let mut lines = Lines::from_offset(checker.text, checker.text[..start].trim_ascii_end().len());
    let line =
        lines.next().unwrap_or(Line { text: &checker.text[start..], start, indent, follows_blank: false });
    (Line { indent: checker.get_indent(&line), ..line }, lines)
}

/// Whether blank lines, or other explicit markup, delimit the block that starts at `line`.
pub(super) fn is_block_delimited(checker: &Checker<'_, '_>, line: &Line<'_>) -> bool {
    let above = checker.text[..line.start].trim_end().rsplit('\n').next().unwrap_or("").trim();
    let is_start_delimited =
        line.follows_blank || above.is_empty() || above.starts_with("..") || above.ends_with("---");
    is_start_delimited && is_block_terminated(checker, line)
}

/// Whether a blank line, a dedent or other explicit markup follows the block that starts at `line`.
pub(super) fn is_block_terminated(checker: &Checker<'_, '_>, line: &Line<'_>) -> bool {
    let (line, mut rest) = read_first_line(checker, line.start, line.indent);
    rest.skip_deeper_than(line.indent);
    rest.peek()
        .is_none_or(|next| next.follows_blank || next.indent < line.indent || next.text.starts_with(".."))
}

fn find_marker_defect(checker: &Checker<'_, '_>, directive: &Directive, line: &Line<'_>) -> Option<Defect> {
    let text = checker.text;
    let (marker, name) = (directive.marker.clone(), &text[directive.name.clone()]);
    let (leader, colons) = (&text[marker.start..directive.name.start], &text[directive.name.end..marker.end]);
    let is_joined = marker.end == directive.argument.start && !directive.argument.is_empty();
    let is_dots_valid = leader.starts_with(".. ");
    let problem = match colons {
        _ if leader.trim_end() != ".." => "does not start with exactly two dots",
        _ if !is_dots_valid => "lacks the space after its dots",
        "::" | " ::" if is_joined => "lacks the space after its colons",
        "::" | " ::" => return None,

        _ => "does not end with exactly two colons",
    };
    let effect = if is_dots_valid { "dropped as a comment" } else { "rendered as text" };
    let (_, rest) = read_first_line(checker, line.start, line.indent);
    let argument = &text[directive.argument.clone()];
    // In `.. deprecated 1.2:` the colon is misplaced, and would stay in the version.
    let has_misplaced_colon =
        classify_directive(name) == Some(DirectiveContent::VersionNote) && argument.trim_end().ends_with(':');
    let is_regular = classify_directive(name).is_some()
        && !has_misplaced_colon
        && !is_among_entries(checker, line)
        && is_block_delimited(checker, line)
        && find_content_defect(checker, directive, line, rest).is_none();
    // Removing a colon is the usual way to disable a directive such as `include`.
    let may_be_comment = is_dots_valid
        && match classify_directive(name) {
            Some(DirectiveContent::VersionNote) => {
                !argument.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
            }
            Some(DirectiveContent::Code) => argument.contains(' '),
            Some(DirectiveContent::Admonition | DirectiveContent::Math) => false,
            _ => !is_joined,
        };
    let replacement =
        replace_range(marker.clone(), format!(".. {name}::{}", if is_joined { " " } else { "" }));
    let defect = Defect::in_markup(marker, format!("the directive `{name}` {problem}, so it is {effect}"));
    Some(defect.with_fix(
        format!("Write `.. {name}::`"),
        (!is_regular).then_some(Reason::IrregularBlock).or(may_be_comment.then_some(Reason::PossibleComment)),
        [replacement],
    ))
}

/// Whether napoleon and numpydoc read `line` as an entry of a NumPy section.
fn is_among_entries(checker: &Checker<'_, '_>, line: &Line<'_>) -> bool {
    let sections = &checker.docstring.sections;
    sections.get(sections.partition_point(|section| section.body.end <= line.start)).is_some_and(|section| {
        section.style == Style::NumPy
            && section.body.start <= line.start
            && !section.kind.is_free_text()
            && line.indent == checker.get_margin()
    })
}

fn find_name_defect(checker: &Checker<'_, '_>, directive: &Directive) -> Option<Defect> {
    let name = &checker.text[directive.name.clone()];
    let intended = match name {
        // Sphinx accepts `version-added` and its like as aliases.
        _ if classify_directive(name).is_some() || name.starts_with("version-") => return None,
        "notes" => "note",
        "warn" => "warning",
        "maths" => "math",
        _ => find_near_spelling(name, &COMMON_DIRECTIVES)?,
    };
    let defect = Defect::in_markup(
        directive.marker.clone(),
        format!("Sphinx has no directive `{name}`; did you mean `{intended}`?"),
    );
    Some(defect.with_fix(
        format!("Rename to `{intended}`"),
        Reason::ChangedWord,
        [replace_range(directive.name.clone(), intended)],
    ))
}

/// `.. see also::`, which is a comment because a name has no spaces.
fn find_split_name_defect(line: &Line<'_>) -> Option<Defect> {
    let (name, _) = line.text.strip_prefix(".. ")?.split_once("::")?;
    let intended = find_near_spelling(name, &COMMON_DIRECTIVES)?;
    let start = line.start + ".. ".len();
    let message = format!("`{name}` is not a directive name, so the block is dropped as a comment");
    let defect = Defect::in_markup(line.start..start + name.len(), message);
    Some(defect.with_fix(
        format!("Rename to `{intended}`"),
        Reason::ChangedWord,
        [replace_range(start..start + name.len(), intended)],
    ))
}

fn find_content_defect(
    checker: &Checker<'_, '_>,
    directive: &Directive,
    line: &Line<'_>,
    rest: Lines<'_>,
) -> Option<Defect> {
    let (name, marker) = (&checker.text[directive.name.clone()], directive.marker.clone());
    let content = classify_directive(name)?;
    let body = rest.peek().filter(|next| next.indent > line.indent);
    // A template may supply the content, and so may text that is appended at run time.
    let is_followed_by_text = rest.peek().is_some_and(|next| !is_placeholder(next.text));
    let has_argument = !directive.argument.is_empty();
    match (content, body) {
        (DirectiveContent::Code, Some(first)) if !first.follows_blank && !is_directive_option(first.text) => {
            // Without an argument, one word on the next line is the language.
            let is_language = !has_argument
                && first
                    .text
                    .chars()
                    .all(|character| character.is_alphanumeric() || "+-#".contains(character));
            (!is_language).then(|| {
                Defect::in_markup(
                    marker,
                    format!(
                        "the code of `{name}` is read as its argument, because no blank line precedes it"
                    ),
                )
                .with_fix("Insert a blank line", None, [checker.insert_blank_line(&first)])
            })
        }
        (DirectiveContent::Code, None) | (DirectiveContent::Admonition | DirectiveContent::Math, None)
            if is_followed_by_text && (!has_argument || content == DirectiveContent::Code) =>
        {
            Some(Defect::in_markup(
                marker,
                format!("the directive `{name}` is empty, because the text after it is not indented"),
            ))
        }
        (DirectiveContent::VersionNote, None) if !has_argument => {
            Some(Defect::in_markup(marker, format!("the directive `{name}` lacks its version")))
        }
        _ => None,
    }
}

/// Reports a directive in the middle of a line or without its dots, given the offset of a `::`.
pub(super) fn check_misplaced_directive(checker: &mut Checker<'_, '_>, colons: usize) {
    let text = checker.text;
    let head =
        text[..colons].trim_end_matches(|character: char| character.is_ascii_lowercase() || character == '-');
    let name = &text[head.len()..colons];
    let Some(content) = classify_directive(name) else { return };
    let defect = if checker.find_line_start(head.len()).is_some() {
        // `note::` at the end of a line introduces a literal block.
        let has_argument = text[colons..].starts_with(":: ")
            && !text[colons + 2..].trim_start_matches(' ').starts_with('\n');
        if !has_argument
            || !matches!(
                content,
                DirectiveContent::Admonition | DirectiveContent::VersionNote | DirectiveContent::Code
            )
        {
            return;
        }
        Defect::in_markup(
            head.len()..colons + 2,
            format!("the directive `{name}` lacks its leading dots, so it is rendered as text"),
        )
        .with_fix("Insert `.. `", Reason::InferredLayout, [insert_text(head.len(), ".. ")])
    } else {
        let Some(before) =
            head.trim_end_matches(' ').strip_suffix("..").filter(|before| before.ends_with(' '))
        else {
            return;
        };
        // The body of a field, a list item or an entry may start with a directive.
        let starts_block = before.trim_end_matches(' ').ends_with([':', '-', '*', '|', '\n'])
            || before.trim_start().is_empty();
        let is_mention = content == DirectiveContent::VersionNote && !text[colons..].starts_with(":: ");
        if starts_block || is_mention {
            return;
        }
        Defect::in_markup(
            before.len()..colons + 2,
            format!("the directive `{name}` does not start its line, so it is rendered as text"),
        )
    };
    if checker.is_plain_text(head.len()) && checker.get_language() != Language::Markdown {
        checker.report(defect);
    }
}

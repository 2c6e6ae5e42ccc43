//! Google section headers that napoleon and griffe do not recognize.

use super::checker::{BODY_INDENT, Checker, LineContext, get_leading_name, get_trailing_word};
use super::defect::{Defect, Reason, replace_range};
use super::prose::mentions_callable;
use super::titles::{find_intended_title, is_structured_title};
use crate::diagnostic::Confidence;
use crate::docstring::lines::{Line, count_columns};
use crate::docstring::markup::Language;
use crate::docstring::{Section, SectionKind, Style};

pub(super) fn check_header(checker: &mut Checker<'_, '_>, current: &LineContext<'_>) {
    let title = current.line;
    let Some(next) = current.rest.peek().filter(|next| !next.is_underline()) else { return };
    // Text beside the opening quotes has no indentation to compare.
    if checker.is_beside_quotes(&title) {
        return;
    }
    let name = title.text.trim_end_matches([':', ';', ' ']);
    let defect = if next.indent <= title.indent {
        find_unindented_body_defect(checker, current, name, &next)
    } else if &title.text[name.len()..] != ":" {
        find_punctuation_defect(checker, current, name, &next)
    } else {
        find_misspelling_defect(checker, current, name)
            .or_else(|| find_nested_header_defect(checker, current, name))
            .or_else(|| find_indented_header_defect(checker, current, name, &next))
    };
    if let Some(defect) = defect.filter(|_| checker.is_prose(title.start)) {
        checker.report(defect);
    }
}

/// Whether `text` starts with `name:` or `name (`, for a parameter of the definition.
fn starts_with_parameter_entry(checker: &Checker<'_, '_>, text: &str) -> bool {
    let text = text.trim_start_matches('*');
    let name = get_leading_name(text);
    text[name.len()..].trim_start_matches(' ').starts_with([':', '(']) && checker.has_parameter(name)
}

/// The Google section whose body holds `offset`, or ends directly before it.
fn find_preceding_section<'c>(checker: &Checker<'c, '_>, offset: usize) -> Option<&'c Section> {
    let sections = &checker.docstring.sections;
    sections[..sections.partition_point(|section| section.title.start < offset)]
        .last()
        .filter(|section| section.style == Style::Google)
}

fn find_misspelling_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    name: &str,
) -> Option<Defect> {
    let title = current.line;
    let intended = find_intended_title(name)
        .filter(|intended| is_structured_title(intended) || *intended == "Examples")?;
    if title.indent != checker.get_margin() {
        return None;
    }
    let defect = Defect::in_section(
        title.get_range(),
        format!("`{name}` is not a section title; did you mean `{intended}`?"),
    );
    let edit = replace_range(title.start..title.start + name.len(), intended);
    Some(defect.with_misparsed_range(title.get_range()).with_fix(
        format!("Rename to `{intended}`"),
        Reason::ChangedWord,
        [edit],
    ))
}

/// `Args`, `Args;`, `Args :` or `Args::` above an indented body.
fn find_punctuation_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    name: &str,
    first: &Line<'_>,
) -> Option<Defect> {
    let title = current.line;
    if !is_structured_title(name) || title.indent != checker.get_margin() {
        return None;
    }
    let punctuation = &title.text[name.len()..];
    // `Returns::` and a blank line introduce a literal block. NumPy entries show that an underline is lost.
    let is_literal_block =
        punctuation == "::" && first.follows_blank && !starts_with_parameter_entry(checker, first.text);
    let is_in_sentence =
        punctuation.is_empty() && current.get_line_above().is_some_and(|above| above.indent == title.indent);
    if is_literal_block || is_in_sentence {
        return None;
    }
    let defect = Defect::in_section(
        title.get_range(),
        format!(
            "the header `{name}` is not recognized: it must end with one colon, directly after the title"
        ),
    );
    // napoleon reads a line without a colon as one long name.
    let needs_entries = SectionKind::from_title(name).is_some_and(|kind| kind.get_entry_kind().is_some());
    let is_irregular = first.text.contains(" : ") || needs_entries && !first.text.contains(':');
    let reason = is_irregular.then_some(Reason::IrregularBlock);
    let edit = replace_range(title.start + name.len()..title.get_end(), ":");
    // The section parser reads `Args :`, so its diagnostics stand.
    let defect =
        if punctuation.trim() == ":" { defect } else { defect.with_misparsed_range(title.get_range()) };
    Some(defect.with_fix(format!("Write `{name}:`"), reason, [edit]))
}

/// `Returns:` at the indentation of the entries of `Args:`.
fn find_nested_header_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    name: &str,
) -> Option<Defect> {
    let title = current.line;
    let kind = SectionKind::from_title(name).filter(|kind| {
        is_structured_title(name) || matches!(kind, SectionKind::Examples) || name.starts_with("Note")
    })?;
    let parent = find_preceding_section(checker, title.start).filter(|parent| !parent.kind.is_free_text())?;

    let (parent_indent, entry_indent, indent) = (
        checker.find_column(parent.title.start)?,
        checker.find_column(parent.body.start)?,
        checker.find_column(title.start)?,
    );
    let is_adjacent = current
        .previous
        .is_some_and(|previous| previous.start < parent.body.end && previous.start >= parent.body.start);
    // In the free text of Returns, a nested example or note renders as one.
    let has_entries = parent.kind.get_entry_kind().is_some() || parent.kind == SectionKind::Raises;
    if indent <= parent_indent
        || indent > entry_indent
        || !is_adjacent
        || !has_entries && kind.is_free_text()
        || checker.has_parameter(name)
    {
        return None;
    }
    let range = current.find_block_range(title.indent);
    let mut rest = current.rest;
    rest.skip_deeper_than(title.indent);
    let is_title = |line: &Line<'_>| line.text.strip_suffix(':').is_some_and(is_structured_title);
    let ends_parent = rest.peek().is_none_or(|next| next.indent <= parent_indent || is_title(&next));
    let reason = (!ends_parent || kind.is_free_text() || kind.get_entry_kind().is_some())
        .then_some(Reason::InferredLayout);
    // Under Returns, a section may describe the returned function.
    let may_be_nested = !has_entries && mentions_callable(&checker.text[parent.body.start..title.start]);
    let reason = reason.or(may_be_nested.then_some(Reason::PossibleNesting));
    let parent_title = checker.text[parent.title.clone()].trim_end_matches(':');
    let defect = Defect::in_section(
        title.get_range(),
        format!("the header `{name}` is indented into the section `{parent_title}`"),
    );
    let edits = checker.reindent_lines(range.clone(), indent, parent_indent);
    Some(defect.with_misparsed_range(range).with_fix("Dedent the section", reason, edits))
}

/// `Args:` that is indented more than the text above it, which makes it a block quote.
fn find_indented_header_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    name: &str,
    first: &Line<'_>,
) -> Option<Defect> {
    let (title, previous) = (current.line, current.previous?);
    // The closing quotes usually show the margin, which is otherwise a pass over all lines.
    let closing_indent = count_columns(&checker.text[checker.text.trim_end_matches([' ', '\t']).len()..]);
    SectionKind::from_title(name).filter(|_| title.indent > closing_indent)?.get_entry_kind()?;
    let margin = checker.get_margin();
    // A label or a directive may introduce a nested list of parameters.
    let is_nested = previous.text.ends_with(':')
        || previous.text.starts_with("..")
        || checker.get_indent(&previous) != margin;
    let follows_section =
        checker.docstring.sections.first().is_some_and(|section| section.title.start < title.start);
    if title.indent <= margin
        || is_nested
        || follows_section
        || checker.has_escaped_line_break()
        || !starts_with_parameter_entry(checker, first.text)
    {
        return None;
    }
    let edits = checker.reindent_lines(current.find_block_range(title.indent - 1), title.indent, margin);
    let defect = Defect::in_section(
        title.get_range(),
        format!("the header `{name}` is indented more than the text around it"),
    );
    // Hugging Face's doc-builder accepts a header at any indentation.
    let confidence = Confidence::low_if(checker.get_language() == Language::Markdown);
    Some(defect.with_confidence(confidence).with_fix("Dedent the section", Reason::InferredLayout, edits))
}

/// A header whose body is not indented under it.
fn find_unindented_body_defect(
    checker: &Checker<'_, '_>,
    current: &LineContext<'_>,
    name: &str,
    first: &Line<'_>,
) -> Option<Defect> {
    let title = current.line;
    if title.text.len() != name.len() + 1 || !title.text.ends_with(':') || !is_structured_title(name) {
        return None;
    }
    let has_indented_section = || {
        let first_section = checker
            .docstring
            .sections
            .first()
            .filter(|section| section.style == Style::Google && !section.body.is_empty());
        first_section.is_some_and(|section| {
            checker.find_column(section.body.start) > checker.find_column(section.title.start)
        })
    };
    let is_body = match SectionKind::from_title(name)?.get_entry_kind() {
        Some(_) => starts_with_parameter_entry(checker, first.text),
        None => {
            !first.follows_blank
                && !first.text.starts_with([':', '%', '{', '-', '*'])
                && !first.text.ends_with(':')
                && has_indented_section()
        }
    };
    // In plain text, a label above its lines is readable as it is.
    let has_section_syntax = name == "Args" || first.text.contains(" : ") || has_indented_section();
    if !is_body || !has_section_syntax && checker.get_language() == Language::Unknown {
        return None;
    }
    let is_in_body = |line: &Line<'_>| {
        line.indent > first.indent
            || line.indent == first.indent
                && !line.text.strip_suffix(':').is_some_and(is_structured_title)
                && (!line.follows_blank || line.start == first.start)
    };
    let end = current.rest.take_while(is_in_body).last()?.get_end();
    let edits = match first.indent < title.indent {
        true => Vec::new(),
        false => checker.reindent_lines(first.start..end, first.indent, first.indent + BODY_INDENT),
    };
    let defect = Defect::in_section(
        title.get_range(),
        format!("the section `{name}` is not recognized, because its body is not indented under the header"),
    );
    Some(defect.with_fix("Indent the body", Reason::InferredLayout, edits))
}

/// Whether `offset` is in the last entry of a Google section that no other section follows.
fn is_in_last_section(checker: &Checker<'_, '_>, offset: usize) -> bool {
    let (sections, entries) = (&checker.docstring.sections, &checker.docstring.entries);
    sections.last().is_some_and(|section| section.style == Style::Google && section.body.contains(&offset))
        && entries.last().is_some_and(|entry| entry.description.contains(&offset))
}

/// Reports a header that shares its line with the summary or with an entry, given the offset of its colon.
pub(super) fn check_reflowed_header(checker: &mut Checker<'_, '_>, colon: usize) {
    let text = checker.text;
    let name = get_trailing_word(&text[..colon]);
    if !matches!(name, "Args" | "Arguments" | "Parameters" | "Returns" | "Yields" | "Raises")
        || colon < checker.covered_end
    {
        return;
    }
    let (start, after) = (colon - name.len(), &text[colon + 1..]);
    let body = after.trim_start();
    let (starts_line, ends_line) =
        (checker.find_line_start(start).is_some(), after[..after.len() - body.len()].contains('\n'));
    // "Keyword Args:" and "Other Parameters:" are titles too.
    let follows_sentence = text[..start].trim_end_matches(' ').ends_with(['.', '!', '?', ')', '`']);
    let is_header = || match name {
        "Returns" | "Yields" | "Raises" => !starts_line && is_in_last_section(checker, start),
        _ => starts_with_parameter_entry(checker, body),
    };
    let is_misplaced = if starts_line { !ends_line } else { follows_sentence };
    if !is_misplaced || !is_header() || !checker.is_plain_text(start) {
        return;
    }
    let end = checker.get_markup().find_block(start).map_or(text.len(), |block| block.range.end);
    let other_text = if starts_line { "its first entry" } else { "the text before it" };
    let defect = Defect::in_section(
        start..colon + 1,
        format!("the header `{name}` is not recognized, because it shares its line with {other_text}"),
    );
    checker.report(defect.with_misparsed_range(start..end));
    checker.covered_end = end;
}

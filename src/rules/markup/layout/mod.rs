//! reStructuredText blocks that lack the blank line before or after them.
//!
//! The pass follows docutils' block structure, as it is after napoleon has consumed the section
//! headers and the first line of each entry.

mod boundaries;
mod lookahead;
mod prefilter;

use self::lookahead::{find_literal_block_reason, get_item_content_indent};
pub(super) use self::prefilter::LayoutPrefilter;
use super::checker::{Checker, LineContext, is_table_border};
use super::defect::Defect;
use super::fields::names_parameter;
use super::line_marker::{LineMarker, is_placeholder, parse_field_name};
use crate::diagnostic::Confidence;
use crate::docstring::lines::{Line, Lines};
use crate::docstring::markup::{BlockKind, Language, LanguageEvidence};
use crate::docstring::{SectionKind, Style};

/// Each container looks ahead over its content, so bounding their depth keeps the pass linear.
const MAX_CONTAINER_DEPTH: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum ContainerKind {
    Marked(LineMarker),
    LiteralBlock,
    /// A section or an entry, which needs no blank line after it.
    Section,
}

#[derive(Clone, Copy)]
struct Container {
    kind: ContainerKind,
    /// A line is inside if it is indented more than this.
    indent: usize,
    /// Later lines that are not indented enough have the cause that was reported.
    is_reported: bool,
    /// The offset of its first line.
    start: usize,
}

#[derive(Clone, Copy)]
struct Paragraph {
    indent: usize,
    is_wrapped: bool,
}

struct LayoutChecker<'s, 'c, 'a> {
    checker: &'s mut Checker<'c, 'a>,
    containers: Vec<Container>,
    paragraph: Option<Paragraph>,
    /// The rest of a table, or of a run of lines that has a defect, is not analyzed.
    is_skipping_run: bool,
    /// False if only other docstrings of the file suggest reStructuredText.
    has_own_evidence: bool,
}

/// Whether an inline item wraps onto another line, whose indentation may split it.
pub(super) fn has_wrapped_span(checker: &Checker<'_, '_>) -> bool {
    checker.get_markup().inlines.iter().any(|inline| checker.text[inline.range.clone()].contains('\n'))
}

pub(super) fn check_layout(checker: &mut Checker<'_, '_>) {
    // The file's language is known at no cost, and these two rule out reStructuredText in any docstring.
    if matches!(checker.get_file_language(), Language::Markdown | Language::Epytext)
        || checker.has_misparsed_section()
        || checker.has_escaped_line_break()
        || !checker.get_language().is_restructured_text()
    {
        return;
    }
    let has_own_evidence = checker.get_language() == Language::RestructuredText
        || LanguageEvidence::default().add_text(checker.text).guess_language().is_restructured_text();
    let (mut rest, mut previous) = (Lines::new(checker.text), None);
    let mut layout = LayoutChecker {
        checker,
        containers: Vec::new(),
        paragraph: None,
        is_skipping_run: false,
        has_own_evidence,
    };
    while let Some(line) = rest.next() {
        let line =
            if previous.is_none() { Line { indent: layout.checker.get_indent(&line), ..line } } else { line };
        layout.check_line(&LineContext { line, previous, rest });
        previous = Some(line);
    }
}

impl LayoutChecker<'_, '_, '_> {
    fn check_line(&mut self, current: &LineContext<'_>) {
        let line = current.line;
        let Some(block) = self.checker.get_markup().find_block(line.start) else { return };
        if block.kind != BlockKind::Prose && block.range.start != line.start {
            return;
        }
        if line.follows_blank {
            (self.paragraph, self.is_skipping_run) = (None, false);
        }
        let kept_count =
            self.containers.iter().take_while(|container| container.indent < line.indent).count();
        let ended = self.containers.drain(kept_count..).next();
        if block.kind == BlockKind::Literal {
            return self.open_literal_block(current);
        }
        if self.open_section_part(current) {
            self.is_skipping_run = false;
            return;
        }
        self.is_skipping_run |= is_placeholder(line.text)
            || line.text.starts_with('|')
            || is_table_border(line.text)
            || matches!(block.kind, BlockKind::Fence(_));
        if self.is_skipping_run {
            return;
        }
        let marker = LineMarker::parse(line.text);
        if matches!(marker, Some(LineMarker::Bullet(_) | LineMarker::Enumerator))
            && self.may_be_markdown_list()
        {
            self.is_skipping_run = true;
            return;
        }
        if let Some(ended) = ended {
            self.paragraph = None;
            if !line.follows_blank && self.check_container_end(current, ended, marker) {
                return;
            }
        }
        if line.text.ends_with("::") && block.kind == BlockKind::Prose {
            self.check_literal_introducer(current);
        }
        match self.paragraph {
            Some(paragraph) if line.indent == paragraph.indent => {
                self.paragraph = Some(Paragraph { is_wrapped: true, ..paragraph });
                if !marker.is_some_and(|marker| self.check_absorbed_block(current, marker)) {
                    return;
                }
            }
            Some(paragraph) if line.indent > paragraph.indent && paragraph.is_wrapped => {
                self.report_unexpected_indent(current, marker)
            }
            Some(paragraph) => self.check_split_span(current, paragraph),
            None if line.follows_blank && names_parameter(self.checker, line.text) => {
                self.check_nested_field(current);
            }
            _ => {}
        }
        self.open_block(current, marker);
    }

    /// Whether only fields suggest reStructuredText here. SDKs put Markdown in fields and in getters.
    fn may_be_markdown_list(&self) -> bool {
        let is_in_field = self
            .containers
            .iter()
            .any(|container| container.kind == ContainerKind::Marked(LineMarker::Field));
        self.checker.get_language() == Language::ProbableRestructuredText
            && (is_in_field || !self.has_own_evidence)
    }

    fn push_container(&mut self, kind: ContainerKind, start: usize, indent: usize) -> bool {
        let has_room = self.containers.len() < MAX_CONTAINER_DEPTH;
        if has_room {
            let is_reported =
                kind == ContainerKind::Marked(LineMarker::ExplicitMarkup) && self.checker.is_reported(start);
            self.containers.push(Container { kind, indent, is_reported, start });
        }
        self.is_skipping_run |= !has_room;
        has_room
    }

    /// If the first line `has_text`, that paragraph continues at the least indentation of the content.
    fn open_container(&mut self, current: &LineContext<'_>, kind: ContainerKind, has_text: bool) {
        let indent = current.line.indent;
        self.paragraph = None;
        if self.push_container(kind, current.line.start, indent) && has_text {
            let content_indent =
                current.rest.take_while(|next| next.indent > indent).map(|next| next.indent).min();
            self.paragraph = content_indent.map(|indent| Paragraph { indent, is_wrapped: false });
        }
    }

    fn open_block(&mut self, current: &LineContext<'_>, marker: Option<LineMarker>) {
        let line = current.line;
        match marker {
            Some(marker @ (LineMarker::Bullet(_) | LineMarker::Enumerator)) => {
                self.push_container(ContainerKind::Marked(marker), line.start, line.indent);
                let indent = get_item_content_indent(&line);
                // The item may start with a block of its own, as the rows of a list table do.
                let has_text = LineMarker::parse(&line.text[indent - line.indent..]).is_none();
                self.paragraph = has_text.then_some(Paragraph { indent, is_wrapped: false });
            }
            Some(marker @ LineMarker::Field) => {
                let has_text =
                    parse_field_name(line.text).is_some_and(|name| name.len() + 2 < line.text.len());
                self.open_container(current, ContainerKind::Marked(marker), has_text);
            }
            Some(marker @ LineMarker::ExplicitMarkup) => {
                self.open_container(current, ContainerKind::Marked(marker), !line.text.ends_with("::"))
            }
            Some(LineMarker::Prompt) => self.paragraph = None,
            None => self.paragraph = Some(Paragraph { indent: line.indent, is_wrapped: false }),
        }
    }

    /// Opens the line if it is a title, an underline or the first line of an entry.
    fn open_section_part(&mut self, current: &LineContext<'_>) -> bool {
        let line = current.line;
        if line.is_underline() || current.rest.is_at_underline() {
            self.paragraph = None;
            self.check_title_underline(current);
            return true;
        }
        let is_title = line.text.strip_suffix(':').and_then(SectionKind::from_title).is_some()
            && current.rest.peek().is_some_and(|next| next.indent > line.indent);
        let sections = &self.checker.docstring.sections;
        let section = sections.get(sections.partition_point(|section| section.body.end <= line.start));
        let section =
            section.filter(|section| section.body.start <= line.start && section.style != Style::Sphinx);
        let has_text = match section {
            _ if is_title => false,
            None => return false,
            Some(section) => {
                let title = &self.checker.text[section.title.clone()];
                let has_entries = match section.kind {
                    SectionKind::Returns | SectionKind::Yields | SectionKind::SeeAlso => {
                        section.style == Style::NumPy
                    }
                    kind => {
                        !kind.is_free_text() || title.starts_with("Methods") || title.starts_with("Warns")
                    }
                };
                let is_first_line = line.start == section.body.start;
                if !has_entries {
                    // napoleon takes `type:` off the first line of a Returns section.
                    let is_type = is_first_line
                        && !section.kind.is_free_text()
                        && line.text.ends_with(':')
                        && !line.text.contains(": ");
                    self.paragraph = self.paragraph.filter(|_| !is_type);
                    return is_type;
                }
                let body_indent = self.checker.find_column(section.body.start).unwrap_or(0);
                if line.indent > body_indent && !is_first_line || line.text.starts_with(".. ") {
                    return false;
                }
                section.style == Style::Google && line.text.contains(": ")
            }
        };
        self.open_container(current, ContainerKind::Section, has_text);
        true
    }

    fn check_title_underline(&mut self, current: &LineContext<'_>) {
        let is_title = current.get_line_above().is_none() && !current.line.is_underline();
        if let Some(underline) = current
            .get_line_below()
            .filter(|below| is_title && below.indent == current.line.indent && below.text.len() >= 4)
        {
            super::numpy_headers::check_underline_length(self.checker, &current.line, &underline);
        }
    }

    fn open_literal_block(&mut self, current: &LineContext<'_>) {
        let line = current.line;
        if !line.follows_blank
            && !self.is_skipping_run
            && current.previous.is_some_and(|introducer| !introducer.text.starts_with(".."))
        {
            // A doctest is rendered as code all the same, under a term that ends with `::`.
            let defect =
                Defect::in_markup(line.get_range(), "the literal block lacks the blank line after `::`")
                    .with_confidence(Confidence::low_if(line.text.starts_with(">>>")));
            let reason = find_literal_block_reason(current);
            self.checker.report(defect.with_fix(
                "Insert a blank line",
                reason,
                [self.checker.insert_blank_line(&line)],
            ));
            self.is_skipping_run = true;
        }
        self.paragraph = None;
        self.push_container(ContainerKind::LiteralBlock, line.start, line.indent - 1);
    }

    /// Checks that a literal block follows a paragraph that ends with `::`.
    fn check_literal_introducer(&mut self, current: &LineContext<'_>) {
        let line = current.line;
        let Some(next) = current.rest.peek().filter(|next| next.follows_blank && next.indent <= line.indent)
        else {
            return;
        };
        // Lines that all start with one punctuation character are a quoted literal block.
        let first_byte = next.text.as_bytes()[0];
        let mut block = current.rest.skip(1).take_while(|line| !line.follows_blank);
        let is_quoted = first_byte.is_ascii_punctuation()
            && (first_byte != b'>' || block.all(|line| line.text.starts_with('>')));
        if !is_quoted && !line.text.starts_with('.') {
            let message = "`::` announces a literal block, but the text after it is not indented";
            self.checker.report(Defect::in_markup(line.get_end() - 2..line.get_end(), message));
        }
    }
}

//! The checks of a line at which a block starts or ends with no blank line.

use super::lookahead::{has_second_item, is_block_regular};
use super::{Container, ContainerKind, LayoutChecker, Paragraph};
use crate::diagnostic::Confidence;
use crate::docstring::lines::Line;
use crate::docstring::markup::Language;
use crate::rules::markup::checker::{BODY_INDENT, LineContext};
use crate::rules::markup::defect::{Defect, Reason};
use crate::rules::markup::fields::{is_known_field, names_own_parameter};
use crate::rules::markup::line_marker::LineMarker;
use crate::rules::markup::prose::mentions_callable;

impl LayoutChecker<'_, '_, '_> {
    /// Checks a line that ends a container with no blank line. Returns whether the container keeps it.
    pub(super) fn check_container_end(
        &mut self,
        current: &LineContext<'_>,
        ended: Container,
        marker: Option<LineMarker>,
    ) -> bool {
        let line = current.line;
        let is_sibling = marker.is_some_and(|marker| ended.kind == ContainerKind::Marked(marker));
        // A dedent past the container ends its parent, such as a definition or a block quote.
        let ends_parent = line.indent < ended.indent && ended.kind != ContainerKind::LiteralBlock;
        if is_sibling
            || ended.kind == ContainerKind::Section
            || ends_parent && ended.kind != ContainerKind::Marked(LineMarker::Field)
        {
            return false;
        }
        let is_continuation = marker.is_none() && !line.text.starts_with(char::is_uppercase);
        let blank_line = self.checker.insert_blank_line(&line);
        let (defect, content_indent) = match ended.kind {
            ContainerKind::Marked(LineMarker::Field) => {
                let message = "the line is not indented under the field above it, so it ends the field list";
                (Defect::in_section(line.get_range(), message), ended.indent + BODY_INDENT)
            }
            // docutils reads a lone numbered line and the text under it as a paragraph.
            ContainerKind::Marked(LineMarker::Enumerator)
                if !self.checker.text[ended.start..].starts_with(|first| ('2'..='9').contains(&first))
                    && !has_second_item(current, LineMarker::Enumerator) =>
            {
                return false;
            }
            ContainerKind::Marked(marker) => {
                let message = format!(
                    "the {} ends without a blank line, or this line lacks its indentation",
                    marker.get_noun()
                );
                (
                    Defect::in_markup(line.get_range(), message),
                    ended.indent + if matches!(marker, LineMarker::Bullet(_)) { 2 } else { 3 },
                )
            }
            _ => {
                let defect =
                    Defect::in_markup(line.get_range(), "the literal block above ends without a blank line");
                self.checker.report(defect.with_fix(
                    "Insert a blank line",
                    Reason::AmbiguousContinuation,
                    [blank_line],
                ));
                return false;
            }
        };
        if !ended.is_reported {
            let is_plain = |next: &Line<'_>| {
                !next.follows_blank && next.indent == line.indent && LineMarker::parse(next.text).is_none()
            };
            let end = current.rest.take_while(is_plain).last().map_or(line.get_end(), |last| last.get_end());
            let is_in_field = ended.kind == ContainerKind::Marked(LineMarker::Field) && marker.is_none();
            self.checker.report(if is_continuation || is_in_field {
                let edits = self.checker.reindent_lines(line.start..end, line.indent, content_indent);
                defect.with_fix("Indent the text", Reason::AmbiguousContinuation, edits)
            } else {
                defect.with_fix("Insert a blank line", Reason::AmbiguousContinuation, [blank_line])
            });
        }
        if marker.is_none() {
            self.containers.push(Container { is_reported: true, ..ended });
        }
        marker.is_none()
    }

    /// Checks a marker that is aligned with the paragraph above it. Returns whether it starts a block.
    pub(super) fn check_absorbed_block(&mut self, current: &LineContext<'_>, marker: LineMarker) -> bool {
        let line = current.line;
        let is_introduced = current.previous.is_some_and(|previous| previous.text.ends_with([':', '.']));
        let is_announced = current.previous.is_some_and(|previous| previous.text.ends_with(':'));
        let is_block = match marker {
            // A wrapped formula or sentence may start a line with `-`, `*` or a number.
            LineMarker::Bullet(_) => {
                is_announced
                    || has_second_item(current, marker)
                        && (is_introduced || !line.text.starts_with('+'))
                        && !self.is_in_wrapped_span(&line)
            }
            LineMarker::Enumerator => line.text.starts_with(['1', '#']) && has_second_item(current, marker),
            LineMarker::Field => is_known_field(line.text),
            LineMarker::ExplicitMarkup => {
                line.text.contains("::") || line.text.starts_with(".. [") || line.text.starts_with(".. _")
            }
            LineMarker::Prompt => true,
        };
        if !is_block {
            return false;
        }
        if marker == LineMarker::Field && self.check_nested_field(current) {
            return true;
        }
        let message = format!(
            "the {} is rendered as part of the paragraph above it, because no blank line precedes it",
            marker.get_noun()
        );
        self.report_missing_blank_line(current, marker, message);
        true
    }

    /// Reports a field that is indented into another field. Returns whether it is.
    pub(super) fn check_nested_field(&mut self, current: &LineContext<'_>) -> bool {
        let line = current.line;
        let is_field = |parent: &&Container| parent.kind == ContainerKind::Marked(LineMarker::Field);
        let Some(&parent) = self.containers.last().filter(is_field) else { return false };
        let range = current.find_block_range(line.indent);
        let edits = self.checker.reindent_lines(range.clone(), line.indent, parent.indent);
        let defect = Defect::in_section(
            line.get_range(),
            "the field is indented into the description of the previous field",
        );
        // After a blank line it renders as a nested list, which may be meant.
        let is_regular = !line.follows_blank && is_block_regular(self.checker, current, LineMarker::Field);
        let description = &self.checker.text[parent.start..line.start];
        let is_foreign = line.text.starts_with(":param ") && !names_own_parameter(self.checker, line.text);
        let may_be_nested = is_foreign || mentions_callable(description);
        let reason = (!is_regular)
            .then_some(Reason::InferredLayout)
            .or(may_be_nested.then_some(Reason::PossibleNesting));
        self.checker.report(defect.with_misparsed_range(range).with_fix("Dedent the field", reason, edits));
        true
    }

    fn is_in_wrapped_span(&self, line: &Line<'_>) -> bool {
        self.checker.get_markup().find_inline(line.start).is_some_and(|inline| {
            inline.range.start < line.start && self.checker.text[..inline.range.end].ends_with(['`', '_'])
        })
    }

    /// Checks a line whose indentation ends `paragraph`, and with it any span that wraps onto the line.
    pub(super) fn check_split_span(&mut self, current: &LineContext<'_>, paragraph: Paragraph) {
        let line = current.line;
        if self.is_in_wrapped_span(&line) {
            let defect = Defect::in_markup(
                line.get_range(),
                "the change of indentation splits the markup that wraps onto this line",
            );
            let edits = self.checker.reindent_lines(line.get_range(), line.indent, paragraph.indent);
            self.checker.report(defect.with_fix("Align the line", Reason::InferredLayout, edits));
            self.is_skipping_run = true;
        }
    }

    pub(super) fn report_unexpected_indent(&mut self, current: &LineContext<'_>, marker: Option<LineMarker>) {
        let line = current.line;
        if let Some(marker) = marker {
            return self.report_missing_blank_line(
                current,
                marker,
                format!("the indented {} lacks the blank line before it", marker.get_noun()),
            );
        }
        self.is_skipping_run = true;
        if self.checker.get_language() == Language::RestructuredText {
            let is_introduced = current.previous.is_some_and(|previous| previous.text.ends_with(':'));
            let defect = Defect::in_markup(
                line.get_range(),
                "unexpected indentation splits the paragraph into a block quote",
            );
            let edit = is_introduced.then(|| self.checker.insert_blank_line(&line));
            self.checker.report(defect.with_confidence(Confidence::Low).with_fix(
                "Insert a blank line",
                Reason::AmbiguousContinuation,
                edit,
            ));
        }
    }

    fn report_missing_blank_line(&mut self, current: &LineContext<'_>, marker: LineMarker, message: String) {
        let create_defect = if marker == LineMarker::Field { Defect::in_section } else { Defect::in_markup };
        let reason = (!is_block_regular(self.checker, current, marker)).then_some(Reason::IrregularBlock);
        let edit = self.checker.insert_blank_line(&current.line);
        // Editors read fields with no blank line above them, so the fields alone do not prove damage.
        let is_unproven =
            marker == LineMarker::Field && self.checker.get_language() != Language::RestructuredText;
        let defect =
            create_defect(current.line.get_range(), message).with_confidence(Confidence::low_if(is_unproven));
        self.checker.report(defect.with_fix("Insert a blank line", reason, [edit]));
    }
}

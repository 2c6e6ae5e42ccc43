//! Rules for documentation that does not render.
//!
//! Each check first looks for a suspect spelling in the raw text. Only then does it ask for the scanned
//! markup, the markup language or the parameters, so a clean docstring costs a few byte searches.

mod checker;
mod citations;
mod code_spans;
mod defect;
mod directives;
mod entries;
mod escapes;
mod fences;
mod fields;
mod google_headers;
mod indentation;
mod language;
mod layout;
mod line_marker;
mod links;
mod markdown_links;
mod numpy_headers;
mod prose;
mod roles;
mod tables;
mod tex;
mod titles;
mod unpaired_backticks;

use self::checker::{Checker, LineContext};
use self::language::FileLanguage;
use super::Context;
use crate::diagnostic::Diagnostic;
use crate::docstring::lines::Lines;
use crate::registry::{Group, Rule};
use crate::source::{Span, Window, find_offsets};

/// Runs after the signature rules, whose diagnostics it removes where a malformed section causes them.
pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let checks_structure =
        context.is_enabled(Rule::MalformedMarkup) || context.is_enabled(Rule::MalformedSection);
    let checks_escapes = context.is_enabled(Rule::UnintendedEscape);
    let file_language = FileLanguage::default();
    let mut misparsed = MisparsedSpans::default();
    for id in context.module.iter_definitions() {
        let Some(span) = context.module[id].docstring else { continue };
        let has_escape_defect = checks_escapes && escapes::check_escapes(context, id, span, diagnostics);
        // A control character moves lines and breaks spans, so the markup is checked once that is fixed.
        if checks_structure
            && !has_escape_defect
            && let Some(mut checker) = Checker::new(context, id, &file_language)
        {
            check_structure(&mut checker);
            checker.emit_diagnostics(diagnostics, &mut misparsed);
        }
    }
    misparsed.remove_consequences(diagnostics);
}

fn check_structure(checker: &mut Checker<'_, '_>) {
    if checker.is_template_output() {
        markdown_links::check_urls(checker);
        check_backticks(checker);
        return;
    }
    check_separators(checker);
    numpy_headers::check_reflowed_header(checker);
    let suspects = check_lines(checker);
    entries::check_entries(checker);

    if suspects.has_citation || citations::has_references_section(checker) {
        citations::check_citations(checker);
    }
    let has_wrapped_span = check_backticks(checker) && layout::has_wrapped_span(checker);
    if suspects.has_layout_suspect || has_wrapped_span {
        layout::check_layout(checker);
    }
}

/// Returns whether the docstring has backticks that the prefilter could not accept.
fn check_backticks(checker: &mut Checker<'_, '_>) -> bool {
    let is_suspect = code_spans::has_suspect_backticks(checker.text) || !checker.uses_prefilters();
    if is_suspect {
        fences::check_fences(checker);
        code_spans::check_inlines(checker);
    }
    is_suspect
}

/// The checks that start from a colon or an asterisk anywhere in a line.
fn check_separators(checker: &mut Checker<'_, '_>) {
    let bytes = checker.text.as_bytes();
    let is_candidate = |window: Window<'_>| {
        let [first, second] = [0, 1].map(|distance| window.get_lanes(distance));
        first.equals(b':') | first.equals(b'*') & !second.equals(b' ')
    };
    for offset in find_offsets(bytes, is_candidate) {
        match bytes[offset..] {
            [b'*', ..] => code_spans::check_emphasis(checker, offset),
            [_, b'/', b'/', ..] => markdown_links::check_url(checker, offset),
            [_, b':', ..] => directives::check_misplaced_directive(checker, offset),
            [_, b'a'..=b'z', ..] => {
                fields::check_reflowed_field(checker, offset);
                roles::check_role_without_backticks(checker, offset);
            }
            _ if offset > 0 && bytes[offset - 1] == b's' => {
                google_headers::check_reflowed_header(checker, offset)
            }
            _ => {}
        }
    }
}

struct Suspects {
    has_citation: bool,
    has_layout_suspect: bool,
}

/// The checks that start from the shape of a line.
fn check_lines(checker: &mut Checker<'_, '_>) -> Suspects {
    let is_exhaustive = !checker.uses_prefilters();
    let mut suspects = Suspects { has_citation: is_exhaustive, has_layout_suspect: is_exhaustive };
    let (mut rest, mut previous) = (Lines::new(checker.text), None);
    let mut prefilter = layout::LayoutPrefilter::default();
    while let Some(line) = rest.next() {
        let current = LineContext { line, previous, rest };
        match line.text.as_bytes()[0] {
            b':' | b'p' | b'r' | b't' => fields::check_field(checker, &current),
            b'>' => fences::check_prompt(checker, &line),
            // Three dots and a space continue a doctest.
            b'.' if !line.text.starts_with("... ") || line.text.contains("::") => {
                directives::check_directive(checker, &current);
                suspects.has_citation |= line.text.trim_start_matches(['.', ' ']).starts_with(['[', '_']);
            }
            b'A'..=b'Z' if line.text.len() <= titles::MAX_TITLE_BYTES => {
                numpy_headers::check_header(checker, &current);
                google_headers::check_header(checker, &current);
            }
            _ => {}
        }
        suspects.has_layout_suspect =
            suspects.has_layout_suspect || prefilter.is_suspect_line(checker, &current);
        previous = Some(line);
    }
    suspects
}

/// Where the section parser misreads a file's docstrings because of a reported section.
#[derive(Default)]
struct MisparsedSpans {
    /// The whole docstrings, in file order.
    docstrings: Vec<Span>,
    /// The affected sections, in order of their starts.
    sections: Vec<Span>,
}

impl MisparsedSpans {
    fn remove_consequences(mut self, diagnostics: &mut Vec<Diagnostic>) {
        if self.docstrings.is_empty() {
            return;
        }
        self.sections.sort();
        self.sections.dedup_by(|next, merged| {
            let overlaps = next.start() <= merged.end();
            if overlaps {
                *merged = Span::new(merged.start(), merged.end().max(next.end()));
            }
            overlaps
        });
        let contains = |spans: &[Span], offset: usize| {
            spans
                .get(spans.partition_point(|span| span.end() <= offset))
                .is_some_and(|span| span.start() <= offset)
        };
        diagnostics.retain(|diagnostic| match diagnostic.rule {
            Rule::MissingParam | Rule::MissingReturns | Rule::MissingRaises | Rule::ParamOrder => {
                !contains(&self.docstrings, diagnostic.span.start())
            }
            rule => {
                rule.get_group() != Group::Signature || !contains(&self.sections, diagnostic.span.start())
            }
        });
    }
}

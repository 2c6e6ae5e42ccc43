//! One docstring under check: the facts that checks ask for lazily, and the defects that they report.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::MisparsedSpans;
use super::defect::{Defect, DefectFix, Reason, Replacement};
use super::language::FileLanguage;
use super::line_marker::LineMarker;
use super::tables::find_table_range;
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::lines::{Line, Lines, count_columns};
use crate::docstring::markup::{BlockKind, Language, Markup};
use crate::docstring::{Docstring, SectionKind};
use crate::registry::Rule;
use crate::rules::Context;
use crate::source::{Lanes, measure_run};
use crate::syntax::{DefinitionId, DefinitionKind};

/// The extra indentation that makes a Markdown code block.
const CODE_INDENT: usize = 4;
/// The conventional indentation of a body under its header.
pub(super) const BODY_INDENT: usize = 4;

/// A line and its neighbours.
#[derive(Clone, Copy)]
pub(super) struct LineContext<'a> {
    pub line: Line<'a>,
    /// The last line before it that is not blank.
    pub previous: Option<Line<'a>>,
    /// The lines after it.
    pub rest: Lines<'a>,
}

impl<'a> LineContext<'a> {
    /// The line above, unless it is blank.
    pub fn get_line_above(&self) -> Option<Line<'a>> {
        self.previous.filter(|_| !self.line.follows_blank)
    }

    /// The line below, unless it is blank.
    pub fn get_line_below(&self) -> Option<Line<'a>> {
        self.rest.peek().filter(|next| !next.follows_blank)
    }

    /// The line, and those after it that are indented more than `indent`.
    pub fn find_block_range(&self, indent: usize) -> Range<usize> {
        let mut rest = self.rest;
        rest.skip_deeper_than(indent);
        self.line.start..rest.end
    }
}

pub(super) struct Checker<'c, 'a> {
    context: &'c Context<'a>,
    id: DefinitionId,
    file_language: &'c FileLanguage,
    pub docstring: &'c Docstring<'a>,
    pub text: &'c str,
    language: OnceCell<Language>,
    margin: OnceCell<usize>,
    has_tab_indents: OnceCell<bool>,
    documented_names: OnceCell<FxHashSet<&'c str>>,
    indented_code_ranges: OnceCell<Vec<Range<usize>>>,
    defects: Vec<Defect>,
    reported_offsets: FxHashSet<usize>,
    /// The end of the last reflowed or shifted text that was reported; one diagnostic covers it all.
    pub covered_end: usize,
}

impl<'c, 'a> Checker<'c, 'a> {
    pub fn new(context: &'c Context<'a>, id: DefinitionId, file_language: &'c FileLanguage) -> Option<Self> {
        let docstring = context.get_docstring(id)?;
        Some(Self {
            context,
            id,
            file_language,
            docstring,
            text: docstring.value.get_text(),
            language: OnceCell::new(),
            margin: OnceCell::new(),
            has_tab_indents: OnceCell::new(),
            documented_names: OnceCell::new(),
            indented_code_ranges: OnceCell::new(),
            defects: Vec::new(),
            reported_offsets: FxHashSet::default(),
            covered_end: 0,
        })
    }

    pub fn uses_prefilters(&self) -> bool {
        self.context.settings.use_shortcuts
    }

    pub fn get_markup(&self) -> &'c Markup {
        self.context.get_markup(self.id).expect("a checker exists only for a definition with a docstring")
    }

    pub fn get_language(&self) -> Language {
        *self.language.get_or_init(|| self.file_language.detect_docstring_language(self.context, self.text))
    }

    pub fn is_template_output(&self) -> bool {
        self.file_language.is_template_output(self.context)
    }

    pub fn get_file_language(&self) -> Language {
        self.file_language.detect_language(self.context)
    }

    /// The indentation that renderers remove: the least of all lines after that of the opening quotes.
    pub fn get_margin(&self) -> usize {
        *self.margin.get_or_init(|| {
            let later_lines = self.text.find('\n').map_or("", |offset| &self.text[offset..]);
            Lines::new(later_lines).map(|line| line.indent).min().unwrap_or(0)
        })
    }

    /// Whether each level of indentation is a tab.
    pub fn has_tab_indents(&self) -> bool {
        *self.has_tab_indents.get_or_init(|| {
            self.text.contains("\n\t") && !self.text.contains("\n    ") && !self.text.contains("\t    ")
        })
    }

    /// Text beside the opening quotes is rendered at the margin.
    pub fn get_indent(&self, line: &Line<'_>) -> usize {
        if self.is_beside_quotes(line) { self.get_margin() } else { line.indent }
    }

    pub fn is_beside_quotes(&self, line: &Line<'_>) -> bool {
        self.find_line_start(line.start) == Some(0)
    }

    /// The start of the line, if only whitespace precedes `offset` in it.
    pub fn find_line_start(&self, offset: usize) -> Option<usize> {
        let before = &self.text.as_bytes()[..offset];
        match before.iter().rposition(|byte| !matches!(byte, b' ' | b'\t')) {
            Some(index) => (before[index] == b'\n').then_some(index + 1),
            None => Some(0),
        }
    }

    /// The column of `offset`, if it starts the text of a line other than that of the opening quotes.
    pub fn find_column(&self, offset: usize) -> Option<usize> {
        self.find_line_start(offset)
            .filter(|&start| start > 0)
            .map(|start| count_columns(&self.text[start..offset]))
    }

    /// Whether the function, or the class's constructor, takes the parameter `name`.
    pub fn has_parameter(&self, name: &str) -> bool {
        let semantic = &self.context.semantic;
        let is_callable =
            matches!(self.context.module[self.id].kind, DefinitionKind::Function | DefinitionKind::Class);
        let signature =
            is_callable.then(|| semantic.get_signature(&semantic.get_definition(self.id))).flatten();
        signature
            .is_some_and(|signature| signature.find_index(name.trim_start_matches(['*', '\\'])).is_some())
    }

    /// Whether the section parser found an entry for `name`.
    pub fn is_documented(&self, name: &str) -> bool {
        let collect_names =
            || self.docstring.entries.iter().map(|entry| &self.text[entry.name.clone()]).collect();
        self.documented_names.get_or_init(collect_names).contains(name)
    }

    /// Whether `offset` is in rendered text: in no code block, comment or table.
    pub fn is_prose(&self, offset: usize) -> bool {
        let code_ranges = self.indented_code_ranges.get_or_init(|| self.collect_indented_code_ranges());
        let code_range = code_ranges.get(code_ranges.partition_point(|range| range.end <= offset));
        code_range.is_none_or(|range| offset < range.start)
            && self.get_markup().find_block(offset).is_some_and(|block| {
                block.kind == BlockKind::Prose && !is_table_border(&self.text[block.range.clone()])
            })
    }

    /// Whether `offset` is in prose, and not in a code span, role or link.
    pub fn is_plain_text(&self, offset: usize) -> bool {
        self.is_prose(offset) && self.get_markup().find_inline(offset).is_none()
    }

    /// Markdown's indented code blocks, and the unmarked code of Google's example sections.
    fn collect_indented_code_ranges(&self) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        if self.get_language().is_restructured_text() {
            return ranges;
        }
        let mut lines = Lines::new(self.text);
        while let Some(line) = lines.next() {
            let indent = self.get_indent(&line);
            let Some(first) = lines.peek().filter(|next| next.indent >= indent + CODE_INDENT) else {
                continue;
            };
            let is_code = match line.text.strip_suffix(':').and_then(SectionKind::from_title) {
                Some(kind) => kind == SectionKind::Examples && !first.text.ends_with(['.', ':']),
                // A list item, a field and an admonition have indented prose.
                None => {
                    first.follows_blank
                        && LineMarker::parse(first.text).is_none()
                        && SectionKind::from_title(first.text.trim_end_matches(':')).is_none()
                        && !line.text.starts_with(['-', '*', ':', '!', '?'])
                        && !line.text.contains("):")
                }
            };
            if is_code {
                lines.skip_deeper_than(indent + CODE_INDENT - 1);
                ranges.push(first.start..lines.end);
            }
        }
        ranges
    }

    /// Records `defect`, unless another starts at the same offset.
    pub fn report(&mut self, defect: Defect) {
        if self.reported_offsets.insert(defect.range.start) {
            self.defects.push(defect);
        }
    }

    /// Whether an escape breaks a line, so that the rendered layout is not the one in the file.
    pub fn has_escaped_line_break(&self) -> bool {
        let source_text =
            self.context.module[self.id].docstring.map_or("", |span| &self.context.module[span]);
        let count_lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        memchr::memchr(b'\\', source_text.as_bytes()).is_some()
            && count_lines(self.text) > count_lines(source_text)
    }

    pub fn is_reported(&self, offset: usize) -> bool {
        self.reported_offsets.contains(&offset)
    }

    pub fn has_misparsed_section(&self) -> bool {
        self.defects.iter().any(|defect| defect.misparsed_range.is_some())
    }

    pub fn emit_diagnostics(self, diagnostics: &mut Vec<Diagnostic>, misparsed: &mut MisparsedSpans) {
        let (context, value) = (self.context, &self.docstring.value);
        if self.has_misparsed_section() && context.is_enabled(Rule::MalformedSection) {
            misparsed.docstrings.extend(context.module[self.id].docstring);
            let ranges = self.defects.iter().filter_map(|defect| defect.misparsed_range.clone());
            misparsed.sections.extend(ranges.map(|range| value.map_to_span(range)));
        }
        let table_range = LazyCell::new(|| find_table_range(self.text));
        let convert_fix = |DefectFix { title, unsafe_reason, replacements }| {
            let is_in_table = || replacements.iter().any(|(range, _)| table_range.contains(&range.start));
            let unsafe_reason = unsafe_reason.or_else(|| is_in_table().then_some(Reason::TableCell));
            let edits = replacements.into_iter().map(|(range, text): Replacement| value.edit(range, &text));
            Some(Fix::new(title, unsafe_reason, edits.collect::<Option<Vec<_>>>()?))
        };
        diagnostics.extend(self.defects.into_iter().map(|defect| {
            Diagnostic::new(defect.rule, value.map_to_span(defect.range), defect.message)
                .with_subject(context.format_subject(self.id, ""))
                .with_confidence(defect.confidence)
                .with_fix(defect.fix.and_then(convert_fix))
        }));
    }
}

/// Whether `text` starts with the border of a reStructuredText table, whose cells wrap independently.
pub(super) fn is_table_border(text: &str) -> bool {
    text.starts_with("+--")
        || text.starts_with("+==")
        || text.starts_with("==") && text.trim_start_matches('=').starts_with(' ')
}

/// The word, or dotted name, that `text` starts with.
pub(super) fn get_leading_name(text: &str) -> &str {
    let is_name_character = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.');
    let rest = &text[measure_run(text.as_bytes(), Lanes::is_ascii_word)..];
    text[..text.len() - rest.trim_start_matches(is_name_character).len()].trim_end_matches('.')
}

/// The ASCII word that `text` ends with.
pub(super) fn get_trailing_word(text: &str) -> &str {
    let length = text.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    &text[text.len() - length..]
}

//! Small, escaped excerpts of files, for miette to render.
//!
//! miette rescans its source from the start for every span and pads by column, so it is never given
//! a file_text file or a file_text long line.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::clip::{MARGIN, keep_ends, keep_head, keep_tail};
use crate::source::{Position, SourceFile, Span};

const MAX_LINES: usize = 4;

#[derive(Debug)]
struct Excerpt {
    name: String,
    position: Position,
    /// Where `text` starts among all the excerpts.
    offset: usize,
    text: String,
}

/// Excerpts from any files, concatenated as one source.
#[derive(Debug, Default)]
pub struct Excerpts {
    excerpts: Vec<Excerpt>,
    pub labels: Vec<LabeledSpan>,
}

impl Excerpts {
    pub fn add_excerpt(&mut self, mut name: String, source: &SourceFile, span: Span, label: Option<String>) {
        let file_text = source.get_text();
        let mut position = source.find_position(span.start());
        let end = span.start() + span.slice_text(file_text).trim_end_matches('\n').len();
        let last_line = source.get_line_span(source.find_line_number(end).min(position.line + MAX_LINES - 1));
        let end = end.min(last_line.end());
        let before = &file_text[source.get_line_span(position.line).start()..span.start()];
        let indentation = super::clip::get_indentation(before);

        let mut text = keep_tail(&before[indentation.len()..], MARGIN);
        let start = text.len();
        for (index, line) in file_text[span.start()..end].split('\n').enumerate() {
            text.push_str(if index > 0 { "\n" } else { "" });
            text += &keep_ends(line.strip_prefix(indentation).filter(|_| index > 0).unwrap_or(line));
        }
        let length = text.len() - start;
        text += &keep_head(&file_text[end..last_line.end()], MARGIN);
        text.push('\n');

        if let Some((cell, preceding_line_count)) = source.find_cell(span.start()) {
            name += &format!(":cell {cell}");
            position.line -= preceding_line_count;
        }

        // The gap keeps a label at the end of one excerpt from showing at the start of the next.
        let offset = self.excerpts.last().map_or(0, |last| last.offset + last.text.len() + 2);
        self.labels.push(LabeledSpan::new(label, offset + start, length));
        self.excerpts.push(Excerpt { name, position, offset, text });
    }
}

impl SourceCode for Excerpts {
    /// Refusing a span that crosses excerpts is what makes miette render them separately.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let contains_span = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset()
                && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        let Excerpt { name, position, offset, text } =
            self.excerpts.iter().find(contains_span).ok_or(MietteError::OutOfBounds)?;
        Ok(Box::new(MietteSpanContents::new_named(
            name.clone(),
            text.as_bytes(),
            (*offset, text.len()).into(),
            position.line - 1,
            position.column - 1,
            text.lines().count(),
        )))
    }
}

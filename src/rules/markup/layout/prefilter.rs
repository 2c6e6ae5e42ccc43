//! Accepts the usual layouts line by line, so that most docstrings need no layout pass.

use crate::docstring::lines::Line;
use crate::rules::markup::checker::{Checker, LineContext};
use crate::rules::markup::line_marker::LineMarker;

#[derive(Default)]
pub(in crate::rules::markup) struct LayoutPrefilter {
    /// Whether the current paragraph may have two lines so far.
    is_wrapped: bool,
    /// The marker and the indentation of the open list item, field, directive or doctest.
    open_block: Option<(LineMarker, usize)>,
}

impl LayoutPrefilter {
    /// False if no layout defect can be at this line. It must be given each line until it returns true.
    pub fn is_suspect_line(&mut self, checker: &Checker<'_, '_>, current: &LineContext<'_>) -> bool {
        let (line, above) = (current.line, current.get_line_above());
        if let Some((LineMarker::Prompt, indent)) = self.open_block {
            if above.is_some() && line.indent >= indent {
                return false;
            }
            self.open_block = None;
        }
        let marker = LineMarker::parse(line.text);
        let is_first = current.previous.is_none();
        // Beside the opening quotes, a marker has no indentation to compare.
        if line.text.ends_with("::") && marker != Some(LineMarker::ExplicitMarkup)
            || is_first && marker.is_some() && checker.is_beside_quotes(&line)
        {
            return true;
        }
        let is_nested = self.open_block.is_some_and(|(_, indent)| line.indent > indent);
        let ended_block = self.open_block.take_if(|_| !is_nested);
        let is_sibling = marker.is_some_and(|marker| ended_block == Some((marker, line.indent)));
        let is_after_text = above.is_some_and(|above| !above.is_underline());
        let was_wrapped = self.is_wrapped;
        self.is_wrapped =
            is_after_text && marker.is_none() && above.is_some_and(|above| line.indent >= above.indent);
        if let Some(marker) = marker {
            self.open_block = Some((marker, line.indent));
            return is_nested || !is_sibling && (is_after_text || above.is_some() && ended_block.is_some());
        }
        above.is_some_and(|above| {
            ended_block.is_some()
                || was_wrapped && line.indent > above.indent
                || is_short_underline(&line, &above)
        })
    }
}

fn is_short_underline(line: &Line<'_>, title: &Line<'_>) -> bool {
    line.text.len() < title.text.len() && line.is_underline()
}

//! Pairs runs of backticks. The characters beside a run show whether it opens or closes a span, so one
//! lost backtick does not shift the pairs after it.

use crate::source::find_near_byte;

/// Bounds the search for a closing run, which keeps the scan linear.
const MAX_RUNS_IN_SPAN: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct BacktickRun {
    pub start: usize,
    pub end: usize,
}

pub(super) enum Closer {
    Matched(BacktickRun),
    Mismatched(BacktickRun),
    Missing,
}

impl BacktickRun {
    /// The first run at or after `offset`. `paragraph` ends where the paragraph does.
    #[inline]
    pub fn find(paragraph: &[u8], offset: usize) -> Option<Self> {
        Some(Self::read(paragraph, offset + find_near_byte(&paragraph[offset..], b'`')?))
    }

    pub fn read(paragraph: &[u8], start: usize) -> Self {
        Self { start, end: start + paragraph[start..].iter().take_while(|&&byte| byte == b'`').count() }
    }

    pub fn count_backticks(self) -> usize {
        self.end - self.start
    }

    fn get_neighbours(self, paragraph: &[u8]) -> [u8; 2] {
        [paragraph[..self.start].last(), paragraph.get(self.end)].map(|byte| byte.copied().unwrap_or(b' '))
    }

    fn is_isolated(self, paragraph: &[u8]) -> bool {
        self.get_neighbours(paragraph).iter().all(u8::is_ascii_whitespace)
    }

    /// Whether quotes or brackets enclose the run alone, so that docutils lets it open no span.
    fn is_quoted(self, paragraph: &[u8]) -> bool {
        matches!(&self.get_neighbours(paragraph), b"''" | b"\"\"" | b"()" | b"[]" | b"{}")
            && paragraph.get(self.end + 1).is_none_or(|&byte| !byte.is_ascii_alphanumeric() && byte != b'`')
    }

    /// Whether the run is placed as only an opening run is: before a word, and not after one.
    fn is_opening(self, paragraph: &[u8]) -> bool {
        let precedes_word = match paragraph[self.end..] {
            [b'_', b'_', next, ..] | [b'_' | b'.', next, ..] if next.is_ascii_alphanumeric() => true,
            [b'"' | b'\'' | b'(' | b'[' | b'{' | b'<' | b'-' | b'*' | b'/' | b'\\', next, ..] => {
                !next.is_ascii_whitespace()
                    && self.start > 0
                    && paragraph[self.start - 1].is_ascii_whitespace()
            }
            [next, ..] => next.is_ascii_alphanumeric() || next == b'~',
            [] => false,
        };
        precedes_word
            && paragraph[..self.start].last().is_none_or(|&previous| {
                previous.is_ascii_whitespace() || matches!(previous, b'(' | b'[' | b':')
            })
    }

    /// Whether the run is placed as only a closing run is: after a word, and not before one.
    fn is_closing(self, paragraph: &[u8]) -> bool {
        paragraph[..self.start].last().is_some_and(|previous| !previous.is_ascii_whitespace())
            && paragraph.get(self.end).is_none_or(|next| !next.is_ascii_alphanumeric())
            && !self.is_opening(paragraph)
    }

    /// The end of a reStructuredText literal whose text starts or ends with one of a pair of backticks.
    fn find_literal_closer(self, paragraph: &[u8]) -> Option<Self> {
        matches!(self.count_backticks(), 2 | 3).then_some(())?;
        let mut runs =
            std::iter::successors(Some(self), |run| Self::find(paragraph, run.end)).take(MAX_RUNS_IN_SPAN);
        let (single_count, closer) =
            runs.by_ref().skip(1).enumerate().find(|(_, run)| run.count_backticks() > 1)?;
        let is_odd_literal = matches!((self.count_backticks(), closer.count_backticks()), (2, 3) | (3, 2));
        (is_odd_literal && single_count % 2 == 1 && closer.is_closing(paragraph)).then_some(closer)
    }

    pub(super) fn find_closer(self, paragraph: &[u8]) -> Closer {
        if self.is_quoted(paragraph) {
            return Closer::Missing;
        }
        let find_next = |run: &Self| Self::find(paragraph, run.end);
        let Some(next) = find_next(&self) else { return Closer::Missing };
        let is_equal = |run: &Self| run.count_backticks() == self.count_backticks();
        let opens_own_span = |run: &Self| {
            run.is_opening(paragraph)
                && find_next(run).is_some_and(|after| is_equal(&after) && !after.is_opening(paragraph))
        };
        let equal = if is_equal(&next) {
            Some(next)
        } else {
            std::iter::successors(Some(next), find_next).take(MAX_RUNS_IN_SPAN).find(is_equal)
        };
        // A backtick between spaces may open a padded span, but more often the text is about the character.
        let is_mention = |run: &Self| {
            self.is_isolated(paragraph) && (run.is_quoted(paragraph) || run.is_opening(paragraph))
        };
        match self
            .find_literal_closer(paragraph)
            .or(equal.filter(|run| !opens_own_span(run) && !is_mention(run)))
        {
            Some(closer) => Closer::Matched(closer),
            None if !is_equal(&next)
                && !self.is_isolated(paragraph)
                && next.is_closing(paragraph)
                && !self.is_closing(paragraph) =>
            {
                Closer::Mismatched(next)
            }
            None => Closer::Missing,
        }
    }
}

//! What a check finds, in offsets of the docstring's value.

use std::ops::Range;

use crate::diagnostic::{Confidence, define_unsafe_reasons};
use crate::registry::Rule;

define_unsafe_reasons! {
    pub(super) enum Reason {
        InferredSpanBoundary => "the missing end of the code span is inferred",
        MeaningfulWhitespace => "the whitespace may be part of the quoted text",
        AmbiguousDelimiter => "single and double backticks render differently",
        AmbiguousWordBoundary => "the word may be meant to touch the markup, or to be separate",
        AmbiguousRole => "the role name may be a word of the sentence",
        InferredTarget => "the extent of the target is inferred",
        ChangedWord => "the fix replaces a word by a near spelling",
        InferredName => "the name is not a parameter of the definition",
        AmbiguousContinuation => "the line may continue the previous block, or start a new one",
        InferredLayout => "the indentation of the following lines is inferred",
        IrregularBlock => "the block has other layout errors",
        PossibleProse => "the indented text may be prose, which a literal block shows verbatim",
        PossibleLiteral => "the text may be meant literally, as a command, a formula or a label is",
        PossibleMarkdown => "the text may be Markdown, where it is correct",
        PossibleComment => "the line may be meant as a comment",
        PossibleNesting => "the text may describe a callback or a key, and so be nested on purpose",
        TableCell => "the edit would move the columns of a table",
        ContrastedEscape => "the text also has this escape with two backslashes, and may contrast the two",
        AmbiguousBackslash => "the renderer may need the doubled backslash",
    }
}

/// The new text of a range.
pub(super) type Replacement = (Range<usize>, String);

pub(super) fn replace_range(range: Range<usize>, text: impl Into<String>) -> Replacement {
    (range, text.into())
}

pub(super) fn insert_text(offset: usize, text: impl Into<String>) -> Replacement {
    (offset..offset, text.into())
}

pub(super) struct DefectFix {
    pub title: String,
    pub unsafe_reason: Option<Reason>,
    pub replacements: Vec<Replacement>,
}

pub(super) struct Defect {
    pub rule: Rule,
    pub range: Range<usize>,
    pub message: String,
    pub confidence: Confidence,
    pub fix: Option<DefectFix>,
    /// The text that the section parser misreads because of this defect.
    pub misparsed_range: Option<Range<usize>>,
}

impl Defect {
    pub fn in_markup(range: Range<usize>, message: impl Into<String>) -> Self {
        let (rule, confidence) = (Rule::MalformedMarkup, Confidence::High);
        Self { rule, range, message: message.into(), confidence, fix: None, misparsed_range: None }
    }

    pub fn in_section(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { rule: Rule::MalformedSection, ..Self::in_markup(range, message) }
    }

    pub fn with_confidence(self, confidence: Confidence) -> Self {
        Self { confidence, ..self }
    }

    pub fn with_misparsed_range(self, range: Range<usize>) -> Self {
        Self { misparsed_range: Some(range), ..self }
    }

    /// No replacements give no fix.
    pub fn with_fix(
        self,
        title: impl Into<String>,
        unsafe_reason: impl Into<Option<Reason>>,
        replacements: impl IntoIterator<Item = Replacement>,
    ) -> Self {
        let replacements: Vec<Replacement> = replacements.into_iter().collect();
        let fix = DefectFix { title: title.into(), unsafe_reason: unsafe_reason.into(), replacements };
        Self { fix: Some(fix).filter(|fix| !fix.replacements.is_empty()), ..self }
    }
}

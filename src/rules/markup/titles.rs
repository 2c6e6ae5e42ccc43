//! Section titles and their misspellings.

use crate::docstring::SectionKind;

/// The longest title, with room for a typo and punctuation.
pub(super) const MAX_TITLE_BYTES: usize = 22;

/// The titles whose misspellings are reported.
const COMMON_TITLES: [&str; 14] = [
    "Args",
    "Arguments",
    "Parameters",
    "Returns",
    "Yields",
    "Raises",
    "Attributes",
    "Examples",
    "See Also",
    "References",
    "Keyword Args",
    "Keyword Arguments",
    "Other Parameters",
    "Warnings",
];

/// The candidate that `word` misspells: it has the same initial, and one edit, or two in a long word.
pub(super) fn find_near_spelling(word: &str, candidates: &[&'static str]) -> Option<&'static str> {
    let initial = word.bytes().next()?;
    let is_near = |candidate: &&str| {
        let max_distance = if candidate.len() >= 10 { 2 } else { 1 };
        candidate.as_bytes()[0].eq_ignore_ascii_case(&initial)
            && candidate.len().abs_diff(word.len()) <= max_distance
            && strsim::osa_distance(&word.to_ascii_lowercase(), &candidate.to_ascii_lowercase())
                <= max_distance
    };
    candidates.iter().copied().find(is_near)
}

/// The title that `word` is meant to be, if no documentation generator accepts it as it is.
pub(super) fn find_intended_title(word: &str) -> Option<&'static str> {
    // The section parser reads the singular, but napoleon, numpydoc and griffe do not.
    let is_accepted = SectionKind::from_title(word).is_some() && word != "Parameter";
    // A past participle labels a sentence: "Raised:".
    if is_accepted || word.ends_with("ed") || word.ends_with(char::is_numeric) {
        None
    } else {
        find_near_spelling(word, &COMMON_TITLES)
    }
}

/// Whether a section with this title lists parameters, attributes, values or exceptions.
pub(super) fn is_structured_title(title: &str) -> bool {
    SectionKind::from_title(title).is_some_and(|kind| !kind.is_free_text() && kind != SectionKind::Options)
}

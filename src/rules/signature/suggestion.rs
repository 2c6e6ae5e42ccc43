//! Finds the undocumented parameter that an entry under another name most likely describes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ParameterMapping;
use super::tables::TABLES;
use crate::docstring::{Entry, EntryKind, TypeCategory, split_name, split_words};
use crate::semantic::{DefinitionRef, Keyword, Parameter, get_spelling_distance};
use crate::source::Span;
use crate::syntax::ParameterKind;

/// Comparisons of names that one docstring may cost.
const MAX_COMPARISONS: usize = 10_000;
const MAX_NAME_BYTES: usize = 100;

/// Why an entry may describe a parameter, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MatchReason {
    /// The name is in the position of the type, as in `int (size):`.
    SwappedWithType,
    /// `**kwargs` for `**options`.
    SameStars,
    EditDistance,
    /// The body passes or stores the parameter under the entry's name.
    PassedUnderName,
    /// It is between the same neighbors, and its name, type or description agrees.
    RelatedAtSamePosition,
    /// `max_tr_radius` for `max_trust_radius`.
    Abbreviation,
    /// One name has all the words of the other.
    WordSubset,
    /// It is between the same neighbors. That shows a stale entry, but does not justify a rename.
    SamePosition,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    pub owner: &'a DefinitionRef,
    pub span: Span,
    /// `None` for a keyword that `**kwargs` leads to.
    pub parameter: Option<&'a Parameter>,
}

#[derive(Clone, Copy)]
pub(super) struct Suggestion<'a> {
    pub candidate: Candidate<'a>,
    pub reason: MatchReason,
}

impl ParameterMapping<'_> {
    /// By the index of an unmatched entry among `indices`. No candidate is given to two entries.
    pub fn find_suggestions<'m>(
        &'m self,
        indices: &[usize],
        keywords: &'m [Keyword],
    ) -> FxHashMap<usize, Suggestion<'m>> {
        use MatchReason::*;
        let docstring = self.context.docstring;
        let mut seen: FxHashSet<&str> =
            docstring.iter_parameters().map(|entry| docstring.slice_text(&entry.name)).collect();
        let own = self.iter_undocumented().map(|it| Candidate {
            name: it.get_name(),
            owner: &it.owner,
            span: it.name_span,
            parameter: Some(it),
        });
        let forwarded = keywords.iter().map(|it| Candidate {
            name: &it.name,
            owner: &it.owner,
            span: it.span,
            parameter: None,
        });
        let mut candidates: Vec<Candidate<'_>> =
            own.chain(forwarded).take(MAX_COMPARISONS).filter(|it| seen.insert(it.name)).collect();
        let indices = &indices[..indices.len().min(MAX_COMPARISONS / candidates.len().max(1))];
        let at_same_position = self.map_entries_by_position(indices);
        let has_own_candidate = candidates.iter().any(|it| it.parameter.is_some_and(|it| !it.is_variadic()));
        let mut suggestions = FxHashMap::default();
        for reason in [
            SwappedWithType,
            SameStars,
            EditDistance,
            PassedUnderName,
            RelatedAtSamePosition,
            Abbreviation,
            WordSubset,
            SamePosition,
        ] {
            for &index in indices {
                let entry = &docstring.entries[index];
                let name = docstring.decode_name(&entry.name);
                let functions = self
                    .signature
                    .functions
                    .iter()
                    .filter(|_| reason == PassedUnderName && has_own_candidate);
                let source = functions
                    .into_iter()
                    .find_map(|function| self.context.semantic.find_source_variable(function, &name));
                let get_distance = |candidate: &Candidate<'_>| {
                    let is_at_position = || at_same_position.get(&index) == Some(&candidate.name);
                    match (reason, candidate.parameter) {
                        _ if name.len().max(candidate.name.len()) > MAX_NAME_BYTES => None,
                        (SameStars, Some(parameter)) => (self.is_own(parameter)
                            && !candidate.name.starts_with('_')
                            && self.has_same_stars(entry, parameter))
                        .then_some(0),
                        // Several entries name the items of `*args`.
                        (EditDistance, Some(parameter))
                            if parameter.is_variadic()
                                && name.len() >= candidate.name.len()
                                && indices.len() > 1 =>
                        {
                            None
                        }
                        // An inherited `*args` is too general to be what an entry means.
                        (_, Some(parameter)) if parameter.is_variadic() && !self.is_own(parameter) => None,
                        (EditDistance, parameter)
                            if parameter.is_none_or(|it| it.kind != ParameterKind::VarKeyword) =>
                        {
                            get_misspelling_distance(&name, candidate.name)
                        }
                        (_, Some(parameter)) if parameter.is_variadic() => None,
                        (SwappedWithType, Some(_)) => self.has_type(entry, candidate.name).then_some(0),
                        (RelatedAtSamePosition, Some(parameter)) => {
                            (is_at_position() && self.is_related(entry, parameter)).then_some(0)
                        }
                        (PassedUnderName, Some(_)) => (source == Some(candidate.name)).then_some(0),
                        (Abbreviation, _) => is_abbreviation(&name, candidate.name).then_some(0),
                        // Splitting costs more than this search for the first letters of either name.
                        (WordSubset, None)
                            if !name.contains(get_prefix(candidate.name))
                                && !candidate.name.contains(get_prefix(&name)) =>
                        {
                            None
                        }
                        (WordSubset, _) => count_extra_words(&name, candidate.name),
                        (SamePosition, Some(_)) => is_at_position().then_some(0),
                        _ => None,
                    }
                };
                let ranked = candidates
                    .iter()
                    .zip(0..)
                    .filter_map(|(candidate, rank)| Some((get_distance(candidate)?, rank)));
                if let Some((_, nearest)) = ranked.min() {
                    suggestions
                        .entry(index)
                        .or_insert_with(|| Suggestion { candidate: candidates.remove(nearest), reason });
                }
            }
        }
        suggestions
    }

    fn has_type(&self, entry: &Entry, name: &str) -> bool {
        let documented_type = entry.documented_type.as_ref().filter(|_| entry.type_field.is_none());
        documented_type.is_some_and(|range| self.context.docstring.slice_text(range) == name)
    }

    /// Whether `entry` is the only one with the stars of `parameter`. Several describe its parts.
    fn has_same_stars(&self, entry: &Entry, parameter: &Parameter) -> bool {
        let count_stars = |entry: &Entry| match self.context.docstring.slice_text(&entry.name) {
            // `*_max` stands for every name with that suffix.
            name if name.starts_with('_') => 0,
            "args" => 1,
            "kwargs" | "kwds" => 2,
            _ => entry.star_count,
        };
        let star_count = count_stars(entry);
        matches!(
            (star_count, parameter.kind),
            (1, ParameterKind::VarPositional) | (2, ParameterKind::VarKeyword)
        ) && self
            .context
            .docstring
            .iter_parameters()
            .filter(|other| count_stars(other) == star_count)
            .nth(1)
            .is_none()
    }

    /// Whether anything but its position connects `entry` with `parameter`.
    pub fn is_related(&self, entry: &Entry, parameter: &Parameter) -> bool {
        let docstring = self.context.docstring;
        let (name, parameter_name) = (
            split_name(docstring.slice_text(&entry.name)).join("_"),
            split_name(parameter.get_name()).join("_"),
        );
        let description = docstring.slice_text(&entry.description).to_lowercase();
        let is_content = |word: &&str| word.len() > 2 && !TABLES.stop_words.contains(word);
        let mut words = parameter_name.split('_').filter(is_content).peekable();
        let is_in_name =
            |word: &str| name.split('_').filter(is_content).any(|other| have_same_stem(word, other));
        let first_sentence = description.split(". ").next().unwrap_or_default();
        let is_described = |word: &str| {
            split_words(first_sentence).filter(is_content).any(|other| have_same_stem(word, other))
        };
        let documented_type = entry.documented_type.as_ref().map_or("", |range| docstring.slice_text(range));
        let is_annotated_class = |word: &str| {
            word.starts_with(char::is_uppercase)
                && TypeCategory::from_name(word).is_none()
                && !matches!(word, "Optional" | "Union" | "Any" | "Tensor")
                && parameter
                    .annotation
                    .is_some_and(|span| split_words(&parameter.owner.module[span]).any(|other| other == word))
        };
        words.clone().any(is_in_name)
            || name.len() > 2
                && parameter_name.len() > 2
                && (name.contains(&parameter_name) || parameter_name.contains(&name))
            || get_spelling_distance(&name, &parameter_name).is_some()
            || words.peek().is_some() && words.all(is_described)
            || split_words(documented_type).any(is_annotated_class)
    }

    /// The name of the parameter at the position of each entry among `indices`.
    fn map_entries_by_position(&self, indices: &[usize]) -> FxHashMap<usize, &str> {
        let indices: Vec<usize> = indices
            .iter()
            .copied()
            .filter(|&index| !self.context.docstring.entries[index].is_starred())
            .collect();
        let runs = indices.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
        let pairs = runs.filter_map(|run| {
            // The entries for the items of `*args` and `**kwargs` follow those of the required parameters.
            let find_required = |length: usize| {
                let found = self.find_parameters_at_position(run.start..run.start + length)?;
                self.signature
                    .get_parameter(found.end - 1)
                    .is_required
                    .then_some(found)
                    .filter(|it| it.end < self.signature.count_parameters())
            };
            let found = self
                .find_parameters_at_position(run.clone())
                .or_else(|| (1..run.len().min(3)).find_map(find_required))?;
            Some(run.zip(found))
        });
        pairs
            .flatten()
            .map(|(index, found)| (index, self.signature.get_parameter(found).get_name()))
            .collect()
    }

    /// The indices of the undocumented parameters that are between the same neighbors as the entries of
    /// `run`.
    pub fn find_parameters_at_position(&self, run: Range<usize>) -> Option<Range<usize>> {
        let signature = &self.signature;
        let find_neighbor = |other: usize| {
            let entry = self.context.docstring.entries.get(other);
            entry.filter(|entry| entry.kind == EntryKind::Parameter).map(|_| self.parameter_by_entry[other])
        };
        let is_skipped = |&index: &usize| {
            index < signature.count_parameters()
                && signature.get_parameter(index).is_variadic()
                && !self.is_documented(index)
        };
        let start =
            find_neighbor(run.start.wrapping_sub(1)).map_or(Some(0), |previous| Some(previous? + 1))?;
        let start = (start..).find(|index| !is_skipped(index))?;
        let end = start + run.len();
        let next = (end..).find(|index| !is_skipped(index))?;
        let fits_next = match find_neighbor(run.end) {
            Some(Some(found)) => found == next,
            Some(None) | None => {
                end >= signature.count_parameters() || signature.get_parameter(end).is_variadic()
            }
        };
        let is_free = |index| !self.is_documented(index) && !signature.get_parameter(index).is_variadic();
        (fits_next && end <= signature.count_parameters() && (start..end).all(is_free)).then_some(start..end)
    }
}

fn get_prefix(name: &str) -> &str {
    &name[..name.floor_char_boundary(3)]
}

/// Whether the shorter word, without a plural or a final `e`, starts the longer one.
pub(super) fn have_same_stem(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let stem = short.strip_suffix(['s', 'e', 'y']).filter(|stem| stem.len() > 2).unwrap_or(short);
    a == b || stem.len() > 2 && long.starts_with(stem)
}

/// The edit distance, if it is small enough for a typo. Other digits or an opposite make another name.
pub(super) fn get_misspelling_distance(documented: &str, actual: &str) -> Option<usize> {
    let distance = get_spelling_distance(documented, actual)?;
    let has_same_digits = documented.matches(char::is_numeric).eq(actual.matches(char::is_numeric));
    let is_opposite = documented.replace("min", "max") == actual.replace("min", "max");
    let max_distance = if documented.len().max(actual.len()) < 11 { 1 } else { 2 };
    (distance <= max_distance && has_same_digits && !is_opposite).then_some(distance)
}

/// Whether the names have the same several words, but for one that is cut short in one of them.
fn is_abbreviation(documented: &str, actual: &str) -> bool {
    let pairs = documented.split('_').zip(actual.split('_'));
    let mut differences = pairs.filter(|(a, b)| a != b);
    let is_shortened =
        |(a, b): (&str, &str)| a.len().min(b.len()) > 1 && (a.starts_with(b) || b.starts_with(a));
    documented.contains('_')
        && documented.matches('_').count() == actual.matches('_').count()
        && differences.next().is_some_and(is_shortened)
        && differences.next().is_none()
}

/// How many more words one name has than the other, if it has all of the other's.
fn count_extra_words(documented: &str, actual: &str) -> Option<usize> {
    let mut both = [documented, actual].map(split_name);
    both.sort_by_key(Vec::len);
    let [short, long] = both;
    (!short.is_empty() && short.iter().all(|word| long.contains(word))).then(|| long.len() - short.len())
}

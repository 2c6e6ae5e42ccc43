//! `getter-param-mismatch`

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::pairs::{Pair, get_description, is_equivalent_text};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::FieldDoc;
use crate::docstring::choices::get_class_family;
use crate::registry::Rule;
use crate::rules::Context;
use crate::source::Edit;
use crate::syntax::ParsedModule;

/// Longer differences are shown as one, since a diff of words is quadratic at worst.
const MAX_DIFFED_WORDS: usize = 1000;
const MAX_FORMATTED_DIFFERENCES: usize = 3;
const MAX_FORMATTED_BYTES: usize = 60;

define_unsafe_reasons! {
    enum UnsafeCopy {
        Tie => "neither copy is shown to be correct",
        Majority => "the copy that differs from the others may be a deliberate correction",
    }
}

/// Every description of each field in the file, by class family and name.
pub(super) struct DescriptionIndex<'a> {
    module: &'a ParsedModule,
    fields: &'a [FieldDoc<'a>],
    by_field: OnceCell<FxHashMap<(&'a str, &'a str), Vec<&'a str>>>,
}

impl<'a> DescriptionIndex<'a> {
    pub fn new(module: &'a ParsedModule, fields: &'a [FieldDoc<'a>]) -> Self {
        Self { module, fields, by_field: OnceCell::new() }
    }

    fn get_key(&self, field: &FieldDoc<'a>) -> (&'a str, &'a str) {
        (
            field.find_class(self.module).map_or("", |class| get_class_family(self.module.get_name(class))),
            field.name,
        )
    }

    /// The number of descriptions that equal that of `field`, itself included.
    fn count_copies(&self, field: &FieldDoc<'a>) -> usize {
        const MAX_COMPARED: usize = 16;
        let by_field = self.by_field.get_or_init(|| {
            let mut by_field: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.fields.iter().for_each(|field| {
                by_field.entry(self.get_key(field)).or_default().push(get_description(field))
            });
            by_field
        });
        by_field[&self.get_key(field)]
            .iter()
            .take(MAX_COMPARED)
            .filter(|other| is_equivalent_text(other, get_description(field)))
            .count()
    }
}

/// Reports the copy that fewer descriptions equal; in a tie, the getter.
pub(super) fn check<'a>(
    context: &Context<'_>,
    pair: &Pair<'a>,
    descriptions: &DescriptionIndex<'a>,
) -> Option<Diagnostic> {
    let ordering = descriptions.count_copies(&pair.getter).cmp(&descriptions.count_copies(&pair.entry));
    let is_entry_outlier = ordering.is_gt();
    let unsafe_reason = if ordering.is_eq() { UnsafeCopy::Tie } else { UnsafeCopy::Majority };
    let sides = [(&pair.getter, "the getter"), (&pair.entry, "its parameter entry")];
    let [(outlier, outlier_name), (canonical, canonical_name)] = if is_entry_outlier {
        [(sides[1].0, "the parameter entry"), (sides[0].0, "its getter")]
    } else {
        sides
    };
    let differences = collect_differences(outlier, canonical);
    let (first, last) = (differences.first()?, differences.last()?);
    let (outlier_range, canonical_range) = (first.0.start..last.0.end, first.1.start..last.1.end);
    let mut details: Vec<String> = differences
        .iter()
        .take(MAX_FORMATTED_DIFFERENCES)
        .map(|(own, other)| {
            format_difference(&outlier.get_text()[own.clone()], &canonical.get_text()[other.clone()])
        })
        .collect();
    if differences.len() > details.len() {
        details.push("and more".into());
    }
    let message =
        format!("{outlier_name} of `{}` differs from {canonical_name}: {}", outlier.name, details.join("; "));
    let fix = Fix::new_unsafe(
        format!("Copy from {canonical_name}"),
        unsafe_reason,
        build_copy_edit(outlier, canonical, &outlier_range, &canonical_range),
    );
    let source = context.module.get_source();
    let diagnostic = Diagnostic::new(
        Rule::GetterParamMismatch,
        outlier.docstring.value.map_to_span(outlier_range),
        message,
    )
    .with_subject(outlier.get_subject(context.module))
    .with_related(source, canonical.docstring.value.map_to_span(canonical_range), "the other copy");
    Some(diagnostic.with_fix(fix))
}

fn format_difference(own: &str, other: &str) -> String {
    let format_words = |words: &str| {
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let excerpt = &words[..words.floor_char_boundary(MAX_FORMATTED_BYTES)];
        format!("\"{excerpt}{}\"", if excerpt.len() < words.len() { "..." } else { "" })
    };
    match (own.is_empty(), other.is_empty()) {
        (true, _) => format!("it lacks {}", format_words(other)),
        (_, true) => format!("it adds {}", format_words(own)),
        _ => format!("{} against {}", format_words(own), format_words(other)),
    }
}

/// A description's words, as slices of the docstring.
struct WordList<'a> {
    text: &'a str,
    start: usize,
    words: Vec<&'a str>,
}

impl<'a> WordList<'a> {
    fn new(field: &FieldDoc<'a>) -> Self {
        Self {
            text: field.get_text(),
            start: field.description.start,
            words: get_description(field).split_whitespace().collect(),
        }
    }

    /// The bytes of a run of words. An empty run is at the end of the word before it.
    fn get_range(&self, run: Range<usize>) -> Range<usize> {
        let start_of = |index: usize| self.words[index].as_ptr().addr() - self.text.as_ptr().addr();
        let end = run.end.checked_sub(1).map_or(self.start, |last| start_of(last) + self.words[last].len());
        if run.is_empty() { end..end } else { start_of(run.start)..end }
    }
}

/// Each run of words that differs, as a range in either docstring.
fn collect_differences(a: &FieldDoc<'_>, b: &FieldDoc<'_>) -> Vec<(Range<usize>, Range<usize>)> {
    let (a, b) = (WordList::new(a), WordList::new(b));
    let prefix_count = a.words.iter().zip(&b.words).take_while(|(a, b)| a == b).count();
    let suffix_count = a.words[prefix_count..]
        .iter()
        .rev()
        .zip(b.words[prefix_count..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (old, new) = (
        &a.words[prefix_count..a.words.len() - suffix_count],
        &b.words[prefix_count..b.words.len() - suffix_count],
    );
    let operations = if old.len().max(new.len()) <= MAX_DIFFED_WORDS {
        capture_diff_slices(Algorithm::Myers, old, new)
    } else {
        vec![DiffOp::Replace { old_index: 0, old_len: old.len(), new_index: 0, new_len: new.len() }]
    };
    let shift_run = |run: Range<usize>| run.start + prefix_count..run.end + prefix_count;
    let changes = operations.iter().filter(|operation| !matches!(operation, DiffOp::Equal { .. }));
    changes
        .map(|change| {
            (a.get_range(shift_run(change.old_range())), b.get_range(shift_run(change.new_range())))
        })
        .collect()
}

/// Replaces the differing range, from the end of the word before it, so that its spacing is copied too.
fn build_copy_edit(
    outlier: &FieldDoc<'_>,
    canonical: &FieldDoc<'_>,
    outlier_range: &Range<usize>,
    canonical_range: &Range<usize>,
) -> Option<Edit> {
    let extend_range = |field: &FieldDoc<'_>, range: &Range<usize>| {
        let start = field.get_text()[..range.start].trim_end().len();
        if start >= field.description.start && range.start > field.description.start {
            return start..range.end;
        }
        // At the very start, the space after the range is included instead.
        let rest = &field.get_text()[range.end..field.description.end];
        range.start..field.description.end - rest.trim_start().len()
    };
    let copied = &canonical.get_text()[extend_range(canonical, canonical_range)];
    let (from, to) = (
        format!("\n{}", get_continuation_indent(canonical)),
        format!("\n{}", get_continuation_indent(outlier)),
    );
    outlier.docstring.value.edit(extend_range(outlier, outlier_range), &copied.replace(&from, &to))
}

/// The indentation of a description's later lines, or what it would be.
fn get_continuation_indent(field: &FieldDoc<'_>) -> String {
    let indent = |line: &str| line[..line.len() - line.trim_start().len()].to_owned();
    let later_lines = get_description(field).split('\n').skip(1).filter(|line| !line.trim().is_empty());
    let (earlier, prefix) = field.get_text()[..field.description.start].rsplit_once('\n').unzip();
    match (later_lines.map(indent).min_by_key(String::len), prefix.unwrap_or_default()) {
        (_, prefix) if earlier.is_some() && prefix.trim().is_empty() => prefix.into(),
        (Some(shallowest), _) => shallowest,
        (None, prefix) if prefix.trim_start().starts_with(":param ") => {
            indent(prefix) + &" ".repeat(":param ".len())
        }
        (None, prefix) => indent(prefix) + "    ",
    }
}

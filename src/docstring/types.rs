//! Documented types, parsed only far enough to show that two have no value in common.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Docstring;
use super::parser::get_depth_change;
use crate::source::measure_run;

/// Longer text is prose, and the limit bounds the recursion.
const MAX_TYPE_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TypeCategory {
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    /// Lists, tuples and sets, which docs use interchangeably.
    Collection,
    /// A protocol such as `Iterable`, which a dict and a generator may meet too.
    Iterable,
    Dict,
    Callable,
    /// A capitalized name that is none of the others. Only the code shows what it is.
    #[serde(skip)]
    Class,
}

impl TypeCategory {
    /// The category of a builtin or `typing` name, or of a word that docs use for one.
    pub fn from_name(word: &str) -> Option<Self> {
        static CATEGORIES: LazyLock<FxHashMap<String, TypeCategory>> = LazyLock::new(|| {
            let words: FxHashMap<TypeCategory, Vec<String>> =
                toml::from_str(include_str!("../../rules/type-words.toml"))
                    .expect("a test parses this table");
            words
                .into_iter()
                .flat_map(|(category, words)| words.into_iter().map(move |word| (word, category)))
                .collect()
        });
        CATEGORIES.get(word).copied()
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float | Self::Str | Self::Bytes)
    }

    /// Whether a value of this category is valid for a parameter of category `expected`.
    pub fn is_assignable_to(self, expected: Self) -> bool {
        self == expected
            || matches!(
                (self, expected),
                (Self::Int, Self::Float)
                    | (Self::Collection | Self::Dict, Self::Iterable)
                    | (Self::Iterable, Self::Collection | Self::Dict)
            )
    }
}

/// One alternative of a type.
#[derive(Clone, Debug)]
pub struct Type {
    pub category: TypeCategory,
    /// The alternatives for a collection's items; empty if they are not known.
    pub items: Vec<Type>,
    /// Without type arguments.
    pub name: Range<usize>,
    /// Its location: in the docstring's value, or in the file for an annotation.
    pub range: Range<usize>,
}

impl Type {
    /// Whether no value but `None` is both of `documented` and of `annotated`. `may_be_related` decides
    /// for a pair of which one is a class.
    pub fn are_disjoint(
        documented: &[Self],
        annotated: &[Self],
        may_be_related: &dyn Fn(&Self, &Self) -> bool,
    ) -> bool {
        let has_values =
            |types: &[Self]| types.iter().any(|alternative| alternative.category != TypeCategory::None);
        let overlap = |a: &Self, b: &Self| match (a.category, b.category) {
            (TypeCategory::None, _) | (_, TypeCategory::None) => false,
            (TypeCategory::Class, _) | (_, TypeCategory::Class) => may_be_related(a, b),
            (first, second) => {
                (first.is_assignable_to(second) || second.is_assignable_to(first))
                    && !Self::are_disjoint(&a.items, &b.items, may_be_related)
            }
        };
        has_values(documented)
            && has_values(annotated)
            && !documented.iter().any(|a| annotated.iter().any(|b| overlap(a, b)))
    }
}

impl Docstring<'_> {
    /// The length of `tuple[int, str]`. `None` for any other type, and for one item, which often stands for
    /// several.
    pub fn count_tuple_items(&self, range: &Range<usize>) -> Option<usize> {
        let source_text = self.slice_text(range).trim_matches('`');
        let items = source_text.strip_prefix(['t', 'T'])?.strip_prefix("uple[")?.strip_suffix(']')?;
        let (mut depth, mut count) = (0, 1);
        for byte in items.trim_ascii_end().trim_end_matches(',').bytes() {
            depth += get_depth_change(byte);
            count += usize::from(depth == 0 && byte == b',');
            if depth < 0 {
                return None;
            }
        }
        (count > 1 && !items.contains("...")).then_some(count)
    }

    /// The alternatives of the type in `range`; `None` unless each is understood.
    pub fn parse_type(&self, range: &Range<usize>) -> Option<Vec<Type>> {
        // Generic types of other modules, such as `pulumi.Input[str]`, are rejected by their first word.
        let source_text = self.slice_text(range);
        let after_word = &source_text[measure_run(source_text.as_bytes(), |lanes| {
            lanes.is_ascii_word() & !lanes.is_in(b'0'..=b'9')
        })..];
        let is_foreign =
            after_word.starts_with('.') && source_text.ends_with(']') && !source_text.starts_with("typing.");
        (!is_foreign && range.len() <= MAX_TYPE_BYTES)
            .then(|| parse_union(self.value.get_text(), range.clone()))?
    }
}

fn parse_union(text: &str, range: Range<usize>) -> Option<Vec<Type>> {
    let mut types = Vec::new();
    for part in split_alternatives(text, range) {
        let part = strip_markup(text, part);
        let source_text = text[part.clone()].trim_start_matches(['(', '*']);
        let starts_with =
            |word: &str| source_text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if starts_with("default") {
            break;
        }
        let is_remark = source_text.is_empty()
            || starts_with("required")
            || starts_with("optional") && !source_text.contains('[');
        if !is_remark {
            parse_alternative(text, part, &mut types)?;
        }
    }
    // In `list of int or str`, the last word may be the items' too.
    if types.iter().filter(|alternative| alternative.category != TypeCategory::None).count() > 1 {
        types.iter_mut().for_each(|alternative| alternative.items.clear());
    }
    Some(types)
}

fn parse_alternative(text: &str, range: Range<usize>, types: &mut Vec<Type>) -> Option<()> {
    let source_text = &text[range.clone()];
    let length = measure_run(source_text.as_bytes(), |lanes| !lanes.is_any_of(b" [(`"));
    let word = source_text[..length].strip_prefix("typing.").unwrap_or(&source_text[..length]);
    let rest = source_text[length..].trim_start_matches('`');
    let inside = |opener: usize, closer: usize| range.end - rest.len() + opener..range.end - closer;
    let is_bracketed =
        rest.starts_with('[') && rest.ends_with(']') || rest.starts_with('(') && rest.ends_with(')');
    if matches!(word, "Optional" | "Union") && is_bracketed {
        types.extend(parse_union(text, inside(1, 1))?);
        return Some(());
    }
    let is_class = |word: &str| {
        word.rsplit('.')
            .next()
            .is_some_and(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
            && word.chars().all(|letter| letter.is_alphanumeric() || "._".contains(letter))
    };
    let category = TypeCategory::from_name(word).or_else(|| is_class(word).then_some(TypeCategory::Class))?;
    let items = match category {
        _ if rest.is_empty() => None,
        TypeCategory::Collection | TypeCategory::Iterable if is_bracketed => parse_union(text, inside(1, 1)),
        TypeCategory::Collection | TypeCategory::Iterable if rest.starts_with(" of ") => {
            parse_union(text, inside(4, 0))
        }
        TypeCategory::Dict | TypeCategory::Callable if is_bracketed || rest.starts_with(" of ") => None,
        TypeCategory::Class if is_bracketed => None,
        _ => return None,
    };
    types.push(Type {
        category,
        items: items.unwrap_or_default(),
        name: range.start..range.start + length,
        range,
    });
    Some(())
}

/// The parts of `range` between commas, bars, "or" and the opening of a remark in parentheses.
fn split_alternatives(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..range.end];
    let mut next = Some(range.start);
    std::iter::from_fn(move || {
        let start = next.take()?;
        let mut depth = 0;
        for at in start..bytes.len() {
            let separator = match &bytes[at..] {
                _ if depth > 0 => 0,
                [b',' | b'|' | b';', ..] | [b' ', b'(', b'o' | b'd', b'p' | b'e', b't' | b'f', ..] => 1,
                [b' ', b'o', b'r', b' ' | b'\n', ..] => 4,
                _ => 0,
            };
            if separator > 0 {
                next = Some(at + separator);
                return Some(start..at);
            }
            depth += get_depth_change(bytes[at]);
        }
        Some(start..bytes.len())
    })
}

/// `int` for ``:class:`int` ``, `` `int` `` and Epytext's `L{int}`.
fn strip_markup(text: &str, range: Range<usize>) -> Range<usize> {
    let range = super::lines::trim(text, range);
    let source_text = &text[range.clone()];
    let (opened, closer) = match source_text.as_bytes() {
        [b'L' | b'C', b'{', .., b'}'] => (&source_text[2..], &['}'][..]),
        [b'[', b'`', .., b'`', b']'] => (&source_text[1..], &['`', ']'][..]),
        [b':', ..] => (
            source_text.trim_start_matches(|letter: char| letter == ':' || letter.is_ascii_lowercase()),
            &['`'][..],
        ),
        _ => (source_text, &['`'][..]),
    };
    let content = opened.trim_start_matches(['`', '~']);
    let start = range.end - content.len();
    start..start + content.trim_end_matches(closer).len()
}

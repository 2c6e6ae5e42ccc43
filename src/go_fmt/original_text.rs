//! An index of intact text that Go's fmt would turn into the damaged text.
//!
//! Both are normalized: each directive or artifact becomes `%` and its verb, each run of whitespace
//! one space, and `snake_case` equals `camelCase`. The key is the normalized text on each side of the
//! `%`, so the original may be in another language, wrapped differently, or reworded further away.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marker::Artifact;
use super::sprintf::Directive;
use crate::document::{Document, find_regions_containing};

/// Bytes compared on each side of a `%`. The widest match is used.
const CONTEXT_WIDTHS: [usize; 3] = [256, 64, 20];

/// Keys are hashes. Unlike the fast hash of the maps, this one does not collide on similar texts.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

struct PercentSign<'a> {
    offset: usize,
    normalized_offset: usize,
    /// What Go would read here; `None` at an artifact.
    directive: Option<Directive<'a>>,
}

pub struct NormalizedText<'a> {
    normalized: String,
    percent_signs: Vec<PercentSign<'a>>,
    words_hash: u64,
}

impl<'a> NormalizedText<'a> {
    /// For the output of Go's fmt, where a `%` outside an artifact is only a character.
    pub fn from_output(text: &'a str) -> Self {
        Self::new(text, false)
    }

    /// For text that Go's fmt would read as a format.
    fn from_format(text: &'a str) -> Self {
        Self::new(text, true)
    }

    fn new(text: &'a str, parses_directives: bool) -> Self {
        let mut normalized = String::with_capacity(text.len());
        let mut percent_signs = Vec::new();
        let mut start = 0;
        while let Some(distance) = text[start..].find('%') {
            let offset = start + distance;
            push_normalized(&mut normalized, &text[start..offset]);
            let normalized_offset = normalized.len();
            normalized.push('%');
            start = offset + 1;
            let mut directive = None;
            if let Some(artifact) = Artifact::parse(text, offset) {
                let is_line_break = artifact.get_verb_character(text) == Some('\n');
                push_normalized(
                    &mut normalized,
                    if is_line_break { " " } else { artifact.verb.slice_text(text) },
                );
                start = artifact.span.end();
            } else if parses_directives {
                let parsed = parse_before_line_end(&text[start..]);
                start += parsed.flags.len() + usize::from(parsed.verb == Some('%'));
                directive = Some(parsed);
            } else {
                directive = Some(Directive::default());
            }
            percent_signs.push(PercentSign { offset, normalized_offset, directive });
        }
        push_normalized(&mut normalized, &text[start..]);
        normalized.truncate(normalized.trim_end().len());
        let words_hash = HASHER.hash_one(text.split_whitespace().collect::<Vec<_>>());
        Self { normalized, percent_signs, words_hash }
    }

    fn compute_key(&self, sign: &PercentSign<'_>, width: usize, class_index: Option<usize>) -> u64 {
        let (before, after) = self.normalized.as_bytes().split_at(sign.normalized_offset);
        let context = (&before[before.len().saturating_sub(width)..], &after[..after.len().min(width)]);
        HASHER.hash_one((width, class_index, context))
    }

    /// Each key and its rank, the best first: the same class, then decreasing context.
    fn iter_keys(
        &self,
        sign: &PercentSign<'_>,
        class_index: Option<usize>,
    ) -> impl Iterator<Item = (usize, u64)> {
        let class_key =
            class_index.map(|_| (usize::MAX, self.compute_key(sign, CONTEXT_WIDTHS[0], class_index)));
        class_key.into_iter().chain(CONTEXT_WIDTHS.map(|width| (width, self.compute_key(sign, width, None))))
    }

    /// The offset of each `%` that is not in an artifact.
    pub fn iter_unmarked_offsets(&self) -> impl Iterator<Item = usize> {
        self.percent_signs.iter().filter(|sign| sign.directive.is_some()).map(|sign| sign.offset)
    }
}

/// Whether `first` and `second` could be one text, before or after Go's fmt.
pub fn may_share_origin(first: &str, second: &str) -> bool {
    let normalize =
        |text| [NormalizedText::from_format(text).normalized, NormalizedText::from_output(text).normalized];
    let second_forms = normalize(second);
    normalize(first).iter().any(|form| second_forms.contains(form))
}

/// A generator ends each description with a line break, so a final `%.` loses its full stop.
fn parse_before_line_end(rest: &str) -> Directive<'_> {
    let mut directive = Directive::parse(rest);
    if directive.verb == Some('.') && directive.get_length() == rest.len() && !directive.flags.contains('.') {
        (directive.flags, directive.verb) = (rest, None);
    }
    directive
}

fn push_normalized(normalized: &mut String, text: &str) {
    for character in text.chars().filter(|&character| character != '_') {
        if !character.is_whitespace() {
            normalized.push(character.to_ascii_lowercase());
        } else if !normalized.is_empty() && !normalized.ends_with(' ') {
            normalized.push(' ');
        }
    }
}

/// What the intact text has after its `%`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OriginalDirective {
    pub flags: Box<str>,
    /// The verb is `%`: Go printed one `%` for the directive, and no marker.
    pub is_unmarked: bool,
}

#[derive(Debug, Default)]
pub struct OriginalTextIndex {
    /// `None` where texts with the same context disagree.
    directives: FxHashMap<u64, Option<OriginalDirective>>,
    words_hashes: FxHashSet<u64>,
}

impl OriginalTextIndex {
    /// With `is_keyed_by_class`, a lookup can prefer the text of its own class.
    pub fn from_document(document: &dyn Document, is_keyed_by_class: bool) -> Self {
        let mut index = Self::default();
        let text = document.get_source().get_text();
        // A file in which every `%` starts a marker is not parsed.
        if memchr::memchr_iter(b'%', text.as_bytes()).all(|offset| Artifact::parse(text, offset).is_some()) {
            return index;
        }
        for region in find_regions_containing(document, b'%') {
            let class_index = is_keyed_by_class.then(|| document.get_class_index(region.span.start()));
            index.add_text(document.decode_region(region).get_text(), class_index);
        }
        index
    }

    fn add_text(&mut self, text: &str, class_index: Option<usize>) {
        let text = NormalizedText::from_format(text.trim_end());
        // In text that went through Go's fmt, a plain `%` is what remains of a longer directive.
        if text.percent_signs.iter().any(|sign| sign.directive.is_none()) {
            return;
        }
        self.words_hashes.insert(text.words_hash);
        for sign in &text.percent_signs {
            let Some(directive) = &sign.directive else { continue };
            let original =
                OriginalDirective { flags: directive.flags.into(), is_unmarked: directive.verb == Some('%') };
            for (_, key) in text.iter_keys(sign, class_index) {
                self.insert_directive(key, Some(&original));
            }
        }
    }

    fn insert_directive(&mut self, key: u64, directive: Option<&OriginalDirective>) {
        self.directives
            .entry(key)
            .and_modify(|known| drop(known.take_if(|known| Some(&*known) != directive)))
            .or_insert_with(|| directive.cloned());
    }

    pub fn merge_index(&mut self, other: &Self) {
        self.words_hashes.extend(&other.words_hashes);
        for (&key, directive) in &other.directives {
            self.insert_directive(key, directive.as_ref());
        }
    }

    /// The original of the `%` at `offset` of `damaged`, and the rank of the match.
    pub fn find_directive(
        &self,
        damaged: &NormalizedText<'_>,
        offset: usize,
        class_index: Option<usize>,
    ) -> Option<(usize, &OriginalDirective)> {
        let index = damaged.percent_signs.binary_search_by_key(&offset, |sign| sign.offset).ok()?;
        let mut keys = damaged.iter_keys(&damaged.percent_signs[index], class_index);
        let (rank, directive) = keys.find_map(|(rank, key)| Some((rank, self.directives.get(&key)?)))?;
        Some((rank, directive.as_ref()?))
    }

    /// Whether an indexed text has exactly the words of `text`, which shows that none was dropped.
    pub fn contains_words(&self, text: &NormalizedText<'_>) -> bool {
        self.words_hashes.contains(&text.words_hash)
    }
}

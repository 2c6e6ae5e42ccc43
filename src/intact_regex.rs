//! An index of regexes that look like Markdown links, by what link removal leaves of each.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::source::Span;

const MAX_PART_BYTES: usize = 200;
/// More expressions than this for one stripped text are not useful as candidates.
const MAX_EXPRESSIONS: usize = 32;
/// The letters and digits that are compared on each side of an expression.
const CONTEXT_LENGTH: usize = 12;

#[derive(Debug, Default)]
pub struct IntactRegexIndex {
    /// For each stripped text, the expressions and how often each occurs.
    counts: FxHashMap<String, IndexMap<String, usize>>,
    /// The first expression with each key of [`list_context_keys`].
    by_context: FxHashMap<String, String>,
}

impl IntactRegexIndex {
    /// Finds `[class](group)` and its quantifier in the source text of a file of any type.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut index = Self::default();
        for offset in memchr::memmem::find_iter(bytes, b"](") {
            let Some((class, span)) = parse_expression(bytes, offset) else { continue };
            let source_text = String::from_utf8_lossy(&bytes[span.range()]);
            let quantifier = &source_text[source_text.rfind(')').unwrap_or(0) + 1..];
            let stripped = [&String::from_utf8_lossy(class), quantifier].concat();
            // Python and JSON double a backslash.
            let expression = source_text.replace("\\\\", "\\");
            index.add_expression(&stripped, &expression, 1);
            for key in list_context_keys(&stripped, bytes, span) {
                index.by_context.entry(key).or_insert_with(|| expression.clone());
            }
        }
        index
    }

    fn add_expression(&mut self, stripped: &str, expression: &str, count: usize) {
        let counts = self.counts.entry(stripped.into()).or_default();
        if counts.len() < MAX_EXPRESSIONS || counts.contains_key(expression) {
            *counts.entry(expression.into()).or_default() += count;
        }
    }

    pub fn merge_index(&mut self, other: &Self) {
        for (stripped, counts) in &other.counts {
            counts.iter().for_each(|(expression, &count)| self.add_expression(stripped, expression, count));
        }
        for (key, expression) in &other.by_context {
            self.by_context.entry(key.clone()).or_insert_with(|| expression.clone());
        }
    }

    /// The expressions that leave `span` of `text`, each with a rank. Those in the same context rank highest.
    pub fn find_expressions(&self, text: &str, span: Span) -> impl Iterator<Item = (usize, &str)> + use<'_> {
        let keys = list_context_keys(span.slice_text(text), text.as_bytes(), span).into_iter().enumerate();
        let in_context =
            keys.filter_map(|(index, key)| Some((usize::MAX - index, self.by_context.get(&key)?.as_str())));
        let others = self.counts.get(span.slice_text(text)).into_iter().flatten();
        in_context.chain(others.map(|(expression, &count)| (count, expression.as_str())))
    }
}

/// The content of the class and the span of the expression whose `](` is at `offset`.
fn parse_expression(bytes: &[u8], offset: usize) -> Option<(&[u8], Span)> {
    let is_range = |range: &[u8]| matches!(range, b"a-z" | b"A-Z" | b"0-9");
    let class_length = 3 * bytes[..offset].rchunks_exact(3).take_while(|range| is_range(range)).count();
    let start =
        offset.checked_sub(class_length + 1).filter(|&start| class_length > 0 && bytes[start] == b'[')?;
    let mut depth = 0;
    let group = bytes[offset + 1..].iter().take(MAX_PART_BYTES).take_while(|byte| byte.is_ascii_graphic());
    let group_length = 1 + group.into_iter().position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    let group_end = offset + 1 + group_length;
    let quantifier_length = match &bytes[group_end..] {
        [b'?' | b'*' | b'+', ..] => 1,
        [b'{', rest @ ..] => {
            let length = rest.iter().take_while(|byte| byte.is_ascii_digit() || b", ".contains(byte)).count();
            (rest.get(length) == Some(&b'}')).then_some(length + 2)?
        }
        _ => return None,
    };
    Some((&bytes[start + 1..offset], Span::new(start, group_end + quantifier_length)))
}

/// The stripped text with both sides of `span`, then with each side. Only letters and digits count,
/// so that wrapping, quoting and comment leaders do not.
fn list_context_keys(stripped: &str, bytes: &[u8], span: Span) -> [String; 3] {
    fn collect_context<'a>(bytes: impl Iterator<Item = &'a u8>) -> String {
        let characters = bytes.take(MAX_PART_BYTES).filter(|byte| byte.is_ascii_alphanumeric());
        characters.take(CONTEXT_LENGTH).map(|byte| char::from(byte.to_ascii_lowercase())).collect()
    }
    let before = collect_context(bytes[..span.start()].iter().rev());
    let after = collect_context(bytes[span.end()..].iter());
    [format!("{before} {stripped} {after}"), format!("{before} {stripped}"), format!("{stripped} {after}")]
}

//! Identifies a diagnostic by its text and not its position, for baselines, CI systems and grouping copies.

use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};

/// The length of the text on either side of a span that distinguishes passages.
const CONTEXT_BYTES: usize = 160;

/// FNV-1a. Users' files store these values, so they must be the same on every machine and release.
pub fn hash_strings<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// Hashes the words of `span` and of the rest of its lines, without indentation, quotes or a `:param` prefix.
pub fn hash_passage(source: &SourceFile, span: Span) -> u64 {
    let line_start = source.find_line_span(span.start()).start();
    let line_end = source.find_line_span(span.end()).end();
    let text = source.get_text();
    let before = strip_line_prefix(&text[line_start..span.start()]);
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..];
    let after =
        truncate_text(&text[span.end()..line_end], CONTEXT_BYTES).trim_end().trim_end_matches(['"', '\'']);
    let parts = [before, truncate_text(span.slice_text(text), 8 * CONTEXT_BYTES), after];
    hash_strings(parts.into_iter().flat_map(|part| part.split_ascii_whitespace().chain([""])))
}

/// Equal for copies of a diagnostic: those with the same message, passage and words in each candidate fix.
pub fn compute_copy_key(source: &SourceFile, diagnostic: &Diagnostic) -> u64 {
    let fix_words = diagnostic.fix.iter().chain(&diagnostic.alternatives).flat_map(|fix| {
        let words = fix.edits.iter().flat_map(|edit| edit.text.split_ascii_whitespace());
        words.chain([fix.get_applicability().get_name()])
    });
    let header = [diagnostic.rule.get_name(), diagnostic.severity.get_name(), &diagnostic.message];
    hash_strings(header.into_iter().chain(fix_words)) ^ hash_passage(source, diagnostic.span)
}

fn truncate_text(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Reads only the start of `line`, so that many diagnostics on one long line take linear time.
fn strip_line_prefix(line: &str) -> &str {
    let start = truncate_text(line, 4 * CONTEXT_BYTES);
    let mut rest = start.trim_start().trim_start_matches(['"', '\'', '#']).trim_start();
    if rest.starts_with(':') {
        rest = rest.split_once(": ").map_or(rest, |(_, description)| description);
    }
    &line[start.len() - rest.len()..]
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn hash_marked_passage(text: &str) -> u64 {
        let offset = text.find("HERE").unwrap();
        hash_passage(&SourceFile::from_text(Path::new("a.py"), text.into()), Span::new(offset, offset + 4))
    }

    #[test]
    fn passage_hash_ignores_the_line_prefix() {
        let expected = hash_marked_passage("  Up to HERE of it.\n");
        assert_eq!(hash_marked_passage("x\n        :param Input['A b'] size: Up to HERE of it.\n"), expected);
        assert_eq!(hash_marked_passage("    \"\"\"Up to HERE of it.\"\"\""), expected);
        assert_ne!(hash_marked_passage("  Down to HERE of it.\n"), expected);
        assert_ne!(hash_marked_passage("  Up HERE to of it.\n"), expected);
    }
}

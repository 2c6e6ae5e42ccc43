//! Validates edits to a Python file. A clean parse would prove little: a wrong edit can leave valid Python.

use super::PythonDocument;
use crate::diagnostic::{Fix, FixScope};
use crate::document::edit_window::{EditWindow, are_near};
use crate::document::{Document, split_around};
use crate::source::{Edit, Span};
use crate::syntax::{MALFORMED_ESCAPE, ParsedModule, Region, STRICT_ESCAPES, StringFlags, scan_string};

pub(super) fn is_valid_fix(document: &PythonDocument, fix: &Fix) -> bool {
    let module = &*document.module;
    let find_token = |edit: &Edit| document.find_string_token(edit.span.start());
    let get_token_span = |edit: &Edit| find_token(edit).map(|(token, _)| token);
    let mut groups = fix
        .edits
        .chunk_by(|first, second| are_near(first, second) && get_token_span(first) == get_token_span(second));
    groups.all(|edits| match (fix.scope, find_token(&edits[0])) {
        (FixScope::Text, None) => edits.iter().all(|edit| is_valid_comment_edit(module, edit)),
        (FixScope::Text, Some((token, flags))) => {
            EditWindow::new(module.get_text(), flags.get_content_span(token), edits).is_some_and(|window| {
                keeps_string_valid(module.get_text(), token, &window, flags.is_raw)
                    && (flags.is_raw || window.preserves_escapes(STRICT_ESCAPES))
            })
        }
        (FixScope::Escapes, Some((token, flags))) => {
            let text = module.get_text();
            let first_index = fix.edits.partition_point(|edit| edit.span.start() < token.start());
            let is_raw = flags.is_raw || sets_raw_prefix(text, token, &fix.edits[first_index]);
            let content_edits = &edits[usize::from(sets_raw_prefix(text, token, &edits[0]))..];
            let is_valid = |window| keeps_string_valid(text, token, &window, is_raw);
            flags.is_plain()
                && document.find_region(token.start()).is_documentation()
                && (content_edits.is_empty()
                    || EditWindow::new(text, flags.get_content_span(token), content_edits)
                        .is_some_and(is_valid))
        }
        (FixScope::Escapes, None) => false,
        // `collect_code` shows whether these edits change more than comments.
        (FixScope::Comments, token) => {
            token.is_none_or(|(token, _)| edits[0].span == Span::empty(token.start()))
        }
    })
}

pub(super) fn is_valid_comment_edit(module: &ParsedModule, edit: &Edit) -> bool {
    // An insertion at the end of a comment belongs to the byte before it.
    let offset = edit.span.start().saturating_sub(usize::from(edit.span.is_empty()));
    let Region::Comment(comment) = module.classify_offset(offset) else { return false };
    let is_shebang = comment.start() == 0 && module[comment].starts_with("#!");
    comment.contains(edit.span)
        && edit.span.start() > comment.start()
        && !edit.text.contains('\n')
        && !is_shebang
}

/// Whether the string still ends at its closing quotes, and has no new escape that CPython rejects.
fn keeps_string_valid(text: &str, token: Span, window: &EditWindow<'_>, is_raw: bool) -> bool {
    let flags = StringFlags::from_token(text, token);
    let content = flags.get_content_span(token);
    let edited_content = window.new_parts.concat();
    if flags.is_bytes && !edited_content.is_ascii() {
        return false;
    }
    if flags.is_interpolated {
        // A window can start inside a replacement field, so it cannot be scanned.
        let is_special =
            |character: char| "{}\\\n".contains(character) || character == char::from(flags.quote);
        return [&window.old_parts, &window.new_parts].into_iter().all(|parts| {
            parts.windows(3).step_by(2).all(|parts| {
                !parts[0].ends_with(is_special)
                    && !parts[1].contains(is_special)
                    && !parts[2].starts_with(is_special)
            })
        });
    }
    let opener = &text[token.start()..content.start()];
    let literal = [opener, &edited_content, &text[content.end()..token.end()]].concat();
    let quote_offset = opener.find(char::from(flags.quote)).unwrap_or_default();
    let count_malformed = |text: &str| STRICT_ESCAPES.decode(text).matches(MALFORMED_ESCAPE).count();
    scan_string(literal.as_bytes(), quote_offset).is_ok_and(|scanned| scanned.end() == literal.len())
        && (is_raw || !window.increases_count(count_malformed))
}

/// Whether `edit` sets the prefix of `token` to `r`, which never moves the end of a string.
fn sets_raw_prefix(text: &str, token: Span, edit: &Edit) -> bool {
    let prefix_length = token.slice_text(text).bytes().take_while(u8::is_ascii_alphabetic).count();
    edit.span == Span::new(token.start(), token.start() + prefix_length)
        && edit.text.eq_ignore_ascii_case("r")
}

/// The file without comments, blank lines, the content of strings, and the prefixes `r` and `u`.
pub(super) fn collect_code(module: &ParsedModule) -> String {
    let text = module.get_text();
    let mut removed_spans = module.get_comments().to_vec();
    for &token in module.get_strings() {
        let flags = StringFlags::from_token(text, token);
        if flags.is_plain() && text.as_bytes()[token.start()] != flags.quote {
            removed_spans.push(Span::new(token.start(), token.start() + 1));
        }
        removed_spans.push(flags.get_content_span(token));
    }
    removed_spans.sort();
    let code: String = split_around(text, removed_spans).collect();
    code.lines()
        .map(str::trim_ascii_end)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect()
}

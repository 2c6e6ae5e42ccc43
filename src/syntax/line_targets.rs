//! The names that a file may bind, from a text search: prefilters for files that are not scanned.

use memchr::memmem;

use super::lexer::{find_word_end, is_word_byte};
use crate::source::{Window, find_offsets, measure_run};

/// The name after each `class`, `def` or `async def` at the start of a line.
pub fn iter_top_level_names(bytes: &[u8]) -> impl Iterator<Item = &str> {
    ["class ", "def ", "async def "].into_iter().flat_map(move |keyword| {
        let first = bytes.starts_with(keyword.as_bytes()).then_some(0);
        let others: Vec<usize> =
            memmem::find_iter(bytes, &format!("\n{keyword}")).map(|offset| offset + 1).collect();
        first.into_iter().chain(others).filter_map(move |offset| {
            let start = offset + keyword.len();
            str::from_utf8(&bytes[start..find_word_end(bytes, start)]).ok()
        })
    })
}

/// A name that a line may bind.
#[derive(Clone, Copy, Debug)]
pub enum LineTarget<'a> {
    TopLevelDefinition(&'a [u8]),
    /// Dotted, for an attribute.
    Name(&'a [u8]),
    /// The first argument of `setattr`, which may get any attribute.
    SetattrReceiver(&'a [u8]),
}

/// The functions, classes, imported names, attributes, and module and class variables.
pub fn visit_line_targets<'a>(bytes: &'a [u8], mut visit: impl FnMut(LineTarget<'a>)) {
    // Parts of ` = `, `def `, `class `, ` import `, `setattr(` and `sys.m`.
    let is_anchor = |window: Window<'_>| {
        let ends_word = window.starts_with(b" =")
            | window.starts_with(b"ef")
            | window.starts_with(b"ss")
            | window.starts_with(b"rt");
        ends_word & window.get_lanes(2).equals(b' ') | window.starts_with(b"tr(") | window.starts_with(b"s.m")
    };
    let (mut import_end, mut assignment_end, mut registers_modules) = (0, 0, false);
    for offset in find_offsets(bytes, is_anchor) {
        let (before, rest) = bytes.split_at(offset + 3);
        if bytes[offset] == b' ' {
            visit_assignment(
                &bytes[assignment_end..],
                assignment_end == 0,
                offset - assignment_end,
                &mut visit,
            );
            assignment_end = offset;
        } else if let Some(before) = before.strip_suffix(b"def ").or(before.strip_suffix(b"class ")) {
            let name = &rest[..find_word_end(rest, 0)];
            match before.strip_suffix(b"async ").unwrap_or(before) {
                [] | [.., b'\n' | b'\r' | 0xbf] => visit(LineTarget::TopLevelDefinition(name)),
                [.., b'\t'] | [.., b' ', b' '] => visit(LineTarget::Name(name)),
                _ => {}
            }
        } else if before.ends_with(b" import ") && before.len() >= import_end {
            let terminator = if rest.starts_with(b"(") { b')' } else { b'\n' };
            let names = &rest[..memchr::memchr(terminator, rest).unwrap_or(rest.len())];
            import_end = before.len() + names.len();
            let names = names.split(|byte| matches!(byte, 0..=b' ' | b',' | b'('));
            names.filter(|name| !name.is_empty()).for_each(|name| visit(LineTarget::Name(name)));
        } else if before.ends_with(b"setattr(") {
            let rest = rest.trim_ascii_start();
            let length = measure_run(rest, |lanes| lanes.is_word() | lanes.equals(b'.'));
            visit(LineTarget::SetattrReceiver(&rest[..length]));
        } else if before.ends_with(b"sys.m") {
            registers_modules |= rest.starts_with(b"eta_path") || rest.starts_with(b"odules[");
        }
    }
    // A file that installs an import hook or registers modules may supply any module that it names.
    if registers_modules {
        let is_dotted_name = |text: &&[u8]| {
            text.contains(&b'.') && text.iter().all(|&byte| is_word_byte(byte) || byte == b'.')
        };
        let strings = bytes.split(|byte| matches!(byte, b'"' | b'\''));
        strings.filter(is_dotted_name).for_each(|name| visit(LineTarget::Name(name)));
    }
}

/// `bytes` starts at the previous ` = `, or at the start of the file. Only the first ` = ` of a line counts.
#[inline]
fn visit_assignment<'a>(
    bytes: &'a [u8],
    is_first: bool,
    operator: usize,
    visit: &mut impl FnMut(LineTarget<'a>),
) {
    /// A variable that is indented more is local to a function.
    const MAX_VARIABLE_INDENT: usize = 4;
    let line_feed = memchr::memrchr2(b'\n', b'\r', &bytes[..operator]);
    let Some(line_start) = line_feed.map(|index| index + 1).or(is_first.then_some(0)) else { return };
    let indent = measure_run(&bytes[line_start..], |lanes| lanes.is_any_of(b" \t"));
    let code = &bytes[line_start + indent..];
    let (targets, rest) = code.split_at(measure_run(code, |lanes| lanes.is_word() | lanes.is_any_of(b"., ")));
    let has_attribute = measure_run(code, |lanes| lanes.is_word() | lanes.is_any_of(b", ")) < targets.len();
    if matches!(rest, [b'=' | b':', ..]) & ((indent <= MAX_VARIABLE_INDENT) | has_attribute) {
        targets.split(|&byte| byte == b',').for_each(|name| visit(LineTarget::Name(name.trim_ascii())));
    }
}

/// The names in `__all__`, if the file's only mention of it assigns a list of plain strings at module level.
/// It spares the scan and the parse of a file that a star import only passes through.
pub fn read_plain_export_list(bytes: &[u8]) -> Option<Vec<&str>> {
    let mut mentions = find_offsets(bytes, |window| window.starts_with(b"__"))
        .filter(|&offset| bytes[offset..].starts_with(b"__all__"));
    let start = mentions.next()?;
    let (before, assignment) = bytes.split_at(start);
    let rest = assignment.strip_prefix(b"__all__ = [")?;
    let (items, after) = rest.split_at(memchr::memchr(b']', rest)?);
    let is_in_string =
        ["\"\"\"", "'''"].iter().any(|quotes| memmem::find_iter(before, quotes).count() % 2 == 1);
    if !before.ends_with(b"\n") || !after.starts_with(b"]\n") || is_in_string || mentions.next().is_some() {
        return None;
    }
    let items = str::from_utf8(items).ok()?.trim_ascii().trim_end_matches(',').split(',');
    items.map(|item| unquote_name(item.trim_ascii())).collect()
}

fn unquote_name(literal: &str) -> Option<&str> {
    let name = ['"', '\''].into_iter().find_map(|quote| literal.strip_prefix(quote)?.strip_suffix(quote))?;
    name.bytes().all(is_word_byte).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setattr_receiver_may_be_on_the_next_line() {
        let mut receivers = Vec::new();
        visit_line_targets(b"setattr(a.B, k, v)\nsetattr(\n    C, k, v)", |target| {
            if let LineTarget::SetattrReceiver(name) = target {
                receivers.push(str::from_utf8(name).unwrap());
            }
        });
        assert_eq!(receivers, ["a.B", "C"]);
    }
}

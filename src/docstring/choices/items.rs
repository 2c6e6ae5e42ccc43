//! Reads the items of a list, from where its introducer ends.

use super::introducer::ListIntroducer;
use super::{CHOICE_TABLES, Item, ValueList};

const MAX_VALUE_BYTES: usize = 120;
const MAX_NOTE_BYTES: usize = 400;
/// Longer marks first.
const QUOTES: [(&str, &str); 8] =
    [("``", "``"), ("`", "`"), ("\"", "\""), ("'", "'"), ("**", "**"), ("*", "*"), ("“", "”"), ("‘", "’")];

pub(super) fn parse_list(text: &str, introducer: &ListIntroducer) -> Option<ValueList> {
    let start = skip_space(text, introducer.list_start);
    let starts_line = text[introducer.list_start..start].contains('\n');
    let list = if starts_line && strip_bullet(&text[start..]).is_some() {
        parse_bulleted_list(text, start)?
    } else {
        parse_inline_list(text, start)?
    };
    let is_quoted = list.items[0].is_quoted();
    let follows_colon = text[..introducer.list_start].ends_with(':');
    // Plain words after "must be" or "one of" are nearly always prose.
    let is_credible = match (is_quoted, introducer.is_explicit) {
        (true, true) => true,
        (true, false) | (false, true) => list.items.len() > 1,
        (false, false) => list.items.len() > 1 && follows_colon,
    };
    let next_word = text[list.get_full_range().end..]
        .trim_start()
        .split(|character: char| !character.is_alphabetic())
        .next();
    let names_fields = !introducer.is_explicit
        && !list.is_complete
        && next_word.is_some_and(|word| CHOICE_TABLES.field_verbs.contains(word));
    (is_credible && !names_fields).then_some(ValueList {
        is_explicit: introducer.is_explicit,
        is_qualified: introducer.is_qualified,
        ..list
    })
}

fn skip_space(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start().len()
}

/// `a, b and c`, perhaps in brackets.
pub(super) fn parse_inline_list(text: &str, start: usize) -> Option<ValueList> {
    let closer = [('{', '}'), ('[', ']'), ('(', ')')]
        .into_iter()
        .find(|(opener, _)| text[start..].starts_with(*opener));
    let mut items =
        vec![parse_item(text, if closer.is_some() { skip_space(text, start + 1) } else { start })?];
    let mut is_last = false;
    let is_complete = loop {
        let previous = items.last_mut()?;
        previous.full_range.end = skip_note(text, previous.full_range.end);
        let end = previous.full_range.end;
        let Some((next_start, has_conjunction)) = parse_separator(text, end).filter(|_| !is_last) else {
            break ends_list(&text[end..], closer.map(|(_, closer)| closer));
        };
        match parse_item(text, next_start).filter(|next| has_same_quoting(text, &items, next)) {
            Some(next) => items.push(next),
            None => break closer.is_some_and(|(_, closer)| text[next_start..].starts_with(closer)),
        }
        // "a or b or c" goes on, but what follows "a, b and c," is the rest of the sentence.
        is_last = has_conjunction
            && items.len() > 2
            && !text[items[0].full_range.end..items[1].full_range.start].contains(char::is_alphabetic);
    };
    let is_bare = !items.iter().any(Item::is_quoted);
    (is_complete || !is_bare).then_some(ValueList {
        items,
        is_bulleted: false,
        is_complete,
        is_explicit: false,
        is_qualified: false,
    })
}

fn is_constant(value: &str) -> bool {
    matches!(value, "None" | "True" | "False") || value.parse::<i64>().is_ok()
}

/// Quoted and bare items do not mix, but for constants such as `None`.
fn has_same_quoting(text: &str, items: &[Item], next: &Item) -> bool {
    let is_constant = |item: &Item| is_constant(&text[item.value.clone()]);
    let template = items.iter().rev().take(4).find(|item| !is_constant(item));
    !matches!(&text[next.token.clone()], "etc" | "other" | "others" | "more")
        && (is_constant(next) || template.is_none_or(|template| template.is_quoted() == next.is_quoted()))
}

fn ends_list(rest: &str, closer: Option<char>) -> bool {
    if let Some(closer) = closer {
        return rest.trim_start().starts_with(closer);
    }
    let on_line = rest.trim_start_matches(' ');
    match on_line.chars().next() {
        None | Some(';' | ')') => true,
        Some('.') => !on_line.starts_with(".."),
        Some('\n') => !on_line.trim_start().starts_with(char::is_lowercase),
        _ => ["Default", "<br"].iter().any(|word| on_line.starts_with(word)),
    }
}

/// Where the next item would start, and whether "and" or "or" stands before it.
fn parse_separator(text: &str, end: usize) -> Option<(usize, bool)> {
    let start = skip_space(text, end);
    let after_mark = text[start..].strip_prefix([',', '|', '/']).map_or(&text[start..], str::trim_start);
    let after_word = ["and/or", "and", "or"]
        .iter()
        .find_map(|word| after_mark.strip_prefix(word).filter(|rest| rest.starts_with(char::is_whitespace)));
    let next = text.len() - after_word.map_or(after_mark, str::trim_start).len();
    (next > start).then_some((next, after_word.is_some()))
}

fn skip_note(text: &str, end: usize) -> usize {
    let note = text[end..].trim_start_matches(' ');
    let close = note
        .starts_with('(')
        .then(|| note.bytes().take(MAX_NOTE_BYTES).position(|byte| byte == b')'))
        .flatten();
    close.map_or(end, |close| text.len() - note.len() + close + 1)
}

fn parse_item(text: &str, start: usize) -> Option<Item> {
    let rest = &text[start..text.floor_char_boundary(start + MAX_VALUE_BYTES)];
    let Some((opener, closer)) = QUOTES.into_iter().find(|(opener, _)| rest.starts_with(opener)) else {
        let is_bare = |character: char| character.is_ascii_alphanumeric() || "_-.:+/".contains(character);
        let word =
            rest[..rest.len() - rest.trim_start_matches(is_bare).len()].trim_end_matches(['.', ':', '-']);
        let range = start..start + word.len();
        return word.contains(|character: char| character.is_ascii_alphanumeric()).then(|| Item {
            value: range.clone(),
            token: range.clone(),
            full_range: range,
        });
    };
    let inner_start = start + opener.len();
    let inner = &rest[opener.len()..][..rest[opener.len()..].find(closer)?];
    let token = start..inner_start + inner.len() + closer.len();
    // Quotes within quotes, as in `"a"`.
    let is_nested = inner.len() > 1
        && ['"', '\'', '`'].iter().any(|&quote| inner.starts_with(quote) && inner.ends_with(quote));
    let value = inner_start + usize::from(is_nested)..inner_start + inner.len() - usize::from(is_nested);
    let is_value =
        !inner.contains(['\n', ',', '|']) && !inner.ends_with(['.', ':', ' ']) && !inner.starts_with(' ');
    is_value.then(|| Item { value, full_range: token.clone(), token })
}

fn strip_bullet(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+', '•']).filter(|rest| rest.starts_with(' ')).map(str::trim_start)
}

/// Bullets at the depth of the first. Prose may stand between them, until it introduces another list.
fn parse_bulleted_list(text: &str, first: usize) -> Option<ValueList> {
    let mut offset = text[..first].rfind('\n')? + 1;
    let depth = first - offset;
    let mut items: Vec<Item> = Vec::new();
    let (mut is_complete, mut continues_item) = (true, false);
    for line in text[offset..].split('\n') {
        let (start, end) = (offset + line.len() - line.trim_start().len(), offset + line.trim_end().len());
        let indent = start - offset;
        offset += line.len() + 1;
        let line = line.trim();
        match strip_bullet(line) {
            Some(rest) if indent <= depth => {
                let mark = |item: &Item| &text[item.token.start..item.value.start];
                let item = parse_item(&text[..end], end - rest.len()).filter(|item| {
                    let after = text[item.token.end..end].trim_start();
                    let stands_alone =
                        item.is_quoted() || after.is_empty() || after.starts_with([':', '-', '–', '—', '(']);
                    stands_alone
                        && items.first().is_none_or(|first| {
                            mark(first) == mark(item) || is_constant(&text[item.value.clone()])
                        })
                });
                continues_item = item.is_some();
                is_complete &= continues_item;
                (continues_item || !items.is_empty()).then_some(())?;
                items.extend(item.map(|item| Item { full_range: start..end, ..item }));
            }
            _ if line.is_empty() => {}
            _ if indent > depth && continues_item => items.last_mut()?.full_range.end = end,
            _ if indent <= depth && line.ends_with(':') => break,
            _ => continues_item = false,
        }
    }
    (!items.is_empty()).then_some(ValueList {
        items,
        is_bulleted: true,
        is_complete,
        is_explicit: false,
        is_qualified: false,
    })
}

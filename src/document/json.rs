//! JSON: the string values of description keys.

use serde::de::IgnoredAny;

use super::RegionKind;
use super::text::{Block, DocumentError, Format, Layout, Quoting};
use crate::source::{Escape, EscapeSyntax, SourceFile, Span};

/// YAML's double-quoted scalars share it. Their other escapes decode to the character after the backslash.
pub(super) static DOUBLE_QUOTED: Quoting = Quoting {
    escapes: EscapeSyntax { start_bytes: [b'\\'; 2], parse: parse_escape },
    escape_text: |text| {
        let quoted = serde_json::Value::from(text).to_string();
        quoted[1..quoted.len() - 1].into()
    },
    count_invalid: count_invalid_sequences,
};

fn parse_escape(text: &str) -> Option<Escape> {
    let character = text[1..].chars().next()?;
    Some(match character {
        'u' => {
            let digits =
                text.get(2..6).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
            let code_point = u32::from_str_radix(digits, 16).ok()?;
            Escape::new(6, char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
        'n' => Escape::new(2, '\n'),
        'r' => Escape::new(2, '\r'),
        't' => Escape::new(2, '\t'),
        '\n' => {
            Escape { length: text.len() - text[2..].trim_start_matches([' ', '\t']).len(), character: None }
        }
        _ => Escape::new(1 + character.len_utf8(), character),
    })
}

/// Unescaped quotes and tabs, and backslashes that start no JSON escape.
fn count_invalid_sequences(mut text: &str) -> usize {
    let mut count = 0;
    while let Some(offset) = text.find(['"', '\t', '\\']) {
        text = &text[offset..];
        let is_escape = text.starts_with('\\') && text[1..].starts_with(|next| "\"\\/bfnrtu".contains(next));
        let escape = is_escape.then(|| parse_escape(text)).flatten();
        count += usize::from(escape.is_none());
        text = &text[escape.map_or(1, |escape| escape.length)..];
    }
    count
}

/// What the keys above a value of a JSON or YAML schema make of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueRole {
    Description,
    /// A default, a constant or an example, where a description key is data too.
    Data,
    /// A mapping whose keys are the names of properties.
    PropertyMap,
    Other,
}

impl ValueRole {
    /// The role of the value of `key` in a mapping that has this role.
    pub fn enter_key(self, key: &str) -> Self {
        let ends_with = |suffix: &str| {
            key.get(key.len().saturating_sub(suffix.len())..)
                .is_some_and(|end| end.eq_ignore_ascii_case(suffix))
        };
        match (self, key) {
            (Self::Data, _) => Self::Data,
            (Self::PropertyMap, _) if !ends_with("description") => Self::Other,
            (_, "default" | "const" | "example" | "examples" | "sample") => Self::Data,
            _ if ends_with("description") || key == "deprecationMessage" => Self::Description,
            (_, "responses" | "variables" | "options" | "suboptions") => Self::PropertyMap,
            _ if ends_with("properties") => Self::PropertyMap,
            _ => Self::Other,
        }
    }
}

#[derive(Debug)]
pub(super) struct Json;

impl Format for Json {
    /// serde_json validates the text but gives no offsets, so a second pass locates the strings.
    fn parse(&self, source: &SourceFile) -> Result<Layout, DocumentError> {
        let text = source.get_text();
        serde_json::from_str::<IgnoredAny>(text).map_err(|_| DocumentError::Syntax("JSON"))?;
        let mut blocks = Vec::new();
        // The roles of the open objects and arrays. The items of an array have the array's role.
        let mut container_roles = Vec::new();
        let mut role = ValueRole::Other;
        let mut offset = 0;
        while let Some(&byte) = text.as_bytes().get(offset) {
            offset += 1;
            match byte {
                b'{' | b'[' => container_roles.push(role),
                b'}' | b']' => role = container_roles.pop().unwrap_or(role),
                b'"' => {
                    let content = Span::new(offset, find_closing_quote(text.as_bytes(), offset));
                    offset = content.end() + 1;
                    if text[offset..].trim_ascii_start().starts_with(':') {
                        role = container_roles.last().unwrap_or(&role).enter_key(content.slice_text(text));
                    } else if role == ValueRole::Description {
                        blocks.push(Block::new(content, RegionKind::Description, &DOUBLE_QUOTED));
                    }
                }
                _ => {}
            }
        }
        Ok(blocks.into())
    }
}

fn find_closing_quote(bytes: &[u8], mut offset: usize) -> usize {
    loop {
        offset += memchr::memchr2(b'"', b'\\', &bytes[offset..]).expect("valid JSON closes its strings");
        if bytes[offset] == b'"' {
            return offset;
        }
        offset += 2;
    }
}

//! How text is written in each kind of comment: the leader of each line, entities, and what ends it.

use crate::document::text::Quoting;
use crate::source::{Escape, EscapeSyntax};

pub(super) static LINE_COMMENT: Quoting = Quoting {
    escapes: EscapeSyntax { start_bytes: [b'\n'; 2], parse: parse_line_leader },
    escape_text: str::to_owned,
    count_invalid: |_| 0,
};

pub(super) static BLOCK_COMMENT: Quoting = Quoting {
    escapes: EscapeSyntax { start_bytes: [b'\n'; 2], parse: parse_block_leader },
    escape_text: str::to_owned,
    count_invalid: count_terminators,
};

pub(super) static JAVA_LINE_COMMENT: Quoting =
    Quoting { count_invalid: count_unicode_escapes, ..LINE_COMMENT };

pub(super) static JAVA_BLOCK_COMMENT: Quoting =
    Quoting { count_invalid: |text| count_terminators(text) + count_unicode_escapes(text), ..BLOCK_COMMENT };

pub(super) static JAVADOC: Quoting = Quoting {
    escapes: BLOCK_LEADERS_AND_ENTITIES,
    escape_text: |text| escape_entities(text).replace("*/", "*&#47;").replace("\\u", "&#92;u"),
    ..JAVA_BLOCK_COMMENT
};

pub(super) static XML_LINE_COMMENT: Quoting = Quoting {
    escapes: EscapeSyntax {
        start_bytes: [b'\n', b'&'],
        parse: |text| parse_line_leader(text).or_else(|| parse_entity(text)),
    },
    escape_text: escape_entities,
    ..LINE_COMMENT
};

pub(super) static XML_BLOCK_COMMENT: Quoting =
    Quoting { escapes: BLOCK_LEADERS_AND_ENTITIES, escape_text: escape_entities, ..BLOCK_COMMENT };

const BLOCK_LEADERS_AND_ENTITIES: EscapeSyntax = EscapeSyntax {
    start_bytes: [b'\n', b'&'],
    parse: |text| parse_block_leader(text).or_else(|| parse_entity(text)),
};

fn parse_line_leader(text: &str) -> Option<Escape> {
    let rest = text.strip_prefix('\n')?.trim_start_matches([' ', '\t']).strip_prefix("//")?;
    Some(Escape::new(text.len() - rest.strip_prefix('/').unwrap_or(rest).len(), '\n'))
}

fn parse_block_leader(text: &str) -> Option<Escape> {
    let rest = text.strip_prefix('\n')?.trim_start_matches([' ', '\t']).strip_prefix('*')?;
    Some(Escape::new(text.len() - rest.len(), '\n'))
}

fn parse_entity(text: &str) -> Option<Escape> {
    const MAX_ENTITY_BYTES: usize = 32;
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
    let name_length = text.strip_prefix('&')?.bytes().take(MAX_ENTITY_BYTES).take_while(is_name_byte).count();
    let entity = text.get(..name_length + 2).filter(|entity| entity.ends_with(';'))?;
    let character = html_escape::decode_html_entities(entity).parse().ok()?;
    Some(Escape::new(entity.len(), character))
}

fn escape_entities(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn count_terminators(text: &str) -> usize {
    text.matches("*/").count()
}

/// javac decodes `\u` in comments too, and rejects a malformed one.
fn count_unicode_escapes(text: &str) -> usize {
    text.replace("\\\\", " ").matches("\\u").count()
}

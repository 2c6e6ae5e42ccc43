//! The marker with which a line starts a reStructuredText block.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineMarker {
    /// With its character, since a list keeps one.
    Bullet(u8),
    Enumerator,
    Field,
    /// `..`, for a directive, a citation, a target or a comment.
    ExplicitMarkup,
    Prompt,
}

impl LineMarker {
    #[inline]
    pub fn parse(line: &str) -> Option<Self> {
        match line.as_bytes() {
            [bullet @ (b'-' | b'*' | b'+'), b' ', ..] => Some(Self::Bullet(*bullet)),
            [b'0'..=b'9' | b'#', b'.' | b')', b' ', ..]
            | [b'1'..=b'9', b'0'..=b'9', b'.' | b')', b' ', ..] => Some(Self::Enumerator),
            [b'.', b'.'] | [b'.', b'.', b' ', ..] => Some(Self::ExplicitMarkup),
            [b'>', b'>', b'>'] | [b'>', b'>', b'>', b' ', ..] => Some(Self::Prompt),
            [b':', ..] => parse_field_name(line).map(|_| Self::Field),
            _ => None,
        }
    }

    pub fn get_noun(self) -> &'static str {
        match self {
            Self::Bullet(_) | Self::Enumerator => "list",
            Self::Field => "field list",
            Self::ExplicitMarkup => "directive",
            Self::Prompt => "doctest",
        }
    }
}

/// Whether `line` starts with a template's placeholder, which may expand to anything.
pub(super) fn is_placeholder(line: &str) -> bool {
    line.starts_with(['%', '{', '$'])
}

/// The text between the colons of a field marker, by docutils' grammar: `param x` for `:param x: text`.
pub(super) fn parse_field_name(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(':').filter(|rest| !rest.starts_with([':', ' ']))?;
    let bytes = rest.as_bytes();
    for colon in memchr::memchr_iter(b':', bytes) {
        match (bytes[colon - 1], bytes.get(colon + 1)) {
            (b'\\', _) => {}
            (_, Some(b'`')) | (b' ', None | Some(b' ')) => return None,
            (_, None | Some(b' ' | b'\t')) => return Some(&rest[..colon]),
            _ => {}
        }
    }
    None
}

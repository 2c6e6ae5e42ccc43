//! Finds Go's error markers in source text, where a verb can be an escape or precede a comment leader.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::sprintf::sprintf;
use crate::source::Span;

/// What formatting a marker once more puts after its `%!`.
const EXTRA_LAYER: &str = "!(MISSING)";
/// The longest printed argument, and the longest margin between a line break and `(MISSING)`.
const MAX_PART_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `%!o(MISSING)`
    Missing,
    /// `%!(NOVERB)`
    NoVerb,
    /// `%!d(BADINDEX)`
    BadIndex,
    /// `%!(BADWIDTH)`
    BadWidth,
    /// `%!(BADPREC)`
    BadPrecision,
    /// `%!(EXTRA string=a)`
    Extra,
    /// `%!d(string=a)`, with the span of the value.
    WrongType(Span),
    /// `%!s(<nil>)` and `%!s(PANIC=...)`
    NoValue,
}

/// One damaged directive. It has several markers where `(BADWIDTH)` or `(BADPREC)` comes first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Artifact {
    pub span: Span,
    pub markers: Vec<Span>,
    /// The form of the last marker.
    pub form: Form,
    /// The source text of the verb, which may be an escape, and what follows it up to `(MISSING)`.
    pub verb: Span,
    /// The dropped `*` of a width and `.*` of a precision, which the markers prove.
    pub stars: &'static str,
}

impl Artifact {
    /// The artifact whose `%!` is at `start`.
    pub fn parse(text: &str, start: usize) -> Option<Self> {
        let mut artifact = parse_marker(text, start)?;
        while let Some(stars) = artifact.get_stars_if_continued()
            && let Some(next) = parse_marker(text, artifact.span.end())
            && (matches!(next.form, Form::Missing | Form::NoVerb | Form::BadIndex)
                || (artifact.form, next.form) == (Form::BadWidth, Form::BadPrecision))
        {
            artifact.markers.push(next.span);
            artifact =
                Self { span: artifact.span.extend_to(next.span), markers: artifact.markers, stars, ..next };
        }
        Some(artifact)
    }

    fn get_stars_if_continued(&self) -> Option<&'static str> {
        match (self.stars, self.form) {
            (_, Form::BadWidth) => Some("*"),
            ("*", Form::BadPrecision) => Some("*.*"),
            (_, Form::BadPrecision) => Some(".*"),
            _ => None,
        }
    }

    /// The character that Go took for the verb.
    pub fn get_verb_character(&self, text: &str) -> Option<char> {
        let source_text = self.verb.slice_text(text);
        match source_text.as_bytes() {
            [b'\\', b'n' | b'r', ..] => Some('\n'),
            [b'\\', b't'] => Some('\t'),
            [b'\\', escaped @ (b'"' | b'\'')] => Some(char::from(*escaped)),
            _ => source_text.chars().next(),
        }
    }

    /// Whether Go turns `%`, `flags` and the verb into these markers.
    pub fn is_explained_by(&self, text: &str, flags: &str) -> bool {
        let verb = self.get_verb_character(text).map(String::from).unwrap_or_default();
        let ends_text = text[self.span.end()..].trim_start().is_empty();
        let suffix =
            if self.form == Form::NoVerb || ends_text && verb == "." && flags.is_empty() { "" } else { "x" };
        let format_with = |flags: &str| sprintf(&["%", flags, &verb, suffix].concat());
        let last = match self.form {
            Form::Missing => format!("%!{verb}(MISSING)"),
            Form::BadIndex => format!("%!{verb}(BADINDEX)"),
            Form::NoVerb => "%!(NOVERB)".into(),
            _ => return false,
        };
        let width = if self.stars.starts_with('*') { "%!(BADWIDTH)" } else { "" };
        let precision = if self.stars.ends_with(".*") { "%!(BADPREC)" } else { "" };
        format_with(flags) == [width, precision, &last, suffix].concat()
    }
}

pub fn find_artifacts(text: &str) -> impl Iterator<Item = Artifact> {
    static OPENER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("%!"));
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset + OPENER.find(&text.as_bytes()[offset..])?;
            offset = start + 2;
            if let Some(artifact) = Artifact::parse(text, start) {
                offset = artifact.span.end();
                return Some(artifact);
            }
        }
    })
}

fn parse_marker(text: &str, start: usize) -> Option<Artifact> {
    let rest = text[start..].strip_prefix("%!")?;
    let innermost = text.len() - rest.trim_start_matches(EXTRA_LAYER).len();
    // With nothing valid after them, the last layer is the marker itself: its verb is `!`.
    let outer_layer = || (innermost > start + 2).then(|| parse_body(text, innermost - EXTRA_LAYER.len()))?;
    let (form, verb, end) = parse_body(text, innermost).or_else(outer_layer)?;
    let span = Span::new(start, end);
    Some(Artifact { span, markers: vec![span], form, verb, stars: "" })
}

/// The form, the verb and the end of a marker whose `%!` ends at `offset`.
fn parse_body(text: &str, offset: usize) -> Option<(Form, Span, usize)> {
    let rest = &text[offset..];
    for (keyword, form) in
        [("(NOVERB)", Form::NoVerb), ("(BADWIDTH)", Form::BadWidth), ("(BADPREC)", Form::BadPrecision)]
    {
        if rest.starts_with(keyword) {
            return Some((form, Span::empty(offset), offset + keyword.len()));
        }
    }
    if rest
        .strip_prefix("(EXTRA ")
        .is_some_and(|arguments| measure_type(arguments).is_some() || is_nil(arguments))
    {
        return Some(match find_closing_parenthesis(rest) {
            Some(close) => (Form::Extra, Span::empty(offset), offset + close + 1),
            None => (Form::NoValue, Span::empty(offset), offset + "(EXTRA".len()),
        });
    }
    list_verb_lengths(rest).find_map(|length| {
        let (form, end) = parse_error_text(text, offset + length)?;
        Some((form, Span::new(offset, offset + length), end))
    })
}

/// The possible lengths of the verb's source text: plain, escaped, or before a line break.
fn list_verb_lengths(rest: &str) -> impl Iterator<Item = usize> {
    let plain = rest.chars().next().map(char::len_utf8);
    let escaped = match rest.as_bytes() {
        [b'\\', b'u', ..] => Some(6),
        [b'\\', ..] | [b'\'', b'\'', ..] => Some(2),
        [b'&', name @ ..] => name.iter().take(8).position(|&byte| byte == b';').map(|length| length + 2),
        _ => None,
    };
    let multiline = [0, plain.unwrap_or(0)]
        .into_iter()
        .filter_map(|verb| Some(verb + measure_line_break(&rest[verb..])?));
    plain.into_iter().chain(escaped).chain(multiline).filter(|&length| rest.is_char_boundary(length))
}

/// A real or escaped line break, then any indentation and comment leader.
fn measure_line_break(text: &str) -> Option<usize> {
    let after = ["\n", "\\n", "\\r\\n"].iter().find_map(|line_break| text.strip_prefix(line_break))?;
    let mut margin = after.as_bytes();
    while after.len() - margin.len() < MAX_PART_BYTES {
        margin = match margin {
            [b' ' | b'\t' | b'#' | b'/' | b'*' | b'>', rest @ ..] | [b'\\', b't', rest @ ..] => rest,
            _ => break,
        };
    }
    Some(text.len() - margin.len())
}

/// The parenthesised part after a verb, and its end.
fn parse_error_text(text: &str, offset: usize) -> Option<(Form, usize)> {
    let rest = &text[offset..];
    let inside = rest.strip_prefix('(')?;
    for (keyword, form) in [("(MISSING)", Form::Missing), ("(BADINDEX)", Form::BadIndex)] {
        if rest.starts_with(keyword) {
            return Some((form, offset + keyword.len()));
        }
    }
    let typed = measure_type(inside);
    let prefix_length =
        if inside.starts_with("PANIC=") { "PANIC=".len() } else { typed.or(is_nil(inside).then_some(0))? };
    Some(match (typed, find_closing_parenthesis(rest)) {
        (Some(_), Some(close)) if !is_nil(&inside[prefix_length..]) => {
            (Form::WrongType(Span::new(offset + 1 + prefix_length, offset + close)), offset + close + 1)
        }
        (_, Some(close)) => (Form::NoValue, offset + close + 1),
        (_, None) => (Form::NoValue, offset + 1 + prefix_length),
    })
}

fn is_nil(text: &str) -> bool {
    ["<nil>", "&lt;nil&gt;", "\\u003cnil\\u003e"].iter().any(|nil| text.starts_with(nil))
}

/// The length of a leading `type=`, where the type is one that Go would print.
fn measure_type(text: &str) -> Option<usize> {
    const COMPOSITE_PREFIXES: [&str; 8] =
        ["*", "[", "map[", "func(", "chan ", "chan<- ", "<-chan ", "struct {"];
    let length = text.bytes().take(MAX_PART_BYTES).position(|byte| byte == b'=' || byte == b'\n')?;
    // JSON and HTML escape the arrow of a channel type.
    let name = text[..length].replace("&lt;", "<").replace("\\u003c", "<");
    let has_only = |symbols: &str| name.chars().all(|next| next.is_alphanumeric() || symbols.contains(next));
    let is_basic = matches!(
        name.trim_end_matches(|character: char| character.is_ascii_digit()),
        "string" | "bool" | "int" | "uint" | "float" | "complex" | "uintptr"
    );
    let is_named = name.contains('.') && has_only("_.*[]{},/");
    let is_composite = COMPOSITE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && has_only("_.*[]{}() ,;:/<-\\\"")
        && find_closing_parenthesis(&format!("({name}")).is_none();
    (text[length..].starts_with('=') && (is_basic || is_named || is_composite)).then_some(length + 1)
}

/// The offset of the parenthesis that closes the one at the start of `text`, on the same line.
fn find_closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(MAX_PART_BYTES).take_while(|&byte| byte != b'\n').position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

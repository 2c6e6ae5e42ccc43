//! Builds [`Node`]s from the parser's events, within limits on depth and on alias expansion.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Tag};

use super::leniency::PaddedText;
use super::node::{Entry, Kind, Node, has_repeated_name};
use super::scalar::{find_load_error, find_quoted_end};
use super::style::find_line_start;
use super::subset;
use crate::source::Span;

/// Bounds the recursion of every reader of a [`Node`].
pub const MAX_DEPTH: usize = 100;
/// The nodes that anchors and aliases may copy in one text. A scalar counts once per 64 bytes.
pub const MAX_ALIAS_NODES: usize = 250_000;
/// The bytes that may be parsed again for the sake of [`PaddedText`].
const MAX_REPARSED_BYTES: usize = 16 << 20;

#[derive(Debug, Default)]
pub struct Stream {
    pub documents: Vec<Node>,
    /// Each key that its mapping already has, and the span of the earlier one.
    pub repeated_keys: Vec<(Node, Span)>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("is not valid YAML: {reason}")]
    Invalid { offset: usize, reason: String },
    /// Possibly valid, but past a limit.
    #[error("is not read: {reason}")]
    LimitExceeded { offset: usize, reason: String },
}

impl Error {
    pub fn get_offset(&self) -> usize {
        let (Self::Invalid { offset, .. } | Self::LimitExceeded { offset, .. }) = self;
        *offset
    }
}

enum BuildError {
    Scan(ScanError),
    Other(Error),
}

pub fn parse(text: &str) -> Result<Stream, Error> {
    check_characters(text)?;
    match subset::parse_documents(text) {
        Some(documents) => Ok(Stream { documents, repeated_keys: Vec::new() }),
        None => parse_without_shortcuts(text),
    }
}

/// As [`parse`], with the general parser only.
pub fn parse_without_shortcuts(text: &str) -> Result<Stream, Error> {
    check_characters(text)?;
    let mut padded = PaddedText::new(text);
    let mut reparsed = 0;
    loop {
        let error = match Builder::new(text).build(&padded) {
            Ok(stream) => return Ok(stream),
            Err(BuildError::Other(error)) => return Err(error),
            Err(BuildError::Scan(error)) => error,
        };
        let at = padded.map_offset(error.marker());
        if !padded.pad_error(&error) {
            return Err(match padded.find_unclosed_quote(at) {
                Some(at) => Error::Invalid { offset: at, reason: "this quote is never closed".into() },
                None => Error::Invalid { offset: at, reason: error.info().into() },
            });
        }
        reparsed += padded.get_text().len();
        if reparsed > MAX_REPARSED_BYTES {
            return Err(Error::LimitExceeded {
                offset: at,
                reason: "too many lines are indented less than their key".into(),
            });
        }
    }
}

/// One often comes of a Windows path, such as `C:\bin`, in a Python string that is not raw.
fn check_characters(text: &str) -> Result<(), Error> {
    // Every control character has one of these bytes in UTF-8.
    let is_suspect = |byte: u8| (byte < b' ') & (byte != b'\n') | (byte == 0x7f) | (byte == 0xc2);
    // A fold with no early exit compiles to vector code.
    if !text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        return Ok(());
    }
    let is_forbidden = |next: char| next.is_control() && !matches!(next, '\t' | '\n' | '\r' | '\u{85}');
    text.char_indices().find(|&(_, next)| is_forbidden(next)).map_or(Ok(()), |(offset, character)| {
        let reason = format!("it holds the control character U+{:04X}", u32::from(character));
        Err(Error::Invalid { offset, reason })
    })
}

/// A collection whose end has not come yet.
struct OpenCollection {
    start: usize,
    anchor: usize,
    is_shared: bool,
    is_flow: bool,
    has_brackets: bool,
    is_mapping: bool,
    /// Where its children start in [`Builder::finished`].
    first_child: usize,
}

struct Builder<'a> {
    text: &'a str,
    stream: Stream,
    open: Vec<OpenCollection>,
    finished: Vec<Node>,
    anchors: FxHashMap<usize, Node>,
    copied: usize,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str) -> Self {
        let (open, finished, anchors) = Default::default();
        Self { text, stream: Stream::default(), open, finished, anchors, copied: 0 }
    }

    fn build(mut self, padded: &PaddedText<'_>) -> Result<Stream, BuildError> {
        for event in Parser::new_from_str(padded.get_text()) {
            let (event, marks) = event.map_err(BuildError::Scan)?;
            let start = padded.map_offset(&marks.start);
            self.accept(event, Span::new(start, padded.map_offset(&marks.end).max(start)))
                .map_err(BuildError::Other)?;
        }
        Ok(Stream { documents: self.finished, ..self.stream })
    }

    fn accept(&mut self, event: Event<'_>, span: Span) -> Result<(), Error> {
        let (in_shared, in_flow) =
            self.open.last().map_or((false, false), |open| (open.is_shared, open.is_flow));
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let span = self.get_scalar_span(span, style, text.is_empty());
                let is_plain = tag.as_deref().map_or(style == ScalarStyle::Plain, is_typed);
                let is_tagged = check_tag(tag.as_deref(), span)?;
                let is_resolved = is_plain && tag.is_none() && !self.is_at_key();
                if let Some(reason) = find_load_error(&text).filter(|_| is_resolved) {
                    return Err(Error::Invalid { offset: span.start(), reason: reason.into() });
                }
                let kind = Kind::Scalar { text: text.into(), is_plain };
                let is_shared = in_shared || anchor > 0;
                self.finish(Node { span, is_shared, is_tagged, is_flow: in_flow, kind }, anchor)
            }
            Event::SequenceStart(anchor, ref tag) | Event::MappingStart(anchor, ref tag) => {
                check_tag(tag.as_deref(), span)?;
                if self.open.len() == MAX_DEPTH {
                    return Err(create_depth_error(span));
                }
                let has_brackets = span.slice_text(self.text).starts_with(['[', '{']);
                self.open.push(OpenCollection {
                    start: if has_brackets { span.start() } else { self.find_block_start(&event, span) },
                    anchor,
                    is_shared: in_shared || anchor > 0,
                    is_flow: in_flow || has_brackets,
                    has_brackets,
                    is_mapping: matches!(event, Event::MappingStart(..)),
                    first_child: self.finished.len(),
                });
                Ok(())
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(span),
            Event::Alias(anchor) => {
                let endless = || Error::LimitExceeded {
                    offset: span.start(),
                    reason: "an alias is inside its own anchor".into(),
                };
                let node = Node { span, ..self.anchors.get(&anchor).ok_or_else(endless)?.clone() };
                self.count_copy(&node, self.open.len(), span)?;
                self.finish(node, 0)
            }
            _ => Ok(()),
        }
    }

    /// The parser starts a sequence that is not indented after its first dash.
    fn find_block_start(&self, event: &Event<'_>, span: Span) -> usize {
        let line_start = find_line_start(self.text, span.start());
        let prefix = &self.text[line_start..span.start()];
        let is_after_dash = matches!(event, Event::SequenceStart(..))
            && self.open.last().is_some_and(|parent| parent.is_mapping)
            && prefix.trim_start().starts_with('-');
        if is_after_dash { span.start() - prefix.trim_start().len() } else { span.start() }
    }

    /// The parser locates the end of a flow collection at its trailing comma.
    fn skip_trailing_comma(&self, offset: usize) -> usize {
        let Some(mut rest) = self.text[offset..].strip_prefix(',').map(str::trim_start) else {
            return offset;
        };
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next_lines)| next_lines.trim_start());
        }
        self.text.len() - rest.len()
    }

    fn is_at_key(&self) -> bool {
        let is_at_key = |open: &OpenCollection| (self.finished.len() - open.first_child).is_multiple_of(2);
        self.open.last().is_some_and(|open| open.is_mapping && is_at_key(open))
    }

    /// The parser's spans may run on over blanks and comments, and locate an omitted value anywhere.
    fn get_scalar_span(&self, span: Span, style: ScalarStyle, is_empty: bool) -> Span {
        match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                Span::new(span.start(), find_quoted_end(self.text, span.start()).unwrap_or(span.end()))
            }
            ScalarStyle::Plain if is_empty => {
                let awaits_value = |open: &&OpenCollection| open.is_mapping && !self.is_at_key();
                let key = self.open.last().filter(awaits_value).and(self.finished.last());
                Span::empty(key.map_or(span.start(), |key| find_colon_end(self.text, key)))
            }
            ScalarStyle::Plain => span,
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let end = self.text[..span.end()].trim_ascii_end().len();
                Span::new(span.start().min(end), end)
            }
        }
    }

    fn close(&mut self, closer: Span) -> Result<(), Error> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let children = self.finished.split_off(open.first_child);
        let end = match children.last() {
            Some(last) if !open.has_brackets => last.span.end(),
            _ => self.text.ceil_char_boundary(self.skip_trailing_comma(closer.start()) + 1),
        };
        let kind = if open.is_mapping {
            Kind::Mapping(self.build_entries(children)?.into())
        } else {
            Kind::Sequence(children.into())
        };
        let span = Span::new(open.start.min(end), end);
        self.finish(
            Node { span, is_shared: open.is_shared, is_tagged: false, is_flow: open.is_flow, kind },
            open.anchor,
        )
    }

    fn build_entries(&mut self, children: Vec<Node>) -> Result<Vec<Entry>, Error> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            match &key.kind {
                Kind::Scalar { text, is_plain: true } if text == "<<" => merged.push(value),
                Kind::Scalar { .. } if key.span.is_empty() => {
                    return Err(Error::Invalid {
                        offset: key.span.start(),
                        reason: "a colon has no key before it".into(),
                    });
                }
                Kind::Scalar { .. } => entries.push(Entry { key, value }),
                _ => {
                    let reason = "a list or a mapping stands as a key; quote a value that starts with `{{`";
                    return Err(Error::Invalid { offset: key.span.start(), reason: reason.into() });
                }
            }
        }
        self.drop_repeated(&mut entries);
        if !merged.is_empty() {
            merge_entries(&mut entries, &merged)?;
        }
        Ok(entries)
    }

    fn drop_repeated(&mut self, entries: &mut Vec<Entry>) {
        if !has_repeated_name(entries) {
            return;
        }
        let mut last_use = FxHashMap::default();
        let mut is_kept = vec![true; entries.len()];
        for (index, entry) in entries.iter().enumerate() {
            // `1` and `'1'` are two keys.
            if let Some(earlier) = last_use.insert(entry.get_name(), index)
                && entries[earlier].key.to_data() == entry.key.to_data()
            {
                is_kept[earlier] = false;
                self.stream.repeated_keys.push((entry.key.clone(), entries[earlier].key.span));
            }
        }
        let mut is_kept = is_kept.into_iter();
        entries.retain(|_| is_kept.next() == Some(true));
    }

    fn finish(&mut self, node: Node, anchor: usize) -> Result<(), Error> {
        if anchor > 0 {
            self.count_copy(&node, 0, node.span)?;
            self.anchors.insert(anchor, node.clone());
        }
        self.finished.push(node);
        Ok(())
    }

    fn count_copy(&mut self, node: &Node, depth: usize, cause: Span) -> Result<(), Error> {
        self.copied += 1 + node.get_text().map_or(0, |text| text.len() / 64);
        if depth > MAX_DEPTH {
            return Err(create_depth_error(cause));
        }
        if self.copied > MAX_ALIAS_NODES {
            let reason = format!("aliases expand past the limit of {MAX_ALIAS_NODES} nodes");
            return Err(Error::LimitExceeded { offset: cause.start(), reason });
        }
        node.iter_children().try_for_each(|child| self.count_copy(child, depth + 1, cause))
    }
}

fn create_depth_error(span: Span) -> Error {
    Error::LimitExceeded {
        offset: span.start(),
        reason: format!("it is nested past the limit of {MAX_DEPTH} levels"),
    }
}

/// Whether `tag` is one of Ansible's own. Ansible's loader fails on a tag that it does not know.
fn check_tag(tag: Option<&Tag>, span: Span) -> Result<bool, Error> {
    const STANDARD_TAGS: [&str; 14] = [
        "binary",
        "bool",
        "float",
        "int",
        "map",
        "null",
        "omap",
        "pairs",
        "python/dict",
        "python/unicode",
        "seq",
        "set",
        "str",
        "timestamp",
    ];
    let Some(tag) = tag else { return Ok(false) };
    let prefix = if tag.is_yaml_core_schema() { "!!" } else { &tag.handle };
    match (prefix, tag.suffix.as_str()) {
        ("!", "unsafe" | "vault" | "vault-encrypted") => Ok(true),
        ("", "!") | ("!", "") => Ok(false),
        ("!!", name) if STANDARD_TAGS.contains(&name) => Ok(false),
        (prefix, name) => {
            let reason = format!("the tag `{prefix}{}` is unknown to Ansible", name.escape_debug());
            Err(Error::Invalid { offset: span.start(), reason })
        }
    }
}

fn is_typed(tag: &Tag) -> bool {
    tag.is_yaml_core_schema() && matches!(tag.suffix.as_str(), "int" | "float" | "bool" | "null")
}

pub(super) fn find_colon_end(text: &str, key: &Node) -> usize {
    let rest = text[key.span.end()..].trim_start_matches([' ', '\t']);
    if rest.starts_with(':') { text.len() - rest.len() + 1 } else { key.span.end() }
}

/// Adds the entries of each `<<` value under the keys that are still free.
fn merge_entries(entries: &mut Vec<Entry>, merged: &[Node]) -> Result<(), Error> {
    let mut taken: FxHashSet<String> = entries.iter().map(|entry| entry.get_name().into()).collect();
    for mapping in merged.iter().rev().flat_map(Node::get_items) {
        if !mapping.is_mapping() {
            return Err(Error::Invalid {
                offset: mapping.span.start(),
                reason: "`<<` takes only mappings".into(),
            });
        }
        for Entry { key, value } in
            mapping.get_entries().iter().filter(|entry| taken.insert(entry.get_name().into()))
        {
            let shared = |node: &Node| Node { is_shared: true, ..node.clone() };
            entries.push(Entry { key: shared(key), value: shared(value) });
        }
    }
    Ok(())
}

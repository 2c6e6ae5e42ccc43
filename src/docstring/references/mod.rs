//! The cross-references of a docstring: roles, See Also entries, and the links of mkdocstrings,
//! Hugging Face's doc-builder and epytext.

mod directives;
mod see_also;

use std::ops::Range;

pub use directives::collect_directive_objects;

use super::markup::{Inline, InlineKind, LinkStyle, Markup, split_explicit_target};
use super::{Docstring, SectionKind};
use crate::source::{Window, find_offsets};

/// What a reference says about the kind of its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TargetKind {
    Module,
    Class,
    Function,
    Method,
    /// An attribute, a constant or any object. Authors also use these roles for parameters and values.
    Value,
    Unspecified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceStyle {
    Role,
    SeeAlso,
    Mkdocstrings,
    HuggingFace,
    Epytext,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub style: ReferenceStyle,
    pub kind: TargetKind,
    /// A dotted name, without `~`, leading dots and `()`.
    pub target: Range<usize>,
    /// The target has a leading dot, so it is a suffix of a name in the project.
    pub is_suffix: bool,
}

/// A prefilter: false only if `docstring` has no reference.
pub fn may_have_references(docstring: &Docstring<'_>) -> bool {
    let bytes = docstring.value.get_text().as_bytes();
    let is_marker = |window: Window<'_>| {
        let [first, second] = [0, 1].map(|distance| window.get_lanes(distance));
        first.is_any_of(b":[}") & second.equals(b'`')
            | first.equals(b'`') & second.is_any_of(b"~.")
            | window.starts_with(b"][")
            | window.starts_with(b"L{")
    };
    // Most matches of "`." are a code span that ends a sentence.
    let is_reference =
        |offset: usize| !matches!(bytes[offset..], [b'`', b'.'] | [b'`', b'.', b' ' | b'\n', ..]);
    find_offsets(bytes, is_marker).any(is_reference)
        || docstring.iter_sections(SectionKind::SeeAlso).next().is_some()
}

/// The references whose target is a dotted name. One with `!`, which makes no link, is left out.
pub fn collect_references(docstring: &Docstring<'_>, markup: &Markup) -> Vec<Reference> {
    let text = docstring.value.get_text();
    let mut references: Vec<Reference> =
        markup.inlines.iter().filter_map(|inline| read_inline(text, inline)).collect();
    for section in docstring.iter_sections(SectionKind::SeeAlso) {
        see_also::collect_entries(text, section.body.clone(), markup, &mut references);
    }
    references
}

fn read_inline(text: &str, inline: &Inline) -> Option<Reference> {
    let content = inline.content.clone();
    let read_role =
        |kind| parse_target(text, split_explicit_target(text, content.clone()).1, ReferenceStyle::Role, kind);
    let read_link = |style| parse_target(text, content.clone(), style, TargetKind::Unspecified);
    match &inline.kind {
        // Many projects use `:obj:` for any word in a code font.
        InlineKind::Role { name } => read_role(classify_role(&text[name.clone()])?).filter(|reference| {
            !text[name.clone()].ends_with("obj")
                || reference.is_suffix
                || text[reference.target.clone()].contains('.')
        }),
        InlineKind::Code { backtick_count: 1 } => match find_myst_role(&text[..inline.range.start]) {
            Some(name) => read_role(classify_role(name)?),
            None => read_role(TargetKind::Value).filter(|reference| is_default_role(text, reference)),
        },
        InlineKind::Link { style: LinkStyle::MarkdownReference, .. } => {
            // An identifier without a dot may be a heading or a link definition.
            read_link(ReferenceStyle::Mkdocstrings)
                .filter(|reference| text[reference.target.clone()].contains('.'))
                .filter(|reference| !is_protobuf_name(&text[reference.target.clone()]))
        }
        InlineKind::Link { style: LinkStyle::BracketedCode, .. } => read_link(ReferenceStyle::HuggingFace),
        InlineKind::Link { style: LinkStyle::Epytext, .. } => read_link(ReferenceStyle::Epytext),
        _ => None,
    }
}

/// Generated clients link to protobuf names such as `google.cloud.tasks.v2.Queue` in the same syntax.
fn is_protobuf_name(name: &str) -> bool {
    name.split('.').any(|segment| matches!(segment.as_bytes(), [b'v', b'0'..=b'9', ..]))
}

fn classify_role(name: &str) -> Option<TargetKind> {
    Some(match name.strip_prefix("py:").unwrap_or(name) {
        "mod" => TargetKind::Module,
        "class" | "exc" => TargetKind::Class,
        "func" | "deco" => TargetKind::Function,
        "meth" => TargetKind::Method,
        "attr" | "data" | "const" | "obj" | "type" => TargetKind::Value,
        _ => return None,
    })
}

/// The name in a `{py:class}` that ends `prefix`.
fn find_myst_role(prefix: &str) -> Option<&str> {
    let name_and_prefix = prefix.strip_suffix('}')?;
    let rest = name_and_prefix
        .trim_end_matches(|character: char| character.is_ascii_lowercase() || character == ':');
    rest.ends_with('{').then(|| &name_and_prefix[rest.len()..])
}

/// Whether text in single backticks is written as only a reference is: `~a.b` or `.Class.member`.
fn is_default_role(text: &str, reference: &Reference) -> bool {
    let target = &text[reference.target.clone()];
    let has_tilde = text[..reference.target.start].trim_end_matches('.').ends_with('~');
    target.contains('.') && (has_tilde || reference.is_suffix && target.starts_with(char::is_uppercase))
}

fn parse_target(
    text: &str,
    range: Range<usize>,
    style: ReferenceStyle,
    kind: TargetKind,
) -> Option<Reference> {
    let after_backticks = text[range.clone()].trim_start_matches('`');
    let after_tilde = after_backticks.strip_prefix('~').unwrap_or(after_backticks);
    let rest = after_tilde.trim_start_matches('.');
    let name = rest.trim_end_matches('`');
    let name = name.strip_suffix("()").unwrap_or(name);
    let start = range.end - rest.len();
    let is_suffix = rest.len() < after_tilde.len();
    is_dotted_name(name).then_some(Reference { style, kind, target: start..start + name.len(), is_suffix })
}

fn is_dotted_name(text: &str) -> bool {
    text.split('.').all(|segment| {
        segment.starts_with(|first: char| !first.is_ascii_digit())
            && segment.chars().all(|character| character.is_alphanumeric() || character == '_')
    })
}

#[cfg(test)]
mod tests;

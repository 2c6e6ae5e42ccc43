//! `html-entity`: a generator's template escaped plain text as HTML.

use std::ops::Range;

use super::description::{Description, iter_descriptions};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::document::RegionKind;
use crate::registry::Rule;
use crate::rules::TextContext;

const MAX_ENTITY_BYTES: usize = "&#x00003D;".len();
/// The characters that Markdown authors also escape.
const MARKUP_CHARACTERS: [char; 3] = ['&', '<', '>'];
/// The characters that only template engines escape.
const TEMPLATE_CHARACTERS: [char; 6] = ['"', '\'', '`', '=', '/', '+'];
const ESCAPING_STEMS: [&str; 9] =
    ["html", "xml", "escap", "entity", "entities", "character reference", "markup", "sanitiz", "decod"];
const HTML_TAGS: [&str; 7] = ["</", "<br", "<p>", "<li>", "<ul>", "<a ", "<img "];

define_unsafe_reasons! {
    enum UnsafeDecoding {
        PossibleMarkdown => "a Markdown renderer needs this entity",
        PossibleSubject => "the description also has the character itself, so it may be about the entity",
    }
}

/// Why the entities of a description are meant.
enum Exemption {
    Comment,
    MentionsEscaping,
    /// In a handwritten file, each entity is a word of its own: "becomes &#39; in the output".
    NamesEntities,
    IsHtml,
    IsMarkdown,
}

struct Entity {
    range: Range<usize>,
    character: char,
}

pub(super) fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let offsets = iter_entities(context.document.get_source().get_text()).map(|entity| entity.range.start);
    diagnostics.extend(
        iter_descriptions(context, offsets)
            .filter_map(|description| check_description(context, &description)),
    );
}

fn iter_entities(text: &str) -> impl Iterator<Item = Entity> {
    memchr::memchr_iter(b'&', text.as_bytes()).filter_map(|start| {
        let rest = &text.as_bytes()[start..];
        let range = start..start + 1 + rest.iter().take(MAX_ENTITY_BYTES).position(|&byte| byte == b';')?;
        let character = html_escape::decode_html_entities(&text[range.clone()]).parse::<char>().ok()?;
        let is_escaped = MARKUP_CHARACTERS.contains(&character) || TEMPLATE_CHARACTERS.contains(&character);
        is_escaped.then_some(Entity { range, character })
    })
}

fn find_exemption(
    context: &TextContext<'_, '_>,
    description: &Description<'_>,
    entities: &[Entity],
) -> Option<Exemption> {
    if description.is_comment {
        return Some(Exemption::Comment);
    }
    if description.kind == RegionKind::Markdown {
        return Some(Exemption::IsMarkdown);
    }
    // A template escapes every apostrophe, also in prose about HTML.
    let text = description.get_text();
    let is_in_word = |entity: &Entity| {
        entity.character == '\''
            && text[..entity.range.start].ends_with(char::is_alphabetic)
            && text[entity.range.end..].starts_with(char::is_alphabetic)
    };
    if description.mentions_any(&ESCAPING_STEMS)
        && !(context.is_generated() && entities.iter().any(is_in_word))
    {
        return Some(Exemption::MentionsEscaping);
    }
    let is_word = |Entity { range, character }: &Entity| {
        matches!(character, '"' | '\'' | '`')
            && text[..range.start].ends_with(char::is_whitespace)
            && text[range.end..].trim_start_matches(['.', ',']).chars().next().is_none_or(char::is_whitespace)
    };
    if entities.iter().all(is_word) && !context.is_generated() {
        return Some(Exemption::NamesEntities);
    }
    HTML_TAGS.iter().any(|tag| text.contains(tag)).then_some(Exemption::IsHtml)
}

fn check_description(context: &TextContext<'_, '_>, description: &Description<'_>) -> Option<Diagnostic> {
    let text = description.get_text();
    // An entity alone in quotes, or a whole code span, is the subject of its sentence.
    let is_quoted = |range: &Range<usize>| {
        ['"', '\'', '`']
            .into_iter()
            .any(|quote| text[..range.start].ends_with(quote) && text[range.end..].starts_with(quote))
    };
    let is_prose = |entity: &Entity| !description.is_in_code(entity.range.start) && !is_quoted(&entity.range);
    let entities: Vec<Entity> = iter_entities(text).filter(is_prose).collect();
    let first = entities.first()?;
    if find_exemption(context, description, &entities).is_some() {
        return None;
    }
    let is_template_output = entities.iter().any(|entity| TEMPLATE_CHARACTERS.contains(&entity.character));
    // Other languages render their documentation as HTML or Markdown.
    if !is_template_output && context.python.is_none() {
        return None;
    }
    // A template escapes every apostrophe, so an author has chosen which ones to escape.
    let is_selective = entities.iter().any(|entity| entity.character == '\'') && text.contains('\'');
    let may_be_subject = is_selective && !context.is_generated();
    let unsafe_reason = (!is_template_output).then_some(UnsafeDecoding::PossibleMarkdown);
    let unsafe_reason = unsafe_reason.or(may_be_subject.then_some(UnsafeDecoding::PossibleSubject));
    let edits: Option<Vec<_>> = (entities
        .chunk_by(|a, b| text[a.range.end..b.range.start].trim_matches(['"', '\'']).is_empty()))
    .map(|run| {
        // Adjacent quotes are one edit, so that they are escaped together.
        let range = run[0].range.start..run[run.len() - 1].range.end;
        description.create_edit(range.clone(), &html_escape::decode_html_entities(&text[range]))
    })
    .collect();
    let mut message = format!("`{}` is an HTML entity in plain text", &text[first.range.clone()]);
    if entities.len() > 1 {
        message += &format!(", and the description has {} more", entities.len() - 1);
    }
    let diagnostic = description.create_diagnostic(Rule::HtmlEntity, first.range.clone(), message);
    Some(diagnostic.with_fix(edits.map(|edits| Fix::new("Decode the entities", unsafe_reason, edits))))
}

//! How a document writes its values, so that new ones look like their neighbours.

use rustc_hash::FxHashMap;

use super::Data;
use super::node::{Entry, Node};
use super::scalar::{BOOLEANS, can_be_plain, quote_string};

pub(super) fn find_line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

pub(super) fn find_line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// What stands before `node` on its line.
pub(super) fn get_line_prefix<'a>(text: &'a str, node: &Node) -> &'a str {
    &text[find_line_start(text, node.span.start())..node.span.start()]
}

/// `value` on one line, in no file's style.
pub fn format_inline(value: &Data) -> String {
    Style::default().format_inline(value, None, false)
}

#[derive(Default)]
pub(super) struct Style<'a> {
    text: &'a str,
    /// The first scalar and the first list under each key.
    scalars: FxHashMap<&'a str, &'a Node>,
    lists: FxHashMap<&'a str, &'a Entry>,
    /// The first list in brackets, or else the first list.
    any_list: Option<&'a Entry>,
    booleans: Option<[&'static str; 2]>,
    quote: Option<char>,
}

impl<'a> Style<'a> {
    pub(super) fn infer(text: &'a str, documents: &'a [Node]) -> Self {
        let mut style = Self { text, ..Self::default() };
        documents.iter().for_each(|root| style.observe_node(root));
        style
    }

    fn observe_node(&mut self, node: &'a Node) {
        self.quote = self.quote.or_else(|| self.get_quote(node));
        for entry in node.get_entries().iter().filter(|entry| !entry.value.is_shared) {
            if entry.value.get_text().is_some() {
                self.scalars.entry(entry.get_name()).or_insert(&entry.value);
                self.booleans = self.booleans.or_else(|| self.find_boolean_spelling(&entry.value));
            } else if entry.value.is_sequence() && !entry.value.get_items().is_empty() {
                self.lists.entry(entry.get_name()).or_insert(entry);
                if self.any_list.is_none_or(|list| entry.value.is_flow && !list.value.is_flow) {
                    self.any_list = Some(entry);
                }
            }
        }
        node.iter_children().for_each(|child| self.observe_node(child));
    }

    fn get_quote(&self, node: &Node) -> Option<char> {
        node.get_text()
            .and(node.span.slice_text(self.text).chars().next())
            .filter(|first| matches!(first, '\'' | '"'))
    }

    /// `on` and `off` are not copied: where they stand, they are usually meant as words.
    fn find_boolean_spelling(&self, node: &Node) -> Option<[&'static str; 2]> {
        let is_spelled = |pair: &[&str; 2]| pair.contains(&node.span.slice_text(self.text));
        BOOLEANS.into_iter().filter(|[yes, _]| !yes.eq_ignore_ascii_case("on")).find(is_spelled)
    }

    /// `value` on one line, spelled and quoted like `template`.
    pub(super) fn format_inline(&self, value: &Data, template: Option<&Node>, is_flow: bool) -> String {
        match value {
            Data::Bool(value) => {
                let spelling =
                    template.and_then(|template| self.find_boolean_spelling(template)).or(self.booleans);
                spelling.unwrap_or(BOOLEANS[0])[usize::from(!value)].into()
            }
            Data::String(text) => match template.and_then(|template| self.get_quote(template)) {
                Some(quote) => quote_string(text, quote),
                None if can_be_plain(text, is_flow) => text.clone(),
                None => quote_string(text, self.quote.unwrap_or('\'')),
            },
            Data::Array(items) => format!("[{}]", self.join_items(items, template)),
            Data::Object(entries) => {
                let entry = |(key, value): (&String, &Data)| {
                    format!(
                        "{}: {}",
                        self.format_inline(&key.as_str().into(), None, true),
                        self.format_inline(value, None, true)
                    )
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            // The usual spelling of a small float has an exponent that YAML 1.1 reads as text.
            Data::Number(number) => {
                match number.as_f64().filter(|float| number.is_f64() && float.fract() != 0.0) {
                    Some(float) => float.to_string(),
                    None => number.to_string(),
                }
            }
            Data::Null => "null".into(),
        }
    }

    fn join_items(&self, items: &[Data], template: Option<&Node>) -> String {
        items.iter().map(|item| self.format_inline(item, template, true)).collect::<Vec<_>>().join(", ")
    }

    /// What follows the colon of a new `key` in `mapping`, whose keys are indented by `indent`.
    pub(super) fn format_after_key(&self, key: &str, value: &Data, mapping: &Node, indent: &str) -> String {
        let items = value.as_array().filter(|items| !items.is_empty());
        let (Some(items), Some(list)) = (items, self.lists.get(key).copied().or(self.any_list)) else {
            let template =
                self.scalars.get(key).copied().filter(|template| self.is_quoted_by_choice(template));
            return format!(" {}", self.format_inline(value, template, mapping.is_flow));
        };
        let first = &list.value.get_items()[0];
        let is_like = list.value.is_flow || list.get_name() == key;
        let template = Some(first).filter(|first| is_like && self.is_quoted_by_choice(first));
        let dash = get_line_prefix(self.text, first).get(get_line_prefix(self.text, &list.key).len()..);
        match dash.filter(|dash| dash.trim() == "-" && !list.value.is_flow && !mapping.is_flow) {
            Some(dash) => items
                .iter()
                .map(|item| format!("\n{indent}{dash}{}", self.format_inline(item, template, false)))
                .collect(),
            None => {
                let pad = if list.value.span.slice_text(self.text).starts_with("[ ") { " " } else { "" };
                format!(" [{pad}{}{pad}]", self.join_items(items, template))
            }
        }
    }

    /// Quotes that the text does not need show a convention; needed ones show nothing.
    pub(super) fn is_quoted_by_choice(&self, node: &Node) -> bool {
        self.get_quote(node).is_some() && node.get_text().is_some_and(|text| can_be_plain(text, node.is_flow))
    }
}

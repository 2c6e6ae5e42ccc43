//! Reads the tasks of `EXAMPLES`, in each form that Ansible accepts for a module and its arguments.

use std::borrow::Cow;

use super::tables::is_task_keyword;
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// The keys under which a play or a block holds tasks.
const TASK_LISTS: [&str; 7] = ["tasks", "pre_tasks", "post_tasks", "handlers", "block", "rescue", "always"];

/// One call of a module.
pub struct Task<'a> {
    pub mapping: &'a Node,
    pub module_name: &'a str,
    pub module_span: Span,
    /// The mappings that hold its arguments, in order of precedence.
    pub argument_mappings: Vec<Cow<'a, Node>>,
    /// The `module` key of an `action` mapping, which is no argument.
    pub module_key: Option<&'a Node>,
    /// A template or free-form text may supply more arguments.
    pub has_unknown_arguments: bool,
}

pub struct Examples<'a> {
    text: &'a str,
    pub tasks: Vec<Task<'a>>,
    pub has_module_defaults: bool,
}

impl<'a> Examples<'a> {
    /// `documents` are parsed from `text`.
    pub fn new(text: &'a str, documents: &'a [Node]) -> Self {
        let mut examples = Self { text, tasks: Vec::new(), has_module_defaults: false };
        documents.iter().for_each(|document| examples.add_tasks(document));
        examples
    }

    fn add_tasks(&mut self, list: &'a Node) {
        for mapping in list.get_items() {
            let is_play = mapping.find_entry("hosts").is_some();
            for (index, entry) in mapping.get_entries().iter().enumerate() {
                let task = match entry.get_name() {
                    name if TASK_LISTS.contains(&name) && entry.value.is_sequence() => {
                        self.add_tasks(&entry.value);
                        None
                    }
                    "module_defaults" => {
                        self.has_module_defaults = true;
                        None
                    }
                    "action" | "local_action" => self.read_action(mapping, index),
                    name if is_task_keyword(name) || is_play && !entry.value.is_mapping() => None,
                    name => {
                        let mut task = Task::new(mapping, name, entry.key.span);
                        task.add_arguments(&entry.value, self.text);
                        Some(task)
                    }
                };
                self.tasks.extend(task.map(|mut task| {
                    mapping
                        .get("args")
                        .into_iter()
                        .for_each(|arguments| task.add_arguments(arguments, self.text));
                    task
                }));
            }
        }
    }

    /// `action: name key=value`, or a mapping whose `module` has that form.
    fn read_action(&self, mapping: &'a Node, index: usize) -> Option<Task<'a>> {
        let action = &mapping.get_entries()[index].value;
        let command = if action.is_mapping() { action.get("module")? } else { action };
        let command_text = command.get_text()?.trim_start();
        let (name, arguments) = command_text.split_once(char::is_whitespace).unwrap_or((command_text, ""));
        let mut locator = WordLocator::new(self.text, command.span);
        let mut task = Task::new(mapping, name, locator.locate(name));
        task.add_key_value_arguments(arguments, locator);
        if action.is_mapping() {
            task.module_key = action.find_entry("module").map(|entry| &entry.key);
            task.argument_mappings.push(Cow::Borrowed(action));
        }
        Some(task)
    }
}

impl<'a> Task<'a> {
    fn new(mapping: &'a Node, module_name: &'a str, module_span: Span) -> Self {
        Self {
            mapping,
            module_name,
            module_span,
            argument_mappings: Vec::new(),
            module_key: None,
            has_unknown_arguments: false,
        }
    }

    fn add_arguments(&mut self, arguments: &'a Node, text: &str) {
        match arguments.get_text() {
            _ if arguments.is_null() => {}
            _ if arguments.is_mapping() => self.argument_mappings.push(Cow::Borrowed(arguments)),
            Some(pairs) => self.add_key_value_arguments(pairs, WordLocator::new(text, arguments.span)),
            None => self.has_unknown_arguments = true,
        }
    }

    fn add_key_value_arguments(&mut self, pairs: &str, mut locator: WordLocator<'_>) {
        let is_name = |key: &str| {
            !key.is_empty() && key.chars().all(|next| next.is_alphanumeric() || "_-".contains(next))
        };
        let read_pair = |word: &str| {
            let (key, value) = word.split_once('=').filter(|(key, _)| is_name(key))?;
            let key = Node::new_substring(key, locator.locate(key));
            let unquoted =
                ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
            Some(Entry { key, value: Node::new_substring(unquoted.unwrap_or(value), locator.locate(value)) })
        };
        // A free-form command may contain `=` too, so one other word makes all of them unknown.
        match split_words(pairs).and_then(|words| words.into_iter().map(read_pair).collect()) {
            Some(entries) => {
                self.argument_mappings.push(Cow::Owned(Node::new_mapping(entries, self.module_span)))
            }
            None => self.has_unknown_arguments = true,
        }
    }

    /// Whether `mapping` holds arguments that are written as `key=value`.
    pub fn is_key_value_pair(&self, mapping: &Node) -> bool {
        self.argument_mappings.iter().any(|own| matches!(own, Cow::Owned(own) if std::ptr::eq(own, mapping)))
    }

    /// The task shows a failure on purpose, or may.
    pub fn is_allowed_to_fail(&self) -> bool {
        self.mapping.get("ignore_errors").is_some() || self.mapping.get("failed_when").is_some()
    }
}

/// Finds successive words of a scalar's value in its source text.
struct WordLocator<'a> {
    text: &'a str,
    /// The part of the scalar that is left.
    rest: Span,
    scalar: Span,
}

impl<'a> WordLocator<'a> {
    fn new(text: &'a str, scalar: Span) -> Self {
        Self { text, rest: scalar, scalar }
    }

    /// The whole scalar from the first word on that is escaped or folded.
    fn locate(&mut self, word: &str) -> Span {
        let Some(offset) = self.rest.slice_text(self.text).find(word) else {
            self.rest = Span::empty(self.rest.end());
            return self.scalar;
        };
        let start = self.rest.start() + offset;
        self.rest = Span::new(start + word.len(), self.rest.end());
        Span::new(start, start + word.len())
    }
}

/// Splits at whitespace outside quotes and templates. `None` if one of those is not closed.
fn split_words(text: &str) -> Option<Vec<&str>> {
    let bytes = text.as_bytes();
    let (mut words, mut start, mut offset) = (Vec::new(), 0, 0);
    let (mut quote, mut template_depth) = (None, 0usize);
    while offset < bytes.len() {
        match (&bytes[offset..], quote) {
            ([b'\\', _, ..], _) => offset += 1,
            ([byte, ..], Some(opener)) if *byte == opener => quote = None,
            (_, Some(_)) => {}
            ([opener @ (b'"' | b'\''), ..], _) => quote = Some(*opener),
            ([b'{', b'{' | b'%', ..], _) => (template_depth, offset) = (template_depth + 1, offset + 1),
            ([b'}' | b'%', b'}', ..], _) if template_depth > 0 => {
                (template_depth, offset) = (template_depth - 1, offset + 1);
            }
            ([byte, ..], _) if byte.is_ascii_whitespace() && template_depth == 0 => {
                words.push(&text[start..offset]);
                start = offset + 1;
            }
            _ => {}
        }
        offset += 1;
    }
    words.push(&text[start..]);
    words.retain(|word| !word.is_empty());
    (quote.is_none() && template_depth == 0).then_some(words)
}

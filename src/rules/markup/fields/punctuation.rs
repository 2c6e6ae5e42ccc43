//! The colons and spaces after the name of a known field.

use super::{FieldKind, MalformedField, split_name};
use crate::rules::markup::checker::Checker;
use crate::rules::markup::defect::Reason;
use crate::rules::markup::line_marker::parse_field_name;
use crate::rules::markup::prose::starts_with_preposition;
use crate::rules::markup::roles::measure_python_role_marker;
use crate::semantic::is_builtin;

const UNCLOSED: &str = "lacks the colon after its name";
const JOINED: &str = "lacks the space after its colon";
const DOUBLE_COLON: &str = "ends with two colons";

/// A line that starts with `:word`.
pub(super) struct FieldLine<'a> {
    pub text: &'a str,
    pub kind: FieldKind,
    pub word: &'a str,
    /// The text after `word`.
    pub rest: &'a str,
}

impl MalformedField<'_> {
    fn with_reason(self, unsafe_reason: Option<Reason>) -> Self {
        Self { unsafe_reason: unsafe_reason.or(self.unsafe_reason), ..self }
    }
}

fn find_name_reason(checker: &Checker<'_, '_>, name: &str) -> Option<Reason> {
    (!checker.has_parameter(name)).then_some(Reason::InferredName)
}

/// For a `name` with no colon before `description`: it may start a phrase, or be one of two names.
fn find_phrase_reason(checker: &Checker<'_, '_>, name: &str, description: &str) -> Option<Reason> {
    let is_phrase =
        starts_with_preposition(description) || checker.has_parameter(split_name(description.trim_start()).0);
    find_name_reason(checker, name).or(is_phrase.then_some(Reason::AmbiguousWordBoundary))
}

/// For the `word` before a parameter's name, which may be an article or a stale name in place of a type.
fn find_type_reason(word: &str) -> Option<Reason> {
    let is_class = word.starts_with(char::is_uppercase) && !matches!(word, "A" | "An" | "The");
    let is_type = is_class || is_builtin(word) || word.contains('.') || word == "string";
    (!is_type).then_some(Reason::AmbiguousWordBoundary)
}

impl<'a> FieldLine<'a> {
    pub fn find_punctuation_error(&self, checker: &Checker<'_, '_>) -> Option<MalformedField<'a>> {
        if let Some(body) = self.rest.strip_prefix(':') {
            return self.find_error_after_colon(checker, body);
        }
        if !self.rest.starts_with(' ') {
            let is_bare = self.rest.is_empty() && self.kind == FieldKind::Result;
            return is_bare.then(|| self.create_error(UNCLOSED, "", ""));
        }
        match parse_field_name(self.text) {
            Some(field_name) => self.find_wrong_name(checker, field_name),
            None => (self.find_role_in_name())
                .or_else(|| self.find_misplaced_space(checker))
                .or_else(|| self.find_missing_colon(checker)),
        }
    }

    fn create_error(&self, problem: &'static str, argument: &'a str, body: &'a str) -> MalformedField<'a> {
        // Such a character was typed for the colon, or joins the name to more text.
        let unsafe_reason =
            body.trim_start().starts_with([';', ',', '=']).then_some(Reason::AmbiguousWordBoundary);
        MalformedField { problem, word: self.word, argument, body, unsafe_reason }
    }

    fn takes_name(&self) -> bool {
        matches!(self.kind, FieldKind::Parameter | FieldKind::Type)
    }

    /// `:param: size: text`, `:param: size text` and `:rtype:int`, where `body` follows the colon.
    fn find_error_after_colon(&self, checker: &Checker<'_, '_>, body: &'a str) -> Option<MalformedField<'a>> {
        let (name, after_name) = split_name(body.trim_start());
        if self.takes_name() && !name.is_empty() {
            let needs_name = self.kind == FieldKind::Parameter;
            let problem = "has a colon before its name";
            match after_name
                .trim_start()
                .strip_prefix(':')
                .filter(|after| !after.starts_with(['`', ':', '/']))
            {
                Some(body) if needs_name || checker.has_parameter(name) => {
                    return Some(
                        self.create_error(problem, name, body).with_reason(find_name_reason(checker, name)),
                    );
                }
                None if needs_name
                    && checker.has_parameter(name)
                    && !after_name.starts_with(|next| next != ' ') =>
                {
                    let reason = find_phrase_reason(checker, name, after_name);
                    return Some(self.create_error(problem, name, after_name).with_reason(reason));
                }
                _ => {}
            }
        }
        match body.as_bytes() {
            [] | [b' ' | b'\t', ..] => None,
            // `:type:` is also a role.
            [b'`', ..] if self.takes_name() => None,
            [b':'] | [b':', b' ', ..] => Some(self.create_error(DOUBLE_COLON, "", &body[1..])),
            _ => Some(self.create_error(JOINED, "", body)),
        }
    }

    /// A field that docutils reads, under another `field_name` than was meant.
    fn find_wrong_name(&self, checker: &Checker<'_, '_>, field_name: &'a str) -> Option<MalformedField<'a>> {
        let body = &self.text[field_name.len() + 2..];
        if let Some(field_name) = field_name.strip_suffix(':') {
            return Some(self.create_error(DOUBLE_COLON, field_name[self.word.len()..].trim(), body));
        }
        let (first_word, after_first) = split_name(self.rest.trim_start());
        let (next_word, after_next) = split_name(body.trim_start());
        // `:param int: size: text`.
        if let Some(description) = after_next.strip_prefix(": ")
            && self.kind == FieldKind::Parameter
            && after_first.starts_with(':')
            && checker.has_parameter(next_word)
            && !checker.has_parameter(first_word)
        {
            let argument = self.rest[..self.rest.len() - after_next.len()].trim();
            let error = self.create_error("has a colon between its type and its name", argument, description);
            return Some(error.with_reason(find_type_reason(first_word)));
        }
        // A later colon of the description closes the marker, as in `:param mode One of: a, b`.
        let is_sentence = field_name.bytes().filter(|&byte| byte == b' ').count() > 2
            && after_first.starts_with(' ')
            && !after_first.starts_with(" (");
        let is_unclosed = self.takes_name()
            && is_sentence
            && checker.has_parameter(first_word)
            && !checker.has_parameter(field_name.rsplit(' ').next()?);
        // The first word may be a type, such as `list` in `list of str names`.
        let reason = after_first.starts_with(" o").then_some(Reason::InferredName);
        is_unclosed.then(|| self.create_error(UNCLOSED, first_word, after_first).with_reason(reason))
    }

    /// ``:raises :class:`Error`: text``.
    fn find_role_in_name(&self) -> Option<MalformedField<'a>> {
        let role = Some(self.rest.trim_start()).filter(|_| self.kind == FieldKind::Raises)?;
        let (target, body) = role[measure_python_role_marker(role)?..].strip_prefix('`')?.split_once("`:")?;
        Some(
            self.create_error("cannot have a role as its name", target, body)
                .with_reason(Some(Reason::InferredTarget)),
        )
    }

    /// `:param size : text` and `:param size:text`.
    fn find_misplaced_space(&self, checker: &Checker<'_, '_>) -> Option<MalformedField<'a>> {
        let (argument, body) = self.rest.split_once(':')?;
        // A role or a URL in the description has colons of its own.
        let starts_role =
            argument.ends_with(' ') && body.starts_with(char::is_alphabetic) && body.contains(":`");
        if starts_role || argument.contains('`') || body.starts_with("//") {
            return None;
        }
        let (word_count, last_word) =
            (argument.split_whitespace().count(), argument.split_whitespace().last());
        let reason = match self.kind {
            FieldKind::Result if word_count == 0 => None,
            FieldKind::Raises if word_count <= 1 => None,
            FieldKind::Result | FieldKind::Raises => return None,
            _ if last_word.is_some_and(|name| checker.has_parameter(name)) => None,
            _ if word_count <= 2 => Some(Reason::InferredName),
            _ => return None,
        };
        let problem = if argument.ends_with(' ') { "has a space before its closing colon" } else { JOINED };
        Some(self.create_error(problem, argument.trim(), body).with_reason(reason))
    }

    /// `:param size text`, `:param int size text` and `:rtype int`.
    fn find_missing_colon(&self, checker: &Checker<'_, '_>) -> Option<MalformedField<'a>> {
        if self.kind == FieldKind::Result {
            return Some(self.create_error(UNCLOSED, "", self.rest));
        }
        let (name, after_name) = split_name(self.rest.trim_start());
        if name.is_empty() || after_name.starts_with(|next| !matches!(next, ' ' | ';')) {
            return None;
        }
        let (second_word, after_second) = split_name(after_name.trim_start());
        if self.kind == FieldKind::Parameter
            && !checker.has_parameter(name)
            && checker.has_parameter(second_word)
        {
            let argument = self.rest[..self.rest.len() - after_second.len()].trim();
            return Some(
                self.create_error(UNCLOSED, argument, after_second).with_reason(find_type_reason(name)),
            );
        }
        let body = after_name.trim_start_matches(';');
        Some(self.create_error(UNCLOSED, name, body).with_reason(find_phrase_reason(checker, name, body)))
    }
}

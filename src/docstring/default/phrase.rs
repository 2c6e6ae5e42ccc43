//! Parses the sentence around one use of the word "default".

use super::sentence::{
    ends_in_code_span, get_first_word, get_last_clause, get_last_sentence, strip_first_word, strip_last_word,
    strip_role_name, strip_role_opening,
};
use super::words::TABLES;
use super::{DefaultContext, DocumentedDefault, Literal, MARKUP};
use crate::source::is_word_character;

/// How far around the word a statement may extend.
const CONTEXT_BYTES: usize = 300;

#[derive(Clone, Copy)]
pub(super) struct DefaultPhraseParser<'a> {
    /// A documented type or a description.
    pub text: &'a str,
    /// Of the word "default".
    pub offset: usize,
    pub is_type: bool,
    /// Of the parameter.
    pub name: &'a str,
}

impl<'a> DefaultPhraseParser<'a> {
    pub(super) fn parse_statement(&self) -> Option<DocumentedDefault> {
        let after = self.text[self.offset + "default".len()..].trim_start_matches('s');
        if self.is_keyword_argument(after) {
            return None;
        }
        self.parse_value_after(after)
            .or_else(|| self.parse_value_before(after))
            .or_else(|| self.parse_value_after_comma(after))
    }

    /// Whether this is the `default=0` of a call, or of a code span in a description.
    fn is_keyword_argument(&self, after: &str) -> bool {
        if !after.trim_ascii_start().starts_with(['=', ':']) {
            return false;
        }
        let before = self.get_text_before();
        let mut depth = 0;
        let opener = before.bytes().rposition(|byte| {
            depth += isize::from(byte == b')') - isize::from(byte == b'(');
            depth < 0
        });
        let is_assignment = after.trim_ascii_start().starts_with('=');
        // `size(default=3)` also ends a sentence with a forgotten space, so the call needs another argument.
        let is_in_call = opener.is_some_and(|opener| {
            before[..opener].ends_with(is_word_character) && before[opener..].contains(',')
        });
        // A span that is a whole sentence or parenthesis only highlights the statement.
        let before_span = strip_role_name(before.trim_end_matches('`'));
        let is_highlighted = before_span.len() < before.len()
            && (before_span.ends_with('(') || get_last_sentence(before_span).is_empty());
        let is_in_span = || !is_highlighted && ends_in_code_span(&self.text[..self.offset]);
        !self.is_type && (is_assignment && is_in_call || is_in_span())
    }

    /// Whether the value is a word that no markup, dot or list of choices distinguishes from prose.
    pub(super) fn is_bare_word(&self, statement: &DocumentedDefault) -> bool {
        let Literal::Name(name) = &statement.value else { return false };
        let is_listed = |(offset, _): (usize, &str)| {
            let after = self.get_text_before()[offset + name.len()..].trim_start_matches(['`', '"', '\'']);
            after.starts_with(',') || after.starts_with(" or ")
        };
        !name.contains('.')
            && !self.text[..statement.range.start].ends_with(['`', '='])
            && !self.get_text_before().match_indices(name.as_str()).any(is_listed)
    }

    /// "Default, 3." and "By default, 3.", as whole sentences. In a longer one the value may be another's.
    fn parse_value_after_comma(&self, after: &str) -> Option<DocumentedDefault> {
        let before = self.get_text_before().trim_ascii_end();
        let prefix =
            before.strip_suffix("By").or(self.text[self.offset..].starts_with('D').then_some(before))?;
        let statement = self.parse_value_after(after.strip_prefix(',')?)?;
        let rest = self.text[statement.range.end..].trim_start_matches(MARKUP).trim_ascii_start();
        (get_last_sentence(prefix).is_empty() && (rest.is_empty() || rest.starts_with('.')))
            .then_some(statement)
    }

    fn get_text_before(&self) -> &'a str {
        &self.text[self.text.ceil_char_boundary(self.offset.saturating_sub(CONTEXT_BYTES))..self.offset]
    }

    /// "Default: 3", "the default size is 3", "defaults to `size=3`", "its default of 3".
    fn parse_value_after(&self, after: &str) -> Option<DocumentedDefault> {
        let noun = self.name.rsplit('_').next().unwrap_or(self.name);
        let mut rest = after.trim_start_matches('*');
        rest =
            ["value", "setting", noun].iter().find_map(|noun| strip_first_word(rest, noun)).unwrap_or(rest);
        let has_verb = ["is", "to"].iter().any(|link| strip_first_word(rest, link).is_some());
        let is_subject = strip_first_word(rest, "of").is_some()
            || !has_verb
                && ["the", "by"]
                    .iter()
                    .any(|word| strip_last_word(self.get_text_before().trim_ascii_end(), word).is_some());
        for links in [&["is", "to", "of"][..], &["set"], &["to"]] {
            rest = links.iter().find_map(|link| strip_first_word(rest, link)).unwrap_or(rest);
        }
        rest = rest.trim_start_matches([' ', '\n', '\\', ':', '=', '*', '`']);
        let role_content = strip_role_opening(rest);
        rest = self.strip_own_name(role_content.unwrap_or(rest));
        let start = self.text.len() - rest.len();
        let (value, length) = self.parse_literal_at(start)?;
        let ending = match role_content {
            Some(_) => rest[length..].trim_ascii_start().strip_prefix(['`', '}'])?,
            None => rest[length..].trim_start_matches(MARKUP),
        };
        let context = match self.parse_ending(ending) {
            // "The default of 3 gives ..."
            None if is_subject && starts_predicate(ending) => DefaultContext::Explained,
            context => context?,
        };
        let statement = DocumentedDefault { value, range: start..start + length, context };
        // A bare word that the sentence continues is prose, and the value may precede "default".
        let is_prose = (context != DefaultContext::Alone || is_subject) && self.is_bare_word(&statement);
        (!is_prose && (self.is_type || self.is_about_entry())).then_some(statement)
    }

    /// "True (default)", "If 3, the default, ...", "3 by default".
    fn parse_value_before(&self, after: &str) -> Option<DocumentedDefault> {
        let before = self.get_text_before().trim_ascii_end();
        let (before, context) = match (strip_last_word(before, "by"), strip_last_word(before, "the")) {
            (Some(before), _) => (before, self.parse_ending(after)?),
            (_, Some(before)) if after.starts_with(',') => {
                (before.strip_suffix(',')?, DefaultContext::MarkedCase)
            }
            (_, article) => (
                article.unwrap_or(before).strip_suffix('(').filter(|_| after.starts_with(')'))?,
                DefaultContext::MarkedCase,
            ),
        };
        let before = before.trim_ascii_end().trim_end_matches(MARKUP);
        let prefix =
            before.trim_end_matches(|letter: char| !letter.is_whitespace() && !"`*({=".contains(letter));
        let start = self.offset - self.get_text_before().len() + prefix.len();
        let (value, length) =
            self.parse_literal_at(start).filter(|(_, length)| prefix.len() + length == before.len())?;
        let prefix = strip_role_name(prefix.trim_end_matches(MARKUP)).trim_ascii_end();
        let own_name = prefix.strip_suffix('=').map(|prefix| prefix.trim_end_matches(['=', ' ', '`']));
        let prefix = own_name.map_or(Some(prefix), |prefix| strip_last_word(prefix, self.name))?;
        let is_own = match context {
            DefaultContext::MarkedCase => {
                self.is_type || self.introduces_own_value(prefix) || is_among_choices(prefix, &value)
            }
            _ => self.introduces_own_value(prefix) && !prefix.ends_with(['-', '*']),
        };
        let statement = DocumentedDefault { value, range: start..start + length, context };
        (is_own && !self.is_bare_word(&statement)).then_some(statement)
    }

    /// "If", "when `size` is", "set to", a bullet, or nothing. After other words, a value may be another's.
    fn introduces_own_value(&self, prefix: &str) -> bool {
        let mut clause = get_last_clause(prefix);
        for words in [&["set to"][..], &["is"], &["this", "it", self.name]] {
            clause = clause.trim_end_matches('`');
            clause = words.iter().find_map(|word| strip_last_word(clause, word)).unwrap_or(clause);
        }
        clause = clause.trim_end_matches(['`', ' ']);
        clause.is_empty()
            || clause.rsplit('\n').next().is_some_and(|line| matches!(line.trim_ascii(), "-" | "*"))
            || ["if", "when"].iter().any(|word| strip_last_word(clause, word).is_some())
    }

    fn parse_literal_at(&self, start: usize) -> Option<(Literal, usize)> {
        let rest = &self.text[start..];
        Literal::parse_prefix(&rest[..rest.floor_char_boundary(CONTEXT_BYTES)])
    }

    /// The `3` of `size = 3`.
    fn strip_own_name<'t>(&self, text: &'t str) -> &'t str {
        let value = text
            .strip_prefix(self.name)
            .and_then(|rest| rest.trim_start_matches(['`', ' ']).strip_prefix('='));
        value.map_or(text, str::trim_ascii_start)
    }

    /// Whether the words before "default" name no other owner and set no condition.
    fn is_about_entry(&self) -> bool {
        let before = self.get_text_before().trim_end_matches(MARKUP).trim_ascii_end();
        if strip_last_word(before, "at its").is_some() {
            return true;
        }
        let prefix =
            ["the", "by", "it", "this", "and", "but"].iter().find_map(|word| strip_last_word(before, word));
        let prefix = prefix.unwrap_or(before);
        let is_capital = self.text[prefix.len() + self.offset - self.get_text_before().len()..]
            .trim_start_matches([' ', '\n', '*'])
            .starts_with(char::is_uppercase);
        let sentence = get_last_sentence(prefix).trim_ascii();
        if sentence.is_empty()
            || is_capital && !sentence.ends_with(':')
            || sentence.trim_matches(MARKUP) == self.name
        {
            return true;
        }
        let mut words = sentence.split(|letter| !is_word_character(letter)).filter(|word| !word.is_empty());
        let sets_condition = words.next().is_some_and(|first| TABLES.conditions.contains(first))
            && !words.next().is_some_and(|second| TABLES.own_cases.contains(second));
        sentence.ends_with(['(', '[']) || sentence.ends_with([',', ';', '-']) && !sets_condition
    }

    /// `None` if the value before `rest` is only a part of the default or holds only at times, as in
    /// "2 * n", "5 minutes" and "3, unless ...".
    fn parse_ending(&self, rest: &str) -> Option<DefaultContext> {
        let next = rest.trim_ascii_start();
        let starts_line = rest[..rest.len() - next.len()].contains('\n');
        let mut characters = next.chars();
        let Some(mark) = characters.next() else { return Some(DefaultContext::Alone) };
        let following = characters.as_str();
        let word = get_first_word(following);
        let is_qualified =
            TABLES.qualifiers.contains(word) || word.starts_with(|first: char| first.is_ascii_digit());
        match mark {
            '.' if following.starts_with(is_word_character) => None,
            '.' if TABLES.sequels.contains(word) || following.trim_ascii_start().starts_with('(') => {
                Some(DefaultContext::Explained)
            }
            '.' | ')' | ']' => Some(DefaultContext::Alone),
            ',' if self.is_type && word == "optional" => Some(DefaultContext::Alone),
            ';' if matches!(word, "if" | "when") => Some(DefaultContext::Explained),
            // With no space, it opens a call's arguments.
            '(' if next.len() == rest.len() => None,
            ',' | ';' | ':' | '(' => (!is_qualified).then_some(DefaultContext::Explained),
            '-' if following.starts_with(' ')
                && word.len() > 3
                && word.starts_with(char::is_alphabetic)
                && !word.contains('_') =>
            {
                (!is_qualified).then_some(DefaultContext::Explained)
            }
            _ if starts_line && mark.is_uppercase() => Some(DefaultContext::Alone),
            _ if next.starts_with("and must") || TABLES.explanations.contains(get_first_word(next)) => {
                Some(DefaultContext::Explained)
            }
            _ => {
                let unit = Some(get_first_word(next)).filter(|unit| TABLES.units.contains(unit))?;
                let rest = next[unit.len()..].trim_ascii_start();
                (rest.is_empty() || rest.starts_with(['.', ')'])).then_some(DefaultContext::WithUnit)
            }
        }
    }
}

/// "Supports 'a' (default) or 'b'", but not "when the mode is 'a' (default)".
fn is_among_choices(prefix: &str, value: &Literal) -> bool {
    let clause = get_last_clause(prefix);
    matches!(value, Literal::Text(_))
        && !TABLES.conditions.contains(get_first_word(clause))
        && ["is", "to"].iter().all(|link| strip_last_word(clause, link).is_none())
}

/// Whether `rest` continues with a verb, such as "is" or "gives", whose subject is the value before it.
fn starts_predicate(rest: &str) -> bool {
    let word = get_first_word(rest);
    let is_verb = matches!(word, "will" | "should") || word.ends_with('s') && word.len() > 1;
    // A plural before a verb is a unit: "the default of 5 minutes is ...".
    let next = get_first_word(&rest.trim_ascii_start()[word.len()..]);
    is_verb && !next.is_empty() && !matches!(next, "is" | "will" | "should" | "means")
}

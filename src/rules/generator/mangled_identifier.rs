//! `mangled-identifier`: a Markdown converter read `_` as emphasis, and wrote it as `*`.

use std::cell::LazyCell;
use std::ops::Range;

use super::description::{Description, iter_descriptions};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::choices::ValueList;
use crate::project::{KnownSpellings, SpellingKind};
use crate::registry::Rule;
use crate::rules::TextContext;
use crate::rules::code_words::CodeWords;
use crate::source::{expand_to_run, is_word_character};

const MAX_BRACKET_DISTANCE: usize = 120;
const WILDCARD_STEMS: [&str; 7] =
    ["wildcard", "wild card", "glob ", "asterisk", "pattern", "regex", "regular expression"];
const PRODUCT_STEMS: [&str; 5] = ["product of", "multiplied", "multiply", "multiplication", "formula"];

define_unsafe_reasons! {
    enum UnsafeRestoration {
        UnknownSpelling => "the package does not have the name with underscores",
        PossibleWildcard => "the description mentions patterns, so the asterisk may be a wildcard",
        PossibleProduct => "the asterisk may be meant, in a product or a pattern",
    }
}

/// Why an asterisk between two words is meant.
enum Exemption {
    Url,
    Code,
    /// `*really*big` and `*.tar*gz`.
    OuterAsterisk,
    Arithmetic,
}

/// What surrounds a token, from the strongest evidence of damage to the weakest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    ListItem,
    /// Alone in quotes, or at the start of a link's text.
    Quoted,
    /// Between spaces or sentence punctuation.
    Prose,
    Other,
}

struct Token {
    range: Range<usize>,
    position: Position,
    /// With underscores.
    restored: String,
    /// Each operand starts with a letter and has two characters or more, unlike those of `x*y` and `size*2`.
    has_word_operands: bool,
}

pub(super) fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let asterisks = context.find_description_offsets(|window| window.get_lanes(0).equals(b'*'));
    let offsets = asterisks
        .into_iter()
        .filter(|&offset| is_inner_asterisk(context.document.get_source().get_text(), offset));
    let descriptions = iter_descriptions(context, offsets).filter(|description| !description.is_comment);
    let mut descriptions: Vec<Candidates<'_>> = descriptions.filter_map(Candidates::collect).collect();
    if descriptions.is_empty() {
        return;
    }
    let file = FileEvidence {
        is_generated: context.is_generated(),
        spellings: context.create_known_spellings(SpellingKind::SnakeCase),
        code_words: CodeWords::new(*context),
    };
    for description in &mut descriptions {
        description.is_converted =
            description.tokens.iter().any(|token| file.proves_damage(description, token));
    }
    let is_converted_file =
        file.is_generated && descriptions.iter().any(|description| description.is_converted);
    for description in descriptions.iter().filter(|description| is_converted_file || description.is_converted)
    {
        let tokens = description.tokens.iter().filter(|token| file.is_mangled(description, token));
        diagnostics.extend(tokens.map(|token| file.create_diagnostic(description, token)));
    }
}

/// The tokens of one description that have an asterisk between two words.
struct Candidates<'a> {
    description: Description<'a>,
    tokens: Vec<Token>,
    /// Emphasis has two delimiters.
    has_asterisk_pair: bool,
    mentions_wildcards: bool,
    mentions_products: bool,
    is_converted: bool,
}

impl<'a> Candidates<'a> {
    fn collect(description: Description<'a>) -> Option<Self> {
        let tokens = Some(collect_tokens(&description)).filter(|tokens| !tokens.is_empty())?;
        Some(Self {
            tokens,
            has_asterisk_pair: description.get_text().matches('*').nth(1).is_some(),
            mentions_wildcards: description.mentions_any(&WILDCARD_STEMS),
            mentions_products: description.mentions_any(&PRODUCT_STEMS),
            is_converted: false,
            description,
        })
    }
}

struct FileEvidence<'a, 'm> {
    is_generated: bool,
    spellings: KnownSpellings<'a>,
    code_words: CodeWords<'a, 'm>,
}

impl FileEvidence<'_, '_> {
    /// Whether `token` alone shows that a converter processed its description.
    fn proves_damage(&self, candidates: &Candidates<'_>, token: &Token) -> bool {
        let is_known = || self.spellings.contains(&token.restored);
        let is_product = || self.is_product(candidates, token);
        match token.position {
            _ if !token.has_word_operands => false,
            Position::ListItem => !candidates.mentions_wildcards && !is_product() || is_known(),
            _ if candidates.mentions_wildcards => false,
            _ if self.is_generated => {
                !candidates.mentions_products && (candidates.tokens.len() > 1 || is_known())
            }
            Position::Other => false,
            // A single asterisk in handwritten prose does not justify reading the whole package.
            Position::Prose
                if candidates.tokens.len() == 1
                    && candidates.description.get_text()[token.range.clone()].matches('*').count() == 1 =>
            {
                self.spellings.is_in_file(&token.restored) && !is_product()
            }
            Position::Prose | Position::Quoted => !is_product() && is_known(),
        }
    }

    /// For a description that a converter is known to have processed.
    fn is_mangled(&self, candidates: &Candidates<'_>, token: &Token) -> bool {
        if token.position == Position::ListItem {
            return token.restored.len() > "x_y".len();
        }
        if self.is_product(candidates, token) {
            return false;
        }
        if self.spellings.contains(&token.restored) {
            return token.restored.len() > "x_y".len();
        }
        token.has_word_operands && candidates.has_asterisk_pair && !candidates.mentions_wildcards
    }

    /// A generated file has too many names for them to show that the operands are variables.
    fn is_product(&self, candidates: &Candidates<'_>, token: &Token) -> bool {
        let mut operands = candidates.description.get_text()[token.range.clone()].split('*');
        candidates.mentions_products
            || !self.is_generated && operands.all(|word| self.code_words.contains(word))
    }

    fn create_diagnostic(&self, candidates: &Candidates<'_>, token: &Token) -> Diagnostic {
        let (Token { range, restored, .. }, description) = (token, &candidates.description);
        let message = format!("`{}` has `*` in place of `_`", &description.get_text()[range.clone()]);
        let diagnostic = description.create_diagnostic(Rule::MangledIdentifier, range.clone(), message);
        let unsafe_reason = if !self.spellings.contains(restored) {
            Some(UnsafeRestoration::UnknownSpelling)
        } else if candidates.mentions_wildcards {
            Some(UnsafeRestoration::PossibleWildcard)
        } else {
            let names_own_field = diagnostic.subject.rsplit('.').next() == Some(restored);
            // Emphasis has two delimiters, so one asterisk does not show that a converter wrote it.
            let may_be_meant = names_own_field && token.position == Position::Prose
                || !candidates.has_asterisk_pair && token.position != Position::ListItem;
            (may_be_meant && !self.is_generated).then_some(UnsafeRestoration::PossibleProduct)
        };
        let edit = description.create_edit(range.clone(), restored);
        diagnostic
            .with_fix(edit.map(|edit| Fix::new(format!("Replace with `{restored}`"), unsafe_reason, [edit])))
    }
}

fn iter_inner_asterisks(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'*', text.as_bytes()).filter(move |&offset| is_inner_asterisk(text, offset))
}

fn is_inner_asterisk(text: &str, offset: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(offset);
    before.last().is_some_and(u8::is_ascii_alphanumeric)
        && after.get(1).is_some_and(u8::is_ascii_alphanumeric)
}

fn collect_tokens(description: &Description<'_>) -> Vec<Token> {
    let text = description.get_text();
    let list = LazyCell::new(|| ValueList::parse_prose(text, 0..text.len()));
    let mut tokens = Vec::new();
    let mut end = 0;
    for offset in iter_inner_asterisks(text) {
        if offset < end {
            continue;
        }
        let range = expand_to_run(text, offset, |character| is_word_character(character) || character == '*');
        end = range.end;
        let token = &text[range.clone()];
        if !token.starts_with(char::is_alphabetic) && !token.starts_with('*') {
            continue;
        }
        let is_list_item = list.as_ref().is_some_and(|list| {
            list.items
                .binary_search_by_key(&range.start, |item| item.value.start)
                .is_ok_and(|index| list.items[index].value == range)
        });
        let position = if is_list_item { Position::ListItem } else { classify_position(text, &range) };
        if find_exemption(description, &range, position).is_none() {
            let has_word_operands =
                token.split('*').all(|word| word.len() > 1 && word.starts_with(char::is_alphabetic));
            tokens.push(Token { range, position, restored: token.replace('*', "_"), has_word_operands });
        }
    }
    tokens
}

fn classify_position(text: &str, range: &Range<usize>) -> Position {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_quoted = ['"', '\''].into_iter().any(|quote| before.ends_with(quote) && after.starts_with(quote));
    let is_link_text = before.ends_with('[')
        && after.bytes().take(MAX_BRACKET_DISTANCE).skip_while(|&byte| byte != b']').nth(1) == Some(b'(');
    let ends_word =
        after.trim_start_matches(['.', ',', ';', ':']).chars().next().is_none_or(char::is_whitespace);
    // `(batch, height*width, channels)` is a shape.
    let last_bracket = before.bytes().rev().take(MAX_BRACKET_DISTANCE).find(|byte| b"()[]".contains(byte));
    let is_in_brackets = matches!(last_bracket, Some(b'(' | b'['));
    if is_quoted || is_link_text {
        Position::Quoted
    } else if ends_word && !is_in_brackets && before.chars().next_back().is_none_or(char::is_whitespace) {
        Position::Prose
    } else {
        Position::Other
    }
}

fn find_exemption(
    description: &Description<'_>,
    range: &Range<usize>,
    position: Position,
) -> Option<Exemption> {
    let text = description.get_text();
    if text[range.clone()].split('*').any(str::is_empty) {
        return Some(Exemption::OuterAsterisk);
    }
    if position == Position::ListItem && description.is_in_prose_block(range.start) {
        return None;
    }
    if description.is_in_url(range.start) {
        return Some(Exemption::Url);
    }
    if description.is_in_code(range.start) {
        return Some(Exemption::Code);
    }
    let is_operator = |character: char| "+=/^%<>*".contains(character);
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_bracketed = before.ends_with('<') && after.starts_with('>');
    let previous = before.trim_end_matches(' ');
    let follows_operator =
        previous.ends_with(is_operator) && !previous.ends_with('*') || previous.ends_with("O(");
    let precedes_operator =
        after.starts_with(['(', '[']) || after.trim_start_matches(' ').starts_with(is_operator);
    (!is_bracketed && (follows_operator || precedes_operator)).then_some(Exemption::Arithmetic)
}

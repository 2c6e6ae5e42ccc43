//! The text around an artifact, and the predicates that inference evaluates on it.

use super::marker::{Artifact, find_artifacts};

/// How far to look on each side. It keeps the cost per artifact constant on very long lines.
const CONTEXT_BYTES: usize = 400;
const NEARBY_BYTES: usize = 70;

/// Both sides are cut to the artifact's line, and other artifacts in them read as `%` and their verb.
pub(super) struct MarkerContext {
    pub before: String,
    pub verb: char,
    pub after: String,
    /// Both sides in lower case, including other lines.
    paragraph: String,
    /// The same, with less of each side.
    nearby_text: String,
}

impl MarkerContext {
    pub fn new(text: &str, artifact: &Artifact) -> Self {
        let (start, end) = (artifact.span.start(), artifact.span.end());
        let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
        let paragraph = [before, " ", after].concat().to_lowercase();
        let nearby_before = &before[before.ceil_char_boundary(before.len().saturating_sub(NEARBY_BYTES))..];
        let nearby_text =
            [nearby_before, &after[..after.floor_char_boundary(NEARBY_BYTES)]].concat().to_lowercase();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        Self {
            before: remove_markers(before),
            verb: artifact.get_verb_character(text).unwrap_or('\n'),
            after: remove_markers(after),
            paragraph,
            nearby_text,
        }
    }

    pub fn get_previous(&self) -> Option<char> {
        self.before.chars().next_back()
    }

    pub fn get_next(&self) -> Option<char> {
        self.after.chars().next()
    }

    /// What precedes the `%` back to the last space.
    pub fn get_token_before(&self) -> &str {
        self.before.rsplit(char::is_whitespace).next().unwrap_or_default()
    }

    pub fn get_token_after(&self) -> &str {
        self.after.split(char::is_whitespace).next().unwrap_or_default()
    }

    /// The word that a letter verb starts, and the character after it.
    pub fn get_word(&self) -> (String, Option<char>) {
        let rest = self.after.trim_start_matches(char::is_alphabetic);
        (format!("{}{}", self.verb, &self.after[..self.after.len() - rest.len()]), rest.chars().next())
    }

    pub fn is_in_url(&self) -> bool {
        let token = self.get_token_before();
        // A Markdown link or a tag may end one address within the token.
        let address = token.rsplit(['>', '`', '"']).next().unwrap_or_default();
        let has_query = address.split_once('?').is_some_and(|(_, query)| query.contains('='));
        has_query || ["://", "www.", "](/", "](#", "mailto:"].iter().any(|pattern| address.contains(pattern))
    }

    /// Whether a number that is a separate word, such as `99.5` or `10-50`, precedes the `%`.
    pub fn follows_number(&self) -> bool {
        let prefix = self
            .before
            .trim_end_matches(|character: char| character.is_ascii_digit() || ".,".contains(character));
        let is_separate = !prefix
            .ends_with(|character: char| character.is_ascii_alphabetic() || character == '_')
            || prefix.ends_with("\\n");
        // After an IP address, `%` and a number name a zone.
        let number = self.before[prefix.len()..].trim_start_matches(['.', ',']);
        let is_address = number.matches('.').count() > 2 || self.get_token_before().contains("::");
        self.get_previous().is_some_and(|previous| previous.is_ascii_digit())
            && !is_address
            && (is_separate || self.before[prefix.len()..].starts_with(['.', ',']))
    }

    /// Whether a word and a space precede the `%`, as in "the % of".
    pub fn follows_word(&self) -> bool {
        self.before.strip_suffix(' ').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
    }

    pub fn is_in_code_span(&self) -> bool {
        self.before.replace("``", "`").matches('`').count() % 2 == 1
    }

    /// The symbol before the `%`, over one space.
    pub fn get_previous_symbol(&self) -> Option<char> {
        self.before
            .strip_suffix(' ')
            .unwrap_or(&self.before)
            .chars()
            .next_back()
            .filter(char::is_ascii_punctuation)
    }

    pub fn mentions_any(&self, stems: &[String]) -> bool {
        stems.iter().any(|stem| self.nearby_text.contains(stem))
    }

    /// Whether a word of the paragraph starts with one of `stems`.
    pub fn is_any_in_paragraph(&self, stems: &[String]) -> bool {
        let starts_word = |(offset, _)| !self.paragraph[..offset].ends_with(char::is_alphabetic);
        stems.iter().any(|stem| self.paragraph.match_indices(stem.as_str()).any(starts_word))
    }

    pub fn has_numeric_directive(&self) -> bool {
        self.paragraph.split('%').skip(1).any(|rest| {
            let rest = rest.replacen("(missing)", "", 1);
            let mut characters = rest.trim_start_matches('!').chars();
            characters.next().is_some_and(|verb| "dfgi".contains(verb))
                && !characters.as_str().starts_with(char::is_alphabetic)
        })
    }

    /// Whether the line has columns that are aligned with spaces.
    pub fn is_in_table_row(&self) -> bool {
        self.before.trim_start().contains("   ") || self.after.trim_end().contains("   ")
    }

    /// The word before the number or the space that precedes the `%`, in lower case.
    pub fn get_previous_word(&self) -> String {
        let prefix =
            self.before.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
        prefix
            .trim_end()
            .rsplit(|character: char| !character.is_alphabetic())
            .next()
            .unwrap_or_default()
            .to_lowercase()
    }

    /// Whether a bracket, a quote or a code span is open before the `%`.
    pub fn has_open_delimiter(&self) -> bool {
        let count = |characters: &[char]| self.before.matches(characters).count();
        count(&['(', '[', '{']) > count(&[')', ']', '}']) || count(&['"']) % 2 == 1 || self.is_in_code_span()
    }

    /// Whether `word` occurs whole in the prose on this line.
    pub fn has_word(&self, word: &str) -> bool {
        let is_letter_or_escape = |character: char| character.is_alphabetic() || character == '%';
        let rest = self.after.trim_start_matches(char::is_alphabetic);
        let mut words = [&self.before, rest]
            .into_iter()
            .flat_map(|side| side.split(move |character| !is_letter_or_escape(character)));
        words.any(|other| other.eq_ignore_ascii_case(word))
    }

    /// Whether the verb and the next digit are a byte of a UTF-8 pair such as `%C2%A0`,
    /// so that Go dropped nothing.
    pub fn is_in_encoded_pair(&self) -> bool {
        let is_pair = |bytes: &[u8]| match bytes {
            [b'C' | b'D', first, b'%', b'A' | b'B', second, ..] => {
                first.is_ascii_hexdigit() && second.is_ascii_hexdigit()
            }
            _ => false,
        };
        let own = format!("{}{}", self.verb, self.after);
        let earlier = self.before.rsplit_once('%').map(|(_, byte)| format!("{byte}%{own}"));
        is_pair(own.as_bytes())
            || earlier.is_some_and(|both| both.find('%') == Some(2) && is_pair(both.as_bytes()))
    }

    /// The verbs of the one-letter directives that chain with this one, as in `%Y-%m-%dT%H` or
    /// `%h %l "%r"`, and whether the chain starts at a word boundary.
    pub fn collect_directive_chain(&self) -> (String, bool) {
        let get_letter =
            |part: &str| part.trim_start_matches('>').chars().next().filter(char::is_ascii_alphabetic);
        let get_tail = |part: &str| part.trim_start_matches('>').chars().skip(1).collect::<String>();
        let continues_chain = |part: &str| {
            let tail = get_tail(part);
            // In `'%s' % name`, the second `%` is Python's operator.
            let precedes_operator = tail.ends_with("' ") || tail.ends_with("\" ");
            get_letter(part).is_some()
                && !precedes_operator
                && (tail == "T" || tail.len() <= 4 && !tail.contains(char::is_alphanumeric))
        };
        let ends_chain =
            |part: &str| !get_tail(part).trim_start_matches('Z').starts_with(char::is_alphanumeric);
        let mut verbs = String::new();
        let mut earlier: Vec<&str> = self.before.split('%').collect();
        while let [_, .., last] = earlier[..]
            && continues_chain(last)
        {
            verbs.extend(get_letter(last));
            earlier.pop();
        }
        let own = format!("{}{}", self.verb, self.after);
        for (index, part) in own.split('%').enumerate() {
            let continues = continues_chain(part);
            if !continues && !ends_chain(part) && index == 0 {
                return (String::new(), false);
            }
            verbs.extend(get_letter(part).filter(|_| continues || ends_chain(part)));
            if !continues {
                break;
            }
        }
        (verbs, !earlier.last().is_some_and(|prefix| prefix.ends_with(char::is_alphanumeric)))
    }
}

fn remove_markers(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut copied = 0;
    for artifact in find_artifacts(text) {
        plain.push_str(&text[copied..=artifact.span.start()]);
        plain.extend(artifact.get_verb_character(text));
        copied = artifact.span.end();
    }
    plain + &text[copied..]
}

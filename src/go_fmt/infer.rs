//! Infers from its context what Go dropped between an artifact's `%` and its verb.
//!
//! An inference is certain only if at most a space or the full stop of a sentence was dropped.

use super::RepairRisk::{
    self, AmbiguousText, ArgumentIndex, DroppedDigits, DroppedFlags, DroppedSymbol, TruncatedText,
};
use super::context::MarkerContext;
use super::hints::find_loss_hint;
use super::marker::{Artifact, Form};
use super::words::WORDS;

/// Verbs of printf and of logging formats that often have flags or a width.
const PADDED_VERBS: [char; 8] = ['c', 'd', 'e', 'f', 'g', 'i', 'p', 'v'];

#[derive(Debug, PartialEq, Eq)]
pub struct Inference {
    /// The texts that Go may have dropped, the most likely first. Each one gives the artifact.
    pub candidates: Vec<String>,
    pub risk: Option<RepairRisk>,
}

fn infer_certain(flags: &str) -> Inference {
    Inference { candidates: vec![flags.into()], risk: None }
}

fn infer_uncertain(risk: RepairRisk, candidates: &[&str]) -> Inference {
    Inference { candidates: candidates.iter().map(|&flags| flags.into()).collect(), risk: Some(risk) }
}

fn infer_first_if(is_certain: bool, risk: RepairRisk, candidates: &[&str]) -> Inference {
    if is_certain { infer_certain(candidates[0]) } else { infer_uncertain(risk, candidates) }
}

/// `text` is the decoded region that contains `artifact`.
pub fn infer_flags(text: &str, artifact: &Artifact) -> Inference {
    let context = MarkerContext::new(text, artifact);
    let mut inference = match artifact.form {
        Form::BadIndex => infer_uncertain(ArgumentIndex, &["[1]", "[2]", " []"]),
        _ if !artifact.stars.is_empty() => infer_stars(&context, artifact.stars),
        Form::NoVerb => infer_first_if(is_complete_text(&context), TruncatedText, &["", "20"]),
        _ => infer_missing(&context),
    };
    if inference.risk.is_none()
        && let Some(hint) = find_loss_hint(&context)
    {
        inference.risk = Some(hint.risk);
        if let Some(flags) = hint.likely_flags.filter(|flags| inference.candidates[0] != *flags) {
            inference.candidates.insert(0, flags.into());
        }
    }
    inference.candidates.retain(|flags| artifact.is_explained_by(text, flags));
    if inference.candidates.is_empty() {
        // Go reads a space, a digit or a flag as the verb only after a precision.
        let fallbacks = [artifact.stars.into(), ".".into(), format!("{}[1]", artifact.stars)];
        let explained = fallbacks.into_iter().find(|flags: &String| artifact.is_explained_by(text, flags));
        return Inference { candidates: explained.into_iter().collect(), risk: Some(DroppedSymbol) };
    }
    inference
}

/// Go prints `%!(NOVERB)` for a final `%`, and also after it drops all the text from an oversized width on.
fn is_complete_text(context: &MarkerContext) -> bool {
    let previous_word = context.get_previous_word();
    let is_percentage = context.follows_number() || context.follows_word() && previous_word == "in";
    is_percentage
        && !context.is_in_url()
        && !context.has_open_delimiter()
        && !WORDS.range_openers.contains(&previous_word)
}

fn infer_stars(context: &MarkerContext, stars: &str) -> Inference {
    let is_spaced_product = stars == "*" && context.verb == ' ' && !context.before.contains('*');
    infer_first_if(!context.is_in_url(), DroppedDigits, &[if is_spaced_product { " *" } else { stars }])
}

fn infer_missing(context: &MarkerContext) -> Inference {
    if let Some(format) = infer_in_format_string(context) {
        return format;
    }
    if context.is_in_url() {
        return infer_percent_encoding(context);
    }
    match (context.follows_number(), context.verb) {
        (_, '\n' | ' ' | '\t') => infer_before_whitespace(context),
        (true, verb) if verb.is_alphabetic() => infer_word_after_number(context),
        (true, _) => infer_symbol_after_number(context),
        (false, verb) if verb.is_alphabetic() => infer_letter_without_number(context),
        (false, _) => infer_symbol_without_number(context),
    }
}

/// `%Y-%m-%d`, `%T%:z` and `%h %l "%r" %>s`: several one-letter directives in a row.
fn infer_in_format_string(context: &MarkerContext) -> Option<Inference> {
    if context.verb == ':' && context.after.starts_with('z') && context.get_token_before().contains('%') {
        return Some(infer_certain(""));
    }
    let (verbs, starts_separately) = context.collect_directive_chain();
    let is_date = verbs.contains(['Y', 'y', 'H']) && verbs.contains(['m', 'M', 'd', 'j']);
    let is_format = verbs.len() > 1
        && starts_separately
        && !context.is_in_url()
        && !verbs.chars().all(|verb| verb.is_ascii_hexdigit());
    // `%S%.f` is a fraction of a second.
    let may_have_precision = context.verb == 'f' && context.get_previous().is_some_and(char::is_alphabetic);
    let may_have_width = may_have_precision
        || matches!(context.verb, 'N' | 'x' | 'X')
        || !is_date && verbs.contains(PADDED_VERBS);
    (is_date || is_format).then(|| infer_first_if(!may_have_width, DroppedFlags, &["", "02", "3"]))
}

/// In `%2C`, Go takes the `2` for a width. In `%20a` it takes the `20`.
fn infer_percent_encoding(context: &MarkerContext) -> Inference {
    let (word, after_word) = context.get_word();
    let is_prose_fragment = context.get_token_before().contains(":~:text=");
    let is_plain_word = word.len() > 1 && word.chars().skip(1).all(char::is_lowercase);
    let is_bracketed = context.get_token_before().contains("%B")
        || context.get_token_after().contains("%D") && context.verb == 'B';
    // Except for `%2f`, escapes are mostly upper case, so a lowercase letter more likely starts a word.
    let is_whole_word = is_plain_word
        && word.len() > 2
        && (context.verb.is_lowercase() && context.verb != 'f' || context.has_word(&word));
    infer_uncertain(
        DroppedDigits,
        match context.verb.to_ascii_uppercase() {
            _ if context.is_in_encoded_pair() => &["", "2", "3"],
            _ if is_whole_word && after_word == Some('=') => &["26", "20", "2", "3"],
            'A'..='F' if is_whole_word => &["20", "2", "3"],
            // A text fragment must escape its hyphens and commas; nearly all else in it is a space.
            _ if is_prose_fragment && context.verb == 'D' => &["2", "20"],
            'C' if is_prose_fragment && !is_plain_word => &["2", "20"],
            'A'..='F' if is_prose_fragment => &["20", "2"],
            'B' | 'D' if is_bracketed => &["7", "5", "2", "3"],
            'A' => &["3", "2", "0", "20"],
            'B' | 'C' => &["2", "3", "5", "7", "20"],
            'D' | 'E' => &["3", "2", "5", "7", "20"],
            'F' => &["2", "3", "5", "20"],
            verb if verb.is_alphabetic() => &["20", "26", "23", "40"],
            _ => &["20", "20.", "22", "27", "29"],
        },
    )
}

/// Spaces are flags, so a space as the verb proves that a full stop or a number preceded it.
fn infer_before_whitespace(context: &MarkerContext) -> Inference {
    let next_word = context
        .after
        .trim_start()
        .split(|character: char| !character.is_alphanumeric())
        .next()
        .unwrap_or_default();
    let is_percentage =
        context.follows_number() || context.follows_word() && !context.mentions_any(&WORDS.escape_hints);
    let continues_sentence = next_word.starts_with(char::is_lowercase);
    if context.verb == ' ' {
        let opens_sentence = next_word.starts_with(char::is_uppercase)
            || context.follows_number()
                && !continues_sentence
                && !context.after.starts_with(['=', '+', '/', '%']);
        return infer_first_if(is_percentage && opens_sentence, DroppedDigits, &[".", "20"]);
    }
    // Where the next line may go on with the sentence, a missing full stop does less harm than a false one.
    let is_acronym = next_word.len() > 1 && !next_word.contains(char::is_lowercase);
    let may_continue = continues_sentence
        || is_acronym
        || next_word.starts_with(char::is_numeric)
        || context.after.starts_with('(');
    match (is_percentage, may_continue || context.verb == '\t') {
        (true, true) => infer_certain(""),
        (true, false) => infer_certain("."),
        (false, _) => infer_uncertain(AmbiguousText, &["", ".", "20"]),
    }
}

fn infer_word_after_number(context: &MarkerContext) -> Inference {
    let (word, after_word) = context.get_word();
    let lower = word.to_lowercase();
    let is_identifier = after_word.is_some_and(|next| next.is_ascii_digit() || "=_%&".contains(next));
    if is_identifier || context.verb.is_ascii_hexdigit() && context.get_token_before().contains(['%', '&']) {
        return infer_percent_encoding(context);
    }
    if !context.verb.is_ascii() && !context.verb.is_lowercase() && !context.verb.is_uppercase() {
        // Scripts without letter case, such as Chinese, put no space between words.
        return infer_certain("");
    }
    if context.verb.is_uppercase() && WORDS.sentence_openers.contains(&lower) {
        return infer_uncertain(AmbiguousText, &[".", " "]);
    }
    let may_be_unit = word.chars().count() == 1 && word != "a" || WORDS.units.contains(&lower);
    infer_first_if(!may_be_unit, DroppedDigits, &[" ", ""])
}

fn infer_symbol_after_number(context: &MarkerContext) -> Inference {
    let space_follows = context.get_next().is_none_or(char::is_whitespace);
    let word_follows = context.get_next().is_some_and(char::is_alphanumeric);
    match context.verb {
        // `%...` loses its first dot; a `%.` that ends the text loses nothing.
        '.' if context.after.starts_with('.') => infer_certain("."),
        '.' => infer_first_if(context.after.trim().is_empty(), DroppedDigits, &[""]),
        '(' | '[' | '{' | '“' | '‘' => infer_certain(" "),
        '`' if !context.is_in_code_span() && !space_follows => infer_certain(" "),
        '"' | '\'' if word_follows && !context.after.starts_with("s ") => infer_certain(" "),
        ',' | ';' | ':' | '?' | '!' | ')' | ']' | '}' | '`' | '"' | '\'' | '”' | '’' | '\\' | '_' => {
            infer_certain("")
        }
        // In `7%3=1` and `a%4/24` a number was dropped too. `50%/50%` is two percentages.
        '/' | '='
            if context.get_next().is_some_and(char::is_numeric)
                && !context.get_token_after().contains('%') =>
        {
            infer_uncertain(DroppedDigits, &["", "1", "2"])
        }
        // Operators and dashes are spaced alike on both sides.
        verb if verb.is_ascii() || matches!(verb, '–' | '—' | '≤' | '≥' | '×' | '→') => {
            infer_certain(if space_follows { " " } else { "" })
        }
        _ => infer_certain(""),
    }
}

fn infer_letter_without_number(context: &MarkerContext) -> Inference {
    let (word, after_word) = context.get_word();
    let is_attached = context.get_previous().is_some_and(char::is_alphanumeric);
    let is_one_letter = word.chars().count() == 1 && !after_word.is_some_and(char::is_numeric);
    let starts_word = context.get_previous().is_none_or(|previous| previous == ' ' || previous == '(');
    if context.before.ends_with('{') && !is_one_letter {
        return infer_uncertain(DroppedSymbol, &[" ", "", "- "]);
    }
    if starts_word
        && !context.is_in_code_span()
        && WORDS.connectives.contains(&word)
        && after_word.is_none_or(|next| " .,)".contains(next))
    {
        return infer_certain(" ");
    }
    // `'%name%'`: a wildcard pattern or a Windows variable.
    let name_end =
        context.after.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
    let is_closed = name_end.strip_prefix('%').is_some_and(|rest| rest.starts_with(['`', '\'', '"', '\\']));
    if is_closed && !is_attached && !is_one_letter {
        return infer_first_if(!context.mentions_any(&WORDS.escape_hints), DroppedDigits, &["", "20"]);
    }
    match context.verb {
        's' | 'q' if is_one_letter && !is_attached => infer_certain(""),
        'v' if is_one_letter && !is_attached => infer_uncertain(DroppedFlags, &["", "+", "#"]),
        'A'..='F' if !starts_word || is_one_letter => infer_percent_encoding(context),
        _ if is_one_letter && !is_attached => infer_uncertain(DroppedFlags, &["", "02", ".2"]),
        _ if is_attached || context.get_previous() == Some('/') => infer_percent_encoding(context),
        _ if starts_word => infer_uncertain(AmbiguousText, &[" ", ""]),
        _ => infer_uncertain(AmbiguousText, &["", " ", "20"]),
    }
}

fn infer_symbol_without_number(context: &MarkerContext) -> Inference {
    let (previous, verb) = (context.get_previous(), context.verb);
    let is_spaced = previous == Some(' ');
    let may_be_escape = context.mentions_any(&WORDS.escape_hints);
    let pairs = [('(', ')'), ('`', '`'), ('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”'), ('[', ']')];
    if previous.is_some_and(|previous| pairs.contains(&(previous, verb))) {
        let is_named = context.mentions_any(&WORDS.percent_sign_names);
        return infer_first_if(
            is_named || !may_be_escape || is_among_quoted_symbols(context),
            DroppedDigits,
            &["", "20"],
        );
    }
    if is_whole_symbol_list(context) {
        return infer_certain(if is_spaced { " " } else { "" });
    }
    let opens_template = matches!((previous, verb), (Some('<'), '=' | '@'));
    let closes_template =
        verb == '}' && context.before.contains("{%") || verb == '>' && context.before.contains("<%");
    let names_variable = matches!(verb, '{' | '(')
        && context.after.split(['}', ')']).next().is_some_and(is_variable_name)
        && !is_spaced_prose(context);
    let closes_pattern = matches!(verb, '`' | '\'' | '"' | '\\')
        && (context.get_token_before().contains('%') || context.before.contains("LIKE "));
    let ends_clause = context.follows_word()
        && matches!(verb, ',' | ')' | ';' | ':')
        && context.after.trim_start().starts_with(|next: char| next.is_alphabetic() || next == '.');
    if opens_template
        || closes_template
        || names_variable
        || (closes_pattern || ends_clause) && !may_be_escape
    {
        return infer_certain("");
    }
    if is_spaced && (context.get_next() == Some(' ') && verb != ',' || verb == '(') {
        return infer_uncertain(DroppedSymbol, &[" ", " # ", " + ", " - "]);
    }
    infer_uncertain(DroppedSymbol, &["", "#", "+", "-", "20"])
}

/// In a list of symbols, Go drops a `#`, `+`, `-` or `.` that follows the `%`. None did if the
/// list is in keyboard or ASCII order there, or has them elsewhere. `#` goes with `@` and `$`.
fn is_whole_symbol_list(context: &MarkerContext) -> bool {
    let is_listed = |character: &char| character.is_ascii_punctuation() || *character == ' ';
    let earlier = context.before.chars().rev().take_while(is_listed);
    // A full stop that ends the sentence is no member.
    let later = context.after.split(". ").next().unwrap_or_default().trim_end_matches('.');
    let list: String = earlier.chain(later.chars().take_while(is_listed)).collect();
    let is_in_order =
        matches!((context.get_previous_symbol(), context.verb), (Some(_), '^') | (Some('$'), '&'));
    let has_flags =
        "+-.".chars().all(|flag| list.contains(flag)) && (list.contains('#') || !list.contains(['@', '$']));
    is_in_order || has_flags && context.get_previous_symbol().is_some() && !list.contains(", ")
}

/// "in % (default)" against `%(name)s`.
fn is_spaced_prose(context: &MarkerContext) -> bool {
    context.verb == '('
        && context.get_previous() != Some('`')
        && !context.after.split_once(')').is_some_and(|(_, rest)| rest.starts_with(['s', 'r']))
}

fn is_variable_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|character| character.is_alphanumeric() || "_-.:".contains(character))
}

/// `` `$`, `%`, `^` ``: a neighbour is one quoted symbol too.
fn is_among_quoted_symbols(context: &MarkerContext) -> bool {
    let mut earlier =
        context.before.chars().rev().skip(1).skip_while(|&character| character == ' ' || character == ',');
    matches!((earlier.next(), earlier.next(), earlier.next()), (Some(close), Some(symbol), Some(open))
        if close == context.verb && symbol.is_ascii_punctuation() && Some(open) == context.get_previous())
}

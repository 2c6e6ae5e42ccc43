//! `example-syntax`: Python code in an example does not parse.

use super::ExampleContext;
use super::intent::is_expected_to_fail;
use crate::diagnostic::{Confidence, Diagnostic};
use crate::registry::Rule;
use crate::source::is_word_character;
use crate::syntax::snippet::{SnippetError, SnippetErrorKind, SnippetKind, SnippetStatement};

const SHELL_COMMANDS: [&str; 16] = [
    "pip", "pip3", "python", "python3", "conda", "uv", "cd", "ls", "cat", "export", "git", "curl", "wget",
    "docker", "sudo", "make",
];
/// A statement in which this many names follow one another is a sentence.
const MIN_SENTENCE_NAMES: usize = 3;
const MAX_QUOTED_CHARACTERS: usize = 30;

/// Why a statement that does not parse is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    /// Output, prose, a shell command or another language.
    NotCode,
    /// `<name>`, `...` or a template's field stands for omitted code.
    Placeholder,
    /// A signature or a formula, such as `f(a[, b]) -> c` or `f(x) = 2 * x`.
    Notation,
    /// A backslash in the source changed the code. `unintended-escape` reports that.
    EscapeSequence,
    /// The example is an excerpt that starts or stops inside a statement or a block.
    Fragment,
    ExpectedFailure,
}

pub fn check(context: &ExampleContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let is_script = context.example.kind == SnippetKind::Script;
    let mut has_earlier_error = false;
    for statement in context.snippet.iter_statements() {
        let Some(error) = statement.get_error() else { continue };
        let is_consequence = has_earlier_error
            && (error.kind == SnippetErrorKind::UnmatchedBracket || statement.get_indent() > 0);
        has_earlier_error = true;
        if !is_consequence && find_exemption(context, statement, error).is_none() {
            let message = describe_error(context.get_text(error.span), error.kind);
            let subject = statement.get_first_word();
            let diagnostic = context.create_diagnostic(Rule::ExampleSyntax, error.span, subject, message);
            // Formulas and schemas are often marked as Python for the sake of highlighting.
            let may_be_pseudo_code = is_script
                && matches!(error.kind, SnippetErrorKind::UnexpectedToken | SnippetErrorKind::InvalidNumber)
                && !context.has_import();
            diagnostics.push(diagnostic.with_confidence(Confidence::low_if(may_be_pseudo_code)));
        }
        // Without prompts, nothing shows where the next statement starts.
        if is_script {
            return;
        }
    }
}

fn find_exemption(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    error: SnippetError,
) -> Option<Exemption> {
    let code = statement.format_without_strings();
    // A line such as `"key": value` or `[In] %timeit f()` fails outside brackets and does not start like code.
    let is_other_text = !statement.starts_like_code()
        && !statement.is_after_continuation_prompt()
        && error.kind == SnippetErrorKind::UnexpectedToken
        && statement.is_outside_brackets(error.span);
    if is_other_text
        || !is_code(context, statement, &code)
        || is_printed_fields(context, statement, error, &code)
    {
        return Some(Exemption::NotCode);
    }
    let has_comment_as_value =
        code.ends_with('=') && statement.get_trailing_text().trim_start_matches(' ').starts_with('#');
    if has_comment_as_value || has_placeholder(&code) {
        return Some(Exemption::Placeholder);
    }
    if is_notation(context, statement, error, &code) {
        return Some(Exemption::Notation);
    }
    // The line feed of a `\n` makes the rest of the statement look like output.
    let span = statement.get_span();
    let overrun =
        if error.kind == SnippetErrorKind::UnclosedBracket { statement.get_trailing_text().len() } else { 1 };
    // A raw docstring has no other way to show triple quotes.
    if context.has_escape_sequence(span.start()..span.end() + overrun)
        || statement.get_text().contains(r#"\"\"\""#)
    {
        return Some(Exemption::EscapeSequence);
    }
    if is_fragment(context, statement, error) {
        return Some(Exemption::Fragment);
    }
    if is_expected_to_fail(context, statement) {
        return Some(Exemption::ExpectedFailure);
    }
    None
}

fn is_code(context: &ExampleContext<'_, '_>, statement: SnippetStatement<'_>, code: &str) -> bool {
    let is_command = code.starts_with(['$', '!', '%', '?', '>'])
        || code.ends_with('?')
        || code.starts_with("Out[")
        || code.split_once(' ').is_some_and(|(word, rest)| is_command_name(word) && !rest.starts_with('='));
    if is_command || statement.count_adjacent_names() >= MIN_SENTENCE_NAMES {
        return false;
    }
    match context.example.kind {
        // Output may start with `...`.
        SnippetKind::Session if statement.is_after_continuation_prompt() && statement.get_indent() == 0 => {
            statement.starts_like_code()
        }
        // Some authors put a prompt before printed output, such as an array.
        SnippetKind::Session if code.starts_with('[') && !code.contains([',', '(']) => false,
        // Prompts also mark another program's commands, and the lines of a file, a table or a tree.
        SnippetKind::Session => {
            statement.starts_like_code() || !statement.starts_with_two_names() && has_python_expression(code)
        }
        SnippetKind::Script => {
            // A sentence may start with "for" or "if", and a matrix has subscripts side by side.
            let is_sentence = match statement.get_first_word() {
                "for" => !code.contains(" in"),
                "if" => code.contains(" then "),
                _ => false,
            };
            let is_matrix = code.contains("] ") && code.ends_with(']') && !code.contains(['(', '=', ',']);
            statement.starts_like_code() && context.is_evidently_python() && !is_sentence && !is_matrix
        }
    }
}

/// Whether the statement is the output `a=1 b=2`, as pydantic prints a model.
fn is_printed_fields(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    error: SnippetError,
    code: &str,
) -> bool {
    let starts_with_field = |text: &str| text.trim_start_matches(is_word_character).starts_with('=');
    error.kind == SnippetErrorKind::UnexpectedToken
        && starts_with_field(code)
        && context.docstring.value.get_text()[error.span.end()..].starts_with('=')
        && statement.is_outside_brackets(error.span)
}

/// Whether `code` is a list or a dict, or has a call, an assignment or a string.
fn has_python_expression(code: &str) -> bool {
    let is_call = |(index, _): (usize, &str)| code[..index].ends_with(is_word_character);
    code.starts_with(['[', '{']) || code.contains(['=', '"']) || code.match_indices('(').any(is_call)
}

/// A common program, or a name with a hyphen such as `my-tool`.
fn is_command_name(word: &str) -> bool {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
    SHELL_COMMANDS.contains(&word) || word.contains('-') && word.bytes().all(is_name_byte)
}

fn has_placeholder(code: &str) -> bool {
    const MARKERS: [&str; 12] = ["..", "…", "$", "?", "(*)", "(**)", "_{}", "{%", "%(", "%!", "%s", " etc"];
    let is_angle_placeholder = |(index, _): (usize, &str)| {
        let is_operand_position = code[..index].trim_end().ends_with(['=', '(', '[', '{', ',', ':', '.']);
        is_operand_position || code[index + 1..].starts_with(|next: char| next.is_alphabetic() || next == '_')
    };
    let has_double_braces = code.contains("}}");
    // `name=f{prefix}-a` is what a code generator leaves of an f-string.
    let has_unquoted_f_string =
        code.split(' ').any(|word| word.split_once("=f").is_some_and(|(_, value)| value.contains('{')));
    let is_template_field = |(index, _): (usize, &str)| {
        let after_name =
            code[index + 1..].trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
        after_name.starts_with('{') && has_double_braces
            || after_name.starts_with('}') && !code[index..].starts_with("{}")
    };
    MARKERS.iter().any(|marker| code.contains(marker))
        || code.contains('>') && code.match_indices('<').any(is_angle_placeholder)
        || !has_unquoted_f_string && code.match_indices('{').any(is_template_field)
}

fn is_notation(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    error: SnippetError,
    code: &str,
) -> bool {
    if matches!(statement.get_first_word(), "def" | "class" | "async") {
        let has_body = statement.get_next().is_some_and(|next| next.get_indent() > statement.get_indent());
        return !has_body && !statement.is_header();
    }
    let is_annotated_parameter = context.get_text(error.span) == ":"
        && context.example.kind == SnippetKind::Script
        && statement.get_previous().is_none()
        && code.split_once('(').is_some_and(|(callee, _)| !callee.contains('='));
    let is_formula = context.get_text(error.span) == "="
        && code.split_once('=').is_some_and(|(left_side, _)| left_side.trim_end().ends_with(')'));
    // The other side of an identity is on the next line.
    let is_identity = context.example.kind == SnippetKind::Script && code.ends_with("==");
    // A brace after an operand lists the cases of a formula, or opens a block of another language.
    let has_brace_after_operand = context.get_text(error.span) == "{"
        && statement.has_operand_before(error.span)
        && (error.kind == SnippetErrorKind::UnclosedBracket || statement.is_outside_brackets(error.span));
    // A definition `f(x) := y`, or a distribution `x ~ Normal(0, 1)`.
    let is_relation = matches!(context.get_text(error.span), ":=" | "~")
        && context.example.kind == SnippetKind::Script
        && statement.is_outside_brackets(error.span);
    // The line with a superscript may be the next one, if this one ends in an operator.
    let is_latex = std::iter::successors(Some(statement), |current| current.get_next())
        .take(2)
        .any(|line| line.format_without_strings().contains("^{"));
    // `lambda` stands for the Greek letter.
    let has_lambda_symbol = context.example.kind == SnippetKind::Script
        && context.docstring.value.get_text()[..error.span.start()].ends_with("lambda");
    is_annotated_parameter
        || has_lambda_symbol
        || is_latex
        || is_relation
        || has_brace_after_operand
        || is_identity
        || is_formula
        || ["->", "=>", "=)", "[,", ", *,", ", /"].iter().any(|marker| code.contains(marker))
}

fn is_fragment(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    error: SnippetError,
) -> bool {
    match error.kind {
        // A comment stands for the body.
        SnippetErrorKind::MissingIndent => statement.get_leading_text().contains('#'),
        SnippetErrorKind::UnexpectedIndent => {
            let previous = statement.get_previous().map_or("", SnippetStatement::get_text);
            previous == "..." || previous.ends_with(',') || statement.get_leading_text().contains("...")
        }
        // Markup inside a triple-quoted string ends the example early.
        SnippetErrorKind::UnclosedString => {
            let rest = &context.docstring.value.get_text()[error.span.start()..];
            rest.starts_with("'''") || rest.starts_with("\"\"\"")
        }
        // Keyword arguments without their call.
        SnippetErrorKind::UnexpectedToken | SnippetErrorKind::UnmatchedBracket => {
            context.example.kind == SnippetKind::Script && statement.get_text().trim_end().ends_with(',')
        }
        _ => false,
    }
}

fn describe_error(token: &str, kind: SnippetErrorKind) -> String {
    let first_line = token.lines().next().unwrap_or_default();
    let token: String = first_line.chars().take(MAX_QUOTED_CHARACTERS).collect();
    let cause = match kind {
        SnippetErrorKind::UnclosedBracket => format!("`{token}` is never closed"),
        SnippetErrorKind::UnmatchedBracket => format!("`{token}` does not match an opening bracket"),
        SnippetErrorKind::UnclosedString => "a string is never closed".into(),
        SnippetErrorKind::InvalidNumber => format!("`{token}` is not a valid number"),
        SnippetErrorKind::UnexpectedToken => format!("unexpected `{token}`"),
        SnippetErrorKind::IncompleteStatement => format!("the statement is incomplete after `{token}`"),
        SnippetErrorKind::InvalidStatement => "the statement is invalid".into(),
        SnippetErrorKind::PositionalAfterKeyword => "a positional argument follows a keyword argument".into(),
        SnippetErrorKind::RepeatedKeyword => format!("the keyword argument `{token}` is repeated"),
        SnippetErrorKind::UnexpectedIndent => "unexpected indentation".into(),
        SnippetErrorKind::MissingIndent => "expected an indented block".into(),
    };
    format!("the example does not parse: {cause}")
}

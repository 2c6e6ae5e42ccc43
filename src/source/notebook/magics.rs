//! Replaces IPython's magics, shell commands and help queries by Python of the same length.

use crate::source::Span;

/// Cell magics whose body is Python.
const PYTHON_CELL_MAGICS: [&str; 9] =
    ["capture", "debug", "ipytest", "prun", "pypy", "python", "python3", "time", "timeit"];

/// Line magics that users commonly type without the `%`.
const AUTOMAGICS: [&str; 16] = [
    "cat",
    "cd",
    "conda",
    "cp",
    "env",
    "load_ext",
    "ls",
    "matplotlib",
    "mkdir",
    "mv",
    "pip",
    "rm",
    "run",
    "time",
    "timeit",
    "uv",
];

/// Whether the cell starts with a magic such as `%%bash`, whose body is not Python.
pub fn has_foreign_cell_magic(code: &str) -> bool {
    let first_line = code.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let name = first_line.and_then(|line| line.strip_prefix("%%")?.split_whitespace().next());
    name.is_some_and(|name| !PYTHON_CELL_MAGICS.contains(&name))
}

/// Appends `code` to `python`, and the span of each replaced command to `masked_spans`.
pub fn append_masked(code: &str, python: &mut String, masked_spans: &mut Vec<Span>) {
    let mut state = LineState::default();
    let mut is_in_command = false;
    for line in code.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let command_start = match state.is_at_statement_start() {
            _ if is_in_command => Some(0),
            true => find_command(content),
            false => None,
        };
        let Some(start) = command_start else {
            state.scan_line(content);
            python.push_str(line);
            continue;
        };
        masked_spans.push(Span::new(python.len() + start, python.len() + content.len()));
        let placeholder = if is_in_command { "" } else { "_" };
        let padding = " ".repeat(content.len() - start - placeholder.len());
        python.extend([&line[..start], placeholder, &padding, &line[content.len()..]]);
        is_in_command = content.ends_with('\\');
    }
}

/// The offset of the IPython syntax in a `line` that starts a statement. It extends to the line's end.
fn find_command(line: &str) -> Option<usize> {
    let statement = line.trim_start();
    let has_automagic = statement.split_once(' ').is_some_and(|(name, arguments)| {
        AUTOMAGICS.contains(&name)
            && arguments.starts_with(|first: char| first.is_alphabetic() || first == '~')
    });
    let is_help_query = statement.trim_end().ends_with('?') && !statement.contains(['#', '"', '\'']);
    if statement.starts_with(['%', '!', '?', '/', ',', ';']) || has_automagic || is_help_query {
        return Some(line.len() - statement.len());
    }
    let (target, value) = statement.split_once('=')?;
    let value = value.trim_start();
    let is_assigned_command = value.starts_with(['%', '!']) && !target.contains(['#', '"', '\'']);
    is_assigned_command.then(|| line.len() - value.len())
}

/// What is open at the end of a line. Inside a string or brackets, a leading `%` is not a magic.
#[derive(Default)]
struct LineState {
    closing_quote: Option<&'static str>,
    bracket_depth: usize,
    is_continued: bool,
}

impl LineState {
    fn is_at_statement_start(&self) -> bool {
        self.closing_quote.is_none() && self.bracket_depth == 0 && !self.is_continued
    }

    fn scan_line(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.is_continued = false;
        while let Some(&byte) = rest.first() {
            let mut length = 1;
            match (byte, self.closing_quote) {
                (b'\\', _) if rest.len() == 1 => self.is_continued = true,
                (b'\\', _) => length = 2,
                (_, Some(quote)) if rest.starts_with(quote.as_bytes()) => {
                    (length, self.closing_quote) = (quote.len(), None);
                }
                (b'#', None) => break,
                (b'(' | b'[' | b'{', None) => self.bracket_depth += 1,
                (b')' | b']' | b'}', None) => self.bracket_depth = self.bracket_depth.saturating_sub(1),
                (b'"' | b'\'', None) => {
                    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
                    self.closing_quote = quotes.find(|quote| rest.starts_with(quote.as_bytes()));
                    length = self.closing_quote.map_or(1, str::len);
                }
                _ => {}
            }
            rest = &rest[length..];
        }
        self.closing_quote.take_if(|quote| quote.len() == 1 && !self.is_continued);
    }
}

//! Keeps users' text from acting on a terminal or a CI runner, and defines the colors.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::registry::{Rule, Severity};

pub const BOLD: Style = Style::new().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();

pub fn get_severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Palette {
    pub has_color: bool,
}

impl Palette {
    pub fn apply_style(self, style: Style, text: impl fmt::Display) -> impl fmt::Display {
        let style = if self.has_color { style } else { Style::new() };
        fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
    }
}

/// `error[stale-enum]`.
pub fn format_label(rule: Rule, severity: Severity, palette: Palette) -> impl fmt::Display {
    palette.apply_style(
        get_severity_style(severity),
        fmt::from_fn(move |f| write!(f, "{}[{rule}]", severity.get_name())),
    )
}

/// Shows control characters, and those that reorder or break a line or start a CI command,
/// as Python escapes.
pub struct EscapedText<'a>(pub &'a str);

impl fmt::Display for EscapedText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'#') {
            return f.write_str(self.0);
        }
        self.0.char_indices().try_for_each(|(offset, character)| match character {
            '#' if starts_ci_command(&self.0.as_bytes()[offset..]) => f.write_str("\\x23"),
            '\t' => f.write_char('\t'),
            '\n' => f.write_str("\\n"),
            '\r' => f.write_str("\\r"),
            _ if character.is_control() => write!(f, "\\x{:02x}", u32::from(character)),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                write!(f, "\\u{:04x}", u32::from(character))
            }
            _ => f.write_char(character),
        })
    }
}

/// GitHub Actions and Azure Pipelines run these commands wherever they occur in a line of the log.
pub fn starts_ci_command(bytes: &[u8]) -> bool {
    bytes.starts_with(b"##[") || bytes.starts_with(b"##vso[")
}

/// A path at the start of a line, where GitHub Actions reads `::` as a workflow command.
pub struct EscapedPath<'a>(pub &'a str);

impl fmt::Display for EscapedPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.0.trim_start().starts_with(':') { "./" } else { "" };
        write!(f, "{prefix}{}", EscapedText(self.0))
    }
}

/// `1 file`, `2 files`.
pub fn pluralize(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None if noun.ends_with('x') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

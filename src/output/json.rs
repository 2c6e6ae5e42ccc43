//! One array with one object per diagnostic.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::resolved::{FileReport, Range, ResolvedEdit, iter_diagnostics};
use super::terminal::starts_ci_command;

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    path: &'a str,
    #[serde(flatten)]
    range: Range,
    subject: &'a str,
    help: Option<&'a str>,
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Fix<'a> {
    applicability: &'a str,
    message: &'a str,
    reason: Option<&'a str>,
    edits: &'a [ResolvedEdit],
}

pub fn write_report(out: &mut impl Write, files: &[FileReport]) -> io::Result<()> {
    let diagnostics = iter_diagnostics(files).map(|(file, diagnostic)| JsonDiagnostic {
        rule: diagnostic.rule.get_name(),
        severity: diagnostic.severity.get_name(),
        message: &diagnostic.message,
        path: &file.path,
        range: diagnostic.range,
        subject: &diagnostic.subject,
        help: diagnostic.help.as_deref(),
        fix: (diagnostic.fix.as_ref()).map(|fix| Fix {
            applicability: fix.applicability.get_name(),
            message: &fix.title,
            reason: fix.unsafe_reason,
            edits: &fix.edits,
        }),
    });
    write_array(out, diagnostics)
}

/// One item a line, so that the output streams and greps well.
pub fn write_array(out: &mut impl Write, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    let mut is_empty = true;
    for item in items {
        out.write_all(if std::mem::take(&mut is_empty) { b"[\n" } else { b",\n" })?;
        write_value(out, &item)?;
    }
    out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" })
}

pub fn write_value(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, CiSafeFormatter))?)
}

/// Compact JSON in which no string can start a CI command.
struct CiSafeFormatter;

impl Formatter for CiSafeFormatter {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let bytes = fragment.as_bytes();
        let mut written_end = 0;
        for offset in memchr::memchr_iter(b'#', bytes).filter(|&offset| starts_ci_command(&bytes[offset..])) {
            out.write_all(&bytes[written_end..offset])?;
            out.write_all(br"\u0023")?;
            written_end = offset + 1;
        }
        out.write_all(&bytes[written_end..])
    }
}

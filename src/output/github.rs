//! GitHub Actions workflow commands, which become annotations on a pull request.

use std::io::{self, Write};

use super::Report;
use super::resolved::{Range, ResolvedDiagnostic};
use super::terminal::EscapedText;

pub fn write_report(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for file in &report.files {
        let path = escape_property(&file.format_checkout_path("GITHUB_WORKSPACE"));
        for ResolvedDiagnostic { rule, severity, message, range, file_range, .. } in &file.diagnostics {
            let Range { line, column, end_line, end_column, .. } = *file_range;
            write!(
                out,
                "::{} title=doclint ({rule}),file={path},line={line},endLine={end_line}",
                severity.get_name()
            )?;
            // GitHub rejects columns on an annotation of several lines.
            if line == end_line {
                write!(out, ",col={column},endColumn={end_column}")?;
            }
            // The log shows only the message, so the message names the location too.
            writeln!(out, "::{}", escape_data(&format!("{}:{range}: {message}", file.path)))?;
        }
    }
    for (path, cause) in &report.failures {
        writeln!(out, "::error title=doclint::{}", escape_data(&format!("{path}: {cause}")))?;
    }
    Ok(())
}

fn escape_data(text: &str) -> String {
    EscapedText(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).to_string()
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

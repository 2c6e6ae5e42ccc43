//! One line per diagnostic.

use std::io::{self, Write};

use super::resolved::{FileReport, ResolvedDiagnostic, iter_diagnostics};
use super::terminal::{BOLD, EscapedPath, EscapedText, Palette, format_label};

pub fn write_report(out: &mut impl Write, files: &[FileReport], palette: Palette) -> io::Result<()> {
    for (file, ResolvedDiagnostic { rule, severity, range, message, fix, .. }) in iter_diagnostics(files) {
        let (path, label) =
            (palette.apply_style(BOLD, EscapedPath(&file.path)), format_label(*rule, *severity, palette));
        write!(out, "{path}:{range}: {label} {}", EscapedText(message))?;
        match fix.as_ref().map(|fix| fix.unsafe_reason) {
            Some(Some(reason)) => writeln!(out, " [unsafe fix] ({reason})"),
            Some(None) => writeln!(out, " [fix]"),
            None => writeln!(out),
        }?;
    }
    Ok(())
}

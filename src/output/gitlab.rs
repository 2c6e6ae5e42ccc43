//! GitLab's Code Quality report.

use std::io::{self, Write};

use serde_json::json;

use super::resolved::FileReport;
use crate::registry::Severity;

pub fn write_report(out: &mut impl Write, files: &[FileReport]) -> io::Result<()> {
    let issues = files.iter().flat_map(|file| {
        let path = file.format_checkout_path("CI_PROJECT_DIR");
        file.diagnostics.iter().zip(file.compute_fingerprints(&path)).map(move |(diagnostic, fingerprint)| {
            let range = diagnostic.file_range;
            json!({
                "description": diagnostic.format_message_with_cell(),
                "check_name": diagnostic.rule.get_name(),
                "severity": if diagnostic.severity == Severity::Error { "major" } else { "minor" },
                "fingerprint": fingerprint,
                "location": { "path": path, "lines": { "begin": range.line, "end": range.end_line } },
            })
        })
    });
    super::json::write_array(out, issues)
}

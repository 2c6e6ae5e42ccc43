//! SARIF 2.1.0, with each rule's manual page and each fix.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use url::Url;

use super::Report;
use super::resolved::{Range, ResolvedDiagnostic, ResolvedFix, format_fix_title};
use crate::paths;
use crate::registry::{Rule, Severity};

/// GitHub refuses a longer run, so more diagnostics go into further runs.
const MAX_RESULTS_PER_RUN: usize = 25_000;

pub fn write_report(out: &mut impl Write, report: &Report, working_directory: &Path) -> io::Result<()> {
    // Code scanning resolves relative paths from the root of the repository.
    let root = paths::find_repository_root(working_directory).unwrap_or(working_directory);
    let uris: Vec<String> = report.files.iter().map(|file| format_uri(&file.absolute_path, root)).collect();
    let results: Vec<SarifResult<'_>> = (report.files.iter().zip(&uris))
        .flat_map(|(file, uri)| {
            let diagnostics = file.diagnostics.iter().zip(file.compute_fingerprints(uri));
            diagnostics.map(|(diagnostic, fingerprint)| SarifResult::new(uri, diagnostic, fingerprint))
        })
        .collect();
    let mut batches: Vec<&[SarifResult<'_>]> = results.chunks(MAX_RESULTS_PER_RUN).collect();
    batches.resize(batches.len().max(1), &[]);
    let runs = batches.into_iter().enumerate().map(|(index, results)| Run {
        tool: describe_tool(),
        automation_details: (index > 0).then(|| json!({ "id": format!("doclint-part-{}/", index + 1) })),
        invocations: [describe_invocation(report)],
        column_kind: "unicodeCodePoints",
        results,
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    super::json::write_value(out, &Log { schema, version: "2.1.0", runs: runs.collect() })?;
    writeln!(out)
}

/// Relative to `root` if the file is under it, and otherwise a `file:` URI.
fn format_uri(path: &Path, root: &Path) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let Ok(relative_path) = path.strip_prefix(root) else {
        return Url::from_file_path(path).map(String::from).unwrap_or_default();
    };
    let segments =
        relative_path.iter().map(|name| percent_encode(name.as_encoded_bytes(), RESERVED).to_string());
    segments.collect::<Vec<_>>().join("/")
}

/// In any SARIF message, single braces mark a placeholder.
fn escape_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// A message that quotes users' text, in which `[a](b)` must not become a link either.
fn create_message(text: &str) -> Text<String> {
    let text = escape_placeholders(text);
    let has_link = text.contains("](");
    Text {
        text: if has_link {
            text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
        } else {
            text
        },
    }
}

fn describe_tool() -> Value {
    let describe = |rule: &Rule| {
        let page = escape_placeholders(rule.get_page());
        json!({
            "id": rule.get_name(),
            "shortDescription": { "text": rule.get_summary() },
            "fullDescription": { "text": rule.get_summary() },
            "help": { "text": page, "markdown": page },
            "defaultConfiguration": {
                "enabled": rule.get_default_severity().is_some(),
                "level": rule.get_default_severity().unwrap_or(Severity::Error).get_name(),
            },
        })
    };
    let rules: Vec<Value> = Rule::ALL.iter().map(describe).collect();
    json!({ "driver": { "name": "doclint", "version": env!("CARGO_PKG_VERSION"), "rules": rules } })
}

fn describe_invocation(report: &Report) -> Value {
    let notify = |(path, cause): &(_, _)| json!({ "level": "error", "message": create_message(&format!("{path}: {cause}")) });
    let notifications: Vec<Value> = report.failures.iter().map(notify).collect();
    json!({ "executionSuccessful": notifications.is_empty(), "toolExecutionNotifications": notifications })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'a str,
    version: &'a str,
    runs: Vec<Run<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    automation_details: Option<Value>,
    invocations: [Value; 1],
    column_kind: &'a str,
    results: &'a [SarifResult<'a>],
}

/// SARIF's `result`. It is typed, since building JSON trees for thousands costs more than the check.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult<'a> {
    rule_id: &'a str,
    rule_index: usize,
    level: &'a str,
    message: Text<String>,
    locations: [Location<'a>; 1],
    partial_fingerprints: Fingerprints,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixes: Option<[Fix<'a>; 1]>,
}

impl<'a> SarifResult<'a> {
    fn new(uri: &'a str, diagnostic: &'a ResolvedDiagnostic, fingerprint: String) -> Self {
        let physical_location =
            PhysicalLocation { artifact_location: Artifact { uri }, region: diagnostic.file_range.into() };
        Self {
            rule_id: diagnostic.rule.get_name(),
            rule_index: diagnostic.rule as usize,
            level: diagnostic.severity.get_name(),
            message: create_message(&diagnostic.format_message_with_cell()),
            locations: [Location { physical_location }],
            partial_fingerprints: Fingerprints { fingerprint },
            // The edits of a notebook apply to a cell, and not to the file.
            fixes: diagnostic
                .fix
                .as_ref()
                .filter(|_| diagnostic.range.cell.is_none())
                .map(|fix| [Fix::new(uri, fix)]),
        }
    }
}

#[derive(Serialize)]
struct Text<T> {
    text: T,
}

#[derive(Serialize)]
struct Fingerprints {
    #[serde(rename = "doclint/v1")]
    fingerprint: String,
}

#[derive(Serialize)]
struct Artifact<'a> {
    uri: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location<'a> {
    physical_location: PhysicalLocation<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation<'a> {
    artifact_location: Artifact<'a>,
    region: Region,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

impl From<Range> for Region {
    fn from(Range { line, column, end_line, end_column, .. }: Range) -> Self {
        Self { start_line: line, start_column: column, end_line, end_column }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fix<'a> {
    description: Text<String>,
    artifact_changes: [Change<'a>; 1],
}

impl<'a> Fix<'a> {
    fn new(uri: &'a str, fix: &'a ResolvedFix) -> Self {
        let replacements = fix.edits.iter().map(|edit| Replacement {
            deleted_region: edit.range.into(),
            inserted_content: Text { text: &edit.content },
        });
        Self {
            description: create_message(&format_fix_title(&fix.title, fix.unsafe_reason)),
            artifact_changes: [Change {
                artifact_location: Artifact { uri },
                replacements: replacements.collect(),
            }],
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Change<'a> {
    artifact_location: Artifact<'a>,
    replacements: Vec<Replacement<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Replacement<'a> {
    deleted_region: Region,
    inserted_content: Text<&'a str>,
}

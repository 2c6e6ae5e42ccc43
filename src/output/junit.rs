//! JUnit XML: a suite per file and a failed test per diagnostic.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::Report;
use super::resolved::ResolvedDiagnostic;
use super::terminal::EscapedText;

pub fn write_report(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let mut xml = quick_junit::Report::new("doclint");
    for file in &report.files {
        let path = escape_text(&file.path);
        xml.add_test_suite(create_suite(
            &path,
            file.diagnostics.iter().map(|diagnostic| create_test_case(&path, diagnostic)),
        ));
    }
    for (path, cause) in &report.failures {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(escape_text(cause));
        xml.add_test_suite(create_suite(&escape_text(path), [TestCase::new(escape_text(path), status)]));
    }
    // Some CI systems take a report with no test for a broken one.
    if xml.test_suites.is_empty() {
        xml.add_test_suite(create_suite(
            "doclint",
            [TestCase::new("no diagnostics", TestCaseStatus::success())],
        ));
    }
    let mut bytes = Vec::new();
    xml.serialize(&mut bytes).map_err(io::Error::other)?;
    out.write_all(&bytes)
}

fn create_suite(name: &str, cases: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.add_test_cases(cases);
    suite
}

fn create_test_case(path: &str, diagnostic: &ResolvedDiagnostic) -> TestCase {
    let ResolvedDiagnostic { rule, severity, range, .. } = *diagnostic;
    let message = escape_text(&diagnostic.message);
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_description(format!("{path}:{range}: {message}"))
        .set_message(message)
        .set_type(severity.get_name());
    let mut case = TestCase::new(format!("{rule} at {range}"), status);
    case.set_classname(path);
    case
}

/// XML cannot hold most control characters, even escaped.
fn escape_text(raw: &str) -> String {
    EscapedText(raw).to_string()
}

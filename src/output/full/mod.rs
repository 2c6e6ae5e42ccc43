//! The default format: each diagnostic in its source, with its fix. Generated code repeats one passage
//! dozens of times, so a passage is rendered once and its copies are listed.

mod clip;
mod excerpt;
mod preview;
mod renderer;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use renderer::Renderer;
use rustc_hash::FxHashMap;

use super::OutputOptions;
use super::resolved::{FileReport, Range, ResolvedDiagnostic, iter_diagnostics};
use super::terminal::{BOLD, EscapedPath, EscapedText, Palette, format_label, pluralize};
use crate::registry::{Rule, Severity};

const MAX_LISTED_FILES: usize = 6;
const MAX_LISTED_LINES_PER_FILE: usize = 16;
/// Per rule, for warnings. The rest are only counted.
const MAX_WARNING_PASSAGES: usize = 10;

/// Counts, by rule, the passages that are subject to [`MAX_WARNING_PASSAGES`].
#[derive(Default)]
struct WarningLimit(FxHashMap<Rule, usize>);

impl WarningLimit {
    /// Counts the passage of `diagnostic`, and returns whether it is within the limit.
    fn admit_passage(&mut self, diagnostic: &ResolvedDiagnostic) -> bool {
        if diagnostic.severity == Severity::Error {
            return true;
        }
        let count = self.0.entry(diagnostic.rule).or_default();
        *count += 1;
        *count <= MAX_WARNING_PASSAGES
    }
}

pub fn write_report(
    out: &mut impl Write,
    files: &[FileReport],
    options: &OutputOptions<'_>,
) -> io::Result<()> {
    let mut locations_by_key: FxHashMap<u64, Vec<(&str, Range)>> = FxHashMap::default();
    for (file, diagnostic) in iter_diagnostics(files) {
        locations_by_key.entry(diagnostic.copy_key).or_default().push((&file.path, diagnostic.range));
    }
    let mut warning_limit = WarningLimit::default();
    let mut omitted_counts: BTreeMap<Rule, (usize, usize)> = BTreeMap::new();
    for (_, diagnostic) in iter_diagnostics(files) {
        let Some(locations) = locations_by_key.remove(&diagnostic.copy_key) else { continue };
        if warning_limit.admit_passage(diagnostic) {
            out.write_all(diagnostic.rendered_text.as_deref().unwrap_or_default().as_bytes())?;
            write_copies(out, &locations[1..], options.palette)?;
            writeln!(out)?;
        } else {
            let (passage_count, location_count) = omitted_counts.entry(diagnostic.rule).or_default();
            *passage_count += 1;
            *location_count += locations.len();
        }
    }
    for (rule, (passage_count, location_count)) in omitted_counts {
        let label = format_label(rule, Severity::Warning, options.palette);
        let (passages, locations) =
            (pluralize(passage_count, "more passage"), pluralize(location_count, "location"));
        writeln!(out, "  {label} {passages} in {locations}. To list all:")?;
        writeln!(
            out,
            "    {} --select {rule} --output-format concise\n",
            EscapedText(options.rerun_command)
        )?;
    }
    Ok(())
}

fn write_copies(out: &mut impl Write, locations: &[(&str, Range)], palette: Palette) -> io::Result<()> {
    if locations.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "  {} in {}",
        palette.apply_style(BOLD, "the same"),
        pluralize(locations.len(), "more location")
    )?;
    let mut unlisted_count = locations.len();
    for file in locations.chunk_by(|a, b| a.0 == b.0).take(MAX_LISTED_FILES) {
        let lines: Vec<String> = file
            .iter()
            .take(MAX_LISTED_LINES_PER_FILE)
            .map(|(_, range)| range.format_line().to_string())
            .collect();
        writeln!(out, "    {}:{}", EscapedPath(file[0].0), lines.join(", "))?;
        unlisted_count -= lines.len();
    }
    if unlisted_count > 0 {
        writeln!(out, "    … and {unlisted_count} more, which `--output-format concise` lists")?;
    }
    Ok(())
}

//! The output formats. They read [`ResolvedDiagnostic`]s, and open no source file.

mod concise;
pub mod diff;
mod full;
mod github;
mod gitlab;
mod json;
mod junit;
mod resolved;
mod sarif;
mod statistics;
mod summary;
pub mod terminal;

use std::io::{self, Write};
use std::path::Path;

pub use full::Renderer;
pub use resolved::{FileReport, ResolvedDiagnostic, format_fix_title};
pub use summary::{BaselineUpdate, Summary};
use terminal::Palette;

use crate::workspace::config::OutputFormat;

#[derive(Default)]
pub struct Report {
    /// The files that have diagnostics, in path order.
    pub files: Vec<FileReport>,
    /// Each path that could not be read, checked or written, and the cause.
    pub failures: Vec<(String, String)>,
}

pub struct OutputOptions<'a> {
    pub format: OutputFormat,
    pub palette: Palette,
    pub working_directory: &'a Path,
    /// A shell command that checks the same files, to which `--select` can be appended.
    pub rerun_command: &'a str,
}

impl Report {
    pub fn write_diagnostics(&self, out: &mut impl Write, options: &OutputOptions<'_>) -> io::Result<()> {
        match options.format {
            OutputFormat::Full => full::write_report(out, &self.files, options),
            OutputFormat::Concise => concise::write_report(out, &self.files, options.palette),
            OutputFormat::Json => json::write_report(out, &self.files),
            OutputFormat::Github => github::write_report(out, self),
            OutputFormat::Gitlab => gitlab::write_report(out, &self.files),
            OutputFormat::Sarif => sarif::write_report(out, self, options.working_directory),
            OutputFormat::Junit => junit::write_report(out, self),
        }
    }

    pub fn write_statistics(&self, out: &mut impl Write, format: OutputFormat) -> io::Result<()> {
        statistics::write_report(out, &self.files, format == OutputFormat::Json)
    }
}

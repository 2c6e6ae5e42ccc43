//! A run over files or standard input, from discovery to the exit status.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use super::args::Args;
use super::baselines::{BaselineMode, Baselines};
use super::console::{self, Stream};
use super::error::CliError;
use super::job::Job;
use super::results::RunResults;
use super::{ExitStatus, input, interactive, references, schedule};
use crate::output::terminal::EscapedText;
use crate::output::{OutputOptions, Renderer, diff};
use crate::paths;
use crate::workspace::config::{OutputFormat, Resolver};
use crate::workspace::discovery::{Discovery, Failure, Target};
use crate::workspace::revision::Revision;
use crate::workspace::threads;

pub fn run_check(args: &Args, resolver: &Resolver) -> Result<ExitStatus, CliError> {
    let working_directory = &resolver.invocation.working_directory;
    let format = resolver.resolve_directory(working_directory)?.output_format;
    if args.statistics && !matches!(format, OutputFormat::Full | OutputFormat::Concise | OutputFormat::Json) {
        return Err(CliError::StatisticsFormat);
    }
    if args.interactive && !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        return Err(CliError::NoTerminal);
    }
    let (Discovery { targets, failures, .. }, input) = input::find_targets(args, resolver)?;
    if args.show_files {
        return print_files(&targets, &failures, working_directory);
    }
    references::prepare_references(&targets, resolver)?;
    if !args.diff && !args.interactive && !targets.iter().any(|target| target.config.fix) {
        targets.iter().for_each(|target| target.config.project.get_index().limit_package_search());
    }
    let baselines = Baselines::load(args, &targets, working_directory)?;
    let baseline_mode = baselines.mode;
    let revision = ManuallyDrop::new(load_revision(args, &targets, working_directory)?);

    // With `--fix`, standard output carries the text that came from standard input.
    let echoed_input = input.as_ref().filter(|input| input.is_echoed);
    let stream = if echoed_input.is_some() { Stream::Stderr } else { Stream::Stdout };
    let palette = stream.get_palette();
    // An interactive review shows each diagnostic in the full format itself.
    let is_reviewed = args.interactive && format == OutputFormat::Full;
    let lists_diagnostics =
        !(args.diff || args.statistics || is_reviewed || baseline_mode == BaselineMode::Write);
    let job = Job {
        args,
        working_directory,
        baselines: &baselines,
        revision: revision.as_ref(),
        renderer: (lists_diagnostics && format == OutputFormat::Full)
            .then(|| Renderer::new(working_directory, palette)),
        input: input.as_ref().map(|input| &input.bytes[..]),
    };
    let show_progress = !args.quiet && io::stderr().is_terminal();
    let file_results = if args.interactive {
        let mut files = schedule::map_targets(&targets, show_progress, |_, target| job.check_target(target));
        interactive::review_files(files.iter_mut().flatten().collect(), working_directory);
        files.into_iter().enumerate().map(|(index, file)| job.summarize_file(index, file)).collect()
    } else {
        schedule::map_targets(&targets, show_progress, |index, target| {
            job.summarize_file(index, job.check_target(target))
        })
    };
    let mut results = RunResults::collect(&targets, file_results, failures, working_directory);
    results.summary.is_diff = args.diff;

    if let Some(input) = echoed_input {
        let bytes = results.outputs.first().map_or(&input.bytes, |(_, fixed_bytes)| fixed_bytes);
        Stream::Stdout.print(|out| out.write_all(bytes))?;
    }
    let print_result = if args.diff {
        print_diffs(&results.outputs, working_directory)
    } else if args.statistics {
        stream.print(|out| results.report.write_statistics(out, format))
    } else if lists_diagnostics {
        let options =
            OutputOptions { format, palette, working_directory, rerun_command: &args.format_rerun_command() };
        stream.print(|out| results.report.write_diagnostics(out, &options))
    } else {
        Ok(())
    };
    for (path, cause) in &results.report.failures {
        console::print_error(format_args!("{path}: {cause}"));
    }
    print_result?;
    baselines.finish_run(&mut results, || input::resolve_roots(args, working_directory))?;
    if !args.quiet {
        console::print_note(&results.summary);
    }
    Ok(match results.get_exit_status() {
        ExitStatus::Failure if args.exit_zero || baseline_mode == BaselineMode::Write => ExitStatus::Success,
        status => status,
    })
}

fn load_revision(
    args: &Args,
    targets: &[Target],
    working_directory: &Path,
) -> Result<Option<Revision>, CliError> {
    let Some(name) = &args.new_from_rev else { return Ok(None) };
    threads::start_pool()?;
    Ok(Some(Revision::load(name, &input::resolve_roots(args, working_directory), targets)?))
}

/// As in ruff, the paths are absolute.
fn print_files(
    targets: &[Target],
    failures: &[Failure],
    working_directory: &Path,
) -> Result<ExitStatus, CliError> {
    let (existing_targets, missing_targets): (Vec<&Target>, Vec<&Target>) =
        targets.iter().partition(|target| !target.is_named || target.path.exists());
    Stream::Stdout.print(|out| {
        existing_targets
            .iter()
            .try_for_each(|target| writeln!(out, "{}", EscapedText(&target.path.to_string_lossy())))
    })?;
    let missing_paths = missing_targets.iter().map(|target| (&target.path, "no such file or directory"));
    let mut status = ExitStatus::Success;
    for (path, cause) in failures.iter().map(|failure| (&failure.path, &*failure.cause)).chain(missing_paths)
    {
        console::print_error(format_args!("{}: {cause}", paths::format_for_display(working_directory, path)));
        status = ExitStatus::Incomplete;
    }
    Ok(status)
}

/// `git apply` and `patch` accept neither `..` nor symbolic links, so a diff names each canonical path
/// relative to the nearest directory that contains them all: usually the working directory.
fn print_diffs(diffs: &[(&Target, Vec<u8>)], working_directory: &Path) -> Result<(), CliError> {
    let canonical_paths = diffs.iter().map(|(target, _)| target.get_canonical_path());
    let base = canonical_paths.fold(working_directory, |base, path| paths::find_common_directory(base, path));
    let is_for_terminal =
        io::stdout().is_terminal() || anstream::ColorChoice::global() == anstream::ColorChoice::Always;
    let palette = is_for_terminal.then(|| Stream::Stdout.get_palette());
    Stream::Stdout.print(|out| {
        diffs.iter().try_for_each(|(target, hunks)| {
            let path = paths::make_relative(base, target.get_canonical_path());
            diff::write_file_diff(out, &path, hunks, palette)
        })
    })?;
    if base != working_directory {
        console::print_note(format_args!(
            "Apply this diff in {}\n",
            EscapedText(&paths::format_portable(base))
        ));
    }
    Ok(())
}

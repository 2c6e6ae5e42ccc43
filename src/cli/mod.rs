//! The command line.

mod args;
mod baselines;
mod check;
mod console;
mod error;
mod input;
mod interactive;
mod job;
mod references;
mod results;
mod schedule;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use args::Args;
use clap::{CommandFactory, Parser};
use console::Stream;
use error::CliError;

use crate::registry::{Rule, Severity};
use crate::workspace::config::{Options, Resolver};
use crate::workspace::threads::{STACK_BYTES, ThreadError};
use crate::{paths, server};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ExitStatus {
    Success = 0,
    Failure = 1,
    /// Part of the job was not done.
    Incomplete = 2,
}

pub fn main() -> ExitCode {
    let args = Args::parse();
    console::set_color(args.color);
    // The system chooses the main thread's stack size, and on Windows it is small.
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run_command(&args));
    let result = (worker.map_err(|error| ThreadError(error.to_string()).into()))
        .and_then(|worker| worker.join().unwrap_or(Err(CliError::Panic)));
    ExitCode::from(result.unwrap_or_else(|error| {
        console::print_error(error);
        ExitStatus::Incomplete
    }) as u8)
}

fn run_command(args: &Args) -> Result<ExitStatus, CliError> {
    if args.list_rules {
        Stream::Stdout.print(list_rules)?;
    } else if let Some(selector) = args.explain {
        let pages: Vec<&str> = selector.rules.iter().map(Rule::get_page).collect();
        Stream::Stdout.print(|out| out.write_all(pages.join("\n").as_bytes()))?;
    } else if let Some(shell) = args.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Args::command(), "doclint", &mut script);
        Stream::Stdout.print(|out| out.write_all(&script))?;
    } else if args.man_page {
        Stream::Stdout.print(|out| clap_mangen::Man::new(Args::command()).render(out))?;
    } else if args.config_schema {
        Stream::Stdout.print(|out| {
            serde_json::to_writer_pretty(&mut *out, &Options::generate_schema())?;
            writeln!(out)
        })?;
    } else {
        let working_directory = std::env::current_dir().map_err(CliError::WorkingDirectory)?;
        let invocation = args.build_invocation(paths::resolve_links(&working_directory))?;
        if args.lsp {
            let was_shut_down = server::serve(invocation)?;
            return Ok(if was_shut_down { ExitStatus::Success } else { ExitStatus::Failure });
        }
        // The process is about to exit, so freeing the cached files would only take time.
        return check::run_check(args, &ManuallyDrop::new(Resolver::new(invocation)));
    }
    Ok(ExitStatus::Success)
}

fn list_rules(out: &mut impl Write) -> io::Result<()> {
    let width = Rule::ALL.iter().map(|rule| rule.get_name().len()).max().unwrap_or(0);
    Rule::ALL.iter().try_for_each(|rule| {
        let default = rule.get_default_severity().map_or("off", Severity::get_name);
        writeln!(out, "{rule:width$}  {default:7}  {}", rule.get_summary())
    })
}

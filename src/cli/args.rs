//! The flags, and their translation into configuration.

use std::path::PathBuf;

use clap::{ColorChoice, Parser, ValueHint};
use clap_complete::Shell;

use crate::selector::Selector;
use crate::workspace::config::{ConfigSource, GlobPattern, Invocation, Options, OutputFormat};

const EXAMPLES: &str = "\
Examples:
  doclint                                  Check the current directory
  doclint --fix sdk/                       Apply the safe fixes
  doclint --interactive sdk/               Review the other fixes one at a time
  doclint --new-from-rev origin/main       Fail only on what that revision lacks
  doclint --select go-fmt-artifact sdk/    Gate on one rule
  doclint --write-baseline baseline.json   Accept today's diagnostics, for --baseline

Exit status:
  0  No error is left
  1  Errors are left (with --strict, warnings too)
  2  Part of the job was not done";

/// Finds damaged or false Python docstrings, and repairs them in place
#[derive(Debug, Parser)]
#[command(name = "doclint", version, after_help = EXAMPLES, max_term_width = 100, args_override_self = true)]
pub struct Args {
    /// Files and directories to check, or `-` for standard input [default: .]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Apply safe fixes in place, then report what is left
    #[arg(long, help_heading = "Fixing", overrides_with = "no_fix")]
    fix: bool,
    /// Write nothing, even if the configuration says `fix = true`
    #[arg(long, help_heading = "Fixing")]
    no_fix: bool,
    /// With --fix or --diff: apply unsafe fixes too
    #[arg(long, help_heading = "Fixing", overrides_with = "no_unsafe_fixes")]
    unsafe_fixes: bool,
    #[arg(long, hide = true)]
    no_unsafe_fixes: bool,
    /// Print what --fix would do as a unified diff, and write nothing
    #[arg(long, help_heading = "Fixing", conflicts_with = "statistics")]
    pub diff: bool,
    /// Review fixes one at a time at a prompt, unsafe ones and their candidates included
    #[arg(long, help_heading = "Fixing", conflicts_with_all = ["diff", "add_ignore", "statistics", "write_baseline"])]
    pub interactive: bool,
    /// Insert suppression comments for the current diagnostics
    #[arg(long, help_heading = "Fixing", conflicts_with = "write_baseline")]
    pub add_ignore: bool,
    /// Never offer or apply the fixes of these rules
    #[arg(long, help_heading = "Fixing", value_name = "RULES", value_delimiter = ',')]
    unfixable: Option<Vec<Selector>>,

    /// Run only these: rule names, a family such as `ansible`, or `all`
    #[arg(long, help_heading = "Rules", value_name = "RULES", value_delimiter = ',')]
    select: Option<Vec<Selector>>,
    /// Run these as well
    #[arg(long, help_heading = "Rules", value_name = "RULES", value_delimiter = ',')]
    extend_select: Vec<Selector>,
    /// Do not run these
    #[arg(long, help_heading = "Rules", value_name = "RULES", value_delimiter = ',')]
    ignore: Vec<Selector>,
    /// Skip definitions whose name starts with an underscore, except dunder methods
    #[arg(long, help_heading = "Rules")]
    ignore_private: bool,
    /// Fail on warnings, and on Ansible modules that could not be evaluated, too
    #[arg(long, help_heading = "Rules", overrides_with = "no_strict")]
    strict: bool,
    #[arg(long, hide = true)]
    no_strict: bool,
    /// Another release of the same package, as a directory, wheel or sdist, to take intact text from
    #[arg(long, help_heading = "Rules", value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Another directory to search for ansible-core and collections (repeatable)
    #[arg(long, help_heading = "Rules", value_name = "DIR", value_hint = ValueHint::DirPath)]
    ansible_path: Option<Vec<PathBuf>>,

    /// Skip matching files and directories, in place of the configured `exclude`
    #[arg(long, help_heading = "Files", value_name = "GLOB")]
    exclude: Option<Vec<String>>,
    /// Skip these as well
    #[arg(long, help_heading = "Files", value_name = "GLOB")]
    extend_exclude: Vec<String>,
    /// Apply excludes to paths named on the command line too
    #[arg(long, help_heading = "Files", overrides_with = "no_force_exclude")]
    force_exclude: bool,
    #[arg(long, hide = true)]
    no_force_exclude: bool,
    /// Also check these non-Python files for damaged text (repeatable)
    #[arg(long, help_heading = "Files", value_name = "GLOB")]
    text: Option<Vec<GlobPattern>>,
    /// Skip named files that a directory search would not select, except Python scripts
    #[arg(long, help_heading = "Files")]
    pub ignore_unknown: bool,
    /// Read standard input as if it were this file
    #[arg(long, help_heading = "Files", value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,

    /// How to print diagnostics [default: full]
    #[arg(
        long,
        help_heading = "Output",
        value_name = "FORMAT",
        env = "DOCLINT_OUTPUT_FORMAT",
        hide_env_values = true
    )]
    output_format: Option<OutputFormat>,
    /// Print counts per rule in place of the diagnostics
    #[arg(long, help_heading = "Output")]
    pub statistics: bool,
    /// Print diagnostics and failures, but no summary or progress
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,
    /// Exit with 0 even if diagnostics are left; a failure still exits with 2
    #[arg(long, help_heading = "Output")]
    pub exit_zero: bool,
    /// When to use color; `auto` honors NO_COLOR
    #[arg(long, help_heading = "Output", value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Use this file in place of the nearest `doclint.toml` or `pyproject.toml`
    #[arg(long, help_heading = "Configuration", value_name = "FILE", conflicts_with = "isolated")]
    config: Option<PathBuf>,
    /// Read no configuration file
    #[arg(long, help_heading = "Configuration")]
    isolated: bool,

    /// Report only diagnostics that this git revision does not have
    #[arg(
        long,
        help_heading = "Existing diagnostics",
        value_name = "REV",
        conflicts_with = "write_baseline"
    )]
    pub new_from_rev: Option<String>,
    /// Hide the diagnostics recorded in this file
    #[arg(long, help_heading = "Existing diagnostics", value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Ignore the configured baseline
    #[arg(long, help_heading = "Existing diagnostics", overrides_with = "baseline")]
    no_baseline: bool,
    /// Remove the baseline's entries that no longer occur in the checked files; add none
    #[arg(long, help_heading = "Existing diagnostics", conflicts_with_all = ["diff", "no_baseline", "write_baseline"])]
    pub prune_baseline: bool,
    /// Record the current diagnostics in this file; the entries of other files stay
    #[arg(long, help_heading = "Existing diagnostics", value_name = "FILE", conflicts_with_all = ["diff", "statistics"])]
    pub write_baseline: Option<PathBuf>,

    /// List the files that would be checked
    #[arg(long, help_heading = "Other jobs", group = "job")]
    pub show_files: bool,
    /// List the rules
    #[arg(long, help_heading = "Other jobs", group = "job")]
    pub list_rules: bool,
    /// Print a rule's manual page
    #[arg(long, help_heading = "Other jobs", group = "job", value_name = "RULE")]
    pub explain: Option<Selector>,
    /// Print a completion script
    #[arg(long, help_heading = "Other jobs", group = "job", value_name = "SHELL")]
    pub completions: Option<Shell>,
    /// Print the manual page, in roff
    #[arg(long, help_heading = "Other jobs", group = "job")]
    pub man_page: bool,
    /// Print the JSON schema of the settings
    #[arg(long, help_heading = "Other jobs", group = "job")]
    pub config_schema: bool,
    /// Serve an editor over standard input and output
    #[arg(long, help_heading = "Other jobs", group = "job")]
    pub lsp: bool,
    /// Some editors append this to a language server's command
    #[arg(long, hide = true, requires = "lsp")]
    stdio: bool,

    /// Let tree-sitter read everything, to show that the fast path changes no diagnostic
    #[arg(long, hide = true)]
    no_shortcuts: bool,
}

impl Args {
    pub fn build_invocation(&self, working_directory: PathBuf) -> Result<Invocation, globset::Error> {
        let switch = |on: bool, off: bool| (on || off).then_some(on);
        let flags = Options {
            select: self.select.clone(),
            extend_select: self.extend_select.clone(),
            ignore: self.ignore.clone(),
            exclude: self.exclude.as_deref().map(parse_pattern_lists).transpose()?,
            extend_exclude: parse_pattern_lists(&self.extend_exclude)?,
            force_exclude: switch(self.force_exclude, self.no_force_exclude),
            text: self.text.clone(),
            reference: self.reference.clone(),
            ansible_path: self.ansible_path.clone(),
            baseline: self.baseline.clone(),
            strict: switch(self.strict, self.no_strict),
            fix: switch(self.fix, self.no_fix),
            unsafe_fixes: switch(self.unsafe_fixes, self.no_unsafe_fixes),
            unfixable: self.unfixable.clone(),
            ignore_private: self.ignore_private.then_some(true),
            output_format: self.output_format,
            ..Options::default()
        };
        let config_source = match &self.config {
            Some(path) => ConfigSource::File(path.clone()),
            None if self.isolated => ConfigSource::Isolated,
            None => ConfigSource::Nearest,
        };
        Ok(Invocation {
            working_directory,
            flags,
            config_source,
            no_baseline: self.no_baseline,
            no_shortcuts: self.no_shortcuts,
        })
    }

    /// A shell command that checks the same files with the same configuration, and writes nothing.
    pub fn format_rerun_command(&self) -> String {
        const MAX_PATHS: usize = 8;
        let path_options =
            [("--config", &self.config), ("--reference", &self.reference), ("--baseline", &self.baseline)];
        let path_options = (path_options.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?))))
            .chain(self.ansible_path.iter().flatten().map(|path| ("--ansible-path", path)));
        let options = (path_options.map(|(flag, path)| (flag, path.to_string_lossy())))
            .chain(self.text.iter().flatten().map(|pattern| ("--text", pattern.as_str().into())))
            .chain(self.exclude.iter().flatten().map(|pattern| ("--exclude", pattern.into())))
            .chain(self.extend_exclude.iter().map(|pattern| ("--extend-exclude", pattern.into())))
            .chain(self.new_from_rev.iter().map(|revision| ("--new-from-rev", revision.into())));
        let switches = [
            ("--isolated", self.isolated),
            ("--no-baseline", self.no_baseline),
            ("--ignore-private", self.ignore_private),
        ];
        // A hook passes too many paths to repeat.
        let paths = self.paths.iter().filter(|_| self.paths.len() <= MAX_PATHS && !self.ignore_unknown);
        let words = std::iter::once("doclint".to_owned())
            .chain(paths.map(|path| quote_for_shell(&path.to_string_lossy())))
            .chain(options.map(|(flag, value)| format!("{flag} {}", quote_for_shell(&value))))
            .chain(switches.into_iter().filter(|switch| switch.1).map(|(flag, _)| flag.into()));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Commas separate patterns, as in ruff, except in a value that contains `{a,b}`.
fn parse_pattern_lists(values: &[String]) -> Result<Vec<GlobPattern>, globset::Error> {
    let patterns = values.iter().flat_map(|value| {
        let is_list = !value.contains('{');
        value.split(move |character| is_list && character == ',')
    });
    patterns.map(str::parse).collect()
}

fn quote_for_shell(word: &str) -> String {
    let is_plain =
        word.chars().all(|character| character.is_alphanumeric() || "/._-+@,:".contains(character));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

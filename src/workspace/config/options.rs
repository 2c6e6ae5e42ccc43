//! The options of one source: a configuration file or the flags. The doc comments go into the JSON schema.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use regex::Regex;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::GlobPattern;
use crate::registry::Severity;
use crate::selector::Selector;
use crate::settings::Pattern;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum OutputFormat {
    #[default]
    Full,
    Concise,
    Json,
    Github,
    Gitlab,
    Sarif,
    Junit,
}

// `None` leaves an option to the source with lower precedence.
/// The keys of `doclint.toml`, or of `[tool.doclint]` in `pyproject.toml`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table of settings")]
#[schemars(title = "doclint")]
pub struct Options {
    /// Run only these rules.
    pub select: Option<Vec<Selector>>,
    /// Run these rules as well.
    pub extend_select: Vec<Selector>,
    /// Do not run these rules.
    pub ignore: Vec<Selector>,
    /// Rules to disable, by file pattern. A pattern that starts with `!` applies to all other files.
    pub per_file_ignores: BTreeMap<GlobPattern, Vec<Selector>>,
    /// The severity of a rule, a family or `all`.
    pub severity: BTreeMap<Selector, Level>,
    /// The project's own text rules, reported as `project-pattern`.
    pub patterns: Vec<PatternEntry>,
    /// Warnings, and Ansible modules that could not be evaluated, fail the run too.
    pub strict: Option<bool>,
    /// Skip definitions whose name starts with an underscore, except dunder methods.
    pub ignore_private: Option<bool>,
    /// Patterns of dotted names that exist although the code does not define them.
    pub ignore_references: Vec<GlobPattern>,
    /// Qualified names of decorators that keep the signature.
    pub signature_preserving_decorators: Vec<String>,
    /// Apply safe fixes.
    pub fix: Option<bool>,
    /// Apply unsafe fixes too.
    pub unsafe_fixes: Option<bool>,
    /// Rules whose fixes are never offered or applied.
    pub unfixable: Option<Vec<Selector>>,
    /// Rules whose unsafe fixes are treated as safe.
    pub extend_safe_fixes: Vec<Selector>,
    /// Rules whose safe fixes are treated as unsafe.
    pub extend_unsafe_fixes: Vec<Selector>,
    /// Patterns of files and directories to skip.
    pub exclude: Option<Vec<GlobPattern>>,
    /// More patterns to skip; `--exclude` does not replace these.
    pub extend_exclude: Vec<GlobPattern>,
    /// Apply the excludes to paths named on the command line too.
    pub force_exclude: Option<bool>,
    /// Patterns of non-Python files to check for damaged text.
    pub text: Option<Vec<GlobPattern>>,
    /// The roots of first-party packages, where they are not found without it.
    pub src: Vec<GlobPattern>,
    /// Another release of the package, to take intact text from.
    pub reference: Option<PathBuf>,
    /// More directories to search for ansible-core and collections.
    pub ansible_path: Option<Vec<PathBuf>>,
    /// A file of accepted diagnostics.
    pub baseline: Option<PathBuf>,
    /// The format of diagnostics.
    pub output_format: Option<OutputFormat>,
}

impl Options {
    pub fn generate_schema() -> Schema {
        SchemaSettings::draft07()
            .with_transform(RecursiveTransform(remove_null))
            .into_generator()
            .into_root_schema_for::<Self>()
    }
}

/// TOML has no null, so an editor must not offer it.
fn remove_null(schema: &mut Schema) {
    let is_null_type = |value: &Value| value == "null" || value["type"] == "null";
    for key in ["type", "anyOf"] {
        if let Some(Value::Array(alternatives)) = schema.get_mut(key) {
            alternatives.retain(|alternative| !is_null_type(alternative));
        }
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warning,
    Error,
}

impl From<Level> for Severity {
    fn from(level: Level) -> Self {
        match level {
            Level::Warning => Self::Warning,
            Level::Error => Self::Error,
        }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with a regex and a message")]
pub struct PatternEntry {
    /// A regular expression in the syntax of Rust's regex crate.
    #[serde(deserialize_with = "deserialize_regex")]
    #[schemars(with = "String")]
    regex: Regex,
    /// The diagnostic's message.
    message: String,
    /// The text of the fix, which may name groups as `$1` or `${name}`.
    replacement: Option<String>,
}

impl From<PatternEntry> for Pattern {
    fn from(PatternEntry { regex, message, replacement }: PatternEntry) -> Self {
        Self { regex, message, replacement }
    }
}

fn deserialize_regex<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    let regex = Regex::new(&String::deserialize(deserializer)?).map_err(|error| {
        // The lines before the last repeat the pattern, which the error's position already identifies.
        let text = error.to_string();
        let cause = text.lines().last().unwrap_or_default().trim_start_matches("error: ");
        de::Error::custom(format!("invalid regex: {cause}"))
    })?;
    if regex.is_match("") {
        return Err(de::Error::custom("the regex matches empty text, so it would match everywhere"));
    }
    Ok(regex)
}

/// Parses a string inside the deserializer, so that an error has the position of the string and not of
/// the enclosing array.
struct FromStrVisitor<T>(PhantomData<T>);

impl<T: FromStr<Err: Display>> de::Visitor<'_> for FromStrVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for GlobPattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FromStrVisitor(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(FromStrVisitor(PhantomData))
    }
}

impl JsonSchema for Selector {
    fn schema_name() -> Cow<'static, str> {
        "Selector".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<&str> = Self::list_names().chain(["ALL"]).collect();
        json_schema!({ "type": "string", "enum": names })
    }
}

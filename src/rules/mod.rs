//! The rules. Each reads models and returns diagnostics; none opens a file or prints.

pub mod ansible;
mod choices;
mod code_words;
mod context;
mod examples;
mod field_description;
mod generator;
mod markup;
mod references;
mod signature;
pub mod text;

use enumset::EnumSet;

pub use self::context::{Context, TextContext};
use crate::diagnostic::Diagnostic;
use crate::registry::{Group, Rule};

/// Runs each group that has an enabled rule. The linter drops the diagnostics of disabled rules.
pub fn check(context: &Context<'_>) -> Vec<Diagnostic> {
    let groups: EnumSet<Group> = context.settings.rules.iter().map(Rule::get_group).collect();
    let mut diagnostics = Vec::new();
    for group in groups {
        match group {
            Group::Text => text::check(&context.to_text_context(), &mut diagnostics),
            Group::Generator => generator::check(&context.to_text_context(), &mut diagnostics),
            Group::Choices => choices::check(context, &mut diagnostics),
            Group::Signature => signature::check(context, &mut diagnostics),
            Group::Markup => markup::check(context, &mut diagnostics),
            Group::References => references::check(context, &mut diagnostics),
            Group::Examples => examples::check(context, &mut diagnostics),
            Group::Ansible | Group::Linter => {}
        }
    }
    // It also keeps the other groups' fixes from breaking a module's YAML, so it always runs.
    ansible::check(context, &mut diagnostics);
    diagnostics
}

/// Runs the rules that need no Python.
pub fn check_text(context: &TextContext<'_, '_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    text::check(context, &mut diagnostics);
    generator::check(context, &mut diagnostics);
    diagnostics
}

//! Docstrings against signatures and bodies.

mod attributes;
mod defaults;
mod exceptions;
mod fix_safety;
mod forwarding;
mod parameters;
mod results;
mod types;

use doclint::registry::Group;

use crate::support::TestLinter;

const NONE: [&str; 0] = [];

/// A linter with the signature rules that are on by default.
fn create_linter() -> TestLinter {
    let mut linter = TestLinter::with_defaults();
    linter.settings.rules =
        linter.settings.rules.iter().filter(|rule| rule.get_group() == Group::Signature).collect();
    linter
}

fn collect_messages(text: &str) -> Vec<String> {
    create_linter().collect_messages(text)
}

/// A function or a class, whose docstring has a summary and then `sections`.
fn create_definition(header: &str, sections: &str, body: &str) -> String {
    let indent = |text: &str| text.replace('\n', "\n    ").replace("\n    \n", "\n\n");
    format!("{header}:\n    \"\"\"Do.\n\n    {}\n    \"\"\"\n    {}\n", indent(sections), indent(body))
}

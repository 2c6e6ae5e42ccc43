//! `ansible-invalid-yaml`

use super::plugin::Plugin;
use super::report::format_name;
use crate::ansible::{Block, EXAMPLES};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::source::Span;

pub fn check(plugin: &Plugin<'_>, diagnostics: &mut Vec<Diagnostic>) {
    // The examples of other plugins may be INI, or several files in a row.
    let is_yaml = |block: &&Block<'_>| block.name != Some(EXAMPLES) || plugin.is_module();
    for block in plugin.docs.blocks.iter().filter(is_yaml) {
        let name = block.name.unwrap_or("The file");
        let create_diagnostic = |span, message: String| {
            Diagnostic::new(Rule::AnsibleInvalidYaml, block.map_to_file(span), message)
                .with_subject(block.name.unwrap_or_default())
        };
        let stream = match block.parse() {
            Ok(stream) => stream,
            Err(error) => {
                diagnostics.push(create_diagnostic(
                    get_rest_of_line(block.get_text(), error.get_offset()),
                    format!("{name} {error}"),
                ));
                continue;
            }
        };
        for (key, earlier) in &stream.repeated_keys {
            let message = format!(
                "{name} repeats the key `{}`, and only the last counts",
                format_name(key.get_text().unwrap_or_default())
            );
            diagnostics.push(create_diagnostic(key.span, message).with_related(
                plugin.source,
                block.map_to_file(*earlier),
                "this value is overwritten",
            ));
        }
        if let Some(second) = stream.documents.get(1).filter(|_| block.name != Some(EXAMPLES)) {
            let message = format!("{name} holds more than one YAML document");
            diagnostics
                .push(create_diagnostic(get_rest_of_line(block.get_text(), second.span.start()), message));
        }
    }
}

/// An error at the very end of the text is shown on the last line that has any.
fn get_rest_of_line(text: &str, offset: usize) -> Span {
    let text = text.trim_end();
    let offset = offset.min(text.len());
    Span::new(offset, text[offset..].find('\n').map_or(text.len(), |length| offset + length))
}

//! The objects that Sphinx directives define, in a documentation source or a docstring.

use crate::docstring::lines::{Line, Lines};
use crate::docstring::markup::Directive;

/// Bounds the length of a qualified name, which repeats the names of its parents.
const MAX_PARENT_BYTES: usize = 512;

/// The dotted name of each object that a directive of the Python domain or of autodoc describes.
pub fn collect_directive_objects(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut module = "";
    // The indentation and the qualified name of each enclosing class.
    let mut classes: Vec<(usize, String)> = Vec::new();
    for line in Lines::new(text) {
        let Some((directive, argument)) = parse_directive(text, &line) else { continue };
        let signature = argument.trim_start_matches("async ");
        let name = signature.split(['(', '[', ' ', ':']).next().unwrap_or_default();
        let directive = directive.trim_start_matches("py:").trim_start_matches("auto");
        // The indentation of MyST fences says nothing, so there a class lasts until the next one.
        let is_member =
            !line.text.starts_with('.') && matches!(directive, "method" | "attribute" | "property");
        while !is_member && classes.pop_if(|(indent, _)| *indent >= line.indent).is_some() {}
        let parent = classes.last().map_or(module, |(_, class)| class);
        if parent.len() > MAX_PARENT_BYTES && !directive.ends_with("module") {
            continue;
        }
        let qualify = || if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") };
        match directive {
            "currentmodule" => module = if name == "None" { "" } else { name },
            "module" => {
                module = name;
                names.push(name.to_owned());
            }
            "class" | "exception" | "interface" => {
                let class = qualify();
                names.push(class.clone());
                classes.push((line.indent, class));
            }
            "function" | "method" | "classmethod" | "staticmethod" | "attribute" | "property" | "data"
            | "decorator" | "decoratormethod" | "type" => names.push(qualify()),
            _ => {}
        }
    }
    names
}

/// The name and the argument of `.. name:: argument`, or of MyST's fence with `{name} argument`.
fn parse_directive<'a>(text: &'a str, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    if line.text.starts_with("..") {
        return Directive::parse(text, line)
            .map(|directive| (&text[directive.name], &text[directive.argument]));
    }
    let info = line.text.strip_prefix("```").or_else(|| line.text.strip_prefix(":::"))?;
    let (name, argument) = info.trim_start_matches(['`', ':']).strip_prefix('{')?.split_once('}')?;
    Some((name, argument.trim_start()))
}

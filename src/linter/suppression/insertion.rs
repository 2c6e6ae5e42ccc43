//! Creates the suppression comments of `--add-ignore` and `--interactive`.

use super::DIRECTIVE_PREFIX;
use crate::diagnostic::{Diagnostic, Fix, FixScope};
use crate::linter::LintResult;
use crate::registry::{Group, Rule, RuleSet};
use crate::source::{Edit, Span};
use crate::syntax::{DefinitionId, ParsedModule, Region};

/// A fix that suppresses `diagnostics`, which belong to `result`. `None` if no comment can suppress any.
pub fn create_suppression_fix<'a>(
    result: &LintResult,
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> Option<Fix> {
    let module = result.get_module()?;
    let mut anchors: Vec<(usize, Rule)> = (diagnostics.into_iter())
        .filter(|diagnostic| diagnostic.rule.get_group() != Group::Linter)
        .map(|diagnostic| (find_anchor(&module, diagnostic.span.start()), diagnostic.rule))
        .collect();
    anchors.sort_unstable();
    let mut rules_by_line_end: Vec<(usize, RuleSet)> = Vec::new();
    for (offset, rule) in anchors {
        match rules_by_line_end.last_mut() {
            Some((line_end, rules)) if offset <= *line_end => *rules |= rule,
            _ => rules_by_line_end.push((find_comment_position(&module, offset), rule.into())),
        }
    }
    let edits =
        rules_by_line_end.into_iter().filter_map(|(line_end, rules)| create_edit(&module, line_end, rules));
    let edits: Vec<Edit> = edits.filter(|edit| result.source.can_store(edit)).collect();
    (!edits.is_empty())
        .then(|| Fix::new_safe("Add a suppression comment", edits).with_scope(FixScope::Comments))
}

/// A comment on a header would cover the whole body. After the docstring it covers only both of them.
fn find_anchor(module: &ParsedModule, offset: usize) -> usize {
    let id = module.find_definition_around(offset);
    let is_in_header = || module.get_statements()[module[id].statement].span.contains(Span::empty(offset));
    let docstring = module[id].docstring.filter(|_| id != DefinitionId::MODULE && is_in_header());
    docstring.map_or(offset, Span::end)
}

/// The first line end at or after `offset` that is neither inside a string nor after a continuation backslash.
fn find_comment_position(module: &ParsedModule, mut offset: usize) -> usize {
    let (source, text) = (module.get_source(), module.get_text());
    loop {
        let line_end = source.find_line_span(offset).end();
        let is_continued =
            text[..line_end].ends_with('\\') && module.classify_offset(line_end - 1) == Region::Code;
        offset = match module.classify_offset(line_end) {
            Region::Docstring(token) | Region::RuntimeString(token) => token.end(),
            _ if is_continued && line_end < text.len() => line_end + 1,
            _ => return line_end,
        };
    }
}

/// Extends the list of an `ignore[...]` comment at `line_end`, or appends a new directive.
fn create_edit(module: &ParsedModule, line_end: usize, rules: RuleSet) -> Option<Edit> {
    let names = rules.iter().map(|rule| rule.get_name()).collect::<Vec<_>>().join(", ");
    let directive_start = format!("# {DIRECTIVE_PREFIX} ignore[");
    if let Region::Comment(comment) = module.classify_offset(line_end.saturating_sub(1)) {
        if module[comment].starts_with("#!") {
            return None;
        }
        if let Some(start) =
            module[comment].find(&directive_start).map(|offset| offset + directive_start.len())
        {
            return Some(Edit::new(Span::empty(comment.start() + start), names + ", "));
        }
    }
    Some(Edit::new(Span::empty(line_end), format!("  {directive_start}{names}]")))
}

//! `# doclint: ignore[...]` and `# doclint: ignore-file[...]` comments, and the report of unused ones.

mod insertion;

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

pub use insertion::create_suppression_fix;

use crate::diagnostic::Diagnostic;
use crate::registry::{Input, Rule, RuleSet};
use crate::selector::{Selector, UnknownNameError};
use crate::settings::Settings;
use crate::source::Span;
use crate::syntax::{DefinitionId, ParsedModule, StatementId, StatementKind};

const DIRECTIVE_PREFIX: &str = "doclint:";

/// One name in a comment's brackets, or a whole comment that has none.
struct Suppression {
    name_span: Span,
    rules: RuleSet,
    scope: Span,
}

/// Drops the diagnostics that a comment or `ignore-private` suppresses, and reports unused comments.
pub fn apply(module: &ParsedModule, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) {
    apply_comments(module, settings, diagnostics);
    if settings.ignore_private {
        diagnostics.retain(|diagnostic| !is_in_private_definition(module, diagnostic.span));
    }
}

/// A private name starts with `_` and is not a dunder. Everything inside a private class is private.
fn is_in_private_definition(module: &ParsedModule, span: Span) -> bool {
    let innermost = module.find_definition_around(span.start());
    let ancestors = std::iter::successors(Some(innermost), |&id| Some(module[id].parent));
    ancestors.take_while(|&id| id != DefinitionId::MODULE).any(|id| {
        let name = module.get_name(id);
        let is_dunder = name.starts_with("__") && name.ends_with("__");
        name.starts_with('_') && !is_dunder && span.start() <= get_definition_span(module, id).end()
    })
}

fn apply_comments(module: &ParsedModule, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) {
    static FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(DIRECTIVE_PREFIX));
    let mut suppressions = Vec::new();
    let mut comment_errors = Vec::new();
    for &comment in
        module.get_comments().iter().filter(|&&comment| FINDER.find(module[comment].as_bytes()).is_some())
    {
        parse_comment(module, comment, &mut suppressions, &mut comment_errors);
    }
    if suppressions.is_empty() && comment_errors.is_empty() {
        return;
    }
    let is_used = filter_covered(module, &suppressions, diagnostics);
    if !settings.rules.contains(Rule::UnusedSuppression) {
        return;
    }
    for (suppression, _) in suppressions.iter().zip(is_used).filter(|&(_, is_used)| !is_used) {
        if were_rules_checked(suppression.rules, settings) {
            let message = format!("`{}` suppresses nothing here", &module[suppression.name_span]);
            comment_errors
                .push(create_diagnostic(module, suppression.name_span, message).with_help("Remove it."));
        }
    }
    // Only its own name suppresses this rule; a bare `ignore` would always suppress its own report.
    suppressions.retain(|suppression| suppression.rules == RuleSet::only(Rule::UnusedSuppression));
    filter_covered(module, &suppressions, &mut comment_errors);
    diagnostics.append(&mut comment_errors);
}

/// A run without a rule cannot tell whether its suppression is needed.
fn were_rules_checked(rules: RuleSet, settings: &Settings) -> bool {
    let default_rules: RuleSet = rules.iter().filter(|rule| rule.get_default_severity().is_some()).collect();
    let needed = if default_rules.is_empty() { rules } else { default_rules };
    rules != RuleSet::only(Rule::UnusedSuppression) && needed.difference(settings.rules).is_empty()
}

fn create_diagnostic(module: &ParsedModule, span: Span, message: String) -> Diagnostic {
    let subject = module.get_qualified_name(module.find_definition_around(span.start()));
    Diagnostic::new(Rule::UnusedSuppression, span, message).with_subject(subject)
}

/// A directive follows a `#`, so it may share its comment with other tools' directives.
fn parse_comment(
    module: &ParsedModule,
    comment: Span,
    suppressions: &mut Vec<Suppression>,
    comment_errors: &mut Vec<Diagnostic>,
) {
    let text = &module[comment];
    let span_of = |part: &str| {
        let start = comment.start() + (part.as_ptr().addr() - text.as_ptr().addr());
        Span::new(start, start + part.len())
    };
    let local_scope = std::cell::LazyCell::new(|| compute_scope(module, comment));
    for directive in text.split('#').filter_map(|part| part.trim_start().strip_prefix(DIRECTIVE_PREFIX)) {
        let directive = directive.trim();
        let (verb, rest) = directive.split_at(directive.find([' ', '\t', '[']).unwrap_or(directive.len()));
        let list = rest.trim_start().strip_prefix('[');
        let scope = match verb {
            "ignore" => *local_scope,
            "ignore-file" => Span::new(0, module.get_text().len()),
            // Any other word with no list after it is prose about doclint.
            _ if list.is_none() && !verb.starts_with("ignore") => continue,
            _ => {
                comment_errors.push(create_diagnostic(
                    module,
                    span_of(verb),
                    UnknownNameError::new("directive", verb, ["ignore", "ignore-file"]).to_string(),
                ));
                continue;
            }
        };
        match list.map(|list| list.split_once(']')) {
            None if rest.is_empty() || rest.trim_start().starts_with('-') => {
                let rules = Rule::ALL.iter().copied().collect();
                suppressions.push(Suppression { name_span: span_of(verb), rules, scope });
            }
            Some(Some((names, _))) if !names.trim().is_empty() => {
                for name in names.split(',').map(str::trim).filter(|name| !name.is_empty()) {
                    match name.parse::<Selector>() {
                        Ok(Selector { rules, .. }) => {
                            suppressions.push(Suppression { name_span: span_of(name), rules, scope })
                        }
                        Err(error) => {
                            comment_errors.push(create_diagnostic(module, span_of(name), error.to_string()))
                        }
                    }
                }
            }
            _ => comment_errors.push(create_diagnostic(
                module,
                span_of(directive),
                format!("expected `{verb}[rule, ...]`"),
            )),
        }
    }
}

/// What an `ignore` covers: its line, or the next if it is on its own line, and what that line belongs to.
fn compute_scope(module: &ParsedModule, comment: Span) -> Span {
    let source = module.get_source();
    let number = source.find_line_number(comment.start());
    let own_line = source.get_line_span(number);
    let is_own_line = module.get_text()[own_line.start()..comment.start()].trim().is_empty();
    let line = source.get_line_span((number + usize::from(is_own_line)).min(source.count_lines()));
    let join = |a: Span, b: Span| Span::new(a.start().min(b.start()), a.end().max(b.end()));
    let mut scope = join(own_line, line);

    let statements = module.get_statements();
    let first = statements.partition_point(|statement| statement.span.end() <= line.start());
    for id in (first..statements.len()).take_while(|&id| statements[id].span.start() <= line.end()) {
        let span = statements[id].span;
        if let Some(definition) = find_introduced_definition(module, id) {
            scope = join(scope, get_definition_span(module, definition));
        } else if span.start() >= line.start() || span.end() <= line.end() {
            scope = join(scope, span);
            // Some diagnostics about a docstring point at the signature.
            let owner = module.find_definition_around(span.start());
            if owner != DefinitionId::MODULE && module[owner].docstring == Some(span) {
                scope = join(scope, statements[module[owner].statement].span);
            }
        }
    }
    // In the middle of a long statement, only the strings that reach this line.
    let strings = module.get_strings();
    let later_strings = &strings[strings.partition_point(|string| string.end() <= line.start())..];
    later_strings
        .iter()
        .take_while(|string| string.start() <= line.end())
        .fold(scope, |scope, &string| join(scope, string))
}

/// The definition that this statement is the header or a decorator of.
fn find_introduced_definition(module: &ParsedModule, statement: StatementId) -> Option<DefinitionId> {
    const MAX_DECORATORS: usize = 64;
    let mut following = module.get_statements()[statement..].iter().take(MAX_DECORATORS);
    module.find_definition_at(statement + following.position(|next| next.kind != StatementKind::Decorator)?)
}

fn get_definition_span(module: &ParsedModule, id: DefinitionId) -> Span {
    let statements = module.get_statements();
    let header = statements[module[id].statement].span;
    let last = module.get_body_range(id).last().map(|last| statements[last].span);
    header.extend_to(last.or(module[id].docstring).unwrap_or(header))
}

/// Drops the diagnostics that are covered, and returns which suppressions covered any.
fn filter_covered(
    module: &ParsedModule,
    suppressions: &[Suppression],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<bool> {
    // A diagnostic about two conflicting locations may be suppressed at either.
    let mut locations: Vec<(Rule, usize, usize)> = Vec::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let related = diagnostic.related.iter().filter(|related| {
            diagnostic.rule.get_input() != Input::Text && Arc::ptr_eq(&related.source, module.get_source())
        });
        let spans = related.map(|related| related.span).chain([diagnostic.span]);
        locations.extend(spans.map(|span| (diagnostic.rule, span.start(), index)));
    }
    locations.sort_unstable();

    // Each suppression marks only where its run of locations starts and ends, which keeps this linear.
    let mut steps = vec![0isize; locations.len() + 1];
    let mut mark = |rule, scope: Span| {
        let start = locations.partition_point(|location| (location.0, location.1) < (rule, scope.start()));
        let end = locations.partition_point(|location| (location.0, location.1) <= (rule, scope.end()));
        steps[start] += 1;
        steps[end] -= 1;
        end - start
    };
    let is_used = (suppressions.iter())
        .map(|Suppression { rules, scope, .. }| {
            rules.iter().map(|rule| mark(rule, *scope)).sum::<usize>() > 0
        })
        .collect();
    let mut is_hidden = vec![false; diagnostics.len()];
    let mut depth = 0;
    for (&(_, _, index), step) in locations.iter().zip(steps) {
        depth += step;
        is_hidden[index] |= depth > 0;
    }
    let mut flags = is_hidden.into_iter();
    diagnostics.retain(|_| flags.next() == Some(false));
    is_used
}

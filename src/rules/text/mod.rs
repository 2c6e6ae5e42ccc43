//! Rules that search the source text for damage, and parse a file only if it has a match.

mod built_in;
mod go_fmt_artifact;
mod mojibake;
mod patterns;
mod stripped_regex;

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use self::mojibake::{MatchContext, MojibakeRisk};
use self::patterns::{PatternMatch, find_built_in_matches, find_matches};
use super::TextContext;
use crate::diagnostic::{Diagnostic, Fix};
use crate::document::{RegionKind, find_regions_containing};
use crate::go_fmt;
use crate::intact_regex::IntactRegexIndex;
use crate::registry::{Rule, RuleSet};
use crate::settings::{Pattern, Settings};
use crate::source::{DecodedText, Edit, Span};

pub fn check(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let rules = context.settings.rules;
    if rules.contains(Rule::GoFmtArtifact) {
        go_fmt_artifact::check(context, diagnostics);
    }
    let text = context.document.get_source().get_text();
    check_built_in_patterns(
        context,
        &DecodedText::new_verbatim(text, Span::new(0, text.len())),
        rules,
        diagnostics,
    );
    if context.python.is_none() && rules.contains(Rule::Mojibake) && mojibake::may_be_escaped(text) {
        check_escaped_mojibake(context, diagnostics);
    }
    for pattern in context.settings.patterns.iter().filter(|_| rules.contains(Rule::ProjectPattern)) {
        check_project_pattern(context, pattern, diagnostics);
    }
}

/// If not, [`check`] reports nothing without a reference, and the file need not be parsed.
pub fn may_match(text: &str, settings: &Settings) -> bool {
    let rules = settings.rules;
    rules.contains(Rule::GoFmtArtifact) && go_fmt::find_artifacts(text).next().is_some()
        || rules.contains(Rule::ProjectPattern)
            && settings.patterns.iter().any(|pattern| pattern.regex.is_match(text))
        || !find_built_in_matches(text, rules, |_| true).is_empty()
}

/// In Python only documentation is reported. In other files, a match elsewhere is reported with no fix.
fn create_diagnostic(
    context: &TextContext<'_, '_>,
    rule: Rule,
    span: Span,
    message: String,
) -> Option<Diagnostic> {
    let document = context.document;
    let is_reported = context.python.is_none()
        || context.is_documentation(document.find_region(span.start())) && !document.is_entry_name(span);
    is_reported.then(|| Diagnostic::new(rule, span, message).with_subject(document.get_subject(span.start())))
}

/// A JSON writer may escape every character outside ASCII, as in `caf\u00c3\u00a9`.
fn check_escaped_mojibake(context: &TextContext<'_, '_>, diagnostics: &mut Vec<Diagnostic>) {
    let text = context.document.get_source().get_text();
    for region in find_regions_containing(context.document, b'\\') {
        // Any other region is searched in the source text.
        if region.span.slice_text(text).is_ascii() {
            check_built_in_patterns(
                context,
                &context.document.decode_region(region),
                Rule::Mojibake.into(),
                diagnostics,
            );
        }
    }
}

/// `decoded` is the source text, or one region of it.
fn check_built_in_patterns(
    context: &TextContext<'_, '_>,
    decoded: &DecodedText<'_>,
    rules: RuleSet,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let document = context.document;
    let text = decoded.get_text();
    let get_kind = |offset| document.find_region(decoded.to_source(offset..offset).start()).kind;
    let matches = find_built_in_matches(text, rules, |offset| get_kind(offset) == RegionKind::Docstring);
    let runtime_texts = LazyCell::new(|| {
        let spans = matches.iter().map(|found| found.span);
        let is_in_code =
            |span: &Span| matches!(get_kind(span.start()), RegionKind::RuntimeString | RegionKind::Code);
        spans.filter(is_in_code).map(|span| span.slice_text(text)).collect::<FxHashSet<_>>()
    });
    let own_regexes = LazyCell::new(|| IntactRegexIndex::from_bytes(text.as_bytes()));
    for &PatternMatch { pattern, span } in matches.iter().filter(|found| !found.is_example(text)) {
        let message = pattern.message.replace("{}", span.slice_text(text));
        let source_span = decoded.to_source(span.range());
        let Some(mut diagnostic) = create_diagnostic(context, pattern.rule, source_span, message) else {
            continue;
        };
        if pattern.rule == Rule::StrippedRegex {
            let mut fixes = stripped_regex::create_fixes(context, &own_regexes, source_span).into_iter();
            (diagnostic.fix, diagnostic.alternatives) = (fixes.next(), fixes.collect());
        } else if pattern.rule == Rule::Mojibake
            && let Some(repaired) = mojibake::decode_again(text, span)
        {
            let match_context = MatchContext::new(text, span);
            if match_context.shows_repaired_word(&repaired) {
                continue;
            }
            let risk = runtime_texts.contains(span.slice_text(text)).then_some(MojibakeRisk::InRuntimeString);
            let risk = risk.or_else(|| match_context.find_risk(&repaired));
            diagnostic.fix = document
                .encode_edit(source_span, &repaired)
                .map(|edit| Fix::new(format!("Replace with `{repaired}`"), risk, [edit]));
        }
        diagnostics.push(diagnostic);
    }
}

/// The regex matches source text, so its groups are copied as they are and only the template is escaped.
fn check_project_pattern(
    context: &TextContext<'_, '_>,
    pattern: &Pattern,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let text = context.document.get_source().get_text();
    for (span, captures) in find_matches(&pattern.regex, text, Span::new(0, text.len())) {
        let Some(diagnostic) =
            create_diagnostic(context, Rule::ProjectPattern, span, pattern.message.clone())
        else {
            continue;
        };
        let fix = pattern.replacement.as_ref().and_then(|template| {
            let mut replacement = String::new();
            captures.expand(&context.document.escape_text(span.start(), template), &mut replacement);
            let title = format!("Replace with `{replacement}`");
            (replacement != span.slice_text(text))
                .then(|| Fix::new_safe(title, [Edit::new(span, replacement)]))
        });
        diagnostics.push(diagnostic.with_fix(fix));
    }
}

/// Whether an odd number of backtick runs precedes `offset` on its line.
fn is_in_code_span(text: &str, offset: usize) -> bool {
    const MAX_LINE_BYTES: usize = 1024;
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_LINE_BYTES))..offset];
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.split(|character| character != '`').filter(|run| !run.is_empty()).count() % 2 == 1
}

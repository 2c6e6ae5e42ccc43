//! `stripped-regex`: the intact expressions that the package or the reference has.

use std::cmp::Reverse;

use crate::diagnostic::{Fix, define_unsafe_reasons};
use crate::intact_regex::IntactRegexIndex;
use crate::rules::TextContext;
use crate::source::Span;

const MAX_CANDIDATES: usize = 4;

define_unsafe_reasons! {
    enum RegexRisk { OtherGroup => "the removed group may differ from that of the intact expression", }
}

/// The fixes for the stripped regex at `span`, the most likely first.
/// `own_regexes` are those of the checked text.
pub(super) fn create_fixes(
    context: &TextContext<'_, '_>,
    own_regexes: &IntactRegexIndex,
    span: Span,
) -> Vec<Fix> {
    let source = context.document.get_source();
    let indexes = [
        context.project.get_reference().map(|reference| reference.get_intact_regexes()),
        Some(own_regexes),
        context.python.map(|python| &python.semantic.get_package_text(source.get_path()).intact_regexes),
        context.project.get_checked_files().map(|files| files.get_intact_regexes()),
    ];
    let mut ranked: Vec<_> = indexes
        .into_iter()
        .flatten()
        .flat_map(|index| index.find_expressions(source.get_text(), span))
        .collect();
    ranked.sort_by_key(|&(rank, _)| Reverse(rank));
    let expressions: indexmap::IndexSet<&str> =
        ranked.into_iter().map(|(_, expression)| expression).collect();
    let create_fix = |expression: &str| {
        let edit = context.document.encode_edit(span, expression)?;
        Some(Fix::new_unsafe(format!("Restore `{expression}`"), RegexRisk::OtherGroup, [edit]))
    };
    expressions.into_iter().filter_map(create_fix).take(MAX_CANDIDATES).collect()
}

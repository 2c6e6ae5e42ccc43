//! The rules for `RETURN`: `ansible-return-type` and `ansible-return-sample`.

mod mirror;
mod sample;
mod twin;

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::plugin::Plugin;
use super::report::{ProposedFix, Report, UnsafeReason};
use crate::ansible::{DOCUMENTATION, EntryRef, RETURN, Spec};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::source::Span;
use crate::yaml::Node;

pub fn check(plugin: &Plugin<'_>, spec: Option<&Spec>, diagnostics: &mut Vec<Diagnostic>) {
    let Some(returns) = plugin.docs.get_section(RETURN) else { return };
    let mut checker = ReturnChecker {
        plugin,
        report: Report::new(returns.block),
        reported_entries: FxHashSet::default(),
        uses_complex: OnceCell::new(),
    };
    if plugin.is_enabled(Rule::AnsibleReturnType) && plugin.is_module() {
        if let Some(documentation) = plugin.docs.get_section(DOCUMENTATION) {
            checker.check_mirrors(returns.root, documentation, spec);
        }
        checker.check_twin(returns.root);
    }
    if plugin.is_enabled(Rule::AnsibleReturnSample) {
        checker.check_samples(None, returns.root);
    }
    checker.report.finish(diagnostics);
}

struct ReturnChecker<'d> {
    plugin: &'d Plugin<'d>,
    report: Report<'d>,
    /// The `type` keys that have a diagnostic.
    reported_entries: FxHashSet<Span>,
    uses_complex: OnceCell<bool>,
}

impl<'d> ReturnChecker<'d> {
    /// Reports `diagnostic` at `type_entry`, unless an earlier check has.
    fn report_type(
        &mut self,
        type_entry: EntryRef<'d>,
        diagnostic: Diagnostic,
        expected: &str,
        unsafe_reason: Option<UnsafeReason>,
    ) {
        if !self.reported_entries.insert(type_entry.get_entry().key.span) {
            return;
        }
        let entry = type_entry.mapping;
        // A value with `contains` is a `dict` or a `list` in some files, and `complex` in others.
        let is_complex = has_contains(entry) && matches!(expected, "dict" | "list") && self.uses_complex();
        let keeps_elements = expected != "list" && entry.get("elements").is_some();
        let unsafe_reason = unsafe_reason.or(keeps_elements.then_some(UnsafeReason::ReturnHasElements));
        let expected = if is_complex { "complex" } else { expected };
        self.report
            .add(diagnostic, Some(ProposedFix::replace_value(type_entry, expected.into(), unsafe_reason)));
    }

    fn uses_complex(&self) -> bool {
        *self.uses_complex.get_or_init(|| self.report.block.get_text().contains("type: complex"))
    }
}

fn has_contains(entry: &Node) -> bool {
    entry.get("contains").is_some_and(|contains| !contains.get_entries().is_empty())
}

/// The name of a type in `RETURN`, with the synonyms of other plugins and of old releases unified.
fn normalize_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "str" | "string" | "path" => "str",
        "bool" | "boolean" => "bool",
        "int" | "integer" => "int",
        "float" => "float",
        "list" => "list",
        "dict" | "dictionary" => "dict",
        "complex" => "complex",
        _ => return None,
    })
}

/// Whether two normalized types can describe one value.
fn is_compatible(left: &str, right: &str) -> bool {
    left == right || matches!((left, right), ("complex", "list" | "dict") | ("list" | "dict", "complex"))
}

/// Whether the description of `entry` is the start of that of `original`, which may continue with how
/// to pass a value.
fn copies_description(entry: &Node, original: &Node) -> bool {
    fn iter_paragraphs(entry: &Node) -> impl Iterator<Item = Option<&str>> {
        entry.get("description").map_or(&[][..], Node::get_items).iter().map(Node::get_text)
    }
    let paragraph_count = iter_paragraphs(entry).count();
    paragraph_count > 0 && iter_paragraphs(entry).eq(iter_paragraphs(original).take(paragraph_count))
}

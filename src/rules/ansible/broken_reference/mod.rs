//! `ansible-broken-reference`

mod member;

use std::cell::OnceCell;

use self::member::NestedPaths;
use super::plugin::{Interface, Plugin};
use super::report::{Report, find_suggestion, format_name, format_suggestion};
use crate::ansible::{
    Block, DOCUMENTATION, EXAMPLES, FragmentReference, FragmentSource, MarkupKind, MarkupReference,
    ModuleInterface, OptionLevel, PluginLookup, RETURN, Section, collect_fragment_references, find_plugin,
    iter_markup_references,
};
use crate::diagnostic::{Confidence, Diagnostic};
use crate::registry::Rule;
use crate::source::Span;
use crate::yaml::Node;

/// The keys whose strings are rendered as markup.
const MARKUP_KEYS: [&str; 9] = [
    "description",
    "short_description",
    "notes",
    "requirements",
    "returned",
    "details",
    "why",
    "alternative",
    "alternatives",
];

/// `options` is `None` for a doc fragment, whose `O()` and `RV()` refer to the plugin that extends it.
pub fn check(
    plugin: &Plugin<'_>,
    options: Option<(&OptionLevel<'_>, Interface<'_>)>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if !plugin.is_enabled(Rule::AnsibleBrokenReference) {
        return;
    }
    for block in plugin.docs.blocks.iter().filter(|block| block.name != Some(EXAMPLES)) {
        let checker = ReferenceChecker {
            plugin,
            report: Report::new(block),
            options,
            option_paths: OnceCell::new(),
            return_paths: OnceCell::new(),
        };
        for reference in iter_markup_references(block.get_text()) {
            let diagnostic = checker.check_markup(reference);
            diagnostics.extend(diagnostic.filter(|_| is_in_markup(block, reference.span)));
        }
        let root = block.get_documents().first();
        let documentation =
            if block.name.is_some() { root } else { root.and_then(|root| root.get(DOCUMENTATION)) };
        let see_also =
            documentation.filter(|_| block.name != Some(RETURN)).and_then(|root| root.get("seealso"));
        diagnostics.extend(
            see_also.into_iter().flat_map(Node::get_items).filter_map(|entry| checker.check_see_also(entry)),
        );
    }
    if let Some(returns) = plugin.docs.get_section(RETURN) {
        let fragments = collect_fragment_references(returns.root, RETURN, plugin.search_paths, plugin.cache);
        check_fragments(plugin, returns, &fragments, diagnostics);
    }
}

pub fn check_fragments(
    plugin: &Plugin<'_>,
    section: Section<'_>,
    fragments: &[FragmentReference<'_>],
    diagnostics: &mut Vec<Diagnostic>,
) {
    for &FragmentReference { name, node, ref source } in
        fragments.iter().filter(|_| plugin.is_enabled(Rule::AnsibleBrokenReference))
    {
        let (suggestion, ending) = match source {
            FragmentSource::Missing { collection, candidates } => {
                let short_name =
                    name.strip_prefix(collection.as_str()).unwrap_or(name).trim_start_matches('.');
                let (stem, attribute) = short_name.split_at(short_name.find('.').unwrap_or(short_name.len()));
                let suggestion =
                    suggest_plugin(stem, candidates).map(|stem| format!("{collection}.{stem}{attribute}"));
                let ending = format_suggestion(suggestion.as_deref());
                (suggestion, ending)
            }
            FragmentSource::MissingAttribute(_) => (None, ": its class has no such attribute".into()),
            _ => continue,
        };
        let report = Report::new(section.block);
        let span = locate_name(section.block, node.span, name);
        let message = format!("The doc fragment `{}` does not exist{ending}", format_name(name));
        diagnostics.push(create_diagnostic(&report, span, name, message, suggestion.as_deref()));
    }
}

/// The diagnostic for a plugin `name` that does not exist. `span` contains its source text.
pub fn check_plugin_name(
    plugin: &Plugin<'_>,
    report: &Report<'_>,
    plugin_type: &str,
    name: &str,
    span: Span,
) -> Option<Diagnostic> {
    plugin.is_enabled(Rule::AnsibleBrokenReference).then_some(())?;
    let lookup = find_plugin(plugin_type, name, plugin.search_paths, plugin.cache);
    let is_removed = matches!(lookup, PluginLookup::Removed);
    let (problem, suggestion) = match lookup {
        PluginLookup::Found(_) | PluginLookup::Unknown => return None,
        PluginLookup::Removed => ("was removed", None),
        PluginLookup::Missing { collection, name, candidates } => {
            ("does not exist", suggest_plugin(name, &candidates).map(|name| format!("{collection}.{name}")))
        }
    };
    let noun = if matches!(plugin_type, "module" | "role") {
        plugin_type.into()
    } else {
        format!("{plugin_type} plugin")
    };
    let message =
        format!("The {noun} `{}` {problem}{}", format_name(name), format_suggestion(suggestion.as_deref()));
    let diagnostic = create_diagnostic(
        report,
        locate_name(report.block, span, name),
        name,
        message,
        suggestion.as_deref(),
    );
    // Prose may name a removed predecessor on purpose.
    Some(diagnostic.with_confidence(Confidence::low_if(is_removed && report.block.name != Some(EXAMPLES))))
}

/// A near spelling, or else the only name that has the same words and one more.
fn suggest_plugin<'a>(name: &str, candidates: &'a [String]) -> Option<&'a str> {
    let words: Vec<&str> = name.split('_').collect();
    let mut extended = candidates.iter().filter(|candidate| {
        candidate.split('_').count() == words.len() + 1
            && words.iter().all(|word| candidate.split('_').any(|other| other == *word))
    });
    let only_extended = extended.next().filter(|_| extended.next().is_none());
    let near = find_suggestion(name, candidates.iter().map(String::as_str));
    let is_close = |near: &&str| only_extended.is_none() || strsim::osa_distance(name, near) <= 2;
    near.filter(is_close).or(only_extended.map(String::as_str))
}

/// The span of `name` inside `span`, or else `span`.
fn locate_name(block: &Block<'_>, span: Span, name: &str) -> Span {
    span.slice_text(block.get_text())
        .find(name)
        .map_or(span, |offset| Span::new(span.start() + offset, span.start() + offset + name.len()))
}

/// `span` is in the YAML. The fix replaces `name` there.
fn create_diagnostic(
    report: &Report<'_>,
    span: Span,
    name: &str,
    message: String,
    suggestion: Option<&str>,
) -> Diagnostic {
    let suggestion = suggestion.filter(|_| span.slice_text(report.block.get_text()) == name);
    Diagnostic::new(Rule::AnsibleBrokenReference, report.block.map_to_file(span), message)
        .with_subject(format_name(name))
        .with_fix(suggestion.and_then(|suggestion| report.create_name_fix(span, suggestion)))
}

/// Whether `span` is in a string that is rendered as markup, and not in a sample, a default or a comment.
fn is_in_markup(block: &Block<'_>, span: Span) -> bool {
    let Some(mut node) = block.get_documents().first() else { return false };
    let mut keys = Vec::new();
    while node.get_text().is_none() {
        let precedes = |child: &Node| child.span.end() <= span.start();
        let child = if node.is_mapping() {
            let entry =
                node.get_entries().get(node.get_entries().partition_point(|entry| precedes(&entry.value)));
            entry.inspect(|entry| keys.push(entry.get_name())).map(|entry| &entry.value)
        } else {
            node.get_items().get(node.get_items().partition_point(precedes))
        };
        let Some(child) = child.filter(|child| child.span.contains(span)) else { return false };
        node = child;
    }
    let is_data = |pair: &[&str]| {
        matches!(pair[1], "sample" | "default") && !matches!(pair[0], "options" | "suboptions" | "contains")
    };
    match keys[..] {
        _ if keys.first() == Some(&EXAMPLES) || keys.windows(2).any(is_data) => false,
        [.., "choices", _] => true,
        [.., key] => MARKUP_KEYS.contains(&key),
        [] => false,
    }
}

struct ReferenceChecker<'a> {
    plugin: &'a Plugin<'a>,
    report: Report<'a>,
    options: Option<(&'a OptionLevel<'a>, Interface<'a>)>,
    option_paths: OnceCell<NestedPaths>,
    return_paths: OnceCell<NestedPaths>,
}

impl ReferenceChecker<'_> {
    fn check_see_also(&self, entry: &Node) -> Option<Diagnostic> {
        let (plugin_type, name) = match entry.get("module") {
            Some(name) => ("module", name),
            None => (entry.get("plugin_type")?.get_text()?, entry.get("plugin")?),
        };
        check_plugin_name(self.plugin, &self.report, plugin_type, name.get_text()?, name.span)
    }

    fn check_markup(&self, reference: MarkupReference<'_>) -> Option<Diagnostic> {
        let check_name = |plugin_type, name| {
            check_plugin_name(self.plugin, &self.report, plugin_type, name, reference.locate(name))
        };
        let argument = reference.argument;
        match reference.kind {
            MarkupKind::Module => check_name("module", argument),
            MarkupKind::Plugin => {
                argument.split_once('#').and_then(|(name, plugin_type)| check_name(plugin_type, name))
            }
            MarkupKind::Option | MarkupKind::ReturnValue => {
                let (target, value) = argument
                    .split_once('=')
                    .map_or((argument, None), |(target, value)| (target, Some(value)));
                let Some((owner, path)) = target.split_once(':') else {
                    return self.check_own_target(reference, target, value);
                };
                // `ignore:` has no `#`.
                let (name, plugin_type) = owner.split_once('#')?;
                check_name(plugin_type, name).or_else(|| {
                    (plugin_type == "module" && reference.kind == MarkupKind::Option).then_some(())?;
                    let lookup = find_plugin(plugin_type, name, self.plugin.search_paths, self.plugin.cache);
                    let PluginLookup::Found(file) = lookup else { return None };
                    let module = ModuleInterface::load(&file, self.plugin.cache)?;
                    self.check_option(
                        reference,
                        Interface { spec: module.spec.as_ref(), documented: &module.documented },
                        path,
                        value,
                    )
                })
            }
        }
    }
}

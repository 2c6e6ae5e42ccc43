//! The rules for the tasks in `EXAMPLES`, which are judged by the spec of the module that they call.

mod option;
mod required;
mod value;

use rustc_hash::FxHashSet;

use super::broken_reference::check_plugin_name;
use super::plugin::{Interface, Plugin};
use super::report::{NamePath, ProposedFix, Report};
use crate::ansible::{EntryRef, Examples, ModuleInterface, PluginLookup, Spec, Task, find_plugin};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::source::Span;
use crate::yaml::Node;

const RULES: [Rule; 3] =
    [Rule::AnsibleExampleOption, Rule::AnsibleExampleValue, Rule::AnsibleExampleRequired];

/// `own_interface` is `None` if the module's spec is unknown.
pub fn check(plugin: &Plugin<'_>, own_interface: Option<Interface<'_>>, diagnostics: &mut Vec<Diagnostic>) {
    let Some((block, documents)) = plugin.docs.get_examples() else { return };
    let examples = Examples::new(block.get_text(), documents);
    let mut checker = ExampleChecker {
        plugin,
        examples: &examples,
        report: Report::new(block),
        reported: FxHashSet::default(),
    };
    let checks_arguments = RULES.into_iter().any(|rule| plugin.is_enabled(rule));
    for task in &examples.tasks {
        let short_name = task.module_name.rsplit('.').next().unwrap_or_default();
        if calls_own_module(plugin, task.module_name) {
            own_interface.into_iter().for_each(|interface| checker.check_task(task, short_name, interface));
            continue;
        }
        if let Some(diagnostic) =
            check_plugin_name(plugin, &checker.report, "module", task.module_name, task.module_span)
        {
            checker.add(diagnostic, None);
        } else if let Some(sibling) =
            checks_arguments.then(|| load_sibling(plugin, task.module_name)).flatten()
        {
            checker.check_task(
                task,
                short_name,
                Interface { spec: sibling.spec.as_ref(), documented: &sibling.documented },
            );
        }
    }
    checker.report.finish(diagnostics);
}

fn calls_own_module(plugin: &Plugin<'_>, module_name: &str) -> bool {
    let (collection, name) = module_name.rsplit_once('.').unzip();
    let search_paths = plugin.search_paths;
    name.unwrap_or(module_name) == plugin.get_name()
        && match (collection, search_paths.get_collection_name()) {
            (None, _) => true,
            (Some(named), Some(own)) => {
                named.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }
            (Some("ansible.builtin"), None) => search_paths.is_in_core(),
            (Some(_), None) => true,
        }
}

/// Another module of the same collection.
fn load_sibling<'a>(plugin: &Plugin<'a>, module_name: &str) -> Option<&'a ModuleInterface> {
    let search_paths = plugin.search_paths;
    let path = if module_name.contains('.') {
        let own_collection =
            search_paths.get_collection_name().or(search_paths.is_in_core().then_some("ansible.builtin"))?;
        module_name.strip_prefix(own_collection)?.starts_with('.').then_some(())?;
        let PluginLookup::Found(path) = find_plugin("module", module_name, search_paths, plugin.cache) else {
            return None;
        };
        path
    } else {
        // A short name such as `user` more likely means ansible-core's module, unless it has this one's prefix.
        let (prefix, _) = module_name.split_once('_').filter(|_| !module_name.contains(['/', '\\']))?;
        (plugin.get_name().split('_').next() == Some(prefix)).then_some(())?;
        plugin.source.get_path().with_file_name(format!("{module_name}.py"))
    };
    // A redirect may lead to another collection, whose action plugins are not known here.
    let is_same_collection =
        plugin.cache.get_search_paths(&path).get_collection_name() == search_paths.get_collection_name();
    ModuleInterface::load(Some(&path).filter(|_| is_same_collection)?, plugin.cache)
}

struct ExampleChecker<'a> {
    plugin: &'a Plugin<'a>,
    examples: &'a Examples<'a>,
    report: Report<'a>,
    /// A YAML anchor may give several tasks the same argument.
    reported: FxHashSet<(Rule, Span)>,
}

/// One call of a module whose options are known.
#[derive(Clone, Copy)]
struct Call<'a> {
    task: &'a Task<'a>,
    /// Without its collection.
    module_name: &'a str,
    interface: Interface<'a>,
}

/// The arguments that a task passes to one level of options.
#[derive(Clone, Copy)]
struct ArgumentLevel<'a, 'l> {
    /// With the names of the spec, not their aliases.
    parent: Option<&'l NamePath<'l>>,
    arguments: &'l [EntryRef<'a>],
    spec: &'a Spec,
    /// Where a missing argument is reported.
    span: Span,
}

impl<'a> Call<'a> {
    /// The documented options at the level under `parent`.
    fn find_documented(&self, parent: Option<&NamePath<'_>>) -> Option<&'a Spec> {
        let Some(path) = parent else { return Some(self.interface.documented.deref()) };
        self.find_documented(path.parent)?.find_option(path.name)?.1.suboptions.as_deref()
    }

    /// "this module", or the name of another one.
    fn format_module(&self, plugin: &Plugin<'_>) -> String {
        if self.module_name == plugin.get_name() {
            "this module".into()
        } else {
            format!("`{}`", self.module_name)
        }
    }
}

fn iter_entries(mapping: &Node) -> impl Iterator<Item = EntryRef<'_>> {
    (0..mapping.get_entries().len()).map(move |index| EntryRef { mapping, index, fragment: None })
}

impl<'a> ExampleChecker<'a> {
    fn add(&mut self, diagnostic: Diagnostic, fix: Option<ProposedFix<'a>>) {
        if self.reported.insert((diagnostic.rule, diagnostic.span)) {
            self.report.add(diagnostic, fix);
        }
    }

    fn check_task(&mut self, task: &'a Task<'a>, module_name: &'a str, interface: Interface<'a>) {
        let spec = match interface.spec {
            Some(spec) => spec,
            // An action plugin with no module behind it often takes more than its docs list.
            None if self.plugin.has_action_plugin(module_name) || interface.documented.options.is_empty() => {
                return;
            }
            None => interface.documented.deref(),
        };
        let is_argument = |entry: &EntryRef<'_>| {
            task.module_key.is_none_or(|key| !std::ptr::eq(key, &entry.get_entry().key))
        };
        let arguments: Vec<_> = task
            .argument_mappings
            .iter()
            .flat_map(|mapping| iter_entries(mapping))
            .filter(is_argument)
            .collect();
        let level = ArgumentLevel { parent: None, arguments: &arguments, spec, span: task.module_span };
        self.check_level(Call { task, module_name, interface }, level);
    }

    fn check_level(&mut self, call: Call<'a>, level: ArgumentLevel<'a, '_>) {
        // Without a spec, only the names at the top level are checked.
        let has_spec = call.interface.spec.is_some();
        let mut unknown_arguments = Vec::new();
        for &argument in level.arguments {
            let Some((name, option)) = level.spec.find_option(argument.get_entry().get_name()) else {
                unknown_arguments.push(argument);
                continue;
            };
            let path = NamePath { parent: level.parent, name };
            if !has_spec || self.check_value(call, path, argument, option) {
                continue;
            }
            // Without suboptions in the spec, a dict takes any key.
            let Some(spec) = option.suboptions.as_deref().filter(|spec| !spec.options.is_empty()) else {
                continue;
            };
            for item in argument.get_value().get_items().iter().filter(|item| item.is_mapping()) {
                let arguments: Vec<_> = iter_entries(item).collect();
                let first_key = item.get_entries().first().filter(|_| argument.get_value().is_sequence());
                let span = first_key.unwrap_or(argument.get_entry()).key.span;
                self.check_level(
                    call,
                    ArgumentLevel { parent: Some(&path), arguments: &arguments, spec, span },
                );
            }
        }
        // An unknown argument may be the misspelling of a required one, or a template for it.
        if !unknown_arguments.is_empty() {
            self.check_unknown_arguments(call, level, &unknown_arguments);
        } else if has_spec {
            self.check_required(call, level);
        }
    }
}

fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

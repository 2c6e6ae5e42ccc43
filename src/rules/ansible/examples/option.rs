//! `ansible-example-option`

use rustc_hash::FxHashSet;

use super::{ArgumentLevel, Call, ExampleChecker, is_template};
use crate::ansible::{EntryRef, Spec, is_task_keyword};
use crate::diagnostic::Diagnostic;
use crate::registry::Rule;
use crate::rules::ansible::report::{
    NamePath, ProposedFix, UnsafeReason, find_suggestion, format_suggestion,
};
use crate::yaml::Action;

/// Task keywords that no one would take for an option. `name`, `port` or `tags` could be meant as one.
const UNAMBIGUOUS_KEYWORDS: [&str; 13] = [
    "become",
    "become_method",
    "become_user",
    "changed_when",
    "delegate_facts",
    "delegate_to",
    "failed_when",
    "ignore_errors",
    "loop",
    "loop_control",
    "register",
    "run_once",
    "when",
];

impl<'a> ExampleChecker<'a> {
    /// An option that only the docs have is not reported: a mismatch between the two has its own rules.
    pub fn check_unknown_arguments(
        &mut self,
        call: Call<'a>,
        level: ArgumentLevel<'a, '_>,
        unknown_arguments: &[EntryRef<'a>],
    ) {
        let is_free_form = call.interface.documented.options.contains_key("free_form");
        if !self.plugin.is_enabled(Rule::AnsibleExampleOption)
            || !level.spec.knows_all_names()
            || is_free_form
        {
            return;
        }
        let documented = call.find_documented(level.parent);
        let is_invalid = |argument: &&EntryRef<'a>| {
            let name = argument.get_entry().get_name();
            !is_template(name)
                && documented.is_none_or(|documented| documented.find_option(name).is_none())
                && !self.plugin.is_handled_by_action_plugin(call.module_name, name)
        };
        let invalid_arguments: Vec<EntryRef<'a>> =
            unknown_arguments.iter().filter(is_invalid).copied().collect();
        let mut used_names: FxHashSet<&str> =
            level.arguments.iter().map(|argument| argument.get_entry().get_name()).collect();
        for &argument in &invalid_arguments {
            let (key, name) = (&argument.get_entry().key, argument.get_entry().get_name());
            let candidates = level.spec.iter_names().chain(documented.into_iter().flat_map(Spec::iter_names));
            let suggestion = find_suggestion(name, candidates)
                .filter(|&suggestion| !is_unambiguous_keyword(name) && used_names.insert(suggestion));
            let path = NamePath { parent: level.parent, name };
            let module = call.format_module(self.plugin);
            let message = format!(
                "An example passes `{path}`, which is no option of {module}{}",
                format_suggestion(suggestion)
            );
            let mut diagnostic =
                Diagnostic::new(Rule::AnsibleExampleOption, self.report.block.map_to_file(key.span), message)
                    .with_subject(path.to_string());
            let fix = match suggestion {
                // `key=value` has no mapping to edit, and an anchor may serve other tasks too.
                Some(suggestion) if key.is_shared => {
                    let is_located = call.task.is_key_value_pair(argument.mapping)
                        && key.span.slice_text(self.report.block.get_text()) == name;
                    diagnostic.fix = self.report.create_name_fix(key.span, suggestion).filter(|_| is_located);
                    None
                }
                Some(suggestion) => {
                    Some(ProposedFix::rename_key(argument.mapping, argument.index, suggestion))
                }
                None if is_movable_keyword(call, name)
                    && (level.parent.is_none() || is_unambiguous_keyword(name)) =>
                {
                    diagnostic.help =
                        Some(format!("`{name}` is a task keyword: indent it as the module's name is."));
                    propose_outdent(call, argument, &invalid_arguments)
                }
                None => None,
            };
            self.add(diagnostic, fix);
        }
    }
}

fn is_unambiguous_keyword(name: &str) -> bool {
    UNAMBIGUOUS_KEYWORDS.contains(&name)
        || matches!(name, "with_items" | "with_dict" | "with_nested" | "with_sequence")
}

fn is_movable_keyword(call: Call<'_>, name: &str) -> bool {
    let selects_module = matches!(name, "action" | "local_action" | "args");
    is_task_keyword(name) && !selects_module && call.task.mapping.find_entry(name).is_none()
}

/// Moves `argument` to the task. All unambiguous keywords move together, so that they keep their order.
fn propose_outdent<'a>(
    call: Call<'a>,
    argument: EntryRef<'a>,
    invalid_arguments: &[EntryRef<'a>],
) -> Option<ProposedFix<'a>> {
    let task = call.task.mapping;
    let parent = task.get_entries().iter().position(|entry| std::ptr::eq(&entry.value, argument.mapping))?;
    let name = argument.get_entry().get_name();
    let (children, unsafe_reason) = if is_unambiguous_keyword(name) {
        let moves_too = |other: &&EntryRef<'a>| {
            let name = other.get_entry().get_name();
            std::ptr::eq(other.mapping, argument.mapping)
                && is_unambiguous_keyword(name)
                && is_movable_keyword(call, name)
        };
        (invalid_arguments.iter().filter(moves_too).map(|other| other.index).collect(), None)
    } else {
        (vec![argument.index], Some(UnsafeReason::AmbiguousKeyword))
    };
    Some(ProposedFix::new(
        format!("Move `{name}` to the task"),
        unsafe_reason,
        task,
        Action::Outdent { parent, children },
    ))
}

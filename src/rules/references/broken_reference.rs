//! `broken-reference`: a cross-reference names something that the package lacks.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{BrokenTarget, ReferenceScope};
use super::undefined_name::{Candidate, UndefinedNames, add_candidates};
use crate::diagnostic::{Diagnostic, Fix};
use crate::docstring::Docstring;
use crate::docstring::references::{Reference, ReferenceStyle, collect_references, may_have_references};
use crate::registry::Rule;
use crate::rules::Context;
use crate::semantic::{DefinitionRef, SemanticModel};

/// How much of a reference's line is read on each side.
const MAX_LINE_BYTES: usize = 100;

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let names = UndefinedNames::new(context);
    let packages = OnceCell::new();
    let mut results: FxHashMap<_, Option<BrokenTarget>> = FxHashMap::default();
    for id in context.module.iter_definitions() {
        let Some(docstring) = context.get_docstring(id) else { continue };
        if context.settings.use_shortcuts && !may_have_references(docstring) {
            continue;
        }
        let Some(markup) = context.get_markup(id) else { continue };
        let scope = ReferenceScope {
            names: &names,
            documented: context.semantic.get_definition(id),
            packages: &packages,
        };
        let class = scope.documented.find_enclosing_class().map(|class| class.id);
        let link_labels = OnceCell::new();
        for reference in collect_references(docstring, markup) {
            let target = docstring.slice_text(&reference.target);
            let key = (class, target, reference.kind, reference.style, reference.is_suffix);
            if let Some(broken) =
                results.entry(key).or_insert_with(|| scope.find_broken_target(&reference, target))
                && !is_said_to_be_removed(docstring, &reference)
                && !is_local_name(&context.semantic, &scope.documented, target)
                && !(reference.style == ReferenceStyle::HuggingFace
                    && link_labels.get_or_init(|| collect_link_labels(docstring)).contains(target))
            {
                diagnostics.push(
                    create_diagnostic(docstring, &reference, broken)
                        .with_subject(context.format_subject(id, target)),
                );
            }
        }
    }
}

/// Whether the reference's line says that something was removed or renamed, as a note about a former API does.
fn is_said_to_be_removed(docstring: &Docstring<'_>, reference: &Reference) -> bool {
    let (text, target) = (docstring.value.get_text(), &reference.target);
    let before = &text[text.ceil_char_boundary(target.start.saturating_sub(MAX_LINE_BYTES))..target.start];
    let after = &text[target.end..text.floor_char_boundary(target.end + MAX_LINE_BYTES)];
    let parts = [before.rsplit('\n').next(), after.lines().next()];
    let words = parts.into_iter().flatten().flat_map(|part| part.split([' ', '.', ',']));
    let has_word = |expected: &str| words.clone().any(|word| word.eq_ignore_ascii_case(expected));
    // "Removed: use ... instead" names the replacement.
    has_word("removed") && !has_word("use")
        || before.rsplit_once(' ').is_some_and(|(head, _)| head.ends_with("enamed from"))
}

/// The `name` of each Markdown link definition ``[`name`]: url``, which makes ``[`name`]`` a link to that URL.
fn collect_link_labels<'a>(docstring: &'a Docstring<'_>) -> FxHashSet<&'a str> {
    let read_label = |line: &'a str| {
        let (label, destination) = line.trim().strip_prefix("[`")?.split_once("`]: ")?;
        (destination.contains(['/', '#']) && !destination.contains(' ')).then_some(label)
    };
    docstring.value.get_text().lines().filter_map(read_label).collect()
}

/// Whether the target starts with a parameter or a local name of the documented function, which is not
/// named like the package.
fn is_local_name(semantic: &SemanticModel<'_>, documented: &DefinitionRef, target: &str) -> bool {
    let first_segment = target.split('.').next().unwrap_or_default();
    documented.is_function()
        && !documented.find_bindings(first_segment).is_empty()
        && semantic.find_documented_module(first_segment).is_none()
}

fn create_diagnostic(docstring: &Docstring<'_>, reference: &Reference, broken: &BrokenTarget) -> Diagnostic {
    let target = docstring.slice_text(&reference.target);
    let segments: Vec<&str> = target.split('.').collect();
    let create_fix = |candidate: &Candidate| {
        let replacement = candidate.apply_to(&segments);
        let edit = docstring.value.edit(reference.target.clone(), &replacement);
        let fix = edit
            .map(|edit| Fix::new_unsafe(format!("Replace with `{replacement}`"), candidate.reason, [edit]));
        (replacement, fix)
    };
    let message = format!("the reference to `{target}` is broken: {}", broken.cause);
    let diagnostic = Diagnostic::new(
        Rule::BrokenReference,
        docstring.value.map_to_span(reference.target.clone()),
        message,
    );
    add_candidates(diagnostic.with_confidence(broken.confidence), broken.candidates.iter().map(create_fix))
}

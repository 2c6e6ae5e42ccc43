//! `unknown-attribute`: an Attributes entry or an `:ivar` field names no attribute of the class.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::DocstringContext;
use super::docstring_context::EntryFixReason;
use super::suggestion::{get_misspelling_distance, have_same_stem};
use super::tables::TABLES;
use crate::diagnostic::{Confidence, Diagnostic};
use crate::docstring::{Entry, EntryKind, split_name};
use crate::registry::Rule;
use crate::semantic::{ClassBase, DefinitionRef, KnownSymbol, Symbol};
use crate::syntax::DefinitionId;
use crate::syntax::ast::{Expr, ExprKind};

/// How many entries of one class are looked up beyond its own names. Each may cost a search of several files.
const MAX_SUSPECTS: usize = 200;
/// Comparisons of names that one docstring may cost.
const MAX_COMPARISONS: usize = 10_000;

/// Why an entry for an attribute that the class does not define is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    Prose,
    RemovalNote,
    /// The class reads it or has it as a string, so a subclass or other code supplies it.
    UsedByClass,
    /// A subclass in the file assigns it.
    AssignedInFile,
    /// An abstract class or a protocol documents what its subclasses define.
    Interface,
    /// The entries of a mapping class are its keys.
    MappingKey,
    /// Another file of the directory sets it on some object.
    AssignedNearby,
}

pub(super) fn check(context: &DocstringContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let DocstringContext { semantic, docstring, .. } = *context;
    let Some(class) = context.find_attribute_owner() else { return };
    let module = &class.module;
    // A name that the class may bind needs no parse, and no other file.
    let assigned = LazyCell::new(|| module.iter_assigned_attributes(class.id).collect::<FxHashSet<_>>());
    let symbol = Symbol::Class(class.clone());
    let is_suspect = |(_, entry): &(usize, &Entry)| {
        let name = docstring.decode_name(&entry.name);
        entry.kind == EntryKind::Attribute && !module.may_bind(class.id, &name) && !assigned.contains(&*name)
    };
    let is_unknown = |(_, entry): &(usize, &Entry)| {
        let name = docstring.decode_name(&entry.name);
        semantic.resolve_member(&symbol, &name).is_undefined()
            && find_exemption(context, &class, entry).is_none()
    };
    let unknown: Vec<(usize, &Entry)> = docstring
        .entries
        .iter()
        .enumerate()
        .filter(is_suspect)
        .take(MAX_SUSPECTS)
        .filter(is_unknown)
        .collect();
    // A long list of which nothing exists describes something else, such as the keys of a dict.
    if unknown.is_empty() || unknown.len() > 3 && unknown.len() == docstring.iter_attributes().count() {
        return;
    }
    let documented: FxHashSet<&str> =
        docstring.iter_attributes().map(|entry| docstring.slice_text(&entry.name)).collect();
    let mut candidates = semantic.collect_member_names(&symbol).items.clone();
    let is_data = |name: &str| {
        semantic
            .resolve_member(&symbol, name)
            .as_function()
            .is_none_or(|function| semantic.is_property(function))
    };
    candidates.retain(|name| !documented.contains(name.as_str()) && !name.starts_with("__"));
    candidates.truncate(MAX_COMPARISONS / unknown.len());
    let signature = semantic.get_signature(&class);
    for (index, entry) in unknown {
        let name = docstring.decode_name(&entry.name);
        let is_parameter = signature.as_ref().is_some_and(|signature| signature.find_index(&name).is_some());
        let ranked = candidates
            .iter()
            .enumerate()
            .filter_map(|(rank, it)| Some((get_name_distance(&name, it).filter(|_| is_data(it))?, rank)));
        // The entry of a parameter describes the argument, and `codec` may hold what `codec_name` selects.
        let ranked = ranked.filter(|&(_, rank)| {
            !is_parameter || get_misspelling_distance(&name, &candidates[rank]).is_some()
        });
        // A private attribute is not what a reader should use.
        let nearest =
            ranked.filter(|&(_, rank)| candidates[rank].starts_with('_') == name.starts_with('_')).min();

        let is_private_copy = semantic.resolve_member(&symbol, &format!("_{name}")).is_bound();
        let suggestion = nearest.filter(|_| !is_private_copy).map(|(_, rank)| candidates.remove(rank));
        let mut message = format!("`{name}` is not an attribute of `{}`", class.get_name());
        let fix = match &suggestion {
            Some(actual) => {
                message += &format!("; did you mean `{actual}`?");
                context.create_entry_rename_fix(entry, actual)
            }
            None if is_parameter || is_private_copy => None,
            None => context.create_removal_fix(index, Some(EntryFixReason::Removed)),
        };
        let mut diagnostic =
            (context.create_diagnostic(Rule::UnknownAttribute, &entry.name, Some(&name), message))
                .with_related(module.get_source(), module[class.id].name, "the class")
                .with_fix(fix);
        if is_parameter {
            diagnostic = diagnostic.with_help(
                "the constructor has a parameter of this name, and does not store it under that name",
            );
        }
        diagnostics
            .push(diagnostic.with_confidence(Confidence::low_if(is_parameter && suggestion.is_none())));
    }
}

fn find_exemption(context: &DocstringContext<'_>, class: &DefinitionRef, entry: &Entry) -> Option<Exemption> {
    let DocstringContext { semantic, docstring, .. } = *context;
    let (name, module) = (docstring.decode_name(&entry.name), &class.module);
    // Bullets with code spans list the options or the keys of something.
    let is_bullet = docstring.slice_text(&entry.range).starts_with("- ``");
    if entry.is_ambiguous || is_bullet || entry.is_starred() || TABLES.labels.contains(&name) {
        return Some(Exemption::Prose);
    }
    if TABLES.removal_notes.occurs_in(docstring.slice_text(&entry.description)) {
        return Some(Exemption::RemovalNote);
    }
    let is_use = |expression: &Expr| match &expression.kind {
        ExprKind::Attribute(receiver, attribute) => {
            *attribute == name && matches!(receiver.as_name(), Some("self" | "cls"))
        }
        kind => matches!(kind, ExprKind::Str(text) if *text == name),
    };
    let mro = semantic.compute_mro(class);
    let is_used_in = |class: &DefinitionRef| {
        semantic.find_mentions(class, &name).any(|(_, stmt)| stmt.find_expression(is_use).is_some())
    };
    if mro.items.iter().filter_map(|base| base.as_class()).any(is_used_in) {
        return Some(Exemption::UsedByClass);
    }
    let is_subclass = |other: DefinitionRef| {
        semantic.compute_mro(&other).items.iter().any(|base| base.as_class() == Some(class))
    };
    let file = class.with_id(DefinitionId::MODULE);
    let defines_it = |id| {
        let other = class.with_id(module.get_enclosing_scope(id)).find_enclosing_class();
        other.is_some_and(|other| {
            is_subclass(other.clone()) && semantic.resolve_member(&Symbol::Class(other), &name).is_bound()
        })
    };
    if semantic.find_mentions(&file, &name).any(|(id, _)| defines_it(id)) {
        return Some(Exemption::AssignedInFile);
    }
    let is_interface_base =
        |base: &ClassBase| matches!(base.get_known_symbol(), Some(KnownSymbol::Abc | KnownSymbol::Protocol));
    if semantic.resolve_bases(class).is_some_and(|bases| bases.iter().any(is_interface_base))
        || class.find_class_keyword("metaclass").is_some()
        || class.iter_functions().any(|method| semantic.has_decorator(&method, KnownSymbol::AbstractMethod))
    {
        return Some(Exemption::Interface);
    }
    let is_mapping = semantic.get_dataclass_kind(class).is_none()
        && semantic.resolve_member(&Symbol::Class(class.clone()), "keys").is_bound();
    if is_mapping {
        return Some(Exemption::MappingKey);
    }
    // A name of several words is distinctive enough to be searched in the whole package.
    let is_assigned = semantic.is_attribute_assigned_nearby(class, &name)
        || split_name(&name).len() > 2
            && semantic.may_package_assign(class.get_path(), class.get_name(), true, &name);
    is_assigned.then_some(Exemption::AssignedNearby)
}

/// A typo, or else the same words but one.
fn get_name_distance(documented: &str, actual: &str) -> Option<usize> {
    get_misspelling_distance(documented, actual).or_else(|| {
        let [documented, actual] = [documented, actual].map(split_name);
        let shared_count =
            documented.iter().filter(|word| actual.iter().any(|other| have_same_stem(word, other))).count();
        let longest = documented.len().max(actual.len());
        let is_subset = shared_count == documented.len().min(actual.len());
        (shared_count > 0 && shared_count + 1 >= longest && (is_subset || shared_count > 1))
            .then_some(3 + longest - shared_count)
    })
}

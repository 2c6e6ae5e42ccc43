//! Decides which entries without a parameter are false, and which describe something else.

use std::borrow::Cow;
use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::suggestion::{MatchReason, Suggestion};
use super::tables::TABLES;
use super::{DocstringContext, ParameterMapping};
use crate::docstring::{Entry, SectionKind, split_words};
use crate::semantic::{Body, DefinitionRef, KeyLookup, Keyword, MethodKind, get_spelling_distance};
use crate::syntax::ParameterKind;
use crate::syntax::ast::{Expr, ExprKind, Stmt, find_keyword};

/// Fewer entries are more likely stale than the settings of a class.
const MIN_SETTINGS: usize = 3;

/// Why an entry that matches no parameter is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exemption {
    /// `*_max` stands for every name with that suffix.
    Pattern,
    RemovalNote,
    /// An alias generator may turn `retry_count` into `retryCount`.
    GeneratedAlias,
    /// The body looks it up in a mapping, or the docstring shows it in a dict.
    DictKey,
    /// A decorator's arguments or its wrapper name it, as those of one that renames a keyword do.
    DecoratorArgument,
    /// A class attribute, which a constructor that takes any name may set.
    ClassAttribute,
    /// It follows "a dict of these keys:", or the entry of `*args` names it.
    PartOfOtherEntry,
    Prose,
    /// A template's placeholder before it may have ended the section.
    FollowsPlaceholder,
    /// An Options section that describes no parameter is about something else.
    UnrelatedOptions,
    /// Its keyword section has no parameter, and lists a callback's arguments or a class's settings.
    UnrelatedSection,
    /// A class attribute is a dict that has it, as a table of options and their defaults does.
    DeclaredOption,
    OpenSignature,
    OptionOfMethods,
}

struct EntryClassifier<'a> {
    mapping: &'a ParameterMapping<'a>,
    takes_unknown_names: bool,
    is_open: bool,
    has_capitalized_parameter: bool,
    has_matched_option: bool,
    has_unrelated_section: bool,
    last_matched_entry: Option<usize>,
    shown_keys: FxHashSet<&'a str>,
    variadic_words: FxHashSet<&'a str>,
    common_options: FxHashSet<&'a str>,
}

/// The index of each entry to report, and the parameter that it may describe.
pub(super) fn find_unknown_entries<'a>(
    mapping: &'a ParameterMapping<'a>,
    keywords: &'a [Keyword],
) -> Vec<(usize, Option<Suggestion<'a>>)> {
    let DocstringContext { semantic, docstring, definition, .. } = mapping.context;
    let forwarded: FxHashSet<&str> = keywords.iter().map(|keyword| &*keyword.name).collect();
    let is_forwarded = |entry: &Entry| forwarded.contains(&*docstring.decode_name(&entry.name));
    let mut indices: Vec<usize> = mapping
        .iter_unmatched_entries()
        .filter(|(_, entry)| !is_forwarded(entry))
        .map(|(index, _)| index)
        .collect();
    if indices.is_empty() || definition.is_function() && semantic.is_property(definition) {
        return Vec::new();
    }
    // A stub without even `self` only holds the docstring of a function that is defined elsewhere.
    if definition.is_method()
        && definition.get_header().is_some_and(|header| header.parameters.is_empty())
        && semantic.get_method_kind(definition) == MethodKind::Instance
        && Body::new(definition).is_stub()
    {
        return Vec::new();
    }
    // An open signature reports only what stands for another name, and most entries need no more work.
    if mapping.takes_unknown_names() && mapping.find_suggestions(&indices, keywords).is_empty() {
        return Vec::new();
    }
    let (methods, related) = (list_methods(mapping), list_related_functions(mapping));
    let mut accepted = collect_accepted_names(mapping, &related, &methods);
    let call = methods.iter().find(|method| method.get_name() == "__call__");
    let call_keywords = call.map(|call| semantic.collect_keywords(call)).unwrap_or_default();
    accepted.extend(call_keywords.items.iter().map(|keyword| &*keyword.name));
    indices.retain(|&index| {
        let name = docstring.decode_name(&docstring.entries[index].name);
        !accepted.contains(&*name) && !mapping.signature.has_other_name(&name)
    });
    if indices.is_empty() || describes_method(mapping, &methods) {
        return Vec::new();
    }
    let suggestions = mapping.find_suggestions(&indices, keywords);
    let is_open_overload = |other: &DefinitionRef| {
        other.get_name() == definition.get_name()
            && other != definition
            && semantic
                .get_signature(other)
                .is_some_and(|it| it.find_variadic(ParameterKind::VarKeyword).is_some())
    };
    let takes_unknown_names = mapping.takes_unknown_names() || related.iter().any(is_open_overload);
    let is_matched = |(entry, found): (&Entry, &Option<usize>)| found.is_some() || is_forwarded(entry);
    let variadic_entries =
        mapping.iter_unique_matches().filter(|(.., it)| it.kind == ParameterKind::VarPositional);
    let variadic_ranges =
        variadic_entries.flat_map(|(_, entry, _)| entry.documented_type.iter().chain([&entry.description]));
    let classifier = EntryClassifier {
        mapping,
        takes_unknown_names,
        is_open: takes_unknown_names || mapping.is_altered(),
        has_capitalized_parameter: mapping
            .signature
            .iter_parameters()
            .any(|it| is_capitalized(it.get_name())),
        has_matched_option: (docstring.entries.iter().zip(&mapping.parameter_by_entry))
            .any(|pair| pair.0.section_kind == SectionKind::Options && is_matched(pair)),
        has_unrelated_section: has_unrelated_keyword_section(mapping, &indices),
        last_matched_entry: mapping.entry_by_parameter.values().max().copied(),
        shown_keys: iter_shown_keys(docstring.value.get_text()).collect(),
        variadic_words: variadic_ranges.flat_map(|range| split_words(docstring.slice_text(range))).collect(),
        common_options: collect_common_options(&methods),
    };
    let mut next_part = None;
    let mut classify = |index: usize| {
        let previous = docstring.entries.get(index.wrapping_sub(1));
        let is_part = next_part == Some(index)
            || previous.is_some_and(|it| docstring.slice_text(&it.description).ends_with(':'));
        next_part = is_part.then_some(index + 1);
        let suggestion = suggestions.get(&index).copied();
        classifier.find_exemption(index, suggestion, is_part).is_none().then_some((index, suggestion))
    };
    indices.iter().filter_map(|&index| classify(index)).collect()
}

impl EntryClassifier<'_> {
    fn find_exemption(
        &self,
        index: usize,
        suggestion: Option<Suggestion<'_>>,
        is_part: bool,
    ) -> Option<Exemption> {
        let DocstringContext { docstring, definition, .. } = self.mapping.context;
        let entry = &docstring.entries[index];
        let (name, reason) =
            (docstring.decode_name(&entry.name), suggestion.map(|suggestion| suggestion.reason));
        let is_certain = matches!(
            reason,
            Some(MatchReason::SwappedWithType | MatchReason::SameStars | MatchReason::EditDistance)
        );
        let is_at_position =
            matches!(reason, Some(MatchReason::RelatedAtSamePosition | MatchReason::SamePosition));
        if self.takes_unknown_names
            && reason != Some(MatchReason::SameStars)
            && (reason.is_none() || entry.is_starred())
        {
            return Some(Exemption::OpenSignature);
        }
        if entry.is_starred() && name.starts_with('_') {
            return Some(Exemption::Pattern);
        }
        if TABLES.removal_notes.occurs_in(docstring.slice_text(&entry.description)) {
            return Some(Exemption::RemovalNote);
        }
        let signature = &self.mapping.signature;
        if signature.is_incomplete
            && signature.generator.is_some()
            && suggestion.is_some_and(|it| get_spelling_distance(&name, it.candidate.name) == Some(0))
        {
            return Some(Exemption::GeneratedAlias);
        }
        let takes_keys =
            self.takes_unknown_names || signature.find_variadic(ParameterKind::VarKeyword).is_some();
        if (takes_keys || !is_certain && !is_at_position) && self.is_dict_key(&name) {
            return Some(Exemption::DictKey);
        }
        if self.is_open && self.is_decorator_argument(&name, suggestion.map(|it| it.candidate.name)) {
            return Some(Exemption::DecoratorArgument);
        }
        if (self.takes_unknown_names || self.is_open && reason.is_none())
            && definition.is_class()
            && !definition.find_bindings(&name).is_empty()
        {
            return Some(Exemption::ClassAttribute);
        }
        if is_certain {
            return None;
        }
        if self.has_unrelated_section && entry.is_in_keyword_section() {
            return Some(Exemption::UnrelatedSection);
        }
        let is_among_parameters = reason.is_some() && !takes_keys && self.last_matched_entry.is_some();
        if definition.is_class() && !is_among_parameters && self.is_declared_option(&name) {
            return Some(Exemption::DeclaredOption);
        }
        if is_part || !is_at_position && self.variadic_words.contains(&*name) {
            return Some(Exemption::PartOfOtherEntry);
        }
        let is_label = is_capitalized(&name) && !self.has_capitalized_parameter && !is_at_position
            || TABLES.labels.contains(&name);
        if entry.is_ambiguous || is_label && entry.documented_type.is_none() {
            return Some(Exemption::Prose);
        }
        if Some(index) > self.last_matched_entry
            && docstring.unparsed_lines.first().is_some_and(|line| line.start < entry.range.start)
        {
            return Some(Exemption::FollowsPlaceholder);
        }
        if entry.section_kind == SectionKind::Options && !self.has_matched_option {
            return Some(Exemption::UnrelatedOptions);
        }
        match suggestion {
            Some(suggestion) if is_at_position => (self.is_open
                && !self.occupies_position(index, suggestion))
            .then_some(Exemption::OpenSignature),
            Some(Suggestion { reason: MatchReason::Abbreviation | MatchReason::PassedUnderName, .. }) => None,
            // No other keyword can take the position of a required parameter.
            Some(Suggestion { candidate, .. })
                if candidate.parameter.is_some_and(|it| it.is_required) && !self.mapping.is_altered() =>
            {
                None
            }
            _ if self.is_open => Some(Exemption::OpenSignature),
            _ => self.common_options.contains(&*name).then_some(Exemption::OptionOfMethods),
        }
    }

    fn is_dict_key(&self, name: &str) -> bool {
        let is_lookup =
            |expression: &_| KeyLookup::from_expression(expression).is_some_and(|lookup| lookup.key == name);
        let looks_up = |function| {
            self.mapping
                .context
                .semantic
                .find_mentions(function, name)
                .any(|(_, stmt)| stmt.find_expression(is_lookup).is_some())
        };
        self.shown_keys.contains(name) || self.mapping.signature.functions.iter().any(looks_up)
    }

    fn is_declared_option(&self, name: &str) -> bool {
        let DocstringContext { semantic, definition, .. } = self.mapping.context;
        let has_key = |value: &Expr| {
            matches!(value.kind, ExprKind::Dict(..))
                && value.find_expression(|expression| expression.as_str() == Some(name)).is_some()
        };
        semantic.find_mentions(definition, name).any(|(id, statement)| {
            definition.module.get_enclosing_scope(id) == definition.id
                && statement.find_expression(has_key).is_some()
        })
    }

    /// A decorator that names only the entry's name, and not its `replacement`, may be as stale as the entry.
    fn is_decorator_argument(&self, name: &str, replacement: Option<&str>) -> bool {
        let has_name = |stmt: &Stmt, name: &str| {
            let is_name = |expression: &Expr| match &expression.kind {
                ExprKind::Str(text) => text == name,
                ExprKind::Call(_, arguments) => find_keyword(arguments, name).is_some(),
                _ => false,
            };
            stmt.find_expression(is_name).is_some()
        };
        let is_renaming = |definition: &DefinitionRef, id| {
            let (stmt, module) = (definition.module.get_stmt(id), &definition.module);
            let is_deprecation =
                module.find_decorator_name(id).is_some_and(|it| module[it].contains("eprecat"));
            has_name(stmt, name)
                && (self.takes_unknown_names
                    || is_deprecation
                    || replacement.is_none_or(|replacement| has_name(stmt, replacement)))
        };
        let mut definitions =
            self.mapping.signature.functions.iter().chain([self.mapping.context.definition]);
        let semantic = self.mapping.context.semantic;
        let takes_it = |decorator: &DefinitionRef| {
            let is_parameter = |id| {
                decorator
                    .module
                    .find_definition_at(id)
                    .is_some_and(|inner| iter_parameter_names(&decorator.with_id(inner)).any(|it| it == name))
            };
            semantic.find_mentions(decorator, name).any(|(id, stmt)| {
                is_parameter(id) || stmt.find_expression(|it| it.as_str() == Some(name)).is_some()
            })
        };
        definitions.any(|it| {
            semantic
                .resolve_decorators(it)
                .any(|(id, decorator)| is_renaming(it, id) || decorator.as_definition().is_some_and(takes_it))
        })
    }

    /// Whether the entry stands for the parameter at its position, although the signature takes other names.
    fn occupies_position(&self, index: usize, suggestion: Suggestion<'_>) -> bool {
        let (mapping, entries) = (self.mapping, &self.mapping.context.docstring.entries);
        let Some(parameter) = suggestion.candidate.parameter.filter(|it| !it.get_name().starts_with('_'))
        else {
            return false;
        };
        let has_matched_neighbor = |other: usize| {
            entries.get(other).is_some_and(|it| it.section_start == entries[index].section_start)
                && mapping.parameter_by_entry[other].is_some()
        };
        let follows_match = LazyCell::new(|| mapping.parameter_by_entry[..index].iter().any(Option::is_some));
        // A framework supplies the first argument, which the docs then omit.
        if suggestion.reason == MatchReason::SamePosition
            && !*follows_match
            && TABLES.injected_parameters.contains(parameter.get_name())
        {
            return false;
        }
        // The keys of `**kwargs` are listed after the named parameters.
        has_matched_neighbor(index + 1)
            || !entries[index].is_in_keyword_section()
                && (parameter.is_required
                    || !self.takes_unknown_names
                        && (mapping.context.definition.is_function() || *follows_match))
    }
}

/// Whether all entries of the keyword sections are among the sorted `unmatched`, and describe something else:
/// another entry refers to their section, or they are settings that a class takes in a dict.
fn has_unrelated_keyword_section(mapping: &ParameterMapping<'_>, unmatched: &[usize]) -> bool {
    let DocstringContext { docstring, definition, .. } = mapping.context;
    let mut keywords =
        docstring.entries.iter().enumerate().filter(|(_, entry)| entry.is_in_keyword_section());
    let is_referenced = |entry: &Entry| docstring.slice_text(&entry.description).contains("Other Parameters");
    let lists_settings = definition.is_class() && keywords.clone().count() >= MIN_SETTINGS;
    keywords.all(|(index, _)| unmatched.binary_search(&index).is_ok())
        && (lists_settings || docstring.entries.iter().any(is_referenced))
}

/// The keys of the dicts that the docstring shows, as in `{"size": 3}`.
fn iter_shown_keys(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(['"', '\'']);
    parts.clone().zip(parts.skip(1)).filter(|(_, next)| next.starts_with(':')).map(|(key, _)| key)
}

/// A class's own and inherited methods. A function has none.
fn list_methods(mapping: &ParameterMapping<'_>) -> Vec<DefinitionRef> {
    let DocstringContext { semantic, definition, .. } = mapping.context;
    let mro = definition.is_class().then(|| semantic.compute_mro(definition));
    mro.iter()
        .flat_map(|mro| &mro.items)
        .filter_map(|base| base.as_class())
        .flat_map(DefinitionRef::iter_functions)
        .collect()
}

/// The functions whose parameters the docstring may describe as its own: overloads and their
/// implementation, both constructors, and the function that a factory returns.
fn list_related_functions(mapping: &ParameterMapping<'_>) -> Vec<DefinitionRef> {
    let mut related = mapping.signature.functions.clone();
    for function in &mapping.signature.functions {
        if !mapping.context.semantic.list_overloads(function).is_empty() {
            let bindings = function.get_parent().find_bindings(function.get_name());
            related.extend(
                bindings.iter().filter_map(|binding| Some(function.with_id(binding.get_definition()?))),
            );
        }
        if function.iter_functions().next().is_some() {
            let mut returned = FxHashSet::default();
            for value in Body::new(function).iter_returned_values() {
                value.walk(&mut |expression| {
                    returned.extend(expression.as_name());
                    true
                });
            }
            related.extend(function.iter_functions().filter(|inner| returned.contains(inner.get_name())));
        }
    }
    related
}

/// The names of a function's parameters, that of its receiver included.
fn iter_parameter_names(function: &DefinitionRef) -> impl Iterator<Item = &str> {
    function
        .get_header()
        .into_iter()
        .flat_map(|header| &header.parameters)
        .map(|parameter| &function.module[parameter.name])
}

/// Names that an entry may have although the signature lacks them.
fn collect_accepted_names<'a>(
    mapping: &'a ParameterMapping<'_>,
    related: &'a [DefinitionRef],
    methods: &'a [DefinitionRef],
) -> FxHashSet<&'a str> {
    let calls = methods.iter().filter(|method| method.get_name() == "__call__");
    let mut accepted: FxHashSet<&str> = related.iter().chain(calls).flat_map(iter_parameter_names).collect();
    // Two leading underscores are the older way to make a parameter positional.
    accepted.extend(related.iter().flat_map(iter_parameter_names).filter_map(|name| name.strip_prefix("__")));
    if mapping.iter_undocumented().any(|parameter| !parameter.is_variadic()) {
        // These may stand for all that have no entry.
        accepted.extend(["args", "kwargs"]);
    }
    accepted
}

/// The parameters of several public methods, which the class may describe once for all of them.
fn collect_common_options(methods: &[DefinitionRef]) -> FxHashSet<&str> {
    let mut seen = FxHashSet::default();
    let public = methods.iter().filter(|method| !method.get_name().starts_with('_'));
    public.flat_map(iter_parameter_names).filter(|name| !seen.insert(*name)).collect()
}

/// Whether a class's docstring describes one of its methods better than it does its constructor.
fn describes_method(mapping: &ParameterMapping<'_>, methods: &[DefinitionRef]) -> bool {
    let docstring = mapping.context.docstring;
    let names: FxHashSet<Cow<'_, str>> =
        docstring.iter_parameters().map(|entry| docstring.decode_name(&entry.name)).collect();
    let matched_count = mapping.entry_by_parameter.len();
    methods.iter().any(|method| {
        let shared_count = || iter_parameter_names(method).filter(|&name| names.contains(name)).count();
        match method.get_name() {
            "__call__" if matched_count == 0 => {
                shared_count() > 0 || mapping.signature.count_parameters() == 0
            }
            name if name.starts_with('_') && name != "__call__" => false,
            _ => shared_count() > matched_count && 2 * shared_count() >= names.len(),
        }
    })
}

fn is_capitalized(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.len() > 1
}

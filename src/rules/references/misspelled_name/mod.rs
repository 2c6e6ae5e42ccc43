//! `misspelled-name`: a code span names nothing, and nearly matches a name in scope.
//!
//! The near match comes first, since it is cheap and rare. Only then is the name's absence established.

mod condition;
mod phrase;
mod scope;
mod similarity;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::phrase::{ParameterPhrase, Phrase, is_value};
use self::scope::{MAX_COMPARED_NAMES, NameSet};
use self::similarity::{MIN_TYPO_LENGTH, MatchReason};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::markup::InlineKind;
use crate::docstring::{Docstring, is_generated_class};
use crate::registry::Rule;
use crate::rules::Context;
use crate::rules::code_words::CodeWords;
use crate::semantic::{ClassBase, DefinitionRef};
use crate::source::{Lanes, expand_to_run, find_offsets, is_word_character, measure_run};
use crate::syntax::ast::Expr;
use crate::syntax::{DefinitionId, DefinitionKind, ParsedModule};

const MIN_NAME_LENGTH: usize = 5;
/// In a class with more methods, any name may be a parameter of one.
const MAX_SEARCHED_METHODS: usize = 256;

define_unsafe_reasons! {
    enum UnsafeRename { NearMatch => "the prose may mean a name that is defined elsewhere", }
}

/// Why a name that nearly matches another is correct.
enum Exemption {
    NotCodeSpan,
    /// The file's code has the name, perhaps in a string or as another object's attribute.
    UsedInFile,
    /// An entry, an example or the plain prose of the docstring has the name.
    UsedInDocstring,
    Inherited,
    /// `**kwargs` accepts the name, or the definition uses it as a key.
    Forwarded,
    /// A singular names one item of the field, or one of its values.
    Item,
    /// The name is a value of the described field, or of an Enum's member.
    Value,
    /// Another file of the package defines the name, and only a name of the module is near it.
    DefinedInPackage,
    /// The prose gives an earlier spelling.
    History,
    /// The constructor of a model accepts the name.
    Alias,
    /// The name belongs to another library, or to the protocol that a handwritten member wraps.
    Foreign,
}

struct Checker<'a, 'm> {
    context: &'a Context<'m>,
    members: FxHashMap<DefinitionId, NameSet<'a>>,
    globals: OnceCell<NameSet<'a>>,
    enum_members: OnceCell<NameSet<'a>>,
    code_words: CodeWords<'a, 'm>,
}

/// One docstring, and what its names are checked against.
struct Scope<'a> {
    id: DefinitionId,
    class: Option<DefinitionId>,
    is_generated: bool,
    docstring: &'a Docstring<'a>,
    parameters: NameSet<'a>,
    /// The words outside code spans.
    plain_words: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Scope<'a> {
    /// The name of the entry whose description contains `offset`.
    fn find_entry_name(&self, offset: usize) -> Option<&'a str> {
        let entries = &self.docstring.entries;
        let entry = entries.get(entries.partition_point(|entry| entry.description.end <= offset))?;
        entry.description.contains(&offset).then(|| self.docstring.slice_text(&entry.name))
    }
}

pub fn check(context: &Context<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let module: &ParsedModule = context.module;
    condition::check_conditions(context, diagnostics);
    let mut checker = Checker {
        context,
        members: FxHashMap::default(),
        globals: OnceCell::new(),
        enum_members: OnceCell::new(),
        code_words: CodeWords::new(context.to_text_context()),
    };
    for id in module.iter_definitions() {
        let Some(docstring) = context.get_docstring(id) else { continue };
        let text = docstring.value.get_text();
        let mut names = iter_quoted_names(text).peekable();
        if names.peek().is_none() {
            continue;
        }
        let class = [id, module[id].parent].into_iter().find(|&id| module[id].kind == DefinitionKind::Class);
        let is_generated = context.to_text_context().is_generated()
            || class.is_some_and(|class| is_generated_class(module, class));
        // The uppercase words of a generated description are values of the service.
        let mut names = names
            .filter(|range| !is_generated || text[range.clone()].contains(char::is_lowercase))
            .peekable();
        if names.peek().is_none() {
            continue;
        }
        let parameters = NameSet::collect_parameters(module, id);
        let names: Vec<_> = names.filter(|range| !parameters.contains(&text[range.clone()])).collect();
        if let Some(class) = class.filter(|_| !names.is_empty()) {
            checker.members.entry(class).or_insert_with(|| NameSet::collect_members(context, class));
        }
        let scope = Scope { id, class, is_generated, docstring, parameters, plain_words: OnceCell::new() };
        diagnostics.extend(names.into_iter().filter_map(|range| checker.check_name(&scope, range)));
    }
}

/// Each identifier that follows a backtick and is the whole span, or starts `name=`, `name(` or `name[`.
fn iter_quoted_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    find_offsets(bytes, |window| window.get_lanes(0).equals(b'`') & window.get_lanes(1).is_in(b'A'..=b'z'))
        .filter_map(move |backtick| {
            let start =
                backtick + 1 + if bytes[backtick + 1..].starts_with(b"self.") { "self.".len() } else { 0 };
            let length = measure_run(&bytes[start..], Lanes::is_ascii_word);
            let is_name = length >= MIN_NAME_LENGTH
            && !bytes[start].is_ascii_digit()
            // `estimator__` is a prefix.
            && (bytes[start] == b'_' || !bytes[start..start + length].ends_with(b"__"))
            && matches!(bytes[start + length..], [b'`' | b'=' | b'(' | b'[', ..] | [b' ', b'=', ..]);
            is_name.then_some(start..start + length)
        })
}

impl<'a> Checker<'a, '_> {
    fn check_name(&self, scope: &Scope<'a>, range: Range<usize>) -> Option<Diagnostic> {
        let name = scope.docstring.slice_text(&range);
        let candidates = self.find_candidates(scope, name, &range);
        let (reason, first) = candidates.first()?;
        if self.find_exemption(scope, &range, *reason, first).is_some() {
            return None;
        }
        let mut fixes = candidates.iter().filter_map(|(_, candidate)| {
            let edit = scope.docstring.value.edit(range.clone(), candidate)?;
            Some(Fix::new_unsafe(format!("Replace with `{candidate}`"), UnsafeRename::NearMatch, [edit]))
        });
        let message = format!("`{name}` is not defined here; did you mean `{first}`?");
        let mut diagnostic =
            Diagnostic::new(Rule::MisspelledName, scope.docstring.value.map_to_span(range.clone()), message)
                .with_subject(self.context.format_subject(scope.id, name))
                .with_fix(fixes.next());
        diagnostic.alternatives.extend(fixes);
        Some(diagnostic)
    }

    /// The matches of the innermost scope that has any, the best first.
    fn find_candidates(
        &self,
        scope: &Scope<'a>,
        name: &str,
        range: &Range<usize>,
    ) -> Vec<(MatchReason, String)> {
        let members = scope.class.map(|class| &self.members[&class]);
        let mut matches = Vec::new();
        if !members.is_some_and(|members| members.contains(name)) {
            matches.extend(scope.parameters.find_matches(name));
            if matches.is_empty() {
                matches.extend(members.into_iter().flat_map(|members| members.find_matches(name)));
            }
            if matches.is_empty() && !scope.is_generated {
                matches = self.find_global_matches(name);
            }
        }
        matches.sort_unstable();
        if matches.is_empty() && !scope.is_generated {
            let parameter = self.find_renamed_parameter(scope, name, range);
            return parameter.map(|parameter| (MatchReason::SharedWord, parameter)).into_iter().collect();
        }
        matches.into_iter().map(|(reason, known)| (reason, known.into())).collect()
    }

    /// A module has too many names for any match but a typo to be evidence.
    fn find_global_matches(&self, name: &str) -> Vec<(MatchReason, &'a str)> {
        let module: &'a ParsedModule = self.context.module;
        if name.len() < MIN_TYPO_LENGTH {
            return Vec::new();
        }
        let globals = self.globals.get_or_init(|| NameSet::collect_globals(module));
        let is_bound = |known: &str| !module.find_bindings(DefinitionId::MODULE, known).is_empty();
        let mut matches: Vec<_> = globals.find_typos(name).filter(|known| is_bound(known)).collect();
        if !name.contains(char::is_lowercase) {
            matches.extend(
                self.enum_members.get_or_init(|| NameSet::collect_enum_members(module)).find_typos(name),
            );
        }
        matches.into_iter().map(|known| (MatchReason::Typo, known)).collect()
    }

    /// For a name that an entry calls a parameter: the only other parameter that shares its words.
    fn find_renamed_parameter(&self, scope: &Scope<'a>, name: &str, range: &Range<usize>) -> Option<String> {
        let (stem, last_word) = name.rsplit_once('_')?;
        let phrase = Phrase::new(scope.docstring.value.get_text(), range).find_parameter_phrase()?;
        let own_name = scope.find_entry_name(range.start)?;
        let is_match = |known: &str| match phrase {
            ParameterPhrase::Noun => known == stem,
            ParameterPhrase::Participle => known.rsplit_once('_').is_some_and(|(_, word)| word == last_word),
        };
        let definition = self.context.semantic.get_definition(scope.id);
        (definition.is_class() || definition.is_function()).then_some(())?;
        let keywords = self.context.semantic.collect_keywords(&definition);
        let mut matches = keywords
            .items
            .iter()
            .take(MAX_COMPARED_NAMES)
            .map(|keyword| &*keyword.name)
            .filter(|known| is_match(known));
        let candidate = matches.next().filter(|candidate| ![own_name, name].contains(candidate))?;
        matches.all(|other| other == candidate).then(|| candidate.into())
    }

    fn find_exemption(
        &self,
        scope: &Scope<'a>,
        range: &Range<usize>,
        reason: MatchReason,
        candidate: &str,
    ) -> Option<Exemption> {
        let context = self.context;
        let text = scope.docstring.value.get_text();
        let name = &text[range.clone()];
        let inline = context.get_markup(scope.id).and_then(|markup| markup.find_inline(range.start));
        let Some(inline) = inline.filter(|inline| {
            matches!(inline.kind, InlineKind::Code { .. }) && inline.content.start <= range.start
        }) else {
            return Some(Exemption::NotCodeSpan);
        };
        let phrase = Phrase::new(text, range);
        if phrase.mentions_history() {
            return Some(Exemption::History);
        }
        if phrase.names_foreign_object() {
            return Some(Exemption::Foreign);
        }
        if reason == MatchReason::CamelCase
            && (!candidate.contains(char::is_lowercase) || is_value(text, range))
        {
            return Some(Exemption::Value);
        }
        match reason {
            MatchReason::SharedWord => {
                return self.may_be_forwarded(scope, name).then_some(Exemption::Forwarded);
            }
            MatchReason::Singular => {
                let module = context.module;
                let is_value = module[module.get_statements()[module[scope.id].statement].span]
                    .contains(&format!("\"{name}\""));
                let described_name = scope.find_entry_name(range.start).unwrap_or(module.get_name(scope.id));
                let is_field = described_name != candidate
                    && !phrase.names_item()
                    && (phrase.names_field() || name.contains('_'));
                return (!scope.is_generated || inline.content != *range || is_value || !is_field)
                    .then_some(Exemption::Item);
            }
            // The wire names of a generated class are strings in its code, so the file's words show nothing.
            MatchReason::CamelCase if scope.is_generated && self.describes_fields(scope) => {
                let fields = scope.class.and_then(|class| {
                    context.semantic.collect_fields(&context.semantic.get_definition(class))
                });
                return fields
                    .is_some_and(|fields| fields.find_parameter(name).is_some())
                    .then_some(Exemption::Alias);
            }
            MatchReason::CamelCase if !scope.parameters.contains(candidate) => {
                return Some(Exemption::Foreign);
            }
            // "user_id: The path parameter `userId`" gives the name on the wire.
            MatchReason::CamelCase
                if !scope.is_generated
                    && (scope.find_entry_name(range.start) == Some(candidate)
                        || phrase.mentions_protocol()) =>
            {
                return Some(Exemption::Foreign);
            }
            _ => {}
        }
        if self.code_words.contains(name) {
            return Some(Exemption::UsedInFile);
        }
        let plain_words = scope.plain_words.get_or_init(|| self.collect_plain_words(scope));
        if plain_words.contains(name) {
            return Some(Exemption::UsedInDocstring);
        }
        let get_member =
            |class| context.semantic.resolve_member(&context.semantic.get_definition(class).into(), name);
        if scope.class.is_some_and(|class| get_member(class).is_bound()) {
            return Some(Exemption::Inherited);
        }
        if self.is_keyword(scope.id, name) {
            return Some(Exemption::Forwarded);
        }
        let is_local_match = scope.parameters.contains(candidate)
            || scope.class.is_some_and(|class| self.members[&class].contains(candidate));
        (!is_local_match && context.semantic.may_package_define(context.module.get_source().get_path(), name))
            .then_some(Exemption::DefinedInPackage)
    }

    /// Whether the docstring describes the fields of a class, and not the parameters of a request.
    fn describes_fields(&self, scope: &Scope<'a>) -> bool {
        let semantic = &self.context.semantic;
        let definition = semantic.get_definition(scope.id);
        !definition.is_method()
            || matches!(definition.get_name(), "__init__" | "get")
            || semantic.is_property(&definition)
    }

    fn is_keyword(&self, id: DefinitionId, name: &str) -> bool {
        let definition = self.context.semantic.get_definition(id);
        (definition.is_class() || definition.is_function())
            && self
                .context
                .semantic
                .collect_keywords(&definition)
                .items
                .iter()
                .any(|keyword| *keyword.name == *name)
    }

    /// Whether `**kwargs`, a key lookup or a method of the class takes `name`.
    fn may_be_forwarded(&self, scope: &Scope<'a>, name: &str) -> bool {
        let semantic = &self.context.semantic;
        let definition = semantic.get_definition(scope.id);
        let is_key = |expression: &Expr| expression.as_str() == Some(name);
        let has_parameter =
            |method: DefinitionRef| NameSet::collect_parameters(&method.module, method.id).contains(name);
        let is_method_parameter = |class| {
            let mro = semantic.compute_mro(&semantic.get_definition(class));
            let methods =
                mro.items.iter().filter_map(ClassBase::as_class).flat_map(DefinitionRef::iter_functions);
            methods.enumerate().any(|(index, method)| index == MAX_SEARCHED_METHODS || has_parameter(method))
        };
        self.is_keyword(scope.id, name)
            || semantic
                .find_mentions(&definition, name)
                .any(|(_, statement)| statement.find_expression(is_key).is_some())
            || scope.class.is_some_and(is_method_parameter)
    }

    fn collect_plain_words(&self, scope: &Scope<'a>) -> FxHashSet<&'a str> {
        let (text, markup) = (scope.docstring.value.get_text(), self.context.get_markup(scope.id));
        let mut words = FxHashSet::default();
        let mut offset = 0;
        while let Some(distance) = text[offset..].find(is_word_character) {
            let range = expand_to_run(text, offset + distance, is_word_character);
            offset = range.end;
            if markup.is_none_or(|markup| markup.find_inline(range.start).is_none()) {
                words.insert(&text[range]);
            }
        }
        words
    }
}

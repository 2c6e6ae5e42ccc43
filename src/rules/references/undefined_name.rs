//! What the rules for references and for examples share: the last checks that a name is undefined,
//! and the names that may be meant in its place.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::docstring::references::collect_directive_objects;
use crate::docstring::{Docstring, EntryKind};
use crate::rules::Context;
use crate::semantic::{
    ClassBase, DefinitionRef, Resolution, Symbol, UndefinedSegment, find_near_spellings,
    get_spelling_distance,
};
use crate::syntax::ast::Expr;

const MAX_CANDIDATES: usize = 4;
const MAX_LENGTH_DIFFERENCE: usize = 3;
/// A shorter name nearly spells too many others.
pub const MIN_MISSPELLED_LENGTH: usize = 5;
/// A name of this length may hold two typing errors.
const MIN_LONG_NAME_LENGTH: usize = 12;
/// A search compares a name with every member of a scope, so this keeps the cost of a file linear.
const MAX_SPELLING_COMPARISONS: usize = 4_000_000;
/// An edit distance costs at least this many comparisons of the ends of two names.
const DISTANCE_COST: usize = 8;

define_unsafe_reasons! {
    pub enum CandidateReason {
        NearSpelling => "a name with a similar spelling may be another object",
        SameName => "a definition of the same name in another module may be another object",
    }
}

/// Why a name that the code lacks is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    /// Its class sets attributes under computed names, and it is neither a method nor a misspelling.
    ComputedAttribute,
    /// It is used as a method, and its class sets values that may be methods under computed names.
    ComputedMethod,
    /// It matches `ignore-references`.
    Configured,
    /// An Attributes entry or a directive in its owner's docstring describes it.
    DefinedInDocstring,
    DefinedInSphinxSources,
    /// Its package spells its dotted name in a string, as the registration of a moved module does.
    RegisteredByName,
    /// Its module has a variable of the module's own name, which a package may export in its place.
    NamesakeVariable,
    /// Its package hides its module behind a variable, and the class that is named like the module has it.
    HiddenModule,
    /// Its class is named like a module and only holds aliases, so it stands in for a module in its file.
    StandInClass,
    /// Code outside its owner assigns it, perhaps in another file.
    AssignedElsewhere,
    /// A decorator may add a function of that name to its class.
    AttachedByDecorator,
}

/// A replacement for some segments of a dotted path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub segments: Range<usize>,
    pub replacement: String,
    pub reason: CandidateReason,
}

/// The queries of one file, with their caches.
pub struct UndefinedNames<'a, 'm> {
    pub context: &'a Context<'m>,
    documented_names: RefCell<FxHashMap<DefinitionRef, FxHashSet<String>>>,
    comparison_count: Cell<usize>,
}

impl<'a, 'm> UndefinedNames<'a, 'm> {
    pub fn new(context: &'a Context<'m>) -> Self {
        Self { context, documented_names: RefCell::default(), comparison_count: 0.into() }
    }

    pub fn get_file(&self) -> &'a Path {
        self.context.module.get_source().get_path()
    }

    /// A file in the package of `owner`, which may be another package of the project.
    fn get_owner_file(&self, owner: &Symbol) -> PathBuf {
        match owner {
            Symbol::Module(module) => module.iter_files().next().unwrap_or(self.get_file()).into(),
            Symbol::Class(class) => class.get_path().into(),
            _ => self.get_file().into(),
        }
    }

    /// `is_method` says that the documentation uses the undefined name as a method.
    pub fn find_exemption(
        &self,
        segments: &[&str],
        undefined: &UndefinedSegment,
        is_method: bool,
    ) -> Option<Exemption> {
        let Context { semantic, settings, project, .. } = self.context;
        let (owner, name) = (&undefined.owner, segments[undefined.index]);
        let is_misspelled =
            || self.find_near_members(owner, name).iter().any(|member| is_likely_misspelling(name, member));
        if !undefined.is_certain && !is_misspelled() {
            if !is_method {
                return Some(Exemption::ComputedAttribute);
            }
            if matches!(owner, Symbol::Class(class) if semantic.may_set_computed_methods(class)) {
                return Some(Exemption::ComputedMethod);
            }
        }
        let owner_name = semantic.format_symbol(owner);
        let member_name = format!("{owner_name}.{name}");
        let module_prefix = match owner {
            Symbol::Class(class) => semantic.get_resolver().get_module_name(class.get_path()) + ".",
            _ => String::new(),
        };
        let spellings =
            [segments.join("."), segments[..=undefined.index].join("."), module_prefix + &member_name];
        if spellings.iter().any(|spelling| settings.ignore_references.is_match(spelling)) {
            return Some(Exemption::Configured);
        }
        if self.is_documented_member(owner, name) {
            return Some(Exemption::DefinedInDocstring);
        }
        if let Symbol::Module(module) = owner {
            let is_member_name = |expression: &Expr| expression.as_str() == Some(&member_name);
            let registers_name = |scope: DefinitionRef| {
                semantic
                    .find_mentions(&scope, name)
                    .any(|(_, statement)| statement.find_expression(is_member_name).is_some())
            };
            if module.is_package && semantic.iter_scopes(module).any(registers_name) {
                return Some(Exemption::RegisteredByName);
            }
            if semantic.resolve_member(owner, owner_name.rsplit('.').next()?).as_variable().is_some() {
                return Some(Exemption::NamesakeVariable);
            }
            if self.is_hidden_module_member(owner, &owner_name, name) {
                return Some(Exemption::HiddenModule);
            }
        }
        if matches!(owner, Symbol::Class(class) if is_stand_in_class(class)) {
            return Some(Exemption::StandInClass);
        }
        let sphinx_index = project.get_sphinx_index(self.get_file());
        if spellings.iter().any(|spelling| sphinx_index.defines_object(spelling)) {
            return Some(Exemption::DefinedInSphinxSources);
        }
        let (receiver, is_class) = (owner_name.rsplit('.').next()?, matches!(owner, Symbol::Class(_)));
        if semantic.may_package_assign(&self.get_owner_file(owner), receiver, is_class, name) {
            return Some(Exemption::AssignedElsewhere);
        }
        if matches!(owner, Symbol::Class(class) if semantic.may_attach_method(class, name)) {
            return Some(Exemption::AttachedByDecorator);
        }
        None
    }

    /// Whether the parent of the module `a.settings` has `settings = ...`, and its class `Settings` may have `name`.
    fn is_hidden_module_member(&self, module: &Symbol, module_name: &str, name: &str) -> bool {
        let semantic = &self.context.semantic;
        let Some((parent_name, variable)) = module_name.rsplit_once('.') else { return false };
        let parent = semantic.resolve_module(&self.get_owner_file(module), parent_name);
        let assigns_variable =
            |scope: DefinitionRef| scope.find_bindings(variable).iter().any(|it| it.get_value().is_some());
        if !parent.as_module().is_some_and(|parent| semantic.iter_scopes(parent).any(assigns_variable)) {
            return false;
        }
        let Some((initial, rest)) = variable.split_at_checked(1) else { return false };
        let class = semantic.resolve_member(module, &(initial.to_uppercase() + rest));
        class.as_class().is_some() && !semantic.resolve_path(class, name).is_undefined()
    }

    pub fn is_documented_member(&self, owner: &Symbol, name: &str) -> bool {
        let semantic = &self.context.semantic;
        let scopes: Vec<DefinitionRef> = match owner {
            Symbol::Module(module) => semantic.iter_scopes(module).collect(),
            Symbol::Class(class) => {
                semantic.compute_mro(class).items.iter().filter_map(ClassBase::as_class).cloned().collect()
            }
            _ => Vec::new(),
        };
        let mut cache = self.documented_names.borrow_mut();
        scopes
            .into_iter()
            .any(|scope| cache.entry(scope).or_insert_with_key(collect_documented_names).contains(name))
    }

    /// The members of `owner` that nearly spell `name`, the nearest first.
    pub fn find_near_members(&self, owner: &Symbol, name: &str) -> Vec<String> {
        let members = self.context.semantic.collect_member_names(owner);
        self.find_near_names(name, members.items.iter().map(String::as_str))
    }

    /// As [`find_near_spellings`], but never a private name for a public one, and within the file's budget.
    pub fn find_near_names<'n>(&self, name: &str, names: impl Iterator<Item = &'n str>) -> Vec<String> {
        let has_budget = |_: &&str| {
            self.comparison_count.update(|count| count + 1);
            self.comparison_count.get() <= MAX_SPELLING_COMPARISONS
        };
        let is_visible =
            |other: &&str| !other.starts_with('_') || name.starts_with('_') || other[1..] == *name;
        let similar_names = names
            .take_while(has_budget)
            .filter(|other| has_similar_ends(name, other))
            .inspect(|_| self.comparison_count.update(|count| count + DISTANCE_COST));
        let near_names = find_near_spellings(name, similar_names.filter(is_visible));
        near_names.into_iter().take(MAX_CANDIDATES).map(String::from).collect()
    }

    /// The replacements with which the whole path resolves, the most likely first.
    pub fn find_candidates(&self, segments: &[&str], undefined: &UndefinedSegment) -> Vec<Candidate> {
        let (semantic, index) = (&self.context.semantic, undefined.index);
        let mut candidates = match undefined.owner {
            Symbol::Module(_) => {
                self.find_moved_objects(&self.get_owner_file(&undefined.owner), segments, index)
            }
            _ => Vec::new(),
        };
        let resolves = |name: &String| {
            let path = [&[name.as_str()], &segments[index + 1..]].concat().join(".");
            let member = semantic.resolve_member(&undefined.owner, name);
            // A module's own imports from other packages are not part of its interface.
            let is_own = member.as_external().is_none() || matches!(undefined.owner, Symbol::Class(_));
            is_own
                && !semantic.resolve_path(Resolution::Resolved(undefined.owner.clone()), &path).is_undefined()
        };
        let name = segments[index];
        let near_names = self.find_near_members(&undefined.owner, name).into_iter().filter(resolves);
        for (rank, near_name) in
            near_names.filter(|near_name| is_capitalized(near_name) == is_capitalized(name)).enumerate()
        {
            // A class's name is distinctive, so a class of exactly that name is more likely than a near one.
            let is_best = near_name.eq_ignore_ascii_case(name)
                || !is_capitalized(name) && is_likely_misspelling(name, &near_name);
            let position = if is_best && rank == 0 { 0 } else { candidates.len() };
            let reason = CandidateReason::NearSpelling;
            candidates
                .insert(position, Candidate { segments: index..index + 1, replacement: near_name, reason });
        }
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    /// The modules of the package that define the first of `segments[start..]` that any of them defines.
    fn find_moved_objects(&self, file: &Path, segments: &[&str], start: usize) -> Vec<Candidate> {
        let semantic = &self.context.semantic;
        for (index, name) in segments.iter().enumerate().skip(start) {
            let definitions = semantic.find_definitions_named(file, name).into_iter();
            let definitions = definitions.map(|site| (site.module_name, Symbol::from(site.definition)));
            let has_rest = index + 1 < segments.len();
            let definitions =
                definitions.filter(|(_, symbol)| !has_rest || matches!(symbol, Symbol::Class(_)));
            let modules = semantic.find_modules_named(file, name);
            // Many packages have a `utils` of their own.
            let is_identified = has_rest || modules.len() == 1;
            let modules = modules.into_iter().filter(|_| is_identified);
            let modules = modules
                .filter_map(|(path, module)| Some((path.rsplit_once('.')?.0.into(), Symbol::Module(module))));
            let mut parents: Vec<String> = definitions
                .chain(modules)
                .filter(|(_, symbol)| semantic.find_undefined_segment(symbol, segments, index + 1).is_none())
                .map(|(parent, symbol)| self.find_public_parent(parent, name, &symbol))
                .collect();
            let own_module = semantic.get_resolver().get_module_name(self.get_file());
            parents.sort_by_cached_key(|parent| {
                let count_shared =
                    |path: &[&str]| parent.split('.').filter(|segment| path.contains(segment)).count();
                let own_segments: Vec<&str> = own_module.split('.').collect();
                (Reverse((count_shared(segments), count_shared(&own_segments))), parent.len(), parent.clone())
            });
            parents.dedup();
            let create = |replacement| Candidate {
                segments: 0..index,
                replacement,
                reason: CandidateReason::SameName,
            };
            // After a class, the segments are its members.
            if !parents.is_empty() || is_capitalized(name) {
                return parents.into_iter().map(create).collect();
            }
        }
        Vec::new()
    }

    /// `module_name`, or if that is private, the nearest public package that exports `symbol` as `name`.
    fn find_public_parent(&self, module_name: String, name: &str, symbol: &Symbol) -> String {
        let public_length = module_name.find("._").unwrap_or(0);
        let parents =
            std::iter::successors(Some(&module_name[..public_length]), |path| Some(path.rsplit_once('.')?.0));
        let exports_symbol = |parent: &&str| {
            self.context
                .semantic
                .resolve_qualified_name(self.get_file(), &format!("{parent}.{name}"))
                .as_symbol()
                == Some(symbol)
        };
        parents
            .filter(|parent| !parent.is_empty())
            .find(exports_symbol)
            .map_or_else(|| module_name.clone(), String::from)
    }

    /// "module `a.b` has no attribute `c`"
    pub fn describe_undefined(&self, segments: &[&str], undefined: &UndefinedSegment) -> String {
        let kind = if let Symbol::Module(_) = undefined.owner { "module" } else { "class" };
        let owner_name = self.context.semantic.format_symbol(&undefined.owner);
        format!("{kind} `{owner_name}` has no member `{}`", segments[undefined.index])
    }
}

impl Candidate {
    /// The whole path, after the replacement.
    pub fn apply_to(&self, segments: &[&str]) -> String {
        [&segments[..self.segments.start], &[self.replacement.as_str()], &segments[self.segments.end..]]
            .concat()
            .join(".")
    }
}

/// Names the first candidate in the help, and makes its fix the main one.
pub fn add_candidates(
    diagnostic: Diagnostic,
    candidates: impl IntoIterator<Item = (String, Option<Fix>)>,
) -> Diagnostic {
    let mut candidates = candidates.into_iter();
    let Some((name, fix)) = candidates.next() else { return diagnostic };
    let alternatives = candidates.filter_map(|(_, fix)| fix).collect();
    Diagnostic { alternatives, ..diagnostic }.with_help(format!("Did you mean `{name}`?")).with_fix(fix)
}

/// The attributes and the objects of directives that the docstring of a class or a module describes.
fn collect_documented_names(scope: &DefinitionRef) -> FxHashSet<String> {
    let value = scope.module[scope.id].docstring.and_then(|span| scope.module.decode_string(span));
    let Some(docstring) = value.map(Docstring::parse) else { return FxHashSet::default() };
    let attributes = docstring.entries.iter().filter(|entry| entry.kind == EntryKind::Attribute);
    let objects = collect_directive_objects(docstring.value.get_text());
    attributes
        .map(|entry| docstring.decode_name(&entry.name).into_owned())
        .chain(objects.iter().filter_map(|object| Some(object.rsplit('.').next()?.to_owned())))
        .collect()
}

/// Whether `class` has a lowercase name, and no docstring, method or nested class.
fn is_stand_in_class(class: &DefinitionRef) -> bool {
    !is_capitalized(class.get_name())
        && class.module[class.id].docstring.is_none()
        && class.module.iter_children(class.id).next().is_none()
}

/// A prefilter for near spellings, which hardly ever differ at both ends.
fn has_similar_ends(name: &str, other: &str) -> bool {
    const END_LENGTH: usize = 2;
    let (name, other) = (name.as_bytes(), other.as_bytes());
    let is_same = |left: Option<&[u8; END_LENGTH]>, right: Option<&[u8; END_LENGTH]>| {
        left.zip(right).is_some_and(|(left, right)| left.eq_ignore_ascii_case(right))
    };
    name.len().abs_diff(other.len()) <= MAX_LENGTH_DIFFERENCE
        && (is_same(name.first_chunk(), other.first_chunk())
            || is_same(name.last_chunk(), other.last_chunk()))
}

pub fn is_capitalized(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Whether `name` differs from `other` as a typing error does, and not as a related name does.
pub fn is_likely_misspelling(name: &str, other: &str) -> bool {
    let max_distance = if name.len() >= MIN_LONG_NAME_LENGTH { 2 } else { 1 };
    name.len() >= MIN_MISSPELLED_LENGTH
        && name.matches(char::is_numeric).eq(other.matches(char::is_numeric))
        && is_capitalized(name) == is_capitalized(other)
        && get_spelling_distance(name, other).is_some_and(|distance| distance <= max_distance)
}

//! Looks up a reference's target in every scope from which a documentation generator could mean it.
//!
//! Sphinx tries the absolute name, then the current class, then the current module. That module is
//! whichever package documents the object, so each parent package counts. A target is broken only if
//! every interpretation is undefined.

use std::cell::OnceCell;

use super::undefined_name::{
    Candidate, CandidateReason, MIN_MISSPELLED_LENGTH, UndefinedNames, is_capitalized, is_likely_misspelling,
};
use crate::diagnostic::Confidence;
use crate::docstring::references::{Reference, ReferenceStyle, TargetKind};
use crate::semantic::{
    ClassBase, DefinitionRef, ModuleRef, Resolution, SemanticModel, Symbol, UndefinedSegment, UnknownReason,
    is_builtin, is_standard_module,
};
use crate::syntax::DefinitionId;
use crate::syntax::ast::{Expr, ExprKind, Stmt};

const MAX_SEGMENTS: usize = 16;

pub struct BrokenTarget {
    pub cause: String,
    pub candidates: Vec<Candidate>,
    pub confidence: Confidence,
}

impl BrokenTarget {
    fn for_absent_name(name: &str, candidates: Vec<Candidate>, confidence: Confidence) -> Self {
        Self { cause: format!("the package does not define `{name}`"), candidates, confidence }
    }
}

pub struct ReferenceScope<'a, 'm> {
    pub names: &'a UndefinedNames<'a, 'm>,
    pub documented: DefinitionRef,
    /// The packages that hold the file, the innermost first.
    pub packages: &'a OnceCell<Vec<ModuleRef>>,
}

/// One meaning of a target's first segment.
struct Root {
    resolution: Resolution,
    /// Only a parent package has it, so the target may be meant in another project's module of that name.
    is_from_package: bool,
}

impl<'m> ReferenceScope<'_, 'm> {
    fn get_semantic(&self) -> &SemanticModel<'m> {
        &self.names.context.semantic
    }

    fn get_packages(&self) -> &[ModuleRef] {
        self.packages.get_or_init(|| {
            let resolver = self.get_semantic().get_resolver();
            let directories =
                self.names.get_file().ancestors().skip(1).take_while(|path| resolver.is_package(path));
            let modules = directories.filter_map(|path| resolver.find_package(path));
            modules.collect()
        })
    }

    fn iter_classes(&self) -> impl Iterator<Item = DefinitionRef> {
        let get_outer_class = |class: &DefinitionRef| class.get_parent().find_enclosing_class();
        std::iter::successors(self.documented.find_enclosing_class(), get_outer_class)
    }

    pub fn find_broken_target(&self, reference: &Reference, target: &str) -> Option<BrokenTarget> {
        let segments: Vec<&str> = target.split('.').collect();
        if segments.len() > MAX_SEGMENTS || !reference.is_suffix && is_standard_module(segments[0]) {
            return None;
        }
        match segments[..] {
            [name] => self.check_short_name(reference, name),
            _ => self.check_dotted_name(reference, &segments),
        }
    }

    /// The meanings of `name` in the module, its classes and its packages. Only a scope that may bind the
    /// name is asked, since proving that a scope lacks a name is costly.
    fn iter_roots<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Root> + 's {
        let semantic = self.get_semantic();
        let may_bind = move |scope: &DefinitionRef| {
            !scope.find_bindings(name).is_empty()
                || !scope.is_class() && !scope.module.get_star_imports().is_empty()
        };
        let local_scopes = self.iter_classes().chain([self.documented.with_id(DefinitionId::MODULE)]);
        let local_roots = local_scopes.filter(may_bind).map(move |scope| Root {
            resolution: semantic.resolve_name(&scope, name),
            is_from_package: false,
        });
        let packages = self.get_packages().iter().filter(move |package| {
            semantic.get_resolver().find_submodule(package, name).is_some()
                || semantic.iter_scopes(package).any(|scope| may_bind(&scope))
        });
        let exports =
            packages.map(move |package| semantic.resolve_member(&Symbol::Module(package.clone()), name));
        local_roots.chain(exports.map(|resolution| Root { resolution, is_from_package: true }))
    }

    /// The meanings of `name` among the inherited members and instance attributes of the enclosing classes.
    fn iter_class_members<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Resolution> + 's {
        self.iter_classes().map(move |class| self.get_semantic().resolve_member(&Symbol::Class(class), name))
    }

    fn is_bound(&self, name: &str) -> bool {
        self.iter_roots(name).any(|root| root.resolution.is_bound())
            || self.iter_class_members(name).any(|member| member.is_bound())
    }

    fn check_dotted_name(&self, reference: &Reference, segments: &[&str]) -> Option<BrokenTarget> {
        let (semantic, file, first) = (self.get_semantic(), self.names.get_file(), segments[0]);
        let mut failures: Vec<UndefinedSegment> = Vec::new();
        let is_absolute = match semantic.find_documented_module(first) {
            Some(module) => {
                failures.push(semantic.find_undefined_segment(&Symbol::Module(module), segments, 1)?);
                true
            }
            None => false,
        };
        let mut may_be_external =
            !is_absolute && !reference.is_suffix && reference.style != ReferenceStyle::HuggingFace;
        for root in self.iter_roots(first).filter(|root| root.resolution.is_bound()) {
            // A variable or a function that is named like the package does not hide it.
            if is_absolute && root.resolution.as_class().is_none() && root.resolution.as_module().is_none() {
                continue;
            }
            failures.push(semantic.find_undefined_segment(root.resolution.as_symbol()?, segments, 1)?);
            // A private alias such as `_sql` is often a prefix that the Sphinx configuration expands.
            may_be_external &=
                (root.is_from_package || first.starts_with('_')) && root.resolution.as_module().is_some();
        }
        let is_class_name = is_capitalized(first);
        // mkdocstrings looks only in scope, and generated clients use its syntax for other names.
        if failures.is_empty() && reference.style == ReferenceStyle::Mkdocstrings {
            return None;
        }
        if !is_absolute && (is_class_name || reference.is_suffix || !failures.is_empty()) {
            // Any class or module of that name may be meant.
            let definitions =
                semantic.find_definitions_named(file, first).into_iter().map(|site| site.definition.into());
            let modules = semantic
                .find_modules_named(file, first)
                .into_iter()
                .map(|(_, module)| Symbol::Module(module));
            for symbol in definitions.chain(modules) {
                may_be_external &= matches!(symbol, Symbol::Module(_));
                failures.push(semantic.find_undefined_segment(&symbol, segments, 1)?);
            }
        }
        if failures.is_empty() {
            return is_class_name.then(|| self.check_misspelled_name(TargetKind::Class, segments))?;
        }
        // The target may also start at an instance attribute or an inherited member.
        if !is_absolute
            && self.iter_class_members(first).any(|member| member.is_bound() && member.as_class().is_none())
        {
            return None;
        }
        if failures.iter().any(|undefined| {
            self.names.find_exemption(segments, undefined, reference.kind == TargetKind::Method).is_some()
        }) {
            return None;
        }
        let undefined = failures.iter().rev().max_by_key(|undefined| undefined.index)?;
        if may_be_external && self.is_imported_absolutely(first) {
            return None;
        }
        let mut candidates = self.names.find_candidates(segments, undefined);
        if candidates.is_empty() && may_be_event(segments, undefined) {
            return None;
        }
        if may_be_external && undefined.index == 1 {
            // A module that is named after a library wraps its `Dataset` as `XDataset`.
            candidates.retain(|candidate| {
                candidate.reason == CandidateReason::NearSpelling
                    && is_likely_misspelling(segments[1], &candidate.replacement)
                    && !candidate.replacement.ends_with(segments[1])
            });
            candidates.first()?;
        }
        let cause = self.names.describe_undefined(segments, undefined);
        Some(BrokenTarget { cause, candidates, confidence: Confidence::High })
    }

    fn check_short_name(&self, reference: &Reference, name: &str) -> Option<BrokenTarget> {
        let module_scope = self.documented.with_id(DefinitionId::MODULE);
        let mut local_scopes = self.iter_classes().chain([module_scope.clone()]);
        if is_builtin(name) || local_scopes.any(|scope| !scope.find_bindings(name).is_empty()) {
            return None;
        }
        self.check_misspelled_name(reference.kind, &[name]).or_else(|| {
            let is_missing = is_project_name(reference, name)
                && !self.is_auxiliary_script()
                && !self.is_bound(name)
                && self.iter_class_members(name).all(|member| member.is_undeclared())
                && self.get_semantic().resolve_name(&module_scope, name).is_undefined()
                && !self.is_used_in_code(name)
                && !self.may_exist_in_project(name);
            is_missing.then(|| BrokenTarget::for_absent_name(name, Vec::new(), Confidence::Low))
        })
    }

    /// Reports a first segment that the project lacks, if it nearly spells a name in scope. Without such
    /// a name, it may belong to another package.
    fn check_misspelled_name(&self, kind: TargetKind, segments: &[&str]) -> Option<BrokenTarget> {
        let (semantic, name) = (self.get_semantic(), segments[0]);
        let package_scopes = || self.get_packages().iter().flat_map(|package| semantic.iter_scopes(package));
        if name.len() < MIN_MISSPELLED_LENGTH
            || semantic.is_known_package_name(self.names.get_file(), name)
            || package_scopes().any(|scope| !scope.find_bindings(name).is_empty())
        {
            return None;
        }
        let mut scopes: Vec<DefinitionRef> = self.iter_classes().chain(package_scopes()).collect();
        scopes.push(self.documented.with_id(DefinitionId::MODULE));
        if let (TargetKind::Method, Some(class)) = (kind, self.documented.find_enclosing_class()) {
            scopes.extend(semantic.compute_mro(&class).items.iter().filter_map(ClassBase::as_class).cloned());
        }
        let bound_names = scopes.iter().flat_map(|scope| scope.module.iter_candidate_names(scope.id));
        let module = &self.documented.module;
        let attribute_owner = self.documented.find_enclosing_class().filter(|_| kind == TargetKind::Value);
        let attributes =
            attribute_owner.into_iter().flat_map(|class| module.iter_assigned_attributes(class.id));
        let mut near_names = self.names.find_near_names(name, bound_names.chain(attributes));
        near_names.retain(|near_name| is_likely_misspelling(name, near_name));
        if near_names.is_empty() || self.is_bound(name) {
            return None;
        }
        near_names.retain(|near_name| {
            let roots = self.iter_roots(near_name).map(|root| root.resolution);
            roots.chain(self.iter_class_members(near_name)).any(|root| match root.as_symbol() {
                Some(symbol) => {
                    has_kind(symbol, kind) && semantic.find_undefined_segment(symbol, segments, 1).is_none()
                }
                None => root == Resolution::Unknown(UnknownReason::ConflictingBindings),
            })
        });
        if near_names.is_empty() || self.is_imported_absolutely(name) || self.may_exist_in_project(name) {
            return None;
        }
        let create =
            |replacement| Candidate { segments: 0..1, replacement, reason: CandidateReason::NearSpelling };
        Some(BrokenTarget::for_absent_name(
            name,
            near_names.into_iter().map(create).collect(),
            Confidence::High,
        ))
    }

    /// Whether the file is a script in a directory such as `examples`, whose references are about another package.
    fn is_auxiliary_script(&self) -> bool {
        let file = self.names.get_file();
        let project_root = self.get_semantic().get_resolver().find_project_root(file);
        self.get_packages().is_empty() && project_root.is_some_and(|root| file.parent() != Some(root))
    }

    /// Whether the file has `import name` or `from name import ...`, so that `name` is another package and no submodule.
    fn is_imported_absolutely(&self, name: &str) -> bool {
        let module_scope = self.documented.with_id(DefinitionId::MODULE);
        self.get_semantic().find_mentions(&module_scope, name).any(|(_, statement)| match statement {
            Stmt::ImportFrom { level: 0, module, .. } => module.split('.').next() == Some(name),
            Stmt::Import(aliases) => aliases.iter().any(|alias| alias.name.split('.').next() == Some(name)),
            _ => false,
        })
    }

    /// Whether the file reads an attribute of this name, which then belongs to another package.
    fn is_used_in_code(&self, name: &str) -> bool {
        let is_attribute = |expression: &Expr| match &expression.kind {
            ExprKind::Attribute(_, attribute) => attribute == name,
            _ => false,
        };
        let module_scope = self.documented.with_id(DefinitionId::MODULE);
        let mut mentions = self.get_semantic().find_mentions(&module_scope, name);
        mentions.any(|(_, statement)| statement.find_expression(is_attribute).is_some())
    }

    fn may_exist_in_project(&self, name: &str) -> bool {
        let (context, file) = (self.names.context, self.names.get_file());
        let own_module = context.semantic.get_resolver().find_module_of_file(file).map(Symbol::Module);
        let is_parameter = |scope: &DefinitionRef| {
            context.semantic.collect_keywords(scope).items.iter().any(|keyword| *keyword.name == *name)
        };
        context.settings.ignore_references.is_match(name)
            || self.documented.find_enclosing_class().iter().any(is_parameter)
            || self
                .iter_classes()
                .map(Symbol::Class)
                .chain(own_module)
                .any(|owner| self.names.is_documented_member(&owner, name))
            || context.semantic.may_package_define(file, name)
            || context.semantic.find_documented_module(name).is_some()
            || context.project.get_sphinx_index(file).defines_object(name)
    }
}

/// Whether a name without a dot is probably meant in this project: it has a leading dot, or its role names a
/// function in several words.
fn is_project_name(reference: &Reference, name: &str) -> bool {
    let is_function = matches!(reference.kind, TargetKind::Function | TargetKind::Method);
    (reference.is_suffix || is_function && name.contains('_') && !is_capitalized(name))
        && !is_event_name(name)
        && !is_name_pattern(name)
        && !is_test_name(name)
        && !name.ends_with("__")
}

/// Whether the target is an event of a module, which Sphinx sources define and a distribution leaves out.
fn may_be_event(segments: &[&str], undefined: &UndefinedSegment) -> bool {
    matches!(undefined.owner, Symbol::Module(_))
        && matches!(segments[undefined.index..], [name] if is_event_name(name))
}

/// A name such as `on_ready` is that of a callback, which the user defines.
fn is_event_name(name: &str) -> bool {
    name.starts_with("on_") || name.starts_with("event_")
}

/// A name such as `visit_x` stands for a family of methods.
fn is_name_pattern(name: &str) -> bool {
    name.rsplit_once('_').is_some_and(|(_, word)| {
        word.bytes().all(|byte| byte.eq_ignore_ascii_case(&b'x')) && !word.is_empty()
    })
}

/// The package index leaves out tests, so it cannot show that one is missing.
fn is_test_name(name: &str) -> bool {
    name.starts_with("test_") || name.starts_with("Test") || name.ends_with("Test")
}

fn has_kind(symbol: &Symbol, kind: TargetKind) -> bool {
    match kind {
        TargetKind::Module => matches!(symbol, Symbol::Module(_)),
        TargetKind::Class => matches!(symbol, Symbol::Class(_)),
        TargetKind::Function | TargetKind::Method => matches!(symbol, Symbol::Function(_) | Symbol::Class(_)),
        TargetKind::Value | TargetKind::Unspecified => true,
    }
}

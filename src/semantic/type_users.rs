//! The fields of a package that are annotated with a type.

use std::hash::BuildHasher;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{DefinitionRef, Resolution, SemanticModel, Symbol};
use crate::files::FileCache;
use crate::shared_scan::SharedScan;
use crate::source::{Lanes, Span, find_offsets, measure_run};
use crate::syntax::ast::{ExprKind, Stmt};
use crate::syntax::{DefinitionId, StatementKind};

/// A generator mentions one field's type a dozen times. A type with many more mentions is shared.
const MAX_MENTIONS: usize = 64;

/// A parameter, an attribute or a property whose annotation mentions the type.
pub struct TypeUser {
    /// The function of a parameter; the class of an attribute or a property.
    pub owner: DefinitionRef,
    pub field_name: String,
}

/// A prefilter: for the hash of each capitalized word, the indexes of the files that contain it.
#[derive(Debug)]
pub(super) struct MentionIndex {
    files: Vec<PathBuf>,
    files_by_word: SharedScan<Range<usize>, FilesByWord>,
}

type FilesByWord = FxHashMap<u64, Vec<u32>>;

/// A word starts at the first uppercase letter of a name.
fn add_words(files_by_word: &mut FilesByWord, file_index: u32, bytes: &[u8]) {
    let mut end = 0;
    for start in find_offsets(bytes, |window| window.get_lanes(0).is_in(b'A'..=b'Z')) {
        if start >= end {
            end = start + measure_run(&bytes[start..], Lanes::is_ascii_word);
            let file_indexes = files_by_word.entry(FxBuildHasher.hash_one(&bytes[start..end])).or_default();
            file_indexes.extend((file_indexes.last() != Some(&file_index)).then_some(file_index));
        }
    }
}

impl MentionIndex {
    fn new(files: Vec<PathBuf>) -> Self {
        Self { files_by_word: SharedScan::from_ranges(files.len()), files }
    }

    fn get_files_by_word(&self, cache: &FileCache) -> &FilesByWord {
        let read_files = |indexes: &Range<usize>| {
            let mut part = FilesByWord::default();
            for index in indexes.clone() {
                add_words(&mut part, index as u32, &cache.read_bytes(&self.files[index]).unwrap_or_default());
            }
            part
        };
        self.files_by_word.get_or_compute(read_files, |all, part| {
            for (word, file_indexes) in part {
                let known = all.entry(word).or_default();
                known.extend(file_indexes.into_iter().take((MAX_MENTIONS + 1).saturating_sub(known.len())));
            }
        })
    }

    /// `None` if too many files have `name`, or if it is not indexed.
    fn find_files(&self, cache: &FileCache, name: &str) -> Option<impl Iterator<Item = &Path>> {
        let word = name
            .get(name.find(|character: char| character.is_ascii_uppercase())?..)
            .filter(|word| word.is_ascii())?;
        let file_indexes = self
            .get_files_by_word(cache)
            .get(&FxBuildHasher.hash_one(word.as_bytes()))
            .map_or(&[][..], Vec::as_slice);
        let paths = file_indexes.iter().map(|&file_index| self.files[file_index as usize].as_path());
        (file_indexes.len() <= MAX_MENTIONS).then_some(paths)
    }
}

impl SemanticModel<'_> {
    /// Whether `predicate` holds for each user of the type `name` that `defining_file` defines. It is false
    /// if the users are too many, or if an alias may hide some. The checked file's users come first, so that
    /// the package is read only if they pass.
    pub fn check_all_type_users(
        &self,
        defining_file: &Path,
        name: &str,
        mut predicate: impl FnMut(TypeUser) -> bool,
    ) -> bool {
        let checked = self.get_definition(DefinitionId::MODULE);
        let mut check_file = |file: &DefinitionRef| {
            let mentions = || file.module.find_annotation_mentions(name);
            mentions().nth(MAX_MENTIONS).is_none()
                && mentions().filter(|&mention| self.may_refer_to(file, mention, defining_file)).all(
                    |mention| match self.find_type_user(file, mention) {
                        Some(user) => predicate(user),
                        None => !defines_alias(file, mention),
                    },
                )
        };
        if !check_file(&checked) {
            return false;
        }
        let resolver = &self.index.resolver;
        let path = checked.get_path();
        let root = resolver.find_top_package(path).unwrap_or_else(|| path.parent().unwrap_or(path).into());
        let build_index = |_: &PathBuf| Box::new(MentionIndex::new(self.list_package_files(path)));
        let Some(paths) =
            self.index.mention_indexes.insert(root, build_index).find_files(&resolver.files, name)
        else {
            return false;
        };
        let mut others = paths.filter(|other| *other != path && *other != defining_file);
        let mut check_path = |other: &Path| self.load_file(other).is_some_and(|file| check_file(&file));
        (path == defining_file || check_path(defining_file)) && others.all(check_path)
    }

    /// False if the name at `mention` is another file's type.
    fn may_refer_to(&self, file: &DefinitionRef, mention: Span, defining_file: &Path) -> bool {
        let prefix = &file.module.get_text()[..mention.start()];
        let start = prefix
            .trim_end_matches(|character: char| character.is_alphanumeric() || "_.".contains(character))
            .len();
        match self.resolve_name(file, &file.module[Span::new(start, mention.end())]) {
            Resolution::Resolved(Symbol::Class(class)) => class.get_path() == defining_file,
            Resolution::Resolved(Symbol::Variable(alias)) => alias.scope.get_path() == defining_file,
            Resolution::External(_) => false,
            _ => true,
        }
    }

    fn find_type_user(&self, file: &DefinitionRef, mention: Span) -> Option<TypeUser> {
        let module = &file.module;
        let contains_mention =
            |annotation: Option<Span>| annotation.is_some_and(|span| span.contains(mention));
        let statement = module.find_statement_before(mention.start())?;
        let scope = file.with_id(module.get_enclosing_scope(statement));
        let (owner, name) = if module.get_statements()[statement].kind == StatementKind::Def {
            let function = file.with_id(module.find_definition_at(statement)?);
            let header = module.get_header(function.id)?;
            if self.is_property(&function) {
                (scope, header.name)
            } else {
                (
                    function,
                    header.parameters.iter().find(|parameter| contains_mention(parameter.annotation))?.name,
                )
            }
        } else {
            let assignment = module
                .read_assignment(statement)
                .filter(|assignment| contains_mention(assignment.annotation))?;
            (scope, assignment.target)
        };
        let field_name = module[name].rsplit('.').next().unwrap_or_default().trim_start_matches('_').into();
        Some(TypeUser { owner, field_name })
    }
}

/// Whether the statement binds another name to the type at `mention`, or to a type that contains it.
fn defines_alias(file: &DefinitionRef, mention: Span) -> bool {
    let module = &file.module;
    let Some(statement) = module.find_statement_before(mention.start()) else { return false };
    let is_type =
        |value: Span| value.contains(mention) && !module.get_text()[mention.end()..].starts_with(['.', '[']);
    match module.get_stmt(statement) {
        Stmt::ImportFrom { names, .. } => {
            let imported = names.get(names.partition_point(|imported| imported.span.end() < mention.end()));
            imported
                .is_some_and(|imported| imported.alias.as_ref().is_some_and(|alias| *alias != imported.name))
        }
        Stmt::Assign { value: Some(value), .. } | Stmt::TypeAlias { value, .. } => {
            is_type(value.span) && !matches!(value.kind, ExprKind::List(_) | ExprKind::Dict(_))
        }
        _ => false,
    }
}

//! Computes the `argument_spec` that a module passes to `AnsibleModule`, without running it.
//!
//! This is an interpreter over the syntax trees of the module and of the `module_utils` that it
//! imports. It has no access to anything else: every other name, and every value derived from one, is
//! unknown. Two rules keep an unknown value from being taken as known:
//!
//! - What unknown code can reach becomes unknown ([`escape`]).
//! - At a branch on an unknown value every path is tried, and only what all of them share stays known
//!   ([`paths`]).

mod attribute;
mod builtins;
mod call;
mod capture;
mod containers;
mod control;
mod definition;
mod escape;
mod expression;
mod file_index;
mod generator;
mod heap;
mod imports;
mod lazy;
mod literal;
mod methods;
mod names;
mod operators;
mod paths;
mod shared_calls;
mod slots;
mod statement;
mod text;
mod undo;
mod value;
mod variables;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use self::control::Handlers;
pub(super) use self::file_index::FileIndex;
use self::generator::ChangeLog;
use self::lazy::LazyScope;
use self::paths::BranchState;
use self::undo::Undo;
use self::value::{Arguments, Object, ObjectId, Value};
use super::fragment::FRAGMENT_CLASS;
use super::module_utils::CodeFile;
use super::{CollectionCache, SearchPaths, Spec};
use crate::syntax::ast::Expr;
use crate::syntax::{DefinitionId, ParsedModule};

/// Expressions evaluated and items copied, over all paths through one module.
const MAX_STEPS: usize = 1_000_000;
/// Nested blocks, calls and expressions. It bounds the recursion of the interpreter.
const MAX_DEPTH: usize = 150;
/// Paths through the unknown conditions of one region.
const MAX_PATHS: usize = 128;

/// Longer strings are unknown, so that no step costs much. A doc fragment needs far longer ones.
const MAX_SPEC_STRING_BYTES: usize = 4 << 10;
const MAX_STRING_BYTES: usize = 1 << 20;
/// Text counts as one step for this many bytes.
const BYTES_PER_STEP: usize = 32;

/// Why a module has no spec to compare.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvaluationError {
    #[error("no call of `AnsibleModule` is reached")]
    NoConstructorCall,
    #[error("an imported file constructs `AnsibleModule`")]
    ConstructedOnImport,
    #[error("it is passed to {0}, whose source was not found")]
    UnknownWrapper(String),
    #[error("the code uses `{0}`")]
    DynamicAccess(String),
    #[error("the statement `{0}` is not supported")]
    UnsupportedStatement(String),
    #[error("an expression could not be parsed")]
    UnparsedExpression,
    #[error("a loop changes what it iterates over")]
    IterableChanged,
    #[error("evaluation takes more than {MAX_STEPS} steps")]
    TooManySteps,
    #[error("evaluation is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("one statement has more than {MAX_PATHS} paths through unknown conditions")]
    TooManyPaths,
}

/// Why evaluation leaves the current statement.
enum Unwind<'a> {
    Raise(Value<'a>),
    /// `AnsibleModule` has received its spec.
    SpecCaptured,
    Unsupported(Box<EvaluationError>),
}

impl From<EvaluationError> for Unwind<'_> {
    #[cold]
    fn from(error: EvaluationError) -> Self {
        Self::Unsupported(Box::new(error))
    }
}

type Eval<'a, T = Value<'a>> = Result<T, Unwind<'a>>;

fn raise<'a, T>(exception: &'a str) -> Eval<'a, T> {
    Err(Unwind::Raise(Value::External(exception)))
}

/// Where code runs.
#[derive(Clone, Copy)]
struct Frame<'a> {
    module: &'a ParsedModule,
    /// `None` where every statement runs in order.
    index: Option<&'a FileIndex>,
    scope: ObjectId,
}

/// Owns what values borrow.
#[derive(Default)]
struct Storage {
    modules: Arena<Arc<ParsedModule>>,
    strings: Arena<String>,
    expressions: Arena<Expr>,
}

/// The evaluation of one module. Its heap starts empty, so no module sees another's changes.
struct Interpreter<'a> {
    cache: &'a CollectionCache,
    search_paths: &'a SearchPaths,
    storage: &'a Storage,
    main: &'a ParsedModule,
    use_shortcuts: bool,
    heap: Vec<Object<'a>>,
    imported: FxHashMap<*const CodeFile, Value<'a>>,
    missing_dependencies: BTreeSet<String>,
    lazy_scopes: Vec<LazyScope<'a>>,
    is_binding_lazily: bool,
    /// The variables that unknown code may assign at any time, by their scope.
    volatile_variables: FxHashSet<(ObjectId, &'a str)>,
    /// Deferred values that unknown code can reach.
    escaped_deferred: FxHashSet<ObjectId>,
    /// The views and iterators of each container since its last change.
    container_views: FxHashMap<ObjectId, Vec<ObjectId>>,
    generator_functions: FxHashMap<(*const ParsedModule, DefinitionId), bool>,
    change_log: ChangeLog<'a>,
    /// One for each region that is running, the innermost last.
    branch_states: Vec<BranchState>,
    undo_log: Vec<(ObjectId, Undo<'a>)>,
    /// The objects that were created with a reference to a scope.
    closure_count: usize,
    /// The instances of classes with a `__set_name__`.
    name_hook_count: usize,
    released_scopes: Vec<Object<'a>>,
    /// The operations that keep the result of a running call from being shared.
    impurity_count: usize,
    /// The heap's length when the innermost call whose result may be shared began.
    pure_call_start: usize,
    has_changed_lazy_binding: bool,
    /// What holds for every spec that `AnsibleModule` has received.
    spec: Option<Spec>,
    handlers: Handlers,
    /// Inside a `try` that has not yet run anything that might raise.
    may_raise_to_handler: bool,
    max_string_bytes: usize,
    steps: usize,
    depth: usize,
}

pub struct Evaluation {
    pub spec: Result<Spec, EvaluationError>,
    /// The collections, and ansible-core, whose code was needed and is not on disk.
    pub missing_dependencies: BTreeSet<String>,
}

pub fn evaluate_argument_spec(
    module: &ParsedModule,
    cache: &CollectionCache,
    use_shortcuts: bool,
) -> Evaluation {
    let storage = Storage::default();
    let mut interpreter = Interpreter { use_shortcuts, ..Interpreter::new(module, cache, &storage) };
    let spec = match interpreter.run_main("__main__") {
        Err(Unwind::Unsupported(error)) => Err(*error),
        // A path on which the module fails or ends early accepts no options at all.
        _ => interpreter.spec.ok_or(EvaluationError::NoConstructorCall),
    };
    Evaluation { spec, missing_dependencies: interpreter.missing_dependencies }
}

pub(super) enum FragmentText {
    Known(String),
    MissingAttribute,
    Unknown,
}

/// The text of `ModuleDocFragment().<attribute>` in a doc fragment's file.
pub(super) fn evaluate_fragment_text(
    module: &ParsedModule,
    attribute: &str,
    cache: &CollectionCache,
) -> FragmentText {
    let storage = Storage::default();
    let mut interpreter =
        Interpreter { max_string_bytes: MAX_STRING_BYTES, ..Interpreter::new(module, cache, &storage) };
    let Ok(scope) = interpreter.run_main("fragment") else { return FragmentText::Unknown };
    let text = interpreter.explore_value(|interpreter| {
        let class = interpreter.read_variable(scope, FRAGMENT_CLASS)?;
        let fragment = interpreter.call(class, Arguments::default())?;
        Ok(interpreter.find_attribute(fragment, attribute)?.unwrap_or(Value::None))
    });
    match text {
        Ok(Value::Str(text)) => FragmentText::Known(text.into()),
        Ok(Value::None) => FragmentText::MissingAttribute,
        _ => FragmentText::Unknown,
    }
}

impl<'a> Interpreter<'a> {
    fn new(main: &'a ParsedModule, cache: &'a CollectionCache, storage: &'a Storage) -> Self {
        Self {
            cache,
            search_paths: cache.get_search_paths(main.get_source().get_path()),
            storage,
            main,
            use_shortcuts: true,
            heap: Vec::with_capacity(256),
            imported: FxHashMap::default(),
            missing_dependencies: BTreeSet::new(),
            lazy_scopes: Vec::new(),
            is_binding_lazily: false,
            volatile_variables: FxHashSet::default(),
            escaped_deferred: FxHashSet::default(),
            container_views: FxHashMap::default(),
            generator_functions: FxHashMap::default(),
            change_log: ChangeLog::default(),
            branch_states: Vec::new(),
            undo_log: Vec::new(),
            closure_count: 0,
            name_hook_count: 0,
            released_scopes: Vec::new(),
            impurity_count: 0,
            pure_call_start: 0,
            has_changed_lazy_binding: false,
            spec: None,
            handlers: Handlers::default(),
            may_raise_to_handler: false,
            max_string_bytes: MAX_SPEC_STRING_BYTES,
            steps: 0,
            depth: 0,
        }
    }

    fn run_main(&mut self, name: &'a str) -> Eval<'a, ObjectId> {
        let scope = self.new_scope(None);
        self.run_module(Frame { module: self.main, index: None, scope }, Value::Str(name))?;
        Ok(scope)
    }

    fn decide_condition(&mut self, condition: Value<'a>) -> bool {
        self.get_truth(condition).unwrap_or_else(|| self.choose_branch())
    }

    /// The result of an operation that is not modelled. In a `try`, it raises on one path.
    fn produce_unknown(&mut self) -> Eval<'a> {
        self.impurity_count += 1;
        if std::mem::take(&mut self.may_raise_to_handler) && !self.choose_branch() {
            return Err(Unwind::Raise(Value::Unknown));
        }
        Ok(Value::Unknown)
    }

    #[inline]
    fn consume_fuel(&mut self, steps: usize) -> Eval<'a, ()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { Err(EvaluationError::TooManySteps.into()) } else { Ok(()) }
    }

    fn consume_fuel_for_bytes(&mut self, byte_count: usize) -> Eval<'a, ()> {
        self.consume_fuel(byte_count / BYTES_PER_STEP)
    }

    /// Every recursion passes through here.
    #[inline]
    fn run_nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Eval<'a, T>) -> Eval<'a, T> {
        self.consume_fuel(1)?;
        if self.depth == MAX_DEPTH {
            return Err(EvaluationError::TooDeep.into());
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}

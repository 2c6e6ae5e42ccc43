//! Models of an Ansible module: its YAML docs with their fragments, and its evaluated `argument_spec`.

mod cache;
mod convert;
mod dependents;
mod docs;
mod environment;
mod fragment;
mod interface;
mod interpreter;
mod markup;
mod module_utils;
mod options;
mod plugin_lookup;
mod routing;
mod search_paths;
mod sidecar;
mod spec;
mod tables;
mod tasks;

use std::sync::Arc;

pub use cache::CollectionCache;
pub use convert::{ConvertedValue, OptionType, format_scalar, is_truthy};
pub use dependents::find_dependents;
pub use docs::{Block, DOCUMENTATION, Docs, EXAMPLES, RETURN, Section};
pub use fragment::{FRAGMENTS_KEY, FragmentReference, FragmentSource, collect_fragment_references};
pub use interface::{ModuleFile, ModuleInterface, has_code};
pub use interpreter::{Evaluation, EvaluationError, evaluate_argument_spec};
pub use markup::{MarkupKind, MarkupReference, iter_markup_references};
pub use options::{DocumentedField, DocumentedOption, EntryRef, OptionLevel};
pub use plugin_lookup::{PluginLookup, find_plugin};
pub use search_paths::SearchPaths;
pub use sidecar::{find_sidecar, is_sidecar};
pub use spec::{Field, FieldValue, Spec, SpecOption};
pub use tables::{is_task_keyword, is_type_name};
pub use tasks::{Examples, Task};

use crate::source::{SourceFile, Span};

/// A span in any file: a spec or a fragment is often written outside the module.
#[derive(Clone, Debug)]
pub struct FileSpan {
    pub source: Arc<SourceFile>,
    pub span: Span,
}

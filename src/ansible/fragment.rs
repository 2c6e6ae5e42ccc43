//! Loads the doc fragments that `extends_documentation_fragment` names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::get_or_compute;
use super::docs::{DOCUMENTATION, iter_assigned_strings};
use super::interpreter::{FragmentText, evaluate_fragment_text};
use super::module_utils::join_dotted_name;
use super::plugin_lookup::{CORE_COLLECTION, MAX_REDIRECTS, list_plugin_names};
use super::routing::{COLLECTION_ROUTING_FILE, CORE_ROUTING_FILE};
use super::search_paths::{CORE_PACKAGE, split_collection_name};
use super::tables::get_tables;
use super::{CollectionCache, FileSpan, SearchPaths};
use crate::source::Span;
use crate::syntax::{DefinitionId, ParsedModule};
use crate::yaml::{self, Node};

pub const FRAGMENTS_KEY: &str = "extends_documentation_fragment";
pub(super) const FRAGMENT_CLASS: &str = "ModuleDocFragment";
const PLUGIN_TYPE: &str = "doc_fragments";

pub struct Fragment {
    module: Arc<ParsedModule>,
    /// The string that holds the YAML, unless code builds the text.
    literal: Option<Span>,
    pub(super) root: Node,
}

impl Fragment {
    pub(super) fn get_path(&self) -> &Path {
        self.module.get_source().get_path()
    }
}

/// What one name under `extends_documentation_fragment` adds to the docs.
#[derive(Clone)]
pub enum FragmentSource {
    Loaded(Arc<Fragment>),
    /// A fragment of an ansible-core that is not on disk: only the names of its options are known.
    Names(&'static [String]),
    /// Its collection is on disk, and lacks it. With the names of that collection's fragments.
    Missing {
        collection: String,
        candidates: Vec<String>,
    },
    /// The collection, or ansible-core, that is not on disk.
    MissingDependency(String),
    /// The class in this file lacks the named attribute.
    MissingAttribute(PathBuf),
    /// The text in this file cannot be computed or parsed.
    Invalid(PathBuf),
    Unknown,
}

pub struct FragmentReference<'a> {
    pub name: &'a str,
    /// The scalar that holds the name.
    pub node: &'a Node,
    pub source: FragmentSource,
}

impl FragmentReference<'_> {
    /// Where a node of the fragment is written.
    pub fn locate_node(&self, node: &Node) -> Option<FileSpan> {
        let FragmentSource::Loaded(fragment) = &self.source else { return None };
        let span = fragment.module.decode_string(fragment.literal?)?.map_to_span(node.span.range());
        Some(FileSpan { source: fragment.module.get_source().clone(), span })
    }
}

/// The fragments that `root` extends, in order of precedence. `section` is `DOCUMENTATION` or `RETURN`.
pub fn collect_fragment_references<'a>(
    root: &'a Node,
    section: &str,
    search_paths: &SearchPaths,
    cache: &CollectionCache,
) -> Vec<FragmentReference<'a>> {
    let loader = FragmentLoader { default_attribute: section, search_paths, cache };
    let nodes = root.get(FRAGMENTS_KEY).map_or(&[][..], Node::get_items);
    let names = nodes
        .iter()
        .flat_map(|node| node.get_text().unwrap_or_default().split(',').map(move |name| (name.trim(), node)));
    let create_reference = |(name, node): (&'a str, &'a Node)| {
        let find = || loader.find(name, MAX_REDIRECTS);
        let source = if section == DOCUMENTATION {
            get_or_compute(&search_paths.fragments, name, find).clone()
        } else {
            find()
        };
        FragmentReference { name, node, source }
    };
    names.map(create_reference).collect()
}

struct FragmentLoader<'a> {
    default_attribute: &'a str,
    search_paths: &'a SearchPaths,
    cache: &'a CollectionCache,
}

impl FragmentLoader<'_> {
    /// `name` is `[namespace.collection.]path[.attribute]`.
    fn find(&self, name: &str, redirects_left: usize) -> FragmentSource {
        if name.contains(['/', '\\']) {
            return FragmentSource::Unknown;
        }
        let (collection, rest) = match split_collection_name(name) {
            Some((CORE_COLLECTION | "ansible.legacy", rest)) => {
                return self.find_in_core(rest, redirects_left, name);
            }
            Some(parts) => parts,
            None => return self.find_in_core(name, redirects_left, name),
        };
        let Some(root) = self.search_paths.find_collection(collection) else {
            return FragmentSource::MissingDependency(collection.into());
        };
        let directory = root.join("plugins/doc_fragments");
        self.find_in_directory(&directory, &root.join(COLLECTION_ROUTING_FILE), rest, redirects_left)
            .unwrap_or_else(|| self.create_missing(&directory, collection))
    }

    fn create_missing(&self, directory: &Path, collection: &str) -> FragmentSource {
        FragmentSource::Missing {
            collection: collection.into(),
            candidates: list_plugin_names(directory, &self.cache.files),
        }
    }

    fn find_in_core(&self, name: &str, redirects_left: usize, full_name: &str) -> FragmentSource {
        let search = |root: Option<&Path>, directory, routing_file| {
            self.find_in_directory(&root?.join(directory), &root?.join(routing_file), name, redirects_left)
        };
        let core = self.search_paths.find_core();
        let found = search(self.search_paths.get_adjacent_directory(), PLUGIN_TYPE, COLLECTION_ROUTING_FILE)
            .or_else(|| search(core, "plugins/doc_fragments", CORE_ROUTING_FILE));
        if let Some(source) = found {
            return source;
        }
        if let Some(option_names) = get_tables().core_fragments.get(name.split('.').next().unwrap_or(name)) {
            return FragmentSource::Names(option_names);
        }
        match (core.map(|core| core.join("plugins/doc_fragments")), self.search_paths.get_collection_name()) {
            (Some(directory), _) if full_name.starts_with(CORE_COLLECTION) && directory.is_dir() => {
                self.create_missing(&directory, CORE_COLLECTION)
            }
            // A short name may be in a directory that only Ansible's configuration names.
            (Some(_), _) => FragmentSource::Unknown,
            // Fragments left ansible-core together with their modules, so its redirect likely leads here.
            (None, Some(own)) if redirects_left > 0 => match self.find(&format!("{own}.{name}"), 0) {
                source @ FragmentSource::Loaded(_) => source,
                _ => FragmentSource::MissingDependency(CORE_PACKAGE.into()),
            },
            (None, _) => FragmentSource::MissingDependency(CORE_PACKAGE.into()),
        }
    }

    /// As in Ansible, the last part of `name` is an attribute only if the whole name is no fragment.
    fn find_in_directory(
        &self,
        directory: &Path,
        routing_file: &Path,
        name: &str,
        redirects_left: usize,
    ) -> Option<FragmentSource> {
        let with_attribute = name.rsplit_once('.').map(|(name, attribute)| (name, Some(attribute)));
        let mut readings = [(name, None)].into_iter().chain(with_attribute);
        let in_file = readings.clone().find_map(|(name, attribute)| {
            let path = join_dotted_name(directory, name).with_extension("py");
            let attribute = attribute.unwrap_or(self.default_attribute).to_uppercase();
            let Some(module) = self.cache.files.load_module(&path) else {
                return self.cache.is_file(&path).then_some(FragmentSource::Invalid(path));
            };
            let load = || load_fragment(&module, &attribute, self.cache);
            Some(get_or_compute(&self.cache.fragments, &(path, attribute.clone()), load).clone())
        });
        in_file.or_else(|| {
            readings.find_map(|(name, attribute)| {
                let target = self.cache.load_routing_table(routing_file).find_redirect(PLUGIN_TYPE, name)?;
                let target = attribute.map_or(target.into(), |attribute| format!("{target}.{attribute}"));
                Some(
                    redirects_left
                        .checked_sub(1)
                        .map_or(FragmentSource::Unknown, |left| self.find(&target, left)),
                )
            })
        })
    }
}

fn load_fragment(module: &Arc<ParsedModule>, attribute: &str, cache: &CollectionCache) -> FragmentSource {
    let path = module.get_source().get_path();
    let text = match evaluate_fragment_text(module, attribute, cache) {
        FragmentText::Known(text) => text,
        FragmentText::MissingAttribute => return FragmentSource::MissingAttribute(path.into()),
        FragmentText::Unknown => return FragmentSource::Invalid(path.into()),
    };
    let Some(root) = yaml::parse(&text).ok().and_then(|mut stream| stream.documents.pop()) else {
        return FragmentSource::Invalid(path.into());
    };
    let literal = find_fragment_class(module)
        .and_then(|class| iter_assigned_strings(module, class, |name| name == attribute).last())
        .map(|(_, literal)| literal)
        .filter(|&literal| module.decode_string(literal).is_some_and(|value| value.get_text() == text));
    FragmentSource::Loaded(Arc::new(Fragment { module: module.clone(), literal, root }))
}

pub(super) fn find_fragment_class(module: &ParsedModule) -> Option<DefinitionId> {
    module.iter_children(DefinitionId::MODULE).find(|&id| module.get_name(id) == FRAGMENT_CLASS)
}

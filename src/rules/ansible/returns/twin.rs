//! `ansible-return-type` in an `_info` or `_facts` module, whose `RETURN` is a copy of its main module's.

use rustc_hash::FxHashMap;

use super::mirror::Mirrors;
use super::sample::{contradicts_type, infer_sample_type};
use super::{ReturnChecker, copies_description, is_compatible, normalize_type};
use crate::ansible::{
    DOCUMENTATION, EntryRef, FileSpan, ModuleFile, RETURN, evaluate_argument_spec, has_code,
};
use crate::diagnostic::Confidence;
use crate::registry::Rule;
use crate::rules::ansible::report::{NamePath, UnsafeReason, add_related};
use crate::yaml::{Entry, Node};

/// The `type` of an entry in the twin, and of the entry of the main module that it copies.
struct CopiedEntry<'d, 'm> {
    subject: String,
    twin: EntryRef<'d>,
    main: EntryRef<'m>,
}

impl<'d> ReturnChecker<'d> {
    pub fn check_twin(&mut self, returns: &'d Node) -> Option<()> {
        let (plugin, name) = (self.plugin, self.plugin.get_name());
        let main_name = name.strip_suffix("_info").or_else(|| name.strip_suffix("_facts"))?;
        let main_path = plugin.source.get_path().with_file_name(format!("{main_name}.py"));
        let main_file =
            (!returns.get_entries().is_empty()).then(|| ModuleFile::read(&main_path, plugin.cache))??;
        let main_docs = main_file.parse_docs()?;
        let main_returns = main_docs.get_section(RETURN)?;
        let copies = Some(collect_copies(returns, main_returns.root)).filter(|copies| !copies.is_empty())?;

        let documentation = main_docs.get_section(DOCUMENTATION)?;
        let needs_spec = Mirrors::collect(main_returns.root, documentation.root, None).has_any()
            && has_code(&main_file.code);
        let evaluate =
            || evaluate_argument_spec(&main_file.code, plugin.cache, plugin.settings.use_shortcuts).spec.ok();
        let spec = needs_spec.then(evaluate).flatten();
        let mirrors = Mirrors::collect(main_returns.root, documentation.root, spec.as_ref());
        let mirrors_by_key: FxHashMap<_, _> =
            mirrors.found.iter().map(|mirror| (mirror.type_entry.get_entry().key.span, mirror)).collect();
        let locate = |span| FileSpan { source: main_file.get_docs_source().clone(), span };

        for CopiedEntry { subject, twin, main } in copies {
            let mirror = mirrors_by_key.get(&main.get_entry().key.span);
            // The main module may convert the option before it returns it.
            if let Some(mirror) = mirror.filter(|mirror| !contradicts_type(main.mapping, mirror.expected)) {
                if let Some(diagnostic) = mirror.create_diagnostic(self, twin, &subject) {
                    let diagnostic = mirror.add_locations(
                        diagnostic,
                        &locate(documentation.block.map_to_file(mirror.option_key.span)),
                    );
                    self.report_type(twin, diagnostic, mirror.expected, mirrors.find_unsafe_reason(mirror));
                }
            } else if let Some((documented, expected)) = find_type_difference(twin, main) {
                let message = format!(
                    "Return value `{subject}` has type `{documented}`, but `{expected}` in `{main_name}`"
                );
                let diagnostic = self.report.create_diagnostic(Rule::AnsibleReturnType, twin, message);
                let location = locate(main_returns.block.map_to_file(main.get_entry().key.span));
                let diagnostic =
                    add_related(diagnostic.with_subject(subject), Some(&location), "in the main module");
                self.report_type(
                    twin,
                    diagnostic.with_confidence(Confidence::Low),
                    expected,
                    Some(UnsafeReason::ReturnWithoutSpec),
                );
            }
        }
        Some(())
    }
}

/// The two types, if they differ and no sample shows that the twin's is right.
fn find_type_difference(twin: EntryRef<'_>, main: EntryRef<'_>) -> Option<(&'static str, &'static str)> {
    let (documented, expected) =
        (normalize_type(twin.get_value().get_text()?)?, normalize_type(main.get_value().get_text()?)?);
    let is_main_refuted =
        contradicts_type(twin.mapping, expected) || contradicts_type(main.mapping, expected);
    // A twin lists many of what the main module returns one of.
    if documented == "list" && expected == "dict" {
        return None;
    }
    let is_confirmed =
        infer_sample_type(twin.mapping).is_some_and(|sample| is_compatible(sample, documented));
    (!is_compatible(documented, expected) && !is_main_refuted && !is_confirmed && expected != "complex")
        .then_some((documented, expected))
}

/// Either module may wrap the fields of a resource in one top-level entry, such as a list of results.
fn collect_copies<'d, 'm>(twin_root: &'d Node, main_root: &'m Node) -> Vec<CopiedEntry<'d, 'm>> {
    fn iter_wrapped(root: &Node) -> impl Iterator<Item = (&str, &Node)> {
        root.get_entries().iter().filter_map(|entry| Some((entry.get_name(), entry.value.get("contains")?)))
    }

    let mut main_entries: FxHashMap<&str, &Entry> = FxHashMap::default();
    for entry in main_root
        .get_entries()
        .iter()
        .chain(iter_wrapped(main_root).flat_map(|(_, fields)| fields.get_entries()))
    {
        main_entries.entry(entry.get_name()).or_insert(entry);
    }
    let mut copies = Vec::new();
    for entry in twin_root.get_entries() {
        let path = NamePath { parent: None, name: entry.get_name() };
        // A top-level entry of the twin often lists what the main module's entry of that name is one of.
        match entry.value.get("contains").filter(|_| super::has_contains(&entry.value)) {
            Some(fields) => add_copies(Some(&path), fields.get_entries(), &main_entries, &mut copies),
            None if normalize_type(entry.value.get("type").and_then(Node::get_text).unwrap_or_default())
                == Some("list") => {}
            None => add_copies(None, std::slice::from_ref(entry), &main_entries, &mut copies),
        }
    }
    copies
}

fn add_copies<'d, 'm>(
    parent: Option<&NamePath<'_>>,
    twin_entries: &'d [Entry],
    main_entries: &FxHashMap<&str, &'m Entry>,
    copies: &mut Vec<CopiedEntry<'d, 'm>>,
) {
    for entry in twin_entries {
        let Some(main) =
            main_entries.get(entry.get_name()).filter(|main| copies_description(&entry.value, &main.value))
        else {
            continue;
        };
        let path = NamePath { parent, name: entry.get_name() };
        if let Some((twin, main)) =
            EntryRef::find(&entry.value, "type", None).zip(EntryRef::find(&main.value, "type", None))
        {
            copies.push(CopiedEntry { subject: path.to_string(), twin, main });
        }
        if let Some((fields, main_fields)) = entry.value.get("contains").zip(main.value.get("contains")) {
            let main_entries =
                main_fields.get_entries().iter().map(|entry| (entry.get_name(), entry)).collect();
            add_copies(Some(&path), fields.get_entries(), &main_entries, copies);
        }
    }
}

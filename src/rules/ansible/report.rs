//! Collects the diagnostics of one YAML text, so that all their fixes are verified with one parse.

use crate::ansible::{Block, EntryRef, FileSpan};
use crate::diagnostic::{Diagnostic, Fix, define_unsafe_reasons};
use crate::registry::Rule;
use crate::semantic::find_near_spellings;
use crate::source::Span;
use crate::yaml::{self, Action, Change, Data, Node};

pub const IN_SPEC: &str = "in the argument_spec";
/// Longer names are truncated in messages, and never taken for misspellings.
const MAX_NAME_BYTES: usize = 128;

define_unsafe_reasons! {
    pub enum UnsafeReason {
        UntypedSpec => "the argument_spec has no type here, so the docs may be right",
        ListWithoutElements => "validate-modules would newly report that the list has no `elements`",
        PartialSpec => "code that was not evaluated may replace this option",
        ActionPlugin => "the module's action plugin handles this option too",
        AliasHasOwnEntry => "an alias is also documented as an option of its own",
        RemovesDefault => "the module may apply the documented default after it parses its arguments",
        DescriptionHasOldValue => "the description mentions a value that the fix removes",
        DescriptionHasDefault => "the description says what happens when the option is omitted",
        DescriptionHasRequirement => "the description says whether the option is required",
        RemovesOption => "the option may be missing from the argument_spec by mistake",
        SuggestedName => "the name is only the most similar one",
        AmbiguousKeyword => "the key may be a mistaken option instead of a task keyword",
        ReturnWithoutSpec => "no argument_spec shows which of the two types is right",
        ReturnWrittenSeparately => "most of RETURN does not mirror the options",
        ReturnHasElements => "the entry has `elements`, which only a list takes",
        SampleMayBeWrong => "the sample may be wrong instead of the type",
    }
}

/// A fix before it is converted to edits.
pub struct ProposedFix<'d> {
    pub title: String,
    pub unsafe_reason: Option<UnsafeReason>,
    pub changes: Vec<Change<'d>>,
}

impl<'d> ProposedFix<'d> {
    pub fn new(
        title: String,
        unsafe_reason: Option<UnsafeReason>,
        mapping: &'d Node,
        action: Action<'d>,
    ) -> Self {
        Self { title, unsafe_reason, changes: vec![Change { mapping, action }] }
    }

    pub fn rename_key(mapping: &'d Node, index: usize, suggestion: &'d str) -> Self {
        let title = format!("Rename to `{}`", format_name(suggestion));
        Self::new(title, Some(UnsafeReason::SuggestedName), mapping, Action::Rename(index, suggestion))
    }

    pub fn replace_value(entry: EntryRef<'d>, value: Data, unsafe_reason: Option<UnsafeReason>) -> Self {
        let title =
            format!("Set `{}` to {}", format_name(entry.get_entry().get_name()), format_value(&value));
        Self::new(title, unsafe_reason, entry.mapping, Action::Replace(entry.index, value))
    }
}

pub struct Report<'d> {
    pub block: &'d Block<'d>,
    found: Vec<(Diagnostic, Option<ProposedFix<'d>>)>,
}

impl<'d> Report<'d> {
    pub fn new(block: &'d Block<'d>) -> Self {
        Self { block, found: Vec::new() }
    }

    /// The span in the file of the entry's key, and of its value too if that is on the same line.
    pub fn locate_entry(&self, entry: EntryRef<'_>) -> Span {
        let (key, value) = (entry.get_entry().key.span, entry.get_value().span);
        let rest = self.block.get_text().get(key.end()..value.end());
        self.block.map_to_file(if rest.is_some_and(|rest| !rest.contains('\n')) {
            key.extend_to(value)
        } else {
            key
        })
    }

    /// A diagnostic at an entry of the docs. One in a fragment is reported where the module names the fragment.
    pub fn create_diagnostic(&self, rule: Rule, entry: EntryRef<'_>, message: String) -> Diagnostic {
        let Some(fragment) = entry.fragment else {
            return Diagnostic::new(rule, self.locate_entry(entry), message);
        };
        let message = format!("{message} (fragment `{}`)", fragment.name);
        let diagnostic = Diagnostic::new(rule, self.block.map_to_file(fragment.node.span), message)
            .with_help("Other modules may share the fragment, so it is not edited.");
        add_related(diagnostic, fragment.locate_node(&entry.get_entry().key).as_ref(), "in this fragment")
    }

    pub fn add(&mut self, diagnostic: Diagnostic, fix: Option<ProposedFix<'d>>) {
        self.found.push((diagnostic, fix));
    }

    /// A fix that replaces one name inside a scalar with another, which cannot change the structure.
    pub fn create_name_fix(&self, span: Span, suggestion: &str) -> Option<Fix> {
        let is_name = suggestion.chars().all(|next| next.is_alphanumeric() || "_.-".contains(next));
        let edit = self.block.map_edit(crate::source::Edit::new(span, suggestion)).filter(|_| is_name)?;
        Some(Fix::new_unsafe(format!("Replace with `{suggestion}`"), UnsafeReason::SuggestedName, [edit]))
    }

    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) {
        let Self { block, found } = self;
        let changes: Vec<Change<'_>> =
            found.iter().flat_map(|(_, fix)| fix).flat_map(|fix| fix.changes.iter().cloned()).collect();
        let edit_lists = if changes.is_empty() {
            Vec::new()
        } else {
            yaml::compute_edits(block.get_text(), block.get_documents(), &changes)
        };
        let mut edit_lists = edit_lists.into_iter();
        for (mut diagnostic, fix) in found {
            if let Some(ProposedFix { title, unsafe_reason, changes }) = fix {
                let own_lists: Vec<_> = edit_lists.by_ref().take(changes.len()).collect();
                let edits = own_lists.into_iter().collect::<Option<Vec<_>>>().and_then(|lists| {
                    lists.into_iter().flatten().map(|edit| block.map_edit(edit)).collect::<Option<Vec<_>>>()
                });
                diagnostic.fix = edits.map(|edits| Fix::new(title, unsafe_reason, edits));
            }
            diagnostics.push(diagnostic);
        }
    }
}

pub fn add_related(diagnostic: Diagnostic, location: Option<&FileSpan>, label: &str) -> Diagnostic {
    match location {
        Some(location) => diagnostic.with_related(&location.source, location.span, label),
        None => diagnostic,
    }
}

/// A value between backticks, as YAML would have it on one line, and truncated if it is long.
pub fn format_value(value: &Data) -> String {
    const MAX_VALUE_BYTES: usize = 80;
    let text = yaml::format_inline(value);
    let ellipsis = if text.len() > MAX_VALUE_BYTES { "..." } else { "" };
    format!("`{}{ellipsis}`", &text[..text.floor_char_boundary(MAX_VALUE_BYTES)])
}

/// A key may hold any character, but a message is one line.
pub fn format_name(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, " ")
}

/// The path of an option or a returned value. It is formatted only for a diagnostic.
#[derive(Clone, Copy)]
pub struct NamePath<'a> {
    pub parent: Option<&'a NamePath<'a>>,
    pub name: &'a str,
}

impl std::fmt::Display for NamePath<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.parent.iter().try_for_each(|parent| write!(formatter, "{parent}."))?;
        formatter.write_str(&format_name(self.name))
    }
}

/// The candidate that `name` most likely misspells.
pub fn find_suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_CANDIDATES: usize = 2000;
    (name.len() < MAX_NAME_BYTES).then_some(())?;
    find_near_spellings(name, candidates.into_iter().take(MAX_CANDIDATES)).first().copied()
}

/// The end of a message about a name that may be misspelled.
pub fn format_suggestion(suggestion: Option<&str>) -> String {
    suggestion.map_or(String::new(), |suggestion| format!("; did you mean `{}`?", format_name(suggestion)))
}

//! `example-unresolved-name`: an example imports or reads a name that the package lacks.

use super::ExampleContext;
use crate::diagnostic::{Diagnostic, Fix};
use crate::registry::Rule;
use crate::rules::references::{Candidate, CandidateReason, add_candidates, is_likely_misspelling};
use crate::semantic::{Symbol, UndefinedAttribute, UndefinedSegment};
use crate::source::{Span, is_word_character};
use crate::syntax::DefinitionId;
use crate::syntax::snippet::{ImportedName, SnippetStatement};

/// The uses of a renamed import are searched in this many statements after it.
const MAX_RENAMED_STATEMENTS: usize = 200;
const MAX_SEARCHED_BYTES: usize = 4096;

pub fn check_import(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    import: ImportedName<'_>,
    path: &[Span],
    undefined: &UndefinedSegment,
) -> Option<Diagnostic> {
    let segments: Vec<&str> = path.iter().map(|&span| context.get_text(span)).collect();
    let is_member = import.member == Some(path[undefined.index]);
    // The names of one statement share its module, so they share one diagnostic.
    let is_repeated = !is_member
        && import.member.is_some()
        && statement.iter_imported_names().next()?.member != import.member;
    // A distribution often leaves out the tests that its repository has.
    let is_test_package = matches!(segments[undefined.index], "test" | "tests");
    if is_repeated
        || is_test_package
        || !is_member && is_plugin_directory(context, undefined)
        || is_placeholder(segments[undefined.index])
        || context.names.find_exemption(&segments, undefined, false).is_some()
    {
        return None;
    }
    let create_fix = |candidate: &Candidate| {
        let replaced = path[candidate.segments.start].extend_to(path[candidate.segments.end - 1]);
        let mut spans = vec![replaced];
        if import.member == Some(replaced) {
            spans.extend(
                import
                    .alias
                    .is_none()
                    .then(|| find_later_uses(context, statement, replaced))
                    .into_iter()
                    .flatten(),
            );
        } else if !is_valid_for_statement(context, statement, import, &segments, candidate) {
            return None;
        }
        context.create_fix(&spans, &candidate.replacement, candidate.reason)
    };
    let candidates = context.names.find_candidates(&segments, undefined);
    let diagnostic = create_diagnostic(context, "imports", path, &segments, undefined);
    Some(add_candidates(
        diagnostic,
        candidates.iter().map(|candidate| (candidate.apply_to(&segments), create_fix(candidate))),
    ))
}

/// Whether the owner is a subpackage without modules, into which other distributions may install theirs.
fn is_plugin_directory(context: &ExampleContext<'_, '_>, undefined: &UndefinedSegment) -> bool {
    let resolver = context.file.semantic.get_resolver();
    matches!(&undefined.owner, Symbol::Module(module)
        if undefined.index > 1 && module.is_package && resolver.list_submodules(module).is_empty())
}

/// Whether the statement stays valid, and binds the same names, with the module path of `candidate`.
fn is_valid_for_statement(
    context: &ExampleContext<'_, '_>,
    statement: SnippetStatement<'_>,
    import: ImportedName<'_>,
    segments: &[&str],
    candidate: &Candidate,
) -> bool {
    let semantic = &context.file.semantic;
    let module_length = import.iter_module_segments().count();
    let module =
        semantic.resolve_module(context.names.get_file(), &candidate.apply_to(&segments[..module_length]));
    let Some(module) = module.as_symbol() else { return false };
    let mut members = statement.iter_imported_names().filter_map(|name| name.member);
    members.all(|member| {
        context.get_text(member) == "*"
            || !semantic.resolve_member(module, context.get_text(member)).is_undefined()
    })
}

fn find_later_uses(context: &ExampleContext<'_, '_>, import: SnippetStatement<'_>, name: Span) -> Vec<Span> {
    let statements = std::iter::successors(import.get_next(), |statement| statement.get_next());
    let variables = statements.take(MAX_RENAMED_STATEMENTS).flat_map(SnippetStatement::iter_variable_names);
    variables.filter(|&span| context.get_text(span) == context.get_text(name)).collect()
}

pub fn check_attribute(
    context: &ExampleContext<'_, '_>,
    attribute: &UndefinedAttribute,
) -> Option<Diagnostic> {
    let UndefinedAttribute { root, path, undefined, .. } = attribute;
    let root_name = context.file.semantic.format_symbol(root);
    let attributes = path[1..].iter().map(|&span| context.get_text(span));
    let segments: Vec<&str> = std::iter::once(root_name.as_str()).chain(attributes).collect();
    let is_method = attribute.is_called && !is_passed_by_name(context, path[undefined.index]);
    if is_placeholder(segments[undefined.index])
        || is_before_placeholder(context, path[undefined.index])
        || !attribute.is_called && may_be_native_attribute(context, undefined, segments[undefined.index])
        || attribute.is_root_implicit && undefined.index == 1 && may_be_namesake(context, root, &segments)
        || context.names.find_exemption(&segments, undefined, is_method).is_some()
    {
        return None;
    }
    let create_fix = |candidate: &Candidate| -> Option<Fix> {
        let replaced = path[candidate.segments.start].extend_to(path[candidate.segments.end - 1]);
        if candidate.segments.start > 0 {
            return context.create_fix(&[replaced], &candidate.replacement, candidate.reason);
        }
        // The example can reach only the modules below the one that it has imported.
        let suffix = candidate
            .replacement
            .strip_prefix(&root_name)
            .filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        context.create_fix(&[replaced], &format!("{}{suffix}", context.get_text(path[0])), candidate.reason)
    };
    let candidates = context.names.find_candidates(&segments, undefined);
    let diagnostic = create_diagnostic(context, "reads", path, &segments, undefined);
    Some(add_candidates(
        diagnostic,
        candidates.iter().map(|candidate| (candidate.apply_to(&segments), create_fix(candidate))),
    ))
}

/// Whether a stub declares the owner, whose compiled class may compute `name`, and no member nearly spells it.
fn may_be_native_attribute(
    context: &ExampleContext<'_, '_>,
    undefined: &UndefinedSegment,
    name: &str,
) -> bool {
    matches!(&undefined.owner, Symbol::Class(class) if class.get_path().extension() == Some("pyi".as_ref()))
        && !context
            .names
            .find_near_members(&undefined.owner, name)
            .iter()
            .any(|member| is_likely_misspelling(name, member))
}

/// A name such as `my_module` or `SomeClass`, which stands for one that the reader chooses.
fn is_placeholder(name: &str) -> bool {
    const PREFIXES: [&str; 9] = ["hypothetical", "my", "your", "some", "custom", "foo", "bar", "xxx", "xyz"];
    let first_word_length = name.bytes().skip(1).take_while(u8::is_ascii_lowercase).count() + 1;
    let first_word = name.get(..first_word_length).unwrap_or(name);
    PREFIXES.iter().any(|prefix| first_word.eq_ignore_ascii_case(prefix))
}

/// Whether `name` is only the start of a name such as `get_<field>`, which parses as a comparison.
fn is_before_placeholder(context: &ExampleContext<'_, '_>, name: Span) -> bool {
    let rest = context.docstring.value.get_text()[name.end()..].strip_prefix('<');
    rest.is_some_and(|rest| rest.trim_start_matches(is_word_character).starts_with('>'))
}

/// Whether the preceding code has the attribute's name as a keyword or a string, which may create it.
fn is_passed_by_name(context: &ExampleContext<'_, '_>, attribute: Span) -> bool {
    let (text, name) =
        (&context.docstring.value.get_text()[..attribute.start()], context.get_text(attribute));
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_SEARCHED_BYTES))..];
    text.match_indices(name).any(|(index, _)| text[index + name.len()..].starts_with(['=', '"', '\'']))
}

/// Whether a free variable may mean another object: a namesake class or module, or with the package's name, an
/// instance of the documented class or of the class that is named like the package.
fn may_be_namesake(context: &ExampleContext<'_, '_>, root: &Symbol, segments: &[&str]) -> bool {
    let semantic = &context.file.semantic;
    if let Symbol::Class(class) = root {
        let is_module_name = class.get_path().file_stem().is_some_and(|stem| stem == class.get_name());
        if is_module_name && !class.with_id(DefinitionId::MODULE).find_bindings(segments[1]).is_empty() {
            return true;
        }
        let sites = semantic.find_definitions_named(context.names.get_file(), class.get_name());
        return sites
            .into_iter()
            .any(|site| semantic.resolve_member(&site.definition.into(), segments[1]).is_bound());
    }
    let (Symbol::Module(_), Some((initial, rest))) = (root, segments[0].split_at_checked(1)) else {
        return false;
    };
    let documented_class = semantic.get_definition(context.definition).find_enclosing_class();
    if documented_class.is_some_and(|class| semantic.resolve_member(&class.into(), segments[1]).is_bound()) {
        return true;
    }
    let class = semantic.resolve_member(root, &(initial.to_uppercase() + rest));
    !semantic.resolve_path(class, segments[1]).is_undefined()
}

fn create_diagnostic(
    context: &ExampleContext<'_, '_>,
    verb: &str,
    path: &[Span],
    segments: &[&str],
    undefined: &UndefinedSegment,
) -> Diagnostic {
    let message = format!(
        "the example {verb} an undefined name: {}",
        context.names.describe_undefined(segments, undefined)
    );
    context.create_diagnostic(
        Rule::ExampleUnresolvedName,
        path[undefined.index],
        segments[undefined.index],
        message,
    )
}

/// A free variable is usually imported implicitly, unless it nearly spells the documented definition.
pub fn check_callee(context: &ExampleContext<'_, '_>, span: Span) -> Option<Diagnostic> {
    let (semantic, module) = (&context.file.semantic, context.file.module);
    let name = context.get_text(span);
    let mut ancestors = std::iter::successors(Some(context.definition), |&id| Some(module[id].parent));
    let outermost = ancestors.find(|&id| module[id].parent == DefinitionId::MODULE)?;
    let documented_name = module.get_name(outermost);
    if !is_likely_misspelling(name, documented_name)
        || is_placeholder(name)
        || context.file.settings.ignore_references.is_match(name)
        || !semantic.resolve_name(&semantic.get_definition(context.definition), name).is_undefined()
        || semantic.may_package_define(context.names.get_file(), name)
    {
        return None;
    }
    let message = format!("the example calls `{name}`, which the package does not define");
    let fix = context.create_fix(&[span], documented_name, CandidateReason::NearSpelling);
    let diagnostic = context.create_diagnostic(Rule::ExampleUnresolvedName, span, name, message);
    Some(add_candidates(diagnostic, [(documented_name.to_owned(), fix)]))
}

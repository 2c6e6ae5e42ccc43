//! The text rules inside YAML: a fix may change a string's wording, and nothing else.

use crate::ansible::{Block, Docs, Field};
use crate::diagnostic::{Diagnostic, Fix};
use crate::source::Edit;
use crate::yaml;

const HELP: &str = "Edit it manually: the fix would change the YAML around it, or a value of the spec.";

/// Withdraws each fix that would change more.
pub fn guard_fixes(docs: &Docs<'_>, diagnostics: &mut [Diagnostic]) {
    for block in &docs.blocks {
        let mut inside: Vec<&mut Diagnostic> = diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.fix.is_some() && block.map_to_yaml(diagnostic.span).is_some())
            .collect();
        if inside.is_empty() {
            continue;
        }
        let fixes =
            inside.iter().flat_map(|diagnostic| diagnostic.fix.iter().chain(&diagnostic.alternatives));
        let mut edits: Vec<_> = fixes.map(|fix| map_fix_to_yaml(block, fix)).collect();
        // These must equal the spec's values, so their own rules fix them.
        yaml::keep_structure(block.get_text(), &Field::ALL.map(Field::get_key), &mut edits);
        let mut is_sound = edits.iter().map(Option::is_some);
        for diagnostic in &mut inside {
            if is_sound.next() == Some(false) {
                (diagnostic.fix, diagnostic.help) = (None, Some(HELP.into()));
            }
            diagnostic.alternatives.retain(|_| is_sound.next() == Some(true));
        }
    }
}

/// A backslash may be read as an escape by Python, by YAML or by both.
fn map_fix_to_yaml(block: &Block<'_>, fix: &Fix) -> Option<Vec<Edit>> {
    let convert = |edit: &Edit| {
        Some(Edit::new(block.map_to_yaml(edit.span).filter(|_| !edit.text.contains('\\'))?, &edit.text))
    };
    fix.edits.iter().map(convert).collect()
}

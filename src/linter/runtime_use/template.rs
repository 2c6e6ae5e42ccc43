//! The characters that have a meaning in a docstring that is formatted with `%`,
//! `str.format` or `string.Template`.

use crate::source::Edit;

/// The longest placeholder.
const MAX_PLACEHOLDER_BYTES: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct TemplateSyntax {
    has_percent: bool,
    has_braces: bool,
    has_dollar: bool,
}

impl TemplateSyntax {
    pub const ALL: Self = Self { has_percent: true, has_braces: true, has_dollar: true };

    /// The placeholders in `docstring` show a template even if the code that formats it
    /// is in another package.
    pub fn detect(docstring: &str, is_decorated: bool) -> Self {
        let has_placeholder = |opener: &str, closers: &[&str]| {
            docstring.split(opener).skip(1).any(|rest| {
                let after_name =
                    rest.trim_start_matches(|next: char| next.is_alphanumeric() || "_.".contains(next));
                after_name.len() < rest.len() && closers.iter().any(|closer| after_name.starts_with(closer))
            })
        };
        let has_positional_field = docstring.contains("%s") || docstring.contains("%%");
        Self {
            has_percent: has_placeholder("%(", &[")s", ")r", ")d", ":"])
                || is_decorated && has_positional_field,
            has_braces: has_placeholder("{", &["}"]),
            has_dollar: has_placeholder("${", &["}"]),
        }
    }

    /// Whether `edit` of `text` adds or removes a special character, or is inside a placeholder.
    pub fn is_changed_by(self, text: &str, edit: &Edit) -> bool {
        let before = &text[text.ceil_char_boundary(edit.span.start().saturating_sub(MAX_PLACEHOLDER_BYTES))
            ..edit.span.start()];
        let before_name =
            before.trim_end_matches(|previous: char| previous.is_alphanumeric() || previous == '_');
        let is_changed = |characters: &[char], openers: &[&str]| {
            edit.span.slice_text(text).contains(characters)
                || edit.text.contains(characters)
                || openers.iter().any(|opener| before_name.ends_with(opener))
        };
        self.has_percent && is_changed(&['%'], &["%", "%("])
            || self.has_braces && is_changed(&['{', '}'], &["{"])
            || self.has_dollar && is_changed(&['$'], &["$"])
    }
}

//! Finds the macros of Ansible's doc markup that name something: `M()`, `P()`, `O()` and `RV()`.

use crate::source::Span;

/// Longer arguments are no names.
const MAX_ARGUMENT_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkupKind {
    Module,
    Plugin,
    Option,
    ReturnValue,
}

#[derive(Clone, Copy, Debug)]
pub struct MarkupReference<'a> {
    pub kind: MarkupKind,
    /// The whole macro.
    pub span: Span,
    pub argument: &'a str,
}

impl MarkupReference<'_> {
    /// The span of `part`, which must be a slice of the argument.
    pub fn locate(&self, part: &str) -> Span {
        let start = self.span.end() - 1 - self.argument.len()
            + (part.as_ptr().addr() - self.argument.as_ptr().addr());
        Span::new(start, start + part.len())
    }
}

/// Reads the source text of YAML, so a macro with a line end or an escape in it is skipped.
pub fn iter_markup_references(text: &str) -> impl Iterator<Item = MarkupReference<'_>> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'(', bytes).filter_map(move |opener| {
        let (kind, start) = match bytes[..opener] {
            [.., b'R', b'V'] => (MarkupKind::ReturnValue, opener - 2),
            [.., b'M'] => (MarkupKind::Module, opener - 1),
            [.., b'P'] => (MarkupKind::Plugin, opener - 1),
            [.., b'O'] => (MarkupKind::Option, opener - 1),
            _ => return None,
        };
        // After a parenthesis, it may be the literal argument of another macro.
        let is_nested = matches!(bytes[..start], [.., b'A'..=b'Z', b'(']);
        if is_nested || text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '_') {
            return None;
        }
        let rest = &bytes[opener + 1..bytes.len().min(opener + MAX_ARGUMENT_BYTES)];
        let length = memchr::memchr3(b')', b'\n', b'\\', rest).filter(|&length| rest[length] == b')')?;
        let argument = &text[opener + 1..][..length];
        Some(MarkupReference { kind, span: Span::new(start, opener + length + 2), argument })
    })
}

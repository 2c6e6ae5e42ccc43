//! The first line of a reStructuredText directive, and the directives of docutils and Sphinx.

use std::ops::Range;

use crate::docstring::lines::{Line, trim};

/// `.. name:: argument`, or a malformed spelling of it such as `..name:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Directive {
    /// From the dots to the last colon.
    pub marker: Range<usize>,
    pub name: Range<usize>,
    /// The rest of the first line.
    pub argument: Range<usize>,
    /// The indented lines after the options. Empty for prose, which is scanned into blocks.
    pub body: Range<usize>,
}

/// What a directive holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectiveContent {
    /// Prose, which may start on the first line.
    Admonition,
    /// A version, then prose.
    VersionNote,
    /// Prose, after a title or another argument.
    TitledProse,
    /// Code in the language that the argument names.
    Code,
    PythonCode,
    Math,
    Other,
}

/// `None` for a directive that docutils, Sphinx and their common extensions do not define.
pub fn classify_directive(name: &str) -> Option<DirectiveContent> {
    let mut buffer = [0; 20];
    let lowercase = buffer.get_mut(..name.len())?;
    lowercase.copy_from_slice(name.as_bytes());
    lowercase.make_ascii_lowercase();
    Some(match &*lowercase {
        b"note" | b"warning" | b"seealso" | b"attention" | b"caution" | b"danger" | b"error" | b"hint"
        | b"important" | b"tip" | b"todo" => DirectiveContent::Admonition,
        b"versionadded" | b"versionchanged" | b"versionremoved" | b"deprecated" => {
            DirectiveContent::VersionNote
        }
        b"admonition" | b"topic" | b"sidebar" | b"container" | b"only" | b"dropdown" | b"details"
        | b"tab" | b"tab-set" | b"tab-item" | b"attribute" | b"method" | b"function" | b"data"
        | b"describe" => DirectiveContent::TitledProse,
        b"code" | b"code-block" | b"sourcecode" => DirectiveContent::Code,
        b"doctest" | b"testcode" | b"testsetup" | b"plot" | b"ipython" | b"jupyter-execute"
        | b"pyvista-plot" => DirectiveContent::PythonCode,
        b"math" => DirectiveContent::Math,
        b"image" | b"figure" | b"table" | b"list-table" | b"csv-table" | b"rubric" | b"raw" | b"include"
        | b"literalinclude" | b"parsed-literal" | b"highlight" | b"toctree" | b"autosummary"
        | b"autoclass" | b"autofunction" | b"automodule" | b"automethod" | b"autoattribute"
        | b"currentmodule" | b"module" | b"moduleauthor" | b"sectionauthor" | b"codeauthor"
        | b"testoutput" | b"contents" | b"graphviz" | b"footbibliography" => DirectiveContent::Other,
        _ => return None,
    })
}

impl Directive {
    /// A malformed marker counts only with a known name, since `.. text: more` is a valid comment.
    pub(crate) fn parse(text: &str, line: &Line<'_>) -> Option<Self> {
        let after_dots = line.text.trim_start_matches('.');
        let named = after_dots.trim_start();
        let is_name_byte = |(index, byte): &(usize, u8)| {
            let is_domain_colon = || {
                *byte == b':'
                    && matches!(&named[..*index], "py" | "c" | "cpp" | "js" | "rst" | "std" | "http")
                    && named[index + 1..].starts_with(char::is_alphabetic)
            };
            byte.is_ascii_alphanumeric() || *index > 0 && (matches!(byte, b'-' | b'_') || is_domain_colon())
        };
        let (name, after_name) = named.split_at(named.bytes().enumerate().take_while(is_name_byte).count());
        let colons = after_name.trim_start();
        let mut argument = colons.trim_start_matches(':');
        let colon_count = colons.len() - argument.len();
        if let Some(rest) =
            argument.strip_prefix(" :").filter(|rest| rest.is_empty() || rest.starts_with(' '))
        {
            argument = rest;
        }
        let dot_count = line.text.len() - after_dots.len();
        let is_recognized = match (classify_directive(name), dot_count, colon_count) {
            (None, 2, 2) => !name.is_empty(),
            // A comment that is meant to be one.
            (_, _, 0 | 1) if name.eq_ignore_ascii_case("todo") => false,
            (Some(_), 2, 1..) | (Some(_), 1 | 3, 2) => true,
            (Some(DirectiveContent::VersionNote), 2, 0) => {
                argument.starts_with(|first: char| first.is_ascii_digit())
            }
            (Some(DirectiveContent::Code), 2, 0) => name != "code" && !argument.contains(' '),
            (Some(DirectiveContent::Admonition | DirectiveContent::Math), 2, 0) => argument.is_empty(),
            _ => false,
        };
        let name_start = line.get_end() - named.len();
        is_recognized.then(|| Self {
            marker: trim(text, line.start..line.get_end() - argument.len()),
            name: name_start..name_start + name.len(),
            argument: trim(text, line.get_end() - argument.len()..line.get_end()),
            body: line.get_end()..line.get_end(),
        })
    }

    pub(super) fn get_content(&self, text: &str) -> Option<DirectiveContent> {
        classify_directive(&text[self.name.clone()])
    }

    pub(super) fn get_code_language<'a>(&self, text: &'a str) -> Option<&'a str> {
        match self.get_content(text)? {
            DirectiveContent::Code => Some(&text[self.argument.clone()]),
            DirectiveContent::PythonCode if &text[self.name.clone()] == "ipython" => Some("ipython"),
            DirectiveContent::PythonCode => Some("python"),
            _ => None,
        }
    }
}

/// Whether `line` is an option such as `:linenos:` or `:caption: text`.
pub fn is_directive_option(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(':') else { return false };
    let after_name =
        rest.trim_start_matches(|character: char| character.is_alphanumeric() || "-_".contains(character));
    after_name.len() < rest.len() && (after_name == ":" || after_name.starts_with(": "))
}

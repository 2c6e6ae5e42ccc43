//! A plugin's `DOCUMENTATION`, `RETURN` and `EXAMPLES`, and the mapping from their YAML to the file.

use std::cell::OnceCell;

use super::fragment::find_fragment_class;
use crate::source::{Edit, SourceFile, Span};
use crate::syntax::{DefinitionId, ParsedModule, StringLiteral, TokenKind, Tokens};
use crate::yaml::{self, Node, Stream};

pub const DOCUMENTATION: &str = "DOCUMENTATION";
pub const RETURN: &str = "RETURN";
pub const EXAMPLES: &str = "EXAMPLES";
/// A `DOCUMENTATION` with none of these keys belongs to some other program.
const MARKER_KEYS: [&str; 3] = ["module:", "short_description:", "extends_documentation_fragment:"];
/// Another attribute of a doc fragment holds YAML if it has one of these keys.
const FRAGMENT_MARKER_KEYS: [&str; 2] = ["options:", "attributes:"];

enum BlockText<'a> {
    Literal(StringLiteral<'a>),
    File(&'a str),
    /// The `EXAMPLES: |` of a sidecar.
    Indented {
        text: String,
        /// The offset of each line in `text` and in the file.
        line_offsets: Vec<(usize, usize)>,
        indent_width: usize,
    },
}

/// One YAML text: a Python string, or a whole sidecar file.
pub struct Block<'a> {
    /// The variable, or `None` for a sidecar's top level.
    pub name: Option<&'a str>,
    /// The variable's name in the file.
    pub name_span: Span,
    text: BlockText<'a>,
    use_shortcuts: bool,
    stream: OnceCell<Result<Stream, yaml::Error>>,
}

impl<'a> Block<'a> {
    fn new(name: Option<&'a str>, name_span: Span, text: BlockText<'a>, use_shortcuts: bool) -> Self {
        Self { name, name_span, text, use_shortcuts, stream: OnceCell::new() }
    }

    pub fn get_text(&self) -> &str {
        match &self.text {
            BlockText::Literal(value) => value.get_text(),
            BlockText::File(text) => text,
            BlockText::Indented { text, .. } => text,
        }
    }

    pub fn parse(&self) -> &Result<Stream, yaml::Error> {
        let parse = if self.use_shortcuts { yaml::parse } else { yaml::parse_without_shortcuts };
        self.stream.get_or_init(|| parse(self.get_text()))
    }

    /// Empty if the text is invalid.
    pub fn get_documents(&self) -> &[Node] {
        self.parse().as_ref().map_or(&[], |stream| &stream.documents)
    }

    fn has_any_key(&self, keys: &[&str]) -> bool {
        self.get_text().lines().any(|line| keys.iter().any(|key| line.trim_start().starts_with(key)))
    }

    /// Where a span of the YAML is written in the file.
    pub fn map_to_file(&self, span: Span) -> Span {
        match &self.text {
            BlockText::Literal(value) => value.map_to_span(span.range()),
            BlockText::File(_) => span,
            BlockText::Indented { line_offsets, .. } => {
                let map_offset = |offset: usize| {
                    let line_index = line_offsets.partition_point(|&(start, _)| start <= offset) - 1;
                    let (in_text, in_file) = line_offsets[line_index];
                    in_file + offset - in_text
                };
                Span::new(map_offset(span.start()), map_offset(span.end()))
            }
        }
    }

    /// The span of the YAML that is written at a span of the file, if all of that is in this block.
    pub fn map_to_yaml(&self, span: Span) -> Option<Span> {
        let BlockText::Literal(value) = &self.text else {
            return matches!(self.text, BlockText::File(_)).then_some(span);
        };
        let whole = value.map_to_span(0..value.get_text().len());
        whole
            .contains(span)
            .then(|| Span::new(value.map_to_offset(span.start()), value.map_to_offset(span.end())))
    }

    /// An edit of the YAML as an edit of the file; `None` if the string cannot hold it.
    pub fn map_edit(&self, edit: Edit) -> Option<Edit> {
        match &self.text {
            BlockText::Literal(value) => value.edit(edit.span.range(), &edit.text),
            BlockText::File(_) => Some(edit),
            // An empty line has no indentation in the file, so its offset there is ambiguous.
            BlockText::Indented { .. } if edit.text.starts_with('\n') || edit.text.ends_with('\n') => None,
            BlockText::Indented { indent_width, .. } => {
                let indent = " ".repeat(*indent_width);
                let indent_line = |(index, line): (usize, &str)| {
                    if index == 0 || line.is_empty() { line.into() } else { format!("{indent}{line}") }
                };
                let lines: Vec<String> = edit.text.split('\n').enumerate().map(indent_line).collect();
                Some(Edit::new(self.map_to_file(edit.span), lines.join("\n")))
            }
        }
    }
}

/// The top of `DOCUMENTATION` or of `RETURN`.
#[derive(Clone, Copy)]
pub struct Section<'d> {
    pub block: &'d Block<'d>,
    pub root: &'d Node,
    /// Where its name is in the file.
    pub name_span: Span,
}

pub struct Docs<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The file is a doc fragment.
    pub is_fragment: bool,
}

impl<'a> Docs<'a> {
    /// `None` unless the file is an Ansible plugin or a doc fragment.
    pub fn from_python(module: &'a ParsedModule, use_shortcuts: bool) -> Option<Self> {
        let collect_blocks = |scope, is_selected: fn(&str) -> bool| {
            let mut blocks: Vec<Block<'a>> = Vec::new();
            for (name_span, literal) in iter_assigned_strings(module, scope, is_selected) {
                let name = Some(&module[name_span]);
                blocks.retain(|earlier| earlier.name != name);
                let text = module.decode_string(literal).map(BlockText::Literal);
                blocks.extend(text.map(|text| Block::new(name, name_span, text, use_shortcuts)));
            }
            blocks
        };
        let blocks = collect_blocks(DefinitionId::MODULE, is_section_name);
        if let Some(documentation) = blocks.iter().find(|block| block.name == Some(DOCUMENTATION)) {
            let is_plugin =
                documentation.has_any_key(&MARKER_KEYS) || module.get_text().contains("ansible.module_utils");
            return is_plugin.then_some(Self { blocks, is_fragment: false });
        }
        let mut blocks = collect_blocks(find_fragment_class(module)?, |name| !name.starts_with('_'));
        blocks.retain(|block| {
            block.name.is_some_and(is_section_name) || block.has_any_key(&FRAGMENT_MARKER_KEYS)
        });
        Some(Self { blocks, is_fragment: true })
    }

    pub fn from_sidecar(source: &'a SourceFile, use_shortcuts: bool) -> Self {
        let file = Block::new(None, Span::default(), BlockText::File(source.get_text()), use_shortcuts);
        let examples = file.get_documents().first().and_then(|root| {
            let entry = root.find_entry(EXAMPLES)?;
            Some(Block::new(
                Some(EXAMPLES),
                entry.key.span,
                read_indented_text(source, entry)?,
                use_shortcuts,
            ))
        });
        Self { blocks: [file].into_iter().chain(examples).collect(), is_fragment: false }
    }

    /// `None` if it is absent, empty or invalid.
    pub fn get_section(&self, name: &str) -> Option<Section<'_>> {
        self.blocks.iter().filter(|block| block.name.is_none_or(|own| own == name)).find_map(|block| {
            let [root] = block.get_documents() else { return None };
            match block.name {
                Some(_) => Some(Section { block, root, name_span: block.name_span }),
                None => root.find_entry(name).map(|entry| Section {
                    block,
                    root: &entry.value,
                    name_span: entry.key.span,
                }),
            }
        })
    }

    /// The documents of `EXAMPLES`.
    pub fn get_examples(&self) -> Option<(&Block<'_>, &[Node])> {
        match self.blocks.iter().find(|block| block.name == Some(EXAMPLES)) {
            Some(block) => Some((block, block.get_documents())),
            None => {
                self.get_section(EXAMPLES).map(|section| (section.block, std::slice::from_ref(section.root)))
            }
        }
    }
}

fn is_section_name(name: &str) -> bool {
    matches!(name, DOCUMENTATION | RETURN | EXAMPLES)
}

/// Only a literal block scalar has the same lines as the file.
fn read_indented_text(source: &SourceFile, entry: &yaml::Entry) -> Option<BlockText<'static>> {
    let key_line = source.find_line_number(entry.key.span.start());
    let (_, header) = source.get_line_span(key_line).slice_text(source.get_text()).split_once(':')?;
    header.trim_start().starts_with('|').then_some(())?;
    let text = entry.value.get_text()?.trim_end();
    let (mut line_offsets, mut offset, mut indent_width) = (Vec::new(), 0, 0);
    for (line, number) in text.split('\n').zip(key_line + 1..=source.count_lines()) {
        let line_span = source.get_line_span(number);
        line_span.slice_text(source.get_text()).ends_with(line).then_some(())?;
        line_offsets.push((offset, line_span.end() - line.len()));
        indent_width = line_span.len() - line.len();
        offset += line.len() + 1;
    }
    (offset > text.len()).then(|| BlockText::Indented { text: text.into(), line_offsets, indent_width })
}

/// The name and the value of each `NAME = "..."` directly in `scope` whose name `is_selected`.
pub(super) fn iter_assigned_strings(
    module: &ParsedModule,
    scope: DefinitionId,
    is_selected: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (Span, Span)> {
    module.iter_block(module.get_body_range(scope)).filter_map(move |id| {
        let statement = &module[module.get_statements()[id].span];
        let name_length = statement.find(|next: char| !matches!(next, 'A'..='Z' | '0'..='9' | '_'))?;
        (name_length > 0 && is_selected(&statement[..name_length])).then_some(())?;
        let assignment = module.read_assignment(id).filter(|found| found.target.len() == name_length)?;
        let value = assignment.value?;
        let is_string = |kind| matches!(kind, TokenKind::String | TokenKind::Symbol(b'(' | b')'));
        let is_only_strings = module.get_strings().binary_search(&value).is_ok()
            || Tokens::new(module.get_text(), value).all(|token| is_string(token.kind));
        is_only_strings.then_some((assignment.target, value))
    })
}

//! A Jupyter notebook as one Python text, and the mapping of edits in that text back into the JSON.

mod layout;
mod magics;

use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;

use layout::Layout;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Edit, ReadError, SourceFile, Span};

/// A struct that must be a JSON object. serde also accepts an array, in which [`Layout`] would find no keys.
struct Object<T>(T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object(PhantomData)).map(Object)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Object<PhantomData<T>> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}

#[derive(Default, Deserialize)]
struct NotebookJson {
    cells: Vec<Object<CellJson>>,
    #[serde(default)]
    metadata: MetadataJson,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MetadataJson {
    language_info: Value,
    kernelspec: Value,
    vscode: Value,
}

impl MetadataJson {
    fn declares_other_language(&self) -> bool {
        let names = [&self.language_info["name"], &self.kernelspec["language"], &self.vscode["languageId"]];
        let name = names.into_iter().find_map(Value::as_str).filter(|name| !name.is_empty());
        name.is_some_and(|name| !name.to_ascii_lowercase().contains("python"))
    }
}

#[derive(Deserialize)]
struct CellJson {
    cell_type: String,
    source: SourceJson,
    #[serde(default)]
    metadata: MetadataJson,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source must be a string or an array of strings")]
enum SourceJson {
    Text(String),
    Lines(Vec<String>),
}

/// A code cell that contains Python.
#[derive(Debug)]
pub struct Cell {
    /// From 0, among the cells of all types.
    pub index: usize,
    /// Without the line break that separates it from the next cell.
    pub span: Span,
    pub preceding_line_count: usize,
}

/// All offsets are in the Python text with the cells' own line ends, except those called `json_offset`.
#[derive(Debug)]
pub struct Notebook {
    pub json: SourceFile,
    cells: Vec<Cell>,
    /// The IPython syntax that the Python text has a placeholder for, sorted.
    masked_spans: Vec<Span>,
    layout: OnceLock<Layout>,
}

impl Notebook {
    /// Returns the notebook and its Python text.
    pub fn parse(json: SourceFile) -> Result<(Self, String), ReadError> {
        // Jupyter's front ends open an empty file as a new notebook.
        let document = match json.get_text().trim_start() {
            "" => NotebookJson::default(),
            _ => serde_json::from_str::<Object<_>>(json.get_text()).map_err(ReadError::InvalidNotebook)?.0,
        };
        let (mut python, mut cells, mut masked_spans) = (String::new(), Vec::new(), Vec::new());
        let mut preceding_line_count = 0;
        let is_python = !document.metadata.declares_other_language();
        for (index, Object(cell)) in document.cells.into_iter().enumerate() {
            let code = match cell.source {
                SourceJson::Text(text) => text,
                SourceJson::Lines(lines) => lines.concat(),
            };
            let is_python_cell = is_python
                && cell.cell_type == "code"
                && !cell.metadata.declares_other_language()
                && !magics::has_foreign_cell_magic(&code);
            if is_python_cell && !code.is_empty() {
                let start = python.len();
                magics::append_masked(&code, &mut python, &mut masked_spans);
                cells.push(Cell { index, span: Span::new(start, python.len()), preceding_line_count });
                // After a lone CR, one LF would be read as part of the same line break.
                python.push_str(if code.ends_with('\r') { "\r\n" } else { "\n" });
                let text = &python[start..];
                preceding_line_count += text.matches(['\r', '\n']).count() - text.matches("\r\n").count();
            }
        }
        Ok((Self { json, cells, masked_spans, layout: OnceLock::new() }, python))
    }

    /// The last cell that starts at or before `offset`.
    pub fn find_cell(&self, offset: usize) -> Option<&Cell> {
        self.cells[..self.cells.partition_point(|cell| cell.span.start() <= offset)].last()
    }

    /// Whether `span` lies in one cell and contains no IPython syntax.
    pub fn is_editable(&self, span: Span) -> bool {
        let next_masked = self.masked_spans.partition_point(|masked| masked.end() < span.start());
        self.find_cell(span.start()).is_some_and(|cell| cell.span.contains(span))
            && self.masked_spans.get(next_masked).is_none_or(|masked| span.end() <= masked.start())
    }

    fn get_layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::build(self.json.get_text(), &self.cells))
    }

    pub fn to_json_offset(&self, offset: usize) -> usize {
        let cell_end = self.find_cell(offset).map_or(0, |cell| cell.span.end());
        self.get_layout().to_json_offset(offset.min(cell_end))
    }

    /// The edit of the JSON that has the effect of `edit` on `python`. Its span must be editable.
    pub fn to_json_edit(&self, python: &str, edit: &Edit) -> Edit {
        // Unchanged characters keep their spelling, such as `\u00e9`.
        let (prefix_length, suffix_length) =
            super::measure_common_affixes(edit.span.slice_text(python), &edit.text);
        let (start, end) = (edit.span.start() + prefix_length, edit.span.end() - suffix_length);
        let text = &edit.text[prefix_length..edit.text.len() - suffix_length];
        let escaped_lines = text.split('\n').map(|line| {
            let literal = Value::from(line).to_string();
            literal[1..literal.len() - 1].to_owned()
        });
        let line_break = self.get_layout().get_line_break(start);
        let json_span = Span::new(self.to_json_offset(start), self.to_json_offset(end));
        Edit::new(json_span, escaped_lines.collect::<Vec<_>>().join(line_break))
    }
}

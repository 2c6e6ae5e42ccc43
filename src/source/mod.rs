//! A file's decoded text, and the way back to its bytes.
//!
//! Every other layer sees text with `\n` line ends and no BOM, so a file gives the same diagnostics
//! however it was saved. Only this layer knows the saved form.

mod block_index;
mod codecs;
mod decoded;
mod encoding;
mod notebook;
mod read;
mod simd;
mod span;
mod words;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use block_index::BlockIndex;
pub use decoded::{DecodedText, Escape, EscapeSyntax};
pub use encoding::Encoding;
use notebook::Notebook;
pub use read::{MAX_FILE_BYTES, ReadError, read_bytes, read_regular_file};
pub use simd::{
    Lanes, MASK_BYTES, Window, compute_masks, find_near_byte, find_offsets, find_offsets_in, measure_run,
};
pub use span::Span;
pub use words::{contains_word, expand_to_run, is_whole_word, is_word_character};

const BOM: &str = "\u{feff}";

/// A line and a column, both 1-based; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Replaces one span. Its text uses `\n`; [`SourceFile::apply_edits`] writes the file's own line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// The byte lengths of the common prefix of `old` and `new`, and of the common suffix of the remainders.
pub fn measure_common_affixes(old: &str, new: &str) -> (usize, usize) {
    fn measure_common(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
        old.zip(new).take_while(|(a, b)| a == b).map(|(character, _)| character.len_utf8()).sum()
    }
    let prefix_length = measure_common(old.chars(), new.chars());
    (prefix_length, measure_common(old[prefix_length..].chars().rev(), new[prefix_length..].chars().rev()))
}

pub fn is_notebook_path(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".ipynb")
}

#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    /// The text with its own line ends, if they are not all `\n`.
    saved: Option<String>,
    /// Offsets in `text` of each `\n` that stands for `\r\n`.
    crlf_offsets: Vec<u32>,
    encoding: Encoding,
    has_bom: bool,
    /// Some legacy encodings spell one character in two ways; such a file cannot be written back.
    round_trips: bool,
    /// The notebook whose code cells `text` consists of.
    notebook: Option<Box<Notebook>>,
    line_index: OnceLock<BlockIndex>,
    character_index: OnceLock<BlockIndex>,
}

impl SourceFile {
    pub fn read_python(path: &Path) -> Result<Self, ReadError> {
        Self::decode_python(path, read_bytes(path)?)
    }

    pub fn read_utf8(path: &Path) -> Result<Self, ReadError> {
        Self::decode_utf8(path, read_bytes(path)?)
    }

    /// Decodes as Python does: UTF-8, unless a comment on the first two lines declares otherwise.
    pub fn decode_python(path: &Path, bytes: Vec<u8>) -> Result<Self, ReadError> {
        let encoding = match encoding::find_declared_codec(&bytes) {
            Some(name) => {
                codecs::find_encoding(name).ok_or_else(|| ReadError::UnknownEncoding(name.into()))?
            }
            None => Encoding::Utf8,
        };
        Self::decode_as(encoding, path, bytes)
    }

    /// For every file that is not Python, where a `coding` comment declares nothing.
    pub fn decode_utf8(path: &Path, bytes: Vec<u8>) -> Result<Self, ReadError> {
        Self::decode_as(Encoding::Utf8, path, bytes)
    }

    /// The Python code cells of a Jupyter notebook, as one text.
    pub fn decode_notebook(path: &Path, bytes: Vec<u8>) -> Result<Self, ReadError> {
        Self::from_notebook_json(Self::decode_utf8(path, bytes)?)
    }

    fn from_notebook_json(json: Self) -> Result<Self, ReadError> {
        let (notebook, python) = Notebook::parse(json)?;
        let source = Self::from_text_after_bom(notebook.json.get_path(), python);
        Ok(Self { notebook: Some(Box::new(notebook)), ..source })
    }

    fn decode_as(encoding: Encoding, path: &Path, bytes: Vec<u8>) -> Result<Self, ReadError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let legacy_bytes = matches!(encoding, Encoding::Web(_)).then(|| bytes.clone());
        let text = encoding.decode(bytes).map_err(|bytes| {
            let mut lines = bytes.split(|&byte| byte == b'\n');
            let line = lines.position(|line| encoding.decode(line.to_vec()).is_err()).unwrap_or(0) + 1;
            ReadError::Undecodable { encoding, line }
        })?;
        let round_trips = legacy_bytes.is_none_or(|bytes| encoding.encode(&text) == Some(bytes));
        // Nearly every file has neither, and then needs no further pass.
        if memchr::memchr2(0, b'\r', text.as_bytes()).is_none() && !text.starts_with(BOM) {
            return Ok(Self { encoding, round_trips, ..Self::from_normalized_text(path, text) });
        }
        let source = Self { encoding, round_trips, ..Self::from_text(path, text) };
        match memchr::memchr(0, source.text.as_bytes()) {
            Some(offset) => Err(ReadError::NulByte { line: source.find_line_number(offset) }),
            None => Ok(source),
        }
    }

    /// For text that is decoded already, such as an editor's buffer.
    pub fn from_text(path: &Path, mut text: String) -> Self {
        let has_bom = text.starts_with(BOM);
        if has_bom {
            text.drain(..BOM.len());
        }
        Self { has_bom, ..Self::from_text_after_bom(path, text) }
    }

    fn from_text_after_bom(path: &Path, mut text: String) -> Self {
        let mut crlf_offsets = Vec::new();
        let saved = memchr::memchr(b'\r', text.as_bytes()).map(|_| {
            let pairs = memchr::memmem::find_iter(text.as_bytes(), b"\r\n");
            crlf_offsets = pairs.enumerate().map(|(index, offset)| (offset - index) as u32).collect();
            let normalized = text.replace("\r\n", "\n").replace('\r', "\n");
            std::mem::replace(&mut text, normalized)
        });
        Self { saved, crlf_offsets, ..Self::from_normalized_text(path, text) }
    }

    fn from_normalized_text(path: &Path, text: String) -> Self {
        Self {
            path: path.into(),
            text,
            saved: None,
            crlf_offsets: Vec::new(),
            encoding: Encoding::Utf8,
            has_bom: false,
            round_trips: true,
            notebook: None,
            line_index: OnceLock::new(),
            character_index: OnceLock::new(),
        }
    }

    pub fn get_path(&self) -> &Path {
        &self.path
    }

    pub fn get_text(&self) -> &str {
        &self.text
    }

    pub fn has_bom(&self) -> bool {
        self.has_bom
    }

    fn get_saved_text(&self) -> &str {
        self.saved.as_deref().unwrap_or(&self.text)
    }

    fn to_saved_offset(&self, offset: usize) -> usize {
        offset + self.crlf_offsets.partition_point(|&crlf_offset| (crlf_offset as usize) < offset)
    }

    fn to_saved_span(&self, span: Span) -> Span {
        Span::new(self.to_saved_offset(span.start()), self.to_saved_offset(span.end()))
    }

    /// The file's bytes, or `None` if they cannot be given back faithfully.
    pub fn to_bytes(&self) -> Option<Cow<'_, [u8]>> {
        if let Some(notebook) = &self.notebook {
            return notebook.json.to_bytes();
        }
        let text = self.get_saved_text();
        match self.encoding {
            Encoding::Utf8 if self.has_bom => Some([BOM, text].concat().into_bytes().into()),
            Encoding::Utf8 => Some(text.as_bytes().into()),
            encoding => encoding.encode(text).filter(|_| self.round_trips).map(Cow::Owned),
        }
    }

    /// Whether the file can be written back with this edit in it.
    pub fn can_store(&self, edit: &Edit) -> bool {
        self.round_trips
            && (edit.text.is_ascii() || self.encoding.encode(&edit.text).is_some())
            && self
                .notebook
                .as_ref()
                .is_none_or(|notebook| notebook.is_editable(self.to_saved_span(edit.span)))
    }

    /// An edit's text with the file's line ends: those it replaces, then that of its last line.
    pub fn format_saved_text<'e>(&self, edit: &'e Edit) -> Cow<'e, str> {
        let Some(saved) = &self.saved else { return Cow::Borrowed(&edit.text) };
        let mut line = self.find_line_number(edit.span.start());
        let last_line = self.find_line_number(edit.span.end());
        let mut text = String::new();
        for (index, line_text) in edit.text.split('\n').enumerate() {
            if index > 0 {
                // The last line may have no end of its own; a file with a `\r` has a line before it.
                let offset =
                    self.find_line_break(line.min(last_line).min(self.count_lines() - 1)).unwrap_or(0);
                text.push_str(&saved[self.to_saved_span(Span::new(offset, offset + 1)).range()]);
                line += 1;
            }
            text.push_str(line_text);
        }
        Cow::Owned(text)
    }

    /// The file after `edits`, which are sorted, do not overlap and can be stored. All other bytes stay.
    pub fn apply_edits<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Self {
        let old = self.get_saved_text();
        if let Some(notebook) = &self.notebook {
            let to_saved_edit =
                |edit: &Edit| Edit::new(self.to_saved_span(edit.span), self.format_saved_text(edit));
            let json_edits: Vec<Edit> =
                edits.into_iter().map(|edit| notebook.to_json_edit(old, &to_saved_edit(edit))).collect();
            return Self::from_notebook_json(notebook.json.apply_edits(&json_edits))
                .expect("escaped text inside a cell's source keeps the notebook valid");
        }
        let mut new = String::with_capacity(old.len() + old.len() / 64);
        let mut copied = 0;
        for edit in edits {
            new.push_str(&old[copied..self.to_saved_offset(edit.span.start())]);
            new.push_str(&self.format_saved_text(edit));
            copied = self.to_saved_offset(edit.span.end());
        }
        new.push_str(&old[copied..]);
        let Self { encoding, has_bom, round_trips, .. } = *self;
        Self { encoding, has_bom, round_trips, ..Self::from_text_after_bom(&self.path, new) }
    }

    fn get_line_index(&self) -> &BlockIndex {
        self.line_index.get_or_init(|| BlockIndex::for_line_breaks(self.text.as_bytes()))
    }

    /// The offset of the line break that ends the 1-based `line`; `None` for the last line.
    fn find_line_break(&self, line: usize) -> Option<usize> {
        self.get_line_index().find_line_break(self.text.as_bytes(), line.checked_sub(1)?)
    }

    pub fn count_lines(&self) -> usize {
        self.find_line_number(self.text.len())
    }

    /// The 1-based line that contains `offset`.
    pub fn find_line_number(&self, offset: usize) -> usize {
        self.get_line_index().count_before(self.text.as_bytes(), offset) + 1
    }

    /// A 1-based line, without its line end.
    pub fn get_line_span(&self, line: usize) -> Span {
        let start = self.find_line_break(line - 1).map_or(0, |offset| offset + 1);
        Span::new(start, self.find_line_break(line).unwrap_or(self.text.len()))
    }

    /// The line that contains `offset`, without its line end.
    pub fn find_line_span(&self, offset: usize) -> Span {
        self.get_line_span(self.find_line_number(offset))
    }

    pub fn find_position(&self, offset: usize) -> Position {
        let line = self.find_line_number(offset);
        Position { line, column: self.count_characters(self.get_line_span(line).start(), offset) + 1 }
    }

    /// In a notebook: the 1-based number of the cell at `offset`, and the count of lines before that cell.
    pub fn find_cell(&self, offset: usize) -> Option<(usize, usize)> {
        let cell = self.notebook.as_ref()?.find_cell(self.to_saved_offset(offset))?;
        Some((cell.index + 1, cell.preceding_line_count))
    }

    /// The position of `offset` in the file on disk, which for a notebook is the JSON.
    pub fn find_file_position(&self, offset: usize) -> Position {
        match &self.notebook {
            Some(notebook) => {
                notebook.json.find_position(notebook.to_json_offset(self.to_saved_offset(offset)))
            }
            None => self.find_position(offset),
        }
    }

    /// Long lines use an index, so that many diagnostics on one line stay linear.
    fn count_characters(&self, start: usize, end: usize) -> usize {
        const MAX_SCANNED_BYTES: usize = 4096;
        let bytes = self.text.as_bytes();
        if end - start <= MAX_SCANNED_BYTES {
            return block_index::count_characters(&bytes[start..end]);
        }
        let index = self.character_index.get_or_init(|| BlockIndex::for_characters(bytes));
        index.count_before(bytes, end) - index.count_before(bytes, start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<SourceFile, ReadError> {
        SourceFile::decode_python(Path::new("a.py"), bytes.to_vec())
    }

    #[test]
    fn an_edit_keeps_the_bom_and_each_line_end() {
        let source = decode(b"\xef\xbb\xbfa\r\nb\rc\nd").unwrap();
        assert_eq!(source.get_text(), "a\nb\nc\nd");
        let edits = [Edit::new(Span::new(0, 1), "x\ny"), Edit::new(Span::new(3, 5), ".\nC")];
        assert_eq!(
            source.apply_edits(&edits).to_bytes().unwrap().as_ref(),
            b"\xef\xbb\xbfx\r\ny\r\nb.\rC\nd"
        );
    }

    #[test]
    fn latin_1_is_not_windows_1252() {
        let source = decode(b"# coding: latin-1\n# \x80\xe9").unwrap();
        assert!(source.get_text().ends_with("\u{80}é"));
        assert!(!source.can_store(&Edit::new(Span::empty(0), "€")));
    }

    #[test]
    fn undecodable_bytes_name_their_line() {
        let error = decode(b"a = 1\n# caf\xe9\n").unwrap_err();
        assert!(error.to_string().starts_with("line 2 is not valid UTF-8"), "{error}");
    }

    #[test]
    fn line_spans_match_a_split_across_blocks() {
        let text: String = (0..300).map(|length| "x".repeat(length * 7 % 600) + "\n").collect();
        let source = decode(text.as_bytes()).unwrap();
        let spans: Vec<Span> = (1..=source.count_lines()).map(|line| source.get_line_span(line)).collect();
        assert!(spans.iter().map(|span| span.slice_text(&text)).eq(text.split('\n')));
        assert!(
            spans
                .iter()
                .all(|&span| [span.start(), span.end()].map(|offset| source.find_line_span(offset))
                    == [span; 2])
        );
    }

    #[test]
    fn columns_count_characters_on_long_lines() {
        let source = decode(format!("a\n{}x", "é".repeat(9000)).as_bytes()).unwrap();
        assert_eq!(source.find_position(18_002), Position { line: 2, column: 9001 });
    }
}

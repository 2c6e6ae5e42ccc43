//! The scanner: one scan that finds strings, comments, and where each statement and block ends.
//!
//! It decides only what tree-sitter need not read. It also keeps from tree-sitter what it
//! mishandles: deep nesting, long runs of comments, and continuation lines with little indentation.

use super::keyword::WordKey;
use super::lexer::{self, LexError, MAX_BRACKET_DEPTH, TokenKind, Tokens, find_line_end, find_word_end};
use crate::source::{MASK_BYTES, Span, compute_masks, measure_run};

/// CPython's own limit on nested blocks.
pub const MAX_BLOCK_DEPTH: usize = 100;

/// How a statement starts, which is all that is known of it before it is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    Decorator,
    /// `def` or `async def`.
    Def,
    Class,
    /// `import` or `from`, perhaps after `lazy`.
    Import,
    /// `global` or `nonlocal`.
    Declaration,
    Return,
    Raise,
    Match,
    /// The header of any other block: `if`, `else`, `try`, `with`, `case` and the like.
    CompoundHeader,
    /// The whole statement is one string token. [`ParsedModule`](super::ParsedModule) adds those that are
    /// concatenated or in parentheses, and leaves out bytes and f-strings.
    StringStatement,
    Other,
}

impl StatementKind {
    /// `Match`, `StringStatement` and `case` clauses need more than the first words; the scan adds them.
    #[inline]
    pub(super) fn from_prefix(bytes: &[u8], start: usize) -> Self {
        const ASYNC: WordKey = WordKey::new(b"async");
        const LAZY: WordKey = WordKey::new(b"lazy");
        let end = find_word_end(bytes, start);
        let get_second_word = || {
            let start = skip_blanks(bytes, end);
            &bytes[start..find_word_end(bytes, start)]
        };
        match WordKey::from_prefix(&bytes[start..], end - start) {
            ASYNC if get_second_word() == b"def" => Self::Def,
            LAZY if matches!(get_second_word(), b"import" | b"from") => Self::Import,
            _ if bytes.get(start) == Some(&b'@') => Self::Decorator,
            word => word.get_statement_kind(),
        }
    }

    pub fn opens_block(self) -> bool {
        matches!(self, Self::Def | Self::Class | Self::Match | Self::CompoundHeader)
    }
}

/// A simple statement, a decorator, or a block's header through its colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
    /// The index after the last statement of its block; its own index plus one if it has none.
    pub(super) block_end: u32,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct StatementIndex {
    pub statements: Vec<Statement>,
    /// Outermost string tokens, with prefix and quotes.
    pub strings: Vec<Span>,
    pub comments: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScanError {
    Syntax {
        span: Span,
        message: String,
    },
    /// Nested past CPython's limits.
    TooDeep {
        at: usize,
    },
}

fn create_syntax_error(at: usize, message: String) -> ScanError {
    ScanError::Syntax { span: Span::new(at, at + 1), message }
}

pub fn scan(text: &str) -> Result<StatementIndex, ScanError> {
    // Enough for documented code. Denser code grows each list once or twice.
    let (statements, strings) = (Vec::with_capacity(text.len() / 96), Vec::with_capacity(text.len() / 128));
    let statement_index = StatementIndex { statements, strings, comments: Vec::new() };
    let mut scanner =
        Scanner { text, statement_index, blocks: Vec::new(), brackets: [OpenBracket::default(); _] };
    let mut at = 0;
    while at < text.len() {
        at = scanner.scan_line(at)? + 1;
    }
    scanner.close_blocks(0);
    Ok(scanner.statement_index)
}

fn skip_blanks(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes[at..] {
            [b' ' | b'\t' | b'\x0c', ..] => at += 1,
            [b'\\', b'\n', ..] => at += 2,
            _ => return at,
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    statement_index: StatementIndex,
    /// Open blocks: the indentation and the index of each header.
    blocks: Vec<(usize, usize)>,
    /// The open brackets of a statement, from index 1.
    brackets: [OpenBracket; MAX_BRACKET_DEPTH + 2],
}

#[derive(Clone, Copy, Default)]
struct OpenBracket {
    offset: u32,
    closer: u8,
}

/// What a byte at which the scan of a statement stops does to the open brackets.
#[derive(Clone, Copy)]
struct ByteClass {
    /// With at least this many open brackets, the byte has no other effect.
    min_depth: u8,
    depth_change: i8,
    /// For an opening bracket.
    closer: u8,
}

static BYTE_CLASSES: [ByteClass; 256] = {
    let mut classes = [ByteClass { min_depth: u8::MAX, depth_change: 0, closer: 0 }; 256];
    let mut index = 0;
    while index < 3 {
        let (opener, closer, separator) = (b"([{"[index], b")]}"[index], b"\n:;"[index]);
        classes[opener as usize] = ByteClass { min_depth: 0, depth_change: 1, closer };
        classes[closer as usize] = ByteClass { min_depth: 1, depth_change: -1, closer: 0 };
        classes[separator as usize].min_depth = 1;
        index += 1;
    }
    // The search finds it together with the backslash.
    classes[b'|' as usize].min_depth = 0;
    classes
};

impl Scanner<'_> {
    /// Scans one logical line and returns the offset of its line end.
    fn scan_line(&mut self, mut at: usize) -> Result<usize, ScanError> {
        let bytes = self.text.as_bytes();
        if bytes[at] == b'\n' {
            return Ok(at);
        }
        let mut indent = measure_run(&bytes[at..], |lanes| lanes.equals(b' '));
        at += indent;
        loop {
            indent = match bytes.get(at) {
                Some(b' ') => indent + 1,
                Some(b'\t') => (indent / 8 + 1) * 8,
                Some(b'\x0c') => 0,
                _ => break,
            };
            at += 1;
        }
        let mut is_first = true;
        loop {
            match bytes.get(at) {
                None | Some(b'\n') => return Ok(at),
                Some(b'#') => return Ok(self.scan_comment(at)),
                Some(b' ' | b'\t' | b'\x0c' | b';') => at += 1,
                Some(b'\\') if bytes.get(at + 1) == Some(&b'\n') => at += 2,
                Some(_) => {
                    if std::mem::take(&mut is_first) {
                        self.close_blocks(indent);
                    }
                    at = self.scan_statement(at, indent)?;
                    if bytes.get(at) == Some(&b'\n') {
                        return Ok(at);
                    }
                }
            }
        }
    }

    fn close_blocks(&mut self, indent: usize) {
        let end = self.statement_index.statements.len() as u32;
        while let Some((_, header)) = self.blocks.pop_if(|(opened_at, _)| *opened_at >= indent) {
            self.statement_index.statements[header].block_end = end;
        }
    }

    fn scan_comment(&mut self, at: usize) -> usize {
        let end = find_line_end(self.text.as_bytes(), at);
        self.statement_index.comments.push(Span::new(at, end));
        end
    }

    fn scan_statement(&mut self, start: usize, indent: usize) -> Result<usize, ScanError> {
        let bytes = self.text.as_bytes();
        let in_match = self
            .blocks
            .last()
            .is_some_and(|&(_, header)| self.statement_index.statements[header].kind == StatementKind::Match);
        let mut kind =
            if in_match { StatementKind::CompoundHeader } else { StatementKind::from_prefix(bytes, start) };
        let stop = self.find_statement_end(start, kind.opens_block())?;
        let code = bytes[start..stop].trim_ascii_end();
        let span = Span::new(start, start + code.len());
        if self.statement_index.strings.last() == Some(&span) {
            kind = StatementKind::StringStatement;
        } else if (kind == StatementKind::Other) & code.ends_with(b":") {
            kind = StatementKind::Match;
        }
        let index = self.statement_index.statements.len();
        self.statement_index.statements.push(Statement { span, kind, block_end: index as u32 + 1 });
        if kind.opens_block() {
            if self.blocks.len() == MAX_BLOCK_DEPTH {
                return Err(ScanError::TooDeep { at: start });
            }
            self.blocks.push((indent, index));
        }
        Ok(stop)
    }

    /// The offset after a header's colon, or of the `;`, comment or line end that ends a statement.
    #[inline]
    fn find_statement_end(&mut self, start: usize, is_header: bool) -> Result<usize, ScanError> {
        let bytes = self.text.as_bytes();
        let separators = b';' - u8::from(is_header)..=b';';
        let (mut block_start, mut since_colon, mut depth) = (start, start, 0);
        while block_start < bytes.len() {
            let [mut stops] = compute_masks(&bytes[block_start..], |window| {
                let lanes = window.get_lanes(0);
                let quotes_or_parentheses = lanes.is_in(b'"'..=b'#') | lanes.is_in(b'\''..=b')');
                let other_brackets = lanes.fold_case().is_in(b'{'..=b'}');
                [quotes_or_parentheses
                    | other_brackets
                    | lanes.equals(b'\n')
                    | lanes.is_in(separators.clone())]
            });
            let mut next_start = block_start + MASK_BYTES;
            while stops != 0 {
                let at = block_start + stops.trailing_zeros() as usize;
                stops &= stops - 1;
                let (byte, class) = (bytes[at], BYTE_CLASSES[usize::from(bytes[at])]);
                // Brackets are the most frequent stops, and take no branch that depends on their kind.
                if depth >= usize::from(class.min_depth) {
                    let is_mismatch = (class.depth_change < 0) & (self.brackets[depth].closer != byte);
                    self.brackets[depth + 1] = OpenBracket { offset: at as u32, closer: class.closer };
                    depth = depth.wrapping_add_signed(class.depth_change.into());
                    if is_mismatch | (depth > MAX_BRACKET_DEPTH) {
                        return Err(self.create_bracket_error(at, depth));
                    }
                    continue;
                }
                let end = match byte {
                    b'\n' => return Ok(at),
                    b'\'' | b'"' => self.scan_string(at)?,
                    b':' if bytes.get(at + 1) == Some(&b'=') => continue,
                    b':' if self.belongs_to_lambda(since_colon, at) => {
                        since_colon = at + 1;
                        continue;
                    }
                    b':' => return Ok(at + 1),
                    b'#' | b';' if depth == 0 => return Ok(at),
                    b'#' => self.scan_comment(at),
                    b'\\' => at + 1 + usize::from(bytes.get(at + 1) == Some(&b'\n')),
                    _ => {
                        return Err(create_syntax_error(
                            at,
                            format!("`{}` closes nothing", char::from(byte)),
                        ));
                    }
                };
                stops &= u64::MAX.unbounded_shl((end - block_start) as u32);
                next_start = next_start.max(end);
            }
            block_start = next_start;
        }
        if depth == 0 { Ok(bytes.len()) } else { Err(self.create_unclosed_error(depth, "")) }
    }

    /// `depth` is that after the bracket at `at`.
    #[cold]
    fn create_bracket_error(&self, at: usize, depth: usize) -> ScanError {
        if depth > MAX_BRACKET_DEPTH {
            return ScanError::TooDeep { at };
        }
        self.create_unclosed_error(depth + 1, &format!(": `{}` comes first", &self.text[at..=at]))
    }

    #[cold]
    fn create_unclosed_error(&self, depth: usize, suffix: &str) -> ScanError {
        let offset = self.brackets[depth].offset as usize;
        create_syntax_error(offset, format!("`{}` is never closed{suffix}", &self.text[offset..=offset]))
    }

    fn belongs_to_lambda(&self, start: usize, colon: usize) -> bool {
        // A lambda needs a body, so a colon that ends its line is the header's.
        if matches!(self.text.as_bytes().get(colon + 1), None | Some(b'\n')) {
            return false;
        }
        let mut tokens = Tokens::new(self.text, Span::new(start, colon + 1));
        tokens.take_expression(b":");
        !tokens.any(|token| token.kind == TokenKind::Symbol(b':'))
    }

    #[inline]
    fn scan_string(&mut self, quote_at: usize) -> Result<usize, ScanError> {
        let span = lexer::scan_string(self.text.as_bytes(), quote_at).map_err(|error| match error {
            LexError::Unclosed => create_syntax_error(quote_at, "this string is never closed".into()),
            LexError::TooDeep => ScanError::TooDeep { at: quote_at },
        })?;
        self.statement_index.strings.push(span);
        Ok(span.end())
    }
}

//! Splits a docstring into prose, doctests, fences, literal blocks, directives and comments.

use std::ops::Range;

use super::directive::{Directive, DirectiveContent, is_directive_option};
use super::{Block, BlockKind, Fence};
use crate::docstring::lines::{Line, Lines};

pub(super) fn scan_blocks(text: &str) -> Vec<Block> {
    let mut scanner = BlockScanner { text, lines: Lines::new(text), blocks: Vec::new() };
    while let Some(line) = scanner.lines.next() {
        scanner.scan_line(line);
    }
    scanner.blocks
}

struct BlockScanner<'a> {
    text: &'a str,
    lines: Lines<'a>,
    blocks: Vec<Block>,
}

impl<'a> BlockScanner<'a> {
    fn scan_line(&mut self, line: Line<'a>) {
        let is_consumed = match line.text.as_bytes() {
            [b'>', b'>', b'>', ..] => self.scan_doctest(line),
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => self.scan_fence(line, line.start),
            [b'.', ..] => self.scan_explicit_markup(line),
            _ => false,
        };
        if is_consumed || find_trailing_fence(&line).is_some_and(|start| self.scan_fence(line, start)) {
            return;
        }
        self.push_prose(line, line.get_range());
        if line.text.ends_with("::") {
            self.scan_literal_block(line);
        }
    }

    fn push_block(&mut self, kind: BlockKind, start: usize, indent: usize) {
        self.blocks.push(Block { kind, range: start..self.lines.end, indent });
    }

    fn push_prose(&mut self, line: Line<'_>, range: Range<usize>) {
        match self.blocks.last_mut() {
            Some(Block { kind: BlockKind::Prose, range: open, .. }) if !line.follows_blank => {
                open.end = range.end
            }
            _ => self.blocks.push(Block { kind: BlockKind::Prose, range, indent: line.indent }),
        }
    }

    fn scan_doctest(&mut self, prompt: Line<'a>) -> bool {
        let is_inside = |line: &Line<'_>| {
            !line.follows_blank && (line.indent >= prompt.indent || line.text.starts_with(">>>"))
        };
        while self.lines.next_if(is_inside).is_some() {}
        self.push_block(BlockKind::Doctest, prompt.start, prompt.indent);
        true
    }

    /// Scans the fence whose delimiter starts at `start` in `opener`, unless the delimiter is something else.
    fn scan_fence(&mut self, opener: Line<'a>, start: usize) -> bool {
        let opening = &self.text[start..opener.get_end()];
        let character = char::from(opening.as_bytes()[0]);
        let info = opening.trim_start_matches(character);
        let delimiter = &opening[..opening.len() - info.len()];
        let is_underline = info.is_empty()
            && start == opener.start
            && !opener.follows_blank
            && (character == '~' || delimiter.len() > 4);
        if is_underline || info.contains(character) {
            return false;
        }
        let mut rest = self.lines;
        let (body_end, is_closed) = find_fence_end(&mut rest, delimiter);
        let is_tilde_rule = character == '~' && info.is_empty() && (!is_closed || delimiter.len() > 4);
        // Such a line may also be the start of a code span that wraps.
        let is_ambiguous = start > opener.start || info.trim_start().contains(' ') && !info.contains('=');
        if is_tilde_rule || !is_closed && is_ambiguous {
            return false;
        }
        if start > opener.start {
            self.push_prose(
                opener,
                opener.start..self.text[..start].trim_ascii_end().len().max(opener.start),
            );
        }
        let info = info.trim_start_matches([' ', '{', '.']);
        let language_start = opener.get_end() - info.len();
        let language = language_start..language_start + info.find([' ', '}', ',']).unwrap_or(info.len());
        let body_start = self.lines.peek().map_or(body_end, |first| first.start.min(body_end));
        self.lines = rest;
        let fence = Fence { language, body: body_start..body_end, is_closed };
        self.push_block(BlockKind::Fence(fence), start, opener.indent);
        true
    }

    /// Scans what starts with `..`. Footnotes and citations are prose.
    fn scan_explicit_markup(&mut self, line: Line<'a>) -> bool {
        let Some(mut directive) = Directive::parse(self.text, &line) else {
            let is_comment =
                line.text == ".." || line.text.starts_with(".. ") && !line.text.starts_with(".. [");
            if is_comment {
                self.lines.skip_deeper_than(self.lines.get_indent(&line));
                self.push_block(BlockKind::Comment, line.start, line.indent);
            }
            return is_comment;
        };
        if let Some(
            DirectiveContent::Admonition | DirectiveContent::VersionNote | DirectiveContent::TitledProse,
        ) = directive.get_content(self.text)
        {
            let (range, argument) = (directive.marker.clone(), directive.argument.clone());
            self.blocks.push(Block { kind: BlockKind::Directive(directive), range, indent: line.indent });
            if !argument.is_empty() {
                self.push_prose(line, argument.clone());
            }
            if self.text[argument].ends_with("::") {
                self.scan_literal_block(line);
            }
            return true;
        }
        let indent = self.lines.get_indent(&line);
        let is_own_option =
            |next: &Line<'_>| next.indent > indent && !next.follows_blank && is_directive_option(next.text);
        while let Some(option) = self.lines.next_if(is_own_option) {
            while self.lines.next_if(|next| next.indent > option.indent && !next.follows_blank).is_some() {}
        }
        if let Some(first) = self.lines.peek().filter(|first| first.indent > indent) {
            self.lines.skip_deeper_than(indent);
            directive.body = first.start..self.lines.end;
        }
        self.push_block(BlockKind::Directive(directive), line.start, line.indent);
        true
    }

    fn scan_literal_block(&mut self, introducer: Line<'a>) {
        let indent = self.lines.get_indent(&introducer);
        let Some(first) = self.lines.peek().filter(|first| first.indent > indent) else { return };
        // After a list marker or a field name, the paragraph is indented more than its line.
        let paragraph_indent = match introducer.text.as_bytes() {
            [b'-' | b'*' | b'+', b' ', ..] => indent + 2,
            [b'0'..=b'9' | b'#', b'.' | b')', b' ', ..] | [b'.', b'.', ..] => indent + 3,
            [b':', b'a'..=b'z', ..] => first.indent - 1,
            _ => indent,
        };
        self.lines.skip_deeper_than(paragraph_indent.min(first.indent - 1));
        self.push_block(BlockKind::Literal, first.start, first.indent);
    }
}

/// The start of a fence that opens after other text, as in ``Example: ```python``.
fn find_trailing_fence(line: &Line<'_>) -> Option<usize> {
    let bytes = line.text.as_bytes();
    let language_length = bytes.iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count();
    let prefix = line.text[..bytes.len() - language_length].strip_suffix("```")?;
    (prefix.ends_with([' ', ':']) && !prefix.contains("```")).then_some(line.start + prefix.len())
}

/// Advances `lines` past a fence's body. Returns the end of the body, and whether a delimiter follows it.
fn find_fence_end(lines: &mut Lines<'_>, delimiter: &str) -> (usize, bool) {
    let character = char::from(delimiter.as_bytes()[0]);
    loop {
        let body_end = lines.end;
        let Some(line) = lines.peek() else { return (body_end, false) };
        let info = line.text.starts_with(delimiter).then(|| line.text.trim_start_matches(character));
        let is_opener = match info {
            Some(info) => !info.is_empty() && info.bytes().all(|byte| byte.is_ascii_alphanumeric()),
            None => character == '`' && !line.text.ends_with('`') && find_trailing_fence(&line).is_some(),
        };
        if is_opener && (delimiter.len() == 3 || info.is_some()) {
            return (body_end, false);
        }
        lines.next();
        if info.is_some_and(|info| !info.contains(character)) {
            return (body_end, true);
        }
        let code = line.text.trim_end_matches('.').strip_suffix(delimiter).filter(|_| character == '`');
        if let Some(code) = code.filter(|code| !code.contains(delimiter)) {
            return (line.start + code.len(), true);
        }
    }
}

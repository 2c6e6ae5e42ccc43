//! Reads a statement that is mostly data, such as a large `argument_spec`, in one pass and with no tree.
//!
//! It accepts an assignment, a `return` or an expression made of constants, names, attributes, calls
//! and list, tuple and dict displays. For anything else, [`ParsedModule::get_stmt`] is the only reader.

use std::sync::OnceLock;

use super::lexer::{MAX_BRACKET_DEPTH, StringFlags, find_line_end, find_word_end, is_word_byte, scan_string};
use super::{ParsedModule, StatementId};
use crate::source::{Span, measure_run};

/// One step of an expression in postfix order: it pops its operands and pushes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralOperation {
    /// A string whose value is its source text without the first and the last byte.
    String,
    /// The name of a keyword argument, which precedes its value.
    Keyword,
    Bool(bool),
    None,
    Int(u32),
    /// Any other number or string, to be parsed from the span.
    Constant,
    Name,
    /// The span is the attribute's name.
    Attribute,
    List {
        item_count: u32,
    },
    Tuple {
        item_count: u32,
    },
    Dict {
        entry_count: u32,
    },
    /// The span is the callee.
    Call {
        positional_count: u8,
        keyword_count: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralTarget {
    /// An expression statement.
    None,
    Return,
    Name(Span),
    Attribute(Span),
}

#[derive(Debug)]
pub struct LiteralStatement {
    pub target: LiteralTarget,
    pub operations: Vec<(LiteralOperation, Span)>,
}

/// By statement.
pub(super) type LiteralCache = OnceLock<Box<[OnceLock<Option<Box<LiteralStatement>>>]>>;

impl ParsedModule {
    /// Parsed on first use. `None` if the statement has any other form.
    pub fn get_literal_statement(&self, id: StatementId) -> Option<&LiteralStatement> {
        let literals =
            self.literals.get_or_init(|| self.get_statements().iter().map(|_| OnceLock::new()).collect());
        literals[id].get_or_init(|| self.parse_literal_statement(id).map(Box::new)).as_deref()
    }

    fn parse_literal_statement(&self, id: StatementId) -> Option<LiteralStatement> {
        let span = self.get_statements()[id].span;
        let is_string = self[span].ends_with(['"', '\'']);
        let mut parser = LiteralParser {
            text: &self.get_text()[..span.end()],
            offset: span.start(),
            operations: Vec::with_capacity(if is_string { 1 } else { (span.len() / 14).min(1 << 14) }),
        };
        let mut target = LiteralTarget::None;
        if &parser.text[span.start()..find_word_end(parser.text.as_bytes(), span.start())] == "return" {
            (target, parser.offset) = (LiteralTarget::Return, span.start() + "return".len());
        }
        parser.parse_expression(0)?;
        if target == LiteralTarget::None && parser.consume(b'=') {
            target = match parser.operations[..] {
                [(LiteralOperation::Name, name)] => LiteralTarget::Name(name),
                [.., (LiteralOperation::Attribute, name)] => LiteralTarget::Attribute(span.extend_to(name)),
                _ => return None,
            };
            parser.operations.clear();
            parser.parse_expression(0)?;
        }
        parser.peek().is_none().then_some(LiteralStatement { target, operations: parser.operations })
    }
}

struct LiteralParser<'a> {
    /// The file up to the end of the statement.
    text: &'a str,
    offset: usize,
    operations: Vec<(LiteralOperation, Span)>,
}

impl LiteralParser<'_> {
    /// Skips whitespace and comments.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        match *self.text.as_bytes().get(self.offset)? {
            byte if byte > b' ' && byte != b'#' => Some(byte),
            _ => self.skip_whitespace(),
        }
    }

    fn skip_whitespace(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        loop {
            match *bytes.get(self.offset)? {
                b' ' | b'\t' => self.offset += 1,
                b'\n' => {
                    self.offset += 1 + measure_run(&bytes[self.offset + 1..], |lanes| lanes.equals(b' '))
                }
                b'#' => self.offset = find_line_end(bytes, self.offset),
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn consume(&mut self, expected: u8) -> bool {
        let is_found = self.peek() == Some(expected);
        self.offset += usize::from(is_found);
        is_found
    }

    #[inline]
    fn push(&mut self, operation: LiteralOperation, start: usize) {
        self.operations.push((operation, Span::new(start, self.offset)));
    }

    fn parse_expression(&mut self, depth: usize) -> Option<()> {
        let first = self.peek().filter(|_| depth < MAX_BRACKET_DEPTH)?;
        let start = self.offset;
        match first {
            b'\'' | b'"' => return self.parse_string(start),
            b'[' | b'(' => return self.parse_sequence(first, depth),
            b'{' => return self.parse_dict(depth),
            b'-' | b'0'..=b'9' => return self.parse_number(),
            _ if is_word_byte(first) => self.offset = find_word_end(self.text.as_bytes(), start),
            _ => return None,
        }
        if matches!(self.text.as_bytes().get(self.offset), Some(b'\'' | b'"')) {
            return self.parse_string(start);
        }
        let operation = match &self.text[start..self.offset] {
            "True" => LiteralOperation::Bool(true),
            "False" => LiteralOperation::Bool(false),
            "None" => LiteralOperation::None,
            "assert" | "await" | "del" | "lambda" | "not" | "raise" | "return" | "yield" => return None,
            _ => LiteralOperation::Name,
        };
        self.push(operation, start);
        loop {
            let callee = Span::new(start, self.offset);
            if self.consume(b'(') {
                self.parse_arguments(callee, depth)?;
            } else if self.consume(b'.') {
                let name_start = self.peek().filter(|&byte| is_word_byte(byte)).map(|_| self.offset)?;
                self.offset = find_word_end(self.text.as_bytes(), name_start);
                self.push(LiteralOperation::Attribute, name_start);
            } else {
                return Some(());
            }
        }
    }

    /// The prefix begins at `start`, and `offset` is at the opening quote.
    #[inline]
    fn parse_string(&mut self, start: usize) -> Option<()> {
        let (bytes, opener) = (self.text.as_bytes(), self.offset);
        let quote = bytes[opener];
        let closer =
            opener + 1 + measure_run(&bytes[opener + 1..], |lanes| !lanes.is_any_of(&[quote, b'\\']));
        let is_verbatim = bytes.get(closer) == Some(&quote) && bytes.get(closer + 1) != Some(&quote);
        let mut operation = LiteralOperation::String;
        if start == opener && is_verbatim {
            self.offset = closer + 1;
        } else {
            let token = scan_string(bytes, opener).ok().filter(|token| token.start() == start)?;
            StringFlags::from_token(self.text, token).is_plain().then_some(())?;
            (operation, self.offset) = (LiteralOperation::Constant, token.end());
        }
        let mut end = self.offset;
        while matches!(self.peek(), Some(b'\'' | b'"')) {
            end = scan_string(bytes, self.offset).ok()?.end();
            (operation, self.offset) = (LiteralOperation::Constant, end);
        }
        self.operations.push((operation, Span::new(start, end)));
        Some(())
    }

    fn parse_number(&mut self) -> Option<()> {
        let (bytes, start) = (self.text.as_bytes(), self.offset);
        let digits_start = start + usize::from(bytes[start] == b'-');
        self.offset = digits_start
            + measure_run(&bytes[digits_start..], |lanes| lanes.is_in(b'0'..=b'9') | lanes.equals(b'.'));
        (self.offset > digits_start).then_some(())?;
        let operation =
            self.text[start..self.offset].parse().map_or(LiteralOperation::Constant, LiteralOperation::Int);
        self.push(operation, start);
        Some(())
    }

    /// Calls `parse_item` for each item up to `closer`. Returns the item count, and whether there is a comma.
    #[inline]
    fn parse_items(
        &mut self,
        closer: u8,
        mut parse_item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<(u32, bool)> {
        let (mut item_count, mut has_comma) = (0, false);
        while !self.consume(closer) {
            parse_item(self)?;
            item_count += 1;
            if self.consume(b',') {
                has_comma = true;
            } else if self.peek()? != closer {
                return None;
            }
        }
        Some((item_count, has_comma))
    }

    fn parse_sequence(&mut self, opener: u8, depth: usize) -> Option<()> {
        let start = self.offset;
        self.offset += 1;
        let closer = if opener == b'[' { b']' } else { b')' };
        match self.parse_items(closer, |parser| parser.parse_expression(depth + 1))? {
            (item_count, _) if opener == b'[' => self.push(LiteralOperation::List { item_count }, start),
            (1, false) => {}
            (item_count, _) => self.push(LiteralOperation::Tuple { item_count }, start),
        }
        Some(())
    }

    fn parse_dict(&mut self, depth: usize) -> Option<()> {
        let start = self.offset;
        self.offset += 1;
        let (entry_count, _) = self.parse_items(b'}', |parser| {
            parser.parse_expression(depth + 1)?;
            parser.consume(b':').then_some(())?;
            parser.parse_expression(depth + 1)
        })?;
        self.push(LiteralOperation::Dict { entry_count }, start);
        Some(())
    }

    fn parse_arguments(&mut self, callee: Span, depth: usize) -> Option<()> {
        let mut keyword_count = 0;
        let (argument_count, _) = self.parse_items(b')', |parser| {
            let first_operation = parser.operations.len();
            parser.parse_expression(depth + 1)?;
            if !parser.consume(b'=') {
                return (keyword_count == 0).then_some(());
            }
            let [(name @ LiteralOperation::Name, _)] = &mut parser.operations[first_operation..] else {
                return None;
            };
            *name = LiteralOperation::Keyword;
            keyword_count += 1;
            parser.parse_expression(depth + 1)
        })?;
        let positional_count = (argument_count - keyword_count).try_into().ok()?;
        self.operations.push((LiteralOperation::Call { positional_count, keyword_count }, callee));
        Some(())
    }
}

//! A Python file: its statements, parsed on demand, and its definitions with their docstrings.

use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

use super::ast::{Expr, ExprKind, Stmt};
use super::binding_index::ScopeIndex;
use super::expression::parse_expression;
use super::header::{Assignment, Header, parse_assignment, parse_header};
use super::lexer::{StringFlags, TokenKind, Tokens, is_word_byte};
use super::mutation_index::Mutations;
use super::scanner::{self, ScanError, Statement, StatementIndex, StatementKind};
use super::statement::parse_statement;
use super::string::StringLiteral;
use super::words::WordIndex;
use super::{full_parse, header_tree};
use crate::source::{SourceFile, Span, measure_run};

/// An index into [`ParsedModule::get_statements`].
pub type StatementId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(u32);

impl DefinitionId {
    pub const MODULE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Module,
    Class,
    Function,
    /// An assignment with a docstring after it. Other assignments are no definitions.
    Attribute,
}

#[derive(Debug)]
pub struct Definition {
    pub kind: DefinitionKind,
    /// Empty for the module; `size` for `self.size = 1`.
    pub name: Span,
    /// The header or the assignment. Meaningless for the module.
    pub statement: StatementId,
    /// The module is its own parent.
    pub parent: DefinitionId,
    /// The statement that is its docstring.
    pub docstring: Option<Span>,
    /// The first definition that is not inside this one.
    next: DefinitionId,
    header: OnceLock<Option<Box<Header>>>,
    pub(super) scope_index: OnceLock<Box<ScopeIndex>>,
}

/// What kind of text an offset in the file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Code,
    Comment(Span),
    /// A token of a string that stands as a statement, so no code can depend on its value.
    Docstring(Span),
    /// A token of any other string.
    RuntimeString(Span),
}

#[derive(Debug)]
pub struct ParsedModule {
    source: Arc<SourceFile>,
    statement_index: StatementIndex,
    definitions: Vec<Definition>,
    parsed: OnceLock<Box<[OnceLock<Box<Stmt>>]>>,
    pub(super) literals: super::literal::LiteralCache,
    pub(super) annotation_words: OnceLock<WordIndex>,
    pub(super) mutations: Mutations,
    pub(super) shortcuts: bool,
}

impl Index<DefinitionId> for ParsedModule {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.index()]
    }
}

/// A string may be the docstring of an attribute.
fn may_define(statement: &Statement) -> bool {
    matches!(statement.kind, StatementKind::Def | StatementKind::Class | StatementKind::StringStatement)
}

impl ParsedModule {
    pub fn parse(source: Arc<SourceFile>) -> Result<Self, ScanError> {
        let statement_index = scanner::scan(source.get_text())?;
        Ok(Self::new(source, statement_index, true))
    }

    /// As [`Self::parse`], but tree-sitter reads all of the file wherever its grammar can.
    pub fn parse_without_shortcuts(source: Arc<SourceFile>) -> Result<Self, ScanError> {
        let scanned = scanner::scan(source.get_text())?;
        let statement_index = full_parse::build_statement_index(source.get_text()).unwrap_or(scanned);
        Ok(Self::new(source, statement_index, false))
    }

    fn new(source: Arc<SourceFile>, statement_index: StatementIndex, shortcuts: bool) -> Self {
        let headers = statement_index.statements.iter().filter(|statement| may_define(statement));
        let definitions = Vec::with_capacity(headers.count() + 1);
        let mut module = Self {
            source,
            statement_index,
            definitions,
            parsed: OnceLock::new(),
            literals: OnceLock::new(),
            annotation_words: OnceLock::new(),
            mutations: Mutations::default(),
            shortcuts,
        };
        for id in 0..module.get_statements().len() {
            let statement = module.get_statements()[id];
            // A string has at most two letters before its quote.
            let may_be_string = matches!(
                module.get_text().as_bytes()[statement.span.start()..],
                [b'(' | b'"' | b'\'', ..] | [_, b'"' | b'\'', ..] | [_, _, b'"' | b'\'', ..]
            );
            if may_be_string
                && matches!(statement.kind, StatementKind::StringStatement | StatementKind::Other)
            {
                let kind = if module.is_text(statement) {
                    StatementKind::StringStatement
                } else {
                    StatementKind::Other
                };
                module.statement_index.statements[id].kind = kind;
            }
        }
        module.define(DefinitionKind::Module, Span::default(), 0, DefinitionId::MODULE);
        module
    }

    fn define(&mut self, kind: DefinitionKind, name: Span, statement: StatementId, parent: DefinitionId) {
        let id = DefinitionId(self.definitions.len() as u32);
        let header = OnceLock::new();
        self.definitions.push(Definition {
            kind,
            name,
            statement,
            parent,
            docstring: None,
            next: id,
            header,
            scope_index: OnceLock::new(),
        });
        let body = self.get_body_range(id);
        let candidate =
            if kind == DefinitionKind::Attribute { Some(statement + 1) } else { body.clone().next() };
        let docstring = candidate.filter(|&first| self.is_string_statement(first));
        self.definitions[id.index()].docstring = docstring.map(|first| self.get_statements()[first].span);
        // Most functions have no nested definition.
        let after_docstring = (body.start + usize::from(docstring.is_some())).min(body.end)..body.end;
        if self.get_statements()[after_docstring].iter().any(may_define) {
            self.define_within(body, id);
        }
        self.definitions[id.index()].next = DefinitionId(self.definitions.len() as u32);
    }

    fn define_within(&mut self, block: Range<StatementId>, parent: DefinitionId) {
        let mut id = block.start;
        while id < block.end {
            let Statement { span, kind, block_end } = self.get_statements()[id];
            match kind {
                StatementKind::Def | StatementKind::Class => {
                    let kind = if kind == StatementKind::Def {
                        DefinitionKind::Function
                    } else {
                        DefinitionKind::Class
                    };
                    let mut words = Tokens::new(self.get_text(), span).map(|token| token.span);
                    let name = words.find(|&word| !matches!(&self[word], "async" | "def" | "class"));
                    self.define(kind, name.unwrap_or(span), id, parent);
                }
                StatementKind::CompoundHeader | StatementKind::Match => {
                    self.define_within(id + 1..block_end as usize, parent)
                }
                StatementKind::Other if id + 1 < block.end && self.is_string_statement(id + 1) => {
                    if let Some(name) = self.find_assigned_name(id) {
                        self.define(DefinitionKind::Attribute, name, id, parent);
                    }
                }
                _ => {}
            }
            id = block_end as usize;
        }
    }

    /// The last name of a plain or dotted target.
    fn find_assigned_name(&self, id: StatementId) -> Option<Span> {
        let target = self.read_assignment(id)?.target;
        let source_text = &self[target];
        let name = source_text.rsplit('.').next()?;
        let is_dotted = source_text.bytes().all(|byte| is_word_byte(byte) || byte == b'.');
        is_dotted.then(|| Span::new(target.end() - name.len(), target.end()))
    }

    fn is_text(&self, Statement { span, kind, .. }: Statement) -> bool {
        if kind == StatementKind::StringStatement && self.shortcuts {
            return StringFlags::from_token(self.get_text(), span).is_plain();
        }
        // A plain string has at most one letter before its quote.
        let may_open = matches!(self[span].as_bytes(), [b'(' | b'"' | b'\'', ..] | [_, b'"' | b'\'', ..]);
        let may_belong = |kind| matches!(kind, TokenKind::String | TokenKind::Symbol(b'(' | b')'));
        may_open
            && Tokens::new(self.get_text(), span).all(|token| may_belong(token.kind))
            && matches!(self.parse_expression(span).kind, ExprKind::Str(_))
    }

    fn is_string_statement(&self, id: StatementId) -> bool {
        self.get_statements()[id].kind == StatementKind::StringStatement
    }

    pub fn get_source(&self) -> &Arc<SourceFile> {
        &self.source
    }

    pub fn get_text(&self) -> &str {
        self.source.get_text()
    }

    /// Every statement in file order, nested ones included.
    pub fn get_statements(&self) -> &[Statement] {
        &self.statement_index.statements
    }

    pub fn get_strings(&self) -> &[Span] {
        &self.statement_index.strings
    }

    pub fn get_comments(&self) -> &[Span] {
        &self.statement_index.comments
    }

    /// Every statement under a header, nested ones included.
    pub fn get_block_range(&self, header: StatementId) -> Range<StatementId> {
        header + 1..self.get_statements()[header].block_end as usize
    }

    /// Every statement in a definition, nested ones included.
    pub fn get_body_range(&self, id: DefinitionId) -> Range<StatementId> {
        match self[id].kind {
            DefinitionKind::Module => 0..self.get_statements().len(),
            _ => self.get_block_range(self[id].statement),
        }
    }

    /// The outermost statements of a range from [`Self::get_block_range`] or [`Self::get_body_range`].
    pub fn iter_block(&self, mut range: Range<StatementId>) -> impl Iterator<Item = StatementId> + Clone {
        std::iter::from_fn(move || {
            let id = range.next()?;
            range.start = self.get_statements()[id].block_end as usize;
            Some(id)
        })
    }

    /// The statements that run in a definition's own scope: not those of nested functions and classes.
    pub fn iter_own_statements(&self, id: DefinitionId) -> impl Iterator<Item = StatementId> {
        let mut range = self.get_body_range(id);
        std::iter::from_fn(move || {
            let id = range.next()?;
            if let Statement { kind: StatementKind::Def | StatementKind::Class, block_end, .. } =
                self.get_statements()[id]
            {
                range.start = block_end as usize;
            }
            Some(id)
        })
    }

    /// A statement's syntax tree, parsed on first use.
    pub fn get_stmt(&self, id: StatementId) -> &Stmt {
        let parsed =
            self.parsed.get_or_init(|| self.get_statements().iter().map(|_| OnceLock::new()).collect());
        parsed[id].get_or_init(|| Box::new(parse_statement(self.get_text(), self.get_statements()[id])))
    }

    /// How many statements [`Self::get_stmt`] has parsed.
    pub fn count_parsed_statements(&self) -> usize {
        self.parsed.get().into_iter().flatten().filter(|statement| statement.get().is_some()).count()
    }

    pub fn parse_expression(&self, span: Span) -> Expr {
        parse_expression(self.get_text(), span)
    }

    /// The spans of an assignment, which cost much less than [`Self::get_stmt`].
    pub fn read_assignment(&self, id: StatementId) -> Option<Assignment> {
        let Statement { span, kind, .. } = self.get_statements()[id];
        let parse = if self.shortcuts { parse_assignment } else { header_tree::parse_assignment };
        (kind == StatementKind::Other).then(|| parse(self.get_text(), span))?
    }

    /// The value of the adjacent string tokens in `span`.
    pub fn decode_string(&self, span: Span) -> Option<StringLiteral<'_>> {
        let rest =
            &self.get_strings()[self.get_strings().partition_point(|token| token.start() < span.start())..];
        let count = rest.iter().take_while(|token| token.end() <= span.end()).count();
        StringLiteral::new(self.get_text(), &rest[..count])
    }

    /// Every definition in file order, the module first.
    pub fn iter_definitions(&self) -> impl ExactSizeIterator<Item = DefinitionId> + use<> {
        (0..self.definitions.len() as u32).map(DefinitionId)
    }

    /// The definitions directly in `id`, those under `if` and `try` included.
    pub fn iter_children(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> + Clone {
        let end = self[id].next;
        let inside = move |child: DefinitionId| (child < end).then_some(child);
        std::iter::successors(inside(DefinitionId(id.0 + 1)), move |&child| inside(self[child].next))
    }

    pub fn get_name(&self, id: DefinitionId) -> &str {
        &self[self[id].name]
    }

    /// `Class.method`; empty for the module.
    pub fn get_qualified_name(&self, id: DefinitionId) -> String {
        match self[id].parent {
            DefinitionId::MODULE => self.get_name(id).into(),
            parent => self.get_qualified_name(parent) + "." + self.get_name(id),
        }
    }

    /// `Class.method.name`, for a parameter or a field of `id`.
    pub fn format_member_name(&self, id: DefinitionId, name: &str) -> String {
        let owner = self.get_qualified_name(id);
        let separator = if owner.is_empty() || name.is_empty() { "" } else { "." };
        owner + separator + name
    }

    /// The definition that this header or documented assignment makes.
    pub fn find_definition_at(&self, statement: StatementId) -> Option<DefinitionId> {
        let index =
            self.definitions[1..].binary_search_by_key(&statement, |definition| definition.statement).ok()?;
        Some(DefinitionId(index as u32 + 1))
    }

    /// The last statement that starts at or before `offset`.
    pub fn find_statement_before(&self, offset: usize) -> Option<StatementId> {
        self.get_statements().partition_point(|statement| statement.span.start() <= offset).checked_sub(1)
    }

    /// The innermost definition whose header, body or docstring holds `offset`.
    pub fn find_definition_around(&self, offset: usize) -> DefinitionId {
        let Some(statement) = self.find_statement_before(offset) else { return DefinitionId::MODULE };
        let mut id =
            DefinitionId(self.definitions[1..].partition_point(|other| other.statement <= statement) as u32);
        let end = |id: DefinitionId| {
            self.get_body_range(id).end + usize::from(self[id].kind == DefinitionKind::Attribute)
        };
        while statement >= end(id) {
            id = self[id].parent;
        }
        id
    }

    /// A function's or a class's header, parsed on first use. `None` if the grammar rejects it.
    pub fn get_header(&self, id: DefinitionId) -> Option<&Header> {
        let definition = &self[id];
        let parse = || {
            let has_header = matches!(definition.kind, DefinitionKind::Class | DefinitionKind::Function);
            let span = has_header.then(|| self.get_statements()[definition.statement].span)?;
            let parse = if self.shortcuts { parse_header } else { header_tree::parse_header };
            parse(self.get_text(), span).map(Box::new)
        };
        definition.header.get_or_init(parse).as_deref()
    }

    /// A definition's decorator statements, outermost first.
    pub fn get_decorator_range(&self, id: DefinitionId) -> Range<StatementId> {
        let header = self[id].statement;
        let above = self.get_statements()[..header].iter().rev();
        header - above.take_while(|statement| statement.kind == StatementKind::Decorator).count()..header
    }

    /// Each decorator as written up to its arguments: `pulumi.getter` for `@pulumi.getter(name="a")`.
    pub fn iter_decorator_names(&self, id: DefinitionId) -> impl Iterator<Item = &str> {
        self.get_decorator_range(id).map(|decorator| {
            let source_text = &self[self.get_statements()[decorator].span][1..];
            source_text[..measure_run(source_text.as_bytes(), |lanes| !lanes.equals(b'('))].trim_ascii()
        })
    }

    pub fn classify_offset(&self, offset: usize) -> Region {
        let around = |spans: &[Span]| {
            spans
                .get(spans.partition_point(|span| span.end() <= offset))
                .copied()
                .filter(|span| span.start() <= offset)
        };
        match around(self.get_strings()) {
            Some(token)
                if self.find_statement_before(offset).is_some_and(|id| self.is_string_statement(id)) =>
            {
                Region::Docstring(token)
            }
            Some(token) => Region::RuntimeString(token),
            None => around(self.get_comments()).map_or(Region::Code, Region::Comment),
        }
    }
}

impl Index<Span> for ParsedModule {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        span.slice_text(self.get_text())
    }
}

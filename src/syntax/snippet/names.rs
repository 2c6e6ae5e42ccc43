//! The names that a statement of an example imports, binds and reads.

use super::SnippetStatement;
use super::token::{Token, TokenKind};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind};

/// One name of an import statement.
#[derive(Clone, Copy, Debug)]
pub struct ImportedName<'a> {
    module: &'a [Token],
    /// `c` or `*` in `from a.b import c`.
    pub member: Option<Span>,
    pub alias: Option<Span>,
}

impl ImportedName<'_> {
    pub fn iter_module_segments(&self) -> impl Iterator<Item = Span> {
        self.module.iter().filter(|token| token.kind == TokenKind::Name).map(|token| token.span)
    }

    pub fn is_relative(&self) -> bool {
        self.module.first().is_none_or(|token| token.kind != TokenKind::Name)
    }
}

/// A name, and an iterator over the attributes and calls after it: `a.b(c).d`. A subscript ends it.
#[derive(Clone, Copy, Debug)]
pub struct Chain<'a> {
    pub root: Span,
    text: &'a str,
    rest: &'a [Token],
}

#[derive(Clone, Copy, Debug)]
pub enum Link<'a> {
    Attribute(Span),
    /// An attribute that is the target of an assignment.
    AssignedAttribute(Span),
    Call(Call<'a>),
}

impl<'a> Iterator for Chain<'a> {
    type Item = Link<'a>;

    fn next(&mut self) -> Option<Link<'a>> {
        let (link, length) = match self.rest {
            [dot, name, rest @ ..] if dot.kind == TokenKind::Dot && name.kind == TokenKind::Name => {
                let is_assigned = rest.first().is_some_and(|token| token.kind == TokenKind::Assign);
                (if is_assigned { Link::AssignedAttribute(name.span) } else { Link::Attribute(name.span) }, 2)
            }
            [opener, ..] if opener.kind == TokenKind::Open(b'(') && opener.group_length > 1 => {
                let tokens = self.rest.get(..opener.group_length as usize)?;
                (Link::Call(Call { text: self.text, tokens }), tokens.len())
            }
            _ => return None,
        };
        self.rest = &self.rest[length..];
        Some(link)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    text: &'a str,
    /// The parentheses and the tokens between them.
    tokens: &'a [Token],
}

impl Call<'_> {
    pub fn get_span(self) -> Span {
        self.tokens[0].span.extend_to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn has_comment(self) -> bool {
        let get_gap = |pair: &[Token]| &self.text[pair[0].span.end()..pair[1].span.start()];
        self.tokens.windows(2).map(get_gap).any(|gap| gap.contains('#'))
    }

    /// The values are not parsed. `...` stands for omitted arguments, so it is `Starred`.
    pub fn collect_arguments(self) -> Vec<Argument> {
        let mut rest = &self.tokens[1..self.tokens.len() - 1];
        let read_argument = || {
            let tokens = split_item(self.text, &mut rest);
            let (first, span) = (tokens.first()?, tokens.first()?.span.extend_to(tokens.last()?.span));
            let value = Expr { span, kind: ExprKind::Unknown };
            Some(match (first.kind, tokens.get(1).map(|token| token.kind)) {
                (TokenKind::Star, _) | (TokenKind::Ellipsis, None) => {
                    Argument::Positional(Expr { span, kind: ExprKind::Starred(Box::new(value)) })
                }
                (TokenKind::DoubleStar, _) => Argument::Unpacked(value),
                (_, Some(TokenKind::Assign)) => Argument::Keyword {
                    name: first.span.slice_text(self.text).into(),
                    name_span: first.span,
                    value,
                },
                _ => Argument::Positional(value),
            })
        };
        std::iter::from_fn(read_argument).collect()
    }
}

/// Removes the first item and its comma from `rest`. Commas of a lambda or a generator belong to the item.
fn split_item<'a>(text: &str, rest: &mut &'a [Token]) -> &'a [Token] {
    let (mut length, mut lambda_count, mut is_generator) = (0, 0usize, false);
    while let Some(token) = rest.get(length) {
        match token.kind {
            TokenKind::Comma if lambda_count == 0 && !is_generator => break,
            TokenKind::Colon => lambda_count = lambda_count.saturating_sub(1),
            TokenKind::Keyword => {
                lambda_count += usize::from(token.span.slice_text(text) == "lambda");
                is_generator |= token.span.slice_text(text) == "for";
            }
            _ => {}
        }
        length += token.group_length as usize;
    }
    let (item, after) = rest.split_at(length.min(rest.len()));
    *rest = after.get(1..).unwrap_or_default();
    item
}

impl<'a> SnippetStatement<'a> {
    pub fn is_import(self) -> bool {
        matches!(self.get_first_word(), "import" | "from")
    }

    /// The names of a valid import statement.
    pub fn iter_imported_names(self) -> impl Iterator<Item = ImportedName<'a>> {
        let (text, tokens) = (self.snippet.text, self.get_tokens());
        let keyword_index = tokens.iter().position(|token| token.span.slice_text(text) == "import");
        let (prefix, names) = tokens.split_at(keyword_index.map_or(tokens.len(), |index| index + 1));
        let from_module = prefix.get(1..prefix.len() - 1);
        let mut rest = match names {
            [opener, names @ .., _] if opener.kind == TokenKind::Open(b'(') => names,
            _ => names,
        };
        std::iter::from_fn(move || {
            let (name, alias) = match split_item(text, &mut rest) {
                [name @ .., keyword, alias] if keyword.kind == TokenKind::Keyword => (name, Some(alias.span)),
                name => (name, None),
            };
            let member = name.first()?.span;
            Some(ImportedName {
                module: from_module.unwrap_or(name),
                member: from_module.map(|_| member),
                alias,
            })
        })
    }

    fn create_chain(self, index: usize) -> Chain<'a> {
        let tokens = self.get_tokens();
        Chain { root: tokens[index].span, text: self.snippet.text, rest: &tokens[index + 1..] }
    }

    /// Every name that has an attribute or a call after it, at any depth, in the order of the text.
    pub fn iter_chains(self) -> impl Iterator<Item = Chain<'a>> {
        let tokens = self.get_tokens();
        let is_root = move |&index: &usize| {
            tokens[index].kind == TokenKind::Name
                && matches!(tokens[index + 1].kind, TokenKind::Dot | TokenKind::Open(b'('))
                && (index == 0 || tokens[index - 1].kind != TokenKind::Dot)
        };
        (0..tokens.len() - 1).filter(is_root).map(move |index| self.create_chain(index))
    }

    /// The names that are neither attributes nor keywords of a call.
    pub fn iter_variable_names(self) -> impl Iterator<Item = Span> {
        let tokens = self.get_tokens();
        let is_variable = move |&index: &usize| {
            let is_keyword =
                index > 0 && tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::Assign);
            tokens[index].kind == TokenKind::Name
                && !is_keyword
                && (index == 0 || tokens[index - 1].kind != TokenKind::Dot)
        };
        (0..tokens.len()).filter(is_variable).map(|index| tokens[index].span)
    }

    /// The name and the chain of `name = chain`, `name: Type = chain` or `with chain as name:`.
    pub fn get_chain_assignment(self) -> Option<(Span, Chain<'a>)> {
        use TokenKind::{Assign, Colon, Name};
        let tokens = self.get_tokens();
        let (target, root_index, suffix_length) = match tokens {
            [_, .., keyword, target, _]
                if self.get_first_word() == "with" && keyword.span.slice_text(self.snippet.text) == "as" =>
            {
                (target, 1, 3)
            }
            [target, operator, ..] if operator.kind == Assign => (target, 2, 0),
            [target, colon, _, operator, ..] if colon.kind == Colon && operator.kind == Assign => {
                (target, 4, 0)
            }
            _ => return None,
        };
        if target.kind != Name || tokens.get(root_index)?.kind != Name {
            return None;
        }
        let mut remainder = self.create_chain(root_index);
        remainder.by_ref().for_each(drop);
        (remainder.rest.len() == suffix_length).then(|| (target.span, self.create_chain(root_index)))
    }

    /// Visits the names before the last `=`, `+=` or annotation, which are bound after the value is evaluated.
    pub fn visit_assigned_names(self, mut visit: impl FnMut(Span)) {
        let tokens = self.get_tokens();
        let (mut index, mut target_length) = (0, 0);
        while let Some(token) = tokens.get(index).filter(|_| !self.is_header()) {
            if matches!(token.kind, TokenKind::Assign | TokenKind::AugmentedAssign | TokenKind::Colon) {
                target_length = index;
            }
            // An annotation and the parameters of a lambda are no targets.
            if matches!(token.kind, TokenKind::Colon | TokenKind::Keyword) {
                break;
            }
            index += token.group_length as usize;
        }
        for index in (0..target_length).filter(|&index| is_bare_name(tokens, index)) {
            visit(tokens[index].span);
        }
    }

    /// Visits at least every name that is bound other than by an assignment: loop variables,
    /// parameters, definitions, and the targets of `as`, `:=`, `del` and `case`.
    pub fn visit_local_names(self, mut visit: impl FnMut(Span)) {
        let (text, tokens) = (self.snippet.text, self.get_tokens());
        let mut is_in_target = self.is_header() && self.get_first_word() == "case";
        let mut is_in_parameters = false;
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Keyword => match token.span.slice_text(text) {
                    "for" | "lambda" | "as" | "del" | "global" | "nonlocal" | "import" => is_in_target = true,
                    keyword @ ("def" | "class") => {
                        is_in_parameters = keyword == "def";
                        tokens.get(index + 1).into_iter().for_each(|name| visit(name.span));
                    }
                    _ => is_in_target = false,
                },
                TokenKind::Colon => is_in_target = false,
                TokenKind::Walrus if index > 0 => visit(tokens[index - 1].span),
                TokenKind::Name if is_in_target && is_bare_name(tokens, index) => visit(token.span),
                TokenKind::Name if is_in_parameters && is_bare_name(tokens, index) => {
                    let previous = tokens[index - 1].kind;
                    if !matches!(previous, TokenKind::Colon | TokenKind::Assign | TokenKind::Other) {
                        visit(token.span);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether the token is a name that is no attribute, and has no attribute, call or subscript.
fn is_bare_name(tokens: &[Token], index: usize) -> bool {
    tokens[index].kind == TokenKind::Name
        && (index == 0 || tokens[index - 1].kind != TokenKind::Dot)
        && !tokens.get(index + 1).is_some_and(|next| matches!(next.kind, TokenKind::Dot | TokenKind::Open(_)))
}

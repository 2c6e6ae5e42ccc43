//! Splits an operand at its dots, brackets and commas. tree-sitter reads each part that has an operator.

use super::ast::{Argument, Expr, ExprKind};
use super::expression::{ExpressionLowering, MAX_DEPTH};
use super::lexer::{StringFlags, Tokens, find_replacement_fields};
use super::number::parse_number;
use super::string::StringLiteral;
use crate::source::Span;

impl ExpressionLowering {
    /// `span` is a result of [`Tokens::take_operand`].
    pub fn lower_operand(self, text: &str, span: Span) -> Expr {
        let mut tokens = Tokens::new(text, span);
        let mut lower = || {
            let mut lowering = self.descend()?;
            let mut operand = lowering.lower_atom(text, tokens.take_atom()?)?;
            while let Some(trailer) = tokens.take_trailer() {
                lowering = lowering.descend()?;
                let span = span.extend_to(trailer);
                let kind = match text.as_bytes()[trailer.start()] {
                    b'(' => ExprKind::Call(Box::new(operand), lowering.lower_arguments(text, trailer)?),
                    b'[' => {
                        ExprKind::Subscript(Box::new(operand), lowering.lower_index(text, trailer, span)?)
                    }
                    _ => {
                        let name = Tokens::new(text, trailer).nth(1)?.span.slice_text(text);
                        ExprKind::Attribute(Box::new(operand), name.into())
                    }
                };
                operand = Expr { span, kind };
            }
            Some(operand)
        };
        lower().unwrap_or(Expr { span, kind: ExprKind::Unknown })
    }

    fn descend(self) -> Option<Self> {
        (self.depth < MAX_DEPTH).then_some(Self { depth: self.depth + 1 })
    }

    fn lower_atom(self, text: &str, span: Span) -> Option<Expr> {
        let kind = match span.slice_text(text).as_bytes() {
            b"True" => ExprKind::Bool(true),
            b"False" => ExprKind::Bool(false),
            b"None" => ExprKind::None,
            b"..." => ExprKind::Ellipsis,
            [b'(' | b'[' | b'{', ..] => return self.lower_display(text, span),
            [b'0'..=b'9' | b'.', ..] => parse_number(span.slice_text(text))?,
            [.., b'"' | b'\''] => self.lower_strings(text, span),
            _ => ExprKind::Name(span.slice_text(text).into()),
        };
        Some(Expr { span, kind })
    }

    fn lower_strings(self, text: &str, span: Span) -> ExprKind {
        let tokens: Vec<Span> = Tokens::new(text, span).map(|token| token.span).collect();
        match StringLiteral::new(text, &tokens) {
            Some(value) => ExprKind::Str(value.get_text().into()),
            None if StringFlags::from_token(text, tokens[0]).is_bytes => ExprKind::Bytes,
            None => {
                let fields = tokens.iter().flat_map(|&token| find_replacement_fields(text, token));
                ExprKind::FString(fields.map(|field| self.parse(text, field)).collect())
            }
        }
    }

    fn lower_display(self, text: &str, span: Span) -> Option<Expr> {
        let (brackets, content) = split_brackets(text, span)?;
        if is_comprehension_or_yield(text, content) {
            return Some(self.parse_group(text, brackets, span, content));
        }
        let mut first = Tokens::new(text, content);
        let is_dict = brackets[0] == b'{'
            && (first.clone().accept_double_star()
                || first.take_expression(b",:").is_none()
                || first.accept_symbol(b':'));
        if is_dict {
            let (entries, _) = split_items(text, content, |tokens| self.lower_entry(text, tokens))?;
            return Some(Expr { span, kind: ExprKind::Dict(entries) });
        }
        let (mut items, has_comma) = split_items(text, content, |tokens| self.lower_item(text, tokens))?;
        let kind = match brackets[0] {
            b'[' => ExprKind::List(items),
            b'{' => ExprKind::Set(items),
            _ if !has_comma && !items.is_empty() => return items.pop(),
            _ => ExprKind::Tuple(items),
        };
        Some(Expr { span, kind })
    }

    fn lower_next(self, text: &str, tokens: &mut Tokens<'_>, stops: &[u8]) -> Option<Expr> {
        // Most items are one operand, which is then not searched again for its end.
        let mut rest = tokens.clone();
        if let Some(operand) = rest.take_operand()
            && (rest.is_at_end() || rest.clone().accept_symbol(b','))
        {
            *tokens = rest;
            return Some(self.lower_operand(text, operand));
        }
        tokens.take_expression(stops).map(|span| self.parse(text, span))
    }

    fn lower_item(self, text: &str, tokens: &mut Tokens<'_>) -> Option<Expr> {
        if !tokens.clone().accept_symbol(b'*') {
            return self.lower_next(text, tokens, b",");
        }
        let (star, value) = (tokens.next()?.span, tokens.take_expression(b",")?);
        Some(Expr { span: star.extend_to(value), kind: ExprKind::Starred(Box::new(self.parse(text, value))) })
    }

    fn lower_entry(self, text: &str, tokens: &mut Tokens<'_>) -> Option<(Option<Expr>, Expr)> {
        let key = match tokens.accept_double_star() {
            true => None,
            false => Some(self.lower_next(text, tokens, b",:").filter(|_| tokens.accept_symbol(b':'))?),
        };
        Some((key, self.lower_next(text, tokens, b",")?))
    }

    fn lower_arguments(self, text: &str, span: Span) -> Option<Vec<Argument>> {
        let (brackets, content) = split_brackets(text, span)?;
        if is_comprehension_or_yield(text, content) {
            return Some(vec![Argument::Positional(self.parse_group(text, brackets, span, content))]);
        }
        let lower_argument = |tokens: &mut Tokens<'_>| {
            if tokens.accept_double_star() {
                return self.lower_next(text, tokens, b",").map(Argument::Unpacked);
            }
            let mut rest = tokens.clone();
            let name_span = rest.next()?.span;
            if !rest.accept_symbol(b'=') || rest.accept_symbol(b'=') {
                return self.lower_item(text, tokens).map(Argument::Positional);
            }
            *tokens = rest;
            let value = self.lower_next(text, tokens, b",")?;
            Some(Argument::Keyword { name: name_span.slice_text(text).into(), name_span, value })
        };
        split_items(text, content, lower_argument).map(|(arguments, _)| arguments)
    }

    /// A tuple of indexes gets the span of the whole `subscript`.
    fn lower_index(self, text: &str, brackets: Span, subscript: Span) -> Option<Box<Expr>> {
        let (_, content) = split_brackets(text, brackets)?;
        let (mut items, has_comma) = split_items(text, content, |tokens| self.lower_slice(text, tokens))?;
        Some(Box::new(if has_comma {
            Expr { span: subscript, kind: ExprKind::Tuple(items) }
        } else {
            items.pop()?
        }))
    }

    /// An index, or a slice.
    fn lower_slice(self, text: &str, tokens: &mut Tokens<'_>) -> Option<Expr> {
        let mut rest = tokens.clone();
        rest.take_expression(b",:");
        if !rest.accept_symbol(b':') || rest.accept_symbol(b'=') {
            return self.lower_item(text, tokens);
        }
        let span = tokens.take_expression(b",")?;
        let mut bounds = Tokens::new(text, span);
        let kind = ExprKind::Slice([(); 3].map(|()| {
            let bound = bounds.take_expression(b":");
            bounds.next();
            bound.map(|bound| Box::new(self.parse(text, bound)))
        }));
        Some(Expr { span, kind })
    }
}

/// The brackets at the ends of `span`, and what is between them. `None` unless they are a pair.
fn split_brackets(text: &str, span: Span) -> Option<([u8; 2], Span)> {
    let &[opener, .., closer] = span.slice_text(text).as_bytes() else { return None };
    let is_pair = matches!(&[opener, closer], b"()" | b"[]" | b"{}");
    is_pair.then(|| ([opener, closer], Span::new(span.start() + 1, span.end() - 1)))
}

/// Whether the commas of `content` belong to a clause, and do not separate items.
fn is_comprehension_or_yield(text: &str, content: Span) -> bool {
    let mut tokens = Tokens::new(text, content);
    loop {
        tokens.take_operand();
        match tokens.next().map(|token| token.span.slice_text(text)) {
            None | Some(",") => return false,
            Some("for" | "yield") => return true,
            Some(_) => {}
        }
    }
}

/// The items between the commas of `content`, and whether there is a comma.
fn split_items<T>(
    text: &str,
    content: Span,
    mut lower_item: impl FnMut(&mut Tokens<'_>) -> Option<T>,
) -> Option<(Vec<T>, bool)> {
    let (mut tokens, mut items, mut has_comma) = (Tokens::new(text, content), Vec::new(), false);
    while !tokens.is_at_end() {
        items.push(lower_item(&mut tokens)?);
        if !tokens.accept_symbol(b',') {
            break;
        }
        has_comma = true;
    }
    tokens.is_at_end().then_some((items, has_comma))
}

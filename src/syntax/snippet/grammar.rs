//! Decides whether a statement of an example is valid Python.
//!
//! A token-level check accepts the common forms, and tree-sitter decides on all that it does not
//! accept. The check also locates the error, and finds those that tree-sitter's grammar permits.

use super::token::{Token, TokenKind};
use super::{SnippetError, SnippetErrorKind, SnippetStatement};
use crate::source::Span;
use crate::syntax::parse_cache::NormalizedStatement;

/// A keyword is compared with this many earlier ones, which keeps a long call linear.
const MAX_COMPARED_KEYWORDS: usize = 32;
/// A longer statement that the token-level check does not accept counts as valid.
const MAX_PARSED_TOKENS: usize = 4096;

pub(super) fn find_error(statement: SnippetStatement<'_>, use_shortcuts: bool) -> Option<SnippetError> {
    let (text, tokens) = (statement.snippet.text, statement.get_tokens());
    let invalid_statement =
        SnippetError { kind: SnippetErrorKind::InvalidStatement, span: statement.get_span() };
    let mut checker = TokenChecker { text, tokens, index: 0, keywords: Vec::new() };
    let error = match checker.check_statement() {
        Ok(()) if use_shortcuts => return None,
        Ok(()) | Err(Rejection::Unsupported) => invalid_statement,
        Err(Rejection::Invalid(kind, span)) => return Some(SnippetError { kind, span }),
        Err(Rejection::Unexpected) => match tokens.get(checker.index) {
            Some(token) => SnippetError { kind: SnippetErrorKind::UnexpectedToken, span: token.span },
            None => SnippetError { kind: SnippetErrorKind::IncompleteStatement, span: tokens.last()?.span },
        },
    };
    // tree-sitter's error recovery is slow, so it is spared output and prose.
    let is_text = use_shortcuts
        && (checker.index == 0
            || has_adjacent_operands(tokens)
            || assigns_to_call(&tokens[..tokens.len().min(checker.index + 1)]));
    let is_valid = is_outside_grammar(statement) || !is_text && parse_with_tree_sitter(statement);
    (!is_valid).then_some(error)
}

/// As prose and printed arrays have. Only strings may follow one another.
fn has_adjacent_operands(tokens: &[Token]) -> bool {
    use TokenKind::{Close, Constant, Name, Number, Open, String};
    tokens.windows(2).any(|pair| {
        matches!(
            (pair[0].kind, pair[1].kind),
            (Name | Number | Constant | Close(_), Name | Number | Constant | String | Open(b'{'))
                | (String, Name | Number | Constant)
        )
    })
}

/// As the formula `f(x) = y` does. `tokens` ends with the one that was not expected.
fn assigns_to_call(tokens: &[Token]) -> bool {
    let Some((last, target)) = tokens.split_last() else { return false };
    let name_length =
        target.iter().take_while(|token| matches!(token.kind, TokenKind::Name | TokenKind::Dot)).count();
    let is_final_group = |opener: &Token| {
        opener.kind == TokenKind::Open(b'(') && name_length + opener.group_length as usize == target.len()
    };
    last.kind == TokenKind::Assign && name_length > 0 && target.get(name_length).is_some_and(is_final_group)
}

/// Statements that tree-sitter cannot parse in isolation or in linear time.
fn is_outside_grammar(statement: SnippetStatement<'_>) -> bool {
    let second_kind = statement.get_tokens().get(1).map(|token| token.kind);
    match statement.get_first_word() {
        _ if statement.get_tokens().len() > MAX_PARSED_TOKENS => true,
        "match" | "case" => statement.is_header(),
        "type" => second_kind == Some(TokenKind::Name),
        "lazy" => second_kind == Some(TokenKind::Keyword),
        "def" | "class" => statement.get_token_text(2) == "[",
        "async" => statement.get_token_text(3) == "[",
        _ => false,
    }
}

/// Returns whether the statement parses, once a clause is completed to a compound statement.
fn parse_with_tree_sitter(statement: SnippetStatement<'_>) -> bool {
    let (text, span) = (statement.snippet.text, statement.get_span());
    let (prefix, suffix) = match statement.get_first_word() {
        "elif" | "else" => ("if x:pass\n", " pass"),
        "except" | "finally" => ("try:pass\n", " pass"),
        "try" => ("", " pass\nfinally:pass"),
        "@" => ("", "\ndef x():pass"),
        _ if statement.is_header() => ("", " pass"),
        _ => ("", "\n"),
    };
    let mut normalized = NormalizedStatement::with_capacity(statement.get_tokens().len() + 2);
    if !prefix.is_empty() {
        normalized.push(prefix.as_bytes(), Span::empty(span.start()));
    }
    let is_function = matches!(statement.get_first_word(), "def" | "async");
    let mut tokens = statement.get_tokens();
    while let Some(token) = tokens.first() {
        // tree-sitter rejects most slices in the annotations of a function.
        let skipped_length = is_function.then(|| measure_slice(tokens)).flatten();
        tokens = &tokens[skipped_length.unwrap_or(1)..];
        let replacement = match token.kind {
            _ if skipped_length.is_some() => "[x]",
            TokenKind::Name => "x",
            TokenKind::String => "\"\"",
            TokenKind::Number => "0.0",
            TokenKind::Other if token.span.slice_text(text) != "->" => return false,
            _ => token.span.slice_text(text),
        };
        normalized.push(replacement.as_bytes(), token.span);
    }
    normalized.push(suffix.as_bytes(), Span::empty(span.end()));
    normalized.parse(text, |_| Some(())).is_some()
}

/// The length of the group that starts `tokens`, if it is in square brackets and has a colon.
fn measure_slice(tokens: &[Token]) -> Option<usize> {
    let opener = tokens.first().filter(|token| token.kind == TokenKind::Open(b'['))?;
    let group = tokens.get(..opener.group_length as usize)?;
    group.iter().any(|token| token.kind == TokenKind::Colon).then_some(group.len())
}

enum Rejection {
    /// The token at the checker's index is probably an error.
    Unexpected,
    /// The checker does not know this kind of statement.
    Unsupported,
    /// An error in Python, although tree-sitter accepts it.
    Invalid(SnippetErrorKind, Span),
}

type CheckResult = Result<(), Rejection>;

/// A recognizer without precedence. It recurses only into brackets, whose depth the reader limits.
struct TokenChecker<'a> {
    text: &'a str,
    tokens: &'a [Token],
    index: usize,
    /// The keyword arguments of the calls that are open.
    keywords: Vec<&'a str>,
}

impl<'a> TokenChecker<'a> {
    fn peek_kind(&self, distance: usize) -> Option<TokenKind> {
        self.tokens.get(self.index + distance).map(|token| token.kind)
    }

    fn peek_keyword(&self) -> &'a str {
        let token = self.tokens.get(self.index).filter(|token| token.kind == TokenKind::Keyword);
        token.map_or("", |token| token.span.slice_text(self.text))
    }

    fn accept_token(&mut self, kind: TokenKind) -> bool {
        let is_match = self.peek_kind(0) == Some(kind);
        self.index += usize::from(is_match);
        is_match
    }

    fn accept_keyword(&mut self, keyword: &str) -> bool {
        let is_match = self.peek_keyword() == keyword;
        self.index += usize::from(is_match);
        is_match
    }

    fn expect_token(&mut self, kind: TokenKind) -> CheckResult {
        self.accept_token(kind).then_some(()).ok_or(Rejection::Unexpected)
    }

    fn expect_keyword(&mut self, keyword: &str) -> CheckResult {
        self.accept_keyword(keyword).then_some(()).ok_or(Rejection::Unexpected)
    }

    /// Checks items separated by commas, up to the end of the statement or a closing bracket.
    fn check_items(&mut self, mut check_item: impl FnMut(&mut Self) -> CheckResult) -> CheckResult {
        loop {
            check_item(self)?;
            if !self.accept_token(TokenKind::Comma)
                || matches!(self.peek_kind(0), None | Some(TokenKind::Close(_) | TokenKind::Assign))
            {
                return Ok(());
            }
        }
    }

    /// As [`Self::check_items`], from an opening bracket through its closing bracket.
    fn check_group(&mut self, opener: u8, check_item: impl FnMut(&mut Self) -> CheckResult) -> CheckResult {
        self.expect_token(TokenKind::Open(opener))?;
        if self.peek_kind(0) != Some(TokenKind::Close(opener)) {
            self.check_items(check_item)?;
        }
        self.expect_token(TokenKind::Close(opener))
    }

    fn check_statement(&mut self) -> CheckResult {
        match self.peek_keyword() {
            "" if self.accept_token(TokenKind::At) => self.check_expression()?,
            "" | "not" | "await" | "lambda" => self.check_assignment()?,
            keyword => {
                self.index += 1;
                self.check_keyword_statement(keyword)?;
            }
        }
        (self.index == self.tokens.len()).then_some(()).ok_or(Rejection::Unexpected)
    }

    fn check_keyword_statement(&mut self, keyword: &str) -> CheckResult {
        match keyword {
            "pass" => return Ok(()),
            "return" | "assert" => return self.check_items(Self::check_expression),
            "import" => return self.check_items(|checker| checker.check_alias(Self::check_dotted_name)),
            "from" => return self.check_import_from(),
            "if" | "elif" | "while" => self.check_expression()?,
            "for" => {
                self.check_loop_target()?;
                self.check_items(Self::check_expression)?;
            }
            "with" => self.check_items(|checker| checker.check_alias(Self::check_expression))?,
            "else" | "try" | "finally" => {}
            _ => return Err(Rejection::Unsupported),
        }
        self.expect_token(TokenKind::Colon)
    }

    fn check_dotted_name(&mut self) -> CheckResult {
        self.expect_token(TokenKind::Name)?;
        while self.accept_token(TokenKind::Dot) {
            self.expect_token(TokenKind::Name)?;
        }
        Ok(())
    }

    fn check_alias(&mut self, check_value: fn(&mut Self) -> CheckResult) -> CheckResult {
        check_value(self)?;
        if self.accept_keyword("as") { self.expect_token(TokenKind::Name) } else { Ok(()) }
    }

    fn check_import_from(&mut self) -> CheckResult {
        self.check_dotted_name()?;
        self.expect_keyword("import")?;
        let check_name = |checker: &mut Self| checker.check_alias(|name| name.expect_token(TokenKind::Name));
        match self.peek_kind(0) {
            Some(TokenKind::Star) => self.expect_token(TokenKind::Star),
            Some(TokenKind::Open(_)) => self.check_group(b'(', check_name),
            _ => self.check_items(check_name),
        }
    }

    fn check_assignment(&mut self) -> CheckResult {
        if self.peek_kind(0) == Some(TokenKind::Name) && self.peek_kind(1) == Some(TokenKind::Colon) {
            self.index += 2;
            self.check_expression()?;
            let has_value = self.accept_token(TokenKind::Assign);
            return if has_value { self.check_items(Self::check_starred_expression) } else { Ok(()) };
        }
        loop {
            let start = self.index;
            self.check_items(Self::check_starred_expression)?;
            if !matches!(self.peek_kind(0), Some(TokenKind::Assign | TokenKind::AugmentedAssign))
                || !is_plain_target(&self.tokens[start..self.index])
            {
                return Ok(());
            }
            self.index += 1;
        }
    }

    fn check_loop_target(&mut self) -> CheckResult {
        self.check_items(|checker| match checker.peek_kind(0) {
            Some(TokenKind::Open(_)) => checker.check_group(b'(', |name| name.expect_token(TokenKind::Name)),
            _ => checker.expect_token(TokenKind::Name),
        })?;
        self.expect_keyword("in")
    }

    fn check_starred_expression(&mut self) -> CheckResult {
        self.accept_token(TokenKind::Star);
        self.check_expression()
    }

    fn check_expression(&mut self) -> CheckResult {
        loop {
            while self.accept_keyword("lambda") {
                if self.peek_kind(0) != Some(TokenKind::Colon) {
                    self.check_items(|checker| checker.expect_token(TokenKind::Name))?;
                }
                self.expect_token(TokenKind::Colon)?;
            }
            self.check_operation()?;
            if !self.accept_keyword("if") {
                return Ok(());
            }
            self.check_operation()?;
            self.expect_keyword("else")?;
        }
    }

    /// Operands joined by binary operators.
    fn check_operation(&mut self) -> CheckResult {
        use TokenKind::{At, Binary, DoubleStar, Keyword, Sign, Star, Tilde};
        let mut allows_not = true;
        loop {
            while allows_not && self.accept_keyword("not") {}
            while self.accept_token(Sign) || self.accept_token(Tilde) {}
            self.accept_keyword("await");
            self.check_operand()?;
            let operator = match self.peek_kind(0) {
                Some(Binary | Sign | Star | DoubleStar | At) => "",
                Some(Keyword) if matches!(self.peek_keyword(), "and" | "or" | "in" | "is" | "not") => {
                    self.peek_keyword()
                }
                _ => return Ok(()),
            };
            self.index += 1;
            match operator {
                "not" => self.expect_keyword("in")?,
                "is" => _ = self.accept_keyword("not"),
                _ => {}
            }
            allows_not = matches!(operator, "and" | "or");
        }
    }

    fn check_operand(&mut self) -> CheckResult {
        use TokenKind::{Constant, Dot, Ellipsis, InvalidNumber, Name, Number, Open, String};
        match self.peek_kind(0) {
            Some(Name | Number | Constant | Ellipsis) => self.index += 1,
            Some(String) => while self.accept_token(String) {},
            Some(Open(b'{')) => self.check_braces()?,
            Some(Open(opener)) => self.check_group(opener, |checker| {
                checker.check_starred_expression()?;
                checker.check_comprehension_clauses()
            })?,
            Some(InvalidNumber) => {
                return Err(Rejection::Invalid(
                    SnippetErrorKind::InvalidNumber,
                    self.tokens[self.index].span,
                ));
            }
            _ => return Err(Rejection::Unexpected),
        }
        loop {
            match self.peek_kind(0) {
                Some(Dot) => {
                    self.index += 1;
                    self.expect_token(Name)?;
                }
                Some(Open(b'(')) => self.check_arguments()?,
                Some(Open(b'[')) => {
                    self.index += 1;
                    self.check_items(Self::check_slice)?;
                    self.expect_token(TokenKind::Close(b'['))?;
                }
                _ => return Ok(()),
            }
        }
    }

    fn check_slice(&mut self) -> CheckResult {
        if self.peek_kind(0) != Some(TokenKind::Colon) {
            self.check_expression()?;
        }
        for _ in 0..2 {
            if self.accept_token(TokenKind::Colon)
                && !matches!(
                    self.peek_kind(0),
                    Some(TokenKind::Colon | TokenKind::Comma | TokenKind::Close(_))
                )
            {
                self.check_expression()?;
            }
        }
        Ok(())
    }

    fn check_comprehension_clauses(&mut self) -> CheckResult {
        while self.accept_keyword("for") {
            self.check_loop_target()?;
            self.check_operation()?;
            while self.accept_keyword("if") {
                self.check_operation()?;
            }
        }
        Ok(())
    }

    /// A set or a dict: the first item decides which.
    fn check_braces(&mut self) -> CheckResult {
        let mut is_dict = None;
        self.check_group(b'{', |checker| {
            let is_unpacked = is_dict != Some(false) && checker.accept_token(TokenKind::DoubleStar);
            checker.check_expression()?;
            let has_colon = checker.peek_kind(0) == Some(TokenKind::Colon);
            if *is_dict.get_or_insert(is_unpacked || has_colon) && !is_unpacked {
                checker.expect_token(TokenKind::Colon)?;
                checker.check_expression()?;
            }
            checker.check_comprehension_clauses()
        })
    }

    fn check_arguments(&mut self) -> CheckResult {
        let first_keyword = self.keywords.len();
        self.check_group(b'(', |checker| {
            let start = checker.tokens[checker.index];
            if start.kind == TokenKind::Name && checker.peek_kind(1) == Some(TokenKind::Assign) {
                let name = start.span.slice_text(checker.text);
                let mut earlier = checker.keywords[first_keyword..].iter().rev().take(MAX_COMPARED_KEYWORDS);
                if earlier.any(|keyword| *keyword == name) {
                    return Err(Rejection::Invalid(SnippetErrorKind::RepeatedKeyword, start.span));
                }
                checker.keywords.push(name);
                checker.index += 2;
                return checker.check_expression();
            }
            if checker.accept_token(TokenKind::Star) || checker.accept_token(TokenKind::DoubleStar) {
                return checker.check_expression();
            }
            checker.check_expression()?;
            // `...` stands for omitted arguments, at any position.
            let is_positional = start.kind != TokenKind::Ellipsis
                && matches!(checker.peek_kind(0), Some(TokenKind::Comma | TokenKind::Close(_)));
            if is_positional && checker.keywords.len() > first_keyword {
                let span = start.span.extend_to(checker.tokens[checker.index - 1].span);
                return Err(Rejection::Invalid(SnippetErrorKind::PositionalAfterKeyword, span));
            }
            checker.check_comprehension_clauses()
        })?;
        self.keywords.truncate(first_keyword);
        Ok(())
    }
}

/// Whether `tokens`, a valid expression, are only names, attributes and subscripts between commas.
fn is_plain_target(tokens: &[Token]) -> bool {
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let is_trailer = index > 0 && tokens[index - 1].kind != TokenKind::Comma;
        match token.kind {
            TokenKind::Name | TokenKind::Dot | TokenKind::Comma => {}
            TokenKind::Open(b'[') if is_trailer => {}
            _ => return false,
        }
        index += token.group_length as usize;
    }
    true
}

use super::SnippetErrorKind::*;
use super::*;

fn collect_errors(text: &str, kind: SnippetKind) -> Vec<(SnippetErrorKind, &str)> {
    let [fast, full] = [true, false].map(|use_shortcuts| {
        let snippet = Snippet::parse(text, 0..text.len(), kind, use_shortcuts);
        let errors = snippet.iter_statements().filter_map(SnippetStatement::get_error);
        errors.map(|error| (error.kind, error.span.slice_text(text))).collect::<Vec<_>>()
    });
    assert_eq!(fast, full, "the token-level check disagrees with tree-sitter on {text:?}");
    fast
}

#[test]
fn valid_statements_have_no_error() {
    let text = "\
import a.b as c, d
from . import e
from a.b import (c as d, e,)
x, y[0].z = f(1, *a, k=-1.5e-3j, **b)[1:, ::2], {**a, 'k': [i for i, (j, k) in z if i]}
x: list[int] = lambda a, b=1: a if not b else 0x_ff
größe += 1_000 @ .5 is not None; del x
@decorate(a=1)
async def f[T = int](a: int = 1, /, *, b) -> str: return f'{a!r:>{b}}' 'c'
def g(a: float64[:, ::1], b: Annotated[float, 0:]) -> float64[:]: pass
try:
    with a as b, c as (d, e): pass
except* (A, B) as error:
    raise C from error
else:
    print((y := 1), end='', ...)
match x:
    case {'k': [1, *rest]} if rest: pass
type Pair = tuple[int, int]
";
    assert_eq!(collect_errors(text, SnippetKind::Script), []);
}

#[test]
fn errors_name_the_offending_token() {
    for (text, kind, token) in [
        ("f(a, [b)", UnmatchedBracket, ")"),
        ("f(a,\n  b", UnclosedBracket, "("),
        ("f('a)", UnclosedString, "'"),
        ("f(a=1\n  b=2)", UnexpectedToken, "b"),
        ("f({a=1})", UnexpectedToken, "="),
        ("f(“a”)", UnexpectedToken, "“"),
        ("f(x) = 1", UnexpectedToken, "="),
        ("print x", UnexpectedToken, "x"),
        ("date(2020, 01, 1)", InvalidNumber, "01"),
        ("for x in y", IncompleteStatement, "y"),
        ("def f(a b):", InvalidStatement, "def f(a b):"),
        ("f(a=1, b.c)", PositionalAfterKeyword, "b.c"),
        ("f(a=g(b=1), b=2, a=3)", RepeatedKeyword, "a"),
        ("a = 1\n  b = 2", UnexpectedIndent, "b"),
        ("if a:\nb = 2", MissingIndent, "b"),
    ] {
        assert_eq!(collect_errors(text, SnippetKind::Script), [(kind, token)], "{text}");
    }
}

#[test]
fn session_accepts_any_prompt_on_a_continuation_line() {
    let text = ">>> f(a,\n...   b,\n>>>   c,\n      d)\nit's [1 2]\n... more output\n>>> if a:\n>>>     b\n";
    assert_eq!(collect_errors(text, SnippetKind::Session), []);
}

#[test]
fn session_resumes_at_the_prompt_after_an_unclosed_bracket() {
    let text = ">>> f(a\n2\n>>> g(b c)\n";
    assert_eq!(collect_errors(text, SnippetKind::Session), [(UnclosedBracket, "("), (UnexpectedToken, "c")]);
}

#[test]
fn repeated_lexical_errors_truncate_the_snippet() {
    let text = ">>> f(\n".repeat(10_000);
    let snippet = Snippet::parse(&text, 0..text.len(), SnippetKind::Session, true);
    assert!(snippet.is_truncated);
    assert_eq!(snippet.iter_statements().count(), 16);
}

#[test]
fn commas_of_lambdas_and_generators_do_not_split_arguments() {
    for (text, expected_count) in [("f(lambda a, b: a, c)", 2), ("f(a for a, b in c)", 1), ("f()", 0)] {
        let snippet = Snippet::parse(text, 0..text.len(), SnippetKind::Script, true);
        let mut chain = snippet.iter_statements().flat_map(SnippetStatement::iter_chains).next().unwrap();
        let Some(Link::Call(call)) = chain.next() else { panic!("{text} has no call") };
        assert_eq!(call.collect_arguments().len(), expected_count, "{text}");
    }
}

use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;

use super::ast::{Argument, ExprKind, Stmt};
use super::*;
use crate::source::{SourceFile, Span};

fn parse(text: &str) -> Result<ParsedModule, ScanError> {
    ParsedModule::parse(Arc::new(SourceFile::from_text(Path::new("a.py"), text.into())))
}

const SAMPLE: &str = r#""""Top."""
import a.b as c, d
from ..e import (f as g,  # note
    h)
@deco(1)
class A(B[int], metaclass=M):
    size: Dict[str, int] = {1: 2}
    "Size."
    async def go(self, a, /, b: "x, y" = lambda p, q: p == q, *rest: int, c=a == 1, **more) -> T[1:2]: ("Go" '.')
if x: y = 1; z += 2
elif lambda: 0: pass
try:
    with open(p) as f, q: del f[1:], g
except (K, V) as error:
    raise E(f"{a["k"]:>{w}}") from error
for k, v in {**m, 1: [n for n in o if not n]}.items():
    print(k, sep=-1.5e3)
"#;

#[test]
fn definitions_have_their_docstrings() {
    let module = parse(SAMPLE).unwrap();
    let documented = |id: DefinitionId| {
        let value = module.decode_string(module[id].docstring?)?;
        Some(format!("{}: {}", module.get_qualified_name(id), value.get_text()))
    };
    let found: Vec<String> = module.iter_definitions().filter_map(documented).collect();
    assert_eq!(found, [": Top.", "A.size: Size.", "A.go: Go."]);
}

#[test]
fn headers_keep_annotations_and_defaults_as_spans() {
    let module = parse(SAMPLE).unwrap();
    let header = module.get_header(module.iter_definitions().last().unwrap()).unwrap();
    let text = |span: Option<Span>| span.map_or("", |span| &module[span]);
    let found: Vec<_> = header
        .parameters
        .iter()
        .map(|p| (p.kind, &module[p.name], text(p.annotation), text(p.default)))
        .collect();
    use ParameterKind::*;
    let expected = [
        (PositionalOnly, "self", "", ""),
        (PositionalOnly, "a", "", ""),
        (Positional, "b", "\"x, y\"", "lambda p, q: p == q"),
        (VarPositional, "rest", "int", ""),
        (KeywordOnly, "c", "", "a == 1"),
        (VarKeyword, "more", "", ""),
    ];
    assert_eq!(found, expected);
    assert_eq!((header.is_async, text(header.returns)), (true, "T[1:2]"));
}

#[test]
fn every_statement_parses_and_the_full_parse_agrees() {
    let module = parse(SAMPLE).unwrap();
    let slow = ParsedModule::parse_without_shortcuts(module.get_source().clone()).unwrap();
    assert!(full_parse::build_statement_index(SAMPLE).is_some());
    assert_eq!(module.get_statements(), slow.get_statements());
    for id in module.iter_definitions() {
        assert_eq!(module.get_header(id), slow.get_header(id));
    }
    for id in 0..module.get_statements().len() {
        assert_eq!(module.read_assignment(id), slow.read_assignment(id));
        assert!(!format!("{:?}", module.get_stmt(id)).contains("Unknown"), "{:?}", module.get_stmt(id));
    }
    let Stmt::Expr(call) = module.get_stmt(module.get_statements().len() - 1) else { panic!() };
    let ExprKind::Call(_, arguments) = &call.kind else { panic!() };
    let Argument::Keyword { value, .. } = &arguments[1] else { panic!() };
    assert_eq!(&module[value.span], "-1.5e3");
    assert!(module.get_statements().iter().enumerate().any(
        |(id, _)| matches!(module.get_stmt(id), Stmt::Except { name: Some(name), .. } if name == "error")
    ));
}

#[test]
fn a_base_class_may_hold_comparisons() {
    let module = parse("class A(B if x == 1 or y > 2 else C, total=False): pass").unwrap();
    let header = module.get_header(module.iter_definitions().last().unwrap()).unwrap();
    assert_eq!(&module[header.bases[0]], "B if x == 1 or y > 2 else C");
}

#[test]
fn prose_is_no_expression() {
    for prose in ["a list of int", "", "a) + (b", "it's", "x; y", "````", "`a`"] {
        assert_eq!(parse_expression(prose, Span::new(0, prose.len())).kind, ExprKind::Unknown, "{prose}");
    }
}

#[test]
fn what_never_closes_is_an_error_at_its_opener() {
    for (text, at) in [("x = 'a\n'", 4), ("x = \"\"\"a\"\"", 4), ("f(a,\n[b]", 1), ("f(a]", 1), ("f'{a'", 1)]
    {
        assert!(matches!(parse(text), Err(ScanError::Syntax { span, .. }) if span.start() == at), "{text}");
    }
    assert!(matches!(parse(&"(".repeat(100_000)), Err(ScanError::TooDeep { .. })));
}

#[test]
fn items_that_are_parsed_apart_keep_their_place_in_the_tree() {
    let text = "f(a=g([1])[0], b=(c)if d else{2: (3, 4)})";
    let expression = parse_expression(text, Span::new(0, text.len()));
    let ExprKind::Call(_, arguments) = &expression.kind else { panic!("{expression:?}") };
    let [Argument::Keyword { value: a, .. }, Argument::Keyword { value: b, .. }] = &arguments[..] else {
        panic!("{arguments:?}")
    };
    assert!(matches!(&a.kind, ExprKind::Subscript(call, _) if matches!(call.kind, ExprKind::Call(..))));
    assert!(matches!(&b.kind, ExprKind::Conditional { then, .. } if then.span.slice_text(text) == "c"));
    let unclosed = "[".repeat(100_000);
    assert_eq!(parse_expression(&unclosed, Span::new(0, unclosed.len())).kind, ExprKind::Unknown);
}

fn parse_kind(text: &str) -> ExprKind {
    parse_expression(text, Span::new(0, text.len())).kind
}

#[test]
fn keywords_may_touch_operands() {
    for text in ["not(a)", "a and(b)or[c]", "'a'in{1}", "[x for(x)in(a)if(b)]", "lambda:(a)", "await(a)"] {
        assert!(!format!("{:?}", parse_kind(text)).contains("Unknown"), "{text}");
    }
}

#[test]
fn number_literals_have_their_values() {
    for (text, expected) in [("1_000", 1000), ("0xE", 14), ("0o17", 15), ("0B11", 3)] {
        assert_eq!(parse_kind(text), ExprKind::Int(expected), "{text}");
    }
    for (text, expected) in [("1.", 1.0), (".5", 0.5), ("1e-2", 0.01), ("1_0.5E+1", 105.0)] {
        assert_eq!(parse_kind(text), ExprKind::Float(expected), "{text}");
    }
    assert!(matches!(parse_kind("0xe+1"), ExprKind::Binary(..)));
    assert!(matches!(parse_kind("1.5.real"), ExprKind::Attribute(_, name) if name == "real"));
    for text in ["2j", "99999999999999999999", "0x", "1e"] {
        assert_eq!(parse_kind(text), ExprKind::Unknown, "{text}");
    }
}

#[test]
fn commas_separate_only_the_items_of_their_brackets() {
    let count_items = |text: &str| match parse_kind(text) {
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => Some(items.len()),
        ExprKind::Dict(entries) => Some(entries.len()),
        ExprKind::Call(_, arguments) => Some(arguments.len()),
        _ => None,
    };
    let cases = [
        ("()", Some(0)),
        ("(a)", None),
        ("(a,)", Some(1)),
        ("[lambda a, b=1: a, c]", Some(2)),
        ("{lambda a, b: a}", Some(1)),
        ("{a: lambda b, c: b, **d}", Some(2)),
        ("f(a == 1, b=2, *c, **d,)", Some(4)),
        ("f(a for a, b in c)", Some(1)),
        ("[a for a, b in c]", None),
        ("[a,, b]", None),
    ];
    for (text, expected) in cases {
        assert_eq!(count_items(text), expected, "{text}");
    }
}

#[test]
fn expression_ends_at_a_backslash_whose_newline_is_outside_the_span() {
    let text = "a \\\n\nb";
    assert_eq!(lexer::Tokens::new(text, Span::new(0, 3)).take_expression(b"="), Some(Span::new(0, 3)));
}

#[rustfmt::skip]
const CODE_FRAGMENTS: [&str; 48] = [
    "a", "b", "é", "1", "1.", "1e", "0x", ".", "...", ",", ":", "=", "==", ":=", "*", "**", "-", "->", "/", "@", ";",
    "(", ")", "[", "]", "{", "}", "()", "'", "'b'", "f'{a}'", "\"\"\"", " ", "\n", "\n ", "\\", "\\\n", "#",
    "lambda", " if ", " for ", " as ", "not", "from ", "import ", "def f(", "class A(", "):",
];

proptest! {
    #![proptest_config(ProptestConfig::with_cases(4096))]

    #[test]
    fn spans_of_malformed_code_stay_within_their_input(
        fragments in prop::collection::vec(prop::sample::select(&CODE_FRAGMENTS[..]), 0..12),
        excluded_count in 0..3usize,
    ) {
        let text = fragments.concat();
        let end = fragments[..fragments.len().saturating_sub(excluded_count)].concat().len();
        prop_assert!(parse_expression(&text, Span::new(0, end)).span.end() <= end);
        let Ok(module) = parse(&text) else { return Ok(()) };
        for (id, statement) in module.get_statements().iter().enumerate() {
            module.get_stmt(id);
            let assignment = module.read_assignment(id);
            prop_assert!(assignment.is_none_or(|assignment| assignment.target.end() <= statement.span.end()));
        }
        for id in module.iter_definitions() {
            module.get_header(id);
            prop_assert!(!module.may_bind(id, "absent"));
        }
    }
}

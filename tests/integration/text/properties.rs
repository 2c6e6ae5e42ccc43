//! Properties of every repair, on generated files. The seed is fixed, so a run is repeatable.

use crate::sandbox::Sandbox;
use crate::support::TestLinter;
use doclint::go_fmt::{find_artifacts, sprintf};
use doclint::registry::Rule;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

pub fn create_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Up to `max_count` of the pieces between the bars, joined.
pub fn generate_text(pieces: &'static str, max_count: usize) -> impl Strategy<Value = String> {
    vec(select(pieces.split('|').collect::<Vec<_>>()), 0..=max_count).prop_map(|pieces| pieces.concat())
}

const PERCENT_PROSE: &str =
    "%|%|5%|100%| | |.|,|;|(|)|`|'|-|+|#|*|0|2|20|C|D|Y|m|s|of|The|a=b|https://example.com/?q=|é|中|\n";

const DESCRIPTION: &str = "The size. | |\n|5%!o(MISSING)f|5%!\n(MISSING)|%!\"(MISSING)x|%!C(MISSING)|%!(NOVERB)|\
    %!(EXTRA int=1)|%!d(string=\")x|cafÃ©|â€œ|\\\\|\\n|\"x|'x|{x}|Valid values: `a`, `z`. |Valid values: 'a' or 'b'. |\
    One of:\n- `a`\n- `b`\n|Defaults to True. |Defaults to 3. |Default is \"z\". |é";

const PARAMETERS: [&str; 8] = [
    "",
    "a",
    "a, b=False",
    "b: int = 4, a: str = 'q\"'",
    "a: Literal['a', 'b', 'c\"'] = 'a', *, b: bool = False",
    "a: Metal,  # the (first\nb=lambda x, y: x == y",
    "a, /, b: 'dict[str, int]' = {1: 2}, **more",
    "a=f'{b!r:>{c}}', *b",
];

const STATEMENTS: [&str; 8] = [
    "pass",
    "return a",
    "yield a",
    "x = 'def f(): \"\"\"5%'; y = \"#\"",
    "if (a and\nb): raise E(f\"{a[\"k\"]}\")",
    "x = 1 + \\\n  2",
    "match a:\n            case {1: b}: pass",
    "x = lambda: (yield)  # \"\"\"",
];

fn format_entry(style: usize, name: &str, documented_type: &str, description: &str) -> String {
    let description = description.replace('\n', "\n        ");
    match style {
        0 => format!(":param {documented_type} {name}: {description}\n"),
        1 => format!("    {name} ({documented_type}): {description}\n"),
        _ => format!("{name} : {documented_type}\n    {description}\n"),
    }
}

/// A docstring in any style and quoting, whose entries may be false.
fn generate_docstring() -> impl Strategy<Value = String> {
    let entries = vec(
        (
            select(&["a", "b", "aa", "c"]),
            select(&["int", "str", "{'a', 'z'}"]),
            generate_text(DESCRIPTION, 3),
        ),
        0..4,
    );
    let quoting = (select(&["", "r", "u"]), select(&["\"\"\"", "'''"]), any::<bool>());
    (0..3usize, generate_text(DESCRIPTION, 2), entries, quoting).prop_map(
        |(style, summary, entries, quoting)| {
            let mut text = format!("{summary}\n\n{}", ["", "Args:\n", "Parameters\n----------\n"][style]);
            text.extend(
                entries
                    .iter()
                    .map(|(name, documented_type, prose)| format_entry(style, name, documented_type, prose)),
            );
            let (prefix, quotes, is_tight) = quoting;
            let text = if is_tight { text.trim_end() } else { &text };
            format!("{prefix}{quotes}{}{quotes}", text.replace('\n', "\n        "))
        },
    )
}

/// A file, and the parts of its code, between which stands documentation.
fn generate_file() -> impl Strategy<Value = (String, Vec<String>)> {
    let method =
        (select(&["__init__", "a", "b"]), select(&PARAMETERS), generate_docstring(), select(&STATEMENTS));
    vec(method, 1..4).prop_map(|methods| {
        let mut code =
            vec!["class Metal(Enum):\n    A = 'a'\n    B = 'b'\n@input_type\nclass C:\n".to_owned()];
        let mut text = code[0].clone();
        for (name, parameters, docstring, statement) in methods {
            let decorator = if name == "a" { "    @property\n" } else { "" };
            let header = format!("{decorator}    def {name}(self, {parameters}):\n        ");
            let body = format!("\n        {statement}\n");
            text += &format!("{header}{docstring}{body}");
            code.last_mut().unwrap().push_str(&header);
            code.push(body);
        }
        (text, code)
    })
}

proptest! {
    #![proptest_config(create_config(1000))]

    #[test]
    fn sprintf_of_a_repair_gives_the_damaged_text(prose in generate_text(PERCENT_PROSE, 10)) {
        // Go halves `%%` and leaves no marker, so only a reference could undo that.
        let damaged = sprintf(&format!("Use {prose} here."));
        let marked: usize = find_artifacts(&damaged).map(|artifact| artifact.span.slice_text(&damaged).matches('%').count()).sum();
        prop_assume!(marked == damaged.matches('%').count() && !damaged.contains("\n(MISSING)\n"));
        let fixed = TestLinter::with_rules(&[Rule::GoFmtArtifact]).fix_unsafe(&format!("\"\"\"{damaged}\"\"\""));
        prop_assert_eq!(sprintf(fixed.trim_matches('"')), damaged);
    }
}

proptest! {
    #![proptest_config(create_config(400))]

    /// The linter itself asserts that a second run changes nothing.
    #[test]
    fn fixes_converge_and_leave_the_code_alone((text, code) in generate_file()) {
        let linter = TestLinter::with_rules(Rule::ALL);
        for fixed in [linter.fix(&text), linter.fix_unsafe(&text)] {
            let mut rest = fixed.strip_prefix(&code[0]).unwrap();
            for code_part in &code[1..] {
                let (docstring, after) = rest.split_once(code_part).unwrap();
                let literal = docstring.trim_start_matches(['r', 'u']);
                prop_assert!(literal.ends_with(&literal[..3]), "{}", docstring);
                rest = after;
            }
            prop_assert_eq!(rest, "");
            prop_assert!(linter.check(&fixed).iter().all(|diagnostic| diagnostic.rule != Rule::SyntaxError));
        }
    }

    /// The linter itself asserts that the diagnostics are the same without shortcuts.
    #[test]
    fn the_fast_path_and_line_ends_change_no_diagnostic((text, _) in generate_file(), end in select(&["\r\n", "\r"])) {
        let linter = TestLinter::with_rules(Rule::ALL);
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', end));
        prop_assert_eq!(linter.collect_messages(&saved(&text)), linter.collect_messages(&text));
        prop_assert_eq!(linter.fix_unsafe(&saved(&text)), saved(&linter.fix_unsafe(&text)));
    }
}

proptest! {
    #![proptest_config(create_config(8))]

    #[test]
    fn the_diff_applies_to_give_the_fix(files in vec((generate_file(), select(&["\n", "\r\n"]), any::<bool>()), 20)) {
        let [fixed, applied, patched] = [(); 3].map(|()| Sandbox::new());
        for (index, ((text, _), end, is_cut)) in files.iter().enumerate() {
            let text = if *is_cut { text.trim_end() } else { text }.replace('\n', end);
            for sandbox in [&fixed, &applied, &patched] {
                sandbox.write(format!("m{index}.py"), &text);
            }
        }
        prop_assert!(matches!(fixed.run("--fix --unsafe-fixes").status, Some(0 | 1)));
        applied.run_shell("doclint --diff --unsafe-fixes | git -c core.autocrlf=false apply").assert_exit_code(0);
        patched.run_shell("doclint --diff --unsafe-fixes | patch --binary -p1").assert_exit_code(0);
        prop_assert_eq!(applied.read_contents(), fixed.read_contents());
        prop_assert_eq!(patched.read_contents(), fixed.read_contents());
    }
}

//! The rules that are a pattern: what they match, and the similar text that they skip.

use crate::support::TestLinter;
use doclint::linter::FileKind;
use doclint::registry::Rule;
use doclint::settings::Pattern;

fn format_docstring(text: &str) -> String {
    format!("r\"\"\"{text}\n\"\"\"\n")
}

/// Each diagnostic's rule and the text under it.
fn find_matches(linter: &TestLinter, text: &str) -> Vec<(Rule, String)> {
    linter
        .check(text)
        .iter()
        .map(|diagnostic| (diagnostic.rule, diagnostic.span.slice_text(text).into()))
        .collect()
}

#[test]
fn damage_is_found_with_its_exact_text() {
    for (text, rule, expected) in [
        ("In projects/<no value>/zones.", Rule::TemplateResidue, "<no value>"),
        ("Defaults to [object Object].", Rule::TemplateResidue, "[object Object]"),
        ("Done. {{% /example %}}", Rule::TemplateResidue, "{{% /example %}}"),
        ("Must match 'a-z?' which means", Rule::StrippedRegex, "a-z?"),
        ("Must match ^a-z{0,62}$.", Rule::StrippedRegex, "a-z{0,62}"),
        ("Must match `a-zA-Z*`.", Rule::StrippedRegex, "a-zA-Z*"),
        ("The ownerâ€™s name.", Rule::Mojibake, "â€™"),
        ("Says Ð´Ð° to all.", Rule::Mojibake, "Ð´Ð°"),
        ("The owner\u{fffd}s name.", Rule::Mojibake, "\u{fffd}"),
    ] {
        assert_eq!(
            find_matches(&TestLinter::with_defaults(), &format_docstring(text)),
            [(rule, expected.into())]
        );
    }
}

#[test]
fn similar_text_is_not_reported() {
    for text in [
        "sum(a, keepdims=<no value>, initial: int = <no value>)",
        "Hello {{ .Name }}, and \\u0021.",
        "Matches [a-z?] or [^a-z*]+.",
        "Allowed: a-z+-_ and digits.",
        "Is it sorted a-to-z?",
        "«IRMÃ» e “MAÇÃ”, âge, ångström, déjà…",
        "The operator Â† and its square (Â²).",
        "Bad bytes become `\u{fffd}`.",
    ] {
        assert_eq!(find_matches(&TestLinter::with_defaults(), &format_docstring(text)), [], "{text}");
    }
}

#[test]
fn a_string_that_the_program_uses_is_not_documentation() {
    assert_eq!(find_matches(&TestLinter::with_defaults(), "assert render({}) == 'cafÃ© <no value>'\n"), []);
}

#[test]
fn mojibake_is_fixed_only_where_decoding_is_exact() {
    let linter = TestLinter::with_defaults();
    assert_eq!(linter.fix("# 3â€“5 cups, 90Â°C\n"), "# 3–5 cups, 90°C\n");
    assert_eq!(linter.fix("# The ownerÃ¢â‚¬â„¢s cup\n"), "# The owner’s cup\n");
    for lossy in ["# He said noâ€ and left\n", "# The owner\u{fffd}s cup\n"] {
        assert_eq!(linter.check(lossy).len(), 1, "{lossy}");
        assert_eq!(linter.fix_unsafe(lossy), lossy);
    }
}

#[test]
fn fragment_of_a_long_run_has_no_fix_and_other_fixes_apply() {
    for run in ["Â".repeat(40) + "¡", "Ã".to_owned() + &"ƒ".repeat(40)] {
        let fixed = TestLinter::with_defaults().fix(&format!("# {run} at 90Â°C\n"));
        assert_eq!(fixed, format!("# {run} at 90°C\n"));
    }
}

fn create_pattern_linter(regex: &str, replacement: &str) -> TestLinter {
    let mut linter = TestLinter::with_defaults();
    let (regex, replacement) = (regex.parse().unwrap(), Some(replacement.into()));
    linter.settings.patterns = [Pattern { regex, message: "old".into(), replacement }].into();
    linter
}

#[test]
fn a_hit_group_narrows_a_project_pattern() {
    let linter = create_pattern_linter("`colour`|(?P<hit>colour)", "color");
    assert_eq!(linter.fix("# The `colour` sets the colour.\n"), "# The `colour` sets the color.\n");
}

#[test]
fn the_name_of_an_entry_is_code_and_stays() {
    let format_function =
        |word: &str| format!("def f(colour):\n    \"\"\":param colour: The {word}.\"\"\"\n");
    assert_eq!(
        create_pattern_linter("colour", "color").fix_unsafe(&format_function("colour")),
        format_function("color")
    );
}

#[test]
fn a_replacement_that_would_end_the_string_is_no_fix() {
    let text = "\"\"\"Say END now.\"\"\"\n";
    let diagnostics = create_pattern_linter("END", "\"\"\"").check(text);
    assert!(matches!(&diagnostics[..], [diagnostic] if diagnostic.fix.is_none()));
}

#[test]
fn two_removals_do_not_together_move_a_quote_to_the_end_of_the_string() {
    let fixed = create_pattern_linter("X", "").fix("\"\"\"Say \"so\"XX\"\"\"\n");
    assert_eq!(fixed, "\"\"\"Say \"so\"X\"\"\"\n");
}

#[test]
fn json_value_that_is_no_description_is_reported_without_a_fix() {
    let mut linter = create_pattern_linter("colour", "color").with_path("schema.json");
    linter.kind = FileKind::Text;
    let text = r#"{"a": "\u003cno value\u003e", "b": "a-z?", "c": "cafÃ©", "d": "colour"}"#;
    let rules: Vec<Rule> = find_matches(&linter, text).into_iter().map(|(rule, _)| rule).collect();
    assert_eq!(rules, [Rule::TemplateResidue, Rule::StrippedRegex, Rule::Mojibake, Rule::ProjectPattern]);
    assert_eq!(linter.fix_unsafe(text), text);
}

#[test]
fn editor_placeholders_are_found() {
    for (text, expected) in [
        ("_summary_\n\n_extended_summary_", &["_summary_", "_extended_summary_"][..]),
        (
            "Go.\n\nArgs:\n    size (_type_, optional): _description_. Defaults to 3.",
            &["_type_", "_description_"],
        ),
        ("Go.\n\nReturns:\n    _type_: _description_", &["_type_", "_description_"]),
        ("Go.\n\nsize : _type_\n    _description_, by default 3", &["_type_", "_description_"]),
        (
            "[summary]\n\n:param size: [description]\n:type size: [type]",
            &["[summary]", "[description]", "[type]"],
        ),
        ("Go.\n\nArguments:\n    size {[type]} -- [description]", &["[type]", "[description]"]),
        ("Go.\n\nsize : TYPE, optional\n    DESCRIPTION. The default is 3.", &["TYPE", "DESCRIPTION."]),
        ("Go.\n\n:param size: DESCRIPTION, defaults to 3\n:rtype: TYPE", &["DESCRIPTION", "TYPE"]),
        ("TODO: Docstring for resize.", &["TODO: Docstring for resize."]),
    ] {
        let matches =
            find_matches(&TestLinter::with_rules(&[Rule::TemplateResidue]), &format_docstring(text));
        assert_eq!(matches.iter().map(|(_, text)| text).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn text_that_resembles_a_placeholder_is_not_reported() {
    for text in [
        "\"\"\"Sets the _type_ attribute, and reads field._description_.\"\"\"",
        "\"\"\"Usage: tool add <name> [description]\"\"\"",
        "\"\"\"NAME\n    tool\n DESCRIPTION\n    Runs.\"\"\"",
        "\"\"\"The [summary](https://example.com) of it.\"\"\"",
        "# aliases: [description]",
        "DOCUMENTATION = \"\"\"\naliases: [description]\n\"\"\"",
        "TEMPLATE = \"\"\"_summary_\"\"\"",
    ] {
        assert_eq!(find_matches(&TestLinter::with_rules(&[Rule::TemplateResidue]), text), [], "{text}");
    }
}

#[test]
fn mojibake_that_may_be_an_example_has_no_safe_fix() {
    let linter = TestLinter::with_rules(&[Rule::Mojibake]);
    assert_eq!(linter.collect_messages("# Maps cafÃ© to café.\n"), [""; 0]);
    for (text, reason) in [
        ("# Handles cafÃ© too.\nif 'Ã©' in title: pass\n", "a string in the code"),
        ("# Handles `cafÃ©` too.\n", "quoted"),
        ("\"\"\"Handles \"the cafÃ© menu\" too.\"\"\"\n", "quoted"),
        ("# Handles â€™ too.\n", "not part of a word"),
        ("# Old exports have corrupt names like JosÃ©.\n", "may describe"),
    ] {
        let fix = linter.check(text).remove(0).fix.unwrap();
        assert!(fix.get_unsafe_reason().is_some_and(|actual| actual.contains(reason)), "{text}: {fix:?}");
    }
}

#[test]
fn stripped_regex_offers_intact_expressions_and_prefers_the_same_context() {
    let other_module =
        "# Any of [a-z]([a-z]*)? or [a-z]([a-z]*)?\n# The name matches [a-z]([-a-z0-9]*[a-z0-9])? always.\n";
    let linter = TestLinter::with_defaults()
        .with_file("sdk/__init__.py", "")
        .with_file("sdk/disk.py", other_module)
        .with_path("sdk/pool.py");
    let damaged = "\"\"\"The name matches a-z? always.\"\"\"\n";
    assert_eq!(linter.fix(damaged), damaged);
    assert_eq!(linter.fix_unsafe(damaged), damaged.replace("a-z?", "[a-z]([-a-z0-9]*[a-z0-9])?"));
    assert_eq!(linter.check(damaged)[0].alternatives[0].title, "Restore `[a-z]([a-z]*)?`");
    assert_eq!(linter.fix_unsafe("# Is a-z? here.\n"), "# Is [a-z]([a-z]*)? here.\n");
    assert_eq!(linter.check("# Is a-z{0,62} here.\n")[0].fix, None);
}

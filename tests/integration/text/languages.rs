//! Fixes in the files that `--text` selects.

use doclint::linter::FileKind;
use doclint::registry::Rule;
use doclint::settings::Pattern;

use crate::sandbox::Sandbox;
use crate::support::TestLinter;

const MARKER: &str = "5%!o(MISSING)f it";

fn create_linter(path: &str) -> TestLinter {
    let mut linter = TestLinter::with_defaults().with_path(path);
    linter.kind = FileKind::Text;
    linter
}

#[test]
fn documentation_is_repaired_and_code_is_unchanged() {
    for (path, template) in [
        ("a.ts", "/** DOC */\nconst a = `\n// CODE ${1}`, b = /\\/* CODE/; // DOC\n"),
        ("a.tsx", "const a = <p>// CODE{/* DOC */}</p>;\n"),
        ("a.js", "// DOC\nconst a = '/* CODE */';\n//# sourceURL=CODE\n"),
        ("a.go", "package a\n\n// DOC\n//go:generate echo CODE\nconst a = `\n// CODE\n`\n"),
        ("a.go", "package a\n\n// #define A \"CODE\"\nimport \"C\"\n\n/* DOC */\n"),
        ("a_test.go", "package a\n\n// DOC\nfunc Example() {\n\t// Output:\n\t// CODE\n}\n"),
        ("A.cs", "/// <summary>DOC</summary>\nclass A { string a = @\"\n// CODE\"; /* DOC */ }\n"),
        ("A.java", "/**\n * @param a DOC\n */\nclass A { String a = \"\"\"\n// CODE\n\"\"\"; } // DOC\n"),
        (
            "a.json",
            r#"{"description": "DOC", "name": "CODE", "a": [{"description": ["DOC"]}, "CODE"], "CODE": 1}"#,
        ),
        (
            "a.json",
            r#"{"default": {"description": "CODE"}, "properties": {"default": {"description": "DOC"}}}"#,
        ),
        ("a.json", r#"{"properties": {"description": {"const": "CODE", "description": "DOC"}}}"#),
        (
            "a.yaml",
            "description: DOC\nname: CODE\na:\n- description: |\n    \"DOC\"\n- short_description: ['DOC', \"DOC\"]\n",
        ),
        ("a.yml", "description: &text CODE\nname: *text\na: {description: DOC}\n"),
        (
            "a.md",
            "---\nname: CODE\n---\n# DOC\n\n- DOC\n  ```\n  CODE\n  ```\n\n> *DOC*\n\nAnd:\n\n    CODE\n\n| a |\n|---|\n| DOC |\n",
        ),
    ] {
        let code = template.replace("CODE", MARKER);
        let (damaged, expected) = (code.replace("DOC", MARKER), code.replace("DOC", "5% of it"));
        assert_eq!(create_linter(path).fix(&damaged), expected);
        assert_eq!(create_linter(path).fix_unsafe(&damaged), expected);
        assert_eq!(create_linter(path).check(&expected).len(), template.matches("CODE").count());
    }
}

#[test]
fn repair_keeps_escapes_and_comment_leaders() {
    for (path, damaged, expected) in [
        (
            "a.go",
            "package a\n\t// Is 5%!\n\t// (MISSING)Then stops.\n",
            "package a\n\t// Is 5%.\n\t// Then stops.\n",
        ),
        ("a.go", "package a\n// Is 5%!\n// (MISSING)\nvar a int\n", "package a\n// Is 5%.\nvar a int\n"),
        ("a.go", "package a\n// Is 5%!\n// (MISSING)\n// More.\n", "package a\n// Is 5%.\n//\n// More.\n"),
        ("a.ts", "/**\r\n * Is 5%!\r\n * (MISSING)of it.\r\n */", "/**\r\n * Is 5%\r\n * of it.\r\n */"),
        ("a.ts", "/**\n * Is 5%!\n * (MISSING)\n */", "/**\n * Is 5%.\n */"),
        ("A.cs", "/// Is 5%!\n/// (MISSING)\n/// </summary>\n", "/// Is 5%.\n/// </summary>\n"),
        ("A.cs", "/// Is 5%!&lt;(MISSING) 6.\n", "/// Is 5% &lt; 6.\n"),
        ("A.java", "/** Is &#34;5%!&#34;(MISSING) here. */", "/** Is &#34;5%&#34; here. */"),
        ("A.java", "/** Is aâ€‹b cafÃ©. */", "/** Is a\u{200b}b café. */"),
        ("a.json", r#"{"description": "Is 5%!\n(MISSING)"}"#, r#"{"description": "Is 5%.\n"}"#),
        ("a.json", r#"{"description": "Is \"5%!\"(MISSING)."}"#, r#"{"description": "Is \"5%\"."}"#),
        ("a.json", r#"{"description": "Is 5%!\u003c(MISSING) 6."}"#, r#"{"description": "Is 5% \u003c 6."}"#),
        ("a.json", r#"{"description": "The caf\u00c3\u00a9."}"#, r#"{"description": "The café."}"#),
        ("a.yaml", "description: 'Is ''5%!''(MISSING).'", "description: 'Is ''5%''.'"),
        ("a.md", "> Is 5%!\n> (MISSING)of it.\n", "> Is 5%\n> of it.\n"),
    ] {
        assert_eq!(create_linter(path).fix(damaged), expected);
    }
}

#[test]
fn repair_that_would_end_its_region_is_dropped() {
    for (path, damaged) in [
        ("a.ts", "/* Is 5%!(BADWIDTH)%!/(MISSING)2 here. */"),
        ("a.ts", "/* Is *%!(EXTRA int=1)/ here. */"),
        ("a.ts", "/**%!(EXTRA int=1)/ here. */"),
        ("a.js", "// Isâ€¨here.\n"),
        ("A.java", "// At 5%!\\(MISSING)users.\n"),
        ("a.yaml", "description: Is 5%!:(MISSING) here\n"),
    ] {
        assert_eq!(create_linter(path).check(damaged)[0].fix, None, "{damaged}");
    }
}

#[test]
fn replacement_is_escaped_for_the_format() {
    for (path, template, expected) in [
        ("a.json", r#"{"description": "X"}"#, r#"\"a\" <b> */ \\u"#),
        ("A.cs", "/// X\n", r#""a" &lt;b&gt; */ \u"#),
        ("A.java", "/** X */", r#""a" &lt;b&gt; *&#47; &#92;u"#),
    ] {
        let mut linter = create_linter(path);
        let (regex, replacement) = ("X".parse().unwrap(), Some(r#""a" <b> */ \u"#.into()));
        linter.settings.patterns = [Pattern { regex, message: String::new(), replacement }].into();
        assert_eq!(linter.fix(template), template.replace('X', expected));
    }
}

#[test]
fn marker_in_a_markdown_code_span_has_an_unsafe_fix() {
    let damaged = format!("No longer prints `{MARKER}`.\n");
    assert_eq!(create_linter("a.md").fix(&damaged), damaged);
    assert_eq!(create_linter("a.md").fix_unsafe(&damaged), "No longer prints `5% of it`.\n");
}

#[test]
fn file_that_does_not_parse_is_reported_and_unchanged() {
    for (path, template, cause) in [
        ("a.go", "// DOC\nfunc (", "does not parse as Go"),
        ("a.ts", "// DOC\nconst a = `", "does not parse as TypeScript"),
        ("a.json", r#"{"description": "DOC""#, "does not parse as JSON"),
        ("a.yaml", "description: DOC\n- [", "does not parse as YAML"),
        ("a.rb", "# DOC", "files of this type"),
    ] {
        let diagnostic = create_linter(path).check(&template.replace("DOC", MARKER)).remove(0);
        assert_eq!((diagnostic.rule, diagnostic.fix), (Rule::GoFmtArtifact, None));
        assert!(diagnostic.help.unwrap().contains(cause), "{path}");
    }
}

#[test]
fn intact_text_repairs_its_copies_in_other_languages() {
    let templates = [
        ("sdk/pool.py", "def f(size):\n    \"\"\"\n    :param size: Set max_size: URL\n    \"\"\"\n"),
        ("sdk/pool.ts", "/**\n * Set maxSize:\n * URL\n */\n"),
        ("sdk/pool.go", "package a\n\n// Set maxSize: URL\n"),
        ("sdk/Pool.cs", "/// <summary>\n/// Set maxSize: URL\n/// </summary>\n"),
        ("sdk/Pool.java", "/**\n * @return Set maxSize: URL\n * \n */\n"),
        ("sdk/schema.json", r#"{"description": "Set maxSize: URL\n"}"#),
        ("sdk/pool.md", "Set maxSize: URL\n"),
    ];
    let fill = |template: &str, escape: &str| template.replace("URL", &format!("http://a.b/?c=d{escape}e"));
    for (intact_path, intact_template) in templates {
        for (directory, arguments) in [("", ""), ("old/", "--reference old")] {
            let sandbox = Sandbox::new();
            templates.iter().for_each(|(path, template)| sandbox.write(path, fill(template, "%!C(MISSING)")));
            sandbox.write(format!("{directory}{intact_path}"), fill(intact_template, "%7C"));
            sandbox.run(&format!("--fix --text sdk/* {arguments} sdk")).assert_exit_code(0);
            for (path, template) in templates {
                assert_eq!(sandbox.read(path), fill(template, "%7C"), "from {directory}{intact_path}");
            }
        }
    }
}

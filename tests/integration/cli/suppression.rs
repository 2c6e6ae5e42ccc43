//! Suppression comments.

use crate::sandbox::Sandbox;

/// The line and rule of each diagnostic. `$` stands for an artifact, and `IGNORE` for a comment about it.
fn list_reported(text: &str, arguments: &str) -> Vec<String> {
    let text = text.replace('$', "5%!o(MISSING)f");
    let sandbox =
        Sandbox::with_files(&[("a.py", &text.replace("IGNORE", "# doclint: ignore[go-fmt-artifact]"))]);
    let describe = |diagnostic: &serde_json::Value| {
        format!("{} {}", diagnostic["line"], diagnostic["rule"].as_str().unwrap())
    };
    sandbox.collect_diagnostics(arguments).iter().map(describe).collect()
}

#[test]
fn comment_covers_its_definition_or_string_and_no_more() {
    for covered in [
        "def f():  IGNORE\n    '''$'''\n",
        "def f():\n    '''\n    $\n    '''  IGNORE\n",
        "IGNORE\n@cached\ndef f():\n    '''$'''\n",
        "class C:  # noqa: D101  IGNORE -- generated\n    def f(self):\n        '''$'''\n",
        "def f(  IGNORE\n    x,\n):\n    '''$'''\n",
        "x = [\n    '$',  IGNORE\n]\n",
        "x = '$'  # doclint: ignore\n",
    ] {
        let next_line = covered.lines().count() + 2;
        let found = list_reported(&format!("{covered}def g():\n    '''$'''\n"), "");
        assert_eq!(found, [format!("{next_line} go-fmt-artifact")], "{covered}");
    }
}

#[test]
fn ignore_file_covers_only_the_rules_it_names() {
    let text = "'''$ and <no value> too.'''\n# doclint: ignore-file[mojibake, go-fmt-artifact]\n";
    assert_eq!(list_reported(text, ""), ["1 template-residue", "2 unused-suppression"]);
    assert_eq!(list_reported(text, "--ignore mojibake"), ["1 template-residue"]);
}

#[test]
fn comment_at_a_related_location_suppresses_the_diagnostic() {
    let text = "from enum import Enum\nclass Tier(Enum):\n    A = 'A'\n    B = 'B'\n    C = 'C'\n\
                def f(tier: Tier):\n    ''':param tier: Possible values are: `A`, `B`.'''\n";
    assert_eq!(list_reported(text, ""), ["7 stale-enum"]);
    assert_eq!(
        list_reported(&text.replace("(Enum):", "(Enum):  # doclint: ignore[stale-enum]"), ""),
        [""; 0]
    );
}

#[test]
fn directive_in_a_string_is_only_text() {
    assert_eq!(list_reported("'''$ IGNORE'''\n", ""), ["1 go-fmt-artifact"]);
}

#[test]
fn misspelt_directive_hides_nothing_and_is_reported() {
    let sandbox = Sandbox::with_files(&[(
        "a.py",
        "'5%!o(MISSING)'  # doclint: ignore[go-fmt-artefact]\n# doclint: ignorefile[all]",
    )]);
    let messages = sandbox.collect_field("message", "");
    assert!(messages[0].starts_with("Go fmt artifact"));
    assert_eq!(messages[1], "unknown rule \"go-fmt-artefact\"; did you mean \"go-fmt-artifact\"?");
    assert_eq!(messages[2], "unknown directive \"ignorefile\"; did you mean \"ignore-file\"?");
}

#[test]
fn suppressed_diagnostic_is_not_fixed() {
    let text = "'''Uses 5%!o(MISSING)f it.'''  # doclint: ignore[go-fmt-artifact]\n";
    let sandbox = Sandbox::with_files(&[("a.py", text)]);
    sandbox.run("--fix --unsafe-fixes").assert_exit_code(0);
    assert_eq!(sandbox.read("a.py"), text);
}

#[test]
fn add_ignore_puts_each_comment_where_python_allows_one() {
    for expected in [
        "def f():\n    '''Uses $.\n\n    More.\n    '''@\n",
        "x = '$' \\\n    'b'@\n",
        "x = [\n    '$',  # noqa: E501@\n]\n",
        "x = '$' + '''\n'''@",
        "# Uses $ it.@\r\nx = 1\r\n",
    ] {
        let expected = expected.replace('$', "5%!o(MISSING)f");
        let sandbox = Sandbox::with_files(&[("a.py", &expected.replace('@', ""))]);
        sandbox.run("--add-ignore").assert_exit_code(0).assert_stderr_contains("Suppressed 1 diagnostic");
        sandbox.run("--add-ignore --strict").assert_exit_code(0);
        assert_eq!(sandbox.read("a.py"), expected.replace('@', "  # doclint: ignore[go-fmt-artifact]"));
    }
}

#[test]
fn add_ignore_extends_an_existing_comment_and_previews_with_diff() {
    let text = "'''5%!o(MISSING)f <no value>.'''  # doclint: ignore[template-residue] -- reason\n";
    let sandbox = Sandbox::with_files(&[("a.py", text)]);
    sandbox
        .run("--add-ignore --diff")
        .assert_stdout_contains("ignore[go-fmt-artifact, template-residue] -- reason");
    assert_eq!(sandbox.read("a.py"), text);
}

#[test]
fn ignore_private_skips_private_definitions_and_their_members() {
    let text = "def _f():\n    '''$'''\n# $\nclass _C:\n    def m(self):\n        '''$'''\n\
                class D:\n    def __init__(self):\n        '''$'''\n    def __m(self):\n        '''$'''\n";
    assert_eq!(list_reported(text, "--ignore-private"), ["3 go-fmt-artifact", "9 go-fmt-artifact"]);
}

//! `go-fmt-artifact`: each form, where its repair comes from, and when that is safe.

use crate::support::TestLinter;
use doclint::go_fmt::sprintf;
use doclint::linter::FileKind;
use doclint::registry::Rule;

fn create_linter() -> TestLinter {
    TestLinter::with_rules(&[Rule::GoFmtArtifact])
}

fn format_docstring(text: &str) -> String {
    format!("def f():\n    \"\"\"\n    {}\n    \"\"\"\n", text.replace('\n', "\n    "))
}

#[test]
fn context_gives_a_safe_fix() {
    for text in [
        "At most 5%, or none.",
        "At most 5% of the hosts.",
        "At most 5% (default) of them.",
        "At most 5%. Then it stops.",
        "At most 5%.\nThen it stops.",
        "At most 5%\nof the hosts.",
        "From 0.5% to 99.9% inclusive.",
        "The % of hosts that answer.",
        "Logs go to %Y/%m/%d by default.",
        "One of ! @ # $ % ^ & *",
        "A percent sign (%) matches anything.",
        "Use `%` as a wildcard.",
        "Matches LIKE '%name%' only.",
        "Prints %s once.",
        "It appears as `%(NAME)` there.",
        "Defaults to %H:%M%:z here.",
        "Split it 50%/50% or so.",
        "Either 10% / 20 hosts.",
        "利用率は50%以下です。",
    ] {
        let damaged = format_docstring(&sprintf(text));
        assert_ne!(damaged, format_docstring(text));
        assert_eq!(create_linter().fix(&damaged), format_docstring(text));
    }
}

#[test]
fn dropped_digit_or_symbol_gives_an_unsafe_fix() {
    for (text, candidates) in [
        ("See https://example.com/?q=a%2Cb now.", "it was `%2C`, `%3C`, `%5C`, `%7C` or `%20C`"),
        ("See https://example.com/?q=a%3Db now.", "it was `%3D`, `%2D`"),
        ("See https://example.com/tea%20with/milk now.", "it was `%20w`"),
        ("See https://example.com/?q=tea%20drinks now.", "it was `%20d`"),
        ("See the Data page, https://example.com/Big%20Data now.", "it was `%20D`"),
        ("See https://example.com/?q=a%26count=1 now.", "it was `%26c`"),
        ("See https://example.com/?toc=%2fguide now.", "it was `%2f`"),
        ("Any of & % ; is refused.", "it was `% ;`, `% # ;`"),
        ("Prints %[1]d twice.", "it was `%[1]d`"),
    ] {
        let damaged = format_docstring(&sprintf(text));
        let messages = create_linter().collect_messages(&damaged);
        assert!(matches!(&messages[..], [message] if message.contains(candidates)), "{messages:?}");
        assert_eq!(create_linter().fix(&damaged), damaged);
        assert_eq!(create_linter().fix_unsafe(&damaged), format_docstring(text));
    }
}

#[test]
fn a_percent_sign_that_is_no_percentage_has_no_safe_fix() {
    for text in ["Is `10.0.0.1%4/24`.", "Is `10.0.0.1%4`.", "Is fe80::1%2, or none.", "Since 7%3=1 holds."] {
        let damaged = format_docstring(&sprintf(text));
        assert_eq!(create_linter().fix(&damaged), damaged);
    }
}

#[test]
fn hint_of_a_dropped_flag_sign_or_suffix_makes_the_fix_unsafe() {
    for (text, reason) in [
        ("Alarms on the 99%ile latency.", "suffix"),
        ("Holds within 2%+/- of the target.", "sign"),
        ("Holds within 2% +/- 1 of the target.", "sign"),
        ("Grows 5% -> 10 percent.", "sign"),
        ("Uses 5% - the default.", "sign"),
        ("So that `100% - used` is free.", "sign"),
        ("Here free = 100% - used bytes.", "sign"),
        ("Needs a quorum of 50%+1, or it waits.", "sign"),
        ("Takes between 5%-10, inclusive.", "digits"),
        ("Set it to calc(100% - 20px) there.", "digits"),
        ("Use %-10s to left-align the name.", "flag"),
        ("Use %.3s to truncate the name.", "flag"),
        ("Use `%s` or `%10s` here.", "flag"),
        ("The wire format is '%04i-%02i%3s'.", "flag"),
        ("A name is %-23s\nand a size is %9d there.", "flag"),
        ("25%     NaN     1.5", "flag"),
        ("Spaces\nare written as `%20` there.", "digits"),
        ("Prints %+v for a struct.", "flag"),
        ("Use %Y-%-m-%-d for no leading zero.", "flag"),
        ("Computed as id % 100000000 for each shard.", "rest of the text"),
        ("Takes between 5% 100000000 rows.", "rest of the text"),
        ("Samples (at 5% 100000000 rows) a day.", "rest of the text"),
    ] {
        let diagnostics = create_linter().check(&format_docstring(&sprintf(text)));
        assert!(!diagnostics.is_empty(), "{text}");
        for diagnostic in diagnostics {
            let actual = diagnostic.fix.unwrap().get_unsafe_reason();
            assert!(actual.is_some_and(|actual| actual.contains(reason)), "{text}: {actual:?}");
        }
    }
}

#[test]
fn markers_with_composite_types_are_found_and_have_no_safe_fix() {
    for argument in [
        "func()=0x4c21a0",
        "func(string, ...int) (bool, error)=0x4c21a0",
        "chan int=0xc000020120",
        "<-chan struct {}=0xc000020120",
        "chan<- []string=0xc000020120",
        "struct { Name string; Size int }={pool 3}",
        "struct {}={}",
        "map[string]func()=map[]",
        "*struct { Size int }=&{3}",
    ] {
        let damaged = format_docstring(&format!("Has %!d({argument}) items."));
        let diagnostics = create_linter().check(&damaged);
        assert!(
            matches!(&diagnostics[..], [found] if found.span.slice_text(&damaged) == format!("%!d({argument})")),
            "{argument}"
        );
        assert_eq!(create_linter().fix(&damaged), damaged);
    }
    let extra = format_docstring("Has items.%!(EXTRA chan int=0xc000020120, func()=0x4c21a0)");
    assert_eq!(create_linter().fix(&extra), format_docstring("Has items."));
}

#[test]
fn an_encoded_character_lost_nothing() {
    let text = "See https://example.com/#tea%C2%A0time now.";
    assert_eq!(create_linter().fix_unsafe(&format_docstring(&sprintf(text))), format_docstring(text));
}

#[test]
fn the_other_forms_are_found_and_repaired_where_a_value_remains() {
    for (damaged, markers, repaired) in [
        ("Up to 100%!(NOVERB)", 1, "Up to 100%"),
        ("Is 5%!(BADWIDTH)%!1(MISSING) here.", 2, "Is 5%*1 here."),
        ("Prints %!(BADPREC)%!f(MISSING) here.", 2, "Prints %.*f here."),
        ("Up to 5%!!(MISSING)o(MISSING)f it.", 1, "Up to 5% of it."),
        ("The size.%!(EXTRA string=big, int=3)", 1, "The size."),
        ("Holds %!d(string=ten) items.", 1, "Holds ten items."),
        ("Holds %!s(<nil>) items.", 1, "Holds %!s(<nil>) items."),
        ("Is %!s(PANIC=String method: no) here.", 1, "Is %!s(PANIC=String method: no) here."),
    ] {
        assert_eq!(create_linter().check(&format_docstring(damaged)).len(), markers, "{damaged}");
        assert_eq!(create_linter().fix(&format_docstring(damaged)), format_docstring(repaired));
    }
}

#[test]
fn line_with_only_the_rest_of_a_marker_is_removed() {
    assert_eq!(
        create_linter().fix(&format_docstring("At most 5%!\n(MISSING)")),
        format_docstring("At most 5%.")
    );
}

#[test]
fn a_marker_split_across_comments_keeps_both_comments() {
    assert_eq!(create_linter().fix("# At most 5%!\n# (MISSING)of them\n"), "# At most 5%\n# of them\n");
}

#[test]
fn percent_and_exclamation_mark_alone_are_no_artifact() {
    for text in ["Any of ~#%!&-.", "It rose 100%!", "It rose 100%!(see the chart)", "Is 5%!s(maybe=not)."] {
        assert_eq!(create_linter().collect_messages(&format_docstring(text)), [""; 0], "{text}");
    }
}

#[test]
fn a_string_that_the_program_may_use_has_no_safe_fix() {
    let damaged = "LIMIT = 'at most 5%!o(MISSING)f it'\n";
    assert_eq!(create_linter().fix(damaged), damaged);
    assert_eq!(create_linter().fix_unsafe(damaged), "LIMIT = 'at most 5% of it'\n");
}

#[test]
fn a_marker_that_may_be_an_example_has_no_safe_fix() {
    for text in ["Strips the `%!s(MISSING)` that Sprintf leaves.", ">>> render()\n5%!o(MISSING)f it"] {
        assert_eq!(create_linter().check(&format_docstring(text)).len(), 1);
        assert_eq!(create_linter().fix(&format_docstring(text)), format_docstring(text));
    }
}

fn format_class(name: &str, entry: &str, getter: &str) -> String {
    format!(
        r#"@pulumi.input_type
class {name}:
    def __init__(self, link):
        """
        :param str link: {entry}
        """
    @property
    def link(self):
        """
        {getter}
        """
"#
    )
}

#[test]
fn intact_copy_restores_a_digit_and_the_same_class_has_priority() {
    let [hyphen, bracket] = ["%2D", "%5D"].map(|code| format!("See https://example.com/?q=a{code}b."));
    let damaged =
        format_class("A", &sprintf(&hyphen), &hyphen) + &format_class("B", &bracket, &sprintf(&bracket));
    let linter = TestLinter::with_defaults();
    assert!(linter.check(&damaged).iter().all(|diagnostic| diagnostic.rule == Rule::GoFmtArtifact));
    assert_eq!(
        linter.fix(&damaged),
        format_class("A", &hyphen, &hyphen) + &format_class("B", &bracket, &bracket)
    );
}

#[test]
fn intact_copies_that_disagree_give_no_safe_fix() {
    let link = |code: &str| format!("See https://example.com/?q=a{code}b.");
    let text =
        format_class("A", &link("%2D"), &link("%5D")) + &format_class("B", &link("%!D(MISSING)"), "Other.");
    assert_eq!(create_linter().fix(&text), text);
}

#[test]
fn diagnostics_name_their_subject() {
    let damaged = "Up to 5%!o(MISSING)f it.";
    let diagnostics = create_linter().check(&format_class("A", damaged, damaged));
    let subjects: Vec<&str> = diagnostics.iter().map(|diagnostic| diagnostic.subject.as_str()).collect();
    assert_eq!(subjects, ["A.__init__.link", "A.link"]);
}

#[test]
fn file_of_an_unsupported_type_is_reported_and_not_fixed() {
    let mut linter = create_linter().with_path("pool.kt");
    linter.kind = FileKind::Text;
    for text in [
        r#"{"description": "Up to 5%!\n(MISSING)"}"#,
        r#"{"description": "Use \"5%!\"(MISSING) here"}"#,
        "\t// Up to 5%!\n\t// (MISSING)\n",
        "    /// Up to 5%!\n    /// (MISSING)\n",
        "/**\n * Up to 5%!\n * (MISSING)\n */",
        "/// Use &quot;5%!&quot;(MISSING) here",
    ] {
        let diagnostics = linter.check(text);
        assert!(matches!(&diagnostics[..], [diagnostic] if diagnostic.fix.is_none()), "{text}");
    }
}

#[test]
fn a_file_with_a_syntax_error_is_reported_and_not_fixed() {
    let text = format_docstring("Up to 5%!o(MISSING)f it.") + "x = (\n";
    let rules: Vec<Rule> = create_linter().check(&text).iter().map(|diagnostic| diagnostic.rule).collect();
    assert_eq!(rules, [Rule::GoFmtArtifact, Rule::SyntaxError]);
    assert_eq!(create_linter().fix_unsafe(&text), text);
}

//! However a file is saved, it gives the diagnostics of the clean file, and keeps its form through `--fix`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::{REPOSITORY, Sandbox, list_files_under};

/// Every case that is saved plainly, by its path under `fixtures/cases`.
fn read_cases() -> Vec<(String, String)> {
    let directory = Path::new(REPOSITORY).join("fixtures/cases");
    let read = |path: &Path| {
        let text = fs::read_to_string(path).ok().filter(|text| text.is_ascii() && !text.contains('\r'))?;
        Some((path.strip_prefix(&directory).unwrap().to_str().unwrap().into(), text))
    };
    list_files_under(&directory)
        .filter(|path| path.extension() == Some("py".as_ref()))
        .filter_map(|path| read(&path))
        .collect()
}

fn assert_form_is_kept(save: impl Fn(&str) -> String) {
    assert_form_is_kept_in(read_cases(), save);
}

fn assert_form_is_kept_in(cases: Vec<(String, String)>, save: impl Fn(&str) -> String) {
    let (plain, saved) = (Sandbox::new(), Sandbox::new());
    for (path, text) in &cases {
        plain.write(path, text);
        saved.write(path, save(text));
    }
    let diagnostics = |sandbox: &Sandbox| -> Vec<_> {
        let extract_fields =
            |found: &Value| ["path", "line", "rule", "message"].map(|field| found[field].to_string());
        sandbox.collect_diagnostics("--select all").iter().map(extract_fields).collect()
    };
    let (actual, expected) = (diagnostics(&saved), diagnostics(&plain));
    assert_eq!(actual.iter().zip(&expected).find(|(actual, expected)| actual != expected), None);
    assert_eq!(actual.len(), expected.len());
    for sandbox in [&plain, &saved] {
        sandbox.run("--fix --unsafe-fixes").assert_exit_code(1).assert_stderr_contains("Applied");
    }
    for (path, _) in &cases {
        assert_eq!(saved.read(path), save(&plain.read(path)), "{path}");
    }
}

#[test]
fn crlf_line_ends_are_preserved() {
    assert_form_is_kept(|text| text.replace('\n', "\r\n"));
}

#[test]
fn second_bom_is_kept() {
    let sandbox = Sandbox::with_files(&[("a.py", "\u{feff}\u{feff}# Adds 50%!o(MISSING)f the pool.\n")]);
    sandbox.run("--fix").assert_exit_code(0);
    assert_eq!(sandbox.read("a.py"), "\u{feff}\u{feff}# Adds 50% of the pool.\n");
}

#[test]
fn cr_line_ends_are_preserved() {
    assert_form_is_kept(|text| text.replace('\n', "\r"));
}

#[test]
fn mixed_line_ends_are_preserved() {
    assert_form_is_kept(|text| text.replacen('\n', "\r\n", 1).replace("\"\"\"\n", "\"\"\"\r\n"));
}

#[test]
fn byte_order_mark_is_preserved() {
    assert_form_is_kept(|text| format!("\u{feff}{text}"));
}

#[test]
fn missing_final_newline_is_preserved() {
    assert_form_is_kept(|text| text.trim_end().into());
}

#[test]
fn form_feeds_are_preserved() {
    assert_form_is_kept(|text| text.replace("\n\n\n", "\n\x0c\n\n"));
}

#[test]
fn tabs_are_preserved() {
    let indent = |line: &str| {
        let levels = (line.len() - line.trim_start_matches(' ').len()) / 4;
        "\t".repeat(levels) + &line[4 * levels..]
    };
    // YAML forbids tabs, and they cannot express an indentation between two levels.
    let has_whole_levels = |line: &str| (line.len() - line.trim_start_matches(' ').len()).is_multiple_of(4);
    let mut cases = read_cases();
    cases.retain(|(_, text)| !text.contains("DOCUMENTATION") && text.lines().all(has_whole_levels));
    assert_form_is_kept_in(cases, |text| text.split_inclusive('\n').map(indent).collect());
}

#[test]
fn declared_encoding_is_preserved() {
    let words: [(&str, &[u8]); 8] = [
        ("utf-8", "日本".as_bytes()),
        ("latin-1", b"\xe9\x81"),
        ("cp437", b"\x82\xe1"),
        ("IBM850", b"\x82\x9d"),
        ("ISO_8859-15", b"\xa4\xe9"),
        ("ms-kanji", b"\x95\x5c\x8e\xa6"),
        ("cp1252", b"\x80\xe9"),
        ("shift_jis", b"\x95\x5c\x8e\xa6"),
    ];
    for (name, word) in words {
        let file = |rest: &str| [format!("# coding: {name}\n'''").as_bytes(), word, rest.as_bytes()].concat();
        let sandbox = Sandbox::new();
        sandbox.write("données.py", file(" 5%!o(MISSING)f it.'''\n"));
        let diagnostics = sandbox.collect_diagnostics("--select go-fmt-artifact");
        assert_eq!(
            (&diagnostics[0]["path"], &diagnostics[0]["column"]),
            (&"données.py".into(), &8.into()),
            "{name}"
        );
        sandbox.run("--fix").assert_exit_code(0);
        assert_eq!(sandbox.read_bytes("données.py"), file(" 5% of it.'''\n"), "{name}");
    }
}

#[test]
fn undecodable_bytes_are_an_error() {
    for (bytes, cause) in [
        (&b"# coding: ascii\n# caf\xc3\xa9 5%!o(MISSING)f\n"[..], "line 2 is not valid ASCII"),
        (b"x = 1\ny\0 = 2\n", "line 2 contains a NUL byte"),
        (b"# coding: klingon\n", "declares the unsupported encoding \"klingon\""),
        (b"\xff\xfex\0 \0=\0 \x001\0", "line 1 is not valid UTF-8"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.py", bytes);
        sandbox.run("--fix").assert_exit_code(2).assert_stderr_contains(&format!("a.py: {cause}"));
        assert_eq!(sandbox.read_bytes("a.py"), bytes);
    }
}

#[test]
fn coding_comment_declares_nothing_outside_python() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yml", b"# coding: latin-1\ndescription: caf\xe9\n");
    sandbox.run("a.yml").assert_exit_code(2).assert_stderr_contains("a.yml: line 2 is not valid UTF-8");
}

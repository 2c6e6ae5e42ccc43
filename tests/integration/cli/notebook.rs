//! Jupyter notebooks.

use std::path::Path;

use doclint::source::{Edit, SourceFile, Span};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::sandbox::{DAMAGED, Sandbox};

fn create_cell(cell_type: &str, source: &str) -> Value {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    json!({ "cell_type": cell_type, "metadata": {}, "outputs": [{ "text": DAMAGED }], "source": lines })
}

fn format_notebook(cells: &[Value]) -> String {
    format!("{:#}\n", json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 }))
}

fn format_function_notebook(docstring: &str) -> String {
    format_notebook(&[
        create_cell("markdown", DAMAGED),
        create_cell("code", "import os"),
        create_cell("code", &format!("x = 1\ndef f(size):\n    '''{docstring}'''")),
    ])
}

#[test]
fn diagnostic_names_its_cell_and_line() {
    let notebook = format_function_notebook("Uses 5%!o(MISSING)f it.");
    let sandbox = Sandbox::with_files(&[("a.ipynb", &notebook)]);
    let [diagnostic] = &sandbox.collect_diagnostics("")[..] else { panic!("expected one diagnostic") };
    assert_eq!([&diagnostic["cell"], &diagnostic["line"], &diagnostic["column"]], [3, 3, 14]);
    sandbox.run("").assert_stdout_contains("[a.ipynb:cell 3:3:14]");
    sandbox.run("--output-format concise").assert_stdout_contains("a.ipynb:cell 3:3:14: error");
    let json_line = notebook.lines().position(|line| line.contains("Uses 5%")).unwrap() + 1;
    sandbox.run("--output-format github").assert_stdout_contains(&format!("file=a.ipynb,line={json_line},"));
}

#[test]
fn fix_changes_no_other_byte() {
    let save_forms: [fn(String) -> String; 3] = [
        |json| json,
        |json| {
            json.replace('\n', "\r\n")
                .replace('é', "\\u00e9")
                .replace('😀', "\\ud83d\\ude00")
                .replace('/', "\\/")
        },
        |json| json.replace("\\n", "\\r\\n").lines().map(str::trim).collect(),
    ];
    for (old, new) in [
        ("é😀 a/b 5%!o(MISSING)f \"it\" é.", "é😀 a/b 5% of \"it\" é."),
        ("F.\n\n    :param size: X.\n    :param count: Y.\n    ", "F.\n\n    :param size: X.\n    "),
    ] {
        for save in save_forms {
            let sandbox = Sandbox::with_files(&[("a.ipynb", &save(format_function_notebook(old)))]);
            sandbox.run("--fix --unsafe-fixes").assert_exit_code(0);
            assert_eq!(sandbox.read("a.ipynb"), save(format_function_notebook(new)));
        }
    }
}

#[test]
fn ipython_syntax_and_other_languages_are_skipped() {
    let cells = [
        "%matplotlib inline\n!echo it's \\\n  (open\nfiles = !ls 'a\nos.path?\npip install it's",
        "%%bash\necho it's # 5%!o(MISSING)f",
        "%%time\ndef f():\n    '''Uses 5\n    %!o(MISSING)f it.'''",
    ];
    let notebook = format_notebook(&cells.map(|source| create_cell("code", source)));
    let other_language = notebook.replace(
        "\"metadata\": {},\n  \"nb",
        "\"metadata\": {\"language_info\": {\"name\": \"R\"}},\n  \"nb",
    );
    let sandbox =
        Sandbox::with_files(&[("python.ipynb", &notebook), ("r.ipynb", &other_language), ("new.ipynb", "")]);
    let [diagnostic] = &sandbox.collect_diagnostics("")[..] else {
        panic!("{:?}", sandbox.collect_diagnostics(""))
    };
    assert_eq!((&diagnostic["path"], &diagnostic["cell"]), (&"python.ipynb".into(), &3.into()));
}

#[test]
fn add_ignore_and_standard_input_work_on_a_notebook() {
    let notebook = format_function_notebook("Uses 5%!o(MISSING)f it.");
    let sandbox = Sandbox::with_files(&[("a.ipynb", &notebook)]);
    assert_eq!(
        sandbox.pipe(&notebook, "--fix --stdin-filename b.ipynb").stdout,
        format_function_notebook("Uses 5% of it.")
    );
    sandbox.run("--add-ignore").assert_exit_code(0);
    assert_eq!(
        sandbox.read("a.ipynb"),
        notebook.replace("it.'''", "it.'''  # doclint: ignore[go-fmt-artifact]")
    );
}

#[test]
fn invalid_notebook_is_an_error() {
    for json in ["{}", "{\"cells\": [", "[[]]", "{\"cells\": [{\"cell_type\": \"code\", \"source\": 7}]}"] {
        Sandbox::with_files(&[("a.ipynb", json)])
            .run("")
            .assert_exit_code(2)
            .assert_stderr_contains("a.ipynb: not a valid Jupyter notebook");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn edit_of_the_code_is_the_same_edit_of_the_cell(
        parts in prop::array::uniform4("[ab\"\\\\\n\té😀]{0,6}"),
        is_array in any::<bool>(),
    ) {
        let [prefix, old, suffix, new] = &parts;
        let code = format!("x{prefix}{old}{suffix}");
        let cell = if is_array { create_cell("code", &code) } else { json!({ "cell_type": "code", "source": code }) };
        let json = format_notebook(&[cell, create_cell("code", "y")]).replace('😀', "\\ud83d\\ude00");
        let source = SourceFile::decode_notebook(Path::new("a.ipynb"), json.into()).unwrap();
        let edit = Edit::new(Span::new(1 + prefix.len(), 1 + prefix.len() + old.len()), new);
        prop_assert!(source.can_store(&edit));
        let edited = source.apply_edits([&edit]);
        prop_assert_eq!(edited.get_text(), format!("x{prefix}{new}{suffix}\ny\n"));
    }
}

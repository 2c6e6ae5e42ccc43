//! Any text as a notebook, and as the code of one cell.

#![no_main]

use std::path::Path;

use doclint::source::{Edit, SourceFile, Span};
use doclint_fuzz::check_and_fix;

const PATH: &str = "/nonexistent/sample.ipynb";

fn check_notebook(json: &str) {
    let Ok(source) = SourceFile::decode_notebook(Path::new(PATH), json.into()) else { return };
    assert_eq!(source.to_bytes().unwrap(), json.as_bytes());
    let text = source.get_text();
    for offset in [0, text.len() / 3, text.len() / 2].map(|offset| text.floor_char_boundary(offset)) {
        source.find_cell(offset);
        source.find_file_position(offset);
        let edit = Edit::new(Span::new(offset, text.floor_char_boundary(offset + 4)), "é\"\\\n");
        if source.can_store(&edit) {
            // This panics unless the edited JSON is a valid notebook.
            source.apply_edits([&edit]);
        }
    }
    check_and_fix(source);
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    check_notebook(input);
    let lines: Vec<&str> = input.split_inclusive('\n').collect();
    let cells = serde_json::json!([
        { "cell_type": "code", "source": lines },
        { "cell_type": "code", "source": input },
    ]);
    check_notebook(&format!("{:#}", serde_json::json!({ "cells": cells })));
});

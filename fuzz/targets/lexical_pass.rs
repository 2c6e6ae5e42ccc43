//! Any bytes as a file: decoding, the outline, and tree-sitter on each statement.

#![no_main]

use std::path::Path;
use std::sync::Arc;

use doclint::source::SourceFile;
use doclint::syntax::ParsedModule;
use doclint_fuzz::{PATH, check_and_fix};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let decode = || SourceFile::decode_python(Path::new(PATH), bytes.to_vec());
    let Ok(source) = decode() else { return };
    assert!(source.to_bytes().is_none_or(|saved| saved == bytes));
    if let Ok(module) = ParsedModule::parse(Arc::new(source)) {
        for id in 0..module.get_statements().len() {
            module.get_stmt(id);
            module.read_assignment(id);
        }
    }
    check_and_fix(decode().unwrap());
});

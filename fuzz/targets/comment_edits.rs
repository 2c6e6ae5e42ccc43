//! Any text in a comment or a description of each language: fixes leave the code unchanged.

#![no_main]

use std::path::Path;

use doclint::go_fmt::sprintf;
use doclint::linter::FileKind;
use doclint::source::SourceFile;
use doclint_fuzz::check_and_fix_as;

/// The file name, the text around the input, and what follows each line break in it.
const TEMPLATES: [(&str, &str, &str); 9] = [
    ("a.ts", "/**INPUT*/\nconst a = 1;\n", " *"),
    ("a.js", "//INPUT\nconst a = 1;\n", "//"),
    ("a.go", "package a\n\n// INPUT\nvar a = 1\n", "// "),
    ("A.cs", "/// INPUT\nclass A {}\n", "/// "),
    ("A.java", "/** INPUT */\nclass A {}\n", " * "),
    ("a.json", "{\"description\": \"INPUT\", \"a\": 1}", ""),
    ("a.yaml", "description: INPUT\na: 1\n", "  "),
    ("a.yaml", "description: 'INPUT'\na: 1\n", "  "),
    ("a.md", "> INPUT\n", "> "),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    for (name, template, leader) in TEMPLATES {
        for text in [input, &sprintf(input)] {
            let text = template.replace("INPUT", &text.replace('\n', &format!("\n{leader}")));
            check_and_fix_as(
                FileKind::Text,
                SourceFile::from_text(&Path::new("/nonexistent").join(name), text),
            );
        }
    }
});

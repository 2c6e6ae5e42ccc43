//! Any text as a docstring in reStructuredText, raw and not, and in Markdown.

#![no_main]

const FILES: [&str; 2] = [
    r#"
"""See :class:`A`, :class:`B` and :class:`C`."""

def f(size, name):
    """INPUT"""

def g(size, name):
    r"""
    INPUT
    """
"#,
    r#"
"""See [`A`], [`B`] and [`C`]."""

def f(size, name):
    """INPUT"""
"#,
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    for file in FILES {
        doclint_fuzz::check_and_fix_within(file, input);
    }
});

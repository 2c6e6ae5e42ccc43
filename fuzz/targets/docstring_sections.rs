//! Any text as the docstring of a function and of a class.

#![no_main]

const FILE: &str = r#"
def f(size: int, name: str = "a", *rest, flag: bool = False) -> list[int]:
    """INPUT"""
    if size < 0:
        raise ValueError("size is negative")
    return size, name

class Box:
    """INPUT"""

    def __init__(self, size: int = 4, **options):
        self.depth = options.get("depth", 2)
"#;

libfuzzer_sys::fuzz_target!(|input: &str| doclint_fuzz::check_and_fix_within(FILE, input));

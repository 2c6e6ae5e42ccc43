//! Any text as the code of a doctest and of a fenced example.

#![no_main]

const FILE: &str = r#"
class Pool:
    """
>>> pool = Pool(size=1)
>>> INPUT
    """

    def __init__(self, size, *, timeout=None):
        r"""
```python
INPUT
```
        """
"#;

libfuzzer_sys::fuzz_target!(|input: &str| doclint_fuzz::check_and_fix_within(FILE, input));

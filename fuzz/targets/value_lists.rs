//! Any text as a list of values: against an Enum, a Literal, and the other copy.

#![no_main]

const FILE: &str = r#"
class Metal(Enum):
    A = "a"
    B = "b"
    C = "c"
@input_type
class PipeArgs:
    def __init__(self, metal: Metal, size: Literal["a", "b", 1], shape: str):
        """
        :param metal: Valid values: INPUT
        :param shape: Valid values: `a`, `b`, `c`.
        :param size: The size.
        :type size: INPUT
        """
    @property
    def shape(self):
        """Valid values: INPUT"""
"#;

libfuzzer_sys::fuzz_target!(|input: &str| doclint_fuzz::check_and_fix_within(FILE, input));

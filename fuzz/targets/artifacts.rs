//! Any text as documentation: as it is, after Go's fmt, and beside its intact copy.

#![no_main]

use doclint::go_fmt::sprintf;
use doclint_fuzz::check_and_fix_within;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let damaged = sprintf(input);
    check_and_fix_within("'''INPUT'''\n", input);
    check_and_fix_within("# INPUT\n", &damaged.replace('\n', "\n# "));
    check_and_fix_within("x = f'INPUT'\n", &damaged);
    check_and_fix_within("r'''INPUT'''\n", &[input, &damaged].join("'''\n'''"));
});

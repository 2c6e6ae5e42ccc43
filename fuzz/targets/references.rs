//! Any text as the target of each kind of cross-reference, and as a Sphinx source.

#![no_main]

const FILE: &str = r#"
class Pool:
    """Holds :class:`INPUT`, [a link][INPUT], [`INPUT`] and L{INPUT}.

    See Also
    --------
    INPUT
    """

    def acquire_slot(self):
        """INPUT"""
"#;

libfuzzer_sys::fuzz_target!(|input: &str| {
    doclint::docstring::references::collect_directive_objects(input);
    doclint_fuzz::check_and_fix_within(FILE, input);
});

//! Which fixes of an option's fields are safe, and which would write docs that are rejected.

use super::support::{create_module, describe_diagnostics};
use crate::support::TestLinter;

fn create_option(fields: &str, spec: &str) -> String {
    create_module(&format!("  a: {{{fields}}}"), &format!("a=dict({spec})"))
}

#[test]
fn an_unsafe_fix_has_its_reason() {
    let cases = [
        ("type: str, default: x", "", "may apply the documented default"),
        (
            "description: Use V(x)., type: str, default: x",
            "default='y'",
            "mentions a value that the fix removes",
        ),
        (
            "description: Off by default., type: bool, default: no",
            "type='bool', default=True",
            "when the option is omitted",
        ),
        ("description: Read from a file if omitted., type: str", "default='y'", "when the option is omitted"),
        (
            "description: C(y) is slow., type: str, choices: [x, y]",
            "choices=['x']",
            "mentions a value that the fix removes",
        ),
        ("description: Also C(b)., type: str, aliases: [b]", "", "mentions a value that the fix removes"),
        ("description: Optional name., type: str", "required=True", "whether the option is required"),
        ("type: int", "", "no type here"),
    ];
    for (fields, spec, expected) in cases {
        let diagnostics = TestLinter::with_defaults().check(&create_option(fields, spec));
        let reasons: Vec<_> =
            diagnostics.iter().map(|found| found.fix.as_ref().unwrap().get_unsafe_reason()).collect();
        assert!(matches!(reasons[..], [Some(reason)] if reason.contains(expected)), "{fields}: {reasons:?}");
    }
}

#[test]
fn docs_that_validate_modules_rejects_are_never_written() {
    let cases = [
        ("type: str, choices: [x]", "choices=['x', None]"),
        ("type: str, default: x", "default='x', required=True"),
        ("type: str, required: true", "default='x', required=True"),
        ("type: int", "type='int', default='auto'"),
        ("type: dict", "type='dict', default=[]"),
        ("type: int", "type='int', choices=[1, 'auto']"),
        ("type: str", "type='str', elements='str'"),
        ("type: str", "type='string'"),
    ];
    for (fields, spec) in cases {
        let text = create_option(fields, spec);
        assert_ne!(describe_diagnostics(&text), [""; 0], "{spec}");
        assert_eq!(TestLinter::with_defaults().fix_unsafe(&text), text, "{spec}");
    }
}

#[test]
fn a_fix_that_needs_an_unsafe_one_waits_for_it() {
    let cases = [
        ("type: str, default: x", "required=True", "type: str, required: true"),
        ("type: str, default: x", "type='int'", "type: int"),
        ("type: list, elements: str", "type='str'", "type: str"),
    ];
    for (fields, spec, expected) in cases {
        let text = create_option(fields, spec);
        assert_eq!(TestLinter::with_defaults().fix(&text), text, "{spec}");
        assert_eq!(TestLinter::with_defaults().fix_unsafe(&text), create_option(expected, spec));
    }
}

#[test]
fn a_safe_fix_writes_values_of_the_option_s_type() {
    let cases = [
        ("default: 5", "", "default: '5', type: str"),
        ("type: str", "default=5", "type: str, default: '5'"),
        (
            "default: 5, choices: [5, x]",
            "default='5', choices=['5', 'x']",
            "default: '5', choices: ['5', x], type: str",
        ),
        (
            "type: list, elements: int",
            "type='list', elements='int', default='1,2'",
            "type: list, elements: int, default: [1, 2]",
        ),
        ("type: str, choices: [x]", "choices=['x', None, 'y']", "type: str, choices: [x, y]"),
        ("type: int, default: 5", "type='dict', default={}", "type: dict, default: {}"),
        (
            "description: Defaults to y., type: str",
            "default='y'",
            "description: Defaults to y., type: str, default: y",
        ),
    ];
    for (fields, spec, expected) in cases {
        assert_eq!(
            TestLinter::with_defaults().fix(&create_option(fields, spec)),
            create_option(expected, spec)
        );
    }
}

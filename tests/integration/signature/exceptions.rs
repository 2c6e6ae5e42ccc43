//! Raises sections against the `raise` statements.

use doclint::registry::Rule;

use super::{collect_messages, create_definition};
use crate::support::TestLinter;

const PRELUDE: &str = "class Lost(KeyError): ...\ndef look_up(size):\n    raise KeyError(size)\n";

#[test]
fn other_exception_is_reported_only_for_the_same_condition() {
    for (entry, body, expected_count) in [
        (
            "KeyError: If size is negative.",
            "if size < 0:\n    raise ValueError('negative size')\nsend(size)",
            1,
        ),
        ("KeyError: For bad input.", "if size < 0:\n    raise ValueError\nreturn size", 1),
        (
            "KeyError: If the row is absent.",
            "if size < 0:\n    raise ValueError('negative size')\nreturn rows[size]",
            0,
        ),
        ("KeyError: If size is negative.", "if size < 0:\n    raise Lost('negative size')", 0),
        ("LookupError: If size is negative.", "if size < 0:\n    raise IndexError('negative size')", 0),
        (
            "KeyError: If size is negative.",
            "look_up(size)\nif size < 0:\n    raise ValueError('negative size')",
            0,
        ),
        ("KeyError: If size is negative.", "if size < 0:\n    raise other.Failure('negative size')", 0),
        ("KeyError: If size is negative.", "raise TypeError('negative size')", 0),
    ] {
        let text =
            PRELUDE.to_owned() + &create_definition("def f(size)", &format!("Raises:\n    {entry}"), body);
        assert_eq!(collect_messages(&text).len(), expected_count, "{text}");
    }
}

#[test]
fn missing_raises_knows_hierarchies_and_reraises() {
    let linter = TestLinter::with_rules(&[Rule::MissingRaises]);
    for (body, expected) in [
        ("raise Lost", &[][..]),
        ("raise IndexError", &[]),
        ("raise OSError", &["OSError"]),
        ("try:\n    raise FileNotFoundError\nexcept IOError:\n    pass", &[]),
        ("try:\n    send()\nexcept (TypeError, KeyError):\n    log()\n    raise", &["TypeError"]),
        ("try:\n    send()\nexcept OSError as error:\n    raise error", &["OSError"]),
        ("try:\n    raise TypeError\nexcept Exception:\n    log()\n    raise", &["TypeError"]),
    ] {
        let messages = linter.collect_messages(
            &(PRELUDE.to_owned() + &create_definition("def f()", "Raises:\n    LookupError: L.", body)),
        );
        let names: Vec<&str> = messages.iter().filter_map(|message| message.split('`').nth(3)).collect();
        assert_eq!(names, expected, "{body}");
    }
}

//! Cross-references and examples.

mod broken_reference;
mod example_call;
mod example_syntax;
mod example_unresolved_name;

use doclint::registry::Rule;

use crate::support::{TestLinter, format_function};

const POOL_MODULE: &str = r#"
class Resource:
    """A resource.

    Attributes:
        owner: Set by the pool.

    .. method:: on_release()
    """

    def close(self): ...


class Pool(Resource):
    def __init__(self, size=4, *, label=None):
        self.size = size

    def __enter__(self):
        return self

    def __call__(self, count): ...

    def acquire(self, timeout=None): ...

    @classmethod
    def from_url(cls, url): ...

    @property
    def usage(self): ...


class Settings:
    def update_values(self, **values):
        for key, value in values.items():
            setattr(self, key, value)


class Proxy:
    def __getattr__(self, name): ...


def open_pool(host, /, port=80): ...
"#;

/// A linter for `depot/client.py` in a small package.
fn create_linter(rule: Rule) -> TestLinter {
    TestLinter::with_rules(&[rule])
        .with_file("pyproject.toml", "")
        .with_file(
            "depot/__init__.py",
            "from .storage.pool import Pool, Proxy, Settings, open_pool\nfrom ._queue import JobQueue\n",
        )
        .with_file("depot/_queue.py", "class JobQueue: ...\n")
        .with_file("depot/storage/__init__.py", "")
        .with_file("depot/storage/pool.py", POOL_MODULE)
        .with_file("depot/client.py", "")
        .with_path("depot/client.py")
}

/// The text that each diagnostic in the docstring points at.
fn collect_reported_text(linter: &TestLinter, docstring: &str) -> Vec<String> {
    let text = format_function("", docstring);
    linter.check(&text).iter().map(|diagnostic| diagnostic.span.slice_text(&text).to_owned()).collect()
}

#[track_caller]
fn assert_reported(linter: &TestLinter, cases: &[(&str, &str)]) {
    for (docstring, expected) in cases {
        assert_eq!(collect_reported_text(linter, docstring), [*expected], "{docstring}");
    }
}

#[track_caller]
fn assert_clean(linter: &TestLinter, docstrings: &[&str]) {
    for docstring in docstrings {
        assert_eq!(collect_reported_text(linter, docstring), [""; 0], "{docstring}");
    }
}

#[track_caller]
fn assert_unsafe_fixes(linter: &TestLinter, cases: &[(&str, &str)]) {
    for (docstring, expected) in cases {
        let text = format_function("", docstring);
        assert_eq!(linter.fix(&text), text, "the fix is safe");
        assert_eq!(linter.fix_unsafe(&text), format_function("", expected));
    }
}

use doclint::registry::Rule;

use super::{assert_clean, assert_reported, assert_unsafe_fixes, create_linter};
use crate::support::TestLinter;

const API_MODULE: &str = r#"
import enum
from dataclasses import dataclass
from typing import TypedDict, overload
import other
import pydantic
from . import Pool

def accept_format(function):
    def wrapper(*args, **kwargs):
        kwargs.pop("format", None)
        return function(*args, **kwargs)
    return wrapper

@accept_format
def compare(left, right): ...

@other.task
def send(message): ...

def create_pool(name, **options):
    return Pool(**options)

def copy_pool(source, target): ...

def configure(**options):
    other.configure(options)

@dataclass
class Limits:
    minimum: int
    maximum: int = 9

class Point(TypedDict):
    x: int
    y: int

class Block(pydantic.BaseModel):
    text: str = ''

class Message(Block):
    role: str
    def __init__(self, **data):
        super().__init__(**data)

class Color(enum.Enum):
    RED = (1, 2)
    def __init__(self, code, shade): ...

class Bucket:
    @overload
    def __init__(self, name, region=None): ...
    @overload
    def __init__(self, name, args): ...
    def __init__(self, name, *args, **kwargs):
        other.register(kwargs)
        self._initialize(name, *args, **kwargs)
    def _initialize(self, name, region=None, args=None): ...

@overload
def fetch(key, default): ...
def fetch(*args, **kwargs):
    return other.fetch(*args, **kwargs)
"#;

fn create_api_linter() -> TestLinter {
    create_linter(Rule::ExampleCall).with_file("depot/api.py", API_MODULE)
}

#[test]
fn calls_that_do_not_bind_are_reported() {
    assert_reported(
        &create_api_linter(),
        &[
            (">>> depot.Pool(depth=1)", "depth"),
            (">>> depot.Pool(1, 'label')", "'label'"),
            (">>> depot.Pool(1, size=2)", "size"),
            (">>> depot.open_pool(host='a')", "host"),
            (">>> depot.Pool.from_url()\n<Pool>", "from_url()"),
            (">>> pool = depot.Pool()\n>>> print(pool.acquire(1, 2))", "2"),
            (">>> pool = depot.Pool()\n>>> pool(total=2)", "total"),
            (">>> depot.Pool(size=1, ..., depth=2)", "depth"),
            (">>> depot.api.Limits(1, limit=2)", "limit"),
            (">>> depot.api.Bucket('a', zone='b')", "zone"),
            (">>> depot.api.create_pool('a', size=1, depth=2)", "depth"),
            (">>> depot.api.compare(1, 2, strict=True)", "strict"),
            (">>> depot.api.send(mesage='a')", "mesage"),
            (">>> depot.api.fetch(1, defualt=2)", "defualt"),
            ("Usage::\n\n    import depot\n    depot.api.copy_pool(1)", "copy_pool(1)"),
            ("Usage::\n\n    depot.api.fetch(key=1, defualt=2)", "defualt"),
        ],
    );
}

#[test]
fn calls_that_may_bind_are_not_reported() {
    assert_clean(
        &create_api_linter(),
        &[
            ">>> depot.Pool(lambda a, b: a, label=dict(depth=1))",
            ">>> depot.open_pool(...)\n>>> depot.open_pool(*args)\n>>> depot.api.Limits(**limits)",
            ">>> depot.api.Bucket('a', region='b')\n>>> depot.api.Bucket('a', args=1)",
            ">>> depot.api.configure(anything=1)",
            ">>> depot.api.fetch(1, 2, 3, padded=True)",
            ">>> depot.api.Message(role='user')",
            ">>> depot.Pool().usage(anything=1)",
            "Usage::\n\n    depot.api.Limits(maximum=1)",
        ],
    );
}

#[test]
fn each_exemption_applies() {
    assert_clean(
        &create_api_linter(),
        &[
            ">>> depot.api.Color((1, 2))",
            ">>> depot.api.compare(1, 2, format='a')\n>>> depot.api.send(countdown=1)",
            ">>> depot.Pool.acquire(pool, 1)",
            "Formula::\n\n    depot.Pool(a, b, c)",
            ">>> depot.api.Point(x=1)",
            ">>> depot.api.copy_pool(\n...     # the source\n...     target=1)",
            ">>> depot.Pool(depth=1)\nTraceback (most recent call last):\nTypeError: depth",
        ],
    );
}

#[test]
fn fix_writes_a_parameter_that_the_call_does_not_pass() {
    assert_unsafe_fixes(
        &create_api_linter(),
        &[
            (">>> depot.api.create_pool('a', lable='b')", ">>> depot.api.create_pool('a', label='b')"),
            (">>> depot.Pool(1, sizes=2)", ">>> depot.Pool(1, sizes=2)"),
        ],
    );
}

#[test]
fn call_with_no_required_argument_is_a_sketch_unless_it_is_the_subject() {
    let linter = create_api_linter();
    assert_clean(&linter, &[">>> limits = depot.api.Limits()", ">>> depot.api.Limits(maximum=1)"]);
    assert_reported(&linter, &[(">>> limits = depot.api.Limits()\n>>> limits.maximum\n9", "Limits()")]);
    for text in [
        "def load(path):\n    '''>>> data = load()'''\n",
        "class Store:\n    '''>>> data = Store().load()'''\n    def load(self, path): ...\n",
        "class Store:\n    def __init__(self, path):\n        '''>>> store = Store()'''\n",
    ] {
        assert_eq!(linter.check(text).len(), 1, "{text}");
    }
}

#[test]
fn constructor_that_a_decorator_replaces_is_not_checked() {
    let create_text = |attribute: &str| {
        format!(
            "def add_fields(cls):\n    cls.{attribute} = initialize\n    return cls\n\n@add_fields\nclass Query:\n    def __init__(self): ...\n\nclass Term(Query):\n    '''>>> Term('a')'''\n"
        )
    };
    let linter = create_api_linter();
    assert_eq!(linter.collect_messages(&create_text("__init__")), [""; 0]);
    assert_eq!(linter.check(&create_text("__doc__")).len(), 1);
}

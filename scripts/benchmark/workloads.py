"""Synthetic packages whose size, and number of diagnostics, grow with a count."""

from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]

ENUM = 'import enum\nclass Tier#(enum.Enum):\n    LOW = "low"\n    MID = "mid"\n    TOP = "top"\n'
ENUM_USER = 'def run#(tier: Tier#):\n    """:param tier: Possible values are `low`, `mid`."""\n'
DATACLASS = "from dataclasses import dataclass\n@dataclass\nclass Record:\n"
FIELD = "    size#: int = 1\n"


def repeat_text(template: str, count: int) -> str:
    return "".join(template.replace("#", str(index)) for index in range(count))


def repeat_file(path: str, template: str, count: int) -> Files:
    return {path.replace("#", str(index)): template.replace("#", str(index)) for index in range(count)}


def format_entries(count: int) -> str:
    return '    """Run.\n\n    Args:\n' + repeat_text("        size#: Defaults to 2.\n", count) + '    """\n'


def generate_reexports(count: int) -> Files:
    users = repeat_file("pkg/user#.py", "from pkg import Tier#\n" + ENUM_USER, count)
    exports = repeat_text("from .enum# import Tier#\n", count)
    return repeat_file("pkg/enum#.py", ENUM, count) | users | {"pkg/__init__.py": exports}


def generate_star_imports(count: int) -> Files:
    user = {"pkg/user.py": "from . import *\n" + repeat_text(ENUM_USER, count)}
    exports = {"pkg/__init__.py": repeat_text("from .enum# import *\n", count)}
    return repeat_file("pkg/enum#.py", ENUM, count) | user | exports


def generate_wide_base(count: int) -> Files:
    subclass = '@dataclass\nclass Child#(Record):\n    """:param size#: Defaults to 2."""\n    own: int = 0\n'
    return {"a.py": DATACLASS + repeat_text(FIELD, count) + repeat_text(subclass, count)}


def generate_dataclass_fields(count: int) -> Files:
    return {"a.py": DATACLASS + format_entries(count) + repeat_text(FIELD, count)}


def generate_body_defaults(count: int) -> Files:
    header = "def run(\n" + repeat_text("    size#=1,\n", count) + "):\n"
    return {"a.py": header + format_entries(count) + repeat_text("    next# = size# + 1\n", count)}


def generate_decorated(count: int) -> Files:
    decorator = "def register(function):\n" + repeat_text("    local# = 1\n", count) + "    return function\n"
    function = '@register\ndef run#(size):\n    """:param size: One.\n    :param gone: Two."""\n'
    return {"a.py": decorator + repeat_text(function, count)}


def generate_references(count: int) -> Files:
    function = 'def load#():\n    """See :func:`pkg.core.load#` and :func:`pkg.core.loads#`."""\n'
    return {"pkg/__init__.py": "", "pkg/core.py": repeat_text(function, count)}


def generate_examples(count: int) -> Files:
    example = "    >>> from pkg.core import load#, loads#\n    >>> load#(sise=#)\n    >>> load#(1 2)\n"
    function = 'def load#(size):\n    """Load.\n\n' + example + '    """\n'
    return {"pkg/__init__.py": "", "pkg/core.py": repeat_text(function, count)}


def generate_long_example(count: int) -> Files:
    lines = repeat_text("    >>> store# = Store(size=#)\n    >>> store#.opem()\n", count)
    members = "    def __init__(self, size): ...\n    def open(self): ...\n"
    return {"pkg/__init__.py": 'class Store:\n    """A store.\n\n' + lines + '    """\n' + members}


def generate_markup(count: int) -> Files:
    paragraphs = repeat_text("See :class: `Row#` and ``size#` here.\n\n", count)
    return {"a.py": '"""Uses :mod:`os`.\n\n' + paragraphs + '"""\n'}


def generate_artifacts(count: int) -> Files:
    return {"a.py": repeat_text('def run#():\n    """Takes #%!o(MISSING)f it."""\n', count)}


WORKLOADS: dict[str, Callable[[int], Files]] = {
    "Re-exported Enums": generate_reexports,
    "Star imports": generate_star_imports,
    "Subclasses of a wide dataclass": generate_wide_base,
    "Fields of one dataclass": generate_dataclass_fields,
    "Defaults of one function": generate_body_defaults,
    "Uses of a long decorator": generate_decorated,
    "Broken references": generate_references,
    "Broken examples": generate_examples,
    "Lines of one example": generate_long_example,
    "Broken markup in one docstring": generate_markup,
    "Go fmt artifacts": generate_artifacts,
}


def write_files(directory: Path, files: Files) -> Path:
    for relative_path, text in files.items():
        (directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
        (directory / relative_path).write_text(text, encoding="utf-8")
    return directory

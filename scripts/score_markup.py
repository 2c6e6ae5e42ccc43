#!/usr/bin/env python3
"""Compare the markup rules with docutils, on packages with reStructuredText docstrings.

usage: score_markup.py DOCLINT PACKAGE_DIRECTORY... [-v]

Each docstring is converted by napoleon and parsed by docutils; no package is imported. Recall is the
share of docstrings with a docutils warning of a checked kind in which doclint reports something.

Each safe fix must remove a warning, produce a markup node or a numpydoc section, or remove a stray
backtick or a damaged escape: alone or, where one defect hides another, after the docstring's other safe
fixes. Together they must add no warning. The exit code is 1 if a fix fails. `-v` lists missed docstrings.
"""

import ast
import io
import itertools
import json
import re
import subprocess
import sys
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles
from numpydoc.docscrape import NumpyDocString  # type: ignore[import-untyped]
from sphinx.ext.napoleon import Config
from sphinx.ext.napoleon.docstring import GoogleDocstring, NumpyDocstring
from sphinx.util.docstrings import prepare_docstring

RULES = "malformed-markup,malformed-section,unintended-escape"
KIND_BY_WARNING = {
    "Inline literal start-string": "backticks",
    "Inline interpreted text or phrase reference start-string": "backticks",
    "Mismatch: both interpreted text role": "backticks",
    "Multiple roles in interpreted text": "backticks",
    "Explicit markup ends without a blank line": "blank line",
    "Bullet list ends without a blank line": "blank line",
    "Enumerated list ends without a blank line": "blank line",
    "Literal block ends without a blank line": "blank line",
    "Field list ends without a blank line": "field",
    "Literal block expected": "directive",
    "Content block expected": "directive",
    'Error in "code': "directive",
    "malformed hyperlink target": "link",
    "Title underline too short": "underline",
}
# Other unexpected indentation is wrapped prose, which is no kind that the rules check.
BLOCK_START = re.compile(r"\s*([-*+] |\d+[.)] |#\. |>>>|\.\. |:\w[^:`]*:( |$))")
PROSE_DIRECTIVES = {
    *("versionadded", "versionchanged", "versionremoved", "deprecated", "seealso", "todo"),
    *("attribute", "method", "function", "data"),
}
DOCUTILS_DIRECTIVES = {
    *("note", "warning", "attention", "caution", "danger", "error", "hint", "important", "tip"),
    *("admonition", "rubric", "topic"),
}
CODE_OPTIONS = ("linenos", "lineno-start", "emphasize-lines", "caption", "name", "class", "dedent", "force")
VALID_FIELD = re.compile(r"(param|type|keyword|ivar|raises?) [^:]+|returns?|rtype|yields?")
MARKUP_NODES = (
    *(
        nodes.inline,
        nodes.literal,
        nodes.title_reference,
        nodes.reference,
        nodes.strong,
        nodes.emphasis,
        nodes.target,
    ),
    *(nodes.container, nodes.Admonition, nodes.rubric, nodes.field, nodes.citation, nodes.footnote),
    *(
        nodes.list_item,
        nodes.doctest_block,
        nodes.literal_block,
        nodes.citation_reference,
        nodes.footnote_reference,
    ),
)
DAMAGED_ESCAPE = re.compile(r"[\x00-\x1f]|\\\\[A-Za-z]")
NAPOLEON_CONFIG: Any = Config()
PARSER_SETTINGS = frontend.get_default_settings(rst.Parser)
PARSER_SETTINGS.report_level = PARSER_SETTINGS.halt_level = 5
find_docutils_directive = directives.directive

Diagnostic = dict[str, Any]
Fix = dict[str, Any]


@dataclass(frozen=True)
class Rendering:
    """What docutils makes of one docstring. `warnings` holds the kind, the message and the source line."""

    warnings: list[tuple[str | None, str, str]]
    node_counts: Counter[str]
    backtick_count: int


class OpaqueDirective(rst.Directive):
    """Stands in for a directive of Sphinx or an extension whose content is not reStructuredText."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.container()]


class CodeDirective(OpaqueDirective):
    """Stands in for Sphinx's `code-block`, which takes a language, options and code."""

    optional_arguments = 1
    option_spec = dict.fromkeys(CODE_OPTIONS, directives.unchanged)

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        return [nodes.literal_block()]


class ProseDirective(rst.Directive):
    """Stands in for a directive of Sphinx that has an argument and then prose."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        container = nodes.container()
        for argument in self.arguments:
            container += self.state.inline_text(argument, self.lineno)[0]
        self.state.nested_parse(self.content, self.content_offset, container)
        return [container]


def find_directive(name: str, language: Any, document: nodes.document) -> Any:
    if name.lower() in DOCUTILS_DIRECTIVES:
        return find_docutils_directive(name, language, document)
    if name in ("code", "code-block", "sourcecode"):
        return CodeDirective, []
    return ProseDirective if name in PROSE_DIRECTIVES else OpaqueDirective, []


def find_role(name: str, *_: object) -> Any:
    node_class = nodes.inline if name else nodes.title_reference
    return lambda _name, source, text, *_: ([node_class(source, text)], []), []


def classify_warning(message: str, line: str) -> str | None:
    if message.startswith("Unexpected indentation"):
        return "blank line" if BLOCK_START.match(line) else None
    return next((kind for prefix, kind in KIND_BY_WARNING.items() if message.startswith(prefix)), None)


def render_docstring(docstring: str) -> Rendering:
    lines = NumpyDocstring(prepare_docstring(docstring), NAPOLEON_CONFIG).lines()
    lines = GoogleDocstring(lines, NAPOLEON_CONFIG).lines()
    document = utils.new_document("docstring", PARSER_SETTINGS)
    messages: list[nodes.system_message] = []
    document.reporter.attach_observer(messages.append)
    with (
        mock.patch.object(directives, "directive", find_directive),
        mock.patch.object(roles, "role", find_role),
    ):
        rst.Parser().parse("\n".join(lines), document)
    found = []
    for message in messages:
        if message["level"] >= utils.Reporter.WARNING_LEVEL:
            text = message[0].astext().partition("\n")[0]
            line = lines[min(message.get("line") or 1, len(lines)) - 1]
            found.append((classify_warning(text, line), text, line))
    markup_nodes = document.findall(lambda node: isinstance(node, MARKUP_NODES))
    node_counts = Counter(type(node).__name__ for node in markup_nodes)
    node_counts["URL"] = sum("refuri" in node for node in document.findall(nodes.reference))
    field_names = document.findall(nodes.field_name)
    node_counts.update(
        name.astext().split()[0] for name in field_names if VALID_FIELD.fullmatch(name.astext())
    )
    return Rendering(found, node_counts, document.astext().count("`"))


def iter_docstrings(source: str) -> Iterator[tuple[ast.Expr, str]]:
    """The docstrings of the module, its classes and functions, and of documented assignments."""
    for node in ast.walk(ast.parse(source)):
        body = getattr(node, "body", None)
        if not isinstance(body, list):
            continue
        for previous, statement in zip([node, *body], body, strict=False):
            is_owner = isinstance(previous, ast.Assign | ast.AnnAssign) or (
                previous is node
                and isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
            )
            match statement:
                case ast.Expr(ast.Constant(str(value))) if is_owner:
                    yield statement, value


def apply_fixes(source: str, fixes: list[Fix]) -> str:
    """Applies the edits from the last to the first, and skips one that overlaps another."""
    line_starts = [0, *itertools.accumulate(map(len, io.StringIO(source)))]
    edits = [edit for fix in fixes for edit in fix["edits"]]
    limit = len(source)
    for edit in sorted(edits, key=lambda edit: (edit["line"], edit["column"]), reverse=True):
        start = line_starts[edit["line"] - 1] + edit["column"] - 1
        end = line_starts[edit["end_line"] - 1] + edit["end_column"] - 1
        if end <= limit:
            source = source[:start] + edit["content"].replace("\r\n", "\n") + source[end:]
            limit = start
    return source


class LenientNumpyDocString(NumpyDocString):  # type: ignore[misc]
    """Collects the section titles that numpydoc recognizes, and does not parse the sections."""

    def _parse(self) -> None:
        self._parse_summary()
        self.titles = {title for title, _ in self._read_sections()}


def collect_numpydoc_titles(docstring: str) -> set[str]:
    return set(LenientNumpyDocString("\n".join(prepare_docstring(docstring))).titles)


def is_improvement(old_docstring: str, new_docstring: str) -> bool:
    old, new = render_docstring(old_docstring), render_docstring(new_docstring)
    return bool(
        len(new.warnings) < len(old.warnings)
        or new.node_counts - old.node_counts
        or new.backtick_count < old.backtick_count
        or collect_numpydoc_titles(new_docstring) - collect_numpydoc_titles(old_docstring)
        or count_damaged_escapes(new_docstring) < count_damaged_escapes(old_docstring)
        and new_docstring.count("\\") != old_docstring.count("\\")
    )


def count_damaged_escapes(docstring: str) -> int:
    return len(DAMAGED_ESCAPE.findall(docstring))


def find_fix_failure(source: str, docstring_index: int, fix: Fix, safe_fixes: list[Fix]) -> str | None:
    def get_docstring(fixes: list[Fix]) -> str:
        return list(iter_docstrings(apply_fixes(source, fixes)))[docstring_index][1]

    def count_warnings(docstring: str) -> Counter[str]:
        return Counter(message for _, message, _ in render_docstring(docstring).warnings)

    original, fixed_alone, fixed_fully = get_docstring([]), get_docstring([fix]), get_docstring(safe_fixes)
    fixed_otherwise = get_docstring([other for other in safe_fixes if other is not fix])
    added = count_warnings(fixed_fully) - count_warnings(original)
    if added:
        return f"adds the warning {next(iter(added))!r}"
    if is_improvement(original, fixed_alone) or is_improvement(fixed_otherwise, fixed_fully):
        return None
    return "removes no warning and produces no node"


def collect_diagnostics(doclint: str, directory: Path) -> dict[Path, list[Diagnostic]]:
    command = [doclint, "--isolated", "--select", RULES, "--output-format", "json", "."]
    result = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    diagnostics_by_path = defaultdict(list)
    for diagnostic in json.loads(result.stdout):
        diagnostics_by_path[directory / diagnostic["path"]].append(diagnostic)
    return diagnostics_by_path


def score_file(path: Path, diagnostics: list[Diagnostic], is_verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    try:
        with tokenize.open(path) as file:
            source = file.read()
        docstrings = list(iter_docstrings(source))
    except (SyntaxError, UnicodeDecodeError):
        return Counter({"unparsed files": 1})
    for index, (statement, docstring) in enumerate(docstrings):
        reported = [
            item for item in diagnostics if statement.lineno <= item["line"] <= (statement.end_lineno or 0)
        ]
        all_warnings = render_docstring(docstring).warnings
        checked_warnings = [warning for warning in all_warnings if warning[0]]
        counts["docstrings"] += 1
        for label, found in (("checked kinds", checked_warnings), ("any kind", all_warnings)):
            counts[f"warned, {label}"] += bool(found)
            counts[f"reported, {label}"] += bool(found and reported)
        if is_verbose and checked_warnings and not reported:
            print(
                f"{path}:{statement.lineno}: missed: {checked_warnings[0][1]} | {checked_warnings[0][2].strip()}"
            )
        fixable = [item for item in reported if item["fix"] and item["fix"]["applicability"] == "safe"]
        counts["safe fixes"] += len(fixable)
        for diagnostic in fixable:
            if failure := find_fix_failure(
                source, index, diagnostic["fix"], [item["fix"] for item in fixable]
            ):
                counts["failed fixes"] += 1
                print(f"{path}:{diagnostic['line']}: the fix {failure}: {diagnostic['message']}")
    return counts


def format_counts(name: str, counts: Counter[str]) -> str:
    return (
        f"{name}: {counts['docstrings']} docstrings; reported {counts['reported, checked kinds']} of"
        f" {counts['warned, checked kinds']} with a warning of a checked kind, {counts['reported, any kind']} of"
        f" {counts['warned, any kind']} with any warning; {counts['failed fixes']} of {counts['safe fixes']}"
        f" safe fixes failed; {counts['unparsed files']} files not parsed"
    )


def main(arguments: list[str]) -> int:
    is_verbose = "-v" in arguments
    doclint, *directories = (Path(argument).resolve() for argument in arguments if argument != "-v")
    warnings.simplefilter("ignore")
    totals: Counter[str] = Counter()
    for directory in directories:
        diagnostics_by_path = collect_diagnostics(str(doclint), directory)
        counts: Counter[str] = Counter()
        for path in sorted(directory.rglob("*.py")):
            counts += score_file(path, diagnostics_by_path[path], is_verbose)
        print(format_counts(directory.name, counts), flush=True)
        totals += counts
    print(format_counts("total", totals))
    return 1 if totals["failed fixes"] else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1:]))

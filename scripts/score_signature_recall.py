#!/usr/bin/env python3
"""Mutate code without updating its docstrings, and count what doclint, ruff and pydoclint report.

usage: score_signature_recall.py DOCLINT PACKAGE_DIRECTORY... [-v] [--no-peers]

ruff and pydoclint come from PATH; `--no-peers` skips them. Mutations are chosen with CPython's parser and loose patterns that
share nothing with doclint. A tool finds a mutation if it reports something on that definition that it
did not report before. `-v` lists what doclint misses.
"""

import ast
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

MUTATIONS_PER_PACKAGE = 100
PLAIN_DECORATORS = {"staticmethod", "classmethod", "abstractmethod", "abc.abstractmethod"}
ENTRY_PATTERNS = {
    "sphinx": r"^(?P<indent> *):(?:param|keyword|arg) (?:[^:\n]+ )?{name}:",
    "numpy": r"^ *Parameters\n *---+\n(?:(?! *---).*\n)*?(?P<indent> *){name} ?:",
    "google": r"^( *)(?:Args|Arguments):\n(?:(?:\1 .*)?\n)*?(?P<indent>\1 {{2,4}}){name}(?: \(.*\))?:",
}

Function = ast.FunctionDef | ast.AsyncFunctionDef
Report = tuple[Path, int, str]


@dataclass(frozen=True)
class Edit:
    """Bytes of one line, so that line numbers stay."""

    line: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Parameter:
    """A documented parameter."""

    function: Function
    node: ast.arg
    default: ast.expr | None
    entry: str
    style: str


@dataclass(frozen=True)
class Mutation:
    path: Path
    name: str
    style: str
    is_closed: bool
    lines: frozenset[int]
    edits: list[Edit]


def replace_node(node: ast.expr, text: str) -> Edit:
    return Edit(node.lineno, node.col_offset, node.end_col_offset or 0, text)


def rename_parameter(parameter: Parameter) -> list[Edit]:
    """A new name that looks nothing like the old one."""
    node, new = parameter.node, "mutated_name"
    names = (use for use in ast.walk(parameter.function) if isinstance(use, ast.Name) and use.id == node.arg)
    # Before Python 3.12, positions inside f-strings are unreliable.
    strings = (item for item in ast.walk(parameter.function) if isinstance(item, ast.JoinedStr))
    in_strings = {inner for string in strings for inner in ast.walk(string)}
    uses = [replace_node(use, new) for use in names if use not in in_strings]
    return [Edit(node.lineno, node.col_offset, node.col_offset + len(node.arg.encode()), new), *uses]


def flip_default(parameter: Parameter) -> list[Edit]:
    """Another value, where the entry has the old one within three words of "default"."""
    match parameter.default:
        case ast.Constant(value=bool() as value) as node:
            new: object = not value
        case ast.Constant(value=int() | float() as value) as node:
            new = value + 7
        case ast.Constant(value=str() as value) as node if value.isidentifier():
            new = "mutated"
        case _:
            return []
    old = rf"(?<![\w.]){re.escape(str(value))}(?!\w|\.\d)"
    statement_pattern = rf"\bdefaults?\W+(\w+\W+){{0,2}}{old}|{old}\W+(\w+\W+)?default\b"
    is_documented = re.search(statement_pattern, parameter.entry, re.IGNORECASE)
    return [replace_node(node, repr(new))] if is_documented and node.lineno == node.end_lineno else []


def change_literal(parameter: Parameter) -> list[Edit]:
    """Another last value in a Literal of two or more strings, all of which the entry names."""
    for node in ast.walk(parameter.node):
        match node:
            case ast.Subscript(slice=ast.Tuple(elts=items)) if ast.unparse(node.value).endswith("Literal"):
                values = [item.value for item in items if isinstance(item, ast.Constant)]
                patterns = [rf"\b{re.escape(value)}\b" for value in values if isinstance(value, str)]
                if len(patterns) == len(items) and all(re.search(item, parameter.entry) for item in patterns):
                    return [replace_node(items[-1], '"mutated"')]
    return []


KINDS: dict[str, Callable[[Parameter], list[Edit]]] = {
    "renamed parameter": rename_parameter,
    "flipped default": flip_default,
    "changed Literal": change_literal,
}


def iter_documented_parameters(function: Function, docstring: str) -> Iterator[Parameter]:
    arguments = function.args
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    for node, default in zip(
        positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True
    ):
        for style, pattern in ENTRY_PATTERNS.items():
            found = re.search(pattern.format(name=node.arg), docstring, re.MULTILINE)
            if found and node.arg not in {"self", "cls"}:
                rest = docstring[found.start("indent") :]
                entry = re.split(rf"\n(?!{found['indent']} |\n)", rest, maxsplit=1)[0]
                yield Parameter(function, node, default, entry, style)
                break


def iter_documented_functions(tree: ast.Module) -> Iterator[tuple[Function, Function | ast.ClassDef]]:
    """Each function with the definition that documents it: itself, or the class of an `__init__`."""
    for node in ast.walk(tree):
        if isinstance(node, Function | ast.ClassDef) and ast.get_docstring(node):
            if isinstance(node, Function):
                yield node, node
                continue
            inits = [item for item in node.body if isinstance(item, Function) and item.name == "__init__"]
            yield from ((init, node) for init in inits[-1:] if not ast.get_docstring(init))


def collect_mutations(directory: Path, generator: random.Random) -> dict[str, list[Mutation]]:
    """At most one mutation of each kind per definition."""
    mutations: dict[str, list[Mutation]] = {kind: [] for kind in KINDS}
    for path in sorted(directory.rglob("*.py")):
        try:
            tree = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
        for function, owner in iter_documented_functions(tree):
            parameters = list(iter_documented_parameters(function, ast.get_docstring(owner) or ""))
            generator.shuffle(parameters)
            decorators = {ast.unparse(item) for item in function.decorator_list + owner.decorator_list}
            is_closed = not (function.args.kwarg or function.args.vararg) and decorators <= PLAIN_DECORATORS
            spans = ((item.lineno, item.body[0].end_lineno or 0) for item in (function, owner))
            lines = frozenset(line for first, last in spans for line in range(first, last + 1))
            for kind, make_edits in KINDS.items():
                for parameter in parameters:
                    if edits := make_edits(parameter):
                        mutations[kind].append(
                            Mutation(path, parameter.node.arg, parameter.style, is_closed, lines, edits)
                        )
                        break
    return mutations


def apply_edits(source: bytes, edits: set[Edit]) -> bytes:
    lines = source.splitlines(keepends=True)
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        line = lines[edit.line - 1]
        lines[edit.line - 1] = line[: edit.start] + edit.text.encode() + line[edit.end :]
    return b"".join(lines)


def run_command(command: list[str], paths: list[Path]) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*command, *map(str, paths)], capture_output=True, text=True, check=False)


def collect_reports(doclint: str, paths: list[Path], style: str) -> dict[str, set[Report]]:
    """doclint runs with its defaults; the peers get every check that could see a mutation."""
    own_output = json.loads(run_command([doclint, "--isolated", "--output-format", "json"], paths).stdout)
    own_reports = {(Path(item["path"]).resolve(), item["line"], item["message"]) for item in own_output}
    if "--no-peers" in sys.argv:
        return {"doclint": own_reports}
    ruff = ["ruff", "check", "--no-cache", "--isolated", "--preview", "--select", "DOC,D417"]
    ruff_output = json.loads(run_command([*ruff, "--output-format", "json"], paths).stdout)
    pydoclint = ["pydoclint", "--quiet", "--style", style, "--allow-init-docstring", "True"]
    pydoclint += ["--show-filenames-in-every-violation-message", "True"]
    pydoclint += ["--check-arg-defaults", str(style != "sphinx")]
    lines = re.findall(r"^(\S+):(\d+): (DOC.*)", run_command(pydoclint, paths).stderr, re.MULTILINE)
    return {
        "doclint": own_reports,
        "ruff": {(Path(item["filename"]), item["location"]["row"], item["message"]) for item in ruff_output},
        "pydoclint": {(Path(path).resolve(), int(line), message) for path, line, message in lines},
    }


def iter_detections(doclint: str, mutations: list[Mutation]) -> Iterator[tuple[Mutation, list[str]]]:
    """Each mutation with the tools that find it. The files are restored afterwards."""
    originals = {mutation.path: mutation.path.read_bytes() for mutation in mutations}
    [(style, _)] = Counter(mutation.style for mutation in mutations).most_common(1)
    before = collect_reports(doclint, list(originals), style)
    for path, source in originals.items():
        path.write_bytes(
            apply_edits(source, {edit for item in mutations if item.path == path for edit in item.edits})
        )
    after = collect_reports(doclint, list(originals), style)
    for path, source in originals.items():
        path.write_bytes(source)
    new_reports = {tool: {report[:2] for report in after[tool] - before[tool]} for tool in after}
    for mutation in mutations:
        locations = {(mutation.path, line) for line in mutation.lines}
        yield mutation, [tool for tool, new in new_reports.items() if new & locations]


def main() -> None:
    arguments = [argument for argument in sys.argv[1:] if argument not in {"-v", "--no-peers"}]
    if len(arguments) < 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    doclint, *directories = arguments
    rows = {(kind, is_closed): Counter[str]() for is_closed in (True, False) for kind in KINDS}
    for directory in directories:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(directory, Path(scratch, "package"))).resolve()
            generator = random.Random(0)
            for kind, mutations in collect_mutations(copy, generator).items():
                sample = generator.sample(mutations, min(len(mutations), MUTATIONS_PER_PACKAGE))
                for mutation, tools in iter_detections(doclint, sample) if sample else []:
                    rows[kind, mutation.is_closed].update(["mutations", *tools])
                    if "-v" in sys.argv and "doclint" not in tools:
                        location = f"{directory / mutation.path.relative_to(copy)}:{min(mutation.lines)}"
                        print(
                            kind,
                            "closed" if mutation.is_closed else "open",
                            location,
                            mutation.name,
                            sep="\t",
                        )
    tools = ["doclint"] if "--no-peers" in sys.argv else ["doclint", "ruff", "pydoclint"]
    print("| mutation | signature | mutations |", " | ".join(tools), "|")
    print("|---" * (3 + len(tools)) + "|")
    for (kind, is_closed), row in rows.items():
        shares = (f"{row[tool] / max(row['mutations'], 1):.1%}" for tool in tools)
        print("", kind, "closed" if is_closed else "open", row["mutations"], *shares, "", sep=" | ")


if __name__ == "__main__":
    main()

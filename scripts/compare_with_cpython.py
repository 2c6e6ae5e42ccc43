#!/usr/bin/env python3
"""Compare the definitions, parameters and docstrings that doclint extracts with CPython's `ast`.

usage: compare_with_cpython.py DIRECTORY...

Files that this Python cannot parse are passed over, so run it with the newest Python at hand.
"""

import ast
import json
import re
import subprocess
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

Definition = dict[str, object]

# doclint keeps `\N{...}` and escaped surrogates as they are source_text.
KEPT_ESCAPE = re.compile(r"\\N\{[^}]+\}|\\u[dD][89a-fA-F]\w\w")


def get_docstring(statements: list[ast.stmt]) -> str | None:
    match statements:
        case [ast.Expr(value=ast.Constant(value=str(text))), *_]:
            return text
    return None


def list_parameters(arguments: ast.arguments) -> list[list[object]]:
    positional = [(arg, "PositionalOnly") for arg in arguments.posonlyargs]
    positional += [(arg, "Positional") for arg in arguments.args]
    required = len(positional) - len(arguments.defaults)
    found = [(arg, kind, index >= required) for index, (arg, kind) in enumerate(positional)]
    found += [(arguments.vararg, "VarPositional", False)] if arguments.vararg else []
    keywords = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    found += [(arg, "KeywordOnly", default is not None) for arg, default in keywords]
    found += [(arguments.kwarg, "VarKeyword", False)] if arguments.kwarg else []
    return [[arg.arg, kind, arg.annotation is not None, has_default] for arg, kind, has_default in found]


def create_definition(
    kind: str, name: str, line: int | None, parameters: object, docstring: str | None
) -> Definition:
    return {"kind": kind, "name": name, "line": line, "parameters": parameters, "docstring": docstring}


def iter_blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for _, value in ast.iter_fields(node):
        if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
            yield value
        elif isinstance(value, list):
            for clause in value:
                if isinstance(clause, ast.ExceptHandler | ast.match_case):
                    yield clause.body


def iter_definitions(block: list[ast.stmt], prefix: str) -> Iterator[Definition]:
    for index, node in enumerate(block):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                kind, args = (
                    ("Class", [])
                    if isinstance(node, ast.ClassDef)
                    else ("Function", list_parameters(node.args))
                )
                yield create_definition(kind, prefix + node.name, node.lineno, args, get_docstring(node.body))
                yield from iter_definitions(node.body, f"{prefix}{node.name}.")
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                docstring = get_docstring(block[index + 1 : index + 2])
                if docstring is not None and re.fullmatch(r"[\w.]+", source_text := ast.unparse(target)):
                    yield create_definition(
                        "Attribute", prefix + source_text.split(".")[-1], node.lineno, None, docstring
                    )
            case _:
                for inner in iter_blocks(node):
                    yield from iter_definitions(inner, prefix)


def normalize_definition(found: Definition | None) -> object:
    """CPython normalises identifiers, and decodes every escape."""
    if found is None or "error" in found:
        return found
    docstring = found["docstring"]
    if isinstance(docstring, str):
        docstring = KEPT_ESCAPE.sub(decode_escape, docstring)
    return unicodedata.normalize("NFKC", str(sorted({**found, "docstring": None}.items()))), docstring


def decode_escape(escape: re.Match[str]) -> str:
    try:
        return escape[0].encode().decode("unicode_escape")
    except UnicodeDecodeError:
        return escape[0]


def compare_directory(directory: Path) -> int:
    paths = [
        path for path in sorted(directory.rglob("*.py*")) if path.suffix in {".py", ".pyi"} and path.is_file()
    ]
    command = ["cargo", "run", "--quiet", "--example", "definitions"]
    names = "".join(f"{path.resolve()}\n" for path in paths).encode()
    output = subprocess.run(
        command, input=names, stdout=subprocess.PIPE, cwd=Path(__file__).parent, check=True
    )
    files = total = differences = 0
    for path, line in zip(paths, output.stdout.splitlines(), strict=True):
        try:
            body = ast.parse(path.read_bytes()).body
        except (SyntaxError, ValueError):
            continue
        expected = [
            create_definition("Module", "", None, None, get_docstring(body)),
            *iter_definitions(body, ""),
        ]
        files, total = files + 1, total + len(expected)
        for theirs, ours in zip_longest(expected, json.loads(line)):
            if theirs != ours and normalize_definition(theirs) != normalize_definition(ours):
                print(f"{path}\n  CPython: {theirs!a:.300}\n  doclint: {ours!a:.300}")
                differences += 1
                break
    print(f"{directory.name}: {files} files, {total} definitions, {differences} files differ")
    return differences


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    sys.exit(1 if sum(compare_directory(Path(directory)) for directory in sys.argv[1:]) else 0)


if __name__ == "__main__":
    main()

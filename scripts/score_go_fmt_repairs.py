#!/usr/bin/env python3
"""Damage intact packages as Go's fmt would, repair them with doclint, and score the repairs.

usage: score_go_fmt_repairs.py DOCLINT DIRECTORY... [-v]

The unit is a distinct passage that holds a `%`: one `:param` entry, or the text before the first.
Each is damaged in a file of its own, so doclint has no intact copy and must work from context.
"""

import ast
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

DIRECTIVE = re.compile(r"%([-+# 0]*)(\*|\d*)(?:\.(\*|\d*))?(.)", re.DOTALL)
MARKER = re.compile(r"%!.\s*\(MISSING\)", re.DOTALL)


def apply_go_fmt(text: str) -> str:
    """What a generator writes after it passes `text` and a line break to Sprintf."""

    def format_directive(found: re.Match[str]) -> str:
        _, width, precision, verb = found.groups()
        stars = ("%!(BADWIDTH)" if width == "*" else "") + ("%!(BADPREC)" if precision == "*" else "")
        return stars + ("%" if verb == "%" else f"%!{verb}(MISSING)")

    return DIRECTIVE.sub(format_directive, text + "\n").removesuffix("\n")


def collect_passages(directory: Path) -> set[str]:
    """Passages that Go would mark. Text lost with no marker needs a reference, so is left out."""
    passages: set[str] = set()
    for path in directory.rglob("*.py"):
        source = path.read_bytes()
        if b"%" not in source:
            continue
        try:
            tree = ast.parse(source)
        except SyntaxError:  # The package needs a newer Python.
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                for passage in re.split(r"\n *:param .*?\w: ", str(node.value.value)):
                    passages.add("\n".join(line.strip() for line in passage.strip().split("\n")))
    return {
        passage
        for passage in passages
        if "%" in passage
        and "(MISSING)" not in passage
        and all(found[4] not in "%[" for found in DIRECTIVE.finditer(passage))
    }


def remove_harmless_differences(text: str) -> str:
    """Drops a space between `%` and a symbol, and a full stop after a line's last `%`."""
    return re.sub(r"% +(?=[^\w\s])|%\.? *(?=\n|$)", "%", text)


def grade_repair(repaired: str, original: str) -> str:
    if repaired == original:
        return "exact"
    parts = MARKER.split(remove_harmless_differences(repaired))
    pattern = r"\s*%.{0,40}?".join(re.escape(part.strip()) for part in parts)
    if not re.fullmatch(pattern, remove_harmless_differences(original), re.DOTALL):
        return "wrong"
    return "left" if len(parts) > 1 else "harmless"


def score_repairs(doclint: str, passages: list[str], flags: list[str], *, verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"passage{index}.py") for index in range(len(passages))]
        for path, passage in zip(paths, passages, strict=True):
            escaped = apply_go_fmt(passage).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
            path.write_text(f'"""\n{escaped}\n"""\n', encoding="utf-8")
        command = [doclint, "--isolated", "--select", "go-fmt-artifact", "--fix", *flags, directory]
        subprocess.run(command, capture_output=True, check=False)
        for path, passage in zip(paths, passages, strict=True):
            repaired = (ast.get_docstring(ast.parse(path.read_bytes()), clean=False) or "").strip()
            verdict = grade_repair(repaired, passage)
            counts[verdict] += 1
            if verbose and verdict != "exact":
                print(verdict, ascii(passage), ascii(repaired), sep="\t")
    return counts


def main() -> None:
    arguments = [argument for argument in sys.argv[1:] if argument != "-v"]
    if len(arguments) < 2:
        sys.exit(__doc__)
    doclint, *directories = arguments
    passages = sorted({passage for directory in directories for passage in collect_passages(Path(directory))})
    for flags in ([], ["--unsafe-fixes"]):
        counts = score_repairs(doclint, passages, flags, verbose="-v" in sys.argv and not flags)
        print("--fix", *flags, dict(counts))


if __name__ == "__main__":
    main()

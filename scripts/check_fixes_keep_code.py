#!/usr/bin/env python3
"""Fix copies of packages with every rule and unsafe fixes on, and compare CPython's syntax trees.

usage: check_fixes_keep_code.py DOCLINT PACKAGE_DIRECTORY...

It fails if a file differs outside its docstrings, or if a second run changes anything.
"""

import ast
import shutil
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path


def code_of(source: bytes) -> str | None:
    """The tree with every string statement blanked; None if this Python cannot parse it."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Constant(value=str()) as docstring):
                docstring.value = ""
    return ast.dump(tree)


def read_files(directory: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in directory.rglob("*.py*") if path.suffix in {".py", ".pyi"}}


def check(doclint: str, package: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(package, Path(scratch, "package")))

        def fixed() -> dict[Path, bytes]:
            command = [doclint, "--isolated", "--select", "all", "--fix", "--unsafe-fixes", str(copy)]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode not in {0, 1}:
                sys.exit(run.stderr)
            return read_files(copy)

        before, after, again = read_files(copy), fixed(), fixed()
    changed = [path for path in before if before[path] != after[path]]
    trees = {path: code_of(before[path]) for path in changed}
    faults = [(path, "needs a newer Python") for path in changed if trees[path] is None]
    faults += [(path, "code changed") for path in changed if trees[path] != code_of(after[path])]
    faults += [(path, "changed by a second run") for path in before if after[path] != again[path]]
    for path, error in faults:
        print(f"{package / path.relative_to(copy)}: {error}")
    print(f"{package.name}: {len(before)} files, {len(changed)} fixed, {len(faults)} faults")
    return not faults


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    results = [check(sys.argv[1], Path(directory)) for directory in sys.argv[2:]]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()

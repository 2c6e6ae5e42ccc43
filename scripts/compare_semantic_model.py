#!/usr/bin/env python3
"""Import packages, and compare their bindings, MROs, Enum members and constructors with doclint's model.

This script runs the packages' code, so give it only packages that you trust. Where the model
answers "unknown", nothing is compared. It exits 1 if there is a difference.
"""

import argparse
import enum
import importlib
import inspect
import json
import pkgutil
import subprocess
import sys
import typing
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]
SKIPPED_MODULES = {"__main__", "conftest", "setup", "test", "tests", "_tests", "_tools"}
KINDS = {
    "PositionalOnly": inspect.Parameter.POSITIONAL_ONLY,
    "Positional": inspect.Parameter.POSITIONAL_OR_KEYWORD,
    "VarPositional": inspect.Parameter.VAR_POSITIONAL,
    "KeywordOnly": inspect.Parameter.KEYWORD_ONLY,
    "VarKeyword": inspect.Parameter.VAR_KEYWORD,
}

# The kind of fact, the model's value, and CPython's.
Comparison = tuple[str, object, object]


def import_modules(name: str) -> Iterator[ModuleType]:
    try:
        module = importlib.import_module(name)
    except (Exception, SystemExit) as error:  # An optional dependency may be missing.
        if "." not in name:
            raise
        print(f"skipped {name}: {type(error).__name__}", file=sys.stderr)
        return
    if (getattr(module, "__file__", None) or "").endswith(".py") and module.__name__ == name:
        yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child.name not in SKIPPED_MODULES:
            yield from import_modules(f"{name}.{child.name}")


def get_identity(value: Any) -> list[object]:
    """The file and the name. `__module__` may be rewritten, so a class has only its name."""
    code = None if isinstance(value, type) else getattr(inspect.unwrap(value), "__code__", None)
    return [code.co_filename, code.co_name] if code else [None, getattr(value, "__name__", None)]


def compare_identity(expected: list[str], value: object) -> Comparison:
    file, name = get_identity(value)
    return "bindings", [file and expected[0], expected[1].rpartition(".")[2]], [file, name]


def convert_to_json(value: object) -> object:
    return [convert_to_json(item) for item in value] if isinstance(value, list | tuple) else value


def get_constructor_parameters(cls: type, generator: str | None) -> list[inspect.Parameter]:
    if generator == "TypedDict":
        required = set(typing.cast(Any, cls).__required_keys__)
        # CPython does not see `Required` in a postponed annotation.
        required |= {
            name
            for name, hint in cls.__annotations__.items()
            if "'Required[" in repr(hint) or '"Required[' in repr(hint)
        }
        defaults = {
            name: inspect.Parameter.empty if name in required else None for name in cls.__annotations__
        }
        return [inspect.Parameter(name, KINDS["KeywordOnly"], default=it) for name, it in defaults.items()]
    if generator == "Pydantic":
        fields = typing.cast(Any, cls).model_fields.items()
        return [
            inspect.Parameter(
                field.validation_alias if isinstance(field.validation_alias, str) else name,
                KINDS["KeywordOnly"],
                default=inspect.Parameter.empty if field.is_required() else field.default,
            )
            for name, field in fields
        ]
    return list(inspect.signature(cls).parameters.values())


def sort_keywords(parameters: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The order of keyword-only parameters has no effect on a call."""
    return sorted(parameters, key=lambda it: (it[1], it[0] if it[1] == KINDS["KeywordOnly"] else ""))


def compare_constructor(model: dict[str, Any], cls: type) -> Iterator[Comparison]:
    kind = "generated constructors" if model["generator"] else "constructors"
    actual = {it.name: it for it in get_constructor_parameters(cls, model["generator"])}
    expected = sort_keywords([(it["name"], KINDS[it["kind"]]) for it in model["parameters"]])
    yield kind, expected, sort_keywords([(it.name, it.kind) for it in actual.values()])
    for parameter in (it for it in model["parameters"] if it["name"] in actual):
        name, default = parameter["name"], actual[parameter["name"]].default
        if parameter["is_required"]:
            yield "required parameters", (name, True), (name, default is inspect.Parameter.empty)
        if parameter["default"]:
            yield "defaults", (name, *parameter["default"]), (name, convert_to_json(default))


def compare_class(model: dict[str, Any], cls: type, package: str) -> Iterator[Comparison]:
    yield "class namespaces", model["undefined"], []
    # A TypedDict keeps no bases.
    if model["mro"] and not hasattr(cls, "__required_keys__"):
        names = [name.rpartition(".")[2] for _, name in model["mro"]]
        bases = [base for base in cls.__mro__ if base.__module__.split(".")[0] == package]
        # A parametrized pydantic model is a class of its own.
        yield "MROs", names, [base.__name__ for base in bases if "[" not in base.__name__]
    if model["enum"] is not None and issubclass(cls, enum.Enum):
        yield "Enums", [name for name, _ in model["enum"]], list(cls.__members__)
        for name, value in model["enum"]:
            if value and name in cls.__members__:
                yield "Enum values", (name, *value), (name, convert_to_json(cls[name].value))
    elif model["parameters"] is not None and not issubclass(cls, enum.Enum):
        yield from compare_constructor(model, cls)


def compare_global(model: dict[str, Any], value: object, module: ModuleType) -> Iterator[Comparison]:
    yield "module namespaces", model.get("is_undefined", False), False
    if model.get("module"):
        yield "bindings", model["module"], getattr(value, "__file__", None)
    if model.get("constant"):
        yield "constants", model["constant"][0], convert_to_json(value)
    if "definition" in model:
        yield compare_identity(model["definition"], value)
    if "class" in model and isinstance(value, type) and model["definition"][0] == module.__file__:
        yield from compare_class(model["class"], value, module.__name__.split(".")[0])


def create_query(module: ModuleType) -> str:
    def list_attributes(value: object) -> list[str]:
        names = dir(value) if isinstance(value, type) else []
        return [name for name in names if not name.startswith("_")]

    globals_ = {name: list_attributes(value) for name, value in vars(module).items() if name.isidentifier()}
    return json.dumps({"path": module.__file__, "globals": globals_}) + "\n"


def compare_package(package: str, command: list[str]) -> int:
    modules = list(import_modules(package))
    queries = "".join(map(create_query, modules))
    output = subprocess.run(command, input=queries, text=True, stdout=subprocess.PIPE, check=True)
    counts: Counter[str] = Counter()
    difference_count = 0
    for module, line in zip(modules, output.stdout.split("\n")[:-1], strict=True):
        for name, model in json.loads(line).items():
            for kind, expected, actual in compare_global(model, vars(module)[name], module):
                counts[kind] += 1
                if (expected == actual) is not True:
                    difference_count += 1
                    print(
                        f"{module.__name__}.{name}: {kind}\n  doclint: {expected!a:.300}\n  CPython: {actual!a:.300}"
                    )
    compared = ", ".join(f"{count} {kind}" for kind, count in sorted(counts.items()))
    print(f"{package}: {difference_count} differences in {compared}")
    return difference_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", help="importable names")
    parser.add_argument("--path", type=Path, help="a directory to import them from")
    parser.add_argument("--binary", help="the built `semantic_model` example; by default cargo builds it")
    arguments = parser.parse_args()
    if arguments.path:
        sys.path.insert(0, str(arguments.path.resolve()))
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    cargo = [
        "cargo",
        "run",
        "--quiet",
        "--manifest-path",
        str(REPOSITORY / "Cargo.toml"),
        "--example",
        "semantic_model",
    ]
    command = [arguments.binary] if arguments.binary else cargo
    sys.exit(1 if sum(compare_package(package, command) for package in arguments.packages) else 0)


if __name__ == "__main__":
    main()

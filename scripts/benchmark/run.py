#!/usr/bin/env python3
"""Build the release binary, time it beside its peers, and print the tables of docs/speed.md.

It needs Python 3.12 or later, for Ansible's validator, git and ripgrep.
"""

import argparse
import filecmp
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from downloads import REPOSITORY, download_wheel, install_peers, unpack_package
from editor import open_editor
from timing import Command, Job, print_table
from workloads import WORKLOADS, write_files

DAMAGED, REPAIRED, LARGE = "pulumi-gcp==7.15.0", "pulumi-gcp==7.17.0", "pulumi-gcp==10.2.0"
SKLEARN, ANSIBLE = "scikit-learn==1.5.2", "ansible==14.7.0"
# The target for each, as a share of ruff's time.
PACKAGES = {
    **dict.fromkeys([DAMAGED, LARGE, "pulumi-alicloud==3.53.0", "azure-mgmt-network==28.0.0"], 0.35),
    **dict.fromkeys(["transformers==4.46.3", SKLEARN, "statsmodels==0.14.4"], 0.35),
    **dict.fromkeys(["scipy==1.17.1", "pandas==3.1.2"], 0.35),
    **dict.fromkeys(["sunpy==8.0.2", "monai==1.6.2", "pulumi-okta==7.0.1"], 0.35),
    **dict.fromkeys(["openai==3.77.0", "datadog-api-client==2.62.0"], 0.5),
    ANSIBLE: 1,
}
COLLECTIONS = ["google/cloud", "amazon/aws", "community/general"]
FORMATS = ["concise", "json", "github", "gitlab", "sarif", "junit"]
LANGUAGES = ["ts", "go", "cs", "java", "json", "md"]


def create_ruff_command(path: Path) -> Command:
    # Ruff would skip a cache directory that git ignores.
    flags = ["--no-cache", "--isolated", "--preview", "--select", "DOC102,D417", "--no-respect-gitignore"]
    return Command([install_peers() / "bin" / "ruff", "check", *flags, path])


@dataclass(frozen=True)
class Benchmark:
    binary: Path
    scratch: Path
    provider: Path | None

    def create_command(self, *arguments: str | Path) -> Command:
        return Command([self.binary, "--isolated", *arguments])

    def join_files(self, name: str, parts: Iterable[Path]) -> Path:
        path = self.scratch / name
        path.write_bytes(b"".join(part.read_bytes() for part in sorted(parts)))
        return path

    def create_fix_command(self, tree: Path, *flags: str) -> Command:
        """Runs on a copy, whose damaged files are restored before each round."""
        copy = Path(
            shutil.copytree(tree, self.scratch / f"fix-{tree.name}", ignore=shutil.ignore_patterns(".git"))
        )
        files = (path for path in copy.rglob("*") if path.is_file())
        originals = {path: path.read_bytes() for path in files}
        command = self.create_command("--fix", *flags, copy)
        command()
        changed = {path: content for path, content in originals.items() if path.read_bytes() != content}

        def restore_files() -> None:
            for path, content in changed.items():
                path.write_bytes(content)
            os.sync()

        return replace(command, prepare=restore_files)

    def create_revision_command(self, tree: Path) -> Command:
        """Runs in a repository in which one file has changed since the last commit."""
        copy = Path(shutil.copytree(tree, self.scratch / f"git-{tree.name}"))
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for arguments in (["init", "--quiet"], ["add", "."], [*identity, "commit", "--message", "Start"]):
            subprocess.run(["git", *arguments], cwd=copy, check=True, stdout=subprocess.DEVNULL)
        with min(copy.glob("*/__init__.py")).open("a", encoding="utf-8") as file:
            file.write("ADDED = 1\n")
        return replace(self.create_command("--new-from-rev", "HEAD"), working_directory=copy)

    def list_tree_jobs(self) -> Iterator[Job]:
        for pin, target in PACKAGES.items():
            tree = unpack_package(pin)
            yield Job(
                pin.replace("==", " "),
                self.create_command(tree),
                create_ruff_command(tree),
                target,
                shows_memory=True,
            )

    def list_file_jobs(self) -> Iterator[Job]:
        library = unpack_package(SKLEARN) / "sklearn/cluster/_kmeans.py"
        sdk = unpack_package(DAMAGED) / "pulumi_gcp/compute/instance.py"
        module = unpack_package(ANSIBLE) / "ansible_collections/amazon/aws/plugins/modules/ec2_vol.py"
        generated = self.join_files(
            "generated.py", unpack_package(LARGE).glob("pulumi_gcp/compute/[_o]*puts.py")
        )
        library_files = self.join_files("library.py", unpack_package(SKLEARN).glob("sklearn/*/*.py"))
        for kind, path, target in [
            ("A file of scikit-learn, with references and examples", library, 1),
            ("A resource of pulumi-gcp, with examples", sdk, 1),
            ("An Ansible module", module, 2),
            ("Generated files, joined", generated, 0.35),
            ("Library files, joined", library_files, 0.35),
        ]:
            name = f"{kind}, {path.stat().st_size / 1e6:.2f} MB"
            yield Job(name, self.create_command(path), create_ruff_command(path), target, rounds=31)
        with open_editor(self.binary, library) as time_change:
            name = "An editor change in the first file, against a run on it"
            yield Job(name, time_change, self.create_command(library), 1, rounds=31)

    def list_option_jobs(self) -> Iterator[Job]:
        tree, baseline = unpack_package(DAMAGED), self.scratch / "baseline.json"
        plain = self.create_command(tree)
        yield Job("`--fix`", self.create_fix_command(tree), plain, 2)
        for flags in ["--diff", "--select all", *(f"--output-format {name}" for name in FORMATS)]:
            yield Job(f"`{flags}`", self.create_command(*flags.split(), tree), plain, 2)
        self.create_command("--write-baseline", baseline, tree)()
        yield Job("`--baseline`", self.create_command("--baseline", baseline, tree), plain, 2)
        yield Job("`--new-from-rev`", self.create_revision_command(tree), plain, 2.5)
        for kind, reference in [
            ("a directory", unpack_package(REPAIRED)),
            ("a wheel", download_wheel(REPAIRED)),
        ]:
            yield Job(f"`--reference`, {kind}", self.create_command("--reference", reference, tree), plain, 3)
        if self.provider:
            text = [f"--text=*.{extension}" for extension in LANGUAGES]
            fix = self.create_fix_command(self.provider, *text)
            yield Job(
                "`--fix` in all languages of a provider", fix, self.create_command(*text, self.provider), 2.5
            )

    def list_search_jobs(self) -> Iterator[Job]:
        trees: list[tuple[str, Path, list[str]]] = [
            (pin.replace("==", " "), unpack_package(pin), []) for pin in [DAMAGED, LARGE]
        ]
        for name, tree, languages in trees + [
            ("a provider, with `--text`", it, LANGUAGES) for it in [self.provider] if it
        ]:
            gate = self.create_command(
                "--select=go-fmt-artifact", *(f"--text=*.{it}" for it in languages), tree
            )
            globs = [f"--glob=*.{extension}" for extension in ["py", *languages]]
            yield Job(
                name, gate, Command(["rg", "--no-ignore", *globs, "-c", "-F", "%!", tree]), 1.5, rounds=21
            )

    def list_peer_jobs(self) -> Iterator[Job]:
        sklearn = unpack_package(SKLEARN) / "sklearn"
        pydoclint = Command(
            [install_peers() / "bin" / "pydoclint", "--style", "numpy", "--exclude", "^$", sklearn]
        )
        yield Job("pydoclint, scikit-learn", self.create_command(sklearn), pydoclint, 1 / 100, rounds=3)
        site_packages = next(install_peers().glob("lib/python3*/site-packages"))
        validator = next(site_packages.glob("ansible_test/**/validate-modules/validate.py"))
        for name in COLLECTIONS:
            relative = Path("ansible_collections", name)
            directory = unpack_package(ANSIBLE) / relative
            version = json.loads((directory / "MANIFEST.json").read_bytes())["collection_info"]["version"]
            flags = ["--arg-spec", "--collection", str(relative), "--collection-version", version]
            modules = sorted(path.relative_to(directory) for path in directory.glob("plugins/modules/*.py"))
            environment = {**os.environ, "ANSIBLE_COLLECTIONS_PATH": str(unpack_package(ANSIBLE))}
            arguments: list[str | Path] = [
                install_peers() / "bin" / "python",
                "-B",
                validator,
                *flags,
                *modules,
            ]
            validate = Command(arguments, directory, environment, statuses=(0, 3))
            ours = self.create_command("--ansible-path", site_packages, directory / "plugins" / "modules")
            yield Job(f"validate-modules, {name.replace('/', '.')}", ours, validate, 1 / 50, rounds=3)

    def list_growth_jobs(self) -> Iterator[Job]:
        for name, generate_files in WORKLOADS.items():
            small, large = (
                self.create_command(
                    write_files(self.scratch / f"{generate_files.__name__}{count}", generate_files(count))
                )
                for count in (500, 5000)
            )
            yield Job(name, large, small, 12, rounds=5)

    def compare_without_shortcuts(self) -> None:
        for pin in PACKAGES:
            outputs = [self.scratch / "fast.json", self.scratch / "slow.json"]
            for output, flags in zip(outputs, [[], ["--no-shortcuts"]], strict=True):
                command = self.create_command(
                    *flags, "--quiet", "--select=all", "--output-format=json", unpack_package(pin)
                )
                with output.open("wb") as file:
                    subprocess.run(command.arguments, stdout=file, check=False)
            filecmp.clear_cache()
            if not filecmp.cmp(outputs[0], outputs[1], shallow=False):
                sys.exit(f"{pin}: the diagnostics differ with --no-shortcuts")
            print(f"{pin}: the same diagnostics with --no-shortcuts", flush=True)


def main() -> None:
    tables = {
        "trees": ("Whole package, against ruff", Benchmark.list_tree_jobs),
        "files": ("One file, against ruff", Benchmark.list_file_jobs),
        "options": ("Option, against the plain check", Benchmark.list_option_jobs),
        "search": ("`--select go-fmt-artifact`, against ripgrep", Benchmark.list_search_jobs),
        "peers": ("Against other tools", Benchmark.list_peer_jobs),
        "growth": ("Ten times the size, against the smaller input", Benchmark.list_growth_jobs),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[*tables, "shortcuts"], help="run only this part")
    parser.add_argument("--binary", type=Path, help="time this binary and build none")
    parser.add_argument("--provider", type=Path, help="a checkout of a damaged Pulumi provider, for `--text`")
    arguments = parser.parse_args()
    if not arguments.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=REPOSITORY, check=True)
    binary = (arguments.binary or REPOSITORY / "target" / "release" / "doclint").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(binary, Path(scratch), arguments.provider and arguments.provider.resolve())
        for part in arguments.only or [*tables, "shortcuts"]:
            if part == "shortcuts":
                benchmark.compare_without_shortcuts()
            else:
                title, list_jobs = tables[part]
                print_table(title, list_jobs(benchmark))


if __name__ == "__main__":
    main()

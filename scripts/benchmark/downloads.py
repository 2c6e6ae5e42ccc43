"""Pinned packages to measure on, and the peers to measure against. Both are fetched once."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("DOCLINT_CORPORA", REPOSITORY / "target" / "corpora"))
PEERS = ["ruff==0.17.8", "pydoclint==0.12.0", "ansible-core==2.21.6", "voluptuous", "antsibull-docs-parser"]


def download_wheel(pin: str) -> Path:
    directory = CACHE / "wheels" / pin.replace("==", "-")
    if not any(directory.glob("*.whl")):
        flags = ["--quiet", "--no-deps", "--ignore-requires-python", "--only-binary", ":all:"]
        subprocess.run(
            [sys.executable, "-m", "pip", "download", *flags, "--dest", directory, pin], check=True
        )
    return next(directory.glob("*.whl"))


def unpack_package(pin: str) -> Path:
    """The unpacked wheel. Nothing in it is installed."""
    directory = CACHE / pin.replace("==", "-")
    if not directory.is_dir():
        archive = download_wheel(pin)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            shutil.unpack_archive(archive, Path(scratch, "tree"), "zip")
            Path(scratch, "tree").rename(directory)
    return directory


@cache
def install_peers() -> Path:
    """A virtual environment that holds the peers."""
    environment = CACHE / "peers"
    if not environment.is_dir():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", *PEERS], check=True)
    return environment

"""Run the doclint executable that was installed with this package."""

import os
import subprocess
import sys
from importlib.metadata import files


def find_executable() -> str:
    """Return the path that the installer recorded, which is right for every installation scheme."""
    for path in files("doclint") or []:
        if path.name in ("doclint", "doclint.exe"):
            return str(path.locate())
    sys.exit("doclint: the executable is not among the installed files; reinstall the package")


if __name__ == "__main__":
    command = [find_executable(), *sys.argv[1:]]
    # On Windows, `execv` returns to the shell before the new process ends.
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)

"""Python environments in the cache, each made once for its list of packages."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from .host import ROOT, ToolError, assembling, cache_folder, output, run, say

OLDEST_PYTHON = "3.11"
OLDEST_NUMPY = ("numpy==1.24.4", "scipy==1.11.4")
"""Blender 4.2 bundles this Python and numpy 1.24."""
OLDEST_NORMALIZER = ("charset-normalizer==2.0.10",)

CURRENT_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def pinned(*names: str) -> list[str]:
    """The lines of requirements.txt for these packages, or all of them."""
    lines = (ROOT / "tools" / "requirements.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if "==" in line and (not names or line.split("==")[0] in names)]


def test_packages() -> list[str]:
    return pinned("hypothesis", "pillow", "pytest")


@cache
def find_python(version: str) -> str | None:
    if version == CURRENT_PYTHON:
        return sys.executable
    for program, *options in ([f"python{version}"], ["py", f"-{version}"]):
        if shutil.which(program):
            done = run(program, *options, "-c", "import sys; print(sys.executable)")
            if done.returncode == 0:
                return done.stdout.strip()
    return None


def folder_for(name: str, version: str, packages: Sequence[str]) -> Path:
    digest = hashlib.sha256(" ".join(packages).encode()).hexdigest()[:8]
    return cache_folder() / f"{name}-py{version}-{digest}"


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def environment(name: str, version: str, packages: Sequence[str]) -> Path:
    """The Python of a virtual environment. It was renamed, so start its tools with `-m`."""
    folder = folder_for(name, version, packages)
    if not folder.exists():
        base = find_python(version)
        if base is None:
            raise ToolError(f"{packages[0]} needs Python {version}, which is not installed.")
        say(f"Installing {', '.join(packages)} into {folder} ...")
        with assembling(folder) as draft:
            output(base, "-m", "venv", draft)
            output(python_in(draft), "-m", "pip", "install", "--prefer-binary", *packages)
    return python_in(folder)


def development() -> Path:
    version = OLDEST_PYTHON if find_python(OLDEST_PYTHON) else CURRENT_PYTHON
    return environment("development", version, pinned())


def with_oldest_numpy() -> Path:
    return environment(
        "oldest-numpy", OLDEST_PYTHON, [*OLDEST_NUMPY, *OLDEST_NORMALIZER, *test_packages()]
    )


def test_packages_for(version: str, numpy: str) -> Path:
    """A folder with what the tests import, for a Blender with this Python and numpy."""
    packages = [f"numpy=={numpy}", "scipy", *test_packages()]
    folder = folder_for("test-packages", version, packages)
    if not folder.exists():
        say(f"Installing {', '.join(packages)} into {folder} ...")
        with assembling(folder) as draft:
            options = (f"--python-version={version}", "--only-binary=:all:", f"--target={draft}")
            output(development(), "-m", "pip", "install", *options, *packages)
    return folder

"""Finding a Blender on this machine, or providing one."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from . import debian, pythons
from .host import ROOT, Argument, ToolError, output, run, say

SERIES = (4, 5)
OLDEST = (4, 2)
WHEELS: dict[int, dict[str, tuple[str, ...]]] = {
    4: {"3.11": ("bpy==4.2.23", "numpy==1.24.4")},
    5: {"3.11": ("bpy==5.0.1", "numpy==1.26.4"), "3.13": ("bpy==5.2.2",)},
}
"""By series and Python. 4.2 would accept a numpy 2 that it was not built for."""


@dataclass(frozen=True)
class Blender:
    program: tuple[str, ...]
    is_wheel: bool = False
    """Blender as a Python module: no window, and none of Blender's own command line."""
    is_debian: bool = False
    packages: tuple[str, ...] = ()
    """Folders to import from, after Blender's own."""

    def evaluating(self, code: str, *arguments: Argument) -> list[Argument]:
        """The command that runs `code` without a window. sys.argv ends in "--" and `arguments`."""
        code = f"import bpy, sys; sys.path += {list(self.packages)!a}; {code}"
        if self.is_wheel:
            return [*self.program, "-c", code, "--", *arguments]
        options = ("--background", "--factory-startup", "--python-exit-code", "1")
        return [*self.program, *options, "--python-expr", code, "--", *arguments]

    def calling(self, module: str, *arguments: Argument) -> list[Argument]:
        """The command that exits with the result of a module's `main(arguments)`."""
        return self.evaluating(leaving(call_main(module)), *arguments)

    def call(self, module: str, *arguments: Argument) -> int:
        """Runs that in an empty profile, with its output on the terminal."""
        with tempfile.TemporaryDirectory() as folder:
            environment = {**os.environ, **profile(Path(folder))}
            return subprocess.call(self.calling(module, *arguments), env=environment)

    def ask(self, expression: str) -> str:
        """The value of an expression, which may use bpy, numpy and sys."""
        code = leaving(f"import numpy; status = print('answer:', {expression})")
        with tempfile.TemporaryDirectory() as folder:
            printed = output(*self.evaluating(code), env=profile(Path(folder)))
        return printed.partition("answer: ")[2].partition("\n")[0]

    def with_test_packages(self) -> "Blender":
        """Able to import pytest, Hypothesis, SciPy and Pillow, with its own files untouched."""
        if self.is_debian:
            return self
        major, minor, numpy = self.ask("*sys.version_info[:2], numpy.__version__").split()
        return replace(self, packages=(str(pythons.test_packages_for(f"{major}.{minor}", numpy)),))


def call_main(module: str) -> str:
    return (
        f"import sys; sys.path.insert(0, {str(ROOT)!a}); from {module} import main; "
        "status = main(sys.argv[sys.argv.index('--') + 1 :])"
    )


def leaving(code: str) -> str:
    """Then exits at once with `status`, as the wheel can crash or hang while Python shuts down."""
    return f"{code}; import os; sys.stdout.flush(); sys.stderr.flush(); os._exit(status or 0)"


def profile(folder: Path) -> dict[str, str]:
    """The environment that keeps Blender out of the developer's own preferences."""
    return {"BLENDER_USER_RESOURCES": str(folder)}


def usual_places() -> Iterator[Path]:
    if on_path := shutil.which("blender"):
        yield Path(on_path)
    for variable in ("ProgramFiles", "ProgramFiles(x86)"):
        if programs := os.environ.get(variable):
            found = Path(programs).glob("Blender Foundation/*/blender.exe")
            yield from sorted(found, reverse=True)
            yield from Path(programs).glob("Steam/steamapps/common/Blender/blender.exe")
    for applications in (Path("/Applications"), Path.home() / "Applications"):
        yield from sorted(applications.glob("Blender*.app/Contents/MacOS/Blender"), reverse=True)


@cache
def version_of(program: Path) -> tuple[int, ...]:
    found = re.search(r"Blender (\d+)\.(\d+)", run(program, "--version").stdout)
    return tuple(map(int, found.groups())) if found else ()


def chosen() -> list[Path]:
    """The programs named in the BLENDER variable, which is a list like PATH."""
    programs = [Path(name) for name in os.environ.get("BLENDER", "").split(os.pathsep) if name]
    for program in programs:
        if version_of(program) < OLDEST:
            raise ToolError(f"BLENDER names {program}, which is not Blender 4.2 or later.")
    return programs


def installed(series: Sequence[int]) -> Blender | None:
    for program in (*chosen(), *usual_places()):
        if version_of(program) >= OLDEST and version_of(program)[0] in series:
            return Blender((str(program),))
    return None


def from_debian(series: int, provide: bool) -> Blender | None:
    if not debian.is_possible():
        return None
    if not debian.root_folder(series).exists():
        if not provide:
            return None
        debian.unpack(series)
    return Blender(debian.command(series), is_debian=True)


def from_wheel(series: int, provide: bool) -> Blender | None:
    if sys.platform == "linux" and platform.machine() != "x86_64":
        return None
    version = next(filter(pythons.find_python, WHEELS[series]), pythons.OLDEST_PYTHON)
    packages = WHEELS[series][version]
    if not provide and not pythons.folder_for("bpy", version, packages).exists():
        return None
    blender = Blender((str(pythons.environment("bpy", version, packages)),), is_wheel=True)
    blender.ask("bpy.app.version")  # On a bare Linux it installs, but lacks system libraries.
    return blender


Source = Callable[[int, bool], Blender | None]


def first_of(sources: Sequence[Source], series: Sequence[int], provide: bool) -> Blender | None:
    """An installed Blender, else one from the cache, else a new one if `provide`."""
    if blender := installed(series):
        return blender
    for fetch in (False, True) if provide else (False,):
        for source in sources:
            for number in series:
                try:
                    if blender := source(number, fetch):
                        return blender
                except ToolError as error:
                    say(str(error))
    return None


def for_tests(series: int, provide: bool = True) -> Blender | None:
    """Debian's build comes before the wheel, as it has a window and a command line."""
    return first_of((from_debian, from_wheel), [series], provide)


def any_blender() -> Blender:
    if blender := first_of((from_wheel, from_debian), SERIES, provide=True):
        return blender
    raise ToolError(
        "Found no Blender and could not fetch one. Install Blender 4.2 or later, "
        "and set the BLENDER variable to its program."
    )

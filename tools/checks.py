"""The test suites, side by side on all cores, and the static checks."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from . import blenders, debian, pythons
from .host import ROOT, Argument, ToolError, run, say

SUITES = ("window", "blender4", "blender5", "core", "oldest-numpy", "packaging")
"""The slow ones first, so that the cores finish together."""
SLOW_WITHOUT_NUMPY = ("install/test_safety", "install/test_any_history", "export/test_snippet")
"""These spend their time on files and in the player, so one version of numpy is enough."""
NOTHING_COLLECTED = 5
LINTERS = (
    ("-m", "ruff", "check"),
    ("-m", "ruff", "format", "--check"),
    ("-m", "mypy"),
    ("-c", "from importlinter.cli import lint_imports_command as main; main(['--no-logo'])"),
)


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )

    def __str__(self) -> str:
        return f"{self.passed} passed, {self.failed} failed, {self.skipped} skipped"


def lint() -> int:
    python = pythons.development()
    statuses = [subprocess.call([python, *linter], cwd=ROOT) for linter in LINTERS]
    return int(any(statuses))


def provide(suite: str) -> list[Argument]:
    """Fetches what a suite needs, and gives its pytest command."""
    core = ("tests", "--ignore=tests/window", "--ignore=tests/packaging")
    if suite == "core":
        return [pythons.development(), "-m", "pytest", *core]
    if suite == "oldest-numpy":
        ignored = (f"--ignore=tests/{name}.py" for name in SLOW_WITHOUT_NUMPY)
        return [pythons.with_oldest_numpy(), "-m", "pytest", *core, *ignored]
    if suite.startswith("blender"):
        blender = blenders.for_tests(int(suite[-1]))
        if blender is None:
            raise ToolError(f"Found no Blender {suite[-1]}.x. Name one in the BLENDER variable.")
        return blender.with_test_packages().calling("pytest", "tests/blender")
    if suite == "window":
        debian.install_window_programs()
    for series in blenders.SERIES:
        blenders.for_tests(series)
    return [pythons.development(), "-m", "pytest", f"tests/{suite}"]


def read_report(path: Path) -> Tally:
    """A test that passes and then fails in its teardown counts as failed."""
    total = Tally()
    for case in ElementTree.parse(path).iter("testcase"):
        marks = {child.tag for child in case}
        failed = bool(marks & {"failure", "error"})
        skipped = not failed and "skipped" in marks
        total += Tally(not failed and not skipped, failed, skipped)
    return total


def run_suite(options: Sequence[str], suite: str, command: Sequence[Argument]) -> Tally:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report = folder / "report.xml"
        own = (f"--junitxml={report}", f"--basetemp={folder / 'tmp'}", "-p", "no:cacheprovider")
        done = run(
            *command, "-q", *own, *options, env=blenders.profile(folder / "profile"), cwd=ROOT
        )
        tally = read_report(report) if report.exists() else Tally()
    filtered_out = options and done.returncode == NOTHING_COLLECTED
    if not filtered_out and not tally.failed and (done.returncode or tally == Tally()):
        tally += Tally(failed=1)  # It crashed, or ran nothing.
    printed = done.stdout + (done.stderr if tally.failed else "")
    print(f"==== {suite} ({time.monotonic() - start:.0f} s)\n{printed}", flush=True)
    return tally


def test(suites: Sequence[str], options: Sequence[str]) -> int:
    pythons.development()
    total, commands = Tally(), {}
    for suite in suites:
        try:
            commands[suite] = provide(suite)
        except ToolError as error:
            say(f"==== {suite} cannot run: {error}")
            # A developer may have one Blender only, but CI has to cover everything.
            total += Tally(failed=1) if os.environ.get("CI") else Tally(skipped=1)
    say(f"Running {', '.join(commands)} ...")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        total = sum(pool.map(partial(run_suite, options), commands, commands.values()), total)
    print(total)
    return int(total.failed > 0 or total.passed == 0)

"""This machine: where things are kept, and how programs are run on it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"

Argument = str | Path


class ToolError(Exception):
    """Something that the developer can put right. Shown without a traceback."""


def cache_folder() -> Path:
    if chosen := os.environ.get("XYANGLE_CACHE"):
        return Path(chosen).resolve()
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache") / "xyangle"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(
    *command: Argument, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs to the end and keeps the output. `env` adds to the environment."""
    try:
        return subprocess.run(
            command,
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise ToolError(f"Cannot run {command[0]}: {error.strerror}.") from error


def output(
    *command: Argument, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> str:
    """The standard output of a command that has to succeed."""
    done = run(*command, env=env, cwd=cwd)
    if done.returncode:
        last_lines = "\n".join((done.stdout + done.stderr).splitlines()[-30:])
        raise ToolError(
            f"{Path(command[0]).name} failed with status {done.returncode}:\n{last_lines}"
        )
    return done.stdout


@contextmanager
def assembling(folder: Path) -> Iterator[Path]:
    """An empty folder that becomes `folder` once complete, so that half a download is not kept."""
    draft = folder.with_name(f"{folder.name}.partial-{os.getpid()}")
    draft.mkdir(parents=True)
    try:
        yield draft
        if not folder.exists():
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)

"""Try It: the author's own engine, started on a temporary copy of the character."""

import atexit
import os
import plistlib
import secrets
import shutil
import subprocess
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from xml.parsers.expat import ExpatError

from ...effect.model import Effect
from ...export.options import Options
from ...files import writing
from ...messages import Message, UserError
from ..ownership.record import Origin
from ..plan import Installed
from .copy import DEF_NAME, make_trial_copy

_PREFIX = "xyangle-try-"
_STALE_SECONDS = 12 * 3600


class Trial:
    """A running engine. Its copy of the character goes when `poll` finds it ended, or on exit."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", folder: Path, installed: Installed
    ) -> None:
        self.process, self.folder, self.installed = process, folder, installed
        self.report = Message("The game is starting. Player 1 plays the effect in a loop.")
        self.notes = list(installed.export.notes)
        atexit.register(self._clean)

    def poll(self, timeout: float = 0) -> bool:
        """Whether the engine has ended."""
        try:
            self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            return False
        self._clean()
        atexit.unregister(self._clean)
        return True

    def _clean(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def try_it(
    effect: Effect,
    options: Options,
    def_path: Path,
    engine_path: Path,
    origin: Origin | None = None,
    imported: Collection[str] = (),
) -> Trial:
    """Returns as soon as the engine is started. The copy plays against itself."""
    program = _program(Path(os.path.abspath(engine_path)))
    command, game = _command(program), _game_folder(program)
    # MUGEN loads characters only from below its own chars folder.
    with writing(game / "chars"):
        (game / "chars").mkdir(exist_ok=True)
        _sweep(game / "chars")
        # Not `mkdtemp`: on Windows it tries two billion names in a folder that is not writable.
        folder = game / "chars" / f"{_PREFIX}{secrets.token_hex(4)}"
        folder.mkdir()
    try:
        installed = make_trial_copy(effect, options, Path(def_path), folder, origin, imported)
        player = f"{folder.name}/{DEF_NAME}"
        return Trial(_start([*command, "-p1", player, "-p2", player], game), folder, installed)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _program(path: Path) -> Path:
    """Returns the path itself, or for a macOS app, which is a folder, the program that it names."""
    try:
        info = plistlib.loads((path / "Contents/Info.plist").read_bytes())
        return path / "Contents/MacOS" / str(info["CFBundleExecutable"])
    except (OSError, ValueError, KeyError, TypeError, ExpatError):
        return path


def _command(program: Path) -> list[str]:
    if not os.path.isfile(program):
        raise UserError(
            '"{path}" is not a program. Choose mugen.exe or Ikemen GO in the preferences.',
            path=program,
        )
    if os.name == "nt" or program.suffix.lower() != ".exe":
        return [str(program)]
    if wine := shutil.which("wine"):
        return [wine, str(program)]
    raise UserError('"{path}" is a Windows program. Install Wine to start it here.', path=program)


def _game_folder(program: Path) -> Path:
    """On macOS the program lies three folders further down, in its bundle."""
    for folder in program.parents[:4]:
        if (folder / "data").is_dir():
            return folder
    raise UserError(
        '"{path}" has no data folder beside it, so it is not MUGEN or Ikemen GO. Choose the '
        "game's own program.",
        path=program,
    )


def _start(command: list[str], game: Path) -> "subprocess.Popen[bytes]":
    nowhere = subprocess.DEVNULL
    try:
        return subprocess.Popen(command, cwd=game, stdin=nowhere, stdout=nowhere, stderr=nowhere)
    except OSError as error:
        raise UserError(
            'Cannot start "{path}": {cause}.', path=command[0], cause=error.strerror or error
        ) from error


def _sweep(chars: Path) -> None:
    """Copies left by a Blender that crashed, or half deleted while the game held a file open."""
    for folder in chars.glob(f"{_PREFIX}????????"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _STALE_SECONDS:
                shutil.rmtree(folder)

"""Copies of files as they were before a change. None is ever changed or deleted afterwards."""

import hashlib
import json
import shutil
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...files import replacing, write_file, writing
from ...messages import UserError
from ...mugen.paths import reading

BACKUP_FOLDER = "xyangle-backups"
LARGE_BYTES = 8 << 20
"""An SFF over this size is copied only if someone else has saved it since its last copy."""
_LATEST = "latest.json"
_POINTER = (
    "This version differed only in XYangle's sprites from\r\n{copy}\r\n"
    "Copy that one back, and export the effects again.\r\n"
)


class Backups:
    """Those of one change, in a new folder under `home`."""

    def __init__(self, home: Path) -> None:
        self._home, self._root = home, home / BACKUP_FOLDER
        self._large: dict[Path, Path] = {}
        self._outside = count()
        self.folder: Path | None = None

    def keep(self, path: Path) -> None:
        with writing(self._root):
            copy = self._place_for(path)
            is_large = path.suffix.lower() == ".sff" and path.stat().st_size > LARGE_BYTES
            if is_large and (earlier := self._earlier_copy(path)):
                self._large[path] = earlier
                pointer = _POINTER.format(copy=earlier.relative_to(self._root))
                write_file(Path(f"{copy}.txt"), pointer.encode(errors="replace"))
                return
            _copy(path, copy)
        if is_large:
            self._large[path] = copy

    def note_what_was_written(self) -> None:
        """Failing here costs only one more copy next time."""
        with suppress(OSError, UserError):
            written = {
                _digest(path): copy.relative_to(self._root).as_posix()
                for path, copy in self._large.items()
                if path.exists()
            }
            if written:
                write_file(self._root / _LATEST, json.dumps(self._latest() | written).encode())

    def discard(self) -> None:
        """For a change that was undone."""
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self._root.rmdir()

    def _earlier_copy(self, path: Path) -> Path | None:
        latest = self._latest()
        name = latest.get(_digest(path)) if latest else None
        copy = self._root / name if isinstance(name, str) else None
        return copy if copy and copy.is_relative_to(self._root) and copy.is_file() else None

    def _latest(self) -> dict[str, object]:
        """For the digest of each large file that we wrote, the copy that it descends from."""
        try:
            return dict(json.loads((self._root / _LATEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _place_for(self, path: Path) -> Path:
        self.folder = self.folder or self._new_folder()
        if path.is_relative_to(self._home):
            copy = self.folder / path.relative_to(self._home)
        else:
            copy = self.folder / f"outside-{next(self._outside)}" / path.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        return copy

    def _new_folder(self) -> Path:
        self._root.mkdir(exist_ok=True)
        now, serials = time.strftime("%Y-%m-%d_%H-%M-%S"), count(1)
        while True:
            folder = self._root / f"{now}_{next(serials):02}"
            with suppress(FileExistsError):
                folder.mkdir()
                return folder


def _copy(path: Path, copy: Path) -> None:
    """Never a hard link, which an editor that saves in place would change along with the file."""
    with reading(path) as original, replacing(copy) as stream:
        shutil.copyfileobj(original, stream, 1 << 22)
    with suppress(OSError):  # Not every drive keeps dates and permissions.
        shutil.copystat(path, copy)


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with reading(path) as stream:
        while chunk := stream.read(1 << 22):
            digest.update(chunk)
    return digest.hexdigest()

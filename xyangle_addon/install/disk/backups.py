"""Keeping files as they were before a change. No backup is ever changed or deleted afterwards.

Each change gets a folder with a manifest, which names the files that it replaced or created.
A replaced file is copied whole, but a large SFF is stored as its difference from a shared copy.
"""

import json
import os
import shutil
import time
from contextlib import suppress
from itertools import count
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

from ...files import replacing, write_file, writing
from ...hashing import digest
from ...mugen.paths import reading
from .delta import Run, runs_of

BACKUP_FOLDER = "xyangle-backups"
SHARED_FOLDER = "shared"
MANIFEST = "xyangle-backup.json"
FORMAT = 1
LARGE_BYTES = 1 << 20


class Backup:
    """The backup of one change, in a new folder under `home`."""

    def __init__(self, home: Path) -> None:
        self._home, self._root = home, home / BACKUP_FOLDER
        self._files: dict[str, dict[str, Any]] = {}
        self._new_shared: list[Path] = []
        self._outside = count()
        self.folder: Path | None = None

    def keep(self, path: Path) -> None:
        with writing(self._root):
            self.folder = self.folder or self._new_folder()
            copy = self.folder / f"outside-{next(self._outside)}" / path.name
            if path.is_relative_to(self._home):
                copy = self.folder / path.relative_to(self._home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            entry: dict[str, Any] = {}
            if path.suffix.lower() == ".sff" and path.stat().st_size > LARGE_BYTES:
                copy = copy.with_name(f"{copy.name}.delta")
                entry = self._keep_difference(path, copy)
            else:
                _copy(path, copy)
        self._files[self._name(path)] = {"copy": copy.relative_to(self.folder).as_posix(), **entry}

    def note_new(self, path: Path) -> None:
        """Records that the file was not there, so that restoring deletes it."""
        self._files[self._name(path)] = {}

    def finish(self, action: str, effect: str) -> None:
        """Writes the manifest, unless there was nothing to keep."""
        if self.folder:
            manifest = {"format": FORMAT, "action": action, "effect": effect, "files": self._files}
            write_file(self.folder / MANIFEST, json.dumps(manifest).encode())

    def discard(self) -> None:
        """Deletes the backup of a change that was undone."""
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)
        for shared in self._new_shared:
            with suppress(OSError):
                shared.unlink()
        for folder in (self._root / SHARED_FOLDER, self._root):
            with suppress(OSError):
                folder.rmdir()

    def _keep_difference(self, path: Path, delta: Path) -> dict[str, Any]:
        """Writes the bytes that the latest shared copy lacks. If most are new, makes a new one."""
        folder = self._root / SHARED_FOLDER
        folder.mkdir(exist_ok=True)
        copies = sorted(each for each in folder.iterdir() if each.name.endswith(f"_{path.name}"))
        with reading(path) as stream, mmap(stream.fileno(), 0, access=ACCESS_READ) as data:
            runs = [Run(False, 0, len(data))]
            if copies and copies[-1].stat().st_size:
                with reading(copies[-1]) as old, mmap(old.fileno(), 0, access=ACCESS_READ) as base:
                    runs = list(runs_of(data, base))
            if 2 * sum(run.length for run in runs if not run.is_shared) > len(data):
                assert self.folder is not None
                copies.append(folder / f"{self.folder.name}_{len(self._files)}_{path.name}")
                self._new_shared.append(copies[-1])
                _copy(path, copies[-1])
                runs = [Run(True, 0, len(data))]
            with replacing(delta) as out:
                out.writelines(data[r.start : r.start + r.length] for r in runs if not r.is_shared)
            checksum = digest([memoryview(data)], 64)
        return {"shared": copies[-1].name, "runs": runs, "sha256": checksum}

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._home)).as_posix()

    def _new_folder(self) -> Path:
        self._root.mkdir(exist_ok=True)
        now, serials = time.strftime("%Y-%m-%d_%H-%M-%S"), count(1)
        while True:
            folder = self._root / f"{now}_{next(serials):02}"
            with suppress(FileExistsError):
                folder.mkdir()
                return folder


def _copy(path: Path, copy: Path) -> None:
    """Copies the bytes. An editor that saves in place would change a hard link too."""
    with reading(path) as original, replacing(copy) as stream:
        shutil.copyfileobj(original, stream, 1 << 22)
    with suppress(OSError):  # Not every drive keeps dates and permissions.
        shutil.copystat(path, copy)

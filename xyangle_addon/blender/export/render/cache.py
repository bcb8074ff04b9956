"""Rendered arrays on disk, by a key that covers all that went into them."""

import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....hashing import digest

Arrays = Sequence[Any]

MOST_BYTES = 512 * 2**20
_FORMAT = 3
"""Raise it when the same key would now give another picture."""
_NEARLY = 0.015
"""The share of its distance by which the eye or a lamp may move, and leave a picture as it was."""


def cache_folder() -> Path:
    package = __name__.partition(".xyangle_addon")[0]
    if package.startswith("bl_ext."):  # Blender deletes this one with the extension.
        return Path(bpy.utils.extension_path_user(package, path="pictures"))
    return Path(bpy.utils.user_resource("DATAFILES", path="xyangle")) / "pictures"


def clear_cache() -> None:
    shutil.rmtree(cache_folder(), ignore_errors=True)


def nearly_same(offsets: Floats, others: Floats) -> bool:
    """Compares where the eye and the lamps (n, 3) are from a subject."""
    moved, distances = (np.linalg.norm(each, axis=1) for each in (others - offsets, offsets))
    return bool((moved <= _NEARLY * distances).all())


class Cache:
    """It is only ever a short cut: a file that cannot be read or written is rendered again."""

    def __init__(self) -> None:
        self._folder = cache_folder()
        self._has_grown = False

    def get(
        self, key: Sequence[object], make: Callable[[], Arrays], offsets: Floats | None
    ) -> Arrays:
        """Returns what was made for this key, if that had nearly the same `offsets`."""
        path = self._folder / f"{digest([_FORMAT, bpy.app.version, *key])}.zip"
        offsets = np.zeros((0, 3)) if offsets is None else offsets
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            with zipfile.ZipFile(path) as archive, archive.open("arrays") as stream:
                stored, *found = (np.load(stream) for _ in range(int(archive.comment)))
            if nearly_same(stored, offsets):
                os.utime(path)
                return found
        made = make()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{secrets.token_hex(4)}")
            self._has_grown = True
            with (
                zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
                archive.open("arrays", "w") as stream,
            ):
                archive.comment = b"%d" % (1 + len(made))
                for array in (offsets, *made):
                    np.save(stream, array)
            os.replace(draft, path)
        return made

    def trim(self) -> None:
        """Deletes those that were used longest ago."""
        if not self._has_grown:
            return
        with suppress(OSError):
            files = [(entry.stat(), entry.path) for entry in os.scandir(self._folder)]
            room = MOST_BYTES
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                if (room := room - status.st_size) < 0:
                    os.unlink(path)

"""Rendered arrays on disk, by a key that covers all that went into them."""

import hashlib
import os
import secrets
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

MOST_BYTES = 512 * 2**20
_FORMAT = 1
"""Raise it when the same key would now give another picture."""


def cache_folder() -> Path:
    package = __name__.partition(".xyangle_addon")[0]
    if package.startswith("bl_ext."):  # Blender deletes this one with the extension.
        return Path(bpy.utils.extension_path_user(package, path="pictures"))
    return Path(bpy.utils.user_resource("DATAFILES", path="xyangle")) / "pictures"


class Cache:
    """It is only ever a short cut: a file that cannot be read or written is rendered again."""

    def __init__(self) -> None:
        self._folder = cache_folder()
        self._has_grown = False

    def get(self, key: tuple[object, ...] | None, make: Callable[[], Any]) -> Any:
        """`key` holds numbers, text and bytes. None is for what no key can describe."""
        if key is None:
            return make()
        text = repr((_FORMAT, bpy.app.version, key)).encode()
        path = self._folder / f"{hashlib.blake2b(text, digest_size=16).hexdigest()}.npz"
        with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            with zipfile.ZipFile(path) as archive, archive.open("array.npy") as stream:
                found = np.load(stream)
            os.utime(path)
            return found
        made = make()
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{secrets.token_hex(4)}")
            self._has_grown = True
            with (
                zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
                archive.open("array.npy", "w") as stream,
            ):
                np.save(stream, made)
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

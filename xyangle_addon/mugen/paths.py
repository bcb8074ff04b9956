"""Finding and opening the files that a DEF names, as Windows would."""

import locale
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..files import cause_of, patiently
from ..messages import UserError

# A DEF does not say its code page, so a name is read in each until it matches one on disk.
_CODE_PAGES = ("cp932", "gbk", "cp950", "cp949", "cp1252", "cp1251", "cp1250")
_DRIVE = re.compile(r"[A-Za-z]:/")
_MAX_NAME_BYTES = 1024


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise UserError('"{path}" is not a file.', path=path)
        with patiently(lambda: open(path, "rb")) as stream:
            yield stream
    except OSError as error:
        raise UserError(
            'Cannot read "{path}": {cause}.', path=path, cause=cause_of(error)
        ) from error


def find_file(folder: Path, name: bytes) -> Path | None:
    """Finds the file that `name` means from `folder`, in any letter case, slash or code page."""
    if not name or len(name) > _MAX_NAME_BYTES:
        return None
    code_pages = ["utf-8"] if name.isascii() else ["utf-8", locale.getencoding(), *_CODE_PAGES]
    found = (_follow(folder, name, code_page) for code_page in dict.fromkeys(code_pages))
    return next(filter(None, found), None)


def _follow(folder: Path, name: bytes, code_page: str) -> Path | None:
    # Decoded first, as the second byte of some Shift-JIS characters is a backslash.
    rest = name.decode(code_page, "surrogateescape").replace("\\", "/")
    place = Path(os.path.abspath(folder))
    if _DRIVE.match(rest):
        if os.name != "nt":
            return None
        place, rest = Path(rest[:3]), rest[3:]
    for part in rest.split("/"):
        if part == "..":
            place = place.parent
        elif part not in ("", "."):
            if (entry := _entry(place, part, code_page)) is None:
                return None
            place /= entry
    return place if os.path.isfile(place) else None


def _entry(folder: Path, name: str, code_page: str) -> str | None:
    """Finds a name in a folder, preferring its exact letter case.

    Outside Windows, a name that was unpacked from an archive may keep its old code page.
    """
    try:
        entries = sorted(os.listdir(folder))
    except OSError:
        return None
    if name in entries:
        return name
    wanted = _folded(name)
    for entry in entries:
        as_unpacked = os.fsencode(entry).decode(code_page, "surrogateescape")
        if wanted in (_folded(entry), _folded(as_unpacked)):
            return entry
    return None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()

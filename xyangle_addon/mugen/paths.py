"""Finding and opening the files that a DEF names, as Windows would."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..messages import UserError

# A DEF does not say its code page, so the names on disk are spelled in each and compared as bytes.
_CODE_PAGES = ("utf-8", "cp932", "gbk", "cp950", "cp949", "cp1252", "cp1251", "cp1250")
_DRIVE = re.compile(rb"[A-Za-z]:/")
_MAX_NAME_BYTES = 1024


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise UserError('"{path}" is not a file.', path=path)
        with open(path, "rb") as stream:
            yield stream
    except OSError as error:
        raise UserError(
            'Cannot read "{path}": {cause}.', path=path, cause=error.strerror or error
        ) from error


def find_file(folder: Path, name: bytes) -> Path | None:
    """The file that `name` means from `folder`, in any letter case, slash or code page."""
    if not name or len(name) > _MAX_NAME_BYTES:
        return None
    # This also turns the second byte of some Shift-JIS characters, as `_spellings` does.
    rest = name.replace(b"\\", b"/")
    place = Path(os.path.abspath(folder))
    if _DRIVE.match(rest):
        if os.name != "nt":
            return None
        place, rest = Path(rest[:3].decode()), rest[3:]
    while rest:
        first, _, after = rest.partition(b"/")
        if first in (b"", b".", b".."):
            place, rest = place.parent if first == b".." else place, after
        elif step := _step(place, rest):
            place, rest = step
        else:
            return None
    return place if os.path.isfile(place) else None


def _step(folder: Path, rest: bytes) -> tuple[Path, bytes] | None:
    """The entry that `rest` starts with, and what is left. The exact letter case wins."""
    try:
        entries = sorted(os.listdir(folder))
    except OSError:
        return None
    closed, lowered = rest + b"/", rest.lower() + b"/"
    matches = [
        (not closed.startswith(spelling + b"/"), entry, rest[len(spelling) + 1 :])
        for entry in entries
        for spelling in _spellings(entry)
        if lowered.startswith(spelling.lower() + b"/")
    ]
    if not matches:
        return None
    _, entry, left = min(matches)
    return folder / entry, left


def _spellings(entry: str) -> set[bytes]:
    found = {os.fsencode(entry)}
    if not entry.isascii():
        composed = unicodedata.normalize("NFC", entry)
        for code_page in _CODE_PAGES:
            for form in (composed, composed.lower(), composed.upper()):
                with suppress(UnicodeEncodeError):
                    found.add(form.encode(code_page))
    return {spelling.replace(b"\\", b"/") for spelling in found}

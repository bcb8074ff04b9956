"""Which sounds an SND file has."""

import struct
from pathlib import Path

from ..messages import UserError
from .paths import reading

_SIGNATURE = b"ElecbyteSnd\0"
_HEADER = struct.Struct("<12s4xII")
_ENTRY = struct.Struct("<IIii")


def sound_numbers(path: Path) -> list[tuple[int, int]]:
    """Lists each sound's group and number. A damaged file gives those before the damage."""
    found: dict[int, tuple[int, int]] = {}
    with reading(path) as file:
        signature, count, at = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
        if signature != _SIGNATURE:
            raise UserError('"{path}" is not an SND file.', path=path)
        while at and at not in found and len(found) < count:
            file.seek(at)
            if len(entry := file.read(_ENTRY.size)) < _ENTRY.size:
                break
            following, _, group, number = _ENTRY.unpack(entry)
            found[at], at = (group, number), following
    return sorted(set(found.values()))

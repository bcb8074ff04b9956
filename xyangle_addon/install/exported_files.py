"""Writing exports to files of their own, and never unasked over text that no export wrote.

Each text gets a checksum, by which a later export knows that nobody has changed it. Code has it as
its last line. A CSV has no comments, so its checksum is in a small file beside it.
"""

from collections.abc import Mapping
from pathlib import Path

from ..hashing import digest
from ..mugen.paths import reading
from ..mugen.text import BYTE_ORDER_MARK, MAX_TEXT_BYTES
from .disk.transaction import Change, commit, stamp
from .errors import WouldReplace
from .ownership.workspace import real

_TABLE_HEADER = b"object,tick,frame,"
_BYTE_ORDER_MARK = BYTE_ORDER_MARK.encode()


def write_export(path: Path, data: bytes, *, overwrite: bool = False) -> Path | None:
    """Writes the file, and returns the folder of the backup if it held more than an export."""
    path = real(path)
    return commit(export_changes({path: data}, overwrite=overwrite), path.parent)


def export_changes(files: Mapping[Path, bytes], *, overwrite: bool) -> list[Change]:
    """Plans the writing of those files that differ. Whatever is the author's is backed up."""
    changes = []
    for path, data in files.items():
        was, is_picture = stamp(path), path.suffix == ".png"
        new = data if is_picture or _is_table(data) else data + _checksum_line(data)
        old = _read(path, max(2 * len(new), 16 * MAX_TEXT_BYTES))
        if old != new:
            is_ours = not is_picture and _is_untouched(path, old)
            if not (is_ours or is_picture or overwrite):
                raise WouldReplace(
                    '"{path}" holds text that no export wrote. Replacing it leaves that text only '
                    "in a backup.",
                    path=path,
                )
            changes.append(Change.to_bytes(path, new, was, back_up=not is_ours))
        beside = _checksum_file(path)
        if _is_table(new) and (line := _checksum_line(new)) != _read(beside, len(line) + 1):
            changes.append(Change.to_bytes(beside, line, stamp(beside), back_up=False))
    return changes


def _is_untouched(path: Path, data: bytes) -> bool:
    """Says whether the file is blank, or still matches its checksum."""
    text = _normalized(data)
    length = len(_normalized(_checksum_line(b"")))
    if _is_table(data):
        text += _normalized(_read(_checksum_file(path), 2 * length))
    return not text or text[-length:] == _normalized(_checksum_line(text[:-length]))


def _checksum_line(data: bytes) -> bytes:
    sign = "#" if data.startswith(b"#") else ";"
    return f"{sign} XYangle check={digest([_normalized(data)], 12)}\r\n".encode()


def _checksum_file(table: Path) -> Path:
    return table.with_name(f".{table.name}.xyangle")


def _is_table(data: bytes) -> bool:
    return data[:99].removeprefix(_BYTE_ORDER_MARK).startswith(_TABLE_HEADER)


def _normalized(data: bytes) -> bytes:
    """Returns it without the spacing, line ends and letter case, which editors change unasked."""
    return data.removeprefix(_BYTE_ORDER_MARK).translate(None, b" \t\r\n\x1a").lower()


def _read(path: Path, limit: int) -> bytes:
    """Returns the start of the file, or nothing if it is not there."""
    if not stamp(path):
        return b""
    with reading(path) as stream:
        return stream.read(min(limit, path.stat().st_size))

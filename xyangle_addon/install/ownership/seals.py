"""Writing exports to files of their own, and never unasked over text that no export wrote."""

import re
from collections.abc import Mapping
from pathlib import Path

from ...mugen.paths import reading
from ...mugen.text import BYTE_ORDER_MARK, MAX_TEXT_BYTES, decode
from ..disk.transaction import Change, commit, stamp
from ..errors import WouldReplace
from . import first_release
from .marks import short_hash
from .splicing import SPACE
from .workspace import real

_SEAL = re.compile(rb"[;#]xyanglecheck=([0-9a-f]{12})")
_SEAL_BYTES = len(";xyanglecheck=") + 12
_TABLE_HEADER = "object,tick,frame,"
_TABLE = re.compile(
    rf'{_TABLE_HEADER}xangle,yangle,angle,y1,x2,y3(?:[\r\n]++(?:"(?:[^"]|"")*+"|[^,\r\n]*+)'
    r"(?:,[-0-9.]++){8})*+[\r\n]*+"
)


def write_export(path: Path, data: bytes, *, overwrite: bool = False) -> Path | None:
    """Returns the folder of the backup, if the file held more than an export."""
    path = real(path)
    return commit(export_changes({path: data}, overwrite=overwrite), path.parent)


def export_changes(files: Mapping[Path, bytes], *, overwrite: bool) -> list[Change]:
    """Code gets a last line, the seal, by which it is later known to be untouched."""
    changes = []
    for path, data in files.items():
        was = stamp(path)
        is_picture = path.suffix == ".png"
        new = data if is_picture or _is_table(data) else _sealed(data)
        old = _read(path, max(len(new), MAX_TEXT_BYTES) + 1) if was else b""
        if old == new:
            continue
        is_ours = not is_picture and _is_untouched(old)
        if not (is_ours or is_picture or overwrite or first_release.is_export(_text(old))):
            raise WouldReplace(
                '"{path}" holds text that no export wrote. Replacing it leaves that text only in '
                "a backup.",
                path=path,
            )
        changes.append(Change.to_bytes(path, new, was, back_up=not is_ours))
    return changes


def _sealed(data: bytes) -> bytes:
    sign = "#" if data.startswith(b"#") else ";"
    return data + f"{sign} XYangle check={short_hash(_essence(data), 12)}\r\n".encode()


def _is_untouched(data: bytes) -> bool:
    if _is_table(data):
        return bool(_TABLE.fullmatch(_text(data)))
    essence = _essence(data)
    body, seal = essence[:-_SEAL_BYTES], _SEAL.fullmatch(essence[-_SEAL_BYTES:])
    return not essence or (seal is not None and seal[1].decode() == short_hash(body, 12))


def _is_table(data: bytes) -> bool:
    return _text(data[:99]).startswith(_TABLE_HEADER)


def _essence(data: bytes) -> bytes:
    """Without the spacing, line ends and letter case, which editors change unasked."""
    return data.removeprefix(BYTE_ORDER_MARK.encode()).translate(None, b" \t\r\n\x1a").lower()


def _text(data: bytes) -> str:
    return decode(data).strip(SPACE)


def _read(path: Path, limit: int) -> bytes:
    with reading(path) as stream:
        return stream.read(min(limit, path.stat().st_size))

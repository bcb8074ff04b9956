"""Adding sprites to an SFF 2 and taking them out, without decoding or changing any other."""

from collections.abc import Collection, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...messages import UserError
from .layout import (
    HEADER_BYTES,
    IN_TDATA,
    LENGTH_PREFIX,
    MAX_FILE_BYTES,
    MAX_LINK,
    TABLES,
    TABLES_AT,
    Format,
    Key,
    Tables,
)
from .version2 import Sff2
from .writer import NewSprite, pack_sprites

_COPY_BYTES = 1 << 22
Span = tuple[int, int]


def write_edited(sff: Sff2, out: BinaryIO, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
    """Copies both data blocks whole, less the dropped sprites' bytes. New sprites come last.

    The header keeps its version: in 2.01 the palettes' fourth bytes would start to mean alpha,
    and the engines read PNG32 under either.
    """
    rows, dropped = _without(sff, drop)
    stored = _stored_already(sff, rows, add)
    palettes = sff.palette_rows.copy()
    old = sff.tables
    kept_in_tdata, dropped_in_tdata = (part["flags"] & IN_TDATA > 0 for part in (rows, dropped))
    literal, translated = rows[~kept_in_tdata], rows[kept_in_tdata]
    ldata = _compact(
        sff, old.ldata_at, old.ldata_length, [literal, palettes], dropped[~dropped_in_tdata]
    )
    tdata = _compact(sff, old.tdata_at, old.tdata_length, [translated], dropped[dropped_in_tdata])
    rows[~kept_in_tdata], rows[kept_in_tdata] = literal, translated

    room = HEADER_BYTES + rows.nbytes + palettes.nbytes + _length(ldata) + _length(tdata)
    room += sum(len(sprite.png) + 32 for sprite in add)
    if room > MAX_FILE_BYTES or len(rows) + len(add) > max(MAX_LINK, len(sff.sprite_rows)):
        raise UserError(
            '"{path}" has no room for more sprites: an SFF holds 65,535 of them and 4 GB.',
            path=sff.path,
        )
    new_rows, new_data = pack_sprites(add, _length(ldata), len(rows), stored)
    sprite_table, palette_table = rows.tobytes() + new_rows.tobytes(), palettes.tobytes()
    if old.sprites_at < old.palettes_at:
        sprites_at, palettes_at = HEADER_BYTES, HEADER_BYTES + len(sprite_table)
        both = sprite_table + palette_table
    else:
        sprites_at, palettes_at = HEADER_BYTES + len(palette_table), HEADER_BYTES
        both = palette_table + sprite_table
    ldata_at, ldata_length = HEADER_BYTES + len(both), _length(ldata) + len(new_data)
    tables = Tables(
        sprites_at,
        len(rows) + len(add),
        palettes_at,
        len(palettes),
        ldata_at,
        ldata_length,
        ldata_at + ldata_length,
        _length(tdata),
    )

    header = bytearray(_read(sff, 0, min(HEADER_BYTES, sff.file_size)).ljust(HEADER_BYTES, b"\0"))
    TABLES.pack_into(header, TABLES_AT, *tables)
    out.write(header + both)
    _copy(sff, ldata, out)
    out.write(new_data)
    _copy(sff, tdata, out)


def _without(sff: Sff2, drop: Collection[Key]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The rows that stay, with their links renumbered, and those that go."""
    rows = sff.sprite_rows.copy()
    goes = np.zeros(len(rows), np.bool_)
    goes[[sff.sprites.row(key) for key in drop]] = True
    is_link = (rows["length"] == 0) & (rows["link"] < len(rows))
    heirs: dict[int, int] = {}
    for row in np.flatnonzero(is_link & ~goes).tolist():
        if not goes[rows["link"][row]]:
            continue
        source = sff.follow_links(row, sff.sprite_rows["link"], sff.sprite_rows["length"])
        # The first sprite that links to one that goes takes over its data.
        heir = heirs.setdefault(source, row) if goes[source] else source
        rows["link"][row] = heir
        if heir == row:
            for name in ("size", "format", "depth", "offset", "length", "flags"):
                rows[name][row] = rows[name][source]
    is_link &= rows["length"] == 0
    rows["link"][is_link] = (np.cumsum(~goes) - 1)[rows["link"][is_link]]
    return rows[~goes], rows[goes]


def _stored_already(sff: Sff2, rows: NDArray[Any], add: Sequence[NewSprite]) -> dict[bytes, int]:
    """The PNGs in the file that a new sprite may equal, going by their length."""
    prefix = LENGTH_PREFIX.size
    same_length = np.isin(rows["length"], [len(sprite.png) + prefix for sprite in add])
    wanted, found = {sprite.png for sprite in add}, {}
    for row in np.flatnonzero(same_length & (rows["format"] == Format.PNG32)).tolist():
        png = _read(sff, sff.data_start(rows[row]) + prefix, int(rows[row]["length"]) - prefix)
        if png in wanted:
            found[png] = row
    return found


def _compact(
    sff: Sff2, at: int, length: int, kept: list[NDArray[Any]], dropped: NDArray[Any]
) -> list[Span]:
    """The spans of the file that remain of one block. Moves the offsets in `kept` to match."""
    used = [table[table["length"] > 0] for table in kept]
    starts = np.concatenate([table["offset"] for table in used]).astype(np.int64)
    ends = starts + np.concatenate([table["length"] for table in used])
    needed = int(ends.max(initial=0))
    if needed and at + needed > sff.file_size:
        raise sff.cut_short()
    # Editors do not all state the length of a block truly.
    length = max(needed, min(length, sff.file_size - at))
    spans: list[Span] = []
    cuts: list[Span] = []
    done = 0
    for start, size in sorted(dropped[["offset", "length"]].tolist()):
        end = start + size
        if size and done <= start and end <= length and not ((starts < end) & (ends > start)).any():
            spans.append((at + done, at + start))
            cuts.append((end, size))
            done = end
    for table in kept:
        offsets = table["offset"].copy()
        for end, size in cuts:
            table["offset"][offsets >= end] -= size
    return [*spans, (at + done, at + length)]


def _length(spans: list[Span]) -> int:
    return sum(end - start for start, end in spans)


def _read(sff: Sff2, at: int, length: int) -> bytes:
    with sff.opened() as stream:
        return sff.read_at(stream, at, length)


def _copy(sff: Sff2, spans: list[Span], out: BinaryIO) -> None:
    """Writes outside `opened`, which would report a full disk as a fault in reading."""
    for start, end in spans:
        for at in range(start, end, _COPY_BYTES):
            out.write(_read(sff, at, min(_COPY_BYTES, end - at)))

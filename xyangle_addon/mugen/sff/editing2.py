"""Adding sprites to an SFF 2 and taking them out, without decoding or changing any other."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .layout import (
    HEADER_BYTES,
    IN_TDATA,
    MAX_FILE_BYTES,
    MAX_LINK,
    MAX_PALETTES,
    OWN_PALETTE_GROUP,
    TABLES,
    TABLES_AT,
    Format,
    Key,
    Span,
    Tables,
)
from .version2 import Sff2
from .writer import NewSprite, Packed, Palettes, pack, palette_rows, sprite_rows


def write_edited(sff: Sff2, out: BinaryIO, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
    """Copies both data blocks whole, less the dropped sprites' bytes. New sprites come last.

    The header keeps its version: in 2.01 the palettes' fourth bytes would start to mean alpha,
    and the engines read PNG32 under either.
    """
    rows, dropped = _without(sff, drop)
    palettes, dropped_palettes = _palettes_still_used(sff, rows, dropped)
    new_palettes = Palettes(len(palettes), _own_palettes(sff, palettes))
    packed = pack(add, new_palettes)
    stored = _stored_already(sff, rows, packed)
    old = sff.tables
    kept_in_tdata, dropped_in_tdata = (part["flags"] & IN_TDATA > 0 for part in (rows, dropped))
    literal, translated = rows[~kept_in_tdata], rows[kept_in_tdata]
    freed = _places(dropped[~dropped_in_tdata]) + _places(dropped_palettes)
    ldata = _compact(sff, old.ldata_at, old.ldata_length, [literal, palettes], freed)
    freed = _places(dropped[dropped_in_tdata])
    tdata = _compact(sff, old.tdata_at, old.tdata_length, [translated], freed)
    rows[~kept_in_tdata], rows[kept_in_tdata] = literal, translated

    room = HEADER_BYTES + rows.nbytes + palettes.nbytes + _length(ldata) + _length(tdata)
    colours = b"".join(new_palettes.new)
    room += 2 * len(colours) + sum(len(sprite.data) + 32 for sprite in packed)
    if (
        room > MAX_FILE_BYTES
        or len(rows) + len(add) > max(MAX_LINK, len(sff.sprite_rows))
        or len(palettes) + len(new_palettes.new) > MAX_PALETTES
    ):
        raise sff.full()
    taken = set(map(tuple, palettes["key"].tolist()))
    free = (key for number in count() if (key := (OWN_PALETTE_GROUP, number)) not in taken)
    named = {next(free): each for each in new_palettes.new}
    palettes = np.concatenate([palettes, palette_rows(named, _length(ldata))])
    new_rows, new_data = sprite_rows(packed, _length(ldata) + len(colours), len(rows), stored)
    new_data.insert(0, colours)
    sprite_table, palette_table = rows.tobytes() + new_rows.tobytes(), palettes.tobytes()
    if old.sprites_at < old.palettes_at:
        sprites_at, palettes_at = HEADER_BYTES, HEADER_BYTES + len(sprite_table)
        both = sprite_table + palette_table
    else:
        sprites_at, palettes_at = HEADER_BYTES + len(palette_table), HEADER_BYTES
        both = palette_table + sprite_table
    ldata_at, ldata_length = HEADER_BYTES + len(both), _length(ldata) + sum(map(len, new_data))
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

    header = bytearray(sff.read(0, min(HEADER_BYTES, sff.file_size)).ljust(HEADER_BYTES, b"\0"))
    TABLES.pack_into(header, TABLES_AT, *tables)
    out.write(header + both)
    sff.copy(ldata, out)
    out.writelines(new_data)
    sff.copy(tdata, out)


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


def _palettes_still_used(
    sff: Sff2, rows: NDArray[Any], dropped: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The palettes that stay, and those of ours that only `dropped` used. Renumbers `rows`."""
    palettes = sff.palette_rows.copy()
    places = np.arange(len(palettes))
    is_link = (palettes["length"] == 0) & (palettes["link"] < len(palettes))
    goes = (palettes["key"][:, 0] == OWN_PALETTE_GROUP) & np.isin(places, dropped["palette"])
    goes &= ~np.isin(places, rows["palette"]) & ~np.isin(places, palettes["link"][is_link])
    moved = np.cumsum(~goes) - 1
    is_listed = rows["palette"] < len(palettes)
    rows["palette"][is_listed] = moved[rows["palette"][is_listed]]
    palettes["link"][is_link] = moved[palettes["link"][is_link]]
    return palettes[~goes], palettes[goes]


def _own_palettes(sff: Sff2, palettes: NDArray[Any]) -> dict[bytes, int]:
    is_ours = (palettes["key"][:, 0] == OWN_PALETTE_GROUP) & (palettes["length"] == 1024)
    with sff.opened() as stream:
        return {
            sff.read_at(stream, sff.tables.ldata_at + int(palettes["offset"][row]), 1024): row
            for row in np.flatnonzero(is_ours).tolist()
        }


def _stored_already(sff: Sff2, rows: NDArray[Any], add: Sequence[Packed]) -> dict[bytes, int]:
    """The PNGs in the file that a new sprite may equal, going by their length."""
    wanted, found = {sprite.data for sprite in add if sprite.palette is None}, {}
    same_length = np.isin(rows["length"], list(map(len, wanted)))
    for row in np.flatnonzero(same_length & (rows["format"] == Format.PNG32)).tolist():
        data = sff.read(sff.data_start(rows[row]), int(rows[row]["length"]))
        if data in wanted:
            found[data] = row
    return found


def _places(table: NDArray[Any]) -> list[Span]:
    return [(offset, offset + size) for offset, size in table[["offset", "length"]].tolist()]


def _compact(
    sff: Sff2, at: int, length: int, kept: list[NDArray[Any]], freed: list[Span]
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
    for start, end in sorted(freed):
        size = end - start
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

"""Adding sprites to an SFF 1 and taking them out, without decoding or changing any other."""

import struct
from collections.abc import Collection, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..threads import on_all_cores
from .layout import HEADER_BYTES, MAX_FILE_BYTES, MAX_LINK, SUBHEADER, Key, Span
from .pcx import palette_bytes, write_pcx
from .version1 import Sff1
from .writer import NewSprite

_COUNTS_AT = 16
_COUNTS = struct.Struct("<3I")
"""Groups, sprites, and where the first sprite is."""


class _Body(NamedTuple):
    """What follows a subheader: bytes of the old file, and then new ones."""

    old: Span = (0, 0)
    new: bytes = b""

    @property
    def length(self) -> int:
        return self.old[1] - self.old[0] + len(self.new)


def write_edited(sff: Sff1, out: BinaryIO, drop: Collection[Key], add: Sequence[NewSprite]) -> None:
    """New sprites come last. Each brings its palette, so that no ACT file recolours it."""
    kept, bodies = _without(sff, drop)
    added = np.zeros(len(add), SUBHEADER)
    pictures = on_all_cores(lambda sprite: write_pcx(sprite.picture), add)
    for row, (sprite, data) in enumerate(zip(add, pictures, strict=True)):
        added["key"][row], added["axis"][row], added["length"][row] = (
            sprite.key,
            sprite.axis,
            len(data),
        )
    rows = np.concatenate([kept, added])
    bodies += [_Body(new=data) for data in pictures]

    groups, _, first = _COUNTS.unpack(sff.read(_COUNTS_AT, _COUNTS.size))
    # The first sprite's place is kept if only the header lies before it.
    first = (
        first if len(sff.rows) and first == sff.spans[:, 0].min() - rows.itemsize else HEADER_BYTES
    )
    ends = first + np.cumsum([rows.itemsize + body.length for body in bodies], dtype=np.int64)
    if ends.max(initial=0) > MAX_FILE_BYTES or len(rows) > max(MAX_LINK, len(sff.rows)):
        raise sff.full()
    rows["next"] = ends
    if len(sff.rows) and not sff.rows["next"][-1]:
        rows["next"][-1:] = 0
    # Tools count groups in several ways, and many write 0, so the number only moves along.
    if groups:
        groups = min(max(1, groups + _group_count(rows) - _group_count(sff.rows)), MAX_FILE_BYTES)
    header = bytearray(sff.read(0, min(first, sff.file_size)).ljust(first, b"\0"))
    _COUNTS.pack_into(header, _COUNTS_AT, groups, len(rows), first)
    out.write(header)
    _write_chain(sff, rows, bodies, out)


def _without(sff: Sff1, drop: Collection[Key]) -> tuple[NDArray[Any], list[_Body]]:
    """The subheaders that stay and their bodies. Each sprite keeps its picture and colours."""
    rows = sff.rows.copy()
    if len(rows) and sff.is_cut_short:
        raise sff.cut_short()
    goes = np.zeros(len(rows), np.bool_)
    goes[[sff.sprites.row(key) for key in drop]] = True
    new_row = np.cumsum(~goes) - 1
    bodies, last_palette = [], None
    for row in np.flatnonzero(~goes).tolist():
        link, source = int(rows["link"][row]), row
        if not rows["length"][row] and link < len(rows):
            if goes[link]:
                source = sff.source(row)
            rows["link"][row] = new_row[link] if source == row else 0
        body = _Body(tuple(sff.spans[source].tolist()))
        if sff.rows["length"][source]:
            owner = sff.palette_owner(source)
            shares = owner != source and owner == last_palette
            if owner != source and not shares:
                body = body._replace(new=palette_bytes(sff.own_palette(owner)))
            if body.new or source != row:
                rows["length"][row], rows["shares_palette"][row] = body.length, shares
            last_palette = owner
        bodies.append(body)
    return rows[~goes], bodies


def _group_count(rows: NDArray[Any]) -> int:
    return len(np.unique(rows["key"][:, 0]))


def _write_chain(sff: Sff1, rows: NDArray[Any], bodies: Sequence[_Body], out: BinaryIO) -> None:
    """Sprites whose subheaders stay as they are, usually all but one, are copied in one go."""
    old = {int(start): row.tobytes() for start, row in zip(sff.spans[:, 0], sff.rows, strict=True)}
    pieces: list[Span | bytes] = []
    for row, body in zip(rows, bodies, strict=True):
        (start, end), subheader = body.old, row.tobytes()
        if old.get(start) != subheader:
            pieces += [subheader, body.old]
        elif pieces and isinstance(last := pieces[-1], tuple) and last[1] == start - len(subheader):
            pieces[-1] = last[0], end
        else:
            pieces.append((start - len(subheader), end))
        if body.new:
            pieces.append(body.new)
    for piece in pieces:
        if isinstance(piece, bytes):
            out.write(piece)
        else:
            sff.copy([piece], out)

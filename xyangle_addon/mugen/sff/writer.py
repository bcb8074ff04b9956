"""Making a new SFF 2.01 of PNG sprites."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ..png import write_png
from .base import rgb_palette
from .layout import (
    HEADER_BYTES,
    LENGTH_PREFIX,
    MAX_LINK,
    PALETTE,
    SIGNATURE,
    SPRITE,
    TABLES,
    VERSION_2_01,
    Format,
    Key,
    Tables,
)
from .version2 import PLAYERS_PALETTE


@dataclass(frozen=True)
class NewSprite:
    key: Key
    size: tuple[int, int]
    axis: tuple[int, int]
    png: bytes
    palette: int | None = None
    """The place of its palette in the file's list, if the PNG is indexed."""

    @classmethod
    def from_pixels(cls, key: Key, axis: tuple[int, int], pixels: Pixels) -> Self:
        return cls(key, (pixels.shape[1], pixels.shape[0]), axis, write_png(pixels))


def pack_sprites(
    sprites: Sequence[NewSprite], offset: int, first_row: int, stored_rows: Mapping[bytes, int]
) -> tuple[NDArray[Any], bytes]:
    """Their rows of the sprite table, and their data for this offset in ldata.

    A PNG that comes again, or is in `stored_rows`, becomes a link with an axis of its own.
    """
    rows, data = [], bytearray()
    sources = dict(stored_rows)
    for row, sprite in enumerate(sprites, first_row):
        code, depth = (Format.PNG32, 32) if sprite.palette is None else (Format.PNG8, 8)
        link, start, stored = sources.setdefault(sprite.png, row), 0, b""
        if link == row or link > MAX_LINK:
            link, start = 0, offset + len(data)
            stored = LENGTH_PREFIX.pack(sprite.size[0] * sprite.size[1] * depth // 8) + sprite.png
        picture = link, code, depth, start, len(stored), sprite.palette or 0
        rows.append((sprite.key, sprite.size, sprite.axis, *picture, 0))
        data += stored
    return np.array(rows, SPRITE), bytes(data)


def new_sff(sprites: Sequence[NewSprite], palettes: Sequence[Pixels] = ()) -> bytes:
    """The first palette is the player's. A character is expected to have one, if only black."""
    colours = [palette.tobytes() for palette in palettes or [rgb_palette(b"")]]
    table = np.array(
        [
            ((2, row) if row else PLAYERS_PALETTE, 256, 0, row * len(palette), len(palette))
            for row, palette in enumerate(colours)
        ],
        PALETTE,
    )
    ldata = b"".join(colours)
    rows, data = pack_sprites(sprites, len(ldata), 0, {})
    sprites_at = HEADER_BYTES + table.nbytes
    at, length = sprites_at + rows.nbytes, len(ldata) + len(data)
    tables = Tables(sprites_at, len(rows), HEADER_BYTES, len(table), at, length, at + length, 0)
    header = SIGNATURE + (VERSION_2_01 + bytes(8)) * 2 + TABLES.pack(*tables)
    return header.ljust(HEADER_BYTES, b"\0") + table.tobytes() + rows.tobytes() + ldata + data

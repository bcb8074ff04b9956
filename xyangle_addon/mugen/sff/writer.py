"""Making a new SFF 2.01 of PNG32 sprites."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ..png import write_png
from .layout import (
    HEADER_BYTES,
    LENGTH_PREFIX,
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

    @classmethod
    def from_pixels(cls, key: Key, axis: tuple[int, int], pixels: Pixels) -> Self:
        return cls(key, (pixels.shape[1], pixels.shape[0]), axis, write_png(pixels))


def pack_sprites(sprites: Sequence[NewSprite], offset: int) -> tuple[NDArray[Any], bytes]:
    """Their rows of the sprite table, and their data for this offset in ldata."""
    rows, data = [], bytearray()
    for sprite in sprites:
        stored = LENGTH_PREFIX.pack(sprite.size[0] * sprite.size[1] * 4) + sprite.png
        place = offset + len(data), len(stored)
        rows.append((sprite.key, sprite.size, sprite.axis, 0, Format.PNG32, 32, *place, 0, 0))
        data += stored
    return np.array(rows, SPRITE), bytes(data)


def new_sff(sprites: Sequence[NewSprite]) -> bytes:
    """With one black palette, since MUGEN expects a character to have one."""
    colours = bytes(4) + bytes((0, 0, 0, 255)) * 255
    palettes = np.array([(PLAYERS_PALETTE, 256, 0, 0, len(colours))], PALETTE)
    rows, data = pack_sprites(sprites, len(colours))
    sprites_at = HEADER_BYTES + palettes.nbytes
    ldata_at, length = sprites_at + rows.nbytes, len(colours) + len(data)
    tables = Tables(sprites_at, len(rows), HEADER_BYTES, 1, ldata_at, length, ldata_at + length, 0)
    header = SIGNATURE + (VERSION_2_01 + bytes(8)) * 2 + TABLES.pack(*tables)
    return header.ljust(HEADER_BYTES, b"\0") + palettes.tobytes() + rows.tobytes() + colours + data

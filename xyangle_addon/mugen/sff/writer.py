"""Sprites as SFF 2 stores them, and a new SFF 2.01 of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Pixels
from ..png import Picture, write_png
from ..threads import on_all_cores
from .base import rgb_palette
from .codecs import encode_rle8
from .layout import (
    HEADER_BYTES,
    LENGTH_PREFIX,
    MAX_LINK,
    OWN_PALETTE_GROUP,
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
    axis: tuple[int, int]
    picture: Picture

    @classmethod
    def from_pixels(cls, key: Key, axis: tuple[int, int], pixels: Pixels) -> Self:
        return cls(key, axis, Picture(pixels))


class Packed(NamedTuple):
    key: Key
    size: tuple[int, int]
    axis: tuple[int, int]
    data: bytes
    palette: int | None
    """The row of its palette. With one it is RLE8, which MUGEN 1.0 reads too; without, PNG32."""

    @classmethod
    def of(cls, key: Key, axis: tuple[int, int], samples: Pixels, palette: int | None) -> "Packed":
        data = write_png(samples) if palette is None else encode_rle8(samples)
        size = samples.shape[1], samples.shape[0]
        return cls(key, size, axis, LENGTH_PREFIX.pack(samples.size) + data, palette)


class Palettes:
    """The palettes that are being added to a file, each once."""

    def __init__(self, first_row: int, stored_rows: Mapping[bytes, int]) -> None:
        self._first_row, self._rows = first_row, dict(stored_rows)
        self.new: list[bytes] = []

    def row(self, palette: Pixels | None) -> int | None:
        if palette is None:
            return None
        colours = palette.tobytes()
        if colours not in self._rows:
            self._rows[colours] = self._first_row + len(self.new)
            self.new.append(colours)
        return self._rows[colours]


def pack(sprites: Sequence[NewSprite], palettes: Palettes) -> list[Packed]:
    jobs = [(s.key, s.axis, s.picture.samples, palettes.row(s.picture.palette)) for s in sprites]
    return on_all_cores(lambda job: Packed.of(*job), jobs)


def sprite_rows(
    sprites: Sequence[Packed],
    offset: int,
    first_row: int,
    stored_rows: Mapping[bytes, int],
) -> tuple[NDArray[Any], list[bytes]]:
    """Their rows of the sprite table, and their data for this offset in ldata.

    A picture that comes again, or a PNG in `stored_rows`, becomes a link with an axis of its own.
    """
    rows, data = [], []
    sources: dict[tuple[bytes, int | None, tuple[int, int]], int] = {}
    for row, sprite in enumerate(sprites, first_row):
        code, depth = (Format.PNG32, 32) if sprite.palette is None else (Format.RLE8, 8)
        # RLE8 does not say its width, so equal data may be another picture.
        link = sources.setdefault((sprite.data, sprite.palette, sprite.size), row)
        link, start, length = stored_rows.get(sprite.data, link), 0, 0
        if link == row or link > MAX_LINK:
            link, start, length = 0, offset, len(sprite.data)
            data.append(sprite.data)
            offset += length
        picture = link, code, depth, start, length, sprite.palette or 0
        rows.append((sprite.key, sprite.size, sprite.axis, *picture, 0))
    return np.array(rows, SPRITE), data


def palette_rows(palettes: Mapping[Key, bytes], offset: int) -> NDArray[Any]:
    """Their rows of the palette table, for colours that follow each other from this offset."""
    rows = [
        (key, 256, 0, offset + row * len(colours), len(colours))
        for row, (key, colours) in enumerate(palettes.items())
    ]
    return np.array(rows, PALETTE)


def new_sff(sprites: Sequence[NewSprite]) -> bytes:
    """A character is expected to have a player's palette, if only a black one."""
    palettes = Palettes(1, {})
    packed = pack(sprites, palettes)
    return b"".join(sff_parts(packed, {PLAYERS_PALETTE: rgb_palette(b"").tobytes()}, palettes))


def sff_parts(
    sprites: Sequence[Packed], players: Mapping[Key, bytes], own: Palettes
) -> list[bytes]:
    """A whole file. The player's palettes come first, and then those of other sprites."""
    palettes = {**players, **{(OWN_PALETTE_GROUP, n): each for n, each in enumerate(own.new)}}
    table, colours = palette_rows(palettes, 0), b"".join(palettes.values())
    rows, data = sprite_rows(sprites, len(colours), 0, {})
    sprites_at = HEADER_BYTES + table.nbytes
    at, length = sprites_at + rows.nbytes, len(colours) + sum(map(len, data))
    tables = Tables(sprites_at, len(rows), HEADER_BYTES, len(table), at, length, at + length, 0)
    header = SIGNATURE + (VERSION_2_01 + bytes(8)) * 2 + TABLES.pack(*tables)
    return [header.ljust(HEADER_BYTES, b"\0"), table.tobytes(), rows.tobytes(), colours, *data]

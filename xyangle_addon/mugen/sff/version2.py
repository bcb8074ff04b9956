"""SFF version 2: tables of sprites and palettes that point into two blocks of data."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from ...geometry.arrays import Pixels
from ...messages import Message, UserError
from ..png import check_size, decode_png
from .base import Sff, SpriteInfo, SpriteTable, paint, undecodable
from .codecs import decode_lz5, decode_rle5, decode_rle8
from .layout import (
    IN_TDATA,
    LENGTH_PREFIX,
    MAX_PALETTES,
    PALETTE,
    SPRITE,
    TABLES,
    TABLES_AT,
    VERSION_AT,
    Format,
    Key,
    Tables,
)

_CODECS = {Format.RLE8: decode_rle8, Format.RLE5: decode_rle5, Format.LZ5: decode_lz5}
PLAYERS_PALETTE = (1, 1)


class Sff2(Sff):
    version = 2

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        super().__init__(path, stream)
        header = self.read_at(stream, 0, TABLES_AT + TABLES.size)
        self.palettes_have_alpha = header[VERSION_AT + 1] > 0
        self.tables = tables = Tables(*TABLES.unpack_from(header, TABLES_AT))
        self.check_count(tables.sprite_count)
        self.check_count(tables.palette_count, MAX_PALETTES)
        self.sprite_rows = np.frombuffer(
            self.read_at(stream, tables.sprites_at, tables.sprite_count * SPRITE.itemsize), SPRITE
        )
        self.palette_rows = np.frombuffer(
            self.read_at(stream, tables.palettes_at, tables.palette_count * PALETTE.itemsize),
            PALETTE,
        )
        self.sprites = SpriteTable(self.sprite_rows["key"], self._describe)

    def data_start(self, sprite: np.void) -> int:
        block = self.tables.tdata_at if sprite["flags"] & IN_TDATA else self.tables.ldata_at
        return block + int(sprite["offset"])

    def is_indexed(self, key: Key) -> bool:
        sprite = self.sprite_rows[self._source(self.sprites.row(key))]
        return sprite["format"] not in (Format.PNG24, Format.PNG32) and bool(sprite["depth"] <= 8)

    def palette(self, key: Key) -> Pixels | None:
        row = self._palette_row(key)
        if row is None:
            return None
        with self.opened() as stream:
            return self._read_palette(stream, row)

    def _source(self, row: int) -> int:
        return self.follow_links(row, self.sprite_rows["link"], self.sprite_rows["length"])

    def _describe(self, row: int) -> SpriteInfo:
        sprite, source = self.sprite_rows[row], self.sprite_rows[self._source(row)]
        parts = sprite["key"], source["size"], sprite["axis"]
        return SpriteInfo(*(tuple(part.tolist()) for part in parts))

    def _decode(self, stream: BinaryIO, row: int, colours: Pixels | None, name: Message) -> Pixels:
        samples = self._read_samples(stream, self._source(row), name)
        if samples.ndim == 3:
            return samples
        palette = int(self.sprite_rows[row]["palette"])
        if colours is None or palette != self._palette_row(PLAYERS_PALETTE):
            colours = self._read_palette(stream, palette)
        return paint(samples, colours)

    def _read_samples(self, stream: BinaryIO, row: int, name: Message) -> Pixels:
        """RGBA pixels, or (height, width) indices."""
        sprite = self.sprite_rows[row]
        (width, height), code = sprite["size"].tolist(), int(sprite["format"])
        check_size(width, height, name)
        count = width * height
        if not sprite["length"] or not count:
            return np.zeros((height, width, 4), np.uint8)
        # No format needs more than this, so a false length cannot fill the memory.
        most = 2 * count + 16 if code in _CODECS else 9 * count + (1 << 22)
        data = self.read_at(stream, self.data_start(sprite), min(int(sprite["length"]), most))
        if code == Format.RAW:
            return _raw_samples(data, width, height, int(sprite["depth"]), name)
        if code in _CODECS:
            indices = _CODECS[Format(code)](data[LENGTH_PREFIX.size :], count)
            if len(indices) < count:
                raise undecodable(name)
            return indices.reshape(height, width)
        if code not in (Format.PNG8, Format.PNG24, Format.PNG32):
            raise UserError("{name} has the unknown format {code}.", name=name, code=code)
        picture = decode_png(data[LENGTH_PREFIX.size :], name)
        if picture.samples.shape[:2] != (height, width):
            raise undecodable(name)
        if picture.palette is not None and code != Format.PNG8:
            return paint(picture.samples, picture.palette)
        return picture.samples

    def _palette_row(self, key: Key) -> int | None:
        rows = np.flatnonzero((self.palette_rows["key"] == key).all(axis=1))
        return int(rows[0]) if len(rows) else None

    def _read_palette(self, stream: BinaryIO, row: int) -> Pixels:
        rows = self.palette_rows
        if row >= len(rows):
            raise self.damaged(Message("a sprite uses a palette that is not there"))
        entry = rows[self.follow_links(row, rows["link"], rows["length"])]
        at = self.tables.ldata_at + int(entry["offset"])
        data = self.read_at(stream, at, min(int(entry["length"]), 1024))
        palette = np.frombuffer(data.ljust(1024, b"\0"), np.uint8).reshape(256, 4).copy()
        if not self.palettes_have_alpha or not palette[:, 3].any():
            palette[:, 3] = 255
        palette[0] = 0
        return palette


def _raw_samples(data: bytes, width: int, height: int, depth: int, name: Message) -> Pixels:
    channels = {24: 3, 32: 4}.get(depth, 1)
    if len(data) < width * height * channels:
        raise undecodable(name)
    samples = np.frombuffer(data, np.uint8, width * height * channels)
    if channels == 1:
        return samples.reshape(height, width)
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., :channels] = samples.reshape(height, width, channels)
    return pixels

"""SFF version 1: a chain of subheaders, each followed by a PCX picture."""

import io
import struct
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Flags, Integers, Pixels
from ...messages import Message, UserError
from ..png import check_size
from .base import Sff, SpriteInfo, SpriteTable, paint, rgb_palette, undecodable
from .codecs import decode_pcx

_COUNT_AND_START = struct.Struct("<20xII")
_SUBHEADER = np.dtype(
    [
        ("next", "<u4"),
        ("length", "<u4"),
        ("axis", "<i2", 2),
        ("key", "<u2", 2),
        ("link", "<u2"),
        ("shares_palette", "u1"),
    ]
)
_SUBHEADER_BYTES = 32
_PCX_HEADER = struct.Struct("<2xBB4H53xBH60x")
_PALETTE_MARK, _PALETTE_BYTES = b"\x0c", 768


class Sff1(Sff):
    version = 1

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        super().__init__(path, stream)
        count, at = _COUNT_AND_START.unpack(self.read_at(stream, 0, _COUNT_AND_START.size))
        self.check_count(count)
        starts, table = self._walk_chain(stream, at, count)
        self._starts = starts + _SUBHEADER_BYTES
        self._axes, self._keys = table["axis"], table["key"]
        self._links, self._shares_palette = table["link"], table["shares_palette"] != 0
        # The stated lengths are often wrong, so the next subheader marks the end.
        room = np.where(table["next"] > self._starts, table["next"] - self._starts, table["length"])
        room = np.minimum(room, np.maximum(self.file_size - self._starts, 1))
        self._lengths = np.where(table["length"] > 0, room, 0)
        self.sprites = SpriteTable(self._keys, self._describe)

    def _walk_chain(self, stream: BinaryIO, at: int, count: int) -> tuple[Integers, NDArray[Any]]:
        """Where the subheaders are, and what they say. Unbuffered, as they lie far apart."""
        found: dict[int, bytes] = {}
        length, end = _SUBHEADER.itemsize, self.file_size
        with io.FileIO(stream.fileno(), closefd=False) as raw:
            # Some tools count one sprite too many, and end the chain with 0 or the file's size.
            while len(found) < count and at and at != end:
                if at in found:
                    raise self.bad_link()
                raw.seek(at)
                found[at] = subheader = raw.read(length)
                if len(subheader) < length:
                    raise self.cut_short()
                at = int.from_bytes(subheader[:4], "little")
        return np.array(list(found), np.int64), np.frombuffer(b"".join(found.values()), _SUBHEADER)

    def _describe(self, row: int) -> SpriteInfo:
        source = self.follow_links(row, self._links, self._lengths)
        size = (0, 0)
        if self._lengths[source]:
            with self.opened() as stream:
                size = self._pcx_header(stream, source)[:2]
        return SpriteInfo(tuple(self._keys[row].tolist()), size, tuple(self._axes[row].tolist()))

    def _pcx_header(self, stream: BinaryIO, row: int) -> tuple[int, int, int, bool, int]:
        """Width, height, bytes a line, whether it is packed, and bits a pixel."""
        data = self.read_at(stream, int(self._starts[row]), _PCX_HEADER.size)
        packed, bits, left, top, right, bottom, planes, stride = _PCX_HEADER.unpack(data)
        width, height = max(0, right - left + 1), max(0, bottom - top + 1)
        return width, height, max(stride, width), bool(packed), bits * max(planes, 1)

    def _decode(self, stream: BinaryIO, row: int, colours: Pixels | None, name: Message) -> Pixels:
        indices, owner, is_players = self.read_indices(stream, row, name)
        if not indices.size:
            return np.zeros((*indices.shape, 4), np.uint8)
        if colours is None or not is_players:
            colours = self.read_palette(stream, owner)
        return paint(indices, colours)

    def read_indices(self, stream: BinaryIO, row: int, name: Message) -> tuple[Pixels, int, bool]:
        """The picture, the row that brings its palette, and whether ACT files replace that."""
        row = self.follow_links(row, self._links, self._lengths)
        if not self._lengths[row]:
            return np.zeros((0, 0), np.uint8), row, False
        width, height, stride, packed, bits = self._pcx_header(stream, row)
        if bits != 8:
            raise UserError("{name} is not a 256-colour PCX picture, as SFF 1 requires.", name=name)
        check_size(stride, height, name)
        count = stride * height
        length = min(max(0, int(self._lengths[row]) - _PCX_HEADER.size), 2 * count)
        data = self.read_at(stream, int(self._starts[row]) + _PCX_HEADER.size, length)
        indices = decode_pcx(data, count) if packed else np.frombuffer(data[:count], np.uint8)
        if len(indices) < count:
            raise undecodable(name)
        owners, is_players = self._palette_use
        return indices.reshape(height, stride)[:, :width], int(owners[row]), bool(is_players[row])

    @cached_property
    def _palette_use(self) -> tuple[Integers, Flags]:
        """A sprite brings a palette or shares the last one. The player's is that of the first
        sprite, unless it is the large portrait, and comes back at sprites 0,0 and 9000,0."""
        rows, has_data = np.arange(len(self._keys)), self._lengths > 0
        first = has_data.argmax()
        brings = has_data & ~self._shares_palette
        owners = np.maximum.accumulate(np.where(brings, rows, first))
        returns = np.isin(self._keys[:, 0], (0, 9000)) & (self._keys[:, 1] == 0)
        starts = np.maximum.accumulate(np.where(brings | returns, rows, first))
        is_portrait = (self._keys == (9000, 1)).all(axis=1) & brings
        return owners, returns[starts] | (starts == first) & ~is_portrait

    def read_palette(self, stream: BinaryIO, row: int) -> Pixels:
        length = min(int(self._lengths[row]), 4 * _PALETTE_BYTES)
        tail = self.read_at(stream, int(self._starts[row] + self._lengths[row]) - length, length)
        # Padding may follow the palette, and some tools leave its mark out.
        mark = tail.rfind(_PALETTE_MARK, 0, max(0, length - _PALETTE_BYTES))
        is_padded = mark >= 0 and not tail[mark + 1 + _PALETTE_BYTES :].strip(b"\0")
        return rgb_palette(tail[mark + 1 :] if is_padded else tail[-_PALETTE_BYTES:])

"""SFF version 1: a chain of subheaders, each followed by a PCX picture."""

import io
import struct
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Integers, Pixels
from ...messages import Message, UserError
from ..png import check_size
from . import pcx
from .base import Sff, SpriteInfo, SpriteTable, paint, undecodable
from .codecs import decode_pcx
from .layout import SUBHEADER

_COUNT_AND_START = struct.Struct("<20xII")
_STANDING, _SMALL_PORTRAIT = (0, 0), (9000, 0)
_MOST_AFTER_PIXELS = 1 << 16


class Sff1(Sff):
    version = 1

    def __init__(self, path: Path, stream: BinaryIO) -> None:
        super().__init__(path, stream)
        count, at = _COUNT_AND_START.unpack(self.read_at(stream, 0, _COUNT_AND_START.size))
        self.check_count(count)
        places, self.rows = self._walk_chain(stream, at, count)
        starts, following = places + SUBHEADER.itemsize, self.rows["next"]
        # The stated lengths are often wrong, so the next subheader marks the end.
        ends = np.where(following >= starts, following, starts + self.rows["length"])
        self.is_cut_short = bool(
            ((starts + self.rows["length"]).clip(max=ends) > self.file_size).any()
        )
        self.spans = np.column_stack([starts, np.minimum(ends, self.file_size)])
        """Of what follows each subheader."""
        self.sprites = SpriteTable(self.rows["key"], self._describe)
        self._palettes: dict[int, Pixels] = {}

    def _walk_chain(self, stream: BinaryIO, at: int, count: int) -> tuple[Integers, NDArray[Any]]:
        """Where the subheaders are, and what they say. Unbuffered, as they lie far apart."""
        found: dict[int, bytes] = {}
        length, end = SUBHEADER.itemsize, self.file_size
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
        return np.array(list(found), np.int64), np.frombuffer(b"".join(found.values()), SUBHEADER)

    def source(self, row: int) -> int:
        """The row that holds this one's picture."""
        return self.follow_links(row, self.rows["link"], self.rows["length"])

    def palette_owner(self, row: int) -> int:
        """The row that brings this one's palette. A link takes that of its source."""
        return int(self._palette_owners[self.source(row)])

    @cached_property
    def _palette_owners(self) -> Integers:
        """A picture brings a palette or shares the last one that was brought."""
        has_data = self.rows["length"] > 0
        brings = has_data & (self.rows["shares_palette"] == 0)
        return np.maximum.accumulate(np.where(brings, np.arange(len(brings)), has_data.argmax()))

    @cached_property
    def players_palettes(self) -> list[int]:
        """The rows whose palettes an ACT file replaces in MUGEN: those that sprites 0,0 and 9000,0
        use. A palette that only has the same colours is left alone."""
        keys = (key for key in (_STANDING, _SMALL_PORTRAIT) if key in self.sprites)
        return [self.palette_owner(self.sprites.row(key)) for key in keys]

    def own_palette(self, owner: int) -> Pixels:
        if owner not in self._palettes:
            with self.opened() as stream:
                self._palettes[owner] = pcx.find_palette(*self._read_pcx(stream, owner))
        return self._palettes[owner]

    def read_indices(self, stream: BinaryIO, row: int, name: Message) -> Pixels:
        row = self.source(row)
        if not self.rows["length"][row]:
            return np.zeros((0, 0), np.uint8)
        header, data = self._read_pcx(stream, row)
        if header.bits != 8:
            raise UserError(
                "{name} is not a 256-colour PCX picture, as SFF 1 requires. "
                "Replace or delete it in a sprite editor.",
                name=name,
            )
        count = header.stride * header.height
        indices = (
            decode_pcx(data, count) if header.packed else np.frombuffer(data[:count], np.uint8)
        )
        if len(indices) < count:
            raise undecodable(name)
        return indices.reshape(header.height, header.stride)[:, : header.width]

    def _describe(self, row: int) -> SpriteInfo:
        source, size = self.source(row), (0, 0)
        if self.rows["length"][source]:
            size = pcx.Header.of(self.read(int(self.spans[source, 0]), pcx.HEADER.size))[:2]
        key, axis = (tuple(self.rows[name][row].tolist()) for name in ("key", "axis"))
        return SpriteInfo(key, size, axis)

    def _read_pcx(self, stream: BinaryIO, row: int) -> tuple[pcx.Header, bytes]:
        start, end = self.spans[row].tolist()
        header = pcx.Header.of(self.read_at(stream, start, pcx.HEADER.size))
        check_size(header.stride, header.height, self.sprite_name(self.rows["key"][row].tolist()))
        start += pcx.HEADER.size
        most = 2 * header.stride * header.height + _MOST_AFTER_PIXELS
        return header, self.read_at(stream, start, min(max(0, end - start), most))

    def _decode(self, stream: BinaryIO, row: int, colours: Pixels | None, name: Message) -> Pixels:
        indices = self.read_indices(stream, row, name)
        if not indices.size:
            return np.zeros((*indices.shape, 4), np.uint8)
        owner = self.palette_owner(row)
        if colours is None or owner not in self.players_palettes:
            colours = self.own_palette(owner)
        return paint(indices, colours)

"""Writing a looping animated PNG, in full colour."""

import struct
import zlib
from typing import BinaryIO

from ..mugen.engine import TICKS_PER_SECOND
from ..mugen.png import SIGNATURE, png_chunk
from ..mugen.png_filters import filter_rows
from .raster import Screenshot

_TRUE_COLOUR = 2


class ApngWriter:
    def __init__(self, stream: BinaryIO, size: tuple[int, int], count: int) -> None:
        self._stream = stream
        self._size = size
        self._sequence = 0
        stream.write(SIGNATURE)
        stream.write(png_chunk(b"IHDR", struct.pack(">II5B", *size, 8, _TRUE_COLOUR, 0, 0, 0)))
        stream.write(png_chunk(b"acTL", struct.pack(">II", count, 0)))

    def add(self, picture: Screenshot, ticks: int) -> None:
        data = zlib.compress(filter_rows(picture))
        first = self._sequence == 0
        control = struct.pack(">4I2H2B", *self._size, 0, 0, ticks, TICKS_PER_SECOND, 0, 0)
        self._write_numbered(b"fcTL", control)
        if first:
            self._stream.write(png_chunk(b"IDAT", data))
        else:
            self._write_numbered(b"fdAT", data)

    def finish(self) -> None:
        self._stream.write(png_chunk(b"IEND", b""))

    def _write_numbered(self, kind: bytes, body: bytes) -> None:
        self._stream.write(png_chunk(kind, struct.pack(">I", self._sequence) + body))
        self._sequence += 1

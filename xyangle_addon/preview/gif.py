"""Writing a looping GIF, with one palette and only the changed pixels of each frame."""

import struct
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from ..effect.encoding.flipbook import scattered
from ..effect.encoding.palettes import choose_palette, palette_indices
from ..geometry.arrays import Pixels
from ..mugen.engine import TICKS_PER_SECOND
from .raster import Screenshot

_UNCHANGED = 0
"""The transparent index, which leaves 255 colours."""
_CLEAR, _END, _MAX_CODES = 256, 257, 4096
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


class GifWriter:
    """Writes frame by frame. The palette is chosen from `samples` of the pictures to come."""

    def __init__(self, stream: BinaryIO, samples: Sequence[Screenshot]) -> None:
        self._stream = stream
        colours = np.concatenate([sample.reshape(-1, 3) for sample in samples])
        self._palette = choose_palette(_opaque(colours[scattered(len(colours), 1 << 17)]))
        self._shown: Pixels | None = None
        self._ticks = 0
        height, width = samples[0].shape[:2]
        stream.write(b"GIF89a" + struct.pack("<HHBBB", width, height, 0xF7, 0, 0))
        stream.write(bytes(3) + self._palette[:, :3].tobytes().ljust(765, b"\0") + _LOOP_FOR_EVER)

    def add(self, picture: Screenshot, ticks: int) -> None:
        (indices,) = palette_indices([_opaque(picture)], self._palette)
        changed = np.ones_like(indices, bool) if self._shown is None else indices != self._shown
        self._shown = indices
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (0, 1)
        left, right = (columns[0], columns[-1] + 1) if len(rows) else (0, 1)
        patch = np.where(changed, indices, np.uint8(_UNCHANGED))[top:bottom, left:right]

        # Delays are in hundredths of a second, so rounding each one alone would change the speed.
        start, self._ticks = self._ticks, self._ticks + ticks
        delay = round(self._ticks * 100 / TICKS_PER_SECOND) - round(start * 100 / TICKS_PER_SECOND)
        self._stream.write(b"\x21\xf9\x04\x05" + struct.pack("<HBB", delay, _UNCHANGED, 0))
        self._stream.write(
            b"\x2c" + struct.pack("<4HBB", left, top, right - left, bottom - top, 0, 8)
        )
        data = _compress(patch.tobytes())
        blocks = (data[at : at + 255] for at in range(0, len(data), 255))
        self._stream.write(b"".join(bytes([len(block)]) + block for block in blocks) + b"\0")

    def finish(self) -> None:
        self._stream.write(b"\x3b")


def _opaque(colours: Screenshot) -> Pixels:
    return np.insert(colours, 3, 255, axis=-1)


def _compress(data: bytes) -> bytes:
    """Compresses 8-bit indices with GIF's LZW."""
    codes = [_CLEAR]
    table: dict[int, int] = {}
    free, prefix = _END + 1, data[0]
    for byte in data[1:]:
        key = prefix << 8 | byte
        if key in table:
            prefix = table[key]
            continue
        codes.append(prefix)
        table[key], free, prefix = free, free + 1, byte
        if free == _MAX_CODES:
            codes.append(_CLEAR)
            table, free = {}, _END + 1
    codes += [prefix, _END]

    # A code is as wide as the highest one in the table, which grows by one with each code.
    since_clear = np.arange(-1, len(codes) - 1) % (_MAX_CODES - _END)
    widths = np.frexp(_END + since_clear)[1]
    widths[0] = 9
    bits = np.unpackbits(np.array(codes, "<u2").view(np.uint8), bitorder="little").reshape(-1, 16)
    return np.packbits(bits[np.arange(16) < widths[:, None]], bitorder="little").tobytes()

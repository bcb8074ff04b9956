"""The 256-colour PCX pictures of SFF 1."""

import struct
from typing import NamedTuple, Self

import numpy as np

from ...geometry.arrays import Pixels
from ..png import Picture
from .base import rgb_palette
from .codecs import encode_pcx, pcx_length

HEADER = struct.Struct("<4B6H49xBHH58x")
_MAKER, _VERSION, _DOTS_AN_INCH, _IN_COLOUR = 10, 5, 72, 1
_PALETTE_MARK, _PALETTE_BYTES = b"\x0c", 768


class Header(NamedTuple):
    width: int
    height: int
    stride: int
    """Bytes a line."""
    packed: bool
    bits: int
    """Of a pixel."""

    @classmethod
    def of(cls, data: bytes) -> Self:
        _, _, packed, bits, left, top, right, bottom, _, _, planes, stride, _ = HEADER.unpack(data)
        width, height = max(0, right - left + 1), max(0, bottom - top + 1)
        return cls(width, height, max(stride, width), bool(packed), bits * max(planes, 1))


def find_palette(header: Header, data: bytes) -> Pixels:
    """In the data that follows the header. Any bytes may follow the palette, and some tools leave
    its mark out."""
    count = header.stride * header.height
    end = pcx_length(data, count) if header.packed else count
    last = max(0, len(data) - _PALETTE_BYTES)
    if end >= last or data[end : end + 1] != _PALETTE_MARK:
        end = data.rfind(_PALETTE_MARK, end, last)
    return rgb_palette(data[end + 1 if end >= 0 else last :])


def write_pcx(picture: Picture) -> bytes:
    if picture.palette is None:
        raise ValueError("SFF 1 holds only pictures with a palette")
    height, width = picture.samples.shape
    stride = width + width % 2  # The format asks for an even number.
    corners, dots = (0, 0, width - 1, height - 1), (_DOTS_AN_INCH, _DOTS_AN_INCH)
    header = HEADER.pack(_MAKER, _VERSION, True, 8, *corners, *dots, 1, stride, _IN_COLOUR)
    lines = np.pad(picture.samples, ((0, 0), (0, stride - width)))
    return header + encode_pcx(lines) + palette_bytes(picture.palette)


def palette_bytes(palette: Pixels) -> bytes:
    return _PALETTE_MARK + palette[:, :3].tobytes()

"""Where things lie in an SFF file."""

import struct
from enum import IntEnum
from typing import NamedTuple

import numpy as np

Key = tuple[int, int]
"""Group and number."""
Span = tuple[int, int]
"""The start and end of some bytes."""

SIGNATURE = b"ElecbyteSpr\0"
HEADER_BYTES = 512
VERSION_AT = 12
VERSION_2_01 = bytes((0, 1, 0, 2))
MAX_SPRITES = 1 << 18
MAX_LINK = 0xFFFF
MAX_PALETTES = 1 << 16
OWN_PALETTE_GROUP = 22617
"""Of the palettes that XYangle adds: "XY" as a number. Only these are shared or removed."""
MAX_FILE_BYTES = (1 << 32) - 1

TABLES_AT = 36
TABLES = struct.Struct("<8I")
IN_TDATA = 1
LENGTH_PREFIX = struct.Struct("<I")
"""The decoded length, which leads the data of every format but RAW."""


class Tables(NamedTuple):
    """Version 2's header. Sprite data lies in the blocks ldata and tdata, colours in ldata."""

    sprites_at: int
    sprite_count: int
    palettes_at: int
    palette_count: int
    ldata_at: int
    ldata_length: int
    tdata_at: int
    tdata_length: int


class Format(IntEnum):
    RAW = 0
    RLE8 = 2
    RLE5 = 3
    LZ5 = 4
    PNG8 = 10
    PNG24 = 11
    PNG32 = 12


SPRITE = np.dtype(
    [
        ("key", "<u2", 2),
        ("size", "<u2", 2),
        ("axis", "<i2", 2),
        ("link", "<u2"),
        ("format", "u1"),
        ("depth", "u1"),
        ("offset", "<u4"),
        ("length", "<u4"),
        ("palette", "<u2"),
        ("flags", "<u2"),
    ]
)
"""A length of 0 means that it shows the picture of the sprite at index `link`."""

PALETTE = np.dtype(
    [("key", "<u2", 2), ("colours", "<u2"), ("link", "<u2"), ("offset", "<u4"), ("length", "<u4")]
)

SUBHEADER = np.dtype(
    [
        ("next", "<u4"),
        ("length", "<u4"),
        ("axis", "<i2", 2),
        ("key", "<u2", 2),
        ("link", "<u2"),
        ("shares_palette", "u1"),
        ("comment", "u1", 13),
    ]
)
"""What leads each sprite of version 1. Here too a length of 0 means a link."""

"""Pictures, and SFF files that hold them, made without the code under test."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image

SPRMAKE2 = Path(__file__).with_name("sprmake2.sff")
"""Elecbyte's sprmake2 packed `source(number)` as sprite 0,number with the axis (number, -7)."""
FORMATS = ("raw", "rle8", "rle5", "lz5", "png8", "png24", "png32", "raw24", "raw32")

COLOURS = (np.arange(768).reshape(256, 3) * (5, 11, 23) % 256).astype(np.uint8)


def indices(colours=256, size=(61, 40)):
    """Long and short runs, noise, and rows that repeat near and far."""
    y, x = np.mgrid[: size[1], : size[0]]
    picture = (x // (1 + y % 12) * 37 + y % 12 * 5 + (x * x * y) % 7 * (y > 30)) % colours
    picture[8:10], picture[20:27] = 3, 0
    return picture.astype(np.uint8)


def painted(picture, colours=COLOURS):
    opaque = np.dstack([colours[picture], np.full(picture.shape, 255, np.uint8)])
    return opaque * (picture > 0)[..., None]


def indexed_image(picture, colours=COLOURS):
    image = Image.frombytes("P", picture.shape[::-1], picture.tobytes())
    image.putpalette(colours.tobytes())
    return image


def source(number):
    name = FORMATS[number]
    if name.endswith("24"):
        return Image.fromarray(COLOURS[indices()])
    if name.endswith("32"):
        return Image.fromarray(np.dstack([COLOURS[indices()], indices() | 1]))
    return indexed_image(indices(32 if name.endswith("5") else 256))


def pcx(picture, colours=COLOURS):
    stream = io.BytesIO()
    indexed_image(picture, colours).save(stream, "PCX")
    return stream.getvalue()


def sff1(entries):
    """Entries are (key, axis, a PCX or the index to link to, whether it shares the palette)."""
    data = bytearray(b"ElecbyteSpr\0\0\1\0\1" + struct.pack("<4I", 1, len(entries), 512, 32))
    data += bytes(512 - len(data))
    for key, axis, picture, shares in entries:
        link, body = (picture, b"") if isinstance(picture, int) else (0, picture)
        body = body[:-769] if shares else body
        following = len(data) + 32 + len(body)
        data += struct.pack("<IIhhHHHB13x", following, len(body), *axis, *key, link, shares) + body
    return bytes(data)


def stored(path):
    """Each sprite's key, axis, size, format, palette and bytes, and each palette's, of an SFF 2."""
    data = Path(path).read_bytes()
    sprites_at, count, palettes_at, palette_count, ldata, _, tdata, _ = struct.unpack_from(
        "<8I", data, 36
    )
    rows = [struct.unpack_from("<4H2hH2B2I2H", data, sprites_at + 28 * i) for i in range(count)]
    sprites = []
    for row in rows:
        picture = row
        while not picture[10] and rows[picture[6]] is not picture:
            picture = rows[picture[6]]
        at = picture[9] + (tdata if picture[12] & 1 else ldata)
        body = data[at : at + picture[10]]
        sprites.append((row[:2], row[4:6], picture[2:4], picture[7:9], row[11], body))
    palettes = []
    for i in range(palette_count):
        *head, at, length = struct.unpack_from("<4H2I", data, palettes_at + 16 * i)
        palettes.append((head, data[ldata + at : ldata + at + length]))
    return sprites, palettes

"""PNG files, read and written with zlib and numpy."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Pixels
from ..messages import Message, UserError
from .png_filters import filter_rows, unfilter_rows

SIGNATURE = b"\x89PNG\r\n\x1a\n"
MAX_SIDE = 16_384
MAX_PIXELS = 1 << 25

_HEADER = struct.Struct(">IIBBBBB")
_GREY, _RGB, _INDEXED, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GREY: 1, _RGB: 3, _INDEXED: 1, _GREY_ALPHA: 2, _RGBA: 4}
_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _INDEXED: (1, 2, 4, 8)}
# Left, top, and the steps across and down, of each pass of an interlaced picture.
_PASSES = (
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
)


@dataclass(frozen=True, eq=False)
class Picture:
    """RGBA pixels, or (height, width) indices and the file's own 256 RGBA colours."""

    samples: Pixels
    palette: Pixels | None = None


def check_size(width: int, height: int, name: str | Message) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise UserError(
            "{name} is {width} x {height} pixels. The limit is {side} a side, {pixels:,} in all.",
            name=name,
            width=width,
            height=height,
            side=MAX_SIDE,
            pixels=MAX_PIXELS,
        )


def decode_png(data: bytes, name: str | Message = "PNG") -> Picture:
    try:
        return _decode(data, name)
    except (ValueError, KeyError, struct.error, zlib.error) as error:
        raise UserError("{name} is damaged or is not a PNG picture.", name=name) from error


def write_png(samples: Pixels, palette: Pixels | None = None) -> bytes:
    """Encodes 8-bit RGBA, which an SFF calls PNG32, or indices of which 0 is transparent."""
    if palette is None:
        return _file(samples, _RGBA, png_chunk(b"IDAT", zlib.compress(filter_rows(samples), 4)))
    colours = png_chunk(b"PLTE", palette[:, :3].tobytes()) + png_chunk(b"tRNS", b"\0")
    rows = zlib.compress(np.pad(samples, ((0, 0), (1, 0))).tobytes(), 4)
    return _file(samples, _INDEXED, colours + png_chunk(b"IDAT", rows))


def _file(samples: Pixels, colour: int, chunks: bytes) -> bytes:
    header = _HEADER.pack(samples.shape[1], samples.shape[0], 8, colour, 0, 0, 0)
    return SIGNATURE + png_chunk(b"IHDR", header) + chunks + png_chunk(b"IEND", b"")


def png_chunk(kind: bytes, body: bytes) -> bytes:
    checksum = zlib.crc32(body, zlib.crc32(kind))
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)


def png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = len(SIGNATURE)
    while at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return
        yield kind, data[at + 8 : at + 8 + length]
        at += length + 12


def _decode(data: bytes, name: str | Message) -> Picture:
    if not data.startswith(SIGNATURE):
        raise ValueError("no signature")
    parts: dict[bytes, bytearray] = {}
    for kind, body in png_chunks(data):
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            parts.setdefault(kind, bytearray()).extend(body)
    width, height, depth, colour, _, _, interlaced = _HEADER.unpack(parts[b"IHDR"])
    check_size(width, height, name)
    if not width or not height or depth not in _DEPTHS.get(colour, (8, 16)):
        raise ValueError("bad header")
    channels = _CHANNELS[colour]
    # 16-bit samples keep their two bytes apart until the transparent colour has been compared.
    samples = np.empty((height, width, channels * (2 if depth == 16 else 1)), np.uint8)
    inflater, pending = zlib.decompressobj(), bytes(parts[b"IDAT"])
    for left, top, across, down in _PASSES if interlaced else ((0, 0, 1, 1),):
        part = samples[top::down, left::across]
        if part.size:
            stride = (part.shape[1] * channels * depth + 7) // 8 + 1
            raw = inflater.decompress(pending, len(part) * stride)
            pending = inflater.unconsumed_tail
            rows = np.frombuffer(raw, np.uint8).reshape(len(part), stride)
            part[:] = _unpack(unfilter_rows(rows, samples.shape[2]), depth, part.shape)
    transparency = bytes(parts.get(b"tRNS", b""))
    if colour == _INDEXED:
        return Picture(samples[..., 0], _palette(bytes(parts.get(b"PLTE", b"")), transparency))
    return Picture(_to_rgba(samples, depth, channels, transparency))


def _unpack(rows: Pixels, depth: int, shape: tuple[int, ...]) -> Pixels:
    if depth < 8:
        shifts = np.arange(8 - depth, -1, -depth, dtype=np.uint8)
        values = (rows[..., None] >> shifts) & np.uint8((1 << depth) - 1)
        rows = values.reshape(len(rows), -1)[:, : shape[1]]
    return rows.reshape(shape)


def _palette(colours: bytes, alphas: bytes) -> Pixels:
    palette = np.empty((256, 4), np.uint8)
    palette[:, :3] = np.frombuffer(colours[:768].ljust(768, b"\0"), np.uint8).reshape(256, 3)
    palette[:, 3] = np.frombuffer(alphas[:256].ljust(256, b"\xff"), np.uint8)
    return palette


def _to_rgba(samples: Pixels, depth: int, channels: int, clear_colour: bytes) -> Pixels:
    values = samples[..., ::2] if depth == 16 else samples * np.uint8(255 // ((1 << depth) - 1))
    if channels == 4:
        return np.ascontiguousarray(values)
    pixels = np.full((*values.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = values[..., : 3 if channels == 3 else 1]
    if channels == 2:
        pixels[..., 3] = values[..., 1]
    elif len(clear_colour) == 2 * channels:
        clear = np.frombuffer(clear_colour if depth == 16 else clear_colour[1::2], np.uint8)
        pixels[(samples == clear).all(axis=2), 3] = 0
    return pixels

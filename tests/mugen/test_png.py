import contextlib
import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.png import SIGNATURE, decode_png, png_chunk, write_png

sides = st.integers(1, 12)
ADAM7 = ("0088", "4088", "0448", "2044", "0224", "1022", "0112")
KINDS = [(0, 1, depth) for depth in (1, 2, 4, 8)] + [(3, 1, depth) for depth in (1, 2, 4, 8)]
KINDS += [(colour, n, depth) for colour, n in ((2, 3), (4, 2), (6, 4)) for depth in (8, 16)]


def read_png(data):
    picture = decode_png(data)
    return picture.samples if picture.palette is None else picture.palette[picture.samples]


def pillow(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


def png(width, height, depth, colour, interlaced, rows, extra=b""):
    header = png_chunk(
        b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    )
    packed = zlib.compress(rows)
    body = png_chunk(b"IDAT", packed[:5]) + png_chunk(b"IDAT", packed[5:])
    return SIGNATURE + header + extra + body + png_chunk(b"IEND", b"")


@pytest.mark.parametrize(("colour", "channels", "depth"), KINDS)
@given(
    sides,
    sides,
    st.booleans(),
    st.sets(st.integers(0, 4), min_size=1),
    st.randoms(use_true_random=True),
)
def test_every_kind_and_filter_reads_as_in_pillow(
    colour, channels, depth, width, height, interlaced, filters, random
):
    rows = b""
    for left, top, across, down in (map(int, p) for p in (ADAM7 if interlaced else ["0011"])):
        length = (len(range(left, width, across)) * channels * depth + 7) // 8
        for _ in range(top, height if length else 0, down):
            rows += bytes([random.choice(sorted(filters))]) + random.randbytes(length)
    palette = png_chunk(b"PLTE", random.randbytes(768)) + png_chunk(b"tRNS", random.randbytes(9))
    data = png(width, height, depth, colour, interlaced, rows, palette if colour == 3 else b"")
    np.testing.assert_array_equal(read_png(data), pillow(data))


def test_a_transparent_colour():
    data = png(2, 1, 8, 2, 0, bytes((0, 1, 2, 3, 1, 2, 4)), png_chunk(b"tRNS", b"\0\1\0\2\0\3"))
    assert read_png(data).tolist() == [[[1, 2, 3, 0], [1, 2, 4, 255]]]


@given(arrays(np.uint8, st.tuples(sides, sides, st.just(4))))
def test_pillow_reads_what_is_written(pixels):
    np.testing.assert_array_equal(pillow(write_png(pixels[::-1])), pixels[::-1])


def test_bad_files_are_refused():
    with pytest.raises(UserError, match="limit"):
        read_png(png(60_000, 60_000, 8, 6, 0, b""))
    for data in (b"GIF89a", png(2, 2, 8, 6, 0, bytes(9)), png(1, 1, 8, 0, 0, b"\5\0")):
        with pytest.raises(UserError, match="damaged"):
            read_png(data)


@given(st.integers(0, 80), st.binary(max_size=4))
def test_damage_never_crashes(at, junk):
    data = write_png(np.arange(64, dtype=np.uint8).reshape(4, 4, 4))
    with contextlib.suppress(UserError):
        assert read_png(data[:at] + junk + data[at + len(junk) :]).shape[2] == 4

"""The run-length and LZ codes of indexed sprites. Each decoder gives `count` bytes, or fewer if
the data runs out."""

import numpy as np

from ...geometry.arrays import Flags, Pixels

_LONGEST_RUN = 0x3F


def encode_rle8(indices: Pixels) -> bytes:
    return _encode_runs(indices, 0x40)


def encode_pcx(indices: Pixels) -> bytes:
    return _encode_runs(indices, 0xC0)


def _encode_runs(indices: Pixels, marker: int) -> bytes:
    """No run leaves its row, as PCX demands. A lone pixel needs no marker unless it looks like
    one."""
    begins = np.ones(indices.shape, np.bool_)
    np.not_equal(indices[:, 1:], indices[:, :-1], out=begins[:, 1:])
    begins[:, ::_LONGEST_RUN] = True
    starts = np.flatnonzero(begins)
    pairs = np.empty((len(starts), 2), np.uint8)
    pairs[:, 0] = np.diff(starts, append=indices.size)
    pairs[:, 1] = indices.ravel()[starts]
    needed = np.ones(pairs.shape, np.bool_)
    needed[:, 0] = (pairs[:, 0] > 1) | (pairs[:, 1] & 0xC0 == marker)
    pairs[:, 0] |= marker
    return pairs.ravel().compress(needed.ravel()).tobytes()


def decode_rle8(data: bytes, count: int) -> Pixels:
    codes = np.frombuffer(data, np.uint8)
    return _expand_runs(codes, codes & 0xC0 == 0x40, count)


def decode_pcx(data: bytes, count: int) -> Pixels:
    codes = np.frombuffer(data, np.uint8)
    return _expand_runs(codes, codes >= 0xC0, count)


def pcx_length(data: bytes, count: int) -> int:
    """How many of these bytes make the picture."""
    codes = np.frombuffer(data, np.uint8)
    return len(_repeats(codes >= 0xC0, codes, count))


def _expand_runs(codes: Pixels, looks_like_run: Flags, count: int) -> Pixels:
    repeats = _repeats(looks_like_run, codes, count)
    return np.repeat(codes[: len(repeats)], repeats)[:count]


def _repeats(looks_like_run: Flags, codes: Pixels, count: int) -> Pixels:
    """How many pixels each byte gives, up to the one that completes the picture.

    A run's marker holds its length in six bits and is followed by its colour, which may look
    like a marker too. So in a row of such bytes, every other one is a real marker.
    """
    places = np.arange(len(codes), dtype=np.int32)
    last_plain = np.maximum.accumulate(np.where(looks_like_run, np.int32(-1), places))
    markers = np.flatnonzero(looks_like_run & ((places - last_plain) & 1 == 1))
    repeats = np.ones(len(codes) + 1, np.uint8)
    repeats[markers + 1] = codes[markers] & 0x3F
    repeats[markers] = 0
    needed = int(np.searchsorted(np.cumsum(repeats[:-1], dtype=np.int64), count)) + 1
    return repeats[:-1][:needed]


def decode_rle5(data: bytes, count: int) -> Pixels:
    out = bytearray()
    at = 0
    while len(out) < count and at + 1 < len(data):
        run, short_runs = data[at], data[at + 1]
        at += 2
        colour = b"\0"
        if short_runs & 0x80:
            colour = data[at : at + 1]
            at += 1
        out += colour * (run + 1)
        end = at + (short_runs & 0x7F)
        out += b"".join([_RLE5_RUNS[code] for code in data[at:end]])
        at = end
    return np.frombuffer(out, np.uint8)[:count]


def decode_lz5(data: bytes, count: int) -> Pixels:
    out = bytearray()
    take = iter(data).__next__
    # Short copies each spare two bits, and those of four of them make the fourth's distance.
    saved, saved_bits = 0, 0
    try:
        while len(out) < count:
            for is_copy in _BITS[take()]:
                code = take()
                if not is_copy:
                    out += _LZ5_RUNS[code] if code >= 0x20 else bytes((code,)) * (take() + 8)
                    continue
                if length := code & 0x3F:
                    length += 1
                    saved |= (code & 0xC0) >> saved_bits
                    saved_bits += 2
                    if saved_bits < 8:
                        distance = take() + 1
                    else:
                        distance, saved, saved_bits = saved + 1, 0, 0
                else:
                    distance = (code << 2 | take()) + 1
                    length = take() + 3
                start = len(out) - distance
                if start < 0:
                    raise StopIteration
                if length <= distance:
                    out += out[start : start + length]
                else:
                    out += (out[start:] * (length // distance + 1))[:length]
    except StopIteration:
        pass  # The last group of eight is seldom full, and the caller sees what is missing.
    return np.frombuffer(out, np.uint8)[:count]


_BITS = [tuple(flags >> bit & 1 for bit in range(8)) for flags in range(256)]
_LZ5_RUNS = [bytes((code & 0x1F,)) * (code >> 5) for code in range(256)]
_RLE5_RUNS = [bytes((code & 0x1F,)) * ((code >> 5) + 1) for code in range(256)]

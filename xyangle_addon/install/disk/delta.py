"""Describes a file as runs of an earlier copy and the bytes that this copy lacks."""

from collections.abc import Iterator
from mmap import mmap
from typing import NamedTuple

_PROBE_BYTES = 1 << 12
_COMPARED_BYTES = 1 << 20
_MOST_SEARCHES = 200
"""Each may read the whole copy. A file that needs more has too little in common with it."""


class Run(NamedTuple):
    is_shared: bool
    """Whether `start` is a place in the earlier copy, and not in the file itself."""
    start: int
    length: int


def runs_of(data: mmap, earlier: mmap) -> Iterator[Run]:
    """Yields the runs that make up `data`, in order.

    Adding or removing sprites moves the others in a few long runs, so a few searches find them.
    """
    done, at, stride = 0, 0, _PROBE_BYTES
    for _ in range(_MOST_SEARCHES):
        if at + _PROBE_BYTES > len(data):
            break
        found = earlier.find(data[at : at + _PROBE_BYTES], 0)
        if found < 0:
            at, stride = at + stride, stride + stride // 2
            continue
        before = _equal_length(data, earlier, at, found, min(at - done, found), backwards=True)
        after = _equal_length(data, earlier, at, found, min(len(data) - at, len(earlier) - found))
        yield Run(False, done, at - before - done)
        yield Run(True, found - before, before + after)
        done = at = at + after
        stride = _PROBE_BYTES
    yield Run(False, done, len(data) - done)


def _equal_length(
    first: mmap, second: mmap, in_first: int, in_second: int, limit: int, *, backwards: bool = False
) -> int:
    """Returns for how many bytes the two agree from these places, up to `limit`."""
    length, step = 0, _COMPARED_BYTES
    while step := min(step, limit - length):
        offset = -length - step if backwards else length
        a, b = in_first + offset, in_second + offset
        if first[a : a + step] == second[b : b + step]:
            length += step
        else:
            step //= 2
    return length

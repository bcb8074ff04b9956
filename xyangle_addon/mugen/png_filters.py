"""PNG's row filters, which store each byte as its difference from a neighbour."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ..geometry.arrays import Pixels

_NONE, _SUB, _UP, _AVERAGE, _PAETH = range(5)


def filter_rows(pixels: Pixels) -> bytes:
    """Filters each row with Sub or Up, whichever leaves the smaller differences.

    Those two pack nearly as well as Paeth, and are much quicker to undo in numpy.
    """
    height, _, step = pixels.shape
    rows = np.ascontiguousarray(pixels).reshape(height, -1)
    across, down = rows.copy(), rows.copy()
    across[:, step:] -= rows[:, :-step]
    down[1:] -= rows[:-1]
    costs = [np.abs(way.view(np.int8)).view(np.uint8).sum(axis=1) for way in (across, down)]
    use_up = costs[1] < costs[0]
    across[use_up] = down[use_up]
    kinds = np.where(use_up, _UP, _SUB).astype(np.uint8)
    return np.column_stack((kinds, across)).tobytes()


def unfilter_rows(rows: Pixels, step: int) -> Pixels:
    """Undoes the filter that the first byte of each row names. A pixel has `step` bytes."""
    kinds = rows[:, 0]
    if kinds.max() > _PAETH:
        raise ValueError("unknown filter")
    height, width = len(rows), (rows.shape[1] - 1) // step
    # A border of zeros above and to the left stands for the neighbours that edge pixels lack.
    padded = np.zeros((height + 1, width + 1, step), np.uint8)
    padded[1:, 1:] = rows[:, 1:].reshape(height, width, step)
    across = np.flatnonzero(kinds == _SUB) + 1
    padded[across] = np.cumsum(padded[across], axis=1, dtype=np.uint8)
    hard = np.flatnonzero(kinds >= _AVERAGE)
    first, end = (int(hard[0]), int(hard[-1]) + 1) if len(hard) else (height, height)
    _undo_up(padded[: first + 1], kinds[:first])
    if len(hard):
        _undo_by_diagonals(padded[first : end + 1], kinds[first:end])
    _undo_up(padded[end:], kinds[end:])
    return padded[1:, 1:].reshape(height, -1)


def _undo_up(padded: Pixels, kinds: Pixels) -> None:
    for row in np.flatnonzero(kinds == _UP).tolist():
        padded[row + 1] += padded[row]


def _undo_by_diagonals(padded: Pixels, kinds: Pixels) -> None:
    """Works diagonal by diagonal. Average and Paeth need the pixel to the left, but the
    pixels of one diagonal need only the two diagonals before it."""
    height, width = len(kinds), padded.shape[1] - 1
    down, across, channel = padded.strides
    # diagonals[d, row] is padded[row, d - row].
    shape = (height + width + 1, height + 1, padded.shape[2])
    diagonals = as_strided(padded, shape, (across, down - across, channel))
    by_row = np.repeat(np.append(_NONE, kinds)[:, None], padded.shape[2], axis=1)
    is_up, is_average, is_paeth = (by_row == kind for kind in (_UP, _AVERAGE, _PAETH))
    any_average, any_paeth = is_average.any(), is_paeth.any()
    for diagonal in range(2, height + width + 1):
        top, bottom = max(1, diagonal - width), min(height, diagonal - 1) + 1
        before = diagonals[diagonal - 1, top - 1 : bottom].astype(np.int16)
        left, up = before[1:], before[:-1]
        guess = up * is_up[top:bottom]
        if any_average:
            guess += ((left + up) >> 1) * is_average[top:bottom]
        if any_paeth:
            corner = diagonals[diagonal - 2, top - 1 : bottom - 1].astype(np.int16)
            guess += _paeth(left, up, corner) * is_paeth[top:bottom]
        diagonals[diagonal, top:bottom] += guess.astype(np.uint8)


def _paeth(left: NDArray[Any], up: NDArray[Any], corner: NDArray[Any]) -> NDArray[Any]:
    rise, run = up - corner, left - corner
    from_left, from_up, from_corner = np.abs(rise), np.abs(run), np.abs(rise + run)
    other = np.where(from_up <= from_corner, up, corner)
    return np.where(from_left <= np.minimum(from_up, from_corner), left, other)

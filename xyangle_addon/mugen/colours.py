"""Reducing true colour to a palette."""

import heapq

import numpy as np

from ..geometry.arrays import Floats, Integers, Pixels

MAX_COLOURS = 255
"""The most colours in a palette, whose other entry is the transparent one."""
_LEVEL_BITS = 6
"""Colours that agree in this many bits of each channel share a cell, and are treated alike."""
_UNSEEN = 255
_MATCHED_AT_ONCE = 4096


def choose_colours(samples: Pixels) -> Pixels:
    """Chooses up to 255 RGB colours, by splitting the group with the most variance each time."""
    _, cell, counts = np.unique(_cells(samples), return_inverse=True, return_counts=True)
    colours = np.array([np.bincount(cell, channel) for channel in samples.T[:3]]) / counts
    weights = np.sqrt(counts)  # Small bright details matter more than their area says.

    def group(members: Integers) -> tuple[float, int, int, Floats, Integers]:
        own, weight = colours[:, members], weights[members]
        mean = own @ weight / weight.sum()
        spread = (own - mean[:, None]) ** 2 @ weight
        return -float(spread.sum()), int(members[0]), int(spread.argmax()), mean, members

    groups = [group(np.arange(len(counts)))]
    while len(groups) < min(MAX_COLOURS, len(counts)):
        _, _, widest, mean, members = heapq.heappop(groups)
        lower = colours[widest, members] <= mean[widest]
        heapq.heappush(groups, group(members[lower]))
        heapq.heappush(groups, group(members[~lower]))
    chosen: Pixels = np.rint([mean for *_, mean, _ in groups]).astype(np.uint8)
    return chosen


class Matcher:
    """Finds the nearest of some RGB colours. A cell is looked up the first time that it is seen."""

    def __init__(self, colours: Pixels) -> None:
        self._colours = colours.astype(np.float32)
        self._nearest = np.full(1 << 3 * _LEVEL_BITS, _UNSEEN, np.uint8)

    def indices(self, pixels: Pixels) -> Pixels:
        cells = _cells(pixels)
        found: Pixels = self._nearest.take(cells)
        unseen = np.flatnonzero(found == _UNSEEN)
        if not len(unseen):
            return found
        # The cell's middle stands for it, so that the answer is the same whichever thread asks.
        new = np.unique(cells.ravel()[unseen])
        levels = new[:, None] >> np.array([2, 1, 0]) * _LEVEL_BITS & (1 << _LEVEL_BITS) - 1
        step = 1 << 8 - _LEVEL_BITS
        middles = (levels * step + (step - 1) / 2).astype(np.float32)
        lengths = (self._colours**2).sum(axis=1)
        for at in range(0, len(new), _MATCHED_AT_ONCE):
            part = slice(at, at + _MATCHED_AT_ONCE)
            distances = middles[part] @ (-2 * self._colours.T)
            distances += lengths
            self._nearest[new[part]] = distances.argmin(axis=1)
        return self._nearest.take(cells)


def _cells(pixels: Pixels) -> Integers:
    levels = pixels >> 8 - _LEVEL_BITS
    cells: Integers = levels[..., 0].astype(np.int32)
    for channel in (1, 2):
        cells <<= _LEVEL_BITS
        cells |= levels[..., channel]
    return cells

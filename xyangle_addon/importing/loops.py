"""Finding whether a recording is a loop."""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.euler import Angles, to_matrix
from .recording import Poses, SpriteId

_SAME_PICTURE = 0.05
_REACH = 50
"""Poses are compared at this many sprite pixels from the axis."""


def period(tables: Mapping[SpriteId, Poses], ticks: int) -> int | None:
    """Returns the fewest ticks after which the picture repeats, if it does from the start."""
    digests = _digests(tables, ticks)
    again = np.abs(digests - digests[0]).max(axis=1) < _SAME_PICTURE
    for length in np.flatnonzero(again[: ticks // 2 + 1])[1:].tolist():
        probes = (slice(None, None, length), slice(None))  # The quick one first.
        later, earlier = digests[length:], digests[:-length]
        if all(np.abs(later[at] - earlier[at]).max() < _SAME_PICTURE for at in probes):
            return int(length)
    return None


def _digests(tables: Mapping[SpriteId, Poses], ticks: int) -> Floats:
    """Returns sums over each tick's sprites, which change whenever the picture does."""
    sums, squares = np.zeros((2, ticks, 10))
    for name, table in tables.items():
        sides = to_matrix(table["angles"], Angles.XYZ)[..., :2]
        sides = (sides * table["scale"][:, None] * _REACH).reshape(-1, 6)
        look = np.column_stack([table["position"], table["source"], sides, np.ones(len(table))])
        rows, weight = table["tick"].astype(int), 1 + (name.id * 31 + name.anim) % 97 / 97
        sums[rows] += weight * look
        squares[rows] += weight * look**2
    return np.hstack([sums, np.sqrt(squares)])

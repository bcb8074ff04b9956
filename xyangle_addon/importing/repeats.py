"""Finding whether what was seen is a loop."""

from collections.abc import Mapping

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.euler import Angles, to_matrix
from .sightings import ANGLE, HEIGHT, SOURCE, TICK, WIDTH, XANGLE, Identity, X, Y

_SAME_PICTURE = 0.05
_REACH = 50
"""Sprite pixels from the axis, at which poses are compared."""


def period(tables: Mapping[Identity, Floats], ticks: int) -> int | None:
    """The fewest ticks after which the picture repeats, if it does from the start."""
    digests = _digests(tables, ticks)
    again = np.abs(digests - digests[0]).max(axis=1) < _SAME_PICTURE
    for length in np.flatnonzero(again[: ticks // 2 + 1])[1:].tolist():
        probes = (slice(None, None, length), slice(None))  # The quick one first.
        later, earlier = digests[length:], digests[:-length]
        if all(np.abs(later[at] - earlier[at]).max() < _SAME_PICTURE for at in probes):
            return int(length)
    return None


def _digests(tables: Mapping[Identity, Floats], ticks: int) -> Floats:
    """For each tick, sums over its sprites that change when the picture does."""
    sums, squares = np.zeros((2, ticks, 10))
    for name, table in tables.items():
        sides = to_matrix(table[:, XANGLE : ANGLE + 1], Angles.XYZ)[..., :2]
        sides = (sides * table[:, None, WIDTH : HEIGHT + 1] * _REACH).reshape(-1, 6)
        look = np.column_stack([table[:, [X, Y, SOURCE]], sides, np.ones(len(table))])
        rows, weight = table[:, TICK].astype(int), 1 + (name.id * 31 + name.anim) % 97 / 97
        sums[rows] += weight * look
        squares[rows] += weight * look**2
    return np.hstack([sums, np.sqrt(squares)])

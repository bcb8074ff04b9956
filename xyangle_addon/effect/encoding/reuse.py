"""Finds the pictures that only move, turn, scale or fade another, which is then stored once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Integers
from ..imaging.resizing import sampled
from ..model import Cel
from .blending import difference, largest
from .flipbook import scattered

_SAME = 5.0
"""Of 255: the root mean square error at which one picture may stand for another."""
_MOST_ENLARGED = 1.25
_POINTS = 512
_AROUND = 0.6 * np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])[:, None]
"""Each point is the mean of four, as two renders of one edge differ by their noise."""


class Reused(NamedTuple):
    """Each array has a row for each picture."""

    source: Integers
    """The picture that stands for it."""
    pose: Floats
    """The angle in radians, the two scales and the opacity with which it does."""


def reuse(cels: Sequence[Cel], motions: Floats, may_fade: bool) -> Reused:
    """Keeps the strongest pictures, and lets each stand for as many of its neighbours as it can.

    The cels' offsets are from the point that they turn about. `motions` (n, 3, 3) are their
    object's own axes in the screen frame, which say what poses are worth trying.
    """
    source = np.full(len(cels), -1)
    poses = np.tile(np.array([0, 1, 1, 1], np.float32), (len(cels), 1))
    strengths = [-int(largest(cel.pixels[::2, ::2]).sum()) for cel in cels]
    for kept in np.argsort(strengths, kind="stable").tolist():
        if source[kept] >= 0:
            continue
        source[kept] = kept
        for step in (1, -1):
            for other in range(kept + step, len(cels) if step > 0 else -1, step):
                if source[other] >= 0 or not cels[other].pixels.size:
                    break
                motion = (motions[other] @ np.linalg.pinv(motions[kept]))[:2, :2]
                if (pose := _pose(cels[kept], cels[other], motion, may_fade)) is None:
                    break
                source[other], poses[other] = kept, pose
    return Reused(source, poses)


def _pose(kept: Cel, other: Cel, motion: Floats, may_fade: bool) -> tuple[float, ...] | None:
    if other is kept:
        return 0, 1, 1, 1
    (a, b), (c, d) = motion.tolist()
    size = float(np.hypot(a + d, c - b)) / 2
    tries = np.round([(0, 1, 1), (0, a, d), (np.arctan2(c - b, a + d), size, size)], 4)
    height, width = other.pixels.shape[:2]
    places = scattered(width * height, _POINTS)
    inside = np.column_stack([places % width, places // width]) + 0.5 + other.offset
    for angle, x, y in dict.fromkeys(map(tuple, tries.tolist())):
        if not 0.01 < min(x, y) <= max(x, y) <= _MOST_ENLARGED:
            continue
        cos, sin = np.cos(angle), np.sin(angle)
        matrix = np.array([[cos * x, -sin * y], [sin * x, cos * y]])
        # The kept picture may also reach where the other has no pixels.
        spots = (inside - other.offset) / (width, height) * kept.pixels.shape[1::-1] + kept.offset
        points = (np.concatenate([inside, spots[::2] @ matrix.T]) + _AROUND).reshape(-1, 2)
        wanted, drawn = (
            sampled(cel.pixels, its - cel.offset).reshape(len(_AROUND), -1, 4).mean(axis=0)
            for cel, its in ((other, points), (kept, points @ np.linalg.inv(matrix).T))
        )
        share = min(float(np.vdot(wanted, drawn)) / max(float(np.vdot(drawn, drawn)), 1), 1)
        share = share if may_fade and share < 0.98 else 1
        # A faint picture has small errors whatever it shows, so it is allowed less.
        if difference(wanted, drawn * share) <= min(_SAME, 0.5 + wanted.max() / 25):
            return angle, x, y, share
    return None

"""Where a patch is on each tick, as the rotation and scale that an Explod can have."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.decompose import NOISE, apply, closest_pose, compose, dot, length
from ....geometry.frames import BLENDER_TO_SCREEN
from ....messages import UserError
from .patches import Patch

_LIMIT = 1e9
"""Blender units, far beyond any screen. Squares of much more overflow single precision."""


@dataclass(frozen=True)
class Motion:
    """An object's way through the world, as in geometry.decompose."""

    matrix: Floats
    signs: Floats
    rotation: Callable[[], Floats]


@dataclass(frozen=True)
class Placement:
    """In the screen frame and Blender units, with ticks last."""

    axes: Floats
    sides: Floats
    """(2, ticks): width and height, negative where mirrored."""
    middle: Floats
    local: Floats
    """What Patch.fit gave."""
    error: Floats | None
    """How far the worst corner is from Blender's, unless that is nowhere."""


def require_finite(name: str, values: Floats, frames: Floats) -> None:
    if not np.abs(values).max(initial=0) < _LIMIT:
        bad = ~(np.abs(values) < _LIMIT).reshape(-1, values.shape[-1]).all(axis=0)
        raise UserError(
            '"{name}" has an infinite or undefined transform on frame {frame}. '
            "Check its keys, drivers and constraints, and those of its parents.",
            name=name,
            frame=f"{frames[np.argmax(bad)]:g}",
        )


def _local_axes(local: Floats) -> Floats:
    """The sprite's right, down and away in the object's own space."""
    upright = np.broadcast_to(BLENDER_TO_SCREEN[..., None], local.shape)
    return closest_pose(local[1], local[2], lambda: upright).axes


def place(patch: Patch, points: Floats, motion: Motion) -> Placement:
    """`points` is (ticks, points, 3), or has one tick if the mesh keeps its shape."""
    local = patch.fit(points)
    # Rounding left by an applied rotation would be all that remains of a side at zero scale.
    local[1:] *= np.abs(local[1:]) > NOISE * 0.1 * np.abs(local[1:]).max(axis=1, keepdims=True)
    matrix = _to_screen(motion.matrix)
    middle = apply(matrix, local[0]) + matrix[3]
    right, down = apply(matrix, local[1]), apply(matrix, local[2])

    flips: Floats = np.ones((2, 1), np.float32)
    if motion.signs.min() < 0:
        kept = np.array([dot(side * side, motion.signs) for side in local[1:]])
        flips = np.where(kept < -NOISE * np.abs(kept).max(), -flips, flips)

    def unscaled() -> Floats:
        return compose(_to_screen(motion.rotation()), _local_axes(local))

    pose = closest_pose(right * flips[0], down * flips[1], unscaled)
    sides = pose.sides * flips
    error = None
    if pose.sheared or patch.misfit(points).max() > NOISE * np.abs(local[1:]).max():
        error = np.zeros(sides.shape[1], np.float32)
        for spot, point in zip(patch.spots - 0.5, points.transpose(1, 2, 0), strict=True):
            drawn = middle + (pose.axes[:2] * (sides * spot[:, None])[:, None]).sum(axis=0)
            error = np.maximum(error, length(apply(matrix, point) + matrix[3] - drawn))
    return Placement(pose.axes, sides, middle, local, error)


def _to_screen(axes: Floats) -> Floats:
    return BLENDER_TO_SCREEN @ axes

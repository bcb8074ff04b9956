"""Rotation and scale from transforms that may be mirrored, flattened or sheared.

Ticks come last here, which is what makes numpy quick on them. A vector is (3, ticks), and `axes`
is (3, 3, ticks): where a transform takes x, y and z, so the columns of its matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats
from .tracks import last_known

NOISE = 1e-5
"""A length this small beside its neighbours is single-precision rounding, with no direction."""
_NOTHING = 1e-12


def dot(a: Floats, b: Floats) -> Floats:
    product: Floats = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    return product


def cross(a: Floats, b: Floats) -> Floats:
    return np.array(
        [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
    )


def length(vector: Floats) -> Floats:
    return np.sqrt(dot(vector, vector))


def apply(axes: Floats, vector: Floats) -> Floats:
    moved: Floats = axes[0] * vector[0] + axes[1] * vector[1] + axes[2] * vector[2]
    return moved


def compose(outer: Floats, inner: Floats) -> Floats:
    return np.array([apply(outer, axis) for axis in inner])


def determinant(axes: Floats) -> Floats:
    return dot(axes[0], cross(axes[1], axes[2]))


def unit(vector: Floats) -> Floats:
    return vector / np.maximum(length(vector), _NOTHING)


def mirror_signs(axes: Floats, expected: Floats) -> Floats:
    """Returns the sign (3, ticks) of each axis's scale. A matrix tells only their product.

    It is `expected` wherever that fits. Elsewhere one more axis is flipped: the one that turned
    round since the tick before, or on the first tick the one that leaves the least turn.
    """
    volume = determinant(axes) * expected.prod(axis=0)
    if volume.min() >= 0:
        return expected
    solid = np.abs(volume) > NOISE * length(axes.swapaxes(0, 1)).prod(axis=0)
    latest = last_known(solid)
    wrong = (volume < 0)[latest] & solid.any()
    signs = np.array(np.broadcast_to(expected, axes.shape[1:]))
    for start, end in np.flatnonzero(np.diff(wrong, prepend=False, append=False)).reshape(-1, 2):
        now, before = latest[start], latest[start - 1]
        was = axes[..., before] * signs[:, before, None] if start else np.eye(3)
        agreement = dot(unit(axes[..., now].T * signs[:, now]), unit(was.T))
        signs[np.argmin(agreement), start:end] *= -1
    return signs


def true_rotation(axes: Floats, guess: Floats) -> Floats:
    """Returns the rotation of unmirrored axes, also on ticks where some have no length.

    Two axes are enough. With fewer, it moves as `guess` does from the last tick that had two.
    """
    lengths = length(axes.swapaxes(0, 1))
    alive = lengths > np.maximum(NOISE * lengths.max(axis=0), _NOTHING)
    x, y, z = axes * (alive / np.maximum(lengths, _NOTHING))[:, None]
    x, y = np.where(alive[0], x, cross(y, z)), np.where(alive[1], y, cross(z, x))
    known = length(cross(x, y)) > 100 * NOISE
    rotation = _orthonormal(x, y, guess[2])
    if known.all():
        return rotation
    if known.any():
        nearest = last_known(known)
        correction = compose(rotation[..., nearest], guess[..., nearest].swapaxes(0, 1))
        guess = compose(correction, guess)
    for k in range(3):
        held = _orthonormal(axes[k], guess[(k + 1) % 3], guess[(k + 2) % 3])
        guess = np.where(alive[k], np.roll(held, k, axis=0), guess)
    return np.where(known, rotation, guess)


@dataclass(frozen=True)
class Rectangle:
    axes: Floats
    """The axes of its rotation."""
    sides: Floats
    """(2, ticks): the rectangle's width and height, signed as the sides that were given."""
    sheared: bool


def closest_pose(right: Floats, down: Floats, fallback: Callable[[], Floats]) -> Rectangle:
    """Returns the rectangle whose corners are nearest those of a parallelogram with these sides.

    `fallback` gives a rotation for ticks where the sides span no plane, and is seldom called.
    """
    width: Floats = length(right)
    height = length(down)
    noise = np.maximum(NOISE * np.maximum(width, height), _NOTHING)
    x: Floats = right / np.maximum(width, _NOTHING)
    along = dot(down, x)
    y: Floats = down - along * x
    across = length(y)
    collapsed: Flags = (width <= noise) | (across <= noise)
    if collapsed.any():
        spare, toward = fallback(), unit(down) * (height > noise)
        x = np.where(width > noise, x, _orthonormal(toward, spare[0], -spare[2])[1])
        x = np.where(np.maximum(width, height) > noise, x, spare[0])
        y = np.where(collapsed, _orthonormal(x, spare[1], spare[2])[1], y)
        y = np.where((width <= noise) & (height > noise), toward, y)
        along, across = dot(down, x), dot(down, unit(y))
    y = unit(y)
    sheared = bool((np.abs(along) > noise).any())
    if sheared:
        # The turn in their plane that leaves the least of each side on the other's axis.
        turn = 0.5 * np.arctan2(-2 * along * across, width**2 + across**2 - along**2)
        x, y = np.cos(turn) * x + np.sin(turn) * y, np.cos(turn) * y - np.sin(turn) * x
        y = unit(y - dot(y, x) * x)
        width, across = dot(right, x), dot(down, y)
    return Rectangle(np.array([x, y, cross(x, y)]), np.array([width, across]), sheared)


def _orthonormal(first: Floats, second: Floats, third: Floats) -> Floats:
    """Returns a rotation with x along `first` and y toward `second`, or else z toward `third`."""
    x = unit(first)
    y: Floats = second - dot(second, x) * x
    y = unit(np.where(length(y) > 100 * NOISE, y, cross(third, x)))
    return np.array([x, y, cross(x, y)])

"""XYZ and YXY angles, in degrees, of rotations in the screen frame.

    XYZ = Rx(-xangle) Ry(-yangle) Rz(-angle)        YXY = Ry(-y1) Rx(-x2) Ry(-y3)

Both go through one form. With s and d for half the sum and half the difference of the outer
angles, and a tilt t of 0 to 90 degrees that follows the middle one, the four *phasor* parts

    cos t cos s,  cos t sin s,  sin t cos d,  sin t sin d

are the rotation's quaternion in another basis. Reading s, d and t back takes no division, so it
holds at gimbal lock, where t is 0 or 90 and only one of s and d has any effect.
"""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from . import quaternions
from .arrays import Flags, Floats

LOCK = 2e-4
"""Degrees from gimbal lock within which float32 noise decides the free angle."""

_CACHED_ROWS = 16_384


class Angles(Enum):
    XYZ = "xyz"
    YXY = "yxy"

    @property
    def names(self) -> tuple[str, str, str]:
        return ("xangle", "yangle", "angle") if self is Angles.XYZ else ("y1", "x2", "y3")

    @property
    def middle_map(self) -> tuple[int, int]:
        """The `sign` and `offset` for which the middle angle is sign * 2 * tilt + offset."""
        return (1, -90) if self is Angles.XYZ else (-1, 0)

    @property
    def phasor_basis(self) -> Floats:
        """The orthogonal matrix from a quaternion to phasor parts."""
        return _PHASOR_BASES[self]


_PHASOR_BASES: dict[Angles, Floats] = {
    Angles.XYZ: np.array([[1, 0, 1, 0], [0, -1, 0, -1], [1, 0, -1, 0], [0, -1, 0, 1]]) / 2**0.5,
    Angles.YXY: np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]),
}


def wrap(degrees: Floats) -> Floats:
    """Wraps angles into (-180, 180]. Rounding noise near the cut goes to 180."""
    turns: Floats = np.ceil((degrees - 180.00001) / 360)
    return degrees - 360 * turns


def to_quaternion(angles: ArrayLike, system: Angles) -> Floats:
    first, middle, third = np.moveaxis(np.asarray(angles, np.float64) * (np.pi / 360), -1, 0)
    sign, offset = system.middle_map
    tilt = sign * (middle - offset * np.pi / 360)
    cos, sin, total, difference = np.cos(tilt), np.sin(tilt), first + third, first - third
    phasors = np.array(
        [
            cos * np.cos(total),
            cos * np.sin(total),
            sin * np.cos(difference),
            sin * np.sin(difference),
        ]
    )
    parts: Floats = np.einsum("ij,i...->j...", system.phasor_basis, phasors)
    return np.moveaxis(parts, 0, -1)


def solve(quaternion: Floats, system: Angles, lock: float | Floats = LOCK) -> tuple[Floats, Flags]:
    """Returns angles (3, ...), and which are within `lock` of gimbal lock. Their third is 0."""
    a, b, c, d = np.einsum("ij,...j->i...", system.phasor_basis, quaternion)
    total, difference = np.degrees(np.arctan2(b, a)), np.degrees(np.arctan2(d, c))
    double_tilt = np.arctan2(np.sqrt(c * c + d * d), np.sqrt(a * a + b * b)) * (360 / np.pi)
    low, high = double_tilt < lock, double_tilt > 180 - lock
    total, difference = np.where(high, difference, total), np.where(low, total, difference)
    sign, offset = system.middle_map
    middle = sign * double_tilt + offset
    return np.array([wrap(total + difference), middle, wrap(total - difference)]), low | high


def to_matrix(angles: ArrayLike, system: Angles) -> Floats:
    return quaternions.to_matrix(to_quaternion(angles, system))


def from_matrix(matrix: ArrayLike, system: Angles) -> Floats:
    """Returns the angles of each pose on its own, with yangle in [-90, 90] and x2 in [-180, 0]."""
    return np.moveaxis(solve(quaternions.from_matrix(np.asarray(matrix)), system)[0], 0, -1)


def convert(angles: ArrayLike, source: Angles, target: Angles) -> Floats:
    """Converts angles (..., 3) to another system, in the ranges that `from_matrix` gives."""
    given = np.asarray(angles, np.float64)
    rows = given.reshape(-1, 3)
    result = np.empty_like(rows)
    for start in range(0, len(rows), _CACHED_ROWS):
        block = slice(start, start + _CACHED_ROWS)
        result[block] = solve(to_quaternion(rows[block], source), target)[0].T
    return result.reshape(given.shape)

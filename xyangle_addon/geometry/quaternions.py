"""Quaternions as (..., 4) arrays of w, x, y, z."""

from typing import Any

import numpy as np

from .arrays import Floats


def from_matrix(matrix: Floats) -> Floats:
    """Returns unit quaternions, of either sign, for rotation matrices (..., 3, 3)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(
        np.asarray(matrix, np.float64), (-2, -1), (0, 1)
    )
    # Each row is the quaternion times one of its own parts; the longest has the least rounding.
    rows = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    longest = np.argmax(np.array([xx + yy + zz, xx, yy, zz]), axis=0)
    parts = np.take_along_axis(rows, longest[None, None], axis=0)[0]
    unit: Floats = parts / np.sqrt((parts * parts).sum(axis=0))
    return np.moveaxis(unit, 0, -1)


def matrix_rows(w: Any, x: Any, y: Any, z: Any) -> list[list[Any]]:
    """Returns the matrix of a unit quaternion, whose parts may be arrays or CNS formulas."""
    return [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]


def to_matrix(quaternion: Floats) -> Floats:
    rows = np.array(matrix_rows(*np.moveaxis(quaternion, -1, 0)))
    return np.moveaxis(rows, (0, 1), (-2, -1))


def product(left: Any, right: Any) -> list[Any]:
    """Returns the rotation by `right` and then `left`. Parts may be arrays or CNS formulas."""
    (a, b, c, d), (w, x, y, z) = left, right
    return [
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    ]


def continuous(track: Floats) -> Floats:
    """Returns the same rotations (..., ticks, 4), without changes of sign from tick to tick."""
    flips = (track[..., 1:, :] * track[..., :-1, :]).sum(axis=-1) < 0
    steady = track.copy()
    steady[..., 1:, :] *= (1 - 2 * (np.cumsum(flips, axis=-1) % 2))[..., None]
    return steady

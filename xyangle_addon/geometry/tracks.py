"""Angles that run on smoothly from tick to tick."""

import numpy as np

from . import quaternions
from .arrays import Flags, Floats, Integers
from .euler import LOCK, Angles, solve, wrap


def track_angles(matrices: Floats, system: Angles) -> Floats:
    """Returns continuous angles (..., ticks, 3) for rotation matrices (..., ticks, 3, 3)."""
    return np.moveaxis(angle_channels(quaternions.from_matrix(matrices), system), 0, -1)


def angle_channels(track: Floats, system: Angles, lock: float | Floats = LOCK) -> Floats:
    """Returns continuous angles (3, ..., ticks) for quaternions (..., ticks, 4).

    Within `lock` degrees of gimbal lock the third angle holds and the first takes the motion.
    """
    angles, locked = solve(track, system, lock)
    offset = system.middle_map[1]
    angles[1] -= offset
    if locked.any():
        held = np.take_along_axis(angles[2], last_known(~locked), axis=-1) * locked
        angles[0] += np.where(np.abs(angles[1]) < 90, -held, held)
        angles[2] += held

    # Every pose has a twin: outer angles 180 further on, the middle one mirrored about lock.
    outer = np.abs(wrap(np.diff(angles[::2]))).sum(axis=0)
    staying = outer + np.abs(np.diff(angles[1]))
    swapping = 360 - outer + np.abs(wrap(angles[1, ..., 1:] + angles[1, ..., :-1]))
    starts_swapped = locked[..., :1] & (np.abs(angles[2, ..., :1]) > 90.01)
    swaps = np.concatenate([starts_swapped, swapping < staying], axis=-1)
    twin = np.cumsum(swaps, axis=-1) & 1
    angles[::2] += 180 * twin
    angles[1] = angles[1] * (1 - 2 * twin) + offset

    angles[::2, ..., 0] = wrap(angles[::2, ..., 0])
    angles[1, ..., 0] -= 360 * np.round(angles[1, ..., 0] / 360.001)
    angles[..., 1:] -= 360 * np.cumsum(np.round(np.diff(angles) / 360), axis=-1)
    return angles


def last_known(known: Flags) -> Integers:
    """Returns for each tick the latest known tick up to it, or else the first known one."""
    first = np.argmax(known, axis=-1)[..., None]
    latest: Integers = np.maximum.accumulate(
        np.where(known, np.arange(known.shape[-1]), first), axis=-1
    )
    return latest


def run_starts(flags: Flags) -> Flags:
    """Marks the first tick of each run of set flags."""
    return np.asarray(flags & np.diff(flags, prepend=False))


def runs(flags: Flags) -> list[Flags]:
    """Splits the flags into one array for each run of set flags."""
    numbers = np.cumsum(run_starts(flags))
    return [flags & (numbers == number) for number in range(1, numbers[-1] + 1)]


def renewals(flags: Flags, numbers: Integers) -> Flags:
    """Marks the set ticks that begin a stretch, or on which the number changes."""
    return np.asarray(flags & (np.diff(numbers, prepend=-1) != 0) | run_starts(flags))

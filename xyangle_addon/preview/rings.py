"""The gimbal of a pose: a ring for each angle, in the screen frame."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.euler import Angles, axes, lock_distance, to_matrix

NEAR_LOCK = 5.0
"""Degrees from gimbal lock within which a small turn makes the outer angles race."""

_RADII = (1.0, 0.82, 0.64)
_STEPS = np.linspace(0, 1, 65)


@dataclass(frozen=True, eq=False)
class Ring:
    axis: Floats
    """What adding to the angle turns the sprite about, by the right hand."""
    circle: Floats
    sweep: Floats
    """The part of the circle from 0 to the angle. Whole turns are left out."""


def rings(angles: Floats, system: Angles) -> list[Ring]:
    """Outermost first. Each ring is carried by those before it."""
    resting = axes(system)
    carriers = to_matrix(np.tril(np.tile(angles, (3, 1)), -1), system)
    result = []
    # A sweep ends on the axis of the next ring, where the two would be hinged.
    for index, hinge in enumerate((1, 2, 1)):
        axis, start = carriers[index] @ resting[index], carriers[index] @ -resting[hinge]
        plane = _RADII[index] * np.array([start, np.cross(axis, start)])
        circle, sweep = (
            np.column_stack([np.cos(turn * _STEPS), np.sin(turn * _STEPS)]) @ plane
            for turn in np.radians([360, np.fmod(angles[index], 360)])
        )
        result.append(Ring(axis, circle, sweep))
    return result


def is_near_lock(angles: Floats, system: Angles) -> bool:
    return bool(lock_distance(angles, system) < NEAR_LOCK)

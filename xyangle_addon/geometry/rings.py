"""The gimbal of a pose: a ring for each angle, in the screen frame."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .euler import Angles, to_matrix

NEAR_LOCK = 5.0
"""Degrees from gimbal lock within which a small turn makes the outer angles race."""

_RADII = np.array([1.0, 0.82, 0.64])[:, None, None]
_STEPS = np.linspace(0, 1, 65)
_CIRCLE = np.column_stack([np.cos(2 * np.pi * _STEPS), np.sin(2 * np.pi * _STEPS)])
_CARRIED_BY = np.tri(3, k=-1)


def _resting(system: Angles) -> Floats:
    """Returns each ring's axis, the start of its sweep and a quarter turn on, at angles of 0.

    A sweep ends on the axis of the next ring, where the two would be hinged.
    """
    axes = -np.eye(3)[["xyz".index(letter) for letter in system.value]]
    starts = -axes[[1, 2, 1]]
    return np.stack([axes, starts, np.cross(axes, starts)], axis=1)


_RESTING = {system: _resting(system) for system in Angles}


@dataclass(frozen=True, eq=False)
class Ring:
    axis: Floats
    """What adding to the angle turns the sprite about, by the right hand."""
    circle: Floats
    sweep: Floats
    """The part of the circle from 0 to the angle. Whole turns are left out."""


def rings(angles: Floats, system: Angles) -> list[Ring]:
    """Returns the three rings, outermost first. Each is carried by those before it."""
    frames = _RESTING[system] @ to_matrix(angles * _CARRIED_BY, system).swapaxes(1, 2)
    turns = np.radians(np.fmod(angles, 360))[:, None] * _STEPS
    planes = frames[:, 1:] * _RADII
    sweeps = np.stack([np.cos(turns), np.sin(turns)], axis=-1) @ planes
    return [Ring(*parts) for parts in zip(frames[:, 0], _CIRCLE @ planes, sweeps, strict=True)]


def is_near_lock(angles: Floats, system: Angles) -> bool:
    return bool(abs((angles[1] - system.middle_map[1] + 90) % 180 - 90) < NEAR_LOCK)

"""The gimbal of a pose: a ring for each angle, in the screen frame."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .euler import Angles, axes, lock_distance, to_matrix

NEAR_LOCK = 5.0
"""Degrees from gimbal lock within which a small turn makes the outer angles race."""

_RADII = np.array([1.0, 0.82, 0.64])[:, None, None]
_STEPS = np.linspace(0, 1, 65)
_CIRCLE = np.column_stack([np.cos(2 * np.pi * _STEPS), np.sin(2 * np.pi * _STEPS)])
_CARRIED_BY = np.tri(3, k=-1)


def _resting(system: Angles) -> Floats:
    """A sweep ends on the axis of the next ring, where the two would be hinged."""
    starts = -axes(system)[[1, 2, 1]]
    return np.stack([axes(system), starts, np.cross(axes(system), starts)], axis=1)


_RESTING = {system: _resting(system) for system in Angles}


@dataclass(frozen=True, eq=False)
class Ring:
    axis: Floats
    """What adding to the angle turns the sprite about, by the right hand."""
    circle: Floats
    sweep: Floats
    """The part of the circle from 0 to the angle. Whole turns are left out."""


def rings(angles: Floats, system: Angles) -> list[Ring]:
    """Outermost first. Each ring is carried by those before it."""
    # Rows: each ring's axis, where its sweep starts, and a quarter turn on from there.
    frames = _RESTING[system] @ to_matrix(angles * _CARRIED_BY, system).swapaxes(1, 2)
    turns = np.radians(np.fmod(angles, 360))[:, None] * _STEPS
    planes = frames[:, 1:] * _RADII
    sweeps = np.stack([np.cos(turns), np.sin(turns)], axis=-1) @ planes
    return [Ring(*parts) for parts in zip(frames[:, 0], _CIRCLE @ planes, sweeps, strict=True)]


def is_near_lock(angles: Floats, system: Angles) -> bool:
    return bool(lock_distance(angles, system) < NEAR_LOCK)

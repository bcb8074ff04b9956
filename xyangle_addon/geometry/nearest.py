"""Choosing, of all the angles that give a pose, those that an author expects to see."""

import numpy as np

from .arrays import Floats
from .euler import Angles, from_matrix, to_matrix, wrap

_SAME_POSE = 2e-5


def is_same_pose(rotation: Floats, angles: Floats, system: Angles) -> bool:
    """Whether the angles give this rotation, to the precision of Blender's matrices."""
    return bool(np.abs(to_matrix(angles, system) - rotation).max() < _SAME_POSE)


def nearest_angles(rotation: Floats, near: Floats, system: Angles) -> Floats:
    """Returns the angles of `rotation` that are closest to `near`, whole turns included."""
    if is_same_pose(rotation, near, system):
        return near
    found = from_matrix(rotation, system)
    mirror = 2 * system.middle_map[1] - found[1]
    choices = [found, np.array([found[0] + 180, mirror, found[2] + 180])]
    # At gimbal lock the third angle is free, so it can stay.
    free = near[2] - found[2]
    held = (found + np.array([sign * free, 0, free]) for sign in (1, -1))
    choices += [angles for angles in held if is_same_pose(rotation, angles, system)]
    steps = wrap(np.array(choices) - near)
    nearest: Floats = near + steps[(np.abs(steps) @ (1, 1, 1.001)).argmin()]
    return nearest

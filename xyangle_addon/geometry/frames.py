"""Blender's axes, as its front view shows them, against the two frames that MUGEN uses.

Blender has x right, y away and z up. The screen frame, which `pos` and everything here use, has
x right, y down and z away. MUGEN space is the same with y up, which makes it left-handed.
"""

import numpy as np

from .arrays import Floats

BLENDER_TO_SCREEN = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]], np.float32)


def points_to_screen(points: Floats) -> Floats:
    return points @ BLENDER_TO_SCREEN.T


def points_to_blender(points: Floats) -> Floats:
    return points @ BLENDER_TO_SCREEN


def rotation_to_screen(rotation: Floats) -> Floats:
    """Returns the same rotation (..., 3, 3), written in the screen frame."""
    return BLENDER_TO_SCREEN @ rotation @ BLENDER_TO_SCREEN.T


def rotation_to_blender(rotation: Floats) -> Floats:
    return BLENDER_TO_SCREEN.T @ rotation @ BLENDER_TO_SCREEN

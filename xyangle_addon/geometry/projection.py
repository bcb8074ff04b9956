"""The engines' perspective, in the screen frame: x right, y down, z into the screen."""

import math

from .arrays import Floats

ORTHOGRAPHIC = math.inf


def shrink(depth: Floats, focal_length: float | Floats) -> Floats:
    """How much smaller than at z = 0 a thing at this depth is drawn."""
    return 1 / (1 + depth / focal_length)


def project(points: Floats, centre: Floats, focal_length: float | Floats) -> Floats:
    """Where points (..., 3) land, for an eye `focal_length` in front of `centre` (..., 2)."""
    return centre + (points[..., :2] - centre) * shrink(points[..., 2], focal_length)[..., None]

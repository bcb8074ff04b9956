"""The engines' perspective, in the screen frame: x right, y down, z into the screen."""

import math

from .arrays import Floats

ORTHOGRAPHIC = math.inf


def shrink(depth: Floats, focal_length: float | Floats) -> Floats:
    """Returns the scale at which this depth is drawn. It is 1 at z = 0."""
    return 1 / (1 + depth / focal_length)


def project(points: Floats, centre: Floats, focal_length: float | Floats) -> Floats:
    """Projects points (..., 3) for an eye that is `focal_length` in front of `centre` (..., 2)."""
    return centre + (points[..., :2] - centre) * shrink(points[..., 2], focal_length)[..., None]

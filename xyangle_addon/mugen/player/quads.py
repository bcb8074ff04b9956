"""What is on screen: each sprite's pose, then its corners."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.euler import Angles, to_matrix
from ...geometry.projection import project, shrink
from .entity import Entity

_NEAREST_PIXELS = 1
_IKEMEN_MAX_FOCAL_PIXELS = 2**17


class ScreenPose(NamedTuple):
    """A sprite's pose in screen pixels. Facing and flips are part of the scale and angles."""

    x: float
    y: float
    scale_x: float
    scale_y: float
    xangle: float
    yangle: float
    angle: float
    focal_length: float
    centre_x: float
    centre_y: float


@dataclass(slots=True, eq=False)
class Quad:
    id: int
    kind: str
    """What draws it: "explod", "helper" or "player"."""
    serial: int
    """A number that is unique to one Explod or helper, whereas several may share an `id`."""
    anim: int
    sprite: tuple[int, int]
    priority: int
    blend: str
    """Empty for none, "add" or "sub"."""
    alpha: tuple[int, int]
    """How much of the sprite and of what is behind it, out of 256."""
    black: bool
    """Whether MUGEN draws it black, as it does after a ModifyExplod without `trans`."""
    facing: int
    pose: ScreenPose
    box: tuple[int, int, int, int]
    """The sprite's size and axis."""
    anim_time: int
    entity: Entity
    """The Explod or player, which goes on changing as the game does."""
    darkened: bool = False
    """Whether Ikemen draws it at half its brightness, in a SuperPause."""
    corners: Floats = field(init=False)
    """(4, 2): the sprite's top left, top right, bottom right and bottom left, in screen pixels."""
    w: Floats = field(init=False)
    """(4,): each corner's distance from the eye, where the screen is at 1."""
    clipped: bool = field(init=False)
    """Whether it is partly behind the eye or past Ikemen's depth range, so not drawn whole."""


_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def place(quads: Sequence[Quad]) -> None:
    """Works out the corners of many quads at once, since numpy's cost is in its calls."""
    if not quads:
        return
    table = np.array([quad.pose + quad.box for quad in quads])
    position, scale, angles, focal, centre, size, axis = np.split(table, (2, 4, 7, 8, 10, 12), 1)
    flat = (_UNIT_SQUARE * size[:, None] - axis[:, None]) * scale[:, None]
    points = flat @ to_matrix(angles, Angles.XYZ)[:, :, :2].transpose(0, 2, 1)
    points[..., :2] += position[:, None]
    with np.errstate(all="ignore"):
        corners = np.nan_to_num(project(points, centre[:, None], focal))
        w = 1 / shrink(points[..., 2], focal)
        too_near = w * focal < _NEAREST_PIXELS
    too_far = np.isfinite(focal[:, 0]) & (focal[:, 0] > _IKEMEN_MAX_FOCAL_PIXELS)
    clipped = too_near.any(1) | (too_far & (w != 1).any(1))
    for quad, *placed in zip(quads, corners, w, clipped.tolist(), strict=True):
        quad.corners, quad.w, quad.clipped = placed

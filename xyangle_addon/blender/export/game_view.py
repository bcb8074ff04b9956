"""How the game sees the scene. Points here are local pixels in the screen frame."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...effect.ordering.occlusion import NEAREST
from ...export.options import AXIS_ON_SCREEN, Anchor, Options, Steering
from ...geometry.arrays import Floats, Integers
from ...geometry.frames import BLENDER_TO_SCREEN
from ...geometry.projection import project, shrink

_CLIP_START = 0.01
"""Of the focal length, as for the game camera. Light Path measures a ray from there."""
_FARTHEST = 100_000
_ENOUGH_DENSITY = 2
"""Rendered pixels for each local pixel. A character's own sprites have one."""


@dataclass(frozen=True, eq=False)
class CameraView:
    """A camera that looks along the z of some space, through a window that stands upright."""

    centre: Floats
    """Of the window."""
    pixel: float
    size: tuple[int, int]
    eye: Floats | None
    """None is orthographic."""
    depths: tuple[float, float]
    """The least and the greatest z that it sees."""
    to_scene: Floats
    """(4, 4): from that space, whose y is down, to Blender's world."""
    border: Floats | None = None
    """(2, 2): the only pixels that need rendering, as left and top, then right and bottom."""


@dataclass(frozen=True, eq=False)
class GameView:
    """The player stands where Set Up Scene's camera has him."""

    options: Options
    pixels_per_unit: float
    placement: Floats
    """(4, 4): where the game lies in the scene, on the author's frame."""
    guide: Any = None
    """What carries the game elsewhere on other frames, if anything does."""
    lens: float = 0
    """The artist's focal length in screen widths. With it, all is a picture behind the player."""

    @property
    def is_framed(self) -> bool:
        """Whether the game shows the artist's frame, and never anything beyond it."""
        is_fixed = self.options.anchor is Anchor.SCREEN and self.options.steering == Steering()
        return bool(self.lens) and is_fixed

    @property
    def focal_length(self) -> float:
        return self.lens * self.options.screen.local_width or self.options.focal_length

    @cached_property
    def to_scene(self) -> Floats:
        to_blender = np.eye(4)
        to_blender[:3, :3] = BLENDER_TO_SCREEN.T / self.pixels_per_unit
        return np.asarray(self.placement @ to_blender)

    @property
    def from_scene(self) -> Floats:
        """On the frame that the scene is on."""
        now = np.array(self.guide.matrix_world) if self.guide else self.placement
        return np.asarray(np.linalg.solve(self.to_scene, self.placement) @ np.linalg.inv(now))

    @cached_property
    def screen_box(self) -> Floats:
        """Left and top, then right and bottom."""
        size = np.array([self.options.screen.local_width, self.options.screen.local_height])
        return np.asarray(np.array([0 * size, size]) - size * AXIS_ON_SCREEN)

    @cached_property
    def eye(self) -> Floats:
        return np.append(self.screen_box.mean(axis=0), -min(self.focal_length, _FARTHEST))

    @property
    def nearest(self) -> float:
        return float(NEAREST * self.eye[2])

    def density(self, is_rendered: bool = True) -> float:
        """Returns how many pixels a generated picture gets for each local pixel, at most."""
        on_screen, sharpness = self.options.screen.pixels_per_local, self.options.sharpness
        if sharpness:
            return on_screen * sharpness / 100
        return min(on_screen, _ENOUGH_DENSITY) if is_rendered else on_screen

    def shrink(self, depth: Floats) -> Floats:
        return shrink(np.maximum(depth, self.nearest), self.focal_length)

    def project(self, points: Floats) -> Floats:
        seen = np.maximum(points, (-np.inf, -np.inf, self.nearest))
        return project(seen, self.eye[:2], self.focal_length)

    def box_at(self, anchor: Floats, on_screen: Floats) -> Floats:
        """Returns a box on the screen as it lies at the depth of `anchor`, measured from there."""
        at_depth = self.eye[:2] + (on_screen - self.eye[:2]) / self.shrink(anchor[2])
        return np.asarray(at_depth - anchor[:2])

    def camera(
        self, anchor: Floats, box: Integers, pixel: float, far: float = _FARTHEST
    ) -> CameraView:
        """Returns the view of a box that is given in pixels of this size from `anchor`."""
        centre = np.append(anchor[:2] + box.mean(axis=0) * pixel, anchor[2])
        width, height = (box[1] - box[0]).tolist()
        eye = None if math.isinf(self.focal_length) else self.eye
        near = self.nearest if eye is None else float(eye[2]) * (1 - _CLIP_START)
        return CameraView(centre, pixel, (width, height), eye, (near, far), self.to_scene)


def transformed(points: Floats, matrix: Floats) -> Floats:
    """Applies one matrix (4, 4) to points (n, 3), or each of several matrices to all of them."""
    return np.asarray(points @ matrix[..., :3, :3].swapaxes(-1, -2) + matrix[..., None, :3, 3])

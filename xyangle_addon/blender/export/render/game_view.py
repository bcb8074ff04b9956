"""The game's eye, in local pixels and the screen frame, as views for the studio."""

import math
from dataclasses import dataclass

import numpy as np

from ....effect.ordering.occlusion import NEAREST
from ....export.options import Options
from ....geometry.arrays import Floats, Integers
from ....geometry.frames import points_to_blender
from ....geometry.projection import project, shrink
from ....preview.playback import PlaybackSetup
from .studio import View

_FARTHEST = 100_000


@dataclass(frozen=True)
class GameView:
    """With the player where Set Up Scene's camera has him."""

    options: Options
    pixels_per_unit: float

    @property
    def eye(self) -> Floats:
        screen = self.options.screen
        return np.asarray(
            (np.divide(screen.size, 2) - PlaybackSetup().axis(screen)) / screen.pixels_per_local
        )

    @property
    def eye_in_blender(self) -> Floats:
        return self.to_blender(np.append(self.eye, -min(self.options.focal_length, _FARTHEST)))

    @property
    def density(self) -> float:
        """Generated pixels for each local pixel at the player's depth."""
        return self.options.screen.pixels_per_local * self.options.sharpness / 100

    @property
    def screen_box(self) -> Floats:
        """Left and top, then right and bottom."""
        half = np.array([self.options.screen.local_width, self.options.screen.local_height]) / 2
        return np.array([self.eye - half, self.eye + half])

    @property
    def nearest(self) -> float:
        return -NEAREST * min(self.options.focal_length, _FARTHEST)

    def shrink(self, depth: Floats) -> Floats:
        return shrink(np.maximum(depth, self.nearest), self.options.focal_length)

    def project(self, points: Floats) -> Floats:
        seen = np.maximum(points, (-np.inf, -np.inf, self.nearest))
        return project(seen, self.eye, self.options.focal_length)

    def to_blender(self, points: Floats) -> Floats:
        return points_to_blender(points) / self.pixels_per_unit

    def box_at(self, anchor: Floats, on_screen: Floats, pixel: float) -> Floats:
        """A box on the screen, in pixels of that size from `anchor` and at its depth."""
        at_depth = self.eye + (on_screen - self.eye) / self.shrink(anchor[2])
        return np.asarray((at_depth - anchor[:2]) / pixel)

    def view(self, anchor: Floats, box: Integers, pixel: float, far: float = _FARTHEST) -> View:
        centre = np.append(anchor[:2] + box.mean(axis=0) * pixel, anchor[2])
        x, y, z = self.to_blender(centre).round(5).tolist()
        width, height = (box[1] - box[0]).tolist()
        eye_x, eye_y, eye_z = self.eye_in_blender.tolist()
        flat = math.isinf(self.options.focal_length)
        depths = (self.nearest / self.pixels_per_unit, far / self.pixels_per_unit)
        eye = None if flat else (eye_x, eye_y, eye_z)
        return View((x, y, z), pixel / self.pixels_per_unit, (width, height), eye, depths)

"""Where sprites' corners belong, and how far from there some channel values would draw them."""

from collections.abc import Sequence

import numpy as np

from ..effect.curves.fitting import Samples
from ..effect.model import Art, Sprite
from ..effect.ordering.occlusion import NEAREST
from ..geometry import quaternions
from ..geometry.arrays import Floats, Integers
from ..geometry.projection import shrink
from .options import Options

_MOST_POINTS = 8


class Corners:
    """The true corners of sprites, with samples as the last axis of each array.

    Errors are for the worst place of the player on screen.
    """

    def __init__(self, sprites: Sequence[Sprite], samples: Samples, options: Options) -> None:
        self.eye = eye = options.eye.widest
        self.position = samples.of([sprite.position for sprite in sprites])
        self.scale = samples.of([sprite.scale for sprite in sprites])
        self.axes = samples.of([sprite.rotation[..., :2] for sprite in sprites]).reshape(3, 2, -1)
        points = [_judged_points(sprite.art) for sprite in sprites]
        rows = np.arange(max(map(len, points)))
        self.art = np.array([own[rows % len(own)] for own in points]).T.take(samples.sprite, 2)
        self.half_size = np.maximum(np.abs(self.art).max(axis=1), 1)
        middle = np.array([own.mean(axis=0) for own in points]).T.take(samples.sprite, 1)
        self.middle = np.where(np.abs(middle) > 1, middle, 0)
        """The art's middle, from its axis. Within a pixel it is 0, which keeps the code short."""
        self.half_face = np.maximum(np.abs(self.art - self.middle[:, None]).max(axis=1), 1)
        self.radius = np.hypot(*(self.half_size * self.scale)) + np.float32(0.5)

        across = np.hypot(*(np.abs(self.position[:2]) + np.array(eye.reach, np.float32)[:, None]))
        depth = self.position[2]
        if options.steering.used:  # It may be turned straight toward the eye.
            depth = -np.linalg.norm(self.position, axis=0)
            across = across - depth
        nearest = np.maximum(depth - self.radius, -NEAREST * eye.focal_length)
        # How far a corner moves on screen, at most, for a pixel sideways, in depth, and any way.
        self.side_gain = shrink(nearest, eye.focal_length)
        self.depth_gain = (across + self.radius) * self.side_gain**2 / eye.focal_length
        self.gain = np.hypot(self.side_gain, self.depth_gain)

    def error(self, placement: Floats, turn: Floats, at: Integers, any_way: bool) -> Floats:
        """Measures the worst corner in pixels, for position and scale (5, n) and quaternions.

        `any_way` is for sprites that the game turns further.
        """
        axes = np.array(quaternions.matrix_rows(*turn.astype(np.float32)))[:, :2]
        art = self.art.take(at, axis=2)
        drawn = _in_space(placement[:3], axes * placement[3:], art)
        edges = self.axes.take(at, axis=2) * self.scale.take(at, axis=1)
        true = _in_space(self.position.take(at, axis=1), edges, art)
        if any_way:
            return np.asarray(np.linalg.norm(drawn - true, axis=0).max(axis=0) * self.gain[at])
        k, true_k = (shrink(points[2], self.eye.focal_length) for points in (drawn, true))
        x, y = (
            np.abs(drawn[i] * k - true[i] * true_k) + np.abs(k - true_k) * self.eye.reach[i]
            for i in range(2)
        )
        return np.asarray(np.sqrt((x * x + y * y).max(axis=0)))


def _judged_points(art: Art) -> Floats:
    """Returns the corners of its outline, or of a rectangle round one that has too many."""
    points = art.polygon
    if len(points) <= _MOST_POINTS:
        return points
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _in_space(position: Floats, edges: Floats, art: Floats) -> Floats:
    """Returns the corners in space, as (3, corners, n)."""
    return np.asarray(position[:, None] + edges[:, 0, None] * art[0] + edges[:, 1, None] * art[1])

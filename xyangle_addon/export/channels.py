"""From sprites to the curves that their code holds, and how far those are off at the corners."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..effect.fitting import Curve, Samples, fit, steps
from ..effect.model import Sprite
from ..geometry import euler, quaternions
from ..geometry.arrays import Flags, Floats, Integers
from ..geometry.euler import Angles
from ..geometry.projection import shrink
from ..geometry.tracks import angle_channels
from ..mugen.engine import FULL_ALPHA
from .options import Options

POSITION = ("x", "y", "z")
SCALE = ("scale x", "scale y")
QUATERNION = ("qw", "qx", "qy", "qz")
ALPHA = "alpha"
NEAREST = 0.9
"""The share of the way to the eye past which a sprite is not drawn."""

_ALPHA_TOLERANCE = 1.0
_SAFETY = 0.98  # The engine's own float32 arithmetic on the curves takes the rest.
_SAMPLES_AT_ONCE = 50_000
_JUDGED_AT_ONCE = 4096

Curves = dict[str, Curve]


def turns_at_run_time(sprite: Sprite, options: Options) -> bool:
    return options.steering.used or bool(sprite.twist.strip())


def sprite_curves(
    sprites: Sequence[Sprite], shown: Flags, first_tick: int, options: Options
) -> tuple[list[Curves], float]:
    """The curves of each sprite by name, and the worst error in pixels."""
    curves: list[Curves] = [{} for _ in sprites]
    worst = 0.0
    turning = np.array([turns_at_run_time(sprite, options) for sprite in sprites])
    baked = Angles.XYZ if options.yxy_fvar is None else Angles.YXY
    size = max(_SAMPLES_AT_ONCE // shown.shape[1], 1)
    for system, members in ((baked, np.flatnonzero(~turning)), (None, np.flatnonzero(turning))):
        for start in range(0, len(members), size):
            group = members[start : start + size]
            batch = _Batch([sprites[i] for i in group], shown[group], first_tick, options, system)
            found, error = batch.keyframes() if options.keyframes else batch.fitted()
            worst = max(worst, error)
            for index, named in zip(group, found, strict=True):
                curves[index] = named
    return curves, worst


@dataclass
class _Batch:
    """Channels are position, scale, then the angles of `system`, or else a quaternion."""

    sprites: Sequence[Sprite]
    shown: Flags
    first_tick: int
    options: Options
    system: Angles | None

    def __post_init__(self) -> None:
        sprites, eye = self.sprites, self.options.eye
        self.samples = Samples.where(self.shown, self.first_tick)
        self.picked = np.flatnonzero(self.shown)
        rotation = np.array([sprite.rotation for sprite in sprites])
        self.track = quaternions.from_matrix(rotation)
        self.position = self._sampled(np.array([sprite.position for sprite in sprites]))
        self.scale = self._sampled(np.array([sprite.scale for sprite in sprites]))
        self.alpha = self._sampled(np.array([s.opacity for s in sprites])[..., None]).clip(0, 1)
        self.alpha = self.alpha * np.float64(FULL_ALPHA)
        self.art = np.array([sprite.art.corners for sprite in sprites]).T.take(
            self.samples.sprite, 2
        )
        self.axes = self._sampled(rotation[..., :2].reshape(*self.shown.shape, 6)).reshape(3, 2, -1)
        self.names = POSITION + SCALE + (self.system.names if self.system else QUATERNION)

        # Screen pixels that a corner may move for each pixel that it moves in space.
        self.half_size = np.abs(self.art).max(axis=1)
        self.radius = np.hypot(*(self.half_size * self.scale)) + np.float32(0.5)
        across = np.hypot(*(np.abs(self.position[:2]) + np.array(eye.reach, np.float32)[:, None]))
        depth = self.position[2]
        if self.options.steering.used:
            depth = -np.linalg.norm(self.position, axis=0)
            across = across - depth
        nearest = np.maximum(depth - self.radius, -NEAREST * eye.focal_length)
        self.zoom = shrink(nearest, eye.focal_length)
        self.slant = (across + self.radius) * self.zoom / eye.focal_length
        self.gain = self.zoom * np.hypot(1, self.slant)

    def fitted(self) -> tuple[list[Curves], float]:
        limit = self.options.tolerance * _SAFETY
        per_degree = self.radius * self.gain * np.pi / 180
        # So close to gimbal lock that no one could see it, the free angle need not swing.
        values = self._values(max(limit / per_degree.max() / 20, euler.LOCK))
        pixels_per_unit = np.array(
            [
                *(
                    (self.zoom, self.zoom, np.maximum(self.slant * self.zoom, 0.01))
                    if self.system
                    else [self.gain] * 3
                ),
                *(np.maximum(self.half_size, 1) * self.gain),
                *([per_degree] * 3 if self.system else [2 * self.radius * self.gain] * 4),
            ]
        )
        curves, error = fit(self.samples, values, limit / pixels_per_unit, self._error, limit)
        # Near the ends of its range, alpha must not round to a value outside it.
        room = np.minimum(np.minimum(self.alpha, FULL_ALPHA - self.alpha) + 0.45, _ALPHA_TOLERANCE)
        if (self.alpha == FULL_ALPHA).all():
            alpha = steps(self.samples, self.alpha)
        else:
            alpha = fit(self.samples, self.alpha, room)[0]
        return self._named(curves, alpha), error

    def keyframes(self) -> tuple[list[Curves], float]:
        decimals = self.options.decimals
        digits = (
            [decimals] * 3
            + [decimals + 2] * 2
            + ([decimals] * 3 if self.system else [decimals + 3] * 4)
        )
        values = np.array(
            [row.round(n) for row, n in zip(self._values(euler.LOCK), digits, strict=True)]
        )
        error = self._error(values.astype(np.float32), np.arange(values.shape[1]))
        alpha = steps(self.samples, self.alpha.round())
        return self._named(steps(self.samples, values), alpha), float(error.max())

    def _named(self, curves: list[list[Curve]], alpha: list[list[Curve]]) -> list[Curves]:
        return [
            dict(zip((*self.names, ALPHA), own + fade, strict=True))
            for own, fade in zip(curves, alpha, strict=True)
        ]

    def _sampled(self, tracks: Floats) -> Floats:
        """From (sprites, ticks, n) to (n, samples)."""
        return tracks.reshape(self.shown.size, -1).T.take(self.picked, axis=1)

    def _values(self, lock: float) -> Floats:
        if self.system:
            turn = angle_channels(self.track, self.system, lock).reshape(3, -1).take(self.picked, 1)
        else:
            turn = self._sampled(quaternions.continuous(self.track))
        return np.concatenate([self.position, self.scale, turn], dtype=np.float64)

    def _error(self, values: Floats, at: Integers) -> Floats:
        blocks = (slice(i, i + _JUDGED_AT_ONCE) for i in range(0, len(at), _JUDGED_AT_ONCE))
        return np.concatenate([self._block_error(values[:, block], at[block]) for block in blocks])

    def _block_error(self, values: Floats, at: Integers) -> Floats:
        """Pixels at the worst corner, with the player at the worst place on the screen."""
        if self.system:
            turn = euler.to_quaternion(values[5:].T, self.system).T
        else:
            turn = values[5:] / np.linalg.norm(values[5:], axis=0)
        axes = np.array(quaternions.matrix_rows(*turn.astype(np.float32)))[:, :2]
        art = self.art.take(at, axis=2)
        drawn = _corners(values[:3], values[3:5], axes, art)
        true = _corners(self.position[:, at], self.scale[:, at], self.axes[..., at], art)
        if not self.system:  # Any side may be turned to the eye.
            return np.asarray(np.linalg.norm(drawn - true, axis=0).max(axis=0) * self.gain[at])
        eye = self.options.eye
        k, true_k = shrink(drawn[2], eye.focal_length), shrink(true[2], eye.focal_length)
        x, y = (
            np.abs(drawn[i] * k - true[i] * true_k) + np.abs(k - true_k) * eye.reach[i]
            for i in range(2)
        )
        return np.asarray(np.sqrt((x * x + y * y).max(axis=0)))


def _corners(position: Floats, scale: Floats, axes: Floats, art: Floats) -> Floats:
    """(3, 4, samples)."""
    edges = axes * scale
    return position[:, None] + edges[:, 0, None] * art[0] + edges[:, 1, None] * art[1]

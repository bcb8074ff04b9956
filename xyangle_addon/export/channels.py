"""From sprites to the curves that their code holds."""

from collections.abc import Sequence

import numpy as np

from ..effect.curves.fitting import Curve, Samples, fit, steps
from ..effect.model import Sprite
from ..effect.seams import joined_at_edges
from ..geometry import euler, quaternions
from ..geometry.arrays import Flags, Floats, Integers
from ..geometry.euler import Angles
from ..geometry.tracks import angle_channels
from ..mugen.engine import FULL_ALPHA
from .corners import Corners
from .curves import Curves
from .options import Options

_ALPHA_TOLERANCE = 1.0
_SAFETY = 0.98  # The engine's own float32 arithmetic on the curves takes the rest.
_OVERLAP_SHARE = 0.6  # Of the tolerance, spent on growing a solid's faces into each other.
_SAMPLES_AT_ONCE = 50_000
_JUDGED_AT_ONCE = 4096


def turns_at_run_time(sprite: Sprite, options: Options) -> bool:
    return options.steering.used or bool(sprite.twist.strip())


def sprite_curves(
    sprites: Sequence[Sprite], shown: Flags, first_tick: int, options: Options
) -> tuple[list[Curves[Curve]], float]:
    """The curves of each sprite, and the worst error in pixels."""
    curves: dict[int, Curves[Curve]] = {}
    worst = 0.0
    joined = joined_at_edges(sprites, shown) & (not options.rotation_only)
    turning = np.array([turns_at_run_time(sprite, options) for sprite in sprites])
    baked = Angles.XYZ if options.yxy_fvar is None else Angles.YXY
    size = max(_SAMPLES_AT_ONCE // shown.shape[1], 1)
    for system, members in ((baked, np.flatnonzero(~turning)), (None, np.flatnonzero(turning))):
        for start in range(0, len(members), size):
            group = members[start : start + size]
            samples = Samples.where(shown[group], first_tick)
            batch = _Batch([sprites[i] for i in group], samples, joined[group], options, system)
            found, fades, error = batch.keyframes() if options.keyframes else batch.fitted()
            worst = max(worst, error)
            for index, own, (fade,) in zip(group.tolist(), found, fades, strict=True):
                alpha = None if fade.constant == FULL_ALPHA else fade
                curves[index] = Curves(own[:3], own[3:5], own[5:], system, alpha)
    return [curves[index] for index in range(len(sprites))], worst


_Result = tuple[list[list[Curve]], list[list[Curve]], float]


class _Batch:
    """Channels are position, scale, then the angles of `system`, or else a quaternion."""

    def __init__(
        self,
        sprites: Sequence[Sprite],
        samples: Samples,
        joined: Flags,
        options: Options,
        system: Angles | None,
    ) -> None:
        self.samples, self.options, self.system = samples, options, system
        self.corners = Corners(sprites, samples, options)
        self.track = quaternions.from_matrix(np.array([sprite.rotation for sprite in sprites]))
        opacity = samples.of([sprite.opacity for sprite in sprites])
        self.alpha = opacity.clip(0, 1).astype(np.float64) * FULL_ALPHA
        self.limit = options.tolerance * _SAFETY
        self.overlap = joined[samples.sprite] * np.float32(self.limit * _OVERLAP_SHARE)

    def fitted(self) -> _Result:
        corners = self.corners
        per_radian = corners.radius * corners.gain
        if self.system:
            moves = [corners.side_gain, corners.side_gain, np.maximum(corners.depth_gain, 0.01)]
            turns = [np.radians(per_radian)] * 3
        else:
            moves, turns = [corners.gain] * 3, [2 * per_radian] * 4
        reach = (self.limit - self.overlap) / np.array(
            [*moves, *corners.half_size * corners.gain, *turns]
        )
        # Near gimbal lock one angle swings wildly. It is held still where that would not show.
        values = self._values(max(float(reach[-1].min()) / 20, euler.LOCK))
        curves, error = fit(self.samples, values, reach, self._error, self.limit)
        if (self.alpha == FULL_ALPHA).all():
            return curves, steps(self.samples, self.alpha), error
        # Near the ends of its range, alpha must not round to a value outside it.
        room = np.minimum(np.minimum(self.alpha, FULL_ALPHA - self.alpha) + 0.45, _ALPHA_TOLERANCE)
        return curves, fit(self.samples, self.alpha, room)[0], error

    def keyframes(self) -> _Result:
        extra = (0, 0, 0, 2, 2, *((0, 0, 0) if self.system else (3, 3, 3, 3)))
        rows = zip(self._values(euler.LOCK), extra, strict=True)
        values = np.array([row.round(self.options.decimals + more) for row, more in rows])
        error = self._error(values.astype(np.float32), np.arange(values.shape[1]))
        return (
            steps(self.samples, values),
            steps(self.samples, self.alpha.round()),
            float(error.max()),
        )

    def _values(self, lock: float) -> Floats:
        corners, samples = self.corners, self.samples
        if self.system:
            turn = (
                angle_channels(self.track, self.system, lock).reshape(3, -1).take(samples.cell, 1)
            )
        else:
            turn = samples.of(quaternions.continuous(self.track))
        scale = corners.scale
        if self.overlap.any():
            gain = np.repeat(
                np.maximum.reduceat(corners.gain, samples.run_start), samples.run_length
            )
            scale = scale + np.sign(scale) * self.overlap / (2**0.5 * gain * corners.half_size)
        return np.concatenate([corners.position, scale, turn], dtype=np.float64)

    def _error(self, values: Floats, at: Integers) -> Floats:
        errors = []
        for start in range(0, len(at), _JUDGED_AT_ONCE):
            block = slice(start, start + _JUDGED_AT_ONCE)
            placement, turn = values[:5, block], values[5:, block]
            if self.system:
                turn = euler.to_quaternion(turn.T, self.system).T
            else:
                turn = turn / np.linalg.norm(turn, axis=0)
            errors.append(self.corners.error(placement, turn, at[block], not self.system))
        return np.concatenate(errors)

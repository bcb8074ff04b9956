"""From sprites to the curves that their code holds."""

from collections.abc import Sequence

import numpy as np

from ..effect.curves.fitting import Curve, Samples, fit, steps
from ..effect.model import Blend, Sprite
from ..effect.seams import Seams, find_seams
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
_ABUTTING = 0.03  # Pixels: the tolerance of see-through faces, whose seams cannot be hidden.
_SAMPLES_AT_ONCE = 50_000
_JUDGED_AT_ONCE = 4096


def turns_at_run_time(sprite: Sprite, options: Options) -> bool:
    return options.steering.used or bool(sprite.twist.strip())


def sprite_curves(
    sprites: Sequence[Sprite], shown: Flags, first_tick: int, options: Options
) -> tuple[list[Curves[Curve]], float]:
    """Returns the curves of each sprite, and the worst error in pixels."""
    curves: dict[int, Curves[Curve]] = {}
    worst = 0.0
    seams = find_seams(sprites, shown)
    if options.rotation_only:
        seams = Seams(*np.zeros((2, *shown.shape), bool))
    turning = np.array([turns_at_run_time(sprite, options) for sprite in sprites])
    baked = Angles.XYZ if options.yxy_fvar is None else Angles.YXY
    size = max(_SAMPLES_AT_ONCE // shown.shape[1], 1)
    for system, members in ((baked, np.flatnonzero(~turning)), (None, np.flatnonzero(turning))):
        for start in range(0, len(members), size):
            group = members[start : start + size]
            samples = Samples.where(shown[group], first_tick)
            own = Seams(*(flags[group].take(samples.cell) for flags in seams))
            batch = _Batch([sprites[i] for i in group], samples, own, options, system)
            found = batch.keyframes() if options.keyframes else batch.fitted()
            worst = max(worst, float(batch.errors.max()))
            for index, (x, y, z, width, height, *turn), alphas in zip(
                group.tolist(), found, batch.alphas(), strict=True
            ):
                curves[index] = Curves([x, y, z], [width, height], turn, system, *alphas)
    return [curves[index] for index in range(len(sprites))], worst


class _Batch:
    """Sprites fitted together. Channels are position, scale, and `system` or a quaternion."""

    def __init__(
        self,
        sprites: Sequence[Sprite],
        samples: Samples,
        seams: Seams,
        options: Options,
        system: Angles | None,
    ) -> None:
        self.samples, self.options, self.system = samples, options, system
        self.corners = Corners(sprites, samples, options)
        self.track = quaternions.from_matrix(np.array([sprite.rotation for sprite in sprites]))
        self.sprites = sprites
        limit = np.float32(options.tolerance * _SAFETY)
        self.overlap = seams.overlapping * np.float32(limit * _OVERLAP_SHARE)
        self.allowed = np.where(seams.abutting, np.minimum(limit, np.float32(_ABUTTING)), limit)
        self.errors = np.zeros(len(samples.tick))
        """Pixels on each sample, for the values that were judged last."""

    def fitted(self) -> list[list[Curve]]:
        corners = self.corners
        per_radian = corners.radius * corners.gain
        if self.system:
            moves = [corners.side_gain, corners.side_gain, np.maximum(corners.depth_gain, 0.01)]
            turns = [np.radians(per_radian)] * 3
        else:
            moves, turns = [corners.gain] * 3, [2 * per_radian] * 4
        reach = (self.allowed - self.overlap) / np.array(
            [*moves, *corners.half_size * corners.gain, *turns]
        )
        # Near gimbal lock one angle swings wildly. It is held still where that would not show.
        values = self._values(max(float(reach[-1].min()) / 20, euler.LOCK))
        return fit(self.samples, values, reach, self._judge)

    def keyframes(self) -> list[list[Curve]]:
        extra = (0, 0, 0, 2, 2, *((0, 0, 0) if self.system else (3, 3, 3, 3)))
        rows = zip(self._values(euler.LOCK), extra, strict=True)
        values = np.array([row.round(self.options.decimals + more) for row, more in rows])
        self._judge(values.astype(np.float32), np.arange(values.shape[1]))
        return steps(self.samples, values)

    def alphas(self) -> list[tuple[Curve | None, Curve | None]]:
        """Returns each sprite's `alpha` and `lit_alpha`, where it needs them."""
        opacity, lit, needs_both = [], [], []
        for sprite in self.sprites:
            own = sprite.opacity.clip(0, 1)
            lit.append(own if sprite.shade is None else own * sprite.shade.clip(0, 1))
            # What adds or subtracts covers nothing, so its shade is only less opacity.
            opacity.append(own if sprite.blend is Blend.NORMAL else lit[-1])
            needs_both.append(bool((lit[-1] < opacity[-1]).any()))
        alphas = self._alpha_curves(opacity)
        lit_alphas = self._alpha_curves(lit) if any(needs_both) else alphas
        return [
            (None if alpha.constant == FULL_ALPHA else alpha, lit_alpha if both else None)
            for alpha, lit_alpha, both in zip(alphas, lit_alphas, needs_both, strict=True)
        ]

    def _alpha_curves(self, tracks: Sequence[Floats]) -> list[Curve]:
        alpha = self.samples.of(tracks).astype(np.float64) * FULL_ALPHA
        if self.options.keyframes or (alpha == FULL_ALPHA).all():
            return [curve for (curve,) in steps(self.samples, alpha.round())]
        # Near the ends of its range, alpha must not round to a value outside it.
        room = np.minimum(np.minimum(alpha, FULL_ALPHA - alpha) + 0.45, _ALPHA_TOLERANCE)
        return [curve for (curve,) in fit(self.samples, alpha, room)]

    def _values(self, lock: float) -> Floats:
        corners, samples = self.corners, self.samples
        if self.system:
            turn = (
                angle_channels(self.track, self.system, lock).reshape(3, -1).take(samples.cell, 1)
            )
        else:
            turn = samples.of(quaternions.continuous(self.track))
        position, scale = corners.position, corners.scale
        if self.overlap.any():
            gain = np.repeat(
                np.maximum.reduceat(corners.gain, samples.run_start), samples.run_length
            )
            growth = np.sign(scale) * self.overlap / (2**0.5 * gain * corners.half_face)
            # It grows about its middle, wherever its axis is.
            position = position - (corners.axes * growth * corners.middle).sum(axis=1)
            scale = scale + growth
        return np.concatenate([position, scale, turn], dtype=np.float64)

    def _judge(self, values: Floats, at: Integers) -> Floats:
        """Measures the error of each sample, as a share of what is allowed."""
        errors = []
        for start in range(0, len(at), _JUDGED_AT_ONCE):
            block = slice(start, start + _JUDGED_AT_ONCE)
            placement, turn = values[:5, block], values[5:, block]
            if self.system:
                turn = euler.to_quaternion(turn.T, self.system).T
            else:
                turn = turn / np.linalg.norm(turn, axis=0)
            errors.append(self.corners.error(placement, turn, at[block], not self.system))
        self.errors[at] = np.concatenate(errors)
        return np.asarray(self.errors[at] / self.allowed[at])

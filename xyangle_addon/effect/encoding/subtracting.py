"""Draws a glow as light that is taken from the stage, and light that is then added to it.

In Blender a glow drowns a dark stage, and lets a light one through. It also does that by another
amount in each channel, which one alpha cannot show. Subtracting stops at black in each channel,
so it can.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Integers
from .blending import STAGE_GREYS

_OPACITIES = 64
_MEANS = np.arange(0, 384, 0.5)
"""What one channel of a pixel may show on average over the greys, if the screen had no limit."""
_SPREAD = (STAGE_GREYS - STAGE_GREYS.mean()) / STAGE_GREYS.var() / len(STAGE_GREYS)
"""Its dot product with what shows on each grey is the slope of the best line."""
_AMOUNTS = np.append(np.arange(190), 255)
"""What may be subtracted. Toward 255 that hides no more of the greys, but it hides white too."""


class _Table(NamedTuple):
    """One channel of Blender's mix, with a row for each opacity and mean."""

    curve: Floats
    """What shows on each grey, less the mean."""
    slope: Floats
    taken: Floats
    left: Floats
    """The mean of what subtracting `taken` leaves of the greys."""


class Subtraction:
    """Works back from a fitted pixel to Blender's mix, which has one opacity in linear light.

    `shoulder` says how strongly the view transform compresses highlights.
    """

    def __init__(self, shoulder: float) -> None:
        self._light = (_MEANS / 255) ** 2.2 * np.exp(shoulder * (_MEANS / 255) ** 4)

    def truths(self, values: Floats) -> Floats:
        """Returns (stages, n, 3): what Blender shows of these premultiplied pixels (n, 4)."""
        means, rows = self._find(values)
        return np.asarray((self._table.curve[rows].T + means.T).clip(0, 255))

    def taken_and_added(self, values: Floats) -> list[Floats]:
        """Returns the two colours for each premultiplied pixel. They keep its mean on the greys."""
        means, rows = self._find(values.reshape(-1, 4))
        colours = self._table.taken.take(rows), means - self._table.left.take(rows)
        return [colour.T.reshape(*values.shape[:-1], 3) for colour in colours]

    def _find(self, values: Floats) -> tuple[Floats, Integers]:
        """Returns (3, n): each channel's mean on the greys, and its row in the table.

        A binary search finds the opacity at which the channels' slopes average the pixel's own.
        """
        slope, slopes = 1 - values[:, 3] / 255, self._table.slope
        colour = np.ascontiguousarray(values[:, :3].T)
        means = colour + slope * STAGE_GREYS.mean()
        # A channel that reaches 255 on the lighter greys had less say in the pixel's slope.
        weights = ((255 - colour) / (slope * STAGE_GREYS[-1] + 1)).clip(0.001, 1) ** 2
        rows, step = (2 * means + 0.5).astype(np.intp), len(slopes)
        most = (slope + 3e-4) * weights.sum(axis=0)
        while (step := step // 2) >= len(_MEANS):
            red, green, blue = slopes[step:].take(rows, mode="clip") * weights
            rows += (red + green + blue <= most) * step
        return means, rows

    @cached_property
    def _table(self) -> _Table:
        # The steps are finest where it is nearly clear, as they would show as rings in a halo.
        shares = (1 - np.linspace(1, 0, _OPACITIES)[:, None, None] ** 2) ** 2.2
        stages = shares * np.interp(STAGE_GREYS, _MEANS, self._light)
        shown = np.interp(self._light[::4, None] + stages, self._light, _MEANS)
        curves = [[np.interp(_MEANS, mix.mean(axis=1), grey) for grey in mix.T] for mix in shown]
        curve = np.swapaxes(curves, 1, 2).reshape(-1, len(STAGE_GREYS))
        curve -= curve.mean(axis=1, keepdims=True)
        taken = np.interp(-curve @ _SPREAD, -_left_of_greys(_AMOUNTS) @ _SPREAD, _AMOUNTS)
        columns = curve, curve @ _SPREAD, taken, _left_of_greys(taken).mean(axis=1)
        return _Table(*(column.astype(np.float32) for column in columns))


def _left_of_greys(taken: Floats | Integers) -> Floats:
    return np.asarray((STAGE_GREYS - taken[:, None]).clip(0))


STANDARD, FILMIC = Subtraction(0), Subtraction(2)
"""For the Standard view transform, and for AgX and Filmic."""

"""The active sprite's exported angles as curves, with the present tick marked."""

import bpy
import numpy as np

from ...effect.model import Effect, Sprite
from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...geometry.tracks import track_angles
from ...preview.clip import Box
from ..common import canvas
from ..posing.turning import active_thing

_MOST_POINTS = 600
_GRID_STEPS = (5, 15, 45, 90, 180)
_PANEL: canvas.Ink = (0.08, 0.08, 0.1, 0.9)
_GRID: canvas.Ink = (1, 1, 1, 0.08)
_SCALE: canvas.Ink = (0.7, 0.7, 0.7, 1)


class CurveGraph:
    def __init__(self) -> None:
        self._chosen: object = None

    def draw(
        self, context: bpy.types.Context, effect: Effect, system: Angles, tick: int, box: Box
    ) -> None:
        thing = active_thing(context)
        chosen = (effect, system, thing.name if thing else "")
        if chosen != self._chosen:
            self._chosen = chosen
            self._choose(*chosen)

        canvas.fill_box(box, _PANEL)
        gap = 8 * canvas.ui_scale()
        left, bottom, right, top = box[0] + 6 * gap, box[1] + gap, box[2] - gap, box[3] - 3.5 * gap
        heights = np.linspace(bottom, top, len(self._levels))
        grid = [(x, y) for y in heights for x in (left, right)]
        canvas.lines(np.array(grid), _GRID, kind="LINES")
        for level, y in zip(self._levels, heights, strict=True):
            canvas.text(left - gap / 2, y - gap / 2, f"{level:z.0f}", _SCALE, anchor=1)

        x = box[0] + gap
        for name, value, curve, ink in zip(
            system.names, self._angles[tick], self._curves, canvas.ANGLE_INKS, strict=True
        ):
            canvas.lines(curve * (right - left, top - bottom) + (left, bottom), ink, 1.5)
            x += canvas.text(x, box[3] - 2 * gap, f"{name} {value:z.1f}", ink) + gap
        canvas.text(x + gap, box[3] - 2 * gap, self._name, _SCALE)
        now = left + (right - left) * tick / max(1, len(self._angles) - 1)
        canvas.lines(np.array([(now, bottom), (now, top)]), canvas.WHITE)

    def _choose(self, effect: Effect, system: Angles, name: str) -> None:
        sprite = _sprite_named(effect, name)
        self._name = sprite.name
        self._angles = track_angles(sprite.rotation, system)
        self._levels = _levels(self._angles)
        along = np.linspace(0, 1, max(2, min(len(self._angles), _MOST_POINTS)))
        shown = self._angles[np.rint(along * (len(self._angles) - 1)).astype(int)]
        up = (shown - self._levels[0]) / np.ptp(self._levels)
        self._curves = [np.column_stack([along, channel]) for channel in up.T]


def _sprite_named(effect: Effect, name: str) -> Sprite:
    """The faces and instances of an object have names that hold its own."""
    return min(effect.sprites, key=lambda sprite: (sprite.name != name, name not in sprite.name))


def _levels(angles: Floats) -> Floats:
    """Up to six round values that span the curves."""
    low, high = float(angles.min()), float(angles.max())
    least = (high - low) / 4
    step = next((step for step in _GRID_STEPS if step >= least), 360 * np.ceil(least / 360))
    first = np.floor(low / step + 1e-3)
    levels: Floats = step * np.arange(first, max(np.ceil(high / step - 1e-3), first + 1) + 1)
    return levels

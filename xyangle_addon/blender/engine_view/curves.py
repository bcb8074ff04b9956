"""The active sprite's exported angles as curves, with the present tick marked."""

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...geometry.tracks import track_angles
from ...preview.clip import Box
from ..common import canvas
from ..posing.turning import active_object_or_bone
from .view import EngineView

_GRID_STEPS = (5, 15, 45, 90, 180)
_PANEL: canvas.Rgba = (0.08, 0.08, 0.1, 0.9)
_GRID: canvas.Rgba = (1, 1, 1, 0.08)
_SCALE: canvas.Rgba = (0.7, 0.7, 0.7, 1)


def draw_curves(
    context: bpy.types.Context, view: EngineView, system: Angles, tick: int, box: Box
) -> None:
    active = getattr(active_object_or_bone(context), "name", "")
    # The faces and instances of an object have names that hold its own.
    sprite = min(view.effect.sprites, key=lambda s: (s.name != active, active not in s.name))
    if (sprite.name, system) not in view.angles:
        view.angles[sprite.name, system] = track_angles(sprite.rotation, system)
    angles = view.angles[sprite.name, system]
    levels = _levels(angles)

    canvas.fill_box(box, _PANEL)
    gap = 8 * canvas.ui_scale()
    left, bottom, right, top = box[0] + 6 * gap, box[1] + gap, box[2] - gap, box[3] - 3.5 * gap
    for level, y in zip(levels, np.linspace(bottom, top, len(levels)), strict=True):
        canvas.lines(np.array([(left, y), (right, y)]), _GRID)
        canvas.text(left - gap / 2, y - gap / 2, f"{level:z.0f}", _SCALE, anchor=1)

    x, across = box[0] + gap, np.linspace(left, right, len(angles))
    for name, values, colour in zip(system.names, angles.T, canvas.ANGLE_COLOURS, strict=True):
        heights = np.interp(values, levels[[0, -1]], (bottom, top))
        canvas.lines(np.column_stack([across, heights]), colour, 1.5)
        x += canvas.text(x, box[3] - 2 * gap, f"{name} {values[tick]:z.1f}", colour) + gap
    canvas.text(x + gap, box[3] - 2 * gap, sprite.name, _SCALE)
    canvas.lines(np.array([(across[tick], bottom), (across[tick], top)]), canvas.WHITE)


def _levels(angles: Floats) -> Floats:
    """Chooses up to six round values that span the curves."""
    low, high = float(angles.min()), float(angles.max())
    least = (high - low) / 4
    step = next((step for step in _GRID_STEPS if step >= least), 360 * np.ceil(least / 360))
    first = np.floor(low / step + 1e-3)
    levels: Floats = step * np.arange(first, max(np.ceil(high / step - 1e-3), first + 1) + 1)
    return levels

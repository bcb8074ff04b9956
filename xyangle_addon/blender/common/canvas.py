"""Drawing lines, boxes and text over a viewport, in its pixels."""

from collections.abc import Callable
from typing import Any

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...geometry.arrays import Floats
from ...preview.clip import Box
from .faults import guarded

Rgba = tuple[float, float, float, float]

WHITE: Rgba = (1, 1, 1, 1)
ALERT: Rgba = (1, 0.65, 0.15, 1)
ANGLE_COLOURS: tuple[Rgba, ...] = ((1, 0.35, 0.4, 1), (0.55, 0.9, 0.25, 1), (0.35, 0.65, 1, 1))
"""The colours of the first, second and third angle of either system."""

_FONT = 0
_POINTS = 12


class Overlay:
    """A draw handler that exists only while it is shown."""

    def __init__(self, draw: Callable[[], None]) -> None:
        self._draw = draw
        self._handle: Any = None

    @property
    def shown(self) -> bool:
        return self._handle is not None

    def show(self, shown: bool) -> None:
        if shown and not self.shown:
            self._handle = bpy.types.SpaceView3D.draw_handler_add(
                self._paint, (), "WINDOW", "POST_PIXEL"
            )
        elif self.shown and not shown:
            bpy.types.SpaceView3D.draw_handler_remove(self._handle, "WINDOW")
            self._handle = None

    @guarded
    def _paint(self) -> None:
        gpu.state.blend_set("ALPHA")
        try:
            self._draw()
        finally:
            gpu.state.blend_set("NONE")


def ui_scale() -> float:
    return bpy.context.preferences.system.ui_scale or 1


def free_box(context: bpy.types.Context) -> Box:
    """Returns the viewport's left, bottom, right and top, less the bars that lie over it."""
    margin = 12 * ui_scale()
    region = context.region
    left, bottom, right, top = 0, 0, region.width, region.height
    for bar in context.area.regions:
        x, y = bar.x - region.x, bar.y - region.y
        if bar.alignment == "LEFT":
            left = max(left, x + bar.width)
        elif bar.alignment == "RIGHT":
            right = min(right, x)
        elif bar.alignment == "TOP":
            top = min(top, y)
    return (left + margin, bottom + margin, right - margin, top - margin)


def lines(
    points: Floats, colour: Rgba | Floats, width: float = 1, kind: Any = "LINE_STRIP"
) -> None:
    """Draws lines through the points. `colour` may have a row for each point."""
    shader = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR")
    positions: Any = np.pad(points, ((0, 0), (0, 1))).astype(np.float32, order="C")
    colours: Any = np.full((len(points), 4), colour, np.float32)
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * ui_scale())
    batch_for_shader(shader, kind, {"pos": positions, "color": colours}).draw(shader)


def fill(triangles: Floats, colour: Rgba) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", colour)
    positions: Any = np.ascontiguousarray(triangles, np.float32).reshape(-1, 2)
    batch_for_shader(shader, "TRIS", {"pos": positions}).draw(shader)


def fill_box(box: Box, colour: Rgba) -> None:
    fill(np.array(box)[[0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]], colour)


def outline(box: Box, colour: Rgba, width: float = 1) -> None:
    lines(np.array(box)[[[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]],], colour, width)


def text(x: float, y: float, words: str, colour: Rgba = WHITE, anchor: float = 0) -> float:
    """Draws text with the fraction `anchor` of it left of x, and returns its width."""
    blf.size(_FONT, _POINTS * ui_scale())
    width: float = blf.dimensions(_FONT, words)[0]
    blf.position(_FONT, round(x - anchor * width), round(y), 0)
    blf.color(_FONT, *colour)
    blf.enable(_FONT, blf.SHADOW)
    blf.shadow(_FONT, 6, 0, 0, 0, 1)
    blf.shadow_offset(_FONT, 0, 0)
    blf.draw(_FONT, words)
    blf.disable(_FONT, blf.SHADOW)
    gpu.state.blend_set("ALPHA")  # blf switches it off.
    return width

"""Drawing lines, boxes and text over a viewport, in its pixels."""

from collections.abc import Callable
from typing import Any

import blf
import bpy
import gpu
import numpy as np

from ...geometry.arrays import Floats
from ...preview.clip import Box

Ink = tuple[float, float, float, float]

WHITE: Ink = (1, 1, 1, 1)
ALERT: Ink = (1, 0.65, 0.15, 1)
ANGLE_INKS: tuple[Ink, ...] = ((1, 0.35, 0.4, 1), (0.55, 0.9, 0.25, 1), (0.35, 0.65, 1, 1))
"""For the first, second and third angle of either system."""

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

    def _paint(self) -> None:
        gpu.state.blend_set("ALPHA")
        try:
            self._draw()
        finally:
            gpu.state.blend_set("NONE")


def ui_scale() -> float:
    return bpy.context.preferences.system.ui_scale or 1


def free_box(context: bpy.types.Context) -> Box:
    """Left, bottom, right and top of the viewport, less the bars that lie over it."""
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


def faint(ink: Ink, alpha: float) -> Ink:
    return (*ink[:3], alpha)


def draw_arrays(shader: Any, kind: Any, **attributes: Floats) -> None:
    """Each attribute is contiguous float32, with a row for each vertex."""
    layout = gpu.types.GPUVertFormat()
    for name, values in attributes.items():
        layout.attr_add(id=name, comp_type="F32", len=values.shape[1], fetch_mode="FLOAT")
    vertices: Any = gpu.types.GPUVertBuf(layout, len(values))
    for name, values in attributes.items():
        vertices.attr_fill(name, values)
    gpu.types.GPUBatch(type=kind, buf=vertices).draw(shader)


def lines(points: Floats, ink: Ink | Floats, width: float = 1, kind: str = "LINE_STRIP") -> None:
    """`ink` may have a row for each point."""
    shader = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR")
    positions, inks = np.zeros((len(points), 3), np.float32), np.empty((len(points), 4), np.float32)
    positions[:, :2], inks[:] = points, ink
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * ui_scale())
    draw_arrays(shader, kind, pos=positions, color=inks)


def fill(triangles: Floats, ink: Ink) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", ink)
    draw_arrays(shader, "TRIS", pos=np.ascontiguousarray(triangles, np.float32).reshape(-1, 2))


def fill_box(box: Box, ink: Ink) -> None:
    fill(np.array(box)[[0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]], ink)


def text(x: float, y: float, words: str, ink: Ink = WHITE, anchor: float = 0) -> float:
    """`anchor` is the fraction of the text that lies left of x. Returns its width."""
    blf.size(_FONT, _POINTS * ui_scale())
    width: float = blf.dimensions(_FONT, words)[0]
    blf.position(_FONT, round(x - anchor * width), round(y), 0)
    blf.color(_FONT, *ink)
    blf.enable(_FONT, blf.SHADOW)
    blf.shadow(_FONT, 6, 0, 0, 0, 1)
    blf.shadow_offset(_FONT, 0, 0)
    blf.draw(_FONT, words)
    blf.disable(_FONT, blf.SHADOW)
    gpu.state.blend_set("ALPHA")  # blf switches it off.
    return width

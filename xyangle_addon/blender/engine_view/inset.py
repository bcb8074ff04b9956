"""The engine view: the game's screen in a corner of the viewport, with the curves beside it."""

import bpy
import numpy as np

from ...geometry.euler import Angles
from ...messages import Message
from ...preview.clip import Box, widen
from ..common import canvas
from ..common.registry import Registry
from ..common.translation import translated
from ..posing.rings import ring_settings
from .curves import draw_curves
from .screen import GpuScreen
from .settings import view_settings
from .view import EngineView, open_view, set_open_view

_CAPTION_HEIGHT = 22
_GRAPH_HEIGHT = 150
_SMALLEST = 16
_EDGE: canvas.Rgba = (0.6, 0.6, 0.6, 1)
_ATTACK: canvas.Rgba = (1, 0.15, 0.15, 1)
_HURT: canvas.Rgba = (0.25, 0.45, 1, 1)


class Inset:
    def __init__(self) -> None:
        self.overlay = canvas.Overlay(self._draw)
        self._screen: GpuScreen | None = None

    def open(self, view: EngineView) -> None:
        set_open_view(view)
        self.overlay.show(True)

    def close(self) -> None:
        set_open_view(None)
        self.overlay.show(False)
        self._screen = None

    def place(self, context: bpy.types.Context, view: EngineView) -> tuple[int, int, int, int]:
        """Returns the picture's x, y, width and height in the viewport."""
        left, bottom, right, top = canvas.free_box(context)
        settings = view_settings(context)
        top -= canvas.ui_scale() * (_CAPTION_HEIGHT + settings.show_curves * _GRAPH_HEIGHT)
        across, down = view.options.screen.size
        width = min((right - left) * settings.size, (top - bottom) * across / down)
        return round(left), round(bottom), round(width), round(width * down / across)

    def _draw(self) -> None:
        context, view = bpy.context, open_view()
        if view is None or context.scene.session_uid != view.watcher.scene_id:
            return
        x, y, width, height = place = self.place(context, view)
        if min(width, height) < _SMALLEST:
            return
        settings, scale = view_settings(context), canvas.ui_scale()
        tick = view.tick_at(context.scene.frame_current_final)
        clip, shown = view.clip, view.clip_tick(tick)
        window = widen(view.bounds, height / width) if settings.close_up else clip.window
        self._screen = self._screen or GpuScreen()
        self._screen.draw(clip, shown, window, settings.background_levels(), place)

        right, top = x + width, y + height
        for boxes, colour in (
            (clip.frames[shown].hurt, _HURT),
            (clip.frames[shown].attack, _ATTACK),
        ):
            for each in boxes:
                _draw_box((x, y, right, top), each, window, colour)
        stale = view.watcher.is_stale
        _draw_edge((x, y, right, top), clip.axis, window, canvas.ALERT if stale else _EDGE)
        caption = translated(_caption(view, tick))
        canvas.text(x, top + 6 * scale, caption, canvas.ALERT if stale else canvas.WHITE)
        if settings.show_curves:
            low = top + _CAPTION_HEIGHT * scale
            box = (x, low, right, low + _GRAPH_HEIGHT * scale)
            system = Angles[ring_settings(context).system]
            draw_curves(context, view, system, min(max(tick, 0), len(view.effect.frames) - 1), box)


def _caption(view: EngineView, tick: int) -> Message:
    if view.watcher.is_stale:
        return Message("Tick {tick}. Out of date: press Refresh", tick=tick)
    if view.progress is not None:
        return Message(
            "Tick {tick}. Updating, {percent}%", tick=tick, percent=round(100 * view.progress)
        )
    return Message("Tick {tick}", tick=tick)


def _draw_box(place: Box, box: Box, window: Box, colour: canvas.Rgba) -> None:
    left, right = np.interp(box[::2], window[::2], place[::2]).tolist()
    top, bottom = np.interp(box[1::2], window[1::2], place[3::-2]).tolist()
    if left < right and bottom < top:
        canvas.outline((left, bottom, right, top), colour, 1.5)


def _draw_edge(box: Box, axis: tuple[float, float], window: Box, colour: canvas.Rgba) -> None:
    """Draws the picture's frame, with notches that are in line with the player's axis."""
    left, bottom, right, top = box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1
    x = float(np.interp(axis[0], window[::2], (left, right)))
    y = float(np.interp(axis[1], window[1::2], (top, bottom)))
    canvas.outline((left, bottom, right, top), colour)
    notch = 6 * canvas.ui_scale()
    segments = [
        (x, bottom, x, bottom - notch),
        (left, y, left - notch, y),
        (right, y, right + notch, y),
    ]
    canvas.lines(np.array(segments).reshape(-1, 2), colour, kind="LINES")


inset = Inset()


def register(registry: Registry) -> None:
    registry.close_with_file(inset.close)

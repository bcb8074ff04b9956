"""Renders one picture of a group: cropped to its bounds, or in frames as large as the author's."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ....effect.encoding.blending import FAINT, largest
from ....effect.imaging.masks import trimmed
from ....effect.imaging.resizing import shrunk
from ....effect.model import Cel
from ....geometry.arrays import Floats, Integers, Pixels
from ...common.compat import COMPOSITES_PAST_BORDER
from ..game_view import GameView, transformed
from ..read.reading import Reading
from ..render.shot import Moment, Shot
from ..render.studio import Studio
from ..render.style import RenderStyle
from .bounds import Bounds

_MARGIN = 2
"""Rendered pixels, for the film's filter."""
_OUTWARD = np.array([[-1], [1]])
_WIDENINGS = 4
_BLOOM = 0.3
"""The room that the compositor's light gets round an object, as a share of the frame's height."""


class Cropped:
    """Renders no more than the bounds. A picture's offset is from the anchor."""

    halvings: int | None = None

    def __init__(self, studio: Studio, shot: Shot, bounds: Bounds) -> None:
        self._studio, self._shot, self._bounds = studio, shot, bounds
        self._view, self._growth = studio.reading.view, 0.0
        nearest = self._view.shrink(bounds.anchors[:, 2]).max()
        self.pixel = float(2 ** (np.round(-32 * np.log2(self._view.density() * nearest)) / 32))
        """Local pixels across the finest rendered one. It goes in steps, to keep cache keys."""
        self.detail: object = None

    def picture(self, moment: Moment, factor: int, style: RenderStyle, **far: float) -> Cel:
        on_screen, pixel = self._bounds.box(moment), self.pixel * factor
        is_cut_off = (on_screen == self._bounds.reach).any()
        for widenings in range(_WIDENINGS + 1):
            grown = self._view.box_at(moment.anchor, on_screen)
            grown = (grown + self._growth * _OUTWARD) / pixel
            box = np.array([np.floor(grown[0] + 1e-3), np.ceil(grown[1] - 1e-3)], int)
            box += _MARGIN * _OUTWARD
            view = self._view.camera(moment.anchor, box, pixel, **far)
            linear = self._shot.render(view, moment.frame, style)
            pixels = self._studio.fitter(style).fit(linear)
            if is_cut_off or widenings == _WIDENINGS or not _reaches_border(pixels):
                break
            # Hair, strokes, blur and displacement reach past the bounds that Blender gives.
            self._growth += max(self._growth, np.ptp(box, axis=0).max() * pixel / 8)
        return _cel(pixels, box[0])


class InFrames(Cropped):
    """The compositor and Window coordinates depend on the size of the frame, so this keeps that.

    What reaches past one frame is rendered in several, which fade into each other.
    """

    def __init__(self, studio: Studio, shot: Shot, bounds: Bounds) -> None:
        super().__init__(studio, shot, bounds)
        anchor = bounds.anchors[bounds.present].mean(axis=0)
        self._frame, self._size = _authors_frame(studio.reading, anchor)
        self._moves = not (self._view.is_framed or any(i.reads_window for i in shot.materials))
        self._authors_pixel = np.ptp(self._view.box_at(anchor, self._frame)[:, 0]) / self._size[0]
        self.halvings = max(math.ceil(math.log2(self.pixel / self._authors_pixel) - 0.3), 0)
        self.pixel = float(self._authors_pixel * 2**self.halvings)
        self.detail = (self._frame.round(2).tolist(), self._size.tolist())

    def picture(self, moment: Moment, factor: int, style: RenderStyle, **far: float) -> Cel:
        step = 2 ** (style.halvings or 0)
        pixel, size = self._authors_pixel * step, np.maximum(self._size // step, 4)
        box = self._view.box_at(moment.anchor, self._bounds.box(moment)) / pixel
        home = self._view.box_at(moment.anchor, self._frame)[0] / pixel
        across, down = (
            _frames(box[:, axis], size[axis], _BLOOM * size.min() * self._moves, home[axis])
            for axis in (0, 1)
        )
        is_tight = COMPOSITES_PAST_BORDER and self._shot.is_only_meshes
        is_tight &= not self._studio.reading.conditions.changes_neighbours
        needed = box + _OUTWARD * (2 * _MARGIN if is_tight else _BLOOM * size.min())
        corner = np.array([min(across), min(down)])
        width, height = np.array([max(across), max(down)]) + size - corner
        total = np.zeros((height, width, 4), np.float32)
        for top, rows in down.items():
            for left, columns in across.items():
                window = np.add([(0, 0), size], (left, top))
                view = self._view.camera(moment.anchor, window, pixel, **far)
                (x, y), (right, bottom) = window - corner
                linear = self._shot.render(
                    replace(view, border=needed - window[0]), moment.frame, style
                )
                total[y:bottom, x:right] += linear * np.outer(rows, columns)[..., None]
        offset = (int(corner[0]), int(corner[1]))
        total, offset = shrunk(total, offset, round(self.pixel * factor / pixel))
        return _cel(self._studio.fitter(style).fit(total), np.array(offset))


def _frames(span: Floats, size: int, room: float, home: float) -> dict[int, Floats]:
    """Returns where each frame starts along one axis, and the weight of each of its pixels.

    A single frame is as near to the author's, at `home`, as the `room` round the `span` allows.
    """
    if not room:
        return {round(home): np.ones(size, np.float32)}
    first, last = span[0] - room, span[1] + room - size
    count = math.ceil((last - first) / (size - 2 * room)) + 1
    places = np.linspace(first, last, count) if last > first else [np.clip(home, last, first)]
    starts = np.round(places).astype(int).tolist()
    # The light that is left at the outer edge fades out, and is not cut off.
    ramp = (np.minimum(np.arange(size), np.arange(size)[::-1]) + 0.5).astype(np.float32) ** 2
    total = np.zeros(starts[-1] - starts[0] + size, np.float32)
    for start in starts:
        total[start - starts[0] :][:size] += ramp
    total = np.maximum(total, (room / 3) ** 2)
    return {start: ramp / total[start - starts[0] :][:size] for start in starts}


def _authors_frame(reading: Reading, anchor: Floats) -> tuple[Floats, Integers]:
    """Returns the box on the game's screen that the scene's camera sees at this depth, and its
    resolution."""
    scene: Any = reading.stepper.scene
    view: GameView = reading.view
    camera, render = scene.camera, scene.render
    if camera and camera.type == "CAMERA":
        matrix = view.from_scene @ np.array(camera.matrix_world.normalized())
        corners = transformed(np.array(camera.data.view_frame(scene=scene)), matrix)
        eye, forward = matrix[:3, 3], -matrix[:3, 2]
        if camera.data.type != "ORTHO":
            zoom = (anchor - eye) @ forward / ((corners[0] - eye) @ forward)
            corners = eye + (corners - eye) * max(zoom, 0)
        sides = np.linalg.norm(corners[0] - corners[[3, 1]], axis=1) * view.shrink(anchor[2])
        if sides.min() > 1:
            centre = view.project(np.append(corners.mean(axis=0)[:2], anchor[2]))
            size = np.array([render.resolution_x, render.resolution_y])
            return centre + np.outer([-0.5, 0.5], sides), size * render.resolution_percentage // 100
    return view.screen_box, np.array(view.options.screen.size)


def _cel(pixels: Pixels, corner: Integers) -> Cel:
    shown, offset = trimmed(pixels, glows=True)
    x, y = (corner + offset).tolist()
    return Cel(shown, offset=(x, y))


def _reaches_border(pixels: Pixels) -> bool:
    return bool(max(largest(pixels[[0, -1]]).max(), largest(pixels[:, [0, -1]]).max()) > FAINT)

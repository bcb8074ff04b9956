"""The outlines of the objects that are attack or hurt boxes, on every tick."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....effect.boxes import box_action, cover, outline_edges, picture_outline
from ....effect.model import Art, Clsn, Sprite
from ....geometry.arrays import Floats
from ....messages import UserError
from ...settings import sprite_settings
from ..game_view import GameView, transformed
from .meshes import read, read_positions
from .shapes import is_image_empty
from .source import ObjectOrBone
from .stepper import SceneStepper
from .surfaces import MESH_LIKE
from .transforms import Transforms

_FARTHEST = 30_000
"""Local pixels."""
_CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)
_CORNER_PAIRS = np.transpose(np.triu_indices(8, 1))


def is_box(obj: ObjectOrBone) -> bool:
    return isinstance(obj, bpy.types.Object) and sprite_settings(obj).box != "NONE"


def is_drawn(obj: ObjectOrBone) -> bool:
    if not isinstance(obj, bpy.types.Object) or not is_box(obj):
        return True
    is_bare = obj.type == "EMPTY" and obj.instance_type == "NONE" and not is_image_empty(obj)
    return sprite_settings(obj).drawn and not is_bare


class BoxRecording:
    def __init__(
        self, boxes: Sequence[Any], stepper: SceneStepper, transforms: Transforms, view: GameView
    ) -> None:
        self._stepper, self._transforms, self._view = stepper, transforms, view
        self._edges: dict[Any, list[Floats]] = {box: [] for box in boxes}

    def record(self, frame: float) -> None:
        for box, edges in self._edges.items():
            edges.append(self._edges_of(box.evaluated_get(self._stepper.depsgraph)))
            if not np.abs(edges[-1]).max(initial=0) < _FARTHEST:
                raise UserError(
                    'The box "{name}" is far outside the screen on frame {frame}. Check its '
                    "location and scale.",
                    name=box.name,
                    frame=f"{frame:g}",
                )

    def action(self, sprites: Sequence[Sprite], origins: Floats) -> Art | None:
        """Returns the boxes as an action, measured from the `origins` (ticks, 2).

        Keys that hide an object or fade it out turn its box off.
        """
        if not self._edges:
            return None
        planes = {sprite.name: sprite for sprite in sprites if sprite.in_object is not None}
        ticks = [Clsn() for _ in origins]
        for box, edges in self._edges.items():
            # A plane that shows a picture is mostly clear at its corners.
            outline = picture_outline(planes[box.name].art) if box.name in planes else None
            is_on = self._transforms.shown(box) & (self._transforms.channel(box, "color")[3] > 0)
            kind = sprite_settings(box).box
            for tick in np.flatnonzero(np.broadcast_to(is_on, len(ticks))).tolist():
                if outline is not None:
                    edges[tick] = outline_edges(planes[box.name], outline, tick)
                parts, (attack, hurt) = cover(edges[tick] - origins[tick]), ticks[tick]
                ticks[tick] = Clsn(
                    attack + parts * (kind != "HURT"), hurt + parts * (kind != "ATTACK")
                )
        return box_action(ticks, self._view.options.screen.local_width)

    def _edges_of(self, evaluated: Any) -> Floats:
        """Returns (n, 2, 2), across and down the screen. Depth plays no part in a hit."""
        points, pairs = np.array(evaluated.bound_box, np.float32), _CORNER_PAIRS
        if evaluated.type == "EMPTY":
            points = _CUBE * evaluated.empty_display_size
        elif evaluated.type in MESH_LIKE:
            mesh = evaluated.to_mesh()
            if mesh and mesh.edges:
                points, pairs = read_positions(mesh), read(mesh.edges, "vertices", 2, np.int32)
            evaluated.to_mesh_clear()
        matrix = self._view.from_scene @ np.array(evaluated.matrix_world)
        return np.asarray(transformed(points, matrix)[:, :2][pairs])

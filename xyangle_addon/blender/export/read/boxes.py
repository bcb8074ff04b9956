"""The outlines of the objects that are attack or hurt boxes, on every tick."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....effect.boxes import cover, outline_edges, picture_outline
from ....effect.model import Box, Clsn, Effect
from ....geometry.arrays import Floats
from ....geometry.frames import points_to_screen
from ....messages import UserError
from ....progress import Steps
from ...settings import sprite_settings
from .meshes import read_positions
from .shapes import is_image_empty
from .source import ObjectOrBone
from .stepper import stepping
from .surfaces import MESH_LIKE
from .transforms import Transforms

_FARTHEST = 30_000
"""Local pixels."""
_CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], np.float32)
_CORNER_PAIRS = np.transpose(np.triu_indices(8, 1))


def is_box(thing: ObjectOrBone) -> bool:
    return isinstance(thing, bpy.types.Object) and sprite_settings(thing).box != "NONE"


def is_drawn(thing: ObjectOrBone) -> bool:
    if not isinstance(thing, bpy.types.Object) or not is_box(thing):
        return True
    is_bare = thing.type == "EMPTY" and thing.instance_type == "NONE" and not is_image_empty(thing)
    return sprite_settings(thing).drawn and not is_bare


def sample_boxes(
    context: bpy.types.Context,
    boxes: Sequence[Any],
    effect: Effect,
    pixels_per_unit: float,
    origins: Floats,
) -> Steps[list[Clsn]]:
    """From the `origins` (ticks, 2). Keys that hide an object or fade it out turn its box off."""
    covers: list[list[tuple[Box, ...]]] = []
    # A plane that shows a picture is mostly clear at its corners.
    frames, planes = effect.frames, {s.name: s for s in effect.sprites if s.in_object is not None}
    outlines = {box: picture_outline(planes[box.name].art) for box in boxes if box.name in planes}
    with stepping(context, boxes) as stage:
        transforms = Transforms(boxes)
        transforms.watch(len(frames))
        for frame in stage.warm_up_frames(frames[-1]):
            stage.go_to(frame)
        for tick, moment in enumerate(frames.tolist()):
            stage.go_to(moment)
            transforms.record(tick)
            covers.append([])
            for box in boxes:
                if (outline := outlines.get(box)) is None:
                    edges = _edges(box.evaluated_get(stage.depsgraph)) * pixels_per_unit
                else:
                    edges = outline_edges(planes[box.name], outline, tick)
                if not np.abs(edges).max(initial=0) < _FARTHEST:
                    raise UserError(
                        'The box "{name}" is far outside the screen on frame {frame}. Check its '
                        "location and scale.",
                        name=box.name,
                        frame=f"{moment:g}",
                    )
                covers[-1].append(cover(edges - origins[tick]))
            yield tick / len(frames)
    active = [transforms.shown(box) & (transforms.channel(box, "color")[3] > 0) for box in boxes]

    def of_kind(kind: str, tick: int) -> tuple[Box, ...]:
        return tuple(
            part
            for box, on, parts in zip(boxes, active, covers[tick], strict=True)
            if sprite_settings(box).box in (kind, "BOTH") and on[min(tick, len(on) - 1)]
            for part in parts
        )

    return [Clsn(of_kind("ATTACK", tick), of_kind("HURT", tick)) for tick in range(len(frames))]


def _edges(evaluated: Any) -> Floats:
    """(n, 2, 2) in Blender units, across and down the screen. Depth plays no part in a hit."""
    points, pairs = np.array(evaluated.bound_box, np.float32), _CORNER_PAIRS
    if evaluated.type == "EMPTY":
        points = _CUBE * evaluated.empty_display_size
    elif evaluated.type in MESH_LIKE:
        mesh = evaluated.to_mesh()
        if mesh and mesh.edges:
            points, pairs = read_positions(mesh), np.empty((len(mesh.edges), 2), np.int32)
            mesh.edges.foreach_get("vertices", pairs.ravel())
        evaluated.to_mesh_clear()
    matrix = np.array(evaluated.matrix_world)
    return np.asarray(points_to_screen(points @ matrix[:3, :3].T + matrix[:3, 3])[:, :2][pairs])

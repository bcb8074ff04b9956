"""How far each object reaches on each tick, and whether it has the same shape as on another."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import bpy
import numpy as np

from ....effect.cutting import in_space
from ....effect.model import Sprite
from ....geometry.arrays import Flags, Floats
from ....geometry.frames import BLENDER_TO_SCREEN
from ....hashing import digest
from ..game_view import GameView, transformed
from .meshes import mesh_digest, read_positions
from .source import can_deform
from .surfaces import FACELESS, MESH_LIKE
from .transforms import Transforms


def _directions(steps: int) -> Floats:
    """Returns one of each opposite pair, toward the points of a grid round the origin."""
    grid = np.array(list(product(range(-steps, steps + 1), repeat=3)), np.float32)
    half = grid[len(grid) // 2 + 1 :]
    return np.asarray(half / np.linalg.norm(half, axis=1, keepdims=True))


_DIRECTIONS, _MANY_DIRECTIONS = _directions(1), _directions(2)
_DEEP = 0.5
"""Pixels by which two objects must overlap, to pass through each other."""
_MESH_MODIFIERS = {
    *("ARMATURE", "ARRAY", "BEVEL", "BOOLEAN", "BUILD", "CAST", "CLOTH", "COLLISION", "CURVE"),
    *("CORRECTIVE_SMOOTH", "DATA_TRANSFER", "DECIMATE", "DISPLACE", "EDGE_SPLIT", "EXPLODE"),
    *("HOOK", "LAPLACIANDEFORM", "LAPLACIANSMOOTH", "LATTICE", "MASK", "MESH_DEFORM", "MIRROR"),
    *("MULTIRES", "NODES", "NORMAL_EDIT", "PARTICLE_INSTANCE", "REMESH", "SCREW", "SHRINKWRAP"),
    *("SIMPLE_DEFORM", "SKIN", "SMOOTH", "SOFT_BODY", "SOLIDIFY", "SUBSURF", "SURFACE_DEFORM"),
    *("TRIANGULATE", "UV_PROJECT", "UV_WARP", "VERTEX_WEIGHT_EDIT", "VERTEX_WEIGHT_MIX", "WARP"),
    *("VERTEX_WEIGHT_PROXIMITY", "WAVE", "WEIGHTED_NORMAL", "WELD", "WIREFRAME"),
}


def is_only_mesh(obj: Any) -> bool:
    """Says whether a render of the object is known to show no more than its mesh and instances."""
    return obj.type not in FACELESS and all(
        modifier.particle_system.settings.render_type != "PATH"
        if modifier.type == "PARTICLE_SYSTEM"
        else modifier.type in _MESH_MODIFIERS
        for modifier in obj.modifiers
    )


@dataclass(eq=False)
class Extent:
    """Arrays have a row for each tick, in local pixels and the screen frame."""

    tips: Floats
    """(ticks, 26, 3): its farthest point in each direction, and in the opposite."""
    present: Flags
    states: list[object]
    """Equal where it has the same shape and turn, wherever it is."""
    view: GameView
    matrix: Floats = field(init=False)
    """(ticks, 4, 3): its axes, then its origin."""
    copied: dict[bpy.types.Object, None] = field(default_factory=dict)
    """The originals of its instances."""
    is_known: bool = True
    """Whether `states` say everything about its shape."""

    @cached_property
    def on_screen(self) -> Floats:
        """(ticks, 2, 2): left and top, then right and bottom."""
        seen = self.view.project(self.tips)
        return np.stack([seen.min(axis=1), seen.max(axis=1)], axis=1)

    def meets(self, other: "Extent") -> bool:
        return bool((self.present & other.present & _overlap(self.tips, other.tips)).any())

    def hides(self, other: "Extent") -> bool:
        """Says whether it may ever come between the eye and a part of the other."""
        mine, theirs = self.on_screen, other.on_screen
        over = ((mine[:, 0] < theirs[:, 1]) & (theirs[:, 0] < mine[:, 1])).all(axis=1)
        nearer = self.tips[..., 2].min(axis=1) < other.tips[..., 2].max(axis=1)
        return bool((self.present & other.present & over & nearer).any())

    def is_cut_by(self, sprite: Sprite) -> bool:
        height = np.einsum(
            "tpi,ti->tp", self.tips - sprite.position[:, None], sprite.rotation[..., 2]
        )
        both_sides = (height.min(axis=1) < -_DEEP) & (height.max(axis=1) > _DEEP)
        near = _overlap(self.tips, in_space(sprite, sprite.art.polygon))
        return bool((self.present & sprite.visible & both_sides & near).any())


class Extents(dict[Any, Extent]):
    """By object. One that changes shape is noted on each tick, and a rigid one when it is asked
    for, so that a plane with an image costs nothing here."""

    def __init__(self, depsgraph: Any, transforms: Transforms, view: GameView, ticks: int) -> None:
        self._depsgraph, self._transforms, self._view = depsgraph, transforms, view
        self._ticks = ticks
        self._noted: dict[Any, Extent] = defaultdict(self._empty)
        self._instances: dict[Any, dict[int, tuple[Floats, str, bytearray]]] = defaultdict(dict)
        self._rigid: dict[Any, tuple[Floats, str]] = {}

    def note_instance(self, maker: Any, shown: Any, matrix: bytes) -> None:
        by_data = self._instances[maker]
        if (key := shown.data.as_pointer()) not in by_data:
            extent = self._noted[maker]
            extent.copied[shown.original] = None
            extent.is_known &= is_only_mesh(shown)
            by_data[key] = (np.array(shown.bound_box), self._shape(shown)[1], bytearray())
        by_data[key][2].extend(matrix)

    def note(self, obj: Any, tick: int, corners: Floats | None) -> None:
        """Ends the tick for an object. Its `corners` spare reading its mesh again."""
        extent, evaluated = self._noted[obj], obj.evaluated_get(self._depsgraph)
        points, shape = self._shape(evaluated) if corners is None else (corners, "")
        extent.is_known &= corners is None
        matrix = np.array(evaluated.matrix_world)
        everything, states = [transformed(points, matrix)], [shape]
        for box, its_shape, stored in self._instances.pop(obj, {}).values():
            matrices = np.frombuffer(stored, np.float32).reshape(-1, 4, 4).swapaxes(1, 2).copy()
            everything.append(transformed(box, matrices).reshape(-1, 3))
            matrices[:, :3, 3] -= matrix[:3, 3]
            states.append(digest([its_shape, matrices.round(3) + np.float32(0)]))
        points = transformed(np.concatenate(everything), self._view.from_scene)
        if len(points) and np.isfinite(points.sum()):
            extent.tips[tick] = _tips(points, _DIRECTIONS)
        extent.states[tick] = tuple(states)

    def __missing__(self, obj: Any) -> Extent:
        extent = self[obj] = self._noted.get(obj) or self._empty()
        matrix = BLENDER_TO_SCREEN @ self._transforms.matrix(obj) * self._view.pixels_per_unit
        extent.matrix = np.nan_to_num(matrix.transpose(2, 0, 1).astype(np.float64))
        if obj not in self._noted:
            points, shape = self._shape(obj.evaluated_get(self._depsgraph))
            extent.states = [shape] * self._ticks
            if len(points) and np.isfinite(points.sum()):
                placed = _tips(points, _MANY_DIRECTIONS) @ extent.matrix[:, :3]
                extent.tips = _tips(placed + extent.matrix[:, 3:], _DIRECTIONS)
        turns = (extent.matrix[:, :3].round(3) + 0.0).reshape(-1, 9).tolist()
        extent.states = list(zip(extent.states, map(tuple, turns), strict=True))
        extent.present = np.ptp(extent.tips, axis=1).any(axis=1) & self._transforms.shown(obj)
        extent.is_known &= is_only_mesh(obj) and obj.type != "META"
        return extent

    def _empty(self) -> Extent:
        ticks = self._ticks
        return Extent(np.zeros((ticks, 26, 3)), np.zeros(ticks, bool), [()] * ticks, self._view)

    def _shape(self, evaluated: Any) -> tuple[Floats, str]:
        """Returns points round all that the object itself draws, and a digest of its mesh."""
        original = evaluated.original
        if original in self._rigid:
            return self._rigid[original]
        points, shape = np.zeros((0, 3), np.float32), ""
        carries = evaluated.particle_systems or evaluated.instance_type != "NONE"
        if not is_only_mesh(evaluated):
            box = np.array(evaluated.bound_box)
            points = box + (box - box.mean(axis=0)) * 0.1
        elif evaluated.type in MESH_LIKE and (evaluated.show_instancer_for_render or not carries):
            mesh = evaluated.data if evaluated.type == "MESH" else evaluated.to_mesh()
            if mesh and mesh.polygons:
                points, shape = read_positions(mesh), mesh_digest(mesh)
            evaluated.to_mesh_clear()
        if original.type == evaluated.type == "MESH" and not can_deform(original):
            self._rigid[original] = points, shape
        return points, shape


def all_known(extents: Iterable[Extent]) -> bool:
    return all(extent.is_known for extent in extents)


def _tips(points: Floats, directions: Floats) -> Floats:
    along = points @ directions.T
    farthest = np.concatenate([along.argmax(axis=-2), along.argmin(axis=-2)], axis=-1)
    return np.take_along_axis(points, farthest[..., None], axis=-2)


def _overlap(one: Floats, other: Floats) -> Flags:
    """Says on which ticks two sets of points (ticks, n, 3) reach into each other."""
    a, b = one @ _DIRECTIONS.T, other @ _DIRECTIONS.T
    gaps = np.minimum(a.max(axis=1) - b.min(axis=1), b.max(axis=1) - a.min(axis=1))
    return np.asarray(gaps.min(axis=1) > _DEEP)

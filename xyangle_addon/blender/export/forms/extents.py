"""A second pass over the frames, for effects with Frames: how far each object reaches."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import bpy
import numpy as np

from ....effect.cutting import in_space
from ....effect.model import Sprite
from ....geometry.arrays import Flags, Floats
from ....geometry.frames import points_to_screen
from ....progress import Steps
from ..read.materials.looks import MaterialInfo
from ..read.meshes import mesh_digest, read_positions
from ..read.recording import Recording
from ..read.source import can_deform, makes_instances
from ..read.stepper import SceneStepper
from ..read.surfaces import FACELESS, MESH_LIKE
from ..render.game_view import GameView

_STEPS = np.array(list(product((-1, 0, 1), repeat=3))[14:], np.float32)
_DIRECTIONS = _STEPS / np.linalg.norm(_STEPS, axis=1, keepdims=True)
"""Thirteen, which box a shape in far more tightly than three."""
_DEEP = 0.5
"""Pixels by which two things must overlap, to pass through each other."""


@dataclass(eq=False)
class Extent:
    """Arrays have a row for each tick, in local pixels and the screen frame."""

    present: Flags
    tips: Floats
    """(ticks, 26, 3): its farthest point in each direction, and in the opposite."""
    on_screen: Floats
    """(ticks, 2, 2): left and top, then right and bottom."""
    states: list[bytes]
    """A digest of its matrices and vertices."""
    looks: dict[MaterialInfo, None] = field(default_factory=dict)
    copied: set[bpy.types.Object] = field(default_factory=set)
    is_all_mesh: bool = True
    """With no instances, so that `states` say all about its shape."""

    def meets(self, other: "Extent") -> bool:
        return bool((self.present & other.present & _overlap(self.tips, other.tips)).any())

    def hides(self, other: "Extent") -> bool:
        """Whether it may ever come between the eye and a part of the other."""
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


def _overlap(one: Floats, other: Floats) -> Flags:
    """Per tick, for points (ticks, n, 3)."""
    a, b = one @ _DIRECTIONS.T, other @ _DIRECTIONS.T
    gaps = np.minimum(a.max(axis=1) - b.min(axis=1), b.max(axis=1) - a.min(axis=1))
    return np.asarray(gaps.min(axis=1) > _DEEP)


def survey(
    stage: SceneStepper, recording: Recording, view: GameView, things: Sequence[bpy.types.Object]
) -> Steps[dict[bpy.types.Object, Extent]]:
    ticks = len(recording.frames)
    extents = {
        thing: Extent(
            np.zeros(ticks, bool), np.zeros((ticks, 26, 3)), np.zeros((ticks, 2, 2)), [b""] * ticks
        )
        for thing in things
    }
    shown = {thing: np.broadcast_to(recording.transforms.shown(thing), ticks) for thing in things}
    makers, deforming = set(filter(makes_instances, things)), set(filter(can_deform, things))
    own: dict[bpy.types.Object, tuple[Floats, bytes]] = {}
    stage.warm_up(recording.frames[-1])
    for tick, frame in enumerate(recording.frames.tolist()):
        stage.go_to(frame)
        copies = _instances(stage, recording, extents, makers) if makers else {}
        for thing, extent in extents.items():
            if not shown[thing][tick]:
                continue
            evaluated = thing.evaluated_get(stage.depsgraph)
            if thing in deforming or thing in makers or thing not in own or not extent.is_all_mesh:
                own[thing] = _own_points(evaluated, extent, recording)
            (points, digest), matrix = own[thing], np.array(evaluated.matrix_world)
            points = np.concatenate([_moved(points, matrix), *copies.get(thing, ())])
            placed = matrix if extent.is_all_mesh else points
            extent.states[tick] = _digest(digest, (placed.round(4) + 0.0).tobytes())
            points = points_to_screen(points) * view.pixels_per_unit
            if len(points) and np.isfinite(points).all() and np.ptp(points, axis=0).any():
                along, seen = points @ _DIRECTIONS.T, view.project(points)
                extent.present[tick] = True
                extent.tips[tick] = points[np.append(along.argmax(axis=0), along.argmin(axis=0))]
                extent.on_screen[tick] = seen.min(axis=0), seen.max(axis=0)
        yield tick / ticks
    return extents


def _own_points(evaluated: Any, extent: Extent, recording: Recording) -> tuple[Floats, bytes]:
    systems = [each.settings.render_type for each in evaluated.particle_systems]
    carries = systems or evaluated.instance_type != "NONE"
    if evaluated.type in FACELESS or "PATH" in systems:
        extent.is_all_mesh = False
        extent.looks |= dict.fromkeys(recording.looks.of_slots(evaluated))
        box = np.array(evaluated.bound_box)
        return box + (box - box.mean(axis=0)) * 0.1, b""
    if evaluated.type not in MESH_LIKE or (carries and not evaluated.show_instancer_for_render):
        return np.zeros((0, 3)), b""
    mesh = evaluated.data if evaluated.type == "MESH" else evaluated.to_mesh()
    try:
        if mesh is None or not mesh.polygons:
            return np.zeros((0, 3)), b""
        extent.looks |= dict.fromkeys(recording.looks.of_slots(evaluated))
        return read_positions(mesh), mesh_digest(mesh)
    finally:
        evaluated.to_mesh_clear()


def _instances(
    stage: SceneStepper,
    recording: Recording,
    extents: dict[bpy.types.Object, Extent],
    makers: set[bpy.types.Object],
) -> dict[bpy.types.Object, list[Floats]]:
    """The corners of each instance's box, by its maker."""
    matrices, boxes = defaultdict(list), {}
    instance: Any
    for instance in stage.depsgraph.object_instances:
        if instance.is_instance and (maker := instance.parent.original) in makers:
            shown = instance.object
            if shown.type in MESH_LIKE or shown.type in FACELESS:
                key = (maker, shown.data.as_pointer())
                if key not in boxes:
                    boxes[key], extent = np.array(shown.bound_box), extents[maker]
                    extent.looks |= dict.fromkeys(recording.looks.of_slots(shown))
                    extent.copied.add(shown.original)
                    extent.is_all_mesh = False
                matrices[key].append(instance.matrix_world.copy())
    found = defaultdict(list)
    for key, its_matrices in matrices.items():
        found[key[0]].append(_moved(boxes[key], np.array(its_matrices)).reshape(-1, 3))
    return found


def _moved(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(points @ matrix[..., :3, :3].swapaxes(-1, -2) + matrix[..., None, :3, 3])


def _digest(*parts: bytes) -> bytes:
    return hashlib.blake2b(b"".join(parts), digest_size=16).digest()

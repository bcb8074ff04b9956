"""One pass over the frames that notes where everything is, for sprites.py to work on afterwards."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...export.options import Format, Options
from ...geometry.arrays import Floats, Integers
from ...geometry.decompose import mirror_signs, true_rotation
from ...messages import UserError
from ..animation import Watches, animated_paths
from ..materials.looks import Looks
from ..settings import SpriteOwner, sprite_settings
from .choosing import makes_instances
from .meshes import read_positions
from .placing import Motion, require_finite
from .shapes import MAX_SPRITES, Shape, Shapes, too_many_sprites
from .source import Source, Thing, can_deform
from .transforms import Transforms, columns

MAX_POSES = 5_000_000
"""Sprites times ticks, which is about a gigabyte."""

BLEND_NAMES = ("AUTO", "NORMAL", "ADD", "SUBTRACT")


@dataclass(eq=False)
class Track:
    """An exported object or bone, or one instance that such an object makes."""

    thing: Thing
    shapes: list[Shape] = field(default_factory=list)
    """One for each tick on which it exists, or a single one if it never changes."""
    copied: bpy.types.Object | None = None
    """The original of an instance, whose ticks and matrices follow."""
    ticks: "array[int]" = field(default_factory=lambda: array("i"))
    matrices: bytearray = field(default_factory=bytearray)


class Recording:
    def __init__(
        self, source: Source, things: Sequence[Thing], frames: Floats, options: Options
    ) -> None:
        self.frames = frames
        self.require_room(len(things), things[-1].name)
        self.transforms = Transforms(things)
        self.transforms.watch(len(frames))
        self._watches = Watches(len(frames))
        self.looks = Looks(self._watches, angles_only=options.format is Format.CSV)
        self.shapes = Shapes(self.looks, source.pixels_per_unit)
        self.tracks = {thing: Track(thing) for thing in things}
        self.instances: dict[object, Track] = {}
        self._keyed: dict[tuple[SpriteOwner, str], Floats] = {}
        self.whole = options.rotation_only or options.format is Format.CSV
        """Whether each object or bone is one sprite, whatever it is made of."""
        self._deforming = [track for thing, track in self.tracks.items() if can_deform(thing)]
        self._instancers = set() if self.whole else set(filter(makes_instances, things))
        self._points = 0
        for owner in (*things, *bpy.data.materials):
            self._watch_settings(owner)

    def record(self, tick: int, depsgraph: bpy.types.Depsgraph) -> None:
        self.transforms.record(tick)
        for track in self._deforming if tick else self.tracks.values():
            if shape := self._own_shape(track, depsgraph):
                track.shapes.append(shape)
                self._count_points(shape, track.thing)
        if self._instancers:
            self._record_instances(tick, depsgraph)
        self._watches.record(tick)

    def setting(self, owner: SpriteOwner, name: str) -> Integers:
        """One that can be keyed: for each tick, or a single value. A blend is its place in
        BLEND_NAMES."""
        return np.array(self._keyed.get((owner, name), [_setting(owner, name)]), np.int32)

    def require_room(self, sprites: int, name: str) -> None:
        if sprites > MAX_SPRITES:
            raise too_many_sprites(name)
        if sprites * len(self.frames) > MAX_POSES:
            raise UserError(
                "{sprites} sprites over {ticks} ticks are more than {limit} poses. "
                "Shorten the range, or export fewer.",
                sprites=sprites,
                ticks=len(self.frames),
                limit=MAX_POSES,
            )

    def _count_points(self, shape: Shape | None, owner: Thing) -> None:
        """Refuses a growing mesh while it is being recorded, before it fills the memory."""
        self._points += min(len(shape.points), 4 * len(shape.layout.patches)) if shape else 0
        self.require_room(self._points // (4 * len(self.frames)), owner.name)

    def _own_shape(self, track: Track, depsgraph: bpy.types.Depsgraph) -> Shape | None:
        thing = track.thing
        if isinstance(thing, bpy.types.PoseBone):
            return self.shapes.marker(thing)
        if not self.whole:
            return self.shapes.of_faces(thing.evaluated_get(depsgraph))
        if not track.shapes or thing.type == "EMPTY":
            shape = self.shapes.of_whole(thing)
        else:
            shape = track.shapes[-1]
        return deformed(shape, thing.evaluated_get(depsgraph)) if can_deform(thing) else shape

    def _record_instances(self, tick: int, depsgraph: bpy.types.Depsgraph) -> None:
        shapes: dict[object, Shape | None] = {}
        instance: Any
        for instance in depsgraph.object_instances:
            if (
                not instance.is_instance
                or (maker := instance.parent.original) not in self._instancers
            ):
                continue
            shown = instance.object
            copied = shown.original
            if shown.data is None or (shown.hide_render and maker.instance_type == "COLLECTION"):
                continue
            if (key := (copied, shown.data.as_pointer())) not in shapes:
                shapes[key] = self.shapes.of_faces(shown)
                self._count_points(shapes[key], maker)
            if (shape := shapes[key]) is None or not shape.layout.patches:
                continue
            system = instance.particle_system
            identity = (maker, copied, system and system.name, *instance.persistent_id)
            # Geometry nodes may give several instances one id.
            while (track := self.instances.get(identity)) and track.ticks[-1] == tick:
                identity = (identity,)
            if track is None:
                track = self.instances[identity] = Track(maker, copied=copied)
                self.require_room(len(self.instances), maker.name)
                self._watch_settings(copied)
            track.shapes.append(shape)
            track.ticks.append(tick)
            track.matrices += np.array(instance.matrix_world, np.float32).tobytes("F")

    def _watch_settings(self, owner: SpriteOwner) -> None:
        prefix = f"{owner.path_from_id()}." if isinstance(owner, bpy.types.PoseBone) else ""
        paths = animated_paths(owner.id_data)
        for name in ("blend", "priority"):
            if f"{prefix}xyangle.{name}" in paths and (owner, name) not in self._keyed:
                self._keyed[owner, name] = self._watches.add(partial(_setting, owner, name), owner)


def _setting(owner: SpriteOwner, name: str) -> int:
    value = getattr(sprite_settings(owner), name)
    return BLEND_NAMES.index(value) if name == "blend" else int(value)


def deformed(shape: Shape, evaluated: Any) -> Shape:
    """A flat mesh where its modifiers have moved it, if they have kept its vertices."""
    if shape.layout.is_marker or evaluated.type != "MESH":
        return shape
    if len(evaluated.data.vertices) != len(evaluated.original.data.vertices):
        return shape
    return Shape(shape.layout, read_positions(evaluated.data)[shape.layout.vertices])


def motion_of(thing: Thing, transforms: Transforms, frames: Floats) -> Motion:
    with np.errstate(all="ignore"):
        matrix = transforms.matrix(thing)
        require_finite(thing.name, matrix, frames)
        return Motion(matrix, transforms.signs(thing), lambda: transforms.rotation(thing))


def motion_of_instance(track: Track, frames: Floats) -> Motion:
    """On the ticks where it exists. An instance has no channels, so only its matrix speaks."""
    matrix = columns(np.frombuffer(track.matrices, np.float32).reshape(-1, 16).T)
    require_finite(track.thing.name, matrix, frames[track.ticks])
    signs = mirror_signs(matrix[:3], np.ones((3, 1), np.float32))
    still = np.broadcast_to(np.eye(3, dtype=np.float32)[..., None], matrix[:3].shape)
    return Motion(matrix, signs, lambda: true_rotation(matrix[:3] * signs[:, None], still))

"""One pass over the frames that notes where everything is, to make sprites of afterwards."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats, Integers
from ....geometry.decompose import mirror_signs, true_rotation
from ...common.animation import Watches, animated_paths
from ...settings import SpriteOwner, sprite_settings
from ..mode import Mode
from ..obstacles import Obstacle
from .instance_inputs import InstanceInputs
from .materials.looks import MaterialReader
from .meshes import read_positions
from .placing import Motion, require_finite
from .shapes import MAX_SPRITES, Shape, Shapes, TooManySprites, too_many_sprites
from .source import ObjectOrBone, Source, can_deform, makes_instances, shows_own_sprite
from .stepper import SceneStepper
from .surfaces import MESH_LIKE, Surface, Surfaces
from .transforms import Transforms, columns

MAX_POSES = 5_000_000
"""Sprites times ticks, which is about a gigabyte."""

BLEND_NAMES = ("AUTO", "NORMAL", "ADD", "SUBTRACT")


@dataclass(eq=False)
class Track:
    """An exported object or bone, or one instance that such an object makes."""

    thing: ObjectOrBone
    shapes: list[Shape] = field(default_factory=list)
    """One for each tick on which it exists, or a single one if it never changes."""
    copied: bpy.types.Object | None = None
    """The original of an instance, whose ticks and matrices follow."""
    ticks: "array[int]" = field(default_factory=lambda: array("i"))
    matrices: bytearray = field(default_factory=bytearray)
    surface: Surface | None = None
    """In place of shapes, for what is more than plain rectangles."""
    inputs: list[Floats] = field(default_factory=list)
    """What an instance tells its material, on each of its ticks."""


Seen = Shape | Surface | Obstacle | None


class Recording:
    def __init__(
        self,
        stage: SceneStepper,
        source: Source,
        things: Sequence[ObjectOrBone],
        unseen: Collection[ObjectOrBone],
        frames: Floats,
        mode: Mode,
    ) -> None:
        """The own faces of the `unseen` only say where their instances go."""
        self.frames, self.mode = frames, mode
        self.require_room(len(things), things[-1].name)
        self._instancers = set() if mode.one_sprite_each else set(filter(makes_instances, things))
        # It adds objects, and the transforms are read from the list of all objects by place.
        self._inputs = InstanceInputs(stage, self._instancers if mode is Mode.PICTURES else ())
        self.transforms = Transforms(things)
        self.transforms.watch(len(frames))
        self._watches = Watches(len(frames))
        self.looks = MaterialReader(self._watches, mode, stage.scene)
        self.shapes = Shapes(self.looks, source.pixels_per_unit)
        self.tracks = {thing: Track(thing) for thing in things}
        self.instances: dict[object, Track] = {}
        self.obstacles: dict[ObjectOrBone, Obstacle] = {}
        """What was met that no Explod can follow. Such an object is not recorded further."""
        self.lamp_makers: set[ObjectOrBone] = set()
        """Those with a lamp among their instances."""
        self._stage = stage
        self._surfaces = Surfaces(self.looks, stage.afterwards)
        self._keyed: dict[tuple[SpriteOwner, str], Floats] = {}
        self._seen = [track for thing, track in self.tracks.items() if thing not in unseen]
        self._deforming = {track: None for track in self._seen if can_deform(track.thing)}
        self._may_render = cache(
            lambda thing: mode is Mode.PICTURES and not shows_own_sprite(thing)
        )
        self._points = 0
        for owner in (*things, *bpy.data.materials):
            self._watch_settings(owner)

    def record(self, tick: int) -> None:
        self.transforms.record(tick)
        for track in self._deforming if tick else self._seen:
            if track.thing not in self.obstacles:
                self._record_own(track, tick)
        if self._instancers:
            self._record_instances(tick)
        self._watches.record(tick)

    def setting(self, owner: SpriteOwner, name: str) -> Integers:
        """One that can be keyed: for each tick, or a single value. A blend is its place in
        BLEND_NAMES."""
        return np.array(self._keyed.get((owner, name), [_setting(owner, name)]), np.int32)

    def require_room(self, sprites: int, name: str) -> None:
        if sprites > MAX_SPRITES:
            raise too_many_sprites(name)
        if sprites * len(self.frames) > MAX_POSES:
            raise TooManySprites(
                "{sprites} sprites over {ticks} ticks are more than {limit} poses. "
                "Shorten the range, or export fewer.",
                sprites=sprites,
                ticks=len(self.frames),
                limit=MAX_POSES,
            )

    def _count_points(self, seen: Seen, owner: ObjectOrBone) -> None:
        """Refuses a growing mesh while it is being recorded, before it fills the memory."""
        if isinstance(seen, Shape):
            points = self._points + min(len(seen.points), 4 * len(seen.layout.patches))
            self.require_room(points // (4 * len(self.frames)), owner.name)
            self._points = points

    def _record_own(self, track: Track, tick: int) -> None:
        try:
            seen = self._own_shape(track)
            self._count_points(seen, track.thing)
        except TooManySprites:
            if not self._may_render(track.thing):
                raise
            seen = Obstacle.DENSE
        self._note(track, seen, is_first=not tick)

    def _note(self, track: Track, seen: Seen, is_first: bool) -> None:
        if isinstance(seen, Obstacle):
            self.obstacles[track.thing] = seen
        elif is_first and isinstance(seen, Surface):
            track.surface = seen
        elif isinstance(seen, Shape) and track.surface is None:
            track.shapes.append(seen)
        elif seen is not track.surface:
            track.surface = track.surface or (seen if isinstance(seen, Surface) else None)
            self.obstacles[track.thing] = Obstacle.DEFORMS

    def _own_shape(self, track: Track) -> Seen:
        thing, depsgraph = track.thing, self._stage.depsgraph
        if isinstance(thing, bpy.types.PoseBone):
            return self.shapes.marker(thing)
        if not self.mode.one_sprite_each:
            if thing.type != "MESH" and thing in self._instancers and thing.type in MESH_LIKE:
                return None  # Blender lists its mesh among its instances.
            evaluated = thing.evaluated_get(depsgraph)
            return self._look_at(evaluated, self._may_render(thing), track in self._deforming)
        if not track.shapes or thing.type == "EMPTY":
            shape = self.shapes.of_whole(thing)
        else:
            shape = track.shapes[-1]
        return deformed(shape, thing.evaluated_get(depsgraph)) if can_deform(thing) else shape

    def _look_at(self, evaluated: Any, may_render: bool, deforms: bool) -> Seen:
        if not may_render:
            return self.shapes.of_faces(evaluated)
        if cards := self.shapes.of_cards(evaluated, deforms):
            return cards
        if evaluated.type == "MESH" and not evaluated.data.polygons:
            return self.shapes.of_faces(evaluated)
        return self._surfaces.of(evaluated)

    def _record_instances(self, tick: int) -> None:
        looked_at: dict[object, Seen] = {}
        instance: Any
        for instance in self._stage.depsgraph.object_instances:
            if not instance.is_instance:
                continue
            maker = instance.parent.original
            if maker in self._instancers and instance.object.type == "LIGHT":
                self.lamp_makers.add(maker)
            elif maker in self._instancers and maker not in self.obstacles:
                try:
                    self._record_instance(instance, maker, tick, looked_at)
                except TooManySprites:
                    if not self._may_render(maker):
                        raise
                    self.obstacles[maker] = Obstacle.BUDGET
                    self.instances = {k: t for k, t in self.instances.items() if t.thing != maker}
        for maker in self._inputs.finish_tick():
            self.obstacles[maker] = Obstacle.VIEW

    def _record_instance(
        self, instance: Any, maker: bpy.types.Object, tick: int, looked_at: dict[object, Seen]
    ) -> None:
        shown = instance.object
        copied = shown.original
        if shown.data is None or (shown.hide_render and maker.instance_type == "COLLECTION"):
            return
        if shown.type != "MESH" and shown.type in MESH_LIKE:
            return  # Its mesh is an instance of its own.
        if (key := (copied, shown.data.as_pointer())) not in looked_at:
            may_render = self._may_render(maker) and self._may_render(copied)
            looked_at[key] = self._look_at(shown, may_render, can_deform(copied))
            self._count_points(looked_at[key], maker)
        seen = looked_at[key]
        if seen is None or (isinstance(seen, Shape) and not seen.layout.patches):
            return
        system = instance.particle_system
        identity: object = (maker, copied, system and system.name, *instance.persistent_id)
        while (track := self.instances.get(identity)) and track.ticks[-1] == tick:
            identity = (identity,)
        if track is None:
            track = self.instances[identity] = Track(maker, copied=copied)
            self.require_room(len(self.instances), maker.name)
            self._watch_settings(copied)
        self._note(track, seen, is_first=not track.ticks)
        track.ticks.append(tick)
        track.matrices += np.array(instance.matrix_world, np.float32).tobytes("F")
        if isinstance(seen, Surface):
            self._inputs.note(instance, seen, track.inputs)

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


def motion_of(thing: ObjectOrBone, transforms: Transforms, frames: Floats) -> Motion:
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

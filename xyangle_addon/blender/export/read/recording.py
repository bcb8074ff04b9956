"""One pass over the frames that notes where everything is, to make sprites of afterwards."""

from array import array
from collections import defaultdict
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
from ..game_view import GameView
from ..mode import Mode
from .extents import Extents, is_only_mesh
from .instance_inputs import InstanceInputs
from .materials.reader import MaterialInfo, MaterialReader
from .meshes import read_positions
from .placing import Motion, require_finite
from .shapes import MAX_SPRITES, Shape, Shapes, TooManySprites, is_image_empty, too_many_sprites
from .source import ObjectOrBone, can_deform, makes_instances, shows_own_sprite
from .stepper import SceneStepper
from .surfaces import FACELESS, MESH_LIKE, Irregular, Surface, Surfaces
from .transforms import PLACING_PATHS, Transforms, columns

MAX_POSES = 5_000_000
"""Sprites times ticks, which is about a gigabyte."""

BLEND_NAMES = ("AUTO", "NORMAL", "ADD", "SUBTRACT")


@dataclass(eq=False)
class Track:
    """An exported object or bone, or one instance that such an object makes."""

    obj: ObjectOrBone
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


Seen = Shape | Surface | Irregular | None


class Recording:
    def __init__(
        self,
        stepper: SceneStepper,
        view: GameView,
        objects: Sequence[ObjectOrBone],
        others: Sequence[bpy.types.Object],
        frames: Floats,
        reader: MaterialReader,
        watches: Watches,
    ) -> None:
        """Of the `others`, such as lamps, only the matrices are recorded."""
        self.frames, self.mode, renders = frames, reader.mode, reader.mode is Mode.PICTURES
        self.require_room(len(objects), objects[-1].name)
        whole = self.mode.one_sprite_each
        self._instancers = set() if whole else set(filter(makes_instances, objects))
        # It adds objects, and the transforms are read from the list of all objects by place.
        self._inputs = InstanceInputs(stepper, self._instancers if renders else ())
        self.transforms = Transforms([*objects, *others], view.placement, view.guide)
        self.transforms.watch(len(frames))
        self.shapes = Shapes(reader, view.pixels_per_unit)
        self.extents = Extents(stepper.depsgraph, self.transforms, view, len(frames))
        self.tracks = {obj: Track(obj) for obj in objects}
        self.instances: dict[object, Track] = {}
        self.irregular: dict[ObjectOrBone, Irregular] = {}
        self.materials: dict[Any, dict[MaterialInfo, None]] = defaultdict(dict)
        """Of each object that may be rendered, with those of its instances."""
        self.keyed: dict[Any, list[Floats]] = {}
        """Its other animated values on each tick, such as its colour."""
        self.lamp_makers: set[ObjectOrBone] = set()
        """Those with a lamp among their instances."""
        self._stepper, self._reader, self._watches = stepper, reader, watches
        self._surfaces = Surfaces(reader, stepper.afterwards)
        self._settings: dict[tuple[SpriteOwner, str], Floats] = {}
        self._seen = list(self.tracks.values())
        self._deforming = {track: None for track in self._seen if can_deform(track.obj)}
        self._may_render = cache(lambda obj: renders and not shows_own_sprite(obj))
        self._changing: list[Any] = []
        self._points = 0
        self.follow([t for t in objects if isinstance(t, bpy.types.Object) and self._may_render(t)])
        for owner in (*objects, *bpy.data.materials):
            self._watch_settings(owner)

    def leave_faces_out(self, objects: Collection[ObjectOrBone]) -> None:
        self._seen = [track for track in self._seen if track.obj not in objects]
        self._deforming = {track: None for track in self._seen if track in self._deforming}

    def follow(self, objects: Sequence[bpy.types.Object]) -> None:
        """Also records all that a render of these objects depends on."""
        for obj in objects:
            self._note_for_renders(obj, obj.evaluated_get(self._stepper.depsgraph))
            if can_deform(obj) or makes_instances(obj) or not is_only_mesh(obj):
                self._changing.append(obj)

    def record(self, tick: int) -> None:
        self.transforms.record(tick)
        for track in self._deforming if tick else self._seen:
            if track.obj not in self.irregular:
                self._record_own(track, tick)
        if self._instancers or self._changing:
            self._record_instances(tick)
        for obj in self._changing:
            shapes = self.tracks[obj].shapes if obj in self.tracks else []
            is_cards = len(shapes) > tick and shapes[-1].layout.patches
            self.extents.note(obj, tick, shapes[-1].points if is_cards else None)
            if not is_cards:
                self._note_for_renders(obj, obj.evaluated_get(self._stepper.depsgraph))
        self._watches.record(tick)

    def _note_for_renders(self, obj: bpy.types.Object, evaluated: Any) -> None:
        carries = evaluated.particle_systems or evaluated.instance_type != "NONE"
        is_empty = evaluated.type == "MESH" and not evaluated.data.polygons
        is_hidden = carries and not evaluated.show_instancer_for_render and is_only_mesh(evaluated)
        if (evaluated.type in MESH_LIKE or evaluated.type in FACELESS) and not (
            is_empty or is_hidden
        ):
            self.materials[obj] |= dict.fromkeys(self._reader.of_slots(evaluated))
        if (original := evaluated.original) not in self.keyed:
            self.keyed[original] = self._watches.add_all(original, PLACING_PATHS)

    def setting(self, owner: SpriteOwner, name: str) -> Integers:
        """Returns a setting on each tick, or once if it has no keys. A blend is its place in
        BLEND_NAMES."""
        return np.array(self._settings.get((owner, name), [_setting(owner, name)]), np.int32)

    def blends(self, owners: Sequence[SpriteOwner], automatic: int) -> Integers:
        """Returns the blend of the first of the `owners` that has one set, as `setting` does."""
        blends: Integers = np.array([automatic])
        for own in (self.setting(owner, "blend") for owner in reversed(owners)):
            blends = np.where(own > 0, own, blends)
        return blends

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
            self._count_points(seen, track.obj)
        except TooManySprites:
            if not self._may_render(track.obj):
                raise
            seen = Irregular.DENSE
        self._note(track, seen, is_first=not tick)

    def _note(self, track: Track, seen: Seen, is_first: bool) -> None:
        if isinstance(seen, Irregular):
            self.irregular[track.obj] = seen
        elif is_first and isinstance(seen, Surface):
            track.surface = seen
        elif isinstance(seen, Shape) and track.surface is None:
            track.shapes.append(seen)
        elif seen is not track.surface:
            track.surface = track.surface or (seen if isinstance(seen, Surface) else None)
            self.irregular[track.obj] = Irregular.DEFORMS

    def _own_shape(self, track: Track) -> Seen:
        obj, depsgraph = track.obj, self._stepper.depsgraph
        if isinstance(obj, bpy.types.PoseBone):
            return self.shapes.marker(obj)
        if not self.mode.one_sprite_each:
            if obj.type != "MESH" and obj in self._instancers and obj.type in MESH_LIKE:
                return None  # Blender lists its mesh among its instances.
            evaluated = obj.evaluated_get(depsgraph)
            return self._look_at(evaluated, self._may_render(obj), track in self._deforming)
        if not track.shapes or obj.type == "EMPTY":
            shape = self.shapes.of_whole(obj)
        else:
            shape = track.shapes[-1]
        return deformed(shape, obj.evaluated_get(depsgraph)) if can_deform(obj) else shape

    def _look_at(self, evaluated: Any, may_render: bool, deforms: bool) -> Seen:
        if not may_render:
            return self.shapes.of_faces(evaluated)
        if cards := self.shapes.of_cards(evaluated, deforms):
            return cards
        if evaluated.type == "MESH" and not evaluated.data.polygons:
            return self.shapes.of_faces(evaluated)
        return self._surfaces.of(evaluated)

    def _record_instances(self, tick: int) -> None:
        makers = self._instancers.union(filter(makes_instances, self._changing))
        looked_at: dict[object, Seen] = {}
        noted, followed = set(), set(self._changing)
        instance: Any
        for instance in self._stepper.depsgraph.object_instances if makers else ():
            if not instance.is_instance or (maker := instance.parent.original) not in makers:
                continue
            shown = instance.object
            if shown.type == "LIGHT":
                self.lamp_makers.add(maker)
            # A curve's mesh is an instance of its own.
            if not (shown.type == "MESH" or shown.type in FACELESS or is_image_empty(shown)):
                continue
            if shown.hide_render and maker.instance_type == "COLLECTION":
                continue
            matrix = np.array(instance.matrix_world, np.float32).tobytes("F")
            if maker in followed and shown.type != "EMPTY":
                self.extents.note_instance(maker, shown, matrix)
                if (key := (maker, shown.data.as_pointer())) not in noted:
                    noted.add(key)
                    self._note_for_renders(maker, shown)
            if maker in self._instancers and maker not in self.irregular:
                try:
                    self._record_instance(instance, maker, matrix, tick, looked_at)
                except TooManySprites:
                    if not self._may_render(maker):
                        raise
                    self.irregular[maker] = Irregular.CROWDED
                    self.instances = {k: t for k, t in self.instances.items() if t.obj != maker}
        for maker in self._inputs.finish_tick():
            self.irregular[maker] = Irregular.UNREADABLE

    def _record_instance(
        self, instance: Any, maker: Any, matrix: bytes, tick: int, looked_at: dict[object, Seen]
    ) -> None:
        shown = instance.object
        copied = shown.original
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
        track.matrices += matrix
        if isinstance(seen, Surface):
            self._inputs.note(instance, seen, track.inputs)

    def _watch_settings(self, owner: SpriteOwner) -> None:
        prefix = f"{owner.path_from_id()}." if isinstance(owner, bpy.types.PoseBone) else ""
        paths = animated_paths(owner.id_data)
        for name in ("blend", "priority"):
            if f"{prefix}xyangle.{name}" in paths and (owner, name) not in self._settings:
                self._settings[owner, name] = self._watches.add(
                    partial(_setting, owner, name), owner
                )


def _setting(owner: SpriteOwner, name: str) -> int:
    value = getattr(sprite_settings(owner), name)
    return BLEND_NAMES.index(value) if name == "blend" else int(value)


def deformed(shape: Shape, evaluated: Any) -> Shape:
    """Returns a flat mesh where its modifiers have moved it, if they have kept its vertices."""
    if shape.layout.is_marker or evaluated.type != "MESH":
        return shape
    if len(evaluated.data.vertices) != len(evaluated.original.data.vertices):
        return shape
    return Shape(shape.layout, read_positions(evaluated.data)[shape.layout.vertices])


def motion_of(obj: ObjectOrBone, transforms: Transforms, frames: Floats) -> Motion:
    with np.errstate(all="ignore"):
        matrix = transforms.matrix(obj)
        require_finite(obj.name, matrix, frames)
        return Motion(matrix, transforms.signs(obj), lambda: transforms.rotation(obj))


def motion_of_instance(track: Track, transforms: Transforms, frames: Floats) -> Motion:
    """Returns its motion on the ticks where it exists. An instance has a matrix and no channels."""
    matrix = transforms.in_game(
        columns(np.frombuffer(track.matrices, np.float32).reshape(-1, 16).T), track.ticks
    )
    require_finite(track.obj.name, matrix, frames[track.ticks])
    signs = mirror_signs(matrix[:3], np.ones((3, 1), np.float32))
    still = np.broadcast_to(np.eye(3, dtype=np.float32)[..., None], matrix[:3].shape)
    return Motion(matrix, signs, lambda: true_rotation(matrix[:3] * signs[:, None], still))

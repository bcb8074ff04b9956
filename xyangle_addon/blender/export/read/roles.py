"""Which of the chosen objects are drawn, and which only move, emit, hide or light the others."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np

from ....messages import Message
from ...common.animation import animated_paths
from ..game_view import GameView, transformed
from ..mode import Mode
from .dependencies import repeats_children
from .extents import Extent, is_only_mesh
from .materials.reader import MaterialInfo
from .recording import Recording, Track
from .scenery import is_flat, is_scenery
from .shapes import is_image_empty
from .source import ObjectOrBone, Source, has_anim, makes_instances, object_of, shows_own_sprite
from .surfaces import FACELESS, MESH_LIKE
from .visibility import Visibility

_NEVER_DRAWN = {"ARMATURE", "CAMERA", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}

_DISABLED = Message("they are disabled in renders")
_BLANK_EMITTER = Message("they emit others, and have no material of their own")
_NEEDS_PICTURES = Message("they need pictures, which Export to Character and Export to Folder make")
_SCENERY = Message(
    "they are scenery, which the stage replaces. To draw one, set its Form to Frames"
)

Reasons = dict[ObjectOrBone, Message | None]


class Roles:
    def __init__(self, source: Source, mode: Mode, visibility: Visibility, view: GameView) -> None:
        self._source, self._mode, self._visibility, self._view = source, mode, visibility, view
        self.left_out: Reasons = {}
        self.unseen: Reasons = {}
        """Those whose own faces only say where their instances go."""
        self.markers: Reasons = {}
        """Each is one Explod with its angles, and has no picture."""
        self.holdouts: list[bpy.types.Object] = []
        self.lighting: list[bpy.types.Object] = []
        """The camera does not see these, but their light and shadows fall on the others."""
        self.drawn: dict[ObjectOrBone, list[Track]] = {}
        self._copies_some = any(map(makes_instances, source.objects))
        moving = _moving_others(source.objects)
        for obj in source.objects:
            if isinstance(obj, bpy.types.Object):
                self._judge_at_first_sight(obj, obj in moving)
        if mode is Mode.ANGLES or len(self.left_out) == len(source.objects):
            self.left_out = {}
        self.recorded = [obj for obj in source.objects if obj not in self.left_out]

    def may_be_rendered(self, obj: ObjectOrBone) -> bool:
        is_object = isinstance(obj, bpy.types.Object) and not is_image_empty(obj)
        return self._mode is Mode.PICTURES and is_object and not shows_own_sprite(obj)

    def _judge_at_first_sight(self, obj: bpy.types.Object, moves_others: bool) -> None:
        paints, source = self._mode is Mode.PICTURES, self._source
        has_looks = obj.type in MESH_LIKE or obj.type in FACELESS
        is_sprite = has_anim(obj) or obj.type == "MESH" or is_image_empty(obj)
        is_picked = not (source.from_collection or moves_others)
        if repeats_children(obj.parent) and obj.parent in source.objects:
            self.left_out[obj] = None
        elif self._visibility.is_disabled(obj) and (
            source.from_collection or (paints and _is_prototype(obj))
        ):
            self.left_out[obj] = None if obj.type in _NEVER_DRAWN else _DISABLED
        elif (obj.type in _NEVER_DRAWN and not is_sprite) or (
            paints and self._copies_some and self._is_parked(obj) and _is_prototype(obj)
        ):
            self.left_out[obj] = None
        elif not (is_sprite or is_picked or makes_instances(obj) or (has_looks and paints)):
            self.left_out[obj] = _NEEDS_PICTURES if has_looks and not moves_others else None
        elif _only_carries(obj) and not self._mode.one_sprite_each:
            systems = {each.settings.render_type for each in obj.particle_systems}
            if systems & {"OBJECT", "COLLECTION"} or repeats_children(obj):
                if not obj.show_instancer_for_render:
                    self.unseen[obj] = None
                elif not any(slot.material for slot in obj.material_slots):
                    self.unseen[obj] = _BLANK_EMITTER

    def _is_parked(self, obj: Any) -> bool:
        """Says whether it stays off the screen, where a player near a corner would bring it in.

        A metaball never does, as its copies are a part of its own surface.
        """
        if obj.type == "META" or obj.parent or "location" in animated_paths(obj):
            return False
        view = self._view
        matrix = view.from_scene @ np.array(obj.matrix_world)
        seen = view.project(transformed(np.array(obj.bound_box), matrix))
        low, high = view.screen_box
        return bool(((seen.max(axis=0) < low) | (seen.min(axis=0) > high)).any())

    def settle(self, recording: Recording) -> None:
        """Gives each recorded object its role, now that its faces and instances are known."""
        self.drawn = {obj: [track] for obj, track in recording.tracks.items()}
        for track in recording.instances.values():
            self.drawn[track.obj].append(track)
        if self._mode.one_sprite_each:
            return
        for obj, tracks in self.drawn.items():
            judge = self._judge_rendered if self.may_be_rendered(obj) else self._judge_sprites
            judge(obj, tracks, recording)
        others = {*self.left_out, *self.markers, *self.holdouts, *self.lighting}
        shows_some = self.drawn.keys() - others or any(map(has_anim, self.drawn))
        for obj in list(self.markers):
            if shows_some and self._mode is Mode.PICTURES and not shows_own_sprite(obj):
                self.left_out[obj] = None  # It would need a picture.
                del self.markers[obj]
            else:
                self.drawn[obj][0].shapes = [recording.shapes.marker(obj)]
        for obj in others - self.markers.keys():
            self.drawn.pop(obj, None)

    def leave_scenery_out(self, recording: Recording) -> None:
        """Lets floors, walls and panels of light only light the effect, as they hide the fight."""
        width, objects = (
            self._view.options.screen.local_width,
            filter(self.may_be_rendered, self.drawn),
        )
        extents: dict[Any, Extent] = {obj: recording.extents[obj] for obj in objects}
        found = [t for t, its in extents.items() if is_scenery(t, its, recording.materials[t])]
        rest = [its for obj, its in extents.items() if obj not in found and its.present.any()]
        # The walls of a tunnel belong to an effect that is always wider than the screen.
        is_small = all(np.ptp(extent.on_screen[..., 0], axis=1).min() < width for extent in rest)
        for obj in found if rest else ():
            if is_small or is_flat(extents[obj].tips[0]):
                self.left_out[obj] = _SCENERY
                self.lighting.append(obj)
                del self.drawn[obj]

    def _judge_sprites(self, obj: Any, tracks: list[Track], _recording: Recording) -> None:
        own, *copies = tracks
        has_faces = bool(materials_of(tracks))
        if copies and _only_carries(obj) and not any(map(_is_pictured, materials_of([own]))):
            own.shapes = []
        is_partial = any(shape.layout.left_out for shape in own.shapes)
        if is_partial or not (has_faces or makes_instances(obj)):
            is_solid = is_partial or getattr(obj, "type", "MESH") in MESH_LIKE - {"MESH"}
            self.markers[obj] = _NEEDS_PICTURES if is_solid and not has_anim(obj) else None

    def _judge_rendered(self, obj: Any, tracks: list[Track], recording: Recording) -> None:
        materials, visibility = materials_of(tracks), self._visibility
        is_irregular = obj in recording.irregular or not is_only_mesh(obj)
        is_blank = not any(info.material or info.image for info in materials)
        is_generated = is_irregular or is_blank or any(track.surface for track in tracks)
        if not (materials or is_irregular):
            if obj in recording.lamp_makers:
                self.lighting.append(obj)
            elif makes_instances(obj):
                self.left_out[obj] = None
            else:
                self.markers[obj] = None
        elif is_generated and visibility.is_disabled(obj):
            self.left_out[obj] = _DISABLED
        elif is_generated and visibility.only_lights(obj):
            self.lighting.append(obj)
        elif visibility.is_holdout(obj, recording.materials[obj]):
            if visibility.is_disabled(obj):
                self.left_out[obj] = None
            else:
                self.holdouts.append(obj)


def materials_of(tracks: Iterable[Track]) -> dict[MaterialInfo, None]:
    """Returns the materials of the faces that these tracks have."""
    shapes = (shape for track in tracks for shape in track.shapes)
    layouts = {shape.layout: None for shape in shapes if not shape.layout.is_marker}
    surfaces = {track.surface: None for track in tracks if track.surface}
    of_patches = (patch.info for layout in layouts for patch, _ in layout.patches.values())
    of_facets = (facet.info for surface in surfaces for facet in surface.facets)
    return dict.fromkeys([*of_patches, *of_facets])


def _is_pictured(info: MaterialInfo) -> bool:
    return bool(info.image or (info.material and has_anim(info.material)))


def _is_prototype(obj: bpy.types.Object) -> bool:
    """Says whether particles or geometry nodes use it, or a collection that it is in."""
    users = bpy.data.user_map(subset=[obj, *obj.users_collection]).values()
    kinds = bpy.types.NodeTree | bpy.types.ParticleSettings
    return any(isinstance(user, kinds) for its_users in users for user in its_users)


def _only_carries(obj: ObjectOrBone) -> bool:
    """Says whether its faces only place instances. The faces of geometry nodes are meant."""
    return bool(object_of(obj).particle_systems) or object_of(obj).instance_type != "NONE"


def _moving_others(objects: Sequence[ObjectOrBone]) -> set[object]:
    found: set[object] = set()
    for obj in objects:
        found.add(obj.parent)
        found.update(getattr(constraint, "target", None) for constraint in obj.constraints)
        found.update(getattr(each, "object", None) for each in getattr(obj, "modifiers", ()))
        if getattr(getattr(obj, "field", None), "type", "NONE") != "NONE":
            found.add(obj)
    return found

"""Renders some of the author's own objects, and knows when that would give the same picture."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....geometry.frames import points_to_screen
from ....hashing import digest
from ....progress import TooSlow
from ..game_view import CameraView
from ..read.dependencies import has_frame_handlers, repeats_children
from ..read.extents import all_known
from .cache import Arrays
from .studio import Flag, Studio
from .style import RenderStyle, style_for

_INDIRECT_RAYS = ("visible_diffuse", "visible_glossy", "visible_shadow")


class Moment(NamedTuple):
    frame: float
    ticks: list[int]
    """The tick that has this frame, or the two round it."""
    anchors: Floats
    """On each of those, the point from which the picture is measured."""
    anchor: Floats
    """That point on the frame itself."""


class State(NamedTuple):
    """All that decides how a shot looks at a moment, apart from what never changes."""

    digest: str
    offsets: Floats
    """(n, 3): the eye and the lamps, from the anchor."""


class Shot:
    def __init__(self, studio: Studio, objects: Sequence[Any], masks: Sequence[Any] = ()) -> None:
        """The `masks` hide what is behind them. The effect's other objects only light them."""
        reading = self._reading = studio.reading
        self._studio, recording, conditions = studio, reading.recording, reading.conditions
        self.materials = [info for obj in objects for info in recording.materials[obj]]
        self.style = style_for(reading, self.materials)
        self.is_lit = reading.has_light and any(info.lit for info in self.materials)
        # An instance is as hidden from the camera as what it copies.
        own = {*objects, *masks, *(one for obj in objects for one in recording.extents[obj].copied)}
        self.bystanders = [obj for obj in reading.in_renders if self.is_lit and obj not in own]
        self._objects = [*objects, *masks, *self.bystanders]
        self._shown = [part for obj in self._objects for part in _with_parts(obj)]
        unseen = list(self.bystanders)
        if any(obj.particle_systems for obj in self._objects):  # Force fields bend hair.
            unseen += [field for field in conditions.force_fields if field not in self._shown]
        self._shown += unseen
        # The studio has none of the author's collections, which may be what gave them their role.
        self._flags: list[Flag] = [(obj, "visible_camera", False) for obj in unseen]
        self._flags += [(obj, "is_holdout", True) for obj in masks]
        carriers = (obj for obj in self._objects if obj in reading.roles.unseen)
        self._flags += [(obj, "show_instancer_for_render", False) for obj in carriers]
        if self.style.own_colours:
            self._flags += [(obj, ray, False) for obj in objects for ray in _INDIRECT_RAYS]

        self._extents = [recording.extents[obj] for obj in self._objects]
        originals = [*self._objects, *(one for extent in self._extents for one in extent.copied)]
        materials = [info for obj in self._objects for info in recording.materials[obj]]
        fingerprint = studio.fingerprint(*originals, *(info.material for info in materials))
        kinds = fingerprint.node_kinds | studio.of_scene.node_kinds
        self.is_only_meshes = all_known(self._extents)
        reads_more = "ShaderNodeAttribute" in kinds and any(
            obj.vertex_groups or extent.copied
            for obj, extent in zip(self._objects, self._extents, strict=True)
        )
        is_covered = self.is_only_meshes and not (
            (reads_more or "ShaderNodeParticleInfo" in kinds)
            or (conditions.changes_neighbours or recording.lamp_makers or has_frame_handlers())
            or reading.view.guide
        )
        is_covered &= bool(fingerprint.digest and studio.of_scene.digest)
        self._digest = fingerprint.digest if is_covered else None
        self._roles = [(self._shown.index(obj), flag) for obj, flag, _ in self._flags]
        self._reads_time = any("Time" in kind for kind in kinds) or conditions.plays_images
        self._reads_time |= not is_covered or any(info.plays_images for info in materials)
        self._reads_place = any(info.attributes or not info.ignores_location for info in materials)
        self._keyed = [*conditions.keyed, *(row for info in materials for row in info.keyed)]
        self._keyed += [row for obj in originals for row in recording.keyed.get(obj, ())]

    def state(self, moment: Moment, is_fixed: bool = False) -> State:
        """With `is_fixed`, the picture is another wherever the objects are moved."""
        reading, (frame, ticks, anchors, anchor) = self._reading, moment
        places = np.array([extent.matrix[ticks, 3] for extent in self._extents])
        is_fixed |= self._reads_place
        parts: list[object] = [self._reads_time and frame, is_fixed and anchor.round(2).tolist()]
        parts += [[extent.states[tick] for tick in ticks] for extent in self._extents]
        parts += [(places - anchors).round(2) + 0.0, np.array([row[ticks] for row in self._keyed])]
        offsets = [reading.view.eye - anchor]
        for lamp in reading.conditions.lamps if self.is_lit else ():
            matrix = reading.recording.transforms.matrix(lamp)[..., ticks]
            parts.append(matrix[:3].round(4) + 0.0)
            if lamp.data.type != "SUN":
                place = points_to_screen(matrix[3].mean(axis=1)) * reading.view.pixels_per_unit
                offsets.append(place - anchor)
        return State(digest(parts), np.array(offsets))

    def cached(self, state: State, detail: Sequence[object], make: Callable[[], Arrays]) -> Arrays:
        """`detail` is all else that decides what `make` returns."""
        view = self._reading.view
        key = (self._digest, self._roles, state.digest, view.focal_length, repr(detail))
        to_scene = view.to_scene if self._reads_place else view.to_scene[:3, :3]
        return self._studio.cached((*key, to_scene), make, state.offsets)

    def render(self, view: CameraView, frame: float, style: RenderStyle) -> Floats:
        if self._reading.source.hurried and style.own_engine:
            raise TooSlow
        # With persistent data, Cycles misplaces points and particles after the first picture.
        is_steady = self.is_only_meshes and not any(extent.copied for extent in self._extents)
        self._studio.show(self._shown, style, self._flags, keeps_data=is_steady)
        return self._studio.shoot(view, frame)


def _with_parts(obj: Any) -> list[Any]:
    """Returns the object, and the others that it needs in the scene with it."""
    if obj.type == "META":
        family = obj.name.partition(".")[0]
        balls = (other for other in bpy.data.objects if other.type == "META" and other.users_scene)
        kin = [other for other in balls if other.name.partition(".")[0] == family]
        emitters = (
            other
            for other in bpy.data.objects
            if any(each.settings.instance_object in kin for each in other.particle_systems)
        )
        return [*kin, *emitters]
    return [obj, *(obj.children if repeats_children(obj) else ())]

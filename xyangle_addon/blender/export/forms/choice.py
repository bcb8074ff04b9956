"""The one place that decides how each object is drawn, and why."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import bpy
import numpy as np

from ....effect.cutting import cut_where_crossing
from ....effect.ordering.order import crossings
from ....export.options import Options
from ....geometry.arrays import Floats, components
from ....messages import Message
from ...settings import sprite_settings
from ..live.drafts import UnpaintedSprite
from ..live.sources import ImagePicture
from ..mode import Mode
from ..obstacles import Obstacle
from ..read.dependencies import repeats_children
from ..read.materials.looks import MaterialInfo
from ..read.recording import Recording, Track
from ..read.shapes import is_image_empty
from ..read.source import (
    ObjectOrBone,
    Source,
    has_anim,
    makes_instances,
    object_of,
    shows_own_sprite,
)
from ..read.surfaces import FACELESS, MESH_LIKE
from ..render.game_view import GameView
from ..render.setting import RenderConditions
from .extents import Extent
from .hindrances import AUTOMATIC_EXPLODS, looks_of, obstacle_of_looks
from .roles import is_parked, is_prototype, moving_others, only_carries
from .visibility import Visibility

_NEVER_DRAWN = {"ARMATURE", "CAMERA", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
_VISIBLE_FAULT = 0.5
"""Pixels of shear, or of crossing."""
_MOST_GROUPS = 8
"""Each costs a render on every tick. More are rendered as one."""

_DISABLED = Message("they are disabled in renders")
_BLANK_EMITTER = Message("they emit others, and have no material of their own")
_NEEDS_PICTURES = Message("they need pictures, which Export to Character and Export to Folder make")


class Form(Enum):
    LIVE = auto()
    FRAMES = auto()
    MARKER = auto()
    """One Explod with its angles, and no picture."""
    NOTHING = auto()


@dataclass(frozen=True)
class Verdict:
    form: Form
    reason: Message | None = None
    """Why it is not Live. For one that is Live all the same, why it should not be."""


Drafts = Mapping[ObjectOrBone, Sequence[UnpaintedSprite]]


class Choice:
    """Its steps come in the order of an export, and each may turn Live objects into Frames."""

    def __init__(
        self, source: Source, options: Options, mode: Mode, visibility: Visibility
    ) -> None:
        self._source, self._options, self._mode = source, options, mode
        self._visibility = visibility
        self.masks: list[bpy.types.Object] = []
        self.lighting: list[bpy.types.Object] = []
        """Neither is drawn, but both take part in the renders of others."""
        self.verdicts: dict[ObjectOrBone, Verdict] = {}
        self.unseen: dict[ObjectOrBone, Message | None] = {}
        """Those whose own faces only say where their instances go."""
        self._view = GameView(options, source.pixels_per_unit)
        self._copies_some = any(map(makes_instances, source.things))
        moving = moving_others(source.things)
        for thing in source.things:
            self.verdicts[thing] = self._at_first_sight(thing, thing in moving)
        if mode is Mode.ANGLES or not self.having(Form.LIVE):
            self.verdicts = dict.fromkeys(source.things, Verdict(Form.LIVE))

    def having(self, *forms: Form) -> list[Any]:
        return [thing for thing, verdict in self.verdicts.items() if verdict.form in forms]

    def in_renders(self) -> list[bpy.types.Object]:
        """All that a render of the whole effect would have."""
        drawn = filter(self.may_be_frames, self.having(Form.LIVE, Form.FRAMES))
        return [*drawn, *self.lighting, *self.masks]

    def may_be_frames(self, thing: ObjectOrBone) -> bool:
        is_object = isinstance(thing, bpy.types.Object) and not is_image_empty(thing)
        return self._mode is Mode.PICTURES and is_object and not shows_own_sprite(thing)

    def _at_first_sight(self, thing: ObjectOrBone, moves_others: bool) -> Verdict:
        if isinstance(thing, bpy.types.PoseBone):
            return Verdict(Form.LIVE)
        if repeats_children(thing.parent) and thing.parent in self._source.things:
            return Verdict(Form.NOTHING)
        paints = self._mode is Mode.PICTURES
        if self._visibility.is_disabled(thing) and (
            self._source.from_collection or (paints and is_prototype(thing))
        ):
            return Verdict(Form.NOTHING, None if thing.type in _NEVER_DRAWN else _DISABLED)
        if paints and self._copies_some and is_parked(thing, self._view) and is_prototype(thing):
            return Verdict(Form.NOTHING)
        self._note_if_unseen(thing)
        has_looks = thing.type in MESH_LIKE or thing.type in FACELESS
        if has_anim(thing) or thing.type == "MESH" or is_image_empty(thing):
            return Verdict(Form.LIVE)
        if thing.type in _NEVER_DRAWN:
            return Verdict(Form.NOTHING)
        picked = not (self._source.from_collection or moves_others)
        if picked or makes_instances(thing) or (has_looks and paints):
            return Verdict(Form.LIVE)
        return Verdict(Form.NOTHING, _NEEDS_PICTURES if has_looks and not moves_others else None)

    def _note_if_unseen(self, thing: bpy.types.Object) -> None:
        copies = any(
            each.settings.render_type in {"OBJECT", "COLLECTION"} for each in thing.particle_systems
        )
        if self._mode.one_sprite_each or not (copies or thing.instance_type in {"VERTS", "FACES"}):
            return
        if not thing.show_instancer_for_render:
            self.unseen[thing] = None
        elif not any(slot.material for slot in thing.material_slots):
            self.unseen[thing] = _BLANK_EMITTER

    def after_recording(
        self, recording: Recording, setting: RenderConditions
    ) -> dict[ObjectOrBone, list[Track]]:
        """Gives the tracks of each object that is still to have sprites made of them."""
        tracks = {thing: [track] for thing, track in recording.tracks.items()}
        for track in recording.instances.values():
            tracks[track.thing].append(track)
        if self._mode.one_sprite_each:
            return tracks
        for thing, its in tracks.items():
            self.verdicts[thing] = self._of_tracks(thing, its, recording, setting)
        drawn = self.having(Form.LIVE, Form.FRAMES) or any(map(has_anim, tracks))
        for thing in self.having(Form.MARKER):
            if drawn and self._mode is Mode.PICTURES and not shows_own_sprite(thing):
                self.verdicts[thing] = Verdict(Form.NOTHING)  # It would need a picture.
            else:
                tracks[thing][0].shapes = [recording.shapes.marker(thing)]
        return {thing: tracks[thing] for thing in self.having(Form.LIVE, Form.MARKER)}

    def _of_tracks(
        self,
        thing: ObjectOrBone,
        tracks: list[Track],
        recording: Recording,
        setting: RenderConditions,
    ) -> Verdict:
        own, *copies = tracks
        looks = looks_of(tracks)
        if not self.may_be_frames(thing):
            if copies and only_carries(thing) and not any(map(_is_pictured, looks_of([own]))):
                own.shapes = []
            left_out = any(shape.layout.left_out for shape in own.shapes)
            if not left_out and (looks or makes_instances(thing)):
                return Verdict(Form.LIVE)
            solid = left_out or getattr(thing, "type", "MESH") in MESH_LIKE - {"MESH"}
            return Verdict(Form.MARKER, _NEEDS_PICTURES if solid and not has_anim(thing) else None)

        assert isinstance(thing, bpy.types.Object)
        obstacle = recording.obstacles.get(thing)
        if any(each.settings.render_type == "PATH" for each in thing.particle_systems):
            obstacle = Obstacle.NO_FACES
        if not (looks or obstacle):
            self.lighting += [thing] * (thing in recording.lamp_makers)
            return Verdict(Form.NOTHING if makes_instances(thing) else Form.MARKER)
        blank = not any(look.material or look.image for look in looks)
        generated = obstacle or blank or any(track.surface for track in tracks)
        if generated and self._visibility.is_disabled(thing):
            return Verdict(Form.NOTHING, _DISABLED)
        if generated and self._visibility.only_lights(thing):
            self.lighting.append(thing)
            return Verdict(Form.NOTHING)
        if self._visibility.is_mask(thing, looks):
            self.masks += [thing] * (not self._visibility.is_disabled(thing))
            return Verdict(Form.NOTHING)
        asked = sprite_settings(thing).form
        if asked == "FRAMES":
            return Verdict(Form.FRAMES, Obstacle.ASKED.value)
        obstacle = obstacle or obstacle_of_looks(tracks, looks, setting)
        if obstacle is None:
            return Verdict(Form.LIVE)
        possible = looks and recording.obstacles.get(thing) in (None, Obstacle.DEFORMS)
        return Verdict(Form.LIVE if asked == "LIVE" and possible else Form.FRAMES, obstacle.value)

    def after_placing(self, drafts: Drafts, shear: Mapping[ObjectOrBone, Floats]) -> None:
        sheared = [thing for thing, error in shear.items() if error.max() > _VISIBLE_FAULT]
        self.render_instead(sheared, Obstacle.SHEARED)
        self._keep_to_budget(drafts)
        live = self._live(drafts)
        if all(map(_is_image, live)):
            return
        spared = [draft.sprite.art.anim is not None for draft in live]
        pieces = cut_where_crossing([draft.sprite for draft in live], spared)
        owners = [draft for draft, its in zip(live, pieces, strict=True) for _ in its]
        found = crossings([piece for its in pieces for piece in its], self._options.eye)
        pairs = [
            (owners[i], owners[j]) for (i, j), depth in found.items() if depth > _VISIBLE_FAULT
        ]
        tangled = [d.track.thing for pair in pairs if not all(map(_is_image, pair)) for d in pair]
        self.render_instead(tangled, Obstacle.TANGLED)

    def _keep_to_budget(self, drafts: Drafts) -> None:
        """The objects with the most Explods go first, and those that are only images last."""
        if not any(map(self.is_automatic, drafts)):
            return
        counts = {
            thing: np.sum([draft.sprite.visible for draft in drafts[thing]], axis=0)
            for thing in self.having(Form.LIVE, Form.MARKER)
            if drafts.get(thing)
        }
        total = np.sum(list(counts.values()), axis=0)
        images = {thing for thing in counts if all(map(_is_image, drafts[thing]))}
        for thing in sorted(counts, key=lambda thing: (thing in images, -counts[thing].max())):
            limit = self._options.explod_budget
            limit = limit if thing in images else min(limit, AUTOMATIC_EXPLODS)
            limit -= 2 * bool(self.having(Form.FRAMES))
            if (total[counts[thing] > 0] > limit).any() and self.render_instead(
                [thing], Obstacle.BUDGET
            ):
                total -= counts[thing]

    def groups(
        self, drafts: Drafts, extents: Mapping[Any, Extent], as_one: bool
    ) -> list[list[Any]]:
        """Which Frames are rendered together, after taking in the Live that a mask hides or that
        pass through them."""
        for mask in self.masks:
            hidden = (thing for thing, extent in extents.items() if extents[mask].hides(extent))
            self.render_instead(hidden, Obstacle.MASKED)
        waiting = self.having(Form.FRAMES)
        while waiting:
            extent = extents[waiting.pop()]
            live = [draft for draft in self._live(drafts) if self.is_automatic(draft.track.thing)]
            through = [draft.track.thing for draft in live if extent.is_cut_by(draft.sprite)]
            waiting += self.render_instead(through, Obstacle.PASSES_THROUGH)
        things = [thing for thing in self.having(Form.FRAMES) if extents[thing].present.any()]
        if as_one or len(things) > _MOST_GROUPS**2:
            return [things] if things else []
        own = [extents[thing] for thing in things]
        pairs = [(i, j) for i in range(len(own)) for j in range(i) if own[i].meets(own[j])]
        found = defaultdict(list)
        for thing, first in zip(
            things, components(len(own), *np.reshape(pairs, (-1, 2)).astype(int).T), strict=True
        ):
            found[first].append(thing)
        return list(found.values()) if len(found) <= _MOST_GROUPS else [things]

    def render_instead(self, things: Iterable[ObjectOrBone], obstacle: Obstacle) -> list[Any]:
        """Gives those that the author has left it free to."""
        changed = [thing for thing in dict.fromkeys(things) if self.is_automatic(thing)]
        self.verdicts |= dict.fromkeys(changed, Verdict(Form.FRAMES, obstacle.value))
        return changed

    def is_automatic(self, thing: ObjectOrBone) -> bool:
        free = self.may_be_frames(thing) and sprite_settings(thing).form == "AUTO"
        # Blender would render nothing of one that is disabled.
        is_live = self.verdicts[thing].form is Form.LIVE
        return free and is_live and not self._visibility.is_disabled(object_of(thing))

    def _live(self, drafts: Drafts) -> list[UnpaintedSprite]:
        return [draft for thing in self.having(Form.LIVE) for draft in drafts.get(thing, ())]


def _is_image(draft: UnpaintedSprite) -> bool:
    return isinstance(draft.picture, ImagePicture) or draft.sprite.art.anim is not None


def _is_pictured(look: MaterialInfo) -> bool:
    return bool(look.image or (look.material and has_anim(look.material)))

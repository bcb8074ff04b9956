"""Recovered sprites as keyed planes in the scene."""

import math
from typing import Any, Final, cast

import bpy
import numpy as np

from ...export.build import PASTED_CONTROLLERS
from ...export.options import Anchor
from ...geometry.arrays import Floats
from ...geometry.euler import Angles
from ...geometry.frames import points_to_blender
from ...geometry.tracks import track_angles
from ...importing.behaviour import Behaviour
from ...importing.recording import SpriteId
from ...importing.recover import Recovered
from ...importing.sources import STAND_IN_GROUP, reach
from ...importing.tracks import Track
from ...messages import Message
from ...mugen.character import Character
from ...mugen.engine import TICKS_PER_SECOND
from ...mugen.player.content import Content
from ...preview.placeholder import placeholder
from ...progress import Steps
from ..common.faults import checkpoint
from ..common.fcurves import key_track
from ..scene.action_planes import action_plane
from ..scene.guides import GAME, find, has_animation
from ..scene.performer import keep_in_step
from ..scene.planes import OPACITY, new_plane
from ..settings import GUIDE, scene_settings, sprite_settings
from ..settings.effect import NO_MOVE
from ..settings.options import frames_per_second

_TOLERANCE = 0.015
"""How many local pixels the keys of each channel may move a corner."""
_EULER_ORDER: Final = "YZX"
"""In this order Blender's X, Z and Y are -xangle, yangle and -angle."""
_MOST_TO_PASTE = PASTED_CONTROLLERS // 3
"""The most sprites in pasted code, at a controller each to make, move and remove them."""


class Builder:
    """Adds the planes of one import to a scene, and sets the scene up to export them."""

    def __init__(
        self, scene: bpy.types.Scene, content: Content, character: Character | None
    ) -> None:
        self._scene, self._content, self._character = scene, content, character
        self._settings = scene_settings(scene)
        self._templates: dict[object, bpy.types.Object] = {}
        self.is_first = not has_animation(scene)
        """Whether the scene has no animation yet, so that the import sets its rate and range."""
        self._step = 1 if self.is_first else frames_per_second(scene) / TICKS_PER_SECOND
        self._range = scene if self._settings.use_scene_range else self._settings

    def build(
        self, name: str, found: Recovered, move: int = NO_MOVE
    ) -> Steps[bpy.types.Collection]:
        """Makes the planes in a new collection. Cancelling or failing leaves nothing behind.

        The imported state becomes the effect's `move`, unless that would upset the scene's own.
        """
        is_free = self._settings.move == NO_MOVE and not self._settings.start_time
        performs = (
            is_free and move >= 0 and bool(found.player) and (self.is_first or not found.sprites)
        )
        go_back = checkpoint(self._scene)
        # In a longer range the sprites of the last tick need a key that hides them.
        total = found.ticks + (not self.is_first)
        flat = found.is_flat
        try:
            collection = bpy.data.collections.new(name)
            sprites = [*found.sprites.items(), *(() if performs else found.player.items())]
            for index, (identity, track) in enumerate(sprites):
                plane = self._plane(identity, track, collection)
                # Exports make Explods in the order of their names, which settles ties.
                plane.name = f"{index + 1:03} {_label(identity)}"
                self._animate(plane, track, total, reach(self._content.sprites[identity.sprite]))
                if flat:
                    self._key_priority(plane, track)
                yield index / len(sprites)
        except BaseException:
            go_back()
            raise
        self._scene.collection.children.link(collection)
        self._fit_scene(collection, found, performs)
        if performs:
            self._settings.move = move
            self._settings.freeze_in_hit_pause |= not found.sprites
            keep_in_step(self._scene, afresh=True)
        return collection

    def _plane(
        self, identity: SpriteId, track: Track, collection: bpy.types.Collection
    ) -> bpy.types.Object:
        key = (identity.kind == "player", identity.anim, identity.sprite, track.blend, track.culled)
        if key in self._templates:
            copy: Any = self._templates[key].copy()
            copy.animation_data_clear()
            collection.objects.link(copy)
            return cast(bpy.types.Object, copy)
        unit, shape = self._settings.pixels_per_unit, self._content.sprites[identity.sprite]
        name = f"Anim {identity.anim}"
        if self._character is None or identity.sprite[0] == STAND_IN_GROUP:
            plane = new_plane(
                name, placeholder(shape.size), collection, unit, axis=shape.axis, anim=identity.anim
            )
        elif identity.kind == "player":
            plane = new_plane(
                name, self._character.pixels(identity.sprite), collection, unit, axis=shape.axis
            )
            plane[GUIDE] = True
        else:
            plane = action_plane(self._character, identity.anim, collection, unit)
        material = plane.active_material
        assert material is not None
        sprite_settings(material).blend = track.blend.name
        material.use_backface_culling = track.culled
        plane.rotation_mode, plane.parent = _EULER_ORDER, find(self._scene, GAME)
        self._templates[key] = plane
        return plane

    def _animate(self, plane: bpy.types.Object, track: Track, total: int, size: float) -> None:
        ticks = np.arange(track.ticks[0], track.ticks[-1] + 1)
        frames = self._range.frame_start + self._step * ticks

        def key(path: str, index: int, values: Floats, tolerance: float) -> None:
            getattr(plane, path)[index] = values[0] + 0.0  # Not -0.
            if np.ptp(values) > tolerance:
                key_track(
                    plane, path, index, frames, np.interp(ticks, track.ticks, values), tolerance
                )

        unit = self._settings.pixels_per_unit
        xangle, yangle, angle = np.radians(track_angles(track.rotation, Angles.XYZ)).T
        radius = size * max(1e-3, float(np.abs(track.scale).max()))
        for index, values in enumerate(points_to_blender(track.position / unit).T):
            key("location", index, values, _TOLERANCE / unit)
        for index, values in enumerate((-xangle, -angle, yangle)):
            key("rotation_euler", index, values, _TOLERANCE / radius)
        for index, values in zip((0, 2), track.scale.T, strict=True):
            key("scale", index, values, _TOLERANCE / size)
        key(*OPACITY, track.opacity, 0.002)

        hidden = np.ones(total)
        hidden[track.ticks.astype(int)] = 0
        for path in ("hide_viewport", "hide_render"):
            setattr(plane, path, bool(hidden[0]))
            self._key_steps(plane, path, np.arange(total, dtype=float), hidden)

    def _key_priority(self, plane: bpy.types.Object, track: Track) -> None:
        settings, priority = sprite_settings(plane), track.priority
        settings.use_priority, settings.priority = True, int(priority[0])
        self._key_steps(plane, "xyangle.priority", track.ticks, priority)

    def _key_steps(self, plane: bpy.types.Object, path: str, ticks: Floats, values: Floats) -> None:
        # Between whole frames, rounding must not put a tick just before its own key.
        early = 0 if self._step == 1 else 0.5
        if np.ptp(values):
            frames = self._range.frame_start + self._step * (ticks - early)
            key_track(plane, path, -1, frames, values, None)

    def _fit_scene(
        self, collection: bpy.types.Collection, found: Recovered, performs: bool
    ) -> None:
        last = self._range.frame_start + math.ceil(self._step * (found.ticks - 1))
        self._range.frame_end = last if self.is_first else max(last, self._range.frame_end)
        if self.is_first:
            self._scene.render.fps, self._scene.render.fps_base = TICKS_PER_SECOND, 1
        if self.is_first and found.sprites:
            self._settings.loop = found.loops
            self._settings.self_contained |= len(found.sprites) > _MOST_TO_PASTE
            self._set_behaviour(found.behaviour, found.loops)
            self._set_anchor(found, performs)
            # Sprites that are hidden on this frame cannot be selected.
            self._settings.source, self._settings.collection = "COLLECTION", collection

    def _set_behaviour(self, behaviour: Behaviour, loops: bool) -> None:
        settings = self._settings
        settings.freeze_in_pause = behaviour.freeze_in_pause
        settings.freeze_in_super_pause = behaviour.freeze_in_super_pause
        settings.freeze_in_hit_pause = behaviour.freeze_in_hit_pause
        settings.ending = "AUTO" if behaviour.ends_when_hit or loops else "NEVER"
        # Pasted controllers are bound to the player, and stop when the state does.
        freezes = behaviour.freeze_in_pause and behaviour.freeze_in_super_pause
        settings.self_contained |= behaviour.stays_behind or behaviour.outlives_state or not freezes

    def _set_anchor(self, found: Recovered, performs: bool) -> None:
        anchor = found.anchor
        if anchor is Anchor.PLAYER and found.behaviour.stays_behind and not performs:
            anchor = Anchor.STAGE  # His way is in the sprites' keys, and nothing takes it out.
        self._settings.anchor = anchor.name
        self._settings.self_contained |= anchor is not Anchor.PLAYER

    def kept_settings(self, found: Recovered) -> list[Message]:
        """Returns a note if the scene keeps settings for its own animation that the code lacks."""
        settings, behaviour = self._settings, found.behaviour
        placed_alike = {Anchor[settings.anchor], found.anchor} <= {Anchor.PLAYER, Anchor.STAGE}
        agree = (
            settings.freeze_in_pause == behaviour.freeze_in_pause
            and settings.freeze_in_super_pause == behaviour.freeze_in_super_pause
            and (placed_alike or settings.anchor == found.anchor.name)
            and not (settings.follow and behaviour.stays_behind and settings.move == NO_MOVE)
        )
        note = Message(
            "The code pauses or follows the player differently from this scene's effect, "
            "whose settings were kept. Import into an empty scene to get the code's."
        )
        return [] if agree else [note]


def _label(identity: SpriteId) -> str:
    if identity.kind == "player":
        return "Player {},{}".format(*identity.sprite)
    return f"Anim {identity.anim}" + (f" ID {identity.id}" if identity.id > 0 else "")

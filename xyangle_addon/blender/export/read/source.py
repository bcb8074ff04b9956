"""What to sample, and when."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy as np

from ....effect.encoding.storage import SpriteFormat
from ....effect.model import MAX_TICKS
from ....geometry.arrays import Floats
from ....messages import UserError
from ....mugen.engine import TICKS_PER_SECOND
from ...common.animation import animated_paths
from ...settings import sprite_settings
from ...settings.sprite import NO_ANIM

ObjectOrBone = bpy.types.Object | bpy.types.PoseBone

_STILL_MODIFIERS = {"ARRAY", "BEVEL", "MIRROR", "SCREW", "SOLIDIFY", "SUBSURF", "TRIANGULATE"}
"""Their result depends on nothing but their settings and the objects that those name."""
_SAME_FRAME = 1e-4
"""Blender keeps the frame rate in single precision, so a tick can just miss a whole frame."""


@dataclass(frozen=True)
class Source:
    objects: tuple[ObjectOrBone, ...]
    from_collection: bool
    """A collection also holds rigs and spares, which nobody picked one by one."""
    first_frame: int
    last_frame: int
    frames_per_second: float
    pixels_per_unit: float
    character: Path | None = None
    """The DEF that knows the size and axis of sprites that have only an anim number."""
    replaced: frozenset[int] | None = None
    """For an install: the actions that it put in that character before. Sprites then refer to an
    action only if the character really has it."""
    placement: Floats = field(default_factory=lambda: np.eye(4))
    """(4, 4): where the game lies in the scene."""
    sprite_format: SpriteFormat = SpriteFormat.ANY
    """What the SFF that the pictures are for can hold."""
    uses_cache: bool = True
    hurried: bool = False
    """Raise TooSlow rather than render the scene."""

    def tick_frames(self, loop: bool) -> Floats:
        """Returns the frame of each tick.

        Played once, the last tick shows the last frame. A loop lasts as many frames as the range
        has, stretched by less than half a tick so that it comes round evenly.
        """
        first, last = self.first_frame, self.last_frame
        if last < first:
            raise UserError(
                "The range is empty: it starts at frame {first} and ends at {last}. "
                "Make it end later.",
                first=first,
                last=last,
            )
        step = self.frames_per_second / TICKS_PER_SECOND
        if loop:
            ticks = max(1, round((last - first + 1) / step))
            step = (last - first + 1) / ticks
        else:
            ticks = math.ceil((last - first) / step - 0.01) + 1
        if ticks > MAX_TICKS:
            raise UserError(
                "Frames {first} to {last} are {ticks} ticks, and the limit is {limit}. "
                "Shorten the range.",
                first=first,
                last=last,
                ticks=ticks,
                limit=MAX_TICKS,
            )
        frames = first + step * np.arange(ticks)
        if not loop:
            frames[-1] = last
        whole = np.round(frames)
        return np.where(abs(frames - whole) < _SAME_FRAME, whole, frames)


def object_of(obj: ObjectOrBone) -> bpy.types.Object:
    """Returns the object itself, or a bone's armature."""
    owner = obj.id_data
    assert isinstance(owner, bpy.types.Object)
    return owner


def has_anim(owner: ObjectOrBone | bpy.types.Material) -> bool:
    return bool(sprite_settings(owner).anim != NO_ANIM)


def shows_own_sprite(obj: ObjectOrBone) -> bool:
    """Says whether the author has said which sprite it shows, so that its looks do not matter."""
    materials = [slot.material for slot in getattr(obj, "material_slots", ()) if slot.material]
    owners = (obj, *materials)
    return any(has_anim(owner) or sprite_settings(owner).use_size for owner in owners)


def makes_instances(obj: ObjectOrBone) -> bool:
    return isinstance(obj, bpy.types.Object) and (
        obj.instance_type != "NONE"
        or any(modifier.type in {"NODES", "PARTICLE_SYSTEM"} for modifier in obj.modifiers)
    )


def can_deform(obj: ObjectOrBone) -> bool:
    """Says whether its own corners may move, or its faces change, from frame to frame."""
    if isinstance(obj, bpy.types.PoseBone):
        return False
    if obj.type == "EMPTY":
        return any(path.startswith("empty_") for path in animated_paths(obj))
    mesh = obj.data
    if not isinstance(mesh, bpy.types.Mesh):  # A curve's shape may come from other objects.
        return obj.type in {"CURVE", "FONT", "META", "SURFACE"}
    return bool(
        any(map(_may_move, obj.modifiers))
        or (obj.modifiers and any(map(_affects_modifiers, animated_paths(obj))))
        or mesh.shape_keys
        or mesh.animation_data
        or obj.parent_type in {"ARMATURE", "LATTICE"}
    )


def _may_move(modifier: bpy.types.Modifier) -> bool:
    values = (getattr(modifier, each.identifier) for each in modifier.bl_rna.properties)
    return modifier.type not in _STILL_MODIFIERS or any(isinstance(v, bpy.types.ID) for v in values)


def _affects_modifiers(path: str) -> bool:
    """Says whether keys on this path change what modifiers do. Disabling their object does."""
    return path.startswith("modifiers") or path == "hide_viewport"

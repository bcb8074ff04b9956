"""Which of the chosen objects are sprites, and which are only the rig that moves them."""

from collections.abc import Sequence

import bpy

from ...messages import Message
from ..animation import animated_paths
from ..settings import sprite_settings
from ..settings.sprite import NO_ANIM
from .dependencies import repeats_children
from .shapes import is_image_empty
from .source import Source, Thing

_NEVER_DRAWN = {"ARMATURE", "CAMERA", "LATTICE", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
_LISTED_NAMES = 5


def choose(source: Source, notes: list[Message]) -> list[Thing]:
    """Without rigs, prototypes and spares, unless those are all there is."""
    drivers = _moving_others(source.things)
    kept: list[Thing] = []
    spares, unconverted = [], []
    for thing in source.things:
        if isinstance(thing, bpy.types.PoseBone):
            kept.append(thing)
        elif repeats_children(thing.parent) and thing.parent in source.things:
            continue
        elif source.from_collection and _is_spare(thing):
            spares.append(thing.name)
        elif has_anim(thing) or thing.type == "MESH" or is_image_empty(thing):
            kept.append(thing)
        elif thing.type in _NEVER_DRAWN:
            continue
        elif makes_instances(thing) or not (source.from_collection or thing in drivers):
            kept.append(thing)
        elif thing.type != "EMPTY" and thing not in drivers:
            unconverted.append(thing.name)
    if unconverted and kept:
        notes.append(
            Message(
                "Left out, since only meshes and images can be sprites: {names}.",
                names=listed(unconverted),
            )
        )
    if spares and kept:
        notes.append(
            Message("Left out, since they are disabled in renders: {names}.", names=listed(spares))
        )
    return kept or list(source.things)


def has_anim(owner: Thing | bpy.types.Material) -> bool:
    return bool(sprite_settings(owner).anim != NO_ANIM)


def makes_instances(thing: Thing) -> bool:
    return isinstance(thing, bpy.types.Object) and (
        thing.instance_type != "NONE"
        or any(modifier.type in {"NODES", "PARTICLE_SYSTEM"} for modifier in thing.modifiers)
    )


def listed(names: Sequence[str]) -> str:
    more = ", ..." if len(names) > _LISTED_NAMES else ""
    return ", ".join(f'"{name}"' for name in names[:_LISTED_NAMES]) + more


def _is_spare(thing: bpy.types.Object) -> bool:
    return thing.hide_render and "hide_render" not in animated_paths(thing)


def _moving_others(things: Sequence[Thing]) -> set[object]:
    found: set[object] = set()
    for thing in things:
        found.add(thing.parent)
        found.update(getattr(constraint, "target", None) for constraint in thing.constraints)
        found.update(getattr(each, "object", None) for each in getattr(thing, "modifiers", ()))
        if getattr(getattr(thing, "field", None), "type", "NONE") != "NONE":
            found.add(thing)
    return found

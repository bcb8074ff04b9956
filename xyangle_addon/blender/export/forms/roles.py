"""Objects that are there for the sake of others: to move them, emit them or be copied."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....geometry.frames import points_to_screen
from ...common.animation import animated_paths
from ..read.source import ObjectOrBone, object_of
from ..render.game_view import GameView


def is_prototype(thing: bpy.types.Object) -> bool:
    """Whether particles or geometry nodes use it, or a collection that it is in."""
    users = bpy.data.user_map(subset=[thing, *thing.users_collection]).values()
    kinds = bpy.types.NodeTree | bpy.types.ParticleSettings
    return any(isinstance(user, kinds) for its_users in users for user in its_users)


def is_parked(thing: Any, view: GameView) -> bool:
    """Whether it stays outside the camera, where a player near a corner would bring it in. A
    metaball never does, as its copies are a part of its own surface."""
    if thing.type == "META" or thing.parent or "location" in animated_paths(thing):
        return False
    matrix = np.array(thing.matrix_world)
    corners = np.array(thing.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    seen = view.project(points_to_screen(corners) * view.pixels_per_unit)
    low, high = view.screen_box
    return bool(((seen.max(axis=0) < low) | (seen.min(axis=0) > high)).any())


def only_carries(thing: ObjectOrBone) -> bool:
    """Whether its faces only say where instances go. What geometry nodes output is meant."""
    return bool(object_of(thing).particle_systems) or object_of(thing).instance_type != "NONE"


def moving_others(things: Sequence[ObjectOrBone]) -> set[object]:
    found: set[object] = set()
    for thing in things:
        found.add(thing.parent)
        found.update(getattr(constraint, "target", None) for constraint in thing.constraints)
        found.update(getattr(each, "object", None) for each in getattr(thing, "modifiers", ()))
        if getattr(getattr(thing, "field", None), "type", "NONE") != "NONE":
            found.add(thing)
    return found

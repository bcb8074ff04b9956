"""Rendering the author's own objects, as they are on some frame."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import astuple

import bpy

from ....geometry.arrays import Pixels
from ...common.animation import animated_paths
from ...common.temporary import set_for_now
from ..read.dependencies import repeats_children
from ..read.materials.traits import Traits
from .studio import LIT_SAMPLES, UNLIT_SAMPLES, Light, Studio, View

WHITE = (1.0, 1.0, 1.0)

_PLACING = (
    "location",
    "rotation",
    "scale",
    "delta_",
    "hide_",
    "pose.",
    "constraints",
    "key_blocks",
)


def light_for(traits: Collection[Traits], has_lamps: bool, composites: bool = False) -> Light:
    """With no lamp and nothing that emits, Blender would show almost nothing, so surfaces get
    their own colours."""
    lit, emits = any(each.lit for each in traits), any(each.emits for each in traits)
    dark = not (has_lamps or emits)
    return Light(
        ambient=WHITE if dark else None,
        own_colours=dark,
        samples=LIT_SAMPLES if lit else UNLIT_SAMPLES,
        glows=composites or any(each.glows for each in traits),
        composites=composites,
    )


class Shoot:
    def __init__(
        self,
        studio: Studio,
        objects: Sequence[bpy.types.Object],
        light: Light,
        bystanders: Sequence[bpy.types.Object],
        masks: Sequence[bpy.types.Object] = (),
    ) -> None:
        """The `bystanders` only cast shadows and light. The `masks` are holdouts."""
        self._studio, self._light = studio, light
        # The studio has none of the author's collections, which may be what gave them that role.
        self._flags = [(thing, "visible_camera", False) for thing in bystanders]
        self._flags += [(thing, "is_holdout", True) for thing in masks]
        everything = (*objects, *bystanders, *masks)
        self._shown = [part for thing in everything for part in _with_parts(thing)]
        self._fingerprint = studio.fingerprint(*self._shown)

    @property
    def only_moves(self) -> bool:
        """Whether nothing but matrices and vertices is animated."""
        paths = (path for block in self._fingerprint.blocks for path in _all_paths(block))
        return all(path.startswith(_PLACING) for path in paths)

    def take(self, view: View, frame: float, state: object) -> Pixels:
        """`state` tells this frame from others, and holds what a simulation has made of it."""
        roles = [flag for _, flag, _ in self._flags]
        key = (self._fingerprint.digest, roles, astuple(view), state)
        found: Pixels = self._studio.cached(key, self._light, lambda: self._render(view, frame))
        return found

    def _render(self, view: View, frame: float) -> Pixels:
        studio = self._studio
        if studio.setting.tones_change:  # The studio takes them from the author's scene.
            studio.stage.go_to(frame)
        with ExitStack() as afterwards:
            for thing, flag, value in self._flags:
                set_for_now(thing, flag, value, afterwards)
            studio.show(self._shown, self._light)
            return studio.shoot(view, frame)


def _with_parts(thing: bpy.types.Object) -> list[bpy.types.Object]:
    """Some objects need others in the scene with them."""
    if thing.type == "META":
        family = thing.name.partition(".")[0]
        balls = (other for other in bpy.data.objects if other.type == "META" and other.users_scene)
        kin = [other for other in balls if other.name.partition(".")[0] == family]
        emitters = (
            other
            for other in bpy.data.objects
            if any(each.settings.instance_object in kin for each in other.particle_systems)
        )
        return [*kin, *emitters]
    return [thing, *(thing.children if repeats_children(thing) else ())]


def _all_paths(block: bpy.types.ID) -> set[str]:
    return set() if isinstance(block, bpy.types.Scene) else animated_paths(block)

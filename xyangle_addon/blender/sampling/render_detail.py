"""Giving the viewport a render's detail for a while, as Python reads only the viewport's shapes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import bpy

Wish = tuple[Any, str, object]
"""A struct, one of its viewport settings, and the value that a render uses."""

_OF_MODIFIERS = {"show_viewport": "show_render", "levels": "render_levels", "steps": "render_steps"}
_SIMPLIFY = ("simplify_subdivision", "simplify_child_particles")


def use_render_detail(scene: Any, blocks: Iterable[Any], afterwards: ExitStack) -> None:
    wishes = [(scene.render, name, getattr(scene.render, f"{name}_render")) for name in _SIMPLIFY]
    wishes *= scene.render.use_simplify
    for owner, name, value in (*wishes, *(wish for block in blocks for wish in _wishes(block))):
        # Setting even the same value would empty a simulation's cache.
        if (before := getattr(owner, name)) != value:
            afterwards.callback(setattr, owner, name, before)
            setattr(owner, name, value)


def _wishes(block: Any) -> Iterator[Wish]:
    if isinstance(block, bpy.types.Object | bpy.types.Collection) and not block.hide_render:
        yield block, "hide_viewport", False
    for modifier in getattr(block, "modifiers", ()):
        for name, in_render in _OF_MODIFIERS.items():
            if hasattr(modifier, in_render):
                yield modifier, name, getattr(modifier, in_render)
    if isinstance(block, bpy.types.ParticleSettings):
        yield block, "display_method", "RENDER"
        yield block, "display_percentage", 100
        yield block, "child_percent", block.rendered_child_count
    elif isinstance(block, bpy.types.Curve) and block.render_resolution_u:
        yield block, "resolution_u", block.render_resolution_u
    elif isinstance(block, bpy.types.GeometryNodeTree):
        asking = (node for node in block.nodes if node.type == "IS_VIEWPORT")
        yield from ((node, "mute", True) for node in asking)  # It then answers no.

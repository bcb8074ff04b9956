"""Giving the viewport a render's detail for a while, as Python reads only the viewport's shapes."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import Any

import bpy

from ...common.animation import animated_paths
from ...common.temporary import set_for_now

Wish = tuple[Any, str, object]
"""A struct, one of its viewport settings, and the value that a render uses."""

_OF_MODIFIERS = {"show_viewport": "show_render", "levels": "render_levels", "steps": "render_steps"}
_SIMPLIFY = ("simplify_subdivision", "simplify_child_particles")


def use_render_detail(scene: Any, blocks: Iterable[Any], afterwards: ExitStack) -> None:
    if scene.render.use_simplify:
        for name in _SIMPLIFY:
            set_for_now(scene.render, name, getattr(scene.render, f"{name}_render"), afterwards)
    for wish in [wish for block in blocks for wish in _wishes(block)]:
        set_for_now(*wish, afterwards)


def keyed_for_renders(obj: Any) -> list[Any]:
    """The modifiers that keys switch on and off only in renders, which no viewport can follow."""
    paths = animated_paths(obj)
    return [
        modifier
        for modifier in getattr(obj, "modifiers", ())
        if modifier.path_from_id("show_render") in paths
        and modifier.path_from_id("show_viewport") not in paths
    ]


def _wishes(block: Any) -> Iterator[Wish]:
    if isinstance(block, bpy.types.Object | bpy.types.Collection) and not block.hide_render:
        yield block, "hide_viewport", False
    for modifier in getattr(block, "modifiers", ()):
        for name, in_render in _OF_MODIFIERS.items():
            if hasattr(modifier, in_render):
                yield modifier, name, getattr(modifier, in_render)
    yield from ((modifier, "show_viewport", True) for modifier in keyed_for_renders(block))
    if isinstance(block, bpy.types.ParticleSettings):
        yield block, "display_method", "RENDER"
        yield block, "display_percentage", 100
        if block.child_type != "NONE":  # Its two counts differ by default, also where unused.
            yield block, "child_percent", block.rendered_child_count
    elif isinstance(block, bpy.types.Curve) and block.render_resolution_u:
        yield block, "resolution_u", block.render_resolution_u
    elif isinstance(block, bpy.types.GeometryNodeTree):
        # Without the link an input is off. Muting the node itself does nothing in Blender 5.
        links: Any = block.links
        yield from ((k, "is_muted", True) for k in links if k.from_node.type == "IS_VIEWPORT")

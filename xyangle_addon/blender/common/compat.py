"""Everything that depends on Blender's version."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from mathutils import Color

from ...geometry.arrays import Floats
from .temporary import set_for_now

ALWAYS_USES_NODES = bpy.app.version >= (5, 0)
COMPOSITES_PAST_BORDER = bpy.app.version >= (5, 0)
HAS_RELATIVE_PATH_OPTION = bpy.app.version >= (4, 5)
HAS_WHITE_BALANCE = bpy.app.version >= (4, 3)


def nodes_in_use(owner: Any) -> Any:
    """Returns the node tree with which a material, a world or a lamp renders, or None."""
    return owner.node_tree if owner and (ALWAYS_USES_NODES or owner.use_nodes) else None


def turn_nodes_on(owner: Any) -> Any:
    """Returns the node tree of a material or a world, which is made if it has none."""
    if not ALWAYS_USES_NODES:
        owner.use_nodes = True
    return owner.node_tree


def compositor(scene: Any) -> Any:
    """Returns the scene's compositing node tree, or None."""
    return scene.compositing_node_group if ALWAYS_USES_NODES else nodes_in_use(scene)


def own_compositor(scene: Any, keep: Callable[[Any], Any]) -> Any:
    """Returns the compositing tree of a copied scene, which Blender 5 has to be given a copy of."""
    if ALWAYS_USES_NODES:
        scene.compositing_node_group = keep(scene.compositing_node_group.copy())
    return compositor(scene)


def strips_of(editor: Any) -> Any:
    return editor.strips if bpy.app.version >= (4, 4) else editor.sequences


def set_media_type(image_settings: Any, kind: str) -> None:
    if bpy.app.version >= (5, 0):
        image_settings.media_type = kind


def curves_in(user: Any) -> Any:
    """Returns the F-curves that an AnimData or an NLA strip plays."""
    action = user and user.action
    if not action:
        return []
    if bpy.app.version < (4, 4):
        return action.fcurves
    strips = (strip for layer in action.layers for strip in layer.strips if user.action_slot)
    bags = (strip.channelbag(user.action_slot) for strip in strips)
    return next((bag.fcurves for bag in bags if bag), [])


def to_rec709(linear: Floats) -> Floats:
    """Converts colours (..., 3) from the file's working space, which Blender 5 lets one choose."""
    matrix = np.array(
        [Color(row).from_scene_linear_to_rec709_linear() for row in np.eye(3).tolist()], np.float32
    )
    return linear if np.allclose(matrix, np.eye(3), atol=1e-3) else np.asarray(linear @ matrix)


def halve_glare(node: Any, times: int, afterwards: ExitStack) -> None:
    """Sets a Glare node to give the same picture at a resolution that is halved so many times."""
    qualities = ["High", "Medium", "Low"]
    if socket := node.inputs.get("Quality"):
        owner, name = socket, "default_value"
    else:
        owner, name, qualities = node, "quality", [quality.upper() for quality in qualities]
    level = qualities.index(getattr(owner, name)) - times
    set_for_now(owner, name, qualities[max(level, 0)], afterwards)
    if bpy.app.version < (4, 4) and node.glare_type == "FOG_GLOW":  # Later its size is relative.
        set_for_now(node, "size", node.size + min(level, 0), afterwards)

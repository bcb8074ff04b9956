"""What in a scene is the author's own, as against the guides and what a new file starts with."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..common.animation import animated_paths
from ..settings import GUIDE

_START_UP_CAMERA = (7.36, -6.93, 4.96)


def own_objects(scene: Scene) -> list[Object]:
    """Returns all but the guides, cameras, lamps and an untouched start-up cube."""
    shown = (o for o in scene.objects if o.type not in {"CAMERA", "LIGHT"})
    return [o for o in shown if not (o.get(GUIDE) or is_start_up_cube(o))]


def is_start_up_cube(cube: Any) -> bool:
    if cube.name != "Cube" or cube.type != "MESH" or cube.animation_data or cube.modifiers:
        return False
    trees = [each.node_tree for each in cube.data.materials if each and each.node_tree]
    kinds = {node.type for tree in trees for node in tree.nodes}
    is_plain = kinds <= {"BSDF_PRINCIPLED", "OUTPUT_MATERIAL"} and len(cube.data.vertices) == 8
    is_unmoved = cube.matrix_world.is_identity and cube.dimensions[:] == (2, 2, 2)
    return is_plain and is_unmoved and not any(tree.animation_data for tree in trees)


def hide_start_up_cube(context: Any) -> None:
    """It would cover the character, and whatever else is at the player's axis."""
    if (cube := context.view_layer.objects.get("Cube")) and is_start_up_cube(cube):
        cube.hide_set(True)


def use_standard_view(scene: Any) -> None:
    """Sets the view transform for a scene with nothing of the author's. The others dull a glow."""
    with suppress(TypeError):  # A colour configuration may have no such view.
        scene.view_settings.view_transform = "Standard"


def artists_camera(scene: Scene) -> Object | None:
    camera = scene.camera
    if camera is None or camera.type != "CAMERA" or rides_on_guide(camera):
        return None
    return None if is_start_up_camera(camera) and not bpy.data.filepath else camera


def is_start_up_camera(camera: Any) -> bool:
    return bool(camera.location.to_tuple(2) == _START_UP_CAMERA and not may_travel(camera))


def is_timed(obj: Any) -> bool:
    """Says whether keys, a simulation or nodes may change it, or its materials, over time."""
    trees = [slot.material.node_tree for slot in obj.material_slots if slot.material]
    is_keyed = any(each and each.animation_data for each in (obj, *trees))
    is_made = any(each.type in {"FLUID", "NODES", "PARTICLE_SYSTEM"} for each in obj.modifiers)
    return bool(is_keyed or is_made or obj.rigid_body)


def may_travel(obj: Any) -> bool:
    """Says whether its matrix may change on the timeline."""
    if obj is None:
        return False
    falls = obj.rigid_body and obj.rigid_body.type == "ACTIVE"
    on_path = obj.parent and obj.parent.type == "CURVE"
    is_led = on_path or obj.constraints or obj.parent_type != "OBJECT"
    return bool(falls or is_led or animated_paths(obj) or may_travel(obj.parent))


def rides_on_guide(obj: Object | None) -> bool:
    return obj is not None and bool(obj.get(GUIDE) or rides_on_guide(obj.parent))

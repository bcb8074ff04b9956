"""Seeded scenes to measure on."""

from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.scene.planes import new_plane
from xyangle_addon.blender.settings.scene import PIXELS_PER_UNIT

from ..inside import start_scene

KEY_SPACING = 60
SPHERE_SUBDIVISIONS = 7


def keyed_planes(count: int, ticks: int, seed: int = 0) -> list[bpy.types.Object]:
    """A new file of selected planes, 16 to 48 px, that move, turn and grow through Bezier keys.

    Each has a key about once a second. They are free to pass through one another.
    """
    scene, random = start_scene(ticks), np.random.default_rng(seed)
    assert scene.collection is not None
    planes = []
    for index in range(count):
        pixels = random.integers(0, 256, (*random.integers(8, 25, 2) * 2, 4), np.uint8)
        plane = new_plane(f"Plane {index:03}", pixels, scene.collection, PIXELS_PER_UNIT)
        frames = np.linspace(1, ticks, max(2, ticks // KEY_SPACING + 1))
        frames[1:-1] += random.integers(-15, 16, len(frames) - 2)
        turns = random.uniform(-np.pi / 2, np.pi / 2, (len(frames), 3)).cumsum(axis=0)
        for frame, turn in zip(frames.round(), turns, strict=True):
            plane.location = random.uniform((-2, -1, 0), (2, 1, 3)).tolist()
            plane.rotation_euler = turn.tolist()
            plane.scale = [random.uniform(0.6, 1.4)] * 3
            for path in ("location", "rotation_euler", "scale"):
                plane.keyframe_insert(path, frame=frame)
        plane.select_set(True)
        planes.append(plane)
    return planes


def add_heavy_mesh() -> None:
    """Unselected, with 82,000 faces that a wave deforms on every frame."""
    context: Any = bpy.context
    selected = context.selected_objects
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=SPHERE_SUBDIVISIONS, location=(9, 0, 0))
    context.object.modifiers.new("Wave", "WAVE")
    context.object.modifiers.new("Smooth", "SMOOTH")
    context.object.select_set(False)
    for obj in selected:
        obj.select_set(True)


def add_dependencies(planes: list[Any]) -> None:
    """Makes the first four planes a rigid body, two drivers and a constraint."""
    context: Any = bpy.context
    body, driven, reading, tracking, target, *_ = planes
    for plane in (body, driven, reading):
        plane.animation_data_clear()
    with context.temp_override(object=body, active_object=body):
        bpy.ops.rigidbody.object_add()
    context.scene.gravity = (0, 0, -0.2)
    context.scene.rigidbody_world.point_cache.frame_end = context.scene.frame_end
    driven.driver_add("rotation_euler", 2).driver.expression = "frame / 20"
    driver = reading.driver_add("rotation_euler", 0).driver
    driver.type = "SUM"
    source = driver.variables.new().targets[0]
    source.id, source.data_path = target, "location.x"
    tracking.constraints.new("DAMPED_TRACK").target = body

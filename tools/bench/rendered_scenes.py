"""Scenes whose pictures Blender has to render. None is in the tests' gallery."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.scene.planes import new_plane
from xyangle_addon.geometry.arrays import Pixels

from ..inside import start_scene

SAMPLES = 8
SEAL_SIZES = (2.2, 1.6, 1.0)
"""Blender units."""

context: Any = bpy.context
operators: Any = bpy.ops


def start(ticks: int) -> None:
    scene: Any = start_scene(ticks)
    operators.xyangle.set_up_scene()
    scene.frame_end, scene.render.film_transparent = ticks, True
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", SAMPLES, False


def turning(thing: Any, start: Sequence[float], by: Sequence[float]) -> Any:
    for frame, turn in ((1, start), (context.scene.frame_end + 1, np.add(start, by))):
        thing.rotation_euler = turn
        thing.keyframe_insert("rotation_euler", frame=frame)
    return thing


def add_sun() -> None:
    operators.object.light_add(type="SUN", rotation=(1, -0.3, 0.6))
    context.object.data.energy = 3


def cells(hue: Sequence[float], scale: float) -> Material:
    material = Material()
    edges = material.node("TexVoronoi", Scale=scale, feature="DISTANCE_TO_EDGE")
    return material.emit(material.ramp(edges, {0.02: (1, 1, 1, 1), 0.1: (*hue, 1)}))


def meteor(ticks: int, radius: float = 0.7) -> None:
    """A lit, bumpy rock that tumbles. It is Frames."""
    start(ticks)
    add_sun()
    operators.mesh.primitive_ico_sphere_add(subdivisions=4, radius=radius, location=(2, 0, 1.4))
    operators.object.shade_smooth()
    bumps = context.object.modifiers.new("Displace", "DISPLACE")
    bumps.texture, bumps.strength = bpy.data.textures.new("Clouds", "CLOUDS"), radius * 0.3
    context.object.data.materials.append(Material(Base_Color=(0.4, 0.25, 0.15, 1)).material)
    turning(context.object, (0, 0, 0), (1, 2, 0))


def pebble(ticks: int) -> None:
    meteor(ticks, radius=0.35)


def whirlwind(ticks: int) -> None:
    """A translucent funnel round the player. It is Frames in two layers."""
    start(ticks)
    material = Material()
    streaks = material.ramp(material.node("TexWave"), {0.4: (0, 0, 0, 0), 1: (0.6, 1, 0.8, 0.8)})
    operators.mesh.primitive_cone_add(radius1=0.3, radius2=0.9, end_fill_type="NOTHING")
    operators.object.shade_smooth()
    context.object.data.materials.append(material.emit(streaks, 1, streaks.outputs[1]).material)
    turning(context.object, (0.1, 0, 0), (0, 0, 3)).location.z = 1


def seals(ticks: int, pictures: Sequence[Pixels] = ()) -> None:
    """Three turning cards with node materials, or with these plain images. They are Live."""
    start(ticks)
    for index, size in enumerate(SEAL_SIZES):
        if pictures:
            scale = len(pictures[index]) / size
            card = new_plane("Seal", pictures[index], context.scene.collection, scale)
        else:
            operators.mesh.primitive_plane_add(size=size, rotation=(np.pi / 2, 0, 0))
            operators.object.transform_apply()
            card = context.object
            card.data.materials.append(cells(np.eye(3)[index] / 2, 3 + index).material)
        turning(card, (0, 0, 0.5), (0, 3 - 2 * index, 0)).location = (1.6, 0.3 - index / 2, 1.5)


def prism(ticks: int, sides: int = 8) -> None:
    """A lit, flat-faced solid. It is Live."""
    start(ticks)
    add_sun()
    operators.mesh.primitive_cylinder_add(vertices=sides, radius=0.6, depth=1.2)
    context.object.data.materials.append(Material(Base_Color=(0.1, 0.6, 0.3, 1)).material)
    turning(context.object, (0.3, 0, 0), (2, 1, 4)).location = (1.8, 0, 1.4)


def confetti(ticks: int, count: int) -> None:
    """Particles that share one rendered picture. They are Live."""
    start(ticks)
    operators.mesh.primitive_plane_add(size=1, location=(-20, 0, 0))
    card = context.object
    card.data.materials.append(cells((0.8, 0.2, 0), 2).material)
    operators.mesh.primitive_ico_sphere_add(radius=0.6, location=(1.6, 0, 1.6))
    context.object.show_instancer_for_render = False
    system = context.object.modifiers.new("Confetti", "PARTICLE_SYSTEM").particle_system.settings
    system.count, system.frame_end, system.lifetime, system.timestep = count, 1, ticks, 1 / 60
    system.render_type, system.instance_object, system.particle_size = "OBJECT", card, 0.08
    system.effector_weights.gravity, system.use_rotations = 0.1, True

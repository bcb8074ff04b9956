"""Scenes whose pictures Blender has to render. None is in the tests' gallery."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.common.compat import ALWAYS_USES_NODES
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


def turning(obj: Any, start: Sequence[float], by: Sequence[float]) -> Any:
    for frame, turn in ((1, start), (context.scene.frame_end + 1, np.add(start, by))):
        obj.rotation_euler = turn
        obj.keyframe_insert("rotation_euler", frame=frame)
    return obj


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


def keyed(owner: Any, path: str, first: object, last: object) -> None:
    for frame, value in ((1, first), (context.scene.frame_end, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def ball(material: Material, radius: float, location: Sequence[float] = (1.6, 0, 1.4)) -> Any:
    operators.mesh.primitive_uv_sphere_add(radius=radius, location=location)
    operators.object.shade_smooth()
    context.object.data.materials.append(material.material)
    return context.object


def churning(material: Material, scale: float) -> Any:
    moving = {1: 0, context.scene.frame_end: 2}
    return material.node("TexNoise", noise_dimensions="4D", W=moving, Scale=scale)


def add_fog_glow(scene: Any) -> None:
    if ALWAYS_USES_NODES:
        tree: Any = bpy.data.node_groups.new("Glow", "CompositorNodeTree")
        scene.compositing_node_group = tree
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        tree.nodes.clear()
    last = "NodeGroupOutput" if ALWAYS_USES_NODES else "CompositorNodeComposite"
    source, glare, result = map(
        tree.nodes.new, ("CompositorNodeRLayers", "CompositorNodeGlare", last)
    )
    if ALWAYS_USES_NODES:
        glare.inputs["Type"].default_value = "Fog Glow"
    else:
        glare.glare_type = "FOG_GLOW"
    tree.links.new(source.outputs[0], glare.inputs[0])
    tree.links.new(glare.outputs[0], result.inputs[0])


def backdrop(frames: int) -> None:
    """Soft clouds that fill the screen."""
    start(frames)
    material = Material()
    material.emit(material.node("Gamma", churning(material, 10), 3), 3)
    operators.mesh.primitive_plane_add(size=1, location=(0, 0.5, 1.26), rotation=(np.pi / 2, 0, 0))
    context.object.scale, context.object.xyangle.form = (7, 4, 1), "FRAMES"
    context.object.data.materials.append(material.material)


def bloom(frames: int) -> None:
    """An orb that grows, with Glare in the compositor."""
    start(frames)
    keyed(ball(Material().emit((1, 0.4, 0.1, 1), 15), 0.4), "scale", (0.3,) * 3, (1.6,) * 3)
    add_fog_glow(context.scene)


def halo(frames: int) -> None:
    """A small, soft glow that pulses."""
    start(frames)
    material = Material()
    facing = material.node("Math", 1, material.node("LayerWeight").outputs[1], operation="SUBTRACT")
    core = material.node("Math", facing, 3, operation="POWER")
    ball(material.emit((0.3, 0.5, 1, 1), 5, material.times(core, churning(material, 2))), 0.5)


def embers(frames: int) -> None:
    """Two hundred sharp particles that spread over a third of the screen."""
    confetti(frames, 200)
    context.object.particle_systems[0].settings.normal_factor = 2


def ribbon(frames: int) -> None:
    """A large, sharp band with a waving pattern."""
    start(frames)
    operators.mesh.primitive_grid_add(x_subdivisions=60, location=(0.6, 0.6, 1.4))
    context.object.scale, context.object.rotation_euler = (2.4, 0.6, 1), (1.2, 0, 0)
    context.object.modifiers.new("Wave", "WAVE").height = 0.3
    context.object.data.materials.append(cells((0.6, 0, 0.3), 6).material)


def flame(frames: int) -> None:
    """A tall, translucent fire."""
    start(frames)
    material = Material()
    colour = material.ramp(churning(material, 4), {0.45: (1, 0, 0, 0), 0.7: (1, 0.5, 0.1, 0.7)})
    ball(material.emit(colour, 6, colour.outputs[1]), 0.6).scale.z = 2


def totem(frames: int) -> None:
    """A lit, shiny figure that turns."""
    start(frames)
    add_sun()
    operators.mesh.primitive_monkey_add(size=1.4, location=(1.6, 0, 1.4))
    context.object.modifiers.new("Subdivision", "SUBSURF")
    gold = Material(Base_Color=(1, 0.7, 0.2, 1), Metallic=0.6, Roughness=0.35)
    turning(context.object, (0, 0, -1), (0, 0, 2)).data.materials.append(gold.material)


def shockwave(frames: int) -> None:
    """A ring of light that spreads along the ground, round the player."""
    start(frames)
    operators.mesh.primitive_torus_add(minor_radius=0.1, location=(0, 0, 0.2))
    operators.object.shade_smooth()
    context.object.data.materials.append(
        Material().emit((1, 0.8, 0.3, 1), 4, {1: 0.6, frames: 0}).material
    )
    keyed(context.object, "scale", (0.3,) * 3, (2.5,) * 3)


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

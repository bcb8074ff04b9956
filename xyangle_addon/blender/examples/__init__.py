"""Finished effects to start from. Each is built by a script, and needs no file."""

from collections.abc import Callable
from dataclasses import dataclass

import bpy

from ...messages import Message
from ...mugen.engine import TICKS_PER_SECOND
from ..scene.content import own_objects, use_standard_view
from ..scene.guides import has_animation
from ..settings import scene_settings
from ..settings.options import frames_per_second
from . import burst, crystal, cube, drill, fireball, rings, slash
from .workshop import Workshop


@dataclass(frozen=True)
class Example:
    label: Message
    description: Message
    build: Callable[[Workshop], None]
    ticks: int
    loop: bool


EXAMPLES = {
    "slash": Example(
        Message("Sword Slash"),
        Message("A flat crescent with a gradient, which becomes one Explod"),
        slash.build,
        ticks=30,
        loop=False,
    ),
    "fireball": Example(
        Message("Fireball"),
        Message("A smooth ball with glowing flames, which Blender renders frame by frame"),
        fireball.build,
        ticks=30,
        loop=True,
    ),
    "crystal": Example(
        Message("Lit Crystal"),
        Message("Flat faces whose shade follows the lamp as they turn"),
        crystal.build,
        ticks=180,
        loop=True,
    ),
    "rings": Example(
        Message("Orbiting Rings"),
        Message("Glowing rings that pass in front of the character and behind"),
        rings.build,
        ticks=180,
        loop=True,
    ),
    "cube": Example(
        Message("Tumbling Cube"),
        Message("One mesh whose six faces become six Explods"),
        cube.build,
        ticks=180,
        loop=True,
    ),
    "drill": Example(
        Message("Spinning Drill"),
        Message("A solid made of many sprites, to aim by steering"),
        drill.build,
        ticks=60,
        loop=True,
    ),
    "burst": Example(
        Message("Shard Burst"),
        Message("Shards that grow from nothing, tumble apart and fade"),
        burst.build,
        ticks=60,
        loop=False,
    ),
}


def add_example(context: bpy.types.Context, name: str) -> bpy.types.Collection:
    """Adds it to the scene in a new collection, at the scene's frame rate, and selects it.

    The frame range and Loop become the example's, unless the scene has animation of its own.
    """
    scene, layer, example = context.scene, context.view_layer, EXAMPLES[name]
    assert scene is not None and layer is not None
    settings = scene_settings(scene)
    frames = max(2, round(example.ticks * frames_per_second(scene) / TICKS_PER_SECOND))
    last_frame = scene.frame_start + frames - 1
    if has_animation(scene):
        scene.frame_end = max(scene.frame_end, last_frame)
    else:
        scene.frame_end, settings.loop = last_frame, example.loop

    if not own_objects(scene):
        use_standard_view(scene)
    workshop = Workshop(scene, name.capitalize(), frames)
    example.build(workshop)

    layer.update()
    for obj in layer.objects:
        obj.select_set(False)
    sprites = [obj for obj in workshop.collection.objects if obj.type == "MESH"]
    for sprite in sprites:
        sprite.select_set(True)
    layer.objects.active = sprites[0]
    return workshop.collection

"""Seeded scenes of random shapes, shader nodes, modifiers, lamps and keys."""

import random

import bpy

from xyangle_addon.blender.examples.nodes import Material

from .building import UPRIGHT, add, key, start, text, wearing

LAST = 8
SHAPES = {
    "plane": {"size": 1, "rotation": UPRIGHT},
    "circle": {"radius": 0.5, "vertices": 7, "fill_type": "NGON", "rotation": UPRIGHT},
    "cube": {"size": 0.7},
    "cone": {"radius1": 0.45, "depth": 0.9, "vertices": 5},
    "cylinder": {"radius": 0.35, "depth": 0.8, "vertices": 6},
    "ico_sphere": {"radius": 0.5, "subdivisions": 1},
    "uv_sphere": {"radius": 0.4, "segments": 16, "ring_count": 8},
    "torus": {"major_radius": 0.4, "minor_radius": 0.15, "major_segments": 6, "minor_segments": 4},
    "text": {},
}
MODIFIERS = {
    "ARRAY": {"relative_offset_displace": (0.6, 0.3, 0.4)},
    "BEVEL": {"width": 0.06},
    "BUILD": {"frame_start": -LAST, "frame_duration": 2 * LAST},
    "CAST": {},
    "DISPLACE": {"strength": 0.2},
    "MIRROR": {},
    "SIMPLE_DEFORM": {},
    "SOLIDIFY": {"thickness": 0.1},
    "SUBSURF": {},
    "TRIANGULATE": {},
    "WAVE": {"height": 0.1},
    "WIREFRAME": {"thickness": 0.12},
}
SOURCES = {
    "AmbientOcclusion": ["AO"],
    "Fresnel": [0],
    "LayerWeight": ["Facing"],
    "LightPath": ["Is Camera Ray", "Is Diffuse Ray", "Transparent Depth"],
    "NewGeometry": ["Position", "Normal", "Backfacing", "Random Per Island", "Parametric"],
    "ObjectInfo": ["Color", "Random", "Location"],
    "TexCoord": ["UV", "Generated", "Object", "Normal", "Reflection", "Camera"],
}
TEXTURES = ("TexChecker", "TexGradient", "TexMagic", "TexNoise", "TexVoronoi", "TexWave")


def random_scene(seed):
    chance = random.Random(seed)
    scene = start(LAST)
    scene.render.fps = chance.choice([60, 60, 30])
    scene.view_settings.view_transform = chance.choice(["Standard", "Standard", "AgX", "Filmic"])
    for _ in range(chance.choice([1, 1, 2, 3])):
        random_object(chance)
    for _ in range(chance.choice([1, 1, 2])):
        random_lamp(chance)


def random_object(chance):
    kind, at = chance.choice(list(SHAPES)), [1.4, 0, 1.4]
    at = [middle + chance.uniform(-0.6, 0.6) for middle in at]
    if kind == "text":
        made = text("Go", None, 1)
    else:
        made = add(kind, None, chance.random() < 0.2, at, **SHAPES[kind])
    wearing(made, random_material(chance))
    if kind != "text" and chance.random() < 0.4:
        name = chance.choice(list(MODIFIERS))
        modifier = made.modifiers.new(name, name)
        for setting, value in MODIFIERS[name].items():
            setattr(modifier, setting, value)
    for path, reach in (("location", 0.5), ("rotation_euler", 0.9), ("scale", 0.4)):
        if chance.random() < 0.5:
            first = getattr(made, path)[:]
            key(made, path, {1: first, LAST: [v + chance.uniform(-reach, reach) for v in first]})
    return made


def random_lamp(chance):
    kind = chance.choice(["SUN", "SUN", "POINT", "SPOT", "AREA"])
    place = (chance.uniform(-1, 4), chance.uniform(-5, -2.5), chance.uniform(2, 4))
    bpy.ops.object.light_add(
        type=kind, location=place, rotation=(1.1, 0, chance.uniform(-0.4, 0.4))
    )
    lamp = bpy.context.object
    lamp.data.energy = chance.uniform(1, 3) * {"SUN": 1, "AREA": 60}.get(kind, 200)
    lamp.data.color = [chance.uniform(0.5, 1) for _ in range(3)]
    if chance.random() < 0.15:
        key(lamp.data, "energy", {1: lamp.data.energy, LAST: lamp.data.energy / 3})


def random_material(chance):
    material = Material()

    def maybe_keyed(make):
        return {1: make(), LAST: make()} if chance.random() < 0.2 else make()

    def any_colour():
        return (*(chance.uniform(0.02, 1) for _ in range(3)), 1)

    def pattern():
        kind = chance.choice(list(SOURCES))
        source = material.node(kind).outputs[chance.choice(SOURCES[kind])]
        if chance.random() < 0.4:
            return source
        texture = material.node(chance.choice(TEXTURES), source if chance.random() < 0.4 else None)
        return material.feed(texture, Scale=2) if "Scale" in texture.inputs else texture

    def colour():
        if chance.random() < 0.45:
            return maybe_keyed(any_colour)
        return material.ramp(pattern(), {0.2: any_colour(), 0.8: any_colour()})

    def shader():
        kind = chance.choice(["Emission"] * 3 + ["BsdfPrincipled", "BsdfDiffuse", "BsdfToon"])
        node = material.node(kind, colour())
        return (
            material.feed(node, Strength=chance.choice([1, 1, 2, 5]))
            if kind == "Emission"
            else node
        )

    result, way = shader(), chance.random()
    if way < 0.25:
        share = (
            maybe_keyed(lambda: chance.uniform(0.2, 0.8)) if chance.random() < 0.6 else pattern()
        )
        result = material.node("MixShader", share, material.node("BsdfTransparent"), result)
    elif way < 0.35:
        result = material.node("MixShader", pattern(), shader(), result)
    elif way < 0.42:
        light = material.node("Emission", colour())
        result = material.node("AddShader", material.node("BsdfTransparent"), light)
    return material.show(result)

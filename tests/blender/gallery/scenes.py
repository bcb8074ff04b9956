"""Effects built as tutorials teach, with the form that each should take."""

import math
import random
from functools import partial

import bpy
import numpy as np

from xyangle_addon.blender.examples.nodes import Material

from .building import (
    UPRIGHT,
    add,
    compositor,
    emitter,
    geometry_nodes,
    image,
    key,
    linked,
    soft_dot,
    start,
    sun,
    text,
    tumble,
    wearing,
)

SCENES = {}
BLUE, ORANGE, RED = (0.1, 0.4, 1, 1), (1, 0.35, 0.02, 1), (1, 0.02, 0.02, 1)


def scene(forms, *variants, glows=False):
    """`forms` holds L if anything is to be Live, and F if anything is to be Frames."""

    def register(build):
        SCENES[build.__name__] = (build, forms, glows)
        for variant in variants:
            name, its_forms = variant.split()
            SCENES[f"{build.__name__}_{name}"] = (partial(build, name), its_forms, glows)
        return build

    return register


@scene("L", "bent F", "image L", "object_space L", glows=True)
def slash(variant=""):
    start(20)
    along = np.linspace(0, 1, 25)
    angle, width = np.radians(160 * along - 80), 0.02 + 0.45 * np.sin(np.pi * along)
    radius = np.column_stack([1.3 - width, np.full(25, 1.3)])
    lift = np.outer(np.sin(np.pi * along), [0, 0.25 * (variant == "bent")])
    points = np.dstack([radius * np.cos(angle)[:, None], radius * np.sin(angle)[:, None], lift])
    mesh = bpy.data.meshes.new("Slash")
    faces = [(2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2) for i in range(24)]
    mesh.from_pydata(points.reshape(-1, 3).tolist(), [], faces)
    material = Material()
    if variant == "object_space":
        length = material.node("VectorMath", material.coordinates("Object"), operation="LENGTH")
        across = material.node("MapRange", length, 0.85, 1.3)
    else:
        for uv, loop in zip(mesh.uv_layers.new().uv, mesh.loops, strict=True):
            uv.vector = (loop.vertex_index // 2 / 24, loop.vertex_index % 2)
        across = material.node("SeparateXYZ", material.coordinates("UV")).outputs["Y"]
    colour = material.ramp(across, {0: (0, 0.05, 1, 0), 0.6: (0, 0.7, 1, 1), 1: (1, 1, 1, 1)})
    if variant == "image":
        rows = np.array([[colour.color_ramp.evaluate(y / 31)] * 128 for y in range(32)])
        colour = material.node("TexImage", image=image(rows))
    material.emit(colour, 2, material.times(colour.outputs["Alpha"], {10: 1, 20: 0}))
    thing = wearing(linked("Slash", mesh), material)
    thing.location, thing.rotation_mode = (0.3, 0, 1.2), "ZXY"
    key(thing, "rotation_euler", {1: (0.9, -0.3, 1.6), 14: (0.9, -0.3, -0.6)})


def fire(material):
    noise = material.node("TexNoise", noise_dimensions="4D", W={1: 0, 40: 2})
    return material.emit(material.ramp(noise, {0.35: RED, 0.65: (1, 0.8, 0.1, 1)}))


@scene("F", "ico F", "disc F", "eevee F")
def fireball(variant=""):
    start(4 if variant == "eevee" else 24, "EEVEE" if variant == "eevee" else "CYCLES")
    root = key(linked("Fireball"), "location", {1: (0.6, 0, 1.2), 40: (2.6, 0, 1.2)})
    kind = {"ico": "ico_sphere", "disc": "circle"}.get(variant, "uv_sphere")
    flat = {"fill_type": "NGON", "rotation": UPRIGHT} if variant == "disc" else {}
    add(kind, fire(Material()), not flat, (0, 0, 0), radius=0.4, **flat).parent = root
    glowing = Material(Emission_Color=(1, 0.25, 0, 1), Emission_Strength=3)
    for side in (1, -1):
        ring = add("torus", glowing, at=(0, 0, 0), major_radius=0.6, minor_radius=0.025)
        ring.parent = root
        key(
            ring, "rotation_euler", {1: (side / 2, side * 0.6, 0), 40: (side / 2, side * 0.6, 6.28)}
        )


@scene("LF", "image F")
def ice(variant=""):
    start(50)
    sun(4)
    material = Material(Base_Color=(0.25, 0.6, 1, 1), Roughness=0.3)
    if variant == "image":
        picture = material.node("TexImage", image=image(np.tile([0.4, 0.7, 1, 1], (64, 64, 1))))
        material.feed(material.principled, Base_Color=picture)
    spike = add("cone", material, at=(0, 0, 0.9), vertices=6, radius1=0.35, depth=1.8)
    bpy.ops.object.transform_apply()
    spike.location.x = 1.5
    base = add("ico_sphere", material, at=(1.5, 0, 0.2), subdivisions=1, radius=0.45)
    for thing, grown in ((spike, {14: (1, 1, 1)}), (base, {10: (1, 1, 0.7)})):
        key(key(thing, "scale", {1: (0, 0, 0), **grown}), "hide_render", {1: False, 30: True})
    chance = random.Random(1)
    for number in range(4):
        height = 0.2 + 0.45 * number
        shard = add("cone", material, vertices=3, radius1=0.13, depth=0.3)
        end = (1.5 + chance.uniform(-1, 1), chance.uniform(-1, 1), height + number * 0.1)
        key(shard, "location", {30: (1.5, 0, height), 50: end})
        key(shard, "rotation_euler", {30: (0, 0, number), 50: (4, number, 3)})
        key(shard, "hide_render", {1: True, 30: False})


@scene("F", "flat L", glows=True)  # Its strokes are so thin that they mix with the stage.
def circle(variant=""):
    start(24)
    material = Material().emit({1: (0, 0.1, 1, 1), 24: (1, 0, 0, 1)})
    root = linked("Circle")
    root.rotation_mode, root.location.z = "ZXY", 0.1
    key(root, "rotation_euler", {1: (0.35, 0, 0), 24: (0.35, 0, 1)})
    for radius in () if variant else (1, 1.45):
        bpy.ops.curve.primitive_bezier_circle_add(radius=radius)
        ring = wearing(bpy.context.object, material)
        ring.data.bevel_depth, ring.parent = 0.02, root
    bpy.ops.curve.primitive_bezier_circle_add(radius=1.35)
    path = bpy.context.object
    runes = text("IGNIS * AQUA * TERRA * VENTUS * LUX * NOX *", material, 0.38)
    runes.location = runes.rotation_euler = (0, 0, 0)
    path.parent = runes.parent = root
    runes.modifiers.new("Curve", "CURVE").object = path
    if variant:
        bpy.ops.object.convert(target="MESH")


@scene("F", "torus F", glows=True)
def shockwave(variant=""):
    start(20)
    y, x = np.indices((64, 256))
    band = x // 32 % 2
    fade = (1 - y / (20 + 44 * np.abs(np.sin(x * np.pi / 32)))).clip(0)
    streaks = image(np.dstack([np.ones_like(fade), 0.4 + 0.6 * band, 0.1 + 0.8 * band, fade]))
    material = Material()
    moved = material.node("Mapping", material.coordinates("UV"), {1: (0, 0, 0), 20: (0.6, 0, 0)})
    texture = material.node("TexImage", moved, image=streaks)
    material.emit(texture, 1, material.times(texture.outputs["Alpha"], {12: 1, 20: 0}))
    if variant:
        wave = add("torus", material, at=(0, 0, 0.3), minor_radius=0.12)
    else:
        wave = add("cylinder", material, at=(0, 0, 0.3), depth=0.6, end_fill_type="NOTHING")
    wave.rotation_euler.x = 0.2
    key(wave, "scale", {1: (0.2, 0.2, 1), 20: (2, 2, 1)})


@scene("F", "nodes F", glows=True)
def spark(variant=""):
    camera = start().camera
    material = Material()
    if variant:
        age = material.node("Attribute", attribute_type="INSTANCER", attribute_name="age").outputs[
            2
        ]
    else:
        info = material.node("ParticleInfo").outputs
        age = material.node("Math", info["Age"], info["Lifetime"], operation="DIVIDE")
    colour = material.ramp(age, {0: (1, 1, 0.3, 1), 0.4: (1, 0.25, 0, 1), 1: (1, 0, 0, 0)})
    dot = material.node("TexImage", image=soft_dot())
    material.emit(colour, 2, material.times(dot.outputs["Alpha"], colour.outputs["Alpha"]))
    card = add("plane", material, at=(-9, 0, 1.3), size=1)
    facing = card.constraints.new("TRACK_TO")
    facing.target, facing.track_axis, facing.up_axis = camera, "TRACK_Z", "UP_Y"
    if not variant:
        emitter(card, use_rotation_instance=True, use_rotations=True, rotation_mode="NONE")
        return
    card.location, card.hide_render = (1, 0, 1.3), True
    nodes, _, output = geometry_nodes(add("ico_sphere", radius=0.05))
    frame = nodes.node("InputSceneTime").outputs["Frame"]
    way = nodes.node("FunctionNodeRandomValue", (-1, -1, -1), data_type="FLOAT_VECTOR")
    gone = nodes.node("ShaderNodeMath", frame, 22, operation="DIVIDE")
    points = nodes.node(
        "Points", 30, nodes.node("ShaderNodeVectorMath", way, gone, operation="SCALE")
    )
    source = nodes.node("ObjectInfo", card).outputs
    copies = nodes.node(
        "InstanceOnPoints",
        points,
        Instance=source["Geometry"],
        Rotation=source["Rotation"],
        Scale=(0.35,) * 3,
    )
    life = nodes.node("FunctionNodeRandomValue", 12, 30)
    aged = nodes.node("ShaderNodeMath", frame, life, operation="DIVIDE")
    nodes.feed(
        output, nodes.node("StoreNamedAttribute", copies, domain="INSTANCE", Name="age", Value=aged)
    )


@scene("L", "point_lamp L", "eevee L", "textured L", "unlit L", "squashed L", "mirrored L")
def gem(variant=""):
    start(engine="EEVEE" if variant == "eevee" else "CYCLES")
    material = Material(Base_Color=(0.7, 0.05, 0.15, 1))
    if variant == "point_lamp":
        bpy.ops.object.light_add(type="POINT", location=(4, -5, 6))
        bpy.context.object.data.energy = 1500
    elif variant == "unlit":
        material.emit(material.node("TexChecker", None, BLUE, ORANGE, 3))
    else:
        sun(2.5)
    if variant == "textured":
        checks = material.node("TexChecker", None, (0.7, 0.6, 0.1, 1), (0.1, 0.5, 0.2, 1), 3)
        material.show(material.node("BsdfDiffuse", checks))
    thing = tumble(add("ico_sphere", material, subdivisions=1, radius=0.7))
    thing.scale = {"squashed": (0.6, 1, 1.4), "mirrored": (-1, 1, 1)}.get(variant, (1, 1, 1))


@scene("L", "extruded F")
def word(variant=""):
    start()
    thing = tumble(text("K.O.!", Material().emit(ORANGE), 1), (0, 0.3, 0.8))
    if variant:
        sun()
        thing.data.materials[0] = Material(Base_Color=ORANGE).material
        thing.data.extrude, thing.data.bevel_depth = 0.08, 0.02


@scene("L")
def gradient_card():
    start()
    material = Material()
    gradient = material.node("TexGradient", material.coordinates("Generated"))
    material.emit(material.ramp(gradient, {0: BLUE, 1: ORANGE}))
    tumble(add("plane", material, size=1.2, rotation=UPRIGHT), (0.5, 2, 1))


@scene("L", "translucent L")
def crossed_cards(variant=""):
    start()
    root = tumble(linked("Cross"), (0.3, 0, 4))
    root.location = (1.3, 0, 1.2)
    stripes = np.ones((64, 64, 4))
    stripes[::16, :, :3] = 0.2
    for number, colour in enumerate((BLUE, ORANGE)):
        material = Material()
        picture = material.node("TexImage", image=image(stripes * colour), extension="EXTEND")
        material.emit(picture, 1, 0.9 if variant else None)
        turned = (math.pi / 2, 0, number * math.pi / 2)
        add("plane", material, at=(0, 0, 0), size=1.2, rotation=turned).parent = root


@scene("L")
def painted_triangle():
    start()
    material = Material()
    material.emit(material.node("VertexColor", layer_name="Paint"))
    thing = add("circle", material, vertices=3, fill_type="NGON", rotation=UPRIGHT, radius=0.9)
    paint = thing.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER")
    for corner, colour in zip(paint.data, (RED, BLUE, (0, 1, 0, 1)), strict=True):
        corner.color = colour
    tumble(thing, (0, 2, 0.8))


@scene("L")
def filled_curve():
    start()
    bpy.ops.curve.primitive_bezier_circle_add(location=(1.2, 0, 1.2), rotation=UPRIGHT, radius=0.7)
    thing = bpy.context.object
    thing.data.dimensions, thing.data.fill_mode = "2D", "BOTH"
    thing.data.splines[0].bezier_points[1].co.y = 0.1
    tumble(
        wearing(thing, Material(Base_Color=(0, 0, 0, 1), Emission_Color=RED, Emission_Strength=1)),
        (0, 1, 0.7),
    )


@scene("L")
def scrolling_beam():
    start(16)
    material = Material()
    moved = material.node("Mapping", material.coordinates("Object"), {1: (0, 0, 0), 16: (3, 0, 0)})
    colour = material.ramp(
        material.node("TexNoise", moved, Scale=2), {0.3: (0, 0.1, 1, 0), 0.7: (1, 1, 1, 1)}
    )
    material.emit(colour, 1, colour.outputs["Alpha"])
    add("plane", material, at=(1.6, 0, 1.2), rotation=UPRIGHT).scale = (1.2, 0.3, 1)


@scene("L", glows=True)
def glow_card():
    start()
    material = Material()
    gradient = material.node(
        "TexGradient", material.coordinates("Object"), gradient_type="SPHERICAL"
    )
    material.glow(material.ramp(gradient, {0: (0, 0, 0, 1), 1: ORANGE}), {1: 1, 30: 0.1})
    add("plane", material, rotation=UPRIGHT)


@scene("F", glows=True)
def aura():
    start(4)
    material = Material()
    rim = material.node("LayerWeight", 0.3).outputs["Facing"]
    material.glow(material.ramp(rim, {0.1: (0, 0, 0, 1), 1: BLUE}), 1.5)
    shell = add("uv_sphere", material, True, (0, 0, 1))
    key(shell, "scale", {1: (0.5, 0.5, 0.8), 4: (0.6, 0.6, 1)})


@scene("F", glows=True)
def flame_volume():
    start(6)
    material = Material()
    material.tree.nodes.remove(material.principled)
    shape = material.node("TexGradient", material.coordinates("Object"), gradient_type="SPHERICAL")
    material.feed(
        material.output, Volume=material.node("Emission", ORANGE, material.times(shape, 2))
    )
    key(add("cube", material), "scale", {1: (0.3,) * 3, 6: (0.7,) * 3})


@scene("F", glows=True)
def glare():
    scene = start(4)
    key(
        add("uv_sphere", Material().emit(BLUE, 8), True, radius=0.2),
        "location",
        {1: (1, 0, 1), 4: (1.5, 0, 1)},
    )
    compositor(scene, lambda tree: tree.nodes.new("CompositorNodeGlare"))


@scene("F", "agx F", "lampless F")
def monkey(variant=""):
    scene = start(8)
    if variant != "lampless":
        sun()
    if variant == "agx":
        scene.view_settings.view_transform = "AgX"
    thing = add("monkey", Material(Base_Color=(0.8, 0.4, 0.1, 1)), True, size=1.2)
    thing.modifiers.new("Subdivision", "SUBSURF")
    tumble(thing, (0, 0, 1))


@scene("F")
def waving_flag():
    start(12)
    material = Material()
    material.emit(material.node("TexChecker", material.coordinates("UV"), RED, BLUE, 4))
    flag = add(
        "grid", material, True, size=1.4, x_subdivisions=24, y_subdivisions=24, rotation=(1.1, 0, 0)
    )
    wave = flag.modifiers.new("Wave", "WAVE")
    wave.height, wave.width, wave.speed = 0.15, 0.4, 0.05


@scene("F")
def sheared_card():
    start(10)
    material = Material()
    material.emit(
        material.node(
            "TexImage", image=image(np.random.default_rng(0).random((8, 8, 4)).clip((0, 0, 0, 1)))
        )
    )
    card = add("plane", material, at=(0, 0, 0), size=0.8, rotation=(math.pi / 2, 0.7, 0))
    card.parent = key(linked("Stretch"), "scale", {1: (1, 1, 1), 10: (2, 1, 1)})
    card.parent.location = (1.5, 0, 1.2)


@scene("F")
def swarm():
    start(12)
    chip = add("cone", Material().emit(ORANGE), at=(-9, 0, 0), vertices=3)
    emitter(chip, 300, 0.06, use_rotations=True, rotation_factor_random=1)


@scene("F")
def falling_rocks():
    start(8).gravity.z = -150
    sun()
    stone = Material(Base_Color=(0.5, 0.4, 0.3, 1))
    for height in (1, 1.9):
        add("uv_sphere", stone, True, (1.4 + height / 20, 0, height), radius=0.3)
        bpy.ops.rigidbody.object_add()
    floor = add("plane", at=(1.4, 0, 0.4))
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    floor.hide_render = True


@scene("F")
def falling_cloth():
    start(10).gravity.z = -200
    material = Material()
    material.emit(material.node("TexChecker", material.coordinates("UV"), RED, BLUE, 4))
    cloth = add("grid", material, True, (1.6, 0, 1.8), size=0.8, rotation=(0.5, 0, 0))
    cloth.vertex_groups.new(name="Pin").add([110, 120], 1, "REPLACE")
    cloth.modifiers.new("Cloth", "CLOTH").settings.vertex_group_mass = "Pin"


@scene("F")
def metaballs():
    start(8)
    sun()
    for offset in (0, 0.5):
        bpy.ops.object.metaball_add(radius=0.5, location=(1.2 + offset, 0, 1.2))
        wearing(bpy.context.object, Material(Base_Color=(0.1, 0.8, 0.2, 1)))
    key(bpy.context.object, "location", {1: (1.5, 0, 1.2), 8: (2, 0, 1.4)})


@scene("F")
def grease_pencil():
    start(3, "EEVEE")
    adding = getattr(
        bpy.ops.object, "grease_pencil_add" if bpy.app.version >= (4, 3) else "gpencil_add"
    )
    adding(type="MONKEY", location=(1.4, 0, 1.2))
    for layer in bpy.context.object.data.layers:
        layer.use_lights = False
    tumble(bpy.context.object, (0, 0.4, 0))


@scene("F", glows=True)
def translucent_prism():
    start()
    tumble(add("cylinder", Material().emit(BLUE, 1, 0.4), vertices=5, radius=0.5, depth=1))


@scene("LF")
def planet_and_moon():
    start(16)
    add("uv_sphere", fire(Material()), True, radius=0.4)
    orbit = tumble(linked("Orbit"), (0, 0, 5))
    orbit.location = (1.2, 0, 1.2)
    add(
        "circle",
        Material().emit(BLUE),
        at=(0.9, 0, 0),
        fill_type="NGON",
        radius=0.2,
        rotation=UPRIGHT,
    ).parent = orbit


def example(name):
    start()
    bpy.ops.xyangle.add_example(name=name)


SCENES["example_slash"] = (partial(example, "slash"), "L", True)
SCENES["example_fireball"] = (partial(example, "fireball"), "F", True)
SCENES["example_crystal"] = (partial(example, "crystal"), "L", True)

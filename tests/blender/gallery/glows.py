"""More of the gallery: light that mixes with the stage, and scenes that only look simple."""

import bpy

from xyangle_addon.blender.examples.nodes import Material

from .building import UPRIGHT, add, compositor, emitter, key, linked, start, sun, text, tumble
from .scenes import BLUE, ORANGE, RED, scene

GREEN, VIOLET = (0.2, 1, 0.4, 1), (0.5, 0.1, 1, 1)


def round_falloff(material):
    place = material.coordinates("Object")
    return material.node("TexGradient", place, gradient_type="QUADRATIC_SPHERE").outputs[1]


@scene("L", "agx L", "filmic L", glows=True)
def faint_and_strong(variant=""):
    tones = start(2).view_settings
    tones.view_transform = {"agx": "AgX", "filmic": "Filmic"}.get(variant, "Standard")
    add("plane", Material().emit((1, 0.25, 0.04, 1), 6, 0.2), size=1.2, rotation=UPRIGHT)


@scene("L", glows=True)
def soft_flash():
    start(12)
    material = Material()
    material.emit(ORANGE, 12, material.times(round_falloff(material), {1: 1, 12: 0.05}))
    add("plane", material, rotation=UPRIGHT)


@scene("L", glows=True)
def principled_with_little_alpha():
    start(8)
    material = Material(
        Base_Color=(0, 0, 0, 1), Emission_Color=VIOLET, Emission_Strength=9, Alpha=0.15
    )
    tumble(
        add("circle", material, vertices=6, fill_type="NGON", radius=0.7, rotation=UPRIGHT),
        (0, 1, 0.5),
    )


@scene("L", glows=True)
def fading_word():
    start(12)
    text("HIT", Material().emit(GREEN, 4, {1: 1, 12: 0}), 0.9)


@scene("F", "agx F", glows=True)
def shell(variant="", engine="CYCLES"):
    start(4, engine).view_settings.view_transform = "AgX" if variant else "Standard"
    material = Material()
    rim = material.node("LayerWeight", 0.35).outputs["Facing"]
    material.emit(BLUE, 7, material.times(rim, 0.5))
    key(add("uv_sphere", material, True), "scale", {1: (0.4,) * 3, 4: (0.8, 0.7, 0.9)})


@scene("F", glows=True)
def eevee_shell():
    shell(engine="EEVEE")


@scene("F", glows=True)
def nested_shells():
    start(4)
    for radius, colour in ((0.3, (1, 1, 0.7, 1)), (0.5, ORANGE), (0.7, RED)):
        add("uv_sphere", Material().emit(colour, 4, 0.15), True, radius=radius)


@scene("F", glows=True)
def overlapping_discs():
    start(6)
    for depth, colour in enumerate((RED, GREEN, BLUE)):
        at = (1 + 0.25 * depth, 0.1 * depth, 1.2)
        material = Material().emit(colour, 1.5, 0.45)
        add("circle", material, at=at, fill_type="NGON", radius=0.5, rotation=UPRIGHT)


@scene("F", glows=True)
def flame_of_noise():
    start(8).render.fps = 24
    material = Material()
    noise = material.node("TexNoise", noise_dimensions="4D", W={1: 0, 8: 1}, Scale=3)
    colour = material.ramp(noise, {0.4: (1, 0.05, 0, 0), 0.7: (1, 0.6, 0.1, 0.6)})
    material.emit(colour, 8, colour.outputs["Alpha"])
    add("uv_sphere", material, True, radius=0.5).scale.z = 1.6


@scene("F", glows=True)
def dark_smoke_with_embers():
    start(4)
    material = Material()
    noise = material.node("TexNoise", Scale=4)
    colour = material.ramp(noise, {0.55: (0.01, 0.01, 0.01, 1), 0.7: (6, 1, 0.1, 1)})
    core = material.node(
        "Math", 1, material.node("LayerWeight").outputs["Facing"], operation="SUBTRACT"
    )
    add("uv_sphere", material.emit(colour, 1, material.times(core, 0.6)), True, radius=0.7)


@scene("F", glows=True)
def glowing_sparks():
    start(12).render.fps = 24
    dot = add(
        "uv_sphere", Material().emit(ORANGE, 10, 0.3), True, (-9, 0, 0), segments=8, ring_count=6
    )
    emitter(dot, 40, 0.07)


@scene("F", glows=True)
def ring_round_the_player():
    start(6)
    ring = add("torus", Material().emit(GREEN, 5, 0.25), True, (0, 0, 0.8), minor_radius=0.12)
    tumble(ring, (0.4, 0.2, 0))


def fog_glow(tree):
    node = tree.nodes.new("CompositorNodeGlare")
    if "Type" in node.inputs:
        node.inputs["Type"].default_value = "Fog Glow"
    else:
        node.glare_type = "FOG_GLOW"
    return node


@scene("F", glows=True)
def beam_with_bloom():
    compositor(start(2), fog_glow)
    beam = Material().emit((0.2, 0.6, 1, 1), 8)
    add("cylinder", beam, True, (4, 0, 1.2), radius=0.15, depth=7, rotation=(0, 1.5708, 0))


@scene("F", glows=True)
def orb_with_bloom():
    compositor(start(8), fog_glow)
    orb = add("uv_sphere", Material().emit((1, 0.4, 0.1, 1), 15), True, radius=0.4)
    key(orb, "scale", {1: (0.5,) * 3, 8: (1.2,) * 3})


@scene("F", glows=True)
def glass_ball():
    start(2)
    sun()
    material = Material()
    add("uv_sphere", material.show(material.node("BsdfGlass")), True, radius=0.7)


@scene("F")
def lit_by_an_emitter():
    start(2)
    material = Material()
    add("cube", material.show(material.node("BsdfDiffuse")), size=1, rotation=(0.4, 0, 0.6))
    add("uv_sphere", Material().emit((1, 0.1, 0.05, 1), 20), True, (0.2, -0.8, 1.2), radius=0.3)


@scene("F")
def light_path():
    start(2)
    material = Material()
    seen = material.node("LightPath").outputs["Ray Length"]
    material.emit(material.ramp(material.times(seen, 0.06), {0.3: RED, 0.9: BLUE}))
    add("plane", material, size=1.2, rotation=UPRIGHT)


@scene("F")
def lit_pencil():
    made = start(2, "EEVEE")
    made.world.color = (1, 1, 1)
    if bpy.app.version < (5, 0):
        made.world.use_nodes = True
    made.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    adding = "grease_pencil_add" if bpy.app.version >= (4, 3) else "gpencil_add"
    getattr(bpy.ops.object, adding)(type="MONKEY", location=(1.4, 0, 1.2))
    bpy.context.object.parent = linked("Root")

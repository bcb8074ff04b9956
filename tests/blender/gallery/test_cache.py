"""Pictures are rendered once, and an edit that changes the look is never served from the cache."""

import os
import random
import shutil
from contextlib import suppress
from zlib import crc32

import bpy
import numpy as np
import pytest

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.render import cache
from xyangle_addon.blender.settings import GUIDE
from xyangle_addon.messages import UserError

from .building import UPRIGHT, add, geometry_nodes, image, key, start, sun
from .comparing import export
from .scenes import BLUE, RED


def build():
    """One object of each kind of picture: Frames, a rendered Live face and shaded ones."""
    start(2)
    sun()
    material = Material("Skin")
    picture = material.node("TexImage", image=image(np.tile(RED, (4, 4, 1))))
    checks = material.node("TexChecker", None, picture, BLUE, 2)
    material.feed(material.principled, Base_Color=checks)
    add("uv_sphere", material, True, (1, 0, 1), radius=0.1)
    card = Material("Card")
    card.emit(card.ramp(card.node("TexGradient"), {0: RED, 1: BLUE}))
    add("plane", card, at=(2, 0, 1), size=0.2, rotation=UPRIGHT)
    add("cone", Material("Gem", Base_Color=RED), at=(2, 0, 2), vertices=4, radius1=0.1, depth=0.2)


def looks():
    sprites = export()[0].sprites
    return [(str(s.shade), [crc32(cel.pixels.tobytes()) for cel in s.art.cels]) for s in sprites]


def node(material, kind):
    return next(each for each in bpy.data.materials[material].node_tree.nodes if each.type == kind)


def paint():
    bpy.data.images["Picture"].pixels.foreach_set(np.tile(np.float32([0, 1, 0, 1]), 16))
    bpy.data.images["Picture"].update()


def dent():
    for vertex in bpy.data.objects["Sphere"].data.vertices:
        vertex.co.x *= 0.5


EDITS = {
    "socket": lambda: setattr(node("Skin", "TEX_CHECKER").inputs["Scale"], "default_value", 5),
    "ramp": lambda: setattr(node("Card", "VALTORGB").color_ramp.elements[0], "position", 0.5),
    "muting": lambda: setattr(node("Card", "VALTORGB"), "mute", True),
    "shaded": lambda: setattr(node("Gem", "BSDF_PRINCIPLED").inputs[0], "default_value", BLUE),
    "paint": paint,
    "vertices": dent,
    "lamp": lambda: setattr(bpy.data.lights[-1], "energy", 1),
    "lamp_turned": lambda: setattr(bpy.data.objects["Sun"], "rotation_euler", (1, 0, 1)),
    "later_key": lambda: key(bpy.data.objects["Sun"].data, "energy", {1: 3, 2: 0.5}),
    "exposure": lambda: setattr(bpy.context.scene.view_settings, "exposure", -1),
    "modifier": lambda: bpy.data.objects["Sphere"].modifiers.new("Twist", "SIMPLE_DEFORM"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_gives_what_an_empty_cache_would(edit, cache_folder):
    build()
    before = looks()
    EDITS[edit]()
    after = looks()
    shutil.rmtree(cache_folder)
    assert before != after == looks()


def rich_scene(variant):
    """Every kind of owner has something to change, and all of it shows."""
    scene = start(2)
    scene.cycles.samples = 2
    bpy.ops.object.light_add(type="SPOT", location=(1, -2, 1.2), rotation=UPRIGHT)
    bpy.context.object.data.energy = 200
    material = Material("Skin")
    noise = material.node("TexNoise", material.node("Mapping", material.coordinates("Object")))
    tint = material.node(
        "MixRGB",
        0.3,
        material.ramp(noise, {0.3: RED, 0.7: BLUE}),
        material.node("ObjectInfo").outputs["Color"],
    )
    material.feed(material.principled, Base_Color=tint)
    ball = add("uv_sphere", material, True, (1, 0, 1.2), radius=0.12, segments=8, ring_count=6)
    ball.modifiers.new("Twist", "SIMPLE_DEFORM")
    nodes, given, output = geometry_nodes(ball)
    nodes.feed(output, nodes.node("Transform", given))
    if variant == 1:
        card = Material("Card")
        card.emit(card.ramp(card.node("TexGradient"), {0: RED, 1: BLUE}), 2, 0.6)
        add("plane", card, at=(1.4, 0, 1.2), size=0.15, rotation=UPRIGHT)
        add("cone", Material(Base_Color=RED), at=(0.7, 0, 1.2), vertices=4, radius1=0.07, depth=0.1)
    elif variant == 2:
        scene.world.color = (0.3, 0.3, 0.3)
        ball.modifiers.new("Array", "ARRAY")
        ball.data.materials[0].node_tree.nodes["Noise Texture"].inputs["Scale"].driver_add(
            "default_value"
        ).driver.expression = "frame"


def owners(kind):
    scene, objects = bpy.context.scene, [o for o in bpy.context.scene.objects if not o.get(GUIDE)]

    def with_nodes(blocks):
        nodes = [
            node
            for block in blocks
            for node in getattr(getattr(block, "node_tree", block), "nodes", ())
        ]
        sockets = [s for node in nodes for s in node.inputs if not s.is_linked and s.enabled]
        stops = [
            stop for node in nodes if node.type == "VALTORGB" for stop in node.color_ramp.elements
        ]
        return [*blocks, *nodes, *sockets, *sockets, *stops]

    meshes = [obj.data for obj in objects if obj.type == "MESH"]
    return {
        "object": lambda: [*objects, *(obj.cycles for obj in objects)],
        "data": lambda: [
            *meshes,
            *(part[0] for mesh in meshes for part in (mesh.vertices, mesh.polygons)),
        ],
        "material": lambda: with_nodes(list(bpy.data.materials)),
        "modifier": lambda: (
            [m for obj in objects for m in obj.modifiers] * 3
            + with_nodes(list(bpy.data.node_groups))
        ),
        "lamp": lambda: with_nodes(list(bpy.data.lights)),
        "world": lambda: [
            *with_nodes([scene.world]),
            scene.world.cycles,
            scene.world.cycles_visibility,
        ],
        "view layer": lambda: [bpy.context.view_layer, bpy.context.view_layer.cycles],
        "scene": lambda: [scene.render, scene.cycles, scene.cycles, scene.view_settings],
    }[kind]()


KINDS = ("object", "data", "material", "modifier", "lamp", "world", "view layer", "scene")
LEFT_ALONE = (
    "select",
    "show_expanded",
    "use_fake",
    "use_extra",
    "tag",
    "is_runtime",
    "location_",
    "bl_",
)
LEFT_ALONE += (
    "engine",
    "device",
    "feature_set",
    "shading_system",
    "fps",
    "frame_map",
    "threads",
    "debug_",
)
LEFT_ALONE += ("loop_start", "enabled")  # These can crash Blender's own render.


def change_something(chance):
    """Gives a random property another value, and returns its name."""
    kind = chance.choice(KINDS)
    while True:
        owner = chance.choice(owners(kind))
        field = chance.choice(owner.bl_rna.properties[:])
        if isinstance(owner, bpy.types.NodeSocket):
            field = owner.bl_rna.properties.get("default_value", field)
        name, is_array = field.identifier, getattr(field, "is_array", False)
        if field.is_readonly or name.startswith(LEFT_ALONE) or "matrix" in name:
            continue
        old = getattr(owner, name)
        if field.type == "BOOLEAN" and not is_array:
            new = not old
        elif field.type == "FLOAT":
            new = (np.array(old) * 0.5 + 0.3).tolist()
        elif field.type == "INT" and not is_array:
            new = old + 1
        elif field.type == "ENUM" and field.enum_items and not field.is_enum_flag:
            new = chance.choice(field.enum_items.keys())
        else:
            continue
        with suppress(AttributeError, TypeError, RuntimeError, ValueError):
            before = np.array(old).tolist()
            setattr(owner, name, new)
            if np.array(getattr(owner, name)).tolist() != before:
                return f"{kind}: {owner.bl_rna.identifier}.{name}"


def outcome(**source):
    try:
        sprites = export(**source)[0].sprites
    except UserError as error:
        return str(error)
    cels = [[crc32(cel.pixels.tobytes()) for cel in sprite.art.cels] for sprite in sprites]
    return [cels, [(str(s.shade), s.position.round(2).tolist()) for s in sprites]]


@pytest.mark.parametrize("seed", range(int(os.environ.get("CHANGES", 16))))
def test_after_any_change_the_cache_gives_what_a_fresh_render_does(
    seed, monkeypatch, tmp_path_factory
):
    shared = tmp_path_factory.getbasetemp() / "shared pictures"
    monkeypatch.setattr(cache, "cache_folder", lambda: shared)
    rich_scene(seed % 3)
    before = outcome()
    changed = change_something(random.Random(seed))
    cached = outcome()
    print("CHANGE", changed, "shows" if cached != before else "unseen")
    assert cached == outcome(uses_cache=False), changed


def test_a_freestyle_line_is_never_served_from_the_cache(renders):
    build()
    bpy.context.scene.render.use_freestyle = True
    lines = bpy.context.view_layer.freestyle_settings.linesets
    style = (lines.active or lines.new("Lines")).linestyle = bpy.data.linestyles.new("Ink")
    before = looks()
    style.color = (0, 1, 0)
    assert looks() != before


def test_hair_follows_its_vertex_weights():
    start(1)
    scalp = add("ico_sphere", Material().emit(RED), True, radius=0.2)
    group = scalp.vertex_groups.new(name="Density")
    group.add(range(len(scalp.data.vertices)), 1, "REPLACE")
    hair = scalp.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system
    hair.settings.type, hair.settings.count, hair.settings.hair_length = "HAIR", 40, 0.3
    hair.settings.root_radius, hair.vertex_group_density = 4, group.name
    before = looks()
    group.add([each.index for each in scalp.data.vertices if each.co.x < 0], 0, "REPLACE")
    scalp.data.update()
    assert looks() != before


def test_the_input_of_a_node_modifier_changes_the_picture():
    start(1)
    material = Material()
    material.emit(material.node("Attribute", attribute_name="tint"))
    ball = add("uv_sphere", material, True, radius=0.2)
    nodes, given, output = geometry_nodes(ball)
    tint = nodes.tree.interface.new_socket("Tint", socket_type="NodeSocketFloat")
    nodes.feed(output, nodes.node("StoreNamedAttribute", given, None, "tint", given.outputs[1]))
    before, modifier = looks(), ball.modifiers[0]
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, tint.identifier).value = 1
    else:
        modifier[tint.identifier] = 1.0
    ball.update_tag()
    assert looks() != before


def test_a_small_move_renders_nothing_again(renders):
    start(3)
    sun()
    ball = key(
        add("uv_sphere", Material(), True, radius=0.2), "scale", {1: (1, 1, 1), 3: (1, 2, 2)}
    )
    (before,) = export()[0].sprites
    renders.clear()
    ball.location.x += 5 / bpy.context.scene.xyangle.pixels_per_unit
    (after,) = export()[0].sprites
    assert not renders and after.position - before.position == pytest.approx(
        np.tile([5, 0, 0], (3, 1))
    )


def test_a_texture_that_lies_in_the_world_changes_when_the_game_moves_with_its_object():
    start(1)
    material = Material()
    material.emit(material.node("TexChecker", material.node("NewGeometry"), RED, BLUE, 2))
    ball = add("uv_sphere", material, True, radius=0.3)
    before = outcome()
    for obj in (ball, bpy.data.objects["Game"]):
        obj.location.x += 0.5
    assert before != outcome() == outcome(uses_cache=False)


def test_clear_cache_has_everything_rendered_again(renders):
    build()
    looks()
    count = len(renders)
    bpy.ops.xyangle.clear_cache()
    looks()
    assert len(renders) == 2 * count


def test_nothing_is_rendered_again_in_a_reopened_file(renders, tmp_path):
    build()
    bpy.context.scene.render.filepath = f"{tmp_path}/"
    before = looks()
    assert renders
    bpy.context.scene.xyangle.effect_name = "renamed"
    node("Card", "VALTORGB").location.x += 50
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    renders.clear()
    assert looks() == before and not renders


def test_a_second_export_renders_what_the_first_did(cache_folder):
    build()
    before = looks()
    shutil.rmtree(cache_folder)
    assert looks() == before


def test_damaged_pictures_are_rendered_again(cache_folder):
    build()
    before = looks()
    for number, path in enumerate(cache_folder.iterdir()):
        path.write_bytes(path.read_bytes()[: 40 * number])
    assert looks() == before


def test_the_cache_keeps_to_its_size(cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 5000)
    build()
    looks()
    assert 0 < sum(path.stat().st_size for path in cache_folder.iterdir()) <= 5000

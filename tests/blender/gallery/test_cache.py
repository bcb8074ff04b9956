"""Pictures are rendered once, and an edit that changes the look is never served from the cache."""

import shutil
from zlib import crc32

import bpy
import numpy as np
import pytest

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.render import cache

from .building import UPRIGHT, add, image, key, start, sun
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

"""`second` is what the second release wrote in Blender 4.3.2.

Its .blend has four effects. The first two are installed in the character, the first with a starter
in state 200. The preset has the settings of the third.
"""

import shutil
from pathlib import Path

import addon_utils
import bpy
import pytest

from tools.inside import enable_addon
from xyangle_addon.blender.settings.effect_list import effects_of
from xyangle_addon.blender.settings.migration import VERSION, stored_values
from xyangle_addon.install.installer import installed_effects
from xyangle_addon.mugen.character import Character

from ... import small_character

ops = bpy.ops.xyangle
EFFECTS = [
    ("炎", "OPPONENT", 2, 200),
    ("spark", "PLAYER", 3, -1),
    ("flash", "SCREEN", 4, -1),
    ("dust", "STAGE", 5, -1),
]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parent / "second", tmp_path / "second")


def open_effects(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "effects.blend"), load_ui=False)
    return bpy.context.scene


def assert_whole(scene):
    effects = effects_of(scene)
    assert [(e.effect_name, e.anchor, e.start_time, e.move) for e in effects] == EFFECTS
    assert [e.follow for e in effects] == [False, True, False, False]
    assert scene.xyangle.version == VERSION
    assert not any({"follow", "other_anchor"} & set(stored_values(e).keys()) for e in effects)


def test_every_effect_opens_and_saves_whole(folder):
    scene = open_effects(folder)
    for index in (3, 2, 1, 0):
        scene.xyangle_effects.active = index
        assert scene.frame_end == 4 + index
    assert_whole(scene)
    bpy.ops.wm.save_mainfile()
    assert_whole(open_effects(folder))


@pytest.mark.parametrize("link", [False, True])
def test_its_scene_is_whole_in_another_file(folder, link):
    bring = bpy.ops.wm.link if link else bpy.ops.wm.append
    before = set(bpy.data.scenes)
    bring(directory=str(folder / "effects.blend/Scene"), filename="Scene")
    assert_whole((set(bpy.data.scenes) - before).pop())


def test_the_add_on_may_be_enabled_after_the_file_is_open(folder):
    addon_utils.disable("xyangle_addon")
    try:
        scene = open_effects(folder)
    finally:
        enable_addon()
    ops.export_text()
    assert_whole(scene)


def test_its_preset_and_one_of_today_set_the_anchor(scene, folder, monkeypatch):
    monkeypatch.setattr(bpy.types.XYANGLE_PT_presets, "bl_label", "Presets")  # Saving sets it.
    ops.load_preset(filepath=str(folder / "preset.txt"))
    assert (scene.xyangle.anchor, scene.xyangle.start_time) == ("SCREEN", 4)
    assert "other_anchor" not in stored_values(scene.xyangle)
    ops.save_preset(name="today")
    saved = Path(bpy.utils.preset_find("today", "xyangle"))
    assert f".version = {VERSION}\n" in saved.read_text()
    scene.xyangle.anchor = "PLAYER"
    ops.load_preset(filepath=str(saved))
    saved.unlink()
    assert scene.xyangle.anchor == "SCREEN"


def test_its_installed_effects_update_and_remove_whole(folder):
    open_effects(folder)
    boxer = folder / "boxer/boxer.def"
    ops.export_all(to="CHARACTER")
    assert installed_effects(boxer) == [name for name, *_ in EFFECTS]
    assert boxer.with_suffix(".cns").read_text().count("stateno = 7000") == 1
    for name, *_ in EFFECTS:
        ops.remove_from_character(name=name)
    fresh = small_character.write_character(folder / "fresh")
    assert list(Character(boxer).sff.sprites) == list(Character(fresh).sff.sprites)
    for suffix in (".def", ".air", ".cns"):
        assert boxer.with_suffix(suffix).read_text() == fresh.with_suffix(suffix).read_text()


def test_renaming_an_effect_that_it_installed_asks_and_replaces(folder):
    open_effects(folder).xyangle.effect_name = "flame"
    with pytest.raises(RuntimeError, match="another copy"):
        ops.export_to_character()
    ops.export_to_character(overwrite=True)
    assert installed_effects(folder / "boxer/boxer.def") == ["flame", "spark"]

import csv
import shutil

import bpy
import pytest

from xyangle_addon.install.installer import installed_effects

from .conftest import DATA, STORED, plain_values


def assert_whole():
    scene, objects = bpy.context.scene, bpy.data.objects
    sprites = objects["Card"], objects["Card"].active_material, objects["Rig"].pose.bones[0]
    for kind, settings in (
        ("scene", scene.xyangle),
        ("snippet", scene.xyangle_snippet),
        *(("sprite", owner.xyangle) for owner in sprites),
    ):
        assert plain_values(settings, STORED[kind]) == STORED[kind]


def test_a_blend_opens_exports_and_saves_with_every_setting(old_scene, tmp_path):
    assert_whole()
    bpy.ops.xyangle.export()
    code = (tmp_path / "fire.zss").read_text()
    for part in ("StateDef 8300", "anim: 120", "id: 8200", "Time*3", "Time*20"):
        assert part in code
    bpy.ops.xyangle.export_to_character()
    assert installed_effects(tmp_path / "boxer/boxer.def") == ["炎 Fire"]
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert_whole()


def test_its_settings_become_those_of_the_first_effect(old_scene, tmp_path):
    bpy.ops.xyangle.export()
    alone = (tmp_path / "fire.zss").read_bytes()
    bpy.ops.xyangle.add_effect()
    bpy.ops.xyangle.add_action(anim=20)
    assert not old_scene.xyangle.loop and old_scene.xyangle.localcoord == 640
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    (tmp_path / "fire.zss").unlink()
    bpy.ops.xyangle.export_all(to="FILES")
    assert (tmp_path / "fire.zss").read_bytes() == alone and (tmp_path / "effect.zss").exists()
    bpy.context.scene.xyangle_effects.active = 0
    assert_whole()


def test_its_keyed_angles_still_turn_the_card(old_scene, tmp_path):
    bpy.ops.xyangle.export(filepath="//angles.csv")
    rows = list(csv.DictReader((tmp_path / "angles.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["y1"]) for row in rows] == pytest.approx(range(10, 60, 5), abs=1e-3)
    assert [float(row["x2"]) for row in rows] == pytest.approx([-30] * 10, abs=1e-3)


def test_its_collection_exporter_still_writes(old_scene, tmp_path):
    bpy.ops.wm.collection_export_all()
    assert "StateDef 9100" in (tmp_path / "exporter.zss").read_text()


def test_a_preset_sets_all_that_it_holds(scene, tmp_path):
    names = [name for name in STORED["scene"] if f".{name} = " in (DATA / "preset.txt").read_text()]
    bpy.ops.xyangle.load_preset(filepath=str(shutil.copy(DATA / "preset.txt", tmp_path / "old.py")))
    assert len(names) == 28
    assert plain_values(scene.xyangle, names) == {name: STORED["scene"][name] for name in names}

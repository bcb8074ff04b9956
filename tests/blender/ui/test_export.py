import csv
from contextlib import suppress

import bpy
import pytest

from xyangle_addon.blender.ui.results import latest

ops = bpy.ops.xyangle


def last_yangle(path):
    with open(path, encoding="utf-8-sig") as stream:
        return float(list(csv.DictReader(stream))[-1]["yangle"])


def test_export_again_writes_the_remembered_file(scene, card, tmp_path):
    path = tmp_path / "角度.csv"
    ops.export_file(filepath=str(path))
    assert (last_yangle(path), scene.xyangle.format) == (90, "CSV")
    scene.frame_end = 1
    ops.export()
    assert last_yangle(path) == 0


@pytest.mark.parametrize(
    ("typed", "written"), [("fx", "fx.cns"), ("fx.st", "fx.st"), ("kfm.def", "kfm.def.cns")]
)
def test_the_name_gets_an_ending(card, tmp_path, typed, written):
    ops.export_file(filepath=str(tmp_path / typed))
    assert b"type = Explod\r\n" in (tmp_path / written).read_bytes()


def test_a_file_beside_the_blend_is_remembered_as_relative(scene, card, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "effect.blend"))
    ops.export_file(filepath=str(tmp_path / "effect.cns"))
    assert scene.xyangle.path == "//effect.cns"


@pytest.mark.parametrize(
    ("path", "cause"),
    [("//fx.cns", "not saved"), ("{}/none/fx.cns", "Cannot write"), ("{}", "is a folder")],
)
def test_a_bad_path_is_named_and_not_remembered(scene, card, tmp_path, path, cause):
    with pytest.raises(RuntimeError, match=cause) as raised:
        ops.export_file(filepath=path.format(tmp_path))
    assert "Traceback" not in str(raised.value)
    assert cause in str(latest(scene).error)
    assert not scene.xyangle.path


def test_nothing_selected_leaves_the_file(tmp_path):
    path = tmp_path / "fx.cns"
    path.write_text("; XYangle")
    with pytest.raises(RuntimeError, match="Nothing is selected"):
        ops.export(filepath=str(path))
    assert path.read_text() == "; XYangle"


def test_a_text_block_is_used_again_until_it_is_edited(card):
    ops.export_text()
    ops.export_text()
    (block,) = bpy.data.texts
    assert "\r" not in block.as_string()
    block.write("; mine\n")
    ops.export_text()
    ops.export_text()
    assert len(bpy.data.texts) == 2
    assert "; mine" in block.as_string()


def test_the_result_has_the_starter_and_goes_with_the_file(scene, card):
    scene.xyangle.self_contained, scene.xyangle.state = True, 4321
    ops.export_text()
    assert "stateno = 4321" in latest(scene).starter
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assert latest(bpy.context.scene) is None


def test_a_collection_exporter_writes_its_own_collection(scene, card, tmp_path):
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Effect"]
    bpy.ops.collection.exporter_add(name="XYANGLE_FH_effect")
    properties = scene.xyangle.collection.exporters[0].export_properties
    path = tmp_path / "fx.cns"
    properties.filepath, properties.number = str(path), 8100
    scene.xyangle.source = "SELECTED"
    card.select_set(False)
    for _ in range(2):
        bpy.ops.collection.export_all()
    assert "anim = 8100" in path.read_text()

    path.write_text("[Statedef 200]")
    with suppress(RuntimeError):  # Only some versions pass the exporter's error on.
        bpy.ops.collection.export_all()
    assert "text that no export wrote" in str(latest(scene).error)
    assert path.read_text() == "[Statedef 200]"


def test_a_stock_preset_changes_the_code(scene, card):
    ops.use_preset(preset="ZSS")
    ops.export_text()
    assert "[statedef 7000" in bpy.data.texts["effect.zss"].as_string().lower()


def test_a_saved_preset_comes_back_without_the_effects_own_numbers(scene, tmp_path):
    settings = scene.xyangle
    settings.game_size, settings.steer_yaw, settings.first_id = (640, 480), "Time*3", 1
    ops.save_preset(name="試し")
    saved = bpy.utils.preset_find("試し", "xyangle")
    settings.game_size, settings.steer_yaw, settings.first_id = (1280, 720), "", 2
    ops.load_preset(filepath=saved)
    ops.save_preset(name="試し", remove_name=True)
    assert (settings.game_size[0], settings.steer_yaw, settings.first_id) == (640, "Time*3", 2)

    damaged = tmp_path / "damaged.py"
    damaged.write_text(
        "import bpy\ns = bpy.context.scene.xyangle\ns.game_size = s.steer_pivot = (1, 1)\nsett"
    )
    with pytest.raises(RuntimeError, match="is damaged"):
        ops.load_preset(filepath=str(damaged))
    assert (settings.game_size[:], settings.steer_pivot[:]) == ((640, 480), (0, 0))


def test_the_snippet_takes_the_panels_settings(scene):
    settings = scene.xyangle_snippet
    settings.use_expressions, settings.first, settings.write = True, "Time*17", 10
    settings.use, settings.explod_id = "MODIFY", 555
    ops.snippet_text()
    code = bpy.data.texts["snippet.cns"].as_string()
    assert all(part in code for part in ("Time*17", "fvar(12)", "ModifyExplod", "555"))
    settings.first = "Time*"
    with pytest.raises(RuntimeError) as raised:
        ops.snippet_text()
    assert "Time*" in str(raised.value) and "Traceback" not in str(raised.value)

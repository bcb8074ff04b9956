"""Scripts and the command line replace nothing of the author's unless they are told to."""

import sys
import time

import bpy
import pytest

from xyangle_addon.blender.ui import character as operators
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.version import VERSION

from ...small_character import contents

ops = bpy.ops.xyangle


@pytest.mark.parametrize("name", ["boxer.cns", "boxer_xyangle.cns", "added_to.cns"])
def test_the_authors_files(character, card, capsys, name):
    ops.export_to_character()
    earlier, path = character.with_name("added_to.cns"), character.with_name(name)
    ops.export(filepath=str(earlier))
    earlier.write_bytes(earlier.read_bytes() + b"[Statedef 300]\r\n")
    before = contents(character)
    assert main(["export", "--out", str(path)]) == 1
    assert "add --overwrite." in capsys.readouterr().err
    with pytest.raises(RuntimeError, match="overwrite=True"):
        ops.export(filepath=str(path))
    assert contents(character) == before

    assert main(["export", "--out", str(path), "--overwrite"]) == 0
    assert path.read_bytes().startswith(f"; XYangle {VERSION} effect".encode())
    path.write_bytes(before[name])
    ops.export(filepath=str(path), overwrite=True)
    assert path.read_bytes().startswith(f"; XYangle {VERSION} effect".encode())


def copy_of(card, name):
    copy = card.copy()
    copy.name = name
    return copy


def another_collection(card):
    other = bpy.data.collections.new("B")
    bpy.context.scene.collection.children.link(other)
    other.objects.link(copy_of(card, "Other"))
    bpy.context.scene.xyangle.collection = other
    return bpy.context.scene


def full_copy(_card):
    scenes = set(bpy.data.scenes)
    bpy.ops.scene.new(type="FULL_COPY")
    return (set(bpy.data.scenes) - scenes).pop()


@pytest.mark.parametrize("switch", [another_collection, full_copy])
def test_another_effect_of_the_same_name(character, card, switch):
    ops.export_to_character()
    before, scene = contents(character), switch(card)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        with pytest.raises(RuntimeError, match="other objects"):
            ops.export_to_character()
        assert main(["export", "--into", str(character)]) == 1
        assert contents(character) == before
        ops.export_to_character(overwrite=True)
        assert str(latest(scene).lines[0]).startswith("Replaced")
        ops.export_to_character()


def test_working_on_an_effect_does_not_make_it_another(scene, character, card):
    ops.export_to_character()
    card.name = "Renamed"
    ops.export_to_character()
    assert str(latest(scene).lines[0]).startswith("Updated")
    scene.xyangle.collection.name = "Renamed too"
    scene.xyangle.collection.objects.link(copy_of(card, "Second"))
    ops.export_to_character()
    assert str(latest(scene).lines[0]).startswith("Updated")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in game is a shell script")
def test_a_timer_deletes_the_copy_that_try_it_played(character, card, tmp_path):
    (program := tmp_path / "Ikemen_GO_Linux").write_text("#!/bin/sh\n")
    (tmp_path / "data").mkdir()
    program.chmod(0o755)
    ops.try_it(filepath=str(program))
    assert bpy.app.timers.is_registered(operators.poll_trials)
    assert list(tmp_path.glob("chars/xyangle-try-*"))
    while operators.poll_trials():  # Timers do not run without a window.
        time.sleep(0.02)
    assert not list(tmp_path.glob("chars/xyangle-try-*"))

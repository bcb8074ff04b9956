"""A renamed effect replaces its install, and a copy never replaces its original."""

import bpy
import pytest

from xyangle_addon.cli import main
from xyangle_addon.install.installer import installed_effects
from xyangle_addon.mugen.character import Character

from ...small_character import contents

ops = bpy.ops.xyangle


@pytest.fixture(autouse=True)
def fireball(scene, character, card):
    ops.set_move(state=200)
    scene.xyangle.effect_name = "fireball"
    ops.export_to_character()


def export_as(name, **answers):
    bpy.context.scene.xyangle.effect_name = name
    ops.export_to_character(**answers)


def save_as(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def test_a_new_name_replaces_the_install_under_its_numbers(character, tmp_path):
    first = contents(character)
    export_as("波動拳")
    assert installed_effects(character) == ["波動拳"]
    assert contents(character)["boxer.cns"].count(b"stateno = 7000") == 1
    assert contents(character)["boxer.sff"] == first["boxer.sff"]
    assert [data for data in contents(character).values() if b"=fireball" in data] == []
    save_as(tmp_path / "a.blend")
    bpy.ops.wm.revert_mainfile()
    bpy.context.scene.xyangle.effect_name = "fireball"
    assert main(["export", "--into", str(character)]) == 0
    assert contents(character) == first


def save_twice(tmp_path):
    save_as(tmp_path / "a.blend"), save_as(tmp_path / "b.blend")
    return bpy.context.scene


def link_a_copy(_tmp_path):
    return bpy.context.scene.copy()


@pytest.mark.parametrize("copy", [save_twice, link_a_copy])
@pytest.mark.parametrize(
    ("answer", "names"), [("overwrite", ["ice"]), ("keep_both", ["fireball", "ice"])]
)
def test_a_copy_asks_once(character, tmp_path, copy, answer, names):
    before, scene = contents(character), copy(tmp_path)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        for name in ("fireball", "ice"):
            with pytest.raises(RuntimeError, match="another copy"):
                export_as(name)
        assert contents(character) == before
        export_as("ice", **{answer: True})
        assert installed_effects(character) == names
        export_as("frost")
        assert installed_effects(character) == [*names[:-1], "frost"]


def test_the_name_flag_installs_beside_it(character):
    assert main(["export", "--into", str(character), "--name", "twin"]) == 0
    assert main(["export", "--into", str(character), "--name", "fireball"]) == 0
    export_as("hadouken")
    assert installed_effects(character) == ["hadouken", "twin"]
    before = contents(character)
    with pytest.raises(RuntimeError, match="Remove one of them"):
        export_as("twin", overwrite=True)
    assert contents(character) == before


def test_other_objects_under_a_new_name_are_another_effect(scene, character, card):
    other = bpy.data.collections.new("Other")
    scene.collection.children.link(other)
    other.objects.link(card.copy())
    scene.xyangle.collection = other
    export_as("ice")
    export_as("frost")
    assert installed_effects(character) == ["fireball", "frost"]


def test_restore_undoes_a_rename(character):
    before = contents(character)
    export_as("hadouken")
    ops.restore_backup(name=max((character.parent / "xyangle-backups").iterdir()).name)
    assert contents(character) == before and 7000 in Character(character).actions

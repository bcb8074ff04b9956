"""Several effects in one file."""

import random

import bpy
import pytest

from xyangle_addon.blender.common import properties
from xyangle_addon.blender.common.registry import Registry
from xyangle_addon.blender.settings.effect import EffectSettings, _other_effects
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.install.installer import installed_effects
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content

from ...small_character import contents

ops = bpy.ops.xyangle


@pytest.fixture
def spark(scene, character, card, tmp_path):
    """The sprite of a second effect, which is active: it loops over frames 101 to 105."""
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "card.blend"))
    ops.add_effect()
    scene.xyangle.effect_name, scene.xyangle.loop = "火花", True
    scene.frame_end, scene.frame_start = 105, 101
    ops.add_action(anim=20)
    return bpy.context.object


def state_of(scene):
    values = properties.read_values(scene.xyangle, EffectSettings)
    return values, scene.frame_start, scene.frame_end


def test_adding_switching_and_removing_never_mix_settings(scene):
    chance, effects, expected = random.Random(1), scene.xyangle_effects, [state_of(scene)]
    for step in range(200):
        index, action = effects.active, chance.choice(["add", "remove", "switch", "edit"])
        if action == "add":
            ops.add_effect()
            expected.append(state_of(scene))
        elif action == "remove" and len(expected) > 1:
            ops.remove_effect()
            del expected[index]
        elif action == "switch":
            effects.active = chance.randrange(len(expected) + 1)
        elif action == "edit":
            scene.xyangle.steer_pivot, scene.xyangle.steer_yaw = (step, 1), str(step)
            scene.frame_start, scene.frame_end = sorted(chance.sample(range(500), 2))
            expected[index] = state_of(scene)
        assert state_of(scene) == expected[effects.active]


def test_an_effect_without_a_name_is_offered_as_the_next(scene):
    bpy.ops.xyangle.add_effect()
    assert _other_effects(scene.xyangle, None, "") == ["effect"]


def test_switching_shows_one_effect_and_survives_saving(scene, card, spark):
    assert (card.visible_get(), spark.visible_get()) == (False, True)
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    scene = bpy.context.scene
    scene.xyangle_effects.active = 0
    assert (scene.frame_start, scene.frame_end, scene.xyangle.loop) == (1, 60, False)
    assert [
        thing.name for thing in bpy.context.visible_objects if "xyangle_guide" not in thing
    ] == ["card"]
    assert bpy.context.collection == scene.xyangle.collection


def test_export_all_writes_what_each_alone_would(scene, spark, tmp_path):
    before = state_of(scene)[1:]
    ops.export_all(to="FILES")
    assert state_of(scene)[1:] == before and scene.xyangle.path == "//火花.cns"
    for index, (name, ticks) in enumerate((("card", "60 ticks."), ("火花", "5 ticks, looping"))):
        scene.xyangle_effects.active = index
        ops.export(filepath=f"//alone{index}.cns")
        code = (tmp_path / f"{name}.cns").read_text()
        assert code == (tmp_path / f"alone{index}.cns").read_text()
        assert ticks in code and f"id = {7000 + 1000 * index}" in code


def test_export_all_installs_each_and_keeps_its_helper(scene, character, spark):
    ops.export_all()
    assert set(installed_effects(character)) == {"card", "火花"}
    starters = {latest(scene).starter}
    scene.xyangle_effects.active = 0
    starters.add(latest(scene).starter)
    assert len(starters) == 2 and all("type = Helper" in starter for starter in starters)
    installed = contents(character)
    assert main(["export", "--all", "--into", str(character)]) == 0
    assert contents(character) == installed


def test_an_effect_that_fails_is_named_and_the_rest_are_exported(scene, character, card, spark):
    bpy.data.objects.remove(card)
    with pytest.raises(RuntimeError, match=r'Not exported: "card".*nothing to export'):
        ops.export_all()
    assert installed_effects(character) == ["火花"] and scene.xyangle_effects.active == 1


@pytest.mark.parametrize(
    ("setting", "value", "said"),
    [("effect_name", "CARD", "Two effects are named"), ("source", "SELECTED", "is selected")],
)
def test_effects_that_would_be_mixed_up_are_refused(scene, character, spark, setting, value, said):
    setattr(scene.xyangle, setting, value)
    with pytest.raises(RuntimeError, match=said):
        ops.export_all()
    assert installed_effects(character) == []


def test_export_all_replaces_nothing_that_a_click_would_ask_about(
    scene, character, spark, tmp_path
):
    assert main(["export", "--into", str(character), "--state", "900"]) == 0
    with pytest.raises(RuntimeError, match='effect named "火花" already'):
        ops.export_all()
    assert 900 in make_content(character=Character(character)).states

    (own := tmp_path / "card.cns").write_text("[Statedef 200]")
    with pytest.raises(RuntimeError, match='Not exported: "card"'):
        ops.export_all(to="FILES")
    assert own.read_text() == "[Statedef 200]"


def test_two_effects_never_share_a_file(scene, spark, tmp_path):
    scene.xyangle.path = "//CARD.cns"
    with pytest.raises(RuntimeError, match="Two effects would be written"):
        ops.export_all(to="FILES")
    assert [path.name for path in tmp_path.glob("*.cns")] == ["card.cns"]


def test_the_command_line_chooses_effects(scene, spark, tmp_path, capsys):
    assert main(["export", "--effect", "card", "--out", "-"]) == 0
    assert "60 ticks" in capsys.readouterr().out
    assert main(["export", "--all", "--out", str(tmp_path), "--format", "csv"]) == 0
    assert {path.name for path in tmp_path.glob("*.csv")} == {"card.csv", "火花.csv"}
    assert main(["export", "--effect", "nope", "--out", "-"]) == 1
    assert '"card", "火花"' in capsys.readouterr().err
    assert main(["export", "--all", "--out", "-", "--id", "0"]) == 1
    assert "--id is for one effect" in capsys.readouterr().err
    assert main(["export", "--effect", "card", "--out", "-", "--frames", "5", "1"]) == 1
    assert scene.xyangle.effect_name == "火花"


def test_groups_and_lists_of_settings_are_copied_whole():
    class Row(bpy.types.PropertyGroup):
        text: bpy.types.Text = properties.PointerProperty(type=bpy.types.Text)

    class Nested(bpy.types.PropertyGroup):
        one: Row = properties.PointerProperty(type=Row)
        many: list = properties.CollectionProperty(type=Row)

    with Registry() as registry:
        registry.add_classes(Row)
        registry.add_settings(Nested, "nested", bpy.types.Text)
        first, second = bpy.data.texts.new("First"), bpy.data.texts.new("Second")
        first.nested.one.text, first.nested.many.add().text = first, second
        properties.write_values(second.nested, properties.read_values(first.nested))
        assert [row.text for row in (second.nested.one, *second.nested.many)] == [first, second]


def test_the_active_object_is_never_that_of_a_hidden_effect(scene, card):
    bpy.ops.xyangle.add_effect()
    assert bpy.context.object is None
    bpy.ops.xyangle.add_images(filepath=card.active_material.node_tree.nodes.active.image.filepath)
    second = bpy.context.object
    for scene.xyangle_effects.active, expected in enumerate((card, second)):
        assert bpy.context.object == expected


def test_a_collection_shows_as_soon_as_the_active_effect_shares_it(scene, card):
    shared = scene.xyangle.collection
    bpy.ops.xyangle.add_effect()
    assert not card.visible_get()
    scene.xyangle.collection = shared
    for scene.xyangle_effects.active in (1, 0, 1):
        assert card.visible_get()


def test_a_collection_takes_its_effects_name_until_the_author_names_it(scene, card):
    first = scene.xyangle.collection
    scene.xyangle.effect_name = "fire"
    bpy.ops.xyangle.add_effect()
    second = scene.xyangle.collection
    scene.xyangle.effect_name = "氷"
    scene.xyangle_effects.active = 0
    assert (first.name, second.name) == ("fire", "氷")
    first.name = "Mine"
    scene.xyangle.effect_name = "flame"
    assert first.name == "Mine"

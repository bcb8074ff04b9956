"""An effect as one action, beside Blender's render and in a character."""

import bpy
import pytest

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.mugen.character import Character

from ...install.characters import contents, make_character
from . import glows  # noqa: F401
from .building import add, key, start
from .comparing import BOUND, GLOW_BOUND, export, ticks_to_compare, worst_error
from .scenes import RED, SCENES


@pytest.mark.parametrize(
    ("name", "bound"),
    [("planet_and_moon", BOUND), ("dark_smoke_with_embers", GLOW_BOUND)],
)
def test_it_looks_as_blender_does(scene, name, bound):
    SCENES[name][0]()
    scene.frame_end, scene.xyangle.plain_action = 4, True
    effect, options = export()
    assert len(effect.sprites) == 1
    assert worst_error(effect, options, ticks_to_compare(effect, 1)) < bound


def test_a_glow_that_needs_two_blends_is_noted(scene):
    SCENES["shell"][0]()
    scene.frame_end, scene.xyangle.plain_action = 1, True
    assert "one blend" in str(export()[0].notes[-1])


@pytest.fixture
def ball(scene):
    start(4)
    thing = add("uv_sphere", Material().emit(RED, 4, 0.3), True, (1, 0, 1.5), radius=0.2)
    scene.xyangle.pixels_per_unit = 50
    return key(thing, "scale", {1: (1, 1, 1), 4: (2, 2, 2)})


def test_it_is_installed_about_its_own_origin_with_its_number_shown(scene, ball, tmp_path):
    hero = make_character(tmp_path / "hero")
    before, scene.xyangle.character = contents(hero.parent), str(hero)
    scene.xyangle.plain_action = True
    bpy.ops.xyangle.export_to_character()
    result, character = latest(scene), Character(hero)
    assert "sparkno = S7001" in str(result.lines[1]) and "50, -75" in str(result.lines[1])
    assert not result.starter and character.actions[7001].ticks == 4
    sprite = character.sprite(character.actions[7001].frames[0].key)
    assert sprite.axis == pytest.approx([side / 2 for side in sprite.size], abs=1)
    bpy.ops.xyangle.remove_from_character()
    assert contents(hero.parent) == before


def test_the_command_line_prints_its_number_and_refuses_text(ball, tmp_path, capsys):
    hero = make_character(tmp_path / "hero")
    assert main(["export", "--plain-action", "--into", str(hero)]) == 0
    printed = capsys.readouterr()
    assert "projanim = 7001" in printed.err and "MB unpacked" in printed.err and not printed.out
    assert main(["export", "--plain-action", "--out", "-"]) != 0
    assert "made of pictures" in capsys.readouterr().err


def test_it_stays_one_action_with_hit_pause_on(scene, ball):
    scene.xyangle.plain_action = scene.xyangle.freeze_in_hit_pause = True
    assert len(export()[0].sprites) == 1

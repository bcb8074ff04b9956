import sys
import time

import bpy
import pytest

from xyangle_addon.blender.settings.moves import known_move
from xyangle_addon.blender.ui.own_code import sound_labels
from xyangle_addon.blender.ui.preferences import preferences
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.install.installer import installed_effects
from xyangle_addon.mugen.character import Character

from ...mugen.test_snd import snd
from ...small_character import contents

ops = bpy.ops.xyangle


def test_export_adds_only_the_sprite_and_remove_restores_the_text(scene, character, card):
    before = contents(character)
    ops.export_to_character()
    assert installed_effects(character) == ["effect"]
    assert [s.size for s in Character(character).sff.sprites.values()][2:] == [(60, 40)]
    assert "type = Helper" in latest(scene).starter
    ops.remove_from_character()
    after = contents(character)
    assert all(after[name] == before[name] for name in ("boxer.def", "boxer.air", "boxer.cns"))


def test_saving_the_blend_does_not_make_a_second_effect(character, card, tmp_path):
    ops.export_to_character()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "other name.blend"))
    ops.export_to_character()
    assert installed_effects(character) == ["effect"]


def test_hand_edits_are_only_replaced_on_request(character, card):
    ops.export_to_character()
    states = Character(character).definition.state_files[1]
    states.write_bytes(states.read_bytes().replace(b"type = Explod", b"type = Explod\r\nontop = 1"))
    edited = contents(character)
    for operator in (ops.export_to_character, ops.remove_from_character):
        with pytest.raises(RuntimeError, match="by hand"):
            operator()
        assert contents(character) == edited
    ops.export_to_character(overwrite_edits=True)
    assert b"ontop = 1" not in states.read_bytes()


def test_a_folder_needs_no_character(card, tmp_path):
    ops.export_folder(directory=str(tmp_path / "loose"))
    endings = {path.suffix for path in (tmp_path / "loose").rglob("*")}
    assert endings >= {".png", ".cns", ".air"}


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in game is a shell script")
def test_try_it_starts_the_program_in_the_preferences(character, card, tmp_path):
    settings = preferences(bpy.context)
    settings.engine_path = ""
    with pytest.raises(RuntimeError, match="preferences"):
        ops.try_it()

    program, started = tmp_path / "Ikemen_GO_Linux", tmp_path / "started"
    program.write_text(f'#!/bin/sh\necho "$@" > "{started}.new"; mv "{started}.new" "{started}"\n')
    (tmp_path / "data").mkdir()
    program.chmod(0o755)
    before = contents(character)
    ops.try_it(filepath=str(program))
    for _ in range(600):
        if not started.exists():
            time.sleep(0.05)
    assert "-p1" in started.read_text()
    assert settings.engine_path == str(program)
    assert contents(character) == before


def test_sounds_are_named_by_the_moves_that_play_them(scene, character):
    with character.open("a") as file:
        file.write("sound = boxer.snd\n")
    character.with_suffix(".snd").write_bytes(snd((528, 5, 1), (544, 7, 3), (0, 9, 0)))
    with character.with_suffix(".cns").open("a") as file:
        file.write(
            "\n; Jab\n; [State 900, 2] is the swish.\n[Statedef 900]\n"
            "[State 0]\nType = PlaySnd\nvalue = 7, 3 ; swish\n"
            "[State 0]\ntype = PlaySnd\nvalue = F9, 0\n"
            "[Statedef 901]\n[State 0]\ntype = HitDef\nhitsound = S7,3\nguardsound = 5, 1\n"
        )
    assert list(sound_labels(scene).values()) == ["5, 1", "7, 3   900 Jab", "7, 3   901", "9, 0"]
    assert [known_move(scene, state).hits for state in (900, 901)] == [False, True]

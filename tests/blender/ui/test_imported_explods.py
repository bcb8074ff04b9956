"""An effect that was imported from a move can take the place of the move's own Explods."""

import re

import bpy
import pytest

from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player

ops = bpy.ops.xyangle
EXPLOD = (
    "[State 1000] ; 火\ntype = Explod\ntrigger1 = {}\nanim = 20\npostype = p1\nremovetime = 9\n"
)
MOVES = (
    f"[Statedef 1000]\nanim = 0\n{EXPLOD.format('Time = 1')}{EXPLOD.format('MoveHit')}"
    "[State 1000]\ntype = ChangeState\ntrigger1 = Time = 12\nvalue = 0\n"
    f"[Statedef 1100]\n{EXPLOD.format('Time = 1')}"
)


@pytest.fixture(autouse=True)
def states(character):
    path = character.with_suffix(".cns")
    path.write_bytes(path.read_bytes() + MOVES.encode("cp932"))
    ops.import_state(state=1000)
    return path


def explods_drawn(character, state=1000):
    ticks = Player(make_content(character=Character(character)), None, state).play(6)
    return sum(quad.kind == "explod" for quad in list(ticks)[-1])


def test_they_are_taken_out_on_request_until_remove(scene, character, states):
    before = states.read_bytes()
    ops.export_to_character()
    assert explods_drawn(character) == 2
    assert any("shows twice" in str(note) for note in latest(scene).notes)
    assert main(["export", "--into", str(character), "--take-out-explods"]) == 0
    assert explods_drawn(character) == 1 == explods_drawn(character, 1100)
    scene.xyangle.effect_name = "renamed"
    ops.export_to_character()
    assert explods_drawn(character) == 1
    assert states.read_bytes().count(b"triggerall = 0") == 1  # The one on a hit was not imported.
    assert not any("shows twice" in str(note) for note in latest(scene).notes)
    ops.remove_from_character()
    assert states.read_bytes() == before


def test_they_come_back_when_the_effect_leaves_the_move(character, states):
    before = states.read_bytes()
    ops.export_to_character(take_out_explods=True)
    ops.set_move()
    ops.export_to_character()
    assert states.read_bytes() == before


def test_they_come_back_after_an_editor_has_stripped_the_comments(character, states):
    ops.export_to_character(take_out_explods=True)
    states.write_bytes(re.sub(rb";[^\r\n]*", b"", states.read_bytes()).upper())
    ops.remove_from_character()
    assert explods_drawn(character) == 1 and b"&&" not in states.read_bytes()

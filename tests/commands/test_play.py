import json

import pytest

from xyangle_addon.cli import main

from ..mugen.player import controller, explod
from ..small_character import write_character


@pytest.fixture
def play(tmp_path):
    definition = write_character(tmp_path, "localcoord = 640, 480")
    text = explod(anim=120, pos="Const(size.height), 0") + controller("PalFX", time=1) * 2
    (tmp_path / "boxer.cns").write_text("[Size]\nheight = 60\n[Statedef 9]\nanim = 0\n" + text)
    return lambda flags: main(["play", str(definition), *flags.split()])


def test_json(play, capsys):
    assert play("--state 9 --ticks 3 --facing -1 --size 640 480 --axis 300 200 --json") == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    corners = [[250, 195], [220, 195], [220, 215], [250, 215]]
    shown = [[(quad["id"], quad["corners"]) for quad in tick["quads"]] for tick in result["ticks"]]
    assert shown == [[(1, corners)]] * 3
    assert [note["line"] for note in result["notes"]] == [13, 17]
    assert err.endswith('boxer.cns:13: warning: "PalFX" is not played. Also on line 17.\n')


def test_rows_with_the_character(play, capsys):
    assert play("--state 9 --ticks 1 --engine ikemen --standing") == 0
    assert capsys.readouterr().out.splitlines()[1] == (
        "tick 0  player  sprite 0,0  (320.00, 460.00) (400.00, 460.00) (400.00, 660.00) "
        "(320.00, 660.00)"
    )


def test_an_ikemen_character_with_a_state_in_zss(play, tmp_path, capsys):
    definition = tmp_path / "boxer.def"
    definition.write_text(definition.read_text() + "st1 = more.zss\n")
    (tmp_path / "more.zss").write_text("# A move\n[StateDef 200; anim: 0;]\nnull{}\n")
    assert play("--state 200") == 1
    assert 'State 200 is written in ZSS, in "more.zss"' in capsys.readouterr().err
    text = explod(anim=120, trans="sub", alpha="100, 256")
    (tmp_path / "boxer.cns").write_text("[Statedef 9]\n" + text)
    assert play("--state 9 --ticks 1") == 0
    assert "sub 100,256" in capsys.readouterr().out


def test_a_missing_state(play, capsys):
    assert play("--state 8 --json") == 1
    out, err = capsys.readouterr()
    assert not out
    assert "no Statedef 8" in err


@pytest.mark.parametrize("flags", ["--ticks 0", "--size 0 5", "--axis nan 0", "--fvar 40 1"])
def test_bad_usage(play, flags):
    assert play(f"--state 9 {flags}") == 2
